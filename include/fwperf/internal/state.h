/* SPDX-License-Identifier: Apache-2.0 */
/* Not API. The insides of the objects that the caller owns, here only so that they have a size. */
#ifndef FWPERF_INTERNAL_STATE_H
#define FWPERF_INTERNAL_STATE_H

#include <stdbool.h>
#include <stdint.h>

#include "target.h"

#if FWPERF_ENABLED

/*
 * The arrays below have an element per slot. A slot is a channel, except under rotation, when each
 * event that takes turns has a slot of its own.
 */
#if FWPERF_CHANNELS <= 8
typedef uint8_t fwperf_slots_t;
#elif FWPERF_CHANNELS <= 16
typedef uint16_t fwperf_slots_t;
#else
typedef uint32_t fwperf_slots_t;
#endif

/* The slots whose counts are lower bounds, and why. With no slots it has no reason. */
typedef struct fwperf_inexact {
    fwperf_slots_t slots;
    uint8_t reason;
} fwperf_inexact_t;

typedef struct fwperf_event_stats {
    uint64_t min, max; /* without `overhead` */
    uint64_t raw;
    uint64_t overhead; /* of the probes and hooks inside; if rotated, the cycles it was counted */
} fwperf_event_stats_t;

/* A region on one core. Only that core writes it. */
typedef struct fwperf_region_stats {
    uint64_t plain, nested; /* its calls, without and with other probes inside */
#if !FWPERF_ONE_COUNTER
    uint64_t hooks; /* inside its calls */
#endif
    uint32_t key; /* the selection's number, doubled; odd while the quick path may not add a call */
    uint32_t series;
    uint32_t lost;
#if FWPERF_MAX_CORES > 1
    uint32_t resets;
#endif
    fwperf_inexact_t inexact;
    uint8_t lost_reason;
    uint8_t kind; /* FWPERF_STATS_... */
#if FWPERF_ELAPSED
    fwperf_event_stats_t elapsed;
#endif
    fwperf_event_stats_t event[FWPERF_CHANNELS];
} fwperf_region_stats_t;

typedef struct fwperf_region_state {
    struct fwperf_region *next; /* in the ring of all, or NULL until it is listed */
    struct fwperf_jitter *jitter[FWPERF_MAX_CORES];
#if FWPERF_MAX_CORES > 1
    uint32_t resets;
#endif
    fwperf_region_stats_t stats[FWPERF_MAX_CORES];
} fwperf_region_state_t;

typedef struct fwperf_counts {
    uint64_t count;
    uint64_t overhead; /* as in fwperf_event_stats_t */
} fwperf_counts_t;

/* What a core has counted for one task, for its handlers, or outside both. */
typedef struct fwperf_context {
    fwperf_counts_t slot[FWPERF_CHANNELS]; /* overhead is noted only while a span is open */
    uint32_t probes;                       /* that ran while a span was open */
#if !FWPERF_ONE_COUNTER
    uint32_t hooks; /* likewise */
#endif
    uint16_t open; /* spans that have begun and not ended; it sticks at its greatest value */
    fwperf_inexact_t inexact;
#if FWPERF_MAX_CORES > 1
    uint32_t arrivals; /* from other cores */
#endif
} fwperf_context_t;

/* How often a context has run, since the selection with this number. */
typedef struct fwperf_runs {
    uint64_t switches; /* its row's calls */
    uint64_t returns;  /* hooks that handed the core to it, less `switches`, modulo 2^64 */
    uint32_t selection;
    uint32_t series;
} fwperf_runs_t;

typedef struct fwperf_task_context {
    fwperf_context_t context;
    fwperf_runs_t runs;
} fwperf_task_context_t;

typedef struct fwperf_span_state {
    /* While it is open, the context's at the begin. After the end, what the span has counted. */
    fwperf_counts_t slot[FWPERF_CHANNELS];
    uint64_t base;      /* the core's, of its total of cycles */
    uintptr_t owner;    /* the context while it is open, or else FWPERF_SPAN_... */
    uint32_t incidents; /* the core's, at the begin */
    fwperf_inexact_t inexact;
    uint16_t lost_reason;
#if !FWPERF_ONE_COUNTER
    uint32_t generation; /* the core's, as the window opened */
    uint32_t hooks;      /* like `probes` */
#endif
    uint32_t probes;                     /* the context's, and after the end those inside */
    fwperf_word_t prev[FWPERF_CHANNELS]; /* the readings that `count` was brought up to */
    uint32_t closed_at;                  /* the core's generation as the window closed */
    fwperf_window_t window;
#if FWPERF_MAX_CORES > 1
    uint32_t arrivals;
    unsigned core;
#endif
} fwperf_span_state_t;

#else

typedef struct fwperf_region_state {
    char unused;
} fwperf_region_state_t, fwperf_span_state_t, fwperf_task_context_t;

/* Stands in for every function: evaluates the arguments, as the real call would, and no more. */
FWPERF_INLINE int fwperf_nothing_(int result, ...)
{
    return result;
}

#endif

#ifdef __cplusplus
#define FWPERF_ZERO_ \
    {                \
    }
#else
#define FWPERF_ZERO_ \
    {                \
        0            \
    }
#endif

#endif
