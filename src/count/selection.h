/* SPDX-License-Identifier: Apache-2.0 */
/* The events that a core counts, and the slot in which each is counted. */
#ifndef FWPERF_SRC_SELECTION_H
#define FWPERF_SRC_SELECTION_H

#include "../../ports/port.h"

typedef struct fwperf_selection {
    uint32_t number;
    uint8_t count;
    uint8_t slots;
    uint8_t steady;                   /* the slots from this one on are rotated */
    uint8_t instructions;             /* the slot that counts them, or 0 */
    uint8_t place[FWPERF_MAX_EVENTS]; /* an event's slot, or the reason why it has none */
    const fwperf_event_t *event;      /* the core's list, or a constant that takes no RAM */
} fwperf_selection_t;

extern fwperf_event_t fwperf_event_lists[FWPERF_MAX_CORES][FWPERF_MAX_EVENTS];

/* Copies the selection of `core`, with its events into `events`. Another core's may come torn. */
FWPERF_INLINE void fwperf_selection_copy(fwperf_selection_t *to, fwperf_event_t *events,
                                         const fwperf_selection_t *from, unsigned core)
{
    fwperf_copy(to, from, offsetof(fwperf_selection_t, event));
    to->event = events;
    fwperf_copy(events, FWPERF_MAX_CORES > 1 ? fwperf_event_lists[core] : from->event,
                to->count * sizeof *events);
}

FWPERF_INLINE bool fwperf_is_slot(unsigned place)
{
    return place < FWPERF_REASONS_PER_STATUS;
}

FWPERF_INLINE bool fwperf_is_rotated(const fwperf_selection_t *selection, unsigned slot)
{
    return FWPERF_EVENT_COUNTERS && slot >= FWPERF_FIXED_CHANNELS && slot >= selection->steady;
}

FWPERF_INLINE bool fwperf_is_rotating(const fwperf_selection_t *selection)
{
    return FWPERF_EVENT_COUNTERS && selection->steady < selection->slots;
}

#endif
