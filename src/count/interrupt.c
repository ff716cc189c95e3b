/* SPDX-License-Identifier: Apache-2.0 */
/*
 * A row for each interrupt. All handlers are charged to one context, and a call is the part of that
 * context's count in which its row was the innermost.
 */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "task.h"
#include "view.h"

/* The least of these runs is taken, so cold caches drop out. */
#define INTERRUPT_CALIBRATION_RUNS 4U

typedef struct interrupt_table {
    fwperf_interrupt_t *rows;
    uint32_t count;
    uint32_t mask; /* of a number, for the row at which the search for it starts */
    /* What a pair of hooks counts within the call, and in what that interrupted. */
    uint16_t inside[FWPERF_CHANNELS], outside[FWPERF_CHANNELS];
    fwperf_interrupt_t spare; /* for those that find no row; its key is the running one's */
} interrupt_table_t;

static interrupt_table_t interrupt_tables[FWPERF_MAX_CORES];

FWPERF_INLINE interrupt_table_t *interrupt_table_of(const fwperf_core_t *core)
{
    return &interrupt_tables[fwperf_index_of(core)];
}

/* A row's key is its number plus 1, or 0 while it is free. */
FWPERF_INLINE uint16_t interrupt_key(unsigned number)
{
    return (uint16_t)(number + 1);
}

/* Gives the number's row, or else the free one that it would take, or else the spare. */
static FWPERF_NOINLINE fwperf_interrupt_t *interrupt_find(interrupt_table_t *table, unsigned number)
{
    uint32_t index = number & table->mask;

    for (uint32_t left = number <= FWPERF_INTERRUPT_MAX_NUMBER ? table->count : 0; left; left--) {
        fwperf_interrupt_t *row = &table->rows[index];
        if (!row->key_ || row->key_ == interrupt_key(number)) {
            return row;
        }
        index = index + 1 < table->count ? index + 1 : 0;
    }
    return &table->spare;
}

/* ---- The hooks ------------------------------------------------------------------------------- */

/* Turns where a call began into what it has counted so far, or that back again. */
FWPERF_INLINE void interrupt_flip(const fwperf_core_t *core, const fwperf_context_t *handlers,
                                  fwperf_interrupt_t *row)
{
    FWPERF_FOR_SLOTS (slot, core->selection.slots) {
        row->event_[slot].call = (uint32_t)handlers->slot[slot].count - row->event_[slot].call;
#if FWPERF_EVENT_COUNTERS
        row->event_[slot].call_running =
            (uint32_t)handlers->slot[slot].overhead - row->event_[slot].call_running;
#endif
    }
}

/* After an update, takes the hooks' cost out of the running context. */
FWPERF_INLINE void interrupt_deduct(fwperf_core_t *core, const uint16_t *cost)
{
    fwperf_counts_t *counts = core->context->slot;

    FWPERF_UNROLL_SLOTS (slot, core->selection.steady) {
        counts[slot].count -= cost[slot];
    }
}

FWPERF_INLINE void interrupt_begin(fwperf_core_t *core, fwperf_tasks_t *tasks,
                                   fwperf_interrupt_t *row, unsigned depth)
{
    row->depth_ = (uint16_t)depth;
    tasks->interrupt = row;
    FWPERF_UNROLL_SLOTS (slot, core->selection.slots) {
        row->event_[slot].call = (uint32_t)tasks->handlers.context.slot[slot].count;
    }
}

FWPERF_INLINE void interrupt_hand_over(fwperf_core_t *core, fwperf_tasks_t *tasks, unsigned depth)
{
    tasks->depth = (uint16_t)depth;
    fwperf_add(&tasks->interrupts, 1);
    core->context = &tasks->handlers.context;
}

