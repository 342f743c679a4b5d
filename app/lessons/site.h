/* Lessons as static pages, for any browser. */
#pragma once

#include "app/cli/arguments.h"
#include "app/lessons/lesson.h"

/* Writes index.html, and a page with its media for each lesson. `arguments` are those of `learn`. */
bool rs_lesson_site_write(rs_lesson *const *lessons, size_t count, const char *folder, const rs_arguments *arguments,
                          rs_error *error);
