/* SPDX-License-Identifier: Apache-2.0 */
/* ITM streams with known contents, decoded and then read as any capture is. */
#include "swo/swo.h"

#include "capture/capture.h"
#include "stream.h"
#include "suite.h"

#define SYSTICK 15
#define IRQ(number) (16 + (number))
#define MOST_SAMPLES 4096

static char *bytes;
static size_t size;
static char *warnings;
static json_t *rows;

static struct {
    size_t count;
    sample_t all[MOST_SAMPLES];
    run_t run;
} samples;

static void begin(void)
{
    free(bytes);
    stream = open_memstream(&bytes, &size);
}

static void write_line(void *context, const char *line, size_t length)
{
    fwrite(line, 1, length, context);
}

/* Decodes from an offset into swo.log, with a second between pieces. Gives the problem. */
static const char *decode_in_pieces(swo_config_t config, size_t offset, size_t piece)
{
    FILE *const saved = stderr;
    size_t length = 0;

    if (stream != NULL) {
        fclose(stream);
        stream = NULL;
    }
    free(warnings);
    stderr = open_memstream(&warnings, &length);
    config.name = "pin";
    config.write = write_line;
    config.context = fopen("swo.log", "w");
    swo_t *swo = swo_open(&config);
    for (uint64_t time = 1; offset < size; offset += piece, time++) {
        swo_feed(swo, bytes + offset, MIN(piece, size - offset));
        swo_flush(swo, time * 1000000);
    }
    const char *problem = swo_close(swo);
    fclose(config.context);
    fclose(stderr);
    stderr = saved;
    return problem;
}

static void decode(swo_config_t config)
{
    assert_null(decode_in_pieces(config, 0, 1000));
}

static void decode_counts(swo_config_t config)
{
    decode(config);
    json_t *document = stat_json("swo.log");
    rows = json_object_get(document, "tasks");
    json_array_extend(rows, json_object_get(document, "interrupts"));
    assert_string_equal(err, "");
}

static bool keep_sample(void *context, run_t *run, const sample_t *sample)
{
    (void)context;
    (void)run;
    assert_true(samples.count < MOST_SAMPLES);
    samples.all[samples.count++] = *sample;
    return true;
}

static void read_samples(void)
{
    samples.count = 0;
    capture_t *capture =
        capture_load((char *[]){"swo.log"}, 1, &(visitor_t){.sample = keep_sample});
    assert_non_null(capture);
    assert_int_equal(capture_damage(capture), 0);
    samples.run = *capture_runs(capture);
    capture_free(capture);
}

/* An event of the first row of a kind that has it. */
static json_t *figure(const char *kind, const char *event)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *events = json_object_get(json_array_get(rows, i), "events");
        for (size_t j = 0; j < json_array_size(events); j++) {
            if (strcmp(text_at(json_array_get(rows, i), "kind"), kind) == 0 &&
                strcmp(text_at(json_array_get(events, j), "event"), event) == 0) {
                return json_array_get(events, j);
            }
        }
    }
    fail_msg("no %s has %s in:\n%s", kind, event, out);
    return NULL;
}

#define assert_figure(figure, total, status)                \
    (assert_int_equal(number_at(figure, "total"), (total)), \
     assert_string_equal(text_at(figure, "status"), status))

static void assert_handler(const char *name, uint64_t calls, uint64_t total, uint64_t min,
                           uint64_t max, const char *status)
{
    json_t *row = element(rows, "name", name);
    json_t *cycles = event_json(row, "cycles");

    assert_int_equal(number_at(row, "calls"), calls);
    assert_figure(cycles, total, status);
    assert_int_equal(number_at(cycles, "min"), min);
    assert_int_equal(number_at(cycles, "max"), max);
}

TEST(samples_keep_their_address_and_exception_and_sleep_is_apart)
{
    begin();
    put_pc(0x08001234);
    put_sleep();
    put_entry(IRQ(300));
    put_pc(0x20000070);
    put_exit(IRQ(300));
    put_return(0);
    put_sleep();
    put_sleep();
    put_pc(0);
    decode((swo_config_t){.period = 1024, .clock = 64000000});
    read_samples();
    assert_int_equal(samples.count, 3);
    assert_int_equal(samples.all[0].pc, 0x08001234);
    assert_int_equal(samples.all[0].task, 0);
    assert_int_equal(samples.all[1].pc, 0x20000070);
    assert_int_equal(samples.all[1].task, 0x80000000 + IRQ(300));
    assert_int_equal(samples.all[2].task, 0);
    assert_int_equal(samples.all[2].weight, 1024);
    assert_int_equal(samples.run.asleep, 3);
    assert_int_equal(samples.run.method, SAMPLED_BY_SWO);
    assert_int_equal(samples.run.clock, 64000000);
    assert_string_equal(warnings, "");
}

