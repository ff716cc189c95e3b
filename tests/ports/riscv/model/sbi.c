/* SPDX-License-Identifier: Apache-2.0 */
/* S-mode, on SBI firmware that numbers its counters unlike OpenSBI. */
#include "fixture.h"

TEST(init_learns_the_counters_from_the_firmware)
{
    const model_trap_state_t before = model_hart()->trap;

    model_hart()->marchid = 3;
    model_hart()->mcounteren &= ~BIT(6);
    start(NULL);
    assert_memory_equal(&model_hart()->trap, &before, sizeof before);
    assert_ptr_equal(info_now().cpu, &fwperf_cpu_cva6);
    SAME(info_now().kind, FWPERF_PMU_SBI);
    SAME(info_now().counters, (FIXED | EVENTS) & ~BIT(6));
    SAME(info_now().event_width, 40);
    SAME(info_now().features, FWPERF_PMU_HAS_ENABLE | FWPERF_PMU_HAS_FILTER | FWPERF_PMU_HAS_GRANT);
}

TEST(portable_events_need_no_catalogue_and_raw_ones_keep_all_their_bits)
{
    start(NULL);
    model.access_cycles = 8; /* a cycle counter that stands still has been stopped */
    OK(fwperf_select("cycles,cache-misses,r100000000002,r80000000000003,bus-cycles"));
    expect_exact(measure(800, 0), 800);
    expect_exact(measure(800, 1), 400);
    SAME(event_of(3), FWPERF_CACHE_MISSES);
    SAME(event_of(0), FWPERF_CYCLES);
    SAME(model_hart()->selector[4], POWER(44) + 2);
    SAME(model_hart()->selector[5], POWER(55) + 3);
    SAME(measure(800, 4).status, FWPERF_UNSUPPORTED);
    SAME((model_hart()->written | model_hart()->stopped) & FIXED, 0);
}

TEST(asking_about_an_event_disturbs_no_counter)
{
    model_hart()->raw_counters = BIT(3) | BIT(5);
    start(NULL);
    run_counter(3, 9);
    OK(fwperf_pmu_configure(4, FWPERF_BRANCHES));
    SAME(counters_for(FWPERF_RAW(7)), BIT(3) | BIT(5));
    SAME(model_hart()->stopped, 0);
    SAME(model_hart()->claimed, BIT(3) | BIT(4));
    SAME(model_hart()->selector[4], 5);
}

TEST(an_event_that_the_firmware_refuses_changes_nothing)
{
    start(NULL);
    run_counter(3, 9);
    SAME(fwperf_pmu_configure(3, FWPERF_BUS_CYCLES), FWPERF_ERR_NO_EVENT);
    SAME(fwperf_pmu_configure(0, FWPERF_INSTRUCTIONS), FWPERF_ERR_NO_EVENT);
    model_emit(9, 4);
    SAME(value_of(3), 4);
}

TEST(filters_are_passed_on_only_where_sscofpmf_will_apply_them)
{
    start(NULL);
    OK(fwperf_select("cycles:u,r4:k"));
    SAME(model_hart()->selector[3], MINH | SINH | VSINH | 1);
    SAME(model_hart()->selector[4], UINH | VUINH | 4);

    fresh(NULL);
    lacking(MODEL_SSCOFPMF);
    start(NULL);
    SAME(fwperf_pmu_configure(3, FWPERF_RAW(4) | FWPERF_USER_ONLY), FWPERF_ERR_NO_FILTER);
    OK(fwperf_select("r4:u"));
    SAME(measure(80, 0).reason, FWPERF_REASON_NO_FILTER);
}

TEST(a_counter_can_be_written_stopped_or_running)
{
    start(NULL);
    OK(fwperf_pmu_write(3, POWER(35)));
    SAME(value_of(3), POWER(35));
    OK(fwperf_pmu_enable(BIT(3)));
    OK(fwperf_pmu_configure(3, FWPERF_RAW(9)));
    model_emit(9, 2);
    SAME(value_of(3), POWER(35) + 2);
    OK(fwperf_pmu_reset(BIT(0) | BIT(3)));
    model_run(8);
    OK(fwperf_pmu_disable(BIT(3)));
    model_run(8);
    SAME(value_of(3), 1);
    SAME(value_of(0), 16);
}

