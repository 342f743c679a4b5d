#include "audio/tempo.h"

#include <math.h>

static const double ITERATIONS_A_SECOND = 4;
static const double SHORTEST_PLAY_S = 4;

/* A beat is a collective, or failing those a message of the mean rank. An iteration has one beat or several. */
static const double FEWEST_BEATS = 8;
enum { SAMPLED_COLLECTIVES = 48, SAMPLED_MESSAGES = 256, SAMPLE_COLUMNS = 2048, FEWEST_REPEATS = 4 };

/* The correlation of a run with itself one iteration later is at least this, and nearly as high as at any lag. */
static const double WEAKEST_RHYTHM = 0.4;
static const double NEARLY = 0.7;

static rs_answer *ask(rs_source *source, const rs_rank_set *ranks, rs_window window, uint32_t columns)
{
    rs_query query = {
        .kind = RS_QUERY_GRID,
        .window = window,
        .ranks = ranks,
        .count = ranks->count,
        .rows = 1,
        .columns = columns,
    };
    /* Whoever goes on to show or play the trace meets the same failure, and reports it. */
    rs_error ignored;
    return rs_source_ask(source, &query, NULL, &ignored);
}

/* Of the share that computes. All zero if that never changes. */
static void correlate(const rs_cell *cells, double *correlations, size_t lags)
{
    double mean = 0;
    for (size_t column = 0; column < SAMPLE_COLUMNS; column++)
        mean += (double)cells[column].computing / SAMPLE_COLUMNS;
    double variance = 0;
    for (size_t lag = 0; lag < lags; lag++) {
        double sum = 0;
        for (size_t column = lag; column < SAMPLE_COLUMNS; column++)
            sum += (cells[column].computing - mean) * (cells[column - lag].computing - mean);
        variance = lag == 0 ? sum : variance;
        correlations[lag] = variance > 0 ? sum / variance : 0;
    }
}

/* In columns, and at least `shortest`; or 0 if nothing repeats. */
static size_t find_period(const rs_cell *cells, size_t shortest)
{
    enum { LAGS = SAMPLE_COLUMNS / FEWEST_REPEATS };
    double correlations[LAGS];
    correlate(cells, correlations, LAGS);
    size_t first = 1;
    while (first < LAGS && correlations[first] > 0)
        first++;
    first = RS_MAX(first, shortest);
    double best = 0;
    for (size_t lag = first; lag < LAGS; lag++)
        best = fmax(best, correlations[lag]);
    for (size_t lag = first; lag + 1 < LAGS; lag++)
        if (correlations[lag] >= fmax(WEAKEST_RHYTHM, NEARLY * best) && correlations[lag] >= correlations[lag + 1])
            return lag;
    return 0;
}

/* The length of an iteration, from a sample of `sampled` beats in the middle of the window; or 0. */
static double sample_iteration(rs_source *source, const rs_rank_set *ranks, rs_window window, double beats,
                               double sampled)
{
    double length = (double)(window.to - window.from);
    rs_time margin = (rs_time)(length * fmax(1 - sampled / beats, 0) / 2);
    rs_window sample = {window.from + margin, window.to - margin};
    rs_answer *grid = sample.to - sample.from >= SAMPLE_COLUMNS ? ask(source, ranks, sample, SAMPLE_COLUMNS) : NULL;
    size_t period = grid ? find_period(grid->cells, (size_t)(NEARLY * SAMPLE_COLUMNS / fmin(beats, sampled))) : 0;
    rs_answer_destroy(&grid);
    return (double)period * (double)(sample.to - sample.from) / SAMPLE_COLUMNS;
}

/* 0 if the window has no rhythm. */
static double count_iterations(rs_source *source, const rs_rank_set *ranks, rs_window window)
{
    rs_answer *totals = ask(source, ranks, window, 1);
    double collectives = totals ? (double)totals->cells->collectives / ranks->count : 0;
    double messages = totals ? (double)totals->cells->messages / ranks->count : 0;
    rs_answer_destroy(&totals);

    double length = (double)(window.to - window.from);
    if (collectives >= FEWEST_BEATS) {
        double iteration = sample_iteration(source, ranks, window, collectives, SAMPLED_COLLECTIVES);
        return iteration > 0 ? length / iteration : collectives;
    }
    double iteration =
        messages >= FEWEST_BEATS ? sample_iteration(source, ranks, window, messages, SAMPLED_MESSAGES) : 0;
    return iteration > 0 ? length / iteration : 0;
}

double rs_tempo_default(rs_source *source, const rs_rank_set *ranks, rs_window window)
{
    window.to = RS_MAX(window.to, window.from + 1);
    double iterations = count_iterations(source, ranks, window);
    double seconds = iterations > 0 ? fmax(iterations / ITERATIONS_A_SECOND, SHORTEST_PLAY_S) : RS_OVERVIEW_SECONDS;
    return rs_seconds(window.to - window.from) / seconds;
}
