/* Works out the tables of a comparison from its measured runs. */
#include <math.h>
#include <string.h>

#include "reduce/compare/comparison.h"
#include "reduce/compare/lines.h"

/* A smaller change is only the rounding of a division by the ranks. */
static const double NOISE_SECONDS = 1e-12;

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static double or_else(double number, double otherwise)
{
    return isnan(number) ? otherwise : number;
}

bool rs_comparison_has_threads(const rs_comparison *comparison)
{
    for (size_t run = 0; run < comparison->runs.count; run++)
        if (comparison->runs.items[run].threads > comparison->runs.items[run].ranks)
            return true;
    return false;
}

static double work_factor(const rs_comparison *self, size_t run)
{
    return self->weak ? ratio((double)self->runs.items[run].threads, (double)self->runs.items[0].threads) : 1;
}

double rs_comparison_ideal_factor(const rs_comparison *comparison, size_t run)
{
    return work_factor(comparison, run) * ratio(comparison->runs.items[0].ranks, comparison->runs.items[run].ranks);
}

static double figure(const rs_compared_run *run, const char *column)
{
    return rs_table_get(&run->efficiency, 0, column).number;
}

/* The share of all threads' time that is useful. */
static double busy_share(const rs_compared_run *run)
{
    return figure(run, "parallel") * or_else(run->openmp, 1);
}

static double useful_seconds(const rs_compared_run *run)
{
    return busy_share(run) * figure(run, "runtime_s") * (double)run->threads;
}

static void fill_runs(const rs_comparison *self, rs_table *table)
{
    static const rs_column columns[] = {
        {"run", RS_COLUMN_ID},
        {"trace", RS_COLUMN_TEXT},
        {"origin", RS_COLUMN_TEXT},
        {"ranks", RS_COLUMN_COUNT},
        {"from_s", RS_COLUMN_INSTANT},
        {"to_s", RS_COLUMN_INSTANT},
        {"runtime_s", RS_COLUMN_TIME},
        {"speedup", RS_COLUMN_NUMBER},
        {"load_balance", RS_COLUMN_SHARE},
        {"communication", RS_COLUMN_SHARE},
        {"parallel", RS_COLUMN_SHARE},
        {"computation_scaling", RS_COLUMN_SHARE},
        {"global", RS_COLUMN_SHARE},
        {"complete", RS_COLUMN_ID},
        {"threads", RS_COLUMN_COUNT},
        {"openmp", RS_COLUMN_SHARE},
    };
    *table = (rs_table){.name = "runs"};
    rs_table_add_columns(table, columns, RS_COUNT(columns));
    const rs_compared_run *base = self->runs.items;
    for (size_t number = 0; number < self->runs.count; number++) {
        const rs_compared_run *run = &self->runs.items[number];
        double work = work_factor(self, number);
        double comparable = run->complete && base->complete ? 1 : NAN;
        double scaling = comparable * work * ratio(useful_seconds(base), useful_seconds(run));
        rs_table_add_row(table,
                         (rs_value[]){
                             {.integer = (int64_t)number + 1},
                             {.text = run->name},
                             {.text = run->simulated ? "simulated" : "measured"},
                             {.integer = run->ranks},
                             {.number = rs_seconds(run->window.from)},
                             {.number = rs_seconds(run->window.to)},
                             {.number = figure(run, "runtime_s")},
                             {.number = comparable * work * ratio(figure(base, "runtime_s"), figure(run, "runtime_s"))},
                             {.number = figure(run, "load_balance")},
                             {.number = figure(run, "communication")},
                             {.number = figure(run, "parallel")},
                             {.number = scaling},
                             {.number = scaling * busy_share(run)},
                             {.integer = run->complete},
                             {.integer = (int64_t)run->threads},
                             {.number = run->openmp},
                         });
    }
}

/* A region or a kind of wait, across the runs. */
typedef struct line {
    const char *name;
    double *seconds; /* a rank, for each run; NAN in one that is without it */
    double expected;
    double change;
} line;

typedef struct sheet {
    RS_ARRAY(line) lines;
    rs_arena memory;
} sheet;

static double *add_line(sheet *self, const char *name, size_t runs)
{
    double *seconds = RS_ARENA_NEW(&self->memory, double, runs);
    for (size_t run = 0; run < runs; run++)
        seconds[run] = NAN;
    RS_ARRAY_PUSH(self->lines, (line){.name = name, .seconds = seconds});
    return seconds;
}

static int compare_changes(const void *left, const void *right)
{
    const line *one = left;
    const line *other = right;
    int order = RS_COMPARE(or_else(fabs(other->change), -1), or_else(fabs(one->change), -1));
    return order ? order : strcmp(one->name, other->name);
}

