#include <criterion/criterion.h>

#include "audio/maps/casting.h"
#include "audio/maps/watcher.h"
#include "tests/audio/map_file.h"
#include "tests/support/halo.h"

#define VOICE "[stream a]\ninstrument = voice\n"

Test(sound_map, curves_run_between_the_ends_and_stay_there)
{
    rs_sound_binding binding = {RS_HEARD_EFFICIENCY, 1, 100, RS_CURVE_LINEAR, 100, 400};
    cr_assert_float_eq(rs_sound_binding_apply(&binding, 50.5), 250, 1e-9);
    binding.curve = RS_CURVE_EXPONENTIAL;
    cr_assert_float_eq(rs_sound_binding_apply(&binding, 50.5), 200, 1e-9);
    binding.curve = RS_CURVE_LOGARITHMIC;
    cr_assert_float_eq(rs_sound_binding_apply(&binding, 10), 250, 1e-9);
    cr_assert_float_eq(rs_sound_binding_apply(&binding, 0), 100, 1e-9);
    cr_assert_float_eq(rs_sound_binding_apply(&binding, 1e30), 400, 1e-9);
    cr_assert_eq(rs_sound_binding_apply(&(rs_sound_binding){.low = 7}, 3), 7);
}

Test(sound_map, a_solo_leaves_one_stream)
{
    rs_sound_choice choice;
    rs_error error;
    cr_assert(rs_sound_choose(&choice, "balance", "events", &error));
    cr_assert_eq(rs_sound_chosen(choice).stream_count, 1);
    cr_assert_str_eq(rs_sound_chosen(choice).streams->name, "events");
    cr_assert_eq(rs_sound_chosen((rs_sound_choice){0}).stream_count, 3);
    rs_sound_choice_release(&choice);
}

Test(sound_map, version_1_is_read)
{
    rs_error error;
    const rs_sound_map *map = rs_sound_map_open(RS_TESTS_FOLDER "/audio/maps/version-1.ini", &error);
    cr_assert(map, "%s", error.message);
    cr_assert_eq(map->stream_count, 3);
    const rs_sound_binding *lead = map->streams[0].bindings;
    cr_assert_float_eq(rs_sound_binding_apply(&lead[RS_SOUND_PITCH], 2.05), 440, 1e-6);
    cr_assert_float_eq(lead[RS_SOUND_LEVEL].low, 0.501, 1e-3);
    cr_assert_float_eq(lead[RS_SOUND_BEATING].to, 0.5, 1e-9);
    cr_assert_float_eq(rs_sound_map_gauge(map, map->streams[0].placed_by)->smoothing_s, 0.5, 1e-9);
    cr_assert_float_eq(map->streams[1].bindings[RS_SOUND_PITCH].low, 739.99, 0.01);
    cr_assert_float_eq(map->streams[2].bindings[RS_SOUND_PITCH].low, 233.08, 0.01);
    rs_sound_map_destroy(&map);
}

Test(sound_map, a_mistake_is_told_with_its_line_and_a_remedy)
{
    static const char *const cases[][2] = {
        {"version = 2\n", "wrong.ini:1: this sound map is of version 2"},
        {"title = x\n", "wrong.ini: there is nothing to hear"},
        {"[steam a]\n", ":1: a heading cannot begin with 'steam'. Did you mean 'stream'?"},
        {"[stream a]\ninstrument = voise\n", ":2: there is no instrument 'voise'. Did you mean 'voice'?"},
        {VOICE "pich = A4\n", ":3: [stream a] has no key 'pich'. Did you mean 'pitch'?"},
        {VOICE "pitch = 9 kHz\n", ":3: 'pitch' goes from 55 to 2100 Hz"},
        {VOICE "pitch = nan\n", ":3: 'nan' is not a number or a note"},
        {VOICE "level = 0,5\n", "Write a decimal point"},
        {VOICE "level = waiting\n", ":3: 'level' takes a number, or a measure with two ranges"},
        {VOICE "level = imbalence: 0 to 1 -> 0 to 1\n", "Did you mean 'imbalance'?"},
        {VOICE "level = waiting: 1 to 0 -> 0 to 1\n", ":3: the range before '->' must rise"},
        {VOICE "level = waiting: 0 to 1 -> 0 to 1, logarithmic\n", "needs a range above 0 before"},
        {VOICE "level = size: 0 to 1 -> 0 to 1\n", ":3: 'size' has a value for each message"},
        {VOICE "level = absent.ini: 0 to 1 -> 0 to 1\n", "wrong.ini:3: cannot open /"},
        {VOICE "pitch = efficiency: 0 ms to 1 GiB -> A3 to A4\n",
         ":3: '0 ms' has no unit that fits here. Choose from: %"},
        {VOICE "pitch = counter:any: 0 ms to 1 GiB -> A3 to A4\n", ":3: '1 GiB' has no unit that fits here"},
        {"[stream a]\ninstrument = marimba\ncue = messages every 5 ms\n", "Choose from: k, M, G"},
        {VOICE "scale = D minnor\n", "Did you mean 'minor'?"},
        {VOICE VOICE, ":3: there is a stream 'a' already"},
        {"[stream a]\ninstrument = marimba\ncue = efficiency every 3\n", ":3: 'efficiency' does not add up"},
        {VOICE "[stream b]\ninstrument = swell\n[stream c]\ninstrument = swell\n"
               "[stream d]\ninstrument = swell\n[stream e]\ninstrument = swell\n",
         ":9: with this stream the map needs 17 voices"},
    };
    for (size_t index = 0; index < RS_COUNT(cases); index++) {
        rs_error error;
        cr_assert_null(rs_sound_map_open(file_with("wrong.ini", cases[index][0]), &error), "%s", cases[index][0]);
        cr_expect(strstr(error.message, cases[index][1]), "%s", error.message);
        cr_expect_eq(error.kind, RS_ERROR_FAILED);
    }
}

