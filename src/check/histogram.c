/* SPDX-License-Identifier: Apache-2.0 */
/* A watched region's histogram and worst call: for the API, fwperf_export and fwperf_print. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "../output/report.h"
#include "jitter.h"

#define HISTOGRAM_OCTAVE 8U /* default buckets to each doubling */
#define HISTOGRAM_MEDIAN 5000U
#define HISTOGRAM_99TH 9900U

size_t fwperf_bucket_of(const fwperf_jitter_config_t *config, uint64_t count)
{
    const size_t last = config->bucket_count - 1;
    size_t bucket = 0;

    if (!config->width) {
        for (; FWPERF_UNLIKELY(count >> 32U); count >>= 16U) {
            bucket += 16 * HISTOGRAM_OCTAVE;
        }
        const unsigned halvings = (unsigned)(__builtin_clz(HISTOGRAM_OCTAVE) -
                                             __builtin_clz((uint32_t)count | HISTOGRAM_OCTAVE));
        bucket += halvings * HISTOGRAM_OCTAVE + ((uint32_t)count >> halvings);
    } else if (count >= config->low) {
        count -= config->low;
        count = count >> 32U ? count / config->width : (uint32_t)count / config->width;
        return count < last ? (size_t)count + 1 : last;
    }
    return bucket < last ? bucket : last;
}

/* Gives the least count that a bucket stands for, and in `high` the greatest. */
static uint64_t histogram_bounds(const fwperf_jitter_config_t *config, size_t bucket,
                                 uint64_t *high)
{
    uint64_t width = config->width;
    uint64_t low = bucket;

    if (width && bucket == 0) {
        width = config->low;
    } else if (width) {
        low = config->low + (bucket - 1) * width;
    } else if (bucket < HISTOGRAM_OCTAVE) {
        width = 1;
    } else {
        width = UINT64_C(1) << (bucket / HISTOGRAM_OCTAVE - 1);
        low = (HISTOGRAM_OCTAVE + bucket % HISTOGRAM_OCTAVE) * width;
    }
    *high = bucket + 1 == config->bucket_count ? UINT64_MAX : low + width - 1;
    return low;
}

/* A bucket's calls, or 0 once the row's series has ended. */
static uint32_t histogram_calls(const fwperf_row_t *row, size_t bucket)
{
    const fwperf_jitter_t *jitter = row->jitter;
    const bool stale = jitter->stale_ & fwperf_bucket_bit(bucket);

    fwperf_jitter_fence();
    const uint32_t calls = stale ? 0 : jitter->config_.buckets[bucket];
    fwperf_jitter_fence();
    return jitter->series_ == row->view.stats.series ? calls : 0;
}

/* False, with `worst` as it was or spoilt, if the row's series has no such call or has ended. */
static bool histogram_worst(const fwperf_row_t *row, fwperf_worst_call_t *worst)
{
    const fwperf_jitter_t *jitter = row->jitter;
    const fwperf_core_t *core = row->view.core;

    while (jitter && row->view.stats.series && jitter->series_ == row->view.stats.series) {
        const uint32_t changes = jitter->changes_;

        fwperf_jitter_fence();
        worst->call = jitter->call_;
        worst->time = fwperf_cycles_of(core, jitter->time_);
        for (size_t index = 0; index < FWPERF_MAX_EVENTS; index++) {
            (void)fwperf_event_count(core, &jitter->span_, index, &worst->count[index]);
        }
        worst->count[jitter->config_.index] = jitter->count_;
        fwperf_jitter_fence();
        if (changes % 2 == 0 && changes == jitter->changes_ &&
            jitter->series_ == row->view.stats.series) {
            return core->selection.number == row->view.selection.number;
        }
    }
    return false;
}

