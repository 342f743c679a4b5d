#include "scenes/scales.h"

static int lowest_first(const void *one, const void *other)
{
    return RS_COMPARE(*(const float *)one, *(const float *)other);
}

void rs_sort_floats(float *values, size_t count)
{
    qsort(values, count, sizeof *values, lowest_first);
}

void rs_legend_add_scale(rs_legend *legend, rs_legend_shape shape, const char *channel, const rs_metric_scale *scale,
                         const char *meaning, rs_color color)
{
    char name[4 * RS_DESCRIPTION_TEXT_SIZE];
    snprintf(name, sizeof name, "%s: %s, %s to %s", channel, scale->title, rs_label_metric(scale, scale->low).text,
             rs_label_metric(scale, scale->high).text);
    rs_legend_add(legend, shape, name, meaning, color, color);
}
