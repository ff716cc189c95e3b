/* SPDX-License-Identifier: Apache-2.0 */
/* Puts a timeline's entries into its ring: see timeline.h. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "timeline.h"

/* What a flight recorder may write before it next looks for room. */
#define ENTRY_ENDLESS_ROOM (UINT32_C(1) << 30)

/* Only the low bits of `cycles` are kept. */
FWPERF_INLINE uint32_t entry_header(unsigned kind, uint32_t operand, uint32_t cycles)
{
    return kind | operand << FWPERF_HEADER_OPERAND_SHIFT | cycles << FWPERF_HEADER_TIME_SHIFT;
}

static void entry_put(fwperf_timeline_t *timeline, unsigned kind, uint32_t operand,
                      const void *body, uint32_t cycles)
{
    fwperf_ring_t *ring = &timeline->stream.ring;

    if (operand >= FWPERF_HEADER_WIDE) {
        (void)fwperf_ring_put(ring, operand);
        operand = FWPERF_HEADER_WIDE;
    }
    fwperf_ring_put_words(ring, body, timeline->words[kind]);
    (void)fwperf_ring_put(ring, entry_header(kind, operand, cycles));
    fwperf_ring_commit(ring);
}

FWPERF_INLINE fwperf_core_t *entry_core(void)
{
    return &fwperf_cores[FWPERF_SMP ? fwperf_core_index() : 0];
}

void fwperf_timeline_drop(fwperf_timeline_t *timeline, unsigned kind, uint32_t operand)
{
    timeline->entries++;
    timeline->stream.losses.lost++;
    timeline->dropping = true;
    timeline->stop = 0;
    timeline->missed ^= kind == FWPERF_ENTRY_SWITCH ? operand : 0;
}

/* It also records what a header cannot hold: a long time, a gap and a wide operand. */
static FWPERF_NOINLINE void entry_add_slowly(unsigned kind, uint32_t operand, const void *body,
                                             uint32_t ahead)
{
    const fwperf_core_t *core = entry_core();
    fwperf_timeline_t *timeline = fwperf_timeline_of(core);
    fwperf_ring_t *ring = &timeline->stream.ring;
    /* A span's end may have been read just before the last entry was made. */
    uint64_t cycles = fwperf_less(fwperf_total(core, 0) + ahead, timeline->time);

    timeline->entries += timeline->recent;
    timeline->recent = 0;
    do {
        if (timeline->stream.losses.held) {
            ring->limit = ring->written + ENTRY_ENDLESS_ROOM;
        }
        if (fwperf_ring_room(ring) < timeline->words[kind] + FWPERF_ENTRY_EXTRA_WORDS) {
            fwperf_timeline_drop(timeline, kind, operand);
            return;
        }
        const uint64_t high = cycles >> FWPERF_HEADER_TIME_BITS;
        const uint32_t part = high < UINT32_MAX ? (uint32_t)high : UINT32_MAX;
        if (part) {
            entry_put(timeline, FWPERF_RING_TIME, part, NULL, 0);
            timeline->time += (uint64_t)part << FWPERF_HEADER_TIME_BITS;
            cycles -= (uint64_t)part << FWPERF_HEADER_TIME_BITS;
        }
    } while (cycles >> FWPERF_HEADER_TIME_BITS);

    timeline->time += cycles;
    if (timeline->dropping) {
        entry_put(timeline, FWPERF_ENTRY_GAP, timeline->missed, NULL, (uint32_t)cycles);
        cycles = timeline->missed = timeline->dropping = false;
    }
    entry_put(timeline, kind, operand, body, (uint32_t)cycles);
    timeline->recent++;

    const uint32_t room = fwperf_ring_room(ring);
    const uint32_t to_end = (uint32_t)(ring->end - ring->head) - 1;
    timeline->stop = (uintptr_t)(ring->head + (room < to_end ? room : to_end));
}

void fwperf_timeline_add(unsigned kind, uint32_t operand, const void *body, uint32_t ahead)
{
    const fwperf_core_t *core = entry_core();
    fwperf_timeline_t *timeline = fwperf_timeline_of(core);
    fwperf_ring_t *ring = &timeline->stream.ring;
    const uint64_t time = fwperf_total(core, 0) + ahead;
    const uint64_t cycles = time - timeline->time;
    const uint32_t words = timeline->words[kind];
    fwperf_cell_t *head = ring->head;

    if (FWPERF_UNLIKELY(cycles >= UINT32_C(1) << FWPERF_HEADER_TIME_BITS ||
                        operand >= FWPERF_HEADER_WIDE ||
                        (uintptr_t)head + words * sizeof *head >= timeline->stop)) {
        entry_add_slowly(kind, operand, body, ahead);
        return;
    }
    timeline->time = time;
    timeline->recent++;
    fwperf_cell_t *last = head + words;
    *last = entry_header(kind, operand, (uint32_t)cycles);
    ring->head = last + 1;
    /* Volatile, or the compiler would call memcpy. */
    for (const volatile fwperf_cell_t *from = body; head != last;) {
        *head++ = *from++;
    }
    fwperf_ring_fence();
    ring->written += words + 1;
}

bool fwperf_timeline_note(unsigned kind, uint32_t operand, const void *body)
{
    fwperf_timeline_t *timeline = fwperf_timeline_of(entry_core());

    fwperf_timeline_add(kind, operand, body, 0);
    timeline->entries--;
    timeline->stream.losses.lost -= timeline->dropping;
    return !timeline->dropping;
}

void fwperf_timeline_close(fwperf_timeline_t *timeline)
{
    fwperf_ring_t *ring = &timeline->stream.ring;

    if (timeline->stream.losses.held) {
        /* After 2^32 words the count may be too low, and the drain then gives fewer entries. */
        const uint32_t kept = ring->written < ring->capacity ? ring->written : ring->capacity;

        ring->tail = ring->head;
        fwperf_ring_skip(ring, ring->capacity - kept);
        ring->read = ring->written - kept;
        timeline->overwritten = true;
    }
    timeline->stream.losses.running = timeline->stream.losses.held = false;
}

#endif
