/* SPDX-License-Identifier: Apache-2.0 */
/* The checks of the register level that are the same for every family. */
#include "../include/fwperf/config.h"

#if FWPERF_ENABLED

#include <stddef.h>

#include "port.h"

#define PMU_COUNTERS 32U

fwperf_port_t fwperf_ports[FWPERF_MAX_CORES];

/* A configuration may leave cycles to an event counter. Weak, like fwperf_counters_changed. */
__attribute__((weak)) void fwperf_link_event_counters_(void);

/* One call: it stays on its core, and its register accesses are not interleaved with others. */
typedef struct pmu_call {
    fwperf_port_t *port;
    fwperf_irq_t irq;
} pmu_call_t;

static int pmu_enter(pmu_call_t *call, uint32_t counters, unsigned feature)
{
    call->irq = fwperf_port_mask();
    const unsigned core = fwperf_core_index();
    if (core >= FWPERF_MAX_CORES) {
        call->port = NULL;
        return FWPERF_ERR_CORE;
    }
    const fwperf_port_t *port = call->port = &fwperf_ports[core];
    if (!port->ready) {
        return FWPERF_ERR_NO_INIT;
    }
    if ((port->info.features & feature) != feature) {
        return FWPERF_ERR_NO_FEATURE;
    }
    if (counters & ~port->info.counters) {
        return FWPERF_ERR_NO_COUNTER;
    }
    return counters & port->reserved ? FWPERF_ERR_RESERVED : 0;
}

static int pmu_enter_one(pmu_call_t *call, unsigned counter)
{
    if (counter < PMU_COUNTERS) {
        return pmu_enter(call, FWPERF_PMU_BIT(counter), 0);
    }
    const int err = pmu_enter(call, 0, 0);
    return err ? err : FWPERF_ERR_NO_COUNTER;
}

static int pmu_enter_pair(pmu_call_t *call, unsigned counter)
{
    if (counter % 2 == 0 && counter + 2 < PMU_COUNTERS) {
        return pmu_enter(call, UINT32_C(3) << counter, FWPERF_PMU_HAS_CHAIN);
    }
    const int err = pmu_enter(call, 0, FWPERF_PMU_HAS_CHAIN);
    return err ? err : FWPERF_ERR_RANGE;
}

static int pmu_leave(const pmu_call_t *call, int err, uint32_t changed)
{
    if (!err) {
        fwperf_port_changed(changed);
    }
    fwperf_port_unmask(call->irq);
    return err;
}

static uint32_t pmu_bit(unsigned counter)
{
    return FWPERF_PMU_BIT(counter % PMU_COUNTERS);
}

int fwperf_pmu_init(const fwperf_pmu_config_t *config)
{
    pmu_call_t call;
    int err = pmu_enter(&call, 0, 0);
    if (err == FWPERF_ERR_NO_INIT) {
        fwperf_port_init(call.port, config, call.irq);
        if (config && fwperf_link_event_counters_) {
            fwperf_link_event_counters_();
        }
        err = 0;
    }
    return pmu_leave(&call, err, 0);
}

int fwperf_pmu_deinit(void)
{
    pmu_call_t call;
    const int err = pmu_enter(&call, 0, 0);
    if (!err) {
        fwperf_family_deinit(call.port);
        call.port->ready = false;
#if !FWPERF_ONE_COUNTER
        call.port->close = NULL;
#endif
    }
    return pmu_leave(&call, err, UINT32_MAX);
}

int fwperf_pmu_info(fwperf_pmu_info_t *info)
{
    if (!info) {
        return FWPERF_ERR_NULL;
    }
    pmu_call_t call;
    const int err = pmu_enter(&call, 0, 0);
    if (!err) {
        fwperf_port_describe(call.port, info);
    }
    return pmu_leave(&call, err, 0);
}

