#include "reduce/replay/series.h"

#include <math.h>
#include <stdio.h>

#include "base/parallel.h"

/* Between two points: each halves the doubt on the log scale. */
enum { REFINEMENTS = 5 };

/* Of all rank time. */
static const double NOTABLE_SHARE = 0.01;

typedef struct sweeping {
    rs_series *series;
    const rs_script *script;
    const rs_question *question;
} sweeping;

static bool predict(const sweeping *self, double figure, rs_time *predicted, rs_error *error)
{
    rs_question question = *self->question;
    if (self->series->swept == RS_SWEPT_LATENCY) {
        question.changes.sets_latency = true;
        question.changes.latency = llround(figure * RS_SECOND);
    } else {
        question.changes.bytes_a_second = figure;
    }
    rs_prediction prediction;
    bool ran = rs_replay(self->script, &question, &prediction, error);
    *predicted = prediction.predicted;
    rs_progress_advance(question.progress, 1);
    return ran;
}

static bool predict_point(void *context, size_t task, unsigned worker, rs_error *error)
{
    const sweeping *self = context;
    rs_series *series = self->series;
    if (task == RS_SERIES_POINTS)
        return predict(self, series->swept == RS_SWEPT_LATENCY ? 0 : INFINITY, &series->best, error);
    return predict(self, series->points[task].figure, &series->points[task].predicted, error);
}

static bool find_threshold(const sweeping *self, rs_error *error)
{
    rs_series *series = self->series;
    size_t first = 0;
    while (first < RS_SERIES_POINTS && rs_series_slowdown(series, first) < RS_SUFFERING)
        first++;
    series->threshold = NAN;
    if (first == 0 || first == RS_SERIES_POINTS)
        return true;
    double good = series->points[first - 1].figure;
    double bad = series->points[first].figure;
    for (int step = 0; step < REFINEMENTS; step++) {
        rs_time predicted;
        if (!predict(self, sqrt(good * bad), &predicted, error))
            return false;
        *((double)predicted < (1 + RS_SUFFERING) * (double)series->best ? &good : &bad) = sqrt(good * bad);
    }
    series->threshold = sqrt(good * bad);
    return true;
}

static const char *blindness_of(const rs_series *series, const rs_script *script)
{
    rs_script_facts facts = rs_script_facts_of(script);
    if (rs_series_slowdown(series, RS_SERIES_POINTS - 1) >= RS_SUFFERING)
        return NULL;
    if (!facts.communicates)
        return "it has no message or collective to time anew";
    if (facts.kept_share > RS_MAX(facts.modelled_share, NOTABLE_SHARE))
        return "most of its communication is in calls that are not modelled";
    if (series->swept == RS_SWEPT_BANDWIDTH && !facts.has_sizes)
        return "none of its messages and collectives has a size";
    return series->swept == RS_SWEPT_BANDWIDTH && facts.lacks_sizes ? "it has no message sizes" : NULL;
}

/* To nine digits, so that a power of ten is printed as one. */
static double tidied(double figure)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.9g", figure);
    return strtod(digits, NULL);
}

bool rs_series_run(rs_series *series, const rs_script *script, const rs_question *question, unsigned threads,
                   rs_error *error)
{
    double first = series->points[0].figure;
    double ratio = series->points[RS_SERIES_POINTS - 1].figure / first;
    for (size_t point = 1; point + 1 < RS_SERIES_POINTS; point++)
        series->points[point].figure = tidied(first * pow(ratio, (double)point / (RS_SERIES_POINTS - 1)));
    sweeping self = {series, script, question};
    rs_progress_stage(question->progress, "replaying", 1, RS_SERIES_POINTS + 1 + REFINEMENTS);
    if (!rs_parallel_run(&(rs_parallel){threads, RS_SERIES_POINTS + 1, predict_point, &self, question->progress},
                         error))
        return false;
    series->blindness = blindness_of(series, script);
    return find_threshold(&self, error);
}
