/* Chooses the actors, and has their steps written on all cores. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/parallel.h"
#include "reduce/replay/scribe.h"

typedef struct writing {
    rs_script *script;
    rs_script_file file;
    rs_scribe **scribes;
    const uint32_t *first_actors; /* of each rank, and one past the last */
} writing;

static unsigned deeds_of(const rs_mpi_function *function)
{
    const char *name = function->name;
    if (strstr(name, "_Start") || strstr(name, "_Pready"))
        return RS_DEED_SEND | RS_DEED_POST | RS_DEED_MEET;
    if (rs_mpi_completes_requests(name) || strstr(name, "_Request_"))
        return RS_DEED_RECEIVE | RS_DEED_COMPLETE;
    if (strcasestr(name, "probe"))
        return RS_DEED_POST;
    if (strstr(name, "_init"))
        return 0;
    unsigned receiving = rs_mpi_returns_at_once(function) ? RS_DEED_POST : RS_DEED_RECEIVE | RS_DEED_COMPLETE;
    return (strcasestr(name, "send") ? RS_DEED_SEND : 0) | (strcasestr(name, "recv") ? receiving : 0);
}

static rs_script_region describe(rs_region region)
{
    const rs_mpi_function *function =
        region.activity == RS_ACTIVITY_MPI && region.visited ? rs_mpi_function_find(region.name) : NULL;
    if (!function)
        return (rs_script_region){.is_mpi = region.activity == RS_ACTIVITY_MPI, .repeats = true, .deeds = UINT_MAX};
    const char *name = function->name;
    return (rs_script_region){
        .function = function,
        .is_mpi = true,
        .polls = rs_mpi_polls(name),
        .probes = strcasestr(name, "probe"),
        .only_begins = rs_mpi_returns_at_once(function) || strstr(name, "_Start") || strstr(name, "_Pready"),
        .repeats = strstr(name, "all") || strstr(name, "some"),
        .deeds = deeds_of(function),
        .protocol = strcasestr(name, "ssend")   ? RS_PROTOCOL_RENDEZVOUS
                    : strcasestr(name, "bsend") ? RS_PROTOCOL_EAGER
                                                : RS_PROTOCOL_BY_SIZE,
    };
}

static bool communicates(rs_index *index, uint32_t location)
{
    static const rs_track_kind kinds[] = {RS_TRACK_SENT, RS_TRACK_RECEIVED, RS_TRACK_COLLECTIVES, RS_TRACK_SETUPS};
    for (size_t kind = 0; kind < RS_COUNT(kinds); kind++)
        if (rs_track_of(index, location, kinds[kind]).rows > 0)
            return true;
    return false;
}

/* Returns the first actor of each rank. */
static uint32_t *cast_actors(rs_script *script)
{
    uint32_t location_count = rs_index_summary(script->index)->location_count;
    rs_window window = script->window;
    uint32_t *first_actors = RS_NEW(uint32_t, script->ranks->count + 1);
    script->actors = RS_NEW(rs_actor, location_count);
    script->actor_ranks = RS_NEW(uint32_t, location_count);
    script->actor_of = memset(RS_NEW(uint32_t, location_count), UINT8_MAX, location_count * sizeof(uint32_t));
    for (uint32_t position = 0; position < script->ranks->count; position++) {
        rs_rank rank = script->index->ranks[rs_rank_set_at(script->ranks, position)];
        for (uint32_t location = rank.first_location; location < rank.first_location + rank.location_count;
             location++) {
            if (location != rank.first_location && !communicates(script->index, location)) {
                script->idle_threads++;
                continue;
            }
            rs_window extent = rs_index_location(script->index, location).extent;
            rs_time from = RS_CLAMP(extent.from, window.from, window.to);
            rs_window time = {from - window.from, RS_CLAMP(extent.to, from, window.to) - window.from};
            script->actor_of[location] = script->actor_count;
            script->actor_ranks[script->actor_count] = position;
            script->actors[script->actor_count++] =
                (rs_actor){location, location == rank.first_location, time.from < time.to ? time : (rs_window){0}};
        }
        first_actors[position + 1] = script->actor_count;
    }
    return first_actors;
}

static bool write_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    writing *self = context;
    if (!self->scribes[worker])
        self->scribes[worker] = rs_scribe_create(self->script, &self->file);
    for (uint32_t actor = self->first_actors[position]; actor < self->first_actors[position + 1]; actor++)
        rs_scribe_write(self->scribes[worker], actor);
    return true;
}

static int longest_first(const void *left, const void *right)
{
    const rs_kept_calls *one = left;
    const rs_kept_calls *other = right;
    return one->time != other->time ? RS_COMPARE(other->time, one->time) : RS_COMPARE(one->region, other->region);
}

