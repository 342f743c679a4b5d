/* The selected rank's messages: to and from each partner, the one that is nearest in time. */
#include "scenes/scatter/scatter.h"
#include "scenes/sifting.h"

enum { MOST_MESSAGES = 4096, MOST_LINKS = 64, ITERATIONS_AROUND = 2 };

/* In the world, from the first camera: how far a link bows. */
static const float LEAST_BOW = 0.24F;
static const float BOW_BY_LENGTH = 0.06F;

static const rs_answer *ask_messages(const rs_scatter *scatter, const rs_shot *shot, uint32_t position, rs_time time)
{
    rs_window window = shot->view->window;
    rs_time period = scatter->courses.period;
    if (period > 0) {
        /* In whole periods, so that the question seldom changes while time plays. */
        rs_time start = time / period * period;
        window = (rs_window){start - ITERATIONS_AROUND * period, start + (ITERATIONS_AROUND + 1) * period};
    }
    rs_query query = {.kind = RS_QUERY_MESSAGES,
                      .window = window,
                      .ranks = shot->trace->ranks,
                      .first = position,
                      .count = 1,
                      .columns = 1,
                      .limit = MOST_MESSAGES};
    const rs_answer *answer = rs_shot_ask(shot, "scatter messages", 0, &query);
    return answer && answer->query.first == position ? answer : NULL;
}

static void offer_message(rs_scatter *scatter, const rs_source *source, const rs_message *message, rs_time time)
{
    rs_scatter_link offered = {*message, rs_source_location(source, message->sender).rank,
                               rs_source_location(source, message->receiver).rank};
    for (rs_scatter_link *link = scatter->links.items; link < scatter->links.items + scatter->links.count; link++) {
        if (link->sender != offered.sender || link->receiver != offered.receiver)
            continue;
        if (llabs(message->sent - time) < llabs(link->message.sent - time))
            *link = offered;
        return;
    }
    if (scatter->links.count < MOST_LINKS && rs_scatter_index(scatter, offered.sender) != RS_NONE &&
        rs_scatter_index(scatter, offered.receiver) != RS_NONE)
        RS_ARRAY_PUSH(scatter->links, offered);
}

static int by_ranks(const void *one, const void *other)
{
    const rs_scatter_link *first = one;
    const rs_scatter_link *second = other;
    int order = RS_COMPARE(first->sender, second->sender);
    return order ? order : RS_COMPARE(first->receiver, second->receiver);
}

/* Partners are often in one place, so each link bows its own way: `turn` runs from 0 to 1 over them all. */
static void bend(const rs_scatter *scatter, const rs_view *view, rs_scatter_link *link, float turn)
{
    static const float FAN = 2.8F;    /* radians, all above the floor */
    static const float SPREAD = 0.2F; /* makes a loop of a link whose ends meet */
    rs_point ends[2] = {0};
    rs_space_locate(&scatter->space, link->sender, scatter->time, &ends[0]);
    rs_space_locate(&scatter->space, link->receiver, scatter->time, &ends[1]);
    vec3s from = rs_vector_of(ends[0]);
    vec3s to = rs_vector_of(ends[1]);
    float bow = LEAST_BOW * exp2f(-view->camera.closeness) + BOW_BY_LENGTH * glms_vec3_distance(from, to);
    vec3s across = glms_vec3_cross(GLMS_YUP, glms_vec3_sub(to, from));
    across = glms_vec3_norm(across) > LEAST_BOW ? glms_vec3_normalize(across) : scatter->space.orbit.right;
    for (int point = 0; point < RS_LINK_POINTS; point++) {
        float along = (float)point / (RS_LINK_POINTS - 1);
        float angle = FAN * (turn - 0.5F) + SPREAD * (2 * along - 1);
        vec3s aside = glms_vec3_muladds(across, sinf(angle), glms_vec3_scale(GLMS_YUP, cosf(angle)));
        link->points[point] =
            rs_point_of(glms_vec3_muladds(aside, bow * 4 * along * (1 - along), glms_vec3_lerp(from, to, along)));
    }
}

static bool is_picked(const rs_scatter_link *link, const rs_pick *pick)
{
    return pick->kind == RS_PICK_MESSAGE && pick->message.sender == link->message.sender &&
           pick->message.receiver == link->message.receiver && pick->message.sent == link->message.sent;
}

/* It tapers toward the receiver, as the timeline's bundles do. */
static void draw_link(const rs_scatter_link *link, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    bool picked = is_picked(link, &shot->frame->hover) || is_picked(link, &shot->view->selection);
    rs_color color =
        picked ? canvas->palette->outline : rs_color_mix(canvas->palette->background, canvas->palette->message, 0.6F);
    for (int point = 1; point < RS_LINK_POINTS; point++) {
        float width = glm_lerp(2.2F, 0.5F, (float)point / RS_LINK_POINTS) + (picked ? 1.5F : 0);
        rs_canvas_line(canvas, link->points[point - 1], link->points[point], width * canvas->scale, color);
    }
}

void rs_scatter_draw_links(rs_scatter *scatter, const rs_shot *shot)
{
    const rs_pick *selection = &shot->view->selection;
    scatter->links.count = 0;
    uint32_t index = selection->kind == RS_PICK_NOTHING ? RS_NONE : rs_scatter_index(scatter, selection->rank);
    if (index == RS_NONE)
        return;
    rs_time time =
        rs_scatter_shows_mean(scatter) || selection->kind == RS_PICK_MESSAGE ? selection->time : scatter->time;
    const rs_answer *answer = ask_messages(scatter, shot, scatter->courses.positions.first + index, time);
    for (size_t number = 0; answer && number < answer->messages.count; number++)
        offer_message(scatter, shot->trace->source, &answer->messages.items[number], time);
    RS_ARRAY_SORT(scatter->links, by_ranks);
    rs_canvas_group(shot->canvas, "messages", RS_LAYER_MARKS, scatter->space.scenery.area);
    for (size_t number = 0; number < scatter->links.count; number++) {
        bend(scatter, shot->view, &scatter->links.items[number], ((float)number + 0.5F) / (float)scatter->links.count);
        draw_link(&scatter->links.items[number], shot);
    }
}
