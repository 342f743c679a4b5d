#include "app/headset/slate.h"

#include <string.h>

#include "scenes/room/room.h"

/* Seen from where it is hung, body type is then 1.2 degrees to the em. */
static const float PIXELS_A_POINT = 2;

static const float MARGIN = 14;
static const float LINE_HEIGHT = 1.35F; /* in ems */
static const float BUTTON_GAP = 2;

enum { PARAGRAPH_SIZE = 1024 };

bool rs_slate_meet(const rs_slate *slate, rs_ray ray, rs_point *at, float *length)
{
    rs_pose pose = slate->place.pose;
    vec3s face = rs_pose_turn(pose, GLMS_ZUP);
    float nearing = -glms_vec3_dot(rs_vector_of(ray.way), face);
    float before = glms_vec3_dot(glms_vec3_sub(rs_vector_of(ray.from), rs_vector_of(pose.at)), face);
    if (nearing <= 0 || before <= 0)
        return false;
    vec3s met = glms_vec3_sub(rs_vector_of(rs_ray_at(ray, before / nearing)), rs_vector_of(pose.at));
    float pixels = RS_SLATE_WIDTH / slate->place.width;
    *at = (rs_point){RS_SLATE_WIDTH / 2.0F + pixels * glms_vec3_dot(met, rs_pose_turn(pose, GLMS_XUP)),
                     RS_SLATE_HEIGHT / 2.0F - pixels * met.y};
    if (!rs_box_holds((rs_box){0, 0, RS_SLATE_WIDTH, RS_SLATE_HEIGHT}, at->x, at->y))
        return false;
    *length = before / nearing;
    return true;
}

void rs_slate_begin(rs_slate *slate, rs_ruler ruler, rs_theme theme)
{
    rs_canvas *canvas = &slate->canvas;
    canvas->ruler = ruler;
    rs_canvas_begin(canvas, RS_SLATE_WIDTH, RS_SLATE_HEIGHT, PIXELS_A_POINT, theme);
    canvas->graph.background = canvas->palette->surface;
    rs_box whole = rs_canvas_whole(canvas);
    rs_canvas_group(canvas, "slate", RS_LAYER_SCREEN, whole);
    rs_canvas_outline(canvas, whole, canvas->scale, canvas->palette->rule);
    slate->rest = rs_box_inset(whole, MARGIN * canvas->scale, MARGIN * canvas->scale);
}

void rs_slate_end(rs_slate *slate)
{
    rs_canvas *canvas = &slate->canvas;
    rs_point at = slate->pointer.at;
    if (!slate->pointer.over)
        return;
    rs_canvas_group(canvas, "pointer", RS_LAYER_SCREEN, rs_canvas_whole(canvas));
    rs_canvas_line(canvas, at, at, 11 * canvas->scale, canvas->palette->background);
    rs_canvas_line(canvas, at, at, 8 * canvas->scale, canvas->palette->outline);
}

rs_box rs_slate_row(rs_slate *slate, float height)
{
    return rs_box_cut_top(&slate->rest, roundf(height * slate->canvas.scale));
}

bool rs_slate_has_room(const rs_slate *slate, float height)
{
    return rs_box_height(slate->rest) >= height * slate->canvas.scale;
}

void rs_slate_write(rs_slate *slate, rs_box box, const char *text, float align, rs_text_role role, rs_color color)
{
    rs_canvas *canvas = &slate->canvas;
    rs_canvas_write(canvas, rs_canvas_fit(canvas, text, rs_canvas_type(canvas, role), rs_box_width(box)),
                    (rs_point){box.left + align * rs_box_width(box), rs_box_middle(box).y}, align, role, color);
}

void rs_slate_paragraph(rs_slate *slate, const char *text, rs_text_role role, rs_color color, size_t most)
{
    char clean[PARAGRAPH_SIZE];
    rs_name_clean(clean, sizeof clean, text);
    rs_font_style style = rs_canvas_type(&slate->canvas, role);
    float height = LINE_HEIGHT * style.size / slate->canvas.scale;
    for (const char *rest = clean; *rest && most > 0 && rs_slate_has_room(slate, height); most--) {
        bool is_last = most == 1 || !rs_slate_has_room(slate, 2 * height);
        const char *line = is_last ? rest : rs_canvas_break(&slate->canvas, rest, style, rs_box_width(slate->rest));
        rs_slate_write(slate, rs_slate_row(slate, height), line, 0, role, color);
        rest += strlen(line);
        rest += strspn(rest, " ");
    }
}

bool rs_slate_is_under(const rs_slate *slate, rs_box box)
{
    return slate->pointer.over && rs_box_holds(box, slate->pointer.at.x, slate->pointer.at.y);
}

bool rs_slate_button(rs_slate *slate, rs_box box, const char *text, bool chosen)
{
    const rs_palette *palette = slate->canvas.palette;
    bool under = rs_slate_is_under(slate, box);
    rs_color ground = chosen ? palette->accent : rs_color_mix(palette->surface, palette->text, under ? 0.22F : 0.1F);
    box = rs_box_inset(box, BUTTON_GAP * slate->canvas.scale, BUTTON_GAP * slate->canvas.scale);
    rs_canvas_box(&slate->canvas, box, ground);
    rs_slate_write(slate, box, text, 0.5F, RS_TEXT_STRONG, chosen ? rs_color_ink(ground) : palette->text);
    return under && slate->pointer.clicks;
}
