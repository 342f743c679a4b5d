/* Where the beating is heard from, in flat pictures and through the cameras of real scenes. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "app/listening/transport.h"
#include "audio/rendering.h"
#include "tests/audio/bench.h"
#include "tests/scenes/fixture.h"

static const double TAKE_S = 0.5;
static const float FLIGHT_LENS = 0.55F;

static double left_over_right_db(sound heard)
{
    double difference = sound_level_db(heard, LEFT) - sound_level_db(heard, RIGHT);
    free(heard.frames);
    return difference;
}

static double loudness_lufs(sound heard)
{
    double loudness = sound_loudness_lufs(heard);
    cr_assert_lt(sound_true_peak_db(heard), -1);
    free(heard.frames);
    return loudness;
}

static sound hear_flat(uint32_t culprit, take how)
{
    bench *run = bench_create();
    bench_blame(run, culprit, 0.5F);
    how.seconds = 1;
    sound heard = bench_play(run, how);
    free(run);
    return heard;
}

Test(space, a_slow_rank_near_an_end_is_on_its_side)
{
    for (rs_hearing hearing = RS_HEARING_HEADPHONES; hearing <= RS_HEARING_SPEAKERS; hearing++) {
        take how = {.solo = "imbalance", .hearing = hearing};
        double first = left_over_right_db(hear_flat(1, how));
        double last = left_over_right_db(hear_flat(BENCH_RANKS - 2, how));
        cr_expect(first >= 6 && last <= -6, "%s: %.1f and %.1f dB", rs_hearing_name(hearing), first, last);
    }
}

Test(space, mono_has_no_sides)
{
    cr_assert_float_eq(left_over_right_db(hear_flat(1, (take){.hearing = RS_HEARING_MONO})), 0, 0.01);
}

Test(space, every_hearing_is_about_as_loud)
{
    double usual = loudness_lufs(hear_flat(1, (take){0}));
    for (rs_hearing hearing = RS_HEARING_HEADPHONES; hearing < RS_HEARING_COUNT; hearing++) {
        double loudness = loudness_lufs(hear_flat(1, (take){.hearing = hearing}));
        cr_expect_float_eq(loudness, usual, 1.5, "%s: %.1f LUFS", rs_hearing_name(hearing), loudness);
    }
}

static bool keep(void *context, const float *samples, size_t frames, rs_error *error)
{
    sound *heard = context;
    memcpy(heard->frames + heard->count, samples, frames * sizeof *heard->frames);
    heard->count += frames;
    return true;
}

static sound hear_scene(const fixture *self, const rs_hall *hall, const char *solo)
{
    sound heard = {rs_allocate((size_t)(TAKE_S * RS_SAMPLE_RATE_HZ), sizeof *heard.frames)};
    rs_rendering rendering = {.source = self->source,
                              .ranks = &self->ranks,
                              .window = self->view.window,
                              .seconds = TAKE_S,
                              .hall = *hall,
                              .sink = keep,
                              .context = &heard};
    rs_error error;
    cr_assert(rs_sound_choose(&rendering.choice, NULL, solo, &error) && rs_rendering_run(&rendering, NULL, &error));
    return heard;
}

/* Level, and by so many radians to the right of the place. */
static void look_past(rs_hall *hall, rs_point at, float angle)
{
    float bearing = atan2f(at.x - hall->listener[0], hall->listener[2] - at.z) + angle;
    memcpy(hall->forward, (float[]){sinf(bearing), 0, -cosf(bearing)}, sizeof hall->forward);
    memcpy(hall->up, (float[]){0, 1, 0}, sizeof hall->up);
}

/* The culprit has no seat but for being voiced, as there are more ranks than even seats. */
static void check_scene(const rs_scene *scene)
{
    enum { CULPRIT = 83 };
    fixture self;
    fixture_open(&self, scene, "200 12 slow=83:100");
    rs_point at;
    cr_assert(rs_stage_locate(self.stage, CULPRIT, &at));
    rs_hall hall = rs_hall_of(self.stage, &(rs_voiced){{CULPRIT}, 1});
    double first = loudness_lufs(hear_scene(&self, &hall, NULL));
    cr_expect(first > -26 && first < -16, "%.1f LUFS", first);

    look_past(&hall, at, 0);
    double facing = left_over_right_db(hear_scene(&self, &hall, "imbalance"));
    look_past(&hall, at, (float)M_PI / 4);
    double past = left_over_right_db(hear_scene(&self, &hall, "imbalance"));
    look_past(&hall, at, (float)M_PI / 4 + (float)M_PI);
    double turned = left_over_right_db(hear_scene(&self, &hall, "imbalance"));
    cr_expect(fabs(facing) < 1 && past > 6 && turned < -6, "%.1f, %.1f and %.1f dB", facing, past, turned);

    hall.lens = FLIGHT_LENS;
    memcpy(hall.listener, (float[]){at.x, at.y, at.z + 2 * hall.size}, sizeof hall.listener);
    look_past(&hall, at, 0);
    double afar = loudness_lufs(hear_scene(&self, &hall, "imbalance"));
    hall.listener[2] = at.z + hall.size / 10;
    double gain = loudness_lufs(hear_scene(&self, &hall, "imbalance")) - afar;
    double near = loudness_lufs(hear_scene(&self, &hall, NULL));
    cr_expect(gain > 3 && near < -16, "%.1f dB louder, at %.1f LUFS", gain, near);
    fixture_close(&self);
}

/* Where the orbit is after half a turn about the middle of the scene. */
static void go_round(rs_hall *hall)
{
    for (int axis = 0; axis < 3; axis += 2) {
        hall->listener[axis] *= -1;
        hall->forward[axis] *= -1;
        hall->up[axis] *= -1;
    }
}

Test(space, the_side_of_the_picture_is_heard_through_the_orbit_s_long_lens)
{
    enum { LEFT_CORNER = 7 };
    fixture self;
    fixture_open(&self, &rs_scene_topology, "64 12 slow=7:100");
    rs_hall hall = rs_hall_of(self.stage, &(rs_voiced){{LEFT_CORNER}, 1});
    double flat = loudness_lufs(hear_scene(&self, &(rs_hall){0}, "imbalance"));
    cr_expect_float_eq(loudness_lufs(hear_scene(&self, &hall, "imbalance")), flat, 2);
    double first = left_over_right_db(hear_scene(&self, &hall, "imbalance"));
    go_round(&hall);
    double opposite = left_over_right_db(hear_scene(&self, &hall, "imbalance"));
    cr_expect(first > 6 && opposite < -6, "%.1f and %.1f dB", first, opposite);
    fixture_close(&self);
}

Test(space, coming_near_the_worst_run_is_not_too_loud)
{
    bench *run = bench_create();
    bench_blame(run, 0, 0.9F);
    rs_hall hall = {{0, 0, 0.1F}, {0, 0, -1}, {0, 1, 0}, .size = 2, .lens = 0.5F, .seat_count = 1};
    cr_expect_lt(loudness_lufs(bench_play(run, (take){.hall = hall, .seconds = 1})), -16);
    free(run);
}

Test(space, the_beating_leads_to_the_culprit_in_the_terrain)
{
    check_scene(&rs_scene_terrain);
}

Test(space, the_beating_leads_to_the_culprit_in_the_topology)
{
    check_scene(&rs_scene_topology);
}

Test(space, the_beating_leads_to_the_culprit_in_the_tunnel)
{
    check_scene(&rs_scene_tunnel);
}

Test(space, the_beating_leads_to_the_culprit_in_the_scatter)
{
    check_scene(&rs_scene_scatter);
}
