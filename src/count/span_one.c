/* SPDX-License-Identifier: Apache-2.0 */
/*
 * A span's begin and usual end, where the cycle counter is the only channel. The begin is an
 * update, whose reading opens the window. None is ever inlined, so calibration measures what
 * callers run.
 */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED
#include "region.h"
#endif

#if FWPERF_ENABLED && FWPERF_ONE_COUNTER

/* Notes where the running context stands after the update. */
FWPERF_INLINE void span_open(const fwperf_core_t *core, const fwperf_context_t *context,
                             fwperf_span_state_t *span, uint64_t count)
{
    fwperf_set(&span->slot[0].count, count);
    fwperf_set(&span->slot[0].overhead, fwperf_get(&context->slot[0].overhead));
    fwperf_set(&span->base, fwperf_get(&core->base[0]));
    fwperf_span_note(core, context, span);
    span->prev[0] = core->prev[0];
}

static FWPERF_OUTLINE void span_begin_slowly(fwperf_span_state_t *span, fwperf_irq_t irq,
                                             bool counted)
{
    fwperf_core_t *core = fwperf_this_core();

    if (core && (core->limit || fwperf_channels_live(core))) {
        if (!counted) {
            fwperf_span_count(core, core->context);
        }
        /* A second update opens the window as late as a quick one does. */
        if (!fwperf_try_update_quickly(core)) {
            (void)fwperf_update_slowly(core, false);
            (void)fwperf_try_update_quickly(core);
        }
        span_open(core, core->context, span, fwperf_get(&core->context->slot[0].count));
    } else {
        span->owner = FWPERF_SPAN_UNUSED;
    }
    fwperf_leave(core, irq);
}

FWPERF_NOINLINE void fwperf_begin(fwperf_span_t *span)
{
    if (FWPERF_UNLIKELY(!span)) {
        return;
    }
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (!FWPERF_QUICK_END || FWPERF_UNLIKELY(!core || !core->limit)) {
        span_begin_slowly(&span->state_, irq, false);
        return;
    }
    fwperf_context_t *context = core->context;
    uint32_t now;
    uint32_t step;

    fwperf_span_count(core, context);
    if (FWPERF_UNLIKELY(!fwperf_port_try_read(fwperf_port_of(core), core->limit, &now) ||
                        __builtin_sub_overflow(now, core->prev[0], &step))) {
        span_begin_slowly(&span->state_, irq, true);
        return;
    }
    core->prev[0] = now;
    span_open(core, context, &span->state_, fwperf_add(&context->slot[0].count, step));
    fwperf_leave(core, irq);
}

/* A window with no count at all may be of a timer that stands still, which takes time to see. */
static FWPERF_OUTLINE void span_close_slowly(fwperf_span_state_t *span)
{
    const fwperf_irq_t irq = fwperf_port_mask();
    const fwperf_core_t *core = fwperf_this_core();

    if (core) {
        const bool recent = fwperf_port_read(fwperf_port_of(core), span->window.end) &&
                            core->limit && span->window.end[0] > core->prev[0];

        span->closed_at = recent ? fwperf_generation(core) : FWPERF_NOT_RECENT(core);
    }
    fwperf_port_unmask(irq);
}

/* It need not mask: an update between its loads changes the generation, which the end will see. */
FWPERF_NOINLINE void fwperf_close_(fwperf_span_t *span)
{
    const fwperf_core_t *core = fwperf_this_core();

    if (FWPERF_UNLIKELY(!span || !core)) {
        return;
    }
    const uint32_t generation = fwperf_generation(core);
    const uint32_t source = core->limit;
    uint32_t now;

    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (FWPERF_QUICK_END &&
        FWPERF_LIKELY(fwperf_port_peek(fwperf_port_of(core), source, &now) && now > generation)) {
        span->state_.closed_at = generation;
        span->state_.window.end[0] = now;
    } else {
        span_close_slowly(&span->state_);
    }
}

#if FWPERF_QUICK_END

/*
 * For a window that closed while the last update was recent, with none since. It leaves the count
 * and the overhead in the window's two words.
 */
FWPERF_INLINE bool span_end_quickly(const fwperf_core_t *core, const fwperf_context_t *context,
                                    fwperf_span_state_t *span, fwperf_region_t *region,
                                    uint32_t ahead)
{
    if (FWPERF_UNLIKELY(!fwperf_region_is_quick(core, context, span, region))) {
        return false;
    }
    fwperf_region_stats_t *stats = &region->state_.stats[fwperf_index_of(core)];
    const uint64_t whole =
        fwperf_get(&context->slot[0].count) + ahead - fwperf_get(&span->slot[0].count);
    uint32_t count = (uint32_t)whole;
    uint32_t overhead = (uint32_t)context->slot[0].overhead - (uint32_t)span->slot[0].overhead;

    FWPERF_ANCHOR(count);
    FWPERF_ANCHOR(overhead);
    if (FWPERF_UNLIKELY(whole >> 32 ||
                        !fwperf_event_add_short(&stats->event[0], count, overhead))) {
        return false;
    }
#if FWPERF_ELAPSED
    fwperf_event_add(stats, &stats->elapsed, fwperf_span_elapsed(core, span), 0);
#endif
    span->window.end[0] = count;
    span->window.begin[0] = overhead;
    span->owner = FWPERF_SPAN_QUICK;
    fwperf_span_count_inside(context, span);
    fwperf_stats_count(stats, span);
    return true;
}

void fwperf_span_expand(const fwperf_core_t *core, fwperf_span_state_t *span)
{
    (void)core;
    if (span->owner == FWPERF_SPAN_QUICK) {
        span->slot[0].count = span->window.end[0];
        span->slot[0].overhead = span->window.begin[0];
        fwperf_span_mark_ended(span, FWPERF_SPAN_ENDED);
    }
}

bool fwperf_span_end_quickly(fwperf_core_t *core, fwperf_span_state_t *span,
                             fwperf_region_t *region)
{
    return span->closed_at == fwperf_generation(core) && span->incidents == core->incidents &&
           span_end_quickly(core, core->context, span, region, span->window.end[0] - core->prev[0]);
}

#endif

FWPERF_NOINLINE void fwperf_finish_(fwperf_span_t *span, fwperf_region_t *region)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

#if FWPERF_QUICK_END
    if (FWPERF_LIKELY(core && span)) {
        fwperf_span_state_t *state = &span->state_;
        fwperf_context_t *context = core->context;
        const uint32_t incidents = core->incidents;
        const uintptr_t owner = state->owner;
        const uint32_t since = state->incidents;
        const uint32_t closed_at = state->closed_at;
        const uint32_t end = state->window.end[0];

        /* Only a core that counts has a recent update, and a context. A nested end leaves before
         * it looks at its region, as calibration's does. */
        if (FWPERF_LIKELY(closed_at == fwperf_generation(core) && owner == (uintptr_t)context &&
                          since == incidents && context->open == 1 &&
                          span_end_quickly(core, context, state, region, end - closed_at))) {
            context->open = 0;
            fwperf_leave(core, irq);
            return;
        }
    }
#else
    (void)core;
#endif
    fwperf_span_end(span, region, irq);
}

#endif