int fwperf_pmu_counters_for(fwperf_event_t event, uint32_t *counters)
{
    if (!counters) {
        return FWPERF_ERR_NULL;
    }
    pmu_call_t call;
    const int err = pmu_enter(&call, 0, 0);
    return pmu_leave(&call, err ? err : fwperf_family_counters_for(call.port, event, counters), 0);
}

int fwperf_pmu_configure(unsigned counter, fwperf_event_t event)
{
    pmu_call_t call;
    const int err = pmu_enter_one(&call, counter);
    return pmu_leave(&call, err ? err : fwperf_family_configure(call.port, counter, event),
                     pmu_bit(counter));
}

int fwperf_pmu_event(unsigned counter, fwperf_event_t *event)
{
    if (!event) {
        return FWPERF_ERR_NULL;
    }
    pmu_call_t call;
    const int err = pmu_enter_one(&call, counter);
    return pmu_leave(&call, err ? err : fwperf_family_event(call.port, counter, event), 0);
}

/* `affected` are the counters whose counts the control alters. */
static int pmu_control(fwperf_pmu_feature_t control, bool on, uint32_t affected)
{
    pmu_call_t call;
    int err = pmu_enter(&call, 0, (unsigned)control);
    if (!err && (call.port->reserved & call.port->info.counters & affected)) {
        err = FWPERF_ERR_RESERVED;
    }
    return pmu_leave(&call, err ? err : fwperf_family_set_control(call.port, control, on),
                     affected);
}

int fwperf_pmu_start(void)
{
    return pmu_control(FWPERF_PMU_HAS_START, true, 0);
}

int fwperf_pmu_stop(void)
{
    return pmu_control(FWPERF_PMU_HAS_START, false, UINT32_MAX);
}

int fwperf_pmu_set_divider(bool divided)
{
    return pmu_control(FWPERF_PMU_HAS_DIVIDER, divided, FWPERF_PMU_BIT(FWPERF_PMU_CYCLE_COUNTER));
}

int fwperf_pmu_set_freeze(bool on_overflow)
{
    return pmu_control(FWPERF_PMU_HAS_FREEZE, on_overflow,
                       ~FWPERF_PMU_BIT(FWPERF_PMU_CYCLE_COUNTER));
}

int fwperf_pmu_set_trace(bool on_overflow)
{
    return pmu_control(FWPERF_PMU_HAS_TRACE, on_overflow, 0);
}

int fwperf_pmu_enable(uint32_t counters)
{
    pmu_call_t call;
    const int err = pmu_enter(&call, counters, 0);
    return pmu_leave(&call, err ? err : fwperf_family_set_enabled(call.port, counters, true), 0);
}

int fwperf_pmu_disable(uint32_t counters)
{
    pmu_call_t call;
    const int err = pmu_enter(&call, counters, FWPERF_PMU_HAS_ENABLE);
    return pmu_leave(&call, err ? err : fwperf_family_set_enabled(call.port, counters, false),
                     counters);
}

int fwperf_pmu_read(unsigned counter, uint64_t *value)
{
    if (!value) {
        return FWPERF_ERR_NULL;
    }
    pmu_call_t call;
    const int err = pmu_enter_one(&call, counter);
    if (!err) {
        *value = fwperf_family_read(call.port, counter);
    }
    return pmu_leave(&call, err, 0);
}

int fwperf_pmu_write(unsigned counter, uint64_t value)
{
    pmu_call_t call;
    const int err = pmu_enter_one(&call, counter);
    return pmu_leave(&call, err ? err : fwperf_family_write(call.port, counter, value),
                     pmu_bit(counter));
}

int fwperf_pmu_reset(uint32_t counters)
{
    pmu_call_t call;
    int err = pmu_enter(&call, counters, 0);
    for (unsigned counter = 0; !err && counter < PMU_COUNTERS; counter++) {
        if (counters & FWPERF_PMU_BIT(counter)) {
            err = fwperf_family_write(call.port, counter, 0);
        }
    }
    return pmu_leave(&call, err, counters);
}

