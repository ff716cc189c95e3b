/* SPDX-License-Identifier: Apache-2.0 */
/* What users of <fwperf/fwperf.h> see of the ways in which a Cortex-M is awkward. */
#include "suite.h"

#include <string.h>

#include "../../../src/count/select.h"
#include "../../../src/count/span.h"
#include "../../../src/count/task.h"

/* Events that do not count every cycle round differently in the probe and in its calibration. */
#define ROUNDING 2

static void forget_the_last_boot(void)
{
    memset(fwperf_cores, 0, sizeof fwperf_cores);
    memset(fwperf_settings, 0, sizeof fwperf_settings);
    memset(fwperf_tasks, 0, sizeof fwperf_tasks);
    fwperf_list_selector = NULL;
}

void start_regions(const char *events, uint32_t reserved)
{
    const fwperf_config_t config = {.pmu.reserved = reserved};
    forget_the_last_boot();
    OK(fwperf_init(&config));
    OK(fwperf_select(events));
}

fwperf_result_t measure(uint64_t cycles, void (*in_mid_span)(void), size_t index)
{
    fwperf_span_t span;
    fwperf_result_t result;
    fwperf_begin(&span);
    model_run(cycles);
    if (in_mid_span) {
        in_mid_span();
    }
    fwperf_end(&span, NULL);
    OK(fwperf_span_result(&span, index, &result));
    return result;
}

void expect_count(fwperf_result_t result, fwperf_reason_t reason, uint64_t total)
{
    assert_int_equal(result.reason, reason);
    assert_in_range(result.total + ROUNDING, total, total + 2 * ROUNDING);
}

static void debugger_leaves(void)
{
    model_cortex_m()->demcr = 0;
    model_cortex_m_apply();
}

TEST(the_span_in_which_a_debugger_leaves_is_not_counted_and_the_next_one_is)
{
    for (unsigned counters = 0; counters <= 8 * FWPERF_EVENT_COUNTERS; counters += 8) {
        model_boot(counters, 16);
        start_regions("cycles,r4", 0);
        assert_int_equal(measure(800, debugger_leaves, 0).reason, FWPERF_REASON_STOPPED);
        expect_count(measure(800, NULL, 0), FWPERF_REASON_NONE, 800);
        if (counters) {
            expect_count(measure(800, NULL, 1), FWPERF_REASON_NONE, 400);
        }
    }
}

TEST(under_a_halting_debugger_chained_counters_count_past_16_bits_exactly)
{
    model_boot(8, 16);
    model_cortex_m()->halting_debugger = true;
    start_regions("r1,r2,r3,r4", 0);
    for (unsigned i = 0; i < 4; i++) {
        expect_count(measure(80000000, NULL, i), FWPERF_REASON_NONE, (i + 1) * 10000000);
    }
}

static void long_interrupt(void)
{
    if (!model_core()->masked) {
        model.on_access = NULL;
        model_run(200000);
    }
}

static fwperf_region_t *arm_long_interrupt(void)
{
    model.on_access = long_interrupt;
    return NULL;
}

TEST(a_long_interrupt_just_after_the_reads_is_in_all_counts_of_a_span_or_in_none)
{
    fwperf_span_t span;
    fwperf_result_t cycles;
    fwperf_result_t chained;
    model_boot(8, 16);
    start_regions("cycles,instructions", 0);
    fwperf_begin(&span);
    model_run(100000);
    fwperf_end(&span, arm_long_interrupt());
    OK(fwperf_span_result(&span, 0, &cycles));
    OK(fwperf_span_result(&span, 1, &chained));
    expect_count(chained, FWPERF_REASON_NONE, cycles.total);
}

TEST(a_lone_16_bit_counter_that_laps_gives_a_lower_bound)
{
    model_boot(2, 16);
    start_regions("r4,r2", 0);
    assert_int_equal(measure(1000000, NULL, 0).status, FWPERF_AT_LEAST);
}

