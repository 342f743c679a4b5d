#include "render3d/relief.h"

#include "render3d/program.h"

static const float SHELTER_SLOPE = 2.2F;  /* high ground shades what lies below a slope this steep from its top */
static const float DEEPEST_SHADE = 0.55F; /* at the foot of the highest ground */

typedef struct vertex {
    rs_point place;
    vec3s normal;
    float openness;
} vertex;

bool rs_relief_init(rs_relief *relief, rs_error *error)
{
    glGenVertexArrays(1, &relief->layout);
    glGenBuffers(1, &relief->vertices);
    glGenBuffers(1, &relief->indices);
    glBindVertexArray(relief->layout);
    glBindBuffer(GL_ARRAY_BUFFER, relief->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, relief->indices);
    rs_attribute_set(0, 3, GL_FLOAT, sizeof(vertex), offsetof(vertex, place));
    rs_attribute_set(1, 3, GL_FLOAT, sizeof(vertex), offsetof(vertex, normal));
    rs_attribute_set(2, 1, GL_FLOAT, sizeof(vertex), offsetof(vertex, openness));
    relief->quick = rs_program_build("field", "", error);
    relief->fine = relief->quick ? rs_program_build("field", "#define FINE\n", error) : 0;
    return relief->fine != 0;
}

void rs_relief_release(rs_relief *relief)
{
    glDeleteProgram(relief->quick);
    glDeleteProgram(relief->fine);
    glDeleteVertexArrays(1, &relief->layout);
    glDeleteBuffers(1, &relief->vertices);
    glDeleteBuffers(1, &relief->indices);
    *relief = (rs_relief){0};
}

/* The rise over the run around sample `index` of a line of `count` heights that lie `stride` apart. */
static float slope(const float *heights, size_t stride, const float *at, uint32_t index, uint32_t count)
{
    uint32_t before = index > 0 ? index - 1 : index;
    uint32_t after = index + 1 < count ? index + 1 : index;
    return (heights[after * stride] - heights[before * stride]) / (at[after] - at[before]);
}

static vertex vertex_at(const rs_height_field *field, uint32_t row, uint32_t column)
{
    const float *along = &field->heights[row * field->columns];
    float slope_x = slope(along, 1, field->column_at, column, field->columns);
    float slope_z = slope(&field->heights[column], field->columns, field->row_at, row, field->rows);
    rs_point size = field->size;
    return (vertex){
        .place = {field->column_at[column], along[column], field->row_at[row]},
        .normal = glms_vec3_normalize((vec3s){{-slope_x * size.y / size.x, 1, -slope_z * size.y / size.z}}),
        .openness = 1,
    };
}

/* Darkens the low ground beside high ground, sweeping across the rows in one direction. */
static void shelter(const rs_height_field *field, vertex *vertices, uint32_t column, bool backward)
{
    float fall = SHELTER_SLOPE * field->size.z / field->size.y;
    float horizon = 0;
    float previous = backward ? 1 : 0;
    for (uint32_t step = 0; step < field->rows; step++) {
        vertex *here = &vertices[(backward ? field->rows - 1 - step : step) * field->columns + column];
        horizon = fmaxf(horizon - fall * fabsf(here->place.z - previous), here->place.y);
        previous = here->place.z;
        float depth = horizon - here->place.y;
        here->openness *= 1 - DEEPEST_SHADE * depth * depth * (1 - here->place.y);
    }
}

static void upload_vertices(const rs_relief *relief, const rs_height_field *field)
{
    size_t count = (size_t)field->rows * field->columns;
    vertex *vertices = RS_NEW(vertex, count);
    for (uint32_t row = 0; row < field->rows; row++)
        for (uint32_t column = 0; column < field->columns; column++)
            vertices[row * field->columns + column] = vertex_at(field, row, column);
    for (uint32_t column = 0; column < field->columns; column++) {
        shelter(field, vertices, column, false);
        shelter(field, vertices, column, true);
    }
    glBindBuffer(GL_ARRAY_BUFFER, relief->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(vertex)), vertices, GL_STATIC_DRAW);
    free(vertices);
}

static void upload_indices(rs_relief *relief, const rs_height_field *field)
{
    uint32_t columns = field->columns;
    const uint32_t cell[] = {0, columns, 1, 1, columns, columns + 1};
    uint32_t *indices = RS_NEW(uint32_t, RS_COUNT(cell) * field->rows * columns);
    size_t count = 0;
    for (uint32_t row = 0; row + 1 < field->rows; row++)
        for (uint32_t column = 0; column + 1 < columns; column++)
            for (size_t corner = 0; corner < RS_COUNT(cell); corner++)
                indices[count++] = row * columns + column + cell[corner];
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(uint32_t)), indices, GL_STATIC_DRAW);
    relief->index_count = (GLsizei)count;
    free(indices);
}

/* To the bound texture, once. Only pictures at rest read them. */
static void add_mipmaps(void)
{
    GLint filter = 0;
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
    if (filter == GL_LINEAR_MIPMAP_LINEAR)
        return;
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

void rs_relief_draw(rs_relief *relief, const rs_height_field *field, const rs_eye *eye, const rs_lens *lens, bool quick)
{
    glBindVertexArray(relief->layout);
    if (relief->index_count == 0 || relief->stamp != field->stamp) {
        upload_vertices(relief, field);
        upload_indices(relief, field);
        relief->stamp = field->stamp;
    }
    if (!quick)
        add_mipmaps();
    GLuint program = quick ? relief->quick : relief->fine;
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "transform"), 1, GL_FALSE, lens->transform.raw[0]);
    rs_program_set_point(program, "origin", field->origin);
    rs_program_set_point(program, "size", field->size);
    rs_program_set_point(program, "eye", eye->position);
    rs_program_set_color(program, "tints[0]", field->tints[0]);
    rs_program_set_color(program, "tints[1]", field->tints[1]);
    rs_program_set_color(program, "tints[2]", field->tints[2]);
    glUniform1f(glGetUniformLocation(program, "contour"), field->contour);
    glUniform2f(glGetUniformLocation(program, "strengths"), (float)field->tints[0].alpha / UINT8_MAX, field->faintness);
    rs_program_set_color(program, "haze", lens->graph->background);
    glEnable(GL_CULL_FACE);
    glDrawElements(GL_TRIANGLES, relief->index_count, GL_UNSIGNED_INT, NULL);
    glDisable(GL_CULL_FACE);
}