/* False if the histogram is empty. The answer is not above the worst call's count. */
static bool histogram_percentile(const fwperf_row_t *row, const fwperf_worst_call_t *worst,
                                 uint32_t parts, uint64_t *count)
{
    const fwperf_jitter_config_t *config = &row->jitter->config_;
    const uint64_t max = worst->count[config->index];
    uint64_t calls = 0;
    uint64_t below = 0;

    for (size_t bucket = 0; bucket < config->bucket_count; bucket++) {
        calls += histogram_calls(row, bucket);
    }
    for (size_t bucket = 0; bucket < config->bucket_count; bucket++) {
        below += histogram_calls(row, bucket);
        if (below && below * FWPERF_100_PERCENT >= calls * parts) {
            (void)histogram_bounds(config, bucket, count);
            *count = *count < max ? *count : max;
            return true;
        }
    }
    return false;
}

/* Gives the worst call on this core, and with `count` a percentile too. */
static int histogram_read(const fwperf_region_t *region, fwperf_worst_call_t *worst, uint32_t parts,
                          uint64_t *count)
{
    const unsigned core = fwperf_core_index();
    fwperf_row_t row;
    const int err = fwperf_view_take(&row.view, core, fwperf_view_region, region);

    if (err) {
        return err;
    }
    row.jitter = region->state_.jitter[core];
    return histogram_worst(&row, worst) &&
                   (!count || histogram_percentile(&row, worst, parts, count))
               ? 0
               : FWPERF_ERR_NO_DATA;
}

int fwperf_percentile(const fwperf_region_t *region, uint32_t parts, uint64_t *count)
{
    fwperf_worst_call_t worst;

    if (parts > FWPERF_100_PERCENT) {
        return FWPERF_ERR_RANGE;
    }
    return region && count ? histogram_read(region, &worst, parts, count) : FWPERF_ERR_NULL;
}

int fwperf_worst_call(const fwperf_region_t *region, fwperf_worst_call_t *worst)
{
    return region && worst ? histogram_read(region, worst, 0, NULL) : FWPERF_ERR_NULL;
}

void fwperf_export_jitter(fwperf_line_t *line, const fwperf_row_t *row)
{
    const fwperf_jitter_config_t *config = &row->jitter->config_;
    fwperf_worst_call_t worst;

    if (!histogram_worst(row, &worst)) {
        return;
    }
    if (config->bucket_count) {
        const uint64_t max = worst.count[config->index];

        fwperf_export_begin(line, FWPERF_RECORD_HISTOGRAM, row, row->view.stats.series);
        fwperf_line_number(line, config->index);
        fwperf_line_field(line);
        for (size_t bucket = 0; bucket < config->bucket_count; bucket++) {
            const uint32_t calls = histogram_calls(row, bucket);
            if (calls) {
                uint64_t high;
                const uint64_t low = histogram_bounds(config, bucket, &high);
                fwperf_line_packed(line, low);
                fwperf_line_packed(line, high > max && max >= low ? max : high);
                fwperf_line_packed(line, calls);
            }
        }
        fwperf_line_end(line);
    }
    fwperf_export_begin(line, FWPERF_RECORD_WORST, row, row->view.stats.series);
    fwperf_line_number(line, config->index);
    fwperf_line_number(line, worst.call);
    fwperf_line_number(line, worst.time);
    fwperf_line_field(line);
    for (size_t index = 0; index < row->events; index++) {
        fwperf_line_packed(line, worst.count[index]);
    }
    fwperf_line_end(line);
}

void fwperf_print_jitter(fwperf_text_t *text, const fwperf_row_t *row, size_t column)
{
    fwperf_worst_call_t worst;
    uint64_t count;

    if (!histogram_worst(row, &worst)) {
        return;
    }
    fwperf_text_pad(text, column);
    fwperf_text_number(text, "worst: call ", worst.call);
    fwperf_text_number(text, " with ", worst.count[row->jitter->config_.index]);
    fwperf_text_number(text, ", at cycle ", worst.time);
    if (histogram_percentile(row, &worst, HISTOGRAM_MEDIAN, &count)) {
        fwperf_text_number(text, "; p50 <= ", count);
    }
    if (histogram_percentile(row, &worst, HISTOGRAM_99TH, &count)) {
        fwperf_text_number(text, "; p99 <= ", count);
    }
    fwperf_text_put(text, "\n");
}

#endif
