/* SPDX-License-Identifier: Apache-2.0 */
/* A register model that runs the self-test's kernel, takes interrupts, and can be given faults. */
#include "machine.h"

#include <limits.h>
#include <string.h>

#include "../../src/count/task.h"

#include "../../src/check/selftest.h"

#if ON_CORTEX_M
#include "../models/cortex_m.h"
#elif FWPERF_PORT_RISCV
#include "../models/riscv.h"
#endif

/* From Arm's architecture, and from SiFive's E31 manual. */
#define SIFIVE_VENDOR 0x489U
#define CODE_LOADS (FWPERF_PORT_RISCV ? 0x200U : 0x06U)
#define CODE_STORES (FWPERF_PORT_RISCV ? 0x400U : 0x07U)
#define CODE_BRANCHES (FWPERF_PORT_RISCV ? 0x1C000U : 0x21U)
#define CODE_UNKNOWN 0x01U /* an event whose count the self-test does not know */

machine_t machine;

static void between_instructions(void)
{
    static bool in_handler;
    model_core_t *core = model_core();

    core->blocked |= machine.dead;
    core->overflows &= ~machine.flagless;
#if FWPERF_PORT_RISCV
    if (machine.aims_on_write) {
        const uint32_t written = model_hart()->written;
        machine.unaimed = (machine.unaimed & ~written) | (written & core->overflows);
        model_hart()->written = 0;
    }
#endif
    for (unsigned counter = 0; counter < MODEL_COUNTERS; counter++) {
        if (machine.narrow >> counter & 1) {
            core->counter[counter].value &= (UINT64_C(1) << (WIDTH - 1)) - 1;
        }
        if ((machine.unchained >> counter & 1) && core->counter[counter].event == MODEL_CHAIN) {
            core->counter[counter].event = MODEL_NOTHING;
        }
    }
    if (core->masked || in_handler) {
        return;
    }
    in_handler = true;
    while (machine.overflows && model_interrupt_pending()) {
        machine.overflows--;
        fwperf_on_overflow(NULL);
    }
    if (machine.ticks && core->time >= machine.next_tick) {
        machine.ticks--;
        machine.next_tick = core->time + TICK_CYCLES;
        fwperf_on_tick(NULL);
    }
    in_handler = false;
}

void fwperf_port_kernel(uint32_t iterations)
{
    const uint64_t cycles = (uint64_t)iterations * machine.cycles;
    const uint64_t instructions = iterations * 7ULL;
    model_core_t *core = model_core();

    between_instructions();
    const uint32_t silent = machine.unaimed & ~core->overflows;
    core->time += cycles;
    for (unsigned counter = 0; counter < MODEL_COUNTERS; counter++) {
        if (core->counter[counter].event == MODEL_CYCLES) {
            model_count(counter, core->counter[counter].divided ? cycles / 64 : cycles);
        }
    }
    model_emit(MODEL_INSTRUCTIONS, instructions + instructions * machine.more_instructions / 1000);
    model_emit(CODE_LOADS, (uint64_t)iterations * machine.loads);
    model_emit(CODE_STORES, (uint64_t)iterations * machine.stores);
    model_emit(CODE_BRANCHES, iterations);
    model_emit(CODE_UNKNOWN, iterations);
    core->overflows &= ~silent;
    between_instructions();
}

void machine_boot(unsigned width)
{
    memset(fwperf_cores, 0, sizeof fwperf_cores);
    memset(fwperf_settings, 0, sizeof fwperf_settings);
    memset(fwperf_tasks, 0, sizeof fwperf_tasks);
    model_boot(4, width);
#if ON_CORTEX_M
    model_cortex_m()->demcr |= MODEL_MON_EN;
#elif FWPERF_PORT_RISCV
    model_hart()->mvendorid = SIFIVE_VENDOR;
    model_hart()->marchid = 1;
#endif
    /* More overflows than this would be an interrupt that is never cleared. */
    machine =
        (machine_t){.cycles = 9, .loads = 3, .stores = 2, .overflows = 100, .ticks = UINT_MAX};
    model.on_access = between_instructions;
}
