/* SPDX-License-Identifier: Apache-2.0 */
/* The channels on Cortex-M: their readers, their overflow flags, and whether they still count. */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT == FWPERF_PORT_CORTEX_M

#include "../inline.h"
#include "internal.h"

#if !FWPERF_ONE_COUNTER

/*
 * Any set of channels. One that is no wider than `word_width` takes a single read. Interrupts are
 * masked.
 */
static void cm_read_any(fwperf_word_t *words, unsigned word_width)
{
    fwperf_port_t *port = &fwperf_ports[fwperf_core_index()];
    const fwperf_channel_t *end = port->channel + port->channel_count;
    for (const fwperf_channel_t *channel = port->channel; channel != end; channel++) {
        const unsigned counter = channel->counter;
        fwperf_word_t word = 0;
        if (counter == FWPERF_CM_CYCLE_COUNTER) {
            word = fwperf_port_cycles(port);
        } else if (counter != FWPERF_NO_COUNTER) {
            word = channel->width > word_width
                       ? fwperf_cm_read_pair(counter)
                       : fwperf_cm_read(FWPERF_CM_PMU_COUNTER(counter)) & FWPERF_CM_EVENT_MASK;
        }
        *words++ = word;
    }
}

__attribute__((noinline)) static void cm_window_any(fwperf_word_t *words, fwperf_irq_t irq)
{
    cm_read_any(words, FWPERF_CM_CYCLE_WIDTH);
    fwperf_port_unmask(irq);
}

static void cm_open_any(fwperf_window_t *window, fwperf_irq_t irq)
{
    cm_window_any(window->begin, irq);
}

static void cm_close_any(fwperf_window_t *window)
{
    cm_window_any(window->end, fwperf_port_mask());
}

static void cm_whole_any(fwperf_wide_t *values)
{
    cm_read_any(values, FWPERF_CM_EVENT_WIDTH);
}

/*
 * The usual layout, which fwperf_select makes if it can: the cycle counter, then `pairs` chained
 * pairs from counter 0 up, of which Arm's cores have at most four. With a constant for `pairs`
 * these fold to straight lines.
 */
FWPERF_INLINE fwperf_word_t cm_usual_word(unsigned pairs, unsigned channel, bool whole)
{
    if (channel == 0) {
        /* A core may have the DWT alone; with the PMU, its alias saves loading a second address. */
        return fwperf_cm_read(pairs ? FWPERF_CM_PMU_COUNTER(FWPERF_CM_CYCLE_COUNTER)
                                    : FWPERF_CM_DWT_CYCCNT);
    }
    const unsigned even = 2U * (channel - 1U);
    return whole ? fwperf_cm_read_pair(even) : fwperf_cm_read(FWPERF_CM_PMU_COUNTER(even));
}

/* Two channels at a time, so that one STRD stores both with no register to save. */
FWPERF_INLINE void cm_usual_two(fwperf_word_t *words, unsigned pairs, unsigned channel, bool whole)
{
    if (channel <= pairs && channel < FWPERF_CHANNELS) {
        const fwperf_word_t first = cm_usual_word(pairs, channel, whole);
        if (channel < pairs && channel + 1U < FWPERF_CHANNELS) {
            words[channel + 1U] = cm_usual_word(pairs, channel + 1U, whole);
        }
        words[channel] = first;
    }
}

FWPERF_INLINE void cm_read_usual(fwperf_word_t *words, unsigned pairs, bool whole)
{
    cm_usual_two(words, pairs, 0, whole);
    cm_usual_two(words, pairs, 2, whole);
    cm_usual_two(words, pairs, 4, whole);
}

#define CM_LAYOUTS(X) X(0) X(1) X(2) X(3) X(4)

#define CM_READERS(pairs)                                                  \
    static void cm_open_##pairs(fwperf_window_t *window, fwperf_irq_t irq) \
    {                                                                      \
        cm_read_usual(window->begin, pairs, false);                        \
        fwperf_port_unmask(irq);                                           \
    }                                                                      \
    static void cm_close_##pairs(fwperf_window_t *window)                  \
    {                                                                      \
        cm_read_usual(window->end, pairs, false);                          \
    }                                                                      \
    static void cm_whole_##pairs(fwperf_wide_t *values)                    \
    {                                                                      \
        cm_read_usual(values, pairs, true);                                \
    }
