/* SPDX-License-Identifier: Apache-2.0 */
/* A consistent copy of what one region, span, task or share has counted on one core. */
#ifndef FWPERF_SRC_VIEW_H
#define FWPERF_SRC_VIEW_H

#include "cpu.h"

#include "../../include/fwperf/task.h"

typedef struct fwperf_view {
    fwperf_selection_t selection;
    fwperf_event_t event[FWPERF_MAX_EVENTS]; /* what selection.event points to */
    fwperf_region_stats_t stats;             /* with no calls, its events' figures hold anything */
    const fwperf_core_t *core;
} fwperf_view_t;

/* Fills view->stats, with interrupts masked and the lock held. It may be called more than once. */
typedef void (*fwperf_viewer_t)(const void *subject, fwperf_view_t *view);

/* The viewer for a region. */
void fwperf_view_region(const void *subject, fwperf_view_t *view);

/* Fails if `core` has no selection. */
int fwperf_view_take(fwperf_view_t *view, unsigned core, fwperf_viewer_t viewer,
                     const void *subject);

void fwperf_view_result(const fwperf_view_t *view, size_t index, fwperf_result_t *result);

/* A region's elapsed time, in cycles. Only with FWPERF_ELAPSED. */
void fwperf_view_elapsed(const fwperf_view_t *view, fwperf_result_t *result);

/* One event's result on one core, or on all of them. */
int fwperf_view_one(fwperf_viewer_t viewer, const void *subject, unsigned core, size_t index,
                    fwperf_result_t *result);
#if FWPERF_SMP
int fwperf_view_sum(fwperf_viewer_t viewer, const void *subject, size_t index,
                    fwperf_result_t *result);
#else
#define fwperf_view_sum(viewer, subject, index, result) \
    fwperf_view_one(viewer, subject, 0, index, result)
#endif

/* The shares that follow those of fwperf_share_t. Captures store these values too. */
enum {
    FWPERF_SHARE_INTERRUPT = FWPERF_SHARE_TOTAL + 1,
    FWPERF_SHARE_SLEEP
};

/* Brings the calling core's running task, and its sleep, up to now. */
void fwperf_shares_refresh(void);

/* How far a walk over a core's tasks, and then its other shares, has come. It starts zeroed. */
typedef struct fwperf_share_cursor {
    uint32_t id;           /* the last task's, or the next interrupt's index */
    unsigned share;        /* 0 for a task, or else its fwperf_share_t */
    const char *interrupt; /* its name */
    unsigned number;
    _Alignas(uint32_t) char name[FWPERF_TASK_NAME_SIZE]; /* a copy: a task may be deleted */
} fwperf_share_cursor_t;

/* Views the next of them. False after the last. */
bool fwperf_shares_next(fwperf_share_cursor_t *cursor, unsigned core, fwperf_view_t *view);

/* That function, once a hook has been called; until then NULL, so that reports do not link it. */
extern bool (*fwperf_view_next_share)(fwperf_share_cursor_t *, unsigned, fwperf_view_t *);

FWPERF_INLINE void fwperf_set_reason(fwperf_result_t *result, unsigned reason)
{
    result->reason = (fwperf_reason_t)reason;
    result->status = (fwperf_status_t)(reason / FWPERF_REASONS_PER_STATUS);
}

#endif
