#include "render3d/stereo.h"

#include "render3d/program.h"
#include "render3d/target.h"

struct rs_stereoscope {
    rs_stereo_mode mode;
    rs_target eyes[RS_SIDES];
    bool facing;
    GLint whole; /* the framebuffer */
    GLuint program;
    GLuint layout;
};

uint32_t rs_stereo_eye_width(rs_stereo_mode mode, uint32_t whole)
{
    return mode == RS_STEREO_SIDE_BY_SIDE ? RS_MAX(whole / 2, 1) : whole;
}

rs_gaze rs_stereo_gaze(const rs_graph *graph, float eye_distance, rs_side side)
{
    rs_gaze gaze = {graph->eye, graph->width, graph->height, side};
    rs_eye *eye = &gaze.eye;
    float share = (side == RS_LEFT ? -eye_distance : eye_distance) / 2;
    float step = share * eye->focus;
    eye->position.x += step * eye->view[0];
    eye->position.y += step * eye->view[4];
    eye->position.z += step * eye->view[8];
    eye->view[12] -= step;
    eye->projection[8] -= share * eye->projection[0];
    return gaze;
}

rs_stereoscope *rs_stereoscope_create(rs_stereo_mode mode, rs_error *error)
{
    rs_stereoscope *scope = RS_NEW(rs_stereoscope, 1);
    scope->mode = mode;
    glGenVertexArrays(1, &scope->layout);
    scope->program = rs_program_build("anaglyph", "", error);
    if (!scope->program)
        rs_stereoscope_destroy(&scope);
    return scope;
}

void rs_stereoscope_destroy(rs_stereoscope **scope)
{
    rs_stereoscope *self = *scope;
    if (!self)
        return;
    for (rs_side side = 0; side < RS_SIDES; side++)
        rs_target_release(&self->eyes[side]);
    glDeleteProgram(self->program);
    glDeleteVertexArrays(1, &self->layout);
    free(self);
    *scope = NULL;
}

void rs_stereoscope_face(rs_stereoscope *scope, rs_side side, uint32_t width, uint32_t height)
{
    if (!scope->facing)
        glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &scope->whole);
    scope->facing = true;
    rs_target_bind(&scope->eyes[side], width, height, 0);
}

void rs_stereoscope_mark(rs_stereoscope *scope, float x, float y, float scale)
{
    static const float ARM = 9; /* points */
    glEnable(GL_SCISSOR_TEST);
    for (const rs_target *eye = scope->eyes; eye < scope->eyes + RS_SIDES; eye++) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, eye->framebuffer);
        for (int rim = 1; rim >= 0; rim--) {
            GLint reach = (GLint)(ARM * scale) + rim;
            GLint half = RS_MAX((GLint)scale, 1) + rim;
            glClearColor((float)!rim, (float)!rim, (float)!rim, 1);
            glScissor((GLint)x - reach, eye->height - (GLint)y - half, 2 * reach, 2 * half);
            glClear(GL_COLOR_BUFFER_BIT);
            glScissor((GLint)x - half, eye->height - (GLint)y - reach, 2 * half, 2 * reach);
            glClear(GL_COLOR_BUFFER_BIT);
        }
    }
    glDisable(GL_SCISSOR_TEST);
}

static void blend_colors(const rs_stereoscope *scope)
{
    static const char *const names[RS_SIDES] = {"left", "right"};
    glViewport(0, 0, scope->eyes[RS_LEFT].width, scope->eyes[RS_LEFT].height);
    glDisable(GL_BLEND);
    glUseProgram(scope->program);
    for (rs_side side = RS_SIDES; side-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + side);
        glBindTexture(GL_TEXTURE_2D, scope->eyes[side].color);
        glUniform1i(glGetUniformLocation(scope->program, names[side]), (GLint)side);
    }
    glBindVertexArray(scope->layout);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void lay_side_by_side(const rs_stereoscope *scope, bool paired)
{
    for (rs_side side = 0; side < RS_SIDES; side++) {
        const rs_target *eye = &scope->eyes[paired ? side : RS_LEFT];
        GLint width = scope->mode == RS_STEREO_SQUEEZED ? eye->width / 2 : eye->width;
        GLint left = side == RS_LEFT ? 0 : width;
        glBindFramebuffer(GL_READ_FRAMEBUFFER, eye->framebuffer);
        glBlitFramebuffer(0, 0, eye->width, eye->height, left, 0, left + width, eye->height, GL_COLOR_BUFFER_BIT,
                          width == eye->width ? GL_NEAREST : GL_LINEAR);
    }
}

void rs_stereoscope_show(rs_stereoscope *scope, bool paired)
{
    scope->facing = false;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)scope->whole);
    if (rs_stereo_is_halved(scope->mode))
        lay_side_by_side(scope, paired);
    else if (paired)
        blend_colors(scope);
    else
        rs_target_copy(&scope->eyes[RS_LEFT], 0, 0, GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)scope->whole);
}
