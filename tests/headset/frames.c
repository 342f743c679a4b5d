#include "tests/headset/runtime.h"

#include <errno.h>
#include <time.h>

static XrResult check_running(XrSession session, const char *function)
{
    TRY(object_use(session, SESSION, function));
    if (!session->running)
        return FAULT(XR_ERROR_SESSION_NOT_RUNNING, "%s was called on a session that is not running", function);
    return XR_SUCCESS;
}

static void sleep_until(XrTime time)
{
    struct timespec end = {time / RS_SECOND, time % RS_SECOND};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR)
        continue;
}

XrResult xrWaitFrame(XrSession session, const XrFrameWaitInfo *info, XrFrameState *state)
{
    TRY(check_running(session, __func__));
    if (session->waited.time)
        return FAULT(XR_ERROR_CALL_ORDER_INVALID, "xrWaitFrame would block for ever: the last frame was not begun");

    XrInstance instance = session->object.instance;
    XrDuration period = instance->world.period;
    XrTime called = now();
    session->woken = RS_MAX(session->woken + period, called);
    sleep_until(session->woken);
    instance->last_predicted = RS_MAX(session->woken + period, instance->last_predicted + 1);

    script_take_command(instance);
    USE(session, SESSION);
    bool seen = session->state == XR_SESSION_STATE_VISIBLE || session->state == XR_SESSION_STATE_FOCUSED;
    session->waited = (frame){instance->last_predicted, seen};
    state->predictedDisplayTime = instance->last_predicted;
    state->predictedDisplayPeriod = period;
    state->shouldRender = seen;
    return session_success(session);
}

XrResult xrBeginFrame(XrSession session, const XrFrameBeginInfo *info)
{
    TRY(check_running(session, __func__));
    if (!session->waited.time)
        return FAULT(XR_ERROR_CALL_ORDER_INVALID, "xrBeginFrame was called without xrWaitFrame");
    bool discards = session->begun.time != 0;
    session->begun = session->waited;
    session->waited = (frame){0};
    if (discards)
        log_fault("a frame was discarded: xrBeginFrame was called again without xrEndFrame");
    return discards && !session->loss ? XR_FRAME_DISCARDED : session_success(session);
}

XrResult xrEndFrame(XrSession session, const XrFrameEndInfo *info)
{
    TRY(check_running(session, __func__));
    if (!session->begun.time)
        return FAULT(XR_ERROR_CALL_ORDER_INVALID, "xrEndFrame was called without xrBeginFrame");
    if (info->displayTime <= 0)
        return FAULT(XR_ERROR_TIME_INVALID, "the frame's display time is not a valid time");
    if (info->environmentBlendMode != XR_ENVIRONMENT_BLEND_MODE_OPAQUE)
        return FAULT(XR_ERROR_ENVIRONMENT_BLEND_MODE_UNSUPPORTED, "the frame's blend mode was not on offer");
    TRY(session_check_context(session));
    TRY(layers_check(session, info));
    if (info->displayTime != session->begun.time)
        log_fault("the frame's display time is not the one predicted for it");
    if (info->layerCount && !session->begun.should_render)
        log_fault("the frame has layers although shouldRender was false");

    layers_log(session, info);
    session->begun = (frame){0};
    session->has_ended_frame = true;
    session_advance(session);
    return session_success(session);
}
