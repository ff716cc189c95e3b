/* SPDX-License-Identifier: Apache-2.0 */
/* Puts source lines between the instructions, and marks the loops. */
#include "layout.h"

#include "util/memory.h"
#include "util/text.h"

#include <inttypes.h>

#define HOT_PERCENT 10
#define WARM_PERCENT 2
#define DEEPEST_MARK 8

/* Takes over a text. */
static void add_text(table_t *table, char *text)
{
    table_text(table, text);
    free(text);
}

static void add_address(table_t *table, uint64_t address)
{
    add_text(table, xasprintf("0x%" PRIx64, address));
}

static const place_t *place_of(const instruction_t *instruction)
{
    return &instruction->location->places[0];
}

static bool has_line(const place_t *place)
{
    return place->file[0] && place->line;
}

static bool is_same_line(const place_t *a, const place_t *b)
{
    return a->line == b->line && a->function == b->function && strcmp(a->file, b->file) == 0;
}

/* The text of an instruction's line, without its indentation. The caller frees it. */
static char *source_of(listing_t *listing, const instruction_t *instruction)
{
    const place_t *place = place_of(instruction);
    source_file_t *file =
        sources_file(&listing->options->sources, place->file, instruction->location->image->path);
    char *line = sources_line(file, place->line);
    char *text = xstrdup(line + strspn(line, " "));
    free(line);
    if (file->problem)
        listing_note(listing, xstrdup(file->problem));
    return text;
}

/* "fir.c:17", and the function that it is in if that is an inlined one. The caller frees it. */
static char *line_name(const listing_t *listing, const place_t *place)
{
    const bool is_other = place->host && place->function != listing->function;
    return xasprintf("%s:%" PRIu32 "%s%s", lbasename(place->file), place->line,
                     is_other ? " in " : "", is_other ? place->function->name : "");
}

static void add_share(table_t *table, const listing_t *listing, uint64_t samples, uint64_t weight)
{
    const double share = percent(weight, listing->weight);
    if (!samples) {
        table_empty(table);
        table_empty(table);
        return;
    }
    table_real(table, share, 2, "%");
    if (share >= WARM_PERCENT)
        table_tone(table, share >= HOT_PERCENT ? TONE_BAD : TONE_DOUBTFUL);
    table_count(table, samples);
}

typedef struct line {
    const instruction_t *first;
    uint64_t samples;
    uint64_t weight;
} line_t;

static int by_weight(const void *left, const void *right)
{
    const line_t *a = left;
    const line_t *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->first->address > b->first->address) - (a->first->address < b->first->address);
}

static void write_hottest_lines(listing_t *listing, uint64_t limit, format_t format, FILE *out)
{
    line_t *lines = NULL;
    size_t count = 0;
    for (const code_t *part = listing->parts; part < listing->parts + listing->part_count; part++) {
        for (const instruction_t *at = part->instructions; at < part->instructions + part->count;
             at++) {
            if (!at->samples || !has_line(place_of(at)))
                continue;
            size_t i = 0;
            while (i < count && !is_same_line(place_of(lines[i].first), place_of(at)))
                i++;
            if (i == count)
                *APPEND(lines, count) = (line_t){.first = at};
            lines[i].samples += at->samples;
            lines[i].weight += at->weight;
        }
    }
    if (count)
        qsort(lines, count, sizeof *lines, by_weight);
    table_t *table = table_new("share,samples,hottest_lines,source");
    for (size_t i = 0; i < count && i < limit; i++) {
        add_share(table, listing, lines[i].samples, lines[i].weight);
        add_text(table, line_name(listing, place_of(lines[i].first)));
        add_text(table, source_of(listing, lines[i].first));
    }
    table_write(table, format, out);
    table_free(table);
    free(lines);
}

char *layout_where(const function_t *function, const images_t *images)
{
    const char *file = lbasename(function->file);
    char *where =
        file[0] && function->line ? xasprintf("%s:%" PRIu32, file, function->line) : xstrdup(file);
    if (images->count > 1 && function->image)
        where =
            reconcat(where, where, where[0] ? ", " : "", lbasename(function->image->path), NULL);
    return where;
}

void layout_summary(listing_t *listing, uint64_t limit, format_t format, FILE *out)
{
    const function_t *function = listing->function;
    const profile_t *profile = listing->profile;
    char *where = layout_where(function, listing->images);
    where = where[0] ? reconcat(where, " (", where, ")", NULL) : where;
    char *inlined =
        listing->inlined_weight
            ? xasprintf(" (%.2f%% without the functions inlined in it)",
                        percent(listing->weight - listing->inlined_weight, profile->weight))
            : xstrdup("");
    char *some = text_count(listing->samples);
    char *all = text_count(profile->samples);
    const bool has_event = strcmp(profile->event, "samples") != 0; /* a probe's have none */
    table_prose(out, format, TONE_HEADING, "%s%s: %s of %s samples, %.2f%%%s%s%s", function->name,
                where, some, all, percent(listing->weight, profile->weight),
                has_event ? " of " : "", has_event ? profile->event : "", inlined);
    free(where);
    free(inlined);
    free(some);
    free(all);
    write_hottest_lines(listing, limit, format, out);
}

