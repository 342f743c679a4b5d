/* The option --tour of `view` and `render`. */
#pragma once

#include "app/cli/study.h"
#include "scenes/tour/file.h"

extern const rs_option rs_touring_options[];

typedef struct rs_touring {
    bool wanted;
    rs_settings file; /* has no sections if the tour is to be made from the findings */
    rs_arena bindings;
} rs_touring;

/* Reads the file, if one is named, and finds its mistakes, which takes no trace. Release it either way. */
bool rs_touring_read(rs_touring *touring, const rs_arguments *arguments, rs_error *error);

/* Fills an empty tour with at least one stop. Without a file it waits for the findings; `progress` may be null.
 * `first` is the view that the other options made, at the speed for listening. The touring must outlive the tour's
 * views and every asker that saw one. Release the tour either way. */
bool rs_touring_make(rs_touring *touring, const rs_study *study, const rs_view *first, rs_progress *progress,
                     rs_tour *tour, rs_error *error);

void rs_touring_release(rs_touring *touring);
