#include "render3d/backing.h"

#include "render3d/textures.h"

static GLenum byte_order(const rs_sheet *sheet)
{
    return sheet->blue_first ? GL_BGRA : GL_RGBA;
}

/* Mesa copies plainly only between buffers that are arranged alike, and shades each pixel otherwise. It stores a
 * texture as its pixels are given, and a window from the top down with blue first. */
static void make_texture(rs_backing *backing, rs_part part, bool is_window)
{
    rs_backing_release(backing);
    *backing = (rs_backing){.sheet = {.top_first = is_window, .blue_first = is_window}};
    backing->texture = rs_texture_create(GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, (GLsizei)part.width, (GLsizei)part.height, 0, byte_order(&backing->sheet),
                 GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &backing->framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, backing->framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, backing->texture, 0);
}

void rs_backing_draw(rs_backing *backing, const rs_graph *graph, rs_part part, uint64_t stamp, GLint left, GLint bottom)
{
    rs_sheet *sheet = &backing->sheet;
    GLsizei width = (GLsizei)part.width;
    GLsizei height = (GLsizei)part.height;
    GLint target = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    bool fits =
        sheet->part.width == part.width && sheet->part.height == part.height && sheet->top_first == (target == 0);
    if (!fits)
        make_texture(backing, part, target == 0);
    if (!fits || backing->stamp != stamp) {
        rs_sheet_fill(sheet, graph, part);
        glBindTexture(GL_TEXTURE_2D, backing->texture);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, byte_order(sheet), GL_UNSIGNED_BYTE,
                        sheet->pixels.items);
        backing->stamp = stamp;
    }
    GLint first_edge = sheet->top_first ? bottom + height : bottom;
    GLint last_edge = sheet->top_first ? bottom : bottom + height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, backing->framebuffer);
    glBlitFramebuffer(0, 0, width, height, left, first_edge, left + width, last_edge, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)target);
}

void rs_backing_release(rs_backing *backing)
{
    rs_sheet_release(&backing->sheet);
    glDeleteFramebuffers(1, &backing->framebuffer);
    glDeleteTextures(1, &backing->texture);
    *backing = (rs_backing){0};
}
