/* SPDX-License-Identifier: Apache-2.0 */
/* The self-test's checks of each counter: known counts, its width, its wrap and its chain. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "selftest.h"

/*
 * A count is that of a run of twice this many steps less that of a run of this many, so that the
 * reads and the loop's ends cancel. Each run is the least of a few, so that cold caches do too.
 */
#define TRIAL_STEPS 256U
#define TRIAL_RUNS 3U

/* Cores fuse instructions, and may count a speculative access or branch. */
#define TRIAL_TIGHT 32U
#define TRIAL_LOOSE 8U

/* No core takes less than half a cycle over an iteration. Uncached flash takes a few hundred. */
#define TRIAL_FEWEST_CYCLES (TRIAL_STEPS / 2)
#define TRIAL_MOST_CYCLES (TRIAL_STEPS * 10000U)

/* A free-running event must not reach the wrap before the preloading is over. */
#define TRIAL_WRAP_MARGIN(driver) ((driver) == FWPERF_CHECK_INCREMENT ? 2U : 2000U)

#define TRIAL_MIN_WIDTH 16U
#define TRIAL_FLAG_POLLS 100U
#define TRIAL_MINSTRET 2U
#define TRIAL_COUNTERS 32U

/* Arm's software increment, and on RISC-V no event. */
#define TRIAL_IDLE_EVENT FWPERF_RAW(0)

/* Vendors number their events from 1, or give each a bit. */
#define TRIAL_NUMBERED_CODES 32U
#define TRIAL_LAST_CODE 0x10000U
#define TRIAL_MIXED_STEPS 16U

#define TRIAL_RESERVE "add the counter to config.pmu.reserved"

static const fwperf_advice_t trial_still = {
    "this counter does not count, or something else has stopped it",
    FWPERF_BY_FAMILY(
        "add it to config.pmu.reserved; if no counter counts, check the PMU's clock and power",
        "add it to config.pmu.reserved, and check that nothing clears DEMCR.TRCENA",
        "add it to config.pmu.reserved, and check that nothing sets its bit of mcountinhibit")};

static const char *const trial_dead_cure = FWPERF_BY_FAMILY(
    "enable the debug logic's clock and power, and non-invasive debug (NIDEN); "
    "some emulators and FPGA builds have no counters",
    "enable the debug logic's clock and power, and allow non-invasive debug in the part's "
    "security settings; some emulators have no DWT",
    "clear mcountinhibit in M-mode; where mtvec is fixed, declare config.pmu.counters with "
    "FWPERF_PMU_HAS_ENABLE; some FPGA builds tie the counters to zero");

static const fwperf_advice_t trial_absent_event = {
    "the counter works, but this core does not implement the event",
    "leave the event out, or give config.pmu.cpu a core that lacks it"};

static const fwperf_advice_t trial_wrong_count = {
    "the code means another event on this core, or a debugger or other software uses the counter",
    "name the right core in config.pmu.cpu, or add the counter to config.pmu.reserved"};

static const fwperf_advice_t trial_wrong_clock = {
    "the cycle counter runs on another clock than the core, or other software writes it",
    "leave it to count undisturbed, or add it to config.pmu.reserved and count cycles on an event "
    "counter, if there is one"};

static const fwperf_advice_t trial_narrow = {
    "the counter does not hold what is written: it is narrower than was found, or read-only",
    FWPERF_PORT_RISCV ? "correct config.pmu.event_width, or " TRIAL_RESERVE : TRIAL_RESERVE};

static const fwperf_advice_t trial_no_wrap = {
    "the counter sticks at its top, or does not carry into its upper half",
    "add it to config.pmu.reserved: long counts and samples from it may be wrong"};

static const fwperf_advice_t trial_no_flag = {
    "the counter wrapped without setting its flag: it is wider than was found, or has no flag",
    FWPERF_PORT_RISCV ? "correct config.pmu.event_width and .features, or " TRIAL_RESERVE
                      : TRIAL_RESERVE};

static const fwperf_advice_t trial_no_carry = {
    "the odd counter does not count the wraps of the even one",
    "add the odd counter to config.pmu.reserved, so that the two are never chained"};

static const fwperf_advice_t trial_nothing = {
    "no counter is both present and free, so nothing was confirmed",
    FWPERF_PORT_RISCV ? "reserve fewer counters, or declare those that exist in "
                        "config.pmu.counters; an ESP32-C2, C3, C6 or H2 needs FWPERF_RISCV_ESP32"
                      : "reserve fewer counters"};

