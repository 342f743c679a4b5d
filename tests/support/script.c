#include "tests/support/script.h"

#include <criterion/criterion.h>
#include <stdio.h>

#include "tests/support/scratch.h"
#include "trace/store/store.h"

size_t script_add_thread(script *run, uint32_t rank)
{
    size_t location = run->definitions.locations.count;
    rs_location_definition thread = {.name = "thread", .rank = rank, .main = location == rank, .handle = location};
    rs_definitions_location(&run->definitions, thread);
    return location;
}

script script_begin(uint32_t ranks)
{
    script run = {.definitions.rank_count = ranks, .ranks = rs_rank_set_all(ranks)};
    for (uint32_t rank = 0; rank < ranks; rank++)
        script_add_thread(&run, rank);
    return run;
}

void script_event(script *run, size_t location, rs_time time, rs_event event)
{
    event.time = time;
    RS_ARRAY_PUSH(run->steps, (script_step){location, event});
}

static uint32_t region_named(script *run, const char *name)
{
    return rs_definitions_region(&run->definitions, (rs_region_definition){name, "user", RS_ACTIVITY_COMPUTING});
}

void script_enter(script *run, size_t location, rs_time time, const char *region)
{
    script_event(run, location, time, (rs_event){.kind = RS_EVENT_ENTER, .region = region_named(run, region)});
}

void script_leave(script *run, size_t location, rs_time time, const char *region)
{
    script_event(run, location, time, (rs_event){.kind = RS_EVENT_LEAVE, .region = region_named(run, region)});
}

void script_call(script *run, size_t location, const char *region, rs_window time, const rs_event *events, size_t count)
{
    script_enter(run, location, time.from, region);
    for (size_t index = 0; index < count; index++) {
        bool begins = events[index].kind == RS_EVENT_SEND || events[index].kind == RS_EVENT_POST;
        script_event(run, location, begins ? time.from : time.to, events[index]);
    }
    script_leave(run, location, time.to, region);
}

rs_event sending(uint32_t peer, int32_t tag, uint64_t request)
{
    return (rs_event){
        .kind = RS_EVENT_SEND, .peer = peer, .tag = tag, .communicator = WORLD, .bytes = 8, .request = request};
}

rs_event receiving(uint32_t peer, int32_t tag, uint64_t request)
{
    rs_event event = sending(peer, tag, request);
    event.kind = RS_EVENT_RECEIVE;
    return event;
}

rs_event on_request(rs_event_kind kind, uint64_t request)
{
    return (rs_event){.kind = kind, .request = request};
}

rs_event joining(rs_collective_kind kind, uint32_t position, uint32_t members, uint32_t root, uint64_t request)
{
    return (rs_event){.kind = RS_EVENT_COLLECTIVE,
                      .collective = kind,
                      .communicator = WORLD,
                      .position = position,
                      .count = members,
                      .peer = root,
                      .request = request};
}

const char *script_write(script *run)
{
    static unsigned written;
    char name[32];
    snprintf(name, sizeof name, "script-%u.rks", written++);
    run->path = scratch_path(name);
    rs_error error = {0};
    rs_log_writer *writer = rs_log_writer_open(run->path, &run->definitions, &error);
    bool sound = writer != NULL;
    for (size_t step = 0; sound && step < run->steps.count; step++)
        sound = rs_log_writer_add(writer, run->steps.items[step].location, &run->steps.items[step].event, &error);
    sound = sound && rs_log_writer_commit(writer, &error);
    cr_assert(sound, "%s", error.message);
    rs_log_writer_destroy(&writer);
    return run->path;
}

void script_open(script *run, const rs_store_options *options)
{
    if (!run->path)
        script_write(run);
    rs_store_options chosen = options ? *options : (rs_store_options){0};
    if (!chosen.index_folder)
        chosen.index_folder = scratch_path("indexes");
    rs_source_destroy(&run->source);
    rs_error error = {0};
    run->source = rs_source_open(run->path, &chosen, NULL, &error);
    cr_assert(run->source, "%s", error.message);
}

rs_index *script_index(script *run)
{
    rs_error error = {0};
    rs_store_options options = {.index_folder = scratch_path("indexes")};
    rs_index *index = rs_store_open(script_write(run), &options, false, NULL, &error);
    cr_assert(index, "%s", error.message);
    return index;
}

void script_release(script *run)
{
    rs_source_destroy(&run->source);
    rs_definitions_release(&run->definitions);
    RS_ARRAY_RELEASE(run->steps);
}

rs_answer *script_ask(script *run, rs_query query)
{
    if (!query.ranks)
        query.ranks = &run->ranks;
    if (query.count == 0)
        query.count = query.ranks->count - query.first;
    if (query.limit == 0)
        query.limit = UINT32_MAX;
    rs_error error = {0};
    rs_answer *answer = rs_source_ask(run->source, &query, NULL, &error);
    cr_assert(answer, "%s", error.message);
    return answer;
}
