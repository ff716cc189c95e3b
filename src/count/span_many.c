/* SPDX-License-Identifier: Apache-2.0 */
/* A span's begin and usual end, where there are several channels. Neither need make an update. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED
#include "region.h"
#endif

#if FWPERF_ENABLED && !FWPERF_ONE_COUNTER

/*
 * Whatever follows the opening reads is inside the window, so every way to them ends in a jump, and
 * none in an epilogue of its own. GCC needs telling at -O1. They are never inlined, so calibration
 * measures the code that callers run.
 */
#if defined(__OPTIMIZE__) && !defined(__clang__)
#define SPAN_ENDS_IN_JUMP __attribute__((noinline, optimize("optimize-sibling-calls")))
#else
#define SPAN_ENDS_IN_JUMP FWPERF_NOINLINE
#endif

/* Only a build for speed has a second copy of the opening. */
#ifdef __OPTIMIZE__
#define SPAN_OPENS_TWICE (!FWPERF_SMALL)
#else
#define SPAN_OPENS_TWICE 0
#endif

/* In so few cycles, even an event that counts a vector's elements stays within 31 bits. */
#define SPAN_QUICK_CYCLES (UINT32_C(1) << 21)

/* Copies the running context's counts, as of the last update, and opens the window. */
FWPERF_INLINE void span_open(fwperf_core_t *core, fwperf_span_state_t *span, fwperf_irq_t irq)
{
    fwperf_context_t *context = core->context;
    const unsigned slots = core->selection.slots;

    fwperf_span_count(core, context);
    fwperf_span_note(core, context, span);
    span->generation = core->generation;
    span->hooks = context->hooks;
    fwperf_set(&span->base, fwperf_get(&core->base[0]));
    FWPERF_UNROLL_SLOTS (slot, slots) {
        /* Or GCC loads so far ahead that it has to save registers. */
        __asm__ volatile("" : : : "memory");
        const uint64_t count = fwperf_get(&context->slot[slot].count);
        const uint64_t overhead = fwperf_get(&context->slot[slot].overhead);

        fwperf_set(&span->slot[slot].count, count);
        fwperf_set(&span->slot[slot].overhead, overhead);
        span->prev[slot] = (fwperf_word_t)core->prev[slot];
    }
    fwperf_port_open(fwperf_port_of(core), &span->window, irq);
}

/* Whether the last update is recent. */
FWPERF_INLINE bool span_can_open(fwperf_core_t *core)
{
    if (!core->limit) {
        return false;
    }
    const fwperf_word_t cycles = fwperf_port_cycles(fwperf_port_of(core));

    if (!fwperf_is_recent(core, cycles) || fwperf_is_behind(core, cycles)) {
        return false;
    }
    if (FWPERF_PORT_UNFLAGGED_CYCLES && !fwperf_port_counts_periods(fwperf_port_of(core))) {
        core->begun_at = (uint32_t)cycles;
    }
    return true;
}

/*
 * Reading many counters takes long enough for the spans around to leave it out. Where every begin
 * makes an update, calibration has seen it; one that the limit or a flag calls for is measured.
 */
static void span_update(fwperf_core_t *core)
{
    fwperf_port_t *port = fwperf_port_of(core);
    const bool nested = core->context->open && core->limit &&
                        (fwperf_port_cycles(port) - (fwperf_word_t)core->prev[0] > core->limit ||
                         fwperf_port_pending(port));
    fwperf_window_t window;

    if (nested) {
        fwperf_overhead_begin(core, &window);
    }
    if (fwperf_update(core) && nested) {
        fwperf_overhead_end(core, &window);
    }
}

static SPAN_ENDS_IN_JUMP void span_begin_any(fwperf_span_state_t *span, fwperf_irq_t irq)
{
    fwperf_core_t *core = fwperf_this_core();

    if (SPAN_OPENS_TWICE || !core || !span_can_open(core)) {
        fwperf_publish(core);
        if (!core || !fwperf_channels_live(core)) {
            span->owner = FWPERF_SPAN_UNUSED;
            fwperf_leave(core, irq);
            return;
        }
        span_update(core);
        fwperf_publish(core);
    }
    span_open(core, span, irq);
}

SPAN_ENDS_IN_JUMP void fwperf_begin(fwperf_span_t *span)
{
    if (FWPERF_UNLIKELY(!span)) {
        return;
    }
    const fwperf_irq_t irq = fwperf_port_mask();
    fwperf_core_t *core = fwperf_this_core();

    if (FWPERF_UNLIKELY(!core || !SPAN_OPENS_TWICE)) {
        span_begin_any(&span->state_, irq);
        return;
    }
    FWPERF_ANCHOR(core);
    if (FWPERF_UNLIKELY(!span_can_open(core))) {
        span_begin_any(&span->state_, irq);
    } else {
        span_open(core, &span->state_, irq);
    }
}

SPAN_ENDS_IN_JUMP void fwperf_close_(fwperf_span_t *span)
{
#if FWPERF_SMP
    /* A task that moved between choosing a core's reader and running it might trap. */
    const fwperf_irq_t irq = fwperf_port_mask();
#endif
    const fwperf_core_t *core = fwperf_this_core();

    if (FWPERF_LIKELY(span && core && fwperf_port_attached(fwperf_port_of(core)))) {
        span->state_.closed_at = core->generation;
        fwperf_port_close(fwperf_port_of(core), &span->state_.window);
    }
#if FWPERF_SMP
    fwperf_port_unmask(irq);
#endif
}