static FWPERF_NOINLINE void interrupt_enter_slowly(fwperf_core_t *core, unsigned number,
                                                   fwperf_irq_t irq)
{
    interrupt_table_t *table = interrupt_table_of(core);
    fwperf_tasks_t *tasks = fwperf_tasks_of(core);
    fwperf_interrupt_t *row = interrupt_find(table, number);
    fwperf_interrupt_t *outer = tasks->interrupt;

    if (!core->on_afresh) {
        fwperf_tasks_start(core);
    }
    if (fwperf_update(core)) {
        interrupt_deduct(core, table->outside);
    }
    interrupt_hand_over(core, tasks, tasks->depth + 1U);
    if (outer && row->depth_) {
        /* A row holds one call at a time, so another is a part of the one that it interrupted. */
        outer->reentries_++;
    } else {
        if (outer) {
            interrupt_flip(core, &tasks->handlers.context, outer);
        }
        if (row->selection_ != core->selection.number) {
            fwperf_zero(&row->calls_, sizeof *row - offsetof(fwperf_interrupt_t, calls_));
            row->selection_ = core->selection.number;
            row->series_ = ++core->series;
        }
        row->key_ = interrupt_key(number);
        row->outer_ = outer;
        row->quick_ = false;
        interrupt_begin(core, tasks, row, tasks->depth);
#if FWPERF_EVENT_COUNTERS
        FWPERF_FOR_SLOTS (slot, core->selection.slots) {
            row->event_[slot].call_running = (uint32_t)tasks->handlers.context.slot[slot].overhead;
        }
#endif
    }
    fwperf_tell_handler(core, number + 1);
    fwperf_leave(core, irq);
}

/* The quick path is for an interrupt of a task, whose row is where its search starts. */
FWPERF_NOINLINE void fwperf_on_interrupt_entry(unsigned number)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (!core) {
        fwperf_leave(core, irq);
        return;
    }
    const interrupt_table_t *table = interrupt_table_of(core);
    fwperf_tasks_t *tasks = fwperf_tasks_of(core);

    fwperf_port_handler(fwperf_port_of(core));
    FWPERF_ANCHOR(tasks);
    if (FWPERF_LIKELY(table->rows && !tasks->depth)) {
        fwperf_interrupt_t *row = &table->rows[number & table->mask];

        if (FWPERF_LIKELY(row->key_ == number + 1 && row->selection_ == core->selection.number &&
                          !core->callbacks->on_handler && fwperf_update_quickly(core))) {
            interrupt_deduct(core, table->outside);
            interrupt_hand_over(core, tasks, 1);
            interrupt_begin(core, tasks, row, 1);
            row->quick_ = true;
            fwperf_leave(core, irq);
            return;
        }
    }
    interrupt_enter_slowly(core, number, irq);
}

FWPERF_INLINE void interrupt_bound(fwperf_interrupt_event_t *event, uint32_t count)
{
    if (FWPERF_UNLIKELY(count > event->max)) {
        event->max = count;
    }
    if (FWPERF_UNLIKELY(~count > event->min_inverse)) {
        event->min_inverse = ~count;
    }
}

#if FWPERF_EVENT_COUNTERS
static FWPERF_NOINLINE void interrupt_add_rotated(const fwperf_core_t *core,
                                                  fwperf_interrupt_t *row)
{
    const fwperf_context_t *handlers = &fwperf_tasks_of(core)->handlers.context;
    const uint32_t cycles = (uint32_t)handlers->slot[0].count - row->event_[0].call;

    for (unsigned slot = core->selection.steady;
         slot < FWPERF_CHANNELS && slot < core->selection.slots; slot++) {
        fwperf_interrupt_event_t *event = &row->event_[slot];
        const uint32_t count = (uint32_t)handlers->slot[slot].count - event->call;
        const uint32_t running = (uint32_t)handlers->slot[slot].overhead - event->call_running;

        event->raw += count;
        event->time_running += running;
        if (running) {
            interrupt_bound(event, (uint32_t)core->policy->scale(count, cycles, running));
        }
    }
}
#endif

