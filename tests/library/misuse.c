/* SPDX-License-Identifier: Apache-2.0 */
/* Bad input gets an error that names its cause, and changes nothing. */
#include "fixture.h"

#include <string.h>

#include <fwperf/benchmark.h>
#include <fwperf/clock.h>
#include <fwperf/inline.h>

#define FAILS(call, error) assert_int_equal(call, FWPERF_ERR_##error)

static void discard(void *context, const char *bytes, size_t size)
{
    (void)context;
    (void)bytes;
    (void)size;
}

TEST(a_bad_list_names_its_fault_and_leaves_the_selection_the_totals_and_open_spans)
{
    static const struct {
        const char *list;
        int error;
        const char *words;
    } lists[] = {
        {"cycels", FWPERF_ERR_UNKNOWN_EVENT, "misspelt"},
        {"r1,instuctions", FWPERF_ERR_UNKNOWN_EVENT, "misspelt"},
        {"cycles instructions", FWPERF_ERR_UNKNOWN_EVENT, "misspelt"},
        {"cycles;instructions", FWPERF_ERR_UNKNOWN_EVENT, "misspelt"},
        {"r", FWPERF_ERR_UNKNOWN_EVENT, "misspelt"},
        {"", FWPERF_ERR_EMPTY, "empty"},
        {" \t", FWPERF_ERR_EMPTY, "empty"},
        {",", FWPERF_ERR_EMPTY, "empty"},
        {"cycles,", FWPERF_ERR_EMPTY, "empty"},
        {"r1,,r2", FWPERF_ERR_EMPTY, "empty"},
        {"cycles:x", FWPERF_ERR_MODIFIER, ":u and :k"},
        {"r10000000000000000", FWPERF_ERR_RANGE, "out of range"},
        {"r1,r2,r3,r4,r5", FWPERF_ERR_TOO_MANY, "counters"},
        {"r1,r1,r1,r1,r1,r1,r1,r1,r1", FWPERF_ERR_MAX_EVENTS, "FWPERF_MAX_EVENTS"},
        {NULL, FWPERF_ERR_NULL, "NULL"},
    };
    fwperf_span_t open;

    count("cycles,r4");
    fwperf_begin(&open);
    for (size_t index = 0; index < LENGTH(lists); index++) {
        assert_int_equal(fwperf_select(lists[index].list), lists[index].error);
        assert_non_null(strstr(fwperf_strerror(lists[index].error), lists[index].words));
        call(&regions[0], 800);
        expect_exact(&regions[0], 1, index + 1, (index + 1) * 400);
    }
    fwperf_end(&open, &regions[1]);
    assert_int_equal(result_of(&regions[1], 1).status, FWPERF_EXACT);
}

TEST(bad_constants_are_refused_like_bad_names)
{
    const fwperf_event_t events[FWPERF_MAX_EVENTS + 1] = {1, 2, 3, 4, 5};

    count("r2");
    call(&regions[0], 800);
    FAILS(fwperf_select_events(NULL, 1), NULL);
    FAILS(fwperf_select_events(events, 0), EMPTY);
    FAILS(fwperf_select_events(events, COUNTERS + 1), TOO_MANY);
    FAILS(fwperf_select_events(events, LENGTH(events)), MAX_EVENTS);
    FAILS(fwperf_select_events(events, SIZE_MAX), MAX_EVENTS);
    expect_exact(&regions[0], 0, 1, 200);
}

TEST(blanks_and_letter_case_make_no_difference_to_a_list)
{
    count("cycles,instructions,r4");
    call(&regions[0], 800);
    OK(fwperf_select(" CYCLES ,\tInstructions, R0x04\r\n"));
    expect_exact(&regions[0], 2, 1, 400);
}

#define CODE(name, value, message) value,

