/* The live player, recorded through OpenAL's wave driver. Each test is a process, so each configures OpenAL anew. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <math.h>
#include <signal.h>
#include <sndfile.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "audio/player.h"
#include "base/clock.h"
#include "tests/support/halo.h"
#include "tests/support/scratch.h"

enum { ITERATIONS = 40, TICK_LIMIT = 64, FRAMES_A_TURN = 8 };

static const double SECONDS_AN_ITERATION = 0.25;

typedef struct recording {
    halo run;
    const char *path;
    rs_player *player;
    rs_time start; /* of the file, on rs_clock_now */
} recording;

static recording begin_recording(void)
{
    recording live = {.run = halo_open("4 40 slow=0:1000"), .start = INT64_MAX};
    live.path = scratch_path("live.wav");
    const char *settings = scratch_path("alsoft.conf");
    FILE *file = fopen(settings, "w");
    cr_assert(file);
    fprintf(file, "[general]\nchannels=mono\nsample-type=float32\n[wave]\nfile=%s\n", live.path);
    fclose(file);
    setenv("ALSOFT_CONF", settings, true);
    setenv("ALSOFT_DRIVERS", "wave", true);
    return live;
}

static void start_player(recording *live)
{
    rs_player_parameters parameters = {live->run.source, &live->run.ranks};
    rs_error error;
    cr_assert(rs_sound_choose(&parameters.choice, NULL, "events", &error));
    live->player = rs_player_create(&parameters, &error);
    cr_assert(live->player, "%s", error.message);
}

/* The driver never writes ahead of the clock, so the earliest start that the file's growth allows is the true one,
 * however late either process is woken. */
static void record_for(recording *live, double seconds)
{
    for (rs_time end = rs_clock_now() + llround(seconds * 1e9); rs_clock_now() < end; rs_clock_sleep(RS_MILLISECOND)) {
        struct stat status;
        cr_assert_eq(stat(live->path, &status), 0);
        rs_time written = status.st_size / (rs_time)sizeof(float) * RS_SECOND / RS_SAMPLE_RATE_HZ;
        rs_time start = rs_clock_now() - written;
        live->start = RS_MIN(live->start, start);
    }
}

/* When the ticks began, on rs_clock_now. A mean over one turn of 6 kHz takes out the rain. */
static size_t end_recording(recording *live, rs_time ticks[TICK_LIMIT])
{
    const float threshold = 0.04F;
    cr_assert_null(rs_player_error(live->player));
    rs_player_destroy(&live->player);
    SNDFILE *file = sf_open(live->path, SFM_READ, &(SF_INFO){0});
    cr_assert(file);
    size_t count = 0;
    float samples[FRAMES_A_TURN];
    for (rs_time frame = 0; count < TICK_LIMIT && sf_read_float(file, samples, FRAMES_A_TURN); frame += FRAMES_A_TURN) {
        float mean = 0;
        for (size_t index = 0; index < FRAMES_A_TURN; index++)
            mean += samples[index] / FRAMES_A_TURN;
        rs_time time = live->start + frame * RS_SECOND / RS_SAMPLE_RATE_HZ;
        if (mean > threshold && (count == 0 || time - ticks[count - 1] > 100 * RS_MILLISECOND))
            ticks[count++] = time;
    }
    sf_close(file);
    rs_source_destroy(&live->run.source);
    return count;
}

/* From halfway through an iteration in the middle of the run. With one very slow rank, iterations are nearly equal. */
static rs_transport from_the_middle(const recording *live, int direction)
{
    rs_window work = live->run.work;
    return (rs_transport){
        .playhead = rs_window_edge(work, ITERATIONS + 1, 2 * (uint64_t)ITERATIONS),
        .clock = rs_clock_now(),
        .speed = direction * rs_seconds(work.to - work.from) / ITERATIONS / SECONDS_AN_ITERATION,
        .playing = true,
        .window = work,
    };
}

