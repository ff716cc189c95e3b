/* SPDX-License-Identifier: Apache-2.0 */
/*
 * M-mode: overflow flags and interrupts. Sscofpmf has one bit for both: a wrap raises LCOFIP and
 * sets OF only if OF was clear. So an armed counter has its flag in OF. Any other has OF held set,
 * and is flagged when it is seen to have gone from the upper half of its range to the lower.
 */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT_RISCV && !FWPERF_RISCV_SBI

#include "riscv.h"

static bool overflow_is_upper(const fwperf_port_t *port, unsigned counter, uint64_t value)
{
    const unsigned top = fwperf_riscv_width(port, counter) - 1;
    return (uint32_t)(top < 32 ? value : value >> 32) & FWPERF_PMU_BIT(top % 32);
}

static void overflow_note(const fwperf_port_t *port, unsigned counter, uint64_t value)
{
    fwperf_riscv_events_t *events = fwperf_riscv_own_events();

    events->upper &= ~FWPERF_PMU_BIT(counter);
    events->upper |= overflow_is_upper(port, counter, value) ? FWPERF_PMU_BIT(counter) : 0;
}

/* Flags the wraps of those of `counters` that are not armed. */
static void overflow_look(fwperf_port_t *port, uint32_t counters)
{
    const fwperf_riscv_events_t *events = fwperf_riscv_own_events();
    const uint32_t before = events->upper;

    if (port->info.features & FWPERF_PMU_HAS_OVERFLOW) {
        for (FWPERF_RISCV_EACH(counter, counters & ~events->armed)) {
            overflow_note(port, counter, fwperf_riscv_read(port, counter));
        }
        port->family.flags |= before & ~events->upper;
    }
}

/* Those of `counters`, which are event counters, whose OF is set. */
FWPERF_INLINE uint32_t overflow_read_of(uint32_t counters)
{
    fwperf_word_t entry = FWPERF_RISCV_SELECTOR_READ(FWPERF_RISCV_FIRST_EVENT, true);
    uint32_t set = 0;

    for (uint32_t bit = FWPERF_PMU_BIT(FWPERF_RISCV_FIRST_EVENT); counters; bit <<= 1) {
        if (counters & bit) {
            counters ^= bit;
            if (__builtin_expect((fwperf_riscv_enter_both(entry) & FWPERF_RISCV_OF) != 0, 0)) {
                set |= bit;
            }
        }
        entry += FWPERF_CSR_ROW(1, true);
    }
    return set;
}

void fwperf_riscv_gather(fwperf_port_t *port, uint32_t counters)
{
    port->family.flags |= FWPERF_RISCV_OVERFLOWS ? overflow_read_of(counters) : 0;
}

bool fwperf_riscv_set_of(unsigned counter, bool set)
{
    const uint64_t others = fwperf_riscv_read_selector(counter, true) & ~FWPERF_RISCV_OF;
    return fwperf_riscv_swap_selector(counter, true, others | (set ? FWPERF_RISCV_OF : 0)) &
           FWPERF_RISCV_OF;
}

static void overflow_raise(void)
{
    (void)FWPERF_CSR_SET(FWPERF_CSR_MIP, FWPERF_RISCV_MIP_LCOFIP);
}

/*
 * Withdraws LCOFIP unless a counter still asks for it. It is cleared before the flags are read, so
 * that no overflow can fall between the two.
 */
static void overflow_withdraw(fwperf_port_t *port)
{
    if (fwperf_riscv_owns_interrupt(port) &&
        (FWPERF_CSR_CLEAR(FWPERF_CSR_MIP, FWPERF_RISCV_MIP_LCOFIP) & FWPERF_RISCV_MIP_LCOFIP)) {
        const uint32_t armed = fwperf_riscv_own_events()->armed;

        fwperf_riscv_gather(port, armed);
        if (port->family.flags & armed) {
            overflow_raise();
        }
    }
}

uint32_t fwperf_family_overflows(const fwperf_port_t *port)
{
    /* Looking changes what is remembered, but nothing that a caller can see. */
    fwperf_port_t *own = &fwperf_ports[port - fwperf_ports];
    const fwperf_riscv_events_t *events = fwperf_riscv_own_events();
    const uint32_t running = port->info.counters & ~port->reserved & ~fwperf_riscv_inhibited(port);

    overflow_look(own, running | events->upper);
    fwperf_riscv_gather(own, events->armed);
    return own->family.flags;
}

