/* Metrics that the user has bound to what a spatial scene shows, in place of the scene's own choice. */
#pragma once

#include "base/text.h"
#include "reduce/query/query.h"

typedef enum rs_channel {
    RS_CHANNEL_HEIGHT,
    RS_CHANNEL_COLOR,
    RS_CHANNEL_X,
    RS_CHANNEL_Z,
    RS_CHANNEL_COUNT
} rs_channel;

/* As options and files name it: "height", "color", "x-axis", "z-axis". */
const char *rs_channel_name(rs_channel channel);

/* What a chart with the colour channel shows while nothing is bound to it. */
#define RS_USUAL_CHART_METRIC "waiting"

typedef struct rs_binding {
    const char *name; /* as rs_metric_resolve reads it */
    rs_metric metric;
} rs_binding;

/* It lives in the arena, which must outlive every view that holds it and every asker that was asked for it. */
const rs_binding *rs_binding_create(const char *name, rs_arena *arena, rs_error *error);

/* Either may be null. */
bool rs_binding_equal(const rs_binding *one, const rs_binding *other);

/* The query for the metric's values in the cells of a grid's query. `bounds` are the view's. */
rs_query rs_binding_query(const rs_binding *binding, rs_query grid, rs_window bounds);

/* A value with its unit: "31%", "1.2 ms", "4.5 MiB/s". */
rs_label rs_label_metric(const rs_metric_scale *scale, double value);

/* From 0 at the scale's low end to 1 at its high end, and no further. NAN stays. */
float rs_metric_share(const rs_metric_scale *scale, double value);
