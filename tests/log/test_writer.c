#include <criterion/criterion.h>
#include <unistd.h>

#include "base/parallel.h"
#include "tests/log/sample.h"
#include "trace/log/writer.h"

TestSuite(writer, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static void expect_round_trip(contents *sample)
{
    contents read = contents_read("run.rks");
    expect_same_events(&read, sample);
    contents_release(&read);
    contents_release(sample);
}

Test(writer, every_kind_of_event_comes_back_across_many_chunks)
{
    contents sample = sample_make(3, 60000, 1);
    sample_write(&sample, "run.rks");
    expect_round_trip(&sample);
}

Test(writer, a_hundred_thousand_ranks_come_back)
{
    contents sample = sample_make(100000, 2, 2);
    sample_write(&sample, "run.rks");
    expect_round_trip(&sample);
}

Test(writer, definitions_come_back)
{
    contents sample = sample_make(2, 0, 3);
    char *long_name = memset(RS_NEW(char, RS_NAME_LIMIT + 1), 'x', RS_NAME_LIMIT);
    uint32_t long_region =
        rs_definitions_region(&sample.definitions, (rs_region_definition){long_name, "io", RS_ACTIVITY_TRACER});
    sample.definitions.facts = (rs_run_facts){.sharing_ranks = 16, .shared_cores = 2, .simulated = 1};
    sample.definitions.problems[RS_PROBLEM_STRAY_LEAVES] = 5;
    sample.definitions.locations.items[1].rank = RS_NONE;
    sample.definitions.locations.items[1].main = false;
    sample_write(&sample, "run.rks");

    contents read = contents_read("run.rks");
    cr_assert(read.opened, "%s", read.error.message);
    const rs_region_definition *region = &read.definitions.regions.items[long_region];
    const rs_location_definition *locations = read.definitions.locations.items;
    cr_expect(strcmp(region->name, long_name) == 0 && strcmp(region->group, "io") == 0);
    cr_expect_eq(region->activity, RS_ACTIVITY_TRACER);
    cr_expect_arr_eq(&read.definitions.facts, &sample.definitions.facts, sizeof(rs_run_facts));
    cr_expect_eq(read.problems[RS_PROBLEM_STRAY_LEAVES], 5);
    cr_expect(locations[0].main && locations[0].rank == 0 && strcmp(locations[0].node, "node") == 0);
    cr_expect(!locations[1].main && locations[1].rank == RS_NONE);
    free(long_name);
    contents_release(&read);
    contents_release(&sample);
}

typedef struct job {
    const contents *sample;
    rs_log_writer *writer;
} job;

static bool write_location(void *context, size_t location, unsigned worker, rs_error *error)
{
    const job *work = context;
    const event_list *events = &work->sample->events[location];
    for (size_t index = 0; index < events->count; index++)
        if (!rs_log_writer_add(work->writer, location, &events->items[index], error))
            return false;
    rs_event problem = {.kind = RS_EVENT_PROBLEM, .problem = RS_PROBLEM_TIME_REVERSALS, .count = 2};
    return rs_log_writer_add(work->writer, location, &problem, error) &&
           rs_log_writer_end(work->writer, location, error);
}

Test(writer, threads_write_locations_at_once)
{
    contents sample = sample_make(8, 30000, 4);
    sample.problems[RS_PROBLEM_TIME_REVERSALS] = 16;
    rs_error error = {0};
    job work = {&sample, rs_log_writer_open("run.rks", &sample.definitions, &error)};
    cr_assert(
        rs_parallel_run(&(rs_parallel){.workers = 4, .tasks = 8, .run = write_location, .context = &work}, &error));
    cr_assert(rs_log_writer_commit(work.writer, &error));
    rs_log_writer_destroy(&work.writer);
    expect_round_trip(&sample);
}

Test(writer, nothing_is_left_without_a_commit)
{
    contents sample = sample_make(1, 0, 5);
    rs_error error = {0};
    rs_log_writer *writer = rs_log_writer_open("run.rks", &sample.definitions, &error);
    cr_assert(writer);
    rs_log_writer_destroy(&writer);
    cr_expect_neq(access("run.rks", F_OK), 0);
    cr_expect_null(rs_log_writer_open("missing/run.rks", &sample.definitions, &error));
    cr_expect(strstr(error.message, "missing/run.rks"));
    contents_release(&sample);
}
