/* SPDX-License-Identifier: Apache-2.0 */
/* Turns counts into figures: takes snapshots, subtracts the overhead, sums over cores. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "region.h"
#include "view.h"

/* From here up, Arm leaves the meaning of an event number to each core. */
#define RESULT_FIRST_VENDOR_CODE 0xC0U

/*
 * A figure is exact only if what was subtracted for the probes inside cannot be off by 3% of it.
 * That is right to within a tenth of itself, and in instructions to about one for each probe.
 * Probes are counted as if each were the cheapest, which overstates their number.
 */
#define RESULT_INSTRUCTIONS_A_PROBE 40U

bool (*fwperf_view_next_share)(fwperf_share_cursor_t *, unsigned, fwperf_view_t *);

void fwperf_view_region(const void *subject, fwperf_view_t *view)
{
    const fwperf_region_t *region = subject;
    const unsigned core = fwperf_index_of(view->core);

    if (fwperf_stats_current(region, core, view->selection.number)) {
        fwperf_copy(&view->stats, &region->state_.stats[core],
                    offsetof(fwperf_region_stats_t, event) +
                        view->selection.slots * sizeof view->stats.event[0]);
    }
}

int fwperf_view_take(fwperf_view_t *view, unsigned core, fwperf_viewer_t viewer,
                     const void *subject)
{
    if (core >= FWPERF_MAX_CORES || !fwperf_this_core()) {
        return FWPERF_ERR_CORE;
    }
    const fwperf_core_t *source = view->core = &fwperf_cores[core];
    bool torn;
    int err;

    do {
        fwperf_zero(&view->stats, offsetof(fwperf_region_stats_t, event));
        const fwperf_irq_t irq = fwperf_port_mask();
        fwperf_lock();
#if FWPERF_SMP
        const uint32_t sequence = source->sequence;
        fwperf_port_fence();
#endif
        err = fwperf_core_error(source, FWPERF_STATE_RUNNING);
        if (!err) {
            fwperf_selection_copy(&view->selection, view->event, &source->selection, core);
            viewer(subject, view);
        }
#if FWPERF_SMP
        fwperf_port_fence();
        torn = sequence % 2 != 0 || sequence != source->sequence;
#else
        torn = false;
#endif
        fwperf_unlock();
        fwperf_port_unmask(irq);
    } while (torn);
    return err;
}

FWPERF_INLINE unsigned result_steady(const fwperf_core_t *core, const fwperf_selection_t *selection,
                                     const fwperf_region_stats_t *stats, unsigned slot,
                                     fwperf_result_t *result)
{
    const fwperf_event_stats_t *event = &stats->event[slot];
    const fwperf_port_t *port = fwperf_port_of(core);
    const bool divided = slot == 0 && fwperf_is_divided(port);
    const uint32_t window = stats->kind || divided ? 0 : result->overhead;
    const unsigned scale = divided ? FWPERF_DIVIDER : 1;
    const uint64_t total = fwperf_less(event->raw - event->overhead, result->calls * window);

    result->overhead = window;
    result->raw = event->raw * scale;
    result->total = total * scale;
    result->min = fwperf_less(event->min, window) * scale;
    result->max = fwperf_less(event->max, window) * scale;
    result->coverage = FWPERF_100_PERCENT;
    if (slot == 0 && port->info.cycle_reason) {
        return port->info.cycle_reason;
    }
#if !FWPERF_ONE_COUNTER
    if (slot && slot == selection->instructions && total < UINT64_MAX >> 16) {
        const uint64_t hooks = stats->hooks * core->cost[FWPERF_COST_HOOK][slot];
        const uint64_t for_hooks = hooks * FWPERF_EXACT_RATIO;
        const bool exact = for_hooks <= total &&
                           fwperf_less(event->overhead, hooks) * RESULT_INSTRUCTIONS_A_PROBE <=
                               (total - for_hooks) * core->probe_instructions;
        return exact ? FWPERF_REASON_NONE : FWPERF_REASON_NESTED;
    }
#else
    (void)selection;
#endif
    return event->overhead * FWPERF_EXACT_RATIO <= total ? FWPERF_REASON_NONE
                                                         : FWPERF_REASON_NESTED;
}

