/* SPDX-License-Identifier: Apache-2.0 */
/* A core's life: init, deinit, suspend and resume. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "update.h"

static void init_core(fwperf_core_t *core, const fwperf_pmu_config_t *config, fwperf_irq_t irq)
{
    fwperf_port_init(fwperf_port_of(core), config, irq);
    if (core->state == FWPERF_STATE_OFF) {
        core->context = core->context ? core->context : &core->outside;
        core->state = FWPERF_STATE_IDLE;
    }
}

static int init_configure(fwperf_core_t *core, const fwperf_config_t *config)
{
    const fwperf_port_t *port = fwperf_port_of(core);
    fwperf_settings_t *settings = fwperf_settings_of(core);

    if ((port->ready && config->pmu.reserved != port->reserved) ||
        (core->state != FWPERF_STATE_OFF && config->when_full != core->policy)) {
        return FWPERF_ERR_BUSY;
    }
    core->policy = config->when_full;
    settings->tables = config->tables;
    settings->clock_hz = config->clock_hz;
    return 0;
}

FWPERF_INLINE int init_with(const fwperf_config_t *config)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    int err = core ? 0 : FWPERF_ERR_CORE;

    if (core && config) {
        err = init_configure(core, config);
    }
    if (!err) {
        init_core(core, config ? &config->pmu : NULL, irq);
    }
    fwperf_leave(core, irq);
    return err;
}

int fwperf_init(const fwperf_config_t *config)
{
    if (FWPERF_EVENT_COUNTERS && config) {
        fwperf_link_event_counters_();
    }
    return FWPERF_LAYOUT(fwperf_init_with)(config);
}

int FWPERF_LAYOUT(fwperf_init_with)(const fwperf_config_t *config)
{
    return init_with(config);
}

int FWPERF_LAYOUT(fwperf_init_defaults)(void)
{
    return init_with(NULL);
}

/* A handler may not stop a core under the selection that it has interrupted. */
static int init_check(const fwperf_core_t *core)
{
    const int err = fwperf_core_error(core, FWPERF_STATE_IDLE);
    return !err && core->selecting ? FWPERF_ERR_BUSY : err;
}

int fwperf_deinit(void)
{
    /* The port tells fwperf_counters_changed, which turns the core off. */
    const int err = init_check(fwperf_this_core());
    return err ? err : fwperf_pmu_deinit();
}

int fwperf_suspend(void)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    const int err = init_check(core);

    if (!err && !core->suspended) {
        (void)fwperf_update(core);
        fwperf_channels_stop(fwperf_port_of(core));
        fwperf_core_set_limit(core, 0);
        core->suspended = true;
        fwperf_tell_power(core);
    }
    fwperf_leave(core, irq);
    return err;
}

int fwperf_resume(void)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    const int err = fwperf_core_error(core, FWPERF_STATE_IDLE);

    if (!err && core->suspended) {
        core->suspended = false;
        fwperf_port_wake(fwperf_port_of(core));
        if (core->state == FWPERF_STATE_IDLE) {
            fwperf_port_restart(fwperf_port_of(core));
        } else {
            fwperf_channels_start(core, fwperf_port_mask());
        }
        fwperf_tell_power(core);
    }
    fwperf_leave(core, irq);
    return err;
}

#endif
