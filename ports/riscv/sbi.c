/* SPDX-License-Identifier: Apache-2.0 */
/*
 * S-mode: the SBI's PMU extension programs, starts and stops the counters, and they are read
 * directly. It clears an overflow only by stopping the counter, so flags are not offered.
 */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT_RISCV && FWPERF_RISCV_SBI

#include "riscv.h"

enum {
    SBI_BASE = 0x10,
    SBI_BASE_PROBE_EXTENSION = 3,
    SBI_BASE_MVENDORID = 4,
    SBI_BASE_MARCHID = 5,
    SBI_BASE_MIMPID = 6,

    SBI_PMU = 0x504D55,
    SBI_PMU_NUM_COUNTERS = 0,
    SBI_PMU_GET_INFO = 1,
    SBI_PMU_CONFIG_MATCHING = 2,
    SBI_PMU_START = 3,
    SBI_PMU_STOP = 4,

    SBI_ERR_ALREADY_STARTED = -7,
    SBI_ERR_ALREADY_STOPPED = -8,

    SBI_CONFIG_VUINH = 1 << 3,
    SBI_CONFIG_VSINH = 1 << 4,
    SBI_CONFIG_UINH = 1 << 5,
    SBI_CONFIG_SINH = 1 << 6,
    SBI_CONFIG_MINH = 1 << 7,
    SBI_START_SET_VALUE = 1 << 0,
    SBI_STOP_RESET = 1 << 0,

    SBI_INFO_CSR_MASK = 0xFFF,
    SBI_INFO_WIDTH_SHIFT = 12,
    SBI_INFO_WIDTH_MASK = 0x3F,

    /* The first carries 48 bits of a raw code, and the second, since SBI 3.0, all of them. */
    SBI_EVENT_RAW = 0x20000,
    SBI_EVENT_RAW_V2 = 0x30000,
    SBI_EVENT_RAW_BITS = 48
};

#define SBI_INFO_FIRMWARE (~((fwperf_word_t)-1 >> 1))

/* A call with at most one argument. Gives 0 if it fails. */
static fwperf_word_t sbi_ask(fwperf_word_t extension, fwperf_word_t function,
                             fwperf_word_t argument)
{
    fwperf_word_t arguments[6];
    fwperf_word_t value;

    fwperf_zero(arguments, sizeof arguments);
    arguments[0] = argument;
    return fwperf_riscv_ecall(extension, function, arguments, &value) == 0 ? value : 0;
}

/* A call on one counter. `wide` follows the flags, or in a configuration the event's index. */
static long sbi_command(const fwperf_port_t *port, fwperf_word_t function, unsigned counter,
                        fwperf_word_t flags, fwperf_word_t event, uint64_t wide)
{
    const bool configuring = function == SBI_PMU_CONFIG_MATCHING;
    const unsigned place = configuring ? 4 : 3;
    fwperf_word_t arguments[6];
    fwperf_word_t chosen;

    fwperf_zero(arguments, sizeof arguments);
    arguments[0] = port->family.index[counter];
    arguments[1] = 1;
    arguments[2] = flags;
    arguments[3] = event;
    arguments[place] = (fwperf_word_t)wide;
    arguments[place + 1] = FWPERF_SPLIT_COUNTERS ? (fwperf_word_t)(wide >> 32) : 0;

    const long err = fwperf_riscv_ecall(SBI_PMU, function, arguments, &chosen);
    /* For cycles and instructions, OpenSBI may answer with a fixed counter that was not asked for.
     */
    return err == 0 && configuring && chosen != arguments[0] ? 1 : err;
}

static bool sbi_start(const fwperf_port_t *port, unsigned counter, bool set, uint64_t value)
{
    const long err =
        sbi_command(port, SBI_PMU_START, counter, set ? SBI_START_SET_VALUE : 0, 0, value);
    return err == 0 || (err == SBI_ERR_ALREADY_STARTED && !set);
}

static bool sbi_stop(const fwperf_port_t *port, unsigned counter, fwperf_word_t flags)
{
    const long err = sbi_command(port, SBI_PMU_STOP, counter, flags, 0, 0);
    return err == 0 || err == SBI_ERR_ALREADY_STOPPED;
}