TEST(packets_of_no_interest_are_stepped_over_at_any_size_of_read)
{
    static const uint8_t others[] = {
        0x47, 0x17, 0x15, 0x70, 0x0e,                   /* data trace: a PC */
        0x4e, 0x17, 0x17,                               /* an address */
        0x85, 0x17,                                     /* a value */
        0x94, 0x97, 0x97, 0x97, 0x17,                   /* global timestamps */
        0xb4, 0x97, 0x97, 0x97, 0x97, 0x97, 0x17, 0x18, /* and a page of stimulus ports */
        0x1d, 0x01,                                     /* a PMU counter's overflow */
        0xfb, 0x17, 0x00, 0xff, 0x70,                   /* binary data on port 31 */
        0,    0,    0,    0,    0,    0,    0,    0,    0, 0x80};

    begin();
    put_sync();
    for (uint32_t i = 0; i < 20; i++) {
        put_pc(0x1000 + 2 * i);
        fwrite(others, 1, sizeof others, stream);
    }
    for (size_t piece = 1; piece < 12; piece++) {
        assert_null(decode_in_pieces((swo_config_t){0}, 0, piece));
        read_samples();
        assert_int_equal(samples.count, 20);
        assert_int_equal(samples.all[19].pc, 0x1000 + 2 * 19);
        assert_int_equal(samples.run.dropped, 0);
    }
}

/* These addresses are made of bytes that are headers too. */
TEST(a_stream_may_start_at_any_byte_of_a_packet)
{
    static const uint32_t addresses[] = {0x08000170, 0x08001216, 0x00001800, 0x0800130e,
                                         0x08160502, 0x15001500, 0x080003c0, 0x10000e70,
                                         0x00000000, 0x60031302};
    const size_t count = 40;

    for (size_t i = 0; i < 2 * ARRAY_SIZE(addresses); i++) {
        const uint32_t address = addresses[i / 2];
        const size_t each = i % 2 == 0 ? 5 : 8;
        begin();
        for (size_t j = 0; j < count; j++) {
            put_pc(address);
            if (each == 8) {
                put_time(13312);
            }
        }
        for (size_t offset = 0; offset < each; offset++) {
            assert_null(decode_in_pieces((swo_config_t){0}, offset, 33));
            read_samples();
            assert_int_equal(samples.count, count - (offset > 0));
            assert_int_equal(samples.all[0].pc, address);
            assert_int_equal(samples.run.dropped, 0);
            assert_string_equal(warnings, "");
        }
    }
}

/* Read from their third byte, these are samples too, but of addresses far apart. */
TEST(samples_whose_addresses_hold_the_header_of_a_sample_are_told_from_it)
{
    begin();
    for (uint32_t i = 0; i < 40; i++) {
        put_pc(0x08001700 + i * 34 % 256);
    }
    assert_null(decode_in_pieces((swo_config_t){0}, 2, 1000));
    read_samples();
    assert_int_equal(samples.count, 39);
    assert_int_equal(samples.all[0].pc, 0x08001700 + 34);
}

TEST(a_lost_byte_costs_a_few_samples_and_is_reported)
{
    begin();
    for (uint32_t i = 0; i < 200; i++) {
        if (i == 100) {
            fwrite("\x17\x24\x00\x08", 1, 4, stream);
        }
        put_pc(0x08000424);
    }
    decode((swo_config_t){0});
    read_samples();
    assert_in_range(samples.count, 199, 201);
    assert_int_equal(samples.all[samples.count - 90].pc, 0x08000424);
    assert_int_equal(samples.run.dropped, 1);
    assert_has(warnings, "bytes are not ITM packets");
}

