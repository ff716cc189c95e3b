/* SPDX-License-Identifier: Apache-2.0 */
/* Tasks, and the hooks through which a scheduler says which of them runs. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "task.h"
#include "view.h"

fwperf_tasks_t fwperf_tasks[FWPERF_MAX_CORES];
fwperf_task_t *fwperf_newest_task;
static uint32_t task_last_id;

fwperf_task_t *fwperf_task_after(uint32_t id)
{
    fwperf_task_t *found = NULL;
    for (fwperf_task_t *task = fwperf_newest_task; task && task->id_ > id; task = task->next_) {
        found = task;
    }
    return found;
}

/* The link that points to `task`, or the NULL at the end. */
static fwperf_task_t **task_link(const fwperf_task_t *task)
{
    fwperf_task_t **link = &fwperf_newest_task;
    while (*link && *link != task) {
        link = &(*link)->next_;
    }
    return link;
}

static void task_renew_runs(fwperf_core_t *core, fwperf_runs_t *runs)
{
    runs->returns = runs->switches = 0;
    runs->selection = core->selection.number;
    runs->series = ++core->series;
}

FWPERF_NOINLINE void fwperf_task_renew(fwperf_core_t *core, fwperf_task_context_t *task)
{
    fwperf_context_clear(core, &task->context);
    task_renew_runs(core, &task->runs);
}

/* A call of its row, at which the core was not handed to it. */
static void task_count_switch(fwperf_runs_t *runs)
{
    runs->switches++;
    runs->returns--;
}

static FWPERF_NOINLINE void task_restart(fwperf_core_t *core)
{
    fwperf_tasks_t *tasks = fwperf_tasks_of(core);

    FWPERF_FOR_SLOTS (slot, core->selection.slots) {
        tasks->origin[slot] = fwperf_counted(core, slot) - core->outside.slot[slot].count;
    }
    if (tasks->task) {
        /* It counts as switched in, or a sum over cores would not know that it ran here. */
        fwperf_task_context_t *running = &tasks->task->on_core_[fwperf_index_of(core)];
        fwperf_task_renew(core, running);
        task_count_switch(&running->runs);
    }
    fwperf_task_renew(core, &tasks->handlers);
    tasks->interrupts = tasks->depth != 0;
    task_renew_runs(core, &tasks->outside);
    tasks->series = core->series + 1;
    core->series += 2;
}

static void task_afresh(fwperf_core_t *core, bool calibrated)
{
    if (!calibrated) {
        task_restart(core);
        return;
    }
    if (core->callbacks && core->callbacks->calibrate) {
        core->callbacks->calibrate(core);
    }
    fwperf_shares_refresh();
}

FWPERF_NOINLINE void fwperf_tasks_start(fwperf_core_t *core)
{
    const bool in_span = core->outside.open && core->limit;
    fwperf_window_t window;

    if (in_span) {
        fwperf_overhead_begin(core, &window);
    }
    core->context = &core->outside;
    core->on_afresh = task_afresh;
    task_restart(core);
    fwperf_view_next_share = fwperf_shares_next;
    if (in_span) {
        fwperf_overhead_end(core, &window);
    }
}

/* After an update, charges `task`, or no task, from that reading on. Returns its runs. */
FWPERF_INLINE fwperf_runs_t *task_enter(fwperf_core_t *core, fwperf_tasks_t *tasks,
                                        fwperf_task_t *task)
{
    fwperf_context_t *context = &core->outside;
    fwperf_runs_t *runs = &tasks->outside;

    if (FWPERF_LIKELY(task)) {
        context = &task->on_core_[fwperf_index_of(core)].context;
        runs = &task->on_core_[fwperf_index_of(core)].runs;
    }
    fwperf_hand_over(core, context);
    return runs;
}

FWPERF_INLINE void task_tell_switch(fwperf_core_t *core, const fwperf_tasks_t *tasks)
{
    const fwperf_callbacks_t *callbacks = core->callbacks;

    if (callbacks->read_clock) {
        if (tasks->depth) {
            (void)fwperf_update(core);
        }
        callbacks->read_clock(core);
    }
    if (callbacks->on_switch) {
        callbacks->on_switch(core);
    }
}

FWPERF_INLINE void task_switch(fwperf_core_t *core, fwperf_task_t *task)
{
    const unsigned index = fwperf_index_of(core);
    fwperf_tasks_t *tasks = &fwperf_tasks[index];

    FWPERF_ANCHOR(tasks);
    if (FWPERF_UNLIKELY(!core->on_afresh)) {
        fwperf_tasks_start(core);
    }
    if (FWPERF_UNLIKELY(task == tasks->task)) {
        return;
    }
    if (FWPERF_LIKELY(tasks->depth == 0)) {
        (void)fwperf_update_inline(core);
    }
    if (task && FWPERF_UNLIKELY(task->on_core_[index].runs.selection != core->selection.number)) {
        fwperf_task_renew(core, &task->on_core_[index]);
    }
    if (FWPERF_LIKELY(tasks->depth == 0)) {
        fwperf_add(&task_enter(core, tasks, task)->switches, 1);
    } else {
        task_count_switch(task ? &task->on_core_[index].runs : &tasks->outside);
    }
#if FWPERF_SMP
    if (task && task->core_ != index) {
        task->core_ = index;
        task->on_core_[index].context.arrivals++;
        fwperf_next_generation(core);
    }
#endif
    tasks->task = task;
    if (FWPERF_UNLIKELY(core->callbacks)) {
        task_tell_switch(core, tasks);
    }
}

