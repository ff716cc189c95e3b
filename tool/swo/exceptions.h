/* SPDX-License-Identifier: Apache-2.0 */
/* Follows the exception trace, and gives each handler the time in which it was the one running. */
#ifndef TOOL_SWO_EXCEPTIONS_H
#define TOOL_SWO_EXCEPTIONS_H

#include "itm.h"

typedef struct exception {
    /* Of the calls seen from entry to exit, without the exceptions nested in them. */
    uint64_t calls;
    uint64_t cycles;
    uint64_t min;
    uint64_t max;
    bool late; /* the time of an entry or exit is only roughly known */
    bool seen;

    bool active;
    bool whole;      /* no packet of the active call is missing */
    uint64_t so_far; /* the active call's cycles */
} exception_t;

/* Start with all zeros. */
typedef struct exceptions {
    exception_t all[ITM_EXCEPTIONS];
    uint64_t entries; /* these two include the calls that were seen only in part */
    uint64_t cycles;
    bool traced;
    uint16_t active[ITM_EXCEPTIONS]; /* innermost last; an exception cannot pre-empt itself */
    unsigned depth;

    /* A timestamp follows the packets that it dates, so these look back to the one before. */
    exception_t *timed;   /* what ran then, or NULL */
    bool timed_ended;     /* its call has ended since */
    bool ended_whole;     /* with an exit, and no packet missing */
    uint64_t exited_with; /* the cycles that this call had by then */
    bool changed;         /* an exception packet has come since */
} exceptions_t;

void exceptions_event(exceptions_t *exceptions, itm_action_t action, unsigned number);
void exceptions_timestamp(exceptions_t *exceptions, uint32_t cycles, bool late);

/* Packets were lost, so it is no longer known what runs. */
void exceptions_forget(exceptions_t *exceptions);

/* The number of the one that runs, or 0. */
static inline unsigned exceptions_current(const exceptions_t *exceptions)
{
    return exceptions->depth > 0 ? exceptions->active[exceptions->depth - 1] : 0;
}

#endif
