/* SPDX-License-Identifier: Apache-2.0 */
/* The table for people. It is laid out twice: to find the columns' widths, then to write it. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "report.h"

#define PRINT_GAP 2U
#define PRINT_FIRST_IRQ 16U /* of Cortex-M, which follows SysTick */

typedef enum print_column {
    PRINT_NAME,
    PRINT_CALLS,
    PRINT_EVENT,
    PRINT_TOTAL,
    PRINT_MEAN,
    PRINT_MIN,
    PRINT_MAX,
    PRINT_COLUMNS
} print_column_t;

typedef struct print_table {
    size_t width[PRINT_COLUMNS];
    const char *heading;         /* the first word of the headings last written */
    const fwperf_core_t *titled; /* the core whose name was last written, if any */
    fwperf_text_t text;
    fwperf_reporter_t reporter; /* last, so that the rest is in reach of short instructions */
} print_table_t;

static size_t print_start(const print_table_t *table, print_column_t column)
{
    size_t start = 0;
    for (unsigned before = 0; before < (unsigned)column; before++) {
        start += table->width[before] + PRINT_GAP;
    }
    return start;
}

/* Volatile here and below, or the compiler would call the C library. */
static size_t print_length(const volatile char *string)
{
    size_t length = 0;
    while (string[length]) {
        length++;
    }
    return length;
}

/* Names stand to the left, and the other cells, which are ASCII, to the right. */
static void print_cell(print_table_t *table, print_column_t column, const char *word)
{
    fwperf_text_t *text = &table->text;
    size_t start = print_start(table, column);

    if (column != PRINT_NAME && column != PRINT_EVENT &&
        table->width[column] > print_length(word)) {
        start += table->width[column] - print_length(word);
    }
    fwperf_text_pad(text, start);
    start = text->column;
    fwperf_text_name(text, word);
    if (table->width[column] < text->column - start) {
        table->width[column] = text->column - start;
    }
}

/* Puts `mark` before the count. */
static void print_count(print_table_t *table, print_column_t column, uint64_t count,
                        const char *mark)
{
    char cell[sizeof "exception " + FWPERF_LONGEST_NUMBER];
    char *start = fwperf_text_digits(&cell[sizeof cell - 1], count, 0);

    for (size_t left = print_length(mark); left; left--) {
        *--start = ((const volatile char *)mark)[left - 1];
    }
    print_cell(table, column, start);
}

/* A task or a share, which has no calls to give a mean or bounds. */
static bool print_is_task(const fwperf_row_t *row)
{
    return row->record == FWPERF_RECORD_TASK && row->task_kind != FWPERF_RECORD_TASK_INTERRUPT;
}

/* An interrupt with no name is known by its number. */
static void print_name(print_table_t *table, const fwperf_row_t *row)
{
    const bool cortex_m = FWPERF_PORT == FWPERF_PORT_CORTEX_M;
    const bool irq = cortex_m && row->number >= PRINT_FIRST_IRQ;
    const char *word = irq ? "IRQ " : cortex_m ? "exception " : "interrupt ";

    if (row->task_kind != FWPERF_RECORD_TASK_INTERRUPT || *row->name) {
        print_cell(table, PRINT_NAME, row->name ? row->name : "");
    } else if (cortex_m && row->number == PRINT_FIRST_IRQ - 1) {
        print_cell(table, PRINT_NAME, "SysTick");
    } else {
        print_count(table, PRINT_NAME, row->number - (irq ? PRINT_FIRST_IRQ : 0), word);
    }
}

static void print_heading(print_table_t *table, const fwperf_row_t *row)
{
    const char *of_region = row->results ? "benchmark" : "region";
    const char *of_calls = row->record == FWPERF_RECORD_TASK ? "interrupt" : of_region;
    const char *heading = print_is_task(row) ? "task" : of_calls;
    fwperf_text_t *text = &table->text;

    if (table->titled != row->view.core) {
        fwperf_text_number(text, FWPERF_SMP && table->titled ? "\ncore " : "core ",
                           fwperf_index_of(row->view.core));
        fwperf_text_put(text, ": ");
        fwperf_text_name(text, fwperf_port_of(row->view.core)->info.cpu->name);
        fwperf_text_put(text, "\n");
    } else if (heading == table->heading) {
        return;
    }
    print_cell(table, PRINT_NAME, heading);
    print_cell(table, PRINT_CALLS, print_is_task(row) ? "switches" : "calls");
    print_cell(table, PRINT_EVENT, "event");
    print_cell(table, PRINT_TOTAL, "total");
    if (!print_is_task(row)) {
        print_cell(table, PRINT_MEAN, row->results ? "median" : "mean");
        print_cell(table, PRINT_MIN, "min");
        print_cell(table, PRINT_MAX, "max");
    }
    fwperf_text_put(text, "\n");
    table->heading = heading;
    table->titled = row->view.core;
}

/* To the nearest whole number. */
static uint64_t print_ratio(uint64_t part, uint64_t whole)
{
    part += whole / 2;
    return fwperf_divide(&part, whole);
}