static void check_ticks_keep_step(int direction)
{
    recording live = begin_recording();
    start_player(&live);
    rs_transport transport = from_the_middle(&live, direction);
    rs_player_update(live.player, &transport);
    record_for(&live, 2.5);
    rs_time ticks[TICK_LIMIT];
    size_t count = end_recording(&live, ticks);
    size_t in_step = 0;
    for (size_t tick = 0; tick < count; tick++) {
        double since_first_s = rs_seconds(ticks[tick] - transport.clock) - SECONDS_AN_ITERATION / 2;
        in_step += fabs(remainder(since_first_s, SECONDS_AN_ITERATION)) < 0.02;
    }
    /* A machine that stalls can cost a tick or shift one. An uncompensated queue would shift them all. */
    cr_assert(count >= 4 && 2 * in_step > count, "%zu of %zu ticks are in step", in_step, count);
}

Test(player, keeps_step_with_no_further_update)
{
    check_ticks_keep_step(1);
}

Test(player, keeps_step_backward)
{
    check_ticks_keep_step(-1);
}

Test(player, is_silent_while_paused_or_muted)
{
    recording live = begin_recording();
    start_player(&live);
    rs_transport transport = from_the_middle(&live, 1);
    transport.playing = false;
    rs_player_update(live.player, &transport);
    record_for(&live, 0.4);
    transport.playing = transport.muted = true;
    rs_player_update(live.player, &transport);
    record_for(&live, 0.6);
    rs_time ticks[TICK_LIMIT];
    cr_assert_eq(end_recording(&live, ticks), 0);
}

Test(player, wakes_a_resting_card)
{
    recording live = begin_recording();
    setenv("ALSOFT_DRIVERS", "null", true);
    start_player(&live);
    rs_transport transport = from_the_middle(&live, 1);
    for (int change = 0; change < 3; change++) {
        transport.playing = change % 2 == 0;
        rs_player_update(live.player, &transport);
        rs_clock_sleep((transport.playing ? 100 : 700) * RS_MILLISECOND);
    }
    cr_assert_null(rs_player_error(live.player));
    rs_player_destroy(&live.player);
    rs_source_destroy(&live.run.source);
}

static void await_card(rs_player *player, bool present)
{
    rs_time end = rs_clock_now() + 30 * RS_SECOND;
    while ((rs_player_status_of(player).trouble.kind == RS_ERROR_NONE) != present) {
        cr_assert_lt(rs_clock_now(), end);
        rs_clock_sleep(RS_MILLISECOND);
    }
}

/* The wave driver cannot be opened while a folder has its file's name, and goes away when a write fails. */
Test(player, outlives_a_card_that_is_missing_or_goes_away)
{
    recording live = begin_recording();
    cr_assert_eq(mkdir(live.path, 0700), 0);
    rs_error error;
    live.player =
        rs_player_create(&(rs_player_parameters){live.run.source, &live.run.ranks, .persistent = true}, &error);
    await_card(live.player, false);
    cr_assert_eq(remove(live.path), 0);
    rs_player_set_output(live.player, &(rs_sound_output){"wave", RS_HEARING_MONO});
    await_card(live.player, true);
    cr_assert_eq(rs_player_status_of(live.player).output.hearing, RS_HEARING_MONO);

    rs_transport transport = from_the_middle(&live, 1);
    transport.looping = true;
    rs_player_update(live.player, &transport);
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, usual.rlim_max}), 0);
    await_card(live.player, false);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);
    await_card(live.player, true);
    do
        record_for(&live, 0.01);
    while (!rs_player_status_of(live.player).heard.sounding);
    end_recording(&live, (rs_time[TICK_LIMIT]){0});
}

Test(player, without_a_card_fails_and_prints_nothing, .init = cr_redirect_stderr)
{
    /* This driver complains of a file that it cannot write, as others do of a missing card. */
    recording live = begin_recording();
    cr_assert_eq(mkdir(live.path, 0700), 0);
    rs_error error;
    cr_assert_null(rs_player_create(&(rs_player_parameters){live.run.source, &live.run.ranks}, &error));
    cr_assert_str_eq(error.message, "no sound card was found");
    fputs("restored", stderr);
    cr_assert_stderr_eq_str("restored");
    rs_source_destroy(&live.run.source);
}
