/* SPDX-License-Identifier: Apache-2.0 */
/* SysTick as a cycle counter: the usual read and tick, inline. Interrupts are masked. */
#ifndef FWPERF_CORTEX_M_SYSTICK_H
#define FWPERF_CORTEX_M_SYSTICK_H

#include "map.h"

/* The values of fwperf_cm_systick_t's `ticks`. */
#define FWPERF_CM_TICK_HEARD 1U /* a tick has come that can account for each period */
#define FWPERF_CM_TICK_OWED                                               \
    2U /* a read has counted the end of a period, and its tick is to come \
        */

/* And the hooks that the latest run of SysTick's handler has called. */
#define FWPERF_CM_HOOK_TICK 4U
#define FWPERF_CM_HOOK_ENTRY 8U

/* In `reload`. At -Os there is no quick read to tell. */
#define FWPERF_CM_UNUSUAL (FWPERF_CM_SMALL ? 0 : UINT32_C(1) << 31)

uint32_t fwperf_cm_systick_read(fwperf_cm_systick_t *systick);

/* For a hook in SysTick's own handler, and for the tick of another timer. */
void fwperf_cm_systick_handler(fwperf_cm_systick_t *systick, unsigned hook);
void fwperf_cm_systick_other_tick(fwperf_cm_systick_t *systick);

/*
 * Starts SysTick if it is off. After init, only if it is still fwperf's or has been wiped: an OS
 * that has paused it counts on its reload value. It lets interrupts in, as `irq` does.
 */
void fwperf_cm_systick_start(fwperf_cm_systick_t *systick, bool at_init, fwperf_irq_t irq);

/* Goes on from SysTick as it is now, whatever an OS has done to it since the last read. */
void fwperf_cm_systick_wake(fwperf_cm_systick_t *systick);

/* Puts SysTick back as it was found, if it is still fwperf's. */
void fwperf_cm_systick_release(fwperf_cm_systick_t *systick);

/*
 * The usual read under an OS: it has nothing to report, and the period is that of the last. It
 * changes nothing, and interrupts may be on, since it takes the state before it reads the timer.
 */
FWPERF_INLINE bool fwperf_cm_systick_peek(const fwperf_cm_systick_t *systick, uint32_t *left,
                                          uint32_t *count)
{
    const uint32_t end = systick->end;
    const uint32_t last = systick->left;

    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    *left = fwperf_cm_read(FWPERF_CM_SYST_CVR);
    *count = end - *left;
    return __builtin_expect(*left - 1U < last, 1) &&
           __builtin_expect(fwperf_cm_read(FWPERF_CM_SYST_RVR) == systick->reload, 1) &&
           __builtin_expect(!(fwperf_cm_read(FWPERF_CM_ICSR) & FWPERF_CM_ICSR_PENDSTSET), 1);
}

/* The same for a SysTick that is fwperf's, whose flag it may read. */
FWPERF_INLINE bool fwperf_cm_systick_peek_own(fwperf_cm_systick_t *systick, uint32_t *left,
                                              uint32_t *count)
{
    if (!systick->ours || systick->reason) {
        return false;
    }
    *left = fwperf_cm_read(FWPERF_CM_SYST_CVR);
    *count = systick->end - *left;

    const uint32_t control = fwperf_cm_read(FWPERF_CM_SYST_CSR);
    if (control & FWPERF_CM_SYST_COUNTFLAG) {
        systick->left = 0; /* the read has cleared the flag */
    }
    return *left - 1U < systick->left && !(control & FWPERF_CM_SYST_TICKINT) &&
           fwperf_cm_read(FWPERF_CM_SYST_RVR) == FWPERF_CM_SYST_MAX_RELOAD;
}

/* Either of them, as a read that the next is compared with. */
FWPERF_INLINE bool fwperf_cm_systick_try_read(fwperf_cm_systick_t *systick, uint32_t *count)
{
    uint32_t left;
    const bool usual = __builtin_expect(fwperf_cm_systick_peek(systick, &left, count), 1) ||
                       fwperf_cm_systick_peek_own(systick, &left, count);

    if (usual) {
        systick->left = left;
    }
    return usual;
}

FWPERF_INLINE void fwperf_cm_systick_tick(fwperf_cm_systick_t *systick)
{
    const bool own = fwperf_cm_exception() == FWPERF_CM_SYST_EXCEPTION;

    if (!FWPERF_CM_SMALL &&
        __builtin_expect(own && systick->ticks == (FWPERF_CM_TICK_HEARD | FWPERF_CM_HOOK_TICK),
                         1)) {
        systick->left = systick->period;
        systick->end += systick->period;
        return;
    }
    if (own) {
        fwperf_cm_systick_handler(systick, FWPERF_CM_HOOK_TICK);
    } else if (systick->ours) {
        fwperf_cm_systick_other_tick(systick);
    }
    /* Or GCC keeps the caller's values across these calls, in a frame that every tick sets up. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

#endif