static void describe_changes(rs_comparison *self, const char *heading, rs_table *table)
{
    static const rs_column columns[] = {
        {"expected_s", RS_COLUMN_TIME}, {"change_s", RS_COLUMN_TIME}, {"relative", RS_COLUMN_SHARE}};
    rs_table_add_columns(table, &(rs_column){heading, RS_COLUMN_TEXT}, 1);
    for (size_t run = 0; run < self->runs.count; run++)
        rs_table_add_columns(table, &(rs_column){rs_arena_format(&self->headings, "run%zu_s", run + 1), RS_COLUMN_TIME},
                             1);
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

/* `missing` is the time that a line is taken to have in a run without it. The sheet is used up. */
static void fill_changes(const rs_comparison *self, sheet *figures, double missing, rs_table *table)
{
    size_t runs = self->runs.count;
    for (size_t index = 0; index < figures->lines.count; index++) {
        line *next = &figures->lines.items[index];
        next->expected = or_else(next->seconds[0], missing) * rs_comparison_ideal_factor(self, runs - 1);
        next->change = or_else(next->seconds[runs - 1], missing) - next->expected;
        next->change = fabs(next->change) < NOISE_SECONDS ? 0 : next->change;
    }
    RS_ARRAY_SORT(figures->lines, compare_changes);
    rs_value *row = RS_ARENA_NEW(&figures->memory, rs_value, table->columns.count);
    for (size_t index = 0; index < figures->lines.count; index++) {
        const line *next = &figures->lines.items[index];
        row[0].text = next->name;
        for (size_t run = 0; run < runs; run++)
            row[1 + run].number = next->seconds[run];
        row[1 + runs].number = next->expected;
        row[2 + runs].number = next->change;
        row[3 + runs].number = ratio(next->change, next->expected);
        rs_table_add_row(table, row);
    }
    RS_ARRAY_RELEASE(figures->lines);
    rs_arena_release(&figures->memory);
}

typedef struct mention {
    const char *region;
    size_t run;
    double seconds;
} mention;

static int compare_mentions(const void *left, const void *right)
{
    return strcmp(((const mention *)left)->region, ((const mention *)right)->region);
}

static void fill_regions(rs_comparison *self, rs_table *table)
{
    RS_ARRAY(mention) mentions = {0};
    for (size_t number = 0; number < self->runs.count; number++) {
        const rs_compared_run *run = &self->runs.items[number];
        const char **names = rs_names_as_in(&run->profile, &self->runs.items[self->runs.count - 1].profile);
        for (size_t row = 0; row < run->profile.row_count; row++)
            RS_ARRAY_PUSH(mentions,
                          (mention){names[row], number,
                                    ratio(rs_table_get(&run->profile, row, "exclusive_s").number, run->ranks)});
        free(names);
    }
    RS_ARRAY_SORT(mentions, compare_mentions);
    sheet figures = {0};
    double *seconds = NULL;
    for (size_t index = 0; index < mentions.count; index++) {
        const mention *next = &mentions.items[index];
        if (index == 0 || compare_mentions(next - 1, next) != 0)
            seconds = add_line(&figures, next->region, self->runs.count);
        seconds[next->run] = or_else(seconds[next->run], 0) + next->seconds;
    }
    RS_ARRAY_RELEASE(mentions);
    *table = (rs_table){.name = "regions"};
    describe_changes(self, "region", table);
    fill_changes(self, &figures, 0, table);
}

static void fill_waits(rs_comparison *self, rs_table *table)
{
    static const char *const kinds[RS_WAIT_KINDS] = {"late sender", "late receiver", "collective"};
    sheet figures = {0};
    for (rs_wait_kind kind = 0; kind < RS_WAIT_KINDS; kind++) {
        double *seconds = add_line(&figures, kinds[kind], self->runs.count);
        for (size_t run = 0; run < self->runs.count; run++)
            seconds[run] = ratio(self->runs.items[run].waiting[kind], self->runs.items[run].ranks);
    }
    if (rs_comparison_has_threads(self)) {
        double *seconds = add_line(&figures, RS_IDLE_THREAD, self->runs.count);
        for (size_t run = 0; run < self->runs.count; run++)
            seconds[run] = ratio(self->runs.items[run].idle, self->runs.items[run].ranks);
    }
    *table = (rs_table){.name = "waits"};
    describe_changes(self, "wait", table);
    fill_changes(self, &figures, NAN, table);
}

/* Threads that one run had and does not show would pass for threads that it lacks. */
static void forget_threads(rs_comparison *self)
{
    for (size_t number = 0; number < self->runs.count; number++) {
        rs_compared_run *run = &self->runs.items[number];
        run->threads = run->ranks;
        run->openmp = NAN;
    }
}

void rs_comparison_finish(rs_comparison *comparison)
{
    if (comparison->hides_threads)
        forget_threads(comparison);
    fill_runs(comparison, &comparison->tables[RS_COMPARED_RUNS]);
    fill_regions(comparison, &comparison->tables[RS_COMPARED_REGIONS]);
    fill_waits(comparison, &comparison->tables[RS_COMPARED_WAITS]);
}
