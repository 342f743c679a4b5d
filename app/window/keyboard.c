#include "app/window/keyboard.h"

#include <ctype.h>
#include <string.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "app/panels/controls.h"

/* In lower case, as the keyboard's layout has it, or by its place where that is not Latin. Zero for other keys. */
static uint32_t letter_of(int key, int scancode)
{
    if (key < GLFW_KEY_APOSTROPHE || key > GLFW_KEY_Z)
        return 0;
    const char *name = glfwGetKeyName(key, scancode);
    if (name && isascii(name[0]))
        return islower((unsigned char)name[0]) ? (uint32_t)name[0] : 0;
    return key >= GLFW_KEY_A ? (uint32_t)tolower(key) : 0;
}

uint32_t rs_keyboard_translate(int key, int scancode, int modifiers)
{
    static const struct {
        int glfw;
        uint32_t key;
    } named[] = {
        {GLFW_KEY_ESCAPE, RS_KEY_ESCAPE},
        {GLFW_KEY_ENTER, RS_KEY_ENTER},
        {GLFW_KEY_KP_ENTER, RS_KEY_ENTER},
        {GLFW_KEY_BACKSPACE, RS_KEY_BACKSPACE},
        {GLFW_KEY_DELETE, RS_KEY_DELETE},
        {GLFW_KEY_LEFT, RS_KEY_LEFT},
        {GLFW_KEY_RIGHT, RS_KEY_RIGHT},
        {GLFW_KEY_UP, RS_KEY_UP},
        {GLFW_KEY_DOWN, RS_KEY_DOWN},
        {GLFW_KEY_HOME, RS_KEY_HOME},
        {GLFW_KEY_END, RS_KEY_END},
        {GLFW_KEY_PAGE_UP, RS_KEY_PAGE_UP},
        {GLFW_KEY_PAGE_DOWN, RS_KEY_PAGE_DOWN},
        {GLFW_KEY_F3, RS_KEY_F3},
        {GLFW_KEY_F11, RS_KEY_F11},
        {GLFW_KEY_F12, RS_KEY_F12},
        {GLFW_KEY_TAB, RS_KEY_TAB},
    };
    uint32_t added =
        (modifiers & GLFW_MOD_SHIFT ? RS_KEY_SHIFT : 0) | (modifiers & GLFW_MOD_CONTROL ? RS_KEY_CONTROL : 0);
    for (size_t index = 0; index < RS_COUNT(named); index++)
        if (named[index].glfw == key)
            return named[index].key | added;
    uint32_t letter = letter_of(key, scancode);
    return letter && modifiers & GLFW_MOD_CONTROL ? letter | added : 0;
}

unsigned rs_keyboard_steer(unsigned steering, int key, int scancode, int action, int modifiers)
{
    static const char keys[] = RS_HEADING_KEYS;
    uint32_t letter = letter_of(key, scancode);
    const char *found = letter ? strchr(keys, (int)letter) : NULL;
    unsigned heading = found ? 1U << (found - keys) : 0;
    if (action == GLFW_RELEASE)
        return steering & ~heading;
    return modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER) ? steering : steering | heading;
}