TEST(a_core_with_only_the_dwt_counts_cycles_and_says_why_not_events)
{
    model_cortex_m_boot(MODEL_CPUID_M7, 0);
    start_regions("cycles,instructions", 0);
    expect_count(measure(1000, NULL, 0), FWPERF_REASON_NONE, 1000);
    assert_int_equal(measure(1000, NULL, 1).reason, FWPERF_REASON_NO_COUNTER);
    assert_int_equal(measure(UINT32_MAX - 500, NULL, 0).status, FWPERF_AT_LEAST);
}

TEST(arm_s_names_can_be_selected_on_a_core_without_a_pmu)
{
    model_cortex_m_boot(MODEL_CPUID_M4, 0);
    start_regions("CPU_CYCLES,r11,LD_RETIRED,stall,cycles:u", 0);
    expect_count(measure(1000, NULL, 0), FWPERF_REASON_NONE, 1000);
    expect_count(measure(1000, NULL, 1), FWPERF_REASON_NONE, 1000);
    assert_int_equal(measure(1000, NULL, 2).reason, FWPERF_REASON_NO_COUNTER);
    assert_int_equal(measure(1000, NULL, 3).reason, FWPERF_REASON_NO_COUNTER);
    assert_int_equal(measure(1000, NULL, 4).reason, FWPERF_REASON_NO_FILTER);
    assert_int_equal(fwperf_select("cylces"), FWPERF_ERR_UNKNOWN_EVENT);
}

TEST(a_dead_pmu_is_never_a_plain_zero)
{
    model_boot(8, 16);
    model_core()->blocked = UINT32_MAX;
    start_regions("cycles,r4", 0);
    assert_int_equal(measure(1000, NULL, 0).reason, FWPERF_REASON_DEAD);
    assert_int_equal(measure(1000, NULL, 1).reason, FWPERF_REASON_DEAD);
}

TEST(a_core_with_no_timer_is_never_a_plain_zero)
{
    model_cortex_m_boot(MODEL_CPUID_M0PLUS, 0);
    model_cortex_m()->systick.absent = true;
    start_regions("cycles", 0);
    assert_int_equal(measure(1000, NULL, 0).reason, FWPERF_REASON_NO_COUNTER);
}

TEST(reserved_counters_are_never_touched)
{
    const uint32_t reserved = CYCLES_BIT | 0x09;
    model_boot(8, 16);
    model_core()->interrupts = model_core()->overflows = reserved;
    start_regions("cycles,r4", reserved);
    expect_count(measure(800000, NULL, 1), FWPERF_REASON_NONE, 400000);
    fwperf_on_overflow(NULL);
    OK(fwperf_deinit());
    assert_int_equal(model_core()->touched & reserved, 0);
}

TEST(resume_restores_the_events_of_a_pmu_that_lost_power)
{
    model_boot(8, 16);
    start_regions("r4", 0);
    OK(fwperf_suspend());
    model_power_cycle();
    OK(fwperf_resume());
    expect_count(measure(800000, NULL, 0), FWPERF_REASON_NONE, 400000);
}

static void on_tick(void)
{
    fwperf_on_tick(NULL);
}

TEST(systick_gives_estimates_that_span_periods_only_with_the_tick)
{
    model_cortex_m_boot(MODEL_CPUID_M0PLUS, 0);
    os_starts_systick(100000);
    start_regions("cycles", 0);
    expect_count(measure(1000, NULL, 0), FWPERF_REASON_SYSTICK, 1000);
    assert_int_equal(measure(150000, NULL, 0).status, FWPERF_AT_LEAST);
    run_with_ticks(200000, 12, on_tick);

    fwperf_span_t span;
    fwperf_result_t result;
    fwperf_begin(&span);
    const uint64_t from = model_core()->time;
    run_with_ticks(5000000000, 12, on_tick);
    const uint64_t cycles = model_core()->time - from;
    fwperf_end(&span, NULL);
    OK(fwperf_span_result(&span, 0, &result));
    expect_count(result, FWPERF_REASON_SYSTICK, cycles);
}

