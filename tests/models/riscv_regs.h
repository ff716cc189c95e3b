/* SPDX-License-Identifier: Apache-2.0 */
/* Stands in for ports/riscv/regs.h: every CSR access and SBI call goes to the model. */
#ifndef MODEL_RISCV_REGS_H
#define MODEL_RISCV_REGS_H

#include <stdint.h>

typedef enum model_csr_operation {
    MODEL_CSR_READ,
    MODEL_CSR_SWAP,
    MODEL_CSR_SET,
    MODEL_CSR_CLEAR
} model_csr_operation_t;

/* Where the handler that steps over an instruction is taken to be. */
#define MODEL_SKIPPER 0x20000300U

fwperf_word_t model_csr(model_csr_operation_t operation, unsigned csr, fwperf_word_t operand);
long fwperf_riscv_ecall(fwperf_word_t extension, fwperf_word_t function,
                        const fwperf_word_t *arguments, fwperf_word_t *value);

#define FWPERF_CSR_READ(csr) model_csr(MODEL_CSR_READ, csr, 0)
#define FWPERF_CSR_SWAP(csr, value) model_csr(MODEL_CSR_SWAP, csr, value)
#define FWPERF_CSR_SET(csr, bits) model_csr(MODEL_CSR_SET, csr, bits)
#define FWPERF_CSR_CLEAR(csr, bits) model_csr(MODEL_CSR_CLEAR, csr, bits)
#define FWPERF_CSR_CLEAR_LOW FWPERF_CSR_CLEAR

#define fwperf_riscv_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define FWPERF_RISCV_DEFINE_SKIPPER
#define FWPERF_RISCV_BESIDE_SKIPPER
#define fwperf_riscv_skipper_address() MODEL_SKIPPER

/* A table's address holds its operation, its first row and its lower bank. Its rows are 8 apart. */
#define MODEL_TABLE(operation, lower, upper, first, end) \
    ((fwperf_word_t)(operation) << 28 | (fwperf_word_t)(first) << 24 | (fwperf_word_t)(lower) << 12)
#define FWPERF_CSR_READS(name, ...) MODEL_TABLE(MODEL_CSR_READ, __VA_ARGS__)
#define FWPERF_CSR_SWAPS(name, ...) MODEL_TABLE(MODEL_CSR_SWAP, __VA_ARGS__)
#define FWPERF_CSR_UPPER_BYTES 4U
#define FWPERF_CSR_ROW(row, both) ((row)*8U + ((both) ? 0 : FWPERF_CSR_UPPER_BYTES))

/* Fails the test if the table has no such row. */
uint64_t fwperf_riscv_enter(fwperf_word_t entry, uint64_t value);
#define fwperf_riscv_enter_both(entry) fwperf_riscv_enter(entry, 0)
#define fwperf_riscv_enter_word(entry) ((fwperf_word_t)fwperf_riscv_enter(entry, 0))

#endif
