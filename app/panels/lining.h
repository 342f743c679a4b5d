/* How the desk's ranks follow the view's order and filter. The time, the selection, the sound, the bookmarks and undo
 * all outlast a change. */
#pragma once

#include "app/panels/lineups.h"

struct rs_desk;

typedef struct rs_lining {
    rs_lineups *lineups;
    uint32_t listed; /* how many ranks the command line chose */
    bool wants_menu;
    bool waiting; /* the desk's ranks are not yet those that the view calls for */
    bool placed;  /* and `placement` has positions and a selection that are meant for those */
    rs_view placement;
    rs_error failure; /* of the last change, which was taken back */
} rs_lining;

/* Call once a frame, outside a pass of the panels. It may replace the desk's ranks, its asker and its stages. */
void rs_desk_advance_lining(struct rs_desk *desk);

/* Call after setting a view whose positions are meant for its own order and filter, as undo does. Without this, the
 * ranks that are in sight stay so. */
void rs_desk_keep_positions(struct rs_desk *desk);
