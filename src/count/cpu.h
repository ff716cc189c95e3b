/* SPDX-License-Identifier: Apache-2.0 */
/* The state of one core, and how it is entered. docs/design.md follows a span through it. */
#ifndef FWPERF_SRC_CPU_H
#define FWPERF_SRC_CPU_H

/* The port comes first: it keeps all that follows off the FP and SIMD registers. */
#include "../../ports/port.h"

#include "../../include/fwperf/fwperf.h"
#include "codegen.h"
#include "selection.h"

#define FWPERF_SMP (FWPERF_MAX_CORES > 1)
#define FWPERF_DIVIDER 64U
#define FWPERF_HANDLER_EXIT UINT32_MAX

/* At -Os, one channel has no room for a quick end beside the full one. */
#define FWPERF_QUICK_END (!FWPERF_SMALL || !FWPERF_ONE_COUNTER)

/* What is subtracted is right to a tenth: within 3% of a count this many times as great. */
#define FWPERF_EXACT_RATIO 3U

typedef enum fwperf_state {
    FWPERF_STATE_OFF,
    FWPERF_STATE_IDLE, /* nothing is selected */
    FWPERF_STATE_RUNNING,
    FWPERF_STATE_DISTURBED /* counters were changed under it, and have not been looked at since */
} fwperf_state_t;

/* What a region's figures, or a view's, are of. */
enum {
    FWPERF_STATS_SPANS,
    FWPERF_STATS_PERIODS, /* laps and interrupts have no window, whose cost would be subtracted */
    FWPERF_STATS_TOTAL    /* nor has a task; it has no minimum or maximum, and needs no calls */
};

/* What the library's own work counts, in each slot. calibrate.c measures it. */
typedef enum fwperf_cost {
    FWPERF_COST_WINDOW, /* what an empty span counts */
    FWPERF_COST_BEGIN,  /* what a begin adds to the spans around it */
    FWPERF_COST_END,    /* the same for the part of an end that it cannot measure for itself */
    FWPERF_COST_HOOK,   /* a change of context */
    FWPERF_COSTS
} fwperf_cost_t;

typedef struct fwperf_core {
    fwperf_context_t *context; /* the one being charged */
    uint32_t incidents; /* rises with all that loses open spans, or makes lower bounds of them */
    uint32_t limit;     /* see fwperf_short_limit; 0 while every update must take care */
#if !FWPERF_ONE_COUNTER
    uint32_t generation; /* see fwperf_generation */
#endif
    fwperf_wide_t prev[FWPERF_CHANNELS]; /* each channel's reading at the last update */
    uint32_t key;                        /* regions with this key may take the quick path */
    struct fwperf_callbacks *callbacks;  /* NULL until a sampler or a recorder needs any */

    uint8_t state;
    bool suspended;
    bool selecting; /* a selection has let interrupts in, and is not finished */
    bool wired;     /* fwperf_on_overflow has been called */
    bool ticking;   /* fwperf_on_tick has been called */
    uint8_t lost_reason;
    fwperf_inexact_t inexact;
    uint32_t lost_at; /* spans that were open at this incident are lost */
    uint32_t inexact_at[FWPERF_ONE_COUNTER ? 1 : 2]; /* or lower bounds: of cycles, of the rest */
    uint32_t series; /* the last number given to a selection or a series */

    /* For a cycle counter with no overflow flag: its reading at the last tick, and the longest
     * count from one tick to the next. */
    uint32_t ticked_at, longest_tick;
#if !FWPERF_ONE_COUNTER
    uint32_t begun_at; /* and at the last begin, or 0 if a slow update has come since */
#endif

    /* NULL until tasks are counted. A selection calls it at once, and again when calibrated. */
    void (*on_afresh)(struct fwperf_core *core, bool calibrated);
    const fwperf_policy_t *policy;
#if FWPERF_SMP
    volatile uint32_t sequence; /* odd while this core writes what others may read */
#endif
    uint16_t cost[FWPERF_COSTS][FWPERF_CHANNELS];
#if !FWPERF_ONE_COUNTER
    uint16_t probe_instructions; /* of a nested begin and end, in all */
#endif
    fwperf_selection_t selection;
    uint64_t base[FWPERF_CHANNELS]; /* see fwperf_total */
    fwperf_context_t outside;       /* the context while no task or handler is known to run */
} fwperf_core_t;

/* Rotation, which is linked only when chosen. All are NULL for best effort. See multiplex.c. */
struct fwperf_policy {
    void (*start)(fwperf_core_t *core, fwperf_irq_t irq); /* it lets interrupts in */
    void (*turn)(fwperf_core_t *core);
    void (*charge)(fwperf_core_t *core, unsigned channel, uint64_t count, uint64_t cycles,
                   unsigned reason);
    void (*take)(const fwperf_core_t *core, fwperf_span_state_t *span, bool undisturbed);
    void (*add)(const fwperf_core_t *core, fwperf_region_stats_t *stats,
                const fwperf_span_state_t *span);
    uint64_t (*time_running)(const fwperf_core_t *core, unsigned slot);
    uint64_t (*scale)(uint64_t value, uint64_t times, uint64_t over);
    unsigned (*estimate)(const fwperf_region_stats_t *stats, unsigned slot,
                         fwperf_result_t *result);
};

