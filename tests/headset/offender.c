/* offender RULE: an OpenXR client that breaks that rule and then leaves. With "none", it stays until it is sent away.
 *
 * Each eye is one colour: as red as the right trigger is pulled, green if that counts as a press, and half blue.
 * A quad, white above and black below, floats one metre ahead of the right hand. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <epoxy/gl.h>
#include <epoxy/glx.h>

#define XR_USE_GRAPHICS_API_OPENGL
#define XR_USE_PLATFORM_XLIB
#include <openxr/openxr.h>
#include <openxr/openxr_platform.h>

enum { SIDE = 64, MOST_IMAGES = 8, FRAMES_OF_AN_OFFENCE = 3, IDLE_US = 5000 };
enum { PULL, PRESS, AIM, ACTIONS };

#define STEREO XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO
#define POSE_VALID (XR_SPACE_LOCATION_ORIENTATION_VALID_BIT | XR_SPACE_LOCATION_POSITION_VALID_BIT)
#define VIEWS_VALID (XR_VIEW_STATE_ORIENTATION_VALID_BIT | XR_VIEW_STATE_POSITION_VALID_BIT)

typedef struct client {
    const char *rule;
    XrGraphicsBindingOpenGLXlibKHR glx;
    XrInstance instance;
    XrSession session;
    XrSpace local, ahead;
    XrActionSet set;
    XrAction actions[ACTIONS];
    XrSwapchain swapchain; /* the eyes side by side, and the quad above the left one */
    XrSwapchainImageOpenGLKHR images[MOST_IMAGES];
    bool running, finished;
    int frames;
} client;

/* Returns from the caller on failure, and prints the result for the test to read. */
#define TRY(call)                  \
    do {                           \
        XrResult tried = (call);   \
        if (XR_FAILED(tried)) {    \
            printf("%d\n", tried); \
            return false;          \
        }                          \
    } while (0)

/* The loader of version 1.0.20 never frees its record of an instance. It is C++, and the runtime, which must not
 * leak, is not. */
const char *__lsan_default_suppressions(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return "leak:^operator new";
}

static bool breaks(const client *self, const char *rule)
{
    return strcmp(self->rule, rule) == 0;
}

static bool open_graphics(XrGraphicsBindingOpenGLXlibKHR *glx)
{
    Display *display = XOpenDisplay(NULL);
    if (!display)
        return false;
    int count = 0, visual = 0;
    const int wishes[] = {GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT | GLX_PBUFFER_BIT, None};
    GLXFBConfig *configurations = glXChooseFBConfig(display, DefaultScreen(display), wishes, &count);
    if (!count)
        return false;
    GLXFBConfig chosen = configurations[0];
    XFree(configurations);
    glXGetFBConfigAttrib(display, chosen, GLX_VISUAL_ID, &visual);
    *glx = (XrGraphicsBindingOpenGLXlibKHR){
        .type = XR_TYPE_GRAPHICS_BINDING_OPENGL_XLIB_KHR,
        .xDisplay = display,
        .visualid = (uint32_t)visual,
        .glxFBConfig = chosen,
        .glxDrawable = glXCreatePbuffer(display, chosen, (int[]){GLX_PBUFFER_WIDTH, 1, GLX_PBUFFER_HEIGHT, 1, None}),
        .glxContext = glXCreateNewContext(display, chosen, GLX_RGBA_TYPE, NULL, True),
    };
    return glXMakeCurrent(display, glx->glxDrawable, glx->glxContext);
}

/* The display stays open: closing it unloads Mesa's driver, whose few lasting bytes then look like a leak. */
static void close_graphics(const XrGraphicsBindingOpenGLXlibKHR *glx)
{
    glXMakeCurrent(glx->xDisplay, None, NULL);
    glXDestroyContext(glx->xDisplay, glx->glxContext);
    glXDestroyPbuffer(glx->xDisplay, glx->glxDrawable);
}

