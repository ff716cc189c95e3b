/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Events, kinds of core, and the tables that give a core's events their names. <fwperf/cores.h>
 * adds a constant for every vendor event, and the means to describe a private core.
 */
#ifndef FWPERF_EVENTS_H
#define FWPERF_EVENTS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A raw code, a portable event or a vendor's event, with at most one modifier ORed in. Only a raw
 * code keeps its value from one release to the next: store names.
 */
typedef uint64_t fwperf_event_t;

#define FWPERF_RAW_MAX ((UINT64_C(1) << 56) - 1U)

/* The event that `code` selects on whichever core runs the firmware. */
#define FWPERF_RAW(code) (FWPERF_RAW_MAX & (code))

#define FWPERF_USER_ONLY (UINT64_C(1) << 56)   /* :u */
#define FWPERF_KERNEL_ONLY (UINT64_C(1) << 57) /* :k */
#define FWPERF_MODIFIERS (FWPERF_USER_ONLY | FWPERF_KERNEL_ONLY)

/* Holds any event's name with its modifier and a NUL. A longer SiFive combination is given raw. */
#define FWPERF_EVENT_NAME_SIZE 64

/* X(NAME, perf's name, the SBI's event_idx, description) */
/* clang-format off */
#define FWPERF_PORTABLE_EVENTS(X) \
    X(CYCLES,                  "cycles",                  0x00001, "Core clock cycles") \
    X(INSTRUCTIONS,            "instructions",            0x00002, "Instructions retired") \
    X(CACHE_REFERENCES,        "cache-references",        0x00003, "L1 data cache accesses") \
    X(CACHE_MISSES,            "cache-misses",            0x00004, "L1 data cache misses") \
    X(BRANCHES,                "branches",                0x00005, "Branches retired") \
    X(BRANCH_MISSES,           "branch-misses",           0x00006, "Branches mispredicted") \
    X(BUS_CYCLES,              "bus-cycles",              0x00007, "Bus clock cycles") \
    X(STALLED_CYCLES_FRONTEND, "stalled-cycles-frontend", 0x00008, "Cycles with nothing to issue") \
    X(STALLED_CYCLES_BACKEND,  "stalled-cycles-backend",  0x00009, "Cycles unable to issue") \
    X(REF_CYCLES,              "ref-cycles",              0x0000A, "Cycles at a constant rate") \
    X(L1_DCACHE_LOADS,         "L1-dcache-loads",         0x10000, "L1 data cache reads") \
    X(L1_DCACHE_LOAD_MISSES,   "L1-dcache-load-misses",   0x10001, "L1 data cache read misses") \
    X(L1_DCACHE_STORES,        "L1-dcache-stores",        0x10002, "L1 data cache writes") \
    X(L1_DCACHE_STORE_MISSES,  "L1-dcache-store-misses",  0x10003, "L1 data cache write misses") \
    X(L1_DCACHE_PREFETCHES,    "L1-dcache-prefetches",    0x10004, "L1 data cache prefetches") \
    X(L1_ICACHE_LOADS,         "L1-icache-loads",         0x10008, "L1 instruction cache reads") \
    X(L1_ICACHE_LOAD_MISSES,   "L1-icache-load-misses",   0x10009, "L1 instruction cache misses") \
    X(LLC_LOADS,               "LLC-loads",               0x10010, "Last-level cache reads") \
    X(LLC_LOAD_MISSES,         "LLC-load-misses",         0x10011, "Last-level read misses") \
    X(LLC_STORES,              "LLC-stores",              0x10012, "Last-level cache writes") \
    X(LLC_STORE_MISSES,        "LLC-store-misses",        0x10013, "Last-level write misses") \
    X(DTLB_LOADS,              "dTLB-loads",              0x10018, "Data TLB look-ups for reads") \
    X(DTLB_LOAD_MISSES,        "dTLB-load-misses",        0x10019, "Data TLB misses by reads") \
    X(DTLB_STORES,             "dTLB-stores",             0x1001A, "Data TLB look-ups for writes") \
    X(DTLB_STORE_MISSES,       "dTLB-store-misses",       0x1001B, "Data TLB misses by writes") \
    X(ITLB_LOADS,              "iTLB-loads",              0x10020, "Instruction TLB look-ups") \
    X(ITLB_LOAD_MISSES,        "iTLB-load-misses",        0x10021, "Instruction TLB misses") \
    X(BRANCH_LOADS,            "branch-loads",            0x10028, "Branch predictor look-ups") \
    X(BRANCH_LOAD_MISSES,      "branch-load-misses",      0x10029, "Branch predictor misses")
/* clang-format on */

