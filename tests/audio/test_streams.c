/* The streams' voices as the synthesiser makes them: cues, hot spots, the mix and the legend. */
#include <criterion/criterion.h>
#include <math.h>

#include "audio/feed.h"
#include "audio/hang.h"
#include "audio/legend.h"
#include "audio/synthesiser.h"
#include "reduce/replay/synth.h"
#include "tests/audio/bench.h"
#include "tests/support/scratch.h"
#include "trace/log/writer.h"

enum { EFFICIENCY, IMBALANCE, EVENTS, STREAMS };

typedef struct opened {
    rs_source *source;
    rs_rank_set ranks;
} opened;

static opened open_run(const char *path)
{
    rs_error error;
    rs_source *source =
        rs_source_open(path, &(rs_store_options){.index_folder = scratch_path("indexes")}, NULL, &error);
    cr_assert(source, "%s", error.message);
    return (opened){source, rs_rank_set_all(rs_source_summary(source)->rank_count)};
}

typedef struct audition {
    sound mixed; /* every voice, on the left */
    size_t cue_counts[RS_CUE_KIND_COUNT];
    rs_cue cues[RS_CUE_KIND_COUNT];         /* the last of each kind, */
    double cue_errors_s[RS_CUE_KIND_COUNT]; /* and how far from its event it was played */
    size_t sounding_blocks;
    double most_travel;
    rs_heard halfway;
} audition;

static sound silence(size_t blocks)
{
    return (sound){rs_allocate(blocks * RS_BLOCK_FRAMES, sizeof(float[2])), blocks * RS_BLOCK_FRAMES};
}

static void add_block(sound mixed, size_t block, const rs_synthesiser *synthesiser, const rs_voice *voices)
{
    for (size_t voice = 0; voice < rs_synthesiser_voice_count(synthesiser); voice++)
        for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++)
            mixed.frames[block * RS_BLOCK_FRAMES + frame][LEFT] += voices[voice].samples[frame];
}

static void note_block(audition *heard, const rs_sounded *sounded, const rs_passage *passage)
{
    for (const rs_cue *cue = sounded->cues; cue < sounded->cues + sounded->cue_count; cue++) {
        heard->cue_counts[cue->kind]++;
        heard->cues[cue->kind] = *cue;
        heard->cue_errors_s[cue->kind] = fabs(((double)cue->time - passage->from) / passage->speed) / 1e9;
    }
    heard->sounding_blocks += sounded->heard.sounding;
    heard->most_travel = fmax(heard->most_travel, sounded->heard.travel);
}

/* The whole run takes `playing_s`, backward if that is negative. It releases the run. */
static audition hear(opened *run, double playing_s, double seconds)
{
    rs_time duration = rs_source_summary(run->source)->duration;
    rs_transport transport = {.playhead = playing_s < 0 ? duration : 0,
                              .speed = rs_seconds(duration) / playing_s,
                              .playing = true,
                              .window = {0, duration}};
    rs_follower follower = {.position = (double)transport.playhead};
    rs_feed *feed = rs_feed_create(run->source, &run->ranks, true);
    rs_synthesiser *synthesiser = rs_synthesiser_create((rs_sound_choice){0});
    size_t blocks = (size_t)(seconds / RS_BLOCK_SECONDS);
    audition heard = {silence(blocks)};
    for (size_t block = 0; block < blocks; block++) {
        rs_passage passage =
            rs_follower_advance(&follower, &transport, llround((double)block * RS_BLOCK_SECONDS * 1e9));
        rs_excerpt excerpt;
        rs_error error;
        rs_voice voices[RS_VOICE_LIMIT];
        if (!rs_feed_read(feed, &passage, &excerpt, &error))
            cr_assert_fail("%s", error.message);
        rs_synthesiser_play(synthesiser, &excerpt, &passage, voices);
        add_block(heard.mixed, block, synthesiser, voices);
        note_block(&heard, rs_synthesiser_sounded(synthesiser), &passage);
        if (block == blocks / 2)
            heard.halfway = rs_synthesiser_sounded(synthesiser)->heard;
    }
    rs_synthesiser_destroy(&synthesiser);
    rs_feed_destroy(&feed);
    rs_source_destroy(&run->source);
    cr_expect_lt(sound_click_db(heard.mixed), -80);
    return heard;
}

