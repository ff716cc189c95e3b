/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Writes a cumulative dump, as firmware would, with up to three groups: the load of each exception,
 * the profiling counters, and the losses.
 */
#include "counts.h"

#include <fwperf/status.h>
#include <fwperf/version.h>

#include "../../src/output/line.h"
#include "reasons.h"
#include "util/memory.h"

#define WRAP 256
#define FEW_LOSSES 1000 /* packets for each place at which some were lost */

/* The selection numbers of the groups. */
enum {
    GROUP_LOAD = 1,
    GROUP_COUNTERS,
    GROUP_LOSSES
};

typedef struct amount {
    uint64_t total;
    unsigned reason;
    uint64_t min;
    uint64_t max;
} amount_t;

typedef struct writer {
    const swo_counts_t *counts;
    const swo_config_t *config;
    fwperf_line_t line;
    unsigned group;
    size_t event_count;
} writer_t;

static uint64_t losses(const swo_counts_t *counts)
{
    return counts->overflows + counts->damage;
}

static bool has_counters(const swo_counts_t *counts)
{
    uint64_t wraps = 0;

    for (itm_counter_t counter = 0; counter < ITM_POSTCNT; counter++) {
        wraps += counts->wraps[counter];
    }
    return wraps > 0;
}

/* The reason of a figure that lost packets make too low. */
static unsigned unless_lost(const swo_counts_t *counts, unsigned reason)
{
    return losses(counts) > 0 ? MAX(reason, SWO_REASON_LOST) : reason;
}

static bool is_counted(amount_t amount)
{
    return amount.reason / FWPERF_REASONS_PER_STATUS <= FWPERF_AT_LEAST;
}

/* A timestamp that cannot be sent goes on counting, so an overflow takes nothing from their sum. */
static amount_t all_cycles(const writer_t *writer)
{
    const swo_counts_t *counts = writer->counts;
    const uint64_t periods = MAX(counts->samples, counts->wraps[ITM_POSTCNT]);

    if (counts->timestamps > 0) {
        return (amount_t){.total = counts->time,
                          .reason = counts->damage > 0 ? SWO_REASON_LOST : FWPERF_REASON_NONE};
    }
    if (periods > 0 && writer->config->period > 0) {
        return (amount_t){.total = periods * writer->config->period,
                          .reason = unless_lost(counts, SWO_REASON_SAMPLED)};
    }
    return (amount_t){.reason = SWO_REASON_NO_CYCLES};
}

static amount_t counter_total(const writer_t *writer, itm_counter_t counter)
{
    const uint64_t wraps = writer->counts->wraps[counter];
    const bool is_on = wraps > 0 || writer->config->counters;

    return (amount_t){.total = wraps * WRAP,
                      .reason = is_on ? SWO_REASON_STEPS : SWO_REASON_SILENT};
}

/* The reason of a difference, which lost packets make too high, and so no lower bound. */
static unsigned difference_reason(const swo_counts_t *counts, uint64_t packets, unsigned reason)
{
    if (losses(counts) == 0 || !is_counted((amount_t){.reason = reason})) {
        return reason;
    }
    return losses(counts) <= packets / FEW_LOSSES ? SWO_REASON_FEW_LOST : SWO_REASON_MANY_LOST;
}

/* Arm's formula: CYCCNT - CPICNT - EXCCNT - SLEEPCNT - LSUCNT + FOLDCNT. */
static amount_t instructions(const writer_t *writer)
{
    const amount_t cycles = all_cycles(writer);
    amount_t sum = {.total = cycles.total, .reason = MAX(cycles.reason, SWO_REASON_FORMULA)};
    uint64_t others = 0;

    for (itm_counter_t counter = 0; counter < ITM_POSTCNT; counter++) {
        const amount_t part = counter_total(writer, counter);
        *(counter == ITM_FOLDCNT ? &sum.total : &others) += part.total;
        sum.reason = MAX(sum.reason, part.reason);
    }
    sum.reason = difference_reason(writer->counts, writer->counts->wrap_packets, sum.reason);
    if (is_counted(sum) && others > sum.total) {
        sum.reason = SWO_REASON_INCONSISTENT;
    }
    sum.total -= MIN(others, sum.total);
    return sum;
}

