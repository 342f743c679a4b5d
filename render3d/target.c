#include "render3d/target.h"

#include "render3d/textures.h"

static GLuint attach(const rs_target *target, GLenum attachment, GLsizei samples)
{
    bool depth = attachment == GL_DEPTH_ATTACHMENT;
    GLenum format = depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
    GLuint texture = 0;
    if (samples > 0) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, format, target->width, target->height, GL_TRUE);
    } else {
        texture = rs_texture_create(GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, target->width, target->height, 0,
                     depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    glFramebufferTexture(GL_FRAMEBUFFER, attachment, texture, 0);
    return texture;
}

bool rs_target_bind(rs_target *target, uint32_t width, uint32_t height, GLsizei samples)
{
    if (target->width != (GLsizei)width || target->height != (GLsizei)height) {
        rs_target_release(target);
        *target = (rs_target){.width = (GLsizei)width, .height = (GLsizei)height};
        glGenFramebuffers(1, &target->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        target->color = attach(target, GL_COLOR_ATTACHMENT0, samples);
        target->depth = attach(target, GL_DEPTH_ATTACHMENT, samples);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool can_make(uint32_t width, uint32_t height, GLsizei samples)
{
    GLint viewport[2] = {0};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    if (width > (uint32_t)viewport[0] || height > (uint32_t)viewport[1])
        return false;
    rs_target trial = {0};
    bool made = rs_target_bind(&trial, width, height, samples);
    rs_target_release(&trial);
    return glGetError() == GL_NO_ERROR && made;
}

void rs_target_fit(uint32_t *width, uint32_t *height, GLsizei samples)
{
    enum { LEAST_SIDE = 64 }; /* a driver that fails at this size does not fail for the size */
    GLint bound = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    while (RS_MAX(*width, *height) > LEAST_SIDE && !can_make(*width, *height, samples)) {
        uint32_t *longer = *width > *height ? width : height;
        *longer = (*longer + 1) / 2;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)bound);
}

void rs_target_copy(const rs_target *target, GLint left, GLint bottom, GLbitfield buffers)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glBlitFramebuffer(0, 0, target->width, target->height, left, bottom, left + target->width, bottom + target->height,
                      buffers, GL_NEAREST);
}

void rs_target_release(rs_target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->color);
    glDeleteTextures(1, &target->depth);
    *target = (rs_target){0};
}