TEST(an_exception_has_its_own_time_without_those_nested_in_it)
{
    begin();
    put_call(SYSTICK, 1000, 100);
    put_entry(SYSTICK);
    put_time(1000);
    put_pc(0x400);
    put_time(30);
    put_entry(IRQ(3));
    put_time(20);
    put_exit(IRQ(3));
    put_time(400);
    put_entry(IRQ(4)); /* tail-chained */
    put_time(6);
    put_exit(IRQ(4));
    put_return(SYSTICK);
    put_time(70000);
    put_exit(SYSTICK);
    put_time(94);
    put_return(0);
    put_time(10);
    decode_counts((swo_config_t){0});
    assert_handler("SysTick", 2, 250, 100, 30 + 20 + 6 + 94, "exact");
    assert_handler("IRQ 3", 1, 400, 400, 400, "exact");
    assert_handler("IRQ 4", 1, 70000, 70000, 70000, "exact");
    assert_figure(figure("handlers", "cycles"), 70650, "exact");
    assert_figure(figure("other", "cycles"), 2010, "exact");
    assert_figure(figure("total", "cycles"), 72660, "exact");
}

TEST(a_call_cut_by_either_end_of_the_stream_is_only_the_handlers_time)
{
    begin();
    put_exit(IRQ(1));
    put_return(SYSTICK);
    put_time(5);
    put_exit(SYSTICK);
    put_return(0);
    put_time(7);
    put_call(SYSTICK, 1000, 100);
    put_entry(SYSTICK);
    put_time(1000);
    put_entry(IRQ(2));
    put_time(30);
    put_pc(0x400);
    put_time(400);
    decode_counts((swo_config_t){0});
    assert_handler("SysTick", 1, 100, 100, 100, "exact");
    assert_figure(figure("handlers", "cycles"), 7 + 100 + 30 + 400, "exact");
    assert_figure(figure("other", "cycles"), 5 + 1000 + 1000, "exact");
    assert_figure(figure("total", "cycles"), 537 + 2005, "exact");
    assert_has(text_at(event_json(element(rows, "name", "IRQ 2"), "cycles"), "reason"),
               "no call was seen from its entry to its exit");
    assert_lacks(out, "IRQ 1");
}

TEST(a_call_has_none_of_the_time_of_a_partial_one_that_it_is_chained_to)
{
    begin();
    put_return(SYSTICK);
    put_time(5);
    put_exit(SYSTICK);
    put_call(SYSTICK, 70, 100);
    decode_counts((swo_config_t){0});
    assert_handler("SysTick", 1, 100, 100, 100, "exact");
    assert_figure(figure("handlers", "cycles"), 70 + 100, "exact");
}

/* Each round is a call of 30 + 70 cycles, with one of 400 nested in it. */
TEST(whichever_packet_is_lost_the_rows_have_only_whole_calls)
{
    static const struct {
        void (*put)(unsigned exception);
        unsigned exception;
        uint32_t after; /* cycles, or 0 if it shares the next packet's timestamp */
    } round[] = {{put_entry, SYSTICK, 1000}, {put_entry, IRQ(3), 30}, {put_exit, IRQ(3), 0},
                 {put_return, SYSTICK, 400}, {put_exit, SYSTICK, 0},  {put_return, 0, 70}};
    static const unsigned outer_calls[] = {2, 2, 2, 3, 2, 3};
    static const unsigned inner_calls[] = {3, 2, 2, 3, 3, 3};
    const size_t count = ARRAY_SIZE(round);

    for (size_t i = 0; i < 2 * count; i++) {
        const size_t lost = i / 2;
        const bool overflows = i % 2 != 0;
        begin();
        for (size_t at = 0; at < 3 * count; at++) {
            if (at != count + lost) {
                round[at % count].put(round[at % count].exception);
            } else if (overflows) {
                put_overflow();
            }
            if (round[at % count].after != 0) {
                put_time(round[at % count].after);
            }
        }
        decode_counts((swo_config_t){0});
        /* An overflow also takes the call whose exit is still without its timestamp. */
        const unsigned outer = overflows ? 2 : outer_calls[lost];
        const unsigned inner = inner_calls[lost] - (overflows && lost == 3);
        const char *status = overflows ? "at least" : "exact";
        assert_handler("SysTick", outer, outer * 100, 100, 100, status);
        assert_handler("IRQ 3", inner, inner * 400, 400, 400, status);
    }
}