/* The firmware's own meaning of a portable event comes first, and then the catalogue's. */
static bool sbi_claim(const fwperf_port_t *port, unsigned counter, fwperf_event_t event)
{
    const fwperf_word_t flags =
        (event & FWPERF_USER_ONLY ? SBI_CONFIG_MINH | SBI_CONFIG_SINH | SBI_CONFIG_VSINH : 0) |
        (event & FWPERF_KERNEL_ONLY ? SBI_CONFIG_UINH | SBI_CONFIG_VUINH : 0);
    const uint32_t index = fwperf_event_sbi_index(event);
    uint64_t code;

    if (index && sbi_command(port, SBI_PMU_CONFIG_MATCHING, counter, flags, index, 0) == 0) {
        return true;
    }
    return fwperf_cpu_resolve(port->info.cpu, event, &code) &&
           sbi_command(port, SBI_PMU_CONFIG_MATCHING, counter, flags,
                       code >> SBI_EVENT_RAW_BITS ? SBI_EVENT_RAW_V2 : SBI_EVENT_RAW, code) == 0;
}

/* Under the guard: how many of a counter's bits its CSRs let S-mode read. */
static unsigned sbi_readable_width(unsigned counter)
{
    (void)fwperf_riscv_read_counter(counter, false);
    if (fwperf_riscv_trapped()) {
        return 0;
    }
    (void)fwperf_riscv_read_counter(counter, true);
    return fwperf_riscv_trapped() ? 32 : 64;
}

static void sbi_list_counters(fwperf_port_t *port, uint32_t allowed, fwperf_riscv_guard_t *guard)
{
    fwperf_pmu_info_t *info = &port->info;
    const fwperf_word_t count = sbi_ask(SBI_PMU, SBI_PMU_NUM_COUNTERS, 0);

    info->event_width = info->event_width ? info->event_width : 64;
    for (unsigned index = 0; index < count && index <= UINT8_MAX; index++) {
        fwperf_riscv_guard_yield(guard);
        const fwperf_word_t about = sbi_ask(SBI_PMU, SBI_PMU_GET_INFO, index);
        const unsigned counter = (unsigned)(about & SBI_INFO_CSR_MASK) - FWPERF_CSR_CYCLE;
        if ((about & SBI_INFO_FIRMWARE) || counter >= FWPERF_RISCV_COUNTERS) {
            continue;
        }
        const uint32_t bit = FWPERF_PMU_BIT(counter) & allowed;
        const unsigned readable =
            guard->borrowed && (bit & ~port->reserved) ? sbi_readable_width(counter) : 64;
        if (!bit || !readable) {
            continue;
        }
        port->family.index[counter] = (uint8_t)index;
        port->family.managed |= bit;

        const unsigned told = (about >> SBI_INFO_WIDTH_SHIFT & SBI_INFO_WIDTH_MASK) + 1;
        const uint8_t width = (uint8_t)(told < readable ? told : readable);
        uint8_t *narrowest = bit & FWPERF_RISCV_FIXED ? &info->cycle_width : &info->event_width;
        *narrowest = width < *narrowest ? width : *narrowest;
    }
}

void fwperf_riscv_survey(fwperf_port_t *port, const fwperf_pmu_config_t *config,
                         fwperf_riscv_guard_t *guard)
{
    fwperf_pmu_info_t *info = &port->info;
    const bool extension = sbi_ask(SBI_BASE, SBI_BASE_PROBE_EXTENSION, SBI_PMU) != 0;

    info->kind = FWPERF_PMU_SBI;
    fwperf_riscv_identify(port, sbi_ask(SBI_BASE, SBI_BASE_MVENDORID, 0),
                          sbi_ask(SBI_BASE, SBI_BASE_MARCHID, 0),
                          sbi_ask(SBI_BASE, SBI_BASE_MIMPID, 0));
    if (extension) {
        sbi_list_counters(port, config->counters ? info->counters : ~FWPERF_RISCV_TIME, guard);
    }
    /* Even the fixed counters trap, unless the firmware has granted them. */
    info->counters &= guard->borrowed || config->counters ? FWPERF_RISCV_FIXED : 0;
    info->counters |= port->family.managed;
    info->event_counters = info->counters & FWPERF_RISCV_PROGRAMMABLE;
    info->features &= FWPERF_PMU_HAS_GRANT;
    info->features |= extension ? FWPERF_PMU_HAS_ENABLE : 0;
    /* Without Sscofpmf, the firmware ignores a filter and does not say so. */
    info->features |= port->family.sscofpmf ? FWPERF_PMU_HAS_FILTER : 0;

    for (FWPERF_RISCV_EACH(counter, port->family.managed & FWPERF_RISCV_FIXED & ~port->reserved)) {
        port->family.found_stopped |= fwperf_riscv_moves(counter) ? 0 : FWPERF_PMU_BIT(counter);
    }
}

