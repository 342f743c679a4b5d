/* Packed recordings that are cut, damaged, or from a later release. */
#include <criterion/criterion.h>

#include "tests/log/sample.h"
#include "trace/log/encode.h"

TestSuite(damage, .init = enter_scratch_folder, .fini = leave_scratch_folder);

/* Either a clear refusal, or true beginnings of the streams with every short one counted. Returns the whole streams. */
static size_t expect_honest_reading(const char *path, const contents *sample)
{
    contents read = contents_read(path);
    size_t whole = 0;
    bool honest = read.opened || strstr(read.error.message, path);
    for (size_t index = 0; read.opened && index < sample->definitions.locations.count; index++) {
        honest = honest && events_begin(&read.events[index], &sample->events[index]);
        whole += read.events[index].count == sample->events[index].count;
    }
    if (read.opened)
        honest = honest && read.problems[RS_PROBLEM_CUT_STREAMS] == sample->definitions.locations.count - whole;
    cr_assert(honest);
    contents_release(&read);
    return whole;
}

Test(damage, a_file_cut_at_any_length_gives_what_is_whole)
{
    contents sample = sample_make(3, 30, 1);
    sample_write(&sample, "run.rks");
    rs_log_bytes file = file_load("run.rks");
    size_t whole = 0;
    for (size_t length = 0; length <= file.count; length++) {
        file_store("cut.rks", file.items, length);
        size_t now_whole = expect_honest_reading("cut.rks", &sample);
        cr_assert(now_whole == whole || now_whole == whole + 1);
        whole = now_whole;
    }
    cr_expect_eq(whole, 3);
    RS_ARRAY_RELEASE(file);
    contents_release(&sample);
}

Test(damage, a_changed_byte_never_gives_a_wrong_event)
{
    contents sample = sample_make(3, 30, 2);
    sample_write(&sample, "run.rks");
    rs_log_bytes file = file_load("run.rks");
    uint64_t seed = 2;
    for (size_t offset = 0; offset < file.count; offset++) {
        unsigned char change = (unsigned char)(1 + next_random(&seed) % 255);
        file.items[offset] ^= change;
        file_store("changed.rks", file.items, file.count);
        expect_honest_reading("changed.rks", &sample);
        file.items[offset] ^= change;
    }
    RS_ARRAY_RELEASE(file);
    contents_release(&sample);
}

Test(damage, a_stream_ends_at_its_first_bad_chunk)
{
    contents sample = sample_make(1, 100000, 3);
    sample_write(&sample, "run.rks");
    rs_log_bytes file = file_load("run.rks");
    file.items[file.count / 2] ^= 1;
    file_store("run.rks", file.items, file.count);
    cr_expect_eq(expect_honest_reading("run.rks", &sample), 0);
    contents read = contents_read("run.rks");
    cr_expect_gt(read.events[0].count, 10000);
    contents_release(&read);
    RS_ARRAY_RELEASE(file);
    contents_release(&sample);
}

static void append(rs_log_bytes *file, const void *bytes, size_t size)
{
    RS_ARRAY_RESERVE(*file, file->count + size);
    memcpy(file->items + file->count, bytes, size);
    file->count += size;
}

static void append_section(rs_log_bytes *file, rs_log_section section, const void *content, size_t size)
{
    rs_log_bench bench = {0};
    rs_log_section_make(&bench, section, content, size);
    append(file, bench.stored.items, bench.stored.count);
    rs_log_bench_release(&bench);
}

/* One rank, in a file with sound checksums, a section of an unknown kind, and no directory. */
static contents read_records(const unsigned char *definitions, size_t definitions_size, const unsigned char *events,
                             size_t events_size)
{
    rs_log_bytes file = {0};
    append(&file, &RS_LOG_SIGNATURE(RS_LOG_PACKED), sizeof(rs_log_signature));
    append_section(&file, (rs_log_section){.kind = RS_LOG_DEFINITIONS}, definitions, definitions_size);
    append_section(&file, (rs_log_section){.kind = 77}, "later", 5);
    append_section(&file, (rs_log_section){.kind = RS_LOG_EVENTS, .flags = RS_LOG_LAST}, events, events_size);
    file_store("made.rks", file.items, file.count);
    RS_ARRAY_RELEASE(file);
    return contents_read("made.rks");
}

