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
    fwperf_event_t event[FWPERF_MAX_EVENTS];
} fwperf_selection_t;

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
