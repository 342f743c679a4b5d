#include "app/window/display.h"

#include <epoxy/gl.h>
#include <math.h>
#include <string.h>

#include <GLFW/glfw3.h>

#include "app/window/keyboard.h"
#include "app/window/moments.h"
#include "base/clock.h"

static const float SHARE_OF_MONITOR = 0.85F;
static const float ROOMY_WIDTH_POINTS = 1920; /* a larger window gets larger type instead of more room */
static const float ROOMY_HEIGHT_POINTS = 1080;
static const float SCALE_STEP = 0.125F;
static const float LEAST_SCALE = 0.5F;

struct rs_display {
    bool large_type;
    GLFWwindow *window;
    GLFWcursor *cursors[RS_CURSORS];
    rs_cursor cursor;
    rs_stereo_mode stereo;
    rs_stereoscope *scope; /* null without stereo */
    bool facing;           /* the frame is still in the eyes' pictures */
    bool paired;
    rs_moments moments;
    rs_drop drop;
    char *title;
    bool (*chore)(void *context);
    void *chore_context;
    struct {
        int left;
        int top;
        int width;
        int height;
    } windowed; /* where full screen returns to */
};

static rs_moments *moments_of(GLFWwindow *window)
{
    return &((rs_display *)glfwGetWindowUserPointer(window))->moments;
}

static rs_controls controls_now(GLFWwindow *window)
{
    rs_controls controls = rs_moments_newest(moments_of(window));
    controls.clock = rs_clock_now();
    return controls;
}

static void on_move(GLFWwindow *window, double x, double y)
{
    int width;
    int pixels;
    glfwGetWindowSize(window, &width, NULL);
    glfwGetFramebufferSize(window, &pixels, NULL);
    double density = width > 0 ? (double)pixels / width : 1;
    rs_controls controls = controls_now(window);
    controls.inside = true;
    controls.x = (float)(x * density);
    uint32_t half = rs_stereo_eye_width(((rs_display *)glfwGetWindowUserPointer(window))->stereo, (uint32_t)pixels);
    if (half < (uint32_t)pixels && controls.x >= (float)half)
        controls.x -= (float)half;
    controls.y = (float)(y * density);
    rs_moments_add(moments_of(window), &controls);
}

static void on_enter(GLFWwindow *window, int entered)
{
    if (entered) {
        double x;
        double y;
        glfwGetCursorPos(window, &x, &y);
        on_move(window, x, y);
        return;
    }
    rs_controls controls = controls_now(window);
    controls.inside = memchr(controls.buttons, true, sizeof controls.buttons);
    rs_moments_add(moments_of(window), &controls);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    if (button >= RS_MOUSE_BUTTONS)
        return;
    rs_controls controls = controls_now(window);
    controls.buttons[button] = action == GLFW_PRESS;
    controls.modified = modifiers & (GLFW_MOD_SHIFT | GLFW_MOD_CONTROL);
    rs_moments_add(moments_of(window), &controls);
}

static void on_wheel(GLFWwindow *window, double sideways, double notches)
{
    rs_controls controls = controls_now(window);
    controls.notches = (float)notches;
    rs_moments_add(moments_of(window), &controls);
}

static void on_character(GLFWwindow *window, unsigned character)
{
    rs_controls controls = controls_now(window);
    controls.key = character;
    rs_moments_add(moments_of(window), &controls);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    static const int modifier_keys[] = {GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT, GLFW_KEY_LEFT_CONTROL,
                                        GLFW_KEY_RIGHT_CONTROL};
    rs_controls controls = controls_now(window);
    controls.modified = false;
    for (size_t index = 0; index < RS_COUNT(modifier_keys); index++)
        controls.modified |= glfwGetKey(window, modifier_keys[index]) == GLFW_PRESS;
    controls.key = action == GLFW_RELEASE ? 0 : rs_keyboard_translate(key, scancode, modifiers);
    controls.steering = rs_keyboard_steer(controls.steering, key, scancode, action, modifiers);
    rs_moments_add(moments_of(window), &controls);
}

static void on_drop(GLFWwindow *window, int count, const char **paths)
{
    rs_drop *drop = &((rs_display *)glfwGetWindowUserPointer(window))->drop;
    rs_arena_release(&drop->texts);
    *drop = (rs_drop){.count = (size_t)count};
    for (size_t index = 0; index < RS_MIN(drop->count, RS_COUNT(drop->paths)); index++)
        drop->paths[index] = rs_arena_text(&drop->texts, paths[index], strlen(paths[index]));
}

static void listen(rs_display *display)
{
    static const int shapes[RS_CURSORS] = {GLFW_ARROW_CURSOR, GLFW_HAND_CURSOR, GLFW_HRESIZE_CURSOR, GLFW_IBEAM_CURSOR};
    for (rs_cursor cursor = 0; cursor < RS_CURSORS; cursor++)
        display->cursors[cursor] = glfwCreateStandardCursor(shapes[cursor]);
    glfwSetWindowUserPointer(display->window, display);
    glfwSetCursorPosCallback(display->window, on_move);
    glfwSetCursorEnterCallback(display->window, on_enter);
    glfwSetMouseButtonCallback(display->window, on_button);
    glfwSetScrollCallback(display->window, on_wheel);
    glfwSetKeyCallback(display->window, on_key);
    glfwSetCharCallback(display->window, on_character);
    glfwSetDropCallback(display->window, on_drop);
}

