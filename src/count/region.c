/* SPDX-License-Identifier: Apache-2.0 */
/* Adds calls to regions, and keeps the list of them. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "region.h"

#include "../../include/fwperf/jitter.h"

/* The regions form a ring. */
static fwperf_region_t *region_last;
static unsigned region_walkers; /* while there are any, no region leaves it */

/* The first if `region` is NULL, and NULL after the last. The lock is held for all of these. */
static fwperf_region_t *region_after(const fwperf_region_t *region)
{
    return region == region_last ? NULL : (region ? region : region_last)->state_.next;
}

/* NULL if `region` is not in the ring. */
static fwperf_region_t *region_before(const fwperf_region_t *region)
{
    fwperf_region_t *before = region_after(NULL);

    while (before && before->state_.next != region) {
        before = region_after(before);
    }
    return before;
}

static int region_append(fwperf_region_t *region)
{
    region->state_.next = region;
    if (region_last) {
        region->state_.next = region_last->state_.next;
        region_last->state_.next = region;
    }
    region_last = region;
    return 0;
}

bool fwperf_event_count(const fwperf_core_t *core, const fwperf_span_state_t *span, size_t index,
                        uint64_t *count)
{
    const fwperf_selection_t *selection = &core->selection;
    const unsigned slot = index < selection->count ? selection->place[index] : FWPERF_NO_COUNTER;

    *count = 0;
    if (slot >= FWPERF_CHANNELS) {
        return false;
    }
    const fwperf_counts_t *counts = &span->slot[slot];
    if (fwperf_is_rotated(selection, slot)) {
        *count = core->policy->scale(counts->count, span->slot[0].count, counts->overhead);
        return counts->overhead != 0;
    }
    *count = fwperf_less(counts->count, counts->overhead);
    if (slot == 0 && fwperf_is_divided(fwperf_port_of(core))) {
        *count *= FWPERF_DIVIDER;
    } else if (span->owner != FWPERF_SPAN_LAP) {
        *count = fwperf_less(*count, core->cost[FWPERF_COST_WINDOW][slot]);
    }
    return true;
}

void fwperf_stats_add(const fwperf_core_t *core, fwperf_region_stats_t *stats,
                      const fwperf_span_state_t *span)
{
    const unsigned slots = core->selection.steady;

    if (FWPERF_UNLIKELY(span->lost_reason)) {
        stats->lost += stats->lost != UINT32_MAX;
        stats->lost_reason = (uint8_t)span->lost_reason;
        return;
    }
    stats->kind = span->owner == FWPERF_SPAN_LAP ? FWPERF_STATS_PERIODS : FWPERF_STATS_SPANS;
    /* The first call makes the minimum fit, unless it makes the key odd again. */
    if (FWPERF_QUICK_END) {
        stats->key = (fwperf_calls(stats) ? stats->key : stats->key & ~UINT32_C(1)) | stats->kind;
    }
    FWPERF_FOR_SLOTS (slot, slots) {
        fwperf_event_add(stats, &stats->event[slot], fwperf_get(&span->slot[slot].count),
                         fwperf_get(&span->slot[slot].overhead));
    }
    if (fwperf_is_rotating(&core->selection)) {
        core->policy->add(core, stats, span);
    }
    fwperf_inexact_add(&stats->inexact, span->inexact);
    fwperf_stats_count(stats, span);
}

/* Volatile, or the compiler would call memset. */
FWPERF_INLINE void region_clear_event(volatile fwperf_event_stats_t *event)
{
    event->min = UINT64_MAX;
    event->max = 0;
    event->raw = 0;
    event->overhead = 0;
}

void fwperf_stats_clear(const fwperf_core_t *core, fwperf_region_stats_t *stats)
{
    stats->plain = stats->nested = 0;
#if !FWPERF_ONE_COUNTER
    stats->hooks = 0;
#endif
    stats->key = core->selection.number * 2 + 1;
    stats->lost = 0;
    stats->inexact.slots = 0;
    stats->inexact.reason = stats->lost_reason = FWPERF_REASON_NONE;
    stats->kind = FWPERF_STATS_SPANS;
    FWPERF_FOR_SLOTS (slot, core->selection.slots) {
        region_clear_event(&stats->event[slot]);
    }
#if FWPERF_ELAPSED
    region_clear_event(&stats->elapsed);
#endif
}

