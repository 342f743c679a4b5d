#include "app/export/benchmark.h"

#include <inttypes.h>

#include "app/cli/json.h"
#include "app/export/course.h"
#include "app/window/rest.h"
#include "base/clock.h"
#include "render3d/offscreen.h"
#include "render3d/renderer.h"

static const rs_size DEFAULT_SIZE = {1280, 720};
static const rs_time REFRESH = RS_SECOND / 60;

typedef RS_ARRAY(rs_time) durations;

typedef struct player {
    rs_offscreen *offscreen;
    rs_renderer *renderer;
    rs_asker *asker;
    rs_stage *stage;
    rs_view view;
    rs_frame frame;
    atomic_bool woken;
    rs_time refreshed_at;
    rs_time moved_at;
    rs_time first_data_at; /* 0 until then */
    durations frames;
    durations settlings;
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

static bool is_moving(const player *self)
{
    return !rs_rest_reached(&self->view, self->refreshed_at - self->moved_at);
}

static bool shows_data(const rs_graph *graph)
{
    for (size_t index = 0; index < graph->nodes.count; index++)
        if (graph->nodes.items[index].image.pixels)
            return true;
    return false;
}

static void draw(player *self)
{
    self->woken = false;
    self->frame.moving = is_moving(self);
    rs_asker_begin_frame(self->asker);
    const rs_graph *graph = rs_stage_build(self->stage, &self->view, &self->frame);
    rs_renderer_draw(self->renderer, graph, (rs_placement){.moving = self->frame.moving});
    rs_offscreen_finish(self->offscreen);
    rs_time finished = rs_clock_now();
    RS_ARRAY_PUSH(self->frames, finished - self->refreshed_at);
    if (!self->first_data_at && shows_data(graph))
        self->first_data_at = finished;
}

/* Like the window, it draws when an answer has arrived and when the view has come to rest. */
static void settle(player *self)
{
    while (self->frame.moving || !rs_asker_settled(self->asker)) {
        await_refresh(self);
        if (self->woken || self->frame.moving != is_moving(self))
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
    for (size_t leg = 0; leg < RS_COURSE_LEGS && !rs_asker_error(self->asker); leg++) {
        for (int step = 0; step < RS_COURSE_STEPS_A_LEG; step++) {
            await_refresh(self);
            rs_course_step(&course, leg, &self->view);
            self->moved_at = self->refreshed_at;
            draw(self);
        }
        settle(self);
        RS_ARRAY_PUSH(self->settlings, rs_clock_now() - self->moved_at);
    }
}

static int shortest_first(const void *one, const void *other)
{
    rs_time first = *(const rs_time *)one;
    rs_time second = *(const rs_time *)other;
    return (first > second) - (first < second);
}

/* The least of them that so many percent do not exceed. */
static rs_time percentile(durations *measured, size_t percent)
{
    qsort(measured->items, measured->count, sizeof(rs_time), shortest_first);
    return measured->items[(measured->count * percent + 99) / 100 - 1];
}

static bool sum_up(player *self, rs_time started, rs_benchmark *result, rs_error *error)
{
    const rs_error *failure = rs_asker_error(self->asker);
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
        .settle_p95 = percentile(&self->settlings, 95),
        .first_frame = self->first_data_at - started,
    };
    snprintf(result->renderer, sizeof result->renderer, "%s", rs_offscreen_driver(self->offscreen));
    return rs_offscreen_check(self->offscreen, error);
}

bool rs_benchmark_run(const rs_study *study, const rs_picture *picture, rs_time started, rs_benchmark *result,
                      rs_error *error)
{
    rs_size size = picture->size.width ? picture->size : DEFAULT_SIZE;
    player self = {.view = picture->view,
                   .frame = {.width = size.width, .height = size.height, .legend = true, .playhead = true}};
    self.offscreen = rs_offscreen_create(size.width, size.height, error);
    self.renderer = self.offscreen ? rs_renderer_create(error) : NULL;
    bool measured = self.renderer != NULL;
    if (measured) {
        self.asker = rs_asker_create(&(rs_asker_parameters){.source = study->source, .wake = wake, .context = &self});
        self.stage = rs_stage_create(&(rs_stage_parameters){.source = study->source,
                                                            .ranks = &study->ranks,
                                                            .asker = self.asker,
                                                            .ruler = rs_renderer_ruler(self.renderer)});
        play(&self, rs_source_summary(study->source));
        measured = sum_up(&self, started, result, error);
    }
    RS_ARRAY_RELEASE(self.frames);
    RS_ARRAY_RELEASE(self.settlings);
    rs_stage_destroy(&self.stage);
    rs_asker_destroy(&self.asker);
    rs_renderer_destroy(&self.renderer);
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
    printf("  %-14s %7.1f ms or less after 95%% of the stops\n", "final picture", milliseconds(result->settle_p95));
}

void rs_benchmark_print_json(const rs_benchmark *result)
{
    printf("{\n \"frames\": %" PRIu64 ",\n \"stops\": %" PRIu64 ",\n \"width\": %u,\n \"height\": %u,\n",
           result->frames, result->stops, result->size.width, result->size.height);
    printf(" \"median_ms\": %.3f,\n \"p95_ms\": %.3f,\n \"settle_p95_ms\": %.3f,\n \"first_frame_ms\": %.3f,\n",
           milliseconds(result->median), milliseconds(result->p95), milliseconds(result->settle_p95),
           milliseconds(result->first_frame));
    fputs(" \"renderer\": ", stdout);
    rs_json_text(result->renderer);
    fputs("\n}\n", stdout);
}
