/* SPDX-License-Identifier: Apache-2.0 */
/* The sentences for errors and reasons. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "../../include/fwperf/internal/integer_only.h"

#include "../../include/fwperf/fwperf.h"

/* Not a switch, whose table would be larger and whose strings would all share one section. */
#define MESSAGES_VALUE(name, value, message) (value),
#define MESSAGES_TEXT(name, value, message) message "\0"

/* `text` has a sentence for each of the values, and then one for any other. */
static const char *messages_find(const char *text, const int16_t *values, size_t count, int value)
{
    for (size_t index = 0; index < count && values[index] != value; index++) {
        while (*text++) {
        }
    }
    return text;
}

const char *fwperf_strerror(int error)
{
    static const int16_t values[] = {FWPERF_ERRORS(MESSAGES_VALUE)};
    static const char text[] = FWPERF_ERRORS(MESSAGES_TEXT) "unknown error";

    return error < 0 ? messages_find(text, values, sizeof values / sizeof *values, error)
                     : "success";
}

const char *fwperf_strreason(fwperf_reason_t reason)
{
    static const int16_t values[] = {FWPERF_REASONS(MESSAGES_VALUE)};
    static const char text[] = FWPERF_REASONS(MESSAGES_TEXT) "unknown reason";

    return messages_find(text, values, sizeof values / sizeof *values, (int)reason);
}

#endif
