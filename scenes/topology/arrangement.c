#include "scenes/topology/arrangement.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FARTHEST_LAYER = 1 << 24 };

static const char *const axis_names[RS_SLICE_AXES] = {"auto", "x", "y", "z", "none"};

const char *rs_placing_name(rs_placing placing)
{
    static const char *const names[RS_PLACINGS] = {"auto", "grid", "node", "graph"};
    return names[placing];
}

rs_label rs_slice_name(rs_slice slice)
{
    rs_label name;
    if (slice.fixed)
        snprintf(name.text, sizeof name.text, "%s=%d", axis_names[slice.axis], slice.layer);
    else if (slice.layer != 0)
        snprintf(name.text, sizeof name.text, "%s%+d", axis_names[slice.axis], slice.layer);
    else
        snprintf(name.text, sizeof name.text, "%s", axis_names[slice.axis]);
    return name;
}

bool rs_placing_read(rs_placing *placing, const char *text, rs_error *error)
{
    for (rs_placing known = 0; known < RS_PLACINGS; known++) {
        if (strcmp(text, rs_placing_name(known)) == 0) {
            *placing = known;
            return true;
        }
    }
    return rs_fail_usage(error, "there is no layout '%s'. Choose auto, grid, node or graph", text);
}

/* What follows the axis: nothing, "=3" or "+2". */
static bool read_layer(rs_slice *slice, const char *text)
{
    if (!*text)
        return true;
    slice->fixed = *text == '=';
    char *end;
    long layer = strtol(text + slice->fixed, &end, 10);
    slice->layer = (int32_t)layer;
    return slice->axis != RS_SLICE_NONE && strchr("=+-", *text) && !*end && isdigit((unsigned char)end[-1]) &&
           layer >= -FARTHEST_LAYER && layer <= FARTHEST_LAYER;
}

bool rs_slice_read(rs_slice *slice, const char *text, rs_error *error)
{
    for (rs_slice_axis axis = 0; axis < RS_SLICE_AXES; axis++) {
        size_t length = strlen(axis_names[axis]);
        rs_slice read = {axis};
        if (strncmp(text, axis_names[axis], length) == 0 && read_layer(&read, text + length)) {
            *slice = read;
            return true;
        }
    }
    return rs_fail_usage(error, "there is no slice '%s'. Choose auto, none, x, y, z, or a layer such as z=3", text);
}

void rs_arrangement_step_layout(rs_arrangement *arrangement)
{
    arrangement->layout = (arrangement->layout + 1) % RS_PLACINGS;
}

void rs_arrangement_step_slice_axis(rs_arrangement *arrangement)
{
    arrangement->slice = (rs_slice){(arrangement->slice.axis + 1) % RS_SLICE_AXES};
}

void rs_arrangement_move_slice(rs_arrangement *arrangement, int32_t layers)
{
    rs_slice *slice = &arrangement->slice;
    if (slice->axis == RS_SLICE_NONE)
        *slice = (rs_slice){RS_SLICE_AUTO};
    else
        slice->layer = (int32_t)(((int64_t)slice->layer + layers) % FARTHEST_LAYER);
}

bool rs_arrangement_equal(const rs_arrangement *one, const rs_arrangement *other)
{
    return one->layout == other->layout && one->stacked == other->stacked && one->slice.axis == other->slice.axis &&
           one->slice.fixed == other->slice.fixed && one->slice.layer == other->slice.layer;
}
