/* SPDX-License-Identifier: Apache-2.0 */
/* What the library's quick paths inline on RISC-V. */
#ifndef FWPERF_PORTS_RISCV_PROBE_H
#define FWPERF_PORTS_RISCV_PROBE_H

#include "csr.h"

#if FWPERF_RISCV_USER

/* Such code has no standard way to mask interrupts, so handlers must not call fwperf. */
FWPERF_INLINE fwperf_irq_t fwperf_port_mask(void)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return FWPERF_RISCV_STATUS_IE;
}

FWPERF_INLINE void fwperf_port_unmask(fwperf_irq_t irq)
{
    (void)irq;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

#else

FWPERF_INLINE fwperf_irq_t fwperf_port_mask(void)
{
    return FWPERF_CSR_CLEAR_LOW(FWPERF_CSR_STATUS, FWPERF_RISCV_STATUS_IE) & FWPERF_RISCV_STATUS_IE;
}

FWPERF_INLINE void fwperf_port_unmask(fwperf_irq_t irq)
{
    (void)FWPERF_CSR_SET(FWPERF_CSR_STATUS, irq);
}

#endif

FWPERF_INLINE bool fwperf_port_interruptible(fwperf_irq_t irq)
{
    return irq != 0;
}

#if !FWPERF_RISCV_SBI
FWPERF_INLINE unsigned fwperf_port_core(void)
{
    return (unsigned)FWPERF_CSR_READ(FWPERF_CSR_MHARTID);
}
#elif FWPERF_MAX_CORES > 1 && !defined(FWPERF_CORE_INDEX)
#error "S-mode cannot read mhartid: define FWPERF_CORE_INDEX() to yield the hart's index"
#endif

FWPERF_INLINE void fwperf_port_fence(void)
{
    fwperf_riscv_fence();
}

/* Whether this build can meet Sscofpmf's flags and interrupt. */
#define FWPERF_RISCV_OVERFLOWS \
    (FWPERF_EVENT_COUNTERS && !(FWPERF_RISCV_SBI || FWPERF_RISCV_USER || FWPERF_RISCV_ESP32))

FWPERF_INLINE bool fwperf_riscv_has_halves(const fwperf_port_t *port, unsigned counter)
{
    return FWPERF_SPLIT_COUNTERS && !FWPERF_RISCV_ESP32 &&
           (counter <= 2 ? port->info.cycle_width : port->info.event_width) > 32;
}

/* Small cores lack mip, so it is read only where a channel can overflow. */
FWPERF_INLINE bool fwperf_port_pending(const fwperf_port_t *port)
{
    const uint32_t watched = FWPERF_RISCV_OVERFLOWS ? port->family.watched : 0;
    return watched && ((FWPERF_CSR_READ(FWPERF_CSR_MIP) & FWPERF_RISCV_MIP_LCOFIP) |
                       (port->family.flags & watched));
}

FWPERF_INLINE fwperf_word_t fwperf_port_cycles(fwperf_port_t *port)
{
    (void)port;
    return FWPERF_CSR_READ(FWPERF_CSR_COUNTER);
}

FWPERF_INLINE bool fwperf_port_recent(const fwperf_port_t *port, fwperf_wide_t since,
                                      fwperf_word_t cycles, uint32_t limit)
{
    /* One that has not moved since `cycles` is inhibited, or was reset by a loss of power. */
    const fwperf_word_t now = FWPERF_CSR_READ(FWPERF_CSR_COUNTER);
    return now - (fwperf_word_t)since <= limit && now > cycles &&
           (!FWPERF_SPLIT_COUNTERS || now > (fwperf_word_t)since) &&
           (!__builtin_expect(fwperf_riscv_has_halves(port, FWPERF_PMU_CYCLE_COUNTER), 1) ||
            FWPERF_CSR_READ(FWPERF_CSR_COUNTER + FWPERF_CSR_HIGH_HALF) == since >> 32) &&
           !fwperf_port_pending(port);
}

#define fwperf_port_counts_periods(port) ((void)(port), false)

FWPERF_INLINE bool fwperf_port_flags_wraps(const fwperf_port_t *port, unsigned channel)
{
    const unsigned counter = port->channel[channel].counter;
    return counter != FWPERF_NO_COUNTER && (port->family.watched & FWPERF_PMU_BIT(counter));
}

FWPERF_INLINE unsigned fwperf_port_word_width(const fwperf_port_t *port, unsigned channel)
{
    const unsigned xlen = 8 * sizeof(fwperf_word_t);
    return port->channel[channel].width < xlen ? port->channel[channel].width : xlen;
}

#if !FWPERF_RISCV_SBI
/* Copies the OF bits of these armed counters into the port's flags. */
void fwperf_riscv_gather(fwperf_port_t *port, uint32_t counters);
#endif

FWPERF_INLINE void fwperf_port_acknowledge(fwperf_port_t *port)
{
#if !FWPERF_RISCV_OVERFLOWS
    (void)port;
#else
    if (port->family.sscofpmf) {
        (void)FWPERF_CSR_CLEAR(FWPERF_CSR_MIP, FWPERF_RISCV_MIP_LCOFIP);
    }
    /* With LCOFIP gone, only the flags can tell fwperf_port_pending of a wrap. */
    if (port->family.watched) {
        fwperf_riscv_gather(port, port->family.watched);
    }
#endif
}

FWPERF_INLINE void fwperf_port_tick(fwperf_port_t *port)
{
    (void)port;
}

#define fwperf_port_handler fwperf_port_tick
#define fwperf_port_wake fwperf_port_tick

#if !FWPERF_RISCV_SBI
#define fwperf_port_hardwired(port) ((port)->family.hardwired)
#endif

#endif
