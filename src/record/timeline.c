/* SPDX-License-Identifier: Apache-2.0 */
/* Starts and stops timelines. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "../count/channels.h"
#include "timeline.h"

#define WORDS_OF(bytes) ((uint8_t)(((bytes) + sizeof(uint32_t) - 1) / sizeof(uint32_t)))

fwperf_timeline_t fwperf_timelines[FWPERF_MAX_CORES];

#define SPAN_WORDS(events) \
    WORDS_OF(offsetof(fwperf_body_t, span.number[1]) + (events) * (sizeof(uint64_t) + 1))
#define WAIT_WORDS WORDS_OF(sizeof(fwperf_wait_body_t))

/* With cycles alone. A delay and a suspension have no object. */
static const uint8_t timeline_words[FWPERF_HEADER_KINDS] __attribute__((aligned(4))) = {
    [FWPERF_ENTRY_DELETE] = WORDS_OF(FWPERF_TASK_NAME_SIZE),
    [FWPERF_ENTRY_HOLD] = FWPERF_ADDRESS_WORDS,
    [FWPERF_ENTRY_SLEEP] = WORDS_OF(sizeof(uint64_t)),
    [FWPERF_ENTRY_NAME] = WORDS_OF(FWPERF_TASK_NAME_SIZE),
    [FWPERF_ENTRY_MARK] = WORDS_OF(offsetof(fwperf_mark_body_t, uncounted)),
    [FWPERF_ENTRY_SPAN] = SPAN_WORDS(1),
    [FWPERF_ENTRY_SHORT_SPAN] = WORDS_OF(offsetof(fwperf_mark_body_t, uncounted)),
    [FWPERF_RING_PREEMPTED_SPAN] = WORDS_OF(sizeof(fwperf_mark_body_t)),
    [FWPERF_RING_RELEASE] = FWPERF_ADDRESS_WORDS,
    [FWPERF_RING_BLOCK + FWPERF_WAIT_OTHER] = WAIT_WORDS,
    [FWPERF_RING_BLOCK + FWPERF_WAIT_MUTEX] = WAIT_WORDS,
    [FWPERF_RING_BLOCK + FWPERF_WAIT_SEMAPHORE] = WAIT_WORDS,
    [FWPERF_RING_BLOCK + FWPERF_WAIT_QUEUE_EMPTY] = WAIT_WORDS,
    [FWPERF_RING_BLOCK + FWPERF_WAIT_QUEUE_FULL] = WAIT_WORDS,
    [FWPERF_RING_BLOCK + FWPERF_WAIT_EVENT] = WAIT_WORDS,
    [FWPERF_RING_BLOCK + FWPERF_WAIT_NOTIFICATION] = WAIT_WORDS};

static int timeline_check(fwperf_core_t *core, const fwperf_timeline_config_t *config)
{
    const fwperf_selection_t *selection = &core->selection;

    if (!config || !config->buffer) {
        return FWPERF_ERR_NULL;
    }
    if (!fwperf_channels_live(core)) {
        return FWPERF_ERR_SUSPENDED;
    }
    if (fwperf_timeline_of(core)->stream.losses.running) {
        return FWPERF_ERR_BUSY;
    }
    if (config->index >= selection->count) {
        return FWPERF_ERR_RANGE;
    }
    /* It would have no times, or never freeze. */
    if (fwperf_port_of(core)->channel[0].counter == FWPERF_NO_COUNTER ||
        (config->threshold && !fwperf_is_slot(selection->place[config->index]))) {
        return FWPERF_ERR_NOT_COUNTING;
    }
    const unsigned events = FWPERF_CHANNELS > 1 ? selection->count : 1;
    const uint32_t room = fwperf_ring_capacity(config->buffer, config->size);
    return room < FWPERF_ENTRY_EXTRA_WORDS + WORDS_OF(FWPERF_TASK_NAME_SIZE) ||
                   room < FWPERF_ENTRY_EXTRA_WORDS + SPAN_WORDS(events)
               ? FWPERF_ERR_BUFFER
               : 0;
}

/* The lock is held. */
static void timeline_open(const fwperf_core_t *core, const fwperf_timeline_config_t *config)
{
    fwperf_timeline_t *timeline = fwperf_timeline_of(core);
    const fwperf_selection_t *selection = &core->selection;

    fwperf_stream_open(&timeline->stream, config->buffer, config->size);
    fwperf_zero(timeline, offsetof(fwperf_timeline_t, stream));
    fwperf_copy(timeline->words, timeline_words, sizeof timeline_words);
    fwperf_copy(&timeline->config, config, sizeof *config);
    timeline->stream.losses.running = true;
    timeline->stream.losses.held =
        config->flight_recorder || (config->threshold | config->deadline);
    timeline->region_name = config->region ? config->region->name : NULL;
    timeline->overwritten = false;
    timeline->event[0] = FWPERF_CYCLES;
    if (FWPERF_CHANNELS > 1) {
        timeline->events = selection->count;
        timeline->cycles_only = selection->count == 1 && selection->place[0] == 0;
        fwperf_copy(timeline->event, selection->event, selection->count * sizeof *timeline->event);
        timeline->words[FWPERF_ENTRY_SPAN] = SPAN_WORDS(timeline->events);
        timeline->words[FWPERF_ENTRY_SWITCH] =
            timeline->cycles_only ? 0 : WORDS_OF(timeline->events * sizeof(uint64_t));
    }
    for (unsigned event = 0; event < fwperf_timeline_events(timeline); event++) {
        ((volatile uint8_t *)timeline->reason)[event] = FWPERF_REASON_NONE;
    }
    fwperf_stream_enlist(&fwperf_timeline_kind);
}

int fwperf_timeline_start(const fwperf_timeline_config_t *config)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    int err = fwperf_core_error(core, FWPERF_STATE_RUNNING);

    err = err ? err : timeline_check(core, config);
    if (!err) {
        fwperf_lock();
        err = fwperf_timeline_of(core)->stream.draining ? FWPERF_ERR_BUSY : 0;
        if (!err) {
            timeline_open(core, config);
        }
        fwperf_unlock();
    }
    if (!err) {
        fwperf_timeline_connect(core);
    }
    fwperf_leave(core, irq);
    return err;
}

int fwperf_timeline_stop(void)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (core && fwperf_timeline_of(core)->stream.losses.running) {
        fwperf_timeline_disconnect(core);
    }
    fwperf_leave(core, irq);
    return core ? 0 : FWPERF_ERR_CORE;
}

int fwperf_timeline_stats(fwperf_timeline_stats_t *stats)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    const int err = fwperf_stream_stats_error(core, &fwperf_timeline_kind, stats);

    if (!err) {
        const fwperf_timeline_t *timeline = fwperf_timeline_of(core);
        stats->entries = timeline->entries + timeline->recent;
        stats->dropped = timeline->stream.losses.lost;
        stats->running = timeline->stream.losses.running;
        stats->frozen = timeline->stream.losses.frozen;
    }
    fwperf_leave(core, irq);
    return err;
}

#endif
