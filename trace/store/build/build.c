/* Runs the stages of indexing in order. Each reads sorted streams and feeds others.
 *
 * In a crew every process runs them all, on its share of the keys. Whatever can fail ends in `agree`, so that all stop
 * at the same place. */
#include "trace/store/build/build.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/text.h"
#include "trace/mpi/functions.h"
#include "trace/store/build/census.h"
#include "trace/store/build/neighbours.h"
#include "trace/store/build/pooling.h"
#include "trace/store/build/striping.h"
#include "trace/store/clocks/dealing.h"
#include "trace/store/clocks/repair.h"
#include "trace/store/tiles.h"

enum {
    /* A worker has at most six streams open at once. The other shares are for its reader and its pages. */
    MEMORY_SHARES = 12,
    LEAST_MEMORY_A_WORKER = 24 * RS_MIB,
    BYTES_A_LOCATION = 640 + RS_ORIGIN_BYTES_A_LOCATION,
    BYTES_A_REGION = 300,
    /* Enough tasks to even out the workers, each long enough to be worth opening its runs. */
    ROWS_A_TASK = 1 << 17,
    MOST_TASKS = 1024,
    BLAME_ROUNDS = 6,
};

#define SHAPE(type, first_value)                                           \
    {                                                                      \
        RS_COLUMNS_OF(type), offsetof(type, first_value) / sizeof(int64_t) \
    }
#define ALL_KEY(type)                            \
    {                                            \
        RS_COLUMNS_OF(type), RS_COLUMNS_OF(type) \
    }

static const rs_row_shape stream_shapes[RS_STREAMS] = {
    [RS_STREAM_SENDS] = SHAPE(rs_message_end, time),
    [RS_STREAM_RECEIVES] = SHAPE(rs_message_end, time),
    [RS_STREAM_ENTRIES] = SHAPE(rs_collective_entry, part.entered),
    [RS_STREAM_MEMBERS] = SHAPE(rs_collective_member, part.entered),
    [RS_STREAM_SENT] = ALL_KEY(rs_placed_message),
    [RS_STREAM_RECEIVED] = ALL_KEY(rs_placed_message),
    [RS_STREAM_COLLECTIVES] = ALL_KEY(rs_placed_collective),
    [RS_STREAM_SETUPS] = ALL_KEY(rs_placed_collective),
    [RS_STREAM_OPEN_ENDS] = SHAPE(rs_open_end, is_send),
    [RS_STREAM_NEEDS] = ALL_KEY(rs_placed_need),
    [RS_STREAM_DELAYS] = ALL_KEY(rs_delay),
    [RS_STREAM_WAITS] = SHAPE(rs_placed_wait, length),
    [RS_STREAM_ENDED] = SHAPE(rs_ended_wait, start),
    [RS_STREAM_ARRIVING] = SHAPE(rs_blame_step, change),
    [RS_STREAM_PASSED_ON] = SHAPE(rs_blame_step, change),
    [RS_STREAM_SETTLED] = SHAPE(rs_blame_step, change),
    [RS_STREAM_ABNORMAL] = ALL_KEY(rs_ranked_abnormal),
};

#define STREAM(name) (1U << RS_STREAM_##name)

/* What the first field of a stream's rows is. */
static rs_sharing key_of(size_t stream)
{
    if (1U << stream & (STREAM(SENDS) | STREAM(RECEIVES) | STREAM(OPEN_ENDS) | STREAM(ENTRIES)))
        return RS_BY_RANK;
    if (1U << stream & (STREAM(ENDED) | STREAM(ABNORMAL)))
        return RS_BY_LEADER;
    return stream == RS_STREAM_MEMBERS ? RS_BY_SHARD : RS_BY_LOCATION;
}

typedef struct stage {
    const char *name;
    double progress; /* the share of the whole that is done when it is */
    rs_stage_task *task;
    rs_sharing shared;
    unsigned reads; /* streams; a stage that reads none reads the tracks */
    unsigned keeps; /* those of them that a later stage reads too */
} stage;

static const double READ_PROGRESS = 0.40;
static const double BLAME_PROGRESS = 0.73;