static bool open_session(client *self)
{
    XrInstanceCreateInfo instance = {XR_TYPE_INSTANCE_CREATE_INFO, .enabledExtensionCount = 1,
                                     .enabledExtensionNames = (const char *[]){XR_KHR_OPENGL_ENABLE_EXTENSION_NAME},
                                     .applicationInfo = {"offender", .apiVersion = XR_MAKE_VERSION(1, 0, 0)}};
    TRY(xrCreateInstance(&instance, &self->instance));
    XrSystemGetInfo wanted = {XR_TYPE_SYSTEM_GET_INFO, .formFactor = XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
    XrSystemId system;
    TRY(xrGetSystem(self->instance, &wanted, &system));

    PFN_xrVoidFunction ask;
    XrGraphicsRequirementsOpenGLKHR requirements = {XR_TYPE_GRAPHICS_REQUIREMENTS_OPENGL_KHR};
    TRY(xrGetInstanceProcAddr(self->instance, "xrGetOpenGLGraphicsRequirementsKHR", &ask));
    if (!breaks(self, "requirements"))
        TRY(((PFN_xrGetOpenGLGraphicsRequirementsKHR)ask)(self->instance, system, &requirements));

    XrGraphicsBindingOpenGLXlibKHR glx = self->glx;
    if (breaks(self, "visual"))
        glx.visualid = 0;
    XrSessionCreateInfo session = {XR_TYPE_SESSION_CREATE_INFO, &glx, .systemId = system};
    if (breaks(self, "structure-type"))
        session.type = XR_TYPE_SESSION_BEGIN_INFO;
    TRY(xrCreateSession(self->instance, &session, &self->session));
    XrReferenceSpaceCreateInfo local = {XR_TYPE_REFERENCE_SPACE_CREATE_INFO, NULL, XR_REFERENCE_SPACE_TYPE_LOCAL,
                                        .poseInReferenceSpace.orientation.w = 1};
    TRY(xrCreateReferenceSpace(self->session, &local, &self->local));
    return true;
}

static bool open_swapchain(client *self)
{
    XrSwapchainCreateInfo info = {.type = XR_TYPE_SWAPCHAIN_CREATE_INFO,
                                  .usageFlags = XR_SWAPCHAIN_USAGE_TRANSFER_DST_BIT,
                                  .format = GL_SRGB8_ALPHA8,
                                  .width = 2 * SIDE,
                                  .height = 2 * SIDE};
    info.sampleCount = info.faceCount = info.arraySize = info.mipCount = 1;
    TRY(xrCreateSwapchain(self->session, &info, &self->swapchain));
    for (size_t i = 0; i < MOST_IMAGES; i++)
        self->images[i].type = XR_TYPE_SWAPCHAIN_IMAGE_OPENGL_KHR;
    uint32_t count;
    TRY(xrEnumerateSwapchainImages(self->swapchain, MOST_IMAGES, &count, (XrSwapchainImageBaseHeader *)self->images));
    return true;
}

static bool open_actions(client *self)
{
    static const XrActionCreateInfo actions[ACTIONS] = {
        {XR_TYPE_ACTION_CREATE_INFO, NULL, "pull", XR_ACTION_TYPE_FLOAT_INPUT, .localizedActionName = "Pull"},
        {XR_TYPE_ACTION_CREATE_INFO, NULL, "press", XR_ACTION_TYPE_BOOLEAN_INPUT, .localizedActionName = "Press"},
        {XR_TYPE_ACTION_CREATE_INFO, NULL, "aim", XR_ACTION_TYPE_POSE_INPUT, .localizedActionName = "Aim"},
    };
    const char *inputs[ACTIONS] = {"/user/hand/right/input/trigger/value", "/user/hand/right/input/trigger",
                                   "/user/hand/right/input/aim/pose"};
    if (breaks(self, "binding"))
        inputs[PRESS] = "/user/hand/left/input/a/click";
    XrActionSetCreateInfo set = {XR_TYPE_ACTION_SET_CREATE_INFO, NULL, "all", "All"};
    if (breaks(self, "name"))
        set.actionSetName[0] = 'A';
    TRY(xrCreateActionSet(self->instance, &set, &self->set));

    XrActionSuggestedBinding bindings[ACTIONS];
    for (size_t i = 0; i < ACTIONS; i++) {
        TRY(xrCreateAction(self->set, &actions[i], &self->actions[i]));
        bindings[i].action = self->actions[i];
        TRY(xrStringToPath(self->instance, inputs[i], &bindings[i].binding));
    }
    XrInteractionProfileSuggestedBinding suggested = {XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING,
                                                      .countSuggestedBindings = ACTIONS, .suggestedBindings = bindings};
    TRY(xrStringToPath(self->instance, "/interaction_profiles/oculus/touch_controller", &suggested.interactionProfile));
    TRY(xrSuggestInteractionProfileBindings(self->instance, &suggested));

    XrActionSpaceCreateInfo ahead = {XR_TYPE_ACTION_SPACE_CREATE_INFO, .action = self->actions[AIM],
                                     .poseInActionSpace = {.orientation.w = 1, .position.z = -1}};
    TRY(xrCreateActionSpace(self->session, &ahead, &self->ahead));
    XrSessionActionSetsAttachInfo attach = {XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO, NULL, 1, &self->set};
    if (!breaks(self, "attach"))
        TRY(xrAttachSessionActionSets(self->session, &attach));
    return true;
}

static void fill(GLuint texture, int bottom, int width, int height, const float color[3])
{
    glClearTexSubImage(texture, 0, 0, bottom, 0, width, height, 1, GL_RGB, GL_FLOAT, color);
}

static bool paint(client *self)
{
    XrActionsSyncInfo sync = {XR_TYPE_ACTIONS_SYNC_INFO, NULL, 1, &(XrActiveActionSet){self->set}};
    TRY(xrSyncActions(self->session, &sync));
    XrActionStateGetInfo which = {XR_TYPE_ACTION_STATE_GET_INFO, .action = self->actions[PULL]};
    XrActionStateFloat pull = {XR_TYPE_ACTION_STATE_FLOAT};
    TRY(xrGetActionStateFloat(self->session, &which, &pull));
    if (!breaks(self, "action-type"))
        which.action = self->actions[PRESS];
    XrActionStateBoolean press = {XR_TYPE_ACTION_STATE_BOOLEAN};
    TRY(xrGetActionStateBoolean(self->session, &which, &press));

    uint32_t index;
    XrSwapchainImageWaitInfo wait = {XR_TYPE_SWAPCHAIN_IMAGE_WAIT_INFO, .timeout = XR_INFINITE_DURATION};
    TRY(xrAcquireSwapchainImage(self->swapchain, NULL, &index));
    if (!breaks(self, "image-wait"))
        TRY(xrWaitSwapchainImage(self->swapchain, &wait));
    GLuint texture = self->images[index].image;
    fill(texture, 0, 2 * SIDE, SIDE, (float[]){pull.currentState, (float)press.currentState, 0.5f});
    fill(texture, SIDE, SIDE, SIDE / 2, (float[]){0, 0, 0});
    fill(texture, SIDE + SIDE / 2, SIDE, SIDE / 2, (float[]){1, 1, 1});
    if (!breaks(self, "release"))
        TRY(xrReleaseSwapchainImage(self->swapchain, NULL));
    return true;
}

static bool end_with_layers(client *self, XrFrameEndInfo end)
{
    XrViewLocateInfo when = {XR_TYPE_VIEW_LOCATE_INFO, NULL, STEREO, end.displayTime, self->local};
    XrViewState state = {XR_TYPE_VIEW_STATE};
    XrView views[2] = {{XR_TYPE_VIEW}, {XR_TYPE_VIEW}};
    XrSpaceLocation ahead = {XR_TYPE_SPACE_LOCATION};
    uint32_t count;
    TRY(xrLocateViews(self->session, &when, &state, 2, &count, views));
    TRY(xrLocateSpace(self->ahead, self->local, end.displayTime, &ahead));

    XrCompositionLayerProjectionView eyes[2];
    for (int eye = 0; eye < 2; eye++) {
        XrRect2Di part = {{eye * SIDE + breaks(self, "rectangle"), 0}, {SIDE, SIDE}};
        eyes[eye] = (XrCompositionLayerProjectionView){
            XR_TYPE_COMPOSITION_LAYER_PROJECTION_VIEW, .pose = views[breaks(self, "pose") ? 0 : eye].pose,
            .fov = views[breaks(self, "field") ? 0 : eye].fov, .subImage = {self->swapchain, part}};
    }
    XrCompositionLayerProjection projection = {XR_TYPE_COMPOSITION_LAYER_PROJECTION, .space = self->local,
                                               .viewCount = 2, .views = eyes};
    XrCompositionLayerQuad quad = {XR_TYPE_COMPOSITION_LAYER_QUAD, .space = self->local, .pose = ahead.pose,
                                   .subImage = {self->swapchain, {{0, SIDE}, {SIDE, SIDE}}}, .size = {0.5f, 0.5f}};
    const XrCompositionLayerBaseHeader *layers[] = {(void *)&projection, (void *)&quad};
    end.layers = layers;
    if ((state.viewStateFlags & VIEWS_VALID) == VIEWS_VALID)
        end.layerCount = (ahead.locationFlags & POSE_VALID) == POSE_VALID || breaks(self, "untracked") ? 2 : 1;
    TRY(xrEndFrame(self->session, &end));
    return true;
}

static bool show_frame(client *self)
{
    XrFrameState frame = {XR_TYPE_FRAME_STATE};
    TRY(xrWaitFrame(self->session, NULL, &frame));
    if (!breaks(self, "frame-order"))
        TRY(xrBeginFrame(self->session, NULL));
    XrFrameEndInfo end = {XR_TYPE_FRAME_END_INFO, NULL, frame.predictedDisplayTime + breaks(self, "time"),
                          XR_ENVIRONMENT_BLEND_MODE_OPAQUE};
    if (frame.shouldRender || breaks(self, "should-render"))
        return paint(self) && end_with_layers(self, end);
    if (!breaks(self, "discard"))
        TRY(xrEndFrame(self->session, &end));
    return true;
}

static bool heed_state(client *self, XrSessionState state)
{
    if (state == (breaks(self, "early-begin") ? XR_SESSION_STATE_IDLE : XR_SESSION_STATE_READY)) {
        TRY(xrBeginSession(self->session, &(XrSessionBeginInfo){XR_TYPE_SESSION_BEGIN_INFO, NULL, STEREO}));
        self->running = true;
    } else if (state == (breaks(self, "early-end") ? XR_SESSION_STATE_FOCUSED : XR_SESSION_STATE_STOPPING)) {
        TRY(xrEndSession(self->session));
        self->running = false;
    }
    self->finished |= state == XR_SESSION_STATE_EXITING || state == XR_SESSION_STATE_LOSS_PENDING;
    return true;
}

static bool take_turn(client *self)
{
    XrEventDataBuffer event = {XR_TYPE_EVENT_DATA_BUFFER};
    XrResult polled = xrPollEvent(self->instance, &event);
    TRY(polled);
    if (polled == XR_SUCCESS) {
        self->finished |= event.type == XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING;
        XrEventDataSessionStateChanged change;
        memcpy(&change, &event, sizeof change);
        return event.type != XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED || heed_state(self, change.state);
    }
    if (!self->running) {
        usleep(IDLE_US);
        return true;
    }
    if (!show_frame(self))
        return false;
    if (breaks(self, "none") || breaks(self, "loss") || ++self->frames != FRAMES_OF_AN_OFFENCE)
        return true;
    self->finished = breaks(self, "destroy");
    if (!self->finished)
        TRY(xrRequestExitSession(self->session));
    return true;
}

int main(int count, char **words)
{
    client self = {.rule = count == 2 ? words[1] : NULL};
    if (!self.rule || !open_graphics(&self.glx)) {
        fprintf(stderr, "usage: offender RULE, on an X display with OpenGL\n");
        return 2;
    }
    bool well = open_session(&self) && open_swapchain(&self) && open_actions(&self);
    while (well && !self.finished)
        well = take_turn(&self);
    if (self.session && breaks(&self, "loss"))
        xrRequestExitSession(self.session);
    if (self.session)
        xrDestroySession(self.session);
    if (self.instance)
        xrDestroyInstance(self.instance);
    close_graphics(&self.glx);
    return well ? EXIT_SUCCESS : EXIT_FAILURE;
}