/* A ratio of lower bounds is no bound, so it needs counts that are exact or estimated. */
static void print_ipc(fwperf_text_t *text, const fwperf_row_t *row,
                      const fwperf_result_t *instructions)
{
    const fwperf_event_t wanted = FWPERF_CYCLES | (instructions->event & FWPERF_MODIFIERS);
    uint64_t total = instructions->total;
    fwperf_result_t cycles;

    for (size_t index = 0; index < row->events; index++) {
        fwperf_row_result(row, index, &cycles);
        if (cycles.event == wanted && cycles.status <= FWPERF_ESTIMATED && cycles.total) {
            for (; total > UINT64_MAX / 256 && cycles.total > 1; total /= 2) {
                cycles.total /= 2;
            }
            fwperf_text_decimal(text, cycles.status || instructions->status ? "  IPC ~" : "  IPC ",
                                print_ratio(total * 100, cycles.total), 2);
            return;
        }
    }
}

static void print_figures(print_table_t *table, const fwperf_row_t *row,
                          const fwperf_result_t *result)
{
    static const char marks[][sizeof ">="] = {"", "~", ">="};
    const char *mark = marks[result->status];
    fwperf_text_t *text = &table->text;

    print_count(table, PRINT_TOTAL, result->total, mark);
    if (!print_is_task(row)) {
        print_count(table, PRINT_MEAN,
                    row->results ? result->median : print_ratio(result->total, result->calls),
                    mark);
        print_count(table, PRINT_MIN, result->min, mark);
        print_count(table, PRINT_MAX, result->max, mark);
    }
    /* Without event counters, only cycles are ever counted, and none is rotated. */
    if (FWPERF_CHANNELS > 1 && (result->event & ~FWPERF_MODIFIERS) == FWPERF_INSTRUCTIONS &&
        result->status <= FWPERF_ESTIMATED) {
        print_ipc(text, row, result);
    }
    if (FWPERF_EVENT_COUNTERS && result->reason == FWPERF_REASON_ROTATED) {
        fwperf_text_decimal(text, "  (covered ", result->coverage, 2);
        fwperf_text_put(text, "%)");
    } else if (result->reason) {
        fwperf_text_put(text, "  (");
        fwperf_text_put(text, fwperf_strreason(result->reason));
        fwperf_text_put(text, ")");
    }
}

/* Each row names its events, so a core's selections and benchmarks share one table. */
static void print_row(fwperf_reporter_t *reporter)
{
    print_table_t *table = (void *)((char *)reporter - offsetof(print_table_t, reporter));
    const fwperf_row_t *row = &reporter->row;
    const bool is_sleep = row->task_kind == FWPERF_RECORD_TASK_SLEEP; /* it has cycles alone */
    fwperf_text_t *text = &table->text;
    fwperf_result_t result;
    bool begun = false;

    if (row->record == FWPERF_RECORD_CORE) {
        return;
    }
    for (size_t index = 0; index < row->events; index++) {
        char name[FWPERF_EVENT_NAME_SIZE];

        fwperf_row_result(row, index, &result);
        if (is_sleep && (begun || result.event != FWPERF_CYCLES)) {
            continue;
        }
        if (!begun) {
            print_heading(table, row);
            print_name(table, row);
            print_count(table, PRINT_CALLS, result.calls, "");
            begun = true;
        }
        print_cell(table, PRINT_EVENT, fwperf_name_event(row->view.core, result.event, name));
        if (result.status < FWPERF_UNSUPPORTED) {
            print_figures(table, row, &result);
            fwperf_text_put(text, "\n");
        } else {
            fwperf_text_pad(text, print_start(table, PRINT_TOTAL));
            fwperf_text_line(
                text, result.status == FWPERF_UNSUPPORTED ? "unsupported: " : "not counted: ",
                fwperf_strreason(result.reason));
        }
    }
    if (begun && result.lost && result.calls) {
        print_count(table, PRINT_CALLS, result.lost, "");
        fwperf_text_line(text, "  more not counted: ", fwperf_strreason(result.lost_reason));
    }
    if (row->jitter) {
        fwperf_print_jitter(text, row, print_start(table, PRINT_EVENT));
    }
}

int fwperf_print(fwperf_write_t write, void *context)
{
    const int err = fwperf_core_error(fwperf_this_core(), FWPERF_STATE_IDLE);
    print_table_t table;

    if (err || !write) {
        return err ? err : FWPERF_ERR_NULL;
    }
    fwperf_zero(&table, sizeof table);
    table.reporter.visit = print_row;
    fwperf_report(&table.reporter);

    table.text.write = write;
    table.text.context = context;
    table.titled = NULL;
    fwperf_report(&table.reporter);
    if (!table.titled && fwperf_core_error(fwperf_this_core(), FWPERF_STATE_RUNNING)) {
        fwperf_text_put(&table.text, "fwperf: fwperf_select failed, or was not called\n");
    } else if (!table.titled) {
        fwperf_text_line(&table.text, "fwperf: ", fwperf_strreason(FWPERF_REASON_NO_CALLS));
    }
    return 0;
}

#endif