CM_LAYOUTS(CM_READERS)

/* The same as a loop, for -Os. */
FWPERF_INLINE void cm_read_loop(fwperf_word_t *words)
{
    const unsigned channels = fwperf_ports[fwperf_core_index()].channel_count;

    words[0] = fwperf_cm_read(FWPERF_CM_DWT_CYCCNT);
    for (unsigned channel = 1; channel < channels; channel++) {
        words[channel] = cm_usual_word(1, channel, false);
    }
}

static void cm_open_loop(fwperf_window_t *window, fwperf_irq_t irq)
{
    cm_read_loop(window->begin);
    fwperf_port_unmask(irq);
}

static void cm_close_loop(fwperf_window_t *window)
{
    cm_read_loop(window->end);
}

static void cm_choose_readers(fwperf_port_t *port, bool usual)
{
    port->open = cm_open_any;
    port->close = cm_close_any;
    port->read = cm_whole_any;
    if (!usual) {
        return;
    }
    if (FWPERF_CM_SMALL) {
        port->open = cm_open_loop;
        port->close = cm_close_loop;
        return;
    }
#define CM_CHOOSE(pairs)                      \
    if (port->channel_count == (pairs) + 1) { \
        port->open = cm_open_##pairs;         \
        port->close = cm_close_##pairs;       \
        port->read = cm_whole_##pairs;        \
    }
    CM_LAYOUTS(CM_CHOOSE)
}

/* The flag that says a channel has wrapped. A pair's is its odd counter's. */
static uint32_t cm_flag(const fwperf_channel_t *channel)
{
    const unsigned counter = channel->counter | channel->width / FWPERF_CM_CYCLE_WIDTH;
    return counter == FWPERF_NO_COUNTER ? 0 : FWPERF_PMU_BIT(counter);
}

static void cm_watch(fwperf_port_t *port, uint32_t counters, uint32_t flags)
{
    if (fwperf_cm_has_pmu(port)) {
        fwperf_cm_write(FWPERF_CM_PMU_INTENCLR, port->family.pmu.watched);
        fwperf_cm_write(FWPERF_CM_PMU_OVSCLR, flags);
        fwperf_cm_write(FWPERF_CM_PMU_INTENSET, flags);
        port->family.pmu.attached = counters;
        port->family.pmu.watched = flags;
    }
}

void fwperf_port_attach(fwperf_port_t *port)
{
    /* Each channel's counter is the inline tier's, and all are 32 bits wide. */
    bool usual = port->channel_count && port->info.kind != FWPERF_PMU_SYSTICK;
    uint32_t counters = 0;
    uint32_t flags = 0;

    for (unsigned i = port->channel_count; i--;) {
        const fwperf_channel_t *channel = &port->channel[i];
        flags |= cm_flag(channel);
        counters |= channel->counter == FWPERF_NO_COUNTER ? 0 : FWPERF_PMU_BIT(channel->counter);
        if (channel->counter != fwperf_port_inline_counter(i) ||
            channel->width != FWPERF_PORT_INLINE_MIN_WIDTH) {
            usual = false;
        }
    }
    cm_choose_readers(port, usual);
    cm_watch(port, counters | flags, flags);
}

/* Cycles alone, from whatever counts them. */
__attribute__((noinline)) static void cm_whole_cycles(fwperf_wide_t *values)
{
    fwperf_port_t *port = &fwperf_ports[fwperf_core_index()];
    values[0] = port->channel[0].counter == FWPERF_NO_COUNTER ? 0 : fwperf_port_cycles(port);
}

static void cm_open_cycles(fwperf_window_t *window, fwperf_irq_t irq)
{
    cm_whole_cycles(window->begin);
    fwperf_port_unmask(irq);
}

static void cm_close_cycles(fwperf_window_t *window)
{
    const fwperf_irq_t irq = fwperf_port_mask();
    cm_whole_cycles(window->end);
    fwperf_port_unmask(irq);
}

