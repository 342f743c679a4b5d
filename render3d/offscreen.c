#include "render3d/offscreen.h"

#include <epoxy/egl.h>

#include "render3d/target.h"

#define REMEDY "Install Mesa's EGL and drivers (on Debian: libegl1, libegl-mesa0, libopengl0 and libgl1-mesa-dri)."

struct rs_offscreen {
    EGLDisplay display;
    EGLContext context;
    rs_target target;
    rs_color *pixels;
};

static EGLDisplay started(EGLDisplay display)
{
    return display != EGL_NO_DISPLAY && eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

/* Mesa has a platform without a display; other drivers offer their devices. */
static EGLDisplay open_display(void)
{
    EGLDisplay display = EGL_NO_DISPLAY;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        display = started(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL));
    if (display != EGL_NO_DISPLAY || !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        return display;
    EGLDeviceEXT device = EGL_NO_DEVICE_EXT;
    EGLint count = 0;
    if (!eglQueryDevicesEXT(1, &device, &count) || count == 0)
        return EGL_NO_DISPLAY;
    return started(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL));
}

static bool open_context(rs_offscreen *offscreen, rs_error *error)
{
    static const EGLint core_3_3[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,        EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE,
    };
    offscreen->display = epoxy_has_egl() ? open_display() : EGL_NO_DISPLAY;
    if (offscreen->display == EGL_NO_DISPLAY)
        return rs_fail(error, "cannot draw without a display: no EGL driver answers. " REMEDY);
    if (eglBindAPI(EGL_OPENGL_API))
        offscreen->context = eglCreateContext(offscreen->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_3_3);
    if (offscreen->context == EGL_NO_CONTEXT ||
        !eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, offscreen->context))
        return rs_fail(error, "cannot draw without a display: the EGL driver lacks OpenGL 3.3. " REMEDY);
    return true;
}

static bool fail_size(const rs_target *target, rs_error *error)
{
    return rs_fail(error, "the graphics driver cannot draw a picture of %dx%d. Choose a smaller size.", target->width,
                   target->height);
}

bool rs_offscreen_resize(rs_offscreen *offscreen, uint32_t width, uint32_t height, rs_error *error)
{
    free(offscreen->pixels);
    offscreen->pixels = NULL;
    return rs_target_bind(&offscreen->target, width, height, 0) || fail_size(&offscreen->target, error);
}

rs_offscreen *rs_offscreen_create(uint32_t width, uint32_t height, rs_error *error)
{
    rs_offscreen *offscreen = RS_NEW(rs_offscreen, 1);
    bool ready = open_context(offscreen, error) && rs_offscreen_resize(offscreen, width, height, error);
    if (!ready)
        rs_offscreen_destroy(&offscreen);
    return offscreen;
}

void rs_offscreen_destroy(rs_offscreen **offscreen)
{
    rs_offscreen *self = *offscreen;
    if (!self)
        return;
    if (self->target.framebuffer)
        rs_target_release(&self->target);
    /* The display stays open: all contexts of the process share it, and closing it unloads the driver, which then
     * leaks what it had set up. */
    if (self->context != EGL_NO_CONTEXT) {
        eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(self->display, self->context);
    }
    free(self->pixels);
    free(self);
    *offscreen = NULL;
}

const char *rs_offscreen_driver(const rs_offscreen *offscreen)
{
    return (const char *)glGetString(GL_RENDERER);
}

void rs_offscreen_finish(const rs_offscreen *offscreen)
{
    glFinish();
}

bool rs_offscreen_check(const rs_offscreen *offscreen, rs_error *error)
{
    return glGetError() == GL_NO_ERROR || fail_size(&offscreen->target, error);
}

bool rs_offscreen_read(rs_offscreen *offscreen, rs_image *image, rs_error *error)
{
    const rs_target *target = &offscreen->target;
    size_t width = (size_t)target->width;
    size_t height = (size_t)target->height;
    if (!offscreen->pixels)
        offscreen->pixels = RS_NEW(rs_color, width * height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    for (size_t row = 0; row < height; row++)
        glReadPixels(0, (GLint)(height - 1 - row), target->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     &offscreen->pixels[row * width]);
    *image = (rs_image){.width = (uint32_t)width, .height = (uint32_t)height, .pixels = offscreen->pixels};
    return rs_offscreen_check(offscreen, error);
}
