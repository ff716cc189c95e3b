/* SPDX-License-Identifier: Apache-2.0 */
/* Keeps the counters behind a selection programmed, and notices when they no longer are. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "update.h"

#include "../../events/catalogue.h"

/* A begin looks at the limit this many cycles before its window opens, at most. */
#define CHANNELS_MARGIN 1024U

const fwperf_channel_ops_t *fwperf_channel_ops;

uint32_t fwperf_short_limit(const fwperf_port_t *port)
{
#if FWPERF_ONE_COUNTER
    return fwperf_port_source(port);
#else
    const bool events = FWPERF_EVENT_COUNTERS && port->channel_count > FWPERF_FIXED_CHANNELS;
    /* The difference of two short counts fits a signed word. */
    const uint32_t most = events ? FWPERF_SHORT_MAX & INT32_MAX : INT32_MAX;
    const uint32_t limit = most / FWPERF_PORT_MAX_RATE - CHANNELS_MARGIN;

    if (port->channel[0].counter == FWPERF_NO_COUNTER ||
        (FWPERF_PORT_RISCV && events && port->info.event_width < 32)) {
        return 0;
    }
    return fwperf_is_divided(port) ? limit / FWPERF_DIVIDER : limit;
#endif
}

static uint32_t channel_counters(const fwperf_port_t *port, unsigned index)
{
    const fwperf_channel_t *channel = &port->channel[index];
    if (channel->counter == FWPERF_NO_COUNTER) {
        return 0;
    }
    const bool chained = FWPERF_PORT_CHAINS && index >= FWPERF_FIXED_CHANNELS &&
                         channel->width > port->info.event_width;
    return (chained ? UINT32_C(3) : UINT32_C(1)) << channel->counter;
}

uint32_t fwperf_channels_used(const fwperf_port_t *port, unsigned first)
{
    uint32_t counters = 0;
    for (unsigned index = first; index < FWPERF_CHANNELS && index < port->channel_count; index++) {
        counters |= channel_counters(port, index);
    }
    return counters;
}

static void channels_stop_events(fwperf_port_t *port)
{
    const uint32_t counters = fwperf_channels_used(port, FWPERF_FIXED_CHANNELS);
    if (counters) {
        if (port->info.features & FWPERF_PMU_HAS_ENABLE) {
            (void)fwperf_family_set_enabled(port, counters, false);
        }
        fwperf_port_vacate(port, counters);
    }
}

bool fwperf_channel_program(fwperf_port_t *port, unsigned index, fwperf_event_t event)
{
    const unsigned counter = port->channel[index].counter;

    if (fwperf_family_configure(port, counter, event) != 0) {
        return false;
    }
#if FWPERF_PORT_CHAINS
    if (port->channel[index].width > port->info.event_width &&
        fwperf_family_chain(port, counter) != 0) {
        return false;
    }
#endif
    return fwperf_family_set_enabled(port, FWPERF_PMU_BIT(counter), true) == 0;
}

/* Takes the counters as they are now, without counting how they got there. */
FWPERF_INLINE void channels_attach(fwperf_core_t *core, fwperf_irq_t irq)
{
    fwperf_port_t *port = fwperf_port_of(core);
    const bool rotating = fwperf_is_rotating(&core->selection);

    (FWPERF_EVENT_COUNTERS ? fwperf_channel_ops->attach : fwperf_port_attach)(port);
    if (rotating) {
        core->policy->start(core, irq);
        fwperf_port_pause(irq);
        if (!port->ready) {
            return; /* as in fwperf_channels_start */
        }
    }
    fwperf_update_restart(core, rotating ? 0 : fwperf_short_limit(port));
}

static void channels_give_up(fwperf_core_t *core, unsigned event, fwperf_reason_t reason)
{
    fwperf_port_of(core)->channel[core->selection.place[event]].counter = FWPERF_NO_COUNTER;
    core->selection.place[event] = (uint8_t)reason;
}

static void channels_program_events(fwperf_core_t *core, fwperf_irq_t irq)
{
    const fwperf_selection_t *selection = &core->selection;

    for (unsigned event = 0; FWPERF_EVENT_COUNTERS && event < selection->count; event++) {
        fwperf_port_pause(irq);
        /* The rotation programs its own slots at every turn. */
        const unsigned index = selection->place[event];
        if (index >= FWPERF_FIXED_CHANNELS && index < selection->steady &&
            !fwperf_channel_program(fwperf_port_of(core), index, selection->event[event])) {
            channels_give_up(core, event, FWPERF_REASON_NO_EVENT);
        }
    }
}

const fwperf_channel_ops_t fwperf_list_ops = {fwperf_port_attach, channels_program_events,
                                              channels_stop_events};

