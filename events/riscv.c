/* SPDX-License-Identifier: Apache-2.0 */
/* The RISC-V cores: how each is recognised, and which of its events serve the portable ones. */
#include "internal.h"

#if FWPERF_WITH_RISCV

#define RISCV_CPU(name, PREFIX, flags) \
    FWPERF_CPU(name, PREFIX, FWPERF_FAMILY_RISCV, flags, NULL, NULL)

/* Jumps count as branches, because the misses include their wrong targets. */
#define SIFIVE_BRANCHES                                                                       \
    (FWPERF_SIFIVE_E3_CONDITIONAL_BRANCH_RETIRED | FWPERF_SIFIVE_E3_JAL_INSTRUCTION_RETIRED | \
     FWPERF_SIFIVE_E3_JALR_INSTRUCTION_RETIRED)
#define SIFIVE_BRANCH_MISSES \
    (FWPERF_SIFIVE_E3_BRANCH_DIRECTION_MISPREDICTION | FWPERF_SIFIVE_E3_BRANCH_TARGET_MISPREDICTION)

/* A fwperf_mapping_t in one word. */
typedef struct riscv_mapping {
    unsigned portable : 8;
    unsigned code : 24;
} riscv_mapping_t;

/* Each smaller kind of core starts further down this map. */
enum {
    SIFIVE_WITH_MMU,
    SIFIVE_WITH_DCACHE,
    SIFIVE_WITH_NEITHER
};
static const riscv_mapping_t sifive_map[] = {
    [SIFIVE_WITH_MMU] = FWPERF_MAP(FWPERF_ITLB_LOAD_MISSES, FWPERF_SIFIVE_U7_ITLB_MISS),
    [SIFIVE_WITH_DCACHE] = FWPERF_MAP(FWPERF_CACHE_MISSES, FWPERF_SIFIVE_E7_DCACHE_MISS),
    [SIFIVE_WITH_NEITHER] = FWPERF_MAP(FWPERF_BRANCHES, SIFIVE_BRANCHES),
    FWPERF_MAP(FWPERF_BRANCH_MISSES, SIFIVE_BRANCH_MISSES),
    FWPERF_MAP(FWPERF_STALLED_CYCLES_FRONTEND, FWPERF_SIFIVE_E3_ICACHE_BLOCKED),
    FWPERF_MAP(FWPERF_L1_ICACHE_LOAD_MISSES, FWPERF_SIFIVE_E3_ICACHE_MISS),
    FWPERF_MAP_END,
};

/* Only what the C906 has too, since nothing tells it from a C910. */
static const riscv_mapping_t thead_map[] = {
    FWPERF_MAP(FWPERF_BRANCHES, FWPERF_THEAD_C9XX_INST_BRANCH),
    FWPERF_MAP(FWPERF_BRANCH_MISSES, FWPERF_THEAD_C9XX_INST_BRANCH_MISPREDICT),
    FWPERF_MAP(FWPERF_L1_DCACHE_LOADS, FWPERF_THEAD_C9XX_L1_DCACHE_READ_ACCESS),
    FWPERF_MAP(FWPERF_L1_DCACHE_LOAD_MISSES, FWPERF_THEAD_C9XX_L1_DCACHE_READ_MISS),
    FWPERF_MAP(FWPERF_L1_DCACHE_STORES, FWPERF_THEAD_C9XX_L1_DCACHE_WRITE_ACCESS),
    FWPERF_MAP(FWPERF_L1_DCACHE_STORE_MISSES, FWPERF_THEAD_C9XX_L1_DCACHE_WRITE_MISS),
    FWPERF_MAP(FWPERF_L1_ICACHE_LOADS, FWPERF_THEAD_C9XX_L1_ICACHE_ACCESS),
    FWPERF_MAP(FWPERF_L1_ICACHE_LOAD_MISSES, FWPERF_THEAD_C9XX_L1_ICACHE_MISS),
    FWPERF_MAP(FWPERF_ITLB_LOAD_MISSES, FWPERF_THEAD_C9XX_ITLB_MISS),
    FWPERF_MAP_END,
};

