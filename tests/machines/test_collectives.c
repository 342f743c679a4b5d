/* Collectives in each model and algorithm, against times worked out by hand. */
#include "tests/machines/rig.h"

static const rs_machine_changes AS_IS = {0};
static const rs_machine_changes APART = {.ranks_a_node = 1};

static rs_machine_span span_of(rs_machine *machine, const char *name, uint32_t members, uint64_t bytes)
{
    const rs_mpi_function *function = rs_mpi_function_find(name);
    cr_assert(function, "%s", name);
    return machine->collective(machine, &(rs_machine_meeting){function->collective, function, members, false, bytes});
}

Test(algorithms, are_chosen_by_function_and_size)
{
    static const struct {
        const char *name;
        uint32_t members;
        uint32_t bytes;
        int whole;
    } cases[] = {
        {"MPI_Barrier", 1, 0, 0},
        {"MPI_Barrier", 5, 0, 3 * 100},
        {"MPI_Bcast", 8, 1000, 3 * 1100},
        {"MPI_Bcast", 4, 16000, 2 * 16100},
        {"MPI_Bcast", 8, 16000, 2 * (300 + 7 * 2000)},
        {"MPI_Ibcast", 12, 24000, 400 + 11 * 2000 + 11 * 2100},
        {"MPI_Reduce", 8, 1000, 3 * 1100},
        {"MPI_Reduce", 8, 8000, 2 * (300 + 7000)},
        {"MPI_Allreduce", 8, 8, 3 * 108},
        {"MPI_Iallreduce", 8, 8000, 2 * (300 + 7000)},
        {"MPI_Scatter", 8, 800, 300 + 700},
        {"MPI_Scatterv", 8, 800, 100 + 700},
        {"MPI_Gather", 8, 100, 300 + 700},
        {"MPI_Gatherv", 8, 100, 100 + 700},
        {"MPI_Allgather", 8, 100, 300 + 700},
        {"MPI_Allgather", 6, 100, 300 + 500},
        {"MPI_Allgather", 6, 20000, 5 * 20100},
        {"MPI_Alltoall", 8, 800, 3 * (100 + 400)},
        {"MPI_Alltoallv", 8, 800, 100 + 700},
        {"MPI_Alltoall", 8, 8000, 100 + 7000},
        {"MPI_Alltoall", 8, 320000, 7 * 40100},
        {"MPI_Reduce_scatter_block", 8, 800, 300 + 700},
        {"MPI_Reduce_scatter", 8, 800000, 7 * 100100},
        {"MPI_Iexscan", 8, 8, 3 * 108},
        {"MPI_Neighbor_alltoall", 8, 400, 100 + 400},
        {"MPI_File_write_all", 8, 1000000, 3 * 100},
    };
    rs_machine *machine = rig_machine(rig_file(PLAIN), AS_IS, 12);
    for (size_t index = 0; index < RS_COUNT(cases); index++) {
        rs_time whole = span_of(machine, cases[index].name, cases[index].members, cases[index].bytes).whole;
        cr_expect_eq(whole, cases[index].whole, "case %zu, %s: %jd", index, cases[index].name, (intmax_t)whole);
    }
}

Test(algorithms, can_be_named_in_the_file)
{
    rs_machine *machine = rig_machine(
        rig_file(PLAIN "[algorithms]\nallreduce = ring\nbcast = linear\nalltoall = logarithmic\n"), AS_IS, 8);
    cr_expect_eq(span_of(machine, "MPI_Allreduce", 8, 8000).whole, 14 * 1100);
    cr_expect_eq(span_of(machine, "MPI_Bcast", 8, 1000).whole, 100 + 7000);
    cr_expect_eq(span_of(machine, "MPI_Alltoall", 8, 803).whole, 3 * 903);
}

Test(algorithms, sizes_that_no_run_has_do_not_overflow)
{
    rs_machine *machine = rig_machine(rig_file(PLAIN), AS_IS, 2);
    cr_expect_eq(span_of(machine, "MPI_Allgather", UINT32_MAX, UINT64_MAX).whole, RS_TIME_LIMIT);
}