static FWPERF_OUTLINE void region_start(fwperf_core_t *core, fwperf_region_t *region)
{
    fwperf_region_stats_t *stats = &region->state_.stats[fwperf_index_of(core)];

    fwperf_stats_clear(core, stats);
    stats->series = ++core->series;
#if FWPERF_SMP
    stats->resets = region->state_.resets;
#endif
    fwperf_lock();
    if (!region->state_.next) {
        (void)region_append(region);
    }
    fwperf_unlock();
}

void fwperf_region_add(fwperf_core_t *core, fwperf_region_t *region, const fwperf_span_t *span)
{
    const unsigned index = fwperf_index_of(core);
    fwperf_region_stats_t *stats = &region->state_.stats[index];
    fwperf_jitter_t *jitter = region->state_.jitter[index];

    if (FWPERF_UNLIKELY(!fwperf_stats_current(region, index, core->selection.number))) {
        region_start(core, region);
    }
    fwperf_stats_add(core, stats, &span->state_);
    if (span->state_.lost_reason) {
        return;
    }
#if FWPERF_ELAPSED
    fwperf_event_add(stats, &stats->elapsed, fwperf_span_elapsed(core, &span->state_), 0);
#endif
    if (FWPERF_UNLIKELY(jitter)) {
        stats->key |= FWPERF_QUICK_END;
        jitter->record_(jitter, span, stats);
    }
    if (FWPERF_UNLIKELY(core->callbacks) && core->callbacks->on_span && region->name) {
        core->callbacks->on_span(core, region, span);
    }
}

/* Runs `action` on the list with interrupts masked and the lock held. */
static int region_locked(int (*action)(fwperf_region_t *), fwperf_region_t *region)
{
    const fwperf_irq_t irq = fwperf_port_mask();
    int err = FWPERF_ERR_CORE;

    if (fwperf_this_core()) {
        fwperf_lock();
        err = action(region);
        fwperf_unlock();
    }
    fwperf_port_unmask(irq);
    return err;
}

static int region_check_unlisted(fwperf_region_t *region)
{
    return region_before(region) ? FWPERF_ERR_BUSY : 0;
}

int fwperf_register(fwperf_region_t *region, const char *name)
{
    const int err = region && name ? region_locked(region_check_unlisted, region) : FWPERF_ERR_NULL;
    if (err) {
        return err;
    }
    fwperf_zero(region, sizeof *region);
    region->name = name;
    return region_locked(region_append, region);
}

/* The figures are cleared at the next call. Other cores see that from the number of resets. */
static int region_clear(fwperf_region_t *region)
{
#if FWPERF_SMP
    region->state_.resets++;
#endif
    region->state_.stats[fwperf_core_index()].key = 0;
    return 0;
}

static int region_remove(fwperf_region_t *region)
{
    if (region_walkers) {
        return FWPERF_ERR_BUSY;
    }
    fwperf_region_t *before = region_before(region);
    if (before) {
        before->state_.next = region->state_.next;
        if (region_last == region) {
            region_last = before == region ? NULL : before;
        }
    }
    region->state_.next = NULL;
    return region_clear(region);
}

int fwperf_unregister(fwperf_region_t *region)
{
    return region ? region_locked(region_remove, region) : FWPERF_ERR_NULL;
}

void fwperf_region_walk(void (*visit)(fwperf_region_t *, void *), void *context)
{
    fwperf_region_t *region = NULL;
    do {
        const fwperf_irq_t irq = fwperf_port_mask();
        fwperf_lock();
        region_walkers += !region;
        region = region_after(region);
        region_walkers -= !region;
        fwperf_unlock();
        fwperf_port_unmask(irq);
        if (region) {
            visit(region, context);
        }
    } while (region);
}

static void region_reset(fwperf_region_t *region, void *unused)
{
    (void)unused;
    if (region_locked(region_clear, region) == 0) {
        const fwperf_jitter_t *jitter = region->state_.jitter[fwperf_core_index()];

        if (jitter) {
            jitter->clear_(region);
        }
    }
}

int fwperf_reset(fwperf_region_t *region)
{
    const int err = fwperf_core_error(fwperf_this_core(), FWPERF_STATE_IDLE);

    if (!err && region) {
        region_reset(region, NULL);
    } else if (!err) {
        fwperf_region_walk(region_reset, NULL);
    }
    return err;
}

#endif
