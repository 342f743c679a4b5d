/* The bookmarks of one trace. Every change is saved at once, and is made to the file as it then is, so windows on one
 * trace add to each other's work. */
#pragma once

#include "scenes/tour/file.h"

typedef struct rs_shelf {
    char *path;
    rs_tour_ground ground;
    rs_tour marks;                  /* those that can be read, in the file's order */
    RS_ARRAY(const char *) sources; /* the text of each, by which it is found again */
    rs_error trouble;               /* the file's first mistake, or why the last change failed */
    char *deleted;                  /* the text of the last that was, or null */
    uint64_t stamp;
} rs_shelf;

/* What the ground points to must outlive the shelf. Nothing is written before the first change. */
void rs_shelf_open(rs_shelf *shelf, const char *trace_path, const rs_tour_ground *ground);
void rs_shelf_release(rs_shelf *shelf);

/* Reads the file again if it has changed. */
void rs_shelf_refresh(rs_shelf *shelf);

/* These are true if the change is saved; otherwise `trouble` says why not. A new bookmark comes last. */
bool rs_shelf_add(rs_shelf *shelf, const rs_view *view);
bool rs_shelf_swap(rs_shelf *shelf, size_t one, size_t other);
bool rs_shelf_delete(rs_shelf *shelf, size_t mark);
bool rs_shelf_restore(rs_shelf *shelf);

/* The caption may be any bytes. If another window has changed or deleted the bookmark, this one is added anew. */
bool rs_shelf_caption(rs_shelf *shelf, size_t mark, const char *caption);
