/* Failures of the environment or of the input. A bug asserts instead, and bad trace data is counted as a problem.
 *
 * A function that can fail takes an rs_error last, and returns false or null after filling it. The message is one
 * sentence or two for the user: the file, the cause and the remedy. */
#pragma once

#include <stdbool.h>

typedef enum rs_error_kind {
    RS_ERROR_NONE,
    RS_ERROR_FAILED,
    RS_ERROR_USAGE,        /* the command line is wrong */
    RS_ERROR_CANCELLED,    /* the caller asked for the work to stop */
    RS_ERROR_DAMAGED,      /* a cache failed its check, and can be rebuilt */
    RS_ERROR_UNCONFIRMED,  /* the work is long, and the user has not agreed to it */
    RS_ERROR_DISCONNECTED, /* from the machine that has the trace */
} rs_error_kind;

typedef struct rs_error {
    rs_error_kind kind;
    char message[1024];
} rs_error;

#define RS_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void rs_error_set(rs_error *error, rs_error_kind kind, const char *format, ...) RS_PRINTF(3);

/* Appends ": " and the description of errno. */
void rs_error_set_errno(rs_error *error, const char *format, ...) RS_PRINTF(2);

static inline bool rs_failed(void)
{
    return false;
}

/* Each is false, for `return rs_fail(error, ...)`. They are macros so that static analysis sees that. */
#define rs_fail(error, ...) (rs_error_set(error, RS_ERROR_FAILED, __VA_ARGS__), rs_failed())
#define rs_fail_usage(error, ...) (rs_error_set(error, RS_ERROR_USAGE, __VA_ARGS__), rs_failed())
#define rs_fail_errno(error, ...) (rs_error_set_errno(error, __VA_ARGS__), rs_failed())
#define rs_fail_cancelled(error) (rs_error_set(error, RS_ERROR_CANCELLED, "cancelled"), rs_failed())
