/* SPDX-License-Identifier: Apache-2.0 */
/* What top shows of captures with known contents, refresh by refresh. */

#include "../../src/record/image.h"
#include "inputs.h"
#include "stream.h"
#include "suite.h"
#include "swo/swo.h"
#include "top/view.h"

#define MHZ 1000000
#define SYSTICK 15

size_t __sanitizer_get_current_allocated_bytes(void); /* NOLINT */

static images_t images;
static model_t model;
static FILE *log_file;
static char *shown;

static void start(const char *elf)
{
    images = (images_t){0};
    assert_true(elf == NULL || images_add(&images, elf));
    write_file("top.log");
    log_file = fopen("top.log", "r");
    model_open(&model, "top.log", &images, NULL);
    model.follow->log.quiet = true;
}

static int stop(void **state)
{
    (void)state;
    write_file(NULL);
    fclose(log_file);
    model_close(&model);
    images_close(&images);
    return 0;
}

static void feed(double arrived)
{
    char block[4096];

    fflush(writer_console());
    clearerr(log_file);
    for (size_t size = 0; (size = fread(block, 1, sizeof block - 1, log_file)) > 0;) {
        block[size] = '\0';
        assert_true(model_feed(&model, block, size, arrived));
    }
}

static void show_in_order(order_t order)
{
    size_t size = 0;

    free(shown);
    FILE *file = open_memstream(&shown, &size);
    view_write(&model, order, 20, file);
    fclose(file);
    squeeze(shown);
}

static void refresh(double arrived)
{
    feed(arrived);
    model_refresh(&model);
    show_in_order(ORDER_NOW);
}

TEST(functions_have_their_share_of_the_time_awake_and_sleep_is_apart)
{
    start(FIRMWARE);
    drain_writer_t writer = probe_writer(SAMPLED_BY_HALTING);
    add_samples(&writer, address_of("checksum"), 0, 100);
    add_samples(&writer, address_of("filter"), 0, 300);
    add_samples(&writer, address_of("idle"), 0, 200); /* at its WFI */
    add_samples(&writer, address_of("idle") + 2, 0, 300);
    writer.asleep = 100;
    writer.elapsed_us = 1000000;
    writer.halted_us = 125000;
    end_drain(&writer);
    refresh(NAN);
    assert_has(shown, "400 samples by halting; asleep 60.0% now, 60.0% in total; halted 12.5%");
    assert_has(shown, "75.0% 75.0% 300 firmware.c filter\n25.0% 25.0% 100 firmware.c checksum\n");
    assert_lacks(shown, "idle");
}

TEST(now_soon_forgets_a_long_past_and_stands_still_without_news)
{
    start(FIRMWARE);
    drain_writer_t writer = probe_writer(SAMPLED_BY_PCSR);
    add_samples(&writer, address_of("filter"), 0, 9000);
    end_drain(&writer);
    refresh(NAN);
    for (int i = 0; i < 2; i++) {
        add_samples(&writer, address_of("checksum"), 0, 500);
        end_drain(&writer);
        refresh(i);
    }
    refresh(2);
    assert_has(shown, "75.0% 10.0% 1,000 firmware.c checksum\n25.0% 90.0% 9,000 firmware.c filter");
    show_in_order(ORDER_TOTAL);
    assert_has(shown, "filter\n75.0%");
}

TEST(samples_give_tasks_and_interrupts_their_load)
{
    start(FIRMWARE);
    drain_writer_t writer = probe_writer(SAMPLED_BY_HALTING);
    drain_task_name(&writer, 1, "motor");
    add_samples(&writer, address_of("filter"), 1, 40);
    drain_task_name(&writer, 1, "radio"); /* in the memory of the first */
    add_samples(&writer, address_of("filter"), 1, 20);
    add_samples(&writer, address_of("checksum"), FWPERF_RECORD_INTERRUPT_ID + SYSTICK, 10);
    writer.asleep = 30;
    end_drain(&writer);
    refresh(NAN);
    assert_has(shown, "40.0% 40.0% samples motor\n30.0% 30.0% samples (sleep)\n20.0% 20.0% "
                      "samples radio\n");
    assert_has(shown, "10.0% 10.0% samples SysTick_Handler\n");
}

