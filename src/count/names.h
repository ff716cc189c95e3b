/* SPDX-License-Identifier: Apache-2.0 */
/* Events by name. */
#ifndef FWPERF_SRC_NAMES_H
#define FWPERF_SRC_NAMES_H

#include "cpu.h"

/* Reads the next name of a list. `*list` moves past it, and becomes NULL after the last. */
int fwperf_next_event(const char **list, fwperf_event_t *event);

/* An event's name, with such names as are linked. `buffer` has FWPERF_EVENT_NAME_SIZE bytes. */
const char *fwperf_name_event(const fwperf_core_t *core, fwperf_event_t event, char *buffer);

/* With no event counters, anything but cycles is rare, so what takes it by number links its name.
 */
void fwperf_link_brief_names(void);

#endif
