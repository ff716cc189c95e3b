/* SPDX-License-Identifier: Apache-2.0 */
/* Drains the streams of samples and timelines: see docs/capture-format.md. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "stream.h"

typedef struct stream_name {
    uint32_t id;
    char text[FWPERF_TASK_NAME_SIZE];
} stream_name_t;

/* Samples, and timelines. */
static const fwperf_stream_kind_t *stream_kinds[2];

static int stream_export(fwperf_write_t write, void *context)
{
    int err = 0;
    for (size_t index = 0; index < sizeof stream_kinds / sizeof stream_kinds[0]; index++) {
        const fwperf_stream_kind_t *kind = stream_kinds[index];
        const int its = kind ? fwperf_stream_drain(kind, write, context) : 0;
        err = err ? err : its;
    }
    return err;
}

void fwperf_stream_enlist(const fwperf_stream_kind_t *kind)
{
    stream_kinds[kind->first_number - FWPERF_STREAM_SAMPLES(0)] = kind;
    fwperf_export_streams = stream_export;
}

void fwperf_stream_open(fwperf_stream_t *stream, void *buffer, size_t size)
{
    fwperf_ring_open(&stream->ring, buffer, size);
    fwperf_zero(&stream->losses, sizeof stream->losses);
    stream->run++;
    stream->closed = false;
    stream->drained = 0;
}

int fwperf_stream_stats_error(const fwperf_core_t *core, const fwperf_stream_kind_t *kind,
                              const void *stats)
{
    if (!core || !stats) {
        return core ? FWPERF_ERR_NULL : FWPERF_ERR_CORE;
    }
    return kind->of_core(fwperf_index_of(core))->run ? 0 : FWPERF_ERR_NO_RUN;
}

void fwperf_stream_put_name(fwperf_stream_t *stream, const fwperf_task_t *task)
{
    (void)fwperf_ring_put(&stream->ring, task->id_);
    fwperf_ring_put_words(&stream->ring, task->name_, FWPERF_NAME_WORDS - 1);
}

void fwperf_drain_name_task(fwperf_drain_t *drain, uint32_t id, const char *name)
{
    fwperf_line_begin(&drain->line, FWPERF_RECORD_TASK_NAME);
    fwperf_line_number(&drain->line, id);
    fwperf_line_text(&drain->line, name);
    fwperf_line_end(&drain->line);
}

void fwperf_drain_take_name(fwperf_drain_t *drain)
{
    stream_name_t name;

    fwperf_ring_take_words(&drain->stream->ring, &name, FWPERF_NAME_WORDS);
    name.text[sizeof name.text - 1] = '\0';
    fwperf_drain_name_task(drain, name.id, name.text);
}

/* The core has callbacks, since it has recorded a run. */
static void stream_write_interrupt_names(fwperf_drain_t *drain)
{
    const fwperf_callbacks_t *callbacks = drain->core->callbacks;
    const char *name;
    unsigned number;

    for (size_t row = 0; callbacks->interrupt_name &&
                         (name = callbacks->interrupt_name(drain->core, row, &number)) != NULL;
         row++) {
        if (*name) {
            fwperf_drain_name_task(drain, FWPERF_RECORD_INTERRUPT_ID + number, name);
        }
    }
}

/* Every drain names the tasks that exist, for a log that begins in mid-run. */
static void stream_write_names(fwperf_drain_t *drain)
{
    stream_name_t name;

    for (name.id = 0;;) {
        const fwperf_irq_t irq = fwperf_port_mask();
        fwperf_lock();
        const fwperf_task_t *task = fwperf_task_after(name.id);
        if (task) {
            name.id = task->id_;
            fwperf_copy(name.text, task->name_, sizeof name.text);
        }
        fwperf_unlock();
        fwperf_port_unmask(irq);
        if (!task) {
            return;
        }
        fwperf_drain_name_task(drain, name.id, name.text);
    }
}

