/* SPDX-License-Identifier: Apache-2.0 */
/* Borrows the trap vector, so that trying a CSR that is absent does no harm. */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT_RISCV

#include "riscv.h"

#define GUARD_TVEC_MODE 3U
#define GUARD_TVEC_RESERVED_MODE 2U

/* While sstatus.SDT or mstatus.MDT is set, a trap is fatal. RV32 has MDT in mstatush. */
#define GUARD_DOUBLE_TRAP ((fwperf_word_t)(UINT64_C(1) << (FWPERF_RISCV_SBI ? 24 : 42)))

FWPERF_RISCV_DEFINE_SKIPPER

FWPERF_RISCV_BESIDE_SKIPPER void fwperf_riscv_guard_open(fwperf_riscv_guard_t *guard)
{
    const fwperf_word_t handler = fwperf_riscv_skipper_address();

    guard->status = FWPERF_CSR_CLEAR(FWPERF_CSR_STATUS, GUARD_DOUBLE_TRAP);
    guard->cause = FWPERF_CSR_READ(FWPERF_CSR_CAUSE);
    guard->pc = FWPERF_CSR_SWAP(FWPERF_CSR_EPC, handler);
    /*
     * Direct mode means the same on every core. One that has no such mode keeps its own: vectored
     * and CLIC send exceptions to the base address too, and the handler is also a QingKe table.
     */
    guard->vector = FWPERF_CSR_SWAP(FWPERF_CSR_TVEC, handler);

    /* Either register may be fixed, or hold only some addresses. */
    const fwperf_word_t mode = FWPERF_CSR_READ(FWPERF_CSR_TVEC) ^ handler;
    guard->borrowed = mode <= GUARD_TVEC_MODE && mode != GUARD_TVEC_RESERVED_MODE &&
                      FWPERF_CSR_READ(FWPERF_CSR_EPC) == handler;
    if (guard->borrowed) {
        /* This may itself be absent, so it is the last to be saved and the first to be put back. */
        guard->value = FWPERF_CSR_READ(FWPERF_CSR_TVAL);
    } else {
        FWPERF_CSR_WRITE(FWPERF_CSR_TVEC, guard->vector);
    }
    (void)fwperf_riscv_trapped();
}

FWPERF_RISCV_BESIDE_SKIPPER void fwperf_riscv_guard_close(const fwperf_riscv_guard_t *guard)
{
    if (guard->borrowed) {
        FWPERF_CSR_WRITE(FWPERF_CSR_TVAL, guard->value);
    }
    /* The mode comes first, since mcause has more fields under a CLIC. */
    FWPERF_CSR_WRITE(FWPERF_CSR_TVEC, guard->vector);
    FWPERF_CSR_WRITE(FWPERF_CSR_CAUSE, guard->cause);
    FWPERF_CSR_WRITE(FWPERF_CSR_EPC, guard->pc);
    FWPERF_CSR_WRITE(FWPERF_CSR_STATUS, guard->status);
}

#if FWPERF_RISCV_MAY_PROBE && FWPERF_MAX_CORES == 1
FWPERF_RISCV_BESIDE_SKIPPER void fwperf_riscv_guard_yield(fwperf_riscv_guard_t *guard)
{
    if (guard->borrowed) {
        fwperf_riscv_guard_close(guard);
    }
    fwperf_port_pause(guard->irq);
    if (guard->borrowed) {
        fwperf_riscv_guard_open(guard);
    }
}
#endif

/* A trap overwrites the exception PC, and never with what is left of a 0. */
FWPERF_RISCV_BESIDE_SKIPPER bool fwperf_riscv_trapped(void)
{
    const fwperf_word_t before = FWPERF_CSR_SWAP(FWPERF_CSR_EPC, 0);
    return FWPERF_CSR_READ(FWPERF_CSR_EPC) != before;
}

#endif