TEST(with_the_tick_a_whole_lap_of_the_dwt_is_not_taken_for_a_short_span)
{
    const uint64_t lap = UINT64_C(1) << 32;
    fwperf_span_t span;
    fwperf_result_t result;

    model_cortex_m_boot(MODEL_CPUID_M4, 0);
    start_regions("cycles", 0);
    on_tick();
    fwperf_begin(&span);
    const uint64_t end = model_core()->time + lap + 800;
    model_run(lap / 2);
    on_tick();
    model_run(end - model_core()->time);
    fwperf_end(&span, NULL);
    OK(fwperf_span_result(&span, 0, &result));
    expect_count(result, FWPERF_REASON_NONE, lap + 800);
}

/* With an OS's SysTick and its tick, or with fwperf's own and the tick of another timer. */
static void pass(uint32_t os_period, uint64_t cycles, unsigned latency)
{
    if (os_period) {
        run_with_ticks(cycles, latency, on_tick);
    } else {
        model_run(cycles);
        model_cortex_m()->exception = 16;
        on_tick();
        model_cortex_m()->exception = 0;
    }
}

TEST(a_region_s_calls_are_true_wherever_they_fall_in_systick_s_period)
{
    static fwperf_region_t region = FWPERF_REGION("region");
    const unsigned slack = 30; /* register accesses, of which a read at a period's end has more */

    for (uint32_t os_period = 0; os_period <= 1000; os_period += 1000) {
        const uint64_t period = os_period ? os_period : 1U << 24;
        uint64_t total = 0;

        model_cortex_m_boot(MODEL_CPUID_M0PLUS, 0);
        if (os_period) {
            os_starts_systick(os_period);
        }
        start_regions("cycles", 0);
        OK(fwperf_reset(&region));
        pass(os_period, os_period, 0);
        for (unsigned call = 0; call < 2000; call++) {
            fwperf_span_t span;
            fwperf_result_t result;

            fwperf_begin(&span);
            const uint64_t from = model_core()->time;
            pass(os_period, 1 + call * 37 % 900 * period / 1000, call % 20);
            const uint64_t cycles = model_core()->time - from;
            fwperf_end(&span, &region);
            OK(fwperf_span_result(&span, 0, &result));
            assert_int_equal(result.reason, FWPERF_REASON_SYSTICK);
            assert_in_range(result.total + slack, cycles, cycles + 2 * slack);
            total += result.total;
            OK(fwperf_result(&region, 0, &result));
            assert_in_range(result.total + slack, total, total + slack);
        }
    }
}

static unsigned steps_left;
static uint64_t interrupt_cycles;

/* It reads SysTick too, as a sampler would, and so moves on what the probe compares with. */
static void interrupt_at_one_step(void)
{
    if (!model_core()->masked && steps_left-- == 0) {
        model.on_access = NULL;
        run_with_ticks(interrupt_cycles, 0, on_tick);
        (void)value_of(CYCLES);
    }
}

