/* SPDX-License-Identifier: Apache-2.0 */
/* The CSRs of the RISC-V model. */
#include "riscv.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "../../ports/riscv/riscv.h"

#define RV32 (sizeof(fwperf_word_t) == 4)
#define OWN_MODE (FWPERF_RISCV_SBI ? MODEL_S_MODE : MODEL_M_MODE)
#define OWN(offset) (OWN_MODE << 8 | (offset))
#define BIT(n) (UINT32_C(1) << (n))

#define STATUS_IE BIT(OWN_MODE)
#define STATUS_PIE BIT(4 + OWN_MODE)
#define STATUS_PP (FWPERF_RISCV_SBI ? 0x100U : 0x1800U)
#define STATUS_DOUBLE_TRAP (UINT64_C(1) << (FWPERF_RISCV_SBI ? 24 : 42))
#define LCOFIP BIT(13)
#define ILLEGAL_INSTRUCTION 2U
#define SELECTOR_OF (UINT64_C(1) << 63)
#define SELECTOR_FILTERS (UINT64_C(0x1F) << 58)
#define STUCK_PATTERN UINT64_C(0xA5C3A5C3A5C3A5C3)
#define UNWRITTEN 0x5EADBEEFU

model_hart_t model_harts[MODEL_CORES];

model_hart_t *model_hart(void)
{
    return &model_harts[model.current];
}

static bool has(unsigned part)
{
    return model_hart()->parts & part;
}

uint64_t model_riscv_selector(unsigned counter)
{
    const bool flagged = has(MODEL_SSCOFPMF) && (model_core()->overflows & BIT(counter));
    return model_hart()->selector[counter] | (flagged ? SELECTOR_OF : 0);
}

void model_riscv_select(unsigned counter, uint64_t selector)
{
    model_hart_t *hart = model_hart();
    model_core_t *core = model_core();
    const uint64_t code = selector & ~(SELECTOR_OF | SELECTOR_FILTERS);
    /* UINH, SINH and MINH */
    const bool filtered = selector >> (hart->mode == MODEL_M_MODE ? 62 : 60 + hart->mode) & 1;

    hart->selector[counter] = selector & ~SELECTOR_OF;
    core->counter[counter].event = code && !filtered ? code : MODEL_NOTHING;
    core->overflows &= ~BIT(counter);
    core->overflows |= selector & SELECTOR_OF ? BIT(counter) : 0;
}

void model_riscv_enter(unsigned mode)
{
    model_hart()->mode = mode;
    for (unsigned counter = 3; counter < MODEL_COUNTERS; counter++) {
        model_riscv_select(counter, model_riscv_selector(counter));
    }
}

typedef struct access {
    model_csr_operation_t operation;
    fwperf_word_t operand, result;
} access_t;

/* Applies the access to the `writable` bits of a register, or of its upper half. */
static uint64_t apply(access_t *access, uint64_t value, uint64_t writable, bool high)
{
    const unsigned shift = high ? 32 : 0;
    const uint64_t operand = (uint64_t)access->operand << shift;
    const uint64_t outcomes[] = {[MODEL_CSR_READ] = value,
                                 [MODEL_CSR_SWAP] = operand,
                                 [MODEL_CSR_SET] = value | operand,
                                 [MODEL_CSR_CLEAR] = value & ~operand};

    writable &= (uint64_t)(fwperf_word_t)-1 << shift;
    access->result = (fwperf_word_t)(value >> shift);
    return (value & ~writable) | (outcomes[access->operation] & writable);
}

static bool word(access_t *access, fwperf_word_t *value, fwperf_word_t writable)
{
    *value = (fwperf_word_t)apply(access, *value, writable, false);
    return true;
}

static bool constant(access_t *access, fwperf_word_t value)
{
    access->result = value;
    return true;
}

/* A register with a bit for each counter. */
static bool bits(access_t *access, uint32_t *value, uint32_t writable)
{
    const uint32_t before = *value;
    *value = (uint32_t)apply(access, before, writable, false);
    model_core()->touched |= before ^ *value;
    return true;
}

static bool absent_counter(access_t *access, unsigned n)
{
    return n != 1 && !model_hart()->absent_counters_trap && constant(access, 0);
}

