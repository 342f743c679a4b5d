/* An OpenXR 1.0 runtime for tests, with a headset that tests/e2e/headset.py moves. It serves one thread.
 *
 * It logs as a fault whatever the application does against the specification, and a few things that the specification
 * only advises against. The latter succeed. Structure types and null pointers are left to the validation layer. */
#pragma once

#include <epoxy/gl.h>
#include <epoxy/glx.h>

#define XR_NO_PROTOTYPES
#define XR_USE_GRAPHICS_API_OPENGL
#define XR_USE_PLATFORM_XLIB
#include <openxr/openxr.h>
#include <openxr/openxr_platform.h>

#include "base/units.h"
#include "tests/headset/pose.h"

#define FUNCTIONS(_)                          \
    _(xrGetInstanceProcAddr)                  \
    _(xrEnumerateInstanceExtensionProperties) \
    _(xrCreateInstance)                       \
    _(xrDestroyInstance)                      \
    _(xrGetInstanceProperties)                \
    _(xrResultToString)                       \
    _(xrStructureTypeToString)                \
    _(xrPollEvent)                            \
    _(xrGetSystem)                            \
    _(xrGetSystemProperties)                  \
    _(xrGetOpenGLGraphicsRequirementsKHR)     \
    _(xrEnumerateViewConfigurations)          \
    _(xrGetViewConfigurationProperties)       \
    _(xrEnumerateViewConfigurationViews)      \
    _(xrEnumerateEnvironmentBlendModes)       \
    _(xrCreateSession)                        \
    _(xrDestroySession)                       \
    _(xrBeginSession)                         \
    _(xrEndSession)                           \
    _(xrRequestExitSession)                   \
    _(xrEnumerateReferenceSpaces)             \
    _(xrCreateReferenceSpace)                 \
    _(xrCreateActionSpace)                    \
    _(xrLocateSpace)                          \
    _(xrDestroySpace)                         \
    _(xrLocateViews)                          \
    _(xrEnumerateSwapchainFormats)            \
    _(xrCreateSwapchain)                      \
    _(xrDestroySwapchain)                     \
    _(xrEnumerateSwapchainImages)             \
    _(xrAcquireSwapchainImage)                \
    _(xrWaitSwapchainImage)                   \
    _(xrReleaseSwapchainImage)                \
    _(xrWaitFrame)                            \
    _(xrBeginFrame)                           \
    _(xrEndFrame)                             \
    _(xrStringToPath)                         \
    _(xrPathToString)                         \
    _(xrCreateActionSet)                      \
    _(xrDestroyActionSet)                     \
    _(xrCreateAction)                         \
    _(xrDestroyAction)                        \
    _(xrSuggestInteractionProfileBindings)    \
    _(xrAttachSessionActionSets)              \
    _(xrGetCurrentInteractionProfile)         \
    _(xrSyncActions)                          \
    _(xrGetActionStateBoolean)                \
    _(xrGetActionStateFloat)                  \
    _(xrGetActionStateVector2f)               \
    _(xrGetActionStatePose)

/* With the types of the official header, so that the compiler checks each definition. */
#define DECLARE(name) __typeof__ (*(PFN_##name)NULL)(name);
FUNCTIONS(DECLARE)
#undef DECLARE

enum {
    EYES = 2,
    HANDS = 2,
    IMAGES = 3,
    SYSTEM_ID = 7,
    MOST_PIXELS_ACROSS = 4096,
    MOST_LAYERS = XR_MIN_COMPOSITION_LAYERS_SUPPORTED,
    MOST_EVENTS = 64,
    MOST_PATHS = 512,
    MOST_BINDINGS = 256,
};

typedef enum kind { INSTANCE = 1, SESSION, SPACE, SWAPCHAIN, ACTION_SET, ACTION } kind;
typedef enum loss { LOSS_NONE, LOSS_PENDING, LOSS_UNREPORTED, LOSS_REPORTED } loss;
typedef enum user { USER_LEFT, USER_RIGHT, USER_HEAD, USER_GAMEPAD, USER_ANY, USER_UNKNOWN } user;

/* What every handle points at. Its memory lasts as long as the instance, so that use after its end can be told. */
typedef struct object {
    kind kind;
    bool destroyed;
    XrInstance instance;
    XrSession session; /* null unless it is a session or belongs to one */
    struct object *next;
} object;

typedef struct tracked {
    XrPosef pose; /* in the stage */
    bool valid;
} tracked;

typedef struct path {
    char text[XR_MAX_PATH_LENGTH];
    float value; /* if it is an input component */
    bool pressed;
} path;

typedef struct binding {
    XrAction action;
    user hand;
    XrPath x, y; /* only a vector has y */
} binding;

typedef union event {
    XrEventDataBaseHeader header;
    XrEventDataSessionStateChanged state;
    XrEventDataInstanceLossPending loss;
    XrEventDataReferenceSpaceChangePending space;
    XrEventDataInteractionProfileChanged profile;
} event;

/* The equipment and its wearer: what the script changes. */
typedef struct world {
    bool present, has_stage, wants_shot;
    uint32_t side;
    XrDuration period;
    const char *profile;
    XrSessionState wanted_state;
    tracked head, hands[HANDS];
    XrPosef local, local_before;
    XrTime recentered;
} world;

