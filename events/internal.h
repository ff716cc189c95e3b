/* SPDX-License-Identifier: Apache-2.0 */
/* What the catalogue's own files share. */
#ifndef FWPERF_EVENTS_INTERNAL_H
#define FWPERF_EVENTS_INTERNAL_H

#include "../include/fwperf/internal/integer_only.h"

#include "../include/fwperf/cores.h"
#include "catalogue.h"

/* The prefix of a core that the catalogue does not know: it has no events of its own. */
#define FWPERF_UNKNOWN_ID_ 0

#define FWPERF_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define FWPERF_CPU_ADDRESS(symbol, SYMBOL) &fwperf_cpu_##symbol,

/* SiFive's selectors hold the class below the mask of events. */
#define FWPERF_CLASS_MASK 0xFFU

/* Any event whose name was left out with FWPERF_WITH_PMU_NAMES, and how it is shown. */
#define FWPERF_UNLINKED_NAME "pmu-event"
#define FWPERF_UNLINKED_EVENT (FWPERF_IS_PORTABLE_ | FWPERF_PORTABLE_COUNT_)

/* The architectures' own names, then NULL. Each table's `cpu` stands for its owner. */
extern const fwperf_event_table_t *const fwperf_architecture_tables[];

/* perf's names, packed like a table's. */
extern const char fwperf_portable_names[];

/* The code that serves a portable event on a RISC-V core of the catalogue, or 0. */
uint32_t fwperf_riscv_usual_code(const fwperf_cpu_t *cpu, uint32_t portable);

/* Gives the name after this one in a packed list. */
static inline const char *fwperf_next_name(const char *name)
{
    while (*name != '\0') {
        name++;
    }
    return name + 1;
}

static inline char fwperf_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Of an event that has FWPERF_IS_NAMED_. */
static inline uint32_t fwperf_owner_of(fwperf_event_t event)
{
    return (uint32_t)(FWPERF_RAW(event) >> FWPERF_OWNER_SHIFT_);
}

static inline fwperf_event_t fwperf_table_event(const fwperf_event_table_t *table, size_t index)
{
    return FWPERF_NAMED_((uint32_t)table->cpu->id, table->codes[index]);
}

/* Whether `owner` is an architecture that `cpu` follows. */
static inline bool fwperf_follows(const fwperf_cpu_t *cpu, uint32_t owner)
{
    return (owner & FWPERF_ARCHITECTURE_) != 0 && (owner >> cpu->family & 1U) != 0;
}

/* Gives the first of `tables`, which may be NULL, whose events belong to `owner`; or NULL. */
static inline const fwperf_event_table_t *fwperf_table_of(const fwperf_event_table_t *const *tables,
                                                          uint32_t owner)
{
    for (; tables != NULL && *tables != NULL; tables++) {
        if ((*tables)->cpu->id == owner) {
            return *tables;
        }
    }
    return NULL;
}

/* Gives the core that a MIDR or CPUID names, or else the unknown one with which `cpus` ends. */
static inline const fwperf_cpu_t *fwperf_cpu_among(const fwperf_cpu_t *const *cpus, uint32_t midr)
{
    enum {
        IMPLEMENTER_SHIFT = 24,
        PART_SHIFT = 4,
        PART_BITS = 12,
        PART_MASK = 0xFFF
    };
    const uint32_t id = midr >> IMPLEMENTER_SHIFT << PART_BITS | (midr >> PART_SHIFT & PART_MASK);

    while ((*cpus)->id != id && (*cpus)->id != FWPERF_UNKNOWN_ID_) {
        cpus++;
    }
    return *cpus;
}

#endif
