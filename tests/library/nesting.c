/* SPDX-License-Identifier: Apache-2.0 */
/* A parent does not pay for the probes inside it, whichever way their ends go. */
#include "../counting/figures.h"

#include <fwperf/task.h>

#define CALLS 40
#define LAPS 100U
#define LENGTH (LAPS * SPIN_INSTRUCTIONS)

/* For each probe: the loop around it, and the error of its cost. */
#define LEFT_IN 30

static fwperf_region_t parent = FWPERF_REGION("parent");
static fwperf_region_t child = FWPERF_REGION("child");

/* With `switching`, each child holds a handler. */
static int64_t count_in_parent(bool probed, bool switching, fwperf_region_t *region)
{
    fwperf_span_t outer;
    fwperf_span_t inner;

    fwperf_reset(NULL);
    fwperf_begin(&outer);
    for (unsigned call = 0; call < CALLS; call++) {
        if (probed) {
            fwperf_begin(&inner);
        }
        spin(LAPS);
        if (switching) {
            fwperf_on_handler_entry();
            fwperf_on_handler_exit();
        }
        if (probed) {
            fwperf_end(&inner, region);
        }
    }
    fwperf_end(&outer, &parent);
    /* Two hooks are dearer than the work between them, and are known less well than probes. */
    const fwperf_result_t result = figures(&parent, INSTRUCTIONS);
    CHECK_EQUAL(result.reason, switching ? FWPERF_REASON_NESTED : FWPERF_REASON_NONE);
    return (int64_t)result.total;
}

static void check_probes_are_taken_out(bool switching)
{
    const int64_t plain = count_in_parent(false, switching, NULL);

    CHECK(plain >= CALLS * LENGTH);
    CHECK_RANGE((count_in_parent(true, switching, &child) - plain) / CALLS, -LEFT_IN, LEFT_IN);
    CHECK_RANGE((count_in_parent(true, switching, NULL) - plain) / CALLS, -LEFT_IN, LEFT_IN);
}

static __attribute__((noinline)) uint64_t count_around_handlers(unsigned handlers, unsigned laps)
{
    fwperf_span_t span;

    fwperf_reset(NULL);
    fwperf_begin(&span);
    spin(laps);
    for (unsigned handler = 0; handler < handlers; handler++) {
        fwperf_on_handler_entry();
        fwperf_on_handler_exit();
    }
    fwperf_end(&span, &parent);
    return exact_total(&parent, INSTRUCTIONS);
}

/* It runs before any other hook. */
static void the_first_hook_stays_out_of_an_open_span_like_any_other(void)
{
    start(BOTH);
    const uint64_t bare = count_around_handlers(0, 20 * LAPS);
    CHECK_RANGE(count_around_handlers(1, 20 * LAPS), bare - bare * 3 / 100, bare + bare * 3 / 100);

    const uint64_t longer = count_around_handlers(0, 200 * LAPS);
    CHECK_RANGE(count_around_handlers(CALLS, 200 * LAPS), longer - longer * 3 / 100,
                longer + longer * 3 / 100);
}

static __attribute__((noinline)) int64_t count_around_children(unsigned calls)
{
    fwperf_span_t outer;
    fwperf_span_t inner;

    fwperf_reset(&parent);
    fwperf_on_tick(NULL);
    fwperf_begin(&outer);
    while (calls--) {
        fwperf_begin(&inner);
        spin(LAPS);
        fwperf_end(&inner, &child);
    }
    fwperf_end(&outer, &parent);
    return (int64_t)exact_total(&parent, INSTRUCTIONS);
}

/* With 16-bit counters, a long run needs an update every few dozen probes, and a short one none. */
static void each_child_of_a_long_run_adds_to_its_parent_what_one_of_a_short_run_does(void)
{
    const int64_t calls = 2000;

    start(BOTH);
    (void)count_around_children(1);
    const int64_t first = count_around_children(1);
    const int64_t each = count_around_children(2) - first;
    const int64_t all = first + (calls - 1) * each;

    CHECK_RANGE(count_around_children((unsigned)calls), all - all / 1000, all + all / 1000);
}

static volatile int refusals;

static void meddle(const board_frame_t *frame)
{
    (void)frame;
    board_tick_stop();
    refusals = (fwperf_suspend() == FWPERF_ERR_BUSY) + (fwperf_deinit() == FWPERF_ERR_BUSY) +
               (fwperf_select_events(&(fwperf_event_t){FWPERF_CYCLES}, 1) == FWPERF_ERR_BUSY);
}

