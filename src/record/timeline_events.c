/* SPDX-License-Identifier: Apache-2.0 */
/* Turns what happens on a core into the entries of its timeline. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "../count/region.h"
#include "../count/task.h"
#include "timeline.h"

FWPERF_INLINE bool events_cycles_only(const fwperf_timeline_t *timeline)
{
    return FWPERF_CHANNELS == 1 || timeline->cycles_only;
}

FWPERF_INLINE bool events_selected(const fwperf_timeline_t *timeline)
{
    return FWPERF_CHANNELS == 1 || timeline->selected;
}

FWPERF_INLINE unsigned events_slot(const fwperf_core_t *core, unsigned event)
{
    return FWPERF_CHANNELS > 1 ? core->selection.place[event] : 0;
}

/* Brings the time up to now. A sleep that has just ended must come before what has ended it. */
static FWPERF_NOINLINE void events_update(fwperf_core_t *core)
{
    (void)fwperf_update(core);
    fwperf_read_clock(core);
}

/* The cycles since the last update. It makes one only if it must. */
FWPERF_INLINE uint32_t events_ahead(fwperf_core_t *core)
{
    fwperf_window_t now;

    if (FWPERF_LIKELY(!core->callbacks->read_clock && fwperf_read_quickly(core, &now) &&
                      (uint32_t)now.end[0] >= (uint32_t)core->prev[0])) {
        return (uint32_t)(now.end[0] - core->prev[0]);
    }
    events_update(core);
    return 0;
}

/* Why a count in `slot` is never exact, if so. */
FWPERF_INLINE unsigned events_reason(const fwperf_core_t *core, unsigned slot)
{
    if (!fwperf_is_slot(slot)) {
        return slot;
    }
    if (fwperf_is_rotated(&core->selection, slot)) {
        return FWPERF_REASON_ROTATED;
    }
    return slot ? FWPERF_REASON_NONE : fwperf_port_of(core)->info.cycle_reason;
}

/* After an incident, time may be missing, other events selected, or counts too low. */
static FWPERF_NOINLINE void events_review(const fwperf_core_t *core)
{
    fwperf_timeline_t *timeline = fwperf_timeline_of(core);
    const fwperf_selection_t *selection = &core->selection;
    const unsigned events = fwperf_timeline_events(timeline);
    const uint32_t incidents = core->incidents - timeline->incidents;
    bool same =
        FWPERF_CHANNELS == 1 || (core->state >= FWPERF_STATE_RUNNING && selection->count == events);

    if (core->inexact_at[0] - timeline->incidents - 1 < incidents) {
        static const uint64_t unknown = 0;
        fwperf_timeline_add(FWPERF_ENTRY_SLEEP, 0, &unknown, 0);
    }
    for (unsigned event = 0; FWPERF_CHANNELS > 1 && same && event < events; event++) {
        same = selection->event[event] == timeline->event[event];
    }
    for (unsigned event = 0; same && event < events; event++) {
        const unsigned slot = events_slot(core, event);

        fwperf_worsen(&timeline->reason[event], events_reason(core, slot));
        if (incidents && !events_cycles_only(timeline) && fwperf_is_slot(slot)) {
            fwperf_worsen(&timeline->reason[event], fwperf_inexact_reason(&core->inexact, slot));
        }
    }
    timeline->incidents = core->incidents;
    timeline->selected = same;
}

FWPERF_INLINE fwperf_timeline_t *events_timeline(const fwperf_core_t *core)
{
    fwperf_timeline_t *timeline = fwperf_timeline_of(core);

    if (FWPERF_UNLIKELY(timeline->incidents != core->incidents)) {
        events_review(core);
    }
    return timeline;
}

FWPERF_INLINE uint32_t events_end_ahead(const fwperf_core_t *core, const fwperf_span_state_t *span)
{
    return (uint32_t)(span->window.end[0] - core->prev[0]);
}

/* The cycles that an empty span counts. */
FWPERF_INLINE uint32_t events_window(const fwperf_core_t *core, const fwperf_span_state_t *span)
{
    return span->owner == FWPERF_SPAN_LAP ? 0 : core->cost[FWPERF_COST_WINDOW][0];
}

