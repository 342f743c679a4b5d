/* What the controllers do. */
#include <math.h>

#include "app/headset/stay.h"
#include "app/panels/actions.h"

/* How far a stick is pushed. */
static const float DEAD_ZONE = 0.2F;
static const float FLICK = 0.7F;
static const float LET_GO = 0.3F;

static const double SCRUBBED_A_SECOND = 0.4; /* of the visible time, with the stick at its end */
static const double DOUBLINGS_A_SECOND = 1.5;

static const float IDLE_BEAM_METRES = 0.4F;

/* A stick does one thing at a time: that of the axis along which it leans most. */
static float lever_of(const rs_wearer *wearer, rs_lever lever)
{
    float own = wearer->levers[lever];
    return fabsf(own) > fmaxf(fabsf(wearer->levers[lever ^ 1]), DEAD_ZONE) ? own : 0;
}

/* Slow near the middle, for single calls. */
static double speed_of(float lever)
{
    double beyond = (fabsf(lever) - DEAD_ZONE) / (1 - DEAD_ZONE);
    return copysign(beyond * beyond, lever);
}

static bool is_pressed(const rs_visit *visit, rs_switch which)
{
    return visit->wearer.switches[which] && !visit->before.switches[which];
}

static bool point_at_slates(rs_visit *visit, rs_side side, bool clicks)
{
    rs_beam *beam = &visit->room.beams[side];
    for (rs_slate *slate = visit->slates; slate < visit->slates + RS_SLATES && !visit->slates_hidden; slate++) {
        rs_point at;
        if (!rs_slate_meet(slate, beam->ray, &at, &beam->length))
            continue;
        if (!slate->pointer.over || side == visit->pointing)
            slate->pointer = (rs_slate_pointer){true, at, clicks, visit->wearer.hands[side].selecting};
        return beam->meets = true;
    }
    return false;
}

static rs_pick point_at_scene(rs_visit *visit, rs_desk *desk, rs_beam *beam)
{
    const rs_stance *stance = &visit->room.stance;
    rs_point at;
    rs_pick pick = rs_stage_point(desk->panes[RS_PANE_MAIN].stage, rs_room_ray_to_world(stance, beam->ray), &at);
    beam->meets = pick.kind != RS_PICK_NOTHING;
    if (beam->meets)
        beam->length = glms_vec3_distance(rs_vector_of(beam->ray.from), rs_vector_of(rs_room_from_world(stance, at)));
    return pick;
}

/* True if it clicked. */
static bool point(rs_visit *visit, rs_desk *desk, rs_side side)
{
    const rs_hand *hand = &visit->wearer.hands[side];
    rs_beam *beam = &visit->room.beams[side];
    bool clicks = hand->selecting && !visit->before.hands[side].selecting && visit->before.focused;
    *beam = (rs_beam){hand->tracked, rs_pose_ray(hand->aim), hand->grabbing ? 0 : IDLE_BEAM_METRES};
    visit->pointing = clicks ? side : visit->pointing;
    bool aims = visit->aiming && side == RS_RIGHT;
    if (!hand->tracked || hand->grabbing || (!aims && point_at_slates(visit, side, clicks)))
        return clicks;
    rs_pick pick = point_at_scene(visit, desk, beam);
    rs_pick *hover = &desk->panes[RS_PANE_MAIN].hover;
    if (beam->meets && !aims && (hover->kind == RS_PICK_NOTHING || side == visit->pointing))
        *hover = pick;
    if (clicks) {
        desk->view.selection = pick;
        desk->picked = true;
        desk->second.picked = false;
    }
    return clicks;
}

/* Pushing the stick shows the goal, and letting go jumps there. Losing the hand or the focus calls it off. */
static void teleport(rs_visit *visit, rs_desk *desk)
{
    rs_room *room = &visit->room;
    rs_beam *beam = &room->beams[RS_RIGHT];
    const float *levers = visit->wearer.levers;
    bool was_aiming = visit->aiming;
    visit->aiming = beam->shown && (was_aiming ? hypotf(levers[RS_LEVER_TELEPORT], levers[RS_LEVER_SCRUB]) > LET_GO
                                               : lever_of(&visit->wearer, RS_LEVER_TELEPORT) > FLICK);
    rs_bulk bulk;
    if (was_aiming && !visit->aiming && beam->shown && room->has_goal) {
        bool enters = visit->goal_in_scene && rs_stage_bulk(desk->panes[RS_PANE_MAIN].stage, &bulk);
        visit->handled = true;
        rs_stance_teleport(&room->stance, visit->wearer.head.at, room->goal, enters ? &bulk : NULL);
    }
    room->has_goal = false;
    if (!was_aiming || !visit->aiming)
        return;
    room->goal = rs_ray_at(beam->ray, beam->length);
    /* A model is entered through its empty parts too. */
    visit->goal_in_scene =
        beam->meets || (!visit->large && rs_stance_pierce(&room->stance, visit->bulk, beam->ray, &room->goal));
    room->has_goal = beam->meets = visit->goal_in_scene || rs_room_floor_at(beam->ray, &room->goal);
    beam->length = glms_vec3_distance(rs_vector_of(beam->ray.from), rs_vector_of(room->goal));
}