TEST(deinit_gives_back_the_counters_as_they_were)
{
    model_core()->enabled &= ~BIT(2);
    start(&(fwperf_pmu_config_t){.reserved = BIT(3)});
    select_with_time_passing("instructions,r4");
    expect_exact(measure(80, 0), 80);
    OK(fwperf_pmu_disable(BIT(0)));
    OK(fwperf_deinit());
    SAME(model_hart()->claimed & EVENTS, 0);
    SAME(model_core()->enabled & (FIXED | EVENTS), BIT(0));
    SAME(model_core()->touched & BIT(3), 0);
}

TEST(the_tick_extends_a_narrow_counter_and_resume_restores_it)
{
    fwperf_span_t span;

    start(NULL);
    model.access_cycles = 8;
    OK(fwperf_select("r108"));
    fwperf_begin(&span);
    for (unsigned step = 0; step < 12; step++) {
        model_run(POWER(36));
        model_emit(0x108, POWER(38));
        fwperf_on_tick(NULL);
    }
    OK(fwperf_suspend());
    model_power_cycle();
    OK(fwperf_resume());
    model_emit(0x108, 5);
    expect_exact(finish(&span, 0), 3 * POWER(40) + 5);
}

TEST(without_the_extension_what_can_be_read_is_offered_and_the_rest_says_why)
{
    for (uint32_t readable = 0; readable <= FIXED; readable += FIXED) {
        fresh(NULL);
        model_hart()->sbi_pmu = false;
        model_hart()->mcounteren = readable;
        start(NULL);
        SAME(info_now().counters, readable);
        select_with_time_passing("cycles,instructions,branches,r4:u");
        for (size_t index = 0; index < 4; index++) {
            SAME(measure(80, index).reason,
                 readable && index < 2 ? FWPERF_REASON_NONE : FWPERF_REASON_SBI);
        }
        SAME(fwperf_pmu_write(0, 0), readable ? FWPERF_ERR_NO_FEATURE : FWPERF_ERR_NO_COUNTER);
    }
}

TEST(declared_counters_leave_stvec_alone)
{
    start(&(fwperf_pmu_config_t){.counters = FIXED | BIT(4)});
    SAME(info_now().counters, FIXED | BIT(4));
    SAME(model_hart()->tvec_accesses, 0);
}

TEST(u_mode_reads_once_granted)
{
    uint64_t value = 0;

    start(NULL);
    OK(fwperf_pmu_grant(BIT(2)));
    model_riscv_enter(MODEL_U_MODE);
    SAME(fwperf_pmu_read_unprivileged(0, &value), FWPERF_ERR_DENIED);
    OK(fwperf_pmu_read_unprivileged(2, &value));
    SAME(value, VALUE(2));
}

static void select_cycles_once_unmasked(void)
{
    if (!model_core()->masked) {
        model.on_access = NULL;
        OK(fwperf_select("cycles"));
    }
}

/* M-mode has the same readers, but its model has several harts, and so reads them masked. */
TEST(a_handler_may_select_fewer_counters_while_an_end_is_reading_them)
{
    fwperf_span_t span;

    start(&(fwperf_pmu_config_t){.reserved = BIT(3)});
    select_with_time_passing("cycles,r4");
    fwperf_begin(&span);
    model.on_access = select_cycles_once_unmasked;
    SAME(finish(&span, 0).reason, FWPERF_REASON_RESELECTED);
    expect_exact(measure(80, 0), 80);
}

int sbi_tests(void)
{
    const struct CMUnitTest tests[] = {
        CASE(init_learns_the_counters_from_the_firmware),
        CASE(portable_events_need_no_catalogue_and_raw_ones_keep_all_their_bits),
        CASE(asking_about_an_event_disturbs_no_counter),
        CASE(an_event_that_the_firmware_refuses_changes_nothing),
        CASE(filters_are_passed_on_only_where_sscofpmf_will_apply_them),
        CASE(a_counter_can_be_written_stopped_or_running),
        CASE(deinit_gives_back_the_counters_as_they_were),
        CASE(the_tick_extends_a_narrow_counter_and_resume_restores_it),
        CASE(without_the_extension_what_can_be_read_is_offered_and_the_rest_says_why),
        CASE(declared_counters_leave_stvec_alone),
        CASE(u_mode_reads_once_granted),
        CASE(a_handler_may_select_fewer_counters_while_an_end_is_reading_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
