/* The call tree and the filter's rules for visits, against sums that are made while a random program is written. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/random.h"
#include "tests/support/script.h"

enum { DEEPEST = 5, PATH_SIZE = 2 * DEEPEST + 1, STEPS = 6000, WINDOWS = 12 };

typedef struct visit {
    char path[PATH_SIZE];
    char region[2];
    bool calls_itself;
    rs_window time;
} visit;

typedef struct stretch {
    rs_window time;
    size_t visit;
} stretch;

typedef struct program {
    script run;
    RS_ARRAY(visit) visits;
    RS_ARRAY(stretch) stretches;
    size_t stack[DEEPEST];
    size_t depth;
    rs_time now;
} program;

static void enter(program *self, char letter)
{
    const visit *caller = self->depth ? &self->visits.items[self->stack[self->depth - 1]] : NULL;
    visit next = {.region = {letter}, .calls_itself = caller && caller->region[0] == letter, .time.from = self->now};
    char *path = rs_text_new("%s%s%s", caller ? caller->path : "", caller && !next.calls_itself ? "/" : "",
                             next.calls_itself ? "" : next.region);
    snprintf(next.path, sizeof next.path, "%s", path);
    free(path);
    script_enter(&self->run, 0, self->now, next.region);
    self->stack[self->depth++] = self->visits.count;
    RS_ARRAY_PUSH(self->visits, next);
}

static void leave(program *self, size_t place)
{
    visit *left = &self->visits.items[self->stack[place]];
    left->time.to = self->now;
    script_leave(&self->run, 0, self->now, left->region);
    memmove(self->stack + place, self->stack + place + 1, (--self->depth - place) * sizeof *self->stack);
}

static void pass_time(program *self, rs_time length)
{
    if (self->depth > 0)
        RS_ARRAY_PUSH(self->stretches, (stretch){{self->now, self->now + length}, self->stack[self->depth - 1]});
    self->now += length;
}

static program random_program(uint64_t *seed)
{
    program self = {.run = script_begin(1)};
    for (unsigned step = 0; step < STEPS || self.depth > 0; step++) {
        if (step < STEPS && (self.depth == 0 || (self.depth < DEEPEST && random_below(seed, 2))))
            enter(&self, (char)('a' + random_below(seed, 3)));
        else
            leave(&self, self.depth - 1);
        pass_time(&self, 1 + random_below(seed, 20));
    }
    script_open(&self.run, NULL);
    return self;
}

static void release(program *self)
{
    script_release(&self->run);
    RS_ARRAY_RELEASE(self->visits);
    RS_ARRAY_RELEASE(self->stretches);
}

typedef struct rule {
    const char *text;
    const char *regions;
    rs_time shortest;
} rule;

typedef struct sums {
    int64_t calls;
    rs_time inclusive;
    rs_time exclusive;
} sums;

static bool counts(const visit *one, const rule *filter, const char *path, const char *region)
{
    return strstr(filter->regions, one->region) && one->time.to - one->time.from >= filter->shortest &&
           (!path || strcmp(one->path, path) == 0) && (!region || strcmp(one->region, region) == 0);
}

/* `path` and `region` may be null, for any. */
static sums naive_sums(const program *self, rs_window window, const rule *filter, const char *path, const char *region)
{
    sums found = {0};
    for (const visit *one = self->visits.items; one < self->visits.items + self->visits.count; one++) {
        rs_time overlap =
            counts(one, filter, path, region) ? rs_window_overlap(window, one->time.from, one->time.to) : 0;
        found.calls += overlap > 0;
        found.inclusive += one->calls_itself ? 0 : overlap;
    }
    for (const stretch *one = self->stretches.items; one < self->stretches.items + self->stretches.count; one++)
        if (counts(&self->visits.items[one->visit], filter, path, region))
            found.exclusive += rs_window_overlap(window, one->time.from, one->time.to);
    return found;
}

static rs_answer *ask(program *self, const char *module, rs_window window, const char *filter)
{
    rs_query query = {.kind = RS_QUERY_MODULE, .window = window};
    snprintf(query.module, sizeof query.module, "%s", module);
    snprintf(query.filter, sizeof query.filter, "%s", filter);
    return script_ask(&self->run, query);
}

static rs_time time_in(const rs_answer *answer, size_t row, const char *column)
{
    double seconds = rs_table_get(&answer->table, row, column).number;
    return isnan(seconds) ? 0 : llround(seconds * (double)RS_SECOND);
}

