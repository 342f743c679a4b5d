/* The parts of the logical scene: steps along x, ranks along z, lateness as colour, and towers where it is added. */
#pragma once

#include "scenes/logical/terraces.h"
#include "scenes/space/space.h"

/* Of the slab under the steps, as a share of the full height. */
#define RS_LOGICAL_SLAB 0.04F

/* The slots of the two sheets' queries. */
enum { RS_LOGICAL_WHOLE, RS_LOGICAL_CLOSE };

/* A tower or a block of the last picture. */
typedef struct rs_logical_piece {
    rs_solid solid;
    rs_step_mark step;
    const rs_sheet *sheet;
    size_t cell;
} rs_logical_piece;

typedef struct rs_logical_arc {
    rs_point from;
    rs_point to;
    rs_step_message message;
} rs_logical_arc;

typedef struct rs_logical {
    rs_space space;
    const rs_source *source;
    rs_sheet whole; /* the axes are those of its answer, so a stale one stays true */
    rs_sheet close; /* the single steps in front of the camera; empty while they would be too small */
    rs_gauges gauges;
    rs_terraces terraces;
    RS_ARRAY(size_t) towers; /* cells of the whole, those that add the most first */
    uint64_t towers_serial;
    bool late_all_over; /* so that there are no towers */
    RS_ARRAY(rs_logical_piece) pieces;
    RS_ARRAY(rs_logical_arc) arcs;
} rs_logical;

/* Where a place of the sheets is in the world, at a share of the full height. Places outside are moved to the edge. */
static inline rs_point rs_logical_point(const rs_logical *self, double step, double position, float height)
{
    rs_patch all = self->whole.patch;
    return rs_space_point(&self->space, (float)RS_CLAMP((step - all.first_step) / all.steps, 0, 1), height,
                          (float)RS_CLAMP((position - all.positions.first) / all.positions.count, 0, 1));
}

/* The world's lengths of a step, of the full height and of a rank. */
static inline rs_point rs_logical_pitch(const rs_logical *self)
{
    rs_point half = self->space.scenery.half;
    rs_patch all = self->whole.patch;
    return (rs_point){2 * half.x / (float)all.steps, 2 * half.y, 2 * half.z / (float)all.positions.count};
}

/* The reverse of rs_logical_point, also outside. */
static inline double rs_logical_step_of(const rs_logical *self, rs_point at)
{
    return self->whole.patch.first_step + (double)((at.x + self->space.scenery.half.x) / rs_logical_pitch(self).x);
}

static inline double rs_logical_position_of(const rs_logical *self, rs_point at)
{
    return self->whole.patch.positions.first + (double)((at.z + self->space.scenery.half.z) / rs_logical_pitch(self).z);
}

static inline uint32_t rs_logical_rank(const rs_logical *self, uint32_t location)
{
    return rs_source_location(self->source, location).rank;
}

/* Negative for a rank that is not chosen. */
static inline double rs_logical_position(const rs_logical *self, uint32_t location)
{
    uint32_t position = rs_rank_set_position(self->space.ranks, rs_logical_rank(self, location));
    return position == RS_NONE ? -1 : position + 0.5;
}

/* places.c */
extern const rs_places rs_logical_places;

/* The top of the block or the terrace there, as a share of the full height. */
float rs_logical_height(const rs_logical *self, double step, double position);

/* ground.c: the slab with the whole sheet's terraces, and the axes. */
void rs_logical_shape_ground(rs_logical *self, const rs_shot *shot);
void rs_logical_draw_ground(rs_logical *self, const rs_shot *shot);
void rs_logical_draw_axes(rs_logical *self, const rs_shot *shot);

/* blocks.c: the close-up. Its answer is null while the steps before the camera would be too small. */
const rs_answer *rs_logical_ask_close(const rs_logical *self, const rs_shot *shot);
void rs_logical_draw_blocks(rs_logical *self, const rs_shot *shot, const rs_answer *close);
float rs_logical_block_height(const rs_logical *self, size_t cell);

/* An arc is this many straight lines, between its points from 0 on. */
enum { RS_LOGICAL_ARC_LINES = 4 };
rs_point rs_logical_arc_point(const rs_logical_arc *arc, int index);

/* marks.c */
void rs_logical_choose_towers(rs_logical *self);
void rs_logical_draw_towers(rs_logical *self, const rs_shot *shot);
bool rs_logical_is_tower(const rs_logical *self, const rs_step_mark *step);
rs_color rs_logical_tower_color(const rs_logical *self, const rs_palette *palette, rs_color own);
void rs_logical_call_out(rs_logical *self, const rs_shot *shot);
void rs_logical_draw_front(rs_logical *self, const rs_shot *shot);
