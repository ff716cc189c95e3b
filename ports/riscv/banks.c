/* SPDX-License-Identifier: Apache-2.0 */
/* The CSRs of a counter that is chosen at run time. Each bank is a table of instructions. */
#include "../../include/fwperf/internal/target.h"

#if FWPERF_ENABLED && FWPERF_PORT_RISCV && !FWPERF_RISCV_ESP32

#include "riscv.h"

FWPERF_INLINE uint64_t bank_read(fwperf_word_t table, unsigned counter, bool both)
{
    const fwperf_word_t entry = table + FWPERF_CSR_ROW(counter, both);
    return FWPERF_SPLIT_COUNTERS && both ? fwperf_riscv_enter_untorn(entry)
                                         : fwperf_riscv_enter_word(entry);
}

uint64_t fwperf_riscv_read_counter(unsigned counter, bool both)
{
    return bank_read(FWPERF_RISCV_COUNTER_READS, counter, both);
}

#if !FWPERF_RISCV_SBI

uint64_t fwperf_riscv_read_user(const fwperf_port_t *port, unsigned counter)
{
    return bank_read(
        FWPERF_RISCV_COUNTER_TABLE(FWPERF_CSR_READS, fwperf_riscv_user_reads, FWPERF_CSR_CYCLE),
        counter, fwperf_riscv_has_halves(port, counter));
}

uint64_t fwperf_riscv_swap_counter(unsigned counter, bool both, uint64_t value)
{
    return fwperf_riscv_enter(FWPERF_RISCV_COUNTER_SWAP(counter, both), value);
}

#endif

#endif