/* Ends a call, after an update. Where a counter is coarse, the hooks' cost may exceed it. */
FWPERF_INLINE void interrupt_add(fwperf_core_t *core, fwperf_tasks_t *tasks,
                                 fwperf_interrupt_t *row)
{
    const uint16_t *inside = interrupt_table_of(core)->inside;
    fwperf_counts_t *handlers = tasks->handlers.context.slot;

    FWPERF_UNROLL_SLOTS (slot, core->selection.steady) {
        fwperf_interrupt_event_t *event = &row->event_[slot];
        const uint32_t counted = (uint32_t)handlers[slot].count - event->call;
        const int32_t count = (int32_t)(counted - inside[slot]);

        handlers[slot].count -= inside[slot];
        fwperf_add(&event->raw, (uint64_t)(int64_t)count);
        interrupt_bound(event, count < 0 ? 0 : (uint32_t)count);
    }
    fwperf_add(&row->calls_, 1);
}

FWPERF_INLINE void interrupt_hand_back(fwperf_core_t *core, const fwperf_tasks_t *tasks)
{
    core->context = FWPERF_LIKELY(tasks->task)
                        ? &tasks->task->on_core_[fwperf_index_of(core)].context
                        : &core->outside;
}

static FWPERF_NOINLINE void interrupt_exit_slowly(fwperf_core_t *core, unsigned number,
                                                  fwperf_irq_t irq)
{
    fwperf_tasks_t *tasks = fwperf_tasks_of(core);
    fwperf_interrupt_t *row = tasks->interrupt;

    if (!row || (!row->reentries_ && row->key_ != interrupt_key(number))) {
        fwperf_leave(core, irq);
        return;
    }
    const bool counting = fwperf_update(core);
    if (row->reentries_) {
        row->reentries_--;
        tasks->depth = tasks->depth > row->depth_ ? tasks->depth - 1 : row->depth_;
    } else {
        if (counting) {
#if FWPERF_EVENT_COUNTERS
            interrupt_add_rotated(core, row);
#endif
            interrupt_add(core, tasks, row);
        }
        /* This also makes up for handler hooks within the call that did not pair up. */
        tasks->depth = row->depth_ - 1;
        tasks->interrupt = row->outer_;
        if (row->outer_) {
            interrupt_flip(core, &tasks->handlers.context, row->outer_);
        }
        row->depth_ = 0;
        row->outer_ = NULL;
    }
    core->context = &tasks->handlers.context;
    if (!tasks->depth) {
        interrupt_hand_back(core, tasks);
    }
    fwperf_tell_handler(core, FWPERF_HANDLER_EXIT);
    fwperf_leave(core, irq);
}

FWPERF_NOINLINE void fwperf_on_interrupt_exit(unsigned number)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (!core) {
        fwperf_leave(core, irq);
        return;
    }
    fwperf_tasks_t *tasks = fwperf_tasks_of(core);

    FWPERF_ANCHOR(tasks);
    fwperf_interrupt_t *row = tasks->interrupt;
    if (FWPERF_LIKELY(row && row->key_ == number + 1 && row->quick_ && tasks->depth == 1 &&
                      fwperf_update_quickly(core))) {
        interrupt_add(core, tasks, row);
        row->depth_ = tasks->depth = 0;
        tasks->interrupt = NULL;
        interrupt_hand_back(core, tasks);
        fwperf_leave(core, irq);
        return;
    }
    interrupt_exit_slowly(core, number, irq);
}

/* ---- Calibration ----------------------------------------------------------------------------- */

/* Gives what the running context counts from one update to another, with or without a call. */
static FWPERF_NOINLINE void interrupt_time(fwperf_core_t *core, bool call, uint32_t *counts)
{
    const fwperf_counts_t *context = core->context->slot;

    (void)fwperf_update(core);
    FWPERF_FOR_SLOTS (slot, core->selection.steady) {
        counts[slot] = (uint32_t)context[slot].count;
    }
    if (call) {
        fwperf_on_interrupt_entry(0);
        fwperf_on_interrupt_exit(0);
    }
    (void)fwperf_update(core);
    FWPERF_FOR_SLOTS (slot, core->selection.steady) {
        counts[slot] = (uint32_t)context[slot].count - counts[slot];
    }
}

