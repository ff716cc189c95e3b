/* SPDX-License-Identifier: Apache-2.0 */
/* Selections, regions and the inline tier, as they are meant to be used. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

#include <fwperf/inline.h>

#include "../../src/count/region.h"

/* A begin does not always read as many registers as calibration's did. */
#define NESTING_ERROR (6 * BEAT)

TEST(a_region_has_calls_total_min_and_max_and_a_span_its_own)
{
    static const uint64_t lengths[] = {800, 1600, 80, 800, 2400, 800};
    fwperf_span_t span;
    fwperf_result_t result;

    count("cycles,r2");
    for (size_t index = 0; index < LENGTH(lengths); index++) {
        fwperf_begin(&span);
        model_run(lengths[index]);
        fwperf_end(&span, &regions[0]);
        OK(fwperf_span_result(&span, 1, &result));
        assert_int_equal(result.total, lengths[index] / 4);
    }
    expect_exact(&regions[0], 0, 6, 6480);
    result = result_of(&regions[0], 1);
    assert_int_equal(result.event, FWPERF_RAW(2));
    assert_int_equal(result.min, 20);
    assert_int_equal(result.max, 600);
    assert_int_not_equal(result.overhead, 0);
    assert_int_equal(result.raw, 1620 + 6 * result.overhead);
    assert_int_equal(result.coverage, FWPERF_100_PERCENT);
}

TEST(a_span_shorter_than_the_overhead_reads_zero_and_keeps_its_raw_count)
{
    count("cycles");
    const uint32_t overhead = result_of(&regions[0], 0).overhead;

    model.access_cycles = BEAT / 2; /* as when caches come on after selecting */
    call(&regions[0], 0);
    fwperf_result_t result = result_of(&regions[0], 0);
    assert_int_equal(result.total + result.min + result.max, 0);
    assert_int_equal(result.raw, overhead / 2);

    OK(fwperf_calibrate());
    call(&regions[1], 800);
    expect_exact(&regions[1], 0, 1, 800);
}

TEST(spans_may_nest_and_overlap_and_a_parent_does_not_pay_for_their_probes)
{
    fwperf_span_t outer;
    fwperf_span_t overlapping;

    count("cycles");
    fwperf_begin(&outer);
    call(&regions[1], 800);
    call(&regions[1], 800);
    fwperf_begin(&overlapping);
    model_run(400);
    fwperf_end(&outer, &regions[0]);
    model_run(400);
    fwperf_end(&overlapping, &regions[2]);
    expect_exact(&regions[1], 0, 2, 1600);
    assert_int_equal(result_of(&regions[0], 0).nested, 1);
    assert_in_range(result_of(&regions[0], 0).total, 2000 - NESTING_ERROR, 2000 + NESTING_ERROR);
    assert_in_range(result_of(&regions[2], 0).total, 800 - NESTING_ERROR, 800 + NESTING_ERROR);
}

TEST(an_event_named_twice_is_counted_twice_and_cycles_need_no_counter_for_it)
{
    count("r2,cycles,r2,cycles,r2,r2");
    call(&regions[0], 800);
    for (size_t index = 0; index < 6; index++) {
        expect_exact(&regions[0], index, 1, index == 1 || index == 3 ? 800 : 200);
    }
    assert_int_equal(fwperf_select("r2,r2,r2,r2,r2"), FWPERF_ERR_TOO_MANY);
}

TEST(an_event_that_the_core_lacks_is_unsupported_and_takes_no_counter)
{
    const fwperf_event_t events[] = {LACKING, 1, 2, 3, 4};

    start(NULL);
    OK(fwperf_select_events(events, LENGTH(events)));
    call(&regions[0], 800);
    assert_int_equal(result_of(&regions[0], 0).status, FWPERF_UNSUPPORTED);
    expect_exact(&regions[0], 4, 1, 400);
    assert_int_equal(fwperf_inline_slot(1, 0), FWPERF_ERR_NO_EVENT);
}

TEST(each_available_event_has_a_name_that_selects_it)
{
    char name[FWPERF_EVENT_NAME_SIZE];
    fwperf_event_t event;
    size_t index = 0;

    start(NULL);
    for (; index < 12 && fwperf_available_event(index, &event) == 0; index++) {
        OK(fwperf_event_name(event, name, sizeof name));
        OK(fwperf_select(name));
        assert_int_equal(result_of(&regions[0], 0).event, event);
        assert_int_not_equal(result_of(&regions[0], 0).status, FWPERF_UNSUPPORTED);
    }
    assert_true(index >= 2);
    assert_int_equal(fwperf_available_event(10000, &event), FWPERF_ERR_RANGE);
}