/* A board at 100 MHz, whose task and region have had these cycles after so many seconds. */
static void write_board(uint64_t number, uint64_t seconds, uint64_t calls, uint64_t cycles)
{
    write_start(number, 1);
    GROUP(.events = "instructions,cycles", .clock = 100 * MHZ);
    REGION("fir", 1, calls, .total = {1, cycles}, .max = {1, 50000});
    TASK(OWN, "motor", 2, calls, .total = {1, cycles});
    TASK(OTHER, "", 3, .total = {1, seconds * 50 * MHZ - cycles});
    TASK(TOTAL, "", 4, .total = {2, seconds * 50 * MHZ});
    TASK(SLEEP, "", 5, .total = {0, seconds * 50 * MHZ});
    write_end();
}

TEST(rates_and_loads_are_of_the_boards_own_time_between_two_dumps)
{
    start(NULL);
    write_board(3599, 3600, 1000, 10 * MHZ);
    refresh(NAN);
    write_board(3600, 3602, 4000, 40 * MHZ);
    refresh(77);
    assert_has(shown, "4,000 1,500.0/s 100.00 us 500.00 us fir\n");
    assert_has(shown, "50.0% 50.0% (sleep)\n35.0% 50.0% (other)\n15.0% 0.0% 4,000 1,500.0/s motor");
}

TEST(a_board_that_boots_again_adds_to_the_totals)
{
    start(NULL);
    for (int boot = 0; boot < 3; boot++) {
        write_board(0, 1, 100, MHZ);
        write_board(1, 2, 500, 5 * MHZ);
        refresh(NAN);
    }
    assert_has(shown, "1,500 250.0/s 100.00 us");
}

TEST(a_damaged_dump_is_counted_and_the_next_makes_up_for_it)
{
    start(NULL);
    write_board(0, 1, 100, MHZ);
    refresh(NAN);
    write_start(1, 1);
    GROUP(.events = "instructions,cycles", .clock = 100 * MHZ);
    REGION("fir", 1, 300, .total = {1, 3 * MHZ});
    write_board(2, 3, 700, 7 * MHZ);
    refresh(NAN);
    assert_has(shown, "700 300.0/s 100.00 us");
    assert_has(shown, "Damaged or missing records: 1\n");
}

TEST(without_a_clock_the_rate_is_by_the_hosts_time_and_a_backlog_has_none)
{
    start(NULL);
    DUMP(0, {"fir", 1, 100, .total = {1000}, .max = {30}});
    DUMP(1, {"fir", 1, 200, .total = {2000}, .max = {30}});
    refresh(NAN);
    assert_has(shown, "\n200 10.0 30 cycles fir\n");
    DUMP(2, {"fir", 1, 300, .total = {3000}, .max = {30}});
    refresh(10);
    DUMP(3, {"fir", 1, 800, .total = {8000}, .max = {30}});
    refresh(12);
    assert_has(shown, "\n800 250.0/s 10.0 30 cycles fir\n");
}

TEST(a_figure_that_is_not_exact_says_why)
{
    start(NULL);
    DUMP(0, {"fir", 1, 100, .total = {1000}, .reason = {FWPERF_REASON_ROTATED}});
    refresh(NAN);
    assert_has(shown, "estimated fir\n");
    assert_has(shown, "estimated: ");
}

TEST(a_reset_counts_from_the_last_dump)
{
    start(FIRMWARE);
    drain_writer_t writer = probe_writer(SAMPLED_BY_PCSR);
    add_samples(&writer, address_of("filter"), 0, 300);
    writer.asleep = 300;
    end_drain(&writer);
    write_board(0, 1, 100, MHZ);
    refresh(NAN);
    model_reset(&model);
    refresh(NAN);
    assert_lacks(shown, "fi");
    add_samples(&writer, address_of("checksum"), 0, 30);
    writer.asleep = 310;
    end_drain(&writer);
    write_board(1, 2, 150, 2 * MHZ);
    refresh(NAN);
    assert_has(shown, "30 samples from DWT_PCSR; asleep 25.0% now, 25.0% in total\n");
    assert_has(shown, "\n50 50.0/s 200.00 us");
    assert_lacks(shown, "filter");
}

