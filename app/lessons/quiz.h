/* A lesson about a simulated run whose flaw, if it has one, is chosen by chance. */
#pragma once

#include "app/lessons/lesson.h"

/* The same seed gives the same run. */
rs_lesson *rs_quiz_create(uint64_t seed, rs_error *error);
