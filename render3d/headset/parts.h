/* What the files of a headset share. */
#pragma once

#include <epoxy/glx.h>

#define XR_USE_PLATFORM_XLIB
#define XR_USE_GRAPHICS_API_OPENGL
#include <openxr/openxr.h>
#include <openxr/openxr_platform.h>

#include "render3d/headset/headset.h"
#include "render3d/target.h"

/* A picture is drawn here and copied to the runtime, so that it holds an image of the runtime's only for a moment. */
typedef struct rs_chain {
    XrSwapchain swapchain;
    RS_ARRAY(XrSwapchainImageOpenGLKHR) images;
    rs_target drawn;
    bool released; /* it has had a picture */
} rs_chain;

typedef struct rs_controllers {
    XrActionSet set;
    XrPath hands[RS_SIDES];
    XrSpace aims[RS_SIDES];
    XrAction aim;
    XrAction select;
    XrAction grab;
    XrAction levers[RS_LEVERS];
    XrAction switches[RS_SWITCHES];
    rs_hand last[RS_SIDES];
} rs_controllers;

struct rs_headset {
    rs_error failure; /* the first */
    XrInstance instance;
    XrSystemId system;
    XrGraphicsBindingOpenGLXlibKHR binding;
    XrEnvironmentBlendMode blending;
    uint32_t width; /* of an eye's picture */
    uint32_t height;

    XrReferenceSpaceType room_type;
    XrSession session;
    XrSpace room;
    XrSpace head;
    XrTime recentred_at;
    bool recentring;
    bool running;

    bool in_frame;
    GLuint framebuffer; /* through which the runtime's images are written */
    XrTime shown_at;
    XrView views[RS_SIDES];
    rs_chain eyes[RS_SIDES];
    rs_chain slates[RS_SLATES];
    rs_controllers controllers;
};

static inline bool rs_headset_is_well(const rs_headset *headset)
{
    return headset->failure.kind == RS_ERROR_NONE;
}

/* Notes a failure of what the runtime was asked to do: "begin a frame". False if there has been any. */
bool rs_headset_check(rs_headset *headset, XrResult result, const char *task);

/* Makes the call, unless one has failed before. */
#define RS_XR(headset, call, task) (rs_headset_is_well(headset) && rs_headset_check(headset, call, task))

/* session.c: follows the runtime's events. */
void rs_headset_heed_events(rs_headset *headset);

/* Some runtimes leave a context of their own current. */
void rs_headset_restore_context(const rs_headset *headset);

/* frames.c: false unless its place and its direction are both known. */
bool rs_headset_locate(rs_headset *headset, XrSpace space, rs_pose *pose);

/* Ends a frame that has begun, with nothing to show. */
void rs_headset_end_blank(rs_headset *headset);

/* pictures.c */
bool rs_headset_make_chains(rs_headset *headset);
void rs_headset_release_chains(rs_headset *headset);

/* controls.c */
bool rs_headset_make_controls(rs_headset *headset);
void rs_headset_read_controls(rs_headset *headset, rs_wearer *wearer);
