/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The update: it reads the channels, and adds each one's difference from its last reading to the
 * running context. Ticks, overflows, switches and spans all use it. Interrupts are masked.
 */
#ifndef FWPERF_SRC_UPDATE_H
#define FWPERF_SRC_UPDATE_H

#include "channels.h"

/*
 * Whether the last update is so recent that every channel's count since then is short, and nothing
 * has befallen the counters. `cycles` is a reading of the cycle counter, made since the update.
 */
FWPERF_INLINE bool fwperf_is_recent(const fwperf_core_t *core, fwperf_word_t cycles)
{
    const uint32_t limit = core->limit;
    return limit && fwperf_port_recent(fwperf_port_of(core), core->prev[0], cycles, limit);
}

/* Whether the cycle counter is below a begin's reading, though perhaps not below the update's. */
#if !FWPERF_ONE_COUNTER && FWPERF_PORT_UNFLAGGED_CYCLES
#define fwperf_is_behind(core, cycles) ((uint32_t)(cycles) < (core)->begun_at)
#else
#define fwperf_is_behind(core, cycles) false
#endif

/* Reads the channels into `now->end`, if no wrap can have gone uncounted since the last update. */
FWPERF_INLINE bool fwperf_read_if_recent(const fwperf_core_t *core, fwperf_window_t *now)
{
    fwperf_port_t *port = fwperf_port_of(core);
    const uint32_t limit = core->limit;

    if (FWPERF_UNLIKELY(!limit)) {
        return false;
    }
#if FWPERF_ONE_COUNTER
    return fwperf_port_read(port, now->end);
#else
    /* Where the port chains, flags do for whole readings what the limit does for short ones. */
#if FWPERF_PORT_CHAINS
    fwperf_port_read(port, now->end);
#else
    fwperf_port_close(port, now);
#endif
    return fwperf_port_recent(port, core->prev[0], now->end[0],
                              FWPERF_PORT_CHAINS ? INT32_MAX : limit) &&
           !fwperf_is_behind(core, now->end[0]);
#endif
}

/* Counts up to such readings. It gives up, perhaps part way, at a channel that has gone down. */
FWPERF_INLINE bool fwperf_update_to(fwperf_core_t *core, const fwperf_window_t *now)
{
    fwperf_counts_t *counts = core->context->slot;
    const unsigned channels = fwperf_port_of(core)->channel_count;

    FWPERF_UNROLL_SLOTS (channel, channels) {
        const fwperf_word_t word = now->end[channel];
        uint32_t step;

        if (FWPERF_UNLIKELY(
                __builtin_sub_overflow((uint32_t)word, (uint32_t)core->prev[channel], &step))) {
            return false;
        }
        core->prev[channel] = (fwperf_wide_t)fwperf_with_word(core->prev[channel], word);
        fwperf_add_word(&counts[channel].count, step);
    }
    fwperf_next_generation(core);
    return true;
}

/* fwperf_read_if_recent for hooks. With one channel, it takes only the port's usual case. */
FWPERF_INLINE bool fwperf_read_quickly(const fwperf_core_t *core, fwperf_window_t *now)
{
#if FWPERF_ONE_COUNTER && !FWPERF_SMALL
    return fwperf_port_try_read(fwperf_port_of(core), core->limit, now->end);
#else
    return fwperf_read_if_recent(core, now);
#endif
}

/* The update for when no wrap needs counting. If it gives up, another must follow. */
FWPERF_INLINE bool fwperf_update_quickly(fwperf_core_t *core)
{
    fwperf_window_t now;

    return FWPERF_LIKELY(fwperf_read_quickly(core, &now)) && fwperf_update_to(core, &now);
}

/* Takes `now` as a channel's last reading, and counts nothing for the way there. */
FWPERF_INLINE void fwperf_update_skip(fwperf_core_t *core, unsigned channel, fwperf_wide_t now)
{
    core->base[channel] = core->base[channel] + (uint32_t)core->prev[channel] - (uint32_t)now;
    core->prev[channel] = now;
}

/* Adds to the total and to the running context. With a `reason`, the count is a lower bound. */
FWPERF_INLINE void fwperf_update_add(fwperf_core_t *core, unsigned slot, uint64_t count,
                                     unsigned reason)
{
    core->base[slot] += count;
    fwperf_add(&core->context->slot[slot].count, count);
    if (FWPERF_UNLIKELY(reason)) {
        fwperf_core_undercount(core, FWPERF_PMU_BIT(slot), reason);
    }
}

/* Why a count is a lower bound, if its counter reads lower than a wrap is known to explain. */
FWPERF_INLINE unsigned fwperf_went_back(const fwperf_core_t *core)
{
    return core->ticking ? FWPERF_REASON_JUMPED : FWPERF_REASON_WRAPPED;
}

/* Counts from the channels as they are now, without counting how they got there. */
void fwperf_update_restart(fwperf_core_t *core, uint32_t limit);

/* fwperf_update_quickly as a call, which also takes the unusual cases of one channel. */
bool fwperf_try_update_quickly(fwperf_core_t *core);

/*
 * The update for any case. False if the core is not counting, or its counters had stopped.
 * `hindered` says that the overflow interrupt may have been held off for long.
 */
bool fwperf_update_slowly(fwperf_core_t *core, bool hindered);

/* The one, or else the other. */
bool fwperf_update(fwperf_core_t *core);

/* The same, for hooks. */
FWPERF_INLINE bool fwperf_update_inline(fwperf_core_t *core)
{
    if (FWPERF_SMALL) {
        return fwperf_update(core);
    }
    return FWPERF_LIKELY(fwperf_update_quickly(core)) ||
           (FWPERF_ONE_COUNTER && fwperf_try_update_quickly(core)) ||
           fwperf_update_slowly(core, false);
}

/* The context's open spans leave out a calibrated cost. */
FWPERF_INLINE void fwperf_overhead_add(const fwperf_core_t *core, fwperf_context_t *context,
                                       fwperf_cost_t cost)
{
    const unsigned slots = core->selection.steady;

    FWPERF_FOR_SLOTS (slot, slots) {
        fwperf_add(&context->slot[slot].overhead, core->cost[cost][slot]);
    }
}

/* After an update, charges `next` from that reading on. */
FWPERF_INLINE void fwperf_hand_over(fwperf_core_t *core, fwperf_context_t *next)
{
    core->context = next;
    /* A hook reads the counters first, so its cost falls to the context that it enters. */
    if (next->open) {
        fwperf_overhead_add(core, next, FWPERF_COST_HOOK);
#if !FWPERF_ONE_COUNTER
        next->hooks++;
#endif
    }
}

/*
 * For work of the library's own that has no calibrated cost: the running context's open spans
 * leave out what is counted from the first of these to the second, and the measuring itself at the
 * cost that it has in an end.
 */
FWPERF_INLINE void fwperf_overhead_begin(const fwperf_core_t *core, fwperf_window_t *window)
{
#if !FWPERF_ONE_COUNTER
    fwperf_port_open(fwperf_port_of(core), window, fwperf_port_mask());
#else
    (void)fwperf_port_read(fwperf_port_of(core), window->begin);
#endif
}

void fwperf_overhead_end(fwperf_core_t *core, fwperf_window_t *window);

/* What fwperf_on_overflow does for the channels. The caller has masked, and this restores `irq`. */
void fwperf_serve_overflow(fwperf_irq_t irq);

#endif
