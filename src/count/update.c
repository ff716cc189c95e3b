/* SPDX-License-Identifier: Apache-2.0 */
/* The update in full: decides how often each counter can have wrapped since its last reading. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "update.h"

/* A handler that finds the counter past this fraction of its range has been held off too long. */
#define UPDATE_LATE_FRACTION 4U

/* In place of a bound on the events' counts: there is no cycle counter, or its count is unsure. */
#define UPDATE_NO_CYCLES UINT64_MAX
#define UPDATE_NO_BOUND (UINT64_MAX - 1)

/* What is known of the time since the last update. */
typedef struct update_interval {
    uint64_t most;  /* that an event counter can have counted, going by the cycles */
    uint32_t flags; /* the channels that flagged an overflow */
    bool prompt;    /* the overflow interrupt is wired, and nothing is known to have held it off */
} update_interval_t;

/*
 * A cycle counter with no flag that reads lower than before has wrapped, or has been written to, as
 * many delay routines do. A wrap leaves it about as far from the last reading as ticks are apart.
 * Otherwise, all that is certain is that it has counted up from 0.
 */
static unsigned update_went_back(const fwperf_core_t *core, fwperf_wide_t now, uint64_t *step)
{
    if (core->ticking && *step / 2 <= core->longest_tick) {
        return FWPERF_REASON_NONE;
    }
    *step = *step < now ? *step : now;
    return fwperf_went_back(core);
}

/* Gives a channel's count up to `now`, and says why it is not exact, if so. */
static unsigned update_count_wraps(const fwperf_core_t *core, const update_interval_t *interval,
                                   unsigned channel, fwperf_wide_t now, uint64_t *step)
{
    const fwperf_port_t *port = fwperf_port_of(core);
    const unsigned width = FWPERF_PORT_FLAGS ? port->channel[channel].width : 32;
    const fwperf_wide_t mask = fwperf_wide_mask(width);
    const bool back = (now & mask) < (core->prev[channel] & mask);
    const bool flagged = FWPERF_PORT_FLAGS && (interval->flags >> channel & 1);

    *step = (now - core->prev[channel]) & mask;
    if (width == 64 || (!flagged && fwperf_port_flags_wraps(port, channel))) {
        return back ? FWPERF_REASON_STOPPED : FWPERF_REASON_NONE;
    }
    if (channel == 0 && !flagged) {
        if (back && !fwperf_port_counts_periods(port)) {
            return update_went_back(core, now & mask, step);
        }
        /* Past 32 bits, only a step that leaves the upper half as it was can show this. */
        const bool behind = fwperf_is_behind(core, now) && *step <= (uint32_t)now;
        return behind ? fwperf_went_back(core) : FWPERF_REASON_NONE;
    }
    /* A flag, and yet no lower value: it has been all the way round, if there was time for that. */
    const bool round = flagged && !back && interval->most > mask;
    if (round) {
        *step += (uint64_t)mask + 1;
    }
    if (flagged && interval->prompt && (now & mask) <= mask / UPDATE_LATE_FRACTION) {
        return FWPERF_REASON_NONE;
    }
    if (interval->most == UPDATE_NO_CYCLES ? core->ticking && !round
                                           : interval->most <= *step + mask) {
        return FWPERF_REASON_NONE;
    }
    return core->ticking || interval->prompt ? FWPERF_REASON_LATE : FWPERF_REASON_WRAPPED;
}

/* Reads the channels, and returns the flags of just the wraps that the values have passed. */
static uint32_t update_read(fwperf_port_t *port, fwperf_wide_t *values)
{
    uint32_t flags = 0;
    uint32_t more = FWPERF_PORT_FLAGS ? fwperf_port_take_wraps(port) : 0;

    do {
        flags |= more;
        fwperf_port_read(port, values);
        more = FWPERF_PORT_FLAGS ? fwperf_port_take_wraps(port) : 0;
    } while (more);
    return flags;
}

FWPERF_NOINLINE bool fwperf_update_slowly(fwperf_core_t *core, bool hindered)
{
    fwperf_port_t *port = fwperf_port_of(core);
    fwperf_wide_t now[FWPERF_CHANNELS];
    uint64_t cycles = 0;

    if (!fwperf_channels_live(core)) {
        return false;
    }
    update_interval_t interval = {UPDATE_NO_CYCLES, update_read(port, now),
                                  core->wired && !hindered};
    const unsigned health = fwperf_port_check(port);

    fwperf_next_generation(core);
    FWPERF_FOR_SLOTS (channel, port->channel_count) {
        uint64_t step;
        unsigned reason = update_count_wraps(core, &interval, channel, now[channel], &step);

        reason = health > reason ? health : reason;
        if (reason >= FWPERF_REASON_NO_CALLS) {
            fwperf_channels_recover(core, (fwperf_reason_t)reason);
            return false;
        }
        if (channel == 0 && port->channel[0].counter != FWPERF_NO_COUNTER) {
            const uint64_t most = fwperf_cycles_of(core, step + fwperf_is_divided(port));
            interval.most = reason ? UPDATE_NO_BOUND : most * FWPERF_PORT_MAX_RATE;
            cycles = step;
        }
        fwperf_update_skip(core, channel, now[channel]);
        if (FWPERF_UNLIKELY(fwperf_is_rotated(&core->selection, channel))) {
            core->policy->charge(core, channel, step, cycles, reason);
        } else {
            fwperf_update_add(core, channel, step, reason);
        }
    }
#if !FWPERF_ONE_COUNTER
    core->begun_at = 0;
#endif
    return true;
}

void fwperf_update_restart(fwperf_core_t *core, uint32_t limit)
{
    fwperf_port_t *port = fwperf_port_of(core);
    fwperf_wide_t now[FWPERF_CHANNELS];

    fwperf_core_set_limit(core, limit);
    core->state = FWPERF_STATE_RUNNING;
    (void)update_read(port, now);
    FWPERF_FOR_SLOTS (channel, port->channel_count) {
        fwperf_update_skip(core, channel, now[channel]);
    }
    core->ticked_at = (uint32_t)core->prev[0];
#if !FWPERF_ONE_COUNTER
    core->begun_at = 0;
#endif
}

FWPERF_NOINLINE bool fwperf_try_update_quickly(fwperf_core_t *core)
{
    fwperf_window_t now;

    return fwperf_read_if_recent(core, &now) && fwperf_update_to(core, &now);
}

FWPERF_NOINLINE bool fwperf_update(fwperf_core_t *core)
{
    return fwperf_try_update_quickly(core) || fwperf_update_slowly(core, false);
}

void fwperf_overhead_end(fwperf_core_t *core, fwperf_window_t *window)
{
    fwperf_counts_t *counts = core->context->slot;
    const unsigned slots = core->selection.steady;

    /* A window that has closed and not yet ended must see a new generation. */
    if (FWPERF_ONE_COUNTER && fwperf_try_update_quickly(core)) {
        window->end[0] = (fwperf_word_t)core->prev[0];
    } else {
        fwperf_port_close(fwperf_port_of(core), window);
    }
    fwperf_next_generation(core);
    FWPERF_FOR_SLOTS (slot, slots) {
        /* Sixteen bits hold any such work, and every counter has as many. */
        const uint16_t measured = (uint16_t)(window->end[slot] - window->begin[slot]);
        fwperf_add(&counts[slot].overhead, (uint32_t)measured + core->cost[FWPERF_COST_END][slot]);
    }
}

#endif
