/* SPDX-License-Identifier: Apache-2.0 */
/* A region's figures, and how a call is added to them. Interrupts are masked. */
#ifndef FWPERF_SRC_REGION_H
#define FWPERF_SRC_REGION_H

#include "span.h"

/* Whether the region needs nothing but the adding, and the span has stayed on its core. */
FWPERF_INLINE bool fwperf_region_is_quick(const fwperf_core_t *core,
                                          const fwperf_context_t *context,
                                          const fwperf_span_state_t *span,
                                          const fwperf_region_t *region)
{
    const unsigned index = fwperf_index_of(core);

#if FWPERF_SMP
    if (region && (region->state_.stats[index].resets != region->state_.resets ||
                   span->arrivals != context->arrivals)) {
        return false;
    }
#else
    (void)context;
    (void)span;
#endif
    return region && region->state_.stats[index].key == core->key;
}

/* Adds one call to an event's figures. */
FWPERF_INLINE void fwperf_event_add(fwperf_region_stats_t *stats, fwperf_event_stats_t *event,
                                    uint64_t count, uint64_t overhead)
{
    const uint64_t net = fwperf_less(count, overhead);

    if (net > fwperf_get(&event->max)) {
        event->max = net;
        stats->key |= FWPERF_QUICK_END && net > INT32_MAX;
    }
    if (net < fwperf_get(&event->min)) {
        event->min = net;
    }
    fwperf_add(&event->raw, count);
    fwperf_add(&event->overhead, count - net);
}

/*
 * The same in words, for a region with an even key, whose minimum and maximum fit 31 bits. False,
 * with nothing done, unless the count less the overhead does too.
 */
FWPERF_INLINE bool fwperf_event_add_short(fwperf_event_stats_t *event, fwperf_word_t count,
                                          fwperf_word_t overhead)
{
    const fwperf_word_t net = count - overhead;
    const fwperf_word_t min = (fwperf_word_t)event->min;
    const fwperf_word_t max = (fwperf_word_t)event->max;
    const bool bare = __builtin_constant_p(overhead) && !overhead;

    if (FWPERF_UNLIKELY(net > max)) {
        if (!bare && net > INT32_MAX) {
            return false;
        }
        event->max = fwperf_with_word(event->max, net);
    } else if (FWPERF_UNLIKELY(net < min)) {
        event->min = fwperf_with_word(event->min, net);
    }
    fwperf_add_word(&event->raw, count);
    if (!bare) {
        fwperf_add_word(&event->overhead, overhead);
    }
    return true;
}

/* Counts a span among a region's calls. */
FWPERF_INLINE void fwperf_stats_count(fwperf_region_stats_t *stats, const fwperf_span_state_t *span)
{
    if (span->probes) {
        fwperf_add_word(&stats->nested, 1);
    } else {
        fwperf_add_word(&stats->plain, 1);
    }
#if !FWPERF_ONE_COUNTER
    fwperf_add_word(&stats->hooks, span->hooks);
#endif
}

/* ---- region.c -------------------------------------------------------------------------------- */

/* Adds a span that has ended, or a lap, to a region. */
void fwperf_region_add(fwperf_core_t *core, fwperf_region_t *region, const fwperf_span_t *span);
void fwperf_stats_clear(const fwperf_core_t *core, fwperf_region_stats_t *stats);
void fwperf_stats_add(const fwperf_core_t *core, fwperf_region_stats_t *stats,
                      const fwperf_span_state_t *span);

/* Whether the figures are those of this selection, and have not been reset since. */
FWPERF_INLINE bool fwperf_stats_current(const fwperf_region_t *region, unsigned core,
                                        uint32_t selection)
{
    const fwperf_region_stats_t *stats = &region->state_.stats[core];
#if FWPERF_SMP
    if (stats->resets != region->state_.resets) {
        return false;
    }
#endif
    return (stats->key ^ selection * 2) <= 1;
}

/* The count of the event at `index` in such a span, as a result gives it. False if it has none. */
bool fwperf_event_count(const fwperf_core_t *core, const fwperf_span_state_t *span, size_t index,
                        uint64_t *count);

/* Calls `visit` for each region, with interrupts as the caller had them. */
void fwperf_region_walk(void (*visit)(fwperf_region_t *, void *), void *context);

#endif
