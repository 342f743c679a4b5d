/* Plays a study on the sound card from its beginning to its end, with no window. */
#pragma once

#include "app/cli/study.h"
#include "app/listening/listening.h"

/* Says what each stream tells, and on a terminal shows how far it is. Returns when the sound has ended. */
bool rs_recital_play(const rs_study *study, const rs_listening *listening, rs_error *error);

/* Finds a missing sound card before a trace is opened, which can take long. */
bool rs_recital_check(rs_error *error);
