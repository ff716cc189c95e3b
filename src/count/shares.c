/* SPDX-License-Identifier: Apache-2.0 */
/* The results of tasks, and of the other shares of a core's counts. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "task.h"
#include "view.h"

static void shares_view_context(const fwperf_task_context_t *task, fwperf_view_t *view)
{
    fwperf_region_stats_t *stats = &view->stats;

    if (task->runs.selection != view->selection.number) {
        return;
    }
    stats->kind = FWPERF_STATS_TOTAL;
    stats->series = task->runs.series;
    stats->plain = task->runs.switches;
    fwperf_inexact_add(&stats->inexact, task->context.inexact);
    FWPERF_FOR_SLOTS (slot, view->selection.slots) {
        fwperf_event_stats_t *event = &stats->event[slot];
        const uint64_t hooks =
            (task->runs.switches + task->runs.returns) * view->core->cost[FWPERF_COST_HOOK][slot];

        /* An interrupt's hooks take their cost out of a count before an update has added it. */
        event->raw =
            (int64_t)task->context.slot[slot].count < 0 ? 0 : task->context.slot[slot].count;
        event->min = event->max = 0;
        event->overhead = hooks < event->raw ? hooks : event->raw;
        if (fwperf_is_rotated(&view->selection, slot)) {
            event->overhead = task->context.slot[slot].overhead;
        }
    }
}

static void shares_view_task(const void *task, fwperf_view_t *view)
{
    shares_view_context(&((const fwperf_task_t *)task)->on_core_[fwperf_index_of(view->core)],
                        view);
}

static void shares_view_share(const void *subject, fwperf_view_t *view)
{
    const unsigned share = *(const unsigned *)subject;
    const fwperf_core_t *core = view->core;
    const fwperf_tasks_t *tasks = fwperf_tasks_of(core);
    const uint32_t selection = view->selection.number;
    fwperf_task_context_t sum;

    if (share == FWPERF_SHARE_HANDLERS) {
        if (tasks->handlers.runs.switches || tasks->interrupts) {
            shares_view_context(&tasks->handlers, view);
            view->stats.plain += tasks->interrupts;
        }
        return;
    }
    fwperf_zero(&sum, sizeof sum);
    sum.runs.selection = selection;
    sum.runs.series = tasks->outside.series;
    fwperf_task_add(&sum, &core->outside, core->on_afresh ? &tasks->outside : &sum.runs, selection);
    fwperf_task_add(&sum, &tasks->deleted.context, &tasks->deleted.runs, selection);
    if (share != FWPERF_SHARE_OTHER) {
        fwperf_task_add(&sum, &tasks->handlers.context, &tasks->handlers.runs, selection);
        for (const fwperf_task_t *task = fwperf_newest_task; task; task = task->next_) {
            const fwperf_task_context_t *each = &task->on_core_[fwperf_index_of(core)];
            fwperf_task_add(&sum, &each->context, &each->runs, selection);
        }
        const uint64_t entries = sum.runs.switches + sum.runs.returns;
        for (unsigned slot = 0; slot < FWPERF_CHANNELS; slot++) {
            fwperf_counts_t *counts = &sum.context.slot[slot];
            /* The interrupts' hooks have taken their cost out of the contexts already. */
            const uint64_t deducted =
                core->on_afresh ? fwperf_counted(core, slot) - tasks->origin[slot] - counts->count
                                : 0;

            if (share == FWPERF_SHARE_HOOKS) {
                counts->count = entries * core->cost[FWPERF_COST_HOOK][slot];
                counts->overhead = 0;
                sum.context.inexact = (fwperf_inexact_t){0};
            }
            counts->count += deducted;
        }
        /* Their calls are the hooks, and none is taken out. */
        sum.runs.switches = entries;
        sum.runs.returns = 0 - entries;
        sum.runs.series = tasks->series + (share == FWPERF_SHARE_TOTAL);
    }
    shares_view_context(&sum, view);
}

void fwperf_shares_refresh(void)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    if (core) {
        (void)fwperf_update(core);
        fwperf_read_clock(core);
    }
    fwperf_leave(core, irq);
}

int fwperf_task_result(const fwperf_task_t *task, size_t index, fwperf_result_t *result)
{
    fwperf_shares_refresh();
    return fwperf_view_sum(shares_view_task, task, index, result);
}

int fwperf_share_result(fwperf_share_t share, unsigned core, size_t index, fwperf_result_t *result)
{
    if (share < FWPERF_SHARE_HANDLERS || share > FWPERF_SHARE_TOTAL) {
        return FWPERF_ERR_RANGE;
    }
    fwperf_shares_refresh();
    return fwperf_view_one(shares_view_share, &(unsigned){share}, core, index, result);
}

/* The next task of a walk. */
typedef struct shares_step {
    uint32_t after;
    fwperf_share_cursor_t *cursor;
} shares_step_t;

static void shares_view_next(const void *subject, fwperf_view_t *view)
{
    const shares_step_t *step = subject;
    const fwperf_task_t *task = fwperf_task_after(step->after);

    step->cursor->id = task ? task->id_ : 0;
    if (task) {
        fwperf_copy(step->cursor->name, task->name_, FWPERF_TASK_NAME_SIZE);
        shares_view_task(task, view);
    }
}

/* After the total come sleep and then each interrupt, where the firmware has asked for them. */
static bool shares_next_optional(fwperf_share_cursor_t *cursor, unsigned core, fwperf_view_t *view)
{
    const fwperf_callbacks_t *callbacks = fwperf_cores[core].callbacks;

    if (callbacks && callbacks->view_sleep && cursor->share == FWPERF_SHARE_TOTAL) {
        cursor->share = FWPERF_SHARE_SLEEP;
        return fwperf_view_take(view, core, callbacks->view_sleep, NULL) == 0;
    }
    if (!callbacks || !callbacks->interrupt_name) {
        return false;
    }
    const uint32_t index = cursor->id++;
    cursor->share = FWPERF_SHARE_INTERRUPT;
    cursor->interrupt = callbacks->interrupt_name(&fwperf_cores[core], index, &cursor->number);
    return cursor->interrupt &&
           fwperf_view_take(view, core, callbacks->view_interrupt, &index) == 0;
}

bool fwperf_shares_next(fwperf_share_cursor_t *cursor, unsigned core, fwperf_view_t *view)
{
    if (!fwperf_cores[core].on_afresh) {
        return false;
    }
    if (cursor->share >= FWPERF_SHARE_TOTAL) {
        return shares_next_optional(cursor, core, view);
    }
    if (!cursor->share) {
        const shares_step_t step = {cursor->id, cursor};

        if (!step.after) {
            fwperf_shares_refresh();
        }
        if (fwperf_view_take(view, core, shares_view_next, &step) != 0) {
            return false;
        }
        if (cursor->id) {
            return true;
        }
    }
    cursor->share++;
    return fwperf_view_take(view, core, shares_view_share, &cursor->share) == 0;
}

#endif
