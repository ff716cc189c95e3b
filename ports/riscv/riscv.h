/* SPDX-License-Identifier: Apache-2.0 */
/* What the files of the RISC-V port share with each other, and with compat/metal. */
#ifndef FWPERF_PORTS_RISCV_RISCV_H
#define FWPERF_PORTS_RISCV_RISCV_H

#include "../../events/catalogue.h"
#include "../port.h"

#define FWPERF_RISCV_CYCLE FWPERF_PMU_BIT(0)
#define FWPERF_RISCV_TIME FWPERF_PMU_BIT(1)
#define FWPERF_RISCV_INSTRET FWPERF_PMU_BIT(2)
#define FWPERF_RISCV_FIRST_EVENT 3U
#define FWPERF_RISCV_FIXED (FWPERF_RISCV_CYCLE | FWPERF_RISCV_INSTRET)
#define FWPERF_RISCV_PROGRAMMABLE (~(FWPERF_RISCV_FIXED | FWPERF_RISCV_TIME))

/* clang-format off */
#define FWPERF_RISCV_EVENT_COUNTERS(X, bank) \
    X(bank, 3) X(bank, 4) X(bank, 5) X(bank, 6) X(bank, 7) X(bank, 8) X(bank, 9) X(bank, 10) \
    X(bank, 11) X(bank, 12) X(bank, 13) X(bank, 14) X(bank, 15) X(bank, 16) X(bank, 17) \
    X(bank, 18) X(bank, 19) X(bank, 20) X(bank, 21) X(bank, 22) X(bank, 23) X(bank, 24) \
    X(bank, 25) X(bank, 26) X(bank, 27) X(bank, 28) X(bank, 29) X(bank, 30) X(bank, 31)
/* clang-format on */

/* The clauses of a `for` that sets `counter` to each member of `counters`, rising. */
#define FWPERF_RISCV_EACH(counter, counters)    \
    uint32_t left_ = (counters), (counter) = 0; \
    fwperf_riscv_seek(&left_, &(counter));      \
    left_ >>= 1, (counter)++

FWPERF_INLINE bool fwperf_riscv_seek(uint32_t *left, uint32_t *counter)
{
    for (; *left != 0 && !(*left & 1); *left >>= 1) {
        ++*counter;
    }
    return *left != 0;
}

/*
 * Each hart's state beyond fwperf_family_t, which only the firmware that uses it links. Deinit
 * clears it.
 */
typedef struct fwperf_riscv_access {
    uint32_t changed; /* granted or revoked since init */
    uint32_t found_counteren, found_scounteren;
} fwperf_riscv_access_t;

extern fwperf_riscv_access_t fwperf_riscv_accesses[FWPERF_MAX_CORES];

#if !FWPERF_RISCV_SBI

typedef struct fwperf_riscv_events {
    uint32_t selects;            /* given an event */
    uint32_t armed;              /* an overflow asks for an interrupt */
    uint32_t upper;              /* not armed, and last seen in the upper half of its range */
    uint32_t attached;           /* the channels' counters */
    uint32_t last;               /* the highest of them */
    fwperf_word_t last_selector; /* its entry in the table of reads */
} fwperf_riscv_events_t;

typedef struct fwperf_riscv_layer {
    uint32_t taken; /* the counters that compat/metal has taken up */
    uint32_t plain; /* those of them whose CSRs have zeros above the width */
} fwperf_riscv_layer_t;

extern fwperf_riscv_events_t fwperf_riscv_events[FWPERF_MAX_CORES];
extern fwperf_riscv_layer_t fwperf_riscv_layers[FWPERF_MAX_CORES];

FWPERF_INLINE fwperf_riscv_events_t *fwperf_riscv_own_events(void)
{
    return &fwperf_riscv_events[fwperf_core_index()];
}

#endif

/* Gives the CSR's bits for `counters` the values that they have in `bits`, and writes no other. */
#define FWPERF_RISCV_ASSIGN(csr, counters, bits)     \
    ((void)FWPERF_CSR_SET(csr, (counters) & (bits)), \
     (void)FWPERF_CSR_CLEAR(csr, (counters) & ~(bits)))

/* Reads a counter of `bank` into `value`. On RV32, a carry in mid-read makes it read again. */
#if FWPERF_PORT == FWPERF_PORT_RV32
#define FWPERF_RISCV_READ_WHOLE(value, bank, n)                                                   \
    for (;;) {                                                                                    \
        const uint32_t high_ = FWPERF_CSR_READ((bank) + FWPERF_CSR_HIGH_HALF + (n));              \
        const uint32_t low_ = FWPERF_CSR_READ((bank) + (n));                                      \
        if (__builtin_expect(FWPERF_CSR_READ((bank) + FWPERF_CSR_HIGH_HALF + (n)) == high_, 1)) { \
            (value) = (uint64_t)high_ << 32 | low_;                                               \
            break;                                                                                \
        }                                                                                         \
    }
