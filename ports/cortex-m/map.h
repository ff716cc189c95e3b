/* SPDX-License-Identifier: Apache-2.0 */
/* The registers that the Cortex-M port uses, and the reads that all its tiers share. */
#ifndef FWPERF_CORTEX_M_MAP_H
#define FWPERF_CORTEX_M_MAP_H

#include <stdbool.h>

#include "../../include/fwperf/internal/target.h"

#ifdef FWPERF_REGS
#include FWPERF_REGS
#else
#include "regs.h"
#endif

#define FWPERF_CM_CPUID 0xE000ED00U
#define FWPERF_CM_ICSR 0xE000ED04U
#define FWPERF_CM_ICSR_PENDSTSET (1U << 26)
#define FWPERF_CM_DFSR 0xE000ED30U
#define FWPERF_CM_DFSR_PMU (1U << 5) /* write 1 to clear */
#define FWPERF_CM_ID_PFR0 0xE000ED40U
#define FWPERF_CM_ID_PFR0_RAS (0xFU << 28)
#define FWPERF_CM_DHCSR 0xE000EDF0U
#define FWPERF_CM_DHCSR_C_DEBUGEN (1U << 0)
#define FWPERF_CM_DEMCR 0xE000EDFCU
#define FWPERF_CM_DEMCR_MON_EN (1U << 16)
#define FWPERF_CM_DEMCR_TRCENA (1U << 24)

#define FWPERF_CM_SYST_CSR 0xE000E010U
#define FWPERF_CM_SYST_ENABLE (1U << 0)
#define FWPERF_CM_SYST_TICKINT (1U << 1)
#define FWPERF_CM_SYST_CORE_CLOCK (1U << 2)
#define FWPERF_CM_SYST_COUNTFLAG (1U << 16) /* a read clears it */
#define FWPERF_CM_SYST_RVR 0xE000E014U
#define FWPERF_CM_SYST_MAX_RELOAD 0xFFFFFFU
#define FWPERF_CM_SYST_CVR 0xE000E018U
#define FWPERF_CM_SYST_EXCEPTION 15U

#define FWPERF_CM_DWT_CTRL 0xE0001000U
#define FWPERF_CM_DWT_CYCCNTENA (1U << 0)
#define FWPERF_CM_DWT_EVTENA (0x3FU << 17) /* CPI, EXC, SLEEP, LSU, FOLD and CYC */
#define FWPERF_CM_DWT_CYCDISS (1U << 23)
#define FWPERF_CM_DWT_NOCYCCNT (1U << 25)
#define FWPERF_CM_DWT_CYCCNT 0xE0001004U /* the same counter as the PMU's CCNTR */
#define FWPERF_CM_DWT_LAR 0xE0001FB0U
#define FWPERF_CM_DWT_KEY 0xC5ACCE55U
#define FWPERF_CM_DWT_LSR 0xE0001FB4U
#define FWPERF_CM_DWT_LOCKED (1U << 1)

/* The bits of DWT_CTRL that fwperf changes, in a byte: bit 0, and bits 17 to 23 above it. */
#define FWPERF_CM_DWT_PACK(control) ((uint8_t)(((control)&1U) | ((control) >> 16 & 0xFEU)))
#define FWPERF_CM_DWT_UNPACK(byte) ((byte)*0x10001U & ~0x100FEU)

/* CCNTR stands where counter 31 would. */
#define FWPERF_CM_PMU_COUNTER(counter) (0xE0003000U + 4U * (counter))
#define FWPERF_CM_PMU_EVTYPER(counter) (0xE0003400U + 4U * (counter))
#define FWPERF_CM_PMU_CNTENSET 0xE0003C00U
#define FWPERF_CM_PMU_CNTENCLR 0xE0003C20U
#define FWPERF_CM_PMU_INTENSET 0xE0003C40U
#define FWPERF_CM_PMU_INTENCLR 0xE0003C60U
#define FWPERF_CM_PMU_OVSCLR 0xE0003C80U
#define FWPERF_CM_PMU_SWINC 0xE0003CA0U
#define FWPERF_CM_PMU_OVSSET 0xE0003CC0U
#define FWPERF_CM_PMU_TYPE 0xE0003E00U
#define FWPERF_CM_PMU_TYPE_N 0x1FU /* the field is wider, but 31 is the limit */
#define FWPERF_CM_PMU_TYPE_FZO (1U << 21)
#define FWPERF_CM_PMU_TYPE_TRO (1U << 23)
#define FWPERF_CM_PMU_CTRL 0xE0003E04U
#define FWPERF_CM_PMU_E (1U << 0)
#define FWPERF_CM_PMU_DP (1U << 5)
#define FWPERF_CM_PMU_FZO (1U << 9)
#define FWPERF_CM_PMU_TRO (1U << 11)
#define FWPERF_CM_PMU_AUTHSTATUS 0xE0003FB8U
#define FWPERF_CM_PMU_SNID (3U << 6)
#define FWPERF_CM_PMU_SNID_DISABLED (2U << 6)

/* PMU_CTRL.E and DWT_CTRL.CYCCNTENA are the same bit of their registers. */
#define FWPERF_CM_CONTROL_ENABLE FWPERF_CM_PMU_E

#define FWPERF_CM_CYCLE_COUNTER 31U
#define FWPERF_CM_CYCLE_BIT (1U << FWPERF_CM_CYCLE_COUNTER)
#define FWPERF_CM_CYCLE_WIDTH 32U
#define FWPERF_CM_EVENT_WIDTH 16U
#define FWPERF_CM_EVENT_MASK 0xFFFFU /* of a count, and of a selector */
#define FWPERF_CM_CPU_CYCLES 0x11U
#define FWPERF_CM_CHAIN 0x1EU

FWPERF_INLINE void fwperf_cm_modify(uintptr_t address, uint32_t clear, uint32_t set)
{
    fwperf_cm_write(address, (fwperf_cm_read(address) & ~clear) | set);
}

/* Sets TRCENA, and says whether it was set already. */
FWPERF_INLINE bool fwperf_cm_enable_trace(void)
{
    /* A needless write could undo a MON_PEND that is set between the read and the write. */
    const uint32_t demcr = fwperf_cm_read(FWPERF_CM_DEMCR);
    if (!(demcr & FWPERF_CM_DEMCR_TRCENA)) {
        fwperf_cm_write(FWPERF_CM_DEMCR, demcr | FWPERF_CM_DEMCR_TRCENA);
    }
    return demcr & FWPERF_CM_DEMCR_TRCENA;
}

/* Both halves of a chained pair move in the same cycle, so an unchanged high half fits the low. */
FWPERF_INLINE uint32_t fwperf_cm_read_pair(unsigned even)
{
    uint32_t high;
    uint32_t low;
    do {
        high = fwperf_cm_read(FWPERF_CM_PMU_COUNTER(even + 1U));
        low = fwperf_cm_read(FWPERF_CM_PMU_COUNTER(even));
    } while (__builtin_expect(high != fwperf_cm_read(FWPERF_CM_PMU_COUNTER(even + 1U)), 0));
    /* As bit-fields, so that one BFI joins the halves. */
    union {
        uint32_t whole;
        struct {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
            unsigned high : FWPERF_CM_EVENT_WIDTH, low : FWPERF_CM_EVENT_WIDTH;
#else
            unsigned low : FWPERF_CM_EVENT_WIDTH, high : FWPERF_CM_EVENT_WIDTH;
#endif
        } half;
    } pair = {low};
    pair.half.high = high & FWPERF_CM_EVENT_MASK;
    return pair.whole;
}

#endif
