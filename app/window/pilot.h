/* Turns the time for which the keys of flight are held into a way to fly, whatever the frame rate. The zero value
 * stands still. */
#pragma once

#include "app/panels/controls.h"
#include "scenes/graph.h"

typedef struct rs_pilot {
    unsigned steering; /* as the last moment left it */
    bool hurried;
    rs_time clock; /* up to which it has flown */
} rs_pilot;

/* What was flown since the last moment, as rs_input has it. */
rs_point rs_pilot_advance(rs_pilot *pilot, const rs_controls *controls);