/* What these keep is for the repair of clocks. */
static const stage matching_stages[] = {
    {"matching messages", 0.52, rs_stage_match_messages, RS_BY_RANK,
     STREAM(SENDS) | STREAM(RECEIVES) | STREAM(OPEN_ENDS), STREAM(SENDS) | STREAM(RECEIVES)},
    {"matching collectives", 0.54, rs_stage_number_collectives, RS_BY_RANK, STREAM(ENTRIES)},
    {"matching collectives", 0.57, rs_stage_match_collectives, RS_BY_SHARD, STREAM(MEMBERS), STREAM(MEMBERS)},
};
static const stage waiting_stages[] = {
    {"finding waits", 0.66, rs_stage_place, RS_BY_LOCATION,
     STREAM(SENT) | STREAM(RECEIVED) | STREAM(COLLECTIVES) | STREAM(SETUPS) | STREAM(NEEDS) | STREAM(DELAYS)},
    {"finding causes", 0.70, rs_stage_trace_origins, RS_BY_LEADER, STREAM(ENDED)},
};
static const stage passing_stage = {
    "finding causes", 0, rs_stage_pass_blame, RS_BY_LOCATION, STREAM(ARRIVING) | STREAM(WAITS), STREAM(WAITS)};
static const stage settling_stage = {"finding causes", 0.75, rs_stage_settle_blame, RS_BY_LOCATION,
                                     STREAM(ARRIVING) | STREAM(SETTLED)};
static const stage measuring_stage = {"finding abnormal visits", 0.79, rs_stage_measure_lengths, RS_BY_LOCATION};
static const stage overview_stages[] = {
    {"finding abnormal visits", 0.83, rs_stage_find_abnormal, RS_BY_LOCATION},
    {"finding abnormal visits", 0.83, rs_stage_keep_abnormal, RS_BY_LEADER, STREAM(ABNORMAL)},
    {"summing up", 0.87, rs_stage_digest, RS_BY_LOCATION},
    {"summing up", 1, rs_stage_tile, RS_BY_BAND},
};

static int write_failure(const rs_builder *builder)
{
    for (size_t stream = 0; stream < RS_STREAMS; stream++)
        if (builder->streams[stream] && rs_sorter_failure(builder->streams[stream]))
            return rs_sorter_failure(builder->streams[stream]);
    return builder->file.failure;
}

bool rs_builder_stopped(const rs_builder *builder)
{
    rs_crew_listen(builder->crew);
    return rs_progress_cancelled(builder->progress) || write_failure(builder);
}

static bool check_writes(const rs_builder *builder, rs_error *error)
{
    int failure = write_failure(builder);
    return !failure || rs_fail(error,
                               "cannot write the index of %s in %s: %s. Make room there, or name another folder "
                               "with --index or RANKSCAPE_CACHE",
                               builder->path, builder->folder, strerror(failure));
}

static bool agree(const rs_builder *builder, bool fine, rs_error *error)
{
    return rs_crew_agree(builder->crew, fine && check_writes(builder, error), error);
}

static rs_sorter *create_stream(const rs_builder *builder, size_t stream)
{
    return rs_sorter_create(&(rs_sorter_parameters){
        .shape = stream_shapes[stream],
        .workers = builder->worker_count,
        .memory = builder->memory / RS_MAX(builder->worker_count, 1) / MEMORY_SHARES,
        .folder = builder->folder,
        .firsts = builder->shares.firsts[key_of(stream)],
        .processes = builder->shares.count,
    });
}

static bool read_task(void *context, size_t task, unsigned worker, rs_error *error)
{
    rs_builder *builder = context;
    uint64_t location = rs_builder_share(builder, RS_BY_READER).first + task;
    bool read = rs_stage_read(&builder->workers[worker], (uint32_t)location, error);
    rs_progress_advance(builder->progress, rs_share_size(&builder->definitions, (rs_share){location, location + 1}));
    rs_crew_listen(builder->crew);
    return read && check_writes(builder, error);
}