/* The end of a span inside which nothing has happened. Its window has its counts. */
FWPERF_INLINE void span_add_window(const fwperf_core_t *core, fwperf_span_state_t *span,
                                   fwperf_region_stats_t *stats)
{
    const unsigned slots = core->selection.slots;

    span->owner = FWPERF_SPAN_SHORT;
    fwperf_add_word(&stats->plain, 1);
    FWPERF_UNROLL_SLOTS (slot, slots) {
        fwperf_event_add_short(&stats->event[slot], fwperf_window_count(&span->window, slot), 0);
    }
#if FWPERF_ELAPSED
    fwperf_event_add_short(&stats->elapsed, fwperf_window_count(&span->window, 0), 0);
#endif
}

/* For a call from which more was to be subtracted than it has counted. */
FWPERF_INLINE void span_add_nothing(fwperf_event_stats_t *event, fwperf_counts_t *counts)
{
    const uint32_t count = counts->count > INT32_MAX ? 0 : (uint32_t)counts->count;

    counts->count = count;
    event->min = 0;
    fwperf_add(&event->raw, count);
    fwperf_add(&event->overhead, count);
}

FWPERF_INLINE bool span_end_quickly(const fwperf_core_t *core, const fwperf_context_t *context,
                                    fwperf_span_state_t *span, fwperf_region_t *region)
{
    const unsigned slots = core->selection.slots;
    const uint32_t generation = core->generation;

    /* A region's key is the core's only while the limit is not 0. */
    if (FWPERF_UNLIKELY(!fwperf_region_is_quick(core, context, span, region) ||
                        span->window.end[0] <= span->window.begin[0] ||
                        !fwperf_port_recent(fwperf_port_of(core), core->prev[0],
                                            span->window.end[0], core->limit))) {
        return false;
    }
    fwperf_region_stats_t *stats = &region->state_.stats[fwperf_index_of(core)];

    if (!FWPERF_SMALL && FWPERF_LIKELY(span->generation == generation)) {
        span_add_window(core, span, stats);
        return true;
    }
    const uint64_t cycles = fwperf_get(&context->slot[0].count) - fwperf_get(&span->slot[0].count) +
                            (uint64_t)fwperf_span_shift(core, span, 0);
    if (FWPERF_UNLIKELY(span->closed_at != generation || span->incidents != core->incidents ||
                        cycles > SPAN_QUICK_CYCLES)) {
        return false;
    }
#if FWPERF_ELAPSED
    fwperf_event_add(stats, &stats->elapsed, fwperf_span_elapsed(core, span), 0);
#endif
    span->owner = FWPERF_SPAN_QUICK;
    fwperf_span_count_inside(context, span);
    fwperf_stats_count(stats, span);
    FWPERF_UNROLL_SLOTS (slot, slots) {
        fwperf_counts_t *then = &span->slot[slot];
        const fwperf_counts_t now = {context->slot[slot].count, context->slot[slot].overhead};
        const fwperf_counts_t before = {then->count, then->overhead};
        const uint32_t count = slot == 0 && !FWPERF_SMALL
                                   ? (uint32_t)cycles
                                   : (uint32_t)(now.count - before.count) +
                                         (uint32_t)fwperf_span_shift(core, span, slot);
        fwperf_word_t overhead = (fwperf_word_t)(now.overhead - before.overhead);

        FWPERF_ANCHOR(overhead);
        then->count = count;
        then->overhead = overhead;
        if (FWPERF_UNLIKELY(!fwperf_event_add_short(&stats->event[slot], count, overhead))) {
            span_add_nothing(&stats->event[slot], then);
        }
    }
    return true;
}

bool fwperf_span_end_quickly(fwperf_core_t *core, fwperf_span_state_t *span,
                             fwperf_region_t *region)
{
    if (!FWPERF_SMALL && !region && span->generation == core->generation &&
        fwperf_window_is_recent(core, span)) {
        span->owner = FWPERF_SPAN_SHORT;
        return true;
    }
    return span_end_quickly(core, core->context, span, region);
}

FWPERF_NOINLINE void fwperf_finish_(fwperf_span_t *span, fwperf_region_t *region)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    fwperf_context_t *context = core ? core->context : NULL;

    /* A nested end leaves at the first test, with or without a region, as calibration's does. */
    if (!FWPERF_SMALL && FWPERF_LIKELY(context && context->open == 1) &&
        FWPERF_LIKELY(span && span->state_.owner == (uintptr_t)context) &&
        FWPERF_LIKELY(span_end_quickly(core, context, &span->state_, region))) {
        context->open = 0;
        fwperf_leave(core, irq);
        return;
    }
    fwperf_span_end(span, region, irq);
}

void fwperf_span_expand(const fwperf_core_t *core, fwperf_span_state_t *span)
{
    if (!FWPERF_SMALL && span->owner == FWPERF_SPAN_SHORT) {
        FWPERF_FOR_SLOTS (slot, core->selection.slots) {
            span->slot[slot].count = fwperf_window_count(&span->window, slot);
            span->slot[slot].overhead = 0;
        }
        span->probes = span->hooks = 0;
        span->owner = FWPERF_SPAN_QUICK;
    }
    if (span->owner == FWPERF_SPAN_QUICK) {
        fwperf_span_mark_ended(span, FWPERF_SPAN_ENDED);
    }
}

#endif
