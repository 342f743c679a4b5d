/* A step of a lesson as a section of its page: its words, its stage, and what there is to do. */
#pragma once

#include "app/lessons/site/chapter.h"

/* With the files of its media. */
bool rs_site_step_write(FILE *page, rs_chapter *chapter, size_t index, rs_error *error);

/* Its title, or else what kind of step it is. */
const char *rs_site_step_title(const rs_lesson_page *words);