#else
#define FWPERF_RISCV_READ_WHOLE(value, bank, n) (value) = FWPERF_CSR_READ((bank) + (n));
#endif

FWPERF_INLINE unsigned fwperf_riscv_width(const fwperf_port_t *port, unsigned counter)
{
    return FWPERF_PMU_BIT(counter) & FWPERF_RISCV_FIXED ? port->info.cycle_width
                                                        : port->info.event_width;
}

/* Clears the bits above `width`, which is 1 to 64. RV32 has no 64-bit shift without libgcc. */
FWPERF_INLINE uint64_t fwperf_riscv_trim(unsigned width, uint64_t value)
{
    const uint32_t part = UINT32_MAX >> (0 - width) % 32;
    return value & (width > 32 ? (uint64_t)part << 32 | UINT32_MAX : part);
}

/* The counter with a fixed event that counts `event`, if there is one. */
FWPERF_INLINE uint32_t fwperf_riscv_fixed_for(const fwperf_port_t *port, fwperf_event_t event)
{
    const uint32_t cycle = event == FWPERF_CYCLES ? FWPERF_RISCV_CYCLE : 0;
    return port->info.counters & (event == FWPERF_INSTRUCTIONS ? FWPERF_RISCV_INSTRET : cycle);
}

FWPERF_INLINE fwperf_event_t fwperf_riscv_fixed_event(unsigned counter)
{
    return counter == FWPERF_PMU_CYCLE_COUNTER ? FWPERF_CYCLES : FWPERF_INSTRUCTIONS;
}

FWPERF_INLINE bool fwperf_riscv_lacks_filter(const fwperf_port_t *port, fwperf_event_t event)
{
    return (event & FWPERF_MODIFIERS) && !(port->info.features & FWPERF_PMU_HAS_FILTER);
}

/* A table for a bank of counters. Without event counters it ends after minstret. */
#define FWPERF_RISCV_COUNTER_TABLE(TABLE, name, bank)   \
    TABLE(name, bank, (bank) + FWPERF_CSR_HIGH_HALF, 0, \
          FWPERF_EVENT_COUNTERS ? FWPERF_RISCV_COUNTERS : FWPERF_RISCV_FIRST_EVENT)
#define FWPERF_RISCV_COUNTER_READS \
    FWPERF_RISCV_COUNTER_TABLE(FWPERF_CSR_READS, fwperf_riscv_counter_reads, FWPERF_CSR_COUNTER)

/* An entry reads the upper half first, so a second run shows whether there was a carry. */
FWPERF_INLINE uint64_t fwperf_riscv_enter_untorn(fwperf_word_t entry)
{
    uint64_t value;

    do {
        value = fwperf_riscv_enter_both(entry);
    } while ((fwperf_riscv_enter_both(entry) ^ value) >> 32);
    return value;
}

/*
 * banks.c: CSRs chosen by a counter's number. On RV32, `both` takes the CSR for the upper half too.
 * A read is untorn, and a swap gives the value from before.
 */
uint64_t fwperf_riscv_read_counter(unsigned counter, bool both);

FWPERF_INLINE fwperf_word_t fwperf_riscv_read_word(unsigned counter)
{
    return (fwperf_word_t)fwperf_riscv_read_counter(counter, false);
}

/* With all the bits that its CSRs hold. */
FWPERF_INLINE uint64_t fwperf_riscv_read(const fwperf_port_t *port, unsigned counter)
{
    return fwperf_riscv_read_counter(counter, fwperf_riscv_has_halves(port, counter));
}

/* guard.c: between open and close, an absent CSR is stepped over. Interrupts must be masked. */
typedef struct fwperf_riscv_guard {
    fwperf_word_t status, vector, pc, cause, value;
    fwperf_irq_t irq; /* the mask from before init */
    bool borrowed;    /* false if traps cannot be redirected, and still go to the firmware */
} fwperf_riscv_guard_t;

void fwperf_riscv_guard_open(fwperf_riscv_guard_t *guard);
void fwperf_riscv_guard_close(const fwperf_riscv_guard_t *guard);

/* Whether anything has trapped since the last call. */
bool fwperf_riscv_trapped(void);

/* Only under the guard. */
#define FWPERF_RISCV_EXISTS(csr) ((void)FWPERF_CSR_READ(csr), !fwperf_riscv_trapped())

#define FWPERF_RISCV_MAY_PROBE (FWPERF_RISCV_USER + FWPERF_RISCV_ESP32 == 0)

