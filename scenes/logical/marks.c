/* What stands on the steps: the towers where lateness is added, the words for the highest, and the playhead's front. */
#include "scenes/logical/logical.h"
#include "scenes/ticks.h"

/* A plot of the ground has one tower at most. */
enum { PLOT_COLUMNS = 96, PLOT_ROWS = 48, TRIANGLES_A_TOWER = 24 };

/* Where towers are few, plots are narrower than they, so that a rank that is always late is a wall without gaps. */
enum { FINE_COLUMNS = 384, MOST_FINE_TOWERS = 8 * FINE_COLUMNS };

/* A tower is at least this part of the highest, and of what is serious. */
enum { LEAST_PART_OF_SCALE = 2 };

/* So many towers, on such a part of the plots, single nothing out and would hide all else. */
enum { FOREST_TOWERS = 2 * PLOT_COLUMNS, FOREST_PART = 6 };

enum { CALL_OUT_STEM = 46 /* points */ };

static const float LEAST_TOWER_WIDTH = 0.02F; /* in the world */
static const float CURTAIN_HEIGHT = 0.16F;

static const rs_step_mark *adding_at(const rs_logical *self, size_t cell)
{
    return &self->whole.grid.cells[cell].adding;
}

typedef struct candidate {
    rs_time added;
    size_t cell;
} candidate;

static int compare_candidates(const void *first, const void *second)
{
    const candidate *one = first;
    const candidate *other = second;
    return one->added != other->added ? RS_COMPARE(other->added, one->added) : RS_COMPARE(one->cell, other->cell);
}

typedef RS_ARRAY(candidate) candidates;

/* The highest cell of each plot, where that is a tower; the highest first. */
static candidates towers_on(const rs_logical *self, size_t columns)
{
    const rs_sheet *sheet = &self->whole;
    candidate *plots = RS_NEW(candidate, columns * PLOT_ROWS);
    rs_time highest = self->gauges.serious;
    for (size_t cell = 0; cell < rs_sheet_size(sheet); cell++) {
        size_t column = cell % sheet->grid.columns * columns / sheet->grid.columns;
        candidate *plot = &plots[cell / sheet->grid.columns * PLOT_ROWS / sheet->query.rows * columns + column];
        if (adding_at(self, cell)->added > plot->added)
            *plot = (candidate){adding_at(self, cell)->added, cell};
        highest = RS_MAX(highest, plot->added);
    }
    candidates chosen = {0};
    for (const candidate *plot = plots; plot < plots + columns * PLOT_ROWS; plot++)
        if (plot->added > highest / LEAST_PART_OF_SCALE)
            RS_ARRAY_PUSH(chosen, *plot);
    RS_ARRAY_SORT(chosen, compare_candidates);
    free(plots);
    return chosen;
}

void rs_logical_choose_towers(rs_logical *self)
{
    const rs_sheet *sheet = &self->whole;
    if (self->towers_serial == sheet->serial)
        return;
    self->towers_serial = sheet->serial;
    candidates coarse = towers_on(self, PLOT_COLUMNS);
    candidates fine = towers_on(self, FINE_COLUMNS);
    size_t plot_count = (size_t)RS_MIN(sheet->grid.columns, PLOT_COLUMNS) * RS_MIN(sheet->query.rows, PLOT_ROWS);
    self->late_all_over = coarse.count > RS_MAX(FOREST_TOWERS, plot_count / FOREST_PART);
    const candidates *chosen = fine.count <= MOST_FINE_TOWERS ? &fine : &coarse;
    self->towers.count = 0;
    for (size_t index = 0; !self->late_all_over && index < chosen->count; index++)
        RS_ARRAY_PUSH(self->towers, chosen->items[index].cell);
    RS_ARRAY_RELEASE(coarse);
    RS_ARRAY_RELEASE(fine);
}

/* On its tower, if there are towers. */
static rs_point top_of(const rs_logical *self, const rs_step_mark *step)
{
    double position = rs_logical_position(self, step->location);
    float height = rs_logical_height(self, step->number + 0.5, position);
    if (!self->gauges.height.bound)
        height = fmaxf(height, rs_metric_share(&self->gauges.height.scale, rs_seconds(step->added)));
    return rs_logical_point(self, step->number + 0.5, position, height);
}

bool rs_logical_is_tower(const rs_logical *self, const rs_step_mark *step)
{
    return !self->gauges.height.bound && self->towers.count > 0 &&
           step->added >= adding_at(self, self->towers.items[self->towers.count - 1])->added;
}

rs_color rs_logical_tower_color(const rs_logical *self, const rs_palette *palette, rs_color own)
{
    return self->gauges.color.bound ? own : palette->ramp[RS_RAMP_STOPS - 1];
}