bool rs_display_exists(void)
{
    bool exists = glfwInit();
    glfwTerminate();
    return exists;
}

static GLFWwindow *create_window(rs_size size, rs_size liked)
{
    int room_width = 0;
    int room_height = 0;
    if (glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(glfwGetPrimaryMonitor(), NULL, NULL, &room_width, &room_height);
    if (size.width == 0 && (int)liked.width <= room_width && (int)liked.height <= room_height)
        size = liked;
    if (size.width == 0) {
        size.width = (uint32_t)fmaxf((float)room_width * SHARE_OF_MONITOR, RS_DISPLAY_LEAST_WIDTH);
        size.height = (uint32_t)fmaxf((float)room_height * SHARE_OF_MONITOR, RS_DISPLAY_LEAST_HEIGHT);
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE); /* a full screen stays on the projector while notes are read */
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Rankscape");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "rankscape");
    return glfwCreateWindow((int)size.width, (int)size.height, "Rankscape", NULL, NULL);
}

rs_display *rs_display_open(rs_size size, rs_size liked, rs_error *error)
{
    if (!glfwInit()) {
        rs_error_set(
            error, RS_ERROR_FAILED,
            "there is no display to open a window on. Set DISPLAY, or write a picture with `rankscape render`");
        return NULL;
    }
    GLFWwindow *window = create_window(size, liked);
    if (!window) {
        const char *reason = NULL;
        glfwGetError(&reason);
        rs_error_set(
            error, RS_ERROR_FAILED,
            "cannot open a window with OpenGL 3.3 (%s). Install Mesa, or write a picture with `rankscape render`",
            reason ? reason : "no reason given");
        glfwTerminate();
        return NULL;
    }
    rs_display *display = RS_NEW(rs_display, 1);
    display->window = window;
    glfwSetWindowSizeLimits(window, (int)(RS_DISPLAY_LEAST_WIDTH * LEAST_SCALE),
                            (int)(RS_DISPLAY_LEAST_HEIGHT * LEAST_SCALE), GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    listen(display);
    return display;
}

void rs_display_destroy(rs_display **display)
{
    if (!*display)
        return;
    rs_stereoscope_destroy(&(*display)->scope);
    /* GLFW itself stays until the program ends: to end it would unload the driver, which then leaks. */
    glfwDestroyWindow((*display)->window);
    for (rs_cursor cursor = 0; cursor < RS_CURSORS; cursor++)
        glfwDestroyCursor((*display)->cursors[cursor]);
    rs_moments_release(&(*display)->moments);
    rs_arena_release(&(*display)->drop.texts);
    free((*display)->title);
    free(*display);
    *display = NULL;
}

void rs_display_enlarge_type(rs_display *display)
{
    display->large_type = true;
}

bool rs_display_use_stereo(rs_display *display, rs_stereo_mode mode, rs_error *error)
{
    if (mode == RS_STEREO_NONE)
        return true;
    display->stereo = mode;
    display->scope = rs_stereoscope_create(mode, error);
    if (rs_stereo_is_halved(mode))
        glfwSetInputMode(display->window, GLFW_CURSOR, GLFW_CURSOR_HIDDEN);
    return display->scope;
}

void rs_display_keep_pace(rs_display *display, bool keeps)
{
    glfwSwapInterval(keeps);
}

rs_screen rs_display_screen(const rs_display *display)
{
    int width;
    int height;
    float desktop;
    glfwGetFramebufferSize(display->window, &width, &height);
    width = (int)rs_stereo_eye_width(display->stereo, (uint32_t)width);
    glfwGetWindowContentScale(display->window, &desktop, NULL);
    float roomy = fminf((float)width / ROOMY_WIDTH_POINTS, (float)height / ROOMY_HEIGHT_POINTS);
    float fitting = fminf((float)width / RS_DISPLAY_LEAST_WIDTH, (float)height / RS_DISPLAY_LEAST_HEIGHT);
    float wanted = display->large_type ? fitting : fmaxf(fmaxf(desktop, 1), roomy);
    float scale = floorf(fminf(wanted, fitting) / SCALE_STEP) * SCALE_STEP;
    return (rs_screen){(uint32_t)RS_MAX(width, 1), (uint32_t)RS_MAX(height, 1), fmaxf(scale, LEAST_SCALE)};
}

rs_size rs_display_size(const rs_display *display)
{
    int width = display->windowed.width;
    int height = display->windowed.height;
    if (!glfwGetWindowMonitor(display->window))
        glfwGetWindowSize(display->window, &width, &height);
    return (rs_size){(uint32_t)width, (uint32_t)height};
}

void rs_display_wait(rs_display *display, rs_time longest)
{
    if ((display->chore && display->chore(display->chore_context)) || longest <= 0 ||
        rs_moments_pending(&display->moments))
        glfwPollEvents();
    else if (longest == RS_DISPLAY_FOREVER)
        glfwWaitEvents();
    else
        glfwWaitEventsTimeout(rs_seconds(longest));
}

void rs_display_set_chore(rs_display *display, bool (*chore)(void *context), void *context)
{
    display->chore = chore;
    display->chore_context = context;
}

void rs_display_wake(void *unused)
{
    glfwPostEmptyEvent();
}

bool rs_display_next(rs_display *display, rs_controls *controls)
{
    return rs_moments_take(&display->moments, controls);
}

rs_controls rs_display_controls(const rs_display *display)
{
    rs_controls controls = display->moments.taken;
    controls.clock = rs_clock_now();
    return controls;
}

bool rs_display_has_drop(const rs_display *display)
{
    return display->drop.count > 0;
}

rs_drop rs_display_take_drop(rs_display *display)
{
    rs_drop drop = display->drop;
    display->drop = (rs_drop){0};
    return drop;
}

void rs_display_close(rs_display *display)
{
    glfwSetWindowShouldClose(display->window, GLFW_TRUE);
}

bool rs_display_closed(const rs_display *display)
{
    return glfwWindowShouldClose(display->window);
}

bool rs_display_hidden(const rs_display *display)
{
    return glfwGetWindowAttrib(display->window, GLFW_ICONIFIED);
}

/* The one that holds the window's middle. */
static GLFWmonitor *monitor_under(const rs_display *display)
{
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int index = 0; index < count; index++) {
        int left;
        int top;
        glfwGetMonitorPos(monitors[index], &left, &top);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[index]);
        int x = display->windowed.left + display->windowed.width / 2 - left;
        int y = display->windowed.top + display->windowed.height / 2 - top;
        if (mode && x >= 0 && x < mode->width && y >= 0 && y < mode->height)
            return monitors[index];
    }
    return glfwGetPrimaryMonitor();
}

