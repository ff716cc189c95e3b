/* SPDX-License-Identifier: Apache-2.0 */
/* Init, restart and deinit, as far as they are the same in M-mode and through the SBI. */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT_RISCV

#include "riscv.h"

#define SETUP_MISA_S (1U << ('S' - 'A'))
#define SETUP_DECLARABLE \
    (FWPERF_PMU_HAS_ENABLE | FWPERF_PMU_HAS_OVERFLOW | FWPERF_PMU_HAS_FILTER | FWPERF_PMU_HAS_GRANT)

static uint8_t setup_declared_width(uint8_t width)
{
    return width == 0 || width > 64 ? 64 : width;
}

static void setup_declare(fwperf_port_t *port, const fwperf_pmu_config_t *config)
{
    fwperf_pmu_info_t *info = &port->info;

    if (FWPERF_RISCV_USER) {
        info->counters = FWPERF_RISCV_FIXED & (config->counters ? config->counters : UINT32_MAX);
        info->cpu = config->cpu ? config->cpu : &fwperf_cpu_riscv;
    } else {
        info->counters =
            config->counters & (FWPERF_EVENT_COUNTERS ? ~FWPERF_RISCV_TIME : FWPERF_RISCV_FIXED);
        info->features = config->features & SETUP_DECLARABLE;
    }
    info->cycle_width = setup_declared_width(config->cycle_width);
    info->event_width = setup_declared_width(config->event_width);
    port->family.sscofpmf = info->features & (FWPERF_PMU_HAS_OVERFLOW | FWPERF_PMU_HAS_FILTER);
    port->family.scounteren = !FWPERF_RISCV_SBI && (info->features & FWPERF_PMU_HAS_GRANT) &&
                              (FWPERF_CSR_READ(FWPERF_CSR_MISA) & SETUP_MISA_S);
}

/* The fixed counters may be the OS's clock, so they are never written to find their width. */
#define SETUP_PROBE_FIXED(port, n)                                                          \
    if (!((port)->reserved & FWPERF_PMU_BIT(n))) {                                          \
        if (!FWPERF_RISCV_EXISTS(FWPERF_CSR_COUNTER + (n))) {                               \
            (port)->info.counters &= ~FWPERF_PMU_BIT(n);                                    \
        } else if (FWPERF_SPLIT_COUNTERS &&                                                 \
                   !FWPERF_RISCV_EXISTS(FWPERF_CSR_COUNTER + FWPERF_CSR_HIGH_HALF + (n))) { \
            (port)->info.cycle_width = 32;                                                  \
        }                                                                                   \
    }

static void setup_probe(fwperf_port_t *port, bool borrowed)
{
    port->info.counters = FWPERF_RISCV_FIXED;
    port->info.cycle_width = 64;
    /* The architecture requires them in M-mode, so they are read even with no handler of ours. */
    if (borrowed || !FWPERF_RISCV_SBI) {
        SETUP_PROBE_FIXED(port, 0)
        SETUP_PROBE_FIXED(port, 2)
    }
    if (!borrowed) {
        return;
    }
    if (FWPERF_RISCV_EXISTS(FWPERF_CSR_COUNTEREN)) {
        port->info.features = FWPERF_PMU_HAS_GRANT;
        port->family.scounteren = !FWPERF_RISCV_SBI && FWPERF_RISCV_EXISTS(FWPERF_CSR_SCOUNTEREN);
    }
    /* Without Sscofpmf, a selector's top bits may hold what is written and mean nothing. */
    port->family.sscofpmf = FWPERF_RISCV_EXISTS(FWPERF_CSR_SCOUNTOVF);
}

static void setup_judge_fixed(fwperf_port_t *port)
{
    fwperf_pmu_info_t *info = &port->info;

    if (!(info->counters & FWPERF_RISCV_CYCLE)) {
        info->cycle_reason = FWPERF_RISCV_SBI ? FWPERF_REASON_SBI : FWPERF_REASON_NO_COUNTER;
    } else if (port->reserved & FWPERF_RISCV_CYCLE) {
        info->cycle_reason = FWPERF_REASON_RESERVED;
    } else if (!fwperf_riscv_moves(0)) {
        info->cycle_reason = FWPERF_RISCV_SBI ? FWPERF_REASON_SBI : FWPERF_REASON_DEAD;
    }
    if ((info->counters & ~port->reserved & FWPERF_RISCV_INSTRET) && !fwperf_riscv_moves(2)) {
        info->counters &= ~FWPERF_RISCV_INSTRET;
    }
    if (!(info->counters & FWPERF_RISCV_FIXED)) {
        info->cycle_width = 0;
    }
}

void fwperf_family_init(fwperf_port_t *port, const fwperf_pmu_config_t *config, fwperf_irq_t irq)
{
    fwperf_pmu_info_t *info = &port->info;
    fwperf_riscv_guard_t guard;

    guard.irq = irq;
    guard.borrowed = false;
    info->cpu = config->cpu;
    if (FWPERF_RISCV_ESP32) {
        fwperf_esp32_declare(port, config);
    } else if (!fwperf_riscv_probes(config)) {
        setup_declare(port, config);
    } else {
        fwperf_riscv_guard_open(&guard);
        setup_probe(port, guard.borrowed);
    }
    fwperf_riscv_survey(port, config, &guard);
    if (fwperf_riscv_probes(config)) {
        fwperf_riscv_guard_close(&guard);
    }

    if (!info->event_counters) {
        info->event_width = 0;
        info->event_reason = FWPERF_RISCV_SBI ? FWPERF_REASON_SBI : FWPERF_REASON_NO_COUNTER;
        info->features &= FWPERF_PMU_HAS_ENABLE | FWPERF_PMU_HAS_GRANT;
    }
    fwperf_riscv_start_fixed(port);
    setup_judge_fixed(port);
}

void fwperf_port_restart(fwperf_port_t *port)
{
    fwperf_riscv_start_fixed(port);
    if (!FWPERF_RISCV_USER && port->family.granted) {
        (void)FWPERF_CSR_SET(FWPERF_CSR_COUNTEREN, port->family.granted);
        if (port->family.scounteren) {
            (void)FWPERF_CSR_SET(FWPERF_CSR_SCOUNTEREN, port->family.granted);
        }
    }
}

void fwperf_family_deinit(fwperf_port_t *port)
{
    fwperf_riscv_restore_access(port);
    fwperf_riscv_release(port);
}

int fwperf_family_set_control(fwperf_port_t *port, fwperf_pmu_feature_t control, bool on)
{
    (void)port;
    (void)control;
    (void)on;
    return FWPERF_ERR_NO_FEATURE;
}

#endif
