/* Messages for the user, on standard error. */
#pragma once

#include "base/error.h"

/* One line, after the program's name. Text from a trace or a path in it cannot steer the terminal. */
void rs_say(const char *format, ...) RS_PRINTF(1);