static void move_in_time(const rs_visit *visit, rs_desk *desk)
{
    rs_view *view = &desk->view;
    double seconds = rs_seconds(visit->elapsed);
    double length = (double)(view->window.to - view->window.from);
    float scrub = visit->aiming ? 0 : lever_of(&visit->wearer, RS_LEVER_SCRUB);
    if (scrub != 0) {
        view->playback.playing = false;
        rs_view_seek(view, view->playback.playhead + llround(speed_of(scrub) * SCRUBBED_A_SECOND * seconds * length));
        rs_time playhead = view->playback.playhead;
        rs_time beyond = playhead - RS_CLAMP(playhead, view->window.from, view->window.to);
        rs_view_show_window(view, (rs_window){view->window.from + beyond, view->window.to + beyond});
    }
    float zoom = lever_of(&visit->wearer, RS_LEVER_ZOOM);
    if (zoom != 0)
        rs_view_zoom_time(view, exp2(speed_of(zoom) * DOUBLINGS_A_SECOND * seconds),
                          RS_CLAMP((double)(view->playback.playhead - view->window.from) / length, 0, 1));
}

static void switch_scene(rs_visit *visit, rs_desk *desk)
{
    float lever = lever_of(&visit->wearer, RS_LEVER_SCENE);
    bool flicks = !visit->switched && fabsf(lever) > FLICK;
    visit->switched = flicks || (visit->switched && fabsf(visit->wearer.levers[RS_LEVER_SCENE]) > LET_GO);
    if (!flicks)
        return;
    RS_ARRAY(const rs_scene *) spatial = {0};
    size_t place = 0;
    for (const rs_scene *const *scene = rs_scenes; *scene; scene++) {
        place = *scene == visit->scene ? spatial.count : place;
        if ((*scene)->spatial)
            RS_ARRAY_PUSH(spatial, *scene);
    }
    if (spatial.count > 0)
        rs_desk_show_scene(desk, spatial.items[(place + (lever > 0 ? 1 : spatial.count - 1)) % spatial.count]);
    RS_ARRAY_RELEASE(spatial);
}

/* Slates that the wearer has walked or turned away from are to be fetched, not hidden. */
static bool are_at_hand(const rs_visit *visit)
{
    static const float FARTHEST_METRES = 1.8F;
    rs_pose head = visit->wearer.head;
    for (const rs_slate *slate = visit->slates; slate < visit->slates + RS_SLATES; slate++)
        if (glms_vec3_distance(rs_vector_of(slate->place.pose.at), rs_vector_of(head.at)) > FARTHEST_METRES)
            return false;
    return cosf(rs_pose_facing(head) - visit->room.facing) > 0;
}

static bool is_steering(const rs_wearer *wearer)
{
    for (rs_lever lever = 0; lever < RS_LEVERS; lever++)
        if (lever_of(wearer, lever) != 0)
            return true;
    return false;
}

bool rs_visit_heed(rs_visit *visit, rs_desk *desk)
{
    visit->handled |= rs_stance_grab(&visit->room.stance, visit->before.hands, visit->wearer.hands);
    desk->panes[RS_PANE_MAIN].hover = (rs_pick){0};
    for (size_t slate = 0; slate < RS_SLATES; slate++)
        visit->slates[slate].pointer = (rs_slate_pointer){0};
    bool clicked = false;
    for (rs_side side = 0; side < RS_SIDES; side++)
        clicked |= point(visit, desk, side);
    teleport(visit, desk);
    if (visit->set_up && visit->handled)
        visit->large = rs_stance_is_large(&visit->room.stance);
    move_in_time(visit, desk);
    switch_scene(visit, desk);
    if (is_pressed(visit, RS_SWITCH_PLAY))
        rs_action_run(desk, RS_ACTION_PLAY);
    if (is_pressed(visit, RS_SWITCH_SCALE))
        rs_visit_resize(visit, !visit->large);
    if (is_pressed(visit, RS_SWITCH_SLATES)) {
        visit->slates_hidden = !visit->slates_hidden && are_at_hand(visit);
        rs_visit_face(visit);
    }
    return clicked || (is_steering(&visit->wearer) && !is_steering(&visit->before));
}