/* The samples' share does not suffer from lost packets as the counter does. */
static amount_t sleep_cycles(const writer_t *writer, amount_t cycles)
{
    const swo_counts_t *counts = writer->counts;
    amount_t asleep = counter_total(writer, ITM_SLEEPCNT);

    asleep.reason = unless_lost(counts, asleep.reason);
    if (counts->samples > 0 && (asleep.total == 0 || losses(counts) > 0)) {
        asleep.total =
            (uint64_t)((long double)cycles.total * counts->asleep / (long double)counts->samples);
        asleep.reason = MAX(cycles.reason, SWO_REASON_SAMPLED);
    }
    return asleep;
}

static void write_group(writer_t *writer, unsigned group, const char *const *events, size_t count)
{
    fwperf_line_t *line = &writer->line;

    writer->group = group;
    writer->event_count = count;
    fwperf_line_begin(line, FWPERF_RECORD_CORE);
    fwperf_line_number(line, 0); /* the core */
    fwperf_line_number(line, group);
    fwperf_line_text(line, writer->config->cpu);
    fwperf_line_number(line, 0); /* no kind of PMU that the library drives */
    fwperf_line_number(line, writer->config->clock);
    fwperf_line_number(line, count);
    for (size_t i = 0; i < count; i++) {
        fwperf_line_text(line, events[i]);
        fwperf_line_number(line, 0); /* tracing has no overhead */
    }
    fwperf_line_end(line);
}

/* `number` is an interrupt's, and otherwise 0. */
static void write_row(writer_t *writer, fwperf_record_task_t kind, unsigned number, uint64_t calls,
                      const amount_t *amounts)
{
    fwperf_line_t *line = &writer->line;

    fwperf_line_begin(line, FWPERF_RECORD_TASK);
    fwperf_line_number(line, 0); /* the core */
    fwperf_line_number(line, writer->group);
    fwperf_line_number(line, (number * (FWPERF_RECORD_TASK_SLEEP + 1) + kind) * GROUP_LOSSES +
                                 writer->group); /* a series of its own */
    fwperf_line_text(line, NULL);
    fwperf_line_number(line, kind);
    fwperf_line_number(line, calls);
    fwperf_line_number(line, writer->event_count);
    for (const amount_t *amount = amounts; amount < amounts + writer->event_count; amount++) {
        const uint64_t total = is_counted(*amount) ? amount->total : 0;
        const uint64_t figure[] = {amount->reason, total,       total,
                                   amount->min,    amount->max, FWPERF_100_PERCENT};
        fwperf_line_field(line);
        for (size_t i = 0; i < ARRAY_SIZE(figure); i++) {
            fwperf_line_packed(line, figure[i]);
        }
    }
    if (kind == FWPERF_RECORD_TASK_INTERRUPT) {
        fwperf_line_number(line, number);
    }
    fwperf_line_end(line);
}

/* A row has whole calls alone, so that its mean is right. Gives the time in all handlers. */
static amount_t write_exceptions(writer_t *writer)
{
    const swo_counts_t *counts = writer->counts;
    const unsigned reason =
        counts->timestamps > 0 ? unless_lost(counts, FWPERF_REASON_NONE) : SWO_REASON_NO_TIME;
    amount_t sum = {.total = counts->exceptions.cycles, .reason = reason};

    for (unsigned number = 0; number < ITM_EXCEPTIONS; number++) {
        const exception_t *exception = &counts->exceptions.all[number];
        const unsigned timing = exception->late ? MAX(reason, SWO_REASON_LATE) : reason;
        const amount_t cycles = {exception->cycles,
                                 exception->calls > 0 ? timing : SWO_REASON_PARTIAL, exception->min,
                                 exception->max};
        if (exception->seen) {
            write_row(writer, FWPERF_RECORD_TASK_INTERRUPT, number, exception->calls, &cycles);
            sum.reason = MAX(sum.reason, timing);
        }
    }
    write_row(writer, FWPERF_RECORD_TASK_HANDLERS, 0, counts->exceptions.entries, &sum);
    return sum;
}

