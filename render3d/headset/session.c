/* The life of the runtime's instance and session. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "render3d/headset/parts.h"

static const rs_time LONGEST_FAREWELL = 2 * RS_SECOND;
static const rs_time FAREWELL_POLL = 5 * RS_MILLISECOND;

/* Metres. A runtime that knows no floor puts its origin at the head. */
static const float USUAL_EYE_HEIGHT = 1.6F;

enum { MOST_CHOICES = 16 };

bool rs_headset_check(rs_headset *headset, XrResult result, const char *task)
{
    rs_error *failure = &headset->failure;
    if (!rs_headset_is_well(headset))
        return false;
    if (result == XR_SESSION_LOSS_PENDING || result == XR_ERROR_SESSION_LOST)
        return rs_fail(failure, "the headset was lost");
    if (result == XR_ERROR_INSTANCE_LOST)
        return rs_fail(failure, "the OpenXR runtime was lost");
    if (XR_SUCCEEDED(result))
        return true;
    char name[XR_MAX_RESULT_STRING_SIZE];
    if (!headset->instance || XR_FAILED(xrResultToString(headset->instance, result, name)))
        snprintf(name, sizeof name, "error %d", result);
    return rs_fail(failure, "the OpenXR runtime could not %s (%s)", task, name);
}

static bool make_instance(rs_headset *headset)
{
    /* Without a runtime the loader would write a dozen lines. */
    setenv("XR_LOADER_DEBUG", "none", false);
    const char *const extensions[] = {XR_KHR_OPENGL_ENABLE_EXTENSION_NAME};
    XrInstanceCreateInfo info = {
        XR_TYPE_INSTANCE_CREATE_INFO,
        .applicationInfo = {.applicationName = "Rankscape", .apiVersion = XR_MAKE_VERSION(1, 0, 0)},
        .enabledExtensionCount = RS_COUNT(extensions),
        .enabledExtensionNames = extensions,
    };
    XrResult result = xrCreateInstance(&info, &headset->instance);
    if (XR_FAILED(result))
        headset->instance = XR_NULL_HANDLE;
    if (result == XR_ERROR_EXTENSION_NOT_PRESENT)
        return rs_fail(&headset->failure, "the OpenXR runtime does not work with OpenGL");
    if (result == XR_ERROR_RUNTIME_UNAVAILABLE || result == XR_ERROR_RUNTIME_FAILURE ||
        result == XR_ERROR_INSTANCE_LOST)
        return rs_fail(&headset->failure, "no OpenXR runtime answers");
    return rs_headset_check(headset, result, "start");
}

