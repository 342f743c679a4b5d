#include "tests/headset/runtime.h"

const char *state_name(XrSessionState state)
{
    static const char *const words[] = {
        [XR_SESSION_STATE_UNKNOWN] = "unknown",   [XR_SESSION_STATE_IDLE] = "idle",
        [XR_SESSION_STATE_READY] = "ready",       [XR_SESSION_STATE_SYNCHRONIZED] = "synchronized",
        [XR_SESSION_STATE_VISIBLE] = "visible",   [XR_SESSION_STATE_FOCUSED] = "focused",
        [XR_SESSION_STATE_STOPPING] = "stopping", [XR_SESSION_STATE_LOSS_PENDING] = "loss-pending",
        [XR_SESSION_STATE_EXITING] = "exiting",
    };
    return words[state];
}

void session_enter(XrSession session, XrSessionState state)
{
    session->state = state;
    event_queue(session->object.instance,
                (event){.state = {XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED, NULL, session, state, now()}});
}

static XrSessionState next_state(XrSession session, XrSessionState wanted)
{
    bool leaving = wanted == XR_SESSION_STATE_IDLE || wanted == XR_SESSION_STATE_EXITING;
    switch (session->state) {
    case XR_SESSION_STATE_IDLE:
        return leaving ? wanted : XR_SESSION_STATE_READY;
    case XR_SESSION_STATE_READY:
        if (session->running && (session->has_ended_frame || leaving))
            return XR_SESSION_STATE_SYNCHRONIZED;
        return session->state;
    case XR_SESSION_STATE_SYNCHRONIZED:
        return leaving ? XR_SESSION_STATE_STOPPING : RS_MIN(wanted, XR_SESSION_STATE_VISIBLE);
    case XR_SESSION_STATE_VISIBLE:
        return leaving ? XR_SESSION_STATE_SYNCHRONIZED : wanted;
    case XR_SESSION_STATE_FOCUSED:
        return wanted == XR_SESSION_STATE_FOCUSED ? wanted : XR_SESSION_STATE_VISIBLE;
    case XR_SESSION_STATE_STOPPING:
        return session->running ? session->state : XR_SESSION_STATE_IDLE;
    default:
        return session->state;
    }
}

void session_advance(XrSession session)
{
    XrSessionState next;
    while ((next = next_state(session, session->object.instance->world.wanted_state)) != session->state)
        session_enter(session, next);
}

XrResult session_success(XrSession session)
{
    return session->loss == LOSS_PENDING ? XR_SESSION_LOSS_PENDING : XR_SUCCESS;
}

XrResult session_check_context(XrSession session)
{
    if (glXGetCurrentContext() != session->context)
        return FAULT(XR_ERROR_RUNTIME_FAILURE, "the session's OpenGL context is not current");
    return XR_SUCCESS;
}

static XrResult check_binding(const XrGraphicsBindingOpenGLXlibKHR *glx)
{
    const XrResult invalid = XR_ERROR_GRAPHICS_DEVICE_INVALID;
    if (!glx || glx->type != XR_TYPE_GRAPHICS_BINDING_OPENGL_XLIB_KHR)
        return FAULT(invalid, "the session has no GLX binding");
    if (!glx->xDisplay || !glx->visualid || !glx->glxFBConfig || !glx->glxDrawable || !glx->glxContext)
        return FAULT(invalid, "the GLX binding is incomplete");
    if (glx->glxContext != glXGetCurrentContext() || glx->xDisplay != glXGetCurrentDisplay())
        return FAULT(invalid, "the GLX binding's context is not current");

    int of_context = 0, of_binding = 0, visual = 0;
    glXQueryContext(glx->xDisplay, glx->glxContext, GLX_FBCONFIG_ID, &of_context);
    glXGetFBConfigAttrib(glx->xDisplay, glx->glxFBConfig, GLX_FBCONFIG_ID, &of_binding);
    glXGetFBConfigAttrib(glx->xDisplay, glx->glxFBConfig, GLX_VISUAL_ID, &visual);
    if (of_context != of_binding || (uint32_t)visual != glx->visualid)
        return FAULT(invalid, "the GLX binding's configuration or visual is not that of its context");
    return XR_SUCCESS;
}