static void expect_afresh(int (*change)(void), fwperf_reason_t afterwards)
{
    fwperf_span_t open;

    fresh(NULL);
    count("r4,r2");
    call(&regions[0], 800);
    fwperf_begin(&open);
    OK(change());
    assert_int_equal(result_of(&regions[0], 0).calls, 0);
    fwperf_end(&open, &regions[0]);
    assert_int_equal(result_of(&regions[0], 1).reason, FWPERF_REASON_RESELECTED);

    call(&regions[0], 1600);
    assert_int_equal(result_of(&regions[0], 0).reason, afterwards);
    expect_exact(&regions[0], 1, 1, 400);
    OK(fwperf_select("r4,r2"));
    call(&regions[1], 800);
    expect_exact(&regions[1], 0, 1, 400);
}

static int select_others(void)
{
    return fwperf_select("r1,r2");
}

static int reset_a_counter(void)
{
    return fwperf_pmu_reset(FWPERF_PMU_BIT(FIRST_COUNTER));
}

static int write_the_cycle_counter(void)
{
    return fwperf_pmu_write(FWPERF_PMU_CYCLE_COUNTER, 8000);
}

static int reprogram_a_counter(void)
{
    return fwperf_pmu_configure(FIRST_COUNTER, FWPERF_RAW(7));
}

static int disable_a_counter(void)
{
    return fwperf_pmu_disable(FWPERF_PMU_BIT(FIRST_COUNTER));
}

TEST(another_selection_or_a_change_at_the_register_level_starts_afresh)
{
    expect_afresh(select_others, FWPERF_REASON_NONE);
    expect_afresh(reset_a_counter, FWPERF_REASON_NONE);
    expect_afresh(write_the_cycle_counter, FWPERF_REASON_NONE);
    expect_afresh(reprogram_a_counter, FWPERF_REASON_TAKEN);
    expect_afresh(disable_a_counter, FWPERF_REASON_TAKEN);
}

TEST(a_counter_that_is_not_selected_may_be_used_at_the_register_level)
{
    const unsigned spare = FIRST_COUNTER + COUNTERS - 1;

    count("r4");
    call(&regions[0], 800);
    OK(fwperf_pmu_configure(spare, FWPERF_RAW(1)));
    OK(fwperf_pmu_reset(FWPERF_PMU_BIT(spare)));
    expect_exact(&regions[0], 0, 1, 400);
}

TEST(a_reset_clears_one_region_or_all)
{
    count("r4");
    for (unsigned round = 0; round < 3; round++) {
        call(&regions[0], 800);
        call(&regions[1], 800);
    }
    OK(fwperf_reset(&regions[0]));
    assert_int_equal(result_of(&regions[0], 0).reason, FWPERF_REASON_NO_CALLS);
    call(&regions[0], 800);
    expect_exact(&regions[0], 0, 1, 400);
    expect_exact(&regions[1], 0, 3, 1200);
    OK(fwperf_reset(NULL));
    assert_int_equal(result_of(&regions[0], 0).calls + result_of(&regions[1], 0).calls, 0);
}

static void unregister_while_printing(void *region, const char *bytes, size_t size)
{
    (void)bytes;
    (void)size;
    assert_int_equal(fwperf_unregister(region), FWPERF_ERR_BUSY);
}

/* AddressSanitizer fails this if the library keeps a pointer. */
TEST(a_region_on_the_heap_is_registered_over_junk_and_forgotten)
{
    fwperf_region_t *region = memset(malloc(sizeof *region), 0xA5, sizeof *region);

    OK(fwperf_register(region, "heap"));
    count("r4");
    call(region, 800);
    call(&regions[0], 800);
    assert_int_equal(fwperf_register(region, "again"), FWPERF_ERR_BUSY);
    OK(fwperf_print(unregister_while_printing, region));
    expect_exact(region, 0, 1, 400);
    OK(fwperf_unregister(region));
    OK(fwperf_unregister(region));
    free(region);
    OK(fwperf_reset(NULL));
    assert_int_equal(result_of(&regions[0], 0).calls, 0);
}

static void note_order(fwperf_region_t *region, void *order)
{
    *(unsigned *)order = *(unsigned *)order * 10 + (unsigned)(region - regions) + 1;
}

/* The regions, numbered from 1, as the digits of a number. */
static unsigned listed(void)
{
    unsigned order = 0;

    fwperf_region_walk(note_order, &order);
    return order;
}

TEST(regions_stay_in_the_order_of_their_first_calls_whichever_is_forgotten)
{
    static const unsigned without[] = {23, 13, 12};

    count("r4");
    for (unsigned gone = 0; gone < 3; gone++) {
        for (unsigned region = 0; region < 3; region++) {
            call(&regions[region], 800);
        }
        assert_int_equal(listed(), 123);
        OK(fwperf_unregister(&regions[gone]));
        assert_int_equal(listed(), without[gone]);
        call(&regions[gone], 800);
        assert_int_equal(listed(), without[gone] * 10 + gone + 1);
        for (unsigned region = 0; region < 3; region++) {
            OK(fwperf_unregister(&regions[region]));
        }
        assert_int_equal(listed(), 0);
    }
}

