/* SPDX-License-Identifier: Apache-2.0 */
/* Histograms, the worst call and laps. */
#include "fixture.h"

#include <string.h>

#include "../../src/check/jitter.h"

static fwperf_jitter_t jitter;
static uint32_t buckets[FWPERF_JITTER_BUCKETS];

static void watch(size_t index, size_t bucket_count, uint32_t low, uint32_t width)
{
    OK(fwperf_watch(&regions[0], &jitter,
                    &(fwperf_jitter_config_t){index, buckets, bucket_count, low, width}));
}

static uint64_t percentile(uint32_t share)
{
    uint64_t figure = 0;

    OK(fwperf_percentile(&regions[0], share, &figure));
    return figure;
}

TEST(the_worst_call_has_its_number_its_time_and_all_its_counts)
{
    fwperf_worst_call_t worst;
    uint64_t time = 0;

    count("cycles,r2");
    watch(1, 0, 0, 0);
    for (unsigned number = 1; number <= 100; number++) {
        call(&regions[0], number == 37 || number == 60 ? 8000 : 800);
        time = number == 37 ? model_core()->counter[FWPERF_PMU_CYCLE_COUNTER].value : time;
    }
    OK(fwperf_worst_call(&regions[0], &worst));
    assert_int_equal(worst.call, 37);
    assert_int_equal(worst.count[0], 8000);
    assert_int_equal(worst.count[1], 2000);
    assert_in_range(worst.time, time - 80 * BEAT, time);
    assert_int_equal(fwperf_percentile(&regions[0], 5000, &time), FWPERF_ERR_NO_DATA);
}

TEST(a_default_bucket_is_at_most_an_eighth_of_its_counts_wide)
{
    count("r1");
    for (uint64_t events = 0; events < UINT64_C(1) << 28; events += events / 5 + 1) {
        watch(0, FWPERF_JITTER_BUCKETS, 0, 0);
        call(&regions[0], events * BEAT);
        fwperf_on_tick(NULL);
        call(&regions[0], (events + events / 4 + 2) * BEAT);
        assert_in_range(percentile(5000), events, events + events / 8);
        assert_int_equal(percentile(10000), events + events / 4 + 2);
    }
}

TEST(even_buckets_have_one_for_all_below_and_one_for_all_beyond)
{
    static const uint64_t events[] = {0, 99, 100, 109, 110, 129, 130, 3000};
    static const uint32_t expected[] = {2, 2, 1, 1, 2};

    count("r1");
    watch(0, LENGTH(expected), 100, 10);
    for (size_t index = 0; index < LENGTH(events); index++) {
        call(&regions[0], events[index] * BEAT);
    }
    assert_memory_equal(buckets, expected, sizeof expected);
    assert_int_equal(percentile(0), 99);
    assert_int_equal(percentile(5000), 109);
    assert_int_equal(percentile(5001), 119);
    assert_int_equal(percentile(9000), 3000);
}

TEST(a_reset_or_another_selection_empties_the_histogram_and_the_watch_goes_on)
{
    fwperf_worst_call_t worst;

    count("r4");
    watch(0, FWPERF_JITTER_BUCKETS, 0, 0);
    for (unsigned round = 0; round < 2; round++) {
        call(&regions[0], 8000);
        OK(round ? fwperf_select("r4,r1") : fwperf_reset(NULL));
        assert_int_equal(fwperf_worst_call(&regions[0], &worst), FWPERF_ERR_NO_DATA);
        call(&regions[0], 8);
        assert_int_equal(percentile(10000), 4);
    }
    OK(fwperf_watch(&regions[0], NULL, NULL));
    call(&regions[0], 8);
    assert_int_equal(fwperf_worst_call(&regions[0], &worst), FWPERF_ERR_NO_DATA);
}