/* As in the firmware's dumps, sleep is no part of the total. */
static void write_load(writer_t *writer)
{
    static const char *const events[] = {"cycles"};
    const swo_counts_t *counts = writer->counts;

    write_group(writer, GROUP_LOAD, events, ARRAY_SIZE(events));
    const amount_t handlers = write_exceptions(writer);
    amount_t total = all_cycles(writer);
    amount_t asleep = sleep_cycles(writer, total);
    if (asleep.total > 0 && is_counted(total)) {
        asleep.total = MIN(asleep.total, total.total - handlers.total);
        total.total -= asleep.total;
        total.reason = MAX(total.reason, MIN(asleep.reason, SWO_REASON_SAMPLED));
        write_row(writer, FWPERF_RECORD_TASK_SLEEP, 0, 0, &asleep);
    }
    const amount_t rest = {.total = total.total - handlers.total,
                           .reason = difference_reason(counts, counts->exceptions.entries,
                                                       MAX(total.reason, handlers.reason))};
    write_row(writer, FWPERF_RECORD_TASK_OTHER, 0, 0, &rest);
    write_row(writer, FWPERF_RECORD_TASK_TOTAL, 0, 0, &total);
}

static void write_counters(writer_t *writer)
{
    static const char *const events[] = {
        "cycles",       "instructions", "cpi-cycles",         "exception-cycles",
        "sleep-cycles", "lsu-cycles",   "folded-instructions"};
    amount_t amounts[ARRAY_SIZE(events)] = {all_cycles(writer), instructions(writer)};
    amount_t *amount = &amounts[2];

    for (itm_counter_t counter = 0; counter < ITM_POSTCNT; counter++, amount++) {
        *amount = counter_total(writer, counter);
        amount->reason = unless_lost(writer->counts, amount->reason);
    }
    write_group(writer, GROUP_COUNTERS, events, ARRAY_SIZE(events));
    write_row(writer, FWPERF_RECORD_TASK_TOTAL, 0, 0, amounts);
}

static void write_losses(writer_t *writer)
{
    static const char *const events[] = {SWO_OVERFLOWS, SWO_DAMAGE};
    const amount_t amounts[] = {{.total = writer->counts->overflows},
                                {.total = writer->counts->damage}};

    write_group(writer, GROUP_LOSSES, events, ARRAY_SIZE(events));
    write_row(writer, FWPERF_RECORD_TASK_TOTAL, 0, 0, amounts);
}

void swo_counts_dump(const swo_counts_t *counts, const swo_config_t *config, uint64_t number)
{
    const bool load = counts->exceptions.traced;
    const bool counters = has_counters(counts);
    const bool lost = losses(counts) > 0;
    writer_t writer = {.counts = counts, .config = config};
    fwperf_line_t *line = &writer.line;
    uint32_t sequence = 0;

    fwperf_line_open(line, config->write, config->context, FWPERF_STREAM_DUMP, &sequence);
    fwperf_line_begin(line, FWPERF_RECORD_DUMP);
    fwperf_line_number(line, number);
    fwperf_line_text(line, SWO_PORT);
    fwperf_line_text(line, FWPERF_VERSION_STRING);
    fwperf_line_text(line, config->build_id);
    fwperf_line_field(line); /* no boot ID: a file that is decoded twice is a copy */
    fwperf_line_number(line, (unsigned)(load + counters + lost));
    fwperf_line_end(line);
    if (load) {
        write_load(&writer);
    }
    if (counters) {
        write_counters(&writer);
    }
    if (lost) {
        write_losses(&writer);
    }
    fwperf_line_begin(line, FWPERF_RECORD_DUMP_END);
    fwperf_line_number(line, number);
    fwperf_line_end(line);
}

bool swo_counts_any(const swo_counts_t *counts)
{
    return counts->exceptions.traced || has_counters(counts) || losses(counts) > 0;
}
