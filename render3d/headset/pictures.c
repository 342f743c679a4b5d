/* The swapchains, through which pictures go to the runtime. */
#include <math.h>

#include "render3d/headset/parts.h"

/* Colours are written as they are, already encoded for the eye, and only this format tells the runtime so. */
static const int64_t FORMAT = GL_SRGB8_ALPHA8;

static bool offers_format(rs_headset *headset)
{
    uint32_t count = 0;
    if (!RS_XR(headset, xrEnumerateSwapchainFormats(headset->session, 0, &count, NULL), "list its formats"))
        return false;
    int64_t *formats = RS_NEW(int64_t, count);
    bool listed =
        RS_XR(headset, xrEnumerateSwapchainFormats(headset->session, count, &count, formats), "list its formats");
    bool offered = false;
    for (uint32_t index = 0; listed && index < count; index++)
        offered |= formats[index] == FORMAT;
    free(formats);
    return listed && (offered || rs_fail(&headset->failure, "the OpenXR runtime takes no sRGB pictures"));
}

static bool make_chain(rs_headset *headset, rs_chain *chain, uint32_t width, uint32_t height)
{
    XrSwapchainCreateInfo info = {
        XR_TYPE_SWAPCHAIN_CREATE_INFO,
        .usageFlags = XR_SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT | XR_SWAPCHAIN_USAGE_TRANSFER_DST_BIT |
                      XR_SWAPCHAIN_USAGE_SAMPLED_BIT,
        .format = FORMAT,
        .sampleCount = 1,
        .width = width,
        .height = height,
        .faceCount = 1,
        .arraySize = 1,
        .mipCount = 1,
    };
    XrSwapchain made = XR_NULL_HANDLE;
    uint32_t count = 0;
    if (!RS_XR(headset, xrCreateSwapchain(headset->session, &info, &made), "make its pictures"))
        return false;
    chain->swapchain = made;
    if (!RS_XR(headset, xrEnumerateSwapchainImages(made, 0, &count, NULL), "list its pictures"))
        return false;
    while (chain->images.count < count)
        RS_ARRAY_PUSH(chain->images, (XrSwapchainImageOpenGLKHR){XR_TYPE_SWAPCHAIN_IMAGE_OPENGL_KHR});
    return RS_XR(headset,
                 xrEnumerateSwapchainImages(made, count, &count, (XrSwapchainImageBaseHeader *)chain->images.items),
                 "list its pictures");
}

bool rs_headset_make_chains(rs_headset *headset)
{
    bool made = offers_format(headset);
    for (rs_side side = 0; side < RS_SIDES && made; side++)
        made = make_chain(headset, &headset->eyes[side], headset->width, headset->height);
    for (size_t slate = 0; slate < RS_SLATES && made; slate++)
        made = make_chain(headset, &headset->slates[slate], RS_SLATE_WIDTH, RS_SLATE_HEIGHT);
    rs_headset_restore_context(headset);
    glGenFramebuffers(1, &headset->framebuffer);
    return made;
}

static void release_chain(const rs_headset *headset, rs_chain *chain)
{
    if (chain->swapchain)
        xrDestroySwapchain(chain->swapchain);
    rs_headset_restore_context(headset);
    RS_ARRAY_RELEASE(chain->images);
    rs_target_release(&chain->drawn);
}

void rs_headset_release_chains(rs_headset *headset)
{
    /* No command that writes an image may be under way when that goes. */
    glFinish();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteFramebuffers(1, &headset->framebuffer);
    for (rs_side side = 0; side < RS_SIDES; side++)
        release_chain(headset, &headset->eyes[side]);
    for (size_t slate = 0; slate < RS_SLATES; slate++)
        release_chain(headset, &headset->slates[slate]);
}

static bool await_image(rs_headset *headset, const rs_chain *chain)
{
    XrSwapchainImageWaitInfo info = {XR_TYPE_SWAPCHAIN_IMAGE_WAIT_INFO, .timeout = XR_INFINITE_DURATION};
    XrResult result = XR_TIMEOUT_EXPIRED;
    while (result == XR_TIMEOUT_EXPIRED)
        result = xrWaitSwapchainImage(chain->swapchain, &info);
    return rs_headset_check(headset, result, "lend a picture");
}

static void hand_over(rs_headset *headset, rs_chain *chain)
{
    XrSwapchainImageAcquireInfo acquiring = {XR_TYPE_SWAPCHAIN_IMAGE_ACQUIRE_INFO};
    XrSwapchainImageReleaseInfo releasing = {XR_TYPE_SWAPCHAIN_IMAGE_RELEASE_INFO};
    uint32_t index = 0;
    if (!RS_XR(headset, xrAcquireSwapchainImage(chain->swapchain, &acquiring, &index), "lend a picture") ||
        !await_image(headset, chain))
        return;
    rs_headset_restore_context(headset);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, headset->framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, chain->images.items[index].image,
                           0);
    rs_target_copy(&chain->drawn, 0, 0, GL_COLOR_BUFFER_BIT);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    chain->released = RS_XR(headset, xrReleaseSwapchainImage(chain->swapchain, &releasing), "take a picture");
    rs_headset_restore_context(headset);
}

void rs_headset_begin_eye(rs_headset *headset, rs_side side, uint32_t width, uint32_t height)
{
    rs_target_bind(&headset->eyes[side].drawn, width, height, 0);
}

void rs_headset_end_eye(rs_headset *headset, rs_side side)
{
    hand_over(headset, &headset->eyes[side]);
}

void rs_headset_begin_slate(rs_headset *headset, size_t slate)
{
    rs_target_bind(&headset->slates[slate].drawn, RS_SLATE_WIDTH, RS_SLATE_HEIGHT, 0);
}

void rs_headset_end_slate(rs_headset *headset, size_t slate)
{
    hand_over(headset, &headset->slates[slate]);
}

void rs_headset_mirror(const rs_headset *headset, int32_t left, int32_t bottom, int32_t width, int32_t height)
{
    static const float WIDEST = 1.5F; /* times the height; a wider part would cut off too much */
    const rs_target *eye = &headset->eyes[RS_LEFT].drawn;
    int32_t spare = RS_MAX(width - (int32_t)(WIDEST * (float)height), 0);
    left += spare / 2;
    width -= spare;
    float zoom = fmaxf((float)width / (float)eye->width, (float)height / (float)eye->height);
    GLint aside = (eye->width - (GLint)((float)width / zoom)) / 2;
    GLint below = (eye->height - (GLint)((float)height / zoom)) / 2;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, eye->framebuffer);
    glBlitFramebuffer(aside, below, eye->width - aside, eye->height - below, left, bottom, left + width,
                      bottom + height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}