static uint64_t trial_mask(const fwperf_trial_t *trial, unsigned counter)
{
    const bool fixed = !(trial->info->event_counters & FWPERF_PMU_BIT(counter));
    return UINT64_MAX >> (64U - (fixed ? trial->info->cycle_width : trial->info->event_width));
}

static uint64_t trial_read(unsigned counter)
{
    uint64_t value = 0;
    (void)fwperf_pmu_read(counter, &value);
    return value;
}

/* Makes the event of `check` happen at least `steps` times. */
static FWPERF_NOINLINE void trial_work(unsigned counter, fwperf_check_t check, uint32_t steps)
{
    if (check != FWPERF_CHECK_INCREMENT) {
        fwperf_port_kernel(steps);
        return;
    }
    while (steps--) {
        (void)fwperf_pmu_increment(FWPERF_PMU_BIT(counter));
    }
}

static uint64_t trial_run(const fwperf_trial_t *trial, unsigned counter, fwperf_check_t check,
                          uint32_t steps)
{
    uint64_t least = UINT64_MAX;

    for (unsigned run = 0; run < TRIAL_RUNS; run++) {
        const fwperf_irq_t irq = fwperf_port_mask();
        const uint64_t before = trial_read(counter);
        trial_work(counter, check, steps);
        const uint64_t after = trial_read(counter);
        fwperf_port_unmask(irq);

        const uint64_t count = (after - before) & trial_mask(trial, counter);
        least = count < least ? count : least;
    }
    return least;
}

static uint64_t trial_count(const fwperf_trial_t *trial, unsigned counter, fwperf_check_t check)
{
    const uint64_t once = trial_run(trial, counter, check, TRIAL_STEPS);
    const uint64_t twice = trial_run(trial, counter, check, 2 * TRIAL_STEPS);
    /* A little less is noise on an event that the kernel lacks. Much less is a lap. */
    return once - twice < TRIAL_STEPS ? 0 : (twice - once) & trial_mask(trial, counter);
}

static bool trial_is_plausible(uint64_t cycles)
{
    return cycles >= TRIAL_FEWEST_CYCLES && cycles <= TRIAL_MOST_CYCLES;
}

/* Tells of counters that fwperf_init found unusable. It is no fault to lack or reserve them. */
static void trial_unusable(fwperf_trial_t *trial, fwperf_check_t check, fwperf_reason_t reason)
{
    fwperf_advice_t advice = {fwperf_strreason(reason), NULL};

    switch (reason) {
    case FWPERF_REASON_DEAD:
        advice.cure = trial_dead_cure;
        break;
    case FWPERF_REASON_SECURE:
        advice.cure = "have the secure firmware allow counting, or run in Non-secure state";
        break;
    case FWPERF_REASON_HYPERVISOR:
        advice.cure = "have the hypervisor give this guest counters";
        break;
    case FWPERF_REASON_SBI:
        advice.cure = "use SBI firmware with the PMU extension, and a pmu node in its device tree";
        break;
    default:
        fwperf_trial_skip(trial, check,
                          reason == FWPERF_REASON_RESERVED ? "reserved" : "absent from this core");
        return;
    }
    fwperf_trial_note(trial, check, FWPERF_NO_COUNTER, 1, 0, &advice);
}

/* Gives the kernel's cycles, or 0 if they are not known exactly. */
static uint64_t trial_cycle_counter(fwperf_trial_t *trial)
{
    const unsigned counter = FWPERF_PMU_CYCLE_COUNTER;
    const fwperf_reason_t reason = (fwperf_reason_t)trial->info->cycle_reason;

    if (reason >= FWPERF_REASON_NO_EVENT) {
        trial_unusable(trial, FWPERF_CHECK_CYCLE_COUNTER, reason);
        return 0;
    }
    const uint64_t cycles = trial_count(trial, counter, FWPERF_CHECK_CYCLES) *
                            (reason == FWPERF_REASON_DIVIDED ? FWPERF_DIVIDER : 1);
    /* SysTick may run on a slower clock than the core. */
    const bool good = trial_is_plausible(cycles) || (reason == FWPERF_REASON_SYSTICK && cycles);
    const fwperf_advice_t *advice = cycles ? &trial_wrong_clock : &trial_still;

    fwperf_trial_note(trial, FWPERF_CHECK_CYCLE_COUNTER, counter,
                      good ? cycles : TRIAL_FEWEST_CYCLES, cycles, good ? NULL : advice);
    return good && !reason ? cycles : 0;
}