TEST(an_interrupt_at_any_step_of_an_end_on_systick_is_in_the_span_or_not_and_adds_no_period)
{
    static fwperf_region_t region = FWPERF_REGION("region");
    const unsigned period = 1000;
    const unsigned slack = 60; /* register accesses */
    unsigned inside = 0;
    unsigned outside = 0;

    model_cortex_m_boot(MODEL_CPUID_M0PLUS, 0);
    os_starts_systick(period);
    start_regions("cycles", 0);
    run_with_ticks(period, 0, on_tick);
    for (unsigned call = 0; call < 3000; call++) {
        fwperf_span_t span;
        fwperf_result_t result;

        fwperf_begin(&span);
        const uint64_t from = model_core()->time;
        run_with_ticks(100 + call % 7, 0, on_tick);
        const uint64_t cycles = model_core()->time - from;
        steps_left = call % 8;
        interrupt_cycles = 200 + call * 37 % 1500;
        model.on_access = interrupt_at_one_step;
        fwperf_end(&span, &region);
        model.on_access = NULL;
        const uint64_t most = model_core()->time - from;

        OK(fwperf_span_result(&span, 0, &result));
        assert_int_equal(result.reason, FWPERF_REASON_SYSTICK);
        if (result.total < cycles + slack) {
            assert_in_range(result.total + slack, cycles, UINT32_MAX);
            outside++;
        } else {
            assert_in_range(result.total, cycles + interrupt_cycles - slack, most);
            inside++;
        }
    }
    assert_true(inside > 100 && outside > 100);
}

static void zero_the_cycle_counter(void)
{
    fwperf_cm_write(FWPERF_CM_DWT_CYCCNT, 0);
    model_run(300);
}

TEST(a_cycle_counter_that_firmware_zeroes_gives_a_lower_bound_and_a_wrap_between_ticks_does_not)
{
    const uint64_t period = 1000000;

    for (unsigned ticks = 0; ticks <= 3; ticks += 3) {
        model_cortex_m_boot(MODEL_CPUID_M4, 0);
        start_regions("cycles", 0);
        for (unsigned tick = 0; tick < ticks; tick++) {
            model_run(period);
            on_tick();
        }
        model_run(1000);
        const fwperf_result_t result = measure(5000, zero_the_cycle_counter, 0);
        assert_int_equal(result.reason, ticks ? FWPERF_REASON_JUMPED : FWPERF_REASON_WRAPPED);
        assert_in_range(result.total, 0, 300 + ROUNDING);
        expect_count(measure(1000, NULL, 0), FWPERF_REASON_NONE, 1000);
    }
    while (value_of(CYCLES) < UINT32_MAX - period) {
        model_run(period);
        on_tick();
    }
    expect_count(measure(period, NULL, 0), FWPERF_REASON_NONE, period);
}

static void zero_and_outrun_the_begin(void)
{
    zero_the_cycle_counter();
    on_tick();
    model_run(50000);
}

TEST(a_tick_sees_a_zeroed_cycle_counter_that_is_above_its_own_last_reading)
{
    model_cortex_m_boot(MODEL_CPUID_M4, 0);
    start_regions("cycles", 0);
    fwperf_cm_write(FWPERF_CM_DWT_CYCCNT, 0);
    on_tick();
    model_run(5000);
    assert_int_equal(measure(1000, zero_and_outrun_the_begin, 0).reason, FWPERF_REASON_JUMPED);
}

static void begin_and_end(void)
{
    expect_count(measure(100, NULL, 0), FWPERF_REASON_NONE, 100);
}

TEST(any_number_of_abandoned_spans_leaves_a_parent_its_children)
{
    fwperf_span_t abandoned;

    model_cortex_m_boot(MODEL_CPUID_M4, 0);
    start_regions("cycles", 0);
    for (unsigned span = 0; span < UINT16_MAX + 3; span++) {
        fwperf_begin(&abandoned);
        if (span > UINT16_MAX - 3) {
            assert_int_equal(measure(1000, begin_and_end, 0).nested, 1);
        }
    }
}

TEST(short_calls_add_up_past_32_bits)
{
    static fwperf_region_t region = FWPERF_REGION("region");
    const uint64_t length = 1U << 27;
    const unsigned calls = 100;
    fwperf_result_t result;

    model_cortex_m_boot(MODEL_CPUID_M4, 0);
    start_regions("cycles", 0);
    OK(fwperf_reset(&region));
    for (unsigned call = 0; call < calls; call++) {
        fwperf_span_t span;

        on_tick();
        fwperf_begin(&span);
        model_run(length);
        fwperf_end(&span, &region);
    }
    OK(fwperf_result(&region, 0, &result));
    assert_int_equal(result.reason, FWPERF_REASON_NONE);
    assert_int_equal(result.calls, calls);
    /* The three calls in which the counter wraps read it a few accesses later. */
    assert_in_range(result.total, calls * length, calls * length + 3 * 4);
}