/* Whether init opens the guard. If not, what exists has been declared. */
FWPERF_INLINE bool fwperf_riscv_probes(const fwperf_pmu_config_t *config)
{
    return FWPERF_RISCV_MAY_PROBE && !config->counters;
}

/* Whether traps are being stepped over. It is a constant in a build that never probes. */
FWPERF_INLINE bool fwperf_riscv_guarded(const fwperf_riscv_guard_t *guard)
{
    return FWPERF_RISCV_MAY_PROBE && guard->borrowed;
}

/* Lets in the interrupts that are waiting, with the firmware's own vector in place. */
#if FWPERF_RISCV_MAY_PROBE && FWPERF_MAX_CORES == 1
void fwperf_riscv_guard_yield(fwperf_riscv_guard_t *guard);
#else
#define fwperf_riscv_guard_yield(guard) fwperf_port_pause((guard)->irq)
#endif

/* espressif.c: in place of a declaration by the firmware, and of mcountinhibit. */
void fwperf_esp32_declare(fwperf_port_t *port, const fwperf_pmu_config_t *config);
void fwperf_esp32_start(const fwperf_port_t *port);
void fwperf_esp32_release(const fwperf_port_t *port);
bool fwperf_esp32_counting(const fwperf_port_t *port);

/* Records the IDs, and the kind of core unless the configuration has named it. */
FWPERF_INLINE void fwperf_riscv_identify(fwperf_port_t *port, fwperf_word_t vendor,
                                         fwperf_word_t architecture, fwperf_word_t implementation)
{
    port->info.id = (uint32_t)vendor;
    port->info.pmu_id = (uint32_t)architecture;
    if (!port->info.cpu) {
        port->info.cpu = fwperf_cpu_find_riscv((uint32_t)vendor, architecture, implementation);
    }
}

#define FWPERF_RISCV_MOVES_(n)                          \
    (first = FWPERF_CSR_READ(FWPERF_CSR_COUNTER + (n)), \
     FWPERF_CSR_READ(FWPERF_CSR_COUNTER + (n)) != first)

/* Whether a fixed counter moves. */
FWPERF_INLINE bool fwperf_riscv_moves(unsigned counter)
{
    fwperf_word_t first;
    return counter == FWPERF_PMU_CYCLE_COUNTER ? FWPERF_RISCV_MOVES_(0) : FWPERF_RISCV_MOVES_(2);
}

/* access.c: changes the next lower privilege level's access alone, and puts all changes back. */
void fwperf_riscv_set_counteren(fwperf_port_t *port, uint32_t counters, bool on);
void fwperf_riscv_restore_access(const fwperf_port_t *port);

/*
 * M-mode and the SBI each have their own of the following.
 *
 * survey: fills in the kind, the IDs, the event counters and the features. It finds the fixed
 *   counters in port->info, or with config->counters set, all that the configuration declares.
 * start_fixed: starts those fixed counters that are not reserved.
 * release: undoes all that has been done to counters and selectors.
 * watch: takes `counters` for the event counters that are channels, and arms them if they are
 * narrow.
 */
void fwperf_riscv_survey(fwperf_port_t *port, const fwperf_pmu_config_t *config,
                         fwperf_riscv_guard_t *guard);
void fwperf_riscv_start_fixed(fwperf_port_t *port);
void fwperf_riscv_release(fwperf_port_t *port);
void fwperf_riscv_watch(fwperf_port_t *port, uint32_t counters, unsigned last);

#if FWPERF_RISCV_SBI

#define fwperf_riscv_read_user fwperf_riscv_read

#else

/* Sscofpmf's fields of mhpmevent. */
#define FWPERF_RISCV_OF (UINT64_C(1) << 63)
#define FWPERF_RISCV_MINH (UINT64_C(1) << 62)
#define FWPERF_RISCV_SINH (UINT64_C(1) << 61)
#define FWPERF_RISCV_UINH (UINT64_C(1) << 60)
#define FWPERF_RISCV_VSINH (UINT64_C(1) << 59)
#define FWPERF_RISCV_VUINH (UINT64_C(1) << 58)
#define FWPERF_RISCV_CONTROL_OF (~((fwperf_word_t)-1 >> 1))

#define FWPERF_RISCV_COUNTER_SWAP(counter, both)                                                   \
    (FWPERF_RISCV_COUNTER_TABLE(FWPERF_CSR_SWAPS, fwperf_riscv_counter_swaps, FWPERF_CSR_MCYCLE) + \
     FWPERF_CSR_ROW(counter, both))

