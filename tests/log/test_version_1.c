/* Real recordings of format version 1, which every release must open. Never record them anew.
 * They are of the scenarios `communicators` and, while it hung, `hangs`, in tests/capture. */
#include <criterion/criterion.h>

#include "tests/log/sample.h"

static const char *region_name(const contents *read, const rs_event *event)
{
    return read->definitions.regions.items[event->region].name;
}

static contents read_run(const char *path, uint32_t ranks, uint64_t unfinished)
{
    contents read = contents_read(path);
    cr_assert(read.opened, "%s", read.error.message);
    cr_assert(read.definitions.rank_count == ranks && read.definitions.locations.count == ranks);
    uint64_t problems[RS_PROBLEM_COUNT] = {[RS_PROBLEM_UNFINISHED_RANKS] = unfinished};
    cr_expect_arr_eq(read.problems, problems, sizeof read.problems);
    const rs_location_definition *last = &read.definitions.locations.items[ranks - 1];
    cr_expect(last->rank == ranks - 1 && last->main && strcmp(last->node, "demo") == 0);
    return read;
}

Test(version_1, packed)
{
    contents read = read_run(RS_TESTS_FOLDER "/log/version-1/packed.rks", 4, 0);
    cr_expect(read.definitions.facts.sharing_ranks == 4 && read.definitions.facts.shared_cores == 2);
    cr_assert_eq(read.events[0].count + read.events[1].count + read.events[2].count + read.events[3].count, 471);
    const rs_event *first = &read.events[0].items[0];
    cr_expect(first->kind == RS_EVENT_ENTER && first->time == 12026 && !strcmp(region_name(&read, first), "MPI_Init"));
    const rs_event *events = read.events[3].items;
    cr_expect(events[14].kind == RS_EVENT_RECEIVE && events[14].peer == 0 && events[14].request == 1);
    cr_expect_eq(events[14].communicator, UINT64_C(16114031315026236488));
    cr_expect(events[23].kind == RS_EVENT_SEND && events[23].peer == 1 && events[23].tag == 2 && events[23].bytes == 2);
    const rs_event *last = &events[read.events[3].count - 1];
    cr_expect(last[-1].collective == RS_COLLECTIVE_SETUP && last[-1].position == 3 && last[-1].count == 4);
    cr_expect(last->time == 365994065 && !strcmp(region_name(&read, last), "MPI_Finalize"));
    contents_release(&read);
}

Test(version_1, live)
{
    contents read = read_run(RS_TESTS_FOLDER "/log/version-1/live.rks", 2, 2);
    cr_assert(read.events[0].count == 604 && read.events[1].count == 604);
    cr_expect_str_eq(region_name(&read, &read.events[0].items[2]), "MPI_Send");
    const rs_event *last = &read.events[1].items[602];
    cr_expect(last->kind == RS_EVENT_ENTER && last->time == 71636796 && !strcmp(region_name(&read, last), "MPI_Recv"));
    cr_expect(last[1].kind == RS_EVENT_EXPECT && last[1].peer == 0 && last[1].tag == 3);
    contents_release(&read);
}
