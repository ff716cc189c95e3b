/* SPDX-License-Identifier: Apache-2.0 */
/*
 * All of the port's assembly. CSR instructions are written with .insn, which assembles whether or
 * not -march names Zicsr. `csr` is a constant, and each macro yields the value from before.
 */
#ifndef FWPERF_PORTS_RISCV_REGS_H
#define FWPERF_PORTS_RISCV_REGS_H

/* The assembler takes the CSR's number as a signed 12-bit immediate. */
#define FWPERF_CSR_FIELD_(csr) ((int)((csr) ^ 0x800) - 0x800)

#define FWPERF_CSR_READ(csr)                             \
    __extension__({                                      \
        fwperf_word_t fwperf_value_;                     \
        __asm__ volatile(".insn i SYSTEM, 2, %0, x0, %1" \
                         : "=r"(fwperf_value_)           \
                         : "i"(FWPERF_CSR_FIELD_(csr))); \
        fwperf_value_;                                   \
    })

#define FWPERF_CSR_CHANGE_(funct3, csr, operand)                                      \
    __extension__({                                                                   \
        fwperf_word_t fwperf_before_;                                                 \
        __asm__ volatile(".insn i SYSTEM, " #funct3 ", %0, %1, %2"                    \
                         : "=r"(fwperf_before_)                                       \
                         : "r"((fwperf_word_t)(operand)), "i"(FWPERF_CSR_FIELD_(csr)) \
                         : "memory");                                                 \
        fwperf_before_;                                                               \
    })

#define FWPERF_CSR_SWAP(csr, value) FWPERF_CSR_CHANGE_(1, csr, value)
#define FWPERF_CSR_SET(csr, bits) FWPERF_CSR_CHANGE_(2, csr, bits)
#define FWPERF_CSR_CLEAR(csr, bits) FWPERF_CSR_CHANGE_(3, csr, bits)

/* For constant bits below 32: CSRRCI holds them where the others hold a register's number. */
#define FWPERF_CSR_CLEAR_LOW(csr, bits)                                  \
    __extension__({                                                      \
        fwperf_word_t fwperf_before_;                                    \
        __asm__ volatile(".insn i SYSTEM, 7, %0, x%1, %2"                \
                         : "=r"(fwperf_before_)                          \
                         : "i"((int)(bits)), "i"(FWPERF_CSR_FIELD_(csr)) \
                         : "memory");                                    \
        fwperf_before_;                                                  \
    })

FWPERF_INLINE void fwperf_riscv_fence(void)
{
    __asm__ volatile("fence rw, rw" : : : "memory");
}

#if FWPERF_RISCV_SBI
#define FWPERF_RISCV_TRAP_RETURN_ "sret"
#define FWPERF_RISCV_EPC_ "0x141"
#else
#define FWPERF_RISCV_TRAP_RETURN_ "mret"
#define FWPERF_RISCV_EPC_ "0x341"
#endif

#if __riscv_xlen == 64
#define FWPERF_RISCV_WORD_ "d"
#else
#define FWPERF_RISCV_WORD_ "w"
#endif

/*
 * Yields the address of `code`, which is assembled once in each file, in a section of its own so
 * that the linker keeps one copy or none. Its operands are %1 and up.
 */
#define FWPERF_RISCV_CODE_(name, code, ...)                                           \
    __extension__({                                                                   \
        fwperf_word_t fwperf_address_;                                                \
        __asm__(".ifndef " name "\n"                                                  \
                ".pushsection .text." name ", \"axG\", @progbits, " name ", comdat\n" \
                ".weak " name "\n.hidden " name "\n"                                  \
                ".option push\n.option norelax\n.balign 4\n"                          \
                ".type " name ", @function\n" name ":\n" code "\n"                    \
                ".size " name ", . - " name "\n.option pop\n.popsection\n.endif\n"    \
                "lla %0, " name                                                       \
                : "=r"(fwperf_address_)                                               \
                : __VA_ARGS__);                                                       \
        fwperf_address_;                                                              \
    })