/* `stats` is NULL if there have been no calls. */
static void result_fill(const fwperf_core_t *core, const fwperf_selection_t *selection,
                        const fwperf_region_stats_t *stats, size_t index, fwperf_result_t *result)
{
    const unsigned slot = selection->place[index];
    uint8_t reason = FWPERF_REASON_NO_CALLS;

    fwperf_zero(result, sizeof *result);
    result->event = selection->event[index];
    if (stats) {
        result->calls = fwperf_calls(stats);
        result->nested = stats->nested;
        result->lost = stats->lost;
        result->lost_reason = (fwperf_reason_t)stats->lost_reason;
    }
    /* Any other place is the reason. */
    if (slot >= FWPERF_CHANNELS) {
        fwperf_set_reason(result, slot);
        return;
    }
    result->overhead = core->cost[FWPERF_COST_WINDOW][slot];
    if (stats && (result->calls || stats->kind == FWPERF_STATS_TOTAL)) {
        reason = (uint8_t)fwperf_inexact_reason(&stats->inexact, slot);
        fwperf_worsen(&reason, fwperf_is_rotated(selection, slot)
                                   ? core->policy->estimate(stats, slot, result)
                                   : result_steady(core, selection, stats, slot, result));
    } else if (result->lost_reason) {
        reason = (uint8_t)result->lost_reason;
    }
    fwperf_set_reason(result, reason);
}

void fwperf_view_result(const fwperf_view_t *view, size_t index, fwperf_result_t *result)
{
    result_fill(&fwperf_cores[fwperf_index_of(view->core)], &view->selection, &view->stats, index,
                result);
}

#if FWPERF_ELAPSED
void fwperf_view_elapsed(const fwperf_view_t *view, fwperf_result_t *result)
{
    const fwperf_core_t *core = view->core;
    const fwperf_region_stats_t *stats = &view->stats;
    const fwperf_event_stats_t *elapsed = &stats->elapsed;
    const uint32_t window = stats->kind ? 0 : core->cost[FWPERF_COST_WINDOW][0];
    uint8_t reason = (uint8_t)fwperf_inexact_reason(&stats->inexact, 0);

    fwperf_zero(result, sizeof *result);
    fwperf_worsen(&reason, fwperf_port_of(core)->info.cycle_reason);
    if (core->callbacks && core->callbacks->sleep_reason == FWPERF_REASON_NO_CLOCK) {
        fwperf_worsen(&reason, FWPERF_REASON_SLEPT);
    } else if (core->callbacks && elapsed->raw != stats->event[0].raw) {
        fwperf_worsen(&reason, core->callbacks->sleep_reason);
    }
    if (!fwperf_calls(stats)) {
        reason = FWPERF_REASON_NO_CALLS;
    } else if (reason < FWPERF_REASON_NO_EVENT) {
        result->raw = fwperf_cycles_of(core, elapsed->raw);
        result->total =
            fwperf_cycles_of(core, fwperf_less(elapsed->raw, fwperf_calls(stats) * window));
        result->min = fwperf_cycles_of(core, fwperf_less(elapsed->min, window));
        result->max = fwperf_cycles_of(core, fwperf_less(elapsed->max, window));
        result->coverage = FWPERF_100_PERCENT;
    }
    fwperf_set_reason(result, reason);
}
#endif

int fwperf_view_one(fwperf_viewer_t viewer, const void *subject, unsigned core, size_t index,
                    fwperf_result_t *result)
{
    fwperf_view_t view;
    const int err =
        subject && result ? fwperf_view_take(&view, core, viewer, subject) : FWPERF_ERR_NULL;

    if (err || index >= view.selection.count) {
        return err ? err : FWPERF_ERR_RANGE;
    }
    fwperf_view_result(&view, index, result);
    return 0;
}

#if FWPERF_SMP

/* Finds `event` in another core's selection. A vendor's code means something else elsewhere. */
static size_t result_find(const fwperf_view_t *view, const fwperf_cpu_t *cpu, fwperf_event_t event,
                          size_t likely)
{
    const fwperf_selection_t *selection = &view->selection;
    const bool shared = cpu == fwperf_port_of(view->core)->info.cpu ||
                        (event & (FWPERF_IS_PORTABLE_ | FWPERF_IS_NAMED_)) ||
                        (!FWPERF_PORT_RISCV && FWPERF_RAW(event) < RESULT_FIRST_VENDOR_CODE);

    for (size_t tried = 0; shared && tried < selection->count; tried++) {
        const size_t index = (likely + tried) % selection->count;
        if (selection->event[index] == event) {
            return index;
        }
    }
    return FWPERF_MAX_EVENTS;
}

