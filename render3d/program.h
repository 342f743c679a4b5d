/* Shader programs, built from assets/shaders. */
#pragma once

#include <epoxy/gl.h>

#include "base/error.h"

/* Links NAME.vert and NAME.frag, each after the lines in `defines`. Returns 0 on failure. */
GLuint rs_program_build(const char *name, const char *defines, rs_error *error);
