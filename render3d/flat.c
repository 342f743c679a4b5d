#include "render3d/flat.h"

#include <stdio.h>

#include "render3d/program.h"
#include "render3d/textures.h"

void rs_attribute_set(GLuint index, GLint count, GLenum type, size_t item_size, size_t offset)
{
    glEnableVertexAttribArray(index);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
    glVertexAttribPointer(index, count, type, type != GL_FLOAT, (GLsizei)item_size, (const void *)offset);
}

static bool build_programs(rs_flat *flat, rs_error *error)
{
    static const char *const brushes[RS_FLAT_KINDS] = {
        [RS_NODE_TRIANGLES] = "SOLID", [RS_NODE_LINES] = "LINE", [RS_NODE_TEXTS] = "TEXT"};
    for (int kind = RS_NODE_TRIANGLES; kind < RS_FLAT_KINDS; kind++) {
        const char *variation = kind == RS_NODE_TEXTS ? "#define CARRIED\n" : "#define VEILED\n";
        for (int varied = 0; varied <= 1; varied++) {
            char defines[64];
            snprintf(defines, sizeof defines, "#define %s\n%s", brushes[kind], varied ? variation : "");
            flat->programs[kind][varied] = rs_program_build("flat", defines, error);
            if (!flat->programs[kind][varied])
                return false;
        }
    }
    return true;
}

bool rs_flat_init(rs_flat *flat, rs_error *error)
{
    glGenVertexArrays(1, &flat->layout);
    glGenBuffers(1, &flat->buffer);
    glBindVertexArray(flat->layout);
    glBindBuffer(GL_ARRAY_BUFFER, flat->buffer);
    rs_attribute_set(0, 4, GL_FLOAT, sizeof(rs_corner), offsetof(rs_corner, position));
    rs_attribute_set(1, 4, GL_FLOAT, sizeof(rs_corner), offsetof(rs_corner, detail));
    rs_attribute_set(2, 4, GL_UNSIGNED_BYTE, sizeof(rs_corner), offsetof(rs_corner, color));
    flat->atlas = rs_texture_create(GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, RS_ATLAS_SIZE, RS_ATLAS_SIZE, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    flat->typeface = rs_typeface_create(error);
    return flat->typeface && build_programs(flat, error);
}

void rs_flat_release(rs_flat *flat)
{
    for (int kind = 0; kind < RS_FLAT_KINDS; kind++) {
        glDeleteProgram(flat->programs[kind][false]);
        glDeleteProgram(flat->programs[kind][true]);
    }
    glDeleteVertexArrays(1, &flat->layout);
    glDeleteBuffers(1, &flat->buffer);
    glDeleteTextures(1, &flat->atlas);
    rs_typeface_destroy(&flat->typeface);
    RS_ARRAY_RELEASE(flat->corners);
    *flat = (rs_flat){0};
}

static void bind_atlas(rs_flat *flat)
{
    rs_atlas *atlas = rs_typeface_atlas(flat->typeface);
    glBindTexture(GL_TEXTURE_2D, flat->atlas);
    if (atlas->fresh_from == atlas->fresh_to)
        return;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)atlas->fresh_from, RS_ATLAS_SIZE,
                    (GLsizei)(atlas->fresh_to - atlas->fresh_from), GL_RED, GL_UNSIGNED_BYTE,
                    &atlas->coverage[atlas->fresh_from * RS_ATLAS_SIZE]);
    atlas->fresh_from = atlas->fresh_to;
}

void rs_flat_draw(rs_flat *flat, const rs_node *node, const rs_lens *lens, GLint left, GLint bottom)
{
    const rs_atlas *atlas = rs_typeface_atlas(flat->typeface);
    uint32_t generation = atlas->generation;
    rs_corners_make(&flat->corners, node, lens, flat->typeface);
    if (atlas->generation != generation)
        rs_corners_make(&flat->corners, node, lens, flat->typeface);
    if (flat->corners.count == 0)
        return;
    if (node->kind == RS_NODE_TEXTS)
        bind_atlas(flat);

    bool varied = node->kind == RS_NODE_TEXTS ? lens->gaze != NULL : node->layer == RS_LAYER_MARKS && !node->unveiled;
    GLuint program = flat->programs[node->kind][varied];
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "world_depth"), RS_DEPTH_UNIT);
    glUniform2i(glGetUniformLocation(program, "corner"), left, bottom);
    glBindVertexArray(flat->layout);
    glBindBuffer(GL_ARRAY_BUFFER, flat->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(flat->corners.count * sizeof(rs_corner)), flat->corners.items,
                 GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)flat->corners.count);
}