/* One call in each bucket, and then one in a single bucket of each length of histogram. */
TEST(no_bucket_keeps_the_calls_of_an_earlier_selection)
{
    static const size_t lengths[] = {2, 31, 32, 33, FWPERF_JITTER_BUCKETS};

    start(NULL);
    for (const size_t *length = lengths; length < lengths + LENGTH(lengths); length++) {
        OK(fwperf_select("r1"));
        memset(buckets, 0xA5, sizeof buckets);
        watch(0, *length, 1, 1);
        for (size_t bucket = 0; bucket < *length; bucket++) {
            assert_int_equal(buckets[bucket], 0);
            call(&regions[0], bucket * BEAT);
        }
        OK(fwperf_select("r1,r2"));
        call(&regions[0], (*length - 1) * BEAT);
        assert_int_equal(percentile(0), *length - 1);
        for (unsigned calls = 1; calls < 64; calls++) {
            call(&regions[0], 0);
        }
        assert_int_equal(percentile(9843), 0); /* 63 of 64 */
        assert_int_equal(percentile(9844), *length - 1);
        for (size_t bucket = 0; bucket < LENGTH(buckets); bucket++) {
            const uint32_t calls = bucket == 0 ? 63 : bucket == *length - 1;
            assert_int_equal(buckets[bucket], bucket < *length ? calls : 0xA5A5A5A5);
        }
    }
}

TEST(a_reset_clears_the_array_itself)
{
    static const uint32_t zeros[LENGTH(buckets)];

    count("r1");
    watch(0, LENGTH(buckets), 1, 1);
    for (unsigned round = 0; round < 2; round++) {
        for (size_t bucket = 0; bucket < LENGTH(buckets); bucket++) {
            call(&regions[0], bucket * BEAT);
            assert_int_equal(buckets[bucket], 1);
        }
        OK(fwperf_reset(round ? &regions[0] : NULL));
        assert_memory_equal(buckets, zeros, sizeof zeros);
    }
}

TEST(a_new_watch_has_no_worst_call_of_the_one_before)
{
    fwperf_worst_call_t worst;

    count("r1");
    watch(0, 0, 0, 0);
    call(&regions[0], 800);
    watch(0, 0, 0, 0);
    assert_int_equal(fwperf_worst_call(&regions[0], &worst), FWPERF_ERR_NO_DATA);
}

TEST(counts_beyond_32_bits_find_their_buckets)
{
    static uint32_t many[480];
    const fwperf_jitter_config_t by_default = {.buckets = many, .bucket_count = LENGTH(many)};
    const fwperf_jitter_config_t even = {
        .buckets = many, .bucket_count = LENGTH(many), .low = 7, .width = UINT32_MAX};

    for (unsigned doublings = 0; doublings < 58; doublings++) {
        const uint64_t low = UINT64_C(11) << doublings;
        assert_int_equal(fwperf_bucket_of(&by_default, low), 8 * doublings + 11);
        assert_int_equal(fwperf_bucket_of(&by_default, low - 1), 8 * doublings + 10);
    }
    assert_int_equal(fwperf_bucket_of(&by_default, UINT64_MAX), 479);
    assert_int_equal(fwperf_bucket_of(&even, 7 + UINT64_C(100) * UINT32_MAX), 101);
    assert_int_equal(fwperf_bucket_of(&even, 6 + UINT64_C(100) * UINT32_MAX), 100);
    assert_int_equal(fwperf_bucket_of(&even, UINT64_MAX), 479);
}

static char capture[2048];

/* As an interrupt would, once the histogram's first line is out. */
static void write_and_start_again(void *context, const char *bytes, size_t size)
{
    strncat(capture, bytes, size);
    if (strstr(bytes, ",H,")) {
        OK(fwperf_reset(context));
        call(context, 200 * BEAT);
    }
}

