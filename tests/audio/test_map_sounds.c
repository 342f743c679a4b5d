/* What maps make of real indexes, measured on the rendered signal. */
#include <math.h>

#include "audio/rendering.h"
#include "base/file.h"
#include "tests/audio/bench.h"
#include "tests/audio/exchange.h"
#include "tests/audio/map_file.h"

#define VOICE "[stream a]\ninstrument = voice\n"

static const double SILENCE_DB = -70;
static const double CLICK_DB = -70;

static bool keep(void *context, const float *samples, size_t frames, rs_error *error)
{
    sound *heard = context;
    heard->frames = rs_reallocate(heard->frames, heard->count + frames, sizeof *heard->frames);
    memcpy(heard->frames + heard->count, samples, frames * sizeof *heard->frames);
    heard->count += frames;
    return true;
}

static sound render(halo run, const char *map, const char *solo, double seconds)
{
    sound heard = {0};
    rs_error error;
    rs_rendering rendering = {.source = run.source,
                              .ranks = &run.ranks,
                              .window = run.work,
                              .seconds = seconds,
                              .sink = keep,
                              .context = &heard};
    cr_assert(rs_sound_choose(&rendering.choice, map, solo, &error), "%s", error.message);
    cr_assert(rs_rendering_run(&rendering, NULL, &error), "%s", error.message);
    rs_sound_choice_release(&rendering.choice);
    cr_expect_lt(sound_click_db(heard), CLICK_DB, "%s: %g dB", map, sound_click_db(heard));
    return heard;
}

static sound part(sound whole, double from_s, double to_s)
{
    return (sound){whole.frames + (size_t)(from_s * RS_SAMPLE_RATE_HZ), (size_t)((to_s - from_s) * RS_SAMPLE_RATE_HZ)};
}

static double lean_left_db(sound heard)
{
    return sound_level_db(heard, LEFT) - sound_level_db(heard, RIGHT);
}

static double level_at_db(sound heard, double hertz)
{
    return fmax(sound_level_at_db(heard, LEFT, hertz), sound_level_at_db(heard, RIGHT, hertz));
}

static int count_swells(sound heard)
{
    const double step_s = 0.01;
    const double swing_db = 6;
    int count = 0;
    bool rising = false;
    double turn_db = SILENCE_DB;
    for (int step = 1; step * step_s * RS_SAMPLE_RATE_HZ < (double)heard.count; step++) {
        double level_db = fmax(sound_level_db(part(heard, (step - 1) * step_s, step * step_s), LEFT), SILENCE_DB);
        if (rising ? level_db < turn_db - swing_db : level_db > turn_db + swing_db) {
            rising = !rising;
            count += rising;
        }
        turn_db = rising ? fmax(turn_db, level_db) : fmin(turn_db, level_db);
    }
    return count;
}

static sound render_exchange(const char *map, const char *solo, bool hangs)
{
    halo run = exchange_open(hangs);
    sound heard = render(run, map, solo, 1);
    rs_source_destroy(&run.source);
    return heard;
}

#define WAITING(ranks) "[measure m]\nmetric = waiting\nsmoothing = 0\nranks = " ranks "\n"

Test(map_sounds, ranks_combine_as_the_map_says_and_drive_a_pitch)
{
    static const struct {
        const char *map;
        double hertz;
    } cases[] = {
        {WAITING("mean") VOICE "pitch = m: 0 to 1 -> 400 to 800, linear\n", 500},
        {WAITING("max") VOICE "pitch = m: 0 to 1 -> 400 to 800\n", 800},
        {"[measure m]\nmetric = computing\nsmoothing = 0\nranks = sum\n" VOICE
         "pitch = m: 0 to 4 -> 100 to 900, linear\n",
         700},
        {WAITING("mean") VOICE "pitch = m: 0 to 1 -> 400 to 1000, linear\nscale = pentatonic\n", 523.25},
    };
    for (size_t index = 0; index < RS_COUNT(cases); index++) {
        sound heard = render_exchange(file_with("map.ini", cases[index].map), NULL, false);
        sound waiting = part(heard, 0.5, 0.6);
        cr_expect_gt(level_at_db(waiting, cases[index].hertz), sound_level_db(waiting, LEFT), "case %zu", index);
        free(heard.frames);
    }
}

Test(map_sounds, a_metric_drives_brightness_position_and_beating)
{
    sound heard = render_exchange(file_with("map.ini", WAITING("max") VOICE "pitch = 600\n"
                                                                            "brightness = m: 0 to 1 -> 0 to 1\n"
                                                                            "position = m: 0 to 1 -> 1 to 0\n"
                                                                            "beating = m: 0 to 1 -> 0 to 40\n"),
                                  NULL, false);
    sound before = part(heard, 0.2, 0.3);
    sound during = part(heard, 0.5, 0.6);
    cr_expect_gt(level_at_db(during, 1200), level_at_db(before, 1200) + 20);
    cr_expect_gt(level_at_db(during, 640), level_at_db(before, 640) + 20);
    cr_expect_lt(lean_left_db(before), -6);
    cr_expect_gt(lean_left_db(during), 6);
    free(heard.frames);
}

Test(map_sounds, a_pipeline_beside_the_map_drives_a_level)
{
    file_with("own.ini", "[source all]\nmodule = messages\n[derive d]\nrank = sender\nstart_s = send_s\n"
                         "duration_s = receive_s - send_s\n[metric m]\nvalue = bytes\n");
    sound heard = render_exchange(file_with("map.ini", "[measure m]\nmetric = own.ini:m\nsmoothing = 0\n" VOICE
                                                       "level = m: 0 to 8 B -> 0 to 1\n"),
                                  NULL, false);
    cr_expect_lt(sound_level_db(part(heard, 0.1, 0.58), LEFT), SILENCE_DB);
    cr_expect_gt(sound_level_db(part(heard, 0.64, 0.7), LEFT), -30);
    free(heard.frames);
}

