/* What include/rankscape.h and the Fortran module call. */
#include <math.h>

#include "capture/counters.h"
#include "capture/include/rankscape.h"
#include "capture/process.h"
#include "capture/visits.h"

RS_EXPORT void rankscape_event_v1(int kind, const char *text, size_t length, double value);

static void mark(rs_pen *pen, const char *text, size_t length)
{
    char name[RS_MARKER_NAME_LIMIT + 1];
    *(char *)mempcpy(name, text, strnlen(text, RS_MIN(length, RS_MARKER_NAME_LIMIT))) = '\0';
    RS_PEN_WRITE(pen, rs_log_encode_marker, pen->now, name);
}

static void take(rs_thread *thread, int kind, const char *text, size_t length, double value)
{
    bool traces = rs_thread_step(thread) == RS_MODE_TRACING;
    bool is_region = kind == RANKSCAPE_BEGIN_ || kind == RANKSCAPE_END_;
    rs_name *name = NULL;
    if (is_region || (kind == RANKSCAPE_COUNT_ && traces && isfinite(value)))
        name = rs_name_of_text(thread, is_region ? RS_LOG_REGION_NAME : RS_LOG_LEVEL_NAME, text, length);
    if (name && is_region && traces && thread->counters)
        rs_counters_sample(thread);
    if (name && kind == RANKSCAPE_BEGIN_)
        rs_visit_open(thread, name);
    else if (name && kind == RANKSCAPE_END_)
        rs_visit_close(thread, RS_LOG_REGION_NAME, name->place);
    else if (name)
        rs_counter_set(thread, name, value);
    else if (kind == RANKSCAPE_MARK_ && traces)
        mark(rs_thread_pen(thread), text, length);
}

void rankscape_event_v1(int kind, const char *text, size_t length, double value)
{
    rs_thread *thread = text ? rs_thread_claim() : NULL;
    if (!thread)
        return;
    take(thread, kind, text, length, value);
    rs_thread_release();
}
