/* Finds the mistakes in a lesson that show only beside its traces. Each fails with the file and the line. */
#pragma once

#include "app/lessons/answers.h"

/* Every step is about times and ranks that the run has, and every question shows its answer. */
bool rs_lesson_fits(const rs_lesson *lesson, const rs_study *study, const rs_answer_key *key, rs_error *error);

/* The fixed run is the better one. */
bool rs_lesson_gains(const rs_lesson *lesson, const rs_study *before, const rs_study *after, rs_error *error);
