/* Shader programs, built from assets/shaders. */
#pragma once

#include <epoxy/gl.h>

#include "scenes/graph.h"

/* Links NAME.vert and NAME.frag, each after the lines in `defines`. Returns 0 on failure. */
GLuint rs_program_build(const char *name, const char *defines, rs_error *error);

/* These set a vec3 of the program, which is in use. */
void rs_program_set_point(GLuint program, const char *name, rs_point point);
void rs_program_set_color(GLuint program, const char *name, rs_color color);