Test(sound_map, the_ranks_that_have_a_voice_are_named)
{
    rs_sound_choice choice;
    rs_error error;
    cr_assert(rs_sound_choose(&choice, "ranks", NULL, &error));
    cr_assert_null(rs_casting_notice(choice, &(rs_rank_set){8}));
    char *notice = rs_casting_notice(choice, &(rs_rank_set){9, (uint32_t[]){1, 3, 5, 7, 9, 11, 13, 15, 17}});
    cr_assert(strstr(notice, "only 1, 3, 5, 7, 9, 11, 13, 15 have"), "%s", notice);
    free(notice);
    rs_sound_choice_release(&choice);
}

typedef struct watching {
    rs_map_watcher *watcher;
    rs_sound_choice choice;
    rs_time now;
    rs_error error;
} watching;

static rs_map_news look(watching *self)
{
    self->now += RS_MAP_WATCH_INTERVAL;
    return rs_map_watcher_poll(self->watcher, self->now, &self->choice, &self->error);
}

/* Every text has another length, as two edits may fall within one tick of the file system's clock. */
static rs_map_news edit(watching *self, const char *name, const char *text)
{
    file_with(name, text);
    cr_assert_eq(look(self), RS_MAP_UNCHANGED);
    rs_map_news news = look(self);
    cr_assert_eq(look(self), RS_MAP_UNCHANGED);
    return news;
}

Test(sound_map, an_edit_is_reloaded_and_a_wrong_one_leaves_the_last_good_map)
{
    halo run = halo_open("2 4");
    watching self = {0};
    cr_assert(rs_sound_choose(&self.choice, file_with("live.ini", VOICE), "a", &self.error));
    self.watcher = rs_map_watcher_create(self.choice, run.source);
    cr_assert_eq(edit(&self, "live.ini", VOICE "pitch = A4\n"), RS_MAP_RELOADED);
    cr_assert_eq(edit(&self, "live.ini", VOICE "level = counter:none: 0 to 1 -> 0 to 1\n"), RS_MAP_WRONG);
    cr_assert(strstr(self.error.message, "live.ini:3: "), "%s", self.error.message);
    cr_assert_eq(edit(&self, "live.ini", VOICE "level = own.ini: 0 to 1 -> 0 to 1\n"), RS_MAP_WRONG);
    cr_assert_float_eq(self.choice.solo->bindings[RS_SOUND_PITCH].low, 440, 1e-9);
    cr_assert_eq(edit(&self, "own.ini", "[source all]\nmodule = ranks\n[metric m]\nvalue = mpi_s\n"), RS_MAP_RELOADED,
                 "%s", self.error.message);
    cr_assert_eq(edit(&self, "own.ini", "[source all]\nmodule = rank\n"), RS_MAP_WRONG);
    cr_assert(strstr(self.error.message, "own.ini:2: "), "%s", self.error.message);
    rs_map_watcher_destroy(&self.watcher);
    rs_sound_choice_release(&self.choice);
    rs_source_destroy(&run.source);
}
