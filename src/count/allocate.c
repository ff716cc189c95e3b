/* SPDX-License-Identifier: Apache-2.0 */
/* Gives each event of a list a counter, or the reason why it has none. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "select.h"

#define ALLOCATE_EVEN_BITS UINT32_C(0x55555555)

/* This plus an earlier event's index is the place of one that shares its counter. */
#define ALLOCATE_SHARED 224U

static int allocate_population(uint32_t bits)
{
    int count = 0;
    for (; bits; bits &= bits - 1) {
        count++;
    }
    return count;
}

/* Without an instruction for it, the builtin would link a table. */
static unsigned allocate_lowest(uint32_t bits)
{
    unsigned lowest = 0;
    for (; !(bits & 1); bits >>= 1) {
        lowest++;
    }
    return lowest;
}

/* The lower counter of each pair among `counters` that can be chained. */
static uint32_t allocate_pairs(uint32_t counters)
{
    return counters & counters >> 1 & ALLOCATE_EVEN_BITS;
}

uint32_t fwperf_usable_counters(const fwperf_core_t *core)
{
    const fwperf_port_t *port = fwperf_port_of(core);
    const uint32_t taken = port->reserved | FWPERF_CYCLE_BIT | FWPERF_MINSTRET_BIT;
    return !FWPERF_EVENT_COUNTERS || port->info.event_reason
               ? 0
               : port->info.counters & ~(taken | (core->callbacks ? core->callbacks->lent : 0));
}

/* An event's fixed channel; or the reason why it can have no counter; or NO_ROOM, for now. */
static unsigned allocate_classify(const fwperf_port_t *port, uint32_t free, fwperf_event_t event,
                                  uint32_t *counters)
{
    const int err = fwperf_family_counters_for(port, event, counters);

    if (err) {
        return err == FWPERF_ERR_NO_FILTER ? FWPERF_REASON_NO_FILTER : FWPERF_REASON_NO_EVENT;
    }
    const uint32_t fixed = *counters & fwperf_fixed_counters(port);
    if (fixed) {
        return !(fixed & FWPERF_CYCLE_BIT);
    }
    if (*counters & free) {
        return FWPERF_REASON_NO_ROOM;
    }
    if (event == FWPERF_CYCLES && port->info.cycle_reason >= FWPERF_REASON_NO_EVENT) {
        return port->info.cycle_reason;
    }
    if (port->info.event_reason) {
        return port->info.event_reason;
    }
    return *counters & (FWPERF_EVENT_COUNTERS ? UINT32_MAX : port->reserved)
               ? FWPERF_REASON_RESERVED
               : FWPERF_REASON_NO_COUNTER;
}

/* Events that want the same hardwired counter are the same event, unless their filters differ. */
static void allocate_share(const fwperf_port_t *port, uint8_t *place, const uint32_t *counters,
                           const fwperf_event_t *events, unsigned event)
{
    for (unsigned earlier = 0; place[event] == FWPERF_REASON_NO_ROOM && earlier < event;
         earlier++) {
        if (place[earlier] == FWPERF_REASON_NO_ROOM &&
            (counters[earlier] & counters[event] & fwperf_port_hardwired(port)) &&
            !((events[earlier] ^ events[event]) & FWPERF_MODIFIERS)) {
            place[event] = (uint8_t)(ALLOCATE_SHARED + earlier);
        }
    }
}

bool fwperf_allocate(const fwperf_core_t *core, fwperf_plan_t *plan, bool whole, fwperf_irq_t irq)
{
    const fwperf_port_t *port = fwperf_port_of(core);
    const fwperf_event_t *events = plan->selection.event;
    const unsigned count = plan->selection.count;
    uint8_t *place = plan->selection.place;
    uint32_t counters[FWPERF_MAX_EVENTS];
    uint32_t free = FWPERF_EVENT_COUNTERS ? fwperf_usable_counters(core) : 0;
    /* The counters that are left if each event that needs one gets one. */
    int spare = FWPERF_EVENT_COUNTERS ? allocate_population(free) : 0;

    for (unsigned event = 0; event < count; event++) {
        place[event] = (uint8_t)allocate_classify(port, free, events[event], &counters[event]);
        if (FWPERF_EVENT_COUNTERS && fwperf_port_hardwired(port)) {
            allocate_share(port, place, counters, events, event);
        }
        spare -= place[event] == FWPERF_REASON_NO_ROOM;
        fwperf_port_pause(irq);
    }
    /* A divided cycle counter gives estimates, so cycles go to a spare event counter. */
    for (unsigned event = 0; fwperf_is_divided(port) && event < count; event++) {
        if (place[event] == 0 && (counters[event] & free) && spare > 0) {
            place[event] = FWPERF_REASON_NO_ROOM;
            spare--;
        }
    }

    const fwperf_policy_t *policy = whole ? NULL : core->policy;
    const bool rotate = FWPERF_EVENT_COUNTERS && spare < 0 && policy && policy->start;
    unsigned channels = FWPERF_FIXED_CHANNELS;
    unsigned slots = FWPERF_FIXED_CHANNELS;

    if (rotate && !(fwperf_fixed_counters(port) & FWPERF_CYCLE_BIT)) {
        return false; /* it scales by the cycle counter */
    }
    /* Where counters chain, each can count any event, and so these get pairs or nothing. */
    if (FWPERF_PORT_CHAINS && (whole || rotate) && allocate_pairs(free)) {
        free = 3 * allocate_pairs(free);
        spare = FWPERF_MAX_EVENTS;
    }
    for (unsigned event = 0; FWPERF_EVENT_COUNTERS && event < count; event++) {
        if (place[event] == FWPERF_REASON_NO_ROOM) {
            uint32_t able = free & counters[event];
            unsigned size = 1;

            if (FWPERF_PORT_CHAINS && spare > 0 && allocate_pairs(able)) {
                able = allocate_pairs(able);
                size = 2;
                spare--;
            }
            if (able) {
                const unsigned counter = allocate_lowest(able);
                plan->channel[channels].counter = (uint8_t)counter;
                plan->channel[channels++].width = (uint8_t)(size * port->info.event_width);
                free &= ~((2 * size - 1) << counter);
            } else if (!policy) {
                return false;
            }
            if (able || rotate) {
                place[event] = (uint8_t)slots++;
            }
        } else if (fwperf_port_hardwired(port) && place[event] >= ALLOCATE_SHARED) {
            place[event] = place[place[event] - ALLOCATE_SHARED];
        }
        fwperf_port_pause(irq);
    }
    plan->channel_count = channels;
    plan->selection.slots = (uint8_t)slots;
    plan->selection.steady = (uint8_t)(rotate ? FWPERF_FIXED_CHANNELS : slots);
    return true;
}

#endif