struct fwperf_task;
struct fwperf_view;

/* How the recorders hear of what happens. Each is NULL until used. Interrupts are masked. */
typedef struct fwperf_callbacks {
    void (*on_overflow)(const fwperf_frame_t *frame, fwperf_irq_t irq); /* it restores `irq` */
    void (*on_tick)(fwperf_core_t *core, const fwperf_frame_t *frame);  /* after the update */
    void (*on_switch)(fwperf_core_t *core);
    void (*on_delete)(fwperf_core_t *core, const struct fwperf_task *task);
    /* With the new depth. `entered` is an interrupt's number + 1, 0, or FWPERF_HANDLER_EXIT. */
    void (*on_handler)(fwperf_core_t *core, unsigned entered);
    void (*on_sleep)(fwperf_core_t *core, uint64_t cycles); /* just added to the total, or 0 */
    /* NULL past the last row, and "" for one without a name. Interrupts need not be masked. */
    const char *(*interrupt_name)(const fwperf_core_t *core, size_t row, unsigned *number);
    /* After a span or a lap has been added to a region. Set it with fwperf_core_trace_spans. */
    void (*on_span)(fwperf_core_t *core, const fwperf_region_t *region, const fwperf_span_t *span);
    void (*on_power)(fwperf_core_t *core); /* it is suspended, or the PMU may have been wiped */
    void (*on_change)(fwperf_core_t *core, uint32_t counters); /* see fwperf_counters_changed */
    uint32_t lent;                                             /* counters that the sampler has */

    /* From interrupt.c. Interrupts are not masked for the first. */
    void (*calibrate)(fwperf_core_t *core);
    void (*view_interrupt)(const void *index, struct fwperf_view *view); /* a uint32_t */

    /* From clock.c. */
    void (*view_sleep)(const void *unused, struct fwperf_view *view);
    void (*read_clock)(fwperf_core_t *core); /* after an update, adds any sleep to the total */
    bool asleep;                             /* from fwperf_on_sleep to fwperf_on_wake */
    uint8_t sleep_reason; /* if it has slept since the selection, _CLOCK or _NO_CLOCK */
    uint64_t slept;       /* the part of the total that no context has counted */
} fwperf_callbacks_t;

/* The parts of a configuration that only names and output need. */
typedef struct fwperf_settings {
    const fwperf_event_table_t *const *tables;
    uint32_t clock_hz;
} fwperf_settings_t;

extern fwperf_core_t fwperf_cores[FWPERF_MAX_CORES];
extern fwperf_settings_t fwperf_settings[FWPERF_MAX_CORES];

FWPERF_INLINE unsigned fwperf_index_of(const fwperf_core_t *core)
{
    return FWPERF_SMP ? (unsigned)(core - fwperf_cores) : 0;
}

FWPERF_INLINE fwperf_port_t *fwperf_port_of(const fwperf_core_t *core)
{
    return &fwperf_ports[fwperf_index_of(core)];
}

FWPERF_INLINE fwperf_settings_t *fwperf_settings_of(const fwperf_core_t *core)
{
    return &fwperf_settings[fwperf_index_of(core)];
}

/* The calling core, or NULL if there is no room for it. */
FWPERF_INLINE fwperf_core_t *fwperf_this_core(void)
{
    const unsigned index = fwperf_core_index();
    return index < FWPERF_MAX_CORES ? &fwperf_cores[index] : NULL;
}

/* Called before and after a change, so that readers on other cores know to try again. */
FWPERF_INLINE void fwperf_publish(fwperf_core_t *core)
{
#if FWPERF_SMP
    if (core) {
        fwperf_port_fence();
        core->sequence++;
        fwperf_port_fence();
    }
#else
    (void)core;
#endif
}

/* Every change to a core's state happens between these two. The core may be NULL. */
FWPERF_INLINE fwperf_core_t *fwperf_enter(fwperf_irq_t *irq)
{
    *irq = fwperf_port_mask();
    fwperf_core_t *core = fwperf_this_core();
    fwperf_publish(core);
    if (!FWPERF_SMP && !FWPERF_ONE_COUNTER) {
        FWPERF_ANCHOR(core);
        if (!core) {
            __builtin_unreachable();
        }
    }
    return core;
}

FWPERF_INLINE void fwperf_leave(fwperf_core_t *core, fwperf_irq_t irq)
{
    fwperf_publish(core);
    fwperf_port_unmask(irq);
}

/* Guards the lists that cores share. Interrupts are masked, and the core is not NULL. */
#if FWPERF_SMP
void fwperf_lock(void);
void fwperf_unlock(void);
#else
#define fwperf_lock() ((void)0)
#define fwperf_unlock() ((void)0)
#endif

/* 0, or the error for a core that has not come as far as `state`. */
FWPERF_INLINE int fwperf_core_error(const fwperf_core_t *core, fwperf_state_t state)
{
    if (!core) {
        return FWPERF_ERR_CORE;
    }
    if (core->state >= state) {
        return 0;
    }
    return core->state == FWPERF_STATE_OFF ? FWPERF_ERR_NO_INIT : FWPERF_ERR_NO_SELECTION;
}