/* The bytes of a jump or a store that has a compressed form. */
#if defined(__riscv_compressed) || defined(__riscv_zca)
#define FWPERF_RISCV_SHORT_ 2
#else
#define FWPERF_RISCV_SHORT_ 4
#endif

/*
 * A CSR's number is part of its instruction, so a counter chosen at run time needs a table of
 * instructions. On RV32 an entry takes the upper CSR and then the lower, and can be entered between
 * the two. The assembler refuses the .org if an entry is longer than its stride.
 */
#if __riscv_xlen == 32
#define FWPERF_CSR_UPPER_(funct3, source) ".insn i SYSTEM, " #funct3 ", a1, " source ", %2 + .Ln\n"
#define FWPERF_CSR_UPPER_ZERO_ ".insn i OP_IMM, 0, a1, x0, 0\n"
#define FWPERF_CSR_UPPER_BYTES 4U
#else
#define FWPERF_CSR_UPPER_(funct3, source)
#define FWPERF_CSR_UPPER_ZERO_
#define FWPERF_CSR_UPPER_BYTES 0U
#endif
#define FWPERF_CSR_STRIDE_ (FWPERF_CSR_UPPER_BYTES + 4 + FWPERF_RISCV_SHORT_)

/* clang-format off */
#define FWPERF_CSR_TABLE_(name, funct3, low, high, lower, upper, first, end)                 \
    FWPERF_RISCV_CODE_(name,                                                                 \
                       ".set .Ln, %3\n"                                                      \
                       ".rept %5 - %3\n"                                                     \
                       ".option push\n.option norvc\n"                                       \
                       ".if .Ln == %6\n"                                                     \
                       FWPERF_CSR_UPPER_ZERO_ ".insn i OP_IMM, 0, a0, x0, 0\n"               \
                       ".else\n"                                                             \
                       FWPERF_CSR_UPPER_(funct3, high)                                       \
                       ".insn i SYSTEM, " #funct3 ", a0, " low ", %1 + .Ln\n"                \
                       ".endif\n.option pop\n"                                               \
                       "jr t0\n"                                                             \
                       ".set .Ln, .Ln + 1\n.org " name " + (.Ln - %3) * %4\n.endr",          \
                       "i"(FWPERF_CSR_FIELD_(lower)), "i"(FWPERF_CSR_FIELD_(upper)),         \
                       "i"(first), "i"(FWPERF_CSR_STRIDE_), "i"(end), "i"(FWPERF_CSR_ZERO_ROW))
/* clang-format on */

/* The address of a table for the CSRs `lower` + n and `upper` + n, from n = `first` to `end`. */
#define FWPERF_CSR_READS(name, ...) FWPERF_CSR_TABLE_(#name, 2, "x0", "x0", __VA_ARGS__)
#define FWPERF_CSR_SWAPS(name, ...) FWPERF_CSR_TABLE_(#name, 1, "a0", "a1", __VA_ARGS__)

/* How far into a table the entry is for a row's lower CSR, or for `both`. */
#define FWPERF_CSR_ROW(row, both) \
    ((row)*FWPERF_CSR_STRIDE_ + (1U - (bool)(both)) * FWPERF_CSR_UPPER_BYTES)

/* Runs an entry that reads a lower CSR. */
FWPERF_INLINE fwperf_word_t fwperf_riscv_enter_word(fwperf_word_t entry)
{
    register fwperf_word_t word __asm__("a0");
    __asm__ volatile("jalr t0, %1" : "=r"(word) : "r"(entry) : "t0");
    return word;
}

/* Runs an entry that reads both CSRs of a row. */
FWPERF_INLINE uint64_t fwperf_riscv_enter_both(fwperf_word_t entry)
{
#if __riscv_xlen == 32
    register fwperf_word_t low __asm__("a0");
    register fwperf_word_t high __asm__("a1");
    __asm__ volatile("jalr t0, %2" : "=r"(low), "=r"(high) : "r"(entry) : "t0");
    return (uint64_t)high << 32 | low;
#else
    return fwperf_riscv_enter_word(entry);
#endif
}