TEST(no_feature_touches_a_reserved_counter)
{
    const uint32_t reserved = FWPERF_PMU_BIT(FIRST_COUNTER) | FWPERF_PMU_BIT(FIRST_COUNTER + 1);

    start(&(fwperf_config_t){.when_full = FWPERF_ROTATE, .pmu.reserved = reserved});
    OK(fwperf_select("r1,r2,r3"));
    for (unsigned turn = 0; turn < 4; turn++) {
        call(&regions[0], 800);
        fwperf_on_tick(NULL);
        fwperf_on_overflow(NULL);
        fwperf_on_switch(&tasks[turn]);
    }
    OK(fwperf_select("r4"));
    OK(fwperf_suspend());
    OK(fwperf_resume());
    call(&regions[0], 800);
    expect_exact(&regions[0], 0, 1, 400);
    assert_int_equal(fwperf_inline_slot(FWPERF_FIXED_CHANNELS + 1, 0), FWPERF_ERR_LAYOUT);
    assert_int_equal(fwperf_pmu_reset(reserved), FWPERF_ERR_RESERVED);
    OK(fwperf_deinit());
    assert_int_equal(model_core()->touched & reserved, 0);
}

TEST(the_inline_tier_gives_raw_differences_in_the_slots_that_it_names)
{
    enum {
        SLOTS = FWPERF_FIXED_CHANNELS + 2
    };
    uint64_t totals[SLOTS] = {0};
    fwperf_reading_t from;
    fwperf_reading_t to;

    power_on(COUNTERS, FWPERF_PORT_RISCV ? 64 : WIDTH);
    count("r2,cycles,r4");
    assert_int_equal(fwperf_inline_slot(SLOTS, 1), 0);
    assert_int_equal(fwperf_inline_slot(SLOTS, 2), SLOTS - 1);
    assert_int_equal(fwperf_inline_slot(SLOTS - 1, 2), FWPERF_ERR_LAYOUT);
    assert_int_equal(fwperf_inline_slot(SLOTS + 1, 2), FWPERF_ERR_LAYOUT);
    assert_int_equal(fwperf_inline_slot(0, 0), FWPERF_ERR_RANGE);
    assert_int_equal(fwperf_inline_slot(SLOTS, 3), FWPERF_ERR_RANGE);
    model.access_cycles = 0;
    for (unsigned round = 0; round < 3; round++) {
        fwperf_inline_read(&from, SLOTS);
        model_run(UINT64_C(1) << 31);
        fwperf_inline_read(&to, SLOTS);
        fwperf_inline_add(totals, &from, &to, SLOTS);
    }
    assert_int_equal(totals[0], UINT64_C(3) << 31);
    assert_int_equal(totals[SLOTS - 1], UINT64_C(3) << 30);
}

TEST(a_sleep_that_wipes_the_pmu_keeps_the_totals_and_is_left_out_of_an_open_span)
{
    fwperf_span_t span;

    count("cycles,r4");
    call(&regions[0], 800);
    fwperf_begin(&span);
    model.access_cycles = 0;
    model_run(800);
    OK(fwperf_suspend());
    model_run(8000000);
    model_power_cycle();
    OK(fwperf_resume());
    model_run(800);
    model.access_cycles = BEAT;
    fwperf_end(&span, &regions[1]);
    call(&regions[0], 800);
    expect_exact(&regions[0], 1, 2, 800);
    expect_exact(&regions[1], 1, 1, 800);
}

int test_regions(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_region_has_calls_total_min_and_max_and_a_span_its_own),
        CASE(a_span_shorter_than_the_overhead_reads_zero_and_keeps_its_raw_count),
        CASE(spans_may_nest_and_overlap_and_a_parent_does_not_pay_for_their_probes),
        CASE(an_event_named_twice_is_counted_twice_and_cycles_need_no_counter_for_it),
        CASE(an_event_that_the_core_lacks_is_unsupported_and_takes_no_counter),
        CASE(each_available_event_has_a_name_that_selects_it),
        CASE(another_selection_or_a_change_at_the_register_level_starts_afresh),
        CASE(a_counter_that_is_not_selected_may_be_used_at_the_register_level),
        CASE(a_reset_clears_one_region_or_all),
        CASE(a_region_on_the_heap_is_registered_over_junk_and_forgotten),
        CASE(regions_stay_in_the_order_of_their_first_calls_whichever_is_forgotten),
        CASE(no_feature_touches_a_reserved_counter),
        CASE(the_inline_tier_gives_raw_differences_in_the_slots_that_it_names),
        CASE(a_sleep_that_wipes_the_pmu_keeps_the_totals_and_is_left_out_of_an_open_span),
    };
    return cmocka_run_group_tests_name("regions", tests, NULL, NULL);
}
