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

/* A portable event on the cores whose ids lie between two. */
typedef struct riscv_mapping {
    unsigned first : 4, last : 4;
    unsigned portable : 5;
    unsigned code : 19;
} riscv_mapping_t;

#define RISCV_PLACE(id) ((id)-FWPERF_SIFIVE_E3_ID)
/* clang-format off */
#define RISCV_SHARED(FIRST, LAST, PORTABLE, code)                       \
    {RISCV_PLACE(FWPERF_##FIRST##_ID), RISCV_PLACE(FWPERF_##LAST##_ID), \
     FWPERF_PORTABLE_##PORTABLE##_, code}
/* clang-format on */
#define RISCV_OWN(CORE, PORTABLE, EVENT) RISCV_SHARED(CORE, CORE, PORTABLE, FWPERF_##CORE##_##EVENT)

/* Init links every core's entry, so these stand apart: only what resolves events links them. */
static const riscv_mapping_t riscv_map[] = {
    RISCV_SHARED(SIFIVE_U5, SIFIVE_U7, ITLB_LOAD_MISSES, FWPERF_SIFIVE_U7_ITLB_MISS),
    RISCV_SHARED(SIFIVE_E7, SIFIVE_U7, CACHE_MISSES, FWPERF_SIFIVE_E7_DCACHE_MISS),
    RISCV_SHARED(SIFIVE_E3, SIFIVE_U7, BRANCHES, SIFIVE_BRANCHES),
    RISCV_SHARED(SIFIVE_E3, SIFIVE_U7, BRANCH_MISSES, SIFIVE_BRANCH_MISSES),
    RISCV_SHARED(SIFIVE_E3, SIFIVE_U7, STALLED_CYCLES_FRONTEND, FWPERF_SIFIVE_E3_ICACHE_BLOCKED),
    RISCV_SHARED(SIFIVE_E3, SIFIVE_U7, L1_ICACHE_LOAD_MISSES, FWPERF_SIFIVE_E3_ICACHE_MISS),

    /* Only what the C906 has too, since nothing tells it from a C910. */
    RISCV_OWN(THEAD_C9XX, BRANCHES, INST_BRANCH),
    RISCV_OWN(THEAD_C9XX, BRANCH_MISSES, INST_BRANCH_MISPREDICT),
    RISCV_OWN(THEAD_C9XX, L1_DCACHE_LOADS, L1_DCACHE_READ_ACCESS),
    RISCV_OWN(THEAD_C9XX, L1_DCACHE_LOAD_MISSES, L1_DCACHE_READ_MISS),
    RISCV_OWN(THEAD_C9XX, L1_DCACHE_STORES, L1_DCACHE_WRITE_ACCESS),
    RISCV_OWN(THEAD_C9XX, L1_DCACHE_STORE_MISSES, L1_DCACHE_WRITE_MISS),
    RISCV_OWN(THEAD_C9XX, L1_ICACHE_LOADS, L1_ICACHE_ACCESS),
    RISCV_OWN(THEAD_C9XX, L1_ICACHE_LOAD_MISSES, L1_ICACHE_MISS),
    RISCV_OWN(THEAD_C9XX, ITLB_LOAD_MISSES, ITLB_MISS),

    RISCV_OWN(ANDES_45, CYCLES, CYCLE_COUNT),
    RISCV_OWN(ANDES_45, INSTRUCTIONS, INST_COUNT),
    RISCV_OWN(ANDES_45, CACHE_REFERENCES, DCACHE_ACCESS),
    RISCV_OWN(ANDES_45, CACHE_MISSES, DCACHE_MISS),
    RISCV_OWN(ANDES_45, BRANCHES, CONDITION_BR),
    RISCV_OWN(ANDES_45, BRANCH_MISSES, MISPREDICT_CONDITION_BR),
    RISCV_OWN(ANDES_45, L1_DCACHE_LOADS, DCACHE_LOAD_ACCESS),
    RISCV_OWN(ANDES_45, L1_DCACHE_LOAD_MISSES, DCACHE_LOAD_MISS),
    RISCV_OWN(ANDES_45, L1_DCACHE_STORES, DCACHE_STORE_ACCESS),
    RISCV_OWN(ANDES_45, L1_DCACHE_STORE_MISSES, DCACHE_STORE_MISS),
    RISCV_OWN(ANDES_45, L1_ICACHE_LOADS, ICACHE_ACCESS),
    RISCV_OWN(ANDES_45, L1_ICACHE_LOAD_MISSES, ICACHE_MISS),
    RISCV_OWN(ANDES_45, ITLB_LOADS, MAIN_ITLB_ACCESS),
    RISCV_OWN(ANDES_45, ITLB_LOAD_MISSES, MAIN_ITLB_MISS),

    RISCV_OWN(CVA6, CACHE_REFERENCES, L1_D_CACHE_ACCESSES),
    RISCV_OWN(CVA6, CACHE_MISSES, L1_D_CACHE_MISSES),
    RISCV_OWN(CVA6, BRANCHES, BRANCH_INSTRUCTIONS_RETIRED),
    RISCV_OWN(CVA6, BRANCH_MISSES, BRANCH_MISPREDICTS),
    RISCV_OWN(CVA6, STALLED_CYCLES_FRONTEND, INSTRUCTION_FETCH_EMPTY),
    RISCV_OWN(CVA6, STALLED_CYCLES_BACKEND, PIPELINE_STALL),
    RISCV_OWN(CVA6, L1_ICACHE_LOADS, L1_I_CACHE_ACCESSES),
    RISCV_OWN(CVA6, L1_ICACHE_LOAD_MISSES, L1_I_CACHE_MISSES),
    RISCV_OWN(CVA6, ITLB_LOAD_MISSES, ITLB_MISSES),

    RISCV_OWN(CV32E40P, CYCLES, CPU_CYCLES),
    RISCV_OWN(CV32E40P, INSTRUCTIONS, INSTR),
    RISCV_OWN(CV32E40P, BRANCHES, BRANCH_COND),
    RISCV_OWN(CV32E40P, STALLED_CYCLES_FRONTEND, IMISS),

    RISCV_OWN(ESP32_C3, CYCLES, CPU_CYCLES),
    RISCV_OWN(ESP32_C3, INSTRUCTIONS, INST),
    RISCV_OWN(ESP32_C3, BRANCHES, BRANCH_COND),

    RISCV_OWN(IBEX, BRANCHES, NUM_BRANCHES),
    RISCV_OWN(IBEX, STALLED_CYCLES_FRONTEND, NUM_CYCLES_IF),

    RISCV_OWN(QEMU, CYCLES, CPU_CYCLES),
    RISCV_OWN(QEMU, INSTRUCTIONS, INST_RETIRED),
    RISCV_OWN(QEMU, DTLB_LOAD_MISSES, DTLB_READ_MISS),
    RISCV_OWN(QEMU, DTLB_STORE_MISSES, DTLB_WRITE_MISS),
    RISCV_OWN(QEMU, ITLB_LOAD_MISSES, ITLB_MISS),
};

uint32_t fwperf_riscv_usual_code(const fwperf_cpu_t *cpu, uint32_t portable)
{
    const uint32_t place = RISCV_PLACE((uint32_t)cpu->id);

    for (const riscv_mapping_t *row = riscv_map; row < riscv_map + FWPERF_COUNT_OF(riscv_map);
         row++) {
        if (row->portable == portable && row->first <= place && place <= row->last) {
            return row->code;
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

const fwperf_cpu_t *fwperf_cpu_find_riscv(uint32_t mvendorid, uint64_t architecture,
                                          uint64_t implementation)
{
    const riscv_id_t marchid = (riscv_id_t)architecture;
    const riscv_id_t mimpid = (riscv_id_t)implementation;
    const riscv_id_t series = marchid & ARCH_SERIES_MASK;

    /* SiFive's E cores are its 32-bit ones. */
    if (mvendorid == VENDOR_SIFIVE && marchid == ARCH_ROCKET) {
        return FWPERF_ON_RV32 ? &fwperf_cpu_sifive_e3 : &fwperf_cpu_sifive_u5;
    }
    if (mvendorid == VENDOR_SIFIVE && series == ARCH_SIFIVE_7) {
        return marchid == (uint32_t)marchid ? &fwperf_cpu_sifive_e7 : &fwperf_cpu_sifive_u7;
    }
    if (mvendorid == VENDOR_THEAD && marchid == 0 && mimpid == 0) {
        return &fwperf_cpu_thead_c9xx;
    }
    if (mvendorid == VENDOR_ANDES && series == ARCH_ANDES_45) {
        return &fwperf_cpu_andes_45;
    }
    if (marchid == ARCH_CVA6) {
        return &fwperf_cpu_cva6;
    }
    if (marchid == ARCH_CV32E40P) {
        return &fwperf_cpu_cv32e40p;
    }
    if (marchid == ARCH_HAZARD3) {
        return &fwperf_cpu_hazard3;
    }
    if (marchid == ARCH_IBEX) {
        return &fwperf_cpu_ibex;
    }
    if (marchid == ARCH_QEMU || (mvendorid == VENDOR_NONE && is_qemu_version(marchid, mimpid))) {
        return &fwperf_cpu_qemu;
    }
    return &fwperf_cpu_riscv;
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
