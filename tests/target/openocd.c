/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Sampling through the real OpenOCD, on the rig's JTAG port. The rig ends, and so fails the test,
 * at any write to its flash, its RAM or the core's registers.
 */
#include <sys/stat.h>

#include "suite.h"
#include "target/cortex_m.h"
#include "target/openocd.h"

#define RIG_HALTS 0xe0042000U
#define DHCSR 0xe000edf0U
#define DHCSR_S_HALT (1U << 17U)

/* A second client of the Tcl port, which looks at the target. */
static probe_t *observer;
static const char *tcl;
static const char *gdb;

static uint32_t word_at(uint32_t address)
{
    uint32_t word = 0;

    assert_true(openocd_read_word(observer, 0, address, &word));
    return word;
}

static bool is_running(void)
{
    return (word_at(DHCSR) & DHCSR_S_HALT) == 0;
}

static void command(const char *script)
{
    assert_non_null(openocd_run(observer, 0, "%s", script));
}

static int connect_observer(__attribute__((unused)) void **state)
{
    tcl = getenv("FWPERF_TCL");
    gdb = getenv("FWPERF_GDB");
    observer = probe_open(&(session_options_t){.openocd = tcl});
    return observer == NULL;
}

static int close_observer(__attribute__((unused)) void **state)
{
    observer->close(observer);
    return 0;
}

static void assert_report_says(const char *part)
{
    assert_int_equal(run("report --elf '%s' run.log", image), 0);
    assert_has(out, part);
}

TEST(pcsr_gives_the_shares_and_never_halts)
{
    const uint32_t halts = word_at(RIG_HALTS);

    record("--openocd %s --max-samples 3000", tcl);
    assert_has(err, "3000 samples in");
    assert_has(err, "never halted");
    assert_lacks(err, "one sample at a time");
    assert_flat_shares(3000);
    assert_report_says("DWT_PCSR");
    assert_int_equal(word_at(RIG_HALTS), halts);
}

/* At 100 a second, give or take a half, 0.3 s have room for 60. */
TEST(a_frequency_is_not_exceeded)
{
    record("--openocd %s -F 100 --duration 0.3", tcl);
    assert_in_range(strtoul(strstr(err, "note: ") + strlen("note: "), NULL, 10), 1, 60);
}

TEST(the_trace_enable_is_set_for_pcsr_and_put_back)
{
    command("mww 0xe000edfc 0");
    record("--openocd %s -F 1000 --max-samples 3", tcl);
    assert_has(err, "never halted");
    assert_int_equal(word_at(DEMCR), 0);
}

TEST(another_build_is_refused_unless_forced)
{
    assert_int_equal(run("record --openocd %s --elf '%s' -o new.log", tcl, other_image), 2);
    assert_has(err, ", in fifty: the target runs another build");
    assert_int_not_equal(access("new.log", F_OK), 0);
    assert_int_equal(
        run("record --openocd %s --elf '%s' --force -F 1000 --max-samples 1", tcl, other_image), 0);
    /* OpenOCD's GDB port gives zeros where there is no memory. */
    assert_int_equal(run("record --gdb %s --sample --elf '%s' --offset 0x8000000", gdb, image), 2);
    assert_has(err, "it reads as zeros");
    assert_int_equal(run("record --openocd %s --elf '%s' --offset 0x8000000", tcl, image), 2);
    assert_has(err, "cannot be read");
    assert_true(is_running());
}

TEST(both_ports_give_whole_stacks_and_leave_the_core_running)
{
    for (int i = 0; i < 2; i++) {
        record("--%s %s --call-graph -F 1000 --max-samples 6", i == 0 ? "openocd" : "gdb",
               i == 0 ? tcl : gdb);
        assert_true(is_running());
        assert_whole_stacks();
        assert_report_says("from halting the core for up to");
    }
}

TEST(a_signal_or_a_closed_pipe_leaves_the_core_running_and_the_capture_whole)
{
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGINT};

    for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
        char *source =
            xasprintf("--%s %s --call-graph -F 1000", i < 2 ? "openocd" : "gdb", i < 2 ? tcl : gdb);
        assert_int_equal(end_recording(start_recording(source), signals[i]), 0);
        assert_true(is_running());
        fold("");
        assert_lacks(err, "damaged");
        free(source);
    }
    shell("{ '%s' record --gdb %s --sample --elf '%s' 2>errors; echo $? >status; } | true; "
          "grep -qx 141 status && ! grep -q 'Broken pipe' errors",
          FWPERF_PROGRAM, gdb, image);
    assert_true(is_running());
}

TEST(openocd_resumes_the_core_if_fwperf_dies_during_a_halt)
{
    probe_t *probe = probe_open(&(session_options_t){.openocd = tcl});

    probe->halt(probe);
    assert_false(is_running());
    shutdown(probe->connection.socket, SHUT_RDWR);
    probe->close(probe);
    for (int i = 0; i < 5 * PATIENCE_SECONDS && !is_running(); i++) {
        usleep(200000);
    }
    assert_true(is_running());
}