TEST(an_export_takes_no_calls_from_a_series_that_begins_meanwhile)
{
    count("r1");
    watch(0, FWPERF_JITTER_BUCKETS, 1, 1);
    for (uint64_t events = 0; events < 60; events++) {
        call(&regions[0], events * BEAT);
    }
    OK(fwperf_export(write_and_start_again, &regions[0]));
    assert_non_null(strstr(capture, ",001111221331"));
    assert_null(strstr(capture, "I6I61")); /* from 200 to 200: one call */
    capture[0] = '\0';
    OK(fwperf_export(write_and_start_again, &regions[0]));
    assert_non_null(strstr(capture, "I6I61"));
}

TEST(a_bad_watch_is_refused_and_the_earlier_one_goes_on)
{
    static const fwperf_jitter_config_t one_bucket = {.buckets = buckets, .bucket_count = 1};
    static const fwperf_jitter_config_t too_many = {.buckets = buckets, .bucket_count = 481};
    static const fwperf_jitter_config_t no_event = {.index = FWPERF_MAX_EVENTS};
    uint64_t figure;

    count("r4");
    watch(0, FWPERF_JITTER_BUCKETS, 0, 0);
    call(&regions[0], 8);
    assert_int_equal(fwperf_watch(&regions[0], &jitter, &one_bucket), FWPERF_ERR_BUFFER);
    assert_int_equal(fwperf_watch(&regions[0], &jitter, &too_many), FWPERF_ERR_RANGE);
    assert_int_equal(fwperf_watch(&regions[0], &jitter, &no_event), FWPERF_ERR_RANGE);
    assert_int_equal(fwperf_percentile(&regions[0], 10001, &figure), FWPERF_ERR_RANGE);
    assert_int_equal(percentile(5000), 4);
}

TEST(laps_run_from_entry_to_entry_with_other_tasks_in_and_nothing_taken_out)
{
    fwperf_span_t lap = {0};
    uint64_t times[4];

    count("cycles");
    fwperf_on_switch(NULL);
    watch(0, 0, 0, 0);
    for (size_t index = 0; index < LENGTH(times); index++) {
        times[index] = model_core()->time;
        fwperf_lap(&lap, &regions[0]);
        fwperf_on_switch(&tasks[0]);
        model_run(index == 1 ? 16000 : 8000);
        fwperf_on_switch(NULL);
    }
    expect_exact(&regions[0], 0, 3, times[3] - times[0]);

    fwperf_worst_call_t worst;
    OK(fwperf_worst_call(&regions[0], &worst));
    assert_int_equal(worst.call, 2);
    assert_int_equal(worst.count[0], times[2] - times[1]);
}

TEST(a_lap_across_another_selection_is_lost)
{
    fwperf_span_t lap = {0};

    count("cycles");
    fwperf_lap(&lap, NULL);
    OK(fwperf_select("r4"));
    fwperf_lap(&lap, &regions[0]);
    assert_int_equal(result_of(&regions[0], 0).reason, FWPERF_REASON_RESELECTED);
}

int test_jitter(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_worst_call_has_its_number_its_time_and_all_its_counts),
        CASE(a_default_bucket_is_at_most_an_eighth_of_its_counts_wide),
        CASE(even_buckets_have_one_for_all_below_and_one_for_all_beyond),
        CASE(a_reset_or_another_selection_empties_the_histogram_and_the_watch_goes_on),
        CASE(no_bucket_keeps_the_calls_of_an_earlier_selection),
        CASE(a_reset_clears_the_array_itself),
        CASE(a_new_watch_has_no_worst_call_of_the_one_before),
        CASE(counts_beyond_32_bits_find_their_buckets),
        CASE(an_export_takes_no_calls_from_a_series_that_begins_meanwhile),
        CASE(a_bad_watch_is_refused_and_the_earlier_one_goes_on),
        CASE(laps_run_from_entry_to_entry_with_other_tasks_in_and_nothing_taken_out),
        CASE(a_lap_across_another_selection_is_lost),
    };
    return cmocka_run_group_tests_name("jitter", tests, NULL, NULL);
}
