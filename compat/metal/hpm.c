/* SPDX-License-Identifier: Apache-2.0 */
/* Freedom Metal's HPM interface, on the register level of the RISC-V port. */
#include "../../include/fwperf/internal/target.h"

#if !FWPERF_ENABLED || !FWPERF_PORT_RISCV || FWPERF_RISCV_SBI || FWPERF_RISCV_USER || \
    FWPERF_RISCV_ESP32
#error "fwperf::metal needs RISC-V's standard counters in M-mode, and FWPERF_ENABLED"
#endif

#include "../../ports/riscv/riscv.h"

#include <stddef.h>

#include "include/metal/hpm.h"

#define FAILED 1

/* Runs with interrupts masked, for the counters in `bits`. */
typedef void action_t(fwperf_port_t *port, uint32_t bits, unsigned int mask);

struct metal_cpu *fwperf_metal_cpu(unsigned int hartid)
{
    /* No function looks inside a handle. */
    const bool known = hartid < FWPERF_MAX_CORES;
    return known || hartid == fwperf_port_core()
               ? (struct metal_cpu *)&fwperf_ports[known ? hartid : 0]
               : NULL;
}

int fwperf_metal_hartid(void)
{
    return (int)fwperf_port_core();
}

/* The calling hart's port, if init has found `counter` there and it is among `eligible`. */
FWPERF_INLINE fwperf_port_t *port_with(const struct metal_cpu *cpu, unsigned counter,
                                       uint32_t eligible)
{
    const unsigned core = fwperf_core_index();
    const bool found = cpu && core < FWPERF_MAX_CORES && counter < FWPERF_RISCV_COUNTERS &&
                       ((fwperf_riscv_layers[core].taken & eligible) >> counter & 1);
    return found ? &fwperf_ports[core] : NULL;
}

static int act(const struct metal_cpu *cpu, unsigned counter, action_t *action, unsigned int mask)
{
    const fwperf_irq_t irq = fwperf_port_mask();
    fwperf_port_t *port = port_with(cpu, counter, UINT32_MAX);

    if (port) {
        action(port, FWPERF_PMU_BIT(counter), mask);
    }
    fwperf_port_unmask(irq);
    return port ? 0 : FAILED;
}

static uint32_t selectable(const fwperf_port_t *port, uint32_t bits)
{
    return bits & port->info.event_counters & ~port->family.hardwired;
}

static void change_selectors(fwperf_port_t *port, uint32_t bits, uint64_t clear, uint64_t set)
{
    for (FWPERF_RISCV_EACH(counter, selectable(port, bits))) {
        (void)fwperf_riscv_select(port, counter,
                                  (fwperf_riscv_selector(port, counter) & ~clear) | set);
    }
    fwperf_port_changed(selectable(port, bits));
}

static void set_event(fwperf_port_t *port, uint32_t bits, unsigned int mask)
{
    change_selectors(port, bits, 0, mask);
    (void)fwperf_family_set_enabled(port, bits & port->info.event_counters, true);
}

static void clear_event(fwperf_port_t *port, uint32_t bits, unsigned int mask)
{
    change_selectors(port, bits, mask, 0);
}

static void set_access(fwperf_port_t *port, uint32_t bits, unsigned int on)
{
    if (port->info.features & FWPERF_PMU_HAS_GRANT) {
        fwperf_riscv_set_counteren(port, bits, on);
    }
}

static void disable(fwperf_port_t *port, uint32_t bits, unsigned int mask)
{
    fwperf_riscv_layer_t *layer = &fwperf_riscv_layers[fwperf_core_index()];
    const uint32_t events = layer->taken & port->info.event_counters;

    (void)bits;
    (void)mask;
    set_access(port, ~port->reserved, false);
    change_selectors(port, events, UINT64_MAX, 0);
    (void)fwperf_family_set_enabled(port, events, false);
    layer->taken = layer->plain = 0;
    fwperf_port_changed(events);
}

/* Those whose CSRs give the value as it is, with zeros above the width. This overwrites them. */
static uint32_t find_plain(const fwperf_port_t *port, uint32_t counters)
{
    uint32_t plain = port->info.cycle_width == 64 ? counters & FWPERF_RISCV_FIXED : 0;
    const bool whole = !FWPERF_SPLIT_COUNTERS || port->info.event_width > 32;

    for (FWPERF_RISCV_EACH(counter, whole ? counters & port->info.event_counters : 0)) {
        /* Ones from the top bit up leave a running counter room not to wrap. */
        fwperf_riscv_write(port, counter,
                           ~(fwperf_riscv_trim(port->info.event_width, UINT64_MAX) >> 1));
        const uint64_t ones = fwperf_riscv_read(port, counter);
        if (ones == fwperf_riscv_trim(port->info.event_width, ones)) {
            plain |= FWPERF_PMU_BIT(counter);
        }
    }
    return plain;
}

