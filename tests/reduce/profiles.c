/* Profiles from digests against a sum over the visits that were written, on seeded random windows. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "tests/support/random.h"
#include "tests/support/script.h"

enum { REGIONS = 200, VISITS = 40000 };

typedef struct visit {
    rs_window time;
    int region;
    bool recursive;
} visit;

typedef struct sums {
    int64_t calls;
    rs_time inclusive;
    rs_time exclusive;
    rs_time shortest;
    rs_time longest;
} sums;

/* All visits stand within one to region 0. The second half has too many regions for short runs to have digests. */
static script write_run(visit *visits, uint64_t seed)
{
    script run = script_begin(1);
    script_enter(&run, 0, 0, "0");
    rs_time now = 0;
    for (int index = 1; index < VISITS; index++) {
        int region = (int)random_below(&seed, index < VISITS / 2 ? 4 : REGIONS);
        now += random_below(&seed, 3);
        visits[index] = (visit){{now, now + 1 + random_below(&seed, 5000)}, region, region == 0};
        now = visits[index].time.to;
        char name[16];
        snprintf(name, sizeof name, "%d", region);
        script_call(&run, 0, name, visits[index].time, NULL, 0);
    }
    script_leave(&run, 0, now, "0");
    visits[0] = (visit){{0, now}};
    script_open(&run, NULL);
    return run;
}

static size_t add_up(const visit *visits, rs_window window, sums *regions)
{
    size_t visited = 0;
    for (int index = 0; index < VISITS; index++) {
        rs_time length = rs_window_overlap(window, visits[index].time.from, visits[index].time.to);
        sums *region = &regions[visits[index].region];
        if (length == 0)
            continue;
        visited += region->calls == 0;
        region->shortest = region->calls++ ? RS_MIN(region->shortest, length) : length;
        region->longest = RS_MAX(region->longest, length);
        region->inclusive += visits[index].recursive ? 0 : length;
        region->exclusive += length;
        regions[0].exclusive -= index > 0 ? length : 0;
    }
    return visited;
}

static rs_time nanoseconds(const rs_table *table, size_t row, const char *column)
{
    return llround(rs_table_get(table, row, column).number * 1e9);
}

Test(profiles, of_any_window_are_exact)
{
    visit *visits = RS_NEW(visit, VISITS);
    script run = write_run(visits, 1);
    uint64_t seed = 2;
    for (int trial = 0; trial < 100; trial++) {
        rs_time duration = visits[0].time.to;
        rs_time from = trial ? random_below(&seed, duration) : 0;
        rs_window window = {from, from + (duration >> trial % 10)};
        sums regions[REGIONS] = {0};
        rs_answer *answer = script_ask(&run, (rs_query){RS_QUERY_MODULE, window, .module = "profile"});
        const rs_table *table = &answer->table;
        cr_assert_eq(table->row_count, add_up(visits, window, regions));
        for (size_t row = 0; row < table->row_count; row++) {
            sums found = {rs_table_get(table, row, "calls").integer, nanoseconds(table, row, "inclusive_s"),
                          nanoseconds(table, row, "exclusive_s"), nanoseconds(table, row, "min_s"),
                          nanoseconds(table, row, "max_s")};
            if (memcmp(&found, &regions[atoi(rs_table_get(table, row, "region").text)], sizeof found) != 0)
                cr_assert_fail("trial %d differs in row %zu", trial, row);
        }
        rs_answer_destroy(&answer);
    }
    free(visits);
    script_release(&run);
}