TEST(each_error_and_reason_has_a_sentence_of_its_own)
{
    static const int errors[] = {FWPERF_ERRORS(CODE) 0, -1000};
    static const fwperf_reason_t reasons[] = {FWPERF_REASONS(CODE) 31};

    for (size_t one = 0; one < LENGTH(errors); one++) {
        for (size_t other = 0; other < one; other++) {
            assert_string_not_equal(fwperf_strerror(errors[one]), fwperf_strerror(errors[other]));
        }
    }
    for (size_t one = 0; one < LENGTH(reasons); one++) {
        for (size_t other = 0; other < one; other++) {
            assert_string_not_equal(fwperf_strreason(reasons[one]),
                                    fwperf_strreason(reasons[other]));
        }
    }
}

static void expect_queries_to_fail(int error)
{
    fwperf_span_t span;
    fwperf_result_t result;
    fwperf_worst_call_t worst;
    uint64_t figure;

    fwperf_begin(&span);
    fwperf_end(&span, &regions[0]);
    assert_int_equal(fwperf_calibrate(), error);
    assert_int_equal(fwperf_result(&regions[0], 0, &result), error);
    assert_int_equal(fwperf_core_result(&regions[0], 0, 0, &result), error);
    assert_int_equal(fwperf_span_result(&span, 0, &result), error);
    assert_int_equal(fwperf_task_result(&tasks[0], 0, &result), error);
    assert_int_equal(fwperf_share_result(FWPERF_SHARE_TOTAL, 0, 0, &result), error);
    assert_int_equal(fwperf_percentile(&regions[0], 5000, &figure), error);
    assert_int_equal(fwperf_worst_call(&regions[0], &worst), error);
    assert_int_equal(fwperf_inline_slot(1, 0), error);
}

static void call_every_hook(void)
{
    fwperf_span_t lap = {0};

    fwperf_on_tick(NULL);
    fwperf_on_overflow(NULL);
    fwperf_on_handler_exit();
    fwperf_on_handler_entry();
    fwperf_on_switch(&tasks[0]);
    fwperf_on_handler_exit();
    fwperf_on_switch(NULL);
    fwperf_lap(&lap, &regions[0]);
    fwperf_lap(&lap, &regions[0]);
}

static void expect_no_init(void)
{
    const fwperf_event_t cycles = FWPERF_CYCLES;
    fwperf_event_t event;
    char name[FWPERF_EVENT_NAME_SIZE];

    model_core()->touched = 0;
    call_every_hook();
    expect_queries_to_fail(FWPERF_ERR_NO_INIT);
    FAILS(fwperf_select("cycles"), NO_INIT);
    FAILS(fwperf_select_events(&cycles, 1), NO_INIT);
    FAILS(fwperf_available_event(0, &event), NO_INIT);
    FAILS(fwperf_event_name(cycles, name, sizeof name), NO_INIT);
    FAILS(fwperf_reset(NULL), NO_INIT);
    FAILS(fwperf_watch(&regions[0], NULL, NULL), NO_INIT);
    FAILS(fwperf_suspend(), NO_INIT);
    FAILS(fwperf_resume(), NO_INIT);
    FAILS(fwperf_print(discard, NULL), NO_INIT);
    FAILS(fwperf_export(discard, NULL), NO_INIT);
    FAILS(fwperf_deinit(), NO_INIT);
    assert_int_equal(model_core()->touched, 0);
    assert_false(model_core()->masked);
}

TEST(calls_before_init_and_after_deinit_say_so_and_touch_no_counter)
{
    OK(fwperf_task_create(&tasks[0], "early"));
    for (unsigned life = 0; life < 2; life++) {
        expect_no_init();
        start(NULL);
        call_every_hook();
        expect_queries_to_fail(FWPERF_ERR_NO_SELECTION);
        OK(fwperf_select("r4"));
        assert_int_equal(result_of(&regions[0], 0).reason, FWPERF_REASON_NO_CALLS);
        call(&regions[0], 800);
        expect_exact(&regions[0], 0, 1, 400);
        OK(fwperf_deinit());
    }
}