TEST(a_pair_while_nothing_counts_leaves_no_span_open)
{
    fwperf_span_t span;

    model_cortex_m_boot(MODEL_CPUID_M4, 0);
    forget_the_last_boot();
    OK(fwperf_init(NULL));
    for (unsigned round = 0; round < 2; round++) {
        fwperf_begin(&span);
        fwperf_end(&span, NULL);
        assert_int_equal(fwperf_cores[0].context->open, 0);
        OK(round ? fwperf_resume() : fwperf_select("cycles"));
        OK(fwperf_suspend());
    }
}

static fwperf_span_t earlier;

static fwperf_region_t *end_the_earlier(void)
{
    fwperf_end(&earlier, NULL);
    return NULL;
}

TEST(an_end_just_after_another_span_s_close_is_not_subtracted_from_it)
{
    fwperf_span_t span;
    fwperf_result_t result;

    model_cortex_m_boot(MODEL_CPUID_M4, 0);
    model.access_cycles = 20;
    start_regions("cycles", 0);
    fwperf_begin(&earlier);
    fwperf_begin(&span);
    model_run(1000);
    fwperf_end(&span, end_the_earlier());
    OK(fwperf_span_result(&span, 0, &result));
    assert_in_range(result.total, 1000, 1300);
}

static uint32_t tick_at;

static fwperf_region_t *tick_after_the_close(void)
{
    model.access_cycles = 0;
    model_run(tick_at - (uint32_t)value_of(CYCLES));
    on_tick();
    model.access_cycles = 1;
    return NULL;
}

TEST(a_tick_just_after_a_close_past_a_wrap_adds_no_wrap_whatever_it_reads)
{
    const uint32_t before = 1000;

    for (tick_at = before - 10; tick_at < before + 10; tick_at++) {
        fwperf_span_t span;
        fwperf_result_t result;

        model_cortex_m_boot(MODEL_CPUID_M4, 0);
        start_regions("cycles", 0);
        for (unsigned tick = 0; tick < 3; tick++) {
            model_run(1U << 30);
            on_tick();
        }
        model_run(0 - before - (uint32_t)value_of(CYCLES));
        fwperf_begin(&span);
        model_run(before + 900);
        fwperf_end(&span, tick_after_the_close());
        OK(fwperf_span_result(&span, 0, &result));
        assert_int_equal(result.reason, FWPERF_REASON_NONE);
        assert_in_range(result.total, before + 900, 2 * before + 50);
    }
}

TEST(a_span_in_which_the_cycle_counter_is_zeroed_has_a_lower_bound_for_its_elapsed_time)
{
    fwperf_span_t span;

    model_cortex_m_boot(MODEL_CPUID_M33, 0);
    start_regions("cycles", 0);
    model_run(100000);
    fwperf_begin(&span);
    model_run(1000);
    zero_the_cycle_counter();
    fwperf_end(&span, NULL);
    assert_in_range(fwperf_span_elapsed(fwperf_cores, &span.state_), 0, 1300 + ROUNDING);
}

static void no_tick(void)
{
}

