/* SPDX-License-Identifier: Apache-2.0 */
/* The readers of a selection's channels. */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT_RISCV && !FWPERF_RISCV_ESP32

#include "riscv.h"

/* The store is volatile to keep it beside its read, so that every channel's window is as long. */
#define READER_WORD(n) \
    words[n] = FWPERF_CSR_READ(FWPERF_CSR_COUNTER + FWPERF_RISCV_USUAL_COUNTER(n));
#define READER_WHOLE(n) \
    FWPERF_RISCV_READ_WHOLE(values[n], FWPERF_CSR_COUNTER, FWPERF_RISCV_USUAL_COUNTER(n))

/* ---- The fixed counters, either of which may be absent --------------------------------------- */

FWPERF_INLINE const fwperf_port_t *reader_port(void)
{
    return &fwperf_ports[fwperf_core_index()];
}

#define READER_HAS(fixed, n) __builtin_expect((fixed) >> FWPERF_RISCV_USUAL_COUNTER(n) & 1, 1)

#define READER_FIXED(n) \
    (READER_HAS(fixed, n) ? FWPERF_CSR_READ(FWPERF_CSR_COUNTER + FWPERF_RISCV_USUAL_COUNTER(n)) : 0)

FWPERF_INLINE void reader_fixed_words(volatile fwperf_word_t *words)
{
    const unsigned fixed = reader_port()->family.fixed;

    words[0] = READER_FIXED(0);
    words[1] = READER_FIXED(1);
}

static void reader_open_fixed(fwperf_window_t *window, fwperf_irq_t irq)
{
    reader_fixed_words(window->begin);
    fwperf_port_unmask(irq);
}

static void reader_close_fixed(fwperf_window_t *window)
{
    reader_fixed_words(window->end);
}

#define READER_FIXED_VALUE(n)             \
    if (halves && READER_HAS(fixed, n)) { \
        READER_WHOLE(n)                   \
    } else {                              \
        values[n] = READER_FIXED(n);      \
    }

static void reader_read_fixed(fwperf_wide_t *values)
{
    const fwperf_port_t *port = reader_port();
    const unsigned fixed = port->family.fixed;
    const bool halves = fwperf_riscv_has_halves(port, FWPERF_PMU_CYCLE_COUNTER);

    READER_FIXED_VALUE(0)
    READER_FIXED_VALUE(1)
}

/* ---- Any event counters after them, through the table of reads ------------------------------- */

/*
 * Each event channel's entry, kept one above its offset in the table so that 0 can end the list. A
 * handler may change or empty the list while `close` runs.
 */
static uint16_t reader_entries[FWPERF_MAX_CORES][FWPERF_MAX_EVENTS + 1];

#define READER_TABLE (FWPERF_RISCV_COUNTER_READS - 1)

#ifdef __OPTIMIZE_SIZE__

static __attribute__((noinline)) void reader_any_words(volatile fwperf_word_t *words)
{
    const uint16_t *entry = reader_entries[fwperf_core_index()];
    const fwperf_word_t table = READER_TABLE;

    reader_fixed_words(words);
    words += FWPERF_FIXED_CHANNELS;
    for (unsigned offset; (offset = *entry++) != 0;) {
        *words++ = fwperf_riscv_enter_word(table + offset);
    }
}

#else

FWPERF_INLINE void reader_any_words(volatile fwperf_word_t *words)
{
    const uint16_t *entries = reader_entries[fwperf_core_index()];
    const fwperf_word_t table = READER_TABLE;

    reader_fixed_words(words);
#pragma GCC unroll 32
    for (unsigned index = 0; index < FWPERF_MAX_EVENTS; index++) {
        const unsigned offset = entries[index];
        if (!offset) {
            break;
        }
        words[FWPERF_FIXED_CHANNELS + index] = fwperf_riscv_enter_word(table + offset);
    }
}

#endif

static void reader_open_any(fwperf_window_t *window, fwperf_irq_t irq)
{
    reader_any_words(window->begin);
    fwperf_port_unmask(irq);
}

static void reader_close_any(fwperf_window_t *window)
{
    reader_any_words(window->end);
}

static void reader_read_any(fwperf_wide_t *values)
{
    const uint16_t *entry = reader_entries[fwperf_core_index()];
    const fwperf_word_t table = READER_TABLE;
    fwperf_wide_t *value = values + FWPERF_FIXED_CHANNELS;

    reader_read_fixed(values);
    if (fwperf_riscv_has_halves(reader_port(), FWPERF_RISCV_FIRST_EVENT)) {
        do {
            *value++ = fwperf_riscv_enter_untorn(table - FWPERF_CSR_UPPER_BYTES + *entry);
        } while (*++entry);
    } else {
        do {
            *value++ = fwperf_riscv_enter_word(table + *entry);
        } while (*++entry);
    }
}

