/* SPDX-License-Identifier: Apache-2.0 */
/* The bytes of stack that calls need, found by painting it. Prints "stack-name bytes". */
#include <stdio.h>

#include <fwperf/task.h>

#include "board.h"
#include "spin.h"

#define PAINT 0xA5U
#define TICK_CYCLES 100000U

static fwperf_region_t region = FWPERF_REGION("bench");
static int failures;

static void discard(void *context, const char *bytes, size_t size)
{
    (void)context;
    (void)bytes;
    (void)size;
}

static void use_select(void)
{
    failures += fwperf_init(NULL) != 0 || fwperf_select("cycles,instructions") != 0;
}

/* The region's first call, after a tick: the deepest way through the end. */
static void use_span(void)
{
    fwperf_span_t span;
    fwperf_begin(&span);
    fwperf_on_tick(NULL);
    fwperf_end(&span, &region);
}

static void no_tick(const board_frame_t *frame)
{
    (void)frame;
}

/* Each hook's first call, while a tick is due. The overflow's takes the slow way through the
 * update. */
static void use_hooks(void)
{
    static fwperf_task_t task;

    failures += fwperf_task_create(&task, "task") != 0;
    fwperf_on_switch(&task);
    fwperf_on_tick(NULL);
    fwperf_on_handler_entry();
    fwperf_on_overflow(NULL);
    fwperf_on_handler_exit();
}

static void use_result(void)
{
    static fwperf_result_t result;
    failures += fwperf_result(&region, 1, &result) != 0;
}

static void use_output(void)
{
    failures += fwperf_print(discard, NULL) != 0 || fwperf_export(discard, NULL) != 0;
}

/* The library's own stack pointer is no higher than this function's frame. */
static __attribute__((noinline)) void measure(const char *name, void (*use)(void))
{
    volatile unsigned char *const top = __builtin_frame_address(0);
    volatile unsigned char *const bottom = (volatile unsigned char *)board_stack_bottom;
    const size_t own_frame = 64;
    volatile unsigned char *byte = bottom;

    while (byte < top - own_frame) {
        *byte++ = PAINT;
    }
    use();
    for (byte = bottom; *byte == PAINT; byte++) {
    }
    printf("stack-%s %ld\n", name, (long)(top - byte));
}

int main(void)
{
    board_interrupts_off();
    board_tick_start(TICK_CYCLES, no_tick);
    measure("select", use_select);
    spin(TICK_CYCLES / SPIN_INSTRUCTIONS);
    measure("hook", use_hooks);
    measure("span", use_span);
    measure("result", use_result);
    measure("output", use_output);
    return failures;
}
