/* SPDX-License-Identifier: Apache-2.0 */
/* Laps: all that a core counts from one call to the next. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "region.h"

#include "../../include/fwperf/jitter.h"

/* Sets the span's counts to the core's totals, less what they were if `since`. */
static void lap_take_totals(const fwperf_core_t *core, fwperf_span_state_t *span, bool since)
{
    FWPERF_FOR_SLOTS (slot, core->selection.slots) {
        const uint64_t time_running =
            fwperf_is_rotated(&core->selection, slot) ? core->policy->time_running(core, slot) : 0;

        span->slot[slot].count = fwperf_counted(core, slot) - (since ? span->slot[slot].count : 0);
        span->slot[slot].overhead = time_running - (since ? span->slot[slot].overhead : 0);
    }
}

static void lap_end(const fwperf_core_t *core, fwperf_span_state_t *span)
{
    lap_take_totals(core, span, true);
    span->window.end[0] = (fwperf_word_t)core->prev[0];
    fwperf_span_mark_ended(span, FWPERF_SPAN_LAP);
    span->probes = 0;
#if !FWPERF_ONE_COUNTER
    span->hooks = 0;
#endif
    fwperf_span_check_incidents(core, span);
#if FWPERF_SMP
    if (span->core != fwperf_index_of(core)) {
        span->lost_reason = FWPERF_REASON_MIGRATED;
    }
#endif
}

static void lap_on(fwperf_core_t *core, fwperf_span_t *lap, fwperf_region_t *region)
{
    fwperf_span_state_t *span = &lap->state_;

    if (!fwperf_update(core) && !fwperf_channels_live(core)) {
        span->owner = FWPERF_SPAN_UNUSED;
        return;
    }
    if (region && span->owner == FWPERF_SPAN_LAP) {
        lap_end(core, span);
        fwperf_region_add(core, region, lap);
    }
    lap_take_totals(core, span, false);
    span->base = core->base[0];
    span->prev[0] = span->window.begin[0] = (fwperf_word_t)core->prev[0];
    span->owner = FWPERF_SPAN_LAP;
    span->incidents = core->incidents;
#if FWPERF_SMP
    span->core = fwperf_index_of(core);
#endif
}

void fwperf_lap(fwperf_span_t *span, fwperf_region_t *region)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    if (core && span) {
        lap_on(core, span, region);
    }
    fwperf_leave(core, irq);
}

#endif
