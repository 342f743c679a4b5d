#include "scenes/pins.h"

#include <math.h>

#include "base/text.h"
#include "scenes/canvas.h"
#include "scenes/sifting.h"

/* A cell of this grid has one mark at most, so that a burst of trouble leaves some for the rest. */
enum { GRID_ROWS = 32, GRID_COLUMNS = 96 };

/* In points. */
static const float SMALLEST_RADIUS = 4;
static const float LARGEST_RADIUS = 8.5F;
static const float RIM_WIDTH = 1.4F;
static const float TAG_DISTANCE = 23;

static const float REACH_RADII = 1.3F;
static const float VEILED_OPACITY = 0.3F;
static const float HOLLOW_SHARE = 0.4F;
static const rs_time FAR_WORSE = 4; /* times the weight of the next */

static rs_pin pin_of(const rs_source *source, const rs_oddity *oddity, rs_window window)
{
    rs_window visible = {RS_MAX(oddity->time.from, window.from), RS_MIN(oddity->time.to, window.to)};
    return (rs_pin){.pick = {.kind = RS_PICK_ODDITY,
                             .rank = rs_source_location(source, oddity->location).rank,
                             .location = oddity->location,
                             .depth = RS_NONE,
                             .time = rs_window_edge(visible, 1, 2),
                             .window = oddity->time,
                             .oddity = *oddity}};
}

/* An excess that is this short, and far too short to see, keeps its mark but is not worth a name. */
static const rs_time TRIFLE = 100 * RS_MICROSECOND;
enum { TRIFLES_A_WINDOW = 5000 };

bool rs_pins_ask(rs_pins *pins, const rs_stage_parameters *trace, const rs_view *view, float scale)
{
    rs_positions shown = rs_view_positions(view);
    rs_query query = {.kind = RS_QUERY_ABNORMAL,
                      .window = view->window,
                      .ranks = trace->ranks,
                      .first = shown.first,
                      .count = shown.count,
                      .rows = rs_query_rows(shown.count, GRID_ROWS),
                      .columns = GRID_COLUMNS,
                      .limit = RS_PIN_LIMIT,
                      .folds_habits = true};
    rs_view_sift_query(view, &query);
    const rs_answer *answer = rs_asker_get(trace->asker, "abnormal visits", 0, &query);
    *pins = (rs_pins){.more = answer && answer->truncated, .nameless = view->discreet};
    if (answer && answer->oddities.count > 0)
        pins->nameless |=
            answer->oddities.items->excess < RS_MIN(TRIFLE, (view->window.to - view->window.from) / TRIFLES_A_WINDOW);
    for (size_t index = 0; answer && index < answer->oddities.count; index++) {
        const rs_oddity *oddity = &answer->oddities.items[index];
        if (rs_window_overlap(view->window, oddity->time.from, oddity->time.to) == 0)
            continue;
        /* Among many of a kind, as in a noisy run, only the first few are large. */
        float share = (float)rs_oddity_weight(oddity) / (float)RS_MAX(rs_oddity_weight(answer->oddities.items), 1);
        float prominence = share / sqrtf((float)index + 1) / (oddity->repeats > 0 ? 2.0F : 1.0F);
        rs_pin *pin = &pins->items[pins->count++];
        *pin = pin_of(trace->source, oddity, view->window);
        pin->radius = (SMALLEST_RADIUS + (LARGEST_RADIUS - SMALLEST_RADIUS) * prominence) * scale;
    }
    return answer && rs_query_equal(&answer->query, &query);
}

void rs_draw_diamond(rs_canvas *canvas, rs_point middle, float radius, rs_color color)
{
    const rs_vertex corners[] = {{{middle.x, middle.y - radius, middle.z}, color},
                                 {{middle.x + radius, middle.y, middle.z}, color},
                                 {{middle.x, middle.y + radius, middle.z}, color},
                                 {{middle.x - radius, middle.y, middle.z}, color}};
    rs_canvas_quad(canvas, corners);
    for (size_t index = 0; index < RS_COUNT(corners); index++)
        rs_canvas_line(canvas, corners[index].at, corners[(index + 1) % RS_COUNT(corners)].at,
                       RIM_WIDTH * canvas->scale,
                       rs_color_faded(canvas->palette->background, (float)color.alpha / UINT8_MAX));
}

