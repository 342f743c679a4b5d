/* The options that lay a second run against the first. */
#pragma once

#include "app/cli/study.h"
#include "scenes/view.h"

extern const rs_option rs_pairing_options[];

/* Finds the mistakes that show without the traces. */
bool rs_pairing_check(const rs_arguments *arguments, bool paired, rs_error *error);

/* Aligns the runs as --align says, or else where their studies start, and then reads the sight of a paired staging. */
bool rs_pairing_apply(rs_view *view, const rs_study *first, const rs_study *second, const rs_arguments *arguments,
                      rs_error *error);
