/* The window, as commands open it. */
#pragma once

#include "app/cli/arguments.h"

/* Those that suit a lesson too, such as --size and --mute; and the rest. */
extern const rs_option rs_classroom_options[];
extern const rs_option rs_window_options[];

typedef struct rs_window_request {
    const char *path;              /* null for the start screen */
    const char *second_path;       /* of a run to compare with; may be null */
    const rs_arguments *arguments; /* any of rs_window_options and rs_study_options, or none */
    const char *scene;             /* unless the arguments name one; null for the first */
    bool playing;                  /* play in a loop as soon as the trace is open */
    struct rs_lesson *lesson;      /* in place of a path; may be null. It is taken over, even by a failure */
} rs_window_request;

/* Shows traces until the user closes the window. A wrong option or path fails before a window opens.
 * Call it on the main thread. */
bool rs_window_run(const rs_window_request *request, rs_error *error);

/* True if a window can be opened here. It prints nothing. */
bool rs_window_possible(void);
