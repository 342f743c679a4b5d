#include "app/export/benchmark.h"

#include <inttypes.h>
#include <math.h>

#include "app/cli/json.h"
#include "app/export/course.h"
#include "app/export/tableau.h"
#include "app/window/rest.h"
#include "base/clock.h"
#include "render3d/offscreen.h"
#include "scenes/governor.h"

static const rs_size DEFAULT_SIZE = {1280, 720};
static const rs_time REFRESH = RS_SECOND / 60;

static const double DETAIL_STEPS = 1000; /* in the detail 1, since figures are whole */

typedef RS_ARRAY(int64_t) figures;

typedef struct player {
    rs_offscreen *offscreen;
    rs_asker *asker;
    rs_tableau *tableau;
    rs_governor governor;
    rs_view view;
    rs_frame frame;
    rs_pace pace; /* of the last frame */
    atomic_bool woken;
    rs_time refreshed_at;
    rs_time moved_at;
    rs_time first_data_at; /* 0 until then */
    figures frames;
    figures moving_frames;
    figures details;
    figures triangles;
    figures settlings;
    const rs_source *source;
    uint64_t most_moved;
} player;

static void wake(void *context)
{
    player *self = context;
    self->woken = true;
}

static void await_refresh(player *self)
{
    rs_time left = self->refreshed_at + REFRESH - rs_clock_now();
    if (left > 0)
        rs_clock_sleep(left);
    self->refreshed_at = rs_clock_now();
}

static rs_pace pace_of(const player *self)
{
    if (!rs_rest_reached(&self->view, self->refreshed_at - self->moved_at))
        return RS_PACE_MOVING;
    return self->view.playback.playing ? RS_PACE_PLAYING : RS_PACE_RESTING;
}

static bool shows_data(const rs_graph *graph)
{
    for (const rs_node *node = graph->nodes.items; node < graph->nodes.items + graph->nodes.count; node++)
        if (node->image.pixels || node->solids.count || node->balls.count)
            return true;
    return false;
}

static void note_frame(player *self, rs_time finished)
{
    rs_time work = finished - self->refreshed_at;
    if (self->view.scene->spatial)
        rs_governor_note(&self->governor, self->pace, work);
    RS_ARRAY_PUSH(self->frames, work);
    if (self->pace != RS_PACE_RESTING) {
        RS_ARRAY_PUSH(self->moving_frames, work);
        RS_ARRAY_PUSH(self->details, llround(self->frame.detail * DETAIL_STEPS));
        RS_ARRAY_PUSH(self->triangles, (int64_t)rs_tableau_triangles(self->tableau));
    }
    if (!self->first_data_at && (shows_data(rs_tableau_graph(self->tableau)) || self->pace == RS_PACE_RESTING))
        self->first_data_at = finished;
}

static void draw(player *self)
{
    self->woken = false;
    self->pace = pace_of(self);
    rs_effort effort = rs_governor_effort(&self->governor, self->pace);
    self->frame.moving = effort.moving;
    self->frame.detail = effort.detail;
    rs_tableau_build(self->tableau, &self->view, &self->frame);
    if (rs_rest_awaits_answers(self->source, self->asker, self->refreshed_at - self->moved_at))
        effort.rough = rs_governor_effort(&self->governor, RS_PACE_MOVING).rough;
    rs_tableau_draw(self->tableau, (rs_part){0, 0, self->frame.width, self->frame.height}, effort.rough);
    rs_offscreen_finish(self->offscreen);
    note_frame(self, rs_clock_now());
}

/* Like the window, it draws when an answer has arrived and when the view has come to rest. */
static void settle(player *self)
{
    self->view.playback.playing = false;
    while (self->pace != RS_PACE_RESTING || !rs_asker_settled(self->asker)) {
        await_refresh(self);
        if (self->woken || self->pace != pace_of(self))
            draw(self);
    }
}

static void play(player *self, const rs_summary *summary)
{
    await_refresh(self);
    self->moved_at = self->refreshed_at;
    draw(self);
    settle(self);
    rs_course course = rs_course_of(&self->view, summary);
    for (size_t leg = 0; leg < course.leg_count && !rs_asker_error(self->asker); leg++) {
        for (int step = 0; step < RS_COURSE_STEPS_A_LEG; step++) {
            await_refresh(self);
            rs_view before = self->view;
            rs_course_step(&course, leg, rs_tableau_stage(self->tableau), &self->view);
            if (rs_view_differs(&before, &self->view) || !self->view.playback.playing)
                self->moved_at = self->refreshed_at;
            draw(self);
        }
        rs_time stopped_at = self->refreshed_at;
        uint64_t moved = rs_source_connection(self->source).moved;
        settle(self);
        self->most_moved = RS_MAX(self->most_moved, rs_source_connection(self->source).moved - moved);
        RS_ARRAY_PUSH(self->settlings, rs_clock_now() - stopped_at);
    }
}

static int least_first(const void *one, const void *other)
{
    int64_t first = *(const int64_t *)one;
    int64_t second = *(const int64_t *)other;
    return (first > second) - (first < second);
}

