/* SPDX-License-Identifier: Apache-2.0 */
/* What the firmware's handlers call to keep long runs right. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "update.h"

FWPERF_NOINLINE void fwperf_serve_overflow(fwperf_irq_t irq)
{
    fwperf_core_t *core = fwperf_this_core();

    fwperf_publish(core);
    if (core && core->state != FWPERF_STATE_OFF) {
        fwperf_port_t *port = fwperf_port_of(core);

        fwperf_port_acknowledge(port);
        core->wired = true;
        if (!fwperf_update_slowly(core, false) && FWPERF_PORT_FLAGS) {
            (void)fwperf_port_take_wraps(port);
        }
    }
    fwperf_leave(core, irq);
}

void fwperf_on_overflow(const fwperf_frame_t *frame)
{
    const fwperf_irq_t irq = fwperf_port_mask();
    const fwperf_core_t *core = fwperf_this_core();

    if (core && core->callbacks && core->callbacks->on_overflow) {
        core->callbacks->on_overflow(frame, irq);
    } else {
        fwperf_serve_overflow(irq);
    }
}

/* Learns how far apart ticks are, to tell a wrap of the cycle counter from a write to it. */
FWPERF_INLINE void hooks_note_tick(fwperf_core_t *core)
{
    const uint32_t now = (uint32_t)core->prev[0];
    const uint32_t gap = now > core->ticked_at ? now - core->ticked_at : 0;

    if (gap > core->longest_tick) {
        core->longest_tick = gap;
    }
    core->ticked_at = now;
}

void fwperf_on_tick(const fwperf_frame_t *frame)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (core && ((!FWPERF_SMALL && FWPERF_LIKELY(core->limit)) ||
                 (core->state != FWPERF_STATE_OFF && !core->suspended))) {
        fwperf_port_t *port = fwperf_port_of(core);

        core->ticking = true;
        if (fwperf_port_counts_periods(port)) {
            fwperf_port_tick(port);
            (void)fwperf_update_inline(core);
        } else {
            if (fwperf_update_inline(core) && fwperf_is_rotating(&core->selection)) {
                core->policy->turn(core);
            }
            if (FWPERF_PORT_UNFLAGGED_CYCLES) {
                hooks_note_tick(core);
            }
        }
        if (FWPERF_UNLIKELY(core->callbacks)) {
            fwperf_read_clock(core);
            if (core->callbacks->on_tick) {
                core->callbacks->on_tick(core, frame);
            }
        }
    }
    fwperf_leave(core, irq);
}

#endif
