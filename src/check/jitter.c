/* SPDX-License-Identifier: Apache-2.0 */
/* Records a watched region's calls. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "jitter.h"

/* With more default buckets than this, the bounds of the last would not fit 64 bits. */
#define JITTER_MOST_BUCKETS 480U

FWPERF_INLINE void jitter_end_series(fwperf_jitter_t *jitter)
{
    if (jitter->series_) {
        jitter->series_ = 0;
        fwperf_jitter_fence();
        jitter->stale_ = UINT32_MAX;
    }
}

/* Clears that bucket's group if it is stale, and otherwise the next group in turn. */
static void jitter_clear_group(fwperf_jitter_t *jitter, size_t bucket)
{
    volatile uint32_t *buckets = jitter->config_.buckets;
    const size_t count = jitter->config_.bucket_count;

    if (!(jitter->stale_ & fwperf_bucket_bit(bucket))) {
        bucket = jitter->next_group_++;
    }
    const uint32_t bit = jitter->stale_ & fwperf_bucket_bit(bucket);
    if (bit) {
        for (bucket %= FWPERF_BUCKET_GROUPS; bucket < count; bucket += FWPERF_BUCKET_GROUPS) {
            buckets[bucket] = 0;
        }
        fwperf_jitter_fence();
        jitter->stale_ ^= bit;
    }
}

static void jitter_record(fwperf_jitter_t *jitter, const fwperf_span_t *span,
                          const fwperf_region_stats_t *stats)
{
    const fwperf_core_t *core = &fwperf_cores[fwperf_core_index()];
    const fwperf_jitter_config_t *config = &jitter->config_;
    const bool first = jitter->series_ != stats->series;
    uint64_t count;

    if (!fwperf_event_count(core, &span->state_, config->index, &count)) {
        return;
    }
    if (first) {
        jitter_end_series(jitter);
    }
    if (config->bucket_count) {
        const size_t bucket = fwperf_bucket_of(config, count);
        if (jitter->stale_) {
            jitter_clear_group(jitter, bucket);
        }
        config->buckets[bucket] += config->buckets[bucket] != UINT32_MAX;
    }
    if (first || count > jitter->count_) {
        jitter->changes_++;
        fwperf_jitter_fence();
        jitter->series_ = stats->series;
        jitter->count_ = count;
        jitter->call_ = fwperf_calls(stats);
        jitter->time_ = fwperf_span_end_time(core, &span->state_);
        /* All that fwperf_event_count reads. It is left to readers to work out the other events. */
        jitter->span_.owner = span->state_.owner;
        FWPERF_FOR_SLOTS (slot, core->selection.slots) {
            volatile fwperf_counts_t *counts = &jitter->span_.slot[slot];
            counts->count = span->state_.slot[slot].count;
            counts->overhead = span->state_.slot[slot].overhead;
        }
        fwperf_jitter_fence();
        jitter->changes_++;
    }
}

/* Clears what earlier series left in this core's buckets, and lets interrupts in between groups. */
static void jitter_clear(fwperf_region_t *region)
{
    for (unsigned group = 0; group < FWPERF_BUCKET_GROUPS; group++) {
        fwperf_irq_t irq;
        fwperf_core_t *core = fwperf_enter(&irq);
        fwperf_jitter_t *jitter = core ? region->state_.jitter[fwperf_index_of(core)] : NULL;

        if (jitter) {
            if (!fwperf_stats_current(region, fwperf_index_of(core), core->selection.number)) {
                jitter_end_series(jitter);
            }
            jitter_clear_group(jitter, group);
        }
        fwperf_leave(core, irq);
    }
}

static int jitter_check(const fwperf_jitter_config_t *config)
{
    if (config->bucket_count && !config->buckets) {
        return FWPERF_ERR_NULL;
    }
    if (config->bucket_count == 1) {
        return FWPERF_ERR_BUFFER;
    }
    const bool too_many = !config->width && config->bucket_count > JITTER_MOST_BUCKETS;
    return too_many || config->index >= FWPERF_MAX_EVENTS ? FWPERF_ERR_RANGE : 0;
}

int fwperf_watch(fwperf_region_t *region, fwperf_jitter_t *jitter,
                 const fwperf_jitter_config_t *config)
{
    static const fwperf_jitter_config_t defaults;
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    int err = fwperf_core_error(core, FWPERF_STATE_IDLE);

    config = config ? config : &defaults;
    if (!err) {
        err = region ? jitter_check(config) : FWPERF_ERR_NULL;
    }
    if (!err) {
        if (jitter) {
            jitter->series_ = jitter->changes_ = jitter->next_group_ = 0;
            fwperf_jitter_fence();
            jitter->stale_ = UINT32_MAX;
            fwperf_copy(&jitter->config_, config, sizeof *config);
            jitter->record_ = jitter_record;
            jitter->clear_ = jitter_clear;
            fwperf_jitter_fence();
        }
        region->state_.jitter[fwperf_index_of(core)] = jitter;
        region->state_.stats[fwperf_index_of(core)].key = 0;
    }
    fwperf_leave(core, irq);
    if (!err) {
        jitter_clear(region);
    }
    return err;
}

#endif
