/* What stands in the room beside the scene. The floor keeps still whatever the scene does, which steadies the wearer.
 */
#include "scenes/canvas.h"
#include "scenes/room/room.h"

enum { FLOOR_REACH = 7, GOAL_SIDES = 24 };

/* In metres. */
static const float FLOOR_HEIGHT = -0.02F; /* below a scene's ground */
static const float HAND_RADIUS = 0.012F;
static const float GOAL_RADIUS = 0.25F;
static const float GOAL_ON_MODEL = 0.03F;

static void draw_line(const rs_room *room, rs_canvas *canvas, rs_point from, rs_point to, float points, rs_color color)
{
    rs_canvas_line(canvas, rs_room_to_world(&room->stance, from), rs_room_to_world(&room->stance, to),
                   points * canvas->scale, color);
}

/* Squares of a metre, which fade into the distance. */
static void draw_floor(const rs_room *room, rs_canvas *canvas)
{
    rs_canvas_group(canvas, "floor of the room", RS_LAYER_WORLD, rs_canvas_whole(canvas));
    for (int line = 1 - FLOOR_REACH; line < FLOOR_REACH; line++) {
        for (int piece = -FLOOR_REACH; piece < FLOOR_REACH; piece++) {
            float across = (float)line;
            float along = (float)piece;
            float strength = 1 - hypotf(across, along + 0.5F) / FLOOR_REACH;
            if (strength <= 0)
                continue;
            rs_color color = rs_color_faded(canvas->palette->rule, strength);
            draw_line(room, canvas, (rs_point){across, FLOOR_HEIGHT, along},
                      (rs_point){across, FLOOR_HEIGHT, along + 1}, 1, color);
            draw_line(room, canvas, (rs_point){along, FLOOR_HEIGHT, across},
                      (rs_point){along + 1, FLOOR_HEIGHT, across}, 1, color);
        }
    }
}

static void draw_beams(const rs_room *room, rs_canvas *canvas)
{
    const rs_palette *palette = canvas->palette;
    rs_canvas_group(canvas, "hands", RS_LAYER_WORLD, rs_canvas_whole(canvas));
    for (const rs_beam *beam = room->beams; beam < room->beams + RS_SIDES; beam++)
        if (beam->shown)
            rs_canvas_ball(canvas, (rs_ball){rs_room_to_world(&room->stance, beam->ray.from),
                                             HAND_RADIUS / room->stance.scale, palette->faint_text});
    rs_canvas_group(canvas, "beams", RS_LAYER_MARKS, rs_canvas_whole(canvas));
    for (const rs_beam *beam = room->beams; beam < room->beams + RS_SIDES; beam++)
        if (beam->shown)
            draw_line(room, canvas, beam->ray.from, rs_ray_at(beam->ray, beam->length), 1.5F,
                      rs_color_faded(palette->accent, beam->meets ? 0.9F : 0.4F));
}

static void draw_goal(const rs_room *room, rs_canvas *canvas)
{
    float radius = room->goal.y > 0 && !rs_stance_is_large(&room->stance) ? GOAL_ON_MODEL : GOAL_RADIUS;
    rs_canvas_group(canvas, "goal", RS_LAYER_MARKS, rs_canvas_whole(canvas));
    canvas->group.unveiled = true;
    for (int side = 0; side < GOAL_SIDES; side++)
        draw_line(room, canvas, rs_room_step(room->goal, 2 * GLM_PIf * (float)side / GOAL_SIDES, radius),
                  rs_room_step(room->goal, 2 * GLM_PIf * (float)(side + 1) / GOAL_SIDES, radius), 3,
                  canvas->palette->outline);
}

void rs_room_furnish(const void *room, rs_canvas *canvas)
{
    draw_floor(room, canvas);
    draw_beams(room, canvas);
    if (((const rs_room *)room)->has_goal)
        draw_goal(room, canvas);
}