static opened simulate(const char *pattern, rs_synth_request request)
{
    rs_error error;
    request.pattern = rs_pattern_find(pattern, &error);
    request.path = scratch_path("simulated.rks");
    request.faults.noise = 0.02;
    cr_assert(rs_synth_write(&request, &(rs_synth_outcome){0}, &error), "%s", error.message);
    return open_run(request.path);
}

Test(streams, a_delay_rings_and_travels_and_a_marker_chimes_in_either_direction)
{
    rs_planted_delay delay = {4, 6, 4 * RS_MILLISECOND};
    rs_planted_marker marker = {20, 3, "checkpoint"};
    for (int direction = -1; direction <= 1; direction += 2) {
        opened run = simulate("ring", (rs_synth_request){.rank_count = 32,
                                                         .iterations = 14,
                                                         .faults.delays = {.items = &delay, .count = 1},
                                                         .markers = {.items = &marker, .count = 1}});
        audition heard = hear(&run, direction * 4, 4);
        cr_expect(heard.cue_counts[RS_CUE_OUTLIER] == 1 && heard.cues[RS_CUE_OUTLIER].rank == 4);
        cr_expect(heard.cue_counts[RS_CUE_MARKER] == 1 && heard.cues[RS_CUE_MARKER].rank == 20);
        cr_expect_str_eq(heard.cues[RS_CUE_MARKER].name, "checkpoint");
        cr_expect_lt(fmax(heard.cue_errors_s[RS_CUE_OUTLIER], heard.cue_errors_s[RS_CUE_MARKER]), 0.02);
        cr_expect_gt(heard.most_travel, 0.6, "%.2f", heard.most_travel);
        cr_expect_eq(heard.cue_counts[RS_CUE_HANG], 0);
        cr_expect_gt(sound_level_at_db(heard.mixed, LEFT, 1046), sound_level_at_db(heard.mixed, LEFT, 3000) + 30);
        free(heard.mixed.frames);
    }
}

Test(streams, one_slow_rank_among_many_is_named_and_rings_no_bell)
{
    rs_slow_rank slow = {700, 1.5};
    opened run = simulate(
        "halo2d",
        (rs_synth_request){.rank_count = 1024, .iterations = 12, .faults.slow_ranks = {.items = &slow, .count = 1}});
    audition heard = hear(&run, 3, 3);
    cr_expect(heard.halfway.culprit_count == 1 && heard.halfway.culprits[0].rank == 700);
    cr_expect_lt(heard.halfway.travel, 0.1);
    cr_expect_leq(heard.cue_counts[RS_CUE_OUTLIER], 1, "a habit rings once at most");
    free(heard.mixed.frames);
}

/* After a second, each of two ranks waits for the other, and the trace ends. */
static opened deadlock(void)
{
    rs_definitions definitions = {.rank_count = 2};
    uint32_t work = rs_definitions_region(&definitions, (rs_region_definition){"work"});
    uint32_t receive = rs_definitions_region(&definitions, (rs_region_definition){"MPI_Recv"});
    for (uint32_t rank = 0; rank < 2; rank++)
        rs_definitions_location(&definitions, (rs_location_definition){.name = "main", .rank = rank, .main = true});
    rs_error error;
    const char *path = scratch_path("deadlock.rks");
    rs_log_writer *writer = rs_log_writer_open(path, &definitions, &error);
    for (uint32_t rank = 0; rank < 2; rank++) {
        const rs_event events[] = {
            {RS_EVENT_ENTER, work, 0},
            {RS_EVENT_ENTER, receive, RS_SECOND},
            {RS_EVENT_EXPECT, .time = RS_SECOND, .peer = 1 - rank, .request = RS_BLOCKING},
        };
        for (size_t index = 0; index < RS_COUNT(events); index++)
            cr_assert(rs_log_writer_add(writer, rank, &events[index], &error));
    }
    cr_assert(rs_log_writer_commit(writer, &error));
    rs_log_writer_destroy(&writer);
    rs_definitions_release(&definitions);
    return open_run(path);
}

