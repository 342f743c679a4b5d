#include "app/listening/narrator.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

/* A situation is told once it has held for a moment. */
static const double SETTLING_S = 0.3;

/* A new share of the same culprits must hold for longer, since a slow playback hears it swing within an iteration. */
static const double SHARE_SETTLING_S = 1;

/* Shares of the ranks that wait. The two differ so that a beating at the edge of hearing does not come and go. */
static const double BEATING_BEGINS = 0.08;
static const double BEATING_ENDS = 0.06;

/* A share has changed if it differs by both of these. */
static const double NOTABLE_DIFFERENCE = 0.08;
static const double NOTABLE_RATIO = 1.3;

static const double CULPRIT_SHARE = 0.25; /* of the waiting, for a rank to be named */
static const double WAVE_BEGINS = 0.65;   /* of travel */
static const double WAVE_ENDS = 0.35;

static const char *side_of(const rs_narrator *narrator, uint32_t rank)
{
    static const char *const sides[] = {"the left", "the middle", "the right"};
    double place = rs_zone_of_rank(narrator->ranks, rank, 1).place;
    size_t count = RS_COUNT(sides);
    return sides[RS_MIN((size_t)(place * (double)count), count - 1)];
}

static bool plays(rs_sound_choice choice, rs_sound_parameter parameter, rs_sound_metric metric)
{
    rs_sound_map map = rs_sound_chosen(choice);
    for (size_t index = 0; index < map.stream_count; index++)
        if (map.streams[index].bindings[parameter].metric == metric)
            return true;
    return false;
}

static bool beats(rs_situation_kind kind)
{
    return kind > RS_SITUATION_TONE;
}

static rs_situation beating_of(const rs_narrator *narrator, const rs_heard *heard)
{
    rs_situation situation = {RS_SITUATION_SPREAD, .share = heard->imbalance};
    double threshold = narrator->told.kind == RS_SITUATION_WAVE ? WAVE_ENDS : WAVE_BEGINS;
    if (heard->travel > threshold && heard->culprit_count > 0)
        return (rs_situation){RS_SITUATION_WAVE, heard->imbalance, {heard->culprits[0].rank}, 1};
    for (size_t index = 0; index < RS_MIN(heard->culprit_count, RS_CAPTION_RANK_LIMIT); index++) {
        if (heard->culprits[index].share >= CULPRIT_SHARE) {
            situation.kind = RS_SITUATION_CULPRITS;
            situation.ranks[situation.rank_count++] = heard->culprits[index].rank;
        }
    }
    if (situation.rank_count > 1 && situation.ranks[0] > situation.ranks[1]) {
        situation.ranks[0] = heard->culprits[1].rank;
        situation.ranks[1] = heard->culprits[0].rank;
    }
    return situation;
}

static rs_situation situation_of(const rs_narrator *narrator, rs_sound_choice choice, const rs_heard *heard)
{
    double threshold = beats(narrator->kind) ? BEATING_ENDS : BEATING_BEGINS;
    if (heard->imbalance > threshold && plays(choice, RS_SOUND_BEATING, RS_HEARD_IMBALANCE))
        return beating_of(narrator, heard);
    if (plays(choice, RS_SOUND_PITCH, RS_HEARD_EFFICIENCY))
        return (rs_situation){RS_SITUATION_TONE, .share = heard->efficiency};
    return (rs_situation){RS_SITUATION_NONE};
}

static bool is_news(const rs_narrator *narrator, const rs_situation *now)
{
    const rs_situation *told = &narrator->told;
    if (now->kind != told->kind || now->rank_count != told->rank_count)
        return true;
    /* A wave's rank changes all the time. */
    if (now->kind == RS_SITUATION_WAVE)
        return side_of(narrator, now->ranks[0]) != side_of(narrator, told->ranks[0]);
    if (memcmp(now->ranks, told->ranks, sizeof now->ranks) != 0)
        return true;
    double difference = fabs(now->share - told->share);
    if (now->kind == RS_SITUATION_TONE)
        return difference > NOTABLE_DIFFERENCE;
    return difference > NOTABLE_DIFFERENCE &&
           fmax(now->share, told->share) > NOTABLE_RATIO * fmin(now->share, told->share);
}

static const char *tone_words(const rs_situation *told, const rs_situation *now)
{
    if (told->kind == RS_SITUATION_TONE)
        return now->share < told->share ? "The tone falls" : "The tone rises";
    return beats(told->kind) ? "The beating stops" : "Steady tone";
}

static const char *audience(const rs_narrator *narrator)
{
    return narrator->ranks->count < rs_source_summary(narrator->source)->rank_count ? "the chosen ranks" : "the ranks";
}

static const char *unless_chosen(const rs_narrator *narrator, uint32_t rank)
{
    return rs_rank_set_position(narrator->ranks, rank) == RS_NONE ? " (not chosen)" : "";
}

static void tell_culprits(const rs_narrator *narrator, const rs_situation *now, rs_caption caption)
{
    const uint32_t *ranks = now->ranks;
    const char *side = side_of(narrator, ranks[0]);
    if (now->rank_count == 1) {
        rs_captions_add(narrator->captions, caption, "Beating from %s: rank %u%s keeps %.0f%% of %s waiting", side,
                        ranks[0], unless_chosen(narrator, ranks[0]), 100 * now->share, audience(narrator));
        return;
    }
    const char *other = side_of(narrator, ranks[1]);
    rs_captions_add(narrator->captions, caption, "Beating from %s%s%s: ranks %u%s and %u%s keep %.0f%% of %s waiting",
                    side, other == side ? "" : " and ", other == side ? "" : other, ranks[0],
                    unless_chosen(narrator, ranks[0]), ranks[1], unless_chosen(narrator, ranks[1]), 100 * now->share,
                    audience(narrator));
}