static bool counter_access(access_t *access, unsigned n, bool high)
{
    model_hart_t *hart = model_hart();
    model_counter_t *counter = &model_core()->counter[n];

    model_core()->touched |= BIT(n);
    if (high && !(RV32 && has(MODEL_HIGH_HALVES))) {
        return false;
    }
    if (!counter->width) {
        return absent_counter(access, n);
    }
    const uint64_t mask = UINT64_MAX >> (64 - counter->width);
    const uint64_t junk[] = {[MODEL_JUNK_NONE] = 0,
                             [MODEL_JUNK_STUCK] = STUCK_PATTERN,
                             [MODEL_JUNK_SIGN] = counter->value > mask / 2 ? UINT64_MAX : 0};
    counter->value = apply(access, counter->value | (junk[hart->junk] & ~mask), mask, high) & mask;
    hart->written |= access->operation == MODEL_CSR_READ ? 0 : BIT(n);
    return true;
}

static bool selector_access(access_t *access, unsigned n, bool high)
{
    const model_hart_t *hart = model_hart();

    model_core()->touched |= BIT(n);
    if (high && !(RV32 && has(MODEL_SSCOFPMF))) {
        return false;
    }
    if (!model_core()->counter[n].width) {
        return absent_counter(access, n);
    }
    const uint64_t writable = (hart->hardwired & BIT(n) ? 0 : hart->code_bits) |
                              (has(MODEL_SSCOFPMF) ? SELECTOR_OF | SELECTOR_FILTERS : 0);
    model_riscv_select(n, apply(access, model_riscv_selector(n), writable, high));
    return true;
}

static bool inhibit_access(access_t *access)
{
    model_core_t *core = model_core();
    const uint32_t writable = model_hart()->inhibit_bits;
    uint32_t inhibited = ~core->enabled & writable;

    bits(access, &inhibited, writable);
    model_hart()->stopped |= core->enabled & inhibited;
    core->enabled = ~inhibited;
    return true;
}

static bool shadow_is_granted(unsigned n)
{
    const model_hart_t *hart = model_hart();
    const bool machine = hart->mode == MODEL_M_MODE || (hart->mcounteren & BIT(n));
    return machine &&
           (hart->mode != MODEL_U_MODE || !has(MODEL_SUPERVISOR) || (hart->scounteren & BIT(n)));
}

static bool banked_access(access_t *access, unsigned csr)
{
    const unsigned n = csr % MODEL_COUNTERS;

    switch (csr - n) {
    case 0xC00:
    case 0xC80:
        return shadow_is_granted(n) && counter_access(access, n, csr >= 0xC80);
    case 0xB00:
    case 0xB80:
        return counter_access(access, n, csr >= 0xB80);
    case 0x320:
    case 0x720:
        return n >= 3 && selector_access(access, n, csr >= 0x720);
    default:
        return false;
    }
}

static bool mip_access(access_t *access)
{
    model_core_t *core = model_core();
    const uint64_t writable = has(MODEL_SSCOFPMF) ? LCOFIP : 0;

    core->latched = apply(access, model_interrupt_pending() ? LCOFIP : 0, writable, false) != 0;
    return true;
}

/* One bit of mpcer chooses the event. Saturation is not modelled: the counter stands still. */
static bool esp32_access(access_t *access, unsigned csr)
{
    model_hart_t *hart = model_hart();
    model_core_t *core = model_core();

    if (csr == 0x7E2) {
        return counter_access(access, 0, false);
    }
    if (csr != 0x7E0 && csr != 0x7E1) {
        return false;
    }
    word(access, csr == 0x7E0 ? &hart->mpcer : &hart->mpcmr, csr == 0x7E0 ? 0x7FF : 3);
    const uint64_t general[] = {MODEL_NOTHING, MODEL_CYCLES, MODEL_INSTRUCTIONS};
    core->counter[0].event = hart->mpcer <= 2 ? general[hart->mpcer] : hart->mpcer;
    core->enabled = hart->mpcmr == 1;
    core->touched |= BIT(0);
    return true;
}