void rs_display_fill_screen(rs_display *display, bool fills)
{
    GLFWwindow *window = display->window;
    if (fills == (glfwGetWindowMonitor(window) != NULL))
        return;
    if (!fills) {
        glfwSetWindowMonitor(window, NULL, display->windowed.left, display->windowed.top, display->windowed.width,
                             display->windowed.height, GLFW_DONT_CARE);
        return;
    }
    glfwGetWindowPos(window, &display->windowed.left, &display->windowed.top);
    glfwGetWindowSize(window, &display->windowed.width, &display->windowed.height);
    GLFWmonitor *monitor = monitor_under(display);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode)
        glfwSetWindowMonitor(window, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

rs_time rs_display_finish(rs_display *display)
{
    glFinish();
    return rs_clock_now();
}

void rs_display_face(rs_display *display, rs_side side)
{
    if (!display->scope)
        return;
    rs_screen screen = rs_display_screen(display);
    rs_stereoscope_face(display->scope, side, screen.width, screen.height);
    display->facing = true;
    display->paired |= side == RS_RIGHT;
}

void rs_display_clear(rs_display *display, rs_color color)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor((float)color.red / UINT8_MAX, (float)color.green / UINT8_MAX, (float)color.blue / UINT8_MAX, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    for (rs_side side = RS_SIDES; display->scope && side-- > 0;) {
        rs_display_face(display, side);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    display->paired = false;
}

static void join_eyes(rs_display *display)
{
    if (!display->facing)
        return;
    /* The desktop's own pointer would reach one eye only. */
    const rs_controls *controls = &display->moments.taken;
    if (rs_stereo_is_halved(display->stereo) && controls->inside)
        rs_stereoscope_mark(display->scope, controls->x, controls->y, rs_display_screen(display).scale);
    rs_stereoscope_show(display->scope, display->paired);
    display->facing = false;
}

rs_color *rs_display_read(rs_display *display, rs_size *size)
{
    int width;
    int height;
    glfwGetFramebufferSize(display->window, &width, &height);
    *size = (rs_size){(uint32_t)RS_MAX(width, 1), (uint32_t)RS_MAX(height, 1)};
    rs_color *pixels = RS_NEW(rs_color, (size_t)size->width * size->height);
    join_eyes(display);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glReadPixels(0, 0, (GLsizei)size->width, (GLsizei)size->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return pixels;
}

void rs_display_present(rs_display *display, rs_cursor cursor)
{
    join_eyes(display);
    if (cursor != display->cursor)
        glfwSetCursor(display->window, display->cursors[cursor]);
    display->cursor = cursor;
    glfwSwapBuffers(display->window);
}

void rs_display_set_title(rs_display *display, const char *title)
{
    /* Setting a title makes an event, which would wake an idle window for ever. */
    if (display->title && strcmp(display->title, title) == 0)
        return;
    free(display->title);
    display->title = rs_text_new("%s", title);
    glfwSetWindowTitle(display->window, title);
}

void rs_display_copy(rs_display *display, const char *text)
{
    glfwSetClipboardString(display->window, text);
}

const char *rs_display_paste(rs_display *display)
{
    const char *text = glfwGetClipboardString(display->window);
    return text ? text : "";
}