/*
 * A number that changes with each update, incident and nested probe. With one channel, those that
 * could matter to a window are all updates, and the reading of the last will do: see
 * fwperf_overhead_end.
 */
#if !FWPERF_ONE_COUNTER
#define fwperf_generation(core) ((core)->generation)
#define fwperf_next_generation(core) ((void)(core)->generation++)
#else
#define fwperf_generation(core) ((core)->prev[0])
#define fwperf_next_generation(core) ((void)0)
#endif

FWPERF_INLINE bool fwperf_is_divided(const fwperf_port_t *port)
{
    return (FWPERF_PORT == FWPERF_PORT_AARCH64 || FWPERF_PORT == FWPERF_PORT_ARMV7) &&
           port->info.cycle_reason == FWPERF_REASON_DIVIDED;
}

/* The cycles that a count of the cycle counter stands for. */
FWPERF_INLINE uint64_t fwperf_cycles_of(const fwperf_core_t *core, uint64_t count)
{
    return fwperf_is_divided(fwperf_port_of(core)) ? count * FWPERF_DIVIDER : count;
}

/*
 * A slot's count in all contexts as of the last update, with the cycles asleep. It is never
 * cleared. The base changes only when the reading does something other than count up.
 */
FWPERF_INLINE uint64_t fwperf_total(const fwperf_core_t *core, unsigned slot)
{
    return fwperf_get(&core->base[slot]) + (uint32_t)core->prev[slot];
}

/* The same without the cycles asleep. */
FWPERF_INLINE uint64_t fwperf_counted(const fwperf_core_t *core, unsigned slot)
{
    return fwperf_total(core, slot) - (slot == 0 && core->callbacks ? core->callbacks->slept : 0);
}

/* The counters may stop, jump or lose power in sleep, and the clock accounts for that time. */
FWPERF_INLINE bool fwperf_is_asleep(const fwperf_core_t *core)
{
    return core->callbacks && core->callbacks->asleep;
}

/* It follows an update. */
FWPERF_INLINE void fwperf_read_clock(fwperf_core_t *core)
{
    if (core->callbacks && core->callbacks->read_clock) {
        core->callbacks->read_clock(core);
    }
}

FWPERF_INLINE void fwperf_worsen(uint8_t *reason, unsigned other)
{
    if (other > *reason) {
        *reason = (uint8_t)other;
    }
}

/* With one channel, the reason alone says whether its count is a lower bound. */
FWPERF_INLINE void fwperf_inexact_add(fwperf_inexact_t *inexact, fwperf_inexact_t other)
{
    if (!FWPERF_ONE_COUNTER) {
        inexact->slots |= other.slots;
    }
    fwperf_worsen(&inexact->reason, other.reason);
}

FWPERF_INLINE unsigned fwperf_inexact_reason(const fwperf_inexact_t *inexact, unsigned slot)
{
    const bool named = FWPERF_ONE_COUNTER || (uint32_t)inexact->slots >> slot & 1;
    return named ? inexact->reason : FWPERF_REASON_NONE;
}

FWPERF_INLINE uint64_t fwperf_calls(const fwperf_region_stats_t *stats)
{
    return stats->plain + stats->nested;
}

/* The difference, or 0 if that would be negative. */
uint64_t fwperf_less(uint64_t value, uint64_t amount);

FWPERF_INLINE fwperf_wide_t fwperf_wide_mask(unsigned width)
{
    /* RV32 has no 64-bit shift without libgcc. */
    if (FWPERF_PORT == FWPERF_PORT_RV32) {
        const uint32_t part = UINT32_MAX >> (0 - width) % 32;
        return (fwperf_wide_t)(width > 32 ? (uint64_t)part << 32 | UINT32_MAX : part);
    }
    return (fwperf_wide_t)-1 >> (8 * sizeof(fwperf_wide_t) - width);
}

/* ---- cpu.c: what befalls a core's counts. Interrupts are masked. ----------------------------- */

/* Starts all totals afresh, in `state`. */
void fwperf_core_afresh(fwperf_core_t *core, fwperf_state_t state);

/* Sets the limit, and with it the key. */
void fwperf_core_set_limit(fwperf_core_t *core, uint32_t limit);

/* Empties a context. Its open spans stay open. */
void fwperf_context_clear(const fwperf_core_t *core, fwperf_context_t *context);

/* The spans that are open now are lost. */
void fwperf_core_lose_spans(fwperf_core_t *core, fwperf_reason_t reason);

/* Their counts in `slots`, and the running context's, become lower bounds. */
void fwperf_core_undercount(fwperf_core_t *core, uint32_t slots, unsigned reason);

/* Gives the core's callbacks, which it has from now on. */
fwperf_callbacks_t *fwperf_core_callbacks(fwperf_core_t *core);

/* Sets on_span, or with NULL clears it. */
void fwperf_core_trace_spans(fwperf_core_t *core,
                             void (*on_span)(fwperf_core_t *, const fwperf_region_t *,
                                             const fwperf_span_t *));

#endif