TEST(late_timestamps_make_an_estimate_and_none_leave_the_count)
{
    begin();
    put_call(IRQ(0), 1000, 100);
    put_entry(SYSTICK);
    put_time(1000);
    put_exit(SYSTICK);
    put_late_time(300);
    put_return(0);
    put_entry(IRQ(1));
    put_exit(IRQ(1));
    put_return(0);
    put_time(500);
    decode_counts((swo_config_t){0});
    assert_handler("IRQ 0", 1, 100, 100, 100, "exact");
    assert_handler("SysTick", 1, 300, 300, 300, "estimated");
    assert_handler("IRQ 1", 1, 0, 0, 0, "estimated");

    begin();
    for (int i = 0; i < 7; i++) {
        put_entry(SYSTICK);
        put_exit(SYSTICK);
        put_return(0);
    }
    decode_counts((swo_config_t){0});
    assert_int_equal(number_at(element(rows, "name", "SysTick"), "calls"), 7);
    assert_string_equal(text_at(figure("interrupt", "cycles"), "status"), "not counted");
    assert_has(out, "ITM_TCR.TSENA");
}

TEST(an_overflow_is_counted_and_a_lost_exit_is_not_the_handlers_time)
{
    begin();
    put_call(SYSTICK, 1000, 100);
    put_entry(SYSTICK);
    put_time(1000);
    put_overflow();
    put_pc(0x400);
    put_time(90000);
    put_overflow();
    put_call(SYSTICK, 1000, 120);
    decode_counts((swo_config_t){0});
    assert_handler("SysTick", 2, 220, 100, 120, "at least");
    assert_figure(figure("total", "swo-overflows"), 2, "exact");
    assert_has(warnings, "pin: 2 ITM overflows");
    read_samples();
    assert_int_equal(samples.all[0].task, 0);
    assert_int_equal(samples.run.dropped, 2);
}

TEST(sleep_is_the_samples_share_of_the_time)
{
    begin();
    for (int i = 0; i < 50; i++) {
        put_call(SYSTICK, 900, 100);
        put_pc(0x400);
        put_time(1000);
        for (int j = 0; j < 3; j++) {
            put_sleep();
            put_time(1000);
        }
    }
    decode_counts((swo_config_t){0});
    assert_figure(figure("sleep", "cycles"), 50 * 5000 * 3 / 4, "estimated");
    assert_figure(figure("total", "cycles"), 50 * 5000 / 4, "estimated");
    assert_figure(figure("handlers", "cycles"), 50 * 100, "exact");
}

/* Each round is 4,096 cycles, of which the counters claim 7 x 256 and give 256 back. */
static void put_rounds(int rounds, bool timestamps, unsigned folds)
{
    begin();
    for (int i = 0; i < rounds; i++) {
        put_wraps(CPI | LSU);
        put_wraps(CPI | EXC | folds);
        put_wraps(CPI | LSU | SLEEP | CYC);
        if (timestamps) {
            put_time(4096);
        }
    }
}

TEST(instructions_are_the_cycles_that_no_counter_claims)
{
    for (int timestamps = 0; timestamps < 2; timestamps++) {
        put_rounds(100, timestamps, FOLD);
        decode_counts((swo_config_t){.period = timestamps ? 0 : 4096});
        assert_figure(figure("total", "cycles"), 409600, timestamps ? "exact" : "estimated");
        assert_figure(figure("total", "cpi-cycles"), 300 * 256, "estimated");
        assert_figure(figure("total", "lsu-cycles"), 200 * 256, "estimated");
        assert_figure(figure("total", "exception-cycles"), 100 * 256, "estimated");
        assert_figure(figure("total", "sleep-cycles"), 100 * 256, "estimated");
        assert_figure(figure("total", "folded-instructions"), 100 * 256, "estimated");
        assert_figure(figure("total", "instructions"), 409600 - 600 * 256, "estimated");
    }
    json_t *metrics = json_object_get(json_array_get(rows, 0), "metrics");
    assert_true(number_at(element(metrics, "metric", "ipc"), "value") == 10.0 / 16);
    assert_true(number_at(element(metrics, "metric", "cpi-stalls"), "value") == 300.0 / 16);
    assert_true(number_at(element(metrics, "metric", "lsu-stalls"), "value") == 200.0 / 16);
    assert_true(number_at(element(metrics, "metric", "exception-overhead"), "value") == 100.0 / 16);
    assert_true(number_at(element(metrics, "metric", "sleep"), "value") == 100.0 / 16);
}

static void assert_instructions(const char *status, const char *reason)
{
    assert_string_equal(text_at(figure("total", "instructions"), "status"), status);
    assert_has(text_at(figure("total", "instructions"), "reason"), reason);
}

