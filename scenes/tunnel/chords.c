/* Messages as chords. A chord bows toward the axis by the logarithm of the ranks that it passes, so each stride of a
 * process grid makes a tier of its own, even where neighbours are less than a pixel apart. */
#include "scenes/sifting.h"
#include "scenes/tunnel/tunnel.h"

enum { MOST_CHORDS = 1600, SENDER_ROWS = 32, MOST_STEPS_A_UNIT = 4, FEWEST_SEGMENTS = 2, MOST_SEGMENTS = 20 };

/* Of the way to the axis, for a curve's handles. */
static const float NEIGHBOURS_BOW = 0.12F;
static const float DEEPEST_BOW = 0.62F;
static const float BOW_A_RADIAN = 0.2F;
static const float BACKWARD_BOW = 0.9F; /* of the forward one, which parts the two directions */
static const float SWERVE = 0.035F;     /* of its length, to its right: this parts them across the middle */
static const float LOOP_WIDTH = 0.6F;   /* radians for each unit of bow, between the handles of close ends */

/* In points. */
static const float WIDTH = 1.7F;
static const float SEGMENT_LENGTH = 9;
static const float HEAD_WIDTHS = 2.3F;
static const float PULSE_WIDTH = 4.5F;

static const float FEW_CHORDS = 60; /* more are drawn fainter */
static const float LEAST_OPACITY = 0.42F;
static const float CUT_AWAY_OPACITY = 0.3F; /* of a chord whose wall is not drawn */

/* Long chords cover those behind them, so the haze takes them sooner: by this power for each radian. */
static const float FADING_A_RADIAN = 2.6F;
static const float MOST_FADING = 6;
static const float CROWD = 240;      /* chords; fewer fade less */
static const float FAINTEST = 0.02F; /* that is drawn */

/* Times the width of a message. */
static const float THINNEST_BUNDLE = 0.35F;
static const float THICKEST_BUNDLE = 1.25F;

typedef struct chord {
    rs_thread thread;
    vec2s handles[4]; /* of a cubic curve in the cross-section */
    float depths[2];
    float part[2]; /* of the curve that is in sight, from 0 to 1 */
    float pixels;  /* about its length */
    float weight;  /* of its width */
    float fading;  /* the power of the clarity that is its opacity */
    bool is_cut_away;
} chord;

typedef RS_ARRAY(chord) chord_list;

static rs_point point_on(const rs_tunnel *tunnel, const chord *curve, float share)
{
    const vec2s *handles = curve->handles;
    vec2s section = {{glm_bezier(share, handles[0].x, handles[1].x, handles[2].x, handles[3].x),
                      glm_bezier(share, handles[0].y, handles[1].y, handles[2].y, handles[3].y)}};
    return rs_tunnel_point(tunnel, section, glm_lerp(curve->depths[0], curve->depths[1], share));
}

static void bend(const rs_tunnel *tunnel, chord *curve, const float around[2])
{
    float count = (float)tunnel->shown.count;
    float turn = remainderf(rs_tunnel_angle(around[1]) - rs_tunnel_angle(around[0]), 2 * GLM_PIf);
    float passed = fmaxf(fabsf(remainderf(around[1] - around[0], 1)) * count, 1);
    float bow = glm_lerp(NEIGHBOURS_BOW, DEEPEST_BOW, powf(log2f(passed) / log2f(fmaxf(count / 2, 2)), 2));
    bow = RS_CLAMP(BOW_A_RADIAN * fabsf(turn), bow, DEEPEST_BOW) * (turn < 0 ? BACKWARD_BOW : 1);
    curve->fading = fminf(1 + FADING_A_RADIAN * fabsf(turn), MOST_FADING);
    curve->is_cut_away = !rs_tunnel_faces_eye(tunnel, around[0]) && !rs_tunnel_faces_eye(tunnel, around[1]);
    float spread = copysignf(fmaxf(LOOP_WIDTH * bow - fabsf(turn), 0), turn);
    for (size_t end = 0; end < 2; end++) {
        float angle = rs_tunnel_angle(around[end]);
        float radius = rs_tunnel_radius(tunnel, around[end], curve->depths[end]) * (1 - RS_TUNNEL_LIFT);
        curve->handles[3 * end] = glms_vec2_scale(rs_tunnel_direction(angle), radius);
        curve->handles[1 + end] =
            glms_vec2_scale(rs_tunnel_direction(angle + (end ? spread : -spread)), radius * (1 - bow));
    }
    vec2s way = glms_vec2_sub(curve->handles[3], curve->handles[0]);
    for (size_t handle = 1; handle <= 2; handle++)
        curve->handles[handle] = glms_vec2_muladds((vec2s){{-way.y, way.x}}, -SWERVE, curve->handles[handle]);
}

