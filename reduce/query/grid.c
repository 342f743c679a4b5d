/* Grids of cells: from the ranks' own tracks where that is quick, and otherwise from tiles. */
#include <string.h>

#include "base/parallel.h"
#include "base/text.h"
#include "reduce/query/local.h"
#include "reduce/query/sifting.h"
#include "trace/store/tiles.h"

enum {
    /* Costs are counted in rows decoded. */
    TRACKS_READ = 5,
    COST_OF_A_RANK = (TRACKS_READ + 1) * RS_PAGE_ROWS,
    /* In a grid this small or this low, each culprit that tiles name is worth looking up exactly. */
    FEW_CELLS = 4096,
    FEW_ROWS = 16,
    /* In a grid this large, summing the tracks would take long: tiles of up to two columns are the better picture. */
    MANY_CELLS = 128 * 1024,
};

typedef struct grid_job {
    const rs_local_query *job;
    bool from_tiles;
    const rs_filter *filter; /* null unless it leaves something out */
    unsigned omits;
    rs_cell *cells;
    rs_mix *mixes;  /* for each worker */
    rs_mix *wholes; /* likewise, under a filter: the states or visits before it */
} grid_job;

static void make_peaks_exact(rs_mix *mix, rs_index *index)
{
    for (size_t column = 0; column < mix->count; column++) {
        rs_mix_column *mixed = &mix->columns[column];
        if (mixed->peak == 0)
            continue;
        rs_track caused = rs_track_of(index, mixed->culprit, RS_TRACK_CAUSED);
        uint64_t sums[RS_SUMS];
        rs_track_total(&caused, (rs_window){mix->edges[column], mix->edges[column + 1]}, sums);
        mixed->peak = (double)sums[RS_SUM_AMOUNT];
    }
}

static void write_muted(rs_cell *cells, const rs_mix *kept, rs_mix *whole, uint32_t rank_count)
{
    rs_mix_resolve(whole);
    for (size_t column = 0; column < whole->count; column++) {
        double muted = 0;
        for (size_t activity = 0; activity < RS_BUCKETS; activity++)
            muted += whole->columns[column].sums[activity] - kept->columns[column].sums[activity];
        rs_time length = RS_MAX(whole->edges[column + 1] - whole->edges[column], 1);
        cells[column].muted = (float)(RS_MAX(muted, 0) / (double)length / RS_MAX(rank_count, 1));
    }
    rs_mix_clear(whole);
}

static void write_row(const grid_job *grid, unsigned worker, size_t row, uint32_t rank_count)
{
    const rs_local_query *job = grid->job;
    rs_mix *mix = &grid->mixes[worker];
    rs_mix_resolve(mix);
    rs_cell *cells = grid->cells + row * mix->count;
    for (size_t column = 0; column < mix->count; column++) {
        const rs_mix_column *mixed = &mix->columns[column];
        const double *sums = mixed->sums;
        double mean = 1 / (double)RS_MAX(mix->edges[column + 1] - mix->edges[column], 1);
        double share = mean / RS_MAX(rank_count, 1);
        double waiting = RS_MIN(sums[RS_MEASURE_WAITING], sums[RS_ACTIVITY_MPI]);
        double computing = sums[RS_ACTIVITY_COMPUTING];
        cells[column] = (rs_cell){
            .computing = (float)(computing * share),
            .mpi = (float)((sums[RS_ACTIVITY_MPI] - waiting) * share),
            .waiting = (float)(waiting * share),
            .unrecorded = (float)((sums[RS_ACTIVITY_TRACER] + sums[RS_ACTIVITY_GAP]) * share),
            .tone = computing > 0 ? (float)sums[RS_MEASURE_TONE] / (float)(computing * (RS_TONES - 1)) : 0,
            .caused = (float)(sums[RS_MEASURE_CAUSED] * mean),
            .caused_peak = (float)(mixed->peak * mean),
            .culprit = mixed->peak > 0 ? job->index->locations[mixed->culprit].rank : RS_NONE,
            .messages = (float)sums[RS_MEASURE_MESSAGES],
            .collectives = (float)sums[RS_MEASURE_COLLECTIVES],
        };
    }
    if (grid->filter)
        write_muted(cells, mix, &grid->wholes[worker], rank_count);
    rs_mix_clear(mix);
}

static void add_sifted(const grid_job *grid, unsigned worker, rs_rank locations)
{
    rs_mix *whole = &grid->wholes[worker];
    rs_track states = rs_track_of(grid->job->index, locations.first_location, RS_TRACK_STATES);
    rs_mix_add_track(whole, &states, whole->window);
    rs_sift_locations(&grid->mixes[worker], grid->job->index, grid->filter, locations);
}