/* ---- The usual run of counters, in a straight line for each length --------------------------- */

#ifdef __OPTIMIZE_SIZE__

#define reader_choose_both_fixed(port) ((void)(port))
#define reader_choose_usual(port) ((void)(port))

#else

/* clang-format off */
#define READER_STEPS_2(step) step(0) step(1)
#define READER_STEPS_3(step) READER_STEPS_2(step) step(2)
#define READER_STEPS_4(step) READER_STEPS_3(step) step(3)
#define READER_STEPS_5(step) READER_STEPS_4(step) step(4)
#define READER_STEPS_6(step) READER_STEPS_5(step) step(5)
#define READER_STEPS_7(step) READER_STEPS_6(step) step(6)
#define READER_STEPS_8(step) READER_STEPS_7(step) step(7)
#define READER_STEPS_9(step) READER_STEPS_8(step) step(8)
#define READER_STEPS_10(step) READER_STEPS_9(step) step(9)
#define READER_LENGTHS(X) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10)
/* clang-format on */

#define READER_DEFINE(length)                                                   \
    static void reader_open_##length(fwperf_window_t *window, fwperf_irq_t irq) \
    {                                                                           \
        volatile fwperf_word_t *words = window->begin;                          \
        READER_STEPS_##length(READER_WORD) fwperf_port_unmask(irq);             \
    }                                                                           \
    static void reader_close_##length(fwperf_window_t *window)                  \
    {                                                                           \
        volatile fwperf_word_t *words = window->end;                            \
        READER_STEPS_##length(READER_WORD)                                      \
    }                                                                           \
    static void reader_read_##length(fwperf_wide_t *values)                     \
    {                                                                           \
        READER_STEPS_##length(READER_WHOLE)                                     \
    }

READER_DEFINE(2)
READER_LENGTHS(READER_DEFINE)

/* The condition is constant, so that readers longer than any selection are not kept. */
#define READER_CHOOSE(n)                                        \
    if ((n) <= FWPERF_CHANNELS && port->channel_count == (n)) { \
        port->open = reader_open_##n;                           \
        port->close = reader_close_##n;                         \
        port->read = halves ? reader_read_##n : port->read;     \
    }

static void reader_choose_both_fixed(fwperf_port_t *port)
{
    const bool halves = !FWPERF_SPLIT_COUNTERS || port->info.cycle_width > 32;

    if (port->family.fixed == FWPERF_RISCV_FIXED) {
        READER_CHOOSE(2)
    }
}

static void reader_choose_usual(fwperf_port_t *port)
{
    const bool halves =
        !FWPERF_SPLIT_COUNTERS || (port->info.cycle_width > 32 && port->info.event_width > 32);

    for (unsigned channel = 0; channel < port->channel_count; channel++) {
        if (port->channel[channel].counter != FWPERF_RISCV_USUAL_COUNTER(channel)) {
            return;
        }
    }
    READER_LENGTHS(READER_CHOOSE)
}

#endif

void fwperf_port_attach_fixed(fwperf_port_t *port)
{
    const unsigned cycle = port->channel[0].counter != FWPERF_NO_COUNTER ? FWPERF_RISCV_CYCLE : 0;
    const unsigned instret =
        port->channel[1].counter != FWPERF_NO_COUNTER ? FWPERF_RISCV_INSTRET : 0;

    port->family.fixed = (uint8_t)(port->channel_count ? cycle | instret : 0);
    port->open = reader_open_fixed;
    port->close = reader_close_fixed;
    port->read = reader_read_fixed;
    reader_choose_both_fixed(port);
}

void fwperf_port_attach(fwperf_port_t *port)
{
    fwperf_port_attach_fixed(port);
    if (!FWPERF_EVENT_COUNTERS) {
        return;
    }
    uint16_t *entry = reader_entries[fwperf_core_index()];
    uint32_t counters = 0;
    unsigned last = 0;

    for (unsigned channel = FWPERF_FIXED_CHANNELS; channel < port->channel_count; channel++) {
        const unsigned found = port->channel[channel].counter;
        const unsigned counter = found == FWPERF_NO_COUNTER ? FWPERF_CSR_ZERO_ROW : found;

        *entry++ = (uint16_t)(FWPERF_CSR_ROW(counter, false) + 1);
        counters |= FWPERF_PMU_BIT(counter);
        last = counter > last ? counter : last;
    }
    *entry = 0;
    if (counters) {
        port->open = reader_open_any;
        port->close = reader_close_any;
        port->read = reader_read_any;
        reader_choose_usual(port);
    }
    fwperf_riscv_watch(port, counters & FWPERF_RISCV_PROGRAMMABLE, last);
}

#endif
