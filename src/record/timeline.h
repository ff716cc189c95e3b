/* SPDX-License-Identifier: Apache-2.0 */
/*
 * A core's timeline, and the entries in its ring. An entry is a body, whose length follows from its
 * kind, and then a header of one word:
 *
 *     31              14 13      5 4    0
 *     | cycles since the | operand | kind |
 *     | entry before     |         |      |
 *
 * An operand that does not fit is a word of its own, before the body. The header comes last so that
 * entries can be found from the newest backwards: a flight recorder then just overwrites the oldest
 * words, whatever they are. For the same reason a switch holds both tasks' IDs, XORed.
 */
#ifndef FWPERF_SRC_TIMELINE_H
#define FWPERF_SRC_TIMELINE_H

#include "stream.h"
#include "timeline_format.h"

#include "../../include/fwperf/scheduler.h"
#include "../../include/fwperf/timeline.h"

#define FWPERF_HEADER_KINDS 32U
#define FWPERF_HEADER_OPERAND_SHIFT 5U
#define FWPERF_HEADER_WIDE 0x1FFU /* the operand that says that it has a word of its own */
#define FWPERF_HEADER_TIME_SHIFT 14U
#define FWPERF_HEADER_TIME_BITS (32U - FWPERF_HEADER_TIME_SHIFT)

/*
 * The kinds are those of timeline_format.h, with these differences. FWPERF_ENTRY_NAME and _DELETE
 * hold a task's name, since the task may be gone by the time of the drain.
 */
enum {
    FWPERF_RING_TIME = FWPERF_ENTRY_BLOCK, /* its operand is the bits that the next header lacks */
    FWPERF_RING_PREEMPTED_SPAN = FWPERF_ENTRY_SHORT_SPAN + 1, /* with the operand in its body */
    FWPERF_RING_RELEASE = FWPERF_STATE_RELEASE_,
    FWPERF_RING_BLOCK = FWPERF_STATE_BLOCK_ /* plus a fwperf_wait_t */
};

_Static_assert(FWPERF_STATE_READY_ == FWPERF_ENTRY_READY && FWPERF_STATE_HOLD_ == FWPERF_ENTRY_HOLD,
               "the hooks pass kinds of entry");

#define FWPERF_PACKED_WORDS __attribute__((packed, aligned(4)))

typedef struct FWPERF_PACKED_WORDS fwperf_wait_body {
    const void *object;
    const char *name;
} fwperf_wait_body_t;

typedef struct FWPERF_PACKED_WORDS fwperf_mark_body {
    const char *name;
    uintptr_t value; /* a marker's, or a short span's duration */
    uint32_t uncounted;
} fwperf_mark_body_t;

/* Where only cycles can be counted, a timeline has them and no other event. */
#define FWPERF_TIMELINE_EVENTS (FWPERF_CHANNELS > 1 ? FWPERF_MAX_EVENTS : 1)

/* An entry has as much of its body as its kind needs. */
typedef union fwperf_body {
    fwperf_wait_body_t wait;
    fwperf_mark_body_t mark;
    struct FWPERF_PACKED_WORDS {
        const char *name;
        /* The duration, the counts of the events that there are, and a byte for each one's reason.
         */
        uint64_t number[1 + FWPERF_TIMELINE_EVENTS + (FWPERF_TIMELINE_EVENTS + 7) / 8];
    } span;
    uint64_t number[FWPERF_TIMELINE_EVENTS]; /* a switch's running values, or a sleep's length */
    char name[FWPERF_TASK_NAME_SIZE];
} fwperf_body_t;

/* Times in the ring are counts of the cycle counter, which may run divided. */
typedef struct fwperf_timeline {
    uint8_t words[FWPERF_HEADER_KINDS]; /* in the body of each kind */
    uint64_t entries;
    uint64_t time;      /* of the last entry */
    uint32_t recent;    /* entries that `entries` lacks: no more than a lap of the ring */
    uintptr_t stop;     /* an entry that reaches this address may wrap, or find no room */
    uint32_t task;      /* the ID of the one that runs */
    uint32_t missed;    /* the operands of the switches that were dropped, XORed */
    uint32_t incidents; /* the core's, as of the last look at them */
    bool dropping;
    fwperf_stream_t stream;
    fwperf_timeline_config_t config;
    const char *region_name; /* the region may be gone by the time of the drain */

    /* Where the drains have come to. */
    uint32_t drained_task;
    uint64_t drained_time;
    uint64_t written_time; /* the same, as of the last entry that the capture has */
    bool overwritten;      /* those are yet to be found, from the newest entry backwards */

    bool cycles_only; /* times then say all that a switch's counts would */
    bool selected;    /* the selection has the timeline's events */
    uint8_t events;
    uint8_t reason[FWPERF_TIMELINE_EVENTS]; /* the worst so far */
    fwperf_event_t event[FWPERF_TIMELINE_EVENTS];
} fwperf_timeline_t;

extern fwperf_timeline_t fwperf_timelines[FWPERF_MAX_CORES];
extern const fwperf_stream_kind_t fwperf_timeline_kind;

FWPERF_INLINE fwperf_timeline_t *fwperf_timeline_of(const fwperf_core_t *core)
{
    fwperf_timeline_t *timeline = &fwperf_timelines[fwperf_index_of(core)];

    FWPERF_ANCHOR(timeline);
    return timeline;
}

FWPERF_INLINE unsigned fwperf_timeline_events(const fwperf_timeline_t *timeline)
{
    return FWPERF_CHANNELS > 1 ? timeline->events : 1;
}

FWPERF_INLINE uint8_t *fwperf_body_reasons(const fwperf_timeline_t *timeline, fwperf_body_t *body)
{
    return (uint8_t *)body + offsetof(fwperf_body_t, span.number) +
           (1 + fwperf_timeline_events(timeline)) * sizeof(uint64_t);
}

/* ---- timeline_events.c. Interrupts are masked. ----------------------------------------------- */

/* Has the core's events recorded in its timeline, which is open, or stops that timeline. */
void fwperf_timeline_connect(fwperf_core_t *core);
void fwperf_timeline_disconnect(fwperf_core_t *core);

/* ---- timeline_ring.c: the calling core's timeline, which runs. Interrupts are masked. -------- */

/* The words that an entry may need beside its body: its own, a gap's and a long time's. */
#define FWPERF_ENTRY_EXTRA_WORDS 6U

/* Adds an entry that happened `ahead` counts after the core's last update, or drops it. */
void fwperf_timeline_add(unsigned kind, uint32_t operand, const void *body, uint32_t ahead);
void fwperf_timeline_drop(fwperf_timeline_t *timeline, unsigned kind, uint32_t operand);

/* The same for an entry that fwperf_timeline_stats does not count. False if it was dropped. */
bool fwperf_timeline_note(unsigned kind, uint32_t operand, const void *body);

/* Leaves the ring to the drain. */
void fwperf_timeline_close(fwperf_timeline_t *timeline);

#endif
