/* SPDX-License-Identifier: Apache-2.0 */
/* M-mode: selectors, enables and values. */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT_RISCV && !FWPERF_RISCV_SBI

#include <stddef.h>

#include "riscv.h"

#define MACHINE_USER_ONLY (FWPERF_RISCV_MINH | FWPERF_RISCV_SINH | FWPERF_RISCV_VSINH)
#define MACHINE_KERNEL_ONLY (FWPERF_RISCV_UINH | FWPERF_RISCV_VUINH)

fwperf_riscv_events_t fwperf_riscv_events[FWPERF_MAX_CORES];
fwperf_riscv_layer_t fwperf_riscv_layers[FWPERF_MAX_CORES];

/* Going by way of 0, which is no event, a selector never holds a mixture of two. */
uint64_t fwperf_riscv_select(fwperf_port_t *port, unsigned counter, uint64_t value)
{
    fwperf_riscv_events_t *events = fwperf_riscv_own_events();
    const uint32_t bit = FWPERF_PMU_BIT(counter);
    const bool sscofpmf = port->family.sscofpmf;
    uint64_t before = fwperf_riscv_swap_selector(counter, false, 0);

    if (sscofpmf) {
        before |= FWPERF_SPLIT_COUNTERS ? fwperf_riscv_swap_selector(counter, true, 0) : 0;
        value |= events->armed & bit ? before & FWPERF_RISCV_OF : FWPERF_RISCV_OF;
    }
    (void)fwperf_riscv_swap_selector(counter, sscofpmf, value);

    const uint64_t code = FWPERF_RAW(fwperf_riscv_read_selector(counter, sscofpmf));
    events->selects |= bit;
    events->selects ^= code ? 0 : bit;
    return code;
}

static uint32_t machine_counters_for_code(const fwperf_port_t *port, uint64_t code)
{
    uint32_t counters = port->info.event_counters;

    if (fwperf_riscv_numbered(port)) {
        return code < FWPERF_RISCV_COUNTERS ? counters & FWPERF_PMU_BIT((unsigned)code) : 0;
    }
    if (code != (fwperf_word_t)code && !port->family.sscofpmf) {
        return 0;
    }
    for (FWPERF_RISCV_EACH(counter, port->family.hardwired)) {
        if (FWPERF_RAW(fwperf_riscv_selector(port, counter)) != code) {
            counters &= ~FWPERF_PMU_BIT(counter);
        }
    }
    return counters;
}

/* fwperf_family_counters_for, which also gives the event's code if it has one. */
static int machine_resolve(const fwperf_port_t *port, fwperf_event_t event, uint32_t *counters,
                           uint64_t *code)
{
    uint32_t found = fwperf_riscv_fixed_for(port, event);
    /* Where a counter is all that is lacking, port->info has the reason. */
    bool possible = event == FWPERF_CYCLES;

    if (fwperf_riscv_lacks_filter(port, event)) {
        return FWPERF_ERR_NO_FILTER;
    }
    if (FWPERF_EVENT_COUNTERS && fwperf_cpu_resolve(port->info.cpu, event, code)) {
        found |= machine_counters_for_code(port, *code);
        possible |= !port->info.event_counters;
    }
    if (!found && !possible) {
        return FWPERF_ERR_NO_EVENT;
    }
    *counters = found;
    return 0;
}

int fwperf_family_counters_for(const fwperf_port_t *port, fwperf_event_t event, uint32_t *counters)
{
    uint64_t code;
    return machine_resolve(port, event, counters, &code);
}

int fwperf_family_configure(fwperf_port_t *port, unsigned counter, fwperf_event_t event)
{
    uint32_t counters;
    uint64_t code = 0;
    const int err = machine_resolve(port, event, &counters, &code);

    if (err || !(counters >> counter & 1)) {
        return err ? err : FWPERF_ERR_NO_EVENT;
    }
    if (!FWPERF_EVENT_COUNTERS || counter < FWPERF_RISCV_FIRST_EVENT ||
        fwperf_riscv_numbered(port)) {
        return 0;
    }
    const uint64_t before = fwperf_riscv_selector(port, counter);
    const uint64_t filter = (event & FWPERF_USER_ONLY ? MACHINE_USER_ONLY : 0) |
                            (event & FWPERF_KERNEL_ONLY ? MACHINE_KERNEL_ONLY : 0);
    /* A selector turns a code that it cannot hold into some other. */
    if (fwperf_riscv_select(port, counter, code | filter) != code) {
        (void)fwperf_riscv_select(port, counter, before);
        return FWPERF_ERR_NO_EVENT;
    }
    return 0;
}

