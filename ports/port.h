/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The contract between the portable library and a port. All of it acts on the calling core, with
 * interrupts masked unless it says otherwise, and checks no argument. docs/porting.md walks through
 * it. A port that samples also has sample_counter.h, and one with an inline tier inline.h.
 */
#ifndef FWPERF_PORTS_PORT_H
#define FWPERF_PORTS_PORT_H

#include "../include/fwperf/internal/integer_only.h"

#include "../include/fwperf/pmu.h"
#include "memory.h"

/*
 * The family's state.h defines:
 *   fwperf_irq_t          a saved interrupt mask
 *   fwperf_family_t       its own state per core: what init found, and what the readers need
 *   FWPERF_PORT_NAME      "aarch64", "armv7", "cortex-m", "rv32" or "rv64"
 *   FWPERF_PORT_MAX_RATE  the most events that one counter can see in one cycle
 *   FWPERF_PORT_CHAINS    1 if narrow event counters are chained where enough are free, which
 *                         needs each of them to be able to count any event
 *   FWPERF_PORT_FLAGS     0 if no counter has an overflow flag, and none is wider than 32 bits
 *   FWPERF_PORT_UNFLAGGED_CYCLES
 *                         1 if the cycle counter may wrap with no flag
 *   FWPERF_PORT_OWN_CYCLES
 *                         optional: 1 if cycles need no event counter unless the configuration
 *                         reserves or declares some, and the port has fwperf_port_attach_fixed
 *   FWPERF_PORT_OWN_INFO  optional: it has a smaller fwperf_port_info_t, and fwperf_port_describe
 */
#if FWPERF_PORT == FWPERF_PORT_AARCH64
#include "arm/aarch64/state.h"
#elif FWPERF_PORT == FWPERF_PORT_ARMV7
#include "arm/armv7/state.h"
#elif FWPERF_PORT == FWPERF_PORT_CORTEX_M
#include "cortex-m/state.h"
#else
#include "riscv/state.h"
#endif

#ifndef FWPERF_PORT_OWN_CYCLES
#define FWPERF_PORT_OWN_CYCLES 0
#endif

#ifndef FWPERF_PORT_OWN_INFO
typedef fwperf_pmu_info_t fwperf_port_info_t;
#endif

/* A channel with this counter reads 0 and touches no register. */
#define FWPERF_NO_COUNTER 0xFFU

typedef struct fwperf_channel {
    uint8_t counter;
    uint8_t width; /* in bits; on Cortex-M, 32 for an event counter with the next one chained */
} fwperf_channel_t;

typedef struct fwperf_port {
#if !FWPERF_ONE_COUNTER
    /*
     * The readers, chosen by fwperf_port_attach. From the first read in `open` to the last in
     * `close` they always run the same instructions, as few as can be.
     *
     * open:  called with interrupts masked; fills window->begin, then restores `irq`.
     * close: fills window->end. Interrupts may be on.
     * read:  called with interrupts masked; gives each channel's whole, untorn value.
     * Bits above a counter's width may hold anything, but are 0 in a whole value if it chains.
     */
    void (*open)(fwperf_window_t *window, fwperf_irq_t irq);
    void (*close)(fwperf_window_t *window);
    void (*read)(fwperf_wide_t *values);
#endif

    /* The caller of fwperf_port_attach fills these: the fixed channels, then the others. */
    uint8_t channel_count;
    fwperf_channel_t channel[FWPERF_CHANNELS];

    bool ready; /* between fwperf_pmu_init and _deinit */
    uint32_t reserved;
    fwperf_port_info_t info;

    fwperf_family_t family;
} fwperf_port_t;

extern fwperf_port_t fwperf_ports[FWPERF_MAX_CORES];

#ifdef FWPERF_PORT_OWN_INFO
void fwperf_port_describe(const fwperf_port_t *port, fwperf_pmu_info_t *info);
#else
#define fwperf_port_describe(port, out) fwperf_copy(out, &(port)->info, sizeof(port)->info)
#endif

/*
 * <fwperf/pmu.h> and compat/ call this after they have changed what `counters` hold or count: by a
 * write, reset, selector, divider, freeze, cleared flag, disable, stop or deinit. The portable
 * library defines it. It is weak so that neither side links the other for its sake.
 */
__attribute__((weak)) void fwperf_counters_changed(uint32_t counters);

FWPERF_INLINE void fwperf_port_changed(uint32_t counters)
{
    if (counters && fwperf_counters_changed) {
        fwperf_counters_changed(counters);
    }
}