Test(streams, a_hang_at_the_very_end_tolls_on)
{
    opened run = deadlock();
    cr_expect_gt(rs_hang_make_room(run.source, &run.ranks, (rs_window){0, RS_SECOND}, 10).to, 1.4e9);
    audition heard = hear(&run, 0.5, 4);
    cr_expect_eq(heard.cue_counts[RS_CUE_HANG], 1);
    cr_expect_str_eq(heard.cues[RS_CUE_HANG].name, "MPI_Recv");
    cr_expect_float_eq((double)heard.sounding_blocks * RS_BLOCK_SECONDS, 0.5 + RS_HANG_HEARD_S, 0.05);
    cr_expect_gt(sound_level_at_db(heard.mixed, LEFT, 277), -40);
    free(heard.mixed.frames);
}

Test(streams, two_hot_spots_in_one_quarter_take_two_notes)
{
    bench *run = bench_create();
    bench_blame(run, 0, 0.25F);
    bench_blame(run, 3, 0.25F);
    sound heard = bench_play(run, (take){.solo = "imbalance", .seconds = 1});
    cr_expect_float_eq(sound_level_at_db(heard, LEFT, 588), sound_level_at_db(heard, LEFT, 653.33), 3);
    cr_expect_gt(sound_level_at_db(heard, LEFT, 653.33), -35);
    free(heard.frames);
    free(run);
}

Test(streams, a_burst_is_what_stands_out_from_the_rhythm)
{
    bench *run = bench_create();
    for (size_t column = 25; column < BENCH_COLUMNS; column += 50)
        run->cells[2][column].messages = 100;
    run->cells[12][400].messages = 400;
    size_t bursts = 0;
    for (int column = 0; column < BENCH_COLUMNS; column++) {
        rs_passage passage = {.from = column * 5e6, .to = (column + 1) * 5e6, .speed = 1, .window = {0, BENCH_LENGTH}};
        rs_sound_value burst;
        rs_sound_metric_measure(RS_HEARD_BURSTS, &run->excerpt, &passage, &burst);
        bursts += burst.value > 0;
        if (column == 400)
            cr_expect(burst.value > 0 && burst.zones[0].place > 0.7);
    }
    cr_expect_eq(bursts, 1);
    free(run);
}

Test(streams, each_legend_is_clean_and_heard_though_muted)
{
    rs_sound_map map = rs_sound_chosen((rs_sound_choice){0});
    rs_synthesiser *synthesiser = rs_synthesiser_create((rs_sound_choice){0});
    for (size_t stream = 0; stream < STREAMS; stream++) {
        double seconds = rs_legend_seconds(&map.streams[stream]);
        cr_expect(rs_legend_caption(&map.streams[stream], 0) && !rs_legend_caption(&map.streams[stream], seconds + 1));
        size_t blocks = (size_t)(seconds / RS_BLOCK_SECONDS) + 2;
        sound mixed = silence(blocks);
        for (size_t block = 0; block < blocks; block++) {
            rs_mix mix = {.master_db = block / 100 % 2 ? -20 : 0};
            mix.streams[stream].muted = true;
            rs_synthesiser_set_mix(synthesiser, &mix);
            rs_voice voices[RS_VOICE_LIMIT];
            rs_synthesiser_demonstrate(synthesiser, stream, (double)block * RS_BLOCK_SECONDS, voices);
            add_block(mixed, block, synthesiser, voices);
        }
        cr_expect_gt(sound_level_db(mixed, LEFT), -40);
        cr_expect_lt(sound_click_db(mixed), -80, "stream %zu: %.1f dB", stream, sound_click_db(mixed));
        free(mixed.frames);
    }
    rs_synthesiser_destroy(&synthesiser);
}