static const riscv_mapping_t andes_map[] = {
    FWPERF_MAP(FWPERF_CYCLES, FWPERF_ANDES_45_CYCLE_COUNT),
    FWPERF_MAP(FWPERF_INSTRUCTIONS, FWPERF_ANDES_45_INST_COUNT),
    FWPERF_MAP(FWPERF_CACHE_REFERENCES, FWPERF_ANDES_45_DCACHE_ACCESS),
    FWPERF_MAP(FWPERF_CACHE_MISSES, FWPERF_ANDES_45_DCACHE_MISS),
    FWPERF_MAP(FWPERF_BRANCHES, FWPERF_ANDES_45_CONDITION_BR),
    FWPERF_MAP(FWPERF_BRANCH_MISSES, FWPERF_ANDES_45_MISPREDICT_CONDITION_BR),
    FWPERF_MAP(FWPERF_L1_DCACHE_LOADS, FWPERF_ANDES_45_DCACHE_LOAD_ACCESS),
    FWPERF_MAP(FWPERF_L1_DCACHE_LOAD_MISSES, FWPERF_ANDES_45_DCACHE_LOAD_MISS),
    FWPERF_MAP(FWPERF_L1_DCACHE_STORES, FWPERF_ANDES_45_DCACHE_STORE_ACCESS),
    FWPERF_MAP(FWPERF_L1_DCACHE_STORE_MISSES, FWPERF_ANDES_45_DCACHE_STORE_MISS),
    FWPERF_MAP(FWPERF_L1_ICACHE_LOADS, FWPERF_ANDES_45_ICACHE_ACCESS),
    FWPERF_MAP(FWPERF_L1_ICACHE_LOAD_MISSES, FWPERF_ANDES_45_ICACHE_MISS),
    FWPERF_MAP(FWPERF_ITLB_LOADS, FWPERF_ANDES_45_MAIN_ITLB_ACCESS),
    FWPERF_MAP(FWPERF_ITLB_LOAD_MISSES, FWPERF_ANDES_45_MAIN_ITLB_MISS),
    FWPERF_MAP_END,
};

static const riscv_mapping_t cva6_map[] = {
    FWPERF_MAP(FWPERF_CACHE_REFERENCES, FWPERF_CVA6_L1_D_CACHE_ACCESSES),
    FWPERF_MAP(FWPERF_CACHE_MISSES, FWPERF_CVA6_L1_D_CACHE_MISSES),
    FWPERF_MAP(FWPERF_BRANCHES, FWPERF_CVA6_BRANCH_INSTRUCTIONS_RETIRED),
    FWPERF_MAP(FWPERF_BRANCH_MISSES, FWPERF_CVA6_BRANCH_MISPREDICTS),
    FWPERF_MAP(FWPERF_STALLED_CYCLES_FRONTEND, FWPERF_CVA6_INSTRUCTION_FETCH_EMPTY),
    FWPERF_MAP(FWPERF_STALLED_CYCLES_BACKEND, FWPERF_CVA6_PIPELINE_STALL),
    FWPERF_MAP(FWPERF_L1_ICACHE_LOADS, FWPERF_CVA6_L1_I_CACHE_ACCESSES),
    FWPERF_MAP(FWPERF_L1_ICACHE_LOAD_MISSES, FWPERF_CVA6_L1_I_CACHE_MISSES),
    FWPERF_MAP(FWPERF_ITLB_LOAD_MISSES, FWPERF_CVA6_ITLB_MISSES),
    FWPERF_MAP_END,
};

static const riscv_mapping_t cv32e40p_map[] = {
    FWPERF_MAP(FWPERF_CYCLES, FWPERF_CV32E40P_CPU_CYCLES),
    FWPERF_MAP(FWPERF_INSTRUCTIONS, FWPERF_CV32E40P_INSTR),
    FWPERF_MAP(FWPERF_BRANCHES, FWPERF_CV32E40P_BRANCH_COND),
    FWPERF_MAP(FWPERF_STALLED_CYCLES_FRONTEND, FWPERF_CV32E40P_IMISS),
    FWPERF_MAP_END,
};

static const riscv_mapping_t esp32_c3_map[] = {
    FWPERF_MAP(FWPERF_CYCLES, FWPERF_ESP32_C3_CPU_CYCLES),
    FWPERF_MAP(FWPERF_INSTRUCTIONS, FWPERF_ESP32_C3_INST),
    FWPERF_MAP(FWPERF_BRANCHES, FWPERF_ESP32_C3_BRANCH_COND),
    FWPERF_MAP_END,
};

static const riscv_mapping_t ibex_map[] = {
    FWPERF_MAP(FWPERF_BRANCHES, FWPERF_IBEX_NUM_BRANCHES),
    FWPERF_MAP(FWPERF_STALLED_CYCLES_FRONTEND, FWPERF_IBEX_NUM_CYCLES_IF),
    FWPERF_MAP_END,
};

