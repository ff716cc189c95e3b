/* SPDX-License-Identifier: Apache-2.0 */
/* Reads the channels of an Arm PMU, and watches their overflow flags. */
#include "../../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && (FWPERF_PORT == FWPERF_PORT_AARCH64 || FWPERF_PORT == FWPERF_PORT_ARMV7)

#include "arm.h"

#include "../../inline.h"

/* Unoptimised, nothing folds: straight-line readers would take 100 KB, and beat no loop. */
#ifdef __OPTIMIZE__

/* clang-format off */
#define ARM_EACH_SLOT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8)
/* clang-format on */

/* Only AArch32 reads event counters through PMSELR. */
#define ARM_SELECTS(last) (!FWPERF_ARM_64 && (last) > 0)

FWPERF_INLINE fwperf_word_t arm_read_slot(unsigned slot, unsigned last)
{
    /* arm_read_run has selected the first event counter already. */
    return ARM_SELECTS(last) && slot == 1 ? FWPERF_ARM_READ(PMXEVCNTR)
                                          : fwperf_port_inline_read(slot);
}

/*
 * The usual channels, 0 to `last`, are the inline tier's slots. With a constant `last` this is
 * straight-line code. AArch64 stores after all reads, in pairs. AArch32 would have to save
 * registers for that, and stores as it goes.
 */
FWPERF_INLINE void arm_read_run(fwperf_word_t *values, unsigned last)
{
    fwperf_word_t held[FWPERF_PORT_INLINE_SLOTS];
    fwperf_word_t *const first_home = FWPERF_ARM_64 ? held : values;
    fwperf_word_t selected = 0;

    if (ARM_SELECTS(last)) {
        selected = fwperf_arm_borrow(0); /* its ISB serves the cycle counter too */
    } else {
        fwperf_arm_isb();
    }
#define ARM_LOAD(slot)                                \
    if ((slot) < last + 1) {                          \
        first_home[slot] = arm_read_slot(slot, last); \
    }
    ARM_EACH_SLOT(ARM_LOAD)
#define ARM_STORE(slot)                       \
    if (FWPERF_ARM_64 && (slot) < last + 1) { \
        values[slot] = held[slot];            \
    }
    ARM_EACH_SLOT(ARM_STORE)
    if (ARM_SELECTS(last)) {
        FWPERF_ARM_WRITE(PMSELR, selected);
    }
}

FWPERF_INLINE void arm_close_run(fwperf_window_t *window, unsigned last)
{
    if (ARM_SELECTS(last)) {
        const fwperf_irq_t irq = fwperf_port_mask();
        arm_read_run(window->end, last);
        fwperf_port_unmask(irq);
    } else {
        arm_read_run(window->end, last);
    }
}

/* Runs longer than a window are never chosen. */
#define ARM_FITS(last) ((last) < FWPERF_CHANNELS)

#define ARM_READERS(last)                                                  \
    static void arm_open_##last(fwperf_window_t *window, fwperf_irq_t irq) \
    {                                                                      \
        arm_read_run(window->begin, ARM_FITS(last) ? (last) : 0);          \
        fwperf_port_unmask(irq);                                           \
    }                                                                      \
    static void arm_close_##last(fwperf_window_t *window)                  \
    {                                                                      \
        arm_close_run(window, ARM_FITS(last) ? (last) : 0);                \
    }                                                                      \
    static void arm_read_##last(fwperf_wide_t *values)                     \
    {                                                                      \
        arm_read_run(values, ARM_FITS(last) ? (last) : 0);                 \
    }

ARM_EACH_SLOT(ARM_READERS)

#define ARM_EACH_RUN ARM_EACH_SLOT
#else
#define ARM_EACH_RUN(X)
#endif

/* Any other channels. What this runs depends on which they are, and never on their values. */
static void arm_read_any(fwperf_wide_t *values)
{
    fwperf_port_t *port = &fwperf_ports[fwperf_core_index()];
    for (unsigned i = 0; i < port->channel_count; i++) {
        const unsigned counter = port->channel[i].counter;
        values[i] =
            counter == FWPERF_NO_COUNTER ? 0 : (fwperf_wide_t)fwperf_family_read(port, counter);
    }
}

static void arm_open_any(fwperf_window_t *window, fwperf_irq_t irq)
{
    arm_read_any(window->begin);
    fwperf_port_unmask(irq);
}

static void arm_close_any(fwperf_window_t *window)
{
    const fwperf_irq_t irq = fwperf_port_mask();
    arm_read_any(window->end);
    fwperf_port_unmask(irq);
}

static void arm_choose_readers(fwperf_port_t *port)
{
    unsigned run = 0;
    while (run < port->channel_count &&
           port->channel[run].counter == fwperf_port_inline_counter(run)) {
        run++;
    }
    port->open = arm_open_any;
    port->close = arm_close_any;
    port->read = arm_read_any;
    if (run != port->channel_count) {
        return;
    }
#define ARM_CHOOSE(last)                       \
    if (ARM_FITS(last) && run == (last) + 1) { \
        port->open = arm_open_##last;          \
        port->close = arm_close_##last;        \
        port->read = arm_read_##last;          \
    }
    ARM_EACH_RUN(ARM_CHOOSE)
}

void fwperf_port_attach(fwperf_port_t *port)
{
    uint32_t counters = 0;
    uint32_t narrow = 0;
    for (unsigned i = 0; i < port->channel_count; i++) {
        const fwperf_channel_t *channel = &port->channel[i];
        if (channel->counter != FWPERF_NO_COUNTER) {
            counters |= FWPERF_PMU_BIT(channel->counter);
            narrow |= channel->width < 64 ? FWPERF_PMU_BIT(channel->counter) : 0;
        }
    }
    arm_choose_readers(port);
    if (counters | port->family.watched) {
        fwperf_family_set_interrupts(port, counters | port->family.watched, false);
        fwperf_family_clear_overflows(port, counters);
        fwperf_family_set_interrupts(port, narrow, true);
    }
    fwperf_arm_watch(port, counters);
}

void fwperf_port_vacate(fwperf_port_t *port, uint32_t counters)
{
    if (counters) {
        fwperf_family_set_interrupts(port, counters, false);
    }
}

uint32_t fwperf_port_take_wraps(fwperf_port_t *port)
{
    const uint32_t watched = port->family.watched;
    const uint32_t flags = watched ? fwperf_family_overflows(port) & watched : 0;
    if (!flags) {
        return 0;
    }
    fwperf_family_clear_overflows(port, flags);

    /* A 64-bit counter raises its flag at 32 bits while PMCR.LC or LP is clear. That is no wrap. */
    uint32_t wraps = 0;
    for (unsigned i = 0; i < port->channel_count; i++) {
        const fwperf_channel_t *channel = &port->channel[i];
        if (channel->counter != FWPERF_NO_COUNTER && channel->width < 64) {
            wraps |= (flags >> channel->counter & 1U) << i;
        }
    }
    return wraps;
}

fwperf_reason_t fwperf_port_check(fwperf_port_t *port)
{
    const fwperf_family_t *arm = &port->family;
    const fwperf_word_t changed = arm->watched ? FWPERF_ARM_READ(PMCR) ^ arm->wanted.pmcr : 0;
    const bool stopped = !fwperf_port_counting(port, arm->watched);
    const bool rescaled = (changed & FWPERF_ARM_PMCR_D) && (arm->watched & FWPERF_ARM_CYCLE_BIT);
    return stopped || rescaled ? FWPERF_REASON_STOPPED : FWPERF_REASON_NONE;
}

#endif
