/* SPDX-License-Identifier: Apache-2.0 */
/* Text for people, without printf: buffered, and with the column known. */
#ifndef FWPERF_SRC_TEXT_H
#define FWPERF_SRC_TEXT_H

#include "../count/cpu.h"

#define FWPERF_TEXT_BUFFER 96
#define FWPERF_LONGEST_NUMBER 26

/* It starts zeroed, but for the first two fields. */
typedef struct fwperf_text {
    fwperf_write_t write; /* NULL only measures */
    void *context;
    size_t column;
    size_t used;
    char bytes[FWPERF_TEXT_BUFFER + 1]; /* a NUL follows them, for sinks that want a string */
} fwperf_text_t;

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

/* A label, and then such a number. */
void fwperf_text_decimal(fwperf_text_t *text, const char *label, uint64_t value, unsigned decimals);
#define fwperf_text_number(text, label, value) fwperf_text_decimal(text, label, value, 0)

/* Ends the line with a label and a sentence. */
void fwperf_text_line(fwperf_text_t *text, const char *label, const char *sentence);

/* Spaces up to `column`. */
void fwperf_text_pad(fwperf_text_t *text, size_t column);

#endif
