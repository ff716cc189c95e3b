/* SPDX-License-Identifier: Apache-2.0 */
/* SysTick as a stand-in for the cycle counter, without disturbing an OS that runs it. */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT == FWPERF_PORT_CORTEX_M

#include "internal.h"

#define CM_TICK_STATE (FWPERF_CM_TICK_HEARD | FWPERF_CM_TICK_OWED)
#define CM_HOOKS (FWPERF_CM_HOOK_TICK | FWPERF_CM_HOOK_ENTRY)

/* A read that calls nothing needs less of a handler's stack. */
#if FWPERF_CM_SMALL
#define CM_SHARED __attribute__((noinline)) static
#else
#define CM_SHARED FWPERF_INLINE
#endif

/* The exception is pended on reaching 0, one clock before the reload: that ends the period. */
CM_SHARED uint32_t cm_systick_left(uint32_t period)
{
    const uint32_t value = fwperf_cm_read(FWPERF_CM_SYST_CVR);
    return value ? value : period;
}

/* Whether hardware says that a period has ended which nothing has counted yet. */
CM_SHARED bool cm_systick_flagged(fwperf_cm_systick_t *systick)
{
    if (systick->ours) {
        const uint32_t control = fwperf_cm_read(FWPERF_CM_SYST_CSR);
        systick->ours = !(control & FWPERF_CM_SYST_TICKINT);
        return control & FWPERF_CM_SYST_COUNTFLAG;
    }
    /* COUNTFLAG is the OS's, and a read would clear it. */
    return !(systick->ticks & FWPERF_CM_TICK_OWED) &&
           (fwperf_cm_read(FWPERF_CM_ICSR) & FWPERF_CM_ICSR_PENDSTSET);
}

uint32_t fwperf_cm_systick_read(fwperf_cm_systick_t *systick)
{
    const uint32_t period = fwperf_cm_read(FWPERF_CM_SYST_RVR) + 1U;
    const uint32_t first = cm_systick_left(period);

    if (period != systick->period) {
        systick->period = period;
        systick->end += first - systick->left;
        systick->left = first;
        systick->reason = systick->ours ? FWPERF_REASON_RESELECTED : FWPERF_REASON_STOPPED;
        systick->ours = false;
        systick->ticks &= CM_HOOKS;
    }
    bool ended = cm_systick_flagged(systick);
    const uint32_t left = cm_systick_left(period);
    if (left > first) {
        /* It ended just now, perhaps after the look at the flag, which must not count again. */
        (void)cm_systick_flagged(systick);
        ended = true;
    }
    if (ended || left > systick->left) {
        systick->end += period;
        if ((systick->ticks & CM_TICK_STATE) != FWPERF_CM_TICK_HEARD && !systick->reason) {
            systick->reason = FWPERF_REASON_WRAPPED;
        }
        systick->ticks |= FWPERF_CM_TICK_OWED;
    }
    if (!FWPERF_CM_SMALL && !systick->ours) {
        systick->reload = systick->reason ? FWPERF_CM_UNUSUAL : period - 1U;
    }
    systick->left = left;
    return systick->end - left;
}

/*
 * Each run of SysTick's handler ends one period, at whichever hook it calls first. A run is new if
 * that hook has come already, or if the timer shows an end whose exception is no longer pending.
 */
void fwperf_cm_systick_handler(fwperf_cm_systick_t *systick, unsigned hook)
{
    const bool owed = systick->ticks & FWPERF_CM_TICK_OWED;

    if (!systick->period) {
        return; /* it is reserved */
    }
    if ((systick->ticks & CM_HOOKS) == (CM_HOOKS ^ hook) &&
        (!(owed || cm_systick_left(systick->period) > systick->left) ||
         (fwperf_cm_read(FWPERF_CM_ICSR) & FWPERF_CM_ICSR_PENDSTSET))) {
        systick->ticks |= (uint8_t)hook;
        return;
    }
    /* Before the first tick that is heard, the one that was owed may have come and gone. */
    if (!owed || (!(systick->ticks & FWPERF_CM_TICK_HEARD) &&
                  cm_systick_left(systick->period) > systick->left)) {
        systick->end += systick->period;
        systick->left = systick->period;
    }
    systick->ticks = (uint8_t)(FWPERF_CM_TICK_HEARD | hook);
}