TEST(null_is_an_error_or_does_nothing)
{
    fwperf_span_t span;
    fwperf_result_t result;
    fwperf_worst_call_t worst;
    fwperf_jitter_t jitter;
    uint64_t figure;

    count("r4");
    fwperf_begin(&span);
    model_run(800);
    fwperf_end(&span, &regions[0]);

    fwperf_begin(NULL);
    fwperf_end(NULL, &regions[0]);
    fwperf_end(NULL, NULL);
    fwperf_lap(NULL, &regions[0]);
    FAILS(fwperf_available_event(0, NULL), NULL);
    FAILS(fwperf_event_name(FWPERF_CYCLES, NULL, 64), NULL);
    FAILS(fwperf_register(NULL, "name"), NULL);
    FAILS(fwperf_register(&regions[1], NULL), NULL);
    FAILS(fwperf_unregister(NULL), NULL);
    FAILS(fwperf_result(NULL, 0, &result), NULL);
    FAILS(fwperf_result(&regions[0], 0, NULL), NULL);
    FAILS(fwperf_core_result(NULL, 0, 0, &result), NULL);
    FAILS(fwperf_core_result(&regions[0], 0, 0, NULL), NULL);
    FAILS(fwperf_span_result(NULL, 0, &result), NULL);
    FAILS(fwperf_span_result(&span, 0, NULL), NULL);
    FAILS(fwperf_print(NULL, NULL), NULL);
    FAILS(fwperf_export(NULL, NULL), NULL);
    FAILS(fwperf_task_create(NULL, "name"), NULL);
    FAILS(fwperf_task_create(&tasks[0], NULL), NULL);
    FAILS(fwperf_task_delete(NULL), NULL);
    FAILS(fwperf_task_result(NULL, 0, &result), NULL);
    FAILS(fwperf_task_result(&tasks[0], 0, NULL), NULL);
    FAILS(fwperf_share_result(FWPERF_SHARE_TOTAL, 0, 0, NULL), NULL);
    FAILS(fwperf_watch(NULL, &jitter, NULL), NULL);
    FAILS(fwperf_watch(&regions[0], &jitter, &(fwperf_jitter_config_t){.bucket_count = 9}), NULL);
    FAILS(fwperf_percentile(NULL, 0, &figure), NULL);
    FAILS(fwperf_percentile(&regions[0], 0, NULL), NULL);
    FAILS(fwperf_worst_call(NULL, &worst), NULL);
    FAILS(fwperf_worst_call(&regions[0], NULL), NULL);
    FAILS(fwperf_benchmark_run(NULL), NULL);
    FAILS(fwperf_pmu_info(NULL), NULL);
    FAILS(fwperf_pmu_counters_for(FWPERF_CYCLES, NULL), NULL);
    FAILS(fwperf_pmu_event(FIRST_COUNTER, NULL), NULL);
    FAILS(fwperf_pmu_read(FIRST_COUNTER, NULL), NULL);
    FAILS(fwperf_pmu_read_chained(FIRST_COUNTER, NULL), NULL);
    FAILS(fwperf_pmu_read_unprivileged(FIRST_COUNTER, NULL), NULL);
    FAILS(fwperf_pmu_overflows(NULL), NULL);
    expect_exact(&regions[0], 0, 1, 400);
    assert_false(model_core()->masked);
}

TEST(an_index_or_size_out_of_range_is_refused_and_writes_nothing)
{
    fwperf_result_t result = {.total = 7};
    char name[sizeof "cycles"];

    count("cycles,r4");
    FAILS(fwperf_result(&regions[0], 2, &result), RANGE);
    FAILS(fwperf_result(&regions[0], SIZE_MAX, &result), RANGE);
    FAILS(fwperf_core_result(&regions[0], FWPERF_MAX_CORES, 0, &result), CORE);
    FAILS(fwperf_share_result(0, 0, 0, &result), RANGE);
    FAILS(fwperf_share_result(FWPERF_SHARE_TOTAL + 1, 0, 0, &result), RANGE);
    assert_int_equal(result.total, 7);
    FAILS(fwperf_event_name(FWPERF_CYCLES, name, sizeof name - 1), BUFFER);
    FAILS(fwperf_event_name(FWPERF_CYCLES, name, 0), BUFFER);
    OK(fwperf_event_name(FWPERF_CYCLES, name, sizeof name));
    assert_string_equal(name, "cycles");
}

