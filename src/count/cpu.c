/* SPDX-License-Identifier: Apache-2.0 */
/* The cores' state, and the incidents that tell open spans what befell their counts. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "cpu.h"

fwperf_core_t fwperf_cores[FWPERF_MAX_CORES];
fwperf_settings_t fwperf_settings[FWPERF_MAX_CORES];

uint64_t fwperf_less(uint64_t value, uint64_t amount)
{
    return value > amount ? value - amount : 0;
}

void fwperf_core_lose_spans(fwperf_core_t *core, fwperf_reason_t reason)
{
    fwperf_next_generation(core);
    core->lost_at = ++core->incidents;
    core->lost_reason = (uint8_t)reason;
}

void fwperf_core_undercount(fwperf_core_t *core, uint32_t slots, unsigned reason)
{
    if (fwperf_is_asleep(core)) {
        return;
    }
    fwperf_next_generation(core);
    core->incidents++;
    if (FWPERF_ONE_COUNTER || (slots & 1)) {
        core->inexact_at[0] = core->incidents;
    }
#if !FWPERF_ONE_COUNTER
    if (slots > 1) {
        core->inexact_at[1] = core->incidents;
    }
    core->inexact.slots |= (fwperf_slots_t)slots;
#endif
    core->inexact.reason = (uint8_t)reason;
    fwperf_inexact_add(&core->context->inexact,
                       (fwperf_inexact_t){(fwperf_slots_t)slots, (uint8_t)reason});
}

void fwperf_context_clear(const fwperf_core_t *core, fwperf_context_t *context)
{
    FWPERF_FOR_SLOTS (slot, core->selection.slots) {
        /* Volatile, or the compiler would call memset. */
        volatile fwperf_counts_t *counts = &context->slot[slot];

        counts->count = 0;
        counts->overhead = 0;
    }
    context->inexact.slots = 0;
    context->inexact.reason = FWPERF_REASON_NONE;
}

void fwperf_core_set_limit(fwperf_core_t *core, uint32_t limit)
{
    const bool traced = core->callbacks && core->callbacks->on_span;

    fwperf_next_generation(core);
    core->limit = limit;
    if (FWPERF_QUICK_END) {
        core->key = limit && !traced ? core->selection.number * 2 : UINT32_MAX;
    }
}

void fwperf_core_afresh(fwperf_core_t *core, fwperf_state_t state)
{
    core->selection.number = ++core->series;
    core->state = (uint8_t)state;
    if (!FWPERF_ONE_COUNTER) {
        core->inexact.slots = 0;
    }
    fwperf_core_set_limit(core, 0);
    fwperf_context_clear(core, &core->outside);
    if (core->on_afresh) {
        core->on_afresh(core, false);
    }
    fwperf_core_lose_spans(core, FWPERF_REASON_RESELECTED);
}

fwperf_callbacks_t *fwperf_core_callbacks(fwperf_core_t *core)
{
    static fwperf_callbacks_t cpu_callbacks[FWPERF_MAX_CORES];

    core->callbacks = &cpu_callbacks[fwperf_index_of(core)];
    return core->callbacks;
}

void fwperf_core_trace_spans(fwperf_core_t *core,
                             void (*on_span)(fwperf_core_t *, const fwperf_region_t *,
                                             const fwperf_span_t *))
{
    fwperf_core_callbacks(core)->on_span = on_span;
    fwperf_core_set_limit(core, core->limit);
}

#endif
