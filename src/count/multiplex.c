/* SPDX-License-Identifier: Apache-2.0 */
/* More events than counters: they take turns, and their counts are scaled up. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "span.h"

typedef struct rotate_state {
    uint64_t time_running[FWPERF_CHANNELS]; /* each slot's, in all contexts */
    uint8_t slot[FWPERF_CHANNELS];          /* each channel's; FWPERF_NO_COUNTER if it idles */
    uint8_t turn;                           /* the rotated slot that is next in line */
    uint8_t next_channel;                   /* the one that will take it */
} rotate_state_t;

static rotate_state_t rotate_states[FWPERF_MAX_CORES];

static bool rotate_program(fwperf_core_t *core, unsigned channel, unsigned slot)
{
    const fwperf_selection_t *selection = &core->selection;
    fwperf_port_t *port = fwperf_port_of(core);
    unsigned index = 0;
    uint32_t counters;

    while (selection->place[index] != slot) {
        index++;
    }
    return fwperf_family_counters_for(port, selection->event[index], &counters) == 0 &&
           (counters >> port->channel[channel].counter & 1) &&
           fwperf_channel_program(port, channel, selection->event[index]);
}

/*
 * Gives the counter that has had its event longest the next event in line. A counter that cannot
 * count the event idles for that turn.
 */
static void rotate_turn(fwperf_core_t *core)
{
    rotate_state_t *state = &rotate_states[fwperf_index_of(core)];
    fwperf_port_t *port = fwperf_port_of(core);
    const unsigned steady = core->selection.steady;
    const unsigned channel = steady + state->next_channel;
    const unsigned slot = steady + state->turn;
    fwperf_wide_t now[FWPERF_CHANNELS];

    if (channel >= FWPERF_CHANNELS) {
        return;
    }
    state->slot[channel] =
        (uint8_t)(rotate_program(core, channel, slot) ? slot : FWPERF_NO_COUNTER);
    state->next_channel = channel + 1 < port->channel_count ? state->next_channel + 1 : 0;
    state->turn = slot + 1 < core->selection.slots ? state->turn + 1 : 0;

    /* What it counted since the update was the event before. */
    fwperf_port_read(port, now);
    if (now[channel] > core->prev[channel]) {
        fwperf_update_skip(core, channel, now[channel]);
    }
}

static void rotate_start(fwperf_core_t *core, fwperf_irq_t irq)
{
    rotate_state_t *state = &rotate_states[fwperf_index_of(core)];

    if (core->state == FWPERF_STATE_IDLE) {
        state->turn = state->next_channel = 0;
    }
    for (unsigned left = fwperf_port_of(core)->channel_count - core->selection.steady; left;
         left--) {
        fwperf_port_pause(irq);
        rotate_turn(core);
    }
}

/* Adds a channel's count, and the cycles that it took, to the slot that has the channel. */
static void rotate_charge(fwperf_core_t *core, unsigned channel, uint64_t count, uint64_t cycles,
                          unsigned reason)
{
    rotate_state_t *state = &rotate_states[fwperf_index_of(core)];
    const unsigned slot = state->slot[channel];

    if (slot < FWPERF_CHANNELS) {
        state->time_running[slot] += cycles;
        core->context->slot[slot].overhead += cycles;
        fwperf_update_add(core, slot, count, reason);
    }
}

/* An `undisturbed` span saw one turn. If short, it counts its window alone, not up to the updates.
 */
static void rotate_take(const fwperf_core_t *core, fwperf_span_state_t *span, bool undisturbed)
{
    const rotate_state_t *state = &rotate_states[fwperf_index_of(core)];
    const fwperf_port_t *port = fwperf_port_of(core);
    const fwperf_window_t *window = &span->window;
    const unsigned steady = core->selection.steady;

    for (unsigned slot = steady; slot < FWPERF_CHANNELS && slot < core->selection.slots; slot++) {
        const fwperf_counts_t *now = &core->context->slot[slot];

        span->slot[slot].count = now->count - span->slot[slot].count;
        span->slot[slot].overhead = now->overhead - span->slot[slot].overhead;
    }
    if (!undisturbed || fwperf_span_elapsed(core, span) > fwperf_short_limit(port)) {
        return;
    }
    for (unsigned channel = steady; channel < FWPERF_CHANNELS && channel < port->channel_count;
         channel++) {
        const unsigned slot = state->slot[channel];
        if (slot < FWPERF_CHANNELS) {
            span->slot[slot].count =
                fwperf_short_count(channel, window->begin[channel], window->end[channel]);
            span->slot[slot].overhead = fwperf_short_count(0, window->begin[0], window->end[0]);
        }
    }
}

static uint64_t rotate_time_running(const fwperf_core_t *core, unsigned slot)
{
    return rotate_states[fwperf_index_of(core)].time_running[slot];
}

/* value * times / over, to about nine digits, with no product past 64 bits. */
static uint64_t rotate_scale(uint64_t value, uint64_t times, uint64_t over)
{
    if (!over) {
        return 0;
    }
    const uint64_t whole = value * (times / over);
    for (times %= over; over > UINT32_MAX; over >>= 1) {
        times >>= 1;
    }
    return whole + value / over * times + value % over * times / over;
}

/* The minimum and maximum are of the calls that saw the event, each scaled up. */
static void rotate_add(const fwperf_core_t *core, fwperf_region_stats_t *stats,
                       const fwperf_span_state_t *span)
{
    for (unsigned slot = core->selection.steady;
         slot < FWPERF_CHANNELS && slot < core->selection.slots; slot++) {
        const fwperf_counts_t *counts = &span->slot[slot];
        fwperf_event_stats_t *event = &stats->event[slot];
        const uint64_t count = rotate_scale(counts->count, span->slot[0].count, counts->overhead);

        if (counts->overhead) {
            event->min = count < event->min ? count : event->min;
            event->max = count > event->max ? count : event->max;
        }
        event->raw += counts->count;
        event->overhead += counts->overhead;
    }
}

static unsigned rotate_estimate(const fwperf_region_stats_t *stats, unsigned slot,
                                fwperf_result_t *result)
{
    const fwperf_event_stats_t *event = &stats->event[slot];
    const uint64_t time_running = event->overhead;
    const uint64_t cycles = stats->event[0].raw;
    const uint64_t coverage = rotate_scale(FWPERF_100_PERCENT, time_running, cycles);
    const unsigned reason = fwperf_inexact_reason(&stats->inexact, 0);

    if (time_running == 0) {
        return FWPERF_REASON_UNSCHEDULED;
    }
    result->raw = event->raw;
    result->total = rotate_scale(event->raw, cycles, time_running);
    result->min = event->min;
    result->max = event->max;
    result->coverage = coverage < FWPERF_100_PERCENT ? (uint32_t)coverage : FWPERF_100_PERCENT;
    return reason ? reason : FWPERF_REASON_ROTATED;
}

const fwperf_policy_t fwperf_rotate_ = {
    .start = rotate_start,
    .turn = rotate_turn,
    .charge = rotate_charge,
    .take = rotate_take,
    .add = rotate_add,
    .time_running = rotate_time_running,
    .scale = rotate_scale,
    .estimate = rotate_estimate,
};

#endif
