/* A question in a page: its controls, which site.js brings to life, and its hints and answer, which are folded. */
#pragma once

#include "app/lessons/site/chapter.h"
#include "app/lessons/site/targets.h"

rs_target_kind rs_question_targets(const rs_lesson_page *question);

/* A picture cannot be moved, so one that misses the moment that is asked for is widened to the whole run. */
void rs_question_frame(rs_site_step *step);

void rs_question_write(const rs_site_step *step);