/* Starts a counter on the first of `events` that it can count. */
static bool trial_start_any(unsigned counter, const fwperf_event_t *events, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        uint32_t counters;
        if (fwperf_pmu_counters_for(events[index], &counters) == 0 &&
            (counters & FWPERF_PMU_BIT(counter)) &&
            fwperf_pmu_configure(counter, events[index]) == 0) {
            return fwperf_pmu_enable(FWPERF_PMU_BIT(counter)) == 0;
        }
    }
    return false;
}

/* What a counter counts in the kernel, and in the calls, products and quotients that it lacks. */
static uint64_t trial_mixed_count(const fwperf_trial_t *trial, unsigned counter)
{
    const uint64_t before = trial_read(counter);
    volatile uint32_t operand = UINT32_MAX / 3;

    operand = operand * operand / (operand >> 16);
    operand = (uint32_t)((uint64_t)operand * operand >> 32);
    trial_work(counter, FWPERF_CHECK_EVENT_COUNTERS, TRIAL_MIXED_STEPS);
    return (trial_read(counter) - before) & trial_mask(trial, counter);
}

/* Starts a counter on the first raw code that makes it count, whatever that code means. */
static bool trial_start_unknown(const fwperf_trial_t *trial, unsigned counter)
{
    for (uint32_t code = 1; code <= TRIAL_LAST_CODE;
         code += code < TRIAL_NUMBERED_CODES ? 1 : code) {
        const fwperf_event_t event = FWPERF_RAW(code);
        if (trial_start_any(counter, &event, 1) && trial_mixed_count(trial, counter)) {
            return true;
        }
    }
    return false;
}

static bool trial_start(const fwperf_trial_t *trial, unsigned counter, fwperf_check_t check)
{
    static const fwperf_event_t loads[] = {FWPERF_PORT_LOAD_EVENTS};
    static const fwperf_event_t stores[] = {FWPERF_PORT_STORE_EVENTS};
    fwperf_event_t event = FWPERF_BRANCHES;

    switch (check) {
    case FWPERF_CHECK_EVENT_COUNTERS:
        return FWPERF_PORT_RISCV && trial_start_unknown(trial, counter);
    case FWPERF_CHECK_LOADS:
        return trial_start_any(counter, loads, sizeof loads / sizeof loads[0]);
    case FWPERF_CHECK_STORES:
        return trial_start_any(counter, stores, sizeof stores / sizeof stores[0]);
    case FWPERF_CHECK_INCREMENT:
        return (trial->info->features & FWPERF_PMU_HAS_INCREMENT) &&
               fwperf_pmu_configure(counter, TRIAL_IDLE_EVENT) == 0 &&
               fwperf_pmu_enable(FWPERF_PMU_BIT(counter)) == 0;
    case FWPERF_CHECK_INSTRUCTIONS:
        event = FWPERF_INSTRUCTIONS;
        break;
    case FWPERF_CHECK_CYCLES:
        event = FWPERF_CYCLES;
        break;
    default:
        break;
    }
    return trial_start_any(counter, &event, 1);
}

/* Checks a running counter against the known count. `works` if it has passed another such check. */
static bool trial_known_count(fwperf_trial_t *trial, unsigned counter, fwperf_check_t check,
                              uint64_t cycles, bool works)
{
    static const uint8_t in_a_step[FWPERF_CHECK_COUNT] = {
        [FWPERF_CHECK_INCREMENT] = 1,
        [FWPERF_CHECK_INSTRUCTIONS] = FWPERF_KERNEL_INSTRUCTIONS,
        [FWPERF_CHECK_LOADS] = FWPERF_KERNEL_LOADS,
        [FWPERF_CHECK_STORES] = FWPERF_KERNEL_STORES,
        [FWPERF_CHECK_BRANCHES] = FWPERF_KERNEL_BRANCHES};
    const uint64_t got = trial_count(trial, counter, check);
    uint64_t expected = in_a_step[check] * TRIAL_STEPS;
    uint64_t slack = expected / (check == FWPERF_CHECK_INSTRUCTIONS ? TRIAL_TIGHT : TRIAL_LOOSE);

    if (check == FWPERF_CHECK_INCREMENT) {
        slack = 0;
    } else if (check == FWPERF_CHECK_CYCLES) {
        /* The two counters time different runs, and a narrow one may lap in a slow run. */
        expected = cycles ? cycles : trial_is_plausible(got) ? got : TRIAL_FEWEST_CYCLES;
        slack = cycles / TRIAL_LOOSE;
    }
    const bool good = got && ((got - expected + slack) & trial_mask(trial, counter)) <= 2 * slack;
    const fwperf_advice_t *silent = works ? &trial_absent_event : &trial_still;

    fwperf_trial_note(trial, check, counter, expected, got,
                      good          ? NULL
                      : got > slack ? &trial_wrong_count
                                    : silent);
    return good;
}

