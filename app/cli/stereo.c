#include "app/cli/stereo.h"

#include <math.h>
#include <string.h>

static const double USUAL_PER_CENT = 3;

static const char *const names[RS_STEREO_MODES] = {
    [RS_STEREO_SIDE_BY_SIDE] = "side-by-side",
    [RS_STEREO_SQUEEZED] = "squeezed",
    [RS_STEREO_ANAGLYPH] = "anaglyph",
};

const rs_option rs_stereo_options[] = {
    {"stereo", 0, "side-by-side|squeezed|anaglyph",
     "a picture for each eye: beside each other, the same at half width\n"
     "for a 3D television, or in red and cyan"},
    {"eye-distance", 0, "PERCENT", "of the distance to the scene, up to 20 (default 3); below 0 the eyes are swapped"},
    {0},
};

const char *rs_stereo_name(rs_stereo_mode mode)
{
    return names[mode];
}

bool rs_stereo_read(rs_stereo *stereo, const rs_arguments *arguments, rs_error *error)
{
    const char *name = rs_arguments_text(arguments, "stereo");
    *stereo = (rs_stereo){0};
    if (!name)
        return !rs_arguments_has(arguments, "eye-distance") ||
               rs_fail_usage(error, "--eye-distance needs two eyes. Add --stereo side-by-side or --stereo anaglyph");
    for (rs_stereo_mode mode = RS_STEREO_SIDE_BY_SIDE; mode < RS_STEREO_MODES; mode++)
        stereo->mode = strcmp(name, names[mode]) == 0 ? mode : stereo->mode;
    double per_cent = USUAL_PER_CENT;
    double most = roundf(100 * RS_WIDEST_EYES);
    bool read = rs_arguments_number(arguments, "eye-distance", -most, most, &per_cent, error);
    stereo->eye_distance = (float)per_cent / 100;
    return read;
}
