/* SPDX-License-Identifier: Apache-2.0 */
/* Repeats a function for each group of events that fits the counters. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "../count/select.h"
#include "../output/report.h"

#include "../../include/fwperf/benchmark.h"

#define BENCHMARK_WARM_UP 1U
#define BENCHMARK_REPEATS 5U

static fwperf_benchmark_t *benchmark_first;

static void benchmark_report(fwperf_reporter_t *reporter, unsigned core)
{
    fwperf_row_t *row = &reporter->row;

    row->view.core = &fwperf_cores[core];
    for (const fwperf_benchmark_t *each = benchmark_first; each; each = each->next_) {
        if (each->series_ && each->core_ == core && row->view.core->state != FWPERF_STATE_OFF) {
            row->view.selection.number = row->view.stats.series = each->series_;
            fwperf_report_selection(reporter, each->event_count_, each->results);
            row->record = FWPERF_RECORD_REGION;
            row->name = each->name;
            if (reporter->visit) {
                reporter->visit(reporter);
            }
        }
    }
}

static unsigned benchmark_repeats(const fwperf_benchmark_t *benchmark)
{
    return benchmark->repeats ? benchmark->repeats : BENCHMARK_REPEATS;
}

/* Counts the list's events. With `results`, it starts each one's result too. */
static int benchmark_parse(const char *list, fwperf_result_t *results, size_t *count)
{
    int err;
    *count = 0;
    do {
        fwperf_event_t event;
        err = *count < FWPERF_BENCHMARK_MAX_EVENTS ? fwperf_next_event(&list, &event)
                                                   : FWPERF_ERR_RANGE;
        if (!err && results) {
            fwperf_zero(&results[*count], sizeof *results);
            results[*count].event = event;
            fwperf_set_reason(&results[*count], FWPERF_REASON_NO_ROOM);
        }
        ++*count;
    } while (!err && list);
    return err;
}

/* Adds one call to a result, and its count to the sorted counts of the calls before it. */
static void benchmark_add(fwperf_result_t *sum, const fwperf_result_t *call, uint64_t *sorted)
{
    if (call->calls && (sum->calls == 0 || call->reason > sum->reason)) {
        fwperf_set_reason(sum, call->reason);
    }
    if (call->lost) {
        sum->lost++;
        sum->lost_reason = call->lost_reason;
        fwperf_set_reason(sum, sum->calls ? sum->reason : call->reason);
        return;
    }
    size_t at = (size_t)sum->calls;
    for (; at && sorted[at - 1] > call->total; at--) {
        ((volatile uint64_t *)sorted)[at] = sorted[at - 1];
    }
    sorted[at] = call->total;

    const size_t last = (size_t)sum->calls++;
    sum->total += call->total;
    sum->raw += call->raw;
    sum->nested += call->nested;
    sum->overhead = call->overhead;
    sum->coverage = call->coverage;
    sum->min = sorted[0];
    sum->max = sorted[last];
    sum->median = sorted[last / 2] + (sorted[(last + 1) / 2] - sorted[last / 2]) / 2;
}

static FWPERF_NOINLINE void benchmark_call(void (*function)(void *), void *context,
                                           fwperf_span_t *span)
{
    fwperf_begin(span);
    function(context);
    fwperf_end(span, NULL);
}

/* Selects as many events from `first` on as fit, and returns how many that is. */
static size_t benchmark_select(const fwperf_benchmark_t *benchmark, size_t first)
{
    fwperf_event_t events[FWPERF_MAX_EVENTS];
    const size_t room = benchmark->scratch_count / benchmark_repeats(benchmark);
    size_t count = 0;

    while (count < FWPERF_MAX_EVENTS && count < room && first + count < benchmark->event_count_) {
        events[count] = benchmark->results[first + count].event;
        count++;
    }
    while (count && fwperf_select_group(events, count, true) != 0) {
        count--;
    }
    return count;
}

static void benchmark_measure(const fwperf_benchmark_t *benchmark, size_t first, size_t count)
{
    const unsigned repeats = benchmark_repeats(benchmark);
    fwperf_span_t span;
    fwperf_result_t call;

    for (unsigned left = benchmark->warm_up ? benchmark->warm_up : BENCHMARK_WARM_UP; left;
         left--) {
        benchmark_call(benchmark->function, benchmark->context, &span);
    }
    for (unsigned repeat = 0; repeat < repeats; repeat++) {
        benchmark_call(benchmark->function, benchmark->context, &span);
        for (size_t index = 0; index < count; index++) {
            if (fwperf_span_result(&span, index, &call) == 0) {
                benchmark_add(&benchmark->results[first + index], &call,
                              &benchmark->scratch[index * repeats]);
            }
        }
    }
}

static int benchmark_check(const fwperf_benchmark_t *benchmark, size_t *count)
{
    if (!benchmark || !benchmark->name || !benchmark->function || !benchmark->results ||
        !benchmark->scratch) {
        return FWPERF_ERR_NULL;
    }
    const int err = benchmark_parse(benchmark->events, NULL, count);
    if (err) {
        return err;
    }
    if (*count > benchmark->result_count ||
        benchmark->scratch_count < benchmark_repeats(benchmark)) {
        return FWPERF_ERR_BUFFER;
    }
    return fwperf_this_core()->suspended ? FWPERF_ERR_SUSPENDED : 0;
}

static void benchmark_publish(fwperf_benchmark_t *benchmark)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    fwperf_benchmark_t **link = &benchmark_first;

    fwperf_lock();
    while (*link && *link != benchmark) {
        link = &(*link)->next_;
    }
    if (!*link) {
        benchmark->next_ = NULL;
        fwperf_port_fence();
        *link = benchmark;
    }
    benchmark->core_ = fwperf_index_of(core);
    benchmark->series_ = ++core->series;
    fwperf_report_benchmarks = benchmark_report;
    fwperf_unlock();
    fwperf_leave(core, irq);
}

int fwperf_benchmark_run(fwperf_benchmark_t *benchmark)
{
    size_t events;
    const int err = benchmark_check(benchmark, &events);
    fwperf_saved_selection_t earlier;

    if (err) {
        return err;
    }
    benchmark->series_ = 0;
    (void)benchmark_parse(benchmark->events, benchmark->results, &benchmark->event_count_);
    fwperf_selection_save(&earlier);
    for (size_t first = 0; first < events;) {
        const size_t count = benchmark_select(benchmark, first);
        benchmark_measure(benchmark, first, count);
        first += count ? count : 1;
    }
    fwperf_selection_restore(&earlier);
    benchmark_publish(benchmark);
    return 0;
}

#endif