/* Adds the ranks of a rising set from this position on, as many as one step can, and returns how many. */
static uint32_t add_some(const grid_job *grid, unsigned worker, const rs_rank_set *ranks, uint32_t position,
                         uint32_t end)
{
    const rs_query *query = grid->job->query;
    rs_index *index = grid->job->index;
    uint32_t first = rs_rank_set_at(ranks, position);
    rs_mix *mix = &grid->mixes[worker];
    if (grid->filter) {
        add_sifted(grid, worker, index->ranks[first]);
        return 1;
    }
    if (!grid->from_tiles) {
        rs_mix_add_ranks(mix, index, first, first + 1, mix->window);
        return 1;
    }
    uint32_t rank_count = rs_index_summary(index)->rank_count;
    for (uint32_t most = end - position;; most = (most + 1) / 2) {
        rs_band band = rs_band_within(rank_count, first, first + most);
        uint32_t count = rs_band_end(band, rank_count) - first;
        if (rs_rank_set_at(ranks, position + count - 1) == first + count - 1) {
            rs_mix_add_band(mix, index, band, query->rows * query->columns >= MANY_CELLS ? 1 : 0);
            return count;
        }
    }
}

static void add_all(const grid_job *grid, unsigned worker, const rs_rank_set *ranks, uint32_t first, uint32_t end)
{
    for (uint32_t position = first; position < end && !rs_progress_cancelled(grid->job->progress);)
        position += add_some(grid, worker, ranks, position, end);
}

/* A row's sum does not depend on its order, and in rising order neighbours fall into bands again. */
static void add_arranged(const grid_job *grid, unsigned worker, uint32_t first, uint32_t end)
{
    rs_rank_set row = rs_rank_set_part(grid->job->query->ranks, first, end - first);
    add_all(grid, worker, rs_rank_set_rising(&row), 0, row.count);
    rs_rank_set_release(&row);
}

static bool fill_rank_row(void *context, size_t row, unsigned worker, rs_error *error)
{
    const grid_job *grid = context;
    const rs_local_query *job = grid->job;
    const rs_query *query = job->query;
    rs_mix *mix = &grid->mixes[worker];
    uint64_t ranks_a_row = rs_query_ranks_a_row(query);
    uint32_t first = query->first + (uint32_t)RS_MIN(row * ranks_a_row, query->count);
    uint32_t end = (uint32_t)RS_MIN(first + ranks_a_row, query->first + query->count);
    if (query->ranks->ranking)
        add_arranged(grid, worker, first, end);
    else
        add_all(grid, worker, query->ranks, first, end);
    if (grid->from_tiles && (query->rows * query->columns <= FEW_CELLS || query->rows <= FEW_ROWS))
        make_peaks_exact(mix, job->index);
    write_row(grid, worker, row, end - first);
    return true;
}

static bool fill_lane_row(void *context, size_t row, unsigned worker, rs_error *error)
{
    const grid_job *grid = context;
    const rs_local_query *job = grid->job;
    uint32_t location = job->query->location;
    rs_mix *mix = &grid->mixes[worker];
    if (row == 0 && grid->filter) {
        add_sifted(grid, worker, (rs_rank){location, 1});
    } else if (row == 0) {
        rs_mix_add_activity(mix, job->index, (rs_rank){location, 1}, mix->window);
        rs_mix_add_caused(mix, job->index, location, mix->window, NULL, NULL);
    } else if (row <= job->index->locations[location].lane_count) {
        rs_track lane = rs_track_of_lane(job->index, location, (uint32_t)row - 1);
        rs_sift_lane(mix, job->index, grid->filter, location, (uint32_t)row - 1);
        if (grid->filter)
            rs_mix_add_track(&grid->wholes[worker], &lane, mix->window);
    }
    write_row(grid, worker, row, 1);
    return true;
}

static bool fill(grid_job grid, rs_parallel rows, rs_cell **cells, rs_error *error)
{
    const rs_local_query *job = grid.job;
    const rs_query *query = job->query;
    grid.cells = *cells = rs_reallocate(NULL, (size_t)query->rows * query->columns, sizeof(rs_cell));
    rows.workers = RS_MIN(job->threads, query->rows);
    rows.tasks = query->rows;
    rows.context = &grid;
    rows.progress = job->progress;
    size_t mix_count = (size_t)rows.workers * (grid.filter ? 2 : 1);
    grid.mixes = RS_NEW(rs_mix, mix_count);
    grid.wholes = grid.mixes + rows.workers;
    for (size_t number = 0; number < mix_count; number++) {
        rs_mix_init(&grid.mixes[number], query->window, query->columns);
        grid.mixes[number].omits = grid.omits;
    }
    bool filled = rs_parallel_run(&rows, error);
    for (size_t number = 0; number < mix_count; number++)
        rs_mix_release(&grid.mixes[number]);
    free(grid.mixes);
    return filled;
}