TEST(a_span_that_was_not_begun_or_has_ended_adds_no_call)
{
    fwperf_span_t early;
    fwperf_span_t span;
    fwperf_result_t result;

    fwperf_begin(&early);
    count("r4");
    fwperf_begin(&span);
    FAILS(fwperf_span_result(&span, 0, &result), SPAN);
    fwperf_begin(&span);
    model_run(800);
    fwperf_end(&span, &regions[0]);
    fwperf_end(&span, &regions[0]);
    fwperf_end(&early, &regions[0]);
    memset(&span, 0, sizeof span);
    FAILS(fwperf_span_result(&span, 0, &result), SPAN);
    if (FWPERF_PORT != FWPERF_PORT_RV64) {
        fwperf_end(&span, &regions[0]);
    }
    expect_exact(&regions[0], 0, 1, 400);
    assert_int_equal(result_of(&regions[0], 0).lost, FWPERF_PORT == FWPERF_PORT_RV64 ? 2 : 3);
    assert_int_equal(result_of(&regions[0], 0).lost_reason, FWPERF_REASON_NOT_BEGUN);
}

TEST(a_second_init_keeps_everything_and_refuses_another_policy_or_reservation)
{
    count("r4");
    call(&regions[0], 800);
    OK(fwperf_init(NULL));
    OK(fwperf_init(&(fwperf_config_t){.clock_hz = 1000}));
    FAILS(fwperf_init(&(fwperf_config_t){.when_full = FWPERF_ROTATE}), BUSY);
    FAILS(fwperf_init(&(fwperf_config_t){.pmu.reserved = 1U << FIRST_COUNTER}), BUSY);
    call(&regions[0], 800);
    expect_exact(&regions[0], 0, 2, 800);
}

static uint32_t still_clock(void)
{
    return 0;
}

TEST(deinit_forgets_the_configuration)
{
    start(&(fwperf_config_t){.clock_hz = 1000, .when_full = FWPERF_BEST_EFFORT});
    OK(fwperf_select("r1,r2,r3,r4,r5"));
    OK(fwperf_set_clock(still_clock, 32768, 32));
    OK(fwperf_set_clock(NULL, 0, 0));
    OK(fwperf_suspend());
    OK(fwperf_deinit());

    start(NULL);
    FAILS(fwperf_select("r1,r2,r3,r4,r5"), TOO_MANY);
    FAILS(fwperf_set_clock(still_clock, 32768, 32), NO_CLOCK_HZ);
}

TEST(what_needs_the_counters_is_refused_while_suspended)
{
    count("r4");
    call(&regions[0], 800);
    OK(fwperf_suspend());
    OK(fwperf_suspend());
    FAILS(fwperf_select("r1"), SUSPENDED);
    FAILS(fwperf_calibrate(), SUSPENDED);
    FAILS(fwperf_inline_slot(1, 0), SUSPENDED);
    call(&regions[0], 800);
    OK(fwperf_resume());
    OK(fwperf_resume());
    call(&regions[0], 800);
    expect_exact(&regions[0], 0, 2, 800);
}

int test_misuse(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_bad_list_names_its_fault_and_leaves_the_selection_the_totals_and_open_spans),
        CASE(bad_constants_are_refused_like_bad_names),
        CASE(blanks_and_letter_case_make_no_difference_to_a_list),
        CASE(each_error_and_reason_has_a_sentence_of_its_own),
        CASE(calls_before_init_and_after_deinit_say_so_and_touch_no_counter),
        CASE(null_is_an_error_or_does_nothing),
        CASE(an_index_or_size_out_of_range_is_refused_and_writes_nothing),
        CASE(a_span_that_was_not_begun_or_has_ended_adds_no_call),
        CASE(a_second_init_keeps_everything_and_refuses_another_policy_or_reservation),
        CASE(deinit_forgets_the_configuration),
        CASE(what_needs_the_counters_is_refused_while_suspended),
    };
    return cmocka_run_group_tests_name("misuse", tests, NULL, NULL);
}
