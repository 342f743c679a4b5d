/* Brings what the watch opens to the desk. The zero value follows nothing, and all functions accept it. */
#pragma once

#include "app/panels/renewal.h"
#include "app/window/loader.h"

typedef struct rs_following {
    rs_loading *loaded;
    rs_renewal *renewal;
    rs_edition other_run; /* that has replaced the desk's, if it `begins` */
    uint64_t sources;     /* how often one that is shown has been replaced, a prediction's too */
    RS_ARRAY(rs_node) nodes;
    rs_graph graph;
    rs_error trouble; /* for the desk's notice */
} rs_following;

/* Call for each new desk. It does nothing unless what is loaded has a watch. */
void rs_following_attach(rs_following *following, rs_loading *loaded, rs_desk *desk);

/* Destroys the desk. */
void rs_following_detach(rs_following *following, rs_desk **desk);

/* Call once a frame, after the lining. Once `other_run` begins, the desk must be made anew. */
void rs_following_advance(rs_following *following, rs_desk *desk, const rs_controls *controls);

/* After detaching: makes the other run the one that is loaded. */
void rs_following_change_run(rs_following *following);

/* Gives the first view of another run the scene, camera, looks, charts, filter and order of the last. */
void rs_following_carry_view(rs_view *view, const rs_view *last);

/* The graph to draw, valid until the next call. Its stamps come from the serials of answers, which begin anew with
 * each source, so a renderer would keep pictures of an earlier one. */
const rs_graph *rs_following_restamp(rs_following *following, const rs_graph *graph);

void rs_following_release(rs_following *following);
