#include "audio/performer.h"

#include "audio/legend.h"
#include "base/clock.h"

enum {
    BLOCKS_TO_DRAIN = 48,    /* of silence, until the last sound has left the card */
    BLOCKS_BEFORE_REST = 96, /* of silence: scrubbing comes in fits, and a card is slow to wake */
    HUSHED_TURN_LIMIT = 50,  /* a card that takes nothing more must not keep anyone waiting */
};

static const rs_time REFILL_INTERVAL = 10 * RS_MILLISECOND;
static const rs_time SEARCH_INTERVAL = RS_SECOND;

bool rs_performer_is_busy(const rs_performer *performer)
{
    return performer->silent_blocks < BLOCKS_BEFORE_REST;
}

/* Fails unless it may go on without one. */
static bool lose_card(rs_performer *performer, rs_error *error)
{
    rs_engine_disconnect(&performer->engine);
    performer->silent_blocks = BLOCKS_BEFORE_REST;
    performer->next_search = rs_clock_now() + SEARCH_INTERVAL;
    performer->legend_over = true;
    if (!performer->persistent)
        *error = performer->trouble;
    return performer->persistent;
}

static bool find_card(rs_performer *performer, const rs_sound_output *output, rs_error *error)
{
    if (!rs_engine_connect(&performer->engine, output, &performer->trouble))
        return lose_card(performer, error);
    performer->trouble = (rs_error){0};
    performer->silent_blocks = BLOCKS_BEFORE_REST;
    rs_device_rest(performer->engine.device, true);
    return true;
}

bool rs_performer_open(rs_performer *performer, const rs_player_parameters *parameters, rs_error *error)
{
    *performer = (rs_performer){.persistent = parameters->persistent, .legend_over = true};
    rs_engine_open(&performer->engine, &(rs_engine_parameters){.source = parameters->source,
                                                               .ranks = parameters->ranks,
                                                               .choice = parameters->choice,
                                                               .device = RS_DEVICE_CARD,
                                                               .depth = RS_PERFORMER_QUEUE_BLOCKS,
                                                               .growing = parameters->growing});
    return find_card(performer, &parameters->output, error);
}

/* True while a change waits for silence. */
static bool is_hushed(const rs_performer *performer, const rs_orders *orders)
{
    return orders->closing || orders->choice_number != performer->choice_number ||
           orders->output_number != performer->output_number;
}

static bool make_changes(rs_performer *performer, const rs_orders *orders, rs_error *error)
{
    performer->hushed_turns = is_hushed(performer, orders) ? performer->hushed_turns + 1 : 0;
    size_t silent_blocks = performer->hushed_turns > HUSHED_TURN_LIMIT ? BLOCKS_TO_DRAIN : performer->silent_blocks;
    if (orders->choice_number != performer->choice_number && silent_blocks > RS_FADE_BLOCKS) {
        rs_engine *engine = &performer->engine;
        rs_engine_choose(engine, orders->choice);
        if (orders->source != engine->parameters.source || orders->ranks != engine->parameters.ranks)
            rs_engine_follow(engine, orders->source, orders->ranks);
        performer->choice_number = orders->choice_number;
    }
    if (silent_blocks < BLOCKS_TO_DRAIN)
        return true;
    performer->finished = orders->closing;
    if (orders->closing || orders->output_number == performer->output_number)
        return true;
    performer->output_number = orders->output_number;
    return find_card(performer, &orders->output, error);
}

static void follow_legend(rs_performer *performer, const rs_orders *orders)
{
    if (orders->legend_number != performer->legend_number) {
        performer->legend_number = orders->legend_number;
        performer->legend_s = 0;
        performer->legend_over = false;
    }
    rs_sound_map map = rs_sound_chosen(performer->engine.parameters.choice);
    if (orders->legend_stream >= map.stream_count ||
        performer->legend_s >= rs_legend_seconds(&map.streams[orders->legend_stream]))
        performer->legend_over = true;
}

static bool wants_to_play(const rs_performer *performer, const rs_transport *transport)
{
    return performer->engine.feed && transport->playing && !transport->muted;
}

/* A playhead outside its window is silent, and may yet run into it before the next update. */
static bool is_active(const rs_performer *performer, const rs_transport *transport, const rs_passage *passage)
{
    return passage->sounding || wants_to_play(performer, transport);
}

