/* SPDX-License-Identifier: Apache-2.0 */
/* Finds the best counters that a Cortex-M has, starts them, and puts back what was found. */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT == FWPERF_PORT_CORTEX_M

#include "../../events/catalogue.h"
#include "internal.h"

/* Several thousand cycles, in which even a SysTick on a slow reference clock takes a step. */
#define CM_PATIENCE 1024U

/* In `found_access`, beside FWPERF_CM_DWT_LOCKED. */
#define CM_FOUND_TRACE 1U

bool fwperf_cm_moves(uintptr_t address, fwperf_irq_t irq)
{
    const uint32_t first = fwperf_cm_read(address);
    for (unsigned left = CM_PATIENCE; left; left--) {
        if (fwperf_cm_read(address) != first) {
            return true;
        }
        fwperf_port_pause(irq);
    }
    return false;
}

/* Until this, the DWT and the PMU may ignore writes and read as anything. Gives LSR as it was. */
static uint32_t cm_open_debug_units(void)
{
    (void)fwperf_cm_enable_trace();
    const uint32_t status = fwperf_cm_read(FWPERF_CM_DWT_LSR);
    if (status & FWPERF_CM_DWT_LOCKED) {
        fwperf_cm_write(FWPERF_CM_DWT_LAR, FWPERF_CM_DWT_KEY);
    }
    return status;
}

/* Non-secure code cannot clear DP and CYCDISS, which stop the count in Secure state. */
static void cm_start_debug_unit(fwperf_port_t *port)
{
    port->family.active = true;
    (void)cm_open_debug_units();
    if (fwperf_cm_has_pmu(port)) {
        /* The DWT's profiling counters make the PMU's counts UNKNOWN. */
        fwperf_cm_modify(FWPERF_CM_DWT_CTRL, FWPERF_CM_DWT_EVTENA, 0);
        fwperf_cm_write(FWPERF_CM_PMU_CNTENSET, FWPERF_CM_CYCLE_BIT & ~port->reserved);
        fwperf_cm_modify(FWPERF_CM_PMU_CTRL, FWPERF_CM_PMU_FZO | FWPERF_CM_PMU_DP, FWPERF_CM_PMU_E);
    } else {
        fwperf_cm_modify(FWPERF_CM_DWT_CTRL, FWPERF_CM_DWT_CYCDISS, FWPERF_CM_DWT_CYCCNTENA);
    }
    fwperf_cm_sync();
}

void fwperf_port_restart(fwperf_port_t *port)
{
    const unsigned reason = port->info.cycle_reason;

    if (reason == FWPERF_REASON_SYSTICK) {
        fwperf_cm_systick_start(&port->family.systick, false, fwperf_port_mask());
    } else if (FWPERF_CM_MAIN_EXTENSION && (!reason || fwperf_cm_has_pmu(port))) {
        cm_start_debug_unit(port);
    }
}

#if FWPERF_EVENT_COUNTERS

/* Borrows a counter to see whether events count. Debug authentication may forbid it. */
static fwperf_reason_t cm_try_event_counter(unsigned counter, fwperf_irq_t irq)
{
    const uint32_t selector = fwperf_cm_read(FWPERF_CM_PMU_EVTYPER(counter));
    fwperf_cm_write(FWPERF_CM_PMU_EVTYPER(counter), FWPERF_CM_CPU_CYCLES);
    fwperf_cm_write(FWPERF_CM_PMU_CNTENSET, FWPERF_PMU_BIT(counter));
    const bool counts = fwperf_cm_moves(FWPERF_CM_PMU_COUNTER(counter), irq);
    fwperf_cm_write(FWPERF_CM_PMU_CNTENCLR, FWPERF_PMU_BIT(counter));
    fwperf_cm_write(FWPERF_CM_PMU_EVTYPER(counter), selector);
    if (counts) {
        return FWPERF_REASON_NONE;
    }
    const uint32_t secure = fwperf_cm_read(FWPERF_CM_PMU_AUTHSTATUS) & FWPERF_CM_PMU_SNID;
    return secure == FWPERF_CM_PMU_SNID_DISABLED ? FWPERF_REASON_SECURE : FWPERF_REASON_DEAD;
}

