/* SPDX-License-Identifier: Apache-2.0 */
/* Goes through all that has been counted, for fwperf_print and fwperf_export. */
#ifndef FWPERF_SRC_REPORT_H
#define FWPERF_SRC_REPORT_H

#include "../count/names.h"
#include "../count/view.h"

#include "line.h"
#include "text.h"

/* On one core: a region, a benchmark, a task, a share, or the selection that such rows follow. */
typedef struct fwperf_row {
    fwperf_record_kind_t record;        /* _REGION, _TASK, or for a selection _CORE */
    fwperf_record_task_t task_kind;     /* 0 unless it is a share */
    unsigned number;                    /* of an interrupt */
    const char *name;                   /* may be NULL */
    const struct fwperf_jitter *jitter; /* of a region that is watched */

    /* These three last as long as the selection. */
    uint32_t selection;
    size_t events;
    const fwperf_result_t *results; /* of a benchmark, whose view has only its core and numbers */

    fwperf_view_t view;
} fwperf_row_t;

/* The caller sets the first two fields. */
typedef struct fwperf_reporter {
    void (*visit)(struct fwperf_reporter *reporter); /* NULL only counts the selections */
    bool tasks_first; /* before the regions, whose writing would add to the counts */
    unsigned selections;
    fwperf_row_t row;
} fwperf_reporter_t;

/* NULL until a benchmark has run, so that reporting does not link them. */
extern void (*fwperf_report_benchmarks)(fwperf_reporter_t *reporter, unsigned core);

/* Drains samples and timelines. NULL until one has been started. */
extern int (*fwperf_export_streams)(fwperf_write_t write, void *context);

void fwperf_report(fwperf_reporter_t *reporter);

/* Starts the rows of the selection that the view has. */
FWPERF_INLINE void fwperf_report_selection(fwperf_reporter_t *reporter, size_t events,
                                           const fwperf_result_t *results)
{
    fwperf_row_t *row = &reporter->row;

    row->record = FWPERF_RECORD_CORE;
    row->selection = row->view.selection.number;
    row->events = events;
    row->results = results;
    row->jitter = NULL;
    row->task_kind = FWPERF_RECORD_TASK_OWN;
    reporter->selections++;
    if (reporter->visit) {
        reporter->visit(reporter);
    }
}

void fwperf_row_result(const fwperf_row_t *row, size_t index, fwperf_result_t *result);

/* Begins a record about the selection or series with that number. */
FWPERF_INLINE void fwperf_export_begin(fwperf_line_t *line, fwperf_record_kind_t kind,
                                       const fwperf_row_t *row, uint32_t number)
{
    fwperf_line_begin(line, kind);
    fwperf_line_number(line, fwperf_index_of(row->view.core));
    fwperf_line_number(line, number);
}

/* A watched region's records and line. They are weak, so that only fwperf_watch links them. */
__attribute__((weak)) void fwperf_export_jitter(fwperf_line_t *line, const fwperf_row_t *row);
__attribute__((weak)) void fwperf_print_jitter(fwperf_text_t *text, const fwperf_row_t *row,
                                               size_t column);

/* Adds the four fields that say which firmware and boot a record comes from. */
void fwperf_line_origin(fwperf_line_t *line);

#endif