TEST(instructions_say_why_they_are_in_doubt)
{
    put_rounds(100, false, FOLD);
    decode_counts((swo_config_t){0});
    assert_instructions("not counted", "--period");
    assert_figure(figure("total", "cpi-cycles"), 300 * 256, "estimated");
    decode_counts((swo_config_t){.period = 64});
    assert_instructions("not counted", "more than the cycles");

    put_rounds(100, true, 0);
    decode_counts((swo_config_t){0});
    assert_instructions("estimated", "may be off");
    decode_counts((swo_config_t){.counters = true});
    assert_instructions("estimated", "no profiling counter claimed");

    put_rounds(100, true, FOLD);
    put_overflow();
    decode_counts((swo_config_t){0});
    assert_instructions("not counted", "too many packets");
    assert_figure(figure("total", "cpi-cycles"), 300 * 256, "at least");
    put_rounds(400, true, FOLD);
    put_overflow();
    decode_counts((swo_config_t){0});
    assert_instructions("estimated", "lost packets");
}

/* The firmware's own samples and dumps, with the DWT's packets between any two of its words. */
TEST(a_capture_on_a_stimulus_port_reads_as_it_does_from_a_console)
{
    static const unsigned widths[] = {1, 2, 4};
    char *log = read_file(SAMPLES "cortex-m4.log");
    json_t *expected =
        json_deep_copy(json_object_get(stat_json(SAMPLES "cortex-m4.log"), "regions"));

    for (unsigned i = 0; i < ARRAY_SIZE(widths); i++) {
        unsigned calls = 0;
        begin();
        for (const char *at = log; *at != '\0'; at += strnlen(at, 7), calls++) {
            char piece[8];
            snprintf(piece, sizeof piece, "%.7s", at);
            put_text(i, widths[i], piece);
            put_text(9, 4, "\x81\n\xfe\x02");
            put_call(IRQ(40), 50, 10);
            put_sleep();
        }
        decode_counts((swo_config_t){0});
        assert_handler("IRQ 40", calls, calls * 10, 10, 10, "exact");
        json_t *regions = json_object_get(stat_json("swo.log"), "regions");
        assert_int_equal(json_array_size(regions), json_array_size(expected));
        for (size_t j = 0; j < json_array_size(regions); j++) {
            assert_true(json_equal(json_object_get(json_array_get(regions, j), "events"),
                                   json_object_get(json_array_get(expected, j), "events")));
        }
        shell("! grep -q \"$(printf '\\376')\" swo.log");
        assert_int_equal(run("report swo.log"), 0);
        assert_lacks(err, "missing");
    }
    json_decref(expected);
    free(log);
}

TEST(a_record_at_the_end_of_an_endless_line_is_kept)
{
    LOG("short.log", {"fir", .calls = 4, .total = {8000}});
    char *log = read_file("short.log");

    begin();
    for (int i = 0; i < 3 * 1024 - 10; i++) {
        put_text(0, 1, ".");
    }
    put_text(0, 1, log);
    decode((swo_config_t){0});
    stat_json("swo.log");
    assert_region("fir", 4, 8000, "exact");
    assert_string_equal(err, "");
    free(log);
}

/* What a UART reads when its bit lasts `ratio` times as long as the sender's. */
static void receive_at(double ratio)
{
    fclose(stream);
    char *sent = xmemdup(bytes, size, size);
    const size_t bits = 10 * size;
    uint8_t *wire = XCNEWVEC(uint8_t, bits);

    for (size_t i = 0; i < bits; i++) {
        wire[i] = (((unsigned char)sent[i / 10] | 0x100U) << 1 >> i % 10) & 1;
    }
    begin();
    for (size_t edge = 0; (double)edge + 10 * ratio < (double)bits;) {
        if (wire[edge] != 0 || (edge > 0 && wire[edge - 1] == 0)) {
            edge++;
            continue;
        }
        unsigned byte = 0;
        for (unsigned bit = 0; bit < 8; bit++) {
            byte |= (unsigned)wire[edge + (size_t)((bit + 1.5) * ratio)] << bit;
        }
        fputc((int)byte, stream);
        edge += (size_t)(9.5 * ratio) + 1;
    }
    free(wire);
    free(sent);
}

static void put_workload(unsigned seed, bool sleeps)
{
    begin();
    for (int i = 0; i < 3000; i++) {
        if (sleeps && i % 10 != 0) {
            put_sleep();
        } else {
            put_pc(0x08000400 + 2 * (uint32_t)(rand_r(&seed) % 2000));
        }
        if (i % 8 == 0) {
            put_call(SYSTICK, 13312, 200 + (uint32_t)(rand_r(&seed) % 50));
        }
    }
}