/* Starts a counter, from the value that it was given while it stood still. */
static bool sbi_run(fwperf_port_t *port, unsigned counter)
{
    fwperf_family_t *family = &port->family;
    const uint32_t bit = FWPERF_PMU_BIT(counter);
    const bool fixed = bit & FWPERF_RISCV_FIXED;
    const bool preset = family->preset & bit;

    if (fixed && !preset && fwperf_riscv_moves(counter)) {
        return true;
    }
    /* An event counter starts when it is given an event. */
    if (!fixed && !(family->selects & bit)) {
        return true;
    }
    if (!(family->managed & bit)) {
        return false;
    }
    family->preset &= ~bit;
    /* Claiming a fixed counter may put a filter on it for its other users, so that comes last. */
    return sbi_start(port, counter, preset, family->value[counter]) ||
           (fixed && sbi_claim(port, counter, fwperf_riscv_fixed_event(counter)) &&
            sbi_start(port, counter, preset, family->value[counter]));
}

int fwperf_family_set_enabled(fwperf_port_t *port, uint32_t counters, bool on)
{
    fwperf_family_t *family = &port->family;

    if (!on && (counters & ~family->managed)) {
        return FWPERF_ERR_NO_FEATURE;
    }
    for (FWPERF_RISCV_EACH(counter, counters)) {
        const uint32_t bit = FWPERF_PMU_BIT(counter);
        const bool held = (family->selects | FWPERF_RISCV_FIXED) & bit;
        if (on ? !sbi_run(port, counter) : held && !sbi_stop(port, counter, 0)) {
            return FWPERF_ERR_DENIED;
        }
        family->enabled = on ? family->enabled | bit : family->enabled & ~bit;
    }
    return 0;
}

void fwperf_riscv_start_fixed(fwperf_port_t *port)
{
    for (FWPERF_RISCV_EACH(counter, port->info.counters & FWPERF_RISCV_FIXED & ~port->reserved)) {
        (void)fwperf_family_set_enabled(port, FWPERF_PMU_BIT(counter), true);
    }
}

/* Until it is reset, the firmware keeps a stopped counter and its event from other users. */
void fwperf_port_vacate(fwperf_port_t *port, uint32_t counters)
{
    for (FWPERF_RISCV_EACH(counter, counters & port->family.selects)) {
        (void)sbi_stop(port, counter, SBI_STOP_RESET);
    }
    port->family.selects &= ~counters;
}

void fwperf_riscv_release(fwperf_port_t *port)
{
    fwperf_port_vacate(port, UINT32_MAX);
    fwperf_riscv_start_fixed(port);
    (void)fwperf_family_set_enabled(port, port->family.found_stopped, false);
}

/*
 * The firmware tells what a counter can count only by giving it the event. A counter that is in
 * use is spared that, and is taken to be like those that were tried.
 */
int fwperf_family_counters_for(const fwperf_port_t *port, fwperf_event_t event, uint32_t *counters)
{
    const fwperf_family_t *family = &port->family;
    const uint32_t busy =
        port->info.event_counters & (port->reserved | (family->selects & family->enabled));
    const uint32_t idle = port->info.event_counters & ~busy;
    uint32_t found = 0;

    if (port->info.event_counters && fwperf_riscv_lacks_filter(port, event)) {
        return FWPERF_ERR_NO_FILTER;
    }
    for (FWPERF_RISCV_EACH(counter, idle)) {
        const bool held = family->selects & FWPERF_PMU_BIT(counter);
        if (held) {
            (void)sbi_stop(port, counter, SBI_STOP_RESET);
        }
        if (sbi_claim(port, counter, event)) {
            (void)sbi_stop(port, counter, SBI_STOP_RESET);
            found |= FWPERF_PMU_BIT(counter);
        }
        if (held) {
            (void)sbi_claim(port, counter, family->event[counter]);
        }
    }
    found |= found || !idle ? busy : 0;
    for (FWPERF_RISCV_EACH(counter, busy & family->selects)) {
        found |= family->event[counter] == event ? FWPERF_PMU_BIT(counter) : 0;
    }
    found |= fwperf_riscv_fixed_for(port, event);
    if (!found && event != FWPERF_CYCLES && port->info.event_counters) {
        return FWPERF_ERR_NO_EVENT;
    }
    *counters = found;
    return 0;
}