struct XrInstance_T {
    object object; /* heads the list of all objects */
    world world;
    loss loss;
    bool has_opengl, has_system, knows_requirements, has_bindings;
    XrSession session;
    XrTime last_predicted;
    event events[MOST_EVENTS];
    path paths[MOST_PATHS];          /* an XrPath is the index plus one */
    binding bindings[MOST_BINDINGS]; /* for the world's profile only */
    size_t event_count, path_count, binding_count;
};

typedef struct frame {
    XrTime time; /* 0 if there is no such frame */
    bool should_render;
} frame;

struct XrSession_T {
    object object;
    loss loss;
    GLXContext context;
    XrSessionState state, told_state;
    bool running, has_run, has_ended_frame, has_attached, has_profile, has_located;
    XrTime woken;
    frame waited, begun;
    XrPosef located[EYES]; /* in the stage */
};

struct XrSpace_T {
    object object;
    XrReferenceSpaceType type;
    XrAction action; /* null for a reference space */
    user user;
    XrPosef offset;
};

struct XrSwapchain_T {
    object object;
    GLuint textures[IMAGES];
    int64_t format;
    int32_t width, height;
    bool is_static;
    uint64_t acquired, waited, released; /* how many images have been */
};

typedef struct names {
    char plain[XR_MAX_ACTION_NAME_SIZE];
    char localized[XR_MAX_LOCALIZED_ACTION_NAME_SIZE];
} names;

struct XrActionSet_T {
    object object;
    names names;
    XrSession attached_to; /* the last one */
    unsigned users;        /* a bit for each that one of its actions names */
};

typedef struct reading {
    bool active, changed;
    XrVector2f value;
    XrTime change_time;
    user hand; /* the first that is bound */
} reading;

struct XrAction_T {
    object object;
    names names;
    XrActionSet set;
    XrActionType type;
    unsigned users;
    reading readings[USER_ANY + 1];
};

/* Returns from the caller on failure. */
#define TRY(call)                \
    do {                         \
        XrResult tried = (call); \
        if (XR_FAILED(tried))    \
            return tried;        \
    } while (0)

/* objects.c */

/* Zeroed but for its `object`, and freed with the instance. */
void *object_create(const object *parent, kind kind, size_t size);
XrResult object_check(const void *handle, kind kind, const char *function);
/* Also fails if its session or instance is lost. */
XrResult object_use(const void *handle, kind kind, const char *function);
#define CHECK(handle, kind) TRY(object_check(handle, kind, __func__))
#define USE(handle, kind) TRY(object_use(handle, kind, __func__))
/* The first half of the two-call idiom. After success, fill the array unless `capacity` is 0. */
XrResult offer(uint32_t needed, uint32_t capacity, uint32_t *count);
/* All of it, for plain elements. */
XrResult offer_copy(const void *from, size_t size, uint32_t needed, uint32_t capacity, uint32_t *count, void *to);
XrTime now(void);

/* log.c */

/* Opens a file in the folder shared with the test. */
int folder_open(const char *name, int flags);
void folder_remove(const char *name);
/* The format gives the members of a JSON object. */
__attribute__((format(printf, 1, 2))) void log_event(const char *format, ...);
__attribute__((format(printf, 1, 2))) void log_fault(const char *format, ...);
#define FAULT(result, ...) (log_fault(__VA_ARGS__), (result))

/* script.c */

world script_first_world(void);
void script_take_command(XrInstance instance);

/* instance.c and system.c */

void event_queue(XrInstance instance, event event);
XrResult system_check(XrInstance instance, XrSystemId system);
XrResult stereo_check(XrViewConfigurationType type);

/* session.c */

const char *state_name(XrSessionState state);
void session_enter(XrSession session, XrSessionState state);
/* Takes the steps toward the wanted state that need nothing more of the application. */
void session_advance(XrSession session);
/* What a call that went well returns. */
XrResult session_success(XrSession session);
XrResult session_check_context(XrSession session);
void session_destroy(XrSession session);

/* spaces.c */

tracked space_in_stage(XrSpace space, XrTime time);
XrFovf eye_fov(size_t eye);

/* swapchains.c */

void swapchain_destroy(XrSwapchain swapchain);
/* Writes the image last released as RGBA, bottom row first. */
void swapchain_save(XrSwapchain swapchain, const char *name);

/* layers.c */

XrResult layers_check(XrSession session, const XrFrameEndInfo *info);
void layers_log(XrSession session, const XrFrameEndInfo *info);

/* paths.c and profiles.c */

bool path_is_name(const char *text, size_t length);
/* XR_NULL_PATH if there is no room. */
XrPath path_intern(XrInstance instance, const char *text);
/* Null if it is not a path of this instance. */
path *path_find(XrInstance instance, XrPath id);
/* USER_ANY for XR_NULL_PATH. Fails unless the path is one of `users`. */
XrResult path_user(XrInstance instance, XrPath id, unsigned users, user *found);
/* USER_UNKNOWN unless the text lies below a hand. Otherwise `rest` is what follows the hand and its slash. */
user path_hand(const char *text, const char **rest);
bool profile_is_known(const char *profile);
bool profile_has(const char *profile, const char *component);
/* Whether the path is a component or the parent of one. */
bool profile_allows(const char *profile, const char *text);
