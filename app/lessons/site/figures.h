/* The pictures, videos and sounds of a step. Each function writes their files, and then the elements that show them. */
#pragma once

#include "app/lessons/site/chapter.h"
#include "app/lessons/site/targets.h"

/* Fails where nothing can be drawn. */
bool rs_figures_check(const rs_study *study, rs_error *error);

/* The step's scene, in both themes and for wide and narrow screens. */
bool rs_figures_write_picture(const rs_site_step *step, rs_target_kind targets, rs_error *error);

/* A picture of each chart that the step opens. */
bool rs_figures_write_charts(const rs_site_step *step, rs_error *error);

/* In both themes. */
bool rs_figures_write_film(const rs_site_step *step, rs_error *error);

/* The visible time, in a loop. */
bool rs_figures_write_sound(const rs_site_step *step, rs_error *error);

/* The run above the fixed one, on one scale of time; and the sound of each, at one speed. */
bool rs_figures_write_both_pictures(const rs_site_step *step, rs_error *error);
bool rs_figures_write_both_sounds(const rs_site_step *step, rs_error *error);