/* Makes one call in a row of its own, which nothing else sees. */
static void interrupt_rehearse(fwperf_core_t *core, fwperf_interrupt_t *row, uint32_t *counts)
{
    interrupt_table_t *table = interrupt_table_of(core);
    fwperf_task_context_t *handlers = &fwperf_tasks_of(core)->handlers;
    fwperf_callbacks_t *callbacks = core->callbacks;
    void (*const on_handler)(fwperf_core_t *, unsigned) = callbacks->on_handler;
    fwperf_interrupt_t *const rows = table->rows;

    table->rows = row;
    callbacks->on_handler = NULL;
    interrupt_time(core, true, counts);
    callbacks->on_handler = on_handler;
    table->rows = rows;
    fwperf_tasks_of(core)->interrupts--;
    FWPERF_FOR_SLOTS (slot, core->selection.steady) {
        handlers->context.slot[slot].count -=
            (uint32_t)handlers->context.slot[slot].count - row->event_[slot].call;
    }
}

static void interrupt_calibrate(fwperf_core_t *core)
{
    interrupt_table_t *table = interrupt_table_of(core);
    uint32_t least[2][FWPERF_CHANNELS]; /* without a call, and with one */
    uint32_t counts[FWPERF_CHANNELS];
    fwperf_interrupt_t row;

    if (fwperf_tasks_of(core)->depth || core->suspended || core->state < FWPERF_STATE_RUNNING) {
        return;
    }
    fwperf_zero(&row, sizeof row);
    fwperf_zero(least, sizeof least);
    fwperf_zero(counts, sizeof counts);
    fwperf_zero(table->inside,
                offsetof(interrupt_table_t, spare) - offsetof(interrupt_table_t, inside));
    for (unsigned run = 0; run < 2 * INTERRUPT_CALIBRATION_RUNS; run++) {
        const fwperf_irq_t irq = fwperf_port_mask();

        if (run % 2) {
            interrupt_rehearse(core, &row, counts);
        } else {
            interrupt_time(core, false, counts);
        }
        fwperf_port_unmask(irq);
        FWPERF_FOR_SLOTS (slot, core->selection.steady) {
            if (run < 2 || counts[slot] < least[run % 2][slot]) {
                least[run % 2][slot] = counts[slot];
            }
        }
    }
    FWPERF_FOR_SLOTS (slot, core->selection.steady) {
        table->inside[slot] = (uint16_t)~row.event_[slot].min_inverse;
        table->outside[slot] = (uint16_t)fwperf_less(least[1][slot], least[0][slot]);
    }
}

/* ---- Rows ------------------------------------------------------------------------------------ */

static void interrupt_view(const void *subject, fwperf_view_t *view)
{
    const fwperf_interrupt_t *row = subject;
    const fwperf_core_t *core = view->core;
    fwperf_region_stats_t *stats = &view->stats;
    const fwperf_inexact_t *inexact = &fwperf_tasks_of(core)->handlers.context.inexact;

    stats->kind = FWPERF_STATS_PERIODS;
    if (row->selection_ != view->selection.number || !row->calls_) {
        return;
    }
    stats->series = row->series_;
    stats->plain = row->calls_;
    fwperf_inexact_add(&stats->inexact, *inexact);
    FWPERF_FOR_SLOTS (slot, view->selection.slots) {
        const fwperf_interrupt_event_t *from = &row->event_[slot];
        fwperf_event_stats_t *event = &stats->event[slot];

        event->raw = (int64_t)from->raw < 0 ? 0 : from->raw;
        event->overhead = 0;
        event->min = ~from->min_inverse;
        event->max = from->max;
#if FWPERF_EVENT_COUNTERS
        event->overhead = from->time_running;
#endif
    }
}

/* The row at `index`, where the spare follows the last, or NULL. */
static const fwperf_interrupt_t *interrupt_at(const fwperf_core_t *core, size_t index)
{
    const interrupt_table_t *table = interrupt_table_of(core);

    if (index >= table->count) {
        return index == table->count ? &table->spare : NULL;
    }
    return &table->rows[index];
}

