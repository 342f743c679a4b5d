/* A stay in a headset, beside the window: the desk's 3D scene in the room, two panels, and the hands that work them.
 * In a build without OpenXR there never is one, and only rs_visit_create exists. */
#pragma once

#include "app/panels/desk.h"
#include "app/window/display.h"

typedef struct rs_visit rs_visit;

/* Null if there is no headset to use, which it then says in one line. */
rs_visit *rs_visit_create(rs_desk *desk, rs_display *display);
void rs_visit_destroy(rs_visit **visit);

/* Waits for the headset's next frame, if it has frames. False if it is gone for good, which it then says.
 * Where it leaves the desk `mirroring`, call the next three in their order. */
bool rs_visit_begin_frame(rs_visit *visit, rs_desk *desk);

/* Does what the hands do. True if that begins a new undo step. */
bool rs_visit_heed(rs_visit *visit, rs_desk *desk);
const rs_graph *rs_visit_build(rs_visit *visit, rs_desk *desk, const rs_glows *glows);
void rs_visit_show(rs_visit *visit, rs_desk *desk, const rs_graph *graph);

/* Into a box of the window's pixels, with the words of a tour below. */
void rs_visit_mirror(rs_visit *visit, const rs_desk *desk, rs_box box, rs_screen screen);

/* True if beginning a frame waits for the headset, so that nothing else should. */
bool rs_visit_is_paced(const rs_visit *visit);

/* Tells the terminal and the window's bottom bar that the window is all there is. The reason is a clause. */
void rs_visit_tell_absence(rs_desk *desk, const char *reason);