/* clang-format off */
static const unsigned char spelled_definitions[] = {
    RS_LOG_REGION, 9, 1, 'f', 0, 0, 0, 0, 0, 9, 9,           /* with two fields more than we know */
    200, 3, 1, 2, 3,                                         /* an unknown kind */
    RS_LOG_CLOCK, 7, 10, 4, 0x80, 0x80, 0x80, 0x80, 0x20,    /* tick 10 is time 2, and a tick is 2 ns */
    RS_LOG_STREAM, 5, 0, 0, 1, 0, RS_LOG_MAIN,
    RS_LOG_RUN, 1, 1,                                        /* with fewer fields than we know */
};
static const unsigned char spelled_events[] = {
    RS_LOG_ENTER, 4, 10, 0, 9, 9,
    100, 2, 5, 9,                                            /* an unknown kind, whose time step counts */
    201, 1, 5,                                               /* one that has no time */
    RS_LOG_SEND, 6, 0, 0, 0, 1, 2, 8,
    RS_LOG_EXPECT, 4, 0, 0, 7, 0,
    RS_LOG_FAILED, 1, 0,
    RS_LOG_SEND, 7, 0, RS_LOG_HAS_REQUEST, 6, 0, 1, 14, 8,
    RS_LOG_COLLECTIVE, 7, 0, 0, 0, 0, RS_COLLECTIVE_BARRIER, 0, 1,
    RS_LOG_RECEIVE, 4, 0, 0, 0, 2,                           /* from a rank that the run lacks */
    RS_LOG_LEAVE, 3, 1, 0, 41,
};
/* clang-format on */

Test(damage, unknown_sections_records_and_fields_are_skipped)
{
    contents read =
        read_records(spelled_definitions, sizeof spelled_definitions, spelled_events, sizeof spelled_events);
    cr_assert(read.opened, "%s", read.error.message);
    rs_event expected[] = {
        {RS_EVENT_ENTER, RS_FIRST_NAMED_REGION, .time = 2},
        {RS_EVENT_SEND, .time = 12, .tag = 7, .communicator = 7, .bytes = 8, .request = 3},
        {RS_EVENT_COLLECTIVE, .time = 12, .peer = RS_NONE, .communicator = 7, .request = RS_BLOCKING, .count = 1,
         .collective = RS_COLLECTIVE_BARRIER},
        {RS_EVENT_LEAVE, RS_FIRST_NAMED_REGION, .time = 14, .count = 41},
    };
    cr_expect_eq(read.events[0].count, RS_COUNT(expected));
    cr_expect(events_begin(&read.events[0], &(event_list){expected, RS_COUNT(expected)}));
    cr_expect_eq(read.problems[RS_PROBLEM_UNDEFINED_REFERENCES], 1);
    cr_expect_eq(read.problems[RS_PROBLEM_CUT_STREAMS], 0);
    contents_release(&read);
}

static bool within_limits(const contents *read)
{
    for (size_t location = 0; location < read->definitions.locations.count; location++) {
        for (size_t index = 0; index < read->events[location].count; index++) {
            const rs_event *event = &read->events[location].items[index];
            bool has_peer = event->kind == RS_EVENT_SEND || event->kind == RS_EVENT_RECEIVE;
            if (llabs(event->time) > RS_TIME_LIMIT || (has_peer && event->peer >= read->definitions.rank_count) ||
                (event->region > 0 && event->region >= read->definitions.regions.count))
                return false;
        }
    }
    return true;
}

/* The checksums are made after the damage, so it reaches the decoders. */
Test(damage, mutated_records_stay_within_limits)
{
    uint64_t seed = 4;
    size_t opened = 0;
    for (int round = 0; round < 4000; round++) {
        unsigned char records[sizeof spelled_definitions + sizeof spelled_events];
        memcpy(mempcpy(records, spelled_definitions, sizeof spelled_definitions), spelled_events,
               sizeof spelled_events);
        for (int change = 0; change <= round % 3; change++) {
            size_t offset = next_random(&seed) % sizeof records;
            size_t run = 1 + next_random(&seed) % (round % 2 ? 1 : 10);
            memset(records + offset, (int)(next_random(&seed) % 256), RS_MIN(run, sizeof records - offset));
        }
        contents read = read_records(records, sizeof spelled_definitions, records + sizeof spelled_definitions,
                                     sizeof spelled_events);
        cr_assert(read.opened ? within_limits(&read) : strstr(read.error.message, "damaged") != NULL, "round %d",
                  round);
        opened += read.opened;
        contents_release(&read);
    }
    cr_expect_gt(opened, 1000);
}

Test(damage, a_later_version_is_refused)
{
    rs_log_signature signature = RS_LOG_SIGNATURE(RS_LOG_PACKED);
    signature.version++;
    file_store("later.rks", &signature, sizeof signature);
    contents read = contents_read("later.rks");
    cr_expect(!read.opened && strstr(read.error.message, "version 2") && strstr(read.error.message, "newer Rankscape"));
    contents_release(&read);
}
