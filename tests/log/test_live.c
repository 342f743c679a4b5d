/* Live recordings, laid out here as runs on several nodes would leave them. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/log/sample.h"
#include "trace/log/encode.h"
#include "trace/log/live.h"
#include "trace/log/pack.h"
#include "trace/log/reader.h"

enum { CAPACITY = 256, SEALED_OFFSET = RS_LOG_OPEN_CHUNK_OFFSET + CAPACITY };

static void make_folder(void)
{
    enter_scratch_folder();
    cr_assert(mkdir("run.rks", 0777) == 0);
    file_store("run.rks/" RS_LOG_MARKER_NAME, &RS_LOG_SIGNATURE(RS_LOG_MARKER), sizeof(rs_log_signature));
}

TestSuite(live, .init = make_folder, .fini = leave_scratch_folder);

static rs_log_live_header header_of(uint32_t rank, uint32_t rank_count)
{
    return (rs_log_live_header){.signature = RS_LOG_SIGNATURE(RS_LOG_LIVE_STREAM),
                                .chunk_capacity = CAPACITY,
                                .flags = RS_LOG_MAIN,
                                .rank = rank,
                                .rank_count = rank_count};
}

/* A visit that is entered at `ticks` in a sealed chunk, and left 100 ticks later in the open one. */
static void store_stream(rs_log_live_header header, uint64_t ticks)
{
    unsigned char file[SEALED_OFFSET + CAPACITY] = {0};
    unsigned char *open_chunk = file + RS_LOG_OPEN_CHUNK_OFFSET;
    unsigned char *end = rs_log_encode_visit(open_chunk, &(rs_log_context){0}, RS_LOG_ENTER, ticks, 0, 0);
    rs_log_bench bench = {0};
    rs_log_section_make(&bench, (rs_log_section){.kind = RS_LOG_EVENTS}, open_chunk, (size_t)(end - open_chunk));
    memcpy(file + SEALED_OFFSET, bench.stored.items, bench.stored.count);
    end = rs_log_encode_visit(open_chunk, &(rs_log_context){0}, RS_LOG_LEAVE, ticks + 100, 0, 0);
    /* A record that the writer died in, and never committed. */
    rs_log_encode_mark(end, &(rs_log_context){0}, RS_LOG_OFF, 0);
    header.committed = UINT64_C(1) << RS_LOG_SEALED_SHIFT | (uint64_t)(end - open_chunk);
    memcpy(file, &header, sizeof header);
    char path[64];
    snprintf(path, sizeof path, "run.rks/" RS_LOG_STREAM_NAME, header.rank, header.thread);
    file_store(path, file, SEALED_OFFSET + bench.stored.count);
    rs_log_bench_release(&bench);
}

/* Reads the folder, and checks that packing it changes nothing, but for leaving out the time of day. */
static contents read_both_forms(void)
{
    rs_log_catalog catalog = {0};
    rs_error error = {0};
    cr_assert(rs_log_live_open("run.rks", &catalog, &error) && rs_log_pack("run.rks", &catalog, "packed.rks", &error));
    rs_log_catalog_release(&catalog);
    contents live = contents_read("run.rks");
    contents packed = contents_read("packed.rks");
    expect_same_events(&packed, &live);
    rs_run_facts facts = live.definitions.facts;
    facts.time_of_day = 0;
    cr_expect_arr_eq(&packed.definitions.facts, &facts, sizeof(rs_run_facts));
    contents_release(&packed);
    return live;
}

Test(live, nodes_share_an_origin_and_a_node_shares_its_best_rate)
{
    const rs_log_sample samples[][2] = {
        {{1000, 50, 7000}, {1004, 51, 0}},         /* too short to trust */
        {{1200, 150, 7100}, {201200, 100150, 0}},  /* the same node: 2 ticks a nanosecond */
        {{900000, 5, 9000}, {1300000, 100005, 0}}, /* another node: 4 ticks a nanosecond */
    };
    for (uint32_t rank = 0; rank < 3; rank++) {
        rs_log_live_header header = header_of(rank, 3);
        header.domain = rank / 2;
        header.first = samples[rank][0];
        header.latest = rank % 2;
        header.recent[header.latest] = samples[rank][1];
        store_stream(header, header.first.ticks + 400);
    }
    contents read = read_both_forms();
    cr_expect_eq(read.definitions.facts.time_of_day, 7000);
    const rs_time expected[][2] = {{200, 250}, {300, 350}, {2100, 2125}};
    for (size_t rank = 0; rank < 3; rank++) {
        cr_assert_eq(read.events[rank].count, 2);
        cr_expect(read.events[rank].items[0].time == expected[rank][0] &&
                  read.events[rank].items[1].time == expected[rank][1]);
    }
    contents_release(&read);
}

