/* SPDX-License-Identifier: Apache-2.0 */
/* Takes a sample when its counter overflows, and lengthens a period that is too short. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "sampler.h"

#if FWPERF_SAMPLE_OVERFLOW

/* A sample is late if it comes more than this fraction of its interval after its time. */
#define OVERFLOW_LATE_FRACTION 4U

/*
 * The period doubles when samples in a row that came late or too soon have earned this many points,
 * and halves again after OVERFLOW_UNTHROTTLED samples without that.
 */
#define OVERFLOW_POINTS 16U
#define OVERFLOW_SURE_POINTS 4U
#define OVERFLOW_UNTHROTTLED 256U

/* Few handlers see this many events on their way out and in again. */
#define OVERFLOW_HANDLER_EVENTS 4096U

/* With a spread of one whole period, a loop of that length is met at any point alike. */
void fwperf_sample_set_period(fwperf_sampler_t *sampler, uint32_t period)
{
    sampler->period = period;
    sampler->shortest = period - period / 2;
    sampler->spread = period | 1;
    sampler->points = sampler->unthrottled = 0;
}

static void overflow_quickly(const fwperf_frame_t *frame, fwperf_irq_t irq);
static void overflow_quickly_chained(const fwperf_frame_t *frame, fwperf_irq_t irq);
static void overflow_slowly(const fwperf_frame_t *frame, fwperf_irq_t irq);

FWPERF_INLINE fwperf_word_t overflow_draw(fwperf_sampler_t *sampler)
{
    return sampler->shortest + fwperf_random_below(&sampler->random, sampler->spread);
}

/* Whether the plain sample of overflow_quickly is all that the next overflow can need. */
static bool overflow_can_be_quick(const fwperf_core_t *core)
{
    const fwperf_sampler_t *sampler = fwperf_sampler_of(core);
    const fwperf_port_info_t *info = &fwperf_port_of(core)->info;
    const bool rows = !FWPERF_SAMPLE_REACH && core->callbacks->interrupt_name;
    const uint32_t most = FWPERF_WEIGHT_MAX & (uint32_t)sampler->counter.mask;

    return !rows && info->event_width >= FWPERF_SAMPLE_COUNTER_MIN_WIDTH &&
           fwperf_sample_is_timed(fwperf_port_of(core)) && core->wired &&
           !sampler->settings.stacks && !sampler->run.weight &&
           sampler->period == sampler->settings.period && sampler->period <= most / 2;
}

/* An interval that is too long for the counter takes several overflows. */
static void overflow_load(fwperf_core_t *core)
{
    fwperf_sampler_t *sampler = fwperf_sampler_of(core);
    fwperf_port_t *port = fwperf_port_of(core);
    const uint32_t left = sampler->run.interval > sampler->run.weight
                              ? sampler->run.interval - sampler->run.weight
                              : 1;

    sampler->loaded = left < sampler->counter.mask ? left : (uint32_t)sampler->counter.mask;
    core->callbacks->on_overflow = overflow_slowly;
    if (overflow_can_be_quick(core)) {
        const bool chained = FWPERF_PORT_CHAINS && sampler->counter.chained;
        core->callbacks->on_overflow = chained ? overflow_quickly_chained : overflow_quickly;
    }
    fwperf_sample_counter_load(port, &sampler->counter, sampler->loaded);
}

/* The quick path keeps `interval` alone up to date. */
static uint32_t overflow_loaded(const fwperf_core_t *core)
{
    const fwperf_sampler_t *sampler = fwperf_sampler_of(core);
    return core->callbacks->on_overflow == overflow_slowly ? sampler->loaded
                                                           : sampler->run.interval;
}

/*
 * A counter that wraps before its handler has returned makes the next sample late. So does a long
 * critical section, so a sample that is very late counts only if the firmware has not moved.
 */
static unsigned overflow_points(fwperf_sampler_t *sampler, const fwperf_frame_t *frame,
                                uint32_t now)
{
    const uint32_t late = sampler->run.weight - sampler->run.interval;
    const uintptr_t last_pc = sampler->last_pc;

    sampler->last_pc = frame ? frame->pc : 0;
    if (late <= sampler->run.interval / OVERFLOW_LATE_FRACTION) {
        return fwperf_sample_is_too_soon(sampler, now) ? OVERFLOW_SURE_POINTS : 0;
    }
    return late < OVERFLOW_HANDLER_EVENTS ? OVERFLOW_SURE_POINTS : sampler->last_pc == last_pc;
}

static void overflow_throttle(fwperf_sampler_t *sampler, unsigned points)
{
    const bool in_a_row = points && sampler->slow_written == sampler->stream.ring.written;

    sampler->points = (uint16_t)(points + (in_a_row ? sampler->points : 0U));
    if (sampler->points >= OVERFLOW_POINTS && sampler->period <= FWPERF_SAMPLE_MAX_PERIOD / 2) {
        fwperf_sample_set_period(sampler, 2 * sampler->period);
        sampler->stream.losses.throttled++;
    } else if (sampler->period != sampler->settings.period &&
               ++sampler->unthrottled == OVERFLOW_UNTHROTTLED) {
        fwperf_sample_set_period(sampler, sampler->period / 2);
    }
}

