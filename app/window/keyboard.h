/* GLFW's keys as those of rs_controls. The arguments are those of its key callback. */
#pragma once

#include <stdint.h>

/* Zero for a key that types, which the character callback gets as the keyboard's layout has it. */
uint32_t rs_keyboard_translate(int key, int scancode, int modifiers);

/* rs_controls.steering after this press or release. */
unsigned rs_keyboard_steer(unsigned steering, int key, int scancode, int action, int modifiers);
