/* SPDX-License-Identifier: Apache-2.0 */
/* Access to the counters from lower privilege. */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT_RISCV

#include <stddef.h>

#include "riscv.h"

fwperf_riscv_access_t fwperf_riscv_accesses[FWPERF_MAX_CORES];

static void access_assign(const fwperf_port_t *port, uint32_t counters, uint32_t own,
                          uint32_t supervisor)
{
    FWPERF_RISCV_ASSIGN(FWPERF_CSR_COUNTEREN, counters, own);
    if (port->family.scounteren) {
        FWPERF_RISCV_ASSIGN(FWPERF_CSR_SCOUNTEREN, counters, supervisor);
    }
}

static uint32_t access_own(void)
{
    return (uint32_t)FWPERF_CSR_READ(FWPERF_CSR_COUNTEREN);
}

static uint32_t access_supervisor(const fwperf_port_t *port)
{
    return port->family.scounteren ? (uint32_t)FWPERF_CSR_READ(FWPERF_CSR_SCOUNTEREN) : UINT32_MAX;
}

/* Notes, for deinit, the bits that are about to change for the first time. */
static void access_remember(const fwperf_port_t *port, uint32_t counters)
{
    fwperf_riscv_access_t *access = &fwperf_riscv_accesses[fwperf_core_index()];
    const uint32_t fresh = counters & ~access->changed;

    access->found_counteren |= access_own() & fresh;
    access->found_scounteren |= access_supervisor(port) & fresh;
    access->changed |= fresh;
}

void fwperf_riscv_set_counteren(fwperf_port_t *port, uint32_t counters, bool on)
{
    access_remember(port, counters);
    if (!on) {
        port->family.granted &= ~counters;
    }
    FWPERF_RISCV_ASSIGN(FWPERF_CSR_COUNTEREN, counters, on ? counters : 0);
}

int fwperf_family_set_granted(fwperf_port_t *port, uint32_t counters, bool on)
{
    const uint32_t own = access_own();
    const uint32_t supervisor = access_supervisor(port);
    const uint32_t wanted = on ? counters : 0;

    access_remember(port, counters);
    access_assign(port, counters, wanted, wanted);
    /* Any of these bits may be read-only. */
    if ((access_own() & access_supervisor(port) & counters) != wanted) {
        access_assign(port, counters, own, supervisor);
        return FWPERF_ERR_NO_FEATURE;
    }
    port->family.granted = (port->family.granted & ~counters) | wanted;
    return 0;
}

void fwperf_riscv_restore_access(const fwperf_port_t *port)
{
    fwperf_riscv_access_t *access = &fwperf_riscv_accesses[fwperf_core_index()];

    if (access->changed) {
        access_assign(port, access->changed, access->found_counteren, access->found_scounteren);
    }
    fwperf_zero(access, sizeof *access);
}

/* U-mode cannot tell which hart it is on, nor stay there, so every hart must agree. */
int fwperf_family_read_unprivileged(unsigned counter, uint64_t *value)
{
    const uint32_t bit = FWPERF_PMU_BIT(counter);
    const fwperf_port_t *narrowest = NULL;

    for (unsigned core = 0; core < FWPERF_MAX_CORES; core++) {
        const fwperf_port_t *port = &fwperf_ports[core];
        if (!port->ready) {
            continue;
        }
        if (!(port->info.counters & bit)) {
            return FWPERF_ERR_NO_COUNTER;
        }
        if (!(port->family.granted & bit)) {
            return port->reserved & bit ? FWPERF_ERR_RESERVED : FWPERF_ERR_DENIED;
        }
        if (!narrowest ||
            fwperf_riscv_width(port, counter) < fwperf_riscv_width(narrowest, counter)) {
            narrowest = port;
        }
    }
    if (!narrowest) {
        return FWPERF_ERR_NO_INIT;
    }
    *value = fwperf_riscv_trim(fwperf_riscv_width(narrowest, counter),
                               fwperf_riscv_read_user(narrowest, counter));
    return 0;
}

#endif