/* The least of them that so many percent do not exceed. */
static int64_t percentile(figures *measured, size_t percent)
{
    RS_ARRAY_SORT(*measured, least_first);
    return measured->items[(measured->count * percent + 99) / 100 - 1];
}

static bool sum_up(player *self, rs_time started, rs_benchmark *result, rs_error *error)
{
    const rs_error *failure = rs_asker_error(self->asker);
    failure = failure ? failure : rs_source_connection(self->source).loss;
    if (failure) {
        *error = *failure;
        return false;
    }
    *result = (rs_benchmark){
        .size = {self->frame.width, self->frame.height},
        .frames = self->frames.count,
        .stops = self->settlings.count,
        .median = percentile(&self->frames, 50),
        .p95 = percentile(&self->frames, 95),
        .moving_median = percentile(&self->moving_frames, 50),
        .detail = (double)percentile(&self->details, 50) / DETAIL_STEPS,
        .triangles = (uint64_t)percentile(&self->triangles, 50),
        .settle_p95 = percentile(&self->settlings, 95),
        .first_frame = self->first_data_at - started,
        .stop_bytes = self->most_moved,
        .bytes = rs_source_connection(self->source).moved,
    };
    snprintf(result->renderer, sizeof result->renderer, "%s", rs_offscreen_driver(self->offscreen));
    return rs_offscreen_check(self->offscreen, error);
}

bool rs_benchmark_run(const rs_study *study, const rs_picture *picture, rs_time started, rs_benchmark *result,
                      rs_error *error)
{
    rs_size size = picture->size.width ? picture->size : DEFAULT_SIZE;
    player self = {
        .source = study->source,
        .view = picture->view,
        .frame = {.width = size.width, .height = size.height, .legend = true, .playhead = true, .map = true}};
    self.offscreen = rs_offscreen_create(size.width, size.height, error);
    self.asker = rs_asker_create(&(rs_asker_parameters){.source = study->source, .wake = wake, .context = &self});
    self.tableau = self.offscreen ? rs_tableau_create(study, self.asker, error) : NULL;
    if (self.tableau)
        play(&self, rs_source_summary(study->source));
    bool measured = self.tableau && sum_up(&self, started, result, error);
    RS_ARRAY_RELEASE(self.frames);
    RS_ARRAY_RELEASE(self.moving_frames);
    RS_ARRAY_RELEASE(self.details);
    RS_ARRAY_RELEASE(self.triangles);
    RS_ARRAY_RELEASE(self.settlings);
    rs_tableau_destroy(&self.tableau);
    rs_asker_destroy(&self.asker);
    rs_offscreen_destroy(&self.offscreen);
    return measured;
}

static double milliseconds(rs_time time)
{
    return (double)time / RS_MILLISECOND;
}

void rs_benchmark_print(const rs_benchmark *result)
{
    printf("%" PRIu64 " frames of %ux%u with %" PRIu64 " stops, drawn by ", result->frames, result->size.width,
           result->size.height, result->stops);
    rs_text_print(stdout, result->renderer);
    printf("\n  %-14s %7.1f ms after the start\n", "first frame", milliseconds(result->first_frame));
    printf("  %-14s %7.1f ms in the median\n", "a frame", milliseconds(result->median));
    printf("  %-14s %7.1f ms or less for 95%% of the frames\n", "", milliseconds(result->p95));
    printf("  %-14s %7.1f ms in the median, with %s triangles at the detail %.3g\n", "while moving",
           milliseconds(result->moving_median), rs_label_count(result->triangles).text, result->detail);
    printf("  %-14s %7.1f ms or less after 95%% of the stops\n", "final picture", milliseconds(result->settle_p95));
    if (result->bytes > 0)
        printf("  %-14s %s in all, and at most %s for a final picture\n", "transferred",
               rs_label_bytes(result->bytes).text, rs_label_bytes(result->stop_bytes).text);
}

void rs_benchmark_print_json(const rs_benchmark *result)
{
    printf("{\n \"frames\": %" PRIu64 ",\n \"stops\": %" PRIu64 ",\n \"width\": %u,\n \"height\": %u,\n",
           result->frames, result->stops, result->size.width, result->size.height);
    printf(" \"median_ms\": %.3f,\n \"p95_ms\": %.3f,\n \"settle_p95_ms\": %.3f,\n \"first_frame_ms\": %.3f,\n",
           milliseconds(result->median), milliseconds(result->p95), milliseconds(result->settle_p95),
           milliseconds(result->first_frame));
    printf(" \"moving_median_ms\": %.3f,\n \"detail\": %.3f,\n \"triangles\": %" PRIu64 ",\n",
           milliseconds(result->moving_median), result->detail, result->triangles);
    printf(" \"transferred_bytes\": %" PRIu64 ",\n \"stop_bytes\": %" PRIu64 ",\n", result->bytes, result->stop_bytes);
    fputs(" \"renderer\": ", stdout);
    rs_json_text(result->renderer);
    fputs("\n}\n", stdout);
}