/* The counter has counted `past` since it overflowed. It is loaded last, to leave this out. */
static FWPERF_NOINLINE void overflow_take(const fwperf_frame_t *frame, fwperf_irq_t irq,
                                          uint32_t past)
{
    fwperf_core_t *core = &fwperf_cores[fwperf_core_index()];
    fwperf_sampler_t *sampler = fwperf_sampler_of(core);

    fwperf_publish(core);
    sampler->run.weight += overflow_loaded(core) + past;
    if (sampler->run.weight >= sampler->run.interval) {
        const uint32_t now = fwperf_sample_time(core);

        overflow_throttle(sampler, overflow_points(sampler, frame, now));
        sampler->rest = sampler->settings.min_cycles;
        if (frame) {
            fwperf_sample_record(core, frame);
            sampler->last_time = fwperf_sample_time(core);
            /* The firmware is owed at least as many cycles as a stack took. */
            if (sampler->settings.stacks && sampler->last_time - now > sampler->rest) {
                sampler->rest = sampler->last_time - now;
            }
        }
        sampler->run.weight = 0;
        sampler->slow_written = sampler->stream.ring.written;
        sampler->run.interval = (uint32_t)overflow_draw(sampler);
    }
    overflow_load(core);
    fwperf_leave(core, irq);
}

static FWPERF_NOINLINE void overflow_slowly(const fwperf_frame_t *frame, fwperf_irq_t irq)
{
    fwperf_core_t *core = &fwperf_cores[fwperf_core_index()];
    fwperf_port_t *port = fwperf_port_of(core);

    /* The flag is read after the interrupt has been acknowledged, so that no overflow is missed. */
    fwperf_port_acknowledge(port);
    if (!core->wired || fwperf_port_pending(port)) {
        fwperf_serve_overflow(fwperf_port_mask());
    }
    if (fwperf_sample_counter_flagged(port, &fwperf_sampler_of(core)->counter)) {
        overflow_take(frame, irq, fwperf_sample_read(core));
    } else {
        fwperf_port_unmask(irq);
    }
}

/* A plain PC, on time and alone. It changes nothing that readers need the core's sequence for. */
FWPERF_INLINE void overflow_plain(const fwperf_frame_t *frame, fwperf_irq_t irq, bool chained)
{
    const unsigned index = fwperf_core_index();
    fwperf_sampler_t *sampler = &fwperf_samplers[index];
    fwperf_sample_slot_t slot;

    FWPERF_ANCHOR(sampler);
    const uint32_t now = fwperf_sample_counter_cycles();
    if (FWPERF_UNLIKELY(!frame ||
                        (FWPERF_SAMPLE_REACH && fwperf_sample_interrupt(sampler, index)) ||
                        now - sampler->last_time < sampler->rest ||
                        !fwperf_sample_counter_alone(&fwperf_ports[index], &sampler->counter) ||
                        !fwperf_sample_find_slot(sampler, index, frame->pc, &slot))) {
        overflow_slowly(frame, irq);
        return;
    }
    sampler->last_time = now;
    const fwperf_word_t next = overflow_draw(sampler);
    const uint32_t past = fwperf_sample_counter_reload(&sampler->counter, next, chained);
    if (FWPERF_UNLIKELY(past > sampler->run.interval / OVERFLOW_LATE_FRACTION)) {
        overflow_take(frame, irq, past);
        return;
    }
    const uint32_t weight = sampler->run.interval + past;
    sampler->run.interval = (uint32_t)next;
    fwperf_sample_fill_slot(sampler, &slot, frame->pc, weight);
    fwperf_port_unmask(irq);
}

static void overflow_quickly(const fwperf_frame_t *frame, fwperf_irq_t irq)
{
    overflow_plain(frame, irq, false);
}

static void overflow_quickly_chained(const fwperf_frame_t *frame, fwperf_irq_t irq)
{
    overflow_plain(frame, irq, true);
}

/* Another owner's handler may have cleared the flag, and a narrow counter may have come round. */
bool fwperf_sample_is_due(const fwperf_core_t *core)
{
    const fwperf_sampler_t *sampler = fwperf_sampler_of(core);

    return fwperf_sample_read(core) <= FWPERF_SAMPLE_MASK(sampler) - sampler->loaded ||
           fwperf_sample_counter_flagged(fwperf_port_of(core), &sampler->counter);
}

void fwperf_sample_overflow_start(fwperf_core_t *core)
{
    fwperf_sampler_t *sampler = fwperf_sampler_of(core);

    if (!sampler->run.interval) {
        sampler->run.interval = (uint32_t)overflow_draw(sampler);
    }
    fwperf_sample_note_overflow_handler(&sampler->run.reach);
    overflow_load(core);
}

void fwperf_sample_overflow_pause(fwperf_core_t *core)
{
    fwperf_sampler_t *sampler = fwperf_sampler_of(core);

    sampler->run.weight +=
        (overflow_loaded(core) + fwperf_sample_read(core)) & FWPERF_SAMPLE_MASK(sampler);
    core->callbacks->on_overflow = NULL;
}

#endif

#endif