static void add_chord(const rs_tunnel *tunnel, chord_list *chords, chord curve, const rs_bundle *ends)
{
    const float around[] = {rs_tunnel_around(tunnel, ends->senders.first, ends->senders.count),
                            rs_tunnel_around(tunnel, ends->receivers.first, ends->receivers.count)};
    float sent = rs_tunnel_depth(tunnel, ends->senders.example);
    float received = rs_tunnel_depth(tunnel, ends->receivers.example);
    if (fminf(around[0], around[1]) < 0 || fmaxf(around[0], around[1]) > 1 || fmaxf(sent, received) < 0 ||
        fminf(sent, received) > 1)
        return;
    curve.depths[0] = sent;
    curve.depths[1] = received;
    bool is_level = sent == received;
    curve.part[0] = is_level ? 0 : (RS_CLAMP(sent, 0, 1) - sent) / (received - sent);
    curve.part[1] = is_level ? 1 : (RS_CLAMP(received, 0, 1) - sent) / (received - sent);
    bend(tunnel, &curve, around);
    rs_point middle = point_on(tunnel, &curve, (curve.part[0] + curve.part[1]) / 2);
    for (size_t end = 0; end < 2; end++) {
        rs_point at = point_on(tunnel, &curve, curve.part[end]);
        curve.pixels += glms_vec3_distance(rs_vector_of(at), rs_vector_of(middle)) * rs_tunnel_size(tunnel, at);
    }
    if (curve.pixels > 0)
        RS_ARRAY_PUSH(*chords, curve);
}

static rs_bundle_end end_of(const rs_tunnel *tunnel, uint32_t location, rs_time time)
{
    uint32_t rank = rs_source_location(tunnel->trace.source, location).rank;
    return (rs_bundle_end){rs_rank_set_position(tunnel->trace.ranks, rank), 1, .example = time};
}

/* An empty message still counts. */
static double volume_of(const rs_bundle *bundle)
{
    return bundle->bytes + bundle->messages;
}

static chord_list chords_in_sight(const rs_tunnel *tunnel, const rs_answer *answer)
{
    chord_list chords = {0};
    for (size_t index = 0; index < answer->messages.count; index++) {
        const rs_message *message = &answer->messages.items[index];
        rs_bundle ends = {.senders = end_of(tunnel, message->sender, message->sent),
                          .receivers = end_of(tunnel, message->receiver, message->received)};
        add_chord(tunnel, &chords, (chord){{RS_THREAD_MESSAGE, .message = *message}, .weight = 1}, &ends);
    }
    double largest = 1;
    for (size_t index = 0; index < answer->bundles.count; index++)
        while (largest < volume_of(&answer->bundles.items[index]))
            largest *= 2;
    for (size_t index = 0; index < answer->bundles.count; index++) {
        const rs_bundle *bundle = &answer->bundles.items[index];
        float weight = glm_lerp(THINNEST_BUNDLE, THICKEST_BUNDLE, (float)sqrt(volume_of(bundle) / largest));
        add_chord(tunnel, &chords, (chord){{RS_THREAD_BUNDLE, answer->estimated, .bundle = *bundle}, .weight = weight},
                  bundle);
    }
    return chords;
}

/* A dot, with the width and colour that the chord has there. */
static rs_line line_at(const rs_tunnel *tunnel, const chord *curve, float share, rs_color color)
{
    float clarity = rs_tunnel_clarity(tunnel, glm_lerp(curve->depths[0], curve->depths[1], share));
    float width = WIDTH * tunnel->scale * curve->weight * clarity * glm_lerp(1, 0.75F, tunnel->aside);
    rs_point at = point_on(tunnel, curve, share);
    return (rs_line){at, at, fmaxf(width, 1), rs_color_faded(color, fminf(width, 1) * powf(clarity, curve->fading))};
}

