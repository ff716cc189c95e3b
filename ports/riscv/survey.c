/* SPDX-License-Identifier: Apache-2.0 */
/* M-mode: finds the event counters and their widths, and puts back what it found. */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT_RISCV && !FWPERF_RISCV_SBI

#include "riscv.h"

/* A counter that cannot be stopped runs on while it is tried, so its lowest bits prove nothing. */
#define SURVEY_LEAST_WIDTH 8U
#define SURVEY_PATTERN UINT64_C(0x5555555555555555)

static void survey_identify(fwperf_port_t *port, bool probing)
{
    fwperf_word_t vendor = FWPERF_CSR_READ(FWPERF_CSR_MVENDORID);
    fwperf_word_t architecture = FWPERF_CSR_READ(FWPERF_CSR_MARCHID);
    fwperf_word_t implementation = FWPERF_CSR_READ(FWPERF_CSR_MIMPID);

    if (probing && fwperf_riscv_trapped()) {
        vendor = architecture = implementation = 0;
    }
    fwperf_riscv_identify(port, vendor, architecture, implementation);
}

/*
 * Above its width, a counter's bits are stuck or copy the top one. Either way, no two neighbours
 * there can follow both a pattern of alternate bits and its inverse. Nor can those of a CSR that
 * traps, since a swap that is stepped over gives back its operand.
 */
static unsigned survey_width(unsigned counter)
{
    const fwperf_word_t entry = FWPERF_RISCV_COUNTER_SWAP(counter, true);
    const uint64_t value = fwperf_riscv_enter(entry, SURVEY_PATTERN);
    const uint64_t first = fwperf_riscv_enter(entry, ~SURVEY_PATTERN);
    const uint64_t second = fwperf_riscv_enter(entry, value);
    const uint64_t followed = (first ^ second) & ~(first ^ SURVEY_PATTERN);
    const uint64_t pairs = followed & followed << 1;
    unsigned width = pairs >> 32 ? 32 : 0;

    for (uint32_t bits = (uint32_t)(width ? pairs >> 32 : pairs); bits; bits >>= 1) {
        width++;
    }
    (void)fwperf_riscv_trapped();
    return width;
}

/* Without S-mode there is no scountovf to tell of Sscofpmf, but there are LCOFIE and OF. */
static bool survey_overflow_bits(unsigned counter)
{
    const fwperf_word_t enables = FWPERF_CSR_SET(FWPERF_CSR_MIE, FWPERF_RISCV_MIP_LCOFIP);
    const bool interrupt = FWPERF_CSR_SWAP(FWPERF_CSR_MIE, enables) & FWPERF_RISCV_MIP_LCOFIP;
    const bool flag =
        interrupt &&
        (fwperf_riscv_swap_selector(counter, true,
                                    fwperf_riscv_swap_selector(counter, true, FWPERF_RISCV_OF)) &
         FWPERF_RISCV_OF);

    return !fwperf_riscv_trapped() && flag;
}

/* Saves a word of a selector for deinit, if there is room. No saved word is 0. */
static __attribute__((noinline)) void survey_save(fwperf_family_t *family, uint32_t *saved,
                                                  uint32_t bit, fwperf_word_t word)
{
    for (unsigned index = 0; word && index < FWPERF_RISCV_FOUND_WORDS; index++) {
        if (!family->found_words[index]) {
            family->found_words[index] = word;
            *saved |= bit;
            return;
        }
    }
}

/*
 * Takes a counter if it exists or has been declared, and leaves it counting nothing and asking for
 * no interrupt. An absent one traps or is hardwired to zero.
 */
static __attribute__((noinline)) void survey_counter(fwperf_port_t *port, unsigned counter,
                                                     bool probing)
{
    fwperf_pmu_info_t *info = &port->info;
    fwperf_family_t *family = &port->family;
    const uint32_t bit = FWPERF_PMU_BIT(counter);
    unsigned width = info->event_width;

    if (probing) {
        /* Until a counter has been found. */
        if (!width &&
            (family->sscofpmf || (!family->scounteren && survey_overflow_bits(counter)))) {
            family->sscofpmf = true;
            info->features |= FWPERF_PMU_HAS_OVERFLOW | FWPERF_PMU_HAS_FILTER;
        }
        width = survey_width(counter);
        if (width < SURVEY_LEAST_WIDTH) {
            return;
        }
    }
    if (fwperf_riscv_numbered(port)) {
        family->hardwired |= bit;
    } else {
        const bool both = family->sscofpmf;
        const uint64_t idle = both ? FWPERF_RISCV_OF : 0;
        const uint64_t found = fwperf_riscv_swap_selector(counter, both, idle);
        const uint64_t held = fwperf_riscv_swap_selector(counter, both, idle);

        if (probing && fwperf_riscv_trapped()) {
            return;
        }
        family->hardwired |= FWPERF_RAW(held) ? bit : 0;
        for (unsigned word = 0; word < FWPERF_RISCV_SELECTOR_WORDS; word++) {
            survey_save(family, &family->found_selected[word], bit,
                        (fwperf_word_t)(found >> 32 * word));
        }
    }
    info->counters |= bit;
    /* All are used at the narrowest width, at which a wider one would raise no flag. */
    if (info->event_width && width != info->event_width) {
        info->features &= ~(uint32_t)FWPERF_PMU_HAS_OVERFLOW;
    }
    if (!info->event_width || width < info->event_width) {
        info->event_width = (uint8_t)width;
    }
}

