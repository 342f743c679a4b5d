#include "scenes/binding.h"

#include <math.h>
#include <string.h>

#include "scenes/canvas.h"

const char *rs_channel_name(rs_channel channel)
{
    static const char *const names[RS_CHANNEL_COUNT] = {"height", "color", "x-axis", "z-axis"};
    return names[channel];
}

const rs_binding *rs_binding_create(const char *name, rs_arena *arena, rs_error *error)
{
    rs_binding *binding = RS_ARENA_NEW(arena, rs_binding, 1);
    binding->name = rs_arena_text(arena, name, strlen(name));
    return rs_metric_resolve(&binding->metric, name, arena, error) ? binding : NULL;
}

bool rs_binding_equal(const rs_binding *one, const rs_binding *other)
{
    return one && other ? rs_metric_equal(&one->metric, &other->metric) : one == other;
}

rs_query rs_binding_query(const rs_binding *binding, rs_query grid, rs_window bounds)
{
    grid.kind = RS_QUERY_METRIC;
    grid.metric = binding->metric;
    grid.bounds = bounds;
    return grid;
}

/* Without the trailing zero that would make the ticks of one axis look unlike. */
static rs_label label_share(double share)
{
    rs_label label;
    snprintf(label.text, sizeof label.text, "%.3g%%", 100 * share);
    return label;
}

rs_label rs_label_metric(const rs_metric_scale *scale, double value)
{
    static const char *const prefixes[] = {"", " k", " M", " G", " T", " P"};
    if (!isfinite(value))
        return (rs_label){"none"};
    if (scale->type == RS_COLUMN_SHARE)
        return label_share(value);
    if (strcmp(scale->unit, "s") == 0)
        return rs_label_seconds(value);
    size_t prefix = 0;
    if (fabs(value) >= 1e4)
        for (; fabs(value) >= 1e3 && prefix + 1 < RS_COUNT(prefixes); prefix++)
            value /= 1e3;
    char unit[16];
    rs_name_clean(unit, sizeof unit, strcmp(scale->unit, "1/s") == 0 ? "/s" : scale->unit);
    rs_label label;
    snprintf(label.text, sizeof label.text, "%.4g%s%s%s", value, prefixes[prefix],
             *unit && *unit != '/' && !prefix ? " " : "", unit);
    return label;
}

float rs_metric_share(const rs_metric_scale *scale, double value)
{
    return isnan(value) ? NAN : (float)RS_CLAMP((value - scale->low) / (scale->high - scale->low), 0, 1);
}
