/* SPDX-License-Identifier: Apache-2.0 */
/* Writes capture records as checksummed lines: see docs/capture-format.md. */
#include "../../include/fwperf/internal/integer_only.h"

#include "line.h"

#include <stdbool.h>

#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#define LINE_QUOTE(value) #value
#define LINE_START(version) FWPERF_LINE_MARKER LINE_QUOTE(version) ","
#define LINE_TAIL (1 + FWPERF_LINE_CHECKSUM_DIGITS + 1) /* terminator, checksum and newline */
#define LINE_CRC_POLYNOMIAL 0xedb88320U

static const char line_digits[] = FWPERF_LINE_DIGITS;
static const char line_prefix[] = LINE_START(FWPERF_LINE_VERSION);

/* Gives the end of the digits. Constant shifts need no run-time helper on a 32-bit core. */
static char *line_hex(char *digits, uint64_t value)
{
    char *end = digits + 1;

    for (uint64_t rest = value; rest >>= 4U;) {
        end++;
    }
    for (char *digit = end; digit != digits; value >>= 4U) {
        *--digit = line_digits[value & 0xfU];
    }
    return end;
}

/* The line's first characters are there since it was opened. */
static void line_start(fwperf_line_t *line, char separator)
{
    char *end = line_hex(&line->bytes[sizeof line_prefix - 1], line->stream);

    *end++ = ',';
    end = line_hex(end, (*line->sequence)++);
    *end++ = separator;
    line->used = (size_t)(end - line->bytes);
}

#ifdef FWPERF_LINE_ZLIB_ /* the host program, which has to keep up with SWO */
#include <zlib.h>

static uint32_t line_crc(const char *bytes, const char *last)
{
    return (uint32_t)crc32_z(0, (const Bytef *)bytes, (size_t)(last - bytes) + 1);
}
#else
/* It goes bit by bit: that needs no table, and is still far quicker than a UART. */
static uint32_t line_crc(const char *bytes, const char *last)
{
    uint32_t crc = UINT32_MAX;

    for (; bytes <= last; bytes++) {
        crc ^= (uint8_t)*bytes;
        for (unsigned bit = 0; bit < 8; bit++) {
            crc = crc & 1U ? crc >> 1U ^ LINE_CRC_POLYNOMIAL : crc >> 1U;
        }
    }
    return ~crc;
}
#endif

static void line_finish(fwperf_line_t *line, char terminator)
{
    char *tail = &line->bytes[line->used];

    /* A ninth digit keeps the checksum's leading zeros, and the terminator takes its place. */
    *tail = terminator;
    (void)line_hex(tail, UINT64_C(1) << 32U | line_crc(line->bytes, tail));
    *tail = terminator;
    tail[LINE_TAIL - 1] = '\n';
    tail[LINE_TAIL] = '\0';
    line->write(line->context, line->bytes, line->used + LINE_TAIL);
}

static void line_put(fwperf_line_t *line, char character)
{
    if (line->used == FWPERF_LINE_MAX - LINE_TAIL) {
        line_finish(line, '&');
        line_start(line, '&');
    }
    line->bytes[line->used++] = character;
}

/* Quotes and backslashes are escaped too, so that a line passes through a JSON or CSV logger. */
static bool line_is_plain(char character)
{
    for (const char *special = "\"%&*+,@\\"; *special != '\0'; special++) {
        if (character == *special) {
            return false;
        }
    }
    return character >= '!' && character <= '~';
}

void fwperf_line_open(fwperf_line_t *line,
                      void (*write)(void *context, const char *bytes, size_t size), void *context,
                      uint32_t stream, uint32_t *sequence)
{
    line->write = write;
    line->context = context;
    line->stream = stream;
    line->sequence = sequence;
    for (size_t i = 0; i < sizeof line_prefix - 1; i++) {
        ((volatile char *)line->bytes)[i] = line_prefix[i];
    }
}

void fwperf_line_begin(fwperf_line_t *line, fwperf_record_kind_t kind)
{
    line_start(line, ',');
    line_put(line, (char)kind);
}

void fwperf_line_end(fwperf_line_t *line)
{
    line_finish(line, '*');
}

void fwperf_line_field(fwperf_line_t *line)
{
    line_put(line, ',');
}

void fwperf_line_number(fwperf_line_t *line, uint64_t value)
{
    char digits[sizeof "ffffffffffffffff"];

    *line_hex(digits, value) = '\0';
    fwperf_line_text(line, digits);
}

void fwperf_line_text(fwperf_line_t *line, const char *text)
{
    fwperf_line_field(line);
    fwperf_line_append(line, text);
}

void fwperf_line_bytes(fwperf_line_t *line, const void *bytes, size_t size)
{
    fwperf_line_field(line);
    for (size_t i = 0; i < size; i++) {
        line_put(line, line_digits[((const uint8_t *)bytes)[i] >> 4U]);
        line_put(line, line_digits[((const uint8_t *)bytes)[i] & 0xfU]);
    }
}

void fwperf_line_append(fwperf_line_t *line, const char *text)
{
    while (text != NULL && *text != '\0') {
        char character = *text++;

        if (character == ' ') {
            character = '+';
        } else if (!line_is_plain(character)) {
            line_put(line, '%');
            line_put(line, line_digits[(uint8_t)character >> 4U]);
            character = line_digits[(uint8_t)character & 0xfU];
        }
        line_put(line, character);
    }
}

void fwperf_line_packed(fwperf_line_t *line, uint64_t value)
{
    do {
        const unsigned group = value % FWPERF_LINE_GROUP_MORE;
        value >>= FWPERF_LINE_GROUP_BITS;
        line_put(line, line_digits[value ? FWPERF_LINE_GROUP_MORE + group : group]);
    } while (value);
}

void fwperf_line_difference(fwperf_line_t *line, uint64_t value, uint64_t base)
{
    const uint64_t difference = value - base;

    fwperf_line_packed(line, (difference << 1U) ^ (0U - (difference >> 63U)));
}

#endif