static void draw_chord(rs_tunnel *tunnel, const chord *curve, size_t segments, bool has_head, rs_color color)
{
    rs_line line = line_at(tunnel, curve, curve->part[0], color);
    if ((float)line.color.alpha < FAINTEST * UINT8_MAX)
        return;
    rs_tunnel_begin_thread(tunnel, curve->thread);
    /* A message in flight passes through the mouth. */
    if (curve->depths[0] < 0)
        rs_tunnel_add_line(tunnel, (rs_line){line.to, line.to, PULSE_WIDTH * tunnel->scale, line.color});
    for (size_t segment = 1; segment <= segments; segment++) {
        rs_point from = line.to;
        line =
            line_at(tunnel, curve, glm_lerp(curve->part[0], curve->part[1], (float)segment / (float)segments), color);
        line.from = from;
        rs_tunnel_add_line(tunnel, line);
    }
    if (has_head && curve->depths[1] <= 1)
        rs_tunnel_add_line(tunnel, (rs_line){line.to, line.to, HEAD_WIDTHS * line.width, line.color});
}

/* The error of a curve's pieces falls with the square of their number. */
static float wanted_segments(const rs_tunnel *tunnel, const chord *curve)
{
    return fminf(3 * sqrtf(curve->pixels / (SEGMENT_LENGTH * tunnel->scale)), MOST_SEGMENTS);
}

static const char *summary_of(rs_arena *texts, const rs_answer *answer, const chord_list *chords)
{
    double messages = 0;
    for (size_t index = 0; index < chords->count; index++) {
        const rs_thread *thread = &chords->items[index].thread;
        messages += thread->kind == RS_THREAD_BUNDLE ? thread->bundle.messages : 1;
    }
    uint64_t count = (uint64_t)fmin(round(messages), (double)UINT32_MAX * UINT16_MAX);
    if (count == 0)
        return answer->estimated ? "No messages in a sample of the ranks" : "No messages";
    return rs_arena_format(texts, "%s%s message%s%s", answer->truncated ? "About " : "", rs_label_count(count).text,
                           rs_plural(count), answer->truncated ? ", bundled" : "");
}

/* A step that held two iterations would show them as one. */
static uint32_t steps_a_unit(const rs_sight *sight)
{
    uint32_t steps = 1;
    while (steps < MOST_STEPS_A_UNIT && sight->unit > sight->period * steps)
        steps *= 2;
    return steps;
}

const char *rs_tunnel_add_chords(rs_tunnel *tunnel, const rs_shot *shot, size_t most_lines)
{
    float detail = fmaxf(shot->frame->detail, 1) * exp2f(floorf(fmaxf(shot->view->camera_goal.closeness, 0)));
    rs_query query = rs_grid_query(tunnel->trace.ranks, tunnel->shown, tunnel->sight.stock, SENDER_ROWS,
                                   rs_sight_columns(&tunnel->sight, steps_a_unit(&tunnel->sight)));
    query.kind = RS_QUERY_CHORDS;
    query.first = tunnel->shown.first;
    query.count = tunnel->shown.count;
    query.limit = (uint32_t)(MOST_CHORDS * sqrtf(detail));
    const rs_answer *answer = rs_shot_ask(shot, "tunnel chords", 0, &query);
    if (!answer)
        return "";
    chord_list chords = chords_in_sight(tunnel, answer);
    float wanted = 1;
    for (size_t index = 0; index < chords.count; index++)
        wanted += wanted_segments(tunnel, &chords.items[index]) + 1;
    float afforded = fminf((float)most_lines / wanted, 1);
    float opacity = RS_CLAMP(powf(FEW_CHORDS / ((float)chords.count + 1), 0.2F), LEAST_OPACITY, 1);
    for (size_t index = 0; index < chords.count; index++) {
        chord *curve = &chords.items[index];
        curve->fading = glm_lerp(1, curve->fading, fminf((float)chords.count / CROWD, 1));
        size_t segments = RS_MAX((size_t)(afforded * wanted_segments(tunnel, curve)), FEWEST_SEGMENTS);
        draw_chord(
            tunnel, curve, segments, segments > 2 * (size_t)FEWEST_SEGMENTS,
            rs_color_faded(shot->canvas->palette->message, curve->is_cut_away ? CUT_AWAY_OPACITY * opacity : opacity));
    }
    const char *summary = summary_of(&shot->canvas->texts, answer, &chords);
    RS_ARRAY_RELEASE(chords);
    return summary;
}
