/* Tours and bookmarks in the window. */
#pragma once

#include "app/panels/ui.h"
#include "app/tours/projector.h"
#include "app/tours/shelf.h"

struct rs_desk;
struct rs_desk_parameters;

enum { RS_CAPTION_SIZE = 1024 };

typedef struct rs_bookmark_list {
    rs_shelf shelf;
    bool open;
    size_t current; /* that was last added or gone to, if there is one of that number */
    bool unsettled; /* its order and filter have yet to line the ranks up */
    size_t first_row;
    bool follows; /* the current one is to be brought into sight */
    rs_box plate;
    bool editing; /* the caption of the current one */
    char caption[RS_CAPTION_SIZE];
    char notice[sizeof(rs_error){0}.message];
} rs_bookmark_list;

typedef struct rs_showing {
    rs_projector projector;
    bool awaits_findings; /* their tour starts as soon as they are there */
    bool hides_side;      /* the side panel comes back when the tour is left */
    bool hides_charts;    /* and so does `board`, unless charts are open then */
    rs_board board;
} rs_showing;

/* As the desk is made and destroyed. Closing also ends a tour. */
void rs_desk_open_bookmarks(struct rs_desk *desk, const struct rs_desk_parameters *parameters);
void rs_desk_close_bookmarks(struct rs_desk *desk);

/* Plays the tour of a file that rs_tour_check has passed, or with no sections that of the findings. */
void rs_desk_begin_tour(struct rs_desk *desk, const rs_settings *file);

/* Takes over the tour, which has a stop. */
void rs_desk_play_tour(struct rs_desk *desk, rs_tour *tour);
void rs_desk_leave_tour(struct rs_desk *desk);
bool rs_desk_shows_tour(const struct rs_desk *desk);

/* Call once a frame, after the diagnosis has advanced. */
void rs_desk_advance_tour(struct rs_desk *desk);

/* Instead of rs_view_advance. True if a tour or the way to a bookmark has changed what is in sight. */
bool rs_desk_advance_view(struct rs_desk *desk, rs_time elapsed);
rs_narration rs_desk_narration(const struct rs_desk *desk);

/* "2 of 5"; empty without a tour. */
rs_label rs_desk_tour_place(const struct rs_desk *desk);

/* Actions. A step goes to the next stop of a tour, or else to the next bookmark. */
void rs_desk_tour_findings(struct rs_desk *desk, double unused);
void rs_desk_step_bookmark(struct rs_desk *desk, double direction);
void rs_desk_add_bookmark(struct rs_desk *desk, double unused);
void rs_desk_toggle_bookmarks(struct rs_desk *desk, double unused);

/* True if the key is used up. While a caption is edited, the other keys are for its field. */
bool rs_tour_press(struct rs_desk *desk, uint32_t key);
bool rs_bookmarks_press(struct rs_desk *desk, uint32_t key);

/* Call once the ranks have changed and the bookmarks are read again. Only then can one that changes them be placed. */
void rs_bookmarks_settle(struct rs_desk *desk);

size_t rs_bookmarks_count(const struct rs_desk *desk);
void rs_bookmarks_go_to(struct rs_desk *desk, size_t mark);

/* Shows `success` as the desk's notice, or else why the bookmarks were not saved. */
void rs_bookmarks_report(struct rs_desk *desk, bool saved, const char *success);

/* Saves a caption that is being edited. */
void rs_bookmarks_end_editing(struct rs_desk *desk);

/* These float over the main pane, if there is a tour or the list is open. */
void rs_panel_tour(rs_ui *ui, struct rs_desk *desk, rs_box pane);
void rs_panel_bookmarks(rs_ui *ui, struct rs_desk *desk, rs_box pane);
