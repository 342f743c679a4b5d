/* The window around the viewer. It opens traces in place of the one that is shown, runs the lobby, and carries the
 * user's habits from one trace to the next and into the settings file. */
#pragma once

#include "app/lobby/lobby.h"
#include "app/panels/desk.h"
#include "app/window/dossier.h"
#include "app/window/keeper.h"

typedef struct rs_porter {
    rs_display *display;
    rs_ui ui;
    const rs_arguments *arguments; /* of the command line. The first trace that opens gets them all */
    rs_keeper keeper;
    rs_habits habits; /* as the last desk left them */
    rs_lobby lobby;
    rs_dossier *shown; /* may be null */
    rs_dossier *next;  /* is open, and takes its place; may be null */
    rs_error told;     /* the keeper's trouble, once the desk has it as a notice */
    rs_error notice;   /* of any kind, for the desk */
} rs_porter;

/* Takes over the dossier. If its trace opens, it is the next. */
bool rs_porter_load(rs_porter *porter, rs_dossier *dossier, rs_error *error);

/* The same for the traces that are shown. If they do not open, the lobby has the reason. */
bool rs_porter_open_again(rs_porter *porter);

/* Shows the lobby until there is a next trace, or the user goes back or closes the window. */
bool rs_porter_run_lobby(rs_porter *porter, rs_error *error);

/* Call when a frame is drawn, before it is presented. */
void rs_porter_see_frame(rs_porter *porter, rs_desk *desk);

/* Call after a frame. It may run the lobby. The viewer must end if it fails, or once there is a next trace. */
bool rs_porter_serve(rs_porter *porter, rs_desk *desk, rs_error *error);

/* Saves what is not yet saved. With a null desk that is the window's size and the lobby's theme. */
void rs_porter_remember(rs_porter *porter, const rs_desk *desk);
