#include "app/listening/recital.h"

#include <math.h>
#include <string.h>

#include "app/cli/interruption.h"
#include "app/cli/say.h"
#include "app/listening/narrator.h"
#include "app/listening/prompter.h"
#include "audio/device.h"
#include "audio/maps/watcher.h"
#include "audio/player.h"
#include "base/clock.h"

/* The playhead starts this far before the window, while the first data arrive and the card's queue fills. */
static const double LEAD_IN_S = 0.3;
static const rs_time TICK = 50 * RS_MILLISECOND;

typedef struct recital {
    const rs_programme *programme;
    rs_listening *listening;
    rs_captions *captions;
    size_t shown; /* of the captions */
    bool quiet;
    rs_prompter prompter;
    rs_interruption interruption;
    rs_player *player;
} recital;

static bool advise(rs_error *error)
{
    return rs_fail(error, "%s. Write the sound to a file with -o FILE.wav", error->message);
}

bool rs_recital_check(const rs_sound_output *output, rs_error *error)
{
    rs_device *card = rs_device_open(RS_DEVICE_CARD, output, error);
    bool found = card;
    rs_device_destroy(&card);
    return found || advise(error);
}

static void introduce(const recital *self)
{
    const rs_study *study = self->programme->pieces[0].study;
    rs_sound_map map = rs_sound_chosen(self->listening->choice);
    double seconds = self->programme->seconds;
    if (!study) {
        rs_say("playing the legend of the map %s in %.0f s.", map.name, seconds);
        return;
    }
    if (self->programme->count > 1)
        rs_say("playing two runs in turn, at the same speed, in %.1f s:", seconds);
    else
        rs_say("playing %s of the run in %g s:", rs_label_time(study->window.to - study->window.from).text, seconds);
    for (size_t index = 0; index < map.stream_count; index++)
        fprintf(stderr, "  %-10s  %s\n", map.streams[index].name, map.streams[index].caption);
}

/* Shows the captions that are due so far into the piece, and the progress. */
static void show(recital *self, const rs_piece *piece, double seconds)
{
    double at_s = piece->start_s + RS_CLAMP(seconds, 0, piece->seconds);
    for (; !self->quiet && self->shown < self->captions->count; self->shown++) {
        if (self->captions->items[self->shown].at_s > at_s)
            break;
        rs_prompter_caption(&self->prompter, &self->captions->items[self->shown]);
    }
    char note[sizeof(rs_label) + sizeof "at "] = "";
    if (piece->study)
        snprintf(note, sizeof note, "at %s", rs_label_time(rs_piece_time(piece, seconds)).text);
    rs_prompter_progress(&self->prompter, at_s / self->programme->seconds, note);
}

static bool carry_on(recital *self)
{
    return !rs_player_error(self->player) && rs_interruption_sleep(&self->interruption, TICK);
}

static void follow_edits(recital *self, rs_map_watcher *watcher)
{
    rs_sound_choice *choice = &self->listening->choice;
    rs_sound_choice playing = rs_sound_choice_share(*choice);
    rs_error mistake = {0};
    rs_map_news news = rs_map_watcher_poll(watcher, rs_clock_now(), choice, &mistake);
    if (news != RS_MAP_UNCHANGED)
        rs_prompter_wipe(&self->prompter);
    if (news == RS_MAP_RELOADED) {
        rs_player_choose(self->player, *choice);
        rs_say("reloaded %s.", choice->map->name);
    } else if (news == RS_MAP_WRONG) {
        bool ended = strchr(".?", mistake.message[strlen(mistake.message) - 1]);
        rs_say("%s%s The last good map plays on.", mistake.message, ended ? "" : ".");
    }
    rs_sound_choice_release(&playing);
}

static void play_run(recital *self, const rs_piece *piece)
{
    const rs_study *study = piece->study;
    rs_transport transport = {
        .playhead = piece->window.from,
        .clock = rs_clock_now() + llround(fmax(piece->gap_s, LEAD_IN_S) * (double)RS_SECOND),
        .speed = rs_seconds(piece->window.to - piece->window.from) / piece->seconds,
        .playing = true,
        .window = piece->window,
    };
    rs_player_update(self->player, &transport);
    rs_narrator narrator = {study->source, &study->ranks, .captions = self->captions};
    rs_map_watcher *watcher = rs_map_watcher_create(self->listening->choice, study->source);
    for (double seconds = 0; seconds < piece->seconds && carry_on(self);) {
        follow_edits(self, watcher);
        seconds = rs_seconds(rs_clock_now() - transport.clock);
        rs_heard heard = rs_player_status_of(self->player).heard;
        if (seconds >= 0 && seconds < piece->seconds)
            rs_narrator_hear(&narrator, self->listening->choice, &heard, piece->start_s + seconds,
                             rs_piece_time(piece, seconds));
        for (rs_timed_cue next; rs_player_take_cue(self->player, &next);)
            rs_narrator_cue(&narrator, &next.cue,
                            piece->start_s + fmin(rs_seconds(next.moment - transport.clock), piece->seconds));
        show(self, piece, seconds);
    }
    rs_map_watcher_destroy(&watcher);
}

static void play_legend(recital *self, const rs_piece *piece)
{
    if (!rs_interruption_sleep(&self->interruption, llround(piece->gap_s * (double)RS_SECOND)))
        return;
    rs_player_demonstrate(self->player, piece->stream);
    for (bool going = true; going && carry_on(self);) {
        rs_player_status status = rs_player_status_of(self->player);
        going = status.demonstrating;
        show(self, piece, going ? status.legend_s : piece->seconds);
    }
}

static bool play_piece(recital *self, size_t index, rs_error *error)
{
    const rs_piece *piece = &self->programme->pieces[index];
    const rs_study *study = piece->study;
    if (!self->player) {
        rs_player_parameters parameters = {study ? study->source : NULL, study ? &study->ranks : NULL,
                                           self->listening->choice, self->listening->output};
        self->player = rs_player_create(&parameters, error);
        if (!self->player)
            return advise(error);
    } else if (study) {
        rs_player_follow(self->player, study->source, &study->ranks);
    }
    rs_player_set_filter(self->player, study ? study->filter : "");
    rs_programme_announce(self->programme, index, self->listening->choice, self->captions);
    if (study)
        play_run(self, piece);
    else
        play_legend(self, piece);
    const rs_error *failure = rs_player_error(self->player);
    if (failure)
        *error = *failure;
    return !failure;
}

bool rs_recital_play(const rs_programme *programme, rs_listening *listening, rs_recital_style style,
                     rs_captions *captions, rs_error *error)
{
    recital self = {programme, listening, captions, .quiet = style == RS_RECITAL_QUIET,
                    .prompter = rs_prompter_open(style == RS_RECITAL_PLAIN)};
    introduce(&self);
    rs_interruption_hold(&self.interruption);
    bool played = true;
    for (size_t index = 0; played && !self.interruption.caught && index < programme->count; index++)
        played = play_piece(&self, index, error);
    rs_player_destroy(&self.player);
    rs_prompter_wipe(&self.prompter);
    rs_interruption_release(&self.interruption);
    return played;
}
