/* SPDX-License-Identifier: Apache-2.0 */
/* A span's counts, from its begin to its end. Interrupts are masked. */
#ifndef FWPERF_SRC_SPAN_H
#define FWPERF_SRC_SPAN_H

#include "update.h"

/* The `owner` of a span that is not open. No context has such an address. */
enum {
    FWPERF_SPAN_UNUSED,
    FWPERF_SPAN_SHORT, /* it ended by the shortcut, and its window says all */
    FWPERF_SPAN_QUICK, /* it ended quickly, with no incident, and has not said so in full */
    FWPERF_SPAN_ENDED,
    FWPERF_SPAN_LAP
};

/* With one channel, `closed_at` of a window that closed when the last update was not recent. */
#define FWPERF_NOT_RECENT(core) (fwperf_generation(core) - 1)

/* Whether the incident numbered `at` came after the span began. */
FWPERF_INLINE bool fwperf_span_saw(const fwperf_core_t *core, const fwperf_span_state_t *span,
                                   uint32_t at)
{
    return at - span->incidents - 1 < core->incidents - span->incidents;
}

/* Counts the span as open. Those that are open already leave this begin out. */
FWPERF_INLINE void fwperf_span_count(fwperf_core_t *core, fwperf_context_t *context)
{
    const unsigned open = context->open;

    if (FWPERF_UNLIKELY(open)) {
        context->open = (uint16_t)(open + (open != UINT16_MAX));
        context->probes++;
        fwperf_next_generation(core);
        fwperf_overhead_add(core, context, FWPERF_COST_BEGIN);
    } else {
        context->open = 1;
    }
}

/* Notes where the running context stands, but for its counts. */
FWPERF_INLINE void fwperf_span_note(const fwperf_core_t *core, const fwperf_context_t *context,
                                    fwperf_span_state_t *span)
{
    const uint32_t incidents = core->incidents;

    span->owner = (uintptr_t)context;
    span->incidents = incidents;
    span->probes = context->probes;
#if FWPERF_SMP
    span->core = fwperf_index_of(core);
    span->arrivals = context->arrivals;
#endif
}

/* A channel's count between the two ends of a window, if that is known to be short. */
FWPERF_INLINE uint32_t fwperf_window_count(const fwperf_window_t *window, unsigned channel)
{
    return fwperf_short_count(channel, window->begin[channel], window->end[channel]);
}

/* Whether the window has counted cycles, and closed while the last update was recent. */
FWPERF_INLINE bool fwperf_window_is_recent(const fwperf_core_t *core,
                                           const fwperf_span_state_t *span)
{
#if !FWPERF_ONE_COUNTER
    return span->window.end[0] > span->window.begin[0] &&
           fwperf_is_recent(core, span->window.end[0]) && span->closed_at == core->generation;
#else
    return span->closed_at == fwperf_generation(core);
#endif
}

/* How far the window's end is past the last update, less the same of its begin. Both are short. */
FWPERF_INLINE int64_t fwperf_span_shift(const fwperf_core_t *core, const fwperf_span_state_t *span,
                                        unsigned slot)
{
    const uint32_t end =
        fwperf_short_count(slot, (fwperf_word_t)core->prev[slot], span->window.end[slot]);
#if !FWPERF_ONE_COUNTER
    return (int32_t)(end - fwperf_short_count(slot, span->prev[slot], span->window.begin[slot]));
#else
    return end;
#endif
}

/* The cycles from the begin to the end, whichever context had them, if that was just now. */
FWPERF_INLINE uint64_t fwperf_span_elapsed(const fwperf_core_t *core,
                                           const fwperf_span_state_t *span)
{
    const uint64_t elapsed = fwperf_total(core, 0) - fwperf_get(&span->base) -
                             (uint32_t)span->prev[0] + (uint64_t)fwperf_span_shift(core, span, 0);

    return (int64_t)elapsed < 0 ? 0 : elapsed; /* the counter may have gone back */
}

/* Gives a span that has just ended its owner, and no incident. */
FWPERF_INLINE void fwperf_span_mark_ended(fwperf_span_state_t *span, uintptr_t owner)
{
    span->owner = owner;
    span->inexact.slots = 0;
    span->inexact.reason = FWPERF_REASON_NONE;
    span->lost_reason = FWPERF_REASON_NONE;
}

FWPERF_INLINE void fwperf_span_count_inside(const fwperf_context_t *context,
                                            fwperf_span_state_t *span)
{
    span->probes = context->probes - span->probes;
#if !FWPERF_ONE_COUNTER
    span->hooks = context->hooks - span->hooks;
#endif
}

/* ---- span_one.c or span_many.c --------------------------------------------------------------- */

/*
 * The end of an open span in the running context. False, with nothing done, unless its counts fit
 * 31 bits, and it and the region need nothing but the adding.
 */
bool fwperf_span_end_quickly(fwperf_core_t *core, fwperf_span_state_t *span,
                             fwperf_region_t *region);

/* Turns a span that is FWPERF_SPAN_SHORT or _QUICK into one that is _ENDED. */
#if FWPERF_QUICK_END
void fwperf_span_expand(const fwperf_core_t *core, fwperf_span_state_t *span);
#else
#define fwperf_span_expand(core, span) ((void)0)
#endif

/* ---- span_end.c ------------------------------------------------------------------------------ */

/* Any end. The caller has entered the core, and this leaves it. */
void fwperf_span_end(fwperf_span_t *span, fwperf_region_t *region, fwperf_irq_t irq);

/* Sets a span's `inexact` and `lost_reason` from the incidents since it began. */
void fwperf_span_check_incidents(const fwperf_core_t *core, fwperf_span_state_t *span);

/* The core's total of cycles when a span or a lap ended, if that was just now. */
FWPERF_INLINE uint64_t fwperf_span_end_time(const fwperf_core_t *core,
                                            const fwperf_span_state_t *span)
{
    return fwperf_total(core, 0) + (uint32_t)(span->window.end[0] - (fwperf_word_t)core->prev[0]);
}

#endif