void fwperf_port_attach_fixed(fwperf_port_t *port)
{
    const bool usual = port->info.cycle_reason == FWPERF_REASON_NONE &&
                       port->channel[0].counter != FWPERF_NO_COUNTER;

    port->open = usual ? cm_open_0 : cm_open_cycles;
    port->close = usual ? cm_close_0 : cm_close_cycles;
    port->read = usual && !FWPERF_CM_SMALL ? cm_whole_0 : cm_whole_cycles;
    cm_watch(port, usual ? FWPERF_CM_CYCLE_BIT : 0, usual ? FWPERF_CM_CYCLE_BIT : 0);
}

uint32_t fwperf_port_take_wraps(fwperf_port_t *port)
{
    uint32_t wraps = 0;
    const uint32_t flags = fwperf_cm_has_pmu(port) ? fwperf_cm_flags(port) : 0;
    if (flags) {
        fwperf_cm_write(FWPERF_CM_PMU_OVSCLR, flags);
        for (unsigned i = port->channel_count; i--;) {
            wraps = 2U * wraps + ((flags & cm_flag(&port->channel[i])) != 0);
        }
    }
    return wraps;
}

#else

void fwperf_port_attach(fwperf_port_t *port)
{
    const bool counts = port->channel_count && port->channel[0].counter != FWPERF_NO_COUNTER;
    port->family.source = counts ? port->info.kind : FWPERF_PMU_NONE;
}

bool fwperf_port_read(fwperf_port_t *port, fwperf_wide_t *values)
{
    const uint32_t source = port->family.source;

    if ((!FWPERF_CM_SMALL || source != FWPERF_PMU_SYSTICK) &&
        fwperf_port_try_read(port, source, values)) {
        return true;
    }
    if (source != FWPERF_PMU_SYSTICK) {
        values[0] = source ? values[0] : 0;
        return false;
    }
    values[0] = fwperf_cm_systick_read(&port->family.systick);
    return !port->family.systick.reason;
}

uint32_t fwperf_port_take_wraps(fwperf_port_t *port)
{
    (void)port;
    return 0;
}

#endif

void fwperf_port_vacate(fwperf_port_t *port, uint32_t counters)
{
    if (FWPERF_EVENT_COUNTERS && counters) {
        (void)fwperf_family_set_interrupts(port, counters, false);
    }
}

/* Whether the unit that holds the counters runs. */
static bool cm_running(const fwperf_port_t *port)
{
    if (fwperf_port_counts_periods(port)) {
        return fwperf_cm_moves(FWPERF_CM_SYST_CVR, fwperf_port_mask());
    }
    return (fwperf_cm_read(FWPERF_CM_DEMCR) & FWPERF_CM_DEMCR_TRCENA) &&
           (fwperf_cm_read(fwperf_cm_control(port)) & FWPERF_CM_CONTROL_ENABLE);
}

bool fwperf_port_counting(const fwperf_port_t *port, uint32_t counters)
{
    if (fwperf_cm_has_pmu(port)) {
        uint32_t enabled = fwperf_cm_read(FWPERF_CM_PMU_CNTENSET);
        /* An event counter that any overflow would freeze cannot be relied on. */
        if (fwperf_cm_read(FWPERF_CM_PMU_CTRL) & FWPERF_CM_PMU_FZO) {
            enabled &= FWPERF_CM_CYCLE_BIT;
        }
        if (counters & ~enabled) {
            return false;
        }
    }
    return !counters || cm_running(port);
}

fwperf_reason_t fwperf_port_check(fwperf_port_t *port)
{
    fwperf_family_t *family = &port->family;

    if (fwperf_cm_has_pmu(port) && !fwperf_port_counting(port, family->pmu.attached)) {
        return FWPERF_REASON_STOPPED;
    }
    if (!family->active) {
        return FWPERF_REASON_NONE;
    }
    if (!cm_running(port)) {
        return FWPERF_REASON_STOPPED;
    }
    if (!fwperf_port_counts_periods(port)) {
        return FWPERF_REASON_NONE;
    }
    (void)fwperf_cm_systick_read(&family->systick);
    const fwperf_reason_t reason = (fwperf_reason_t)family->systick.reason;
    family->systick.reason = FWPERF_REASON_NONE;
    return reason;
}

#endif
