/* The `render` command that draws a view, for a shell. */
#pragma once

#include "app/cli/study.h"
#include "scenes/scene.h"
#include "scenes/tour/spelling.h"

/* The study was opened with `arguments`, and the view's positions are those of `ranks`. The view's scene may be a
 * chart, and `second` may be null. The line is printable whatever the names in it are. Release with free(). */
char *rs_render_line(const rs_study *study, const rs_study *second, const rs_arguments *arguments, const rs_view *view,
                     const rs_rank_set *ranks);

/* Another command on the study's trace, quoted in the same way. */
char *rs_command_line(const char *command, const rs_study *study, const rs_spelling *options);
