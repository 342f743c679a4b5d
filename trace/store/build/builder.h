/* The state that the stages of indexing share. */
#pragma once

#include "base/progress.h"
#include "trace/store/build/shares.h"
#include "trace/store/build/sorter.h"
#include "trace/store/build/streams.h"
#include "trace/store/build/writer.h"
#include "trace/store/index.h"
#include "trace/store/options.h"

/* What indexing needs of a region at each visit. */
typedef struct rs_region_use {
    int64_t weight;
    uint8_t role;   /* rs_mpi_role */
    bool is_detail; /* in MPI, but no function of it: within a call, it is a part of that */
    bool is_probe;  /* a blocking one */
    atomic_bool visited;
    atomic_bool has_sent;
} rs_region_use;

/* What one thread adds to the summary. */
typedef struct rs_tally {
    rs_window extent;
    rs_window covered;
    rs_time init;
    rs_time finalize;
    uint64_t inits;
    uint64_t finalizes;
    uint64_t events;
    uint64_t visits;
    uint64_t messages;
    uint64_t message_bytes;
    uint64_t collectives;
    uint64_t counted_calls;
    uint64_t skipped_collectives;
    uint64_t problems[RS_PROBLEM_COUNT];
} rs_tally;

#define RS_EMPTY_TALLY ((rs_tally){{INT64_MAX, INT64_MIN}, {INT64_MIN, INT64_MAX}, INT64_MIN, INT64_MIN})

void rs_tally_add(rs_tally *all, const rs_tally *part);

/* The rank's neighbourhood collectives on the communicator receive from `source`. */
typedef struct rs_neighbour {
    uint64_t communicator;
    uint32_t rank;
    uint32_t source;
} rs_neighbour;

/* Where a rank's tracing ends for good, before its run does. */
typedef struct rs_edge {
    bool exists;
    uint32_t location;
    rs_time time;
} rs_edge;

typedef struct rs_band_tiles {
    uint32_t lowest_level;
    RS_ARRAY(rs_track_record) levels;
} rs_band_tiles;

/* A series of samples that has been written. */
typedef struct rs_written_series {
    rs_series_record record; /* its location is still that of the definitions, which may have no rank */
    uint64_t sensor;
    uint64_t rises;
    uint64_t falls;
} rs_written_series;

typedef struct rs_found_marker {
    rs_time time;
    uint32_t location;
    const char *name;
} rs_found_marker;

typedef struct rs_listed_communicator {
    uint64_t identity;
    const char *name;  /* may be null or empty */
    size_t defined_as; /* its place among the definitions, or SIZE_MAX */
    rs_time since;
    rs_communicator_record record;
} rs_listed_communicator;

typedef struct rs_builder rs_builder;

typedef struct rs_worker {
    rs_builder *builder;
    unsigned number;
    rs_extent extent;
    rs_tally tally;
    rs_map awaited_communicators; /* those that the needs of the locations that it read name */
    RS_ARRAY(rs_written_series) series;
    RS_ARRAY(rs_grid_seat) seats; /* at most one a location */
    RS_ARRAY(rs_enrolment) enrolments;
    RS_ARRAY(rs_neighbour) neighbours;
    uint64_t *calls; /* for each region */
    RS_ARRAY(rs_found_marker) markers;
    rs_arena marker_names;
    struct rs_intake *intake; /* while locations are read */
    char padding[64];         /* keeps neighbours off each other's cache lines */
} rs_worker;

struct rs_builder {
    const char *path;
    const char *folder; /* for scratch files */
    const rs_format *format;
    rs_read_options read;
    void *trace;
    rs_definitions definitions;
    rs_progress *progress;
    uint64_t memory;
    const struct rs_clock_maps *clock_maps; /* while a trace is read again, with repaired times; else null */
    rs_clock_repair repair;
    bool backward; /* something that was matched runs backward in time */

    rs_crew *crew; /* null for a process that works alone */
    const char *shared_path;
    bool leader_reads;
    rs_shares shares;

