/* From a pick to what the trace says of it. */
#pragma once

#include "scenes/naming.h"
#include "scenes/scene.h"

/* The stretch of time that the thing takes up. False until the asker knows, and if nothing is there. */
bool rs_pick_extent(const rs_stage_parameters *trace, const rs_pick *pick, rs_pick_role role, rs_window *extent);

uint32_t rs_pick_region(const rs_stage_parameters *trace, const rs_pick *pick, rs_pick_role role);

rs_description rs_pick_describe(const rs_stage_parameters *trace, const rs_view *view, const rs_pick *pick,
                                rs_pick_role role);

/* Adds a line to what describes the pick. The texts may be any bytes. */
void rs_pick_note(rs_pick *pick, const char *name, const char *value);