/* ---- Counters. The port is ready, they exist and are not reserved, and so does the feature. ---
 */

/*
 * Records what it finds, fills port->info (zeroed before), and leaves the PMU and the cycle counter
 * running. Other counters, unless reserved, are left with flag and interrupt clear. The cycle
 * counter's value is never changed. port->reserved is set, and `config` is not NULL. Long
 * work is broken up with fwperf_port_pause(irq).
 */
void fwperf_family_init(fwperf_port_t *port, const fwperf_pmu_config_t *config, fwperf_irq_t irq);
void fwperf_family_deinit(fwperf_port_t *port);

int fwperf_family_counters_for(const fwperf_port_t *port, fwperf_event_t event, uint32_t *counters);

/* A counter with a fixed event accepts that event alone. */
int fwperf_family_configure(fwperf_port_t *port, unsigned counter, fwperf_event_t event);
int fwperf_family_event(const fwperf_port_t *port, unsigned counter, fwperf_event_t *event);

int fwperf_family_set_enabled(fwperf_port_t *port, uint32_t counters, bool on);
int fwperf_family_set_interrupts(fwperf_port_t *port, uint32_t counters, bool on);
int fwperf_family_set_granted(fwperf_port_t *port, uint32_t counters, bool on);

/* `control` is FWPERF_PMU_HAS_START, _DIVIDER, _FREEZE or _TRACE. */
int fwperf_family_set_control(fwperf_port_t *port, fwperf_pmu_feature_t control, bool on);

/* Bits above the counter's width are 0. */
uint64_t fwperf_family_read(fwperf_port_t *port, unsigned counter);
int fwperf_family_read_unprivileged(unsigned counter, uint64_t *value);
int fwperf_family_write(fwperf_port_t *port, unsigned counter, uint64_t value);

uint32_t fwperf_family_overflows(const fwperf_port_t *port);
void fwperf_family_clear_overflows(fwperf_port_t *port, uint32_t counters);

#if !FWPERF_PORT_RISCV
void fwperf_family_increment(uint32_t counters);

/* `counter` is even, and the one above it exists. With FWPERF_PORT_CHAINS, that one is enabled. */
int fwperf_family_chain(fwperf_port_t *port, unsigned counter);
#endif

/* ---- Channels -------------------------------------------------------------------------------- */

/*
 * Picks the readers for port->channel, and enables the overflow interrupts of those channels that
 * are narrower than 64 bits, with their flags clear. No reader touches any other counter.
 */
void fwperf_port_attach(fwperf_port_t *port);

/* The same with less code, for as long as the fixed channels have been the only ones. */
void fwperf_port_attach_fixed(fwperf_port_t *port);

/* Gives up event counters and their interrupts, once they are disabled where that can be done. */
void fwperf_port_vacate(fwperf_port_t *port, uint32_t counters);

/*
 * Clears the channels' overflow flags, and returns a bit for each channel whose flag was set. An
 * interrupt that a sampled or reserved counter has asked for stays pending.
 */
uint32_t fwperf_port_take_wraps(fwperf_port_t *port);

/* Whether all of `counters` are enabled, and the PMU with them. True if there are none. */
bool fwperf_port_counting(const fwperf_port_t *port, uint32_t counters);

/*
 * Says what has befallen the channels since the last call: FWPERF_REASON_NONE; _STOPPED if any
 * is not counting, or they stood still or jumped for a cause outside fwperf; _WRAPPED if a timer
 * that stands in for the cycle counter may have wrapped unseen; or _RESELECTED if an OS has just
 * taken that timer over.
 */
fwperf_reason_t fwperf_port_check(fwperf_port_t *port);

/*
 * Unlocks and starts the PMU and the cycle counter as init did, after a loss of power or of a
 * debugger. What deinit will restore stays as it is.
 */
void fwperf_port_restart(fwperf_port_t *port);