static bool read_locations(rs_builder *builder, rs_error *error)
{
    rs_share own = rs_builder_share(builder, RS_BY_READER);
    rs_progress_stage(builder->progress, "reading events", READ_PROGRESS, rs_share_size(&builder->definitions, own));
    rs_striping_begin(builder, RS_BY_READER);
    rs_parallel job = {builder->worker_count, own.end - own.first, read_task, builder, builder->progress};
    bool read = rs_parallel_run(&job, error);
    for (unsigned worker = 0; worker < builder->worker_count; worker++)
        rs_intake_destroy(&builder->workers[worker].intake);
    if (!agree(builder, read, error))
        return false;
    if (builder->leader_reads) {
        rs_striping_end(builder);
        rs_striping_begin(builder, RS_BY_LOCATION);
    }
    return rs_pool_tallies(builder).events > 0 ||
           rs_fail(error,
                   "%s holds no event that can be read. Copy it again with all its files, or trace the program again",
                   builder->path);
}

typedef struct stage_job {
    rs_builder *builder;
    const stage *stage;
    rs_share keys;
    uint64_t tasks;
} stage_job;

static bool stage_task(void *context, size_t task, unsigned worker, rs_error *error)
{
    const stage_job *job = context;
    uint64_t count = job->keys.end - job->keys.first;
    int64_t first = (int64_t)(job->keys.first + count * task / job->tasks);
    int64_t end = (int64_t)(job->keys.first + count * (task + 1) / job->tasks);
    job->stage->task(&job->builder->workers[worker], first, end);
    rs_progress_advance(job->builder->progress, 1);
    rs_crew_listen(job->builder->crew);
    return check_writes(job->builder, error);
}

/* Makes the streams ready to be read, and returns how many of their rows this process has. */
static uint64_t seal_streams(rs_builder *builder, unsigned streams, bool on_leader)
{
    uint64_t rows = 0;
    for (size_t stream = 0; stream < RS_STREAMS; stream++) {
        if (streams & 1U << stream) {
            rs_sorter_ship(builder->streams[stream], builder->crew, on_leader);
            rs_sorter_seal(builder->streams[stream]);
            rows += rs_sorter_count(builder->streams[stream]);
        }
    }
    return rows;
}

static bool run_stage(rs_builder *builder, const stage *step, rs_error *error)
{
    uint64_t rows = step->reads ? seal_streams(builder, step->reads, false) : builder->index->header->summary.events;
    stage_job job = {builder, step, rs_builder_share(builder, step->shared)};
    uint64_t most_tasks = (uint64_t)MOST_TASKS * (step->shared == RS_BY_BAND ? builder->shares.count : 1);
    job.tasks = RS_MIN(rows / ROWS_A_TASK + 1, RS_MIN(job.keys.end - job.keys.first, most_tasks));
    rs_progress_stage(builder->progress, step->name, step->progress, job.tasks);
    rs_parallel tasks = {builder->worker_count, job.tasks, stage_task, &job, builder->progress};
    if (!agree(builder, rs_parallel_run(&tasks, error), error))
        return false;
    for (size_t stream = 0; stream < RS_STREAMS; stream++)
        if (step->reads & ~step->keeps & 1U << stream)
            rs_sorter_destroy(&builder->streams[stream]);
    return true;
}

static bool find_causes(rs_builder *builder, rs_error *error)
{
    rs_sorter **streams = builder->streams;
    stage passing = passing_stage;
    for (int round = 0; round < BLAME_ROUNDS; round++) {
        /* Each round has about half the work of the one before. */
        passing.progress =
            BLAME_PROGRESS - (BLAME_PROGRESS - waiting_stages[RS_COUNT(waiting_stages) - 1].progress) / (2 << round);
        if (!run_stage(builder, &passing, error))
            return false;
        streams[RS_STREAM_ARRIVING] = streams[RS_STREAM_PASSED_ON];
        streams[RS_STREAM_PASSED_ON] = create_stream(builder, RS_STREAM_PASSED_ON);
    }
    rs_sorter_destroy(&streams[RS_STREAM_WAITS]);
    return run_stage(builder, &settling_stage, error);
}

