#include "app/panels/console.h"

#include <math.h>
#include <string.h>

#include "app/cli/say.h"
#include "audio/faders.h"
#include "audio/maps/supply.h"

static const float METER_FLOOR_DB = -60;
static const float METER_TOP_DB = -6;
static const float METER_FALL_A_SECOND = 1.2F;

void rs_console_open(rs_console *console, const rs_sound_setup *setup, const rs_player_parameters *playing)
{
    *console = (rs_console){.setup = *setup, .playing = *playing};
    console->setup.choice = rs_sound_choice_share(setup->choice);
    console->watcher = rs_map_watcher_create(setup->choice, playing->source);
    if (console->watcher)
        snprintf(console->path, sizeof console->path, "%s", setup->choice.map->name);
}

void rs_console_release(rs_console *console)
{
    rs_player_destroy(&console->player);
    rs_rank_set_release(&console->soloists);
    rs_map_watcher_destroy(&console->watcher);
    rs_sound_choice_release(&console->setup.choice);
}

static void start_player(rs_console *console)
{
    if (console->player || console->failure.kind != RS_ERROR_NONE)
        return;
    rs_player_parameters parameters = console->playing;
    parameters.choice = console->setup.choice;
    parameters.output = console->setup.output;
    parameters.persistent = true;
    if (console->soloists.count > 0)
        parameters.ranks = &console->soloists;
    console->player = rs_player_create(&parameters, &console->failure);
}

/* It takes over the choice. */
static void adopt(rs_console *console, rs_sound_choice choice)
{
    rs_sound_setup *setup = &console->setup;
    const rs_sound_map *old = setup->choice.map;
    rs_mix mix = {.master_db = setup->mix.master_db};
    for (size_t stream = 0; stream < choice.map->stream_count; stream++)
        for (size_t known = 0; known < old->stream_count; known++)
            if (strcmp(choice.map->streams[stream].name, old->streams[known].name) == 0)
                mix.streams[stream] = setup->mix.streams[known];
    rs_console_demonstrate(console, RS_NONE, false);
    rs_player_choose(console->player, choice);
    rs_sound_choice_release(&setup->choice);
    setup->choice = choice;
    setup->mix = mix;
    rs_player_set_mix(console->player, &mix);
    console->failure = console->map_trouble = (rs_error){0};
}

bool rs_console_choose_map(rs_console *console, const char *name)
{
    rs_sound_choice choice;
    console->map_trouble = (rs_error){0};
    if (!rs_sound_choose(&choice, name, NULL, &console->map_trouble))
        return false;
    if (!rs_supply_check(choice, console->playing.source, &console->map_trouble)) {
        rs_sound_choice_release(&choice);
        return false;
    }
    adopt(console, choice);
    rs_map_watcher_destroy(&console->watcher);
    console->watcher = rs_map_watcher_create(choice, console->playing.source);
    return true;
}

static const char *watch_map(rs_console *console, rs_time clock)
{
    rs_sound_choice choice = rs_sound_choice_share(console->setup.choice);
    rs_error trouble = {0};
    rs_map_news news = rs_map_watcher_poll(console->watcher, clock, &choice, &trouble);
    if (news == RS_MAP_RELOADED) {
        adopt(console, choice);
        return "The sound map was read again";
    }
    rs_sound_choice_release(&choice);
    if (news == RS_MAP_UNCHANGED)
        return NULL;
    console->map_trouble = trouble;
    rs_say("%s", trouble.message);
    return "The sound map has a mistake: Ctrl M shows it";
}

static void watch_player(rs_console *console)
{
    const rs_error *ended = rs_player_error(console->player);
    if (ended) {
        console->failure = *ended;
        rs_player_destroy(&console->player);
    }
    rs_player_status before = console->status;
    console->status = rs_player_status_of(console->player);
    if (before.demonstrating && !console->status.demonstrating && console->legend_goes_on &&
        before.stream + 1 < console->setup.choice.map->stream_count)
        rs_console_demonstrate(console, before.stream + 1, true);
    const char *trouble = rs_console_trouble(console);
    if (trouble && !console->troubled)
        rs_say("%s", trouble);
    console->troubled = trouble != NULL;
}

