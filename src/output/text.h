/* SPDX-License-Identifier: Apache-2.0 */
/* Text for people, without printf: buffered, and with the column known. */
#ifndef FWPERF_SRC_TEXT_H
#define FWPERF_SRC_TEXT_H

#include "../count/cpu.h"

#define FWPERF_TEXT_BUFFER 96
#define FWPERF_LONGEST_NUMBER 26

typedef struct fwperf_text {
    fwperf_write_t write; /* NULL only measures */
    void *context;
    size_t column;
    size_t used;
    char bytes[FWPERF_TEXT_BUFFER + 1]; /* a NUL follows them, for sinks that want a string */
} fwperf_text_t;

void fwperf_text_open(fwperf_text_t *text, fwperf_write_t write, void *context);

/* A newline sends what has gathered. */
void fwperf_text_put(fwperf_text_t *text, const char *string);

/* A user's text: control characters come out as \xNN, so that it cannot steer a terminal. */
void fwperf_text_name(fwperf_text_t *text, const char *name);

/* Leaves the remainder in `value`. The compiler's own takes 700 to 2,000 bytes on a 32-bit core. */
uint64_t fwperf_divide(uint64_t *value, uint64_t divisor);

/*
 * Writes a string that ends at `end`, and returns its start. It has commas between the thousands,
 * and a point before the last `decimals` digits of `value`.
 */
char *fwperf_text_digits(char *end, uint64_t value, unsigned decimals);

void fwperf_text_decimal(fwperf_text_t *text, unsigned decimals, uint64_t value);

FWPERF_INLINE void fwperf_text_number(fwperf_text_t *text, uint64_t value)
{
    fwperf_text_decimal(text, 0, value);
}

/* Spaces up to `column`. */
void fwperf_text_pad(fwperf_text_t *text, size_t column);

#endif
