/* SPDX-License-Identifier: Apache-2.0 */
/* Chooses the source of the samples and its counter, and keeps that programmed. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "../count/select.h"
#include "sampler.h"

uint32_t fwperf_sample_time(const fwperf_core_t *core)
{
    fwperf_port_t *port = fwperf_port_of(core);

    return fwperf_sample_is_timed(port)
               ? fwperf_sample_counter_read(port, FWPERF_PMU_CYCLE_COUNTER, false)
               : 0;
}

#if FWPERF_EVENT_COUNTERS

#define COUNTER_EVEN_BITS UINT32_C(0x55555555)

/* Selections fill the counters from the lowest, and their quickest readers need them in a row. */
static unsigned counter_highest(uint32_t counters)
{
    unsigned counter = 0;
    while (counters >>= 1) {
        counter++;
    }
    return counter;
}

static int counter_borrow(const fwperf_core_t *core, uint32_t counters, bool pair,
                          fwperf_sample_choice_t *choice)
{
    const fwperf_port_t *port = fwperf_port_of(core);
    const uint32_t able = counters & port->info.event_counters;
    const uint32_t own = core->callbacks ? core->callbacks->lent : 0;
    uint32_t free = able & (fwperf_usable_counters(core) | own) & ~fwperf_channels_used(port, 0);

    if (pair) {
        free &= free >> 1 & COUNTER_EVEN_BITS;
    }
    if (free) {
        choice->counter = counter_highest(free);
        choice->borrowed = (pair ? UINT32_C(3) : UINT32_C(1)) << choice->counter;
        return 0;
    }
    if (!able) {
        return counters & port->reserved ? FWPERF_ERR_RESERVED : FWPERF_ERR_NO_EVENT;
    }
    if (port->info.event_reason) {
        return FWPERF_ERR_NOT_COUNTING;
    }
    return able & ~port->reserved ? FWPERF_ERR_TOO_MANY : FWPERF_ERR_RESERVED;
}

int fwperf_sample_choose(const fwperf_core_t *core, fwperf_source_t source,
                         fwperf_sample_settings_t *settings, fwperf_sample_choice_t *choice)
{
    const fwperf_port_t *port = fwperf_port_of(core);
    const fwperf_port_info_t *info = &port->info;
    uint32_t counters = 0;
    const int err = fwperf_family_counters_for(port, settings->event, &counters);

    if (err) {
        return err;
    }
    const int refusal = (info->features & FWPERF_PMU_HAS_OVERFLOW) && !info->event_reason &&
                                (counters & info->event_counters)
                            ? fwperf_sample_counter_refusal(port)
                            : FWPERF_ERR_NO_FEATURE;
    if (source == FWPERF_SOURCE_OVERFLOW || (source == FWPERF_SOURCE_AUTO && !refusal)) {
        if (refusal) {
            return refusal;
        }
        /* A lone counter can run a long period too, but with an interrupt at each wrap. */
        const bool pair = FWPERF_PORT_CHAINS && settings->period >> (info->event_width - 1) &&
                          counter_borrow(core, counters, true, choice) == 0;
        return pair ? 0 : counter_borrow(core, counters, false, choice);
    }
    settings->period = 0;
    const uint32_t fixed = counters &
                           (~(uint32_t)info->event_counters | fwperf_port_hardwired(port)) &
                           ~port->reserved;
    const bool dead = info->cycle_reason >= FWPERF_REASON_NO_EVENT &&
                      fixed == FWPERF_PMU_BIT(FWPERF_PMU_CYCLE_COUNTER);
    if (fixed && !dead) {
        choice->counter = counter_highest(fixed);
        choice->borrowed = 0;
        return 0;
    }
    /* A lone 16-bit counter would wrap unseen between ticks. */
    const int lack = counter_borrow(core, counters, FWPERF_PORT_CHAINS, choice);
    return dead && lack == FWPERF_ERR_NO_EVENT ? FWPERF_ERR_NOT_COUNTING : lack;
}

