#include "scenes/logical/terraces.h"

#include <math.h>

#include "base/map.h"

enum { LEVELS = 40 };

void rs_terraces_release(rs_terraces *terraces)
{
    free(terraces->levels);
    RS_ARRAY_RELEASE(terraces->faces);
    *terraces = (rs_terraces){0};
}

static size_t tread_of(const rs_terraces *self, uint32_t column, uint32_t row)
{
    return (size_t)(row / self->rows_a_tread) * self->columns + column / self->columns_a_tread;
}

static void set_levels(rs_terraces *self, const rs_sheet *sheet, rs_patch hole)
{
    const rs_step_grid *grid = &sheet->grid;
    self->columns = (grid->columns - 1) / self->columns_a_tread + 1;
    self->rows = (sheet->query.rows - 1) / self->rows_a_tread + 1;
    free(self->levels);
    self->levels = RS_NEW(uint8_t, (size_t)self->columns * self->rows);
    for (uint32_t row = 0; row < sheet->query.rows; row++) {
        for (uint32_t column = 0; column < grid->columns; column++) {
            float height = sheet->heights[(size_t)row * grid->columns + column];
            if (height <= 0)
                continue;
            uint8_t *level = &self->levels[tread_of(self, column, row)];
            *level = RS_MAX(*level, (uint8_t)lrintf(height * LEVELS));
        }
    }
    size_t first;
    size_t last;
    if (grid->columns == 0 || !rs_sheet_cell(sheet, hole.first_step, hole.positions.first, &first) ||
        !rs_sheet_cell(sheet, hole.first_step + hole.steps - 1, hole.positions.first + hole.positions.count - 1, &last))
        return;
    for (size_t row = first / grid->columns; row <= last / grid->columns; row++)
        for (size_t column = first % grid->columns; column <= last % grid->columns; column++)
            self->levels[tread_of(self, (uint32_t)column, (uint32_t)row)] = 0;
}

/* The ground is all around. */
static uint8_t level_at(const rs_terraces *self, uint32_t column, uint32_t row)
{
    return column < self->columns && row < self->rows ? self->levels[(size_t)row * self->columns + column] : 0;
}

static rs_point corner(const rs_terraces *self, uint32_t column, uint8_t level, uint32_t row)
{
    return (rs_point){(float)(column * self->columns_a_tread), (float)level / LEVELS,
                      (float)(row * self->rows_a_tread)};
}

/* The tops of a row's runs of one level, and the walls between them. */
static void add_runs(rs_terraces *self, uint32_t row)
{
    uint32_t start = 0;
    for (uint32_t column = 0; column <= self->columns; column++) {
        uint8_t before = level_at(self, column - 1, row);
        uint8_t level = level_at(self, column, row);
        if (level == before)
            continue;
        if (before > 0)
            RS_ARRAY_PUSH(self->faces, (rs_face){RS_FACING_UP, corner(self, start, before, row),
                                                 corner(self, column, before, row + 1)});
        RS_ARRAY_PUSH(self->faces, (rs_face){level > before ? RS_FACING_EARLIER : RS_FACING_LATER,
                                             corner(self, column, RS_MIN(level, before), row),
                                             corner(self, column, RS_MAX(level, before), row + 1)});
        start = column;
    }
}

/* Between a row and the one before. */
static void add_walls(rs_terraces *self, uint32_t row)
{
    for (uint32_t start = 0, end = 0; start < self->columns; start = end) {
        uint8_t before = level_at(self, start, row - 1);
        uint8_t level = level_at(self, start, row);
        while (end < self->columns && level_at(self, end, row - 1) == before && level_at(self, end, row) == level)
            end++;
        if (level != before)
            RS_ARRAY_PUSH(self->faces, (rs_face){level > before ? RS_FACING_FIRST_RANK : RS_FACING_LAST_RANK,
                                                 corner(self, start, RS_MIN(level, before), row),
                                                 corner(self, end, RS_MAX(level, before), row)});
    }
}

void rs_terraces_build(rs_terraces *terraces, const rs_sheet *sheet, rs_patch hole, uint32_t most_faces)
{
    uint64_t stamp = rs_hash_mix(sheet->stamp, most_faces);
    stamp = rs_hash_mix(stamp, (uint64_t)hole.first_step << 32 | hole.steps);
    stamp = rs_hash_mix(stamp, (uint64_t)hole.positions.first << 32 | hole.positions.count);
    if (stamp == terraces->stamp)
        return;
    terraces->stamp = stamp;
    terraces->columns_a_tread = terraces->rows_a_tread = 1;
    for (;;) {
        set_levels(terraces, sheet, hole);
        terraces->faces.count = 0;
        for (uint32_t row = 0; row <= terraces->rows && terraces->faces.count <= most_faces; row++) {
            add_runs(terraces, row);
            add_walls(terraces, row);
        }
        if (terraces->faces.count <= most_faces || terraces->columns * terraces->rows == 1)
            return;
        /* Ranks are merged late, so that a slow one stays a thin line. */
        *(2 * terraces->columns > terraces->rows ? &terraces->columns_a_tread : &terraces->rows_a_tread) *= 2;
    }
}

float rs_terraces_height(const rs_terraces *terraces, const rs_sheet *sheet, size_t cell)
{
    uint32_t columns = sheet->grid.columns;
    return (float)terraces->levels[tread_of(terraces, (uint32_t)cell % columns, (uint32_t)cell / columns)] / LEVELS;
}