/* Not API: how an event that is not a raw code is laid out. */
enum {
#define FWPERF_X_(name, text, sbi, description) FWPERF_PORTABLE_##name##_,
    FWPERF_PORTABLE_EVENTS(FWPERF_X_)
#undef FWPERF_X_
    FWPERF_PORTABLE_COUNT_
};
#define FWPERF_IS_PORTABLE_ (UINT64_C(1) << 58)
#define FWPERF_IS_NAMED_ (UINT64_C(1) << 59)
#define FWPERF_PORTABLE_(name) (FWPERF_IS_PORTABLE_ | FWPERF_PORTABLE_##name##_)

#define FWPERF_CYCLES FWPERF_PORTABLE_(CYCLES)
#define FWPERF_INSTRUCTIONS FWPERF_PORTABLE_(INSTRUCTIONS)
#define FWPERF_CACHE_REFERENCES FWPERF_PORTABLE_(CACHE_REFERENCES)
#define FWPERF_CACHE_MISSES FWPERF_PORTABLE_(CACHE_MISSES)
#define FWPERF_BRANCHES FWPERF_PORTABLE_(BRANCHES)
#define FWPERF_BRANCH_MISSES FWPERF_PORTABLE_(BRANCH_MISSES)
#define FWPERF_BUS_CYCLES FWPERF_PORTABLE_(BUS_CYCLES)
#define FWPERF_STALLED_CYCLES_FRONTEND FWPERF_PORTABLE_(STALLED_CYCLES_FRONTEND)
#define FWPERF_STALLED_CYCLES_BACKEND FWPERF_PORTABLE_(STALLED_CYCLES_BACKEND)
#define FWPERF_REF_CYCLES FWPERF_PORTABLE_(REF_CYCLES)
#define FWPERF_L1_DCACHE_LOADS FWPERF_PORTABLE_(L1_DCACHE_LOADS)
#define FWPERF_L1_DCACHE_LOAD_MISSES FWPERF_PORTABLE_(L1_DCACHE_LOAD_MISSES)
#define FWPERF_L1_DCACHE_STORES FWPERF_PORTABLE_(L1_DCACHE_STORES)
#define FWPERF_L1_DCACHE_STORE_MISSES FWPERF_PORTABLE_(L1_DCACHE_STORE_MISSES)
#define FWPERF_L1_DCACHE_PREFETCHES FWPERF_PORTABLE_(L1_DCACHE_PREFETCHES)
#define FWPERF_L1_ICACHE_LOADS FWPERF_PORTABLE_(L1_ICACHE_LOADS)
#define FWPERF_L1_ICACHE_LOAD_MISSES FWPERF_PORTABLE_(L1_ICACHE_LOAD_MISSES)
#define FWPERF_LLC_LOADS FWPERF_PORTABLE_(LLC_LOADS)
#define FWPERF_LLC_LOAD_MISSES FWPERF_PORTABLE_(LLC_LOAD_MISSES)
#define FWPERF_LLC_STORES FWPERF_PORTABLE_(LLC_STORES)
#define FWPERF_LLC_STORE_MISSES FWPERF_PORTABLE_(LLC_STORE_MISSES)
#define FWPERF_DTLB_LOADS FWPERF_PORTABLE_(DTLB_LOADS)
#define FWPERF_DTLB_LOAD_MISSES FWPERF_PORTABLE_(DTLB_LOAD_MISSES)
#define FWPERF_DTLB_STORES FWPERF_PORTABLE_(DTLB_STORES)
#define FWPERF_DTLB_STORE_MISSES FWPERF_PORTABLE_(DTLB_STORE_MISSES)
#define FWPERF_ITLB_LOADS FWPERF_PORTABLE_(ITLB_LOADS)
#define FWPERF_ITLB_LOAD_MISSES FWPERF_PORTABLE_(ITLB_LOAD_MISSES)
#define FWPERF_BRANCH_LOADS FWPERF_PORTABLE_(BRANCH_LOADS)
#define FWPERF_BRANCH_LOAD_MISSES FWPERF_PORTABLE_(BRANCH_LOAD_MISSES)

typedef enum fwperf_cpu_family {
    FWPERF_FAMILY_ARM,      /* the A and R profiles, Armv7 and Armv8 */
    FWPERF_FAMILY_CORTEX_M, /* the M profile */
    FWPERF_FAMILY_RISCV
} fwperf_cpu_family_t;