static const riscv_mapping_t qemu_map[] = {
    FWPERF_MAP(FWPERF_CYCLES, FWPERF_QEMU_CPU_CYCLES),
    FWPERF_MAP(FWPERF_INSTRUCTIONS, FWPERF_QEMU_INST_RETIRED),
    FWPERF_MAP(FWPERF_DTLB_LOAD_MISSES, FWPERF_QEMU_DTLB_READ_MISS),
    FWPERF_MAP(FWPERF_DTLB_STORE_MISSES, FWPERF_QEMU_DTLB_WRITE_MISS),
    FWPERF_MAP(FWPERF_ITLB_LOAD_MISSES, FWPERF_QEMU_ITLB_MISS),
    FWPERF_MAP_END,
};

#define RISCV_PLACE(id) ((id)-FWPERF_SIFIVE_E3_ID)

/* Init links every core's entry. The maps stand apart, so that only resolving an event links them.
 */
static const riscv_mapping_t *const riscv_maps[] = {
    [RISCV_PLACE(FWPERF_SIFIVE_E3_ID)] = &sifive_map[SIFIVE_WITH_NEITHER],
    [RISCV_PLACE(FWPERF_SIFIVE_E7_ID)] = &sifive_map[SIFIVE_WITH_DCACHE],
    [RISCV_PLACE(FWPERF_SIFIVE_U5_ID)] = &sifive_map[SIFIVE_WITH_MMU],
    [RISCV_PLACE(FWPERF_SIFIVE_U7_ID)] = &sifive_map[SIFIVE_WITH_MMU],
    [RISCV_PLACE(FWPERF_THEAD_C9XX_ID)] = thead_map,
    [RISCV_PLACE(FWPERF_ANDES_45_ID)] = andes_map,
    [RISCV_PLACE(FWPERF_CVA6_ID)] = cva6_map,
    [RISCV_PLACE(FWPERF_IBEX_ID)] = ibex_map,
    [RISCV_PLACE(FWPERF_QEMU_ID)] = qemu_map,
    [RISCV_PLACE(FWPERF_CV32E40P_ID)] = cv32e40p_map,
    [RISCV_PLACE(FWPERF_ESP32_C3_ID)] = esp32_c3_map,
};

uint32_t fwperf_riscv_usual_code(const fwperf_cpu_t *cpu, uint32_t portable)
{
    const uint32_t place = RISCV_PLACE((uint32_t)cpu->id);
    const riscv_mapping_t *map = place < FWPERF_COUNT_OF(riscv_maps) ? riscv_maps[place] : NULL;

    for (; map != NULL && map->code != 0; map++) {
        if (map->portable == portable) {
            return map->code;
        }
    }
    return 0;
}

const fwperf_cpu_t fwperf_cpu_sifive_e3 =
    RISCV_CPU("sifive-e3", FWPERF_SIFIVE_E3, FWPERF_CPU_CLASSES);
const fwperf_cpu_t fwperf_cpu_sifive_e7 =
    RISCV_CPU("sifive-e7", FWPERF_SIFIVE_E7, FWPERF_CPU_CLASSES);
const fwperf_cpu_t fwperf_cpu_sifive_u5 =
    RISCV_CPU("sifive-u5", FWPERF_SIFIVE_U5, FWPERF_CPU_CLASSES);
const fwperf_cpu_t fwperf_cpu_sifive_u7 =
    RISCV_CPU("sifive-u7", FWPERF_SIFIVE_U7, FWPERF_CPU_CLASSES);
const fwperf_cpu_t fwperf_cpu_thead_c9xx = RISCV_CPU("thead-c9xx", FWPERF_THEAD_C9XX, 0);
const fwperf_cpu_t fwperf_cpu_andes_45 = RISCV_CPU("andes-45", FWPERF_ANDES_45, 0);
const fwperf_cpu_t fwperf_cpu_cva6 = RISCV_CPU("cva6", FWPERF_CVA6, 0);
const fwperf_cpu_t fwperf_cpu_ibex = RISCV_CPU("ibex", FWPERF_IBEX, FWPERF_CPU_HARDWIRED);
const fwperf_cpu_t fwperf_cpu_cv32e40p =
    RISCV_CPU("cv32e40p", FWPERF_CV32E40P, FWPERF_CPU_MCOUNTINHIBIT);
const fwperf_cpu_t fwperf_cpu_hazard3 =
    RISCV_CPU("hazard3", FWPERF_HAZARD3, FWPERF_CPU_MCOUNTINHIBIT);
const fwperf_cpu_t fwperf_cpu_esp32_c3 = RISCV_CPU("esp32-c3", FWPERF_ESP32_C3, 0);
const fwperf_cpu_t fwperf_cpu_qemu = RISCV_CPU("qemu", FWPERF_QEMU, 0);
const fwperf_cpu_t fwperf_cpu_riscv = RISCV_CPU("riscv", FWPERF_UNKNOWN, 0);