void model_riscv_become_esp32(void)
{
    model_hart_t *hart = model_hart();

    hart->esp32 = true;
    hart->parts = MODEL_HIGH_HALVES | MODEL_TVAL | MODEL_IDS;
    hart->mvendorid = 0x612;
    hart->marchid = 0x80000001;
    hart->tvec_bits = ~(fwperf_word_t)0xFF;
    hart->trap.tvec |= 1;
    hart->mpcmr = 3;
    model_core()->counter[0].width = 32;
    model_core()->enabled = 0;
}

static bool dispatch(access_t *access, unsigned csr)
{
    model_hart_t *hart = model_hart();

    if ((csr >> 8 & 3) > hart->mode || (csr >> 10 == 3 && access->operation != MODEL_CSR_READ)) {
        return false;
    }
    switch (csr) {
    case OWN(0x05):
        hart->tvec_accesses++;
        return word(access, &hart->trap.tvec, hart->tvec_bits);
    case OWN(0x41):
        return word(access, &hart->trap.epc, hart->epc_bits);
    case OWN(0x42):
        return word(access, &hart->trap.cause, (fwperf_word_t)-1);
    case OWN(0x43):
        return has(MODEL_TVAL) && word(access, &hart->trap.tval, (fwperf_word_t)-1);
    case 0x106:
        return has(MODEL_SUPERVISOR) && bits(access, &hart->scounteren, hart->counteren_bits);
    case 0x306:
        return has(MODEL_MCOUNTEREN) && bits(access, &hart->mcounteren, hart->counteren_bits);
    case 0x301:
        return constant(access, has(MODEL_SUPERVISOR) ? BIT('S' - 'A') : 0);
    case 0x304:
        return has(MODEL_MIP) && word(access, &hart->mie, has(MODEL_SSCOFPMF) ? LCOFIP : 0);
    case 0x320:
        return has(MODEL_MCOUNTINHIBIT) && inhibit_access(access);
    case 0x344:
        return has(MODEL_MIP) && mip_access(access);
    case 0xDA0:
        return has(MODEL_SSCOFPMF) && has(MODEL_SUPERVISOR) &&
               constant(access, model_core()->overflows & hart->mcounteren);
    case 0xF11:
        return has(MODEL_IDS) && constant(access, hart->mvendorid);
    case 0xF12:
        return has(MODEL_IDS) && constant(access, hart->marchid);
    case 0xF13:
        return has(MODEL_IDS) && constant(access, hart->mimpid);
    default:
        return hart->esp32 ? esp32_access(access, csr) : banked_access(access, csr);
    }
}

/* A QingKe takes faults at a table's fourth entry, where the port's handler has an address. */
static bool reaches_a_handler(const model_hart_t *hart)
{
    const unsigned mode = hart->trap.tvec & 3;

    if (hart->trap.tvec - mode != MODEL_SKIPPER) {
        return hart->firmware_skips;
    }
    return hart->qingke ? mode != 1 : mode != 2;
}

/* What a trap and the return from it leave behind. */
static void trap(unsigned csr)
{
    model_hart_t *hart = model_hart();

    if (hart->mode != OWN_MODE || !reaches_a_handler(hart) || !model_core()->masked ||
        (hart->trap.status & STATUS_DOUBLE_TRAP)) {
        fail_msg("CSR 0x%X trapped in mode %u", csr, hart->mode);
    }
    hart->traps++;
    hart->trap.epc = (0x20001000U + 4 * csr) & hart->epc_bits;
    hart->trap.cause = ILLEGAL_INSTRUCTION;
    hart->trap.tval = has(MODEL_TVAL) ? csr << 20 : hart->trap.tval;
    hart->trap.status = (hart->trap.status & ~(fwperf_word_t)STATUS_PP) | STATUS_PIE;
}

/* The interrupt enable is the core's `masked`, and masking takes no time. */
static fwperf_word_t status_access(access_t *access)
{
    model_hart_t *hart = model_hart();
    const bool masking = access->operation == MODEL_CSR_CLEAR && (access->operand & STATUS_IE);
    const bool was_masked = masking ? model_mask() : model_core()->masked;
    fwperf_word_t status = hart->trap.status | (was_masked ? 0 : STATUS_IE);

    word(access, &status, (fwperf_word_t)-1);
    hart->trap.status = status & ~(fwperf_word_t)STATUS_IE;
    if (!masking) {
        model_unmask(!(status & STATUS_IE));
    }
    return access->result;
}