static bool fill_highlights(const rs_local_query *job, rs_parallel rows, rs_error *error)
{
    bool narrows = rs_terms_subjects(job->query->highlight) & (RS_FILTER_VISITS | RS_FILTER_RANKS);
    grid_job grid = {job, .filter = job->shown, .omits = RS_OMIT_CAUSED | RS_OMIT_TRAFFIC};
    return !narrows || fill(grid, rows, &job->answer->highlights, error);
}

static bool fill_dye(const rs_local_query *job, const rs_filter *filter, rs_parallel rows, rs_error *error)
{
    rs_cell *cells = NULL;
    bool filled =
        fill((grid_job){job, .filter = filter, .omits = RS_OMIT_CAUSED | RS_OMIT_TRAFFIC}, rows, &cells, error);
    for (size_t cell = 0; filled && cell < (size_t)job->query->rows * job->query->columns; cell++)
        RS_ARRAY_PUSH(job->answer->dyed, (rs_dyed){cells[cell].computing, cells[cell].mpi});
    free(cells);
    return filled;
}

static bool fill_dyes(const rs_local_query *job, rs_parallel rows, rs_error *error)
{
    rs_arena texts = {0};
    const char *not_earlier = "";
    bool filled = true;
    for (const char *term = job->query->dyes; filled && *term; term = rs_terms_next(term)) {
        int length = (int)strcspn(term, "\n");
        int key = (int)strcspn(term, "=\n");
        rs_filter *filter = NULL;
        filled = rs_filter_create(&filter, job->index, job->shown,
                                  rs_arena_format(&texts, "%s%.*s\n", not_earlier, length, term), error) &&
                 fill_dye(job, filter, rows, error);
        rs_filter_destroy(&filter);
        not_earlier = rs_arena_format(&texts, "%s%.*s!%.*s\n", not_earlier, key, term, length - key, term + key);
    }
    rs_arena_release(&texts);
    return filled;
}

static void drop_nuances(rs_cell *cells, size_t count)
{
    for (rs_cell *cell = cells; cell < cells + count; cell++) {
        cell->tone = cell->caused_peak = 0;
        cell->culprit = RS_NONE;
    }
}

static bool fill_all(const rs_local_query *job, bool from_tiles, rs_parallel rows, rs_error *error)
{
    unsigned omits = job->query->omits & ~(unsigned)RS_OMIT_NUANCES;
    unsigned subjects = RS_FILTER_VISITS | (omits & RS_OMIT_TRAFFIC ? 0 : RS_FILTER_MESSAGES | RS_FILTER_COLLECTIVES);
    bool sifts = rs_local_sifts(job, job->filter, subjects);
    grid_job grid = {job, from_tiles && !sifts, sifts ? job->filter : NULL, omits};
    if (!fill(grid, rows, &job->answer->cells, error))
        return false;
    if (job->query->omits & RS_OMIT_NUANCES)
        drop_nuances(job->answer->cells, (size_t)job->query->rows * job->query->columns);
    return fill_highlights(job, rows, error) && fill_dyes(job, rows, error);
}

bool rs_answer_grid(const rs_local_query *job, rs_error *error)
{
    const rs_query *query = job->query;
    const rs_summary *summary = rs_index_summary(job->index);
    uint64_t rows_a_rank =
        RS_MIN(summary->events / summary->rank_count, (uint64_t)query->columns * TRACKS_READ * RS_PAGE_ROWS);
    bool from_tiles = !query->exact && query->count * (COST_OF_A_RANK + rows_a_rank) > job->exact_budget;
    return fill_all(job, from_tiles, (rs_parallel){.run = fill_rank_row}, error);
}

bool rs_answer_highlights(const rs_local_query *job, rs_error *error)
{
    return fill_highlights(job, (rs_parallel){.run = fill_rank_row}, error);
}

bool rs_answer_lanes(const rs_local_query *job, rs_error *error)
{
    return fill_all(job, false, (rs_parallel){.run = fill_lane_row}, error);
}