TEST(a_tick_that_came_while_suspended_or_before_its_hook_costs_no_later_span_a_period)
{
    const uint32_t period = 48000;

    for (unsigned suspend = 0; suspend < 2; suspend++) {
        fwperf_span_t span;
        fwperf_result_t result;

        model_cortex_m_boot(MODEL_CPUID_M0PLUS, 0);
        os_starts_systick(period);
        start_regions("cycles", 0);
        run_with_ticks(2 * period + 40000, 12, suspend ? on_tick : no_tick);
        if (suspend) {
            OK(fwperf_suspend());
            run_with_ticks(20000, 12, on_tick);
            OK(fwperf_resume());
        } else {
            fwperf_begin(&span);
            run_with_ticks(20000, 12, no_tick);
            fwperf_end(&span, NULL);
            run_with_ticks(period, 12, on_tick);
        }
        fwperf_begin(&span);
        const uint64_t from = model_core()->time;
        run_with_ticks(200000, 12, on_tick);
        const uint64_t cycles = model_core()->time - from;
        fwperf_end(&span, NULL);
        OK(fwperf_span_result(&span, 0, &result));
        expect_count(result, FWPERF_REASON_SYSTICK, cycles);
    }
}

static uint64_t handler_period, handler_due;

static void run_a_periodic_handler(void)
{
    if (!model_core()->masked && model_core()->time >= handler_due) {
        model_run(100);
        handler_due += handler_period;
    }
}

TEST(a_handler_of_any_period_leaves_the_window_s_cost_as_it_is)
{
    model_cortex_m_boot(MODEL_CPUID_M4, 0);
    model.access_cycles = 20;
    start_regions("cycles", 0);
    const uint32_t clean = measure(0, NULL, 0).overhead;

    for (handler_period = 500; handler_period < 2500; handler_period += 7) {
        for (unsigned phase = 0; phase < 200; phase += 13) {
            handler_due = model_core()->time + phase;
            model.on_access = run_a_periodic_handler;
            OK(fwperf_calibrate());
            model.on_access = NULL;
            assert_int_equal(measure(0, NULL, 0).overhead, clean);
        }
    }
}

TEST(an_event_that_outruns_the_cycles_is_exact_with_the_overflow_interrupt)
{
    static fwperf_region_t region = FWPERF_REGION("region");
    const uint64_t step = 10000000;

    model_cortex_m_boot(MODEL_CPUID_UNKNOWN, 8);
    model_cortex_m()->demcr |= MODEL_MON_EN;
    start_regions("r10", 0);
    fwperf_on_overflow(NULL);
    for (unsigned steps = 1; steps < 700; steps += 300) {
        fwperf_span_t span;
        fwperf_result_t result;

        fwperf_begin(&span);
        for (unsigned left = steps; left; left--) {
            model_run(step / 8);
            model_emit(0x10, step);
            (model_interrupt_pending() ? fwperf_on_overflow : fwperf_on_tick)(NULL);
        }
        fwperf_end(&span, &region);
        OK(fwperf_span_result(&span, 0, &result));
        expect_count(result, FWPERF_REASON_NONE, steps * step);
    }
}

static const char *hook_order;

static void call_hooks(void)
{
    for (const char *hook = hook_order; *hook; hook++) {
        (*hook == 'T'   ? on_tick
         : *hook == '(' ? fwperf_on_handler_entry
                        : fwperf_on_handler_exit)();
    }
}

TEST(systick_s_periods_go_to_the_task_in_any_order_of_the_hooks_and_however_late_they_come)
{
    static const char *const orders[] = {"(T)", "T()", "()T", "()", "((T))"};
    const uint32_t period = 100000;
    const unsigned ticks = 40;
    const unsigned hooks = 200; /* cycles, at most */
    fwperf_result_t result;

    for (size_t order = 0; order < sizeof orders / sizeof orders[0]; order++) {
        model_cortex_m_boot(MODEL_CPUID_M0PLUS, 0);
        os_starts_systick(period);
        start_regions("cycles", 0);
        hook_order = "T";
        run_with_ticks(period, 0, call_hooks);
        fwperf_on_switch(NULL);
        hook_order = orders[order];
        OK(fwperf_share_result(FWPERF_SHARE_TOTAL, 0, 0, &result));
        const uint64_t origin = model_core()->time - result.raw;
        for (unsigned tick = 0; tick < ticks; tick++) {
            run_with_ticks(period, tick % 5 * 1000, call_hooks);
        }
        OK(fwperf_share_result(FWPERF_SHARE_TOTAL, 0, 0, &result));
        assert_int_equal(result.reason, FWPERF_REASON_SYSTICK);
        assert_in_range(result.raw + origin, model_core()->time - hooks,
                        model_core()->time + hooks);
        OK(fwperf_share_result(FWPERF_SHARE_HANDLERS, 0, 0, &result));
        assert_in_range(result.raw, 1, ticks * hooks);
    }
}