TEST(a_core_that_was_halted_stays_halted)
{
    command("halt");
    for (int i = 0; i < 2; i++) {
        assert_int_equal(run("record --openocd %s --elf '%s' --duration 0.05 %s", tcl, image,
                             i == 0 ? "" : "--call-graph"),
                         2);
        assert_has(err, "no sample was taken: the core was halted");
        assert_false(is_running());
    }
    command("resume");
}

TEST(the_ram_buffer_is_read_and_the_core_left_as_it_was)
{
    record("--gdb %s", gdb);
    assert_has(err, " 1 dumps");
    assert_true(is_running());
    command("mww 0xe0000e00 1; wait_halt");
    record("--gdb %s", gdb);
    assert_has(err, " 1 dumps");
    assert_has(err, "will be left halted");
    assert_false(is_running());
}

static void await_growth(off_t bytes)
{
    struct stat before;
    struct stat now;

    assert_int_equal(stat("run.log", &before), 0);
    for (int i = 0; stat("run.log", &now) == 0 && now.st_size < before.st_size + bytes; i++) {
        assert_true(i < 100 * PATIENCE_SECONDS);
        usleep(10000);
    }
}

static void record_through_reset(const char *source)
{
    const pid_t recorder = start_recording(source);

    command("reset run");
    /* One step's records may still be from before the reset. */
    for (int i = 0; i < 3; i++) {
        await_growth(1);
    }
    assert_int_equal(end_recording(recorder, SIGINT), 0);
    assert_true(is_running());
}

TEST(a_reset_does_not_end_a_recording)
{
    char *sources[] = {xasprintf("--openocd %s -F 200", tcl), xasprintf("--gdb %s --sample", gdb)};

    for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
        record_through_reset(sources[i]);
        free(sources[i]);
    }
}

TEST(a_wrong_port_is_named_and_the_core_runs_on)
{
    assert_int_equal(run("record --openocd %s", gdb), 2);
    assert_has(err, "it is a GDB port");
    assert_true(is_running());
    assert_int_equal(run("record --openocd %s", getenv("FWPERF_TELNET")), 2);
    assert_has(err, "it is a telnet port");
    assert_int_equal(run("record --gdb %s --sample --elf '%s'", tcl, image), 2);
    assert_has(err, "it is OpenOCD's Tcl port");
}

/* A script of ours would silence the log again, so this one goes as it is. */
TEST(openocds_log_comes_back)
{
    char answer[sizeof "debug_level: 2"] = "";

    usleep(600000);
    connection_send(&observer->connection, "debug_level\032");
    connection_read(&observer->connection, answer, sizeof answer - 1, UINT64_MAX / 2);
    assert_string_equal(answer, "debug_level: 2");
}

TEST(without_pcsr_the_core_is_halted_and_that_is_said)
{
    record("--openocd %s -F 1000 --max-samples 3", tcl);
    assert_has(err, "has no DWT_PCSR, so it is halted");
    assert_int_equal(word_at(RIG_HALTS), 3);
    assert_true(is_running());
    fold("");
    assert_true(share("ty ") > 0);
}

TEST(a_core_that_cannot_trace_is_explained)
{
    assert_int_equal(run("record --openocd %s --swo --tcp %s", tcl, getenv("FWPERF_SWO")), 2);
    assert_has(err, "cannot send samples");
}

TEST(code_that_is_far_apart_keeps_its_share)
{
    record("--openocd %s --max-samples 150", tcl);
    assert_has(err, "one sample at a time");
    assert_flat_shares(150);
}

/* A fifth to a third of the time is in the handler, so 110 samples all but surely have one there.
 */
TEST(stacks_go_through_exception_frames_into_named_tasks)
{
    bool found = false;

    for (int i = 0; i < 12 && !found; i++) {
        record("--%s %s --call-graph -F 1000 --max-samples 10", i % 2 == 0 ? "openocd" : "gdb",
               i % 2 == 0 ? tcl : gdb);
        fold("");
        assert_true(share("_task") == 100 || share("PendSV") > 0);
        found = i > 0 && share("on_tick ") > 0;
    }
    assert_true(found);
    assert_int_equal(run("report --elf '%s' --by task run.log", image), 0);
    assert_true(strstr(out, "sensor") != NULL || strstr(out, "radio, 2.4 GHz") != NULL);
}

static const uint32_t trace_registers[] = {DEMCR, DWT_CTRL, DWT_LSR, ITM_TCR, ITM_TER};

