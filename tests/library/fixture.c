/* SPDX-License-Identifier: Apache-2.0 */
/* The entry point, and the reset between tests. An argument asks for that many random sequences. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

#include "../../src/count/task.h"

fwperf_region_t regions[REGIONS];
fwperf_task_t tasks[TASKS];
unsigned long sequences = 1000;
bool soaking;

void power_on(unsigned counters, unsigned width)
{
    static const char *const names[REGIONS] = {"first", "second", "third"};

    model_boot(counters, width);
    memset(fwperf_cores, 0, sizeof fwperf_cores);
    memset(fwperf_settings, 0, sizeof fwperf_settings);
    memset(fwperf_tasks, 0, sizeof fwperf_tasks);
    for (unsigned task = 0; task < TASKS; task++) {
        (void)fwperf_task_delete(&tasks[task]);
    }
    for (unsigned region = 0; region < REGIONS; region++) {
        OK(fwperf_unregister(&regions[region]));
        regions[region] = (fwperf_region_t)FWPERF_REGION(names[region]);
    }
}

void start(const fwperf_config_t *config)
{
    const unsigned access_cycles = model.access_cycles;

    model.access_cycles = 1; /* init looks for counters that move */
    OK(fwperf_init(config));
    model_run(BEAT - model_core()->time % BEAT);
    model.access_cycles = access_cycles;
}

int fresh(void **state)
{
    (void)state;
    power_on(COUNTERS, WIDTH);
    model.access_cycles = BEAT;
    return 0;
}

void count(const char *events)
{
    start(NULL);
    OK(fwperf_select(events));
}

void call(fwperf_region_t *region, uint64_t cycles)
{
    fwperf_span_t span;

    fwperf_begin(&span);
    model_run(cycles);
    fwperf_end(&span, region);
}

fwperf_result_t result_of(const fwperf_region_t *region, size_t index)
{
    fwperf_result_t result;

    OK(fwperf_result(region, index, &result));
    return result;
}

void expect_exact(const fwperf_region_t *region, size_t index, uint64_t calls, uint64_t total)
{
    const fwperf_result_t result = result_of(region, index);

    assert_int_equal(result.reason, FWPERF_REASON_NONE);
    assert_int_equal(result.calls, calls);
    assert_int_equal(result.total, total);
}

int main(int argc, char **argv)
{
    int failed = 0;

    if (argc > 1) {
        sequences = strtoul(argv[1], NULL, 10);
        soaking = true;
    }
#ifdef WITH_API
    /* Benchmarks stay in all that is printed after them, so they come last. */
    failed = test_misuse() + test_regions() + test_tasks() + test_jitter() + test_print() +
             test_many_events();
#endif
    return failed + test_property() + test_injection() != 0;
}