static bool survey_declares_inhibits(const fwperf_pmu_info_t *info)
{
    return !FWPERF_RISCV_USER &&
           ((info->features & FWPERF_PMU_HAS_ENABLE) ||
            (info->counters && (info->cpu->flags & FWPERF_CPU_MCOUNTINHIBIT)));
}

void fwperf_riscv_survey(fwperf_port_t *port, const fwperf_pmu_config_t *config,
                         fwperf_riscv_guard_t *guard)
{
    fwperf_pmu_info_t *info = &port->info;
    fwperf_family_t *family = &port->family;
    const bool guarded = fwperf_riscv_guarded(guard);
    const uint32_t possible = (guarded ? UINT32_MAX : info->counters) &
                              (FWPERF_EVENT_COUNTERS ? FWPERF_RISCV_PROGRAMMABLE : 0);
    const uint32_t candidates = possible & ~port->reserved;

    info->kind = FWPERF_PMU_RISCV;
    if (!FWPERF_RISCV_USER && (guarded || !info->cpu)) {
        survey_identify(port, fwperf_riscv_probes(config));
    }
    family->mcountinhibit =
        guarded ? FWPERF_RISCV_EXISTS(FWPERF_CSR_MCOUNTINHIBIT) : survey_declares_inhibits(info);
    if (family->mcountinhibit) {
        family->found_stopped = (uint32_t)FWPERF_CSR_SET(FWPERF_CSR_MCOUNTINHIBIT, candidates);
    }
    /* A reserved counter cannot be tried: its owner's word is taken for it. */
    info->counters |= possible & port->reserved;
    for (unsigned counter = FWPERF_RISCV_FIRST_EVENT; counter < FWPERF_RISCV_COUNTERS; counter++) {
        if (candidates >> counter & 1) {
            fwperf_riscv_guard_yield(guard);
            survey_counter(port, counter, guarded);
        }
    }

    const uint32_t own = candidates & info->counters;
    info->event_counters = info->counters & FWPERF_RISCV_PROGRAMMABLE;
    info->event_width = info->event_width ? info->event_width : 64;
    if (family->mcountinhibit) {
        (void)FWPERF_CSR_CLEAR(FWPERF_CSR_MCOUNTINHIBIT,
                               candidates & ~own & ~family->found_stopped);
        /* The register may be there, and hardwired to zero. */
        if (!own || (own & FWPERF_CSR_READ(FWPERF_CSR_MCOUNTINHIBIT))) {
            info->features |= FWPERF_PMU_HAS_ENABLE;
        }
    }
    if (fwperf_riscv_owns_interrupt(port)) {
        (void)FWPERF_CSR_CLEAR(FWPERF_CSR_MIP, FWPERF_RISCV_MIP_LCOFIP);
    }
}

void fwperf_riscv_start_fixed(fwperf_port_t *port)
{
    const uint32_t fixed = FWPERF_RISCV_FIXED | port->family.hardwired;

    if (FWPERF_RISCV_ESP32) {
        fwperf_esp32_start(port);
    }
    if (port->family.mcountinhibit) {
        (void)FWPERF_CSR_CLEAR(FWPERF_CSR_MCOUNTINHIBIT,
                               port->info.counters & fixed & ~port->reserved);
    }
}

void fwperf_riscv_release(fwperf_port_t *port)
{
    const fwperf_family_t *family = &port->family;
    const uint32_t own = port->info.counters & ~port->reserved;
    const fwperf_word_t *next = family->found_words;

    (void)fwperf_family_set_interrupts(port, fwperf_riscv_own_events()->armed, false);
    for (FWPERF_RISCV_EACH(counter,
                           fwperf_riscv_numbered(port) ? 0 : own & FWPERF_RISCV_PROGRAMMABLE)) {
        uint64_t found = family->found_selected[0] >> counter & 1 ? *next++ : 0;

        if (FWPERF_SPLIT_COUNTERS &&
            (family->found_selected[FWPERF_RISCV_SELECTOR_WORDS - 1] >> counter & 1)) {
            found |= (uint64_t)*next++ << 32;
        }
        (void)fwperf_riscv_select(port, counter, 0);
        (void)fwperf_riscv_swap_selector(counter, family->sscofpmf, found);
    }
    if (FWPERF_RISCV_ESP32) {
        fwperf_esp32_release(port);
    }
    if (family->mcountinhibit) {
        FWPERF_RISCV_ASSIGN(FWPERF_CSR_MCOUNTINHIBIT, own, family->found_stopped);
    }
    fwperf_zero(fwperf_riscv_own_events(), sizeof(fwperf_riscv_events_t));
    fwperf_zero(&fwperf_riscv_layers[fwperf_core_index()], sizeof(fwperf_riscv_layer_t));
}

#endif