/* False if there is none. */
static bool cm_start_pmu(fwperf_port_t *port, fwperf_irq_t irq)
{
    /*
     * No ID register announces the PMU. Armv8.1-M, which alone has RAS, has a TYPE that is zero
     * without one; before that the address is reserved.
     */
    const bool has_type = fwperf_cm_read(FWPERF_CM_ID_PFR0) & FWPERF_CM_ID_PFR0_RAS;
    const uint32_t type = has_type ? fwperf_cm_read(FWPERF_CM_PMU_TYPE) : 0;
    fwperf_port_info_t *info = &port->info;

    if (!type) {
        return false;
    }
    info->kind = FWPERF_PMU_ARMV8_M;
    info->pmu_id = type;
    info->event_counters = FWPERF_PMU_BIT(type & FWPERF_CM_PMU_TYPE_N) - 1U;
    info->counters |= info->event_counters;
    info->event_width = FWPERF_CM_EVENT_WIDTH; /* TYPE.SIZE is only the registers' spacing */
    info->features = FWPERF_PMU_HAS_START | FWPERF_PMU_HAS_ENABLE | FWPERF_PMU_HAS_OVERFLOW |
                     FWPERF_PMU_HAS_INCREMENT | FWPERF_PMU_HAS_CHAIN |
                     (type & FWPERF_CM_PMU_TYPE_FZO ? FWPERF_PMU_HAS_FREEZE : 0) |
                     (type & FWPERF_CM_PMU_TYPE_TRO ? FWPERF_PMU_HAS_TRACE : 0);

    fwperf_cm_pmu_t *pmu = &port->family.pmu;
    pmu->found_control = fwperf_cm_read(FWPERF_CM_PMU_CTRL);
    pmu->found_enabled = fwperf_cm_read(FWPERF_CM_PMU_CNTENSET);
    pmu->found_interrupts = fwperf_cm_read(FWPERF_CM_PMU_INTENSET);

    const uint32_t ours = info->counters & ~port->reserved;
    const uint32_t events = ours & ~FWPERF_CM_CYCLE_BIT;
    fwperf_cm_write(FWPERF_CM_PMU_INTENCLR, ours);
    fwperf_cm_write(FWPERF_CM_PMU_CNTENCLR, events);
    cm_start_debug_unit(port);
    info->event_reason =
        (uint8_t)(events ? cm_try_event_counter((unsigned)__builtin_ctz(events), irq)
                         : FWPERF_REASON_NONE);
    fwperf_cm_write(FWPERF_CM_PMU_OVSCLR, ours);
    return true;
}

static const fwperf_cpu_t *cm_identify(fwperf_port_t *port)
{
    port->info.id = fwperf_cm_read(FWPERF_CM_CPUID);
    return fwperf_cpu_find_cortex_m(port->info.id);
}

#else

#define cm_start_pmu(port, irq) false
#define cm_identify(port) (&fwperf_cpu_cortex_m)

void fwperf_port_describe(const fwperf_port_t *port, fwperf_pmu_info_t *info)
{
    fwperf_zero(info, sizeof *info);
    info->cpu = port->info.cpu;
    info->id = fwperf_cm_read(FWPERF_CM_CPUID);
    info->counters = port->info.counters;
    info->features = port->info.features;
    info->kind = port->info.kind;
    info->cycle_width = port->info.cycle_width;
    info->cycle_reason = port->info.cycle_reason;
    info->event_reason = port->info.event_reason;
}

#endif