/* It will do, unless a whole period has passed since the last read. */
void fwperf_cm_systick_other_tick(fwperf_cm_systick_t *systick)
{
    const uint32_t earlier = systick->end - systick->left;

    if (fwperf_cm_systick_read(systick) - earlier < systick->period && systick->ours) {
        systick->ticks = FWPERF_CM_TICK_HEARD;
    } else if (!systick->reason) {
        systick->reason = FWPERF_REASON_WRAPPED;
        systick->reload |= FWPERF_CM_UNUSUAL;
    }
}

void fwperf_cm_systick_start(fwperf_cm_systick_t *systick, bool at_init, fwperf_irq_t irq)
{
    /* Watching it move spares a running timer the read of CSR. */
    const uint32_t reload = fwperf_cm_read(FWPERF_CM_SYST_RVR);
    const bool vacant = at_init || !reload || (systick->ours && reload + 1U == systick->period);
    if (vacant && !fwperf_cm_moves(FWPERF_CM_SYST_CVR, irq)) {
        const uint32_t control = fwperf_cm_read(FWPERF_CM_SYST_CSR);
        if (!(control & FWPERF_CM_SYST_ENABLE)) {
            if (!systick->ours) {
                systick->found_control = (uint8_t)control;
                systick->reload = reload;
            }
            systick->reload |= FWPERF_CM_UNUSUAL;
            systick->end += FWPERF_CM_SYST_MAX_RELOAD + 1U - systick->left;
            systick->period = systick->left = FWPERF_CM_SYST_MAX_RELOAD + 1U;
            systick->ours = true;
            fwperf_cm_write(FWPERF_CM_SYST_RVR, FWPERF_CM_SYST_MAX_RELOAD);
            fwperf_cm_write(FWPERF_CM_SYST_CVR, 0);
            fwperf_cm_write(FWPERF_CM_SYST_CSR, FWPERF_CM_SYST_ENABLE | FWPERF_CM_SYST_CORE_CLOCK);
        }
    }
    (void)fwperf_cm_systick_read(systick);
    systick->reason = FWPERF_REASON_NONE;
}

void fwperf_cm_systick_wake(fwperf_cm_systick_t *systick)
{
    if (systick->ours || !systick->period) {
        return;
    }
    const uint32_t period = fwperf_cm_read(FWPERF_CM_SYST_RVR) + 1U;
    uint32_t left = cm_systick_left(period);

    systick->ticks &= CM_HOOKS;
    systick->ticks |= systick->ticks ? FWPERF_CM_TICK_HEARD : 0U;
    if (cm_systick_flagged(systick)) {
        left = cm_systick_left(period); /* the period may have ended just now */
        systick->ticks |= FWPERF_CM_TICK_OWED;
    }
    systick->reload |= FWPERF_CM_UNUSUAL;
    systick->period = period;
    systick->end += left - systick->left;
    systick->left = left;
}

void fwperf_cm_systick_release(fwperf_cm_systick_t *systick)
{
    if (systick->ours) {
        (void)fwperf_cm_systick_read(systick); /* notices an OS that has taken it over */
    }
    if (systick->ours) {
        fwperf_cm_write(FWPERF_CM_SYST_CSR, systick->found_control);
        fwperf_cm_write(FWPERF_CM_SYST_RVR, systick->reload & ~FWPERF_CM_UNUSUAL);
        fwperf_cm_write(FWPERF_CM_SYST_CVR, 0); /* or its next owner would wait out our period */
    }
}

#endif