TEST(swo_is_set_up_and_put_back)
{
    uint32_t before[ARRAY_SIZE(trace_registers)];

    command("mww 0xe0000e00 0x80; mww 0xe0000e80 0x20300");
    for (size_t i = 0; i < ARRAY_SIZE(before); i++) {
        before[i] = word_at(trace_registers[i]);
    }
    char *source = xasprintf("--openocd %s --swo --tcp %s --counters --clock 1000000 -F 1000", tcl,
                             getenv("FWPERF_SWO"));
    const pid_t recorder = start_recording(source);
    free(source);
    await_growth(4000);
    assert_int_equal(end_recording(recorder, SIGINT), 0);
    for (size_t i = 0; i < ARRAY_SIZE(before); i++) {
        assert_int_equal(word_at(trace_registers[i]), before[i]);
    }
    assert_int_equal(word_at(RIG_HALTS), 0);
    shell("grep -q 'period is 1024 cycles' errors && grep -qx tick run.log");
    fold("");
    /* By their phase, 9 or 10 of a tick's 32 samples are in the one, and 3 or 4 in the other. */
    assert_true(share("work ") > 2 * share("SysTick_Handler ") &&
                share("work ") < 4 * share("SysTick_Handler "));
    assert_report_says("from SWO");
    assert_has(out, "found the core asleep");
    assert_int_equal(run("stat --format csv run.log"), 0);
    assert_has(out, ",3304,3304,3304,"); /* 1,092 iterations, the entry, the return and 4 more */
    assert_has(out, "instructions");
}

TEST(swo_is_set_up_again_after_a_reset)
{
    char *source = xasprintf("--openocd %s --swo --tcp %s", tcl, getenv("FWPERF_SWO"));
    const pid_t recorder = start_recording(source);

    free(source);
    command("reset run");
    for (int i = 0; (word_at(DWT_CTRL) & DWT_CTRL_PCSAMPLENA) == 0; i++) {
        assert_true(i < 20 * PATIENCE_SECONDS);
        usleep(50000);
    }
    await_growth(200);
    assert_int_equal(end_recording(recorder, SIGINT), 0);
    assert_int_equal(word_at(DWT_CTRL) & DWT_CTRL_PCSAMPLENA, 0);
}

/* With a fixed phase, samples half a tick apart could not be in both functions. */
TEST(swo_samples_do_not_keep_step_with_the_tick)
{
    char *source = xasprintf("--openocd %s --swo --tcp %s", tcl, getenv("FWPERF_SWO"));
    const pid_t recorder = start_recording(source);

    free(source);
    do {
        await_growth(1000);
        run("report --elf '%s' --no-inline run.log", image);
    } while (strstr(out, "SysTick_Handler") == NULL || strstr(out, "work") == NULL);
    assert_int_equal(end_recording(recorder, SIGINT), 0);
}

TEST(sleep_that_pcsr_finds_is_called_sleep)
{
    record("--openocd %s --max-samples 1024", tcl);
    assert_report_says("found the core asleep");
    fold("");
    assert_share("main ", 60, 1024);
}

#define RUN_GROUP(name)                                                        \
    if (strcmp(group, #name) == 0) {                                           \
        return cmocka_run_group_tests(name, connect_observer, close_observer); \
    }

int test_openocd(const char *group)
{
    const struct CMUnitTest shares[] = {
        cmocka_unit_test(pcsr_gives_the_shares_and_never_halts),
        cmocka_unit_test(a_frequency_is_not_exceeded),
        cmocka_unit_test(the_trace_enable_is_set_for_pcsr_and_put_back),
        cmocka_unit_test(another_build_is_refused_unless_forced),
        cmocka_unit_test(both_ports_give_whole_stacks_and_leave_the_core_running),
        cmocka_unit_test(a_signal_or_a_closed_pipe_leaves_the_core_running_and_the_capture_whole),
        cmocka_unit_test(openocd_resumes_the_core_if_fwperf_dies_during_a_halt),
        cmocka_unit_test(a_core_that_was_halted_stays_halted),
        cmocka_unit_test(a_reset_does_not_end_a_recording),
        cmocka_unit_test(a_wrong_port_is_named_and_the_core_runs_on),
        cmocka_unit_test(openocds_log_comes_back)};
    const struct CMUnitTest plain[] = {
        cmocka_unit_test(without_pcsr_the_core_is_halted_and_that_is_said),
        cmocka_unit_test(a_core_that_cannot_trace_is_explained)};
    const struct CMUnitTest ram[] = {
        cmocka_unit_test(the_ram_buffer_is_read_and_the_core_left_as_it_was)};
    const struct CMUnitTest far[] = {cmocka_unit_test(code_that_is_far_apart_keeps_its_share)};
    const struct CMUnitTest tasks[] = {
        cmocka_unit_test(stacks_go_through_exception_frames_into_named_tasks)};
    const struct CMUnitTest swo[] = {cmocka_unit_test(swo_is_set_up_and_put_back),
                                     cmocka_unit_test(swo_samples_do_not_keep_step_with_the_tick),
                                     cmocka_unit_test(sleep_that_pcsr_finds_is_called_sleep),
                                     cmocka_unit_test(swo_is_set_up_again_after_a_reset)};

    RUN_GROUP(shares)
    RUN_GROUP(plain)
    RUN_GROUP(ram)
    RUN_GROUP(far)
    RUN_GROUP(tasks)
    RUN_GROUP(swo)
    return 1;
}