static rs_region_use region_use(const rs_region_definition *region, size_t number)
{
    enum { UNNAMED_TONE = RS_TONES / 2 - 1 };
    uint64_t tone = number == RS_REGION_UNNAMED ? UNNAMED_TONE : rs_hash_text(0, region->name) % RS_TONES;
    const rs_mpi_function *function = region->activity == RS_ACTIVITY_MPI ? rs_mpi_function_find(region->name) : NULL;
    return (rs_region_use){
        .weight = rs_weight(region->activity, region->activity == RS_ACTIVITY_COMPUTING ? (int64_t)tone : 0),
        .role = (uint8_t)(function ? function->role : RS_MPI_OTHER),
        .is_detail = region->activity == RS_ACTIVITY_MPI && !function,
        .is_probe = function && (strcmp(function->name, "MPI_Probe") == 0 || strcmp(function->name, "MPI_Mprobe") == 0),
    };
}

/* Takes what grows with the definitions out of the budget. The rest is for the workers. */
static bool budget_memory(rs_builder *builder, rs_error *error)
{
    const rs_definitions *definitions = &builder->definitions;
    uint64_t tables = definitions->locations.count * BYTES_A_LOCATION + definitions->regions.count * BYTES_A_REGION;
    if (builder->memory < tables + LEAST_MEMORY_A_WORKER)
        return rs_fail(error,
                       "%s has %s locations and %s regions, which do not fit in %s. Give --memory %" PRIu64 "M or more",
                       builder->path, rs_label_count(definitions->locations.count).text,
                       rs_label_count(definitions->regions.count).text, rs_label_bytes(builder->memory).text,
                       (tables + LEAST_MEMORY_A_WORKER) / RS_MIB + 1);
    builder->memory -= tables;
    return true;
}

static void prepare(rs_builder *builder, unsigned threads)
{
    const rs_definitions *definitions = &builder->definitions;
    while (builder->location_count < definitions->locations.count &&
           definitions->locations.items[builder->location_count].rank != RS_NONE)
        builder->location_count++;
    builder->shares =
        rs_shares_divide(definitions, builder->location_count, rs_crew_count(builder->crew), builder->leader_reads);
    builder->locations = RS_NEW(rs_location_record, builder->location_count);
    builder->edges = RS_NEW(rs_edge, builder->definitions.rank_count);
    builder->lanes = RS_NEW(rs_track_record *, builder->location_count);
    builder->regions = RS_NEW(rs_region_use, definitions->regions.count);
    for (size_t region = 0; region < definitions->regions.count; region++)
        builder->regions[region] = region_use(&definitions->regions.items[region], region);

    builder->worker_count = (unsigned)RS_CLAMP(builder->memory / LEAST_MEMORY_A_WORKER, 1, threads);
    builder->workers = RS_NEW(rs_worker, builder->worker_count);
    for (unsigned worker = 0; worker < builder->worker_count; worker++)
        builder->workers[worker] = (rs_worker){
            .builder = builder,
            .number = worker,
            .extent = {.file = &builder->file},
            .awaited_communicators = RS_MAP_OF(bool),
            .calls = RS_NEW(uint64_t, definitions->regions.count),
            .tally = RS_EMPTY_TALLY,
        };
    for (size_t stream = 0; stream < RS_STREAMS; stream++)
        builder->streams[stream] = create_stream(builder, stream);
}

static bool run_stages(rs_builder *builder, const stage *stages, size_t count, rs_error *error)
{
    for (size_t index = 0; index < count; index++)
        if (!run_stage(builder, &stages[index], error))
            return false;
    return true;
}

static bool map_again(rs_builder *builder, uint64_t identity, rs_error *error)
{
    rs_index_destroy(&builder->index);
    /* A network file system looks for what other nodes have written when a file is opened. */
    int descriptor = builder->crew ? open(builder->shared_path, O_RDONLY | O_CLOEXEC) : builder->file.descriptor;
    builder->index = rs_index_map(descriptor, identity);
    if (builder->crew && descriptor >= 0)
        close(descriptor);
    if (!builder->index)
        return rs_fail(error, "cannot read back the index of %s in %s", builder->path, builder->folder);
    builder->file.size = builder->index->file.size;
    return true;
}

static void repair_markers(rs_builder *builder)
{
    uint64_t near = 0;
    for (size_t number = 0; builder->clock_maps && number < builder->definitions.markers.count; number++) {
        rs_marker_definition *marker = &builder->definitions.markers.items[number];
        marker->time = rs_clock_maps_apply(builder->clock_maps, marker->rank, marker->time, &near);
    }
}