int fwperf_pmu_overflows(uint32_t *counters)
{
    if (!counters) {
        return FWPERF_ERR_NULL;
    }
    pmu_call_t call;
    const int err = pmu_enter(&call, 0, FWPERF_PMU_HAS_OVERFLOW);
    if (!err) {
        *counters = fwperf_family_overflows(call.port) & call.port->info.counters;
    }
    return pmu_leave(&call, err, 0);
}

int fwperf_pmu_clear_overflows(uint32_t counters)
{
    pmu_call_t call;
    const int err = pmu_enter(&call, counters, FWPERF_PMU_HAS_OVERFLOW);
    if (!err) {
        /* Only a flag that was set is a wrap that regions would now miss. */
        counters &= fwperf_family_overflows(call.port);
        fwperf_family_clear_overflows(call.port, counters);
    }
    return pmu_leave(&call, err, counters);
}

static int pmu_set_interrupts(uint32_t counters, bool on)
{
    pmu_call_t call;
    const int err = pmu_enter(&call, counters, FWPERF_PMU_HAS_OVERFLOW);
    return pmu_leave(&call, err ? err : fwperf_family_set_interrupts(call.port, counters, on),
                     on ? 0 : counters);
}

int fwperf_pmu_enable_interrupts(uint32_t counters)
{
    return pmu_set_interrupts(counters, true);
}

int fwperf_pmu_disable_interrupts(uint32_t counters)
{
    return pmu_set_interrupts(counters, false);
}

static int pmu_set_granted(uint32_t counters, bool on)
{
    pmu_call_t call;
    const int err = pmu_enter(&call, counters, FWPERF_PMU_HAS_GRANT);
    return pmu_leave(&call, err ? err : fwperf_family_set_granted(call.port, counters, on), 0);
}

int fwperf_pmu_grant(uint32_t counters)
{
    return pmu_set_granted(counters, true);
}

int fwperf_pmu_revoke(uint32_t counters)
{
    return pmu_set_granted(counters, false);
}

int fwperf_pmu_read_unprivileged(unsigned counter, uint64_t *value)
{
    if (!value) {
        return FWPERF_ERR_NULL;
    }
    return counter < PMU_COUNTERS ? fwperf_family_read_unprivileged(counter, value)
                                  : FWPERF_ERR_NO_COUNTER;
}

int fwperf_pmu_increment(uint32_t counters)
{
    pmu_call_t call;
    int err = pmu_enter(&call, counters, FWPERF_PMU_HAS_INCREMENT);
    if (!err && (counters & ~(uint32_t)call.port->info.event_counters)) {
        err = FWPERF_ERR_NO_EVENT;
    }
#if !FWPERF_PORT_RISCV
    if (!err) {
        fwperf_family_increment(counters);
    }
#endif
    return pmu_leave(&call, err, 0);
}

int fwperf_pmu_chain(unsigned counter)
{
    pmu_call_t call;
    int err = pmu_enter_pair(&call, counter);
#if !FWPERF_PORT_RISCV
    if (!err) {
        err = fwperf_family_chain(call.port, counter);
    }
#endif
    return pmu_leave(&call, err, pmu_bit(counter + 1));
}

int fwperf_pmu_read_chained(unsigned counter, uint64_t *value)
{
    if (!value) {
        return FWPERF_ERR_NULL;
    }
    pmu_call_t call;
    const int err = pmu_enter_pair(&call, counter);
    if (!err) {
        uint64_t high;
        uint64_t low;
        do {
            high = fwperf_family_read(call.port, counter + 1);
            low = fwperf_family_read(call.port, counter);
        } while (high != fwperf_family_read(call.port, counter + 1));
        *value = high << call.port->info.event_width | low;
    }
    return pmu_leave(&call, err, 0);
}

#endif