TEST(samples_of_a_second_event_are_left_out_and_named)
{
    start(FIRMWARE);
    drain_writer_t writer = probe_writer(SAMPLED_BY_PCSR);
    add_samples(&writer, address_of("filter"), 0, 3);
    end_drain(&writer);
    writer.event = "branch-misses";
    add_samples(&writer, address_of("checksum"), 0, 3);
    end_drain(&writer);
    refresh(NAN);
    assert_has(shown, "Samples of branch-misses are left out");
    assert_lacks(shown, "checksum");
}

TEST(a_sample_of_other_code_than_the_file_has_is_noticed)
{
    const uint32_t address = address_of("checksum");
    uint32_t block[FWPERF_IMAGE_BLOCK / sizeof(uint32_t)];

    start(FIRMWARE);
    memcpy(block,
           image_bytes(images_first(&images), address - address % sizeof block, sizeof block),
           sizeof block);
    for (unsigned wrong = 0; wrong < 2; wrong++) {
        write_record(2, "P,0,0,cycles,400,0,0,cortex-m4,0,cortex-m,1.0.0,,");
        write_record(2, "S,{%u 2 0},%x", 2 * address, fwperf_image_checksum(block) ^ wrong);
        write_record(2, "Q,0,%u,0,0", wrong + 1);
        refresh(NAN);
        check_has(shown, "runs other code", wrong, __FILE__, __LINE__);
    }
}

static void write_line(void *context, const char *line, size_t size)
{
    (void)context;
    fwrite(line, 1, size, writer_console());
}

/* Each round is 4,096 cycles, of which SysTick takes 512. */
static void feed_rounds(swo_t *swo, unsigned counters, uint64_t second)
{
    char *bytes = NULL;
    size_t size = 0;

    stream = open_memstream(&bytes, &size);
    for (int i = 0; i < 1000; i++) {
        put_wraps(counters);
        put_call(SYSTICK, 3584, 512);
    }
    if (second == 2) {
        put_overflow();
    }
    fclose(stream);
    stream = NULL;
    swo_feed(swo, bytes, size);
    swo_flush(swo, second * 1000000);
    free(bytes);
}

TEST(swo_gives_handlers_the_counters_of_the_last_interval_and_overflows)
{
    start(FIRMWARE);
    swo_t *swo = swo_open(
        &(swo_config_t){.write = write_line, .name = "pin", .clock = 4096000, .counters = true});
    feed_rounds(swo, CPI, 1);
    refresh(NAN);
    assert_has(shown, "ipc 0.94 cpi-stalls 6.2% lsu-stalls 0.0%");
    assert_has(shown, "12.5% 12.5% 1,000 1,000.0/s 125.00 us 125.00 us SysTick_Handler\n");
    feed_rounds(swo, LSU, 2);
    refresh(NAN);
    assert_has(shown, "cpi-stalls 0.0% lsu-stalls 6.2%");
    assert_has(shown, "ITM overflows: 1.");
    FILE *const saved = stderr;
    stderr = fopen("warnings", "w");
    swo_close(swo);
    fclose(stderr);
    stderr = saved;
}

TEST(a_call_that_a_dump_cuts_in_two_counts_whole_in_the_next)
{
    char *bytes = NULL;
    size_t size = 0;

    start(FIRMWARE);
    swo_t *swo = swo_open(&(swo_config_t){.write = write_line, .name = "pin", .clock = 4096000});
    feed_rounds(swo, CPI, 1);
    stream = open_memstream(&bytes, &size);
    put_entry(SYSTICK);
    put_time(3584);
    put_wraps(CPI);
    put_time(409600);
    const size_t cut = (size_t)ftell(stream);
    put_exit(SYSTICK);
    put_return(0);
    put_time(409600);
    fclose(stream);
    stream = NULL;
    swo_feed(swo, bytes, cut);
    swo_flush(swo, 2000000);
    refresh(NAN);
    assert_has(shown, "125.00 us 125.00 us SysTick_Handler\n");
    swo_feed(swo, bytes + cut, size - cut);
    swo_close(swo);
    refresh(NAN);
    /* 325 ms of 1,200.875 in 1,001 calls, and all of the last 100 ms. */
    assert_has(shown, "100.0% 27.1% 1,001 10.0/s 324.68 us 200.00 ms SysTick_Handler\n");
    free(bytes);
}

