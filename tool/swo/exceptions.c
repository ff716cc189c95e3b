/* SPDX-License-Identifier: Apache-2.0 */
/* Follows the exception trace, and gives each handler the time in which it was the one running. */
#include "exceptions.h"

#include <sys/param.h>

static exception_t *running(exceptions_t *exceptions)
{
    return exceptions->depth > 0 ? &exceptions->all[exceptions_current(exceptions)] : NULL;
}

static void add_call(exception_t *exception, uint64_t cycles)
{
    exception->min = exception->calls++ == 0 ? cycles : MIN(exception->min, cycles);
    exception->max = MAX(exception->max, cycles);
    exception->cycles += cycles;
}

static void push(exceptions_t *exceptions, unsigned number, bool whole)
{
    exception_t *exception = &exceptions->all[number];

    exception->seen = true;
    exception->active = true;
    exception->whole = whole;
    exception->so_far = 0;
    exceptions->active[exceptions->depth++] = (uint16_t)number;
}

/* A packet is missing, so the running call has some of another's time, or lacks some of its own. */
static void mark_partial(exceptions_t *exceptions)
{
    if (exceptions->depth > 0) {
        running(exceptions)->whole = false;
    }
}

/* Ends the running call. Without its exit, the time at which the outer one went on is unknown. */
static void pop(exceptions_t *exceptions, bool exited)
{
    exception_t *exception = running(exceptions);
    const bool whole = exited && exception->whole;

    if (exception == exceptions->timed && !exceptions->timed_ended) {
        exceptions->timed_ended = true;
        exceptions->ended_whole = whole;
        exceptions->exited_with = exception->so_far;
    } else if (whole) {
        /* It ran only between two packets that have to share a timestamp. */
        exception->late = true;
        add_call(exception, exception->so_far);
    }
    exception->active = false;
    exceptions->depth--;
    if (!exited) {
        mark_partial(exceptions);
    }
}

/* Drops those nested in an exception, whose exits never came. All are nested in number 0. */
static void unwind_to(exceptions_t *exceptions, unsigned number)
{
    while (exceptions->depth > 0 && exceptions_current(exceptions) != number) {
        pop(exceptions, false);
    }
}

void exceptions_event(exceptions_t *exceptions, itm_action_t action, unsigned number)
{
    exception_t *exception = &exceptions->all[number];

    exceptions->traced = true;
    exceptions->changed = true;
    if (action == ITM_RETURNED_TO) {
        unwind_to(exceptions, number);
        if (number != 0 && !exception->active) {
            push(exceptions, number, false);
        }
        return;
    }
    if (exception->active) {
        unwind_to(exceptions, number);
        pop(exceptions, action == ITM_EXITED);
    } else if (action == ITM_EXITED) {
        mark_partial(exceptions);
    }
    if (action == ITM_ENTERED) {
        exceptions->entries++;
        push(exceptions, number, true);
    }
}

void exceptions_timestamp(exceptions_t *exceptions, uint32_t cycles, bool late)
{
    exception_t *before = exceptions->timed;
    exception_t *after = running(exceptions);

    late &= exceptions->changed;
    if (before != NULL) {
        exceptions->cycles += cycles;
        before->late |= late;
        if (!exceptions->timed_ended) {
            before->so_far += cycles;
        } else if (exceptions->ended_whole) {
            add_call(before, exceptions->exited_with + cycles);
        }
    }
    if (after != NULL) {
        after->late |= late;
    }
    exceptions->timed = after;
    exceptions->timed_ended = false;
    exceptions->changed = false;
}

void exceptions_forget(exceptions_t *exceptions)
{
    unwind_to(exceptions, 0);
    exceptions->timed = NULL;
}
