/* SPDX-License-Identifier: Apache-2.0 */
/* Why a figure from SWO is not exact. Like FWPERF_REASONS, but firmware never gives these. */
#ifndef TOOL_SWO_REASONS_H
#define TOOL_SWO_REASONS_H

/* clang-format off */
#define SWO_REASONS(X) \
    X(STEPS,        56, "the DWT reports it in steps of 256") \
    X(FORMULA,      57, "the cycles that no profiling counter claimed, plus folded instructions") \
    X(SILENT,       58, "a profiling counter that never reported is taken as 0, but may be off") \
    X(SAMPLED,      59, "derived from the number of PC samples") \
    X(LATE,         60, "SWO was busy, so timestamps came later than their events") \
    X(FEW_LOST,     61, "SWO lost packets, but in fewer than 1 place in 1,000") \
    X(LOST,         88, "SWO lost packets: raise its baud rate, or trace less") \
    X(NO_TIME,     152, "the trace has no timestamps: set ITM_TCR.TSENA") \
    X(NO_CYCLES,   153, "the trace has no timestamps: set ITM_TCR.TSENA, or give --period") \
    X(MANY_LOST,   154, "SWO lost too many packets: raise its baud rate, or trace less") \
    X(INCONSISTENT, 155, "the counters add up to more than the cycles: is --period right, and " \
                         "ITM_TCR.TSPrescale 0?") \
    X(PARTIAL,     158, "no call was seen from its entry to its exit: its time is in (handlers)")
/* clang-format on */

enum {
#define SWO_REASON(name, value, message) SWO_REASON_##name = (value),
    SWO_REASONS(SWO_REASON)
#undef SWO_REASON
};

#endif
