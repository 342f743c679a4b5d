/* What lies over the tunnel. */
#include "scenes/ticks.h"
#include "scenes/tunnel/tunnel.h"

enum { HOOP_SEGMENTS = 64, RAIL_SEGMENTS = 32 };

static const float FIN_HEIGHT = 0.2F; /* of the way to the axis */
static const float CALL_OUT_DEPTH = 0.12F;

static void draw_playhead(rs_tunnel *tunnel, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_time playhead = shot->view->playback.playhead;
    float depth = rs_tunnel_depth(tunnel, playhead);
    if (!shot->frame->playhead || depth < 0 || depth > 1)
        return;
    rs_canvas_group(canvas, "playhead", RS_LAYER_MARKS, tunnel->space.scenery.area);
    /* At the mouth it stands just before the wall's edge, which would cut it into dashes. */
    float lift = depth > 0 ? RS_TUNNEL_LIFT : 0;
    depth = depth > 0 ? depth : -RS_TUNNEL_LIFT / 4;
    rs_point from = rs_tunnel_wall(tunnel, 1, depth, lift);
    for (int segment = 0; segment <= HOOP_SEGMENTS; segment++) {
        rs_point to = rs_tunnel_wall(tunnel, (float)segment / HOOP_SEGMENTS, depth, lift);
        rs_canvas_line(canvas, from, to, 1.8F * canvas->scale, canvas->palette->outline);
        from = to;
    }
    rs_canvas_group(canvas, "playhead", RS_LAYER_SCREEN, tunnel->space.scenery.area);
    rs_space_flag(&tunnel->space, canvas, rs_tunnel_point(tunnel, rs_tunnel_direction(0), depth), 0,
                  rs_label_within(playhead, tunnel->sight.time).text, canvas->palette->outline);
}

/* A line along a rank, with a fin that stands on it if that has a height. */
static void draw_rail(const rs_tunnel *tunnel, rs_canvas *canvas, uint32_t position, rs_line look, float fin)
{
    float around = rs_tunnel_around(tunnel, position, 1);
    rs_vertex quad[4] = {0};
    for (int segment = 0; segment <= RAIL_SEGMENTS; segment++) {
        float depth = (float)segment / RAIL_SEGMENTS;
        rs_color color = rs_color_faded(look.color, rs_tunnel_clarity(tunnel, depth));
        quad[0] = quad[3];
        quad[1] = quad[2];
        quad[2] = (rs_vertex){rs_tunnel_wall(tunnel, around, depth, fin), rs_color_faded(color, 0)};
        quad[3] = (rs_vertex){rs_tunnel_wall(tunnel, around, depth, RS_TUNNEL_LIFT), rs_color_faded(color, 0.6F)};
        if (segment > 0 && fin > 0)
            rs_canvas_quad(canvas, quad);
        if (segment > 0)
            rs_canvas_line(canvas, quad[0].at, quad[3].at, look.width * canvas->scale, color);
    }
}

static void draw_picked_rank(const rs_tunnel *tunnel, rs_canvas *canvas, const rs_pick *pick, rs_pick_role role)
{
    uint32_t position = rs_rank_set_position(tunnel->trace.ranks, pick->rank);
    if ((pick->kind != RS_PICK_CALL && pick->kind != RS_PICK_RANK) ||
        position - tunnel->shown.first >= tunnel->shown.count)
        return;
    bool selected = role == RS_PICK_SELECTED;
    rs_canvas_group(canvas, selected ? "selection" : "hover", RS_LAYER_MARKS, tunnel->space.scenery.area);
    draw_rail(tunnel, canvas, position,
              (rs_line){.width = 1, .color = rs_color_faded(canvas->palette->outline, selected ? 0.8F : 0.5F)}, 0);
}

void rs_tunnel_draw_marks(rs_tunnel *tunnel, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    if (tunnel->culprit != RS_NONE) {
        rs_canvas_group(canvas, "rank at fault", RS_LAYER_MARKS, tunnel->space.scenery.area);
        draw_rail(tunnel, canvas, tunnel->culprit, (rs_line){.width = 2.6F, .color = canvas->palette->caused[1]},
                  FIN_HEIGHT);
        rs_space_call_out(&tunnel->space, shot, rs_tunnel_time(tunnel, CALL_OUT_DEPTH));
    }
    draw_playhead(tunnel, shot);
    draw_picked_rank(tunnel, canvas, &shot->frame->hover, RS_PICK_HOVERED);
    draw_picked_rank(tunnel, canvas, &shot->view->selection, RS_PICK_SELECTED);
}
