/* The textures live in the application's context, whose bindings and settings are left as they were found. */
#include "tests/headset/runtime.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const int64_t formats[] = {GL_SRGB8_ALPHA8, GL_RGBA8};

static uint32_t image_count(XrSwapchain swapchain)
{
    return swapchain->is_static ? 1 : IMAGES;
}

static GLint setting(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

XrResult xrEnumerateSwapchainFormats(XrSession session, uint32_t capacity, uint32_t *count, int64_t *offered)
{
    USE(session, SESSION);
    TRY(offer_copy(formats, sizeof *formats, RS_COUNT(formats), capacity, count, offered));
    return session_success(session);
}

static XrResult check_wishes(const XrSwapchainCreateInfo *info)
{
    if (info->format != formats[0] && info->format != formats[1])
        return FAULT(XR_ERROR_SWAPCHAIN_FORMAT_UNSUPPORTED, "format %#x was not on offer", (unsigned)info->format);
    if (!info->width || !info->height || RS_MAX(info->width, info->height) > MOST_PIXELS_ACROSS)
        return FAULT(XR_ERROR_VALIDATION_FAILURE, "a swapchain cannot be %u by %u", info->width, info->height);
    if (!info->sampleCount || !info->faceCount || !info->arraySize || !info->mipCount)
        return FAULT(XR_ERROR_VALIDATION_FAILURE, "a swapchain needs a sample, a face, an array element and a level");
    if (info->sampleCount > 1 || info->faceCount > 1 || info->arraySize > 1 || info->mipCount > 1 ||
        (info->createFlags & XR_SWAPCHAIN_CREATE_PROTECTED_CONTENT_BIT))
        return FAULT(XR_ERROR_FEATURE_UNSUPPORTED, "this runtime has only swapchains of plain images");
    return XR_SUCCESS;
}

XrResult xrCreateSwapchain(XrSession session, const XrSwapchainCreateInfo *info, XrSwapchain *made)
{
    USE(session, SESSION);
    TRY(check_wishes(info));
    TRY(session_check_context(session));
    XrSwapchain swapchain = object_create(&session->object, SWAPCHAIN, sizeof(struct XrSwapchain_T));
    swapchain->format = info->format;
    swapchain->width = (int32_t)info->width;
    swapchain->height = (int32_t)info->height;
    swapchain->is_static = info->createFlags & XR_SWAPCHAIN_CREATE_STATIC_IMAGE_BIT;

    GLuint bound = (GLuint)setting(GL_TEXTURE_BINDING_2D);
    glGenTextures((GLsizei)image_count(swapchain), swapchain->textures);
    for (uint32_t i = 0; i < image_count(swapchain); i++) {
        glBindTexture(GL_TEXTURE_2D, swapchain->textures[i]);
        glTexStorage2D(GL_TEXTURE_2D, 1, (GLenum)info->format, swapchain->width, swapchain->height);
    }
    glBindTexture(GL_TEXTURE_2D, bound);
    *made = swapchain;
    return session_success(session);
}

void swapchain_destroy(XrSwapchain swapchain)
{
    if (XR_SUCCEEDED(session_check_context(swapchain->object.session)))
        glDeleteTextures((GLsizei)image_count(swapchain), swapchain->textures);
    swapchain->object.destroyed = true;
}

XrResult xrDestroySwapchain(XrSwapchain swapchain)
{
    CHECK(swapchain, SWAPCHAIN);
    swapchain_destroy(swapchain);
    return XR_SUCCESS;
}

XrResult xrEnumerateSwapchainImages(XrSwapchain swapchain, uint32_t capacity, uint32_t *count,
                                    XrSwapchainImageBaseHeader *headers)
{
    USE(swapchain, SWAPCHAIN);
    TRY(offer(image_count(swapchain), capacity, count));
    XrSwapchainImageOpenGLKHR *images = (XrSwapchainImageOpenGLKHR *)headers;
    for (uint32_t i = 0; capacity && i < image_count(swapchain); i++) {
        if (images[i].type != XR_TYPE_SWAPCHAIN_IMAGE_OPENGL_KHR)
            return FAULT(XR_ERROR_VALIDATION_FAILURE, "an XrSwapchainImageOpenGLKHR lacks its type");
        images[i].image = swapchain->textures[i];
    }
    return session_success(swapchain->object.session);
}

XrResult xrAcquireSwapchainImage(XrSwapchain swapchain, const XrSwapchainImageAcquireInfo *info, uint32_t *index)
{
    USE(swapchain, SWAPCHAIN);
    if (swapchain->is_static ? swapchain->acquired > 0 : swapchain->acquired - swapchain->released == IMAGES)
        return FAULT(XR_ERROR_CALL_ORDER_INVALID, "the swapchain has no image left to acquire");
    *index = (uint32_t)(swapchain->acquired++ % IMAGES);
    return session_success(swapchain->object.session);
}

XrResult xrWaitSwapchainImage(XrSwapchain swapchain, const XrSwapchainImageWaitInfo *info)
{
    USE(swapchain, SWAPCHAIN);
    if (swapchain->waited == swapchain->acquired)
        return FAULT(XR_ERROR_CALL_ORDER_INVALID, "an image was waited for that had not been acquired");
    if (swapchain->waited > swapchain->released)
        return FAULT(XR_ERROR_CALL_ORDER_INVALID, "an image was waited for before the last one was released");
    swapchain->waited++;
    return session_success(swapchain->object.session);
}

XrResult xrReleaseSwapchainImage(XrSwapchain swapchain, const XrSwapchainImageReleaseInfo *info)
{
    USE(swapchain, SWAPCHAIN);
    if (swapchain->released == swapchain->waited)
        return FAULT(XR_ERROR_CALL_ORDER_INVALID, "an image was released that had not been waited for");
    swapchain->released++;
    return session_success(swapchain->object.session);
}

static void read_texture(GLuint texture, void *pixels)
{
    static const GLenum packing[] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS};
    GLint before[RS_COUNT(packing)];
    GLuint bound = (GLuint)setting(GL_TEXTURE_BINDING_2D);
    GLuint buffer = (GLuint)setting(GL_PIXEL_PACK_BUFFER_BINDING);
    for (size_t i = 0; i < RS_COUNT(packing); i++) {
        before[i] = setting(packing[i]);
        glPixelStorei(packing[i], packing[i] == GL_PACK_ALIGNMENT ? 1 : 0);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glBindTexture(GL_TEXTURE_2D, bound);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    for (size_t i = 0; i < RS_COUNT(packing); i++)
        glPixelStorei(packing[i], before[i]);
}

void swapchain_save(XrSwapchain swapchain, const char *name)
{
    size_t size = (size_t)swapchain->width * (size_t)swapchain->height * 4;
    void *pixels = calloc(1, size);
    if (!pixels)
        abort();
    read_texture(swapchain->textures[(swapchain->released - 1) % IMAGES], pixels);
    int file = folder_open(name, O_WRONLY | O_CREAT | O_TRUNC);
    if (file < 0 || write(file, pixels, size) != (ssize_t)size)
        log_fault("the runtime could not write %s", name);
    if (file >= 0)
        close(file);
    free(pixels);
}
