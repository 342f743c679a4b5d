/* Runs the stages of indexing in order. Each reads sorted streams and feeds others. */
#include "trace/store/build/build.h"

#include <string.h>

#include "base/parallel.h"
#include "trace/mpi/functions.h"
#include "trace/store/build/builder.h"
#include "trace/store/page.h"

enum {
    DEFAULT_MEMORY = 768 * RS_MIB,
    /* A worker has at most six streams open at once. The other shares are for readers and the catalogue. */
    MEMORY_SHARES = 12,
    LEAST_MEMORY_A_WORKER = 16 * RS_MIB,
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
    [RS_STREAM_DELAYS] = ALL_KEY(rs_delay),
    [RS_STREAM_WAITS] = SHAPE(rs_placed_wait, length),
    [RS_STREAM_ARRIVING] = SHAPE(rs_blame_step, change),
    [RS_STREAM_PASSED_ON] = SHAPE(rs_blame_step, change),
    [RS_STREAM_SETTLED] = SHAPE(rs_blame_step, change),
};

#define STREAM(name) (1U << RS_STREAM_##name)

typedef struct stage {
    const char *name;
    double progress; /* the share of the whole that is done when it is */
    rs_stage_task *task;
    bool by_location; /* and otherwise by rank */
    unsigned reads;   /* streams */
    unsigned keeps;   /* those of them that a later stage reads too */
} stage;

static const double READ_PROGRESS = 0.55;

static const stage matching_stages[] = {
    {"matching messages", 0.70, rs_stage_match_messages, false, STREAM(SENDS) | STREAM(RECEIVES)},
    {"matching collectives", 0.73, rs_stage_number_collectives, false, STREAM(ENTRIES)},
    {"matching collectives", 0.76, rs_stage_match_collectives, false, STREAM(MEMBERS)},
    {"finding waits", 0.88, rs_stage_place, true,
     STREAM(SENT) | STREAM(RECEIVED) | STREAM(COLLECTIVES) | STREAM(DELAYS)},
};
static const stage passing_stage = {"finding causes", 0.96, rs_stage_pass_blame, true, STREAM(ARRIVING) | STREAM(WAITS),
                                    STREAM(WAITS)};
static const stage settling_stage = {"finding causes", 1, rs_stage_settle_blame, true,
                                     STREAM(ARRIVING) | STREAM(SETTLED)};

static int write_failure(const rs_builder *builder)
{
    for (size_t stream = 0; stream < RS_STREAMS; stream++)
        if (builder->streams[stream] && rs_sorter_failure(builder->streams[stream]))
            return rs_sorter_failure(builder->streams[stream]);
    return builder->file.failure;
}