/* The entry for a counter's selector in the table of FWPERF_CSR_READS or FWPERF_CSR_SWAPS. */
#define FWPERF_RISCV_SELECTOR_(TABLE, name, counter, both)                              \
    (TABLE(name, FWPERF_CSR_MHPMEVENT, FWPERF_CSR_MHPMEVENTH, FWPERF_RISCV_FIRST_EVENT, \
           FWPERF_RISCV_COUNTERS) +                                                     \
     FWPERF_CSR_ROW((counter)-FWPERF_RISCV_FIRST_EVENT, both))
#define FWPERF_RISCV_SELECTOR_READ(counter, both) \
    FWPERF_RISCV_SELECTOR_(FWPERF_CSR_READS, fwperf_riscv_selector_reads, counter, both)
#define FWPERF_RISCV_SELECTOR_SWAP(counter, both) \
    FWPERF_RISCV_SELECTOR_(FWPERF_CSR_SWAPS, fwperf_riscv_selector_swaps, counter, both)

/* banks.c */
#if FWPERF_RISCV_ESP32
#define fwperf_riscv_read_user fwperf_riscv_read
#else
uint64_t fwperf_riscv_read_user(const fwperf_port_t *port, unsigned counter);
#endif
uint64_t fwperf_riscv_swap_counter(unsigned counter, bool both, uint64_t value);

#if FWPERF_RISCV_ESP32
uint64_t fwperf_riscv_read_selector(unsigned counter, bool both);
uint64_t fwperf_riscv_swap_selector(unsigned counter, bool both, uint64_t value);
#else
FWPERF_INLINE uint64_t fwperf_riscv_read_selector(unsigned counter, bool both)
{
    return fwperf_riscv_enter(FWPERF_RISCV_SELECTOR_READ(counter, both), 0);
}

FWPERF_INLINE uint64_t fwperf_riscv_swap_selector(unsigned counter, bool both, uint64_t value)
{
    return fwperf_riscv_enter(FWPERF_RISCV_SELECTOR_SWAP(counter, both), value);
}
#endif

FWPERF_INLINE void fwperf_riscv_write(const fwperf_port_t *port, unsigned counter, uint64_t value)
{
    const bool both = fwperf_riscv_has_halves(port, counter);

    /* The old low half must not carry into the new high one. */
    if (both) {
        (void)fwperf_riscv_swap_counter(counter, false, 0);
    }
    (void)fwperf_riscv_swap_counter(counter, both, value);
}

/* A selector's word with Sscofpmf's fields: on RV32, mhpmeventh. */
FWPERF_INLINE fwperf_word_t fwperf_riscv_read_control(unsigned counter)
{
    return (fwperf_word_t)(fwperf_riscv_read_selector(counter, true) >>
                           (FWPERF_SPLIT_COUNTERS ? 32 : 0));
}

/* overflow.c: sets or clears OF, and returns it as it was at the moment of the write. */
bool fwperf_riscv_set_of(unsigned counter, bool set);

/* Leaves these counters with no interrupt, and those that had one with no flag. */
void fwperf_riscv_disarm(fwperf_port_t *port, uint32_t counters);

/* The part of fwperf_riscv_watch, and of fwperf_port_take_wraps, that needs Sscofpmf. */
void fwperf_riscv_arm_channels(fwperf_port_t *port, uint32_t counters);
uint32_t fwperf_riscv_take_wraps(fwperf_port_t *port);

/* Whether LCOFIP exists, and no reserved counter can be the one that has set it. */
FWPERF_INLINE bool fwperf_riscv_owns_interrupt(const fwperf_port_t *port)
{
    return FWPERF_RISCV_OVERFLOWS && port->family.sscofpmf &&
           !(port->reserved & port->info.event_counters);
}

FWPERF_INLINE uint32_t fwperf_riscv_inhibited(const fwperf_port_t *port)
{
    if (FWPERF_RISCV_ESP32) {
        return fwperf_esp32_counting(port) ? 0 : UINT32_MAX;
    }
    return port->family.mcountinhibit ? (uint32_t)FWPERF_CSR_READ(FWPERF_CSR_MCOUNTINHIBIT) : 0;
}

/* Whether an event's code is the number of its counter, so that no selector is ever used. */
FWPERF_INLINE bool fwperf_riscv_numbered(const fwperf_port_t *port)
{
    return port->info.cpu->flags & FWPERF_CPU_HARDWIRED;
}

/* On RV32, selectors have a second word only with Sscofpmf. */
FWPERF_INLINE uint64_t fwperf_riscv_selector(const fwperf_port_t *port, unsigned counter)
{
    return fwperf_riscv_read_selector(counter, port->family.sscofpmf);
}

/* machine.c: replaces a selector, but not its flag or interrupt. Gives the code that it holds. */
uint64_t fwperf_riscv_select(fwperf_port_t *port, unsigned counter, uint64_t value);

#endif

#endif
