/* SPDX-License-Identifier: Apache-2.0 */
/* The self-test's records, written as it goes, and its summary for people. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "selftest.h"

#include "../output/report.h"

#define SUMMARY_INDENT "           " /* up to the names */
#define SUMMARY_DETAIL_COLUMN 31U

static const char *const summary_names[] = {
#define FWPERF_X_(NAME, name) name,
    FWPERF_CHECKS(FWPERF_X_)
#undef FWPERF_X_
};

static const fwperf_advice_t summary_silent = {
    "could not be made to count: no event that was tried came about", NULL};

static void summary_discard(void *context, const char *bytes, size_t size)
{
    (void)context;
    (void)bytes;
    (void)size;
}

void fwperf_trial_begin(fwperf_trial_t *trial)
{
    fwperf_line_t *line = &trial->line;

    fwperf_line_open(line, trial->write ? trial->write : summary_discard, trial->context,
                     FWPERF_STREAM_SELFTEST, &trial->sequence);
    fwperf_line_begin(line, FWPERF_RECORD_SELFTEST);
    fwperf_line_number(line, fwperf_index_of(trial->core));
    fwperf_line_text(line, trial->info->cpu->name);
    fwperf_line_origin(line);
    fwperf_line_end(line);
}

static void summary_record(fwperf_line_t *line, fwperf_check_t check, unsigned counter,
                           fwperf_record_outcome_t outcome, uint64_t expected, uint64_t got,
                           const fwperf_advice_t *advice)
{
    fwperf_line_begin(line, FWPERF_RECORD_CHECK);
    fwperf_line_text(line, summary_names[check]);
    if (counter == FWPERF_NO_COUNTER) {
        fwperf_line_field(line);
    } else {
        fwperf_line_number(line, counter);
    }
    fwperf_line_number(line, outcome);
    fwperf_line_number(line, expected);
    fwperf_line_number(line, got);
    fwperf_line_text(line, advice ? advice->cause : NULL);
    fwperf_line_text(line, advice ? advice->cure : NULL);
    fwperf_line_end(line);
}

void fwperf_trial_note(fwperf_trial_t *trial, fwperf_check_t check, unsigned counter,
                       uint64_t expected, uint64_t got, const fwperf_advice_t *advice)
{
    fwperf_finding_t *finding = &trial->finding[check];
    const uint32_t bit = counter == FWPERF_NO_COUNTER ? 0 : FWPERF_PMU_BIT(counter);

    summary_record(&trial->line, check, counter,
                   advice ? FWPERF_RECORD_FAILED : FWPERF_RECORD_PASSED, expected, got, advice);
    finding->skipped = false;
    if (!advice) {
        finding->passed = true;
        finding->passed_on |= bit;
        return;
    }
    if (!finding->failed) {
        finding->expected = expected;
        finding->got = got;
        finding->advice.cause = advice->cause;
        finding->advice.cure = advice->cure;
    }
    finding->failed = true;
    finding->failed_on |= bit;
    trial->failures++;
}

void fwperf_trial_skip(fwperf_trial_t *trial, fwperf_check_t check, const char *why)
{
    fwperf_finding_t *finding = &trial->finding[check];

    if (!finding->passed && !finding->failed && !finding->skipped) {
        finding->skipped = true;
        finding->advice.cause = why;
        summary_record(&trial->line, check, FWPERF_NO_COUNTER, FWPERF_RECORD_SKIPPED, 0, 0,
                       &finding->advice);
    }
}

void fwperf_trial_silent(fwperf_trial_t *trial, unsigned counter)
{
    trial->finding[FWPERF_CHECK_EVENT_COUNTERS].silent_on |= FWPERF_PMU_BIT(counter);
    summary_record(&trial->line, FWPERF_CHECK_EVENT_COUNTERS, counter, FWPERF_RECORD_SKIPPED, 0, 0,
                   &summary_silent);
}

/* Such as "counters 0-2, 5". */
static void summary_counters(fwperf_text_t *text, uint32_t counters)
{
    const char *separator = counters & (counters - 1) ? "counters " : "counter ";
    bool in_run = false;

    for (unsigned counter = 0; counters; counter++, counters >>= 1) {
        if ((counters & 1) && !(in_run && (counters & 2))) {
            fwperf_text_number(text, in_run ? "-" : separator, counter);
            separator = ", ";
        }
        in_run = counters & 1;
    }
}

static void summary_row(fwperf_text_t *text, const char *outcome, fwperf_check_t check,
                        uint32_t counters, bool more)
{
    fwperf_text_put(text, outcome);
    fwperf_text_pad(text, sizeof SUMMARY_INDENT - 1);
    fwperf_text_put(text, summary_names[check]);
    fwperf_text_pad(text, counters || more ? SUMMARY_DETAIL_COLUMN : 0);
    summary_counters(text, counters);
}

static void summary_finding(fwperf_text_t *text, fwperf_check_t check,
                            const fwperf_finding_t *finding)
{
    if (finding->skipped) {
        summary_row(text, "  skipped", check, 0, true);
        fwperf_text_line(text, "", finding->advice.cause);
    }
    if (finding->passed) {
        summary_row(text, "  passed", check, finding->passed_on, false);
        fwperf_text_put(text, "\n");
    }
    if (FWPERF_PORT_RISCV && finding->silent_on) {
        summary_row(text, "  skipped", check, finding->silent_on, true);
        fwperf_text_line(text, " ", summary_silent.cause);
    }
    if (finding->failed) {
        summary_row(text, "  FAILED", check, finding->failed_on, true);
        fwperf_text_number(text, finding->failed_on ? ": expected " : "expected ",
                           finding->expected);
        fwperf_text_number(text, ", got ", finding->got);
        fwperf_text_line(text, "\n" SUMMARY_INDENT "likely cause: ", finding->advice.cause);
        fwperf_text_line(text, SUMMARY_INDENT "cure: ", finding->advice.cure);
    }
}

void fwperf_trial_end(fwperf_trial_t *trial)
{
    fwperf_text_t text;

    fwperf_line_begin(&trial->line, FWPERF_RECORD_VERDICT);
    fwperf_line_number(&trial->line, trial->failures ? FWPERF_RECORD_FAILED : FWPERF_RECORD_PASSED);
    fwperf_line_end(&trial->line);

    fwperf_zero(&text, sizeof text);
    text.write = trial->write;
    text.context = trial->context;
    fwperf_text_number(&text, "Self-test of core ", fwperf_index_of(trial->core));
    fwperf_text_put(&text, " (");
    fwperf_text_name(&text, trial->info->cpu->name);
    fwperf_text_put(&text, trial->failures ? "): FAILED\n" : "): passed\n");
    for (fwperf_check_t check = 0; check < FWPERF_CHECK_COUNT; check++) {
        summary_finding(&text, check, &trial->finding[check]);
    }
}

#endif