static rs_run_facts facts_of(const uint64_t cores[6], uint32_t quota)
{
    for (uint32_t rank = 0; rank < 6; rank++) {
        rs_log_live_header header = header_of(rank, 6);
        header.machine = rank / 3;
        header.cores[1] = cores[rank];
        header.core_quota = quota;
        store_stream(header, 0);
    }
    contents read = read_both_forms();
    rs_run_facts facts = read.definitions.facts;
    contents_release(&read);
    return facts;
}

Test(live, cores_are_shared_where_ranks_outnumber_the_union_of_masks_or_the_quota)
{
    cr_expect_eq(facts_of((uint64_t[]){1, 2, 4, 7, 7, 7}, 0).sharing_ranks, 0);
    rs_run_facts worst = facts_of((uint64_t[]){1, 2, 3, 8, 8, 8}, 0);
    cr_expect(worst.sharing_ranks == 3 && worst.shared_cores == 1);
    rs_run_facts limited = facts_of((uint64_t[]){15, 15, 15, 15, 15, 15}, 2);
    cr_expect(limited.sharing_ranks == 3 && limited.shared_cores == 2);
}

Test(live, missing_cut_and_abandoned_streams_are_counted)
{
    rs_log_live_header abandoned = header_of(0, 4);
    abandoned.flags |= RS_LOG_GAVE_UP;
    store_stream(abandoned, 0);
    store_stream(header_of(1, 4), 0);
    cr_assert(truncate("run.rks/rank-1.0", SEALED_OFFSET + 3) == 0);
    file_store("run.rks/rank-2.0", "", 0);
    store_stream(header_of(5, 6), 0); /* of a later, larger job */
    contents read = read_both_forms();
    cr_expect(read.definitions.rank_count == 4 && read.definitions.locations.count == 2);
    cr_expect_eq(read.problems[RS_PROBLEM_LOST_EVENTS], 1);
    cr_expect_eq(read.problems[RS_PROBLEM_UNFINISHED_RANKS], 1);
    cr_expect_eq(read.problems[RS_PROBLEM_CUT_STREAMS], 1);
    cr_expect_eq(read.problems[RS_PROBLEM_MISSING_STREAMS], 2);
    contents_release(&read);
}

Test(live, a_mutated_header_is_survived)
{
    store_stream(header_of(0, 2), 5);
    store_stream(header_of(1, 2), 5);
    rs_log_bytes file = file_load("run.rks/rank-1.0");
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        size_t offset = next_random(&seed) % offsetof(rs_log_live_header, cores);
        unsigned char before = file.items[offset];
        file.items[offset] = (unsigned char)next_random(&seed);
        file_store("run.rks/rank-1.0", file.items, file.count);
        file.items[offset] = before;
        contents read = contents_read("run.rks");
        cr_assert(read.opened, "round %d: %s", round, read.error.message);
        contents_release(&read);
    }
    RS_ARRAY_RELEASE(file);
}

Test(live, the_stamp_follows_what_is_committed)
{
    contents empty = contents_read("run.rks");
    cr_expect(!empty.opened && strstr(empty.error.message, "no event yet"));
    contents_release(&empty);
    store_stream(header_of(0, 1), 1);
    uint64_t before = rs_format_recording.stamp("run.rks");
    cr_expect_eq(rs_format_recording.stamp("run.rks"), before);
    /* Only the file changes, as under a writer, and not the folder. */
    FILE *file = fopen("run.rks/rank-0.0", "r+b");
    cr_assert(file && fseek(file, offsetof(rs_log_live_header, committed), SEEK_SET) == 0);
    cr_assert(fputc(0, file) == 0 && fclose(file) == 0);
    cr_expect_neq(rs_format_recording.stamp("run.rks"), before);
}
