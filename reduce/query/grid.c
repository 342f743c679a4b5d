/* Grids of cells, each summed exactly from the tracks of its row. */
#include "base/parallel.h"
#include "reduce/query/local.h"
#include "trace/store/bins.h"

/* One thread's sums for the row that it is filling. */
typedef struct row_sums {
    rs_bins states;
    rs_bins waits;
    rs_bins messages;
    rs_bins collectives;
    rs_bins caused; /* of one rank at a time, to find the peak */
} row_sums;

typedef struct grid_job {
    const rs_local_query *job;
    row_sums *sums; /* for each worker */
} grid_job;

static rs_bins *bins_of(row_sums *sums, size_t index)
{
    rs_bins *all[] = {&sums->states, &sums->waits, &sums->messages, &sums->collectives, &sums->caused};
    return index < RS_COUNT(all) ? all[index] : NULL;
}

static void add_track(rs_bins *bins, rs_index *index, uint32_t location, rs_track_kind kind)
{
    rs_track track = rs_track_of(index, location, kind);
    rs_bins_add_track(bins, &track);
}

static double column_length(const rs_bins *bins, size_t column)
{
    return (double)RS_MAX(bins->edges[column + 1] - bins->edges[column], 1);
}

/* Adds what others wait for, and the traffic, of all these locations; and the states of the first. */
static void add_locations(row_sums *sums, rs_index *index, rs_rank locations, rs_cell *cells)
{
    add_track(&sums->states, index, locations.first_location, RS_TRACK_STATES);
    add_track(&sums->waits, index, locations.first_location, RS_TRACK_WAITS);
    for (uint32_t offset = 0; offset < locations.location_count; offset++) {
        add_track(&sums->messages, index, locations.first_location + offset, RS_TRACK_SENT);
        add_track(&sums->collectives, index, locations.first_location + offset, RS_TRACK_COLLECTIVES);
        add_track(&sums->caused, index, locations.first_location + offset, RS_TRACK_CAUSED);
    }
    rs_bins *caused = &sums->caused;
    rs_bins_resolve(caused);
    for (size_t column = caused->first_touched; column < caused->end_touched; column++) {
        if (caused->bins[column].sums[RS_SUM_AMOUNT] == 0)
            continue;
        float waiters = (float)(caused->bins[column].sums[RS_SUM_AMOUNT] / column_length(caused, column));
        cells[column].caused += waiters;
        if (waiters > cells[column].caused_peak) {
            cells[column].caused_peak = waiters;
            cells[column].culprit = index->locations[locations.first_location].rank;
        }
    }
    rs_bins_clear(caused);
}

static void finish_row(row_sums *sums, uint32_t rank_count, rs_cell *cells)
{
    rs_bins_resolve(&sums->states);
    rs_bins_resolve(&sums->waits);
    for (size_t column = 0; column < sums->states.count; column++) {
        const double *states = sums->states.bins[column].sums;
        const double *waits = sums->waits.bins[column].sums;
        double share = 1 / (column_length(&sums->states, column) * rank_count);
        double waiting = waits[RS_WAIT_LATE_SENDER] + waits[RS_WAIT_LATE_RECEIVER] + waits[RS_WAIT_COLLECTIVE];
        waiting = RS_MIN(waiting, states[RS_ACTIVITY_MPI]);
        double computing = states[RS_ACTIVITY_COMPUTING];
        rs_cell *cell = &cells[column];
        cell->computing = (float)(computing * share);
        cell->mpi = (float)((states[RS_ACTIVITY_MPI] - waiting) * share);
        cell->waiting = (float)(waiting * share);
        cell->unrecorded = (float)((states[RS_ACTIVITY_TRACER] + states[RS_ACTIVITY_GAP]) * share);
        cell->tone = computing > 0 ? (float)(states[RS_SUM_AMOUNT] / (computing * (RS_TONES - 1))) : 0;
        cell->messages = (float)sums->messages.bins[column].sums[0];
        cell->collectives = (float)sums->collectives.bins[column].sums[0];
    }
    for (size_t index = 0; bins_of(sums, index); index++)
        rs_bins_clear(bins_of(sums, index));
}

static rs_cell *begin_row(const rs_local_query *job, size_t row)
{
    rs_cell *cells = job->answer->cells + row * job->query->columns;
    for (size_t column = 0; column < job->query->columns; column++)
        cells[column] = (rs_cell){.culprit = RS_NONE};
    return cells;
}

static bool fill_rank_row(void *context, size_t row, unsigned worker, rs_error *error)
{
    const grid_job *grid = context;
    const rs_local_query *job = grid->job;
    const rs_query *query = job->query;
    rs_cell *cells = begin_row(job, row);
    uint64_t ranks_a_row = ((uint64_t)query->count + query->rows - 1) / query->rows;
    uint32_t first = (uint32_t)RS_MIN(row * ranks_a_row, query->count);
    uint32_t end = (uint32_t)RS_MIN(first + ranks_a_row, query->count);
    for (uint32_t offset = first; offset < end && !rs_progress_cancelled(job->progress); offset++)
        add_locations(&grid->sums[worker], job->index, rs_local_rank(job, offset), cells);
    if (first < end)
        finish_row(&grid->sums[worker], end - first, cells);
    return true;
}

static bool fill_lane_row(void *context, size_t row, unsigned worker, rs_error *error)
{
    const grid_job *grid = context;
    const rs_local_query *job = grid->job;
    uint32_t location = job->query->location;
    row_sums *sums = &grid->sums[worker];
    rs_cell *cells = begin_row(job, row);
    if (row == 0) {
        add_locations(sums, job->index, (rs_rank){location, 1}, cells);
    } else if (row <= job->index->locations[location].lane_count) {
        rs_track lane = rs_track_of_lane(job->index, location, (uint32_t)row - 1);
        rs_bins_add_track(&sums->states, &lane);
        add_track(&sums->waits, job->index, location, RS_TRACK_WAITS);
    }
    finish_row(sums, 1, cells);
    return true;
}

static bool fill(const rs_local_query *job, rs_parallel rows, rs_error *error)
{
    const rs_query *query = job->query;
    job->answer->cells = rs_reallocate(NULL, (size_t)query->rows * query->columns, sizeof(rs_cell));
    grid_job grid = {job, RS_NEW(row_sums, job->threads)};
    rows.workers = RS_MIN(job->threads, query->rows);
    rows.tasks = query->rows;
    rows.context = &grid;
    rows.progress = job->progress;
    for (unsigned worker = 0; worker < rows.workers; worker++)
        for (size_t index = 0; bins_of(&grid.sums[worker], index); index++)
            rs_bins_init(bins_of(&grid.sums[worker], index), query->window, query->columns);
    bool filled = rs_parallel_run(&rows, error);
    for (unsigned worker = 0; worker < rows.workers; worker++)
        for (size_t index = 0; bins_of(&grid.sums[worker], index); index++)
            rs_bins_release(bins_of(&grid.sums[worker], index));
    free(grid.sums);
    return filled;
}

bool rs_answer_grid(const rs_local_query *job, rs_error *error)
{
    return fill(job, (rs_parallel){.run = fill_rank_row}, error);
}

bool rs_answer_lanes(const rs_local_query *job, rs_error *error)
{
    return fill(job, (rs_parallel){.run = fill_lane_row}, error);
}