/* What the literal "cycles" comes to in an optimised build. */
static void start_just_cycles(void)
{
    forget_the_last_boot();
    OK(fwperf_init(NULL));
    OK(fwperf_select_cycles_());
}

TEST(the_literal_cycles_is_counted_or_explained_on_every_kind_of_core)
{
    static const struct {
        uint32_t cpuid;
        unsigned counters;
        bool broken;
        fwperf_reason_t reason;
    } cores[] = {
        {MODEL_CPUID_M4, 0, false, FWPERF_REASON_NONE},
        {MODEL_CPUID_M4, 0, true, FWPERF_REASON_NO_COUNTER},
        {MODEL_CPUID_M0PLUS, 0, false, FWPERF_REASON_SYSTICK},
        {MODEL_CPUID_M55, 8, false, FWPERF_REASON_NONE},
        {MODEL_CPUID_M55, 8, true,
         FWPERF_EVENT_COUNTERS ? FWPERF_REASON_DEAD : FWPERF_REASON_NO_COUNTER},
    };
    for (size_t index = 0; index < sizeof cores / sizeof *cores; index++) {
        model_cortex_m_boot(cores[index].cpuid, cores[index].counters);
        model_core()->blocked = cores[index].broken ? UINT32_MAX : 0;
        model_cortex_m()->systick.absent = cores[index].broken;
        start_just_cycles();
        const fwperf_result_t result = measure(1000, NULL, 0);
        assert_int_equal(result.event, FWPERF_CYCLES);
        expect_count(result, cores[index].reason, cores[index].broken ? 0 : 1000);
    }
}

TEST(cycles_by_name_and_as_a_literal_are_one_selection_and_keep_its_totals)
{
    static fwperf_region_t region = FWPERF_REGION("region");
    fwperf_span_t span;
    fwperf_result_t result;

    model_cortex_m_boot(MODEL_CPUID_M0PLUS, 0);
    start_just_cycles();
#if !FWPERF_ONE_COUNTER
    void (*const calibrated)(fwperf_window_t *) = PORT->close;
#endif
    OK(fwperf_reset(&region));
    fwperf_begin(&span);
    fwperf_end(&span, &region);
    OK((fwperf_select)("cycles"));
    OK(fwperf_select_cycles_());
    OK(fwperf_suspend());
    OK(fwperf_resume());
    OK(fwperf_result(&region, 0, &result));
    assert_int_equal(result.calls, 1);
#if !FWPERF_ONE_COUNTER
    assert_true(PORT->close == calibrated);
#endif
}

TEST(the_literal_cycles_stops_the_event_counters_of_the_selection_before)
{
    model_boot(8, 16);
    start_just_cycles();
    OK(fwperf_select("r4"));
    expect_count(measure(800, NULL, 0), FWPERF_REASON_NONE, 400);
    OK(fwperf_select_cycles_());
    assert_int_equal(model_core()->enabled, CYCLES_BIT);
    assert_int_equal(model_core()->interrupts, CYCLES_BIT);
}

TEST(the_literal_cycles_takes_an_event_counter_whichever_init_reserved_its_own)
{
    const fwperf_config_t config = {.pmu.reserved = CYCLES_BIT};

    for (unsigned register_level = 0; register_level < 2; register_level++) {
        model_boot(8, 16);
        forget_the_last_boot();
        OK(register_level ? fwperf_pmu_init(&config.pmu) : 0);
        OK(fwperf_init(register_level ? NULL : &config));
        OK(fwperf_select_cycles_());
        expect_count(measure(1000, NULL, 0), FWPERF_REASON_NONE, 1000);
        assert_int_equal(model_core()->touched & CYCLES_BIT, 0);
    }
}

