/* What comes out of OpenAL for made-up runs, and for handling that no sound file has. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/map.h"
#include "tests/audio/bench.h"

static const double INAUDIBLE_CLICK_DB = -80;

static void hear_imbalance(const bench *run, rs_hall hall, double levels_db[2])
{
    sound heard = bench_play(run, (take){.solo = "imbalance", .hall = hall, .seconds = 1});
    levels_db[LEFT] = sound_level_db(heard, LEFT);
    levels_db[RIGHT] = sound_level_db(heard, RIGHT);
    free(heard.frames);
}

static void add_events(bench *run, size_t every, float amount)
{
    for (size_t rank = 0; rank < BENCH_RANKS; rank++) {
        for (size_t column = every / 2; column < BENCH_COLUMNS; column += every) {
            run->cells[rank][column].collectives = amount;
            run->cells[rank][column].messages = amount;
        }
    }
}

Test(sound, two_hot_spots_stay_two)
{
    bench *run = bench_create();
    bench_blame(run, 1, 0.25F);
    bench_blame(run, 14, 0.25F);
    sound heard = bench_play(run, (take){.solo = "imbalance", .seconds = 1});
    cr_assert_gt(sound_level_at_db(heard, LEFT, 588) - sound_level_at_db(heard, RIGHT, 588), 12);
    cr_assert_gt(sound_level_at_db(heard, RIGHT, 980) - sound_level_at_db(heard, LEFT, 980), 12);
    cr_assert_float_eq(sound_level_db(heard, LEFT), sound_level_db(heard, RIGHT), 1);
    free(heard.frames);
    free(run);
}

Test(sound, a_balanced_run_has_no_beating)
{
    bench *run = bench_create();
    double levels_db[2];
    hear_imbalance(run, (rs_hall){0}, levels_db);
    cr_assert_lt(fmax(levels_db[LEFT], levels_db[RIGHT]), -120);
    free(run);
}

Test(sound, loudness_is_bounded_for_the_emptiest_and_the_fullest_run)
{
    /* Events are as far apart as this many columns of 5 ms. */
    const struct {
        float waiting;
        unsigned every;
        float amount;
    } runs[] = {{0, 50, 0}, {1, 50, 1}, {1, 25, 1}, {1, 12, 1}, {1, 5, 1}, {1, 1, 1e9F}};
    for (size_t index = 0; index < RS_COUNT(runs); index++) {
        bench *run = bench_create();
        bench_blame(run, 0, runs[index].waiting);
        add_events(run, runs[index].every, runs[index].amount);
        for (size_t cell = 0; cell < (size_t)BENCH_RANKS * BENCH_COLUMNS; cell++)
            run->grid.cells[cell].computing = runs[index].waiting;
        sound heard = bench_play(run, (take){.seconds = 2});
        double loudness = sound_loudness_lufs(heard);
        cr_expect(loudness > -26 && loudness < -16, "run %zu: %.1f LUFS", index, loudness);
        cr_expect_lt(sound_true_peak_db(heard), -1);
        free(heard.frames);
        free(run);
    }
}

/* Twelve times a second: leaps, turns back, changes speed, pauses, scrubs, mutes or turns the head. */
static void fidget(rs_transport *transport, size_t block)
{
    if (block % 16 != 0)
        return;
    uint64_t chance = rs_hash_mix(7, block);
    transport->playhead = (rs_time)(chance % BENCH_LENGTH);
    transport->clock = llround((double)block * RS_BLOCK_SECONDS * 1e9);
    transport->speed = (chance >> 40 & 1 ? -1 : 1) * pow(10, (double)((chance >> 41) % 6) - 3);
    transport->playing = chance >> 48 & 1;
    transport->looping = chance >> 49 & 1;
    transport->muted = (chance >> 50) % 4 == 0;
    transport->hall = (rs_hall){.listener = {0, 2, 20},
                                .forward = {0, -0.2F, chance >> 55 & 1 ? -1 : 1},
                                .up = {0, 1, 0},
                                .size = 20,
                                .lens = 0.5F,
                                .seats = {{0, 0, {-10, 0, 0}}, {BENCH_RANKS - 1, 1, {10, 0, 0}}},
                                .seat_count = 2};
}

Test(sound, no_handling_clicks)
{
    bench *run = bench_create();
    add_events(run, 20, 1);
    for (size_t column = 0; column < BENCH_COLUMNS; column++) {
        uint32_t culprit = column / 100 * 5 % BENCH_RANKS;
        run->cells[culprit][column].caused = (float)(column / 200 % 2 * BENCH_RANKS);
        run->cells[culprit][column].culprit = culprit;
        for (size_t rank = 0; rank < BENCH_RANKS; rank++)
            run->cells[rank][column].computing = (float)(column / 150 % 2);
    }
    sound heard = bench_play(run, (take){.seconds = 8, .steer = fidget});
    cr_assert_gt(sound_level_db(heard, LEFT), -35);
    cr_assert_lt(sound_click_db(heard), INAUDIBLE_CLICK_DB, "%.1f dB", sound_click_db(heard));
    heard.frames[heard.count / 2][LEFT] += 0.002F;
    cr_assert_gt(sound_click_db(heard), INAUDIBLE_CLICK_DB, "the measure must notice a small click");
    free(heard.frames);
    free(run);
}

static void pause_soon(rs_transport *transport, size_t block)
{
    transport->playing = block < 50;
}

Test(sound, a_pause_is_silent)
{
    bench *run = bench_create();
    bench_blame(run, 0, 0.5F);
    sound heard = bench_play(run, (take){.seconds = 1, .steer = pause_soon});
    size_t faded = (size_t)60 * RS_BLOCK_FRAMES;
    cr_assert_gt(sound_level_db((sound){heard.frames, faded}, LEFT), -30);
    cr_assert_lt(sound_level_db((sound){heard.frames + faded, heard.count - faded}, LEFT), -120);
    free(heard.frames);
    free(run);
}
