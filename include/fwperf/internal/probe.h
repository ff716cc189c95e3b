/* SPDX-License-Identifier: Apache-2.0 */
/* Not API. What the macros of fwperf.h expand to, and what is left of it when compiled out. */
#ifndef FWPERF_INTERNAL_PROBE_H
#define FWPERF_INTERNAL_PROBE_H

#if FWPERF_ENABLED

#ifdef __cplusplus
extern "C" {
#endif
void fwperf_close_(fwperf_span_t *span);
void fwperf_finish_(fwperf_span_t *span, fwperf_region_t *region);
int FWPERF_LAYOUT(fwperf_init_defaults)(void);
int FWPERF_LAYOUT(fwperf_init_with)(const fwperf_config_t *config);
int fwperf_select_cycles_(void);
void fwperf_link_event_counters_(void);

/* Where the compiler can see what is asked for, only the code for that is linked. */
#define FWPERF_SURELY_(condition) (__builtin_constant_p(condition) && (condition))

/* For inlining alone. It is not static, so that the caller may itself be an inline function. */
#define FWPERF_ONLY_INLINE_ extern inline __attribute__((gnu_inline))

/* By letters, since a freestanding Clang does not fold strcmp. */
FWPERF_ONLY_INLINE_ __attribute__((always_inline)) bool fwperf_surely_cycles_(const char *name)
{
    return name && FWPERF_SURELY_(name[0] == 'c') && FWPERF_SURELY_(name[1] == 'y') &&
           FWPERF_SURELY_(name[2] == 'c') && FWPERF_SURELY_(name[3] == 'l') &&
           FWPERF_SURELY_(name[4] == 'e') && FWPERF_SURELY_(name[5] == 's') &&
           FWPERF_SURELY_(name[6] == '\0');
}

FWPERF_ONLY_INLINE_ __attribute__((always_inline)) int fwperf_select_(const char *events)
{
    return fwperf_surely_cycles_(events) ? fwperf_select_cycles_() : fwperf_select(events);
}

FWPERF_ONLY_INLINE_ __attribute__((always_inline)) int
fwperf_select_events_(const fwperf_event_t *events, size_t count)
{
    return count == 1 && events && FWPERF_SURELY_(events[0] == FWPERF_CYCLES)
               ? fwperf_select_cycles_()
               : fwperf_select_events(events, count);
}

/*
 * A configuration that reserves or declares counters may leave cycles to an event counter. Where
 * this is not inlined, the library's own fwperf_init is called, which allows for anything.
 */
FWPERF_ONLY_INLINE_ int fwperf_init(const fwperf_config_t *config)
{
    if (FWPERF_SURELY_(!config)) {
        return FWPERF_LAYOUT(fwperf_init_defaults)();
    }
    if (FWPERF_EVENT_COUNTERS && config &&
        !FWPERF_SURELY_((config->pmu.reserved | config->pmu.counters) == 0)) {
        fwperf_link_event_counters_();
    }
    return FWPERF_LAYOUT(fwperf_init_with)(config);
}

#ifdef __cplusplus
}
#endif

#define fwperf_select(...) fwperf_select_(__VA_ARGS__)
#define fwperf_select_events(...) fwperf_select_events_(__VA_ARGS__)

/* Or GCC's scheduler may work out the region's address before the counters are read. */
#define FWPERF_NO_HOISTING_() __asm__ volatile("")

/* Given the choice, Clang always takes memory, and its stores would be counted. */
#ifdef __clang__
#define FWPERF_KEEP_IN_ "r"
#else
#define FWPERF_KEEP_IN_ "rm"
#endif

#else

FWPERF_INLINE const char *fwperf_no_text_(int code)
{
    (void)code;
    return "fwperf is compiled out";
}

FWPERF_INLINE int fwperf_no_result_(size_t index, fwperf_result_t *result)
{
    (void)index;
    if (result) {
        const fwperf_result_t none = FWPERF_ZERO_;
        *result = none;
        result->status = FWPERF_NOT_COUNTED;
        result->reason = FWPERF_REASON_NO_CALLS;
    }
    return FWPERF_ERR_COMPILED_OUT;
}

#define fwperf_init(...) fwperf_nothing_(0, __VA_ARGS__)
#define fwperf_deinit() fwperf_nothing_(0)
#define fwperf_suspend() fwperf_nothing_(0)
#define fwperf_resume() fwperf_nothing_(0)
#define fwperf_select(...) fwperf_nothing_(0, __VA_ARGS__)
#define fwperf_select_events(...) fwperf_nothing_(0, __VA_ARGS__)
#define fwperf_calibrate() fwperf_nothing_(0)
#define fwperf_available_event(...) fwperf_nothing_(FWPERF_ERR_COMPILED_OUT, __VA_ARGS__)
#define fwperf_event_name(...) fwperf_nothing_(FWPERF_ERR_COMPILED_OUT, __VA_ARGS__)
#define fwperf_begin(...) ((void)fwperf_nothing_(0, __VA_ARGS__))
#define fwperf_end(...) ((void)fwperf_nothing_(0, __VA_ARGS__))
#define fwperf_register(...) fwperf_nothing_(0, __VA_ARGS__)
#define fwperf_unregister(...) fwperf_nothing_(0, __VA_ARGS__)
#define fwperf_reset(...) fwperf_nothing_(0, __VA_ARGS__)
#define fwperf_on_overflow(...) ((void)fwperf_nothing_(0, __VA_ARGS__))
#define fwperf_on_tick(...) ((void)fwperf_nothing_(0, __VA_ARGS__))
#define fwperf_result(region, ...) ((void)(region), fwperf_no_result_(__VA_ARGS__))
#define fwperf_core_result(region, core, ...) ((void)(core), fwperf_result(region, __VA_ARGS__))
#define fwperf_span_result(...) fwperf_result(__VA_ARGS__)
#define fwperf_strerror(error) fwperf_no_text_(error)
#define fwperf_strreason(reason) fwperf_no_text_((int)(reason))
#define fwperf_print(...) fwperf_nothing_(0, __VA_ARGS__)
#define fwperf_export(...) fwperf_nothing_(0, __VA_ARGS__)
#define fwperf_identify(...) fwperf_nothing_(0, __VA_ARGS__)

#undef FWPERF_BEST_EFFORT
#undef FWPERF_ROTATE
#define FWPERF_BEST_EFFORT NULL
#define FWPERF_ROTATE NULL

#endif

#endif
