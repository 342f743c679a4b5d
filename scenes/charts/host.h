/* What the stage needs to know of a chart besides its methods. */
#pragma once

#include "scenes/scene.h"

/* `state` is that of rs_chart_host. */
rs_figures rs_chart_figures(const void *state);
