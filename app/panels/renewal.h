/* Moves a desk on to a later state of its recording, with no frame that lacks an answer. An understudy, which is the
 * desk as it will be, asks the new source all that is in sight. Only when it has its answers does it take over. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

typedef struct rs_renewal rs_renewal;

/* A later state of the same run, with as many ranks. */
typedef struct rs_sequel {
    rs_source *source;
    rs_window bounds;
    rs_live_phase phase;
    rs_caveat caveat;
} rs_sequel;

/* The study is the desk's, and always has its present source and bounds. */
rs_renewal *rs_renewal_create(rs_study *study, rs_desk *desk);

/* Call after the desk is destroyed. */
void rs_renewal_destroy(rs_renewal **renewal);

/* Call just before that. */
void rs_renewal_stop(rs_renewal *renewal);

/* Only while none is pending. It takes over the source. */
void rs_renewal_offer(rs_renewal *renewal, rs_sequel sequel);

/* Call once a frame, after the lining and outside a pass. True if the desk has moved on. While it is `gripped` by the
 * mouse, it does not. */
bool rs_renewal_advance(rs_renewal *renewal, bool gripped, rs_time clock);

/* Whose stages are to be built in this frame, and not drawn; or null. */
rs_desk *rs_renewal_understudy(rs_renewal *renewal);

/* Call in every pass, outside an area. Accepts null. */
void rs_renewal_rehearse_panels(rs_renewal *renewal, rs_ui *ui);

/* Call whenever a frame of the desk's asker has begun. The calls that a growing run is in are no hangs. */
void rs_renewal_hide_hangs(const rs_desk *desk);
