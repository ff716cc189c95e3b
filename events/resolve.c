/* SPDX-License-Identifier: Apache-2.0 */
/* Turns an event into the code that selects it on one kind of core. */
#include "internal.h"

#if FWPERF_WITH_EVENTS

/* Below this, a code means the same on every Arm core that has it. */
#define FIRST_RECOMMENDED_CODE 0x40U

/* What serves a portable event on any Arm core that has it, unless the core's map says else. */
#define USUAL(portable, event) [FWPERF_PORTABLE_##portable##_] = FWPERF_ARM_##event
#define USUAL_ON_ALL_PROFILES                                                               \
    USUAL(CYCLES, CPU_CYCLES), USUAL(INSTRUCTIONS, INST_RETIRED),                           \
        USUAL(CACHE_REFERENCES, L1D_CACHE), USUAL(CACHE_MISSES, L1D_CACHE_REFILL),          \
        USUAL(BRANCHES, BR_RETIRED), USUAL(BRANCH_MISSES, BR_MIS_PRED_RETIRED),             \
        USUAL(BUS_CYCLES, BUS_CYCLES), USUAL(STALLED_CYCLES_FRONTEND, STALL_FRONTEND),      \
        USUAL(STALLED_CYCLES_BACKEND, STALL_BACKEND), USUAL(L1_DCACHE_LOADS, L1D_CACHE_RD), \
        USUAL(L1_ICACHE_LOADS, L1I_CACHE), USUAL(L1_ICACHE_LOAD_MISSES, L1I_CACHE_REFILL),  \
        USUAL(LLC_LOADS, LL_CACHE_RD), USUAL(LLC_LOAD_MISSES, LL_CACHE_MISS_RD),            \
        USUAL(BRANCH_LOADS, BR_PRED), USUAL(BRANCH_LOAD_MISSES, BR_MIS_PRED)

static const uint16_t usual_on_a_profile[FWPERF_PORTABLE_COUNT_] = {
    USUAL_ON_ALL_PROFILES,
    USUAL(REF_CYCLES, CNT_CYCLES),
    USUAL(L1_DCACHE_LOAD_MISSES, L1D_CACHE_REFILL_RD),
    USUAL(L1_DCACHE_STORES, L1D_CACHE_WR),
    USUAL(L1_DCACHE_STORE_MISSES, L1D_CACHE_REFILL_WR),
    USUAL(DTLB_LOADS, L1D_TLB_RD),
    USUAL(DTLB_LOAD_MISSES, L1D_TLB_REFILL_RD),
    USUAL(DTLB_STORES, L1D_TLB_WR),
    USUAL(DTLB_STORE_MISSES, L1D_TLB_REFILL_WR),
    USUAL(ITLB_LOADS, L1I_TLB),
    USUAL(ITLB_LOAD_MISSES, L1I_TLB_REFILL),
};

static const uint8_t usual_on_m_profile[FWPERF_PORTABLE_COUNT_] = {
    USUAL_ON_ALL_PROFILES,
    USUAL(L1_DCACHE_LOAD_MISSES, L1D_CACHE_MISS_RD),
};

/* Gives 0 for none: that code is the software increment, which serves no portable event. */
static uint32_t usual_code(const fwperf_cpu_t *cpu, uint32_t portable)
{
    if (portable >= FWPERF_PORTABLE_COUNT_) {
        return 0;
    }
    if (FWPERF_WITH_RISCV && cpu->family == FWPERF_FAMILY_RISCV) {
        return fwperf_riscv_usual_code(cpu, portable);
    }
    if (FWPERF_WITH_ARM && cpu->family == FWPERF_FAMILY_ARM) {
        return usual_on_a_profile[portable];
    }
    return FWPERF_WITH_CORTEX_M ? usual_on_m_profile[portable] : 0;
}

static uint32_t mapped_code(const fwperf_mapping_t *map, uint32_t portable)
{
    for (; map != NULL && map->code != 0; map++) {
        if (map->portable == portable) {
            return map->code;
        }
    }
    return 0;
}

static bool has_common_event(const fwperf_code_range_t *range, uint32_t code)
{
    if (!(FWPERF_WITH_ARM || FWPERF_WITH_CORTEX_M) || range == NULL) {
        return true;
    }
    for (; range->first != UINT16_MAX; range++) {
        const uint32_t offset = code - range->first;

        if (offset <= range->span && (offset & range->skip) == 0) {
            return true;
        }
    }
    return false;
}

bool fwperf_cpu_resolve(const fwperf_cpu_t *cpu, fwperf_event_t event, uint64_t *code)
{
    uint32_t low = (uint32_t)event;
    uint32_t high = 0;
    bool common = true;

    if ((event & FWPERF_IS_PORTABLE_) != 0) {
        const uint32_t own = mapped_code(cpu->map, low);

        common = own == 0;
        low = common ? usual_code(cpu, low) : own;
        if (low == 0) {
            return false;
        }
    } else if ((event & FWPERF_IS_NAMED_) != 0) {
        common = fwperf_owner_of(event) != cpu->id;
        if (common && !fwperf_follows(cpu, fwperf_owner_of(event))) {
            return false;
        }
    } else {
        high = (uint32_t)(FWPERF_RAW(event) >> 32);
        common = high == 0 && low < FIRST_RECOMMENDED_CODE;
        /* Armv7 only reserves 0x1E to 0x3F, and some licensees' cores use them. */
        if (FWPERF_WITH_ARMV7 && cpu->id == FWPERF_UNKNOWN_ID_) {
            common = false;
        }
    }
    if (common && !has_common_event(cpu->common, low)) {
        return false;
    }
    *code = (uint64_t)high << 32 | low;
    return true;
}

#endif