void fwperf_trial_park(unsigned counter)
{
    const uint32_t bit = FWPERF_PMU_BIT(counter);

    /* Each of these fails harmlessly where the PMU lacks it. */
    (void)fwperf_pmu_disable_interrupts(bit);
    (void)fwperf_pmu_disable(bit);
    (void)fwperf_pmu_configure(counter, TRIAL_IDLE_EVENT);
    (void)fwperf_pmu_clear_overflows(bit);
}

void fwperf_trial_preload(const fwperf_trial_t *trial, unsigned counter, fwperf_check_t driver)
{
    (void)trial_start(trial, counter, driver);
    (void)fwperf_pmu_write(counter, trial_mask(trial, counter) - TRIAL_WRAP_MARGIN(driver));
    (void)fwperf_pmu_clear_overflows(FWPERF_PMU_BIT(counter));
}

uint64_t fwperf_trial_drive(unsigned counter, fwperf_check_t driver)
{
    trial_work(counter, driver, 2 * TRIAL_WRAP_MARGIN(driver));
    return trial_read(counter);
}

/* The counter may run: a quarter of its range is more than it can count between write and read. */
static bool trial_width(fwperf_trial_t *trial, unsigned counter)
{
    const uint64_t mask = trial_mask(trial, counter);
    const uint64_t written = mask - mask / 4;
    const fwperf_irq_t irq = fwperf_port_mask();
    const int err = fwperf_pmu_write(counter, written);
    const uint64_t got = trial_read(counter);
    fwperf_port_unmask(irq);

    if (!err) {
        fwperf_trial_note(trial, FWPERF_CHECK_WIDTH, counter, written, got,
                          got >= written ? NULL : &trial_narrow);
    }
    return !err && got >= written;
}

static void trial_wrap(fwperf_trial_t *trial, unsigned counter, fwperf_check_t driver)
{
    const uint32_t bit = FWPERF_PMU_BIT(counter);
    const bool has_flag = trial->info->features & FWPERF_PMU_HAS_OVERFLOW;
    const fwperf_irq_t irq = fwperf_port_mask();
    uint32_t flags = 0;

    /* Sscofpmf's flag is the hardware's own only while the counter may interrupt. */
    if (FWPERF_PORT_RISCV) {
        (void)fwperf_pmu_enable_interrupts(bit);
    }
    fwperf_trial_preload(trial, counter, driver);
    const uint64_t got = fwperf_trial_drive(counter, driver);
    for (unsigned poll = 0; has_flag && !(flags & bit) && poll < TRIAL_FLAG_POLLS; poll++) {
        (void)fwperf_pmu_overflows(&flags);
    }
    fwperf_trial_park(counter);
    fwperf_port_unmask(irq);

    const bool wrapped = got <= trial_mask(trial, counter) / 2;
    const bool flagged = flags & bit;
    fwperf_trial_note(trial, FWPERF_CHECK_WRAP, counter, wrapped ? got : 0, got,
                      wrapped ? NULL : &trial_no_wrap);
    if (has_flag && (wrapped || flagged)) {
        fwperf_trial_note(trial, FWPERF_CHECK_FLAG, counter, 1, flagged,
                          flagged ? NULL : &trial_no_flag);
    }
    if (flagged && trial->wrapper == FWPERF_NO_COUNTER) {
        trial->wrapper = counter;
        trial->driver = driver;
    }
}

/* For a counter that has no event with a known count. True if it counts fast enough to be wrapped.
 */
static bool trial_unknown_count(fwperf_trial_t *trial, unsigned counter)
{
    const fwperf_check_t check = FWPERF_CHECK_EVENT_COUNTERS;

    if (!trial_start(trial, counter, check)) {
        fwperf_trial_silent(trial, counter);
        return false;
    }
    const uint64_t got = trial_count(trial, counter, check);
    fwperf_trial_note(trial, check, counter, got, got, NULL);
    return got >= TRIAL_STEPS;
}

