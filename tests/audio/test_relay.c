#include <criterion/criterion.h>

#include "audio/engine.h"
#include "tests/support/halo.h"
#include "tests/support/script.h"

enum { BLOCKS = 400, BLOCKS_A_RENEWAL = 60 };

static const char TRACE[] = "16 40 slow=3:80";

static void open_engine(rs_engine *engine, rs_source *source, const rs_rank_set *ranks, const char *map, bool growing)
{
    rs_engine_parameters parameters = {source, ranks, .device = RS_DEVICE_MEMORY, .growing = growing};
    cr_assert(rs_sound_choose(&parameters.choice, map, NULL, &(rs_error){0}));
    rs_engine_open(engine, &parameters);
}

static void close_engine(rs_engine *engine)
{
    rs_sound_choice choice = engine->parameters.choice;
    rs_engine_release(engine);
    rs_sound_choice_release(&choice);
}

static const rs_sounded *play(rs_engine *engine, rs_window window, int block)
{
    double step = (double)(window.to - window.from) / BLOCKS;
    rs_passage passage = {(double)window.from + step * block, (double)window.from + step * (block + 1),
                          step / RS_SECOND / RS_BLOCK_SECONDS, window, .sounding = true};
    cr_assert(rs_engine_queue(engine, &passage, &(rs_hall){0}, &(rs_error){0}));
    return rs_synthesiser_sounded(engine->synthesiser);
}

static void compare_with_renewals(const char *map)
{
    halo steady = halo_open(TRACE);
    rs_source *present = halo_open(TRACE).source;
    rs_source *earlier = NULL;
    rs_engine plain;
    rs_engine renewed;
    open_engine(&plain, steady.source, &steady.ranks, map, false);
    open_engine(&renewed, present, &steady.ranks, map, false);
    float sum = 0;
    for (int block = 0; block < BLOCKS; block++) {
        if (block % BLOCKS_A_RENEWAL == BLOCKS_A_RENEWAL / 2) {
            rs_engine_finish_renewal(&renewed);
            rs_source_destroy(&earlier);
            earlier = present;
            present = halo_open(TRACE).source;
            rs_engine_renew(&renewed, present, false);
        }
        const rs_sounded *expected = play(&plain, steady.work, block);
        const rs_sounded *heard = play(&renewed, steady.work, block);
        cr_assert_eq(heard->cue_count, expected->cue_count);
        for (size_t stream = 0; stream < RS_MIX_STREAMS; stream++) {
            cr_assert_eq(heard->levels[stream], expected->levels[stream], "block %d of %s", block, map);
            sum += heard->levels[stream];
        }
    }
    cr_assert_gt(sum, 1);
    close_engine(&plain);
    close_engine(&renewed);
    rs_source_destroy(&earlier);
    rs_source_destroy(&present);
    rs_source_destroy(&steady.source);
}

Test(relay, renewals_change_no_block)
{
    compare_with_renewals("balance");
    compare_with_renewals("messages");
}

Test(relay, an_unfinished_call_is_a_hang_only_once_the_run_has_stopped_growing)
{
    script run = script_begin(2);
    for (size_t rank = 0; rank < 2; rank++) {
        script_call(&run, rank, "MPI_Init", (rs_window){0, RS_MILLISECOND}, NULL, 0);
        script_enter(&run, rank, rank ? RS_SECOND : RS_SECOND / 2, "MPI_Recv");
    }
    run.definitions.problems[RS_PROBLEM_UNFINISHED_RANKS] = 2;
    script_open(&run, NULL);
    rs_window window = {0, 2 * RS_SECOND};
    rs_engine engine;
    open_engine(&engine, run.source, &run.ranks, NULL, true);
    for (int block = 0; block < BLOCKS - 2; block++)
        cr_assert_not(play(&engine, window, block)->heard.hung);
    rs_engine_renew(&engine, run.source, false);
    cr_assert(play(&engine, window, BLOCKS - 2)->heard.hung);
    close_engine(&engine);
    script_release(&run);
}