void fwperf_on_switch(fwperf_task_t *task)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (core) {
        task_switch(core, task);
    }
    fwperf_leave(core, irq);
}

void fwperf_on_handler_entry(void)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (core) {
        fwperf_tasks_t *tasks = fwperf_tasks_of(core);

        FWPERF_ANCHOR(tasks);
        if (FWPERF_UNLIKELY(!core->on_afresh)) {
            fwperf_tasks_start(core);
        }
        if (FWPERF_LIKELY(tasks->depth++ == 0)) {
            fwperf_port_handler(fwperf_port_of(core));
            (void)fwperf_update_inline(core);
            fwperf_add(&tasks->handlers.runs.switches, 1);
            fwperf_hand_over(core, &tasks->handlers.context);
        } else {
            task_count_switch(&tasks->handlers.runs);
        }
        fwperf_tell_handler(core, 0);
    }
    fwperf_leave(core, irq);
}

void fwperf_on_handler_exit(void)
{
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);

    if (core) {
        fwperf_tasks_t *tasks = fwperf_tasks_of(core);

        FWPERF_ANCHOR(tasks);
        if (FWPERF_LIKELY(tasks->depth)) {
            if (FWPERF_LIKELY(--tasks->depth == 0)) {
                (void)fwperf_update_inline(core);
                fwperf_add(&task_enter(core, tasks, tasks->task)->returns, 1);
            }
            fwperf_tell_handler(core, FWPERF_HANDLER_EXIT);
        }
    }
    fwperf_leave(core, irq);
}

static int task_create(fwperf_task_t *task, const char *name)
{
    size_t length = 0;

    while (length < FWPERF_TASK_NAME_SIZE && name[length]) {
        length++;
    }
    if (length == FWPERF_TASK_NAME_SIZE) {
        return FWPERF_ERR_RANGE;
    }
    if (*task_link(task)) {
        return FWPERF_ERR_BUSY;
    }
    fwperf_zero(task, sizeof *task);
    while (length--) {
        ((volatile char *)task->name_)[length] = name[length];
    }
    task->id_ = ++task_last_id;
    task->next_ = fwperf_newest_task;
    fwperf_newest_task = task;
    return 0;
}

int fwperf_task_create(fwperf_task_t *task, const char *name)
{
    if (!task || !name) {
        return FWPERF_ERR_NULL;
    }
    const fwperf_irq_t irq = fwperf_port_mask();
    int err = FWPERF_ERR_CORE;
    if (fwperf_this_core()) {
        fwperf_lock();
        err = task_create(task, name);
        fwperf_unlock();
    }
    fwperf_port_unmask(irq);
    return err;
}

int fwperf_task_set_stack(fwperf_task_t *task, const void *bottom, const void *top)
{
    if (!task) {
        return FWPERF_ERR_NULL;
    }
    if ((uintptr_t)bottom >= (uintptr_t)top) {
        return FWPERF_ERR_RANGE;
    }
    const fwperf_irq_t irq = fwperf_port_mask();
    task->stack_bottom_ = bottom;
    task->stack_top_ = top;
    fwperf_port_unmask(irq);
    return 0;
}

void fwperf_task_add(fwperf_task_context_t *sum, const fwperf_context_t *context,
                     const fwperf_runs_t *runs, uint32_t selection)
{
    if (runs->selection != selection) {
        return;
    }
    for (unsigned slot = 0; slot < FWPERF_CHANNELS; slot++) {
        sum->context.slot[slot].count += context->slot[slot].count;
        sum->context.slot[slot].overhead += context->slot[slot].overhead;
    }
    fwperf_inexact_add(&sum->context.inexact, context->inexact);
    sum->runs.returns += runs->returns;
    sum->runs.switches += runs->switches;
}

static int task_delete(const fwperf_core_t *core, fwperf_task_t *task)
{
    for (unsigned index = 0; index < FWPERF_MAX_CORES; index++) {
        if (index != fwperf_index_of(core) && fwperf_tasks[index].task == task) {
            return FWPERF_ERR_BUSY;
        }
    }
    fwperf_task_t **link = task_link(task);
    if (!*link) {
        return FWPERF_ERR_RANGE;
    }
    *link = task->next_;
    for (unsigned index = 0; index < FWPERF_MAX_CORES; index++) {
        fwperf_task_context_t *deleted = &fwperf_tasks[index].deleted;
        fwperf_task_context_t *each = &task->on_core_[index];
        const uint32_t selection = fwperf_cores[index].selection.number;

        if (deleted->runs.selection != selection) {
            fwperf_zero(deleted, sizeof *deleted);
            deleted->runs.selection = selection;
        }
        fwperf_task_add(deleted, &each->context, &each->runs, selection);
        each->runs.selection = 0;
    }
    return 0;
}

int fwperf_task_delete(fwperf_task_t *task)
{
    const fwperf_irq_t irq = fwperf_port_mask();
    fwperf_core_t *core = fwperf_this_core();
    int err = task ? FWPERF_ERR_CORE : FWPERF_ERR_NULL;

    if (core && task) {
        if (fwperf_tasks_of(core)->task == task) {
            fwperf_on_switch(NULL);
        }
        fwperf_lock();
        err = task_delete(core, task);
        fwperf_unlock();
        if (!err && core->callbacks && core->callbacks->on_delete) {
            fwperf_publish(core);
            core->callbacks->on_delete(core, task);
            fwperf_publish(core);
        }
    }
    fwperf_port_unmask(irq);
    return err;
}

#endif