/* Gives the count of one of the timeline's events in a span, and the reason if it is not exact. */
FWPERF_INLINE unsigned events_count(const fwperf_core_t *core, const fwperf_span_state_t *span,
                                    unsigned event, uint64_t *count)
{
    const unsigned slot = events_slot(core, event);
    uint8_t reason = (uint8_t)events_reason(core, slot);

    if (FWPERF_CHANNELS == 1) { /* cycles need not be in the selection */
        *count =
            fwperf_less(span->slot[0].count, span->slot[0].overhead + events_window(core, span));
    } else if (!fwperf_event_count(core, span, event, count)) {
        return fwperf_is_slot(slot) ? FWPERF_REASON_UNSCHEDULED : slot;
    }
    fwperf_worsen(&reason, fwperf_inexact_reason(&span->inexact, slot));
    return reason || span->slot[slot].overhead * FWPERF_EXACT_RATIO <= *count
               ? reason
               : FWPERF_REASON_NESTED;
}

static FWPERF_NOINLINE uint64_t events_long_span(const fwperf_core_t *core,
                                                 const fwperf_span_state_t *span, const char *name)
{
    fwperf_timeline_t *timeline = fwperf_timeline_of(core);
    fwperf_body_t body;

    body.span.name = name;
    body.span.number[0] = fwperf_cycles_of(core, fwperf_span_elapsed(core, span));
    for (unsigned event = 0; event < fwperf_timeline_events(timeline); event++) {
        uint64_t count;
        fwperf_body_reasons(timeline, &body)[event] =
            (uint8_t)events_count(core, span, event, &count);
        body.span.number[1 + event] = count;
    }
    fwperf_timeline_add(FWPERF_ENTRY_SPAN, 0, &body, events_end_ahead(core, span));
    return body.span.number[1 + (FWPERF_CHANNELS > 1 ? timeline->config.index : 0)];
}

static void events_on_span(fwperf_core_t *core, const fwperf_region_t *region,
                           const fwperf_span_t *whole)
{
    fwperf_timeline_t *timeline = events_timeline(core);
    const fwperf_timeline_config_t *config = &timeline->config;
    const fwperf_span_state_t *span = &whole->state_;
    const uint64_t elapsed = fwperf_span_elapsed(core, span);
    const uint32_t duration = (uint32_t)elapsed;
    const uint32_t overhead = (uint32_t)span->slot[0].overhead;
    const uint32_t outside = overhead + events_window(core, span);
    const uint32_t own =
        (uint32_t)span->slot[0].count > outside ? (uint32_t)span->slot[0].count - outside : 0;
    uint64_t count = own;

    if (!events_selected(timeline)) {
        fwperf_timeline_drop(timeline, FWPERF_ENTRY_SPAN, 0);
        return;
    }
    if (FWPERF_LIKELY(events_cycles_only(timeline) && !fwperf_is_divided(fwperf_port_of(core)) &&
                      elapsed == duration && own <= duration && !span->inexact.reason &&
                      ((uint64_t)overhead * FWPERF_EXACT_RATIO <= own || timeline->reason[0]))) {
        const fwperf_mark_body_t body = {region->name, duration, duration - own};
        const bool fits = body.uncounted < FWPERF_HEADER_WIDE;
        fwperf_timeline_add(fits ? FWPERF_ENTRY_SHORT_SPAN : FWPERF_RING_PREEMPTED_SPAN,
                            fits ? body.uncounted : 0, &body, events_end_ahead(core, span));
    } else {
        count = events_long_span(core, span, region->name);
    }
    if ((!config->region || config->region == region) &&
        ((config->deadline && fwperf_cycles_of(core, elapsed) > config->deadline) ||
         (config->threshold && count > config->threshold))) {
        timeline->stream.losses.frozen = true;
        fwperf_timeline_disconnect(core);
    }
}

/* This comes at a task's first turn, since it may be deleted when the ring has no room left. */
static FWPERF_NOINLINE void events_name_task(const fwperf_core_t *core, fwperf_task_t *task)
{
    if (fwperf_timeline_note(FWPERF_ENTRY_NAME, task->id_, task->name_)) {
        task->traced_[fwperf_index_of(core)] = fwperf_timeline_of(core)->stream.run;
    }
}

static FWPERF_NOINLINE void events_switch_with_counts(fwperf_core_t *core, uint32_t operand)
{
    fwperf_timeline_t *timeline = fwperf_timeline_of(core);
    uint64_t counts[FWPERF_TIMELINE_EVENTS];

    if (!timeline->selected) {
        fwperf_timeline_drop(timeline, FWPERF_ENTRY_SWITCH, operand);
        return;
    }
    for (unsigned event = 0; event < fwperf_timeline_events(timeline); event++) {
        const unsigned slot = events_slot(core, event);
        uint64_t total = fwperf_is_slot(slot) ? fwperf_counted(core, slot) : 0;

        if (fwperf_is_slot(slot) && fwperf_is_rotated(&core->selection, slot)) {
            total = core->policy->scale(total, fwperf_counted(core, 0),
                                        core->policy->time_running(core, slot));
        }
        counts[event] = slot ? total : fwperf_cycles_of(core, total);
    }
    fwperf_timeline_add(FWPERF_ENTRY_SWITCH, operand, counts, 0);
}

