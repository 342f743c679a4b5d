/* Judges a student's own run against a lesson, and prints what remains to be done. */
#pragma once

#include "app/cli/arguments.h"
#include "app/lessons/lesson.h"

/* Of the arguments it reads --json and --before. `fixed` is whether the run ends, and the lesson's flaw is gone from
 * it. */
bool rs_judgement_print(rs_lesson *lesson, const char *path, const rs_arguments *arguments, bool *fixed,
                        rs_error *error);