int fwperf_family_configure(fwperf_port_t *port, unsigned counter, fwperf_event_t event)
{
    fwperf_family_t *family = &port->family;
    const uint32_t bit = FWPERF_PMU_BIT(counter);
    const bool held = family->selects & bit;

    if (fwperf_riscv_lacks_filter(port, event)) {
        return FWPERF_ERR_NO_FILTER;
    }
    if (bit & FWPERF_RISCV_FIXED) {
        return fwperf_riscv_fixed_for(port, event) == bit ? 0 : FWPERF_ERR_NO_EVENT;
    }
    if (held) {
        (void)sbi_stop(port, counter, SBI_STOP_RESET);
    }
    const bool accepted = sbi_claim(port, counter, event);
    if (accepted) {
        family->event[counter] = event;
        family->selects |= bit;
    } else if (held && !sbi_claim(port, counter, family->event[counter])) {
        family->selects &= ~bit;
    }
    if (family->enabled & bit) {
        (void)sbi_run(port, counter);
    }
    return accepted ? 0 : FWPERF_ERR_NO_EVENT;
}

/* Selectors are the firmware's secret, so an event that the catalogue has no code for stays
 * portable. */
int fwperf_family_event(const fwperf_port_t *port, unsigned counter, fwperf_event_t *event)
{
    const fwperf_event_t given = port->family.event[counter];
    uint64_t code;

    if (FWPERF_PMU_BIT(counter) & FWPERF_RISCV_FIXED) {
        *event = fwperf_riscv_fixed_event(counter);
    } else {
        *event = fwperf_cpu_resolve(port->info.cpu, given, &code)
                     ? code | (given & FWPERF_MODIFIERS)
                     : given;
    }
    return 0;
}

uint64_t fwperf_family_read(fwperf_port_t *port, unsigned counter)
{
    const bool preset = port->family.preset & FWPERF_PMU_BIT(counter);
    return fwperf_riscv_trim(fwperf_riscv_width(port, counter),
                             preset ? port->family.value[counter]
                                    : fwperf_riscv_read(port, counter));
}

/* The firmware sets a value only as it starts a counter. */
int fwperf_family_write(fwperf_port_t *port, unsigned counter, uint64_t value)
{
    const uint32_t bit = FWPERF_PMU_BIT(counter);
    const bool running = port->family.enabled & bit;
    const int err = fwperf_family_set_enabled(port, bit, false);

    if (err) {
        return err;
    }
    port->family.value[counter] = fwperf_riscv_trim(fwperf_riscv_width(port, counter), value);
    port->family.preset |= bit;
    return running ? fwperf_family_set_enabled(port, bit, true) : 0;
}

bool fwperf_port_counting(const fwperf_port_t *port, uint32_t counters)
{
    return !(counters & ~FWPERF_RISCV_FIXED & ~(port->family.enabled & port->family.selects)) &&
           (!(counters & FWPERF_RISCV_CYCLE) || fwperf_riscv_moves(FWPERF_PMU_CYCLE_COUNTER));
}

fwperf_reason_t fwperf_port_check(fwperf_port_t *port)
{
    return fwperf_port_counting(port, port->family.fixed | port->family.attached)
               ? FWPERF_REASON_NONE
               : FWPERF_REASON_STOPPED;
}

void fwperf_riscv_watch(fwperf_port_t *port, uint32_t counters, unsigned last)
{
    (void)last;
    port->family.attached = counters;
}

uint32_t fwperf_port_take_wraps(fwperf_port_t *port)
{
    (void)port;
    return 0;
}

uint32_t fwperf_family_overflows(const fwperf_port_t *port)
{
    (void)port;
    return 0;
}

void fwperf_family_clear_overflows(fwperf_port_t *port, uint32_t counters)
{
    (void)port;
    (void)counters;
}

int fwperf_family_set_interrupts(fwperf_port_t *port, uint32_t counters, bool on)
{
    (void)port;
    (void)counters;
    (void)on;
    return FWPERF_ERR_NO_FEATURE;
}

#endif
