/* SPDX-License-Identifier: Apache-2.0 */
/* Events by name: selection, discovery and naming. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "names.h"
#include "select.h"

#include "../../events/catalogue.h"

/* NULL until a name has been read, so that printing links no more names than selecting did. */
static size_t (*names_format)(const fwperf_cpu_t *, const fwperf_event_table_t *const *,
                              fwperf_event_t, char *, size_t);

const char *fwperf_name_event(const fwperf_core_t *core, fwperf_event_t event, char *buffer)
{
    if (names_format) {
        (void)names_format(fwperf_port_of(core)->info.cpu, fwperf_settings_of(core)->tables, event,
                           buffer, FWPERF_EVENT_NAME_SIZE);
    } else if (FWPERF_EVENT_COUNTERS) {
        (void)fwperf_event_format_brief(event, buffer, FWPERF_EVENT_NAME_SIZE);
    } else {
        return "cycles";
    }
    return buffer;
}

static size_t names_format_brief(const fwperf_cpu_t *cpu, const fwperf_event_table_t *const *tables,
                                 fwperf_event_t event, char *name, size_t size)
{
    (void)cpu;
    (void)tables;
    return fwperf_event_format_brief(event, name, size);
}

void fwperf_link_brief_names(void)
{
    if (!FWPERF_EVENT_COUNTERS && !names_format) {
        names_format = names_format_brief;
    }
}

int(fwperf_select_events)(const fwperf_event_t *events, size_t count)
{
    fwperf_link_brief_names();
    return fwperf_select_group(events, count, false);
}

int fwperf_next_event(const char **list, fwperf_event_t *event)
{
    const fwperf_core_t *core = fwperf_this_core();
    const char *name = *list;
    size_t length = 0;
    const int err = fwperf_core_error(core, FWPERF_STATE_IDLE);

    if (err || !name) {
        return err ? err : FWPERF_ERR_NULL;
    }
    for (const char *next = name; *next != '\0' && *next != ','; next++) {
        length++;
    }
    names_format = fwperf_event_format;
    *list = name[length] == ',' ? name + length + 1 : NULL;
    return fwperf_event_parse(fwperf_port_of(core)->info.cpu, fwperf_settings_of(core)->tables,
                              name, length, event);
}

/* Not inlined, so that its list is off the stack for calibration. */
static FWPERF_NOINLINE int names_select(const char *events)
{
    fwperf_event_t parsed[FWPERF_MAX_EVENTS + 1];
    size_t count = 0;
    int err;

    do {
        err = fwperf_next_event(&events, &parsed[count++]);
    } while (!err && events && count <= FWPERF_MAX_EVENTS);
    return err ? err : fwperf_select_begin(parsed, count, false);
}

int(fwperf_select)(const char *events)
{
    return fwperf_select_finish(names_select(events));
}

int fwperf_available_event(size_t index, fwperf_event_t *event)
{
    const fwperf_core_t *core = fwperf_this_core();
    const int err = fwperf_core_error(core, FWPERF_STATE_IDLE);
    fwperf_event_t found;

    if (err || !event) {
        return err ? err : FWPERF_ERR_NULL;
    }
    const fwperf_cpu_t *cpu = fwperf_port_of(core)->info.cpu;
    for (size_t at = 0; fwperf_event_at(cpu, fwperf_settings_of(core)->tables, at, &found); at++) {
        uint32_t counters;
        if (fwperf_pmu_counters_for(found, &counters) == 0 && counters && index-- == 0) {
            *event = found;
            return 0;
        }
    }
    return FWPERF_ERR_RANGE;
}

int fwperf_event_name(fwperf_event_t event, char *name, size_t size)
{
    const fwperf_core_t *core = fwperf_this_core();
    const int err = fwperf_core_error(core, FWPERF_STATE_IDLE);

    if (err || !name) {
        return err ? err : FWPERF_ERR_NULL;
    }
    const fwperf_cpu_t *cpu = fwperf_port_of(core)->info.cpu;
    return fwperf_event_format(cpu, fwperf_settings_of(core)->tables, event, name, size)
               ? 0
               : FWPERF_ERR_BUFFER;
}

#endif
