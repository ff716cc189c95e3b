/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The ESP32-C2, C3, C6 and H2 have one 32-bit counter, in CSRs of their own. It is offered as
 * counter 0, which counts cycles, or if the firmware gives it up, as event counter 3. This stands
 * in for banks.c and readers.c.
 */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT_RISCV && FWPERF_RISCV_ESP32

#include "riscv.h"

#define ESP32_MPCER_CYCLES 1U
#define ESP32_MPCMR_COUNT 1U
#define ESP32_MPCMR_SATURATE 2U
#define ESP32_EVENT_COUNTER FWPERF_PMU_BIT(FWPERF_RISCV_FIRST_EVENT)

/* The chips have one core. */
static struct {
    fwperf_word_t found_event, found_mode;
    bool selected; /* with no event selected it counts cycles, on which the SDK's delays wait */
} esp32;

void fwperf_esp32_declare(fwperf_port_t *port, const fwperf_pmu_config_t *config)
{
    fwperf_pmu_info_t *info = &port->info;

    if (port->reserved & (FWPERF_RISCV_CYCLE | ESP32_EVENT_COUNTER)) {
        port->reserved |= FWPERF_RISCV_CYCLE | ESP32_EVENT_COUNTER;
    } else {
        port->reserved |= config->take_cycle_counter ? FWPERF_RISCV_CYCLE : ESP32_EVENT_COUNTER;
        esp32.found_event = FWPERF_CSR_READ(FWPERF_CSR_MPCER);
        esp32.found_mode = FWPERF_CSR_READ(FWPERF_CSR_MPCMR);
        esp32.selected = false;
    }
    info->cpu = config->cpu ? config->cpu : &fwperf_cpu_esp32_c3;
    info->counters = FWPERF_RISCV_CYCLE | ESP32_EVENT_COUNTER;
    info->cycle_width = info->event_width = 32;
}

static bool esp32_is_ours(const fwperf_port_t *port)
{
    return port->info.counters & ~port->reserved;
}

void fwperf_esp32_start(const fwperf_port_t *port)
{
    if (esp32_is_ours(port)) {
        if (!esp32.selected) {
            FWPERF_CSR_WRITE(FWPERF_CSR_MPCER, ESP32_MPCER_CYCLES);
        }
        FWPERF_CSR_WRITE(FWPERF_CSR_MPCMR, ESP32_MPCMR_COUNT);
    }
}

void fwperf_esp32_release(const fwperf_port_t *port)
{
    if (esp32_is_ours(port)) {
        FWPERF_CSR_WRITE(FWPERF_CSR_MPCER, esp32.found_event);
        FWPERF_CSR_WRITE(FWPERF_CSR_MPCMR, esp32.found_mode);
    }
}

bool fwperf_esp32_counting(const fwperf_port_t *port)
{
    if (!esp32_is_ours(port)) {
        return false;
    }
    const fwperf_word_t mode = FWPERF_CSR_READ(FWPERF_CSR_MPCMR);
    return (mode & (ESP32_MPCMR_COUNT | ESP32_MPCMR_SATURATE)) == ESP32_MPCMR_COUNT &&
           (esp32.selected || FWPERF_CSR_READ(FWPERF_CSR_MPCER) == ESP32_MPCER_CYCLES);
}

uint64_t fwperf_riscv_read_counter(unsigned counter, bool both)
{
    (void)counter;
    (void)both;
    return FWPERF_CSR_READ(FWPERF_CSR_MPCCR);
}

uint64_t fwperf_riscv_swap_counter(unsigned counter, bool both, uint64_t value)
{
    (void)counter;
    (void)both;
    return FWPERF_CSR_SWAP(FWPERF_CSR_MPCCR, (fwperf_word_t)value);
}

uint64_t fwperf_riscv_read_selector(unsigned counter, bool both)
{
    (void)counter;
    (void)both;
    return esp32.selected ? FWPERF_CSR_READ(FWPERF_CSR_MPCER) : 0;
}

uint64_t fwperf_riscv_swap_selector(unsigned counter, bool both, uint64_t value)
{
    const uint64_t before = fwperf_riscv_read_selector(counter, both);

    esp32.selected = value != 0;
    FWPERF_CSR_WRITE(FWPERF_CSR_MPCER, value ? (fwperf_word_t)value : ESP32_MPCER_CYCLES);
    return before;
}

/* At most one channel has the counter. */
#define ESP32_READ(values)                                                                   \
    do {                                                                                     \
        const fwperf_word_t count =                                                          \
            esp32_is_ours(fwperf_ports) ? FWPERF_CSR_READ(FWPERF_CSR_MPCCR) : 0;             \
        for (unsigned channel = 0; channel < fwperf_ports[0].channel_count; channel++) {     \
            const bool none = fwperf_ports[0].channel[channel].counter == FWPERF_NO_COUNTER; \
            (values)[channel] = none ? 0 : count;                                            \
        }                                                                                    \
    } while (0)

static void esp32_open(fwperf_window_t *window, fwperf_irq_t irq)
{
    ESP32_READ(window->begin);
    fwperf_port_unmask(irq);
}

static void esp32_close(fwperf_window_t *window)
{
    ESP32_READ(window->end);
}

static void esp32_read(fwperf_wide_t *values)
{
    ESP32_READ(values);
}

static void esp32_open_cycles(fwperf_window_t *window, fwperf_irq_t irq)
{
    window->begin[1] = 0;
    window->begin[0] = FWPERF_CSR_READ(FWPERF_CSR_MPCCR);
    fwperf_port_unmask(irq);
}

static void esp32_close_cycles(fwperf_window_t *window)
{
    window->end[0] = FWPERF_CSR_READ(FWPERF_CSR_MPCCR);
    window->end[1] = 0;
}

void fwperf_port_attach(fwperf_port_t *port)
{
    const bool cycles = port->channel_count && port->channel[0].counter != FWPERF_NO_COUNTER;
    const bool event = port->channel_count > FWPERF_FIXED_CHANNELS &&
                       port->channel[port->channel_count - 1].counter != FWPERF_NO_COUNTER;

    port->open = cycles ? esp32_open_cycles : esp32_open;
    port->close = cycles ? esp32_close_cycles : esp32_close;
    port->read = esp32_read;
    port->family.fixed = cycles ? FWPERF_RISCV_CYCLE : 0;
    fwperf_riscv_watch(port, event ? ESP32_EVENT_COUNTER : 0, FWPERF_RISCV_FIRST_EVENT);
}

#endif