static bool open_trace(rs_builder *builder, const rs_store_options *options, rs_error *error)
{
    rs_progress_stage(builder->progress, "reading definitions", 0, 0);
    builder->read = options->read;
    builder->read.scratch_folder = builder->folder;
    builder->read.memory = builder->memory;
    builder->read.progress = builder->progress;
    if (builder->leader_reads && !rs_crew_leads(builder->crew))
        return true;
    builder->trace = builder->format->open(builder->path, &builder->read, &builder->definitions, error);
    if (builder->trace && builder->read.by_thread)
        rs_definitions_rank_threads(&builder->definitions);
    return builder->trace && rs_definitions_finish(&builder->definitions, builder->path, error);
}

static bool read_and_match(rs_builder *builder, const rs_store_options *options, rs_error *error)
{
    if (!agree(builder, open_trace(builder, options, error), error) ||
        !agree(builder, rs_pool_definitions(builder, error) && budget_memory(builder, error), error))
        return false;
    prepare(builder, options->threads ? options->threads : rs_core_count());
    repair_markers(builder);
    if (!read_locations(builder, error))
        return false;
    rs_pool_reading(builder);
    if (rs_crew_leads(builder->crew)) {
        rs_census_conclude(builder);
        rs_neighbours_conclude(builder);
    }
    rs_pool_communicators(builder);
    if (!run_stages(builder, matching_stages, RS_COUNT(matching_stages), error))
        return false;
    rs_tally all = rs_pool_tallies(builder);
    builder->backward =
        all.problems[RS_PROBLEM_BACKWARD_MESSAGES] > 0 || all.problems[RS_PROBLEM_BACKWARD_BARRIERS] > 0;
    return true;
}

static bool write_tracks(rs_builder *builder, const rs_build_parameters *parameters, rs_error *error)
{
    rs_sorter_destroy(&builder->streams[RS_STREAM_SENDS]);
    rs_sorter_destroy(&builder->streams[RS_STREAM_RECEIVES]);
    rs_sorter_destroy(&builder->streams[RS_STREAM_MEMBERS]);
    if (!run_stages(builder, waiting_stages, RS_COUNT(waiting_stages), error) || !find_causes(builder, error))
        return false;
    rs_striping_end(builder);
    rs_pool_tracks(builder);
    if (rs_crew_leads(builder->crew)) {
        rs_builder_catalogue_locations(builder, parameters->identity, parameters->absolute_path);
        rs_striping_publish(builder);
    }
    return agree(builder, true, error) && agree(builder, map_again(builder, parameters->identity, error), error);
}

static bool write_overview(rs_builder *builder, rs_error *error)
{
    rs_striping_begin(builder, RS_BY_LOCATION);
    builder->lengths = rs_lengths_create();
    builder->digest_count =
        builder->location_count + builder->index->header->sections[RS_SECTION_LANES].size / sizeof(rs_track_record);
    builder->digests = RS_NEW(rs_track_record, builder->digest_count);
    builder->bands = RS_NEW(rs_band_tiles, rs_band_count(builder->definitions.rank_count));
    if (!run_stage(builder, &measuring_stage, error))
        return false;
    rs_lengths_conclude(builder->lengths, builder->crew);
    if (!run_stages(builder, overview_stages, RS_COUNT(overview_stages), error))
        return false;
    rs_striping_end(builder);
    rs_pool_overview(builder);
    if (!agree(builder, rs_index_sound(builder->index, error), error))
        return false;
    if (!rs_crew_leads(builder->crew))
        return true;
    rs_builder_catalogue_overview(builder);
    rs_striping_publish(builder);
    return check_writes(builder, error) && map_again(builder, builder->header.identity, error);
}

