#include "capture/local.h"

#include "capture/process.h"
#include "capture/visits.h"

rs_thread *rankscape_local_enter(const char *function, rs_origin origin)
{
    rs_thread *thread = rs_thread_claim();
    if (!thread)
        return NULL;
    rs_mode mode = rs_thread_step(thread);
    rs_name *name = mode == RS_MODE_IDLE ? NULL : rs_name_of_text(thread, RS_LOG_LOCAL_CALL_NAME, function, SIZE_MAX);
    const rs_name *site = mode == RS_MODE_TRACING ? rs_site_of(thread, origin, &(bool){false}) : NULL;
    uint32_t depth = thread->depth;
    if (name)
        rs_visit_open_slowly(thread, name, site ? site->number : 0);
    if (thread->depth > depth)
        return thread;
    rs_thread_release();
    return NULL;
}

void rankscape_local_leave(rs_thread *thread)
{
    rs_pen_tick(rs_thread_pen(thread));
    rs_visit_close(thread, RS_LOG_LOCAL_CALL_NAME, thread->frames[thread->depth - 1].name->place);
    rs_thread_release();
}
