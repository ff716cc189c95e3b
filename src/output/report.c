/* SPDX-License-Identifier: Apache-2.0 */
/* Goes through all that has been counted, a selection at a time. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "../count/region.h"
#include "report.h"

void (*fwperf_report_benchmarks)(fwperf_reporter_t *reporter, unsigned core);

void fwperf_row_result(const fwperf_row_t *row, size_t index, fwperf_result_t *result)
{
    if (row->results) {
        fwperf_copy(result, &row->results[index], sizeof *result);
    } else {
        fwperf_view_result(&row->view, index, result);
    }
}

/* Visits the row, unless it is empty or the core's selection has changed meanwhile. */
static FWPERF_NOINLINE void report_row(fwperf_reporter_t *reporter, fwperf_record_kind_t record,
                                       fwperf_record_task_t task_kind,
                                       const struct fwperf_jitter *jitter)
{
    fwperf_row_t *row = &reporter->row;

    row->record = record;
    row->task_kind = task_kind;
    row->jitter = jitter;
    if (row->view.stats.series && row->view.selection.number == row->selection) {
        reporter->visit(reporter);
    }
}

static void report_region(fwperf_region_t *region, void *context)
{
    fwperf_row_t *row = &((fwperf_reporter_t *)context)->row;
    const unsigned core = fwperf_index_of(row->view.core);

    if (fwperf_view_take(&row->view, core, fwperf_view_region, region) == 0) {
        row->name = region->name;
        report_row(context, FWPERF_RECORD_REGION, FWPERF_RECORD_TASK_OWN,
                   region->state_.jitter[core]);
    }
}

static void report_tasks(fwperf_reporter_t *reporter)
{
    /* Not pointers, whose strings would share a section with every message of the library. */
    static const char shares[][sizeof "(handlers)"] = {"(handlers)", "(hooks)", "(other)",
                                                       "(total)",    "",        "(sleep)"};
    fwperf_row_t *row = &reporter->row;
    fwperf_share_cursor_t cursor;

    cursor.id = cursor.share = 0;
    while (fwperf_view_next_share &&
           fwperf_view_next_share(&cursor, fwperf_index_of(row->view.core), &row->view)) {
        row->name = cursor.share ? shares[cursor.share - FWPERF_SHARE_HANDLERS] : cursor.name;
        if (cursor.share == FWPERF_SHARE_INTERRUPT) {
            row->name = cursor.interrupt;
            row->number = cursor.number;
        }
        /* Captures store the shares' values. */
        report_row(reporter, FWPERF_RECORD_TASK, (fwperf_record_task_t)cursor.share, NULL);
    }
}

static void report_view_nothing(const void *subject, fwperf_view_t *view)
{
    (void)subject;
    (void)view;
}

void fwperf_report(fwperf_reporter_t *reporter)
{
    reporter->selections = 0;
    for (unsigned core = 0; core < FWPERF_MAX_CORES; core++) {
        if (fwperf_view_take(&reporter->row.view, core, report_view_nothing, NULL) == 0) {
            fwperf_report_selection(reporter, reporter->row.view.selection.count, NULL);
            if (reporter->visit) {
                if (reporter->tasks_first) {
                    report_tasks(reporter);
                }
                fwperf_region_walk(report_region, reporter);
                if (!reporter->tasks_first) {
                    report_tasks(reporter);
                }
            }
        }
        if (fwperf_report_benchmarks) {
            fwperf_report_benchmarks(reporter, core);
        }
    }
}

#endif
