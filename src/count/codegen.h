/* SPDX-License-Identifier: Apache-2.0 */
/* Hints, loops and sums, in the forms for which compilers emit the fewest instructions. */
#ifndef FWPERF_SRC_CODEGEN_H
#define FWPERF_SRC_CODEGEN_H

#include "../../ports/port.h"

#define FWPERF_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define FWPERF_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define FWPERF_NOINLINE __attribute__((noinline))

/* Makes the compiler keep a value in a register, and not work it out afresh for each use. */
#define FWPERF_ANCHOR(value) __asm__("" : "+r"(value))

#ifdef __OPTIMIZE_SIZE__
#define FWPERF_SMALL 1
#define FWPERF_OUTLINE
#else
#define FWPERF_SMALL 0
#define FWPERF_OUTLINE FWPERF_NOINLINE /* the general case, kept out of the usual one */
#endif

/* A count of slots, which is at least the fixed channels and at most all of them. */
#define FWPERF_SLOTS(count) (FWPERF_EVENT_COUNTERS ? (count) : FWPERF_CHANNELS)

/* Runs `index` up to such a count. */
/* clang-format off */
#define FWPERF_FOR_SLOTS(index, count) \
    for (unsigned (index) = 0; (index) < FWPERF_SLOTS(count); (index)++)

/* The same, unrolled, on the paths whose cost matters more than their size. */
#if FWPERF_SMALL
#define FWPERF_UNROLL_SLOTS FWPERF_FOR_SLOTS
#else
#define FWPERF_UNROLL_SLOTS(index, count)                                                     \
    _Pragma("GCC unroll 32")                                                                  \
    for (unsigned (index) = 0, end_ = fwperf_end_of(count); (index) < FWPERF_CHANNELS; (index)++) \
        if ((index) >= FWPERF_FIXED_CHANNELS && fwperf_is_end(end_, index))                   \
            break;                                                                            \
        else
#endif
/* clang-format on */

/* AArch64 tests a bit and branches in one instruction, so there a loop's end is a bit. */
FWPERF_INLINE unsigned fwperf_end_of(unsigned count)
{
#if FWPERF_PORT == FWPERF_PORT_AARCH64
    count = 1U << count;
    FWPERF_ANCHOR(count);
#endif
    return count;
}

FWPERF_INLINE bool fwperf_is_end(unsigned end, unsigned index)
{
    return FWPERF_PORT == FWPERF_PORT_AARCH64 ? end >> index & 1 : end == index;
}

/* Thumb-2 and Arm code can move both halves at once, but GCC does so only for a volatile access. */
#if defined(__arm__) && __ARM_ARCH_ISA_THUMB >= 2 && !FWPERF_SMALL
#define FWPERF_MOVES_PAIRS 1
typedef volatile uint64_t fwperf_whole_t;
#else
#define FWPERF_MOVES_PAIRS 0
typedef uint64_t fwperf_whole_t;
#endif

FWPERF_INLINE uint64_t fwperf_get(const fwperf_whole_t *count)
{
    return *count;
}

FWPERF_INLINE uint64_t fwperf_set(fwperf_whole_t *count, uint64_t value)
{
    *count = value;
    return value;
}

FWPERF_INLINE uint64_t fwperf_add(fwperf_whole_t *sum, uint64_t amount)
{
    return fwperf_set(sum, *sum + amount);
}

/* A value with its lowest word replaced, which takes one store. */
FWPERF_INLINE uint64_t fwperf_with_word(uint64_t value, fwperf_word_t word)
{
    return (value & ~(uint64_t)(fwperf_word_t)-1) | word;
}

/* Where words have 32 bits, the upper half is left alone unless there is a carry. */
FWPERF_INLINE void fwperf_add_word(uint64_t *sum, fwperf_word_t amount)
{
    fwperf_word_t word;

    if (FWPERF_SMALL || FWPERF_MOVES_PAIRS || sizeof word == sizeof *sum) {
        fwperf_add(sum, amount);
        return;
    }
    const bool carry = __builtin_add_overflow((fwperf_word_t)*sum, amount, &word);
    *sum = fwperf_with_word(*sum, word);
    if (FWPERF_UNLIKELY(carry)) {
        FWPERF_ANCHOR(sum); /* or GCC would load the upper half before it knows */
        *sum += UINT64_C(1) << 32;
    }
}

#endif
