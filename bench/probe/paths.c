/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The instructions of a begin and an end, and of each hook, in the cases that firmware meets. The
 * calls themselves are included. Prints "name instructions": the median of some rounds.
 */
#include <fwperf/task.h>

#include "board.h"
#include "hand.h"
#include "meter.h"
#include "spin.h"

#define ROUNDS 15U
#define OS_TICK_CYCLES 16000000U

typedef enum inside {
    NOTHING,
    MORE_EACH_TIME,
    LONG_WORK,
    A_CHILD,
    A_TICK,
    ANOTHER_TASK
} inside_t;

static fwperf_region_t region = FWPERF_REGION("outer");
static fwperf_region_t inner = FWPERF_REGION("inner");
static fwperf_task_t tasks[2];
static uint32_t costs[ROUNDS];
static uint64_t totals[HAND_COUNTERS];
static volatile uint32_t handler_ticks;

#define COST(...)                             \
    ({                                        \
        const uint32_t start_ = meter_read(); \
        __VA_ARGS__;                          \
        meter_since(start_);                  \
    })

static int compare(const void *a, const void *b)
{
    const uint32_t left = *(const uint32_t *)a;
    const uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void show_median(const char *name)
{
    qsort(costs, ROUNDS, sizeof *costs, compare);
    show(name, costs[ROUNDS / 2]);
}

static __attribute__((noinline)) void do_inside(inside_t inside, unsigned round)
{
    fwperf_span_t child;

    spin(inside == MORE_EACH_TIME ? 50 + 50 * round : 50);
    if (inside == LONG_WORK) {
        spin(20000);
    } else if (inside == A_CHILD) {
        fwperf_begin(&child);
        fwperf_end(&child, &inner);
    } else if (inside == A_TICK) {
        fwperf_on_tick(NULL);
    } else if (inside == ANOTHER_TASK) {
        fwperf_on_switch(&tasks[1]);
        spin(500);
        fwperf_on_switch(&tasks[0]);
    }
}

static __attribute__((noinline)) uint32_t pair(inside_t inside, unsigned round)
{
    fwperf_span_t span;
    const uint32_t begin = COST(fwperf_begin(&span));

    do_inside(inside, round);
    return begin + COST(fwperf_end(&span, &region));
}

static void show_pairs(const char *name, inside_t inside)
{
    require(fwperf_reset(&region));
    for (unsigned round = 0; round < ROUNDS; round++) {
        costs[round] = pair(inside, round);
    }
    show_median(name);
}

static __attribute__((noinline)) uint32_t pair_by_hand(void)
{
    hand_t from[HAND_COUNTERS];
    hand_t to[HAND_COUNTERS];

    return COST(hand_read(from), hand_read(to), hand_add(totals, from, to));
}

#define SHOW_EACH_ROUND(name, cost)                         \
    do {                                                    \
        for (unsigned round = 0; round < ROUNDS; round++) { \
            costs[round] = (cost);                          \
        }                                                   \
        show_median(name);                                  \
    } while (0)

static void on_tick(const board_frame_t *frame)
{
    (void)frame;
    const uint32_t cost = COST(fwperf_on_tick(NULL));
    if (handler_ticks < ROUNDS) {
        costs[handler_ticks++] = cost;
    }
}

int main(void)
{
    fwperf_span_t outer;

    meter_start();
    board_interrupts_off();
    board_tick_start(OS_TICK_CYCLES, on_tick); /* on Cortex-M, an OS owns SysTick */
    require(fwperf_init(NULL));
    require(fwperf_select(METER_EVENTS));

    SHOW_EACH_ROUND("hand", pair_by_hand());
    show_pairs("steady", NOTHING);
    show_pairs("maximum", MORE_EACH_TIME);
    show_pairs("long", LONG_WORK);
    show_pairs("parent", A_CHILD);
    show("first-tick", COST(fwperf_on_tick(NULL)));
    require(fwperf_task_create(&tasks[0], "a"));
    require(fwperf_task_create(&tasks[1], "b"));
    fwperf_on_switch(&tasks[0]);
    show_pairs("in-task", NOTHING);
    show_pairs("ticked", A_TICK);
    show_pairs("preempted", ANOTHER_TASK);
    SHOW_EACH_ROUND("handler", COST(fwperf_on_handler_entry(), fwperf_on_handler_exit()));
    SHOW_EACH_ROUND("switch", COST(fwperf_on_switch(&tasks[(round + 1) % 2])));
    fwperf_begin(&outer);
    show_pairs("child", NOTHING);
    fwperf_end(&outer, NULL);

    /* The tick is held off, as it is in a handler that outranks it. */
    board_tick_start(OS_TICK_CYCLES / 100, on_tick);
    (void)pair(NOTHING, 0);
    spin(OS_TICK_CYCLES / 100 / SPIN_INSTRUCTIONS);
    show_pairs("tick-pending", NOTHING);

    board_tick_start(OS_TICK_CYCLES / 1000, on_tick);
    board_interrupts_on();
    while (handler_ticks < ROUNDS) {
    }
    board_tick_stop();
    show_median("tick");
    return 0;
}