void fwperf_channels_start(fwperf_core_t *core, fwperf_irq_t irq)
{
    fwperf_port_t *port = fwperf_port_of(core);

    fwperf_port_restart(port);
    if (FWPERF_EVENT_COUNTERS && fwperf_channel_ops->program) {
        fwperf_channel_ops->program(core, irq);
        if (!port->ready) {
            return; /* a handler has called fwperf_pmu_deinit meanwhile, and the core is off */
        }
    }
    channels_attach(core, irq);
}

void fwperf_channels_recover(fwperf_core_t *core, fwperf_reason_t reason)
{
    if (!fwperf_is_asleep(core)) {
        fwperf_core_lose_spans(core, FWPERF_REASON_STOPPED);
    }
    if (reason == FWPERF_REASON_STOPPED) {
        fwperf_core_undercount(core, UINT32_MAX, FWPERF_REASON_GAP);
    }
    fwperf_channels_start(core, fwperf_port_mask());
    fwperf_tell_power(core);
}

/* Whether a channel that was disturbed still counts its event. */
static bool channel_intact(const fwperf_port_t *port, unsigned index, fwperf_event_t event)
{
    const unsigned counter = port->channel[index].counter;
    uint64_t code;
    fwperf_event_t found;

    if (counter == FWPERF_NO_COUNTER || !fwperf_port_counting(port, FWPERF_PMU_BIT(counter))) {
        return false;
    }
    if (!FWPERF_EVENT_COUNTERS || index < FWPERF_FIXED_CHANNELS) {
        return true;
    }
    return fwperf_cpu_resolve(port->info.cpu, event, &code) &&
           fwperf_family_event(port, counter, &found) == 0 &&
           found == (code | (event & FWPERF_MODIFIERS));
}

/* Adds what the port's readers count between them to the window's cost, `sign` times. */
static FWPERF_NOINLINE void channels_add_readers(fwperf_core_t *core, int sign)
{
    fwperf_window_t window;

    fwperf_overhead_begin(core, &window);
    fwperf_port_close(fwperf_port_of(core), &window);
    FWPERF_FOR_SLOTS (slot, core->selection.steady) {
        core->cost[FWPERF_COST_WINDOW][slot] +=
            (uint16_t)(sign * (uint16_t)(window.end[slot] - window.begin[slot]));
    }
}

static void channels_review(fwperf_core_t *core)
{
    fwperf_port_t *port = fwperf_port_of(core);
    const fwperf_selection_t *selection = &core->selection;

    /* With a counter less, the port has other readers. */
    if (!FWPERF_ONE_COUNTER) {
        channels_add_readers(core, -1);
    }
    for (unsigned event = 0; event < selection->count; event++) {
        const unsigned index = selection->place[event];
        if (index < selection->steady && !channel_intact(port, index, selection->event[event])) {
            channels_give_up(core, event, FWPERF_REASON_TAKEN);
        }
    }
    if (!FWPERF_ONE_COUNTER && !channel_intact(port, 0, FWPERF_CYCLES)) {
        port->channel[0].counter = FWPERF_NO_COUNTER;
    }
    channels_attach(core, fwperf_port_mask());
    if (!FWPERF_ONE_COUNTER) {
        channels_add_readers(core, 1);
    }
}

/* NULL until a counter has been disturbed, so that only firmware that can do so links the review.
 */
static void (*channels_reviewer)(fwperf_core_t *core);

void fwperf_counters_changed(uint32_t counters)
{
    fwperf_core_t *core = &fwperf_cores[fwperf_core_index()];
    fwperf_port_t *port = fwperf_port_of(core);
    const uint32_t used = counters & fwperf_channels_used(port, 0);

    if (core->state == FWPERF_STATE_OFF) {
        return;
    }
    fwperf_publish(core);
    if (!port->ready) {
        fwperf_core_afresh(core, FWPERF_STATE_OFF);
        core->suspended = core->wired = core->ticking = false;
        core->policy = NULL;
        fwperf_zero(fwperf_settings_of(core), sizeof(fwperf_settings_t));
    } else if (used) {
        /* Nobody would clear the flag of a counter that has passed to another owner. */
        if (FWPERF_PORT_FLAGS && (port->info.features & FWPERF_PMU_HAS_OVERFLOW)) {
            (void)fwperf_family_set_interrupts(port, used, false);
        }
        channels_reviewer = channels_review;
        fwperf_core_afresh(core, FWPERF_STATE_DISTURBED);
    }
    if (core->callbacks && core->callbacks->on_change) {
        core->callbacks->on_change(core, counters);
    }
    fwperf_publish(core);
}

bool fwperf_channels_live(fwperf_core_t *core)
{
    if (core->suspended) {
        return false;
    }
    /* Looking only now lets a stop, a reset and a start in a row pass as one reset. */
    if (FWPERF_UNLIKELY(core->state == FWPERF_STATE_DISTURBED)) {
        channels_reviewer(core);
    }
    return core->state == FWPERF_STATE_RUNNING;
}

#endif
