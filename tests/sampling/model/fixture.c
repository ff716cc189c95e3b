/* SPDX-License-Identifier: Apache-2.0 */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

#include "../../../src/record/sampler.h"
#include "../../../src/record/timeline.h"

fwperf_frame_t frame;

static void *blocks[16];
static size_t block_count;

void *guarded(size_t size)
{
    assert_true(block_count < sizeof blocks / sizeof blocks[0]);
    return blocks[block_count++] = calloc(1, size);
}

void forget(void)
{
    memset(fwperf_cores, 0, sizeof fwperf_cores);
    memset(fwperf_settings, 0, sizeof fwperf_settings);
    memset(fwperf_tasks, 0, sizeof fwperf_tasks);
    memset(fwperf_samplers, 0, sizeof fwperf_samplers);
    memset(fwperf_timelines, 0, sizeof fwperf_timelines);
    for (fwperf_task_t *task; (task = fwperf_task_after(0)) != NULL;) {
        OK(fwperf_task_delete(task));
    }
    while (block_count) {
        free(blocks[--block_count]);
    }
    transcript_clear();
    frame = (fwperf_frame_t){.pc = 0x1000};
}

int fresh(void **state)
{
    (void)state;
    model_boot(COUNTERS, WIDTH);
    forget();
    return fwperf_init(NULL);
}

void reserve(uint32_t counters)
{
    OK(fwperf_deinit());
    OK(fwperf_init(&(fwperf_config_t){.pmu.reserved = counters}));
}

fwperf_sample_config_t config_for(size_t samples)
{
    return (fwperf_sample_config_t){
        .event = EVENT, .period = PERIOD, .buffer = guarded(8 * samples), .size = 8 * samples};
}

fwperf_sample_config_t tick_config_for(size_t samples)
{
    fwperf_sample_config_t config = config_for(samples);

    config.source = FWPERF_SOURCE_TICK;
    return config;
}

void serve_overflow(void)
{
    if (model_interrupt_pending()) {
        if (CORTEX_M) {
            model_core()->latched = false; /* taking DebugMonitor does that */
        }
        fwperf_on_overflow(&frame);
    }
}

void run_in_steps(uint64_t cycles, uint64_t step)
{
    for (const uint64_t end = model_core()->time + cycles; model_core()->time < end;) {
        model_run(step);
        serve_overflow();
    }
}

void run(uint64_t cycles)
{
    run_in_steps(cycles, STEP);
}

void tick_after(uint64_t cycles)
{
    model_run(cycles);
    fwperf_on_tick(&frame);
}

fwperf_sample_stats_t stats(void)
{
    fwperf_sample_stats_t now;

    OK(fwperf_sample_stats(&now));
    return now;
}

void finish(void)
{
    OK(fwperf_sample_stop());
    transcript_clear();
    OK(fwperf_sample_drain(transcribe, NULL));
}

int main(void)
{
    int failed = test_setup() + test_periods() + test_records() + test_timeline();
#if CORTEX_M
    failed += test_cortex_m();
#endif
    return failed != 0;
}
