/* Writes a scene as a figure for print, through cairo: shapes stay shapes and words stay text. */
#pragma once

#include "app/export/picture.h"

typedef enum rs_paper_format { RS_PAPER_SVG, RS_PAPER_PDF } rs_paper_format;

/* The picture's size counts 96 to the inch, and is 800 by 450 by default. The file appears whole or not at all. Only a
 * spatial scene needs OpenGL: its world is embedded as an image. */
bool rs_paper_write(const rs_study *study, const rs_picture *picture, rs_paper_format format, const char *path,
                    rs_error *error);
