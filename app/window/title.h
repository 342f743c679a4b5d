/* The window's title, which tells windows apart in a task bar and says their state to a screen reader. */
#pragma once

#include "app/lobby/lobby.h"
#include "app/panels/desk.h"
#include "app/window/display.h"

void rs_title_show_lobby(rs_display *display, const rs_lobby *lobby);
void rs_title_show_opening(rs_display *display, const char *name, bool waiting);

/* "run.rks · Terrain · 1.20 s to 1.45 s · ranks 0 to 15 · paused at 1.3000 s · Rankscape". A recording that is
 * followed has its state after the name: "run.rks · live · ..." */
void rs_title_show(rs_display *display, const rs_desk *desk);
