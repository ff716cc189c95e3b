/* SPDX-License-Identifier: Apache-2.0 */
/* Sorts a model's rows and lays them out, for the screen and for plain output alike. */
#include "view.h"

#include "counts/figures.h"
#include "util/text.h"

/* The host sees a dump up to a tenth of a second late, so less time than this gives no rate. */
#define LEAST_HOST_SECONDS 0.4

const char *const order_names[] = {"now", "total", "rate", "max", "name", NULL};

static int compare_rows(const void *left, const void *right)
{
    const pane_row_t *a = left;
    const pane_row_t *b = right;

    if (a->key != b->key) {
        return a->key < b->key ? 1 : -1;
    }
    const int order = strverscmp(a->name, b->name);
    return order != 0 ? order : (int)intern_id(a->subject) - (int)intern_id(b->subject);
}

static double share(const meter_t *part, const meter_t *whole, bool now)
{
    const double ratio =
        now ? meter_ratio(part->recent, whole->recent) : meter_ratio(part->total, whole->total);

    /* An estimate may fall, and a call adds all of its time to the interval in which it ends. */
    return ratio < 0 ? 0 : ratio > 1 ? 1 : ratio;
}

static void add_row(pane_t *pane, pane_row_t row)
{
    row.key = isnan(row.key) ? -1 : row.key;
    *APPEND(pane->rows, pane->count) = row;
}

static void add_spots(pane_t *pane, const hot_t *hot, order_t order, const spot_t *function)
{
    for (uint32_t id = 0; id < hot->spots.count; id++) {
        spot_t *spot = intern_value(&hot->spots, id);
        if (spot->function == function && spot->samples.total > 0) {
            const double part =
                share(&spot->weight, function != NULL ? &function->weight : &hot->weight,
                      order == ORDER_NOW);
            add_row(pane, (pane_row_t){spot, spot->name, order == ORDER_NAME ? 0 : part, part});
        }
    }
}

static bool is_counted(const load_t *load)
{
    return tally_counted(load->shown.reason);
}

static double load_share(const load_t *load, bool now)
{
    return is_counted(load) && load->scope != SCOPE_REGION
               ? share(&load->amount, &load->basis->whole, now)
               : NAN;
}

static double load_rate(const load_t *load)
{
    const basis_t *basis = load->basis;

    if (basis->host_timed && basis->seconds.total < LEAST_HOST_SECONDS) {
        return NAN;
    }
    return meter_ratio(load->timed_calls.recent, basis->seconds.recent);
}

static double load_key(const load_t *load, order_t order)
{
    const bool now = order == ORDER_NOW;

    switch (order) {
    case ORDER_NAME:
        return 0;
    case ORDER_RATE:
        return load->calls.recent;
    case ORDER_MAX:
        return load->shown.max;
    default:
        if (load->scope == SCOPE_REGION) {
            return now ? load->amount.recent : load->amount.total;
        }
        return load_share(load, now);
    }
}

static pane_kind_t pane_of(const load_t *load)
{
    if (load->scope == SCOPE_REGION) {
        return PANE_REGIONS;
    }
    return load->scope == SCOPE_INTERRUPT ? PANE_INTERRUPTS : PANE_TASKS;
}

/* Samples give a pane its rows only if they name a task or an interrupt, and no dump does. */
static void add_loads(pane_t *pane, const loads_t *loads, order_t order)
{
    bool dumped = false;
    bool dumped_names = false;
    bool sampled_names = false;

    for (uint32_t id = 0; id < loads->all.count; id++) {
        const load_t *load = intern_value(&loads->all, id);
        if (load->refreshed && pane_of(load) == pane->kind) {
            const bool has_name = load->scope == SCOPE_TASK || load->scope == SCOPE_INTERRUPT;
            dumped |= load->basis->event != NULL;
            *(load->basis->event != NULL ? &dumped_names : &sampled_names) |= has_name;
        }
    }
    const bool from_samples = sampled_names && !dumped_names;
    for (uint32_t id = 0; (dumped || from_samples) && id < loads->all.count; id++) {
        load_t *load = intern_value(&loads->all, id);
        if (load->refreshed && pane_of(load) == pane->kind &&
            (load->basis->event == NULL) == from_samples) {
            add_row(pane, (pane_row_t){load, load->name, load_key(load, order),
                                       load_share(load, order == ORDER_NOW)});
        }
    }
}

pane_t view_pane(const model_t *model, pane_kind_t kind, order_t order, const spot_t *function)
{
    pane_t pane = {.kind = kind};

    if (kind == PANE_FUNCTIONS || kind == PANE_LINES) {
        add_spots(&pane, &model->hot, order, kind == PANE_LINES ? function : NULL);
    } else {
        add_loads(&pane, &model->loads, order);
    }
    if (pane.count > 0) {
        qsort(pane.rows, pane.count, sizeof *pane.rows, compare_rows);
    }
    return pane;
}

