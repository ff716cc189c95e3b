/* SPDX-License-Identifier: Apache-2.0 */
/* Puts a selection into effect: any list, or cycles alone with far less code. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "channels.h"
#include "select.h"

fwperf_event_t fwperf_event_lists[FWPERF_MAX_CORES][FWPERF_MAX_EVENTS];

const fwperf_policy_t fwperf_best_effort_ = {.start = NULL};

static const fwperf_event_t select_just_cycles = FWPERF_CYCLES;

fwperf_list_selector_t fwperf_list_selector;

/* Lays out the fixed channels, which every selection has. */
FWPERF_INLINE void select_fixed(fwperf_port_t *port)
{
    const uint32_t usable = fwperf_fixed_counters(port);
    const uint8_t widest = 8 * sizeof(fwperf_wide_t); /* where this is 32, so are they all */

    for (unsigned index = 0; index < FWPERF_FIXED_CHANNELS; index++) {
        const unsigned counter = index ? FWPERF_MINSTRET : FWPERF_PMU_CYCLE_COUNTER;
        const bool has = usable >> counter & 1;

        port->channel[index].counter = (uint8_t)(has ? counter : FWPERF_NO_COUNTER);
        port->channel[index].width = has && widest > 32 ? port->info.cycle_width : widest;
    }
}

static int select_list(fwperf_core_t *core, const fwperf_event_t *events, unsigned count,
                       bool whole, fwperf_irq_t irq)
{
    fwperf_port_t *port = fwperf_port_of(core);
    fwperf_event_t *list = fwperf_event_lists[fwperf_index_of(core)];
    fwperf_plan_t plan;

    fwperf_zero(&plan, sizeof plan);
    plan.selection.count = (uint8_t)count;
    plan.selection.event = events;
    if (!fwperf_allocate(core, &plan, whole, irq)) {
        return FWPERF_ERR_TOO_MANY;
    }
    if (!port->ready) {
        return FWPERF_ERR_NO_INIT; /* a handler has called fwperf_pmu_deinit meanwhile */
    }
    fwperf_copy(list, events, count * sizeof *list);
    plan.selection.event = list;
    fwperf_copy(&core->selection, &plan.selection, sizeof core->selection);
    fwperf_core_afresh(core, FWPERF_STATE_IDLE);
    if (FWPERF_EVENT_COUNTERS) {
        fwperf_channel_ops = &fwperf_list_ops;
        fwperf_port_pause(irq);
        fwperf_list_ops.stop(port);
        fwperf_port_pause(irq);
        fwperf_zero(core->cost, sizeof core->cost); /* calibration passes over rotated slots */
    }
    select_fixed(port);
    for (unsigned index = FWPERF_FIXED_CHANNELS;
         FWPERF_EVENT_COUNTERS && index < plan.channel_count; index++) {
        /* Volatile, or the compiler would call memcpy. */
        volatile fwperf_channel_t *channel = &port->channel[index];
        channel->counter = plan.channel[index].counter;
        channel->width = plan.channel[index].width;
    }
    port->channel_count = (uint8_t)plan.channel_count;
    fwperf_channels_start(core, irq);
    return 0;
}

void fwperf_link_event_counters_(void)
{
    if (FWPERF_EVENT_COUNTERS) {
        fwperf_list_selector = select_list;
    }
}

static int select_cycles(fwperf_core_t *core, fwperf_irq_t irq)
{
    fwperf_port_t *port = fwperf_port_of(core);
    fwperf_selection_t *selection = &core->selection;

#if FWPERF_EVENT_COUNTERS && FWPERF_PORT_OWN_CYCLES
    static const fwperf_channel_ops_t ops = {.attach = fwperf_port_attach_fixed};

    if (fwperf_list_selector) {
        return fwperf_list_selector(core, &select_just_cycles, 1, false, irq);
    }
    fwperf_channel_ops = &ops;
#endif
    fwperf_core_afresh(core, FWPERF_STATE_IDLE);
    const uint8_t reason = port->info.cycle_reason;
    selection->place[0] = reason < FWPERF_REASON_NO_EVENT ? 0 : reason;
    select_fixed(port);
    port->channel_count = selection->slots = selection->steady = FWPERF_FIXED_CHANNELS;
    selection->event = &select_just_cycles;
    selection->count = 1;
    fwperf_channels_start(core, irq);
    return 0;
}

