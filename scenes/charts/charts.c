#include "scenes/charts/chart.h"
#include "scenes/charts/draft.h"
#include "scenes/pair.h"

extern const rs_scene rs_chart_functions;
extern const rs_scene rs_chart_ranks;
extern const rs_scene rs_chart_call_tree;
extern const rs_scene rs_chart_flame;
extern const rs_scene rs_chart_efficiency;
extern const rs_scene rs_chart_activity;
extern const rs_scene rs_chart_counters;
extern const rs_scene rs_chart_heat_map;
extern const rs_scene rs_chart_matrix;
extern const rs_scene rs_chart_collectives;
extern const rs_scene rs_chart_histogram;

const rs_scene *const rs_charts[] = {
    &rs_chart_functions,   &rs_chart_ranks,
    &rs_chart_call_tree,   &rs_chart_flame,
    &rs_chart_efficiency,  &rs_chart_activity,
    &rs_chart_counters,    &rs_chart_heat_map,
    &rs_chart_matrix,      &rs_chart_collectives,
    &rs_chart_histogram,   &rs_chart_pipeline,
    &rs_chart_differences, NULL,
};

_Static_assert(RS_COUNT(rs_charts) <= RS_CHART_LIMIT + 1, "the board keeps the options of each");