Test(map_sounds, a_cue_strikes_once_at_a_threshold_and_once_for_each_amount)
{
    const char *map = file_with(
        "map.ini", WAITING("sum") "[stream once]\ninstrument = marimba\ncue = m above 50%\n"
                                  "[stream often]\ninstrument = marimba\nring = 50 ms\ncue = m every 45 ms\n");
    sound once = render_exchange(map, "once", false);
    cr_expect_eq(count_swells(once), 1);
    cr_expect_lt(sound_level_db(part(once, 0, 0.38), LEFT), SILENCE_DB);
    cr_expect_gt(sound_level_db(part(once, 0.4, 0.42), LEFT), -35);
    sound often = render_exchange(map, "often", false);
    cr_expect_eq(count_swells(often), 4);
    free(once.frames);
    free(often.frames);
}

Test(map_sounds, a_message_sounds_from_send_to_receive_and_travels)
{
    sound heard = render_exchange("messages", "messages", false);
    cr_expect_lt(sound_level_db(part(heard, 0, 0.58), RIGHT), SILENCE_DB);
    cr_expect_gt(level_at_db(part(heard, 0.61, 0.7), 1174.7), -35);
    cr_expect_lt(lean_left_db(part(heard, 0.6, 0.62)), -6);
    cr_expect_gt(lean_left_db(part(heard, 0.7, 0.8)), 0);
    cr_expect_lt(sound_level_db(part(heard, 0.9, 0.95), LEFT), sound_level_db(part(heard, 0.68, 0.7), LEFT) - 12);
    free(heard.frames);
}

Test(map_sounds, a_lost_send_and_a_hung_receive_drone_from_their_ranks)
{
    for (int hangs = 0; hangs < 2; hangs++) {
        sound heard = render_exchange("messages", "lost", hangs);
        cr_expect_lt(level_at_db(part(heard, 0, 0.78), 277), SILENCE_DB);
        cr_expect_gt(level_at_db(part(heard, 0.85, 0.95), 277), -35);
        cr_expect_gt(lean_left_db(part(heard, 0.85, 0.95)) * (hangs ? -1 : 1), 6);
        free(heard.frames);
    }
}

Test(map_sounds, a_rank_is_silent_while_it_waits)
{
    sound heard = render_exchange("ranks", NULL, false);
    cr_expect_lt(level_at_db(part(heard, 0.5, 0.68), 392), level_at_db(part(heard, 0.2, 0.38), 392) - 30);
    cr_expect_gt(level_at_db(part(heard, 0.5, 0.68), 440), -35);
    free(heard.frames);
}

Test(map_sounds, shipped_maps_keep_their_loudness_when_sparse_and_when_dense)
{
    static const char *const runs[] = {"2 2 slow=1:100", "4 8 slow=1:100", "200 40"};
    for (size_t index = 0; index < RS_COUNT(runs); index++) {
        halo run = halo_open(runs[index]);
        for (size_t map = 1; rs_sound_map_shipped(map); map++) {
            sound heard = render(run, rs_sound_map_shipped(map), NULL, 2);
            double lufs = sound_loudness_lufs(heard);
            cr_expect(lufs > -26 && lufs < -16, "%s on %s: %g LUFS", rs_sound_map_shipped(map), runs[index], lufs);
            cr_expect_lt(sound_true_peak_db(heard), -1);
            free(heard.frames);
        }
        rs_source_destroy(&run.source);
    }
}

Test(map_sounds, the_loudest_maps_stay_under_full_scale)
{
    static const struct {
        int count;
        const char *lines;
    } crowds[] = {
        {16, "instrument = voice\npitch = 2100\nbrightness = 1\nposition = 0"},
        {16, "instrument = tone"},
        {4, "instrument = swell\nbrightness = 1\nposition = at efficiency"},
        {4, "instrument = ensemble\nnotes = ranks\npitch = order: 1 to 8 -> 55 to 2100\nposition = 0\nbrightness = 1"},
    };
    halo run = halo_open("8 4");
    for (size_t index = 0; index < RS_COUNT(crowds); index++) {
        char text[2048];
        for (int stream = 0, length = 0; stream < crowds[index].count; stream++)
            length += snprintf(text + length, sizeof text - (size_t)length, "[stream s%d]\n%s\n", stream,
                               crowds[index].lines);
        sound heard = render(run, file_with("loud.ini", text), NULL, 0.5);
        cr_expect_lt(sound_true_peak_db(heard), -1, "%s: %g dB", crowds[index].lines, sound_true_peak_db(heard));
        free(heard.frames);
    }
    rs_source_destroy(&run.source);
}

Test(map_sounds, the_example_of_the_manual_finds_the_slow_rank)
{
    rs_mapping manual;
    rs_error error;
    cr_assert(rs_mapping_open(&manual, RS_TESTS_FOLDER "/../docs/sound-maps.md", &error));
    char *text = rs_text_new("%.*s", (int)manual.size, manual.bytes);
    char *example = strstr(text, "```ini") + strlen("```ini");
    *strstr(example, "```") = '\0';
    const char *map = file_with("example.ini", example);
    halo run = halo_open("16 300 slow=14:100");
    sound culprit = render(run, map, "culprit", 1);
    sound cost = render(run, map, "cost", 2);
    cr_expect_lt(lean_left_db(culprit), -6);
    cr_expect_gt(count_swells(cost), 2);
    free(culprit.frames);
    free(cost.frames);
    free(text);
    rs_source_destroy(&run.source);
    rs_mapping_release(&manual);
}