static void add_spot(table_t *table, hot_t *hot, spot_t *spot)
{
    const meter_t *whole = spot->function != NULL ? &spot->function->weight : &hot->weight;

    table_real(table, 100 * share(&spot->weight, whole, true), 1, "%");
    table_real(table, 100 * share(&spot->weight, whole, false), 1, "%");
    table_count(table, (uint64_t)spot->samples.total);
    table_text(table, spot->function != NULL ? spot->name : spot->file);
    table_text(table, spot->function != NULL ? hot_text(hot, spot) : spot->name);
}

/* As a time, if the clock allows. */
static void add_amount(table_t *table, const load_t *load, double amount, int decimals)
{
    const bool has_calls = load->calls.total > 0 && is_counted(load) &&
                           (load->scope == SCOPE_REGION || load->scope == SCOPE_INTERRUPT);

    if (!has_calls) {
        table_empty(table);
    } else if (load->basis->clock != 0) {
        figures_add_time(table, amount, load->basis->clock);
    } else {
        table_real(table, amount, decimals, "");
    }
}

static void add_load(table_t *table, const load_t *load, bool several_sources)
{
    const basis_t *basis = load->basis;
    const bool has_calls = load->calls.total > 0 || load->scope == SCOPE_REGION;
    const bool has_unit = basis->clock != 0 || (basis->is_cycles && pane_of(load) == PANE_TASKS);

    table_real(table, 100 * load_share(load, true), 1, "%");
    table_real(table, 100 * load_share(load, false), 1, "%");
    table_real(table, has_calls ? load->calls.total : NAN, 0, "");
    table_real(table, has_calls ? load_rate(load) : NAN, 1, "/s");
    add_amount(table, load, meter_ratio(load->amount.total, load->calls.total), 1);
    add_amount(table, load, load->shown.max, 0);
    table_text(table, basis->event == NULL ? "samples" : has_unit ? NULL : basis->event);
    table_text(table, tally_status(load->shown.reason) == FWPERF_EXACT
                          ? NULL
                          : figures_status(&(tally_t){0}, load->shown.reason));
    table_text(table, several_sources ? basis->label : NULL);
    table_text(table, load->name);
}

table_t *view_table(model_t *model, const pane_t *pane, size_t first, size_t count)
{
    static const char *const columns[] = {
        [PANE_FUNCTIONS] = "now,total,samples,file,function",
        [PANE_TASKS] = "now,total,switches,rate,mean,max,event,status,from,task",
        [PANE_INTERRUPTS] = "now,total,calls,rate,mean,max,event,status,from,interrupt",
        [PANE_REGIONS] = "now,total,calls,rate,mean,max,event,status,from,region",
        [PANE_LINES] = "now,total,samples,line,source"};
    const bool of_spots = pane->kind == PANE_FUNCTIONS || pane->kind == PANE_LINES;
    table_t *table = table_new(columns[pane->kind]);
    bool several_sources = false;

    for (size_t i = 1; !of_spots && i < pane->count; i++) {
        several_sources |= strcmp(((load_t *)pane->rows[0].subject)->basis->label,
                                  ((load_t *)pane->rows[i].subject)->basis->label) != 0;
    }
    for (size_t i = first; i < pane->count && i - first < count; i++) {
        if (of_spots) {
            add_spot(table, &model->hot, pane->rows[i].subject);
        } else {
            add_load(table, pane->rows[i].subject, several_sources);
        }
    }
    return table;
}

char *view_title(const model_t *model, const char *name)
{
    if (model->cpu == NULL) {
        return xasprintf("fwperf top  %s", name);
    }
    if (model->clock == 0) {
        return xasprintf("fwperf top  %s  %s", name, model->cpu);
    }
    return xasprintf("fwperf top  %s  %s at %.4g MHz", name, model->cpu,
                     (double)model->clock / 1e6);
}

static void write_count(const char *before, double count, const char *after, FILE *out)
{
    char *text = text_count((uint64_t)count);

    fprintf(out, "%s%s%s", before, text, after);
    free(text);
}