int fwperf_sample_take_counter(fwperf_core_t *core, const fwperf_sample_choice_t *choice,
                               fwperf_event_t event)
{
    fwperf_sampler_t *sampler = fwperf_sampler_of(core);
    fwperf_sample_counter_t *counter = &sampler->counter;
    fwperf_port_t *port = fwperf_port_of(core);
    const bool chained = choice->borrowed > FWPERF_PMU_BIT(choice->counter);
    const bool events = port->info.event_counters & FWPERF_PMU_BIT(choice->counter);
    const unsigned width = (unsigned)(events ? port->info.event_width : port->info.cycle_width)
                           << chained;
    int err = choice->borrowed ? fwperf_family_configure(port, choice->counter, event) : 0;

#if FWPERF_PORT_CHAINS
    if (!err && chained) {
        err = fwperf_family_chain(port, choice->counter);
    }
#endif
    if (err) {
        return err;
    }
    counter->counter = (uint8_t)choice->counter;
    counter->place = fwperf_sample_counter_place(choice->counter);
    counter->chained = chained;
    counter->flag = FWPERF_PMU_BIT(choice->counter + chained);
    counter->mask = (fwperf_word_t)-1 >> (width < FWPERF_WORD_BITS ? FWPERF_WORD_BITS - width : 0);
    sampler->borrowed = choice->borrowed;
    if (choice->borrowed) {
        (void)fwperf_family_event(port, choice->counter, &sampler->selector);
    }
    return 0;
}

void fwperf_sample_enable_counter(fwperf_core_t *core)
{
    const fwperf_sampler_t *sampler = fwperf_sampler_of(core);
    fwperf_port_t *port = fwperf_port_of(core);

    if (sampler->borrowed) {
        (void)fwperf_family_set_enabled(port, sampler->borrowed, true);
    }
    if (sampler->settings.period) {
        (void)fwperf_family_set_interrupts(port, sampler->counter.flag, true);
    }
}

void fwperf_sample_silence_counter(fwperf_core_t *core)
{
    const fwperf_sampler_t *sampler = fwperf_sampler_of(core);

    if (sampler->settings.period) {
        (void)fwperf_family_set_interrupts(fwperf_port_of(core), sampler->borrowed, false);
        fwperf_family_clear_overflows(fwperf_port_of(core), sampler->borrowed);
    }
}

void fwperf_sample_release_counter(fwperf_core_t *core)
{
    const uint32_t borrowed = fwperf_sampler_of(core)->borrowed;
    fwperf_port_t *port = fwperf_port_of(core);

    if (borrowed && (port->info.features & FWPERF_PMU_HAS_ENABLE)) {
        (void)fwperf_family_set_enabled(port, borrowed, false);
    }
    fwperf_port_vacate(port, borrowed);
}

bool fwperf_sample_has_counter(const fwperf_core_t *core)
{
    const fwperf_sampler_t *sampler = fwperf_sampler_of(core);
    fwperf_event_t selector = sampler->selector;

    if (sampler->borrowed) {
        (void)fwperf_family_event(fwperf_port_of(core), sampler->counter.counter, &selector);
    }
    return selector == sampler->selector;
}

#else

int fwperf_sample_choose(const fwperf_core_t *core, fwperf_source_t source,
                         fwperf_sample_settings_t *settings, fwperf_sample_choice_t *choice)
{
    const fwperf_port_t *port = fwperf_port_of(core);
    uint32_t counters = 0;
    const int err = fwperf_family_counters_for(port, settings->event, &counters);

    (void)choice;
    settings->period = 0;
    if (err || source == FWPERF_SOURCE_OVERFLOW) {
        return err ? err : FWPERF_ERR_NO_FEATURE;
    }
    if (!(counters & FWPERF_PMU_BIT(FWPERF_PMU_CYCLE_COUNTER))) {
        return FWPERF_ERR_NO_EVENT;
    }
    if (port->reserved & FWPERF_PMU_BIT(FWPERF_PMU_CYCLE_COUNTER)) {
        return FWPERF_ERR_RESERVED;
    }
    return port->info.cycle_reason >= FWPERF_REASON_NO_EVENT ? FWPERF_ERR_NOT_COUNTING : 0;
}

#endif

#endif