FWPERF_INLINE bool select_is_current(const fwperf_core_t *core, const fwperf_event_t *events,
                                     size_t count)
{
    const fwperf_selection_t *selection = &core->selection;

    if (core->state != FWPERF_STATE_RUNNING || count != selection->count) {
        return false;
    }
    while (count--) {
        if (events[count] != selection->event[count] ||
            selection->place[count] == FWPERF_REASON_TAKEN) {
            return false;
        }
    }
    return true;
}

FWPERF_INLINE int select_check(const fwperf_core_t *core, const fwperf_event_t *events,
                               size_t count)
{
    const int err = fwperf_core_error(core, FWPERF_STATE_IDLE);

    if (err || !events) {
        return err ? err : FWPERF_ERR_NULL;
    }
    if (count == 0 || count > FWPERF_MAX_EVENTS) {
        return count ? FWPERF_ERR_MAX_EVENTS : FWPERF_ERR_EMPTY;
    }
    if (core->selecting) {
        return FWPERF_ERR_BUSY;
    }
    return core->suspended ? FWPERF_ERR_SUSPENDED : 0;
}

/* Gives an error, 0 if nothing has changed, or else the core's index plus 1. */
FWPERF_INLINE int select_begin(const fwperf_event_t *events, size_t count, bool whole, bool is_list)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    int result = select_check(core, events, count);

    if (!result && (whole || !select_is_current(core, events, count))) {
        core->selecting = true;
        result = is_list ? select_list(core, events, (unsigned)count, whole, irq)
                         : select_cycles(core, irq);
        if (result) {
            core->selecting = false;
        } else {
            result = (int)fwperf_index_of(core) + 1;
        }
    }
    fwperf_leave(core, irq);
    return result;
}

FWPERF_INLINE int select_finish(int begun)
{
    if (begun <= 0) {
        return begun;
    }
    const int err = fwperf_calibrate();
    fwperf_cores[FWPERF_SMP ? begun - 1 : 0].selecting = false;
    return err;
}

int fwperf_select_begin(const fwperf_event_t *events, size_t count, bool whole)
{
    fwperf_link_event_counters_();
    return select_begin(events, count, whole, true);
}

int fwperf_select_finish(int begun)
{
    return select_finish(begun);
}

int fwperf_select_cycles_(void)
{
    /* Other cores read a selection's events from the list. */
    if (FWPERF_SMP || (FWPERF_EVENT_COUNTERS && !FWPERF_PORT_OWN_CYCLES)) {
        return fwperf_select_group(&select_just_cycles, 1, false);
    }
    return select_finish(select_begin(&select_just_cycles, 1, false, false));
}

static void select_nothing(void)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    fwperf_port_t *port = fwperf_port_of(core);

    fwperf_link_event_counters_();
    fwperf_channels_stop(port);
    port->channel_count = 0;
    fwperf_port_attach(port);
    fwperf_core_afresh(core, FWPERF_STATE_IDLE);
    fwperf_leave(core, irq);
}

void fwperf_selection_save(fwperf_saved_selection_t *saved)
{
    const fwperf_core_t *core = &fwperf_cores[fwperf_core_index()];

    saved->count = core->state >= FWPERF_STATE_RUNNING ? core->selection.count : 0;
    fwperf_copy(saved->event, core->selection.event, saved->count * sizeof *saved->event);
    select_nothing();
}

void fwperf_selection_restore(const fwperf_saved_selection_t *saved)
{
    select_nothing();
    if (saved->count) {
        (void)fwperf_select_events(saved->event, saved->count);
    }
}

#endif