enum {
    VENDOR_NONE = 0,
    VENDOR_ANDES = 0x31E,
    VENDOR_SIFIVE = 0x489,
    VENDOR_THEAD = 0x5B7,

    /* An open-source core has a number from RISC-V International, whoever made the chip. */
    ARCH_ROCKET = 1,
    ARCH_CVA6 = 3,
    ARCH_CV32E40P = 4,
    ARCH_IBEX = 22,
    ARCH_HAZARD3 = 27,
    ARCH_QEMU = 42,

    /* A commercial core has the register's top bit set, and below it a number from its vendor. */
    ARCH_SERIES_MASK = 0xFF,
    ARCH_SIFIVE_7 = 0x07,
    ARCH_ANDES_45 = 0x45,

    /* Before it had a number, QEMU gave its version, a byte a part, as marchid and as mimpid. */
    QEMU_FIRST_VERSION = 0x070000,
    QEMU_LAST_VERSION = 0x0FFFFF
};

/* A value of marchid or mimpid. */
#if FWPERF_ON_RV32
typedef uint32_t riscv_id_t;
#else
typedef uint64_t riscv_id_t;
#endif

static bool is_qemu_version(riscv_id_t marchid, riscv_id_t mimpid)
{
    return marchid == mimpid && marchid >= QEMU_FIRST_VERSION && marchid <= QEMU_LAST_VERSION;
}

/* A core that has this vendor, unless that is VENDOR_NONE, and this marchid or series. */
typedef struct riscv_kind {
    uint16_t vendor;
    uint8_t architecture;
    bool by_series;
    const fwperf_cpu_t *cpu;
} riscv_kind_t;

/* SiFive's E cores are its 32-bit ones. */
static const riscv_kind_t riscv_kinds[] = {
    {VENDOR_SIFIVE, ARCH_ROCKET, false,
     FWPERF_ON_RV32 ? &fwperf_cpu_sifive_e3 : &fwperf_cpu_sifive_u5},
    {VENDOR_SIFIVE, ARCH_SIFIVE_7, true, &fwperf_cpu_sifive_e7},
    {VENDOR_ANDES, ARCH_ANDES_45, true, &fwperf_cpu_andes_45},
    {VENDOR_NONE, ARCH_CVA6, false, &fwperf_cpu_cva6},
    {VENDOR_NONE, ARCH_CV32E40P, false, &fwperf_cpu_cv32e40p},
    {VENDOR_NONE, ARCH_HAZARD3, false, &fwperf_cpu_hazard3},
    {VENDOR_NONE, ARCH_IBEX, false, &fwperf_cpu_ibex},
    {VENDOR_NONE, ARCH_QEMU, false, &fwperf_cpu_qemu},
};

const fwperf_cpu_t *fwperf_cpu_find_riscv(uint32_t mvendorid, uint64_t architecture,
                                          uint64_t implementation)
{
    const riscv_id_t marchid = (riscv_id_t)architecture;
    const riscv_id_t mimpid = (riscv_id_t)implementation;

    for (const riscv_kind_t *kind = riscv_kinds; kind < riscv_kinds + FWPERF_COUNT_OF(riscv_kinds);
         kind++) {
        if ((kind->vendor == VENDOR_NONE || kind->vendor == mvendorid) &&
            kind->architecture == (kind->by_series ? marchid & ARCH_SERIES_MASK : marchid)) {
            const bool wide = marchid != (uint32_t)marchid;
            return wide && kind->cpu == &fwperf_cpu_sifive_e7 ? &fwperf_cpu_sifive_u7 : kind->cpu;
        }
    }
    if (mvendorid == VENDOR_THEAD && marchid == 0 && mimpid == 0) {
        return &fwperf_cpu_thead_c9xx;
    }
    return mvendorid == VENDOR_NONE && is_qemu_version(marchid, mimpid) ? &fwperf_cpu_qemu
                                                                        : &fwperf_cpu_riscv;
}

uint32_t fwperf_event_sbi_index(fwperf_event_t event)
{
#define SBI_INDEX(name, text, sbi, description) sbi,
    static const uint32_t indices[] = {FWPERF_PORTABLE_EVENTS(SBI_INDEX)};
    const uint32_t portable = (uint32_t)event;

    if ((event & FWPERF_IS_PORTABLE_) == 0 || portable >= FWPERF_PORTABLE_COUNT_) {
        return 0;
    }
    return indices[portable];
}

#endif
