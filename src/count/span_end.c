/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The end of a span in full. The context's counts are as of the last update, so at either end of
 * the span the window's distance from that update's readings is added to them.
 */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "region.h"

void fwperf_span_check_incidents(const fwperf_core_t *core, fwperf_span_state_t *span)
{
    uint32_t slots = fwperf_span_saw(core, span, core->inexact_at[0]);

#if !FWPERF_ONE_COUNTER
    slots |= fwperf_span_saw(core, span, core->inexact_at[1]) ? ~UINT32_C(1) : 0;
    slots &= core->inexact.slots;
    span->inexact.slots = (fwperf_slots_t)slots;
#endif
    if (slots) {
        span->inexact.reason = core->inexact.reason;
    }
    if (fwperf_span_saw(core, span, core->lost_at)) {
        span->lost_reason = core->lost_reason;
    }
    span->incidents = core->incidents;
}

/*
 * For a window that closed when the last update was not recent. Makes one, and moves both ends of
 * the window on to the readings of updates, with the span's counts moved to match. Gives the reason
 * if the span has no counts.
 */
static unsigned end_update(fwperf_core_t *core, fwperf_span_state_t *span, fwperf_irq_t irq)
{
    fwperf_window_t *window = &span->window;
#if !FWPERF_ONE_COUNTER
    const fwperf_port_t *port = fwperf_port_of(core);
    const bool undisturbed = span->generation == core->generation;
    const bool quick =
        core->limit && window->end[0] > window->begin[0] && !fwperf_port_pending(port);
    bool ends_now = span->closed_at != core->generation;
#else
    const bool quick = false;
    const bool ends_now = span->closed_at != FWPERF_NOT_RECENT(core);
#endif

    if (!(quick && fwperf_try_update_quickly(core)) &&
        !fwperf_update_slowly(core, !fwperf_port_interruptible(irq))) {
        return core->suspended ? FWPERF_REASON_SUSPENDED : FWPERF_REASON_STOPPED;
    }
    /* An interrupt after the close goes inside the span, which ends now, if it has made an update
     * or has taken so long that the window's words may have wrapped. */
#if !FWPERF_ONE_COUNTER
    const uint32_t limit = fwperf_short_limit(port);

    ends_now = ends_now || (limit && fwperf_word_count(port, 0, window->end[0],
                                                       (fwperf_word_t)core->prev[0]) > limit);
    if (fwperf_is_rotating(&core->selection)) {
        core->policy->take(core, span, undisturbed && !ends_now);
    }
#endif
    FWPERF_FOR_SLOTS (slot, core->selection.steady) {
        const fwperf_word_t now = (fwperf_word_t)core->prev[slot];
        uint64_t outside =
            ends_now ? 0 : fwperf_word_count(fwperf_port_of(core), slot, window->end[slot], now);
#if !FWPERF_ONE_COUNTER
        outside += fwperf_word_count(port, slot, span->prev[slot], window->begin[slot]);
        window->begin[slot] = span->prev[slot];
#endif
        fwperf_add(&span->slot[slot].count, outside);
        if (slot == 0) {
            fwperf_add(&span->base, outside);
        }
        window->end[slot] = now;
    }
    span->closed_at = fwperf_generation(core);
    return FWPERF_REASON_NONE;
}

/* Turns a slot of an open span into what it has counted. False if that came out below 0. */
FWPERF_INLINE bool end_take_slot(const fwperf_core_t *core, fwperf_span_state_t *span,
                                 unsigned slot)
{
    const fwperf_counts_t *now = &core->context->slot[slot];
    fwperf_counts_t *then = &span->slot[slot];
    const uint64_t count = fwperf_get(&now->count) - fwperf_get(&then->count) +
                           (uint64_t)fwperf_span_shift(core, span, slot);
    const bool negative = (int64_t)count < 0;

    fwperf_set(&then->overhead, fwperf_get(&now->overhead) - fwperf_get(&then->overhead));
    fwperf_set(&then->count, negative ? 0 : count);
    return !negative;
}