void fwperf_family_clear_overflows(fwperf_port_t *port, uint32_t counters)
{
    overflow_look(port, counters);
    for (FWPERF_RISCV_EACH(counter, counters & fwperf_riscv_own_events()->armed)) {
        (void)fwperf_riscv_set_of(counter, false);
    }
    port->family.flags &= ~counters;
    overflow_withdraw(port);
}

int fwperf_family_set_interrupts(fwperf_port_t *port, uint32_t counters, bool on)
{
    fwperf_family_t *family = &port->family;
    fwperf_riscv_events_t *events = fwperf_riscv_own_events();

    if (!FWPERF_RISCV_OVERFLOWS) {
        return 0;
    }
    if (on && (counters & (FWPERF_RISCV_FIXED | (fwperf_riscv_numbered(port) ? counters : 0)))) {
        return FWPERF_ERR_NO_FEATURE;
    }
    /* In each direction, the new way of seeing a wrap starts before the old one ends. */
    for (FWPERF_RISCV_EACH(counter, counters & (on ? ~events->armed : events->armed))) {
        const uint32_t bit = FWPERF_PMU_BIT(counter);
        if (on) {
            (void)fwperf_riscv_set_of(counter, false);
            overflow_look(port, bit);
        } else {
            overflow_note(port, counter, fwperf_riscv_read(port, counter));
            family->flags |= fwperf_riscv_set_of(counter, true) ? bit : 0;
        }
        events->armed ^= bit;
    }
    if (!on) {
        family->watched &= ~counters;
        overflow_withdraw(port);
    } else if (family->flags & counters) {
        overflow_raise();
    }
    return 0;
}

/* Here, since a write must neither hide a wrap nor pass for one. */
int fwperf_family_write(fwperf_port_t *port, unsigned counter, uint64_t value)
{
    const uint32_t bit = FWPERF_PMU_BIT(counter);

    if (FWPERF_RISCV_USER) {
        return FWPERF_ERR_DENIED;
    }
    if (fwperf_riscv_own_events()->upper & bit) {
        overflow_look(port, bit);
    }
    fwperf_riscv_write(port, counter, fwperf_riscv_trim(fwperf_riscv_width(port, counter), value));
    overflow_note(port, counter, value);
    return 0;
}

/* Clears these counters' flags, and leaves them armed or not. */
static void overflow_reset(fwperf_port_t *port, uint32_t counters, uint32_t armed)
{
    fwperf_riscv_events_t *events = fwperf_riscv_own_events();

    for (FWPERF_RISCV_EACH(counter, counters)) {
        (void)fwperf_riscv_set_of(counter, !(armed >> counter & 1));
    }
    events->armed = (events->armed & ~counters) | armed;
    port->family.flags &= ~counters;
    events->upper &= ~counters;
    overflow_withdraw(port);
}

void fwperf_riscv_disarm(fwperf_port_t *port, uint32_t counters)
{
    if (FWPERF_RISCV_OVERFLOWS) {
        port->family.watched &= ~counters;
        overflow_reset(port, counters & fwperf_riscv_own_events()->armed, 0);
    }
}

void fwperf_riscv_arm_channels(fwperf_port_t *port, uint32_t counters)
{
    if (FWPERF_RISCV_OVERFLOWS && (port->info.features & FWPERF_PMU_HAS_OVERFLOW) &&
        !fwperf_riscv_numbered(port)) {
        overflow_reset(port, port->family.watched | counters, counters);
        port->family.watched = counters;
    }
}

static __attribute__((noinline)) uint32_t overflow_take_flagged(fwperf_port_t *port,
                                                                uint32_t flagged)
{
    uint32_t wraps = 0;

    for (unsigned channel = FWPERF_FIXED_CHANNELS; channel < port->channel_count; channel++) {
        const unsigned counter = port->channel[channel].counter;
        if (counter != FWPERF_NO_COUNTER) {
            wraps |= (flagged >> counter & 1) << channel;
        }
    }
    overflow_reset(port, flagged, flagged);
    return wraps;
}

/* LCOFIP alone will not do, since the handler of a reserved counter may have cleared it. */
uint32_t fwperf_riscv_take_wraps(fwperf_port_t *port)
{
    const uint32_t watched = FWPERF_RISCV_OVERFLOWS ? port->family.watched : 0;
    const uint32_t flagged = overflow_read_of(watched) | (port->family.flags & watched);

    return flagged || (FWPERF_CSR_READ(FWPERF_CSR_MIP) & FWPERF_RISCV_MIP_LCOFIP)
               ? overflow_take_flagged(port, flagged)
               : 0;
}

#endif