/* Each boot has a new run, and names and addresses that none before had. */
static size_t memory_after_boots(unsigned first, unsigned end)
{
    for (unsigned boot = first; boot < end; boot++) {
        drain_writer_t writer = probe_writer(SAMPLED_BY_HALTING);
        char *name = xasprintf("job %u", boot);
        drain_task_name(&writer, boot + 1, name);
        add_samples(&writer, 0x1000 + 2 * boot, boot + 1, 1);
        drain_end(&writer);
        DUMP(0, {name, 1, 1, .total = {boot}});
        free(name);
    }
    feed(NAN);
    model_refresh(&model);
    return __sanitizer_get_current_allocated_bytes();
}

TEST(memory_stops_growing_though_names_and_runs_do_not)
{
    start(NULL);
    const size_t before = memory_after_boots(0, 5200);
    /* The addresses' cache has room for those that follow, but has not yet allocated them. */
    assert_in_range(memory_after_boots(5200, 6200), 0, before + 1000 * 64);
    show_in_order(ORDER_NOW);
    assert_has(shown, "1,200 [others]\n");
    assert_has(shown, "there are too many");
}

TEST(addresses_outside_any_function_are_one_row_and_names_outlast_them)
{
    start(FIRMWARE);
    drain_writer_t writer = probe_writer(SAMPLED_BY_PCSR);
    add_samples(&writer, address_of("filter"), 0, 600);
    for (unsigned i = 0; i < 3000; i++) {
        add_samples(&writer, 0x70000000 + 2 * i, 0, 1);
    }
    add_samples(&writer, address_of("filter") + 2, 0, 400);
    end_drain(&writer);
    refresh(NAN);
    assert_has(shown, "75.0% 75.0% 3,000 [unknown]\n25.0% 25.0% 1,000 firmware.c filter\n");
}

int test_figures(void)
{
#define FIGURES_TEST(name) cmocka_unit_test_teardown(name, stop)
    const struct CMUnitTest tests[] = {
        FIGURES_TEST(functions_have_their_share_of_the_time_awake_and_sleep_is_apart),
        FIGURES_TEST(now_soon_forgets_a_long_past_and_stands_still_without_news),
        FIGURES_TEST(samples_give_tasks_and_interrupts_their_load),
        FIGURES_TEST(rates_and_loads_are_of_the_boards_own_time_between_two_dumps),
        FIGURES_TEST(a_board_that_boots_again_adds_to_the_totals),
        FIGURES_TEST(a_damaged_dump_is_counted_and_the_next_makes_up_for_it),
        FIGURES_TEST(without_a_clock_the_rate_is_by_the_hosts_time_and_a_backlog_has_none),
        FIGURES_TEST(a_figure_that_is_not_exact_says_why),
        FIGURES_TEST(a_reset_counts_from_the_last_dump),
        FIGURES_TEST(samples_of_a_second_event_are_left_out_and_named),
        FIGURES_TEST(swo_gives_handlers_the_counters_of_the_last_interval_and_overflows),
        FIGURES_TEST(a_call_that_a_dump_cuts_in_two_counts_whole_in_the_next),
        FIGURES_TEST(memory_stops_growing_though_names_and_runs_do_not),
        FIGURES_TEST(a_sample_of_other_code_than_the_file_has_is_noticed),
        FIGURES_TEST(addresses_outside_any_function_are_one_row_and_names_outlast_them),
    };

    return cmocka_run_group_tests_name("figures", tests, NULL, NULL);
}
