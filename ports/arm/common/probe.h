/* SPDX-License-Identifier: Apache-2.0 */
/* The inline part of the port contract, for AArch64 and Armv7. ports/port.h describes it. */
#ifndef FWPERF_PORTS_ARM_PROBE_H
#define FWPERF_PORTS_ARM_PROBE_H

#include "select.h"

FWPERF_INLINE fwperf_irq_t fwperf_port_mask(void)
{
    return fwperf_arm_mask();
}

FWPERF_INLINE void fwperf_port_unmask(fwperf_irq_t irq)
{
    fwperf_arm_unmask(irq);
}

FWPERF_INLINE bool fwperf_port_interruptible(fwperf_irq_t irq)
{
    return !(irq & FWPERF_ARM_IRQ_MASKED);
}

FWPERF_INLINE unsigned fwperf_port_core(void)
{
    const fwperf_word_t mpidr = FWPERF_ARM_READ(MPIDR);
    const unsigned aff0 = FWPERF_ARM_FIELD(mpidr, FWPERF_ARM_MPIDR_AFF0);
    const unsigned aff1 = FWPERF_ARM_FIELD(mpidr, FWPERF_ARM_MPIDR_AFF1);
    if (__builtin_expect(!(mpidr & FWPERF_ARM_MPIDR_ABOVE_AFF0), true)) {
        return aff0;
    }
    if (!(mpidr & FWPERF_ARM_MPIDR_MT)) {
        return aff0 + aff1 * FWPERF_CORES_PER_CLUSTER;
    }
    /* A second thread has a PMU of its own: it is refused, and does not share its core's state. */
    return aff0 * FWPERF_MAX_CORES + aff1 +
           FWPERF_ARM_FIELD(mpidr, FWPERF_ARM_MPIDR_AFF2) * FWPERF_CORES_PER_CLUSTER;
}

FWPERF_INLINE void fwperf_port_fence(void)
{
    fwperf_arm_dmb();
}

/*
 * Whether none of `counters` has overflowed, and the PMU still runs. On AArch32, also whether no
 * vendor's delay loop has changed the divider.
 */
FWPERF_INLINE bool fwperf_arm_steady(uint32_t counters, fwperf_word_t pmcr)
{
    const fwperf_word_t divider = FWPERF_ARM_64 ? 0 : FWPERF_ARM_PMCR_D;
    return !((uint32_t)FWPERF_ARM_READ(PMOVSCLR) & counters) &&
           (FWPERF_ARM_READ(PMCR) & (FWPERF_ARM_PMCR_E | divider)) ==
               (FWPERF_ARM_PMCR_E | (pmcr & divider));
}

/* Without a PMU there are no channels, so neither of these two reads a register that would trap. */
FWPERF_INLINE bool fwperf_port_pending(const fwperf_port_t *port)
{
    if (FWPERF_ARM_64) {
        /* A PMU that has stopped shows at the span's end, as a cycle counter that stood still. */
        return port->family.watched && (FWPERF_ARM_READ(PMOVSCLR) & port->family.watched);
    }
    return port->family.watched &&
           !fwperf_arm_steady(port->family.watched, port->family.wanted.pmcr);
}

FWPERF_INLINE fwperf_word_t fwperf_port_cycles(fwperf_port_t *port)
{
    (void)port;
    return FWPERF_ARM_READ(PMCCNTR);
}

FWPERF_INLINE bool fwperf_port_recent(const fwperf_port_t *port, fwperf_wide_t since,
                                      fwperf_word_t cycles, uint32_t limit)
{
    const fwperf_word_t now = FWPERF_ARM_READ(PMCCNTR);

    if (FWPERF_ARM_64) {
        /* The cycle counter has 64 bits and no divider. If it still moves, the PMU runs. */
        return now - since <= limit && now > cycles &&
               !((uint32_t)FWPERF_ARM_READ(PMOVSCLR) & port->family.watched);
    }
    return now - since <= limit && (now > cycles || !port->family.timed) &&
           fwperf_arm_steady(port->family.watched, port->family.wanted.pmcr);
}

#define fwperf_port_counts_periods(port) ((void)(port), false)

/* Flags that wait for bit 63, as a reserved counter's owner may have asked, miss a 32-bit wrap. */
FWPERF_INLINE bool fwperf_port_flags_wraps(const fwperf_port_t *port, unsigned channel)
{
    return FWPERF_ARM_64 || channel == 0 || !(port->family.wanted.pmcr & FWPERF_ARM_PMCR_LP);
}

FWPERF_INLINE unsigned fwperf_port_word_width(const fwperf_port_t *port, unsigned channel)
{
    return port->channel[channel].width;
}

/* The interrupt is a level, which falls when the flags are cleared. */
FWPERF_INLINE void fwperf_port_acknowledge(fwperf_port_t *port)
{
    (void)port;
}

FWPERF_INLINE void fwperf_port_tick(fwperf_port_t *port)
{
    (void)port;
}

#define fwperf_port_handler fwperf_port_tick
#define fwperf_port_wake fwperf_port_tick

#endif