bool rs_builder_stopped(const rs_builder *builder)
{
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

static rs_sorter *create_stream(const rs_builder *builder, size_t stream)
{
    return rs_sorter_create(&(rs_sorter_parameters){
        .shape = stream_shapes[stream],
        .workers = builder->worker_count,
        .memory = builder->memory / builder->worker_count / MEMORY_SHARES,
        .folder = builder->folder,
    });
}

static bool read_task(void *context, size_t task, unsigned worker, rs_error *error)
{
    rs_builder *builder = context;
    bool read = rs_stage_read(&builder->workers[worker], (uint32_t)task, error);
    rs_progress_advance(builder->progress, builder->definitions.locations.items[task].size + 1);
    return read && check_writes(builder, error);
}

static bool read_locations(rs_builder *builder, rs_error *error)
{
    size_t count = builder->definitions.locations.count;
    uint64_t total = 0;
    for (size_t location = 0; location < count; location++)
        total += builder->definitions.locations.items[location].size + 1;
    rs_progress_stage(builder->progress, "reading events", READ_PROGRESS, total);
    rs_parallel job = {builder->worker_count, count, read_task, builder, builder->progress};
    bool read = rs_parallel_run(&job, error);
    uint64_t events = 0;
    for (unsigned worker = 0; worker < builder->worker_count; worker++) {
        rs_intake_destroy(&builder->workers[worker].intake);
        events += builder->workers[worker].tally.events;
    }
    return read && (events > 0 || rs_fail(error,
                                          "%s holds no event that can be read. Copy it again with all its "
                                          "files, or trace the program again",
                                          builder->path));
}

typedef struct stage_job {
    rs_builder *builder;
    const stage *stage;
    uint64_t keys;
    uint64_t tasks;
} stage_job;

static bool stage_task(void *context, size_t task, unsigned worker, rs_error *error)
{
    const stage_job *job = context;
    int64_t first = (int64_t)(job->keys * task / job->tasks);
    int64_t end = (int64_t)(job->keys * (task + 1) / job->tasks);
    job->stage->task(&job->builder->workers[worker], first, end);
    rs_progress_advance(job->builder->progress, 1);
    return check_writes(job->builder, error);
}

static bool run_stage(rs_builder *builder, const stage *step, rs_error *error)
{
    uint64_t rows = 0;
    for (size_t stream = 0; stream < RS_STREAMS; stream++) {
        if (step->reads & 1U << stream) {
            rs_sorter_seal(builder->streams[stream]);
            rows += rs_sorter_count(builder->streams[stream]);
        }
    }
    stage_job job = {builder, step, step->by_location ? builder->location_count : builder->definitions.rank_count};
    job.tasks = RS_MIN(rows / ROWS_A_TASK + 1, RS_MIN(job.keys, MOST_TASKS));
    rs_progress_stage(builder->progress, step->name, step->progress, job.tasks);
    if (!rs_parallel_run(&(rs_parallel){builder->worker_count, job.tasks, stage_task, &job, builder->progress}, error))
        return false;
    for (size_t stream = 0; stream < RS_STREAMS; stream++)
        if (step->reads & ~step->keeps & 1U << stream)
            rs_sorter_destroy(&builder->streams[stream]);
    return true;
}

static bool find_causes(rs_builder *builder, rs_error *error)
{
    rs_sorter **streams = builder->streams;
    for (int round = 0; round < BLAME_ROUNDS; round++) {
        if (!run_stage(builder, &passing_stage, error))
            return false;
        streams[RS_STREAM_ARRIVING] = streams[RS_STREAM_PASSED_ON];
        streams[RS_STREAM_PASSED_ON] = create_stream(builder, RS_STREAM_PASSED_ON);
    }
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
    };
}

static void prepare(rs_builder *builder, unsigned threads)
{
    const rs_definitions *definitions = &builder->definitions;
    while (builder->location_count < definitions->locations.count &&
           definitions->locations.items[builder->location_count].rank != RS_NONE)
        builder->location_count++;
    builder->locations = RS_NEW(rs_location_record, builder->location_count);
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
            .tally = {.extent = {INT64_MAX, INT64_MIN}, .init = INT64_MIN, .finalize = INT64_MIN},
        };
    for (size_t stream = 0; stream < RS_STREAMS; stream++)
        builder->streams[stream] = create_stream(builder, stream);
}

static bool run_stages(rs_builder *builder, rs_error *error)
{
    if (!read_locations(builder, error))
        return false;
    for (size_t index = 0; index < RS_COUNT(matching_stages); index++)
        if (!run_stage(builder, &matching_stages[index], error))
            return false;
    return find_causes(builder, error);
}

static void release(rs_builder *builder)
{
    for (size_t stream = 0; stream < RS_STREAMS; stream++)
        rs_sorter_destroy(&builder->streams[stream]);
    for (uint32_t location = 0; location < builder->location_count; location++)
        free(builder->lanes[location]);
    if (builder->trace)
        builder->format->close(builder->trace);
    rs_definitions_release(&builder->definitions);
    free(builder->lanes);
    free(builder->locations);
    free(builder->regions);
    free(builder->workers);
}

bool rs_index_build(const rs_build_parameters *parameters, rs_error *error)
{
    const rs_store_options *options = parameters->options;
    rs_builder builder = {
        .path = parameters->path,
        .folder = parameters->folder,
        .format = parameters->format,
        .progress = parameters->progress,
        .memory = options->memory ? options->memory : DEFAULT_MEMORY,
        .file = {.descriptor = parameters->descriptor, .size = sizeof(rs_index_header)},
    };
    rs_progress_stage(builder.progress, "reading definitions", 0, 0);
    builder.trace = builder.format->open(builder.path, &options->read, &builder.definitions, error);
    bool built = builder.trace && rs_definitions_finish(&builder.definitions, builder.path, error);
    if (built) {
        prepare(&builder, options->threads ? options->threads : rs_core_count());
        built = run_stages(&builder, error);
    }
    for (unsigned worker = 0; worker < builder.worker_count; worker++)
        rs_extent_release(&builder.workers[worker].extent);
    if (built) {
        rs_builder_write_catalogue(&builder, parameters->identity);
        built = check_writes(&builder, error);
    }
    release(&builder);
    return built;
}
