/* SPDX-License-Identifier: Apache-2.0 */
/* The counters behind a selection. Interrupts are masked in all of this. */
#ifndef FWPERF_SRC_CHANNELS_H
#define FWPERF_SRC_CHANNELS_H

#include "cpu.h"

/* As many bits as the window holds of every event counter. */
#define FWPERF_SHORT_MAX \
    (FWPERF_PORT == FWPERF_PORT_CORTEX_M && FWPERF_EVENT_COUNTERS ? UINT16_MAX : UINT32_MAX)

/* A channel's count between two words of a window, if that is known to be short. */
FWPERF_INLINE uint32_t fwperf_short_count(unsigned channel, fwperf_word_t from, fwperf_word_t to)
{
    return (uint32_t)(to - from) & (channel ? FWPERF_SHORT_MAX : UINT32_MAX);
}

/* The same over any distance that the window's word can hold. */
FWPERF_INLINE fwperf_word_t fwperf_word_count(const fwperf_port_t *port, unsigned channel,
                                              fwperf_word_t from, fwperf_word_t to)
{
    const unsigned above = 8 * sizeof to - fwperf_port_word_width(port, channel);
    return (to - from) << above >> above;
}

/* The most cycles in which every channel's count is short, or 0 if nothing can tell. One channel
 * needs no such limit, and has the port's source in its place. */
uint32_t fwperf_short_limit(const fwperf_port_t *port);

/* What the selection in effect does with its channels. So only a list links event counters' code.
 */
typedef struct fwperf_channel_ops {
    void (*attach)(fwperf_port_t *port);
    void (*program)(fwperf_core_t *core, fwperf_irq_t irq); /* these two may be NULL */
    void (*stop)(fwperf_port_t *port);
} fwperf_channel_ops_t;

/* NULL before the first selection, and without FWPERF_EVENT_COUNTERS. All cores' are the same. */
extern const fwperf_channel_ops_t *fwperf_channel_ops;
extern const fwperf_channel_ops_t fwperf_list_ops;

/* Programs the selection's counters, and counts from here. It lets interrupts in, as `irq` does. */
void fwperf_channels_start(fwperf_core_t *core, fwperf_irq_t irq);

FWPERF_INLINE void fwperf_channels_stop(fwperf_port_t *port)
{
    if (FWPERF_EVENT_COUNTERS && fwperf_channel_ops && fwperf_channel_ops->stop) {
        fwperf_channel_ops->stop(port);
    }
}

/* For a channel that is not a fixed one. */
bool fwperf_channel_program(fwperf_port_t *port, unsigned index, fwperf_event_t event);

/* The counters of channels `first` and up. */
uint32_t fwperf_channels_used(const fwperf_port_t *port, unsigned first);

/* Whether the core is counting. If its counters were disturbed, it goes on with those intact. */
bool fwperf_channels_live(fwperf_core_t *core);

/* For counters that have stopped: open spans are lost, and counting starts again. */
void fwperf_channels_recover(fwperf_core_t *core, fwperf_reason_t reason);

FWPERF_INLINE void fwperf_tell_power(fwperf_core_t *core)
{
    if (core->callbacks && core->callbacks->on_power) {
        core->callbacks->on_power(core);
    }
}

#endif