void rs_logical_draw_towers(rs_logical *self, const rs_shot *shot)
{
    if (self->gauges.height.bound)
        return;
    rs_point pitch = rs_logical_pitch(self);
    float least = LEAST_TOWER_WIDTH * exp2f(-fmaxf(shot->view->camera.closeness, 0) / 2);
    float half_x = fmaxf(least, 0.8F * pitch.x) / 2;
    float half_z = fmaxf(least, 0.8F * fminf(pitch.z, 4 * half_x)) / 2;
    rs_canvas_group(shot->canvas, "towers", RS_LAYER_WORLD, self->space.scenery.area);
    for (size_t index = 0; index < RS_MIN(self->towers.count, rs_shot_triangles(shot) / TRIANGLES_A_TOWER); index++) {
        size_t cell = self->towers.items[index];
        const rs_step_mark *step = adding_at(self, cell);
        if (rs_patch_holds(self->close.patch, step->number, rs_logical_position(self, step->location)))
            continue;
        rs_point top = top_of(self, step);
        rs_solid tower = {{top.x - half_x, 0, top.z - half_z},
                          {top.x + half_x, top.y + 1e-3F, top.z + half_z},
                          rs_logical_tower_color(self, shot->canvas->palette, self->whole.colors[cell])};
        rs_canvas_solid(shot->canvas, tower);
        RS_ARRAY_PUSH(self->pieces, (rs_logical_piece){tower, *step, &self->whole, cell});
    }
}

/* If most towers are the rank's, the one nearest the middle, where words cover no axis. Otherwise null. */
static const rs_step_mark *habit_of(const rs_logical *self, uint32_t rank)
{
    const rs_step_mark *central = NULL;
    int64_t middle = self->whole.patch.first_step + self->whole.patch.steps / 2;
    size_t own = 0;
    for (size_t index = 0; index < self->towers.count; index++) {
        const rs_step_mark *step = adding_at(self, self->towers.items[index]);
        if (rs_logical_rank(self, step->location) != rank)
            continue;
        own++;
        if (!central || llabs(step->number - middle) < llabs(central->number - middle))
            central = step;
    }
    return own >= RS_ODDITY_HABIT && 2 * own > self->towers.count ? central : NULL;
}

void rs_logical_call_out(rs_logical *self, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    if (self->towers.count == 0 || shot->view->discreet)
        return;
    const rs_step_mark *highest = adding_at(self, self->towers.items[0]);
    uint32_t rank = rs_logical_rank(self, highest->location);
    const rs_step_mark *habit = habit_of(self, rank);
    rs_label added = rs_label_time(highest->added);
    const char *words =
        habit ? rs_arena_format(&canvas->texts, "Rank %u falls behind again and again, by up to %s", rank, added.text)
              : rs_arena_format(&canvas->texts, "%s here: rank %u, step %s, +%s",
                                self->towers.count > 1 ? "The most lateness is added" : "The delay starts", rank,
                                rs_label_count(highest->number).text, added.text);
    rs_canvas_group(canvas, "call-out", RS_LAYER_SCREEN, self->space.scenery.area);
    /* Where the notes leave no room above the tower, the words lie on it. */
    static const float stems[] = {CALL_OUT_STEM, CALL_OUT_STEM / 2.0F, -CALL_OUT_STEM / 2.0F, -CALL_OUT_STEM};
    size_t labels = self->space.labels.count;
    for (size_t index = 0; index < RS_COUNT(stems) && self->space.labels.count == labels; index++)
        rs_space_flag(&self->space, canvas, top_of(self, habit ? habit : highest), stems[index], words,
                      canvas->palette->caused[1]);
}

void rs_logical_draw_front(rs_logical *self, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_time now = shot->view->playback.playhead;
    rs_window window = self->space.scenery.shown;
    if (!shot->frame->playhead || now < window.from || now > window.to)
        return;
    rs_positions positions = self->whole.patch.positions;
    uint32_t stride = self->whole.query.ranks_a_row;
    rs_color color = canvas->palette->outline;
    float curtain = CURTAIN_HEIGHT * rs_logical_pitch(self).y;
    rs_point last = {0};
    bool begun = false;
    rs_canvas_group(canvas, "playhead", RS_LAYER_MARKS, self->space.scenery.area);
    for (uint32_t position = positions.first; position < positions.first + positions.count; position += stride) {
        rs_point at;
        if (!rs_logical_places.locate(&self->space, position, now, &at))
            continue;
        if (begun) {
            rs_canvas_line(canvas, last, at, 2 * canvas->scale, color);
            rs_canvas_quad(canvas, (rs_vertex[]){{last, rs_color_faded(color, 0.35F)},
                                                 {at, rs_color_faded(color, 0.35F)},
                                                 {{at.x, at.y + curtain, at.z}, rs_color_faded(color, 0)},
                                                 {{last.x, last.y + curtain, last.z}, rs_color_faded(color, 0)}});
        }
        last = at;
        begun = true;
    }
    if (!begun)
        return;
    rs_canvas_line(canvas, last, last, 5 * canvas->scale, color);
    rs_canvas_group(canvas, "playhead's time", RS_LAYER_SCREEN, self->space.scenery.area);
    rs_space_flag(&self->space, canvas, last, 0, rs_label_within(now, window).text, color);
}