/* A mark for each loop around an instruction. */
static void add_loop_marks(table_t *table, const listing_t *listing, const instruction_t *at)
{
    char marks[DEEPEST_MARK + 1] = "";
    const loop_t *hottest = listing->hottest;
    memset(marks, '|', MIN(at->depth, DEEPEST_MARK));
    if (hottest && loops_holds(listing->loops, (size_t)(hottest - listing->loops), at))
        marks[MIN(hottest->depth, DEEPEST_MARK) - 1] = '#';
    table_text(table, marks);
}

/* A row that is not an instruction. Takes over the text. */
static void add_remark(table_t *table, const listing_t *listing, const instruction_t *before,
                       char *text)
{
    add_share(table, listing, 0, 0);
    if (before)
        add_loop_marks(table, listing, before);
    else
        table_empty(table);
    table_empty(table);
    add_text(table, text);
    table_tone(table, TONE_HEADING);
}

static char *part_title(const listing_t *listing, const code_t *part, const instruction_t *at)
{
    const function_t *host = location_host(at->location);
    if (!part->symbol)
        return xstrdup("the code around this address:");
    if (host != listing->function)
        return xasprintf("inlined in %s:", host->name);
    return listing->part_count > 1 ? xasprintf("%s:", part->symbol->name) : NULL;
}

static void add_part(table_t *table, listing_t *listing, const code_t *part)
{
    const instruction_t *last = NULL;
    for (const instruction_t *at = part->instructions; at < part->instructions + part->count;
         at++) {
        if (!listing_has(listing, part, at))
            continue;
        char *title = last ? NULL : part_title(listing, part, at);
        if (title)
            add_remark(table, listing, NULL, title);
        if (last && last + 1 != at && at->text)
            add_remark(table, listing, at, xstrdup("    ..."));
        if (has_line(place_of(at)) && section_content(part->section, at->address) != 'd' &&
            (!last || !is_same_line(place_of(last), place_of(at)))) {
            char *name = line_name(listing, place_of(at));
            char *text = source_of(listing, at);
            add_remark(table, listing, at, reconcat(name, name, text[0] ? "  " : "", text, NULL));
            free(text);
        }
        add_share(table, listing, at->samples, at->weight);
        add_loop_marks(table, listing, at);
        add_address(table, at->address);
        add_text(table, at->text ? concat("    ", at->text, NULL) : NULL);
        last = at;
    }
}

void layout_code(listing_t *listing, format_t format, FILE *out)
{
    const loop_t *loop = listing->hottest;
    if (loop)
        table_prose(out, format, TONE_HEADING,
                    "Hottest loop, marked #: %.2f%% of the function, %zu instruction%s from "
                    "0x%" PRIx64 " to 0x%" PRIx64,
                    percent(loop->weight, listing->weight), loop->count,
                    loop->count == 1 ? "" : "s", loop->first->address, loop->last->address);
    table_t *table = table_new("share,samples,loop,address,code");
    for (size_t i = 0; i < listing->part_count && !listing->parts[i].is_left_out; i++)
        add_part(table, listing, &listing->parts[i]);
    table_write(table, format, out);
    table_free(table);
    for (size_t i = 0; i < json_array_size(listing->notes); i++)
        table_prose(out, format, TONE_DOUBTFUL, "%s",
                    json_string_value(json_array_get(listing->notes, i)));
}

table_t *layout_table_new(void)
{
    return table_new("event,function,address,instruction,samples,weight,share,self,loop,"
                     "file,line,inlined,source");
}

static void add_row(table_t *table, listing_t *listing, const instruction_t *at)
{
    const place_t *place = place_of(at);
    table_text(table, listing->profile->event);
    table_text(table, listing->function->name);
    add_address(table, at->address);
    table_text(table, at->text);
    table_count(table, at->samples);
    table_count(table, at->weight);
    table_real(table, percent(at->weight, listing->weight), 2, "%");
    table_real(table, percent(at->weight, listing->profile->weight), 2, "%");
    if (at->depth)
        add_address(table, listing->loops[at->loop].first->address);
    else
        table_empty(table);
    table_text(table, has_line(place) ? place->file : NULL);
    if (has_line(place))
        table_count(table, place->line);
    else
        table_empty(table);
    table_text(table,
               place->host && place->function != listing->function ? place->function->name : NULL);
    add_text(table, has_line(place) ? source_of(listing, at) : NULL);
}

void layout_table_add(table_t *table, listing_t *listing)
{
    for (const code_t *part = listing->parts; part < listing->parts + listing->part_count; part++)
        for (size_t i = 0; i < part->count; i++)
            if (listing_has(listing, part, &part->instructions[i]))
                add_row(table, listing, &part->instructions[i]);
}
