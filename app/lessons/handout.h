/* Hands a lesson's program over to the student, with a Makefile. */
#pragma once

#include "app/lessons/lesson.h"

/* It never replaces a file that differs, since that may hold the student's work. It says what to do next. */
bool rs_handout_write(rs_lesson *lesson, const char *folder, bool with_solution, rs_error *error);