    uint32_t location_count; /* those with a rank, which come first in the definitions */
    rs_region_use *regions;
    rs_location_record *locations;
    rs_track_record **lanes;     /* for each location */
    rs_edge *edges;              /* for each rank */
    rs_map communicator_numbers; /* uint32_t, by identity */
    RS_ARRAY(rs_listed_communicator) communicators;
    RS_ARRAY(rs_rank_run) members;
    RS_ARRAY(rs_neighbour) neighbours; /* in order */

    /* The later stages read the tracks that the earlier ones wrote. */
    rs_index_header header;
    rs_index *index;
    struct rs_lengths *lengths;
    rs_band_tiles *bands;
    rs_track_record *digests;
    uint64_t digest_count;

    rs_index_file file;
    rs_sorter *streams[RS_STREAMS];
    unsigned worker_count;
    rs_worker *workers;
};

static inline rs_share rs_builder_share(const rs_builder *builder, rs_sharing sharing)
{
    return rs_share_of(&builder->shares, sharing, rs_crew_number(builder->crew));
}

static inline void rs_worker_emit(rs_worker *worker, rs_stream stream, const void *row)
{
    rs_sorter_add(worker->builder->streams[stream], worker->number, row);
}

static inline void rs_worker_emit_need(rs_worker *worker, int64_t location, rs_need_row need)
{
    rs_worker_emit(worker, RS_STREAM_NEEDS, &(rs_placed_need){location, need});
}

/* Tells the waits stage that a call, if it began before `ready`, was held up by another location until then. */
static inline void rs_worker_emit_delay(rs_worker *worker, rs_wait_kind kind, int64_t location, rs_blocked_call call,
                                        rs_time ready, int64_t waited_for)
{
    rs_time length = RS_MIN(ready, call.to) - call.from;
    if (length > 0)
        rs_worker_emit(worker, RS_STREAM_DELAYS,
                       &(rs_delay){location, call.from, kind, call.from - ready, waited_for, length, call.region});
}

/* Whether to give up: the user cancelled, a write failed, or another process did. */
bool rs_builder_stopped(const rs_builder *builder);

/* A stage's work on the ranks or locations from `first` up to `end`. */
typedef void rs_stage_task(rs_worker *worker, int64_t first, int64_t end);

/* intake.c: events become states, lanes, message ends and collective entries. */
bool rs_stage_read(rs_worker *worker, uint32_t location, rs_error *error);
void rs_intake_destroy(struct rs_intake **intake);

/* messages.c, by rank. */
rs_stage_task rs_stage_match_messages;

/* collectives.c, by rank and then by shard. */
rs_stage_task rs_stage_number_collectives;
rs_stage_task rs_stage_match_collectives;

/* waits.c, by location: writes the waits, and the messages, collectives and needs that matching sent back. */
rs_stage_task rs_stage_place;

/* origins.c, in one task. */
enum { RS_ORIGIN_BYTES_A_LOCATION = 296 };
rs_stage_task rs_stage_trace_origins;

/* blame.c, by location. */
rs_stage_task rs_stage_pass_blame;
rs_stage_task rs_stage_settle_blame;

/* abnormal.c: two passes by location, with the conclusion between them, and then one task. */
struct rs_lengths *rs_lengths_create(void);
rs_stage_task rs_stage_measure_lengths;
void rs_lengths_conclude(struct rs_lengths *lengths, rs_crew *crew);
rs_stage_task rs_stage_find_abnormal;
rs_stage_task rs_stage_keep_abnormal;

/* digesting.c, by location. */
rs_stage_task rs_stage_digest;

/* tiling.c, by band. */
rs_stage_task rs_stage_tile;

/* catalogue.c. Once the workers' extents are written, each writes its sections and the header, after which the file
 * can be mapped as an index. */
void rs_builder_catalogue_overview(rs_builder *builder);
void rs_builder_catalogue_locations(rs_builder *builder, uint64_t identity, const char *path);
