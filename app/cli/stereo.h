/* The options of `view` and `render` for 3D screens and glasses. */
#pragma once

#include "app/cli/arguments.h"
#include "render3d/stereo.h"

extern const rs_option rs_stereo_options[];

/* As a share; --eye-distance is in per cent. */
#define RS_WIDEST_EYES 0.2F

bool rs_stereo_read(rs_stereo *stereo, const rs_arguments *arguments, rs_error *error);

/* As --stereo takes it. */
const char *rs_stereo_name(rs_stereo_mode mode);
