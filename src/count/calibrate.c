/* SPDX-License-Identifier: Apache-2.0 */
/* Measures, in each event, what a probe costs its own span and what it costs the spans around it.
 */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "span.h"

/*
 * The least of these runs is taken, so cold caches and interrupts drop out. With several counters
 * they are long, and end with one in which no count fell.
 */
#define CALIBRATE_RUNS 4U
#define CALIBRATE_HOOK_STEPS 2U
#define CALIBRATE_MOST UINT16_MAX /* or else the run is taken to be spoilt */

/*
 * A hook that hands the core back to the running context. The real ones would leave a trace in the
 * tasks' rows, and may not be linked, so a short loop stands in for their depth and counts of runs.
 */
static FWPERF_NOINLINE void calibrate_hook(void)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (core) {
        (void)fwperf_update_inline(core);
        fwperf_hand_over(core, core->context);
        for (volatile unsigned step = 0; step < CALIBRATE_HOOK_STEPS; step++) {
        }
    }
    fwperf_leave(core, irq);
}

/* The least that has been counted in a span around each kind of work, the window included. */
typedef struct calibrate_least {
    uint16_t count[FWPERF_COSTS][FWPERF_CHANNELS];
    bool fell; /* in this run, or the run was spoilt */
} calibrate_least_t;

FWPERF_INLINE void calibrate_again(calibrate_least_t *least)
{
    if (!FWPERF_ONE_COUNTER) {
        least->fell = true;
    }
}

static FWPERF_NOINLINE void calibrate_note(calibrate_least_t *least, fwperf_cost_t cost,
                                           fwperf_span_t *span)
{
    const fwperf_core_t *core = &fwperf_cores[fwperf_core_index()];

    /* With no region, only the shortcut leaves a span to be expanded. */
    if (!FWPERF_SMALL) {
        fwperf_span_expand(core, &span->state_);
    }
    if (span->state_.owner != FWPERF_SPAN_ENDED || span->state_.lost_reason) {
        calibrate_again(least);
        return;
    }
    FWPERF_FOR_SLOTS (slot, core->selection.steady) {
        const fwperf_counts_t *counts = &span->state_.slot[slot];
        /* The span has left out the cost that is in force, and what an end has measured. */
        const uint32_t count = (uint32_t)(counts->count - counts->overhead) +
                               (cost == FWPERF_COST_WINDOW ? 0 : core->cost[cost][slot]);

        if (count < least->count[cost][slot]) {
            least->count[cost][slot] = (uint16_t)count;
            calibrate_again(least);
        }
    }
}

/*
 * Puts a span around each kind of work. Nothing else stands between the calls, as in a caller's
 * probes. Of two spans that overlap, the first has a begin inside and the second an end.
 */
FWPERF_INLINE void calibrate_run(calibrate_least_t *least, fwperf_span_t *first,
                                 fwperf_span_t *second)
{
    /* Every call is corrected by this cost, and a periodic interrupt could come into every run. */
    const fwperf_irq_t irq = fwperf_port_mask();
    fwperf_begin(first);
    fwperf_close_(first);
    fwperf_port_unmask(irq);
    fwperf_finish_(first, NULL);
    calibrate_note(least, FWPERF_COST_WINDOW, first);

    /* An end in full may have pushed the hook's code out of a small cache. */
    if (!FWPERF_SMALL) {
        calibrate_hook();
    }
    fwperf_begin(first);
    calibrate_hook();
    fwperf_end(first, NULL);
    calibrate_note(least, FWPERF_COST_HOOK, first);

    fwperf_begin(first);
    fwperf_begin(second);
    fwperf_end(first, NULL);
    fwperf_end(second, NULL);
    calibrate_note(least, FWPERF_COST_BEGIN, first);
    calibrate_note(least, FWPERF_COST_END, second);
}

#if !FWPERF_ONE_COUNTER
/* A probe takes cycles and instructions, so a counter that saw none of them does not work. */
static void calibrate_find_dead(fwperf_core_t *core)
{
    fwperf_selection_t *selection = &core->selection;

    selection->instructions = 0;
    for (unsigned index = 0; index < selection->count; index++) {
        const unsigned slot = selection->place[index];
        const fwperf_event_t event = selection->event[index];

        if (slot == 0 || slot >= FWPERF_SLOTS(selection->steady) ||
            (event != FWPERF_CYCLES && event != FWPERF_INSTRUCTIONS)) {
            continue;
        }
        if (core->cost[FWPERF_COST_BEGIN][slot] == 0) {
            selection->place[index] = FWPERF_REASON_DEAD;
        } else if (event == FWPERF_INSTRUCTIONS) {
            selection->instructions = (uint8_t)slot;
        }
    }
}
#endif

int fwperf_calibrate(void)
{
    fwperf_core_t *core = fwperf_this_core();
    const int err = fwperf_core_error(core, FWPERF_STATE_RUNNING);
    calibrate_least_t least;
    fwperf_span_t spans[2];

    if (err || core->suspended) {
        return err ? err : FWPERF_ERR_SUSPENDED;
    }
    for (fwperf_cost_t cost = 0; cost < FWPERF_COSTS; cost++) {
        FWPERF_FOR_SLOTS (slot, core->selection.steady) {
            ((volatile uint16_t *)least.count[cost])[slot] = CALIBRATE_MOST;
        }
    }
    for (unsigned run = 0; run < CALIBRATE_RUNS; run++) {
        if (!FWPERF_ONE_COUNTER) {
            least.fell = false;
        }
        calibrate_run(&least, &spans[0], &spans[1]);
        if (!FWPERF_ONE_COUNTER && !least.fell) {
            break;
        }
    }
    FWPERF_FOR_SLOTS (slot, core->selection.steady) {
        int window = 0;

        for (fwperf_cost_t cost = 0; cost < FWPERF_COSTS; cost++) {
            const int count = least.count[cost][slot] - window;

            if (least.count[cost][slot] != CALIBRATE_MOST) {
                core->cost[cost][slot] = count < 0 ? 0 : (uint16_t)count;
            }
            window = core->cost[FWPERF_COST_WINDOW][slot];
        }
    }
#if !FWPERF_ONE_COUNTER
    calibrate_find_dead(core);
    /* The last run's second span has seen all of an end. */
    const unsigned slot = core->selection.instructions;
    core->probe_instructions =
        (uint16_t)(core->cost[FWPERF_COST_BEGIN][slot] + spans[1].state_.slot[slot].count -
                   core->cost[FWPERF_COST_WINDOW][slot]);
#endif
    if (core->on_afresh) {
        core->on_afresh(core, true);
    }
    return 0;
}

#endif