static void move_meters(rs_console *console, rs_time clock)
{
    float fall = METER_FALL_A_SECOND * (float)rs_seconds(clock - console->clock);
    for (size_t stream = 0; stream < RS_MIX_STREAMS; stream++) {
        float level = console->status.levels[stream];
        float share = level > 0 ? (20 * log10f(level) - METER_FLOOR_DB) / (METER_TOP_DB - METER_FLOOR_DB) : 0;
        console->meters[stream] = RS_CLAMP(fmaxf(share, console->meters[stream] - fall), 0, 1);
    }
    console->clock = clock;
}

const char *rs_console_advance(rs_console *console, bool wanted, rs_time clock)
{
    const char *notice = watch_map(console, clock);
    if (wanted)
        start_player(console);
    else
        rs_console_demonstrate(console, RS_NONE, false);
    rs_player_set_mix(console->player, &console->setup.mix);
    watch_player(console);
    move_meters(console, clock);
    return notice;
}

static bool has_only_soloists(const rs_sound_map *map)
{
    for (size_t stream = 0; stream < map->stream_count; stream++)
        if (map->streams[stream].cast != RS_CAST_RANKS)
            return false;
    return true;
}

void rs_console_cast(rs_console *console, rs_positions shown, uint32_t wanted)
{
    const rs_rank_set *ranks = console->playing.ranks;
    uint32_t count = has_only_soloists(console->setup.choice.map) ? RS_MIN(shown.count, (uint32_t)RS_SOLOIST_LIMIT) : 0;
    uint32_t first = shown.first;
    if (wanted - shown.first < shown.count)
        first = RS_CLAMP(wanted - RS_MIN(wanted, count / 2), shown.first, shown.first + shown.count - count);
    if (count == console->soloists.count &&
        (count == 0 || console->soloists.members[0] == rs_rank_set_at(ranks, first)))
        return;
    rs_player_destroy(&console->player);
    rs_rank_set_release(&console->soloists);
    if (count > 0)
        console->soloists = rs_rank_set_part(ranks, first, count);
}

void rs_console_change_ranks(rs_console *console, const rs_rank_set *ranks)
{
    rs_player_destroy(&console->player);
    rs_rank_set_release(&console->soloists);
    console->playing.ranks = ranks;
}

void rs_console_change_run(rs_console *console, rs_source *source, const rs_rank_set *ranks)
{
    if (console->playing.source == source && console->playing.ranks == ranks)
        return;
    rs_console_change_ranks(console, ranks);
    console->playing.source = source;
}

bool rs_console_busy(const rs_console *console)
{
    bool busy = console->status.busy || console->status.demonstrating;
    for (size_t stream = 0; stream < RS_MIX_STREAMS; stream++)
        busy = busy || console->meters[stream] > 0;
    return busy;
}

const char *rs_console_trouble(const rs_console *console)
{
    const rs_error *trouble = console->failure.kind != RS_ERROR_NONE ? &console->failure : &console->status.trouble;
    return trouble->kind != RS_ERROR_NONE ? trouble->message : NULL;
}

void rs_console_connect(rs_console *console)
{
    console->failure = (rs_error){0};
    rs_player_set_output(console->player, &console->setup.output);
}

void rs_console_demonstrate(rs_console *console, uint32_t stream, bool goes_on)
{
    if (stream == RS_NONE && !console->status.demonstrating)
        return;
    if (stream != RS_NONE)
        start_player(console);
    rs_player_demonstrate(console->player, stream);
    console->legend_goes_on = goes_on;
    console->status.demonstrating = stream != RS_NONE;
    console->status.stream = stream;
    console->status.legend_s = 0;
}

bool rs_console_audible(const rs_console *console, size_t stream)
{
    return rs_mix_passes(&console->setup.mix, stream, console->setup.choice.map->stream_count);
}