typedef enum fwperf_cpu_flag {
    /* RISC-V: a code is a class in bits 7:0 and a mask above it, and one class's events combine. */
    FWPERF_CPU_CLASSES = 1 << 0,
    /* RISC-V: selectors cannot be written. An event's code is the number of its counter. */
    FWPERF_CPU_HARDWIRED = 1 << 1,
    /* RISC-V: it has mcountinhibit if it has any counter, so init need not try that CSR first. */
    FWPERF_CPU_MCOUNTINHIBIT = 1 << 2
} fwperf_cpu_flag_t;

/* The code of an event that has a name. */
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
typedef uint16_t fwperf_code_t;
#else
typedef uint32_t fwperf_code_t;
#endif

typedef struct fwperf_mapping {
    uint8_t portable;
    fwperf_code_t code;
} fwperf_mapping_t;

/* The codes from `first` to `first + span`, less those whose offset has a bit of `skip`. */
typedef struct fwperf_code_range {
    uint16_t first;
    uint8_t span;
    uint8_t skip;
} fwperf_code_range_t;

/* A kind of core. Only `name` and `family` are API; <fwperf/cores.h> makes one. */
typedef struct fwperf_cpu {
    const char *name;
    const fwperf_mapping_t *map;       /* portable events that it counts in its own way, or NULL */
    const fwperf_code_range_t *common; /* which of Arm's events it has; NULL for all */
    unsigned id : 24;
    unsigned family : 4; /* fwperf_cpu_family_t */
    unsigned flags : 4;  /* fwperf_cpu_flag_t */
} fwperf_cpu_t;

/* The names of a core's own events. It is linked only if the firmware refers to it. */
typedef struct fwperf_event_table {
    const fwperf_cpu_t *cpu;
    const char *names; /* each ends with a NUL, and an empty one ends them all */
    const fwperf_code_t *codes;
} fwperf_event_table_t;

/* X(symbol, SYMBOL). Each has a fwperf_cpu_<symbol> and a fwperf_events_<symbol> in its family. */
/* clang-format off */
#define FWPERF_ARMV7_CPUS(X) \
    X(cortex_a5, CORTEX_A5) X(cortex_a7, CORTEX_A7) X(cortex_a8, CORTEX_A8) \
    X(cortex_a9, CORTEX_A9) X(cortex_a15, CORTEX_A15) X(cortex_r4, CORTEX_R4) \
    X(cortex_r5, CORTEX_R5) X(cortex_r7, CORTEX_R7) X(cortex_r8, CORTEX_R8)
#define FWPERF_ARMV8_CPUS(X) \
    X(cortex_a35, CORTEX_A35) X(cortex_a53, CORTEX_A53) X(cortex_a55, CORTEX_A55) \
    X(cortex_a57, CORTEX_A57) X(cortex_a72, CORTEX_A72) X(cortex_a76, CORTEX_A76) \
    X(cortex_a78, CORTEX_A78) X(cortex_r52, CORTEX_R52) X(cortex_r82, CORTEX_R82)
#define FWPERF_CORTEX_M_CPUS(X) \
    X(cortex_m52, CORTEX_M52) X(cortex_m55, CORTEX_M55) X(cortex_m85, CORTEX_M85)
#define FWPERF_RISCV_CPUS(X) \
    X(sifive_e3, SIFIVE_E3) X(sifive_e7, SIFIVE_E7) X(sifive_u5, SIFIVE_U5) \
    X(sifive_u7, SIFIVE_U7) X(thead_c9xx, THEAD_C9XX) X(andes_45, ANDES_45) \
    X(cva6, CVA6) X(ibex, IBEX) X(qemu, QEMU) \
    X(cv32e40p, CV32E40P) X(hazard3, HAZARD3) X(esp32_c3, ESP32_C3)
/* clang-format on */

#define FWPERF_X_(symbol, SYMBOL)                  \
    extern const fwperf_cpu_t fwperf_cpu_##symbol; \
    extern const fwperf_event_table_t fwperf_events_##symbol;
FWPERF_ARMV7_CPUS(FWPERF_X_)
FWPERF_ARMV8_CPUS(FWPERF_X_)
FWPERF_CORTEX_M_CPUS(FWPERF_X_)
FWPERF_RISCV_CPUS(FWPERF_X_)
#undef FWPERF_X_

/* What a core that the catalogue does not know is taken for. */
extern const fwperf_cpu_t fwperf_cpu_armv7;
extern const fwperf_cpu_t fwperf_cpu_armv8;
extern const fwperf_cpu_t fwperf_cpu_cortex_m;
extern const fwperf_cpu_t fwperf_cpu_riscv;

/* The table of every core in this family, and then NULL: a ready value for a config's `tables`. */
extern const fwperf_event_table_t *const fwperf_all_tables[];

#ifdef __cplusplus
}
#endif

#endif