fwperf_word_t model_csr(model_csr_operation_t operation, unsigned csr, fwperf_word_t operand)
{
    access_t access = {operation, operand, 0};

    if (csr == OWN(0x00) && model_hart()->mode == OWN_MODE) {
        return status_access(&access);
    }
    if (csr == 0xF14 && model_hart()->mode == MODEL_M_MODE) {
        return model.current;
    }
    model_access();
    if (!dispatch(&access, csr)) {
        trap(csr);
        return UNWRITTEN;
    }
    return access.result;
}

uint64_t fwperf_riscv_enter(fwperf_word_t entry, uint64_t value)
{
    const model_csr_operation_t operation = (model_csr_operation_t)(entry >> 28);
    const unsigned bank = entry >> 12 & 0xFFF;
    const unsigned counter = (entry >> 24 & 0xF) + (entry & 0xFFF) / 8;
    uint64_t high = RV32 ? value >> 32 : 0;

    assert_in_range(counter, 0, FWPERF_EVENT_COUNTERS ? MODEL_COUNTERS - 1 : 2);
    if (counter == 1) {
        return 0;
    }
    if (RV32 && entry % 8 == 0) {
        high = model_csr(operation, (bank == 0x320 ? 0x720 : bank + 0x80) + counter,
                         (fwperf_word_t)high);
    }
    return high << 32 | model_csr(operation, bank + counter, (fwperf_word_t)value);
}

bool model_interrupt_pending(void)
{
    return has(MODEL_SSCOFPMF) && model_core()->latched;
}

/* M-mode finds every counter inhibited. The SBI firmware has started the fixed ones. */
void model_power_cycle(void)
{
    model_hart_t *hart = model_hart();
    model_core_t *core = model_core();

    for (unsigned counter = 0; counter < MODEL_COUNTERS; counter++) {
        core->counter[counter].value = 0;
        if (counter >= 3 && !(hart->hardwired & BIT(counter))) {
            model_riscv_select(counter, 0);
        }
    }
    core->enabled = has(MODEL_MCOUNTINHIBIT) ? ~hart->inhibit_bits : UINT32_MAX;
    core->enabled |= FWPERF_RISCV_SBI ? BIT(0) | BIT(2) : 0;
    core->overflows = 0;
    core->latched = false;
    hart->mcounteren = FWPERF_RISCV_SBI ? UINT32_MAX : 0;
    hart->scounteren = 0;
    hart->claimed = 0;
}

void model_boot(unsigned counters, unsigned width)
{
    model_reset();
    memset(fwperf_riscv_accesses, 0, sizeof fwperf_riscv_accesses);
#if !FWPERF_RISCV_SBI
    memset(fwperf_riscv_events, 0, sizeof fwperf_riscv_events);
    memset(fwperf_riscv_layers, 0, sizeof fwperf_riscv_layers);
#endif
    for (unsigned index = MODEL_CORES; index-- > 0;) {
        model.current = index;
        model_core_t *core = model_core();

        *model_hart() = (model_hart_t){.parts = MODEL_EVERYTHING,
                                       .absent_counters_trap = true,
                                       .code_bits = (UINT64_C(1) << 56) - 1,
                                       .inhibit_bits = ~BIT(1),
                                       .counteren_bits = UINT32_MAX,
                                       .tvec_bits = (fwperf_word_t)-1,
                                       .epc_bits = (fwperf_word_t)-2,
                                       .mode = OWN_MODE,
                                       .trap = {STATUS_PP, 0x1000, 0x1234, 11, 0x77},
                                       .sbi_pmu = true,
                                       .raw_counters = UINT32_MAX};
        core->running = true;
        core->interrupts = UINT32_MAX << 3;
        core->counter[0] = (model_counter_t){.event = MODEL_CYCLES, .width = 64};
        core->counter[2] = (model_counter_t){.event = MODEL_INSTRUCTIONS, .width = 64};
        for (unsigned counter = 3; counter < 3 + counters; counter++) {
            core->counter[counter].width = width;
        }
        model_power_cycle();
    }
}
