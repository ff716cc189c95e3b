/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The longest stretches with interrupts masked, in instructions. Each includes a dozen or so of the
 * measuring's own. Prints "name instructions".
 */
#include "masked.h"

#include <fwperf/jitter.h>
#include <fwperf/task.h>

#include "board.h"
#include "meter.h"
#include "spin.h"

#undef fwperf_port_mask
#undef fwperf_port_unmask

#ifdef __riscv
#define ALL_BUT_TWO (~UINT32_C(0x1F))
#else
#define ALL_BUT_TWO UINT32_C(0x7FFFFFFC)
#endif

static fwperf_region_t region = FWPERF_REGION("bench");
static uint32_t masked_at, longest;

static inline bool is_open(fwperf_irq_t irq)
{
    return FWPERF_PORT == FWPERF_PORT_CORTEX_M ? irq == 0 : fwperf_port_interruptible(irq);
}

fwperf_irq_t masked_mask(void)
{
    const fwperf_irq_t irq = fwperf_port_mask();
    if (is_open(irq)) {
        masked_at = meter_read();
    }
    return irq;
}

void masked_unmask(fwperf_irq_t irq)
{
    if (is_open(irq)) {
        const uint32_t stretch = meter_since(masked_at);
        longest = stretch > longest ? stretch : longest;
    }
    fwperf_port_unmask(irq);
}

static void show_longest(const char *name)
{
    show(name, longest);
    longest = 0;
}

/* A region's first calls, with a child and a task switch inside; the last is long. */
static void probe(void)
{
    static fwperf_task_t task;
    fwperf_span_t span;
    fwperf_span_t inner;

    (void)fwperf_task_create(&task, "task");
    for (unsigned call = 0; call < 3; call++) {
        fwperf_begin(&span);
        fwperf_on_switch(&task);
        fwperf_on_switch(NULL);
        fwperf_begin(&inner);
        fwperf_end(&inner, NULL);
        spin(call < 2 ? 1 : 100000);
        fwperf_end(&span, &region);
    }
}

static void hook(void)
{
    fwperf_on_tick(NULL);
    fwperf_on_handler_entry();
    fwperf_on_handler_exit();
}

int main(void)
{
    static uint32_t buckets[FWPERF_JITTER_BUCKETS];
    static fwperf_jitter_t jitter;
    const fwperf_jitter_config_t watch = {.buckets = buckets,
                                          .bucket_count = FWPERF_JITTER_BUCKETS};
    const fwperf_config_t rotating = {.when_full = FWPERF_ROTATE, .pmu.reserved = ALL_BUT_TWO};

    meter_start();
    board_interrupts_on();
#if FWPERF_PORT == FWPERF_PORT_CORTEX_M && FWPERF_EVENT_COUNTERS
    /* Init and select would stop the meter, so here the library keeps off the first two counters.
     */
    require(fwperf_init(&(fwperf_config_t){.pmu.reserved = 3}));
#else
    require(fwperf_init(NULL));
#endif
    require(fwperf_select("cycles"));
    require(fwperf_select(METER_EVENTS));
    show_longest("masked-setup");
    hook();
    hook();
    show_longest("masked-hook");
    fwperf_on_overflow(NULL);
    show_longest("masked-wrap");
    probe();
    show_longest("masked-probe");
    require(fwperf_watch(&region, &jitter, &watch));
    longest = 0;
    probe();
    show_longest("masked-watched");
    if (FWPERF_EVENT_COUNTERS && FWPERF_PORT != FWPERF_PORT_CORTEX_M) {
        require(fwperf_deinit());
        require(fwperf_init(&rotating));
        longest = 0;
        require(fwperf_select(METER_EVENTS));
        show_longest("masked-rotating");
        fwperf_on_tick(NULL);
        show_longest("masked-turn");
    }
    return 0;
}
