/* SPDX-License-Identifier: Apache-2.0 */
/* What the Cortex-M port adds to the fast paths of the portable library. */
#ifndef FWPERF_CORTEX_M_PROBE_H
#define FWPERF_CORTEX_M_PROBE_H

/* At -Os the port loops and calls where it would otherwise repeat code for speed. */
#ifdef __OPTIMIZE_SIZE__
#define FWPERF_CM_SMALL 1
#else
#define FWPERF_CM_SMALL 0
#endif

#include "systick.h"

FWPERF_INLINE bool fwperf_cm_has_pmu(const fwperf_port_t *port)
{
    return FWPERF_EVENT_COUNTERS && port->info.kind == FWPERF_PMU_ARMV8_M;
}

/* Whether SysTick stands in for the cycle counter. Without the Main Extension, nothing else can. */
FWPERF_INLINE bool fwperf_port_counts_periods(const fwperf_port_t *port)
{
    return !FWPERF_CM_MAIN_EXTENSION || port->info.kind == FWPERF_PMU_SYSTICK;
}

FWPERF_INLINE fwperf_irq_t fwperf_port_mask(void)
{
    return fwperf_cm_mask();
}

FWPERF_INLINE void fwperf_port_unmask(fwperf_irq_t irq)
{
    fwperf_cm_unmask(irq);
}

/* DebugMonitor's priority is the firmware's choice, so any raised priority may hold it back. */
FWPERF_INLINE bool fwperf_port_interruptible(fwperf_irq_t irq)
{
    return FWPERF_EVENT_COUNTERS && FWPERF_CM_MAIN_EXTENSION &&
           !(irq | fwperf_cm_exception() | fwperf_cm_boost()) &&
           (fwperf_cm_read(FWPERF_CM_DEMCR) & FWPERF_CM_DEMCR_MON_EN) &&
           !(fwperf_cm_read(FWPERF_CM_DHCSR) & FWPERF_CM_DHCSR_C_DEBUGEN);
}

FWPERF_INLINE unsigned fwperf_port_core(void)
{
    return fwperf_cm_core();
}

FWPERF_INLINE void fwperf_port_fence(void)
{
    fwperf_cm_fence();
}

/* The channels' overflow flags that are set, unless SysTick counts. */
FWPERF_INLINE uint32_t fwperf_cm_flags(const fwperf_port_t *port)
{
    const uint32_t watched = FWPERF_EVENT_COUNTERS ? port->family.pmu.watched : 0;
    return watched ? fwperf_cm_read(FWPERF_CM_PMU_OVSSET) & watched : 0;
}

FWPERF_INLINE bool fwperf_port_pending(const fwperf_port_t *port)
{
    if (fwperf_port_counts_periods(port)) {
        return port->family.systick.reason;
    }
    return fwperf_cm_has_pmu(port) &&
           (fwperf_cm_flags(port) || !(fwperf_cm_read(FWPERF_CM_PMU_CTRL) & FWPERF_CM_PMU_E));
}

FWPERF_INLINE fwperf_word_t fwperf_port_cycles(fwperf_port_t *port)
{
    if (!fwperf_port_counts_periods(port)) {
        return fwperf_cm_read(FWPERF_CM_DWT_CYCCNT);
    }
    return fwperf_cm_systick_read(&port->family.systick);
}

FWPERF_INLINE bool fwperf_port_recent(const fwperf_port_t *port, fwperf_wide_t since,
                                      fwperf_word_t cycles, uint32_t limit)
{
    if (fwperf_port_counts_periods(port)) {
        /* Each read looks at all that can befall it, but for a pause, which takes time to see. */
        return !port->family.systick.reason;
    }
    const uint32_t now = fwperf_cm_read(FWPERF_CM_DWT_CYCCNT);
    return since <= cycles && cycles < now && now - since <= limit && !fwperf_port_pending(port);
}

#if FWPERF_ONE_COUNTER
#define fwperf_port_source(port) ((port)->family.source)

FWPERF_INLINE bool fwperf_port_peek(const fwperf_port_t *port, uint32_t source, uint32_t *cycles)
{
    if (__builtin_expect(source == FWPERF_PMU_SYSTICK, 1)) {
        uint32_t left;
        return fwperf_cm_systick_peek(&port->family.systick, &left, cycles);
    }
    if (!FWPERF_CM_MAIN_EXTENSION || !source) {
        return false;
    }
    *cycles = fwperf_cm_read(FWPERF_CM_DWT_CYCCNT);
    return fwperf_cm_read(FWPERF_CM_DWT_CYCCNT) != *cycles;
}

FWPERF_INLINE bool fwperf_port_try_read(fwperf_port_t *port, uint32_t source, uint32_t *cycles)
{
    if (__builtin_expect(source == FWPERF_PMU_SYSTICK, 1)) {
        return fwperf_cm_systick_try_read(&port->family.systick, cycles);
    }
    return fwperf_port_peek(port, source, cycles);
}
#endif

FWPERF_INLINE bool fwperf_port_flags_wraps(const fwperf_port_t *port, unsigned channel)
{
    (void)channel;
    return fwperf_cm_has_pmu(port);
}

FWPERF_INLINE unsigned fwperf_port_word_width(const fwperf_port_t *port, unsigned channel)
{
    (void)port;
    return channel ? FWPERF_CM_EVENT_WIDTH : FWPERF_CM_CYCLE_WIDTH;
}

/* Taking DebugMonitor has cleared its pending bit; what is left is the record of its cause. */
FWPERF_INLINE void fwperf_port_acknowledge(fwperf_port_t *port)
{
    if (fwperf_cm_has_pmu(port)) {
        fwperf_cm_write(FWPERF_CM_DFSR, FWPERF_CM_DFSR_PMU);
    }
}

FWPERF_INLINE void fwperf_port_tick(fwperf_port_t *port)
{
    if (__builtin_expect(fwperf_port_counts_periods(port), !FWPERF_EVENT_COUNTERS)) {
        fwperf_cm_systick_tick(&port->family.systick);
    }
}

FWPERF_INLINE void fwperf_port_wake(fwperf_port_t *port)
{
    if (fwperf_port_counts_periods(port)) {
        fwperf_cm_systick_wake(&port->family.systick);
    }
}

FWPERF_INLINE void fwperf_port_handler(fwperf_port_t *port)
{
    if (fwperf_cm_exception() == FWPERF_CM_SYST_EXCEPTION && fwperf_port_counts_periods(port)) {
        fwperf_cm_systick_handler(&port->family.systick, FWPERF_CM_HOOK_ENTRY);
    }
}

#endif