int fwperf_family_event(const fwperf_port_t *port, unsigned counter, fwperf_event_t *event)
{
    if (FWPERF_PMU_BIT(counter) & FWPERF_RISCV_FIXED) {
        *event = fwperf_riscv_fixed_event(counter);
    } else if (fwperf_riscv_numbered(port)) {
        *event = counter;
    } else {
        const uint64_t selector = fwperf_riscv_selector(port, counter);
        const uint64_t filter = port->family.sscofpmf ? selector : 0;
        *event = FWPERF_RAW(selector) | (filter & FWPERF_RISCV_MINH ? FWPERF_USER_ONLY : 0) |
                 (filter & FWPERF_RISCV_UINH ? FWPERF_KERNEL_ONLY : 0);
    }
    return 0;
}

/* Without mcountinhibit, a counter runs whenever it has an event. */
int fwperf_family_set_enabled(fwperf_port_t *port, uint32_t counters, bool on)
{
    const uint32_t before = fwperf_riscv_inhibited(port);
    const uint32_t wanted = on ? 0 : counters;

    if (port->family.mcountinhibit) {
        FWPERF_RISCV_ASSIGN(FWPERF_CSR_MCOUNTINHIBIT, counters, wanted);
        /* Any of its bits may be read-only. */
        if ((fwperf_riscv_inhibited(port) & counters) != wanted) {
            FWPERF_RISCV_ASSIGN(FWPERF_CSR_MCOUNTINHIBIT, counters, before);
            return FWPERF_ERR_NO_FEATURE;
        }
    }
    return 0;
}

/* Nothing else stops it without mcountinhibit, and a core may give an event to one counter only. */
void fwperf_port_vacate(fwperf_port_t *port, uint32_t counters)
{
    const uint32_t selects = fwperf_riscv_own_events()->selects;

    fwperf_riscv_disarm(port, counters);
    for (FWPERF_RISCV_EACH(counter, counters & selects & ~port->family.hardwired)) {
        (void)fwperf_riscv_select(port, counter, 0);
    }
    /* The sampler may be reading one that is hardwired. */
    (void)fwperf_family_set_enabled(port, counters & port->family.hardwired, true);
}

uint64_t fwperf_family_read(fwperf_port_t *port, unsigned counter)
{
    return fwperf_riscv_trim(fwperf_riscv_width(port, counter), fwperf_riscv_read(port, counter));
}

bool fwperf_port_counting(const fwperf_port_t *port, uint32_t counters)
{
    return !(fwperf_riscv_inhibited(port) & counters);
}

/* A loss of power may leave a counter enabled, but with no event. What wipes one wipes them all. */
static fwperf_reason_t machine_check_events(fwperf_port_t *port)
{
    const fwperf_riscv_events_t *events = fwperf_riscv_own_events();

    if (fwperf_riscv_inhibited(port) & events->attached) {
        return FWPERF_REASON_STOPPED;
    }
    if (!(events->selects & events->last)) {
        return FWPERF_REASON_NONE;
    }
    const uint64_t selector = FWPERF_RISCV_ESP32
                                  ? fwperf_riscv_selector(port, FWPERF_RISCV_FIRST_EVENT)
                                  : fwperf_riscv_enter(events->last_selector, 0);
    return FWPERF_RAW(selector) ? FWPERF_REASON_NONE : FWPERF_REASON_STOPPED;
}

void fwperf_riscv_watch(fwperf_port_t *port, uint32_t counters, unsigned last)
{
    static const fwperf_riscv_update_t update = {fwperf_riscv_take_wraps, machine_check_events};
    fwperf_riscv_events_t *events = fwperf_riscv_own_events();

    events->attached = counters | port->family.fixed;
    events->last = FWPERF_PMU_BIT(last);
    events->last_selector =
        FWPERF_RISCV_ESP32 ? 0 : FWPERF_RISCV_SELECTOR_READ(last, port->family.sscofpmf);
    port->family.update = counters ? &update : NULL;
    fwperf_riscv_arm_channels(port, port->info.event_width < 64 ? counters : 0);
}

fwperf_reason_t fwperf_port_check(fwperf_port_t *port)
{
    if (FWPERF_EVENT_COUNTERS && port->family.update) {
        return port->family.update->check(port);
    }
    return fwperf_riscv_inhibited(port) & port->family.fixed ? FWPERF_REASON_STOPPED
                                                             : FWPERF_REASON_NONE;
}

uint32_t fwperf_port_take_wraps(fwperf_port_t *port)
{
    return FWPERF_RISCV_OVERFLOWS && port->family.watched ? port->family.update->take_wraps(port)
                                                          : 0;
}

#endif