static void tell(const rs_narrator *narrator, const rs_situation *now, double at_s, rs_time time)
{
    static const char *const kinds[] = {
        [RS_SITUATION_NONE] = "calm",      [RS_SITUATION_TONE] = "tone", [RS_SITUATION_CULPRITS] = "beating",
        [RS_SITUATION_SPREAD] = "beating", [RS_SITUATION_WAVE] = "wave",
    };
    rs_captions *captions = narrator->captions;
    rs_caption caption = {kinds[now->kind], at_s, time, .rank_count = now->rank_count};
    memcpy(caption.ranks, now->ranks, sizeof caption.ranks);
    double percent = 100 * now->share;
    switch (now->kind) {
    case RS_SITUATION_NONE:
        if (beats(narrator->told.kind))
            rs_captions_add(captions, caption, "The beating stops");
        break;
    case RS_SITUATION_TONE:
        rs_captions_add(captions, caption, "%s: %.0f%% of %s compute", tone_words(&narrator->told, now), percent,
                        audience(narrator));
        break;
    case RS_SITUATION_CULPRITS:
        tell_culprits(narrator, now, caption);
        break;
    case RS_SITUATION_SPREAD:
        rs_captions_add(captions, caption, "Beating all around: %.0f%% of %s wait, and no rank stands out", percent,
                        audience(narrator));
        break;
    case RS_SITUATION_WAVE:
        rs_captions_add(captions, caption, "Rush of air from %s: the waiting passes from rank to rank, now at rank %u",
                        side_of(narrator, now->ranks[0]), now->ranks[0]);
        break;
    }
}

void rs_narrator_hear(rs_narrator *narrator, rs_sound_choice choice, const rs_heard *heard, double at_s, rs_time time)
{
    if (!heard->sounding)
        return;
    rs_commentary_hear(&narrator->commentary, choice, heard, (rs_caption){.at_s = at_s, .time = time},
                       narrator->captions);
    if (heard->hung)
        return;
    rs_situation now = situation_of(narrator, choice, heard);
    if (!narrator->begun || beats(now.kind) != beats(narrator->kind))
        narrator->kind_s = at_s;
    narrator->begun = true;
    narrator->kind = now.kind;
    bool read = narrator->told.kind == RS_SITUATION_NONE || at_s >= narrator->told_s + RS_CAPTION_READING_S;
    bool news = is_news(narrator, &now);
    bool same_culprits = now.kind == RS_SITUATION_CULPRITS && narrator->told.kind == now.kind &&
                         memcmp(now.ranks, narrator->told.ranks, sizeof now.ranks) == 0;
    narrator->confirmed_s = news ? narrator->confirmed_s : at_s;
    if (!read || at_s < narrator->kind_s + SETTLING_S || !news ||
        (same_culprits && at_s < narrator->confirmed_s + SHARE_SETTLING_S))
        return;
    tell(narrator, &now, at_s, time);
    narrator->told = now;
    narrator->told_s = at_s;
}

static bool repeats(const rs_narrator *narrator, const rs_cue *cue)
{
    const rs_cue *last = &narrator->cues[cue->kind];
    if (!narrator->cues_told[cue->kind])
        return false;
    if (cue->kind == RS_CUE_OUTLIER)
        return cue->rank == last->rank && cue->region == last->region;
    return cue->kind != RS_CUE_MARKER || strcmp(cue->name, last->name) == 0;
}

static void tell_cue(const rs_narrator *narrator, const rs_cue *cue, double at_s)
{
    static const char *const kinds[RS_CUE_KIND_COUNT] = {
        [RS_CUE_BURST] = "burst", [RS_CUE_OUTLIER] = "outlier", [RS_CUE_MARKER] = "marker", [RS_CUE_HANG] = "hang"};
    rs_captions *captions = narrator->captions;
    bool placed = cue->rank != RS_NONE;
    rs_caption caption = {kinds[cue->kind], at_s, cue->time, {cue->rank}, .rank_count = placed};
    if (cue->kind == RS_CUE_BURST)
        rs_captions_add(captions, caption, "Splash: a burst of messages");
    else if (cue->kind == RS_CUE_MARKER)
        rs_captions_add(captions, caption, "Chime: marker \"%s\"", cue->name);
    else if (cue->kind == RS_CUE_OUTLIER)
        rs_captions_add(captions, caption, "Bell: rank %u takes %s in %s", cue->rank, rs_label_time(cue->duration).text,
                        rs_source_region(narrator->source, cue->region).name);
    else if (placed && *cue->name)
        rs_captions_add(captions, caption, "The run hangs, with rank %u stuck in %s", cue->rank, cue->name);
    else
        rs_captions_add(captions, caption, "The run hangs");
}

void rs_narrator_cue(rs_narrator *narrator, const rs_cue *cue, double at_s)
{
    bool crowded = cue->kind != RS_CUE_HANG && at_s < narrator->quiet_until_s;
    if (cue->kind == RS_CUE_COLLECTIVE || crowded || repeats(narrator, cue))
        return;
    tell_cue(narrator, cue, at_s);
    narrator->cues[cue->kind] = *cue;
    narrator->cues_told[cue->kind] = true;
    /* A burst says little, and must not keep an outlier from being named. */
    if (cue->kind != RS_CUE_BURST)
        narrator->quiet_until_s = at_s + RS_CAPTION_READING_S;
}