static void check_table(program *self, rs_window window, const rule *filter, bool tree)
{
    rs_answer *answer = ask(self, tree ? "calltree" : "profile", window, filter->text);
    int64_t calls = 0;
    for (size_t row = 0; row < answer->table.row_count; row++) {
        const char *path = tree ? rs_table_get(&answer->table, row, "path").text : NULL;
        sums right = naive_sums(self, window, filter, path, rs_table_get(&answer->table, row, "region").text);
        cr_assert_eq(rs_table_get(&answer->table, row, "calls").integer, right.calls);
        cr_assert_eq(time_in(answer, row, "exclusive_s"), right.exclusive);
        cr_assert(!tree || time_in(answer, row, "inclusive_s") == right.inclusive);
        calls += right.calls;
    }
    cr_assert_eq(calls, naive_sums(self, window, filter, NULL, NULL).calls);
    rs_answer_destroy(&answer);
}

Test(calltrees, equal_the_naive_sums_in_any_window_and_filter)
{
    static const rule rules[] = {{"", "abc", 0},
                                 {"region=a,c\n", "ac", 0},
                                 {"duration>=40ns\n", "abc", 40},
                                 {"region!~b\nduration>15ns\n", "ac", 16}};
    uint64_t seed = 4;
    program self = random_program(&seed);
    for (unsigned round = 0; round < WINDOWS; round++) {
        rs_time from = random_below(&seed, self.now / 2);
        rs_window window = {from, from + 1 + random_below(&seed, self.now / 2)};
        const rule *filter = &rules[round % RS_COUNT(rules)];
        check_table(&self, window, filter, true);
        check_table(&self, window, filter, false);
        if (!*filter->text)
            continue;
        rs_answer *totals = ask(&self, "ranks", window, filter->text);
        cr_assert_eq(time_in(totals, 0, "useful_s"), naive_sums(&self, window, filter, NULL, NULL).exclusive);
        rs_answer_destroy(&totals);
    }
    release(&self);
}

Test(calltrees, a_visit_keeps_the_path_that_it_was_entered_by)
{
    program self = {.run = script_begin(1)};
    enter(&self, 'a');
    pass_time(&self, 10);
    enter(&self, 'b');
    pass_time(&self, 10);
    leave(&self, 0);
    pass_time(&self, 10);
    enter(&self, 'c');
    pass_time(&self, 10);
    leave(&self, 1);
    leave(&self, 0);
    script_open(&self.run, NULL);
    for (rs_time from = 0; from < self.now; from += 5)
        check_table(&self, (rs_window){from, self.now}, &(rule){"", "abc", 0}, true);
    release(&self);
}

Test(calltrees, an_instant_at_its_callers_end_stays_with_that_caller)
{
    program self = {.run = script_begin(1)};
    enter(&self, 'a');
    pass_time(&self, 10);
    enter(&self, 'b');
    leave(&self, 1);
    leave(&self, 0);
    enter(&self, 'c');
    pass_time(&self, 10);
    leave(&self, 0);
    script_open(&self.run, NULL);
    rs_answer *answer = ask(&self, "calltree", (rs_window){10, 20}, "region=b\n");
    cr_assert_eq(answer->table.row_count, 2);
    cr_assert_str_eq(rs_table_get(&answer->table, 1, "path").text, "a/b");
    cr_assert_eq(rs_table_get(&answer->table, 1, "calls").integer, 1);
    rs_answer_destroy(&answer);
    release(&self);
}

Test(calltrees, mutual_recursion_ends_at_the_deepest_level_and_loses_no_time)
{
    enum { LEVELS = 1000, SHOWN = 256 };
    program self = {.run = script_begin(1)};
    for (rs_time level = 0; level < LEVELS; level++)
        script_enter(&self.run, 0, level, level % 2 ? "odd" : "even");
    for (rs_time level = LEVELS; level-- > 0;)
        script_leave(&self.run, 0, LEVELS, level % 2 ? "odd" : "even");
    script_open(&self.run, NULL);
    rs_answer *answer = ask(&self, "calltree", (rs_window){0, LEVELS}, "");
    cr_assert_eq(answer->table.row_count, SHOWN);
    cr_assert_eq(rs_table_get(&answer->table, SHOWN - 1, "calls").integer, 1);
    cr_assert_eq(time_in(answer, SHOWN - 1, "inclusive_s"), LEVELS - SHOWN + 1);
    cr_assert_eq(time_in(answer, SHOWN - 1, "exclusive_s"), LEVELS - SHOWN + 1);
    rs_answer_destroy(&answer);
    release(&self);
}