/* Takes the best that counts: the PMU, the DWT or SysTick. One that is reserved is taken to. */
void fwperf_family_init(fwperf_port_t *port, const fwperf_pmu_config_t *config, fwperf_irq_t irq)
{
    fwperf_port_info_t *info = &port->info;
    fwperf_family_t *family = &port->family;
    const fwperf_cpu_t *cpu = cm_identify(port);

    info->cpu = config->cpu ? config->cpu : cpu;
    info->counters = FWPERF_CM_CYCLE_BIT;
    info->kind = FWPERF_PMU_SYSTICK;
    info->cycle_width = FWPERF_CM_CYCLE_WIDTH;
    info->event_reason = FWPERF_REASON_NO_COUNTER;
    /* Without the Main Extension there is no cycle counter, and the debug registers may fault. */
    if (FWPERF_CM_MAIN_EXTENSION) {
        const bool traced = fwperf_cm_read(FWPERF_CM_DEMCR) & FWPERF_CM_DEMCR_TRCENA;
        const uint32_t locked = cm_open_debug_units() & FWPERF_CM_DWT_LOCKED;
        family->found_access = (uint8_t)(traced * CM_FOUND_TRACE | locked);
        const uint32_t dwt = fwperf_cm_read(FWPERF_CM_DWT_CTRL);
        family->found_dwt = FWPERF_CM_DWT_PACK(dwt);
        if (!cm_start_pmu(port, irq) && !(dwt & FWPERF_CM_DWT_NOCYCCNT)) {
            info->kind = FWPERF_PMU_DWT;
            info->features = FWPERF_PMU_HAS_ENABLE;
        }
    }
    if (port->reserved & FWPERF_CM_CYCLE_BIT) {
        info->cycle_reason = FWPERF_REASON_RESERVED;
        return;
    }
    if (!fwperf_port_counts_periods(port)) {
        cm_start_debug_unit(port);
        if (fwperf_cm_moves(FWPERF_CM_DWT_CYCCNT, irq)) {
            return;
        }
        if (fwperf_cm_has_pmu(port)) {
            info->cycle_reason = FWPERF_REASON_DEAD;
            return;
        }
        info->kind = FWPERF_PMU_SYSTICK;
        info->features = 0;
    }
    info->cycle_reason = FWPERF_REASON_SYSTICK;
    fwperf_cm_systick_start(&family->systick, true, irq);
    family->active = fwperf_cm_moves(FWPERF_CM_SYST_CVR, irq);
    if (!family->active) {
        info->counters = 0;
        info->kind = FWPERF_PMU_NONE;
        info->cycle_width = 0;
        info->cycle_reason = FWPERF_REASON_NO_COUNTER;
    }
}

static void cm_restore_pmu(const fwperf_port_t *port)
{
    const fwperf_cm_pmu_t *pmu = &port->family.pmu;
    const uint32_t ours = port->info.counters & ~port->reserved;

    fwperf_cm_write(FWPERF_CM_PMU_INTENCLR, ours);
    fwperf_cm_write(FWPERF_CM_PMU_CNTENCLR, ours & ~pmu->found_enabled);
    fwperf_cm_write(FWPERF_CM_PMU_CNTENSET, ours & pmu->found_enabled);
    fwperf_cm_write(FWPERF_CM_PMU_OVSCLR, ours);
    fwperf_cm_write(FWPERF_CM_PMU_INTENSET, ours & pmu->found_interrupts);
    fwperf_cm_write(FWPERF_CM_PMU_CTRL, pmu->found_control);
}

void fwperf_family_deinit(fwperf_port_t *port)
{
    const fwperf_family_t *family = &port->family;

    port->family.source = FWPERF_PMU_NONE;
    if (!fwperf_cm_has_pmu(port)) {
        fwperf_cm_systick_release(&port->family.systick);
    }
    if (!FWPERF_CM_MAIN_EXTENSION) {
        return;
    }

    /* A debugger may have closed them since, and the writes below would be lost. */
    (void)cm_open_debug_units();
    uint32_t changed = FWPERF_CM_DWT_EVTENA;
    if (fwperf_cm_has_pmu(port)) {
        cm_restore_pmu(port);
    } else {
        changed = port->reserved & FWPERF_CM_CYCLE_BIT
                      ? 0
                      : FWPERF_CM_DWT_CYCDISS | FWPERF_CM_DWT_CYCCNTENA;
    }
    fwperf_cm_modify(FWPERF_CM_DWT_CTRL, changed,
                     FWPERF_CM_DWT_UNPACK(family->found_dwt) & changed);
    if (family->found_access & FWPERF_CM_DWT_LOCKED) {
        fwperf_cm_write(FWPERF_CM_DWT_LAR, 0);
    }
    if (!(family->found_access & CM_FOUND_TRACE)) {
        fwperf_cm_modify(FWPERF_CM_DEMCR, FWPERF_CM_DEMCR_TRCENA, 0);
    }
    fwperf_cm_sync();
}

#endif
