#include "render3d/program.h"

#include <assert.h>
#include <stdio.h>

#include "base/assets.h"
#include "base/units.h"

static void attach(GLuint program, GLenum stage, const char *name, const char *defines)
{
    char path[64];
    snprintf(path, sizeof path, "shaders/%s.%s", name, stage == GL_VERTEX_SHADER ? "vert" : "frag");
    const rs_asset *asset = rs_asset_find(path);
    assert(asset);
    const char *parts[] = {"#version 330 core\n", defines, asset->bytes};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, RS_COUNT(parts), parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint rs_program_build(const char *name, const char *defines, rs_error *error)
{
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, name, defines);
    attach(program, GL_FRAGMENT_SHADER, name, defines);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    char reason[256] = "";
    glGetProgramInfoLog(program, sizeof reason, NULL, reason);
    glDeleteProgram(program);
    rs_error_set(error, RS_ERROR_FAILED,
                 "the graphics driver rejects the shader '%s' (%s). Try again with LIBGL_ALWAYS_SOFTWARE=1.", name,
                 reason);
    return 0;
}

void rs_program_set_point(GLuint program, const char *name, rs_point point)
{
    glUniform3f(glGetUniformLocation(program, name), point.x, point.y, point.z);
}

void rs_program_set_color(GLuint program, const char *name, rs_color color)
{
    const float full = UINT8_MAX;
    rs_program_set_point(program, name,
                         (rs_point){(float)color.red / full, (float)color.green / full, (float)color.blue / full});
}
