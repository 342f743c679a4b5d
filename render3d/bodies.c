#include "render3d/bodies.h"

#include "render3d/program.h"

/* A solid is the fan of its three faces toward the eye, around the corner that they share. */
enum { SOLID_CORNERS = 8, BALL_CORNERS = 4 };

static void lay_out_instances(GLuint layout, size_t size, GLint second_count, size_t second, size_t color)
{
    glBindVertexArray(layout);
    rs_attribute_set(0, 3, GL_FLOAT, size, 0);
    rs_attribute_set(1, second_count, GL_FLOAT, size, second);
    rs_attribute_set(2, 4, GL_UNSIGNED_BYTE, size, color);
    for (GLuint attribute = 0; attribute < 3; attribute++)
        glVertexAttribDivisor(attribute, 1);
}

bool rs_bodies_init(rs_bodies *bodies, rs_error *error)
{
    static const char *const shaders[RS_BODY_KINDS] = {
        [RS_NODE_SOLIDS] = "solid", [RS_NODE_BALLS] = "ball", [RS_NODE_SKIN] = "skin"};
    glGenVertexArrays(RS_BODY_KINDS, bodies->layouts);
    glGenBuffers(1, &bodies->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, bodies->buffer);
    lay_out_instances(bodies->layouts[RS_NODE_SOLIDS], sizeof(rs_solid), 3, offsetof(rs_solid, high),
                      offsetof(rs_solid, color));
    lay_out_instances(bodies->layouts[RS_NODE_BALLS], sizeof(rs_ball), 1, offsetof(rs_ball, radius),
                      offsetof(rs_ball, color));
    glBindVertexArray(bodies->layouts[RS_NODE_SKIN]);
    rs_attribute_set(0, 3, GL_FLOAT, sizeof(rs_skin_vertex), offsetof(rs_skin_vertex, at));
    rs_attribute_set(1, 4, GL_FLOAT, sizeof(rs_skin_vertex), offsetof(rs_skin_vertex, across));
    for (size_t kind = 0; kind < RS_BODY_KINDS; kind++) {
        for (int fine = 0; fine <= 1; fine++) {
            bodies->programs[kind][fine] = rs_program_build(shaders[kind], fine ? "#define FINE\n" : "", error);
            if (!bodies->programs[kind][fine])
                return false;
        }
    }
    return true;
}

void rs_bodies_release(rs_bodies *bodies)
{
    for (size_t kind = 0; kind < RS_BODY_KINDS; kind++) {
        glDeleteProgram(bodies->programs[kind][false]);
        glDeleteProgram(bodies->programs[kind][true]);
    }
    glDeleteVertexArrays(RS_BODY_KINDS, bodies->layouts);
    glDeleteBuffers(1, &bodies->buffer);
    *bodies = (rs_bodies){0};
}

static void upload(const void *items, size_t count, size_t size)
{
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * size), items, GL_STREAM_DRAW);
}

void rs_bodies_draw(rs_bodies *bodies, const rs_node *node, const rs_eye *eye, const rs_lens *lens, bool quick)
{
    GLuint program = bodies->programs[node->kind][!quick];
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "transform"), 1, GL_FALSE, lens->transform.raw[0]);
    float width = (float)lens->part.width;
    float height = (float)lens->part.height;
    glUniform4f(glGetUniformLocation(program, "lens"), eye->projection[0] * lens->width / width,
                eye->projection[5] * lens->height / height, width, height);
    rs_program_set_point(program, "eye", eye->position);
    rs_program_set_color(program, "haze", lens->graph->background);
    glBindVertexArray(bodies->layouts[node->kind]);
    glBindBuffer(GL_ARRAY_BUFFER, bodies->buffer);
    if (node->kind == RS_NODE_SOLIDS) {
        upload(node->solids.items, node->solids.count, sizeof(rs_solid));
        glDrawArraysInstanced(GL_TRIANGLE_FAN, 0, SOLID_CORNERS, (GLsizei)node->solids.count);
    } else if (node->kind == RS_NODE_BALLS) {
        upload(node->balls.items, node->balls.count, sizeof(rs_ball));
        if (!quick)
            glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, BALL_CORNERS, (GLsizei)node->balls.count);
        glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    } else {
        upload(node->skin.items, node->skin.count, sizeof(rs_skin_vertex));
        glDrawArrays(GL_TRIANGLES, 0, (GLsizei)node->skin.count);
    }
}
