#include "capture/visits.h"

#include "capture/settings.h"
#include "capture/totals.h"

enum { FIRST_FRAMES = 64, DEEPEST_TRACED = 4096 };

static bool make_room(rs_thread *thread)
{
    if (thread->depth < thread->frame_capacity)
        return true;
    uint32_t capacity = RS_MAX(2 * thread->frame_capacity, FIRST_FRAMES);
    rs_frame *frames = rs_caller_allocate(&thread->caller, thread->frames, capacity * sizeof *frames);
    if (frames) {
        thread->frames = frames;
        thread->frame_capacity = capacity;
    }
    return frames;
}

/* A routine is too frequent once it has taken under a second to use up the calls that it was last given. */
static void look_at_rate(rs_thread *thread, rs_name *name)
{
    uint64_t limit = name->kind == RS_LOG_ROUTINE_NAME ? rs_wishes.routine_limit : 0;
    uint64_t now_ns = limit ? rs_nanoseconds(CLOCK_MONOTONIC) : 0;
    name->too_frequent = name->looked_ns > 0 && now_ns - name->looked_ns < RS_SECOND;
    name->looked_ns = now_ns;
    if (name->too_frequent)
        RS_PEN_NUMBERS(rs_thread_pen(thread), RS_LOG_DROPPED, name->number);
    else
        name->calls_left = limit ? (uint32_t)RS_MIN(limit, UINT32_MAX) : UINT32_MAX;
}

static rs_keeping choose_keeping(rs_thread *thread, rs_name *name, uint32_t depth)
{
    if (thread->mode == RS_MODE_IDLE || thread->mode == RS_MODE_OFF || name->ignored)
        return RS_KEPT_NOT;
    if (!name->key || (!name->number && thread->mode == RS_MODE_TRACING)) {
        uint64_t began = thread->caller.pen.now;
        (thread->mode == RS_MODE_TRACING ? rs_name_bind : rs_name_describe)(thread, name);
        rs_thread_own_up(thread, began);
    }
    if (name->ignored)
        return RS_KEPT_NOT;
    if (thread->mode == RS_MODE_TOTALS || name->too_frequent || depth >= DEEPEST_TRACED)
        return RS_KEPT_COUNTED;
    if (name->calls_left == 0)
        look_at_rate(thread, name);
    return name->too_frequent ? RS_KEPT_COUNTED : RS_KEPT_TRACED;
}

static void begin(rs_thread *thread, uint32_t depth, rs_name *name, uint32_t site, bool tallied)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_keeping keeping = choose_keeping(thread, name, depth);
    uint64_t host = pen->muted ? RS_LOG_GAP_HOST : depth > 0 ? thread->frames[depth - 1].host : RS_LOG_NO_HOST;
    thread->frames[depth] =
        (rs_frame){name, pen->now, 0, keeping == RS_KEPT_TRACED ? name->key : host, keeping, tallied};
    name->open_count += keeping == RS_KEPT_COUNTED;
    if (keeping != RS_KEPT_TRACED)
        return;
    name->calls_left--;
    RS_PEN_WRITE(pen, rs_log_encode_visit, RS_LOG_OPEN, pen->now, name->number, site);
}

/* The time of a visit that is not kept belongs to its caller, but for that of its own callees. */
static void end(rs_thread *thread, uint32_t depth, bool goes_on)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_frame *frame = &thread->frames[depth];
    if (frame->keeping == RS_KEPT_TRACED)
        RS_PEN_WRITE(pen, rs_log_encode_mark, RS_LOG_CLOSE, pen->now);
    else if (frame->keeping == RS_KEPT_COUNTED)
        rs_totals_add(thread, frame->name,
                      (rs_visit_time){frame->host, frame->entered, frame->nested, --frame->name->open_count > 0,
                                      goes_on || frame->tallied});
    if (depth > 0)
        frame[-1].nested += frame->keeping == RS_KEPT_NOT ? frame->nested : pen->now - frame->entered;
    frame->tallied |= frame->keeping == RS_KEPT_TRACED || (frame->keeping == RS_KEPT_COUNTED && !goes_on);
    frame->keeping = RS_KEPT_NOT;
}

void rs_visit_open_slowly(rs_thread *thread, rs_name *name, uint32_t site)
{
    if (make_room(thread))
        begin(thread, thread->depth++, name, site, false);
}

void rs_visit_close_slowly(rs_thread *thread, uint32_t kind, uint64_t place)
{
    uint32_t depth = thread->depth;
    while (depth > 0 &&
           (thread->frames[depth - 1].name->place != place || thread->frames[depth - 1].name->kind != kind))
        depth--;
    if (depth == 0)
        return;
    /* A region may end in another routine than it began in, or overlap another region: those stay open. */
    uint32_t kept = depth - 1;
    uint32_t count = thread->depth;
    for (uint32_t inner = count; inner-- > kept;)
        end(thread, inner, inner >= depth && kind == RS_LOG_REGION_NAME);
    thread->depth = kept;
    for (uint32_t inner = depth; inner < count; inner++)
        if (kind == RS_LOG_REGION_NAME || thread->frames[inner].name->kind == RS_LOG_REGION_NAME)
            begin(thread, thread->depth++, thread->frames[inner].name, 0, thread->frames[inner].tallied);
}

void rs_visits_suspend(rs_thread *thread, bool keeps_traced)
{
    for (uint32_t depth = thread->depth; depth-- > 0;)
        if (!keeps_traced || thread->frames[depth].keeping != RS_KEPT_TRACED)
            end(thread, depth, false);
}

void rs_visits_end(rs_thread *thread)
{
    rs_visits_suspend(thread, false);
    thread->depth = 0;
}

void rs_visits_resume(rs_thread *thread)
{
    for (uint32_t depth = 0; depth < thread->depth; depth++)
        if (thread->frames[depth].keeping != RS_KEPT_TRACED)
            begin(thread, depth, thread->frames[depth].name, 0, thread->frames[depth].tallied);
}

void rs_visits_forget(rs_thread *thread)
{
    for (uint32_t depth = 0; depth < thread->depth; depth++)
        thread->frames[depth].keeping = RS_KEPT_NOT;
}