rs_color rs_pin_color(const rs_pin *pin, rs_color color)
{
    return rs_color_faded(color, pin->veiled ? VEILED_OPACITY : 1);
}

typedef struct surroundings {
    rs_box clip;
    const rs_box *taken;
    size_t taken_count;
} surroundings;

static bool has_room(const surroundings *around, rs_box box)
{
    for (size_t index = 0; index < around->taken_count; index++)
        if (rs_boxes_meet(box, around->taken[index]))
            return false;
    return rs_box_holds(around->clip, box.left, box.top) && rs_box_holds(around->clip, box.right, box.bottom);
}

/* The first place around the pin at which a tag has room, or else the one below it. */
static rs_point place_tag(rs_point pin, float half_width, float distance, const surroundings *around)
{
    float aside = half_width + distance / 2;
    const rs_point places[] = {{pin.x, pin.y - distance},
                               {pin.x + aside, pin.y},
                               {pin.x - aside, pin.y},
                               {pin.x, pin.y + distance},
                               {pin.x + aside, pin.y + distance},
                               {pin.x - aside, pin.y + distance},
                               {pin.x, pin.y - 2 * distance}};
    for (const rs_point *at = places; at < places + RS_COUNT(places); at++)
        if (has_room(around,
                     (rs_box){at->x - half_width, at->y - distance / 2, at->x + half_width, at->y + distance / 2}))
            return (rs_point){at->x, at->y, pin.z};
    return (rs_point){pin.x, pin.y + distance, pin.z};
}

static rs_box name_the_worst(const rs_pins *pins, rs_canvas *canvas, const surroundings *around)
{
    const rs_pin *worst = pins->items;
    if (pins->count == 0 || pins->nameless || !worst->placed || worst->veiled || worst->pick.oddity.repeats > 0)
        return (rs_box){0};
    if (pins->count > 1 && worst->pick.oddity.excess < FAR_WORSE * rs_oddity_weight(&pins->items[1].pick.oddity))
        return (rs_box){0};
    const char *text = rs_arena_format(&canvas->texts, "Rank %u: +%s", worst->pick.rank,
                                       rs_label_time(worst->pick.oddity.excess).text);
    rs_canvas_group(canvas, "worst abnormal", RS_LAYER_SCREEN, around->clip);
    float distance = TAG_DISTANCE * canvas->scale;
    float half_width = (rs_canvas_measure(canvas, text, rs_canvas_type(canvas, RS_TEXT_STRONG)) + distance) / 2;
    return rs_canvas_tag(canvas, text, place_tag(worst->at, half_width, distance, around), canvas->palette->abnormal);
}

rs_box rs_pins_draw(const rs_pins *pins, rs_canvas *canvas, rs_box clip, const rs_box *taken, size_t taken_count)
{
    /* A mark on the edge is drawn whole. */
    float overhang = (LARGEST_RADIUS + RIM_WIDTH) * canvas->scale;
    rs_canvas_group(canvas, "abnormal", RS_LAYER_SCREEN,
                    (rs_box){clip.left - overhang, clip.top - overhang, clip.right + overhang, clip.bottom + overhang});
    for (const rs_pin *pin = pins->items; pin < pins->items + pins->count; pin++) {
        if (!pin->placed)
            continue;
        rs_draw_diamond(canvas, pin->at, pin->radius, rs_pin_color(pin, canvas->palette->abnormal));
        if (pin->pick.oddity.repeats > 0)
            rs_canvas_line(canvas, pin->at, pin->at, HOLLOW_SHARE * 2 * (pin->radius - canvas->scale),
                           rs_pin_color(pin, canvas->palette->background));
    }
    return name_the_worst(pins, canvas, &(surroundings){clip, taken, taken_count});
}

const rs_pin *rs_pins_at(const rs_pins *pins, float x, float y)
{
    const rs_pin *nearest = NULL;
    float least = REACH_RADII;
    for (const rs_pin *pin = pins->items; pin < pins->items + pins->count; pin++) {
        float radii = hypotf(x - pin->at.x, y - pin->at.y) / pin->radius;
        if (pin->placed && radii < least) {
            least = radii;
            nearest = pin;
        }
    }
    return nearest;
}
