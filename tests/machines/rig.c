#include "tests/machines/rig.h"

#include <stdio.h>

#include "tests/support/scratch.h"

enum { MOST_CAST = 64, RECORDED_A_NODE = 3 };

static rs_machine_file *file;
static rs_machine *machine;

const char *rig_file(const char *text)
{
    const char *path = scratch_path("machine.ini");
    FILE *stream = fopen(path, "w");
    cr_assert(stream && fputs(text, stream) >= 0 && fclose(stream) == 0);
    return path;
}

rs_machine *rig_try(const char *name, rs_machine_changes changes, uint32_t ranks, rs_error *error)
{
    uint32_t numbers[MOST_CAST];
    uint32_t nodes[MOST_CAST];
    for (uint32_t rank = 0; rank < MOST_CAST; rank++) {
        numbers[rank] = rank;
        nodes[rank] = rank / RECORDED_A_NODE;
    }
    rs_machine_destroy(&machine);
    rs_machine_file_destroy(&file);
    file = rs_machine_file_open(name, error);
    if (file)
        machine = rs_machine_create(file, &changes, &(rs_machine_cast){ranks, ranks, numbers, nodes}, error);
    return machine;
}

rs_machine *rig_machine(const char *name, rs_machine_changes changes, uint32_t ranks)
{
    rs_error error = {0};
    cr_assert(rig_try(name, changes, ranks, &error), "%s", error.message);
    return machine;
}

rs_machine_facts rig_facts(void)
{
    return rs_machine_facts_of(file);
}

void rig_ends(play *run, const rs_time *ends, size_t count, int line)
{
    play_run(run);
    cr_assert(run->finished, "line %d: %s", line, run->error.message);
    cr_assert_eq(run->workload.rank_count, count);
    for (uint32_t rank = 0; rank < count; rank++) {
        rs_time end = play_left(run, rank, run->parts[rank].instructions.count - 1);
        cr_expect_eq(end, ends[rank], "line %d: rank %u ends at %jd, not %jd", line, rank, (intmax_t)end,
                     (intmax_t)ends[rank]);
    }
    play_release(run);
}