/* True if the counter passed some count. */
static bool trial_event_counter(fwperf_trial_t *trial, unsigned counter, uint64_t cycles)
{
    fwperf_check_t driver = FWPERF_CHECK_COUNT;
    bool tried = false;

    for (fwperf_check_t check = FWPERF_CHECK_INCREMENT; check <= FWPERF_CHECK_BRANCHES; check++) {
        const bool works = driver != FWPERF_CHECK_COUNT;
        if (!trial_start(trial, counter, check)) {
            continue;
        }
        tried = true;
        if (trial_known_count(trial, counter, check, cycles, works) && !works) {
            driver = check;
        }
    }
    /* Arm's counters all have the software increment. */
    if (!tried && FWPERF_PORT_RISCV && trial_unknown_count(trial, counter)) {
        driver = FWPERF_CHECK_EVENT_COUNTERS;
    }
    const bool works = driver != FWPERF_CHECK_COUNT;
    if (trial_width(trial, counter) && works) {
        trial_wrap(trial, counter, driver);
    }
    fwperf_trial_park(counter);
    return works;
}

static void trial_chain(fwperf_trial_t *trial, unsigned counter)
{
    const uint32_t margin = TRIAL_WRAP_MARGIN(FWPERF_CHECK_INCREMENT);
    const uint64_t expected = trial_mask(trial, counter) + margin;
    uint64_t got = 0;

    fwperf_trial_preload(trial, counter, FWPERF_CHECK_INCREMENT);
    if (fwperf_pmu_chain(counter) == 0) {
        (void)fwperf_pmu_write(counter + 1, 0);
        (void)fwperf_pmu_enable(FWPERF_PMU_BIT(counter + 1));
        (void)fwperf_trial_drive(counter, FWPERF_CHECK_INCREMENT);
        (void)fwperf_pmu_read_chained(counter, &got);
        fwperf_trial_note(trial, FWPERF_CHECK_CHAIN, counter, expected, got,
                          got == expected ? NULL : &trial_no_carry);
    }
    fwperf_trial_park(counter + 1);
    fwperf_trial_park(counter);
}

static void trial_event_counters(fwperf_trial_t *trial, uint32_t counters, uint64_t cycles)
{
    uint32_t working = 0;

    /* One at a time, so that no counter can pass on the strength of another's selector. */
    for (unsigned counter = 0; counter < TRIAL_COUNTERS; counter++) {
        if (counters & FWPERF_PMU_BIT(counter)) {
            fwperf_trial_park(counter);
        }
    }
    for (unsigned counter = 0; counter < TRIAL_COUNTERS; counter++) {
        const uint32_t bit = FWPERF_PMU_BIT(counter);
        if ((counters & bit) && trial_event_counter(trial, counter, cycles)) {
            working |= bit;
            if (counter % 2 && (working & bit >> 1)) {
                trial_chain(trial, counter - 1);
            }
        }
    }
    for (fwperf_check_t check = FWPERF_CHECK_INCREMENT; check <= FWPERF_CHECK_CHAIN; check++) {
        fwperf_trial_skip(trial, check,
                          check <= FWPERF_CHECK_BRANCHES
                              ? "this core has no such event, or none that fwperf knows"
                              : "this core lacks it, or no counter was fit to try");
    }
}

void fwperf_trial_counters(fwperf_trial_t *trial)
{
    const fwperf_port_info_t *info = trial->info;
    const uint32_t counters = fwperf_usable_counters(trial->core);
    const uint64_t cycles = trial_cycle_counter(trial);

    if (FWPERF_PORT_RISCV && (info->counters & ~fwperf_port_of(trial->core)->reserved &
                              FWPERF_PMU_BIT(TRIAL_MINSTRET))) {
        (void)trial_known_count(trial, TRIAL_MINSTRET, FWPERF_CHECK_INSTRUCTIONS, 0, false);
    }
    if (!counters) {
        trial_unusable(trial, FWPERF_CHECK_EVENT_COUNTERS,
                       info->event_reason ? (fwperf_reason_t)info->event_reason
                                          : FWPERF_REASON_RESERVED);
    } else if (info->event_width < TRIAL_MIN_WIDTH) {
        fwperf_trial_skip(trial, FWPERF_CHECK_EVENT_COUNTERS, "they have fewer than 16 bits");
    } else {
        trial_event_counters(trial, counters, cycles);
    }

    bool tried = false;
    for (fwperf_check_t check = 0; check <= FWPERF_CHECK_BRANCHES; check++) {
        tried |= trial->finding[check].passed || trial->finding[check].failed;
    }
    if (!tried) {
        fwperf_trial_note(trial, FWPERF_CHECK_CYCLE_COUNTER, FWPERF_NO_COUNTER, 1, 0,
                          &trial_nothing);
    }
}

#endif
