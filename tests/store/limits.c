/* Input at the stated limits opens, and input beyond them is refused by name. */
#include <criterion/criterion.h>

#include "tests/support/scratch.h"
#include "tests/support/script.h"

static script nested(uint32_t depth)
{
    script run = script_begin(1);
    for (uint32_t level = 0; level < depth; level++)
        script_enter(&run, 0, level, "descend");
    return run;
}

static void expect_refusal(script *run, uint64_t memory, const char *reason)
{
    rs_error error = {0};
    rs_store_options options = {.index_folder = scratch_path("indexes"), .memory = memory};
    cr_assert_null(rs_source_open(script_write(run), &options, NULL, &error));
    cr_expect(strstr(error.message, reason), "%s", error.message);
    script_release(run);
}

Test(limits, call_depth)
{
    script deepest = nested(RS_DEPTH_LIMIT);
    script_open(&deepest, NULL);
    cr_expect_eq(rs_source_location(deepest.source, 0).depths, RS_DEPTH_LIMIT);
    script_release(&deepest);
    script deeper = nested(RS_DEPTH_LIMIT + 1);
    expect_refusal(&deeper, 0, "deeper than 65,536");
}

Test(limits, locations_that_do_not_fit_the_budget)
{
    script run = script_begin(20000);
    script_enter(&run, 0, 0, "main");
    expect_refusal(&run, 32 * RS_MIB, "Give --memory");
}

static void expect_limit(rs_definitions *definitions, const char *reason)
{
    rs_error error = {0};
    cr_assert_not(rs_definitions_finish(definitions, "trace", &error));
    cr_expect(strstr(error.message, reason), "%s", error.message);
    rs_definitions_release(definitions);
}

Test(limits, ranks_and_names)
{
    expect_limit(&(rs_definitions){.rank_count = UINT32_MAX}, "ranks, and Rankscape reads at most 4,194,304");

    rs_definitions wordy = {.rank_count = 1};
    char *name = memset(RS_NEW(char, RS_NAME_LIMIT + 2), 'x', RS_NAME_LIMIT + 1);
    rs_definitions_region(&wordy, (rs_region_definition){name});
    free(name);
    expect_limit(&wordy, "65,537 bytes in a region's name");
}