static bool find_system(rs_headset *headset)
{
    XrSystemGetInfo info = {XR_TYPE_SYSTEM_GET_INFO, .formFactor = XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
    XrResult result = xrGetSystem(headset->instance, &info, &headset->system);
    if (result == XR_ERROR_FORM_FACTOR_UNAVAILABLE || result == XR_ERROR_FORM_FACTOR_UNSUPPORTED)
        return rs_fail(&headset->failure, "no headset is connected");
    return rs_headset_check(headset, result, "find the headset");
}

static bool learn_views(rs_headset *headset)
{
    const XrViewConfigurationType stereo = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO;
    XrViewConfigurationView views[RS_SIDES] = {{XR_TYPE_VIEW_CONFIGURATION_VIEW}, {XR_TYPE_VIEW_CONFIGURATION_VIEW}};
    XrEnvironmentBlendMode modes[MOST_CHOICES];
    uint32_t count = 0;
    if (!RS_XR(headset,
               xrEnumerateViewConfigurationViews(headset->instance, headset->system, stereo, RS_SIDES, &count, views),
               "describe two eyes") ||
        !RS_XR(
            headset,
            xrEnumerateEnvironmentBlendModes(headset->instance, headset->system, stereo, MOST_CHOICES, &count, modes),
            "describe its display"))
        return false;
    headset->blending = count > 0 ? modes[0] : XR_ENVIRONMENT_BLEND_MODE_OPAQUE;
    headset->width = RS_MAX(RS_MIN(views[RS_LEFT].recommendedImageRectWidth, views[RS_RIGHT].maxImageRectWidth), 1);
    headset->height = RS_MAX(RS_MIN(views[RS_LEFT].recommendedImageRectHeight, views[RS_RIGHT].maxImageRectHeight), 1);
    return true;
}

static bool check_opengl(rs_headset *headset)
{
    PFN_xrVoidFunction found = NULL;
    XrGraphicsRequirementsOpenGLKHR needs = {XR_TYPE_GRAPHICS_REQUIREMENTS_OPENGL_KHR};
    if (!RS_XR(headset, xrGetInstanceProcAddr(headset->instance, "xrGetOpenGLGraphicsRequirementsKHR", &found),
               "work with OpenGL") ||
        !RS_XR(headset, ((PFN_xrGetOpenGLGraphicsRequirementsKHR)found)(headset->instance, headset->system, &needs),
               "work with OpenGL"))
        return false;
    int major = XR_VERSION_MAJOR(needs.minApiVersionSupported);
    int minor = XR_VERSION_MINOR(needs.minApiVersionSupported);
    return epoxy_gl_version() >= 10 * major + minor ||
           rs_fail(&headset->failure, "the OpenXR runtime needs OpenGL %d.%d, which the graphics driver lacks", major,
                   minor);
}

static bool describe_context(rs_headset *headset)
{
    XrGraphicsBindingOpenGLXlibKHR *binding = &headset->binding;
    *binding = (XrGraphicsBindingOpenGLXlibKHR){XR_TYPE_GRAPHICS_BINDING_OPENGL_XLIB_KHR,
                                                .glxContext = glXGetCurrentContext()};
    if (!binding->glxContext)
        return rs_fail(&headset->failure, "a headset needs an X11 window, which this is not");
    binding->xDisplay = glXGetCurrentDisplay();
    binding->glxDrawable = glXGetCurrentDrawable();
    int wanted[] = {GLX_FBCONFIG_ID, 0, None};
    int screen = 0;
    int count = 0;
    int visual = 0;
    glXQueryContext(binding->xDisplay, binding->glxContext, GLX_FBCONFIG_ID, &wanted[1]);
    glXQueryContext(binding->xDisplay, binding->glxContext, GLX_SCREEN, &screen);
    GLXFBConfig *configs = glXChooseFBConfig(binding->xDisplay, screen, wanted, &count);
    if (count > 0) {
        binding->glxFBConfig = configs[0];
        glXGetFBConfigAttrib(binding->xDisplay, configs[0], GLX_VISUAL_ID, &visual);
        binding->visualid = (uint32_t)visual;
    }
    XFree(configs);
    return count > 0 || rs_fail(&headset->failure, "the window's OpenGL context cannot be shared with a headset");
}

void rs_headset_restore_context(const rs_headset *headset)
{
    const XrGraphicsBindingOpenGLXlibKHR *binding = &headset->binding;
    if (binding->glxContext &&
        (glXGetCurrentContext() != binding->glxContext || glXGetCurrentDrawable() != binding->glxDrawable))
        glXMakeCurrent(binding->xDisplay, binding->glxDrawable, binding->glxContext);
}

static bool make_session(rs_headset *headset)
{
    XrSessionCreateInfo info = {XR_TYPE_SESSION_CREATE_INFO, &headset->binding, .systemId = headset->system};
    XrSession session = XR_NULL_HANDLE;
    if (RS_XR(headset, xrCreateSession(headset->instance, &info, &session), "begin a session"))
        headset->session = session;
    rs_headset_restore_context(headset);
    return headset->session;
}

static bool make_spaces(rs_headset *headset)
{
    XrReferenceSpaceType types[MOST_CHOICES];
    uint32_t count = 0;
    if (!RS_XR(headset, xrEnumerateReferenceSpaces(headset->session, MOST_CHOICES, &count, types), "list its spaces"))
        return false;
    headset->room_type = XR_REFERENCE_SPACE_TYPE_LOCAL;
    for (uint32_t index = 0; index < count; index++)
        if (types[index] == XR_REFERENCE_SPACE_TYPE_STAGE)
            headset->room_type = types[index];
    XrReferenceSpaceCreateInfo head = {XR_TYPE_REFERENCE_SPACE_CREATE_INFO,
                                       .referenceSpaceType = XR_REFERENCE_SPACE_TYPE_VIEW,
                                       .poseInReferenceSpace.orientation.w = 1};
    XrReferenceSpaceCreateInfo room = head;
    room.referenceSpaceType = headset->room_type;
    room.poseInReferenceSpace.position.y = headset->room_type == XR_REFERENCE_SPACE_TYPE_LOCAL ? -USUAL_EYE_HEIGHT : 0;
    return RS_XR(headset, xrCreateReferenceSpace(headset->session, &room, &headset->room), "find the room") &&
           RS_XR(headset, xrCreateReferenceSpace(headset->session, &head, &headset->head), "find the head");
}

rs_headset *rs_headset_open(rs_error *error)
{
    rs_headset *headset = RS_NEW(rs_headset, 1);
    if (make_instance(headset) && find_system(headset) && learn_views(headset) && check_opengl(headset) &&
        describe_context(headset) && make_session(headset) && make_spaces(headset) && rs_headset_make_chains(headset) &&
        rs_headset_make_controls(headset))
        return headset;
    *error = headset->failure;
    rs_headset_destroy(&headset);
    return NULL;
}

static void change_state(rs_headset *headset, XrSessionState state)
{
    if (state == XR_SESSION_STATE_READY) {
        XrSessionBeginInfo info = {XR_TYPE_SESSION_BEGIN_INFO,
                                   .primaryViewConfigurationType = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO};
        headset->running = RS_XR(headset, xrBeginSession(headset->session, &info), "run the session");
    } else if (state == XR_SESSION_STATE_STOPPING) {
        headset->running = false;
        rs_headset_check(headset, xrEndSession(headset->session), "stop the session");
    } else if (state == XR_SESSION_STATE_LOSS_PENDING) {
        rs_headset_check(headset, XR_ERROR_SESSION_LOST, "");
    } else if (state == XR_SESSION_STATE_EXITING) {
        rs_error_set(&headset->failure, RS_ERROR_CANCELLED, "the headset's session was ended");
    }
}

static void heed_event(rs_headset *headset, const XrEventDataBuffer *event)
{
    if (event->type == XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING) {
        rs_headset_check(headset, XR_ERROR_INSTANCE_LOST, "");
    } else if (event->type == XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED) {
        XrEventDataSessionStateChanged change;
        memcpy(&change, event, sizeof change);
        change_state(headset, change.state);
    } else if (event->type == XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING) {
        XrEventDataReferenceSpaceChangePending change;
        memcpy(&change, event, sizeof change);
        headset->recentring = true;
        headset->recentred_at = change.changeTime;
    }
}

void rs_headset_heed_events(rs_headset *headset)
{
    while (rs_headset_is_well(headset)) {
        XrEventDataBuffer event = {XR_TYPE_EVENT_DATA_BUFFER};
        XrResult result = xrPollEvent(headset->instance, &event);
        if (result == XR_EVENT_UNAVAILABLE || !rs_headset_check(headset, result, "tell its news"))
            return;
        heed_event(headset, &event);
    }
}

/* A session stops only while its frames go on. */
static void take_leave(rs_headset *headset)
{
    rs_headset_end_blank(headset);
    rs_headset_heed_events(headset);
    if (!headset->running || !RS_XR(headset, xrRequestExitSession(headset->session), "end the session"))
        return;
    rs_time deadline = rs_clock_now() + LONGEST_FAREWELL;
    while (rs_headset_is_well(headset) && rs_clock_now() < deadline) {
        rs_error why = {0};
        if (rs_headset_begin_frame(headset, &(rs_wearer){0}, &why) == RS_HEADSET_IDLE)
            rs_clock_sleep(FAREWELL_POLL);
        rs_headset_end_blank(headset);
    }
}

void rs_headset_destroy(rs_headset **headset)
{
    rs_headset *self = *headset;
    if (!self)
        return;
    if (self->session) {
        take_leave(self);
        rs_headset_release_chains(self);
        xrDestroySession(self->session);
    }
    if (self->instance)
        xrDestroyInstance(self->instance);
    rs_headset_restore_context(self);
    free(self);
    *headset = NULL;
}