XrResult xrCreateSession(XrInstance instance, const XrSessionCreateInfo *info, XrSession *made)
{
    USE(instance, INSTANCE);
    TRY(system_check(instance, info->systemId));
    if (!instance->knows_requirements)
        return FAULT(XR_ERROR_GRAPHICS_REQUIREMENTS_CALL_MISSING, "the graphics requirements were not asked for");
    if (instance->session)
        return FAULT(XR_ERROR_LIMIT_REACHED, "a second session was asked for beside the first");
    const XrGraphicsBindingOpenGLXlibKHR *glx = info->next;
    TRY(check_binding(glx));

    XrSession session = object_create(&instance->object, SESSION, sizeof(struct XrSession_T));
    session->object.session = session;
    session->context = glx->glxContext;
    instance->session = *made = session;
    log_event("\"event\":\"create-session\"");
    session_enter(session, XR_SESSION_STATE_IDLE);
    session_advance(session);
    return XR_SUCCESS;
}

static void drop_session_events(XrInstance instance)
{
    size_t kept = 0;
    for (size_t i = 0; i < instance->event_count; i++) {
        if (instance->events[i].header.type == XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING)
            instance->events[kept++] = instance->events[i];
    }
    instance->event_count = kept;
}

void session_destroy(XrSession session)
{
    XrInstance instance = session->object.instance;
    if (session->running && !session->loss && !instance->loss)
        log_fault("the session was destroyed while it was running");
    for (object *each = instance->object.next; each; each = each->next) {
        if (each->session != session || each->destroyed)
            continue;
        if (each->kind == SWAPCHAIN)
            swapchain_destroy((XrSwapchain)each);
        each->destroyed = true;
    }
    drop_session_events(instance);
    instance->session = NULL;
    instance->world.wanted_state = XR_SESSION_STATE_FOCUSED;
    log_event("\"event\":\"destroy-session\"");
}

XrResult xrDestroySession(XrSession session)
{
    CHECK(session, SESSION);
    session_destroy(session);
    return XR_SUCCESS;
}

/* Beginning and ending go by the state that the application was told: one that guesses would only be lucky. */
XrResult xrBeginSession(XrSession session, const XrSessionBeginInfo *info)
{
    USE(session, SESSION);
    if (session->running)
        return FAULT(XR_ERROR_SESSION_RUNNING, "xrBeginSession was called on a running session");
    if (session->told_state != XR_SESSION_STATE_READY)
        return FAULT(XR_ERROR_SESSION_NOT_READY, "xrBeginSession was called in the state %s",
                     state_name(session->told_state));
    TRY(stereo_check(info->primaryViewConfigurationType));
    session->running = session->has_run = true;
    session->has_ended_frame = false;
    session->waited = session->begun = (frame){0};
    log_event("\"event\":\"begin\"");
    session_advance(session);
    return session_success(session);
}

XrResult xrEndSession(XrSession session)
{
    USE(session, SESSION);
    if (!session->running)
        return FAULT(XR_ERROR_SESSION_NOT_RUNNING, "xrEndSession was called on a session that is not running");
    if (session->told_state != XR_SESSION_STATE_STOPPING)
        return FAULT(XR_ERROR_SESSION_NOT_STOPPING, "xrEndSession was called in the state %s",
                     state_name(session->told_state));
    session->running = false;
    log_event("\"event\":\"end\"");
    session_advance(session);
    return session_success(session);
}

XrResult xrRequestExitSession(XrSession session)
{
    USE(session, SESSION);
    if (!session->running)
        return FAULT(XR_ERROR_SESSION_NOT_RUNNING, "xrRequestExitSession was called on a session that is not running");
    session->object.instance->world.wanted_state = XR_SESSION_STATE_EXITING;
    log_event("\"event\":\"request-exit\"");
    session_advance(session);
    return session_success(session);
}