static int by_resumption(const void *left, const void *right)
{
    const rs_stall *one = *(const rs_stall *const *)left;
    const rs_stall *other = *(const rs_stall *const *)right;
    if (one->busy != other->busy)
        return RS_COMPARE(one->busy, other->busy);
    return one->time.to != other->time.to ? RS_COMPARE(one->time.to, other->time.to) : RS_COMPARE(one, other);
}

static bool find_stalls(rs_script *script, const rs_reduction *job, rs_error *error)
{
    if (!rs_stalls_find(&script->stalls, job, error))
        return false;
    script->resumptions = RS_NEW(const rs_stall *, script->stalls.count + 1);
    for (size_t index = 0; index < script->stalls.count; index++)
        script->resumptions[index] = &script->stalls.items[index];
    qsort(script->resumptions, script->stalls.count, sizeof(const rs_stall *), by_resumption);
    return true;
}

static bool write_steps(rs_script *script, const rs_reduction *job, rs_error *error)
{
    const char *folder = rs_folder_for_scratch();
    uint32_t *first_actors = cast_actors(script);
    writing self = {script, {rs_file_open_scratch(folder)}, RS_NEW(rs_scribe *, job->threads), first_actors};
    self.file.failure = self.file.descriptor < 0 ? errno : 0;
    bool written =
        rs_parallel_run(&(rs_parallel){job->threads, script->ranks->count, write_rank, &self, job->progress}, error);
    for (unsigned worker = 0; worker < job->threads; worker++)
        rs_scribe_destroy(&self.scribes[worker]);
    if (written && !self.file.failure && !rs_mapping_create(&script->file, self.file.descriptor))
        self.file.failure = errno;
    if (self.file.descriptor >= 0)
        close(self.file.descriptor);
    free(self.scribes);
    free(first_actors);
    RS_ARRAY_SORT(script->kept, longest_first);
    return written && rs_index_sound(script->index, error) &&
           (!self.file.failure ||
            rs_fail(error, "cannot keep a scratch file in %s: %s. Name another folder with TMPDIR", folder,
                    strerror(self.file.failure)));
}

rs_script *rs_script_create(const rs_reduction *job, rs_error *error)
{
    uint32_t region_count = rs_index_summary(job->index)->region_count;
    rs_script *script = RS_NEW(rs_script, 1);
    *script = (rs_script){job->index, job->window, rs_rank_set_rising(job->ranks),
                          .regions = RS_NEW(rs_script_region, region_count), .members = RS_MAP_OF(uint32_t)};
    for (uint32_t region = 0; region < region_count; region++)
        script->regions[region] = describe(rs_index_region(job->index, region));
    RS_ARRAY_RESERVE(script->kept, 1);
    if (!find_stalls(script, job, error) || !write_steps(script, job, error))
        rs_script_destroy(&script);
    return script;
}

void rs_script_destroy(rs_script **script)
{
    rs_script *doomed = *script;
    if (!doomed)
        return;
    for (uint32_t actor = 0; actor < doomed->actor_count; actor++)
        RS_ARRAY_RELEASE(doomed->actors[actor].pieces);
    rs_mapping_release(&doomed->file);
    rs_map_release(&doomed->members);
    RS_ARRAY_RELEASE(doomed->kept);
    RS_ARRAY_RELEASE(doomed->stalls);
    free(doomed->resumptions);
    free(doomed->actors);
    free(doomed->actor_ranks);
    free(doomed->actor_of);
    free(doomed->regions);
    free(doomed);
    *script = NULL;
}

bool *rs_script_actors_among(const rs_script *script, rs_rank_list ranks)
{
    bool *among = ranks.count > 0 ? RS_NEW(bool, script->actor_count) : NULL;
    for (size_t index = 0; index < ranks.count; index++) {
        rs_rank rank = script->index->ranks[ranks.items[index]];
        for (uint32_t location = rank.first_location; location < rank.first_location + rank.location_count; location++)
            if (script->actor_of[location] != RS_NONE)
                among[script->actor_of[location]] = true;
    }
    return among;
}

rs_script_facts rs_script_facts_of(const rs_script *script)
{
    double rank_time = RS_MAX((double)(script->window.to - script->window.from), 1) * script->ranks->count;
    rs_script_facts facts = {
        .idle_threads = script->idle_threads,
        .has_threads = script->actor_count > script->ranks->count,
        .communicates = script->tally.communicates,
        .has_sizes = script->tally.has_sizes,
        .lacks_sizes = rs_index_summary(script->index)->facts.lacks & RS_LACKS_SIZES,
        .transfer_share = (double)script->tally.transfers / rank_time,
        .stalled_share = (double)script->tally.stalled / rank_time,
        .modelled_share = (double)script->tally.modelled / rank_time,
        .kept_share = (double)script->tally.kept / rank_time,
        .kept = script->kept.items,
        .kept_count = script->kept.count,
    };
    for (uint32_t actor = 0; actor < script->actor_count; actor++)
        facts.calls += script->actors[actor].calls;
    return facts;
}
