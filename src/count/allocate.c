/* SPDX-License-Identifier: Apache-2.0 */
/* Gives each event of a list a counter, or the reason why it has none. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "select.h"

#define ALLOCATE_EVEN_BITS UINT32_C(0x55555555)

/* This plus an earlier event's index is the place of one that shares its counter. */
#define ALLOCATE_SHARED 224U

static FWPERF_NOINLINE int allocate_population(uint32_t bits)
{
    int count = 0;
    for (; bits; bits &= bits - 1) {
        count++;
    }
    return count;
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

/* Adds a channel on the lowest of `counters`, or the pair that starts there. Gives what it took. */
static uint32_t allocate_channel(const fwperf_port_t *port, fwperf_plan_t *plan, uint32_t counters,
                                 bool pair)
{
    const uint32_t lowest = counters & (0 - counters);
    fwperf_channel_t *channel = &plan->channel[plan->channel_count++];

    channel->counter = (uint8_t)allocate_population(lowest - 1);
    channel->width = (uint8_t)(port->info.event_width << pair);
    return lowest | lowest << pair;
}

bool fwperf_allocate(const fwperf_core_t *core, fwperf_plan_t *plan, const fwperf_event_t *events,
                     unsigned count, bool whole, fwperf_irq_t irq)
{
    const fwperf_port_t *port = fwperf_port_of(core);
    uint8_t *place = plan->place;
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
    const bool rotate = FWPERF_EVENT_COUNTERS && policy && policy->start && spare < 0;
    const bool chains = FWPERF_PORT_CHAINS && (port->info.features & FWPERF_PMU_HAS_CHAIN);
    const bool only_pairs = chains && (whole || rotate) && allocate_pairs(free);

    plan->slots = plan->channel_count = FWPERF_FIXED_CHANNELS;
    for (unsigned event = 0; FWPERF_EVENT_COUNTERS && event < count; event++) {
        if (place[event] == FWPERF_REASON_NO_ROOM) {
            const uint32_t able = free & counters[event];
            const bool pair = only_pairs || (chains && spare > 0 && allocate_pairs(able));
            const uint32_t choice = pair ? allocate_pairs(able) : able;

            if (choice) {
                free &= ~allocate_channel(port, plan, choice, pair);
                spare -= pair;
            } else if (!policy) {
                return false;
            }
            if (choice || rotate) {
                place[event] = plan->slots++;
            }
            fwperf_port_pause(irq);
        } else if (fwperf_port_hardwired(port) && place[event] >= ALLOCATE_SHARED) {
            place[event] = place[place[event] - ALLOCATE_SHARED];
        }
    }
    plan->steady = rotate ? FWPERF_FIXED_CHANNELS : plan->slots;
    /* Rotation scales by the cycle counter. */
    return !rotate || (fwperf_fixed_counters(port) & FWPERF_CYCLE_BIT);
}

#endif