static void join(play *run, uint32_t rank, const char *name, uint32_t root, uint64_t bytes, uint64_t request)
{
    const rs_mpi_function *function = rs_mpi_function_find(name);
    play_add(run, rank,
             (rs_instruction){RS_INSTRUCTION_COLLECTIVE, CALL, .collective = function->collective, .function = function,
                              .peer = root, .position = rank, .count = 4, .bytes = bytes, .request = request});
}

/* Rank 0 is the root, and the four ranks enter at 200, 0, 300 and 5000. */
static play *rooted(rs_machine *machine, const char *name, uint64_t bytes)
{
    static const rs_time entries[] = {200, 0, 300, 5000};
    static play run;
    run = (play){.machine = machine};
    bool spreads = rs_mpi_function_find(name)->collective == RS_COLLECTIVE_ONE_TO_ALL;
    for (uint32_t rank = 0; rank < 4; rank++) {
        play_compute(&run, rank, entries[rank]);
        join(&run, rank, name, 0, spreads && rank > 0 ? 0 : bytes, RS_BLOCKING);
    }
    return &run;
}

Test(rooted, a_broadcast_needs_only_the_root)
{
    RIG_ENDS(rooted(rig_machine(rig_file(PLAIN), AS_IS, 4), "MPI_Bcast", 50), 200 + 2 * 50 + 10, 200 + 2 * 150 + 10,
             510, 5000 + 2 * 50 + 10);
    RIG_ENDS(rooted(rig_machine(SAMPLE, APART, 4), "MPI_Bcast", 500), 200 + 2 * 70, 200 + 2 * 200, 600, 5000 + 2 * 70);
}

Test(rooted, only_the_root_of_a_reduction_waits)
{
    RIG_ENDS(rooted(rig_machine(rig_file(PLAIN), AS_IS, 4), "MPI_Reduce", 50), 5000 + 2 * 150 + 10, 50 + 10, 360, 5060);
}

Test(rooted, all_wait_on_a_machine_that_synchronises)
{
    rs_machine *machine = rig_machine(rig_file(PLAIN "collectives = synchronise\n"), AS_IS, 4);
    RIG_ENDS(rooted(machine, "MPI_Bcast", 50), 5310, 5310, 5310, 5310);
}

Test(nonblocking, computing_hides_a_collective)
{
    static const uint64_t request = 1;
    play run = {.machine = rig_machine(rig_file(PLAIN), AS_IS, 4)};
    for (uint32_t rank = 0; rank < 4; rank++) {
        play_compute(&run, rank, rank == 3 ? 400 : 0);
        join(&run, rank, "MPI_Iallreduce", RS_NONE, 50, request);
        play_compute(&run, rank, rank == 0 ? 2000 : 100);
        play_wait(&run, rank, &request, 1);
    }
    RIG_ENDS(&run, 10 + 2000 + 10, 400 + 2 * 150 + 10, 710, 710);
}

Test(contention, members_take_turns_on_links_and_buses)
{
    rs_machine_changes fours = {.model = "contention", .ranks_a_node = 4};
    cr_expect_eq(span_of(rig_machine(rig_file(PLAIN), fours, 8), "MPI_Allreduce", 8, 50).whole, 3 * (100 + 4 * 50));
    rs_machine *machine = rig_machine(rig_file(PLAIN "[contention]\nlinks = 4\nbuses = 3\n"), fours, 8);
    cr_expect_eq(span_of(machine, "MPI_Allreduce", 8, 50).whole, 3 * (100 + 3 * 50));
    cr_expect_eq(span_of(machine, "MPI_Bcast", 8, 50).whole, 3 * (100 + 50));
}

/* For 500 bytes the sample has 510 on two members, which is twice its exchange of 255. */
Test(measured, a_table_is_scaled_by_the_algorithm)
{
    rs_machine *machine = rig_machine(SAMPLE, APART, 8);
    cr_expect_eq(span_of(machine, "MPI_Allreduce", 2, 500).whole, 510);
    cr_expect_eq(span_of(machine, "MPI_Allreduce", 8, 500).whole, 3 * 510);
    cr_expect_eq(span_of(machine, "MPI_Alltoall", 8, 4000).whole, 7 * 255);
}
