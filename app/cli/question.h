/* The options that make a question for a replay. */
#pragma once

#include "app/cli/arguments.h"
#include "reduce/replay/replay.h"

extern const rs_option rs_question_options[];

typedef struct rs_asked {
    rs_question question;
    rs_machine_file *machine;
    RS_ARRAY(rs_speedup) speedups;
    rs_arena texts;
} rs_asked;

/* Release it after a failure too. */
bool rs_asked_read(rs_asked *asked, const rs_arguments *arguments, rs_error *error);
void rs_asked_release(rs_asked *asked);
