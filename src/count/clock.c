/* SPDX-License-Identifier: Apache-2.0 */
/* Sleep: the time by which the cycle counter falls behind the firmware's clock. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "task.h"
#include "view.h"

#include "../../include/fwperf/clock.h"

#define CLOCK_LEAST_BITS 8U

/* The clock is read after the cycle counter, by a number of cycles that varies less than this. */
#define CLOCK_READ_CYCLES 1024U

/* Times are in counts of the cycle counter. */
typedef struct clock_state {
    fwperf_clock_t read;
    uint32_t mask, reading;
    uint32_t step, step_fraction; /* of the clock; fractions are of 2^32 */
    uint32_t fraction;
    uint64_t time;   /* the clock's, on the scale of the core's total */
    uint64_t origin; /* the time asleep before this selection */
    uint64_t sleeps;
    uint32_t selection, series;
} clock_state_t;

static clock_state_t clock_states[FWPERF_MAX_CORES];

FWPERF_INLINE clock_state_t *clock_of(const fwperf_core_t *core)
{
    return &clock_states[fwperf_index_of(core)];
}

/* Takes the clock and the counter to agree as they are now. It follows an update. */
static void clock_align(fwperf_core_t *core)
{
    clock_state_t *clock = clock_of(core);

    clock->reading = clock->read ? clock->read() : 0;
    clock->time = fwperf_total(core, 0);
    if (clock->selection != core->selection.number) {
        clock->selection = core->selection.number;
        clock->series = ++core->series;
        clock->origin = core->callbacks->slept;
        clock->sleeps = 0;
        core->callbacks->sleep_reason = FWPERF_REASON_NONE;
    }
}

/*
 * It follows an update. The two may differ by a step of the clock, which loses nothing: the
 * difference is kept. A greater lead of the counter is drift, and must not hide a later sleep.
 */
static void clock_advance(fwperf_core_t *core)
{
    clock_state_t *clock = clock_of(core);

    if (FWPERF_UNLIKELY(clock->selection != core->selection.number)) {
        clock_align(core);
    }
    if (!clock->read || core->suspended || core->state < FWPERF_STATE_RUNNING) {
        return;
    }
    const uint32_t reading = clock->read();
    const uint32_t steps = (reading - clock->reading) & clock->mask;
    const uint64_t fractions = (uint64_t)steps * clock->step_fraction + clock->fraction;
    const int64_t slack = (int64_t)clock->step + CLOCK_READ_CYCLES;

    clock->reading = reading;
    clock->fraction = (uint32_t)fractions;
    clock->time += (uint64_t)steps * clock->step + (fractions >> 32);

    const int64_t behind = (int64_t)(clock->time - fwperf_total(core, 0));
    if (behind > slack) {
        core->base[0] += (uint64_t)behind;
        core->callbacks->slept += (uint64_t)behind;
        fwperf_worsen(&core->callbacks->sleep_reason, FWPERF_REASON_CLOCK);
        if (core->callbacks->on_sleep) {
            core->callbacks->on_sleep(core, (uint64_t)behind);
        }
    } else if (behind < -slack) {
        clock->time = fwperf_total(core, 0) - (uint64_t)slack;
    }
}

static void clock_view(const void *subject, fwperf_view_t *view)
{
    const clock_state_t *clock = clock_of(view->core);
    const fwperf_callbacks_t *callbacks = view->core->callbacks;
    fwperf_region_stats_t *stats = &view->stats;

    (void)subject;
    if (clock->selection != view->selection.number || !(clock->read || clock->sleeps)) {
        return;
    }
    stats->kind = FWPERF_STATS_TOTAL;
    stats->series = clock->series;
    stats->plain = clock->sleeps;
    fwperf_zero(stats->event, sizeof stats->event);
    stats->event[0].raw = callbacks->slept - clock->origin;
    stats->inexact.slots = 1;
    stats->inexact.reason = callbacks->sleep_reason ? callbacks->sleep_reason : FWPERF_REASON_CLOCK;
}

/* The core is initialised. */
static FWPERF_NOINLINE clock_state_t *clock_start(fwperf_core_t *core)
{
    fwperf_callbacks_t *callbacks = fwperf_core_callbacks(core);

    if (!core->on_afresh) {
        fwperf_tasks_start(core);
    }
    callbacks->view_sleep = clock_view;
    (void)fwperf_update(core);
    clock_advance(core);
    return clock_of(core);
}

/* Long division, since a 32-bit core would otherwise link a routine as large as this file. */
static void clock_divide(clock_state_t *clock, uint32_t dividend, uint64_t divisor)
{
    uint64_t quotient = (uint64_t)dividend << 32;
    uint64_t remainder = 0;

    for (unsigned bit = 0; bit < 64; bit++) {
        remainder = remainder << 1 | quotient >> 63;
        quotient <<= 1;
        if (remainder >= divisor) {
            remainder -= divisor;
            quotient++;
        }
    }
    clock->step = (uint32_t)(quotient >> 32);
    clock->step_fraction = (uint32_t)quotient;
}

int fwperf_set_clock(fwperf_clock_t read, uint32_t hz, unsigned bits)
{
    fwperf_core_t *core = fwperf_this_core();
    const int err = fwperf_core_error(core, FWPERF_STATE_IDLE);
    clock_state_t rate;
    fwperf_irq_t irq;

    if (err) {
        return err;
    }
    if (read && (!hz || bits < CLOCK_LEAST_BITS || bits > 32)) {
        return FWPERF_ERR_RANGE;
    }
    if (read && !fwperf_settings_of(core)->clock_hz) {
        return FWPERF_ERR_NO_CLOCK_HZ;
    }
    clock_divide(&rate, fwperf_settings_of(core)->clock_hz, fwperf_cycles_of(core, hz));

    (void)fwperf_enter(&irq);
    clock_state_t *clock = clock_start(core);
    clock->read = read;
    clock->mask = read ? UINT32_MAX >> (32 - bits) : 0;
    clock->step = rate.step;
    clock->step_fraction = rate.step_fraction;
    core->callbacks->read_clock = read ? clock_advance : NULL;
    clock_align(core);
    fwperf_leave(core, irq);
    return 0;
}

void fwperf_on_sleep(void)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (fwperf_core_error(core, FWPERF_STATE_IDLE) == 0) {
        (void)clock_start(core);
        core->callbacks->asleep = true;
    }
    fwperf_leave(core, irq);
}

void fwperf_on_wake(void)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (core && core->callbacks && core->callbacks->asleep) {
        fwperf_callbacks_t *callbacks = core->callbacks;

        fwperf_port_wake(fwperf_port_of(core));
        clock_state_t *clock = clock_start(core);
        clock->sleeps++;
        callbacks->asleep = false;
        if (!clock->read) {
            callbacks->sleep_reason = FWPERF_REASON_NO_CLOCK;
            if (callbacks->on_sleep) {
                callbacks->on_sleep(core, 0);
            }
        }
    }
    fwperf_leave(core, irq);
}

int fwperf_sleep_result(fwperf_result_t *result)
{
    fwperf_view_t view;

    fwperf_shares_refresh();
    const int err =
        result ? fwperf_view_take(&view, fwperf_core_index(), clock_view, NULL) : FWPERF_ERR_NULL;
    if (!err) {
        /* Whatever is selected, the first slot holds the cycles. */
        view.event[0] = FWPERF_CYCLES;
        view.selection.place[0] = 0;
        fwperf_view_result(&view, 0, result);
    }
    return err;
}

#endif
