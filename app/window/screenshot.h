/* The window as a PNG file. */
#pragma once

#include "app/window/display.h"

/* Saves the frame that is drawn and not yet presented, under a name that no file has: in the working folder, or else in
 * the home folder. Gives the full path, or null. Release with free(). */
char *rs_screenshot_save(rs_display *display, rs_error *error);