/* Inside a handler, the hooks for switches and for other handlers have made no update. */
static void events_on_switch(fwperf_core_t *core)
{
    const fwperf_tasks_t *tasks = fwperf_tasks_of(core);
    fwperf_task_t *task = tasks->task;

    if (tasks->depth) {
        (void)fwperf_update(core);
    }
    fwperf_timeline_t *timeline = events_timeline(core);
    const uint32_t id = task ? task->id_ : 0;
    const uint32_t operand = id ^ timeline->task;

    if (task && FWPERF_UNLIKELY(task->traced_[fwperf_index_of(core)] != timeline->stream.run)) {
        events_name_task(core, task);
    }
    timeline->task = id;
    if (events_cycles_only(timeline)) {
        fwperf_timeline_add(FWPERF_ENTRY_SWITCH, operand, NULL, 0);
    } else {
        events_switch_with_counts(core, operand);
    }
}

static void events_on_handler(fwperf_core_t *core, unsigned entered)
{
    unsigned outer = fwperf_tasks_of(core)->depth - 1U;
    unsigned kind = FWPERF_ENTRY_HANDLER;

    if (entered == FWPERF_HANDLER_EXIT) {
        kind = FWPERF_ENTRY_RETURN;
        entered = 0;
        outer++;
    }
    if (FWPERF_UNLIKELY(outer)) {
        (void)fwperf_update(core);
    }
    fwperf_timeline_add(kind, entered, NULL, 0);
}

static void events_on_sleep(fwperf_core_t *core, uint64_t cycles)
{
    const uint64_t length = fwperf_cycles_of(core, cycles);

    fwperf_timeline_add(FWPERF_ENTRY_SLEEP, 0, &length, 0);
}

static void events_on_delete(fwperf_core_t *core, const fwperf_task_t *task)
{
    (void)fwperf_update(core);
    (void)fwperf_timeline_note(FWPERF_ENTRY_DELETE, task->id_, task->name_);
}

/* A marker comes this way too, with its name for the object and its value for the name. */
static void events_on_state(unsigned kind, const fwperf_task_t *task, const void *object,
                            const char *name)
{
    const fwperf_wait_body_t body = {object, name};
    fwperf_irq_t irq;
    fwperf_core_t *core = fwperf_enter(&irq);
    const fwperf_timeline_t *timeline = core ? fwperf_timeline_of(core) : NULL;

    if (FWPERF_LIKELY(core && timeline->stream.losses.running)) {
        fwperf_timeline_add(kind, task ? task->id_ : timeline->task, &body, events_ahead(core));
    }
    fwperf_leave(core, irq);
}

void fwperf_timeline_mark(const char *name, uint32_t value)
{
    events_on_state(FWPERF_ENTRY_MARK, NULL, name, (const char *)(uintptr_t)value);
}

void fwperf_timeline_connect(fwperf_core_t *core)
{
    fwperf_timeline_t *timeline = fwperf_timeline_of(core);
    fwperf_task_t *task = fwperf_tasks_of(core)->task;

    events_update(core);
    timeline->time = timeline->drained_time = timeline->written_time = fwperf_total(core, 0);
    timeline->task = timeline->drained_task = task ? task->id_ : 0;
    timeline->incidents = core->incidents;
    events_review(core);
    if (task) {
        events_name_task(core, task);
    }
    fwperf_core_trace_spans(core, events_on_span);
    core->callbacks->on_switch = events_on_switch;
    core->callbacks->on_delete = events_on_delete;
    core->callbacks->on_handler = events_on_handler;
    core->callbacks->on_sleep = events_on_sleep;
    fwperf_state_hook_ = events_on_state;
}

void fwperf_timeline_disconnect(fwperf_core_t *core)
{
    events_update(core);
    fwperf_core_trace_spans(core, NULL);
    core->callbacks->on_switch = NULL;
    core->callbacks->on_delete = NULL;
    core->callbacks->on_handler = NULL;
    core->callbacks->on_sleep = NULL;
    fwperf_timeline_t *timeline = events_timeline(core);
    (void)fwperf_timeline_note(FWPERF_ENTRY_STOP, 0, NULL);
    fwperf_timeline_close(timeline);
}

#endif
