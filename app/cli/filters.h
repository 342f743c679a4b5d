/* --filter, for the commands that honour it. */
#pragma once

#include "app/cli/study.h"

extern const rs_option rs_filter_options[];

/* Gathers the terms of every such option, "filter" or "highlight", in the empty `text`. It needs no trace. */
bool rs_filters_read(const rs_arguments *arguments, const char *option, char text[RS_FILTER_SIZE], rs_error *error);

/* Says which terms have no effect on `user`, which honours these RS_FILTER_ subjects. */
void rs_filters_say_unused(const char *text, const char *user, unsigned subjects);

/* Says which of the terms' names and patterns match nothing in the study's trace, with a suggestion. */
void rs_filters_say_unmatched(const rs_study *study, const char *text);
