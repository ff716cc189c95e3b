/* SPDX-License-Identifier: Apache-2.0 */
/* The port as <fwperf/fwperf.h> and the inline tier use it. Raw code n counts n in 8 cycles. */
#include <fwperf/inline.h>

#include "fixture.h"

TEST(every_length_of_selection_reads_its_own_counters)
{
    const fwperf_event_t events[] = {1, 2, 3, 4, 5, 6, 7, 9};

    for (uint32_t reserved = 0; reserved <= BIT(4); reserved += BIT(4)) {
        fresh(NULL);
        model_boot(9, 64);
        start(&(fwperf_pmu_config_t){.reserved = reserved});
        for (size_t count = 1; count <= 8; count++) {
            OK(fwperf_select_events(events, count));
            for (size_t index = 0; index < count; index++) {
                expect_exact(measure(800, index), 100 * (events[index] % 8));
                expect_exact(measure(POWER(36), index), POWER(33) * (events[index] % 8));
            }
        }
    }
}

TEST(a_carry_or_a_wrap_at_any_step_of_a_span_makes_no_jump)
{
    for (unsigned top = 32; top <= 40; top += 8) {
        for (unsigned distance = 0; distance < 160; distance++) {
            fresh(NULL);
            model_hart()->junk = MODEL_JUNK_SIGN;
            start(NULL);
            model.access_cycles = 8;
            OK(fwperf_select("cycles,r4"));
            VALUE(0) = POWER(32) - 4 * distance;
            VALUE(3) = POWER(top) - 1 - 2 * distance;

            fwperf_span_t span;
            fwperf_result_t cycles;
            fwperf_begin(&span);
            model_run(200);
            expect_exact(finish(&span, 1), 100);
            OK(fwperf_span_result(&span, 0, &cycles));
            expect_exact(cycles, 200);
        }
    }
}

static fwperf_result_t four_laps(void (*between)(void))
{
    fwperf_span_t span;

    OK(fwperf_select("r4"));
    fwperf_begin(&span);
    for (unsigned step = 0; step < 64; step++) {
        model_run(POWER(37));
        between();
    }
    return finish(&span, 0);
}

static void do_nothing(void)
{
}

static void serve_the_interrupt(void)
{
    if (model_interrupt_pending()) {
        fwperf_on_overflow(NULL);
        assert_false(model_interrupt_pending());
    }
}

static void tick(void)
{
    fwperf_on_tick(NULL);
}

TEST(a_40_bit_counter_is_extended_by_its_interrupt)
{
    model_hart()->junk = MODEL_JUNK_STUCK;
    start(NULL);
    expect_exact(four_laps(serve_the_interrupt), POWER(42));
}

TEST(a_40_bit_counter_is_extended_by_the_tick_without_sscofpmf)
{
    lacking(MODEL_SSCOFPMF | MODEL_MIP);
    start(NULL);
    expect_exact(four_laps(tick), POWER(42));
}

TEST(with_neither_the_count_is_a_lower_bound)
{
    start(NULL);
    SAME(four_laps(do_nothing).status, FWPERF_AT_LEAST);
    expect_exact(measure(80, 0), 40);
}

TEST(taking_the_channels_wraps_leaves_another_counters_interrupt_pending)
{
    start(NULL);
    OK(fwperf_select("r4"));
    run_counter(6, 0x108);
    OK(fwperf_pmu_enable_interrupts(BIT(6)));
    model_emit(0x108, POWER(40));
    model_emit(4, POWER(40));
    expect_exact(measure(80, 0), 40);
    assert_true(model_interrupt_pending());
    OK(fwperf_pmu_clear_overflows(BIT(6)));
    assert_false(model_interrupt_pending());
}

TEST(resume_restores_the_events_after_a_loss_of_power)
{
    fwperf_span_t span;

    start(NULL);
    select_with_time_passing("r108,instructions");
    fwperf_begin(&span);
    model_emit(0x108, 30);
    OK(fwperf_suspend());
    model_power_cycle();
    OK(fwperf_resume());
    model_emit(0x108, 50);
    expect_exact(finish(&span, 0), 80);
    expect_exact(measure(80, 1), 80);
}

TEST(a_span_in_which_power_was_lost_is_not_counted_and_the_next_one_is)
{
    for (unsigned absent = 0; absent <= MODEL_MCOUNTINHIBIT; absent++) {
        fwperf_span_t span;

        fresh(NULL);
        lacking(absent);
        start(NULL);
        OK(fwperf_select("r4"));
        fwperf_begin(&span);
        model_power_cycle();
        model_run(POWER(40));
        SAME(finish(&span, 0).status, FWPERF_NOT_COUNTED);
        expect_exact(measure(80, 0), 40);
    }
}

TEST(a_long_span_in_which_other_code_inhibited_any_channel_is_not_counted)
{
    static const struct {
        const char *events;
        unsigned counter;
    } cases[] = {{"cycles", 2}, {"cycles,r4,r2", 2}, {"cycles,r4,r2", 3}, {"cycles,r4,r2", 4}};

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fwperf_span_t span;

        fresh(NULL);
        start(NULL);
        OK(fwperf_select(cases[i].events));
        fwperf_begin(&span);
        model_core()->enabled &= ~BIT(cases[i].counter);
        model_run(POWER(36));
        SAME(finish(&span, 0).reason, FWPERF_REASON_STOPPED);
        expect_exact(measure(POWER(36), 0), POWER(36));
    }
}

TEST(the_inline_slots_are_mcycle_minstret_and_the_event_counters)
{
    fwperf_reading_t from;
    fwperf_reading_t to;
    uint64_t totals[10] = {0};

    model_boot(8, 40);
    start(NULL);
    OK(fwperf_select("r1,r2,r3,r4,r5,r6,r7,r9"));
    SAME(fwperf_inline_slot(10, 2), 4);
    VALUE(3) = POWER(40) - 1;
    fwperf_inline_read(&from, 10);
    model_run(8);
    fwperf_inline_read(&to, 10);
    fwperf_inline_add(totals, &from, &to, 10);
    assert_memory_equal(totals, ((uint64_t[]){8, 8, 1, 2, 3, 4, 5, 6, 7, 1}), sizeof totals);
}

int region_tests(void)
{
    const struct CMUnitTest tests[] = {
        CASE(every_length_of_selection_reads_its_own_counters),
        CASE(a_carry_or_a_wrap_at_any_step_of_a_span_makes_no_jump),
        CASE(a_40_bit_counter_is_extended_by_its_interrupt),
        CASE(a_40_bit_counter_is_extended_by_the_tick_without_sscofpmf),
        CASE(with_neither_the_count_is_a_lower_bound),
        CASE(taking_the_channels_wraps_leaves_another_counters_interrupt_pending),
        CASE(resume_restores_the_events_after_a_loss_of_power),
        CASE(a_span_in_which_power_was_lost_is_not_counted_and_the_next_one_is),
        CASE(a_long_span_in_which_other_code_inhibited_any_channel_is_not_counted),
        CASE(the_inline_slots_are_mcycle_minstret_and_the_event_counters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