static const char *interrupt_name_at(const fwperf_core_t *core, size_t index, unsigned *number)
{
    const fwperf_interrupt_t *row = interrupt_at(core, index);

    if (!row) {
        return NULL;
    }
    *number = row == &interrupt_table_of(core)->spare ? UINT16_MAX : (uint16_t)(row->key_ - 1);
    return row->name_ ? row->name_ : "";
}

static void interrupt_view_at(const void *index, fwperf_view_t *view)
{
    interrupt_view(interrupt_at(view->core, *(const uint32_t *)index), view);
}

static void interrupt_view_number(const void *number, fwperf_view_t *view)
{
    interrupt_table_t *table = interrupt_table_of(view->core);
    const fwperf_interrupt_t *row = interrupt_find(table, *(const unsigned *)number);

    if (row != &table->spare) {
        interrupt_view(row, view);
    }
}

int fwperf_interrupt_result(unsigned number, size_t index, fwperf_result_t *result)
{
    if (number > FWPERF_INTERRUPT_MAX_NUMBER) {
        return FWPERF_ERR_RANGE;
    }
    return fwperf_view_one(interrupt_view_number, &number, fwperf_core_index(), index, result);
}

int fwperf_interrupt_name(unsigned number, const char *name)
{
    if (!name || number > FWPERF_INTERRUPT_MAX_NUMBER) {
        return name ? FWPERF_ERR_RANGE : FWPERF_ERR_NULL;
    }
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    int err = FWPERF_ERR_CORE;

    if (core) {
        fwperf_interrupt_t *row = interrupt_find(interrupt_table_of(core), number);

        err = row == &interrupt_table_of(core)->spare ? FWPERF_ERR_BUFFER : 0;
        if (!err) {
            row->key_ = interrupt_key(number);
            row->name_ = name;
        }
    }
    fwperf_leave(core, irq);
    return err;
}

static void interrupt_start(fwperf_core_t *core, fwperf_interrupt_t *rows, uint32_t count)
{
    interrupt_table_t *table = interrupt_table_of(core);
    fwperf_callbacks_t *callbacks = fwperf_core_callbacks(core);

    if (!core->on_afresh) {
        fwperf_tasks_start(core);
    }
    table->rows = rows;
    table->count = count;
    for (table->mask = 0; 2 * table->mask + 1 < count;) {
        table->mask = 2 * table->mask + 1;
    }
    table->spare.name_ = "(no row left)";
    table->spare.selection_ = 0;
    callbacks->interrupt_name = interrupt_name_at;
    callbacks->view_interrupt = interrupt_view_at;
    callbacks->calibrate = interrupt_calibrate;
    if (!core->suspended) {
        fwperf_tell_power(core); /* so that a sampler looks at the rows from now on */
    }
}

int fwperf_interrupts_start(fwperf_interrupt_t *rows, size_t count)
{
    fwperf_core_t *core = fwperf_this_core();
    const int err = fwperf_core_error(core, FWPERF_STATE_IDLE);

    if (err || !rows) {
        return err ? err : FWPERF_ERR_NULL;
    }
    if (count - 1 > FWPERF_INTERRUPT_MAX_NUMBER) {
        return FWPERF_ERR_RANGE;
    }
    if (fwperf_tasks_of(core)->depth) {
        return FWPERF_ERR_BUSY;
    }
    /* They may be the rows in use, so none is while they are cleared. */
    fwperf_irq_t irq;
    (void)fwperf_enter(&irq);
    interrupt_table_of(core)->rows = NULL;
    interrupt_table_of(core)->count = 0;
    fwperf_leave(core, irq);
    fwperf_zero(rows, count * sizeof *rows);

    (void)fwperf_enter(&irq);
    interrupt_start(core, rows, (uint32_t)count);
    fwperf_leave(core, irq);
    interrupt_calibrate(core);
    return 0;
}

#endif