void fwperf_drain_name_event(fwperf_drain_t *drain, fwperf_event_t event)
{
    char name[FWPERF_EVENT_NAME_SIZE];

    if (FWPERF_CHANNELS > 1) {
        fwperf_link_brief_names(); /* the sampler's event need not have been selected */
    }
    fwperf_line_text(&drain->line, fwperf_name_event(drain->core, event, name));
}

void fwperf_drain_describe(fwperf_drain_t *drain)
{
    fwperf_line_text(&drain->line, fwperf_port_of(drain->core)->info.cpu->name);
    fwperf_line_number(&drain->line, fwperf_settings_of(drain->core)->clock_hz);
    fwperf_line_origin(&drain->line);
}

/* Interrupts are masked. The lock is not held: the other core may want it before it is done. */
static void stream_look(fwperf_drain_t *drain)
{
#if FWPERF_SMP
    uint32_t sequence;
    do {
        sequence = drain->core->sequence;
        fwperf_port_fence();
#endif
        fwperf_copy(&drain->losses, &drain->stream->losses, sizeof drain->losses);
        drain->written = drain->stream->ring.written;
        fwperf_ring_fence();
#if FWPERF_SMP
    } while (sequence % 2 || sequence != drain->core->sequence);
#endif
}

/* False if another caller has the stream. */
static bool stream_claim(fwperf_drain_t *drain)
{
    fwperf_stream_t *stream = drain->stream;
    const fwperf_irq_t irq = fwperf_port_mask();

    fwperf_lock();
    const bool claimed = !stream->draining;
    stream->draining = true;
    fwperf_unlock();
    if (claimed) {
        stream_look(drain);
        drain->drained = stream->drained;
    }
    fwperf_port_unmask(irq);
    return claimed;
}

static void stream_yield(fwperf_drain_t *drain)
{
    const fwperf_irq_t irq = fwperf_port_mask();

    fwperf_lock();
    drain->stream->drained = drain->drained;
    drain->stream->closed = !drain->losses.running;
    drain->stream->draining = false;
    fwperf_unlock();
    fwperf_port_unmask(irq);
}

static void stream_write(const fwperf_stream_kind_t *kind, fwperf_drain_t *drain)
{
    fwperf_stream_t *stream = drain->stream;
    const uint64_t losses = drain->losses.lost + drain->losses.throttled;

    if (!stream->run || drain->losses.held ||
        (!fwperf_drain_has_more(drain) && stream->run == stream->reported_run &&
         losses == stream->reported_losses)) {
        return;
    }
    stream->reported_run = stream->run;
    stream->reported_losses = losses;

    fwperf_line_begin(&drain->line, (fwperf_record_kind_t)kind->start);
    fwperf_line_number(&drain->line, fwperf_index_of(drain->core));
    fwperf_line_number(&drain->line, stream->run);
    kind->write_start(drain);
    fwperf_line_end(&drain->line);

    stream_write_names(drain);
    stream_write_interrupt_names(drain);
    kind->write_entries(drain);

    fwperf_line_begin(&drain->line, (fwperf_record_kind_t)kind->end);
    fwperf_line_number(&drain->line, stream->run);
    kind->write_end(drain);
    fwperf_line_end(&drain->line);
}

int fwperf_stream_drain(const fwperf_stream_kind_t *kind, fwperf_write_t write, void *context)
{
    fwperf_drain_t drain;
    int err = 0;

    if (!write || !fwperf_this_core()) {
        return write ? FWPERF_ERR_CORE : FWPERF_ERR_NULL;
    }
    for (unsigned core = 0; core < FWPERF_MAX_CORES; core++) {
        const uint32_t number =
            kind->first_number + FWPERF_STREAM_SAMPLES(core) - FWPERF_STREAM_SAMPLES(0);

        drain.core = &fwperf_cores[core];
        drain.stream = kind->of_core(core);
        if (stream_claim(&drain)) {
            fwperf_line_open(&drain.line, write, context, number, &drain.stream->sequence);
            stream_write(kind, &drain);
            stream_yield(&drain);
        } else {
            err = FWPERF_ERR_BUSY;
        }
    }
    return err;
}

#endif