/* Runs an entry. An upper half that it does not take passes through from `value`. */
FWPERF_INLINE uint64_t fwperf_riscv_enter(fwperf_word_t entry, uint64_t value)
{
    register fwperf_word_t low __asm__("a0") = (fwperf_word_t)value;
#if __riscv_xlen == 32
    register fwperf_word_t high __asm__("a1") = (fwperf_word_t)(value >> 32);
    __asm__ volatile("jalr t0, %2" : "+r"(low), "+r"(high) : "r"(entry) : "t0", "memory");
    return (uint64_t)high << 32 | low;
#else
    __asm__ volatile("jalr t0, %1" : "+r"(low) : "r"(entry) : "t0", "memory");
    return low;
#endif
}

/* In its mode 3, WCH's QingKe takes a fault's address from the fourth word of the table. */
#if __riscv_xlen == 32 && !defined(__PIC__)
#define FWPERF_RISCV_FAULT_VECTOR_ "j 1f\n.org fwperf_riscv_skipper + 12\n.word 1f\n"
#else
#define FWPERF_RISCV_FAULT_VECTOR_
#endif

/*
 * Defines a trap handler that steps over one 4-byte instruction and changes no register. Ibex and
 * its relatives need the alignment. It uses the stack, since mscratch may be absent.
 */
/* clang-format off */
#define FWPERF_RISCV_DEFINE_SKIPPER                                                \
    __asm__(".pushsection .text.fwperf_riscv_skipper, \"ax\", @progbits\n"         \
            ".globl fwperf_riscv_skipper\n.hidden fwperf_riscv_skipper\n"          \
            ".option push\n.option norelax\n.balign 256\n"                         \
            ".type fwperf_riscv_skipper, @function\nfwperf_riscv_skipper:\n"       \
            FWPERF_RISCV_FAULT_VECTOR_                                             \
            "1: addi sp, sp, -16\n"                                                \
            "s" FWPERF_RISCV_WORD_ " t0, 0(sp)\n"                                  \
            ".insn i SYSTEM, 2, t0, x0, " FWPERF_RISCV_EPC_ "\n"                   \
            "addi t0, t0, 4\n"                                                     \
            ".insn i SYSTEM, 1, x0, t0, " FWPERF_RISCV_EPC_ "\n"                   \
            "l" FWPERF_RISCV_WORD_ " t0, 0(sp)\n"                                  \
            "addi sp, sp, 16\n" FWPERF_RISCV_TRAP_RETURN_ "\n"                     \
            ".size fwperf_riscv_skipper, . - fwperf_riscv_skipper\n"               \
            ".option pop\n.popsection");
/* clang-format on */

/* The assembler pads that section to 256 bytes, so a function may as well stand in the padding. */
#define FWPERF_RISCV_BESIDE_SKIPPER __attribute__((section(".text.fwperf_riscv_skipper"), noinline))

FWPERF_INLINE fwperf_word_t fwperf_riscv_skipper_address(void)
{
    fwperf_word_t address;
    __asm__("lla %0, fwperf_riscv_skipper" : "=r"(address));
    return address;
}

#if FWPERF_RISCV_SBI
/* Returns the SBI's error code. `arguments` has six words. */
FWPERF_INLINE long fwperf_riscv_ecall(fwperf_word_t extension, fwperf_word_t function,
                                      const fwperf_word_t *arguments, fwperf_word_t *value)
{
    register fwperf_word_t a0 __asm__("a0") = arguments[0];
    register fwperf_word_t a1 __asm__("a1") = arguments[1];
    register fwperf_word_t a2 __asm__("a2") = arguments[2];
    register fwperf_word_t a3 __asm__("a3") = arguments[3];
    register fwperf_word_t a4 __asm__("a4") = arguments[4];
    register fwperf_word_t a5 __asm__("a5") = arguments[5];
    register fwperf_word_t a6 __asm__("a6") = function;
    register fwperf_word_t a7 __asm__("a7") = extension;

    __asm__ volatile("ecall"
                     : "+r"(a0), "+r"(a1)
                     : "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a6), "r"(a7)
                     : "memory");
    *value = a1;
    return (long)a0;
}
#endif

#endif
