/* SPDX-License-Identifier: Apache-2.0 */
/* Text for people, without printf. */
#include "../../include/fwperf/config.h"

#if FWPERF_ENABLED

#include "text.h"

#define TEXT_DELETE 0x7FU
#define TEXT_UTF8_TAIL_MASK 0xC0U
#define TEXT_UTF8_TAIL 0x80U
/* In UTF-8 the C1 controls are this byte, and then one below TEXT_C1_END. */
#define TEXT_C1_LEAD 0xC2U
#define TEXT_C1_END 0xA0U

static void text_char(fwperf_text_t *text, char c)
{
    text->bytes[text->used++] = c;
    text->column += ((unsigned char)c & TEXT_UTF8_TAIL_MASK) != TEXT_UTF8_TAIL;
    if (c == '\n') {
        text->column = 0;
    }
    if (c == '\n' || text->used == FWPERF_TEXT_BUFFER) {
        text->bytes[text->used] = '\0';
        if (text->write) {
            text->write(text->context, text->bytes, text->used);
        }
        text->used = 0;
    }
}

void fwperf_text_put(fwperf_text_t *text, const char *string)
{
    while (*string) {
        text_char(text, *string++);
    }
}

void fwperf_text_line(fwperf_text_t *text, const char *label, const char *sentence)
{
    fwperf_text_put(text, label);
    fwperf_text_put(text, sentence);
    text_char(text, '\n');
}

void fwperf_text_name(fwperf_text_t *text, const char *name)
{
    static const char hex[] = "0123456789abcdef";
    bool c1 = false;

    for (const unsigned char *next = (const unsigned char *)name; *next; next++) {
        const bool lead = *next == TEXT_C1_LEAD && next[1] < TEXT_C1_END;
        if (c1 || lead || *next < ' ' || *next == TEXT_DELETE) {
            fwperf_text_put(text, "\\x");
            text_char(text, hex[*next / 16]);
            text_char(text, hex[*next % 16]);
        } else {
            text_char(text, (char)*next);
        }
        c1 = lead;
    }
}

uint64_t fwperf_divide(uint64_t *value, uint64_t divisor)
{
    uint64_t quotient = 0;
    unsigned shifts = 0;

    for (; divisor - 1 < *value / 2; divisor *= 2) {
        shifts++;
    }
    do {
        quotient *= 2;
        if (*value >= divisor) {
            *value -= divisor;
            quotient++;
        }
        divisor /= 2;
    } while (shifts--);
    return quotient;
}

char *fwperf_text_digits(char *end, uint64_t value, unsigned decimals)
{
    unsigned left = decimals ? decimals : 3; /* digits before the next separator */

    *end = '\0';
    do {
        if (left-- == 0) {
            *--end = decimals ? '.' : ',';
            decimals = 0;
            left = 2;
        }
        const uint64_t tens = fwperf_divide(&value, 10);
        *--end = (char)('0' + value);
        value = tens;
    } while (value || decimals);
    return end;
}

void fwperf_text_decimal(fwperf_text_t *text, const char *label, uint64_t value, unsigned decimals)
{
    char digits[FWPERF_LONGEST_NUMBER + 1];

    fwperf_text_put(text, label);
    fwperf_text_put(text, fwperf_text_digits(&digits[FWPERF_LONGEST_NUMBER], value, decimals));
}

void fwperf_text_pad(fwperf_text_t *text, size_t column)
{
    while (text->column < column) {
        text_char(text, ' ');
    }
}

#endif