static void write_sampling(const model_t *model, FILE *out)
{
    static const char *const methods[SAMPLED_BY_COUNT + 1] = {[SAMPLED_BY_FIRMWARE] =
                                                                  " by the firmware",
                                                              [SAMPLED_BY_PCSR] = " from DWT_PCSR",
                                                              [SAMPLED_BY_HALTING] = " by halting",
                                                              [SAMPLED_BY_SWO] = " through SWO",
                                                              [SAMPLED_BY_COUNT] = ""};
    const meter_t *drained = model->drained;
    const meter_t *asleep = &drained[DRAINED_ASLEEP];
    const meter_t all = {.total = model->hot.samples.total + asleep->total,
                         .recent = model->hot.samples.recent + asleep->recent};

    write_count("", model->hot.samples.total, " samples", out);
    if (model->method == SAMPLED_BY_FIRMWARE) {
        fprintf(out, " of %s", model->event);
    }
    fputs(model->from_tick ? " at the tick" : methods[model->method], out);
    if (asleep->total > 0) {
        fprintf(out, "; asleep %.1f%% now, %.1f%% in total", 100 * share(asleep, &all, true),
                100 * share(asleep, &all, false));
    }
    if (drained[DRAINED_HALTED_US].total > 0) {
        fprintf(out, "; halted %.1f%% of the time",
                100 * share(&drained[DRAINED_HALTED_US], &drained[DRAINED_ELAPSED_US], false));
    }
    if (drained[DRAINED_DROPPED].total > 0) {
        write_count("; ", drained[DRAINED_DROPPED].total, " dropped", out);
    }
    if (drained[DRAINED_THROTTLED].total > 0) {
        write_count("; throttled ", drained[DRAINED_THROTTLED].total, " times", out);
    }
    fputc('\n', out);
}

/* Says once why figures are not exact, for the worst of them. */
static void write_doubts(const loads_t *loads, FILE *out)
{
    unsigned reason = FWPERF_REASON_NONE;
    bool time_missing = false;

    for (uint32_t id = 0; id < loads->all.count; id++) {
        const load_t *load = intern_value(&loads->all, id);
        reason = MAX(reason, load->shown.reason);
        time_missing |= load->basis->time_missing;
    }
    if (tally_status(reason) != FWPERF_EXACT) {
        fprintf(out, "%s: %s\n", figures_status(&(tally_t){0}, reason), figures_reason(reason));
    }
    if (time_missing) {
        fprintf(out, "Loads are of the time awake; %s\n", figures_reason(FWPERF_REASON_NO_CLOCK));
    }
    if (loads->full) {
        fputs("Some tasks or regions are left out: there are too many\n", out);
    }
}

static void write_waiting(const model_t *model, FILE *out)
{
    const uint64_t bytes = model->follow->log.size;

    if (model->records == 0 && bytes == 0) {
        fputs("Waiting: nothing has arrived yet\n", out);
    } else if (model->records == 0) {
        write_count("Waiting: ", (double)bytes,
                    " bytes, but no record. Does the firmware call fwperf_export?\n", out);
    } else if (model->has_timeline && model->cpu == NULL) {
        fputs("Only a timeline has arrived, which is for fwperf sched: call fwperf_export\n", out);
    }
}

static void write_losses(const model_t *model, FILE *out)
{
    const meter_t *losses = model->dwt.losses;

    if (losses[DWT_OVERFLOWS].total > 0) {
        write_count("ITM overflows: ", losses[DWT_OVERFLOWS].total,
                    ". Raise SWO's baud rate, or trace less\n", out);
    }
    if (losses[DWT_DAMAGE].total > 0) {
        write_count("Places where SWO's bytes were lost or changed: ", losses[DWT_DAMAGE].total,
                    "\n", out);
    }
    if (model->damage > 0) {
        write_count("Damaged or missing records: ", (double)model->damage, "\n", out);
    }
}

char *view_summary(const model_t *model)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    if (out == NULL) {
        xmalloc_failed(0);
    }
    write_waiting(model, out);
    if (model->hot.samples.total + model->drained[DRAINED_ASLEEP].total > 0) {
        write_sampling(model, out);
    }
    if (model->hot.samples.total > 0 && model->images->count == 0) {
        fputs("Give --elf for the functions' names\n", out);
    }
    if (model->other_code) {
        fputs("The board runs other code than --elf has: is it that build? Is a breakpoint set?\n",
              out);
    }
    if (model->other_event != NULL) {
        fprintf(out, "Samples of %s are left out: see --event\n", model->other_event);
    }
    if (model->dwt.shown != NULL) {
        fprintf(out, "%s\n", model->dwt.shown);
    }
    write_losses(model, out);
    write_doubts(&model->loads, out);
    fclose(out);
    return text;
}

void view_write(model_t *model, order_t order, size_t limit, FILE *out)
{
    char *summary = view_summary(model);
    const bool has_summary = *summary != '\0';
    char *rest = summary;

    for (char *line = NULL; (line = strtok_r(rest, "\n", &rest)) != NULL;) {
        table_prose(out, FORMAT_TABLE, TONE_PLAIN, "%s", line);
    }
    fputs(has_summary ? "\n" : "", out);
    free(summary);
    for (pane_kind_t kind = PANE_FUNCTIONS; kind < PANE_LINES; kind++) {
        const pane_t pane = view_pane(model, kind, order, NULL);
        table_t *table = view_table(model, &pane, 0, limit);
        table_write(table, FORMAT_TABLE, out);
        table_free(table);
        free(pane.rows);
    }
}