static void a_handler_cannot_undo_the_selection_that_it_interrupts(void)
{
    static const fwperf_event_t events[] = {FWPERF_CYCLES, FWPERF_INSTRUCTIONS};

    for (uint32_t after = 600; after < 3000; after += 600) {
        start("instructions");
        refusals = 0;
        board_tick_start(after, meddle);
        CHECK_EQUAL(fwperf_select_events(events, 2), 0);
        CHECK_EQUAL(refusals, 3);
    }
    check_probes_are_taken_out(false);
}

static void probes_and_hooks_are_taken_out(void)
{
    start(BOTH);
    check_probes_are_taken_out(false);
    check_probes_are_taken_out(true);
}

static volatile bool ticked;

static void tick_once(const board_frame_t *frame)
{
    board_tick_stop();
    on_tick(frame);
    ticked = true;
}

static void and_after_an_interrupt_in_calibration(void)
{
    uint64_t before = 0;
    uint64_t after = 0;

    CHECK_EQUAL(fwperf_pmu_read(FWPERF_PMU_CYCLE_COUNTER, &before), 0);
    CHECK_EQUAL(fwperf_calibrate(), 0);
    CHECK_EQUAL(fwperf_pmu_read(FWPERF_PMU_CYCLE_COUNTER, &after), 0);
    board_tick_start((uint32_t)(after - before) / 2, tick_once);
    CHECK_EQUAL(fwperf_calibrate(), 0);
    CHECK(ticked);
    check_probes_are_taken_out(false);
    check_probes_are_taken_out(true);
}

#if FWPERF_PORT == FWPERF_PORT_CORTEX_M

#define MIXED_EVENTS 4U

/* Children that load and store, each longer than the last, so that each is a new maximum. */
static __attribute__((noinline)) void run_children(bool probed, unsigned laps)
{
    static volatile unsigned cell;
    fwperf_span_t outer;
    fwperf_span_t inner;

    fwperf_reset(NULL);
    fwperf_begin(&outer);
    for (unsigned call = 0; call < CALLS; call++) {
        if (probed) {
            fwperf_begin(&inner);
        }
        for (unsigned lap = 0; lap < laps + call; lap++) {
            cell++;
        }
        if (probed) {
            fwperf_end(&inner, &child);
        }
    }
    fwperf_end(&outer, &parent);
}

/* On the rig a cycle is not an instruction, and a probe's mix of events is not its parent's. */
static void each_event_is_within_15_percent_and_exact_only_within_3(void)
{
    unsigned exact = 0;
    unsigned estimated = 0;

    start("cycles,instructions,ld_retired,st_retired");
    for (unsigned laps = 25; laps <= 2500; laps *= 10) {
        int64_t bare[MIXED_EVENTS];

        run_children(false, laps);
        for (unsigned event = 0; event < MIXED_EVENTS; event++) {
            bare[event] = (int64_t)exact_total(&parent, event);
        }
        run_children(true, laps);
        for (unsigned event = 0; event < MIXED_EVENTS; event++) {
            const fwperf_result_t result = figures(&parent, event);
            const int64_t error = bare[event] * (result.reason ? 15 : 3) / 100;

            CHECK_RANGE(result.total, bare[event] - error, bare[event] + error);
            exact += result.reason == FWPERF_REASON_NONE;
            estimated += result.reason == FWPERF_REASON_NESTED;
        }
    }
    CHECK(exact >= MIXED_EVENTS && estimated > 0);
    CHECK_EQUAL(exact + estimated, 3 * MIXED_EVENTS);
}

#endif

int main(void)
{
    RUN(the_first_hook_stays_out_of_an_open_span_like_any_other);
    RUN(a_handler_cannot_undo_the_selection_that_it_interrupts);
    RUN(probes_and_hooks_are_taken_out);
    RUN(each_child_of_a_long_run_adds_to_its_parent_what_one_of_a_short_run_does);
    RUN(and_after_an_interrupt_in_calibration);
#if FWPERF_PORT == FWPERF_PORT_CORTEX_M
    RUN(each_event_is_within_15_percent_and_exact_only_within_3);
#endif
    return check_status();
}