static void result_merge(fwperf_result_t *sum, const fwperf_result_t *part)
{
    const bool had = sum->status < FWPERF_UNSUPPORTED;
    const bool has = part->status < FWPERF_UNSUPPORTED;
    uint8_t reason = (uint8_t)(had ? sum->reason : part->reason);

    if (has) {
        sum->min = had && sum->min < part->min ? sum->min : part->min;
        sum->max = sum->max > part->max ? sum->max : part->max;
        sum->coverage = had && sum->coverage < part->coverage ? sum->coverage : part->coverage;
        sum->overhead = had ? sum->overhead : part->overhead;
        sum->total += part->total;
        sum->raw += part->raw;
        fwperf_worsen(&reason, part->reason);
    }
    if (had != has && (had ? part->calls : sum->calls) != 0) {
        fwperf_worsen(&reason, FWPERF_REASON_SOME_CORES);
    }
    if (had || has || (sum->calls == 0 && (part->calls || part->lost))) {
        fwperf_set_reason(sum, reason);
    }
    sum->calls += part->calls;
    sum->nested += part->nested;
    sum->lost += part->lost;
    sum->lost_reason = part->lost ? part->lost_reason : sum->lost_reason;
}

static void result_add_others(fwperf_viewer_t viewer, const void *subject, unsigned self,
                              size_t index, fwperf_result_t *sum)
{
    fwperf_view_t view;
    fwperf_result_t part;

    for (unsigned core = 0; core < FWPERF_MAX_CORES; core++) {
        if (core == self || fwperf_view_take(&view, core, viewer, subject) != 0) {
            continue;
        }
        const size_t found = result_find(&view, fwperf_ports[self].info.cpu, sum->event, index);
        fwperf_view_result(&view, found < FWPERF_MAX_EVENTS ? found : 0, &part);
        if (found == FWPERF_MAX_EVENTS) {
            fwperf_set_reason(&part, FWPERF_REASON_NO_ROOM);
        }
        result_merge(sum, &part);
    }
}

int fwperf_view_sum(fwperf_viewer_t viewer, const void *subject, size_t index,
                    fwperf_result_t *result)
{
    const unsigned self = fwperf_core_index();
    const int err = fwperf_view_one(viewer, subject, self, index, result);

    if (!err) {
        result_add_others(viewer, subject, self, index, result);
    }
    return err;
}

#endif

int fwperf_result(const fwperf_region_t *region, size_t index, fwperf_result_t *result)
{
#if FWPERF_SMP
    return fwperf_view_sum(fwperf_view_region, region, index, result);
#else
    /* With no other core, this needs no view, and masks about as long as copying one would. */
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    const fwperf_selection_t *selection = &core->selection;
    int err = region && result ? fwperf_core_error(core, FWPERF_STATE_RUNNING) : FWPERF_ERR_NULL;

    if (!err && index >= selection->count) {
        err = FWPERF_ERR_RANGE;
    } else if (!err) {
        const bool current = fwperf_stats_current(region, 0, selection->number);
        result_fill(core, selection, current ? region->state_.stats : NULL, index, result);
    }
    fwperf_leave(core, irq);
    return err;
#endif
}

int fwperf_core_result(const fwperf_region_t *region, unsigned core, size_t index,
                       fwperf_result_t *result)
{
    return fwperf_view_one(fwperf_view_region, region, core, index, result);
}

/* A span is seen as a region with that one call. */
static void result_view_span(const void *subject, fwperf_view_t *view)
{
    const fwperf_core_t *core = view->core;
    fwperf_span_state_t span;

    fwperf_copy(&span, subject, sizeof span);
    fwperf_span_expand(core, &span);
    if (!span.lost_reason && fwperf_span_saw(core, &span, core->lost_at)) {
        span.lost_reason = core->lost_reason;
    }
    fwperf_stats_clear(core, &view->stats);
    fwperf_stats_add(core, &view->stats, &span);
}

int fwperf_span_result(const fwperf_span_t *span, size_t index, fwperf_result_t *result)
{
    const int err = fwperf_core_error(fwperf_this_core(), FWPERF_STATE_RUNNING);
    if (err || !span) {
        return err ? err : FWPERF_ERR_NULL;
    }
    if (span->state_.owner < FWPERF_SPAN_SHORT || span->state_.owner > FWPERF_SPAN_ENDED) {
        return FWPERF_ERR_SPAN;
    }
#if FWPERF_SMP
    return fwperf_view_one(result_view_span, span, span->state_.core, index, result);
#else
    return fwperf_view_one(result_view_span, span, 0, index, result);
#endif
}

#endif