int test_regions(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_span_in_which_a_debugger_leaves_is_not_counted_and_the_next_one_is),
        cmocka_unit_test(a_core_with_only_the_dwt_counts_cycles_and_says_why_not_events),
        cmocka_unit_test(arm_s_names_can_be_selected_on_a_core_without_a_pmu),
        cmocka_unit_test(the_literal_cycles_is_counted_or_explained_on_every_kind_of_core),
        cmocka_unit_test(cycles_by_name_and_as_a_literal_are_one_selection_and_keep_its_totals),
        cmocka_unit_test(a_core_with_no_timer_is_never_a_plain_zero),
        cmocka_unit_test(systick_gives_estimates_that_span_periods_only_with_the_tick),
        cmocka_unit_test(a_region_s_calls_are_true_wherever_they_fall_in_systick_s_period),
        cmocka_unit_test(
            a_cycle_counter_that_firmware_zeroes_gives_a_lower_bound_and_a_wrap_between_ticks_does_not),
        cmocka_unit_test(
            an_interrupt_at_any_step_of_an_end_on_systick_is_in_the_span_or_not_and_adds_no_period),
        cmocka_unit_test(short_calls_add_up_past_32_bits),
        cmocka_unit_test(a_pair_while_nothing_counts_leaves_no_span_open),
        cmocka_unit_test(an_end_just_after_another_span_s_close_is_not_subtracted_from_it),
        cmocka_unit_test(a_tick_just_after_a_close_past_a_wrap_adds_no_wrap_whatever_it_reads),
        cmocka_unit_test(
            a_span_in_which_the_cycle_counter_is_zeroed_has_a_lower_bound_for_its_elapsed_time),
        cmocka_unit_test(
            a_tick_that_came_while_suspended_or_before_its_hook_costs_no_later_span_a_period),
        cmocka_unit_test(a_handler_of_any_period_leaves_the_window_s_cost_as_it_is),
        cmocka_unit_test(a_tick_sees_a_zeroed_cycle_counter_that_is_above_its_own_last_reading),
        cmocka_unit_test(any_number_of_abandoned_spans_leaves_a_parent_its_children),
        cmocka_unit_test(with_the_tick_a_whole_lap_of_the_dwt_is_not_taken_for_a_short_span),
        cmocka_unit_test(
            systick_s_periods_go_to_the_task_in_any_order_of_the_hooks_and_however_late_they_come),
    };
    const struct CMUnitTest with_events[] = {
        cmocka_unit_test(under_a_halting_debugger_chained_counters_count_past_16_bits_exactly),
        cmocka_unit_test(
            a_long_interrupt_just_after_the_reads_is_in_all_counts_of_a_span_or_in_none),
        cmocka_unit_test(a_lone_16_bit_counter_that_laps_gives_a_lower_bound),
        cmocka_unit_test(the_literal_cycles_stops_the_event_counters_of_the_selection_before),
        cmocka_unit_test(the_literal_cycles_takes_an_event_counter_whichever_init_reserved_its_own),
        cmocka_unit_test(an_event_that_outruns_the_cycles_is_exact_with_the_overflow_interrupt),
        cmocka_unit_test(a_dead_pmu_is_never_a_plain_zero),
        cmocka_unit_test(reserved_counters_are_never_touched),
        cmocka_unit_test(resume_restores_the_events_of_a_pmu_that_lost_power),
    };
    if (FWPERF_EVENT_COUNTERS && cmocka_run_group_tests_name("events", with_events, NULL, NULL)) {
        return 1;
    }
    return cmocka_run_group_tests_name("regions", tests, NULL, NULL);
}