int metal_hpm_init(struct metal_cpu *cpu)
{
    const fwperf_irq_t irq = fwperf_port_mask();
    const bool fresh =
        cpu && fwperf_pmu_init(NULL) == 0 && !port_with(cpu, METAL_HPM_TIME, UINT32_MAX);

    if (fresh) {
        fwperf_port_t *port = &fwperf_ports[fwperf_core_index()];
        fwperf_riscv_layer_t *layer = &fwperf_riscv_layers[fwperf_core_index()];
        const uint32_t counters = port->info.counters & ~port->reserved;

        /* TIME is always among them, and so stands for the layer being in use. */
        layer->taken = counters | FWPERF_RISCV_TIME;
        change_selectors(port, counters, UINT64_MAX, 0);
        layer->plain = find_plain(port, counters);
        (void)fwperf_pmu_reset(counters);
        (void)fwperf_pmu_enable(counters);
    }
    fwperf_port_unmask(irq);
    return fresh ? 0 : FAILED;
}

int metal_hpm_disable(struct metal_cpu *cpu)
{
    /* There is nothing to undo before init. */
    (void)act(cpu, METAL_HPM_TIME, disable, 0);
    return cpu ? 0 : FAILED;
}

int metal_hpm_set_event(struct metal_cpu *cpu, metal_hpm_counter counter, unsigned int bitmask)
{
    return act(cpu, counter, set_event, bitmask);
}

int metal_hpm_clr_event(struct metal_cpu *cpu, metal_hpm_counter counter, unsigned int bitmask)
{
    return act(cpu, counter, clear_event, bitmask);
}

unsigned int metal_hpm_get_event(struct metal_cpu *cpu, metal_hpm_counter counter)
{
    return port_with(cpu, counter, FWPERF_RISCV_PROGRAMMABLE)
               ? (unsigned int)fwperf_riscv_read_selector(counter, false)
               : 0;
}

int metal_hpm_enable_access(struct metal_cpu *cpu, metal_hpm_counter counter)
{
    return act(cpu, counter, set_access, true);
}

int metal_hpm_disable_access(struct metal_cpu *cpu, metal_hpm_counter counter)
{
    return act(cpu, counter, set_access, false);
}

static __attribute__((noinline)) uint64_t read_with_care(const struct metal_cpu *cpu,
                                                         unsigned counter)
{
    fwperf_port_t *port = port_with(cpu, counter, ~FWPERF_RISCV_TIME);
    return port ? fwperf_family_read(port, counter) : 0;
}

/* Reads stand inside the caller's measurement, so the layer spends flash on a function for each. */
#define DEFINE_READER(bank, n)                  \
    static uint64_t read_##n(void)              \
    {                                           \
        uint64_t value;                         \
        FWPERF_RISCV_READ_WHOLE(value, bank, n) \
        return value;                           \
    }
#define LIST_READER(bank, n) [n] = read_##n,
#if FWPERF_EVENT_COUNTERS
#define EACH_READER(X, bank) X(bank, 0) X(bank, 2) FWPERF_RISCV_EVENT_COUNTERS(X, bank)
#else
#define EACH_READER(X, bank) X(bank, 0) X(bank, 2)
#endif

EACH_READER(DEFINE_READER, FWPERF_CSR_MCYCLE)
static uint64_t (*const readers[])(void) = {EACH_READER(LIST_READER, FWPERF_CSR_MCYCLE)};

unsigned long long metal_hpm_read_counter(struct metal_cpu *cpu, metal_hpm_counter counter)
{
    const unsigned core = fwperf_core_index();

    if (cpu && core < FWPERF_MAX_CORES && (unsigned)counter < FWPERF_RISCV_COUNTERS &&
        (fwperf_riscv_layers[core].plain >> counter & 1)) {
        return readers[counter]();
    }
    return read_with_care(cpu, counter);
}

int metal_hpm_clear_counter(struct metal_cpu *cpu, metal_hpm_counter counter)
{
    return port_with(cpu, counter, UINT32_MAX) && fwperf_pmu_write(counter, 0) == 0 ? 0 : FAILED;
}