static void release(rs_builder *builder)
{
    for (size_t stream = 0; stream < RS_STREAMS; stream++)
        rs_sorter_destroy(&builder->streams[stream]);
    for (uint32_t location = 0; location < builder->location_count; location++)
        free(builder->lanes[location]);
    for (uint64_t band = 0, count = builder->bands ? rs_band_count(builder->definitions.rank_count) : 0; band < count;
         band++)
        RS_ARRAY_RELEASE(builder->bands[band].levels);
    for (unsigned number = 0; number < builder->worker_count; number++) {
        rs_worker *worker = &builder->workers[number];
        rs_extent_release(&worker->extent);
        rs_map_release(&worker->awaited_communicators);
        RS_ARRAY_RELEASE(worker->series);
        RS_ARRAY_RELEASE(worker->seats);
        RS_ARRAY_RELEASE(worker->enrolments);
        RS_ARRAY_RELEASE(worker->neighbours);
        free(worker->calls);
        RS_ARRAY_RELEASE(worker->markers);
        rs_arena_release(&worker->marker_names);
    }
    rs_index_destroy(&builder->index);
    rs_map_release(&builder->communicator_numbers);
    RS_ARRAY_RELEASE(builder->communicators);
    RS_ARRAY_RELEASE(builder->members);
    RS_ARRAY_RELEASE(builder->neighbours);
    rs_shares_release(&builder->shares);
    free(builder->bands);
    free(builder->digests);
    free(builder->lengths);
    if (builder->trace)
        builder->format->close(builder->trace);
    rs_definitions_release(&builder->definitions);
    free(builder->edges);
    free(builder->lanes);
    free(builder->locations);
    free(builder->regions);
    free(builder->workers);
}

static void begin(rs_builder *builder, const rs_build_parameters *parameters)
{
    *builder = (rs_builder){
        .path = parameters->path,
        .folder = parameters->folder,
        .format = parameters->format,
        .progress = parameters->progress,
        .memory = parameters->options->memory ? parameters->options->memory : RS_DEFAULT_MEMORY,
        .crew = parameters->options->crew,
        .shared_path = parameters->shared_path,
        .leader_reads = parameters->leader_reads,
        .file = {parameters->descriptor, sizeof(rs_index_header), .stripes_lock = PTHREAD_MUTEX_INITIALIZER},
    };
}

/* The leader works it out alone. If no time is to move, `repair` stays empty. */
static bool find_repair(rs_builder *builder, rs_clock_maps *maps, rs_clock_repair *repair, rs_error *error)
{
    seal_streams(builder, STREAM(SENDS) | STREAM(RECEIVES) | STREAM(MEMBERS), true);
    if (!agree(builder, true, error))
        return false;
    if (rs_crew_leads(builder->crew))
        rs_clocks_repair(builder, maps, repair);
    if (!agree(builder, true, error))
        return false;
    rs_crew_broadcast(builder->crew, repair, sizeof *repair);
    if (repair->largest_shift == 0)
        return true;
    rs_clock_maps_deal(maps, builder);
    rs_striping_end(builder);
    rs_striping_forget(builder);
    return agree(builder, true, error);
}

/* If matching found something backward that can be repaired, the build starts over with the repaired times. */
static bool repair_clocks(rs_builder *builder, const rs_build_parameters *parameters, rs_error *error)
{
    if (parameters->options->read.no_clock_correction || !builder->backward)
        return true;
    rs_clock_maps maps = {0};
    rs_clock_repair repair = {0};
    bool sound = find_repair(builder, &maps, &repair, error);
    if (sound && repair.largest_shift > 0) {
        release(builder);
        begin(builder, parameters);
        if (rs_crew_leads(builder->crew) && ftruncate(builder->file.descriptor, 0) != 0)
            builder->file.failure = errno;
        builder->clock_maps = &maps;
        builder->repair = repair;
        sound = read_and_match(builder, parameters->options, error);
        builder->clock_maps = NULL;
    }
    rs_clock_maps_release(&maps);
    return sound;
}

rs_index *rs_index_build(const rs_build_parameters *parameters, rs_error *error)
{
    rs_builder builder;
    begin(&builder, parameters);
    bool built = read_and_match(&builder, parameters->options, error) && repair_clocks(&builder, parameters, error) &&
                 write_tracks(&builder, parameters, error) && write_overview(&builder, error);
    rs_index *index = built ? builder.index : NULL;
    if (index) {
        index->fresh = true;
        builder.index = NULL;
    }
    release(&builder);
    return index;
}