/* Turns an open span of the running context, whose window is recent, into what it has counted. */
FWPERF_INLINE void end_take(fwperf_core_t *core, fwperf_span_state_t *span)
{
    const fwperf_context_t *context = core->context;
    const unsigned slots = core->selection.steady;

    FWPERF_FOR_SLOTS (slot, slots) {
        /* The counter went back, though not as far as its reading at the last update. */
        if (FWPERF_UNLIKELY(!end_take_slot(core, span, slot)) && !FWPERF_ONE_COUNTER &&
            span->incidents == core->incidents) {
            fwperf_core_undercount(core, FWPERF_PMU_BIT(slot), fwperf_went_back(core));
        }
    }
    fwperf_span_count_inside(context, span);
}

FWPERF_INLINE void end_any(fwperf_core_t *core, fwperf_span_t *span, fwperf_region_t *region,
                           fwperf_irq_t irq)
{
    fwperf_span_state_t *state = &span->state_;
    const uintptr_t owner = state->owner;
    bool here = owner == (uintptr_t)core->context;
    unsigned lost = FWPERF_REASON_NONE;

#if FWPERF_SMP
    here = here && state->arrivals == core->context->arrivals;
    state->core = fwperf_index_of(core);
#endif
    if (FWPERF_UNLIKELY(!here)) {
        const bool open = owner && owner % _Alignof(fwperf_context_t) == 0;
        lost = open ? FWPERF_REASON_MIGRATED : FWPERF_REASON_NOT_BEGUN;
    } else if (FWPERF_QUICK_END && fwperf_span_end_quickly(core, state, region)) {
        return;
    } else if (!fwperf_window_is_recent(core, state)) {
        lost = end_update(core, state, irq);
        /* Where short counts have 16 bits, most spans come this way. */
        if (FWPERF_PORT_CHAINS && !lost && fwperf_span_end_quickly(core, state, region)) {
            return;
        }
    }
    fwperf_span_mark_ended(state, FWPERF_SPAN_ENDED);
    state->lost_reason = (uint16_t)lost;
    if (FWPERF_LIKELY(!lost)) {
        end_take(core, state);
    }
    if (here && (FWPERF_SMALL || FWPERF_UNLIKELY(state->incidents != core->incidents))) {
        fwperf_span_check_incidents(core, state);
    }
    if (region) {
        fwperf_region_add(core, region, span);
    }
}

/*
 * Where short counts have 16 bits, a run of probes soon passes the limit. The update is made here,
 * where its cost is known better than in the next begin.
 */
FWPERF_INLINE void end_forestall_update(fwperf_core_t *core)
{
    if (FWPERF_PORT_CHAINS && core->limit &&
        fwperf_port_cycles(fwperf_port_of(core)) - core->prev[0] > core->limit / 2) {
        (void)fwperf_update(core);
    }
}

/* The spans that stay open leave an end out. Its work varies, so it measures that. */
FWPERF_NOINLINE void fwperf_span_end(fwperf_span_t *span, fwperf_region_t *region, fwperf_irq_t irq)
{
    fwperf_core_t *core = fwperf_this_core();
    fwperf_context_t *context = core ? core->context : NULL;
    const bool open = span && context && span->state_.owner == (uintptr_t)context;
    fwperf_window_t window;

    if (open && context->open && context->open != UINT16_MAX) {
        context->open--;
    }
    if (FWPERF_LIKELY(span && context && core->state >= FWPERF_STATE_RUNNING)) {
        const bool nested = context->open && !core->suspended;
        if (nested) {
            fwperf_overhead_begin(core, &window);
        }
        end_any(core, span, region, irq);
        if (nested) {
            end_forestall_update(core);
            context->probes++;
            fwperf_overhead_end(core, &window);
        }
    } else if (span) {
        span->state_.owner = FWPERF_SPAN_UNUSED;
    }
    fwperf_leave(core, irq);
}

#endif