/* Asks for the data at a paused playhead, so that playing starts at once. */
static bool stand_by(rs_performer *performer, const rs_transport *transport, rs_error *error)
{
    rs_passage passage = rs_follower_advance(&performer->follower, transport, rs_clock_now());
    if (!performer->legend_over || is_active(performer, transport, &passage)) {
        performer->silent_blocks = 0;
        rs_device_rest(performer->engine.device, false);
    }
    return transport->muted || rs_engine_prepare(&performer->engine, &passage, error);
}

static bool make_block(rs_performer *performer, const rs_orders *orders, const rs_transport *transport, rs_error *error)
{
    rs_engine *engine = &performer->engine;
    rs_journal_entry entry = {.moment = rs_mixer_next_heard(engine->mixer)};
    rs_passage passage = rs_follower_advance(&performer->follower, transport, entry.moment);
    bool demonstrates = !performer->legend_over && !is_hushed(performer, orders);
    if (demonstrates) {
        rs_engine_queue_legend(engine, orders->legend_stream, performer->legend_s);
        entry.legend = performer->legend_number;
        entry.legend_s = performer->legend_s;
        performer->legend_s += RS_BLOCK_SECONDS;
        follow_legend(performer, orders);
    } else if (!rs_engine_queue(engine, &passage, &transport->hall, error)) {
        return false;
    }
    /* The knell of a hang outlasts the playing. */
    bool active = demonstrates || rs_synthesiser_sounded(engine->synthesiser)->heard.sounding ||
                  is_active(performer, transport, &passage);
    performer->silent_blocks = active ? 0 : performer->silent_blocks + 1;
    entry.sounded = *rs_synthesiser_sounded(engine->synthesiser);
    entry.voiced = engine->voiced;
    performer->made[performer->made_count++] = entry;
    return true;
}

static bool refill(rs_performer *performer, const rs_orders *orders, const rs_transport *transport, rs_error *error)
{
    rs_engine *engine = &performer->engine;
    if (!rs_device_check(engine->device, &performer->trouble))
        return lose_card(performer, error);
    size_t room = rs_mixer_reclaim(engine->mixer);
    if (room == RS_PERFORMER_QUEUE_BLOCKS)
        rs_synthesiser_silence(engine->synthesiser);
    for (; room > 0; room--)
        if (!make_block(performer, orders, transport, error))
            return false;
    if (!rs_performer_is_busy(performer)) {
        rs_mixer_stop(engine->mixer);
        rs_device_rest(engine->device, true);
    }
    return true;
}

static bool perform(rs_performer *performer, const rs_orders *orders, rs_error *error)
{
    rs_transport transport = orders->transport;
    transport.muted = transport.muted || is_hushed(performer, orders);
    bool search_due = wants_to_play(performer, &transport) && rs_clock_now() >= performer->next_search;
    if (!performer->engine.device && (search_due || !performer->legend_over) &&
        !find_card(performer, &orders->output, error))
        return false;
    if (!performer->engine.device)
        return true;
    if (performer->engine.feed)
        rs_feed_set_filter(performer->engine.feed, orders->filter);
    rs_synthesiser_set_mix(performer->engine.synthesiser, &orders->mix);
    if (!rs_performer_is_busy(performer) && !stand_by(performer, &transport, error))
        return false;
    return !rs_performer_is_busy(performer) || refill(performer, orders, &transport, error);
}

bool rs_performer_turn(rs_performer *performer, const rs_orders *orders, rs_time *pause, rs_error *error)
{
    performer->made_count = 0;
    follow_legend(performer, orders);
    if (orders->renewal_number != performer->renewal_number)
        rs_engine_renew(&performer->engine, orders->source, orders->growing);
    performer->renewal_number = orders->renewal_number;
    if (!make_changes(performer, orders, error) || (!performer->finished && !perform(performer, orders, error)))
        return false;
    /* A legend reads no trace, and so would never hand over. */
    if (!rs_performer_is_busy(performer) || !performer->legend_over)
        rs_engine_finish_renewal(&performer->engine);
    if (rs_performer_is_busy(performer) || is_hushed(performer, orders))
        *pause = REFILL_INTERVAL;
    else
        *pause = wants_to_play(performer, &orders->transport) ? SEARCH_INTERVAL : RS_PERFORMER_AT_REST;
    return true;
}
