/* SPDX-License-Identifier: Apache-2.0 */
/* Writes a dump in the capture format: see docs/capture-format.md. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "../record/stack.h"
#include "report.h"

typedef struct export_dump {
    fwperf_reporter_t reporter;
    fwperf_line_t *line;
    uint32_t horizon[FWPERF_MAX_CORES];
} export_dump_t;

/* Only fwperf_identify links these three. */
static const void *export_build_id;
static size_t export_build_id_size;
static uint32_t export_boot_id;
static void (*export_write_identity)(fwperf_line_t *line);

static struct {
    uint32_t dumps;
    uint32_t horizon[FWPERF_MAX_CORES]; /* each core's newest series at the last dump */
} export_past;

int (*fwperf_export_streams)(fwperf_write_t write, void *context);

static void export_identify(fwperf_line_t *line)
{
    fwperf_line_bytes(line, export_build_id, export_build_id_size);
    if (export_boot_id) {
        fwperf_line_number(line, export_boot_id);
    } else {
        fwperf_line_field(line);
    }
}

int fwperf_identify(const void *build_id, size_t size, uint32_t boot_id)
{
    if (!build_id && size) {
        return FWPERF_ERR_NULL;
    }
    export_build_id = build_id;
    export_build_id_size = size;
    export_boot_id = boot_id;
    export_write_identity = export_identify;
    return 0;
}

void fwperf_line_origin(fwperf_line_t *line)
{
    fwperf_line_text(line, FWPERF_PORT_NAME);
    fwperf_line_text(line, FWPERF_VERSION_STRING);
    if (export_write_identity) {
        export_write_identity(line);
    } else {
        fwperf_line_field(line);
        fwperf_line_field(line);
    }
}

static void export_figure(fwperf_line_t *line, const fwperf_result_t *result)
{
    fwperf_line_field(line);
    fwperf_line_packed(line, result->reason);
    fwperf_line_packed(line, result->total);
    fwperf_line_packed(line, result->raw);
    fwperf_line_packed(line, result->min);
    fwperf_line_packed(line, result->max);
    fwperf_line_packed(line, result->coverage);
}

/* The fields that come before a record's events. */
static void export_head(fwperf_line_t *line, const fwperf_row_t *row, const fwperf_result_t *result)
{
    if (row->record == FWPERF_RECORD_CORE) {
        const fwperf_port_info_t *info = &fwperf_port_of(row->view.core)->info;

        fwperf_line_text(line, info->cpu->name);
        fwperf_line_number(line, info->kind);
        fwperf_line_number(line, fwperf_settings_of(row->view.core)->clock_hz);
    } else {
        fwperf_line_number(line, row->view.stats.series);
        fwperf_line_text(line, row->name);
        if (row->record == FWPERF_RECORD_TASK) {
            fwperf_line_number(line, row->task_kind);
        }
        fwperf_line_number(line, result->calls);
        if (row->record == FWPERF_RECORD_REGION) {
            fwperf_line_number(line, result->lost);
            fwperf_line_number(line, result->lost_reason);
            fwperf_line_number(line, result->nested);
        }
    }
    fwperf_line_number(line, row->events);
}

static void export_row(fwperf_reporter_t *reporter)
{
    const export_dump_t *dump = (export_dump_t *)reporter;
    const fwperf_row_t *row = &reporter->row;
    fwperf_line_t *line = dump->line;
    union { /* to save stack */
        fwperf_result_t result;
        char name[FWPERF_EVENT_NAME_SIZE];
    } event;

    fwperf_export_begin(line, row->record, row, row->selection);
    for (size_t index = 0; index < row->events; index++) {
        fwperf_row_result(row, index, &event.result);
        if (index == 0) {
            export_head(line, row, &event.result);
        }
        if (row->record == FWPERF_RECORD_CORE) {
            const uint32_t overhead = event.result.overhead;
            fwperf_line_text(line,
                             fwperf_name_event(row->view.core, event.result.event, event.name));
            fwperf_line_number(line, overhead);
        } else {
            export_figure(line, &event.result);
            if (row->results) {
                fwperf_line_packed(line, event.result.median);
            }
        }
    }
    if (row->record == FWPERF_RECORD_CORE) {
        fwperf_line_number(line, dump->horizon[fwperf_index_of(row->view.core)]);
    } else if (row->task_kind == FWPERF_RECORD_TASK_INTERRUPT) {
        fwperf_line_number(line, row->number);
    }
#if FWPERF_ELAPSED
    if (row->record == FWPERF_RECORD_REGION && !row->results) {
        fwperf_view_elapsed(&row->view, &event.result);
        export_figure(line, &event.result);
    }
#endif
    fwperf_line_end(line);
    if (row->jitter) {
        fwperf_export_jitter(line, row);
    }
}

/*
 * Writes all of a dump but its end, and gives its number. It is not inlined, so that its view and a
 * drain are not on the stack together.
 */
static FWPERF_NOINLINE int export_counts(fwperf_line_t *line, uint32_t *number)
{
    export_dump_t dump;

    dump.line = line;
    dump.reporter.tasks_first = true;
    dump.reporter.visit = NULL;
    fwperf_report(&dump.reporter);
    if (dump.reporter.selections == 0) {
        return FWPERF_ERR_NO_SELECTION;
    }

    const fwperf_irq_t irq = fwperf_port_mask();
    fwperf_lock();
    *number = export_past.dumps++;
    for (unsigned core = 0; core < FWPERF_MAX_CORES; core++) {
        dump.horizon[core] = export_past.horizon[core];
        export_past.horizon[core] = fwperf_cores[core].series;
    }
    fwperf_unlock();
    fwperf_port_unmask(irq);

    fwperf_line_begin(line, FWPERF_RECORD_DUMP);
    fwperf_line_number(line, *number);
    fwperf_line_origin(line);
    fwperf_line_number(line, dump.reporter.selections);
    fwperf_line_end(line);

    dump.reporter.visit = export_row;
    fwperf_report(&dump.reporter);
    return 0;
}

/*
 * The counts come first, or they would include the drains. The dump's end comes last, so that it
 * tells a recorder that the export is complete.
 */
int fwperf_export(fwperf_write_t write, void *context)
{
    const int err = fwperf_core_error(fwperf_this_core(), FWPERF_STATE_IDLE);
    fwperf_line_t line;
    uint32_t sequence = 0;
    uint32_t number;

    if (err || !write) {
        return err ? err : FWPERF_ERR_NULL;
    }
    fwperf_line_open(&line, write, context, FWPERF_STREAM_DUMP, &sequence);
    const int counted = export_counts(&line, &number);
    /* Sampling needs no selection. */
    const int result = fwperf_export_streams ? fwperf_export_streams(write, context) : counted;
    if (!counted) {
        fwperf_stacks_write_if_linked(&line);
        fwperf_line_begin(&line, FWPERF_RECORD_DUMP_END);
        fwperf_line_number(&line, number);
        fwperf_line_end(&line);
    }
    return result;
}

#endif