TEST(a_wrong_baud_rate_is_named)
{
    static const double ratios[] = {1 / 8.0, 0.25, 0.5, 0.75, 0.9, 1.1, 1.5, 2, 3, 4, 17.36};

    put_workload(1, false);
    receive_at(1);
    assert_null(decode_in_pieces((swo_config_t){0}, 0, 1000));
    for (unsigned i = 0; i < 2 * ARRAY_SIZE(ratios); i++) {
        put_workload(i, i % 2);
        receive_at(ratios[i / 2]);
        const char *problem = decode_in_pieces((swo_config_t){0}, 0, 1000);
        if (problem == NULL || strstr(problem, "baud rate") == NULL) {
            fail_msg("a bit %g times as long went unnoticed: %s", ratios[i / 2], warnings);
        }
    }
}

TEST(a_plain_console_is_refused_within_two_kibibytes)
{
    char *log = read_file(SAMPLES "cortex-m4.log");
    FILE *nowhere = fopen("/dev/null", "w");
    swo_t *swo = swo_open(&(swo_config_t){.write = write_line, .context = nowhere});

    swo_feed(swo, log, 2048);
    assert_non_null(swo_problem(swo));
    assert_has(swo_close(swo), "plain console");
    fclose(nowhere);
    free(log);
}

TEST(noise_before_the_clock_is_set_is_only_a_warning)
{
    unsigned seed = 1;

    begin();
    for (int i = 0; i < 20000; i++) {
        fputc(rand_r(&seed) >> 8, stream);
    }
    for (int i = 0; i < 600; i++) {
        put_pc(0x08000424);
    }
    decode((swo_config_t){0});
    read_samples();
    assert_in_range(samples.count, 599, 601);
    assert_has(warnings, "wrong for a while");
}

/* On the rig, each call of this firmware's handler takes 3,304 cycles. */
TEST(the_sample_capture_still_opens)
{
    json_t *document = stat_json(SAMPLES "probe/swo.log");

    rows = json_object_get(document, "tasks");
    json_array_extend(rows, json_object_get(document, "interrupts"));
    assert_handler("SysTick", 89, 89 * 3304, 3304, 3304, "exact");
    assert_figure(figure("total", "instructions"), 2922984 - 389888 - 2048 - 1737728 - 768,
                  "estimated");
    assert_int_equal(run("report " SAMPLES "probe/swo.log"), 0);
    assert_has(out, "87 of 173 samples");
}

int test_swo(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_keep_their_address_and_exception_and_sleep_is_apart),
        cmocka_unit_test(packets_of_no_interest_are_stepped_over_at_any_size_of_read),
        cmocka_unit_test(a_stream_may_start_at_any_byte_of_a_packet),
        cmocka_unit_test(samples_whose_addresses_hold_the_header_of_a_sample_are_told_from_it),
        cmocka_unit_test(a_lost_byte_costs_a_few_samples_and_is_reported),
        cmocka_unit_test(an_exception_has_its_own_time_without_those_nested_in_it),
        cmocka_unit_test(a_call_cut_by_either_end_of_the_stream_is_only_the_handlers_time),
        cmocka_unit_test(a_call_has_none_of_the_time_of_a_partial_one_that_it_is_chained_to),
        cmocka_unit_test(whichever_packet_is_lost_the_rows_have_only_whole_calls),
        cmocka_unit_test(late_timestamps_make_an_estimate_and_none_leave_the_count),
        cmocka_unit_test(an_overflow_is_counted_and_a_lost_exit_is_not_the_handlers_time),
        cmocka_unit_test(sleep_is_the_samples_share_of_the_time),
        cmocka_unit_test(instructions_are_the_cycles_that_no_counter_claims),
        cmocka_unit_test(instructions_say_why_they_are_in_doubt),
        cmocka_unit_test(a_capture_on_a_stimulus_port_reads_as_it_does_from_a_console),
        cmocka_unit_test(a_record_at_the_end_of_an_endless_line_is_kept),
        cmocka_unit_test(a_wrong_baud_rate_is_named),
        cmocka_unit_test(a_plain_console_is_refused_within_two_kibibytes),
        cmocka_unit_test(noise_before_the_clock_is_set_is_only_a_warning),
        cmocka_unit_test(the_sample_capture_still_opens),
    };

    return cmocka_run_group_tests_name("swo", tests, NULL, NULL);
}
