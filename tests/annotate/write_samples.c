/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Usage: write_samples PORT [stacks]. Turns lines of standard input into a capture, through the
 * firmware's own line writer. Numbers are hexadecimal after 0x, and otherwise decimal. The event
 * is $EVENT, or cycles.
 *
 *   WEIGHT TASK PC [RETURN]...   a sample, with its callers innermost first
 *   N,1,motor                    a record of the samples, as the format's page spells it
 *   dump D,0,...                 a record of a dump
 *   lose                         a record of a dump that never arrived
 */
#include "../../src/output/line.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NUMBERS 300

static uint32_t sequences[2];

static void put(void *context, const char *bytes, size_t size)
{
    (void)fwrite(bytes, 1, size, context);
}

static void begin(fwperf_line_t *line, bool of_dump, fwperf_record_kind_t kind)
{
    fwperf_line_open(line, put, stdout, of_dump ? FWPERF_STREAM_DUMP : FWPERF_STREAM_SAMPLES(0),
                     &sequences[of_dump]);
    fwperf_line_begin(line, kind);
}

static void write_record(bool of_dump, const char *record)
{
    fwperf_line_t line;
    begin(&line, of_dump, (fwperf_record_kind_t)record[0]);
    for (const char *at = record + 1; *at && *at != '\n'; at++) {
        if (*at == ',')
            fwperf_line_field(&line);
        else
            fwperf_line_append(&line, (const char[]){*at, '\0'});
    }
    fwperf_line_end(&line);
}

static void write_sample(char *text, bool with_stack)
{
    uint64_t numbers[MOST_NUMBERS] = {0};
    size_t count = 0;
    for (; isdigit((unsigned char)*text) && count < MOST_NUMBERS; text += strspn(text, " "))
        numbers[count++] = strtoull(text, &text, 0);
    fwperf_line_t line;
    begin(&line, false, FWPERF_RECORD_SAMPLES);
    fwperf_line_field(&line);
    fwperf_line_difference(&line, numbers[2], 0);
    fwperf_line_difference(&line, numbers[0], 0);
    fwperf_line_difference(&line, numbers[1], 0);
    if (with_stack) {
        fwperf_line_difference(&line, numbers[3], numbers[2]); /* the link register */
        fwperf_line_packed(&line, 2 * (count - 3));
        for (size_t i = 3; i < count; i++)
            fwperf_line_difference(&line, numbers[i], numbers[i - 1]);
    }
    fwperf_line_end(&line);
}

int main(int argc, char **argv)
{
    static char text[8192];
    const bool with_stacks = argc > 2;
    const char *event = getenv("EVENT");
    unsigned long taken = 0;
    if (argc < 2)
        return 2;
    (void)snprintf(text, sizeof text, "P,0,0,%s,64,0,%d,cpu,0,%s,1.0,,", event ? event : "cycles",
                   with_stacks, argv[1]);
    write_record(false, text);
    while (fgets(text, sizeof text, stdin)) {
        if (isdigit((unsigned char)text[0])) {
            write_sample(text, with_stacks);
            taken++;
        } else if (strcmp(text, "lose\n") == 0) {
            sequences[true]++;
        } else {
            const bool of_dump = strncmp(text, "dump ", strlen("dump ")) == 0;
            write_record(of_dump, text + (of_dump ? strlen("dump ") : 0));
        }
    }
    (void)snprintf(text, sizeof text, "Q,0,%lx,0,0", taken);
    write_record(false, text);
    return 0;
}
