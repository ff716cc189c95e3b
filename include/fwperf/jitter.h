/* SPDX-License-Identifier: Apache-2.0 */
/* For control loops and handlers: how a region's calls are spread, its worst call, and periods. */
#ifndef FWPERF_JITTER_H
#define FWPERF_JITTER_H

#include "fwperf.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Enough default buckets for any count below 2^32. */
#define FWPERF_JITTER_BUCKETS 241

/* Fields left zero mean defaults. */
typedef struct fwperf_jitter_config {
    /* The index in the selection of the event that the histogram and the worst call go by. */
    size_t index;
    /*
     * At least two, or none for no histogram. The last takes all that is beyond the others. After a
     * selection, or a reset from another core, the next 64 calls clear the array a part at a time;
     * fwperf's own readers never see what is left.
     */
    uint32_t *buckets;
    size_t bucket_count;
    /*
     * By default, the buckets hold 0 to 7 one by one, and then each an eighth of a doubling. With a
     * width, the first holds all below `low`, and the others are that wide.
     */
    uint32_t low, width;
} fwperf_jitter_config_t;

typedef struct {
    uint64_t call;                     /* from 1; 0 if there was none */
    uint64_t time;                     /* the cycle counter at its end, extended to 64 bits */
    uint64_t count[FWPERF_MAX_EVENTS]; /* by index of the selection; statuses are the region's */
} fwperf_worst_call_t;

typedef struct fwperf_jitter {
#if FWPERF_ENABLED
    void (*record_)(struct fwperf_jitter *, const fwperf_span_t *, const fwperf_region_stats_t *);
    void (*clear_)(fwperf_region_t *); /* after a reset, with interrupts as the caller had them */
    fwperf_jitter_config_t config_;
    uint32_t series_; /* of the buckets and the worst call, or 0 */
    uint32_t stale_;  /* the groups of buckets that may hold the counts of another */
    uint32_t next_group_;
    uint32_t changes_; /* of the worst call, which follows; odd while it is written */
    uint64_t call_, time_, count_;
    fwperf_span_state_t span_;
#else
    char unused_;
#endif
} fwperf_jitter_t;

#if FWPERF_ENABLED

#define fwperf_watch FWPERF_LAYOUT(fwperf_watch)

/*
 * Keeps a histogram and the worst call of `region` on this core, in `jitter` and the buckets, which
 * must last as long as the region. It resets the region there. `config` may be NULL; a NULL
 * `jitter` ends the watch.
 */
int fwperf_watch(fwperf_region_t *region, fwperf_jitter_t *jitter,
                 const fwperf_jitter_config_t *config);

/*
 * Gives a count that `parts` per 10,000 of this core's calls did not exceed (9,900 for p99): the
 * top of its bucket, or the maximum. FWPERF_ERR_NO_DATA without a histogram, or with an empty one.
 */
int fwperf_percentile(const fwperf_region_t *region, uint32_t parts, uint64_t *count);

/* FWPERF_ERR_NO_DATA if the region is not watched on this core, or has no call yet. */
int fwperf_worst_call(const fwperf_region_t *region, fwperf_worst_call_t *worst);

/*
 * Adds all that this core did since the last lap of `span` to `region`, other tasks and handlers
 * included, so that the calls are the periods from entry to entry. `span` starts zeroed, and serves
 * for nothing else. The first lap adds nothing.
 */
void fwperf_lap(fwperf_span_t *span, fwperf_region_t *region);

#else

#define fwperf_watch(...) fwperf_nothing_(0, __VA_ARGS__)
#define fwperf_percentile(...) fwperf_nothing_(FWPERF_ERR_COMPILED_OUT, __VA_ARGS__)
#define fwperf_worst_call(...) fwperf_nothing_(FWPERF_ERR_COMPILED_OUT, __VA_ARGS__)
#define fwperf_lap(...) ((void)fwperf_nothing_(0, __VA_ARGS__))

#endif

#ifdef __cplusplus
}
#endif

#endif
