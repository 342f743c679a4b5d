/* A time as users write it: 1.5s, 20ms, 40%, plain seconds, init or finalize. */
#pragma once

#include "base/error.h"
#include "trace/summary.h"

typedef struct rs_moment {
    enum { RS_MOMENT_TIME, RS_MOMENT_SHARE, RS_MOMENT_INIT, RS_MOMENT_FINALIZE } kind;
    long double amount; /* nanoseconds, or a share of the trace */
} rs_moment;

/* For messages. */
#define RS_MOMENT_FORMS "a time such as 1.5s, 20ms, 40%, init or finalize"

bool rs_moment_read(rs_moment *moment, const char *text);

/* The same for the value of an option, whose name is for the message. */
bool rs_moment_parse(rs_moment *moment, const char *option, const char *text, rs_error *error);

/* False if the trace has no such moment. */
bool rs_moment_resolve(const rs_moment *moment, const rs_summary *summary, rs_time *time);