/*
 * The family's probe.h defines, inline:
 *   fwperf_irq_t fwperf_port_mask(void)       masks interrupts; a compiler barrier
 *   void fwperf_port_unmask(fwperf_irq_t)     restores them; a compiler barrier
 *   bool fwperf_port_interruptible(fwperf_irq_t)
 *                      whether the overflow interrupt could have preempted the code that masked
 *   unsigned fwperf_port_core(void)           the default for FWPERF_CORE_INDEX()
 *   void fwperf_port_fence(void)              orders memory accesses between cores
 *   bool fwperf_port_pending(const fwperf_port_t *)
 *                      true if fwperf_port_take_wraps or _check may have something to say
 *   fwperf_word_t fwperf_port_cycles(fwperf_port_t *)
 *                      the cycle counter's word, if that is a channel
 *   bool fwperf_port_recent(const fwperf_port_t *, fwperf_wide_t since, fwperf_word_t cycles,
 *                           uint32_t limit)
 *                      true only if the cycle counter, which is a channel, has run from `since`,
 *                      through its reading `cycles`, to now, in at most `limit` counts; it still
 *                      runs; and nothing is pending
 *   bool fwperf_port_counts_periods(const fwperf_port_t *)
 *                      whether the port itself keeps the cycle count, which nothing else can write
 *   bool fwperf_port_flags_wraps(const fwperf_port_t *, unsigned channel)
 *                      whether the channel has an overflow flag
 *   unsigned fwperf_port_word_width(const fwperf_port_t *, unsigned channel)
 *                      how many of the channel's bits the window reads
 *   void fwperf_port_acknowledge(fwperf_port_t *)
 *                      called first by fwperf_on_overflow: clears the interrupt's own pending state
 *   void fwperf_port_tick(fwperf_port_t *)    if it counts periods, a tick calls this first
 *   void fwperf_port_handler(fwperf_port_t *) a handler's entry calls this first
 *   void fwperf_port_wake(fwperf_port_t *)    a wake or a resume calls this first
 *   uint32_t fwperf_port_hardwired(const fwperf_port_t *)
 *                      optional, as a macro: the event counters that are wired to one event. They
 *                      run from init on, and all who want that event share them.
 */
#if FWPERF_PORT == FWPERF_PORT_AARCH64
#include "arm/aarch64/probe.h"
#elif FWPERF_PORT == FWPERF_PORT_ARMV7
#include "arm/armv7/probe.h"
#elif FWPERF_PORT == FWPERF_PORT_CORTEX_M
#include "cortex-m/probe.h"
#else
#include "riscv/probe.h"
#endif

#ifndef fwperf_port_hardwired
#define fwperf_port_hardwired(port) ((void)(port), UINT32_C(0))
#endif

#if !FWPERF_ONE_COUNTER
#define fwperf_port_attached(port) ((port)->close != NULL)
#define fwperf_port_open(port, window, irq) (port)->open(window, irq)
#define fwperf_port_close(port, window) (port)->close(window)
#define fwperf_port_read(port, values) (port)->read(values)
#else
/*
 * With FWPERF_ONE_COUNTER, probe.h also defines:
 *   uint32_t fwperf_port_source(const fwperf_port_t *)
 *                      which timer counts, or 0. The caller keeps it at hand for the next two.
 *   bool fwperf_port_try_read(fwperf_port_t *, uint32_t source, uint32_t *cycles)
 *                      the read in its usual case. False in any other, or with no source.
 *   bool fwperf_port_peek(const fwperf_port_t *, uint32_t source, uint32_t *cycles)
 *                      the same, but it changes nothing, and interrupts may be on
 *
 * This is the read in any case, of 0 if nothing counts. True if it runs, and nothing is pending.
 */
bool fwperf_port_read(fwperf_port_t *port, fwperf_wide_t *values);
#define fwperf_port_close(port, window) ((void)fwperf_port_read(port, (window)->end))
#endif

/* fwperf_pmu_init without the checks. It lets interrupts in, as `irq` does. */
FWPERF_INLINE void fwperf_port_init(fwperf_port_t *port, const fwperf_pmu_config_t *config,
                                    fwperf_irq_t irq)
{
    fwperf_pmu_config_t defaults;

    if (!port->ready) {
        fwperf_zero(port, sizeof *port);
        fwperf_zero(&defaults, sizeof defaults);
        config = config ? config : &defaults;
        port->reserved = config->reserved;
        fwperf_family_init(port, config, irq);
        port->ready = true;
    }
}

/* Lets in the interrupts that `irq` allows. With several cores the caller might move, so not. */
FWPERF_INLINE void fwperf_port_pause(fwperf_irq_t irq)
{
    if (FWPERF_MAX_CORES == 1) {
        fwperf_port_unmask(irq);
        (void)fwperf_port_mask();
    }
}

/* FWPERF_MAX_CORES or more on a core for which there is no room. */
FWPERF_INLINE unsigned fwperf_core_index(void)
{
#if FWPERF_MAX_CORES == 1
    return 0;
#elif defined(FWPERF_CORE_INDEX)
    return FWPERF_CORE_INDEX();
#else
    return fwperf_port_core();
#endif
}

#endif
