#include "tests/audio/bench.h"

#include <complex.h>
#include <criterion/criterion.h>
#include <ebur128.h>
#include <math.h>

#include "audio/mixer.h"
#include "audio/synthesiser.h"

bench *bench_create(void)
{
    bench *run = RS_NEW(bench, 1);
    run->ranks = rs_rank_set_all(BENCH_RANKS);
    for (size_t rank = 0; rank < BENCH_RANKS; rank++)
        for (size_t column = 0; column < BENCH_COLUMNS; column++)
            run->cells[rank][column] = (rs_cell){.computing = 1, .culprit = RS_NONE};
    run->grid.cells = (rs_cell *)run->cells;
    run->grid.query = (rs_query){.window = {0, BENCH_LENGTH},
                                 .ranks = &run->ranks,
                                 .count = BENCH_RANKS,
                                 .rows = BENCH_RANKS,
                                 .columns = BENCH_COLUMNS};
    run->excerpt = (rs_excerpt){.grids = {&run->grid}, .count = 1};
    return run;
}

void bench_blame(bench *run, uint32_t rank, float share)
{
    for (size_t column = 0; column < BENCH_COLUMNS; column++) {
        run->cells[rank][column].caused = share * BENCH_RANKS;
        run->cells[rank][column].culprit = rank;
        for (size_t other = 0; other < BENCH_RANKS; other++)
            run->cells[other][column].waiting += share;
    }
}

sound bench_play(const bench *run, take how)
{
    rs_error error;
    rs_sound_choice choice;
    cr_assert(rs_sound_choose(&choice, NULL, how.solo, &error));
    rs_device *device = rs_device_open(RS_DEVICE_MEMORY, &(rs_sound_output){.hearing = how.hearing}, &error);
    cr_assert(device, "%s", error.message);
    rs_synthesiser *synthesiser = rs_synthesiser_create(choice);
    rs_mixer *mixer = rs_mixer_create(device, rs_synthesiser_voice_count(synthesiser), 2);

    size_t blocks = (size_t)(how.seconds / RS_BLOCK_SECONDS);
    sound heard = {rs_allocate(blocks * RS_BLOCK_FRAMES, sizeof *heard.frames), blocks * RS_BLOCK_FRAMES};
    rs_transport transport = {.speed = 1, .playing = true, .window = {0, BENCH_LENGTH}, .hall = how.hall};
    rs_follower follower = {0};
    for (size_t mixed = 0, block = 0; mixed < blocks; mixed++) {
        for (size_t room = rs_mixer_reclaim(mixer); room > 0; room--, block++) {
            if (how.steer)
                how.steer(&transport, block);
            rs_passage passage =
                rs_follower_advance(&follower, &transport, llround((double)block * RS_BLOCK_SECONDS * 1e9));
            rs_voice voices[RS_VOICE_LIMIT];
            rs_synthesiser_play(synthesiser, &run->excerpt, &passage, voices);
            rs_mixer_queue(mixer, voices, &transport.hall);
        }
        rs_device_mix(device, (float *)&heard.frames[mixed * RS_BLOCK_FRAMES], RS_BLOCK_FRAMES);
    }
    rs_mixer_destroy(&mixer);
    rs_synthesiser_destroy(&synthesiser);
    rs_device_destroy(&device);
    return heard;
}

static double decibels(double amplitude)
{
    return 20 * log10(amplitude + 1e-10);
}

double sound_level_db(sound heard, int channel)
{
    double energy = 0;
    for (size_t frame = 0; frame < heard.count; frame++)
        energy += heard.frames[frame][channel] * heard.frames[frame][channel];
    return decibels(sqrt(energy / (double)heard.count));
}

double sound_level_at_db(sound heard, int channel, double hertz)
{
    double complex sum = 0;
    for (size_t frame = 0; frame < heard.count; frame++) {
        double taper = 1 - cos(2 * M_PI * (double)frame / (double)heard.count);
        sum += taper * heard.frames[frame][channel] * cexp(2 * M_PI * I * hertz * (double)frame / RS_SAMPLE_RATE_HZ);
    }
    return decibels(2 * cabs(sum) / (double)heard.count);
}

double sound_click_db(sound heard)
{
    /* Differences of a high order are a steep high-pass filter: 0 dB at 24 kHz, -36 at 12 kHz, -78 at 7.5 kHz. */
    enum { ORDER = 12 };
    double peak = 0;
    for (int channel = LEFT; channel <= RIGHT; channel++) {
        double previous[ORDER] = {0};
        for (size_t frame = 0; frame < heard.count; frame++) {
            double value = heard.frames[frame][channel];
            for (size_t order = 0; order < ORDER; order++) {
                double difference = (value - previous[order]) / 2;
                previous[order] = value;
                value = difference;
            }
            peak = fmax(peak, fabs(value));
        }
    }
    return decibels(peak);
}

static ebur128_state *meter(sound heard, int mode)
{
    ebur128_state *state = ebur128_init(2, RS_SAMPLE_RATE_HZ, mode);
    cr_assert_eq(ebur128_add_frames_float(state, (float *)heard.frames, heard.count), EBUR128_SUCCESS);
    return state;
}

double sound_loudness_lufs(sound heard)
{
    ebur128_state *state = meter(heard, EBUR128_MODE_I);
    double loudness = NAN;
    ebur128_loudness_global(state, &loudness);
    ebur128_destroy(&state);
    return loudness;
}

double sound_true_peak_db(sound heard)
{
    ebur128_state *state = meter(heard, EBUR128_MODE_TRUE_PEAK);
    double peaks[2] = {NAN, NAN};
    for (int channel = LEFT; channel <= RIGHT; channel++)
        ebur128_true_peak(state, channel, &peaks[channel]);
    ebur128_destroy(&state);
    return decibels(fmax(peaks[LEFT], peaks[RIGHT]));
}
