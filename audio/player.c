#include "audio/player.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "audio/performer.h"
#include "base/clock.h"

struct rs_player {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t ordered;
    pthread_cond_t reported;
    void (*wake)(void *context);
    void *context;
    /* Under the lock: from the owner, */
    rs_orders orders;
    bool has_new_orders;
    /* and to the owner. */
    rs_journal journal;
    bool busy;
    rs_sound_output output;
    rs_error trouble;
    uint64_t choice_number;  /* that is played */
    uint64_t renewal_number; /* before which no source is in use */
    uint64_t legend_made;    /* the last legend of which no block is still to be made, */
    rs_time legend_end;      /* and when the last block of any is heard */
    /* The error is the thread's until it sets `failed`. */
    atomic_bool failed;
    rs_error error;
    rs_performer performer; /* the thread's own */
};

/* A busy performer keeps its own pace, as orders come with every frame. */
static void take_orders(rs_player *player, rs_time pause, rs_orders *orders)
{
    bool busy = rs_performer_is_busy(&player->performer);
    if (busy)
        rs_clock_sleep(pause);
    pthread_mutex_lock(&player->lock);
    if (pause == RS_PERFORMER_AT_REST) {
        while (!player->has_new_orders)
            pthread_cond_wait(&player->ordered, &player->lock);
    } else if (!busy && !player->has_new_orders) {
        rs_time due = rs_clock_now() + pause;
        pthread_cond_clockwait(&player->ordered, &player->lock, CLOCK_MONOTONIC,
                               &(struct timespec){due / RS_SECOND, due % RS_SECOND});
    }
    *orders = player->orders;
    player->has_new_orders = false;
    pthread_mutex_unlock(&player->lock);
}

/* True if there is news of the card, or of a renewal. */
static bool report(rs_player *player, bool failed)
{
    const rs_performer *performer = &player->performer;
    rs_sound_output output = {0};
    if (performer->engine.device)
        output = *rs_device_output(performer->engine.device);
    pthread_mutex_lock(&player->lock);
    for (const rs_journal_entry *entry = performer->made; entry < performer->made + performer->made_count; entry++) {
        rs_journal_write(&player->journal, entry);
        if (entry->legend)
            player->legend_end = entry->moment;
    }
    bool news = output.hearing != player->output.hearing || strcmp(output.card, player->output.card) != 0 ||
                strcmp(performer->trouble.message, player->trouble.message) != 0;
    if (rs_relay_at_rest(&performer->engine.relay) && player->renewal_number != performer->renewal_number) {
        player->renewal_number = performer->renewal_number;
        news = true;
    }
    player->busy = !failed && rs_performer_is_busy(performer);
    player->output = output;
    player->trouble = performer->trouble;
    player->choice_number = performer->choice_number;
    if (performer->legend_over)
        player->legend_made = performer->legend_number;
    player->failed = failed;
    pthread_cond_signal(&player->reported);
    pthread_mutex_unlock(&player->lock);
    return news;
}

static void *perform(void *context)
{
    rs_player *player = context;
    rs_time pause = RS_PERFORMER_AT_REST;
    for (bool working = true; working && !player->performer.finished;) {
        rs_orders orders;
        take_orders(player, pause, &orders);
        working = rs_performer_turn(&player->performer, &orders, &pause, &player->error);
        if ((report(player, !working) || !working) && player->wake)
            player->wake(player->context);
    }
    rs_engine_disconnect(&player->performer.engine);
    return NULL;
}

static void release(rs_player *player)
{
    rs_engine_release(&player->performer.engine);
    pthread_cond_destroy(&player->reported);
    pthread_cond_destroy(&player->ordered);
    pthread_mutex_destroy(&player->lock);
    free(player);
}

rs_player *rs_player_create(const rs_player_parameters *parameters, rs_error *error)
{
    rs_player *player = RS_NEW(rs_player, 1);
    pthread_mutex_init(&player->lock, NULL);
    pthread_cond_init(&player->ordered, NULL);
    pthread_cond_init(&player->reported, NULL);
    player->wake = parameters->wake;
    player->context = parameters->context;
    player->orders = (rs_orders){.source = parameters->source,
                                 .ranks = parameters->ranks,
                                 .choice = parameters->choice,
                                 .output = parameters->output,
                                 .legend_stream = RS_NONE};
    if (rs_performer_open(&player->performer, parameters, error)) {
        /* The device is the thread's from here on. */
        rs_device_use(NULL);
        report(player, false);
        errno = pthread_create(&player->thread, NULL, perform, player);
        if (errno == 0)
            return player;
        rs_error_set_errno(error, "cannot start the sound");
    }
    release(player);
    return NULL;
}

static rs_orders *begin_orders(rs_player *player)
{
    pthread_mutex_lock(&player->lock);
    return &player->orders;
}

static void send_orders(rs_player *player)
{
    player->has_new_orders = true;
    pthread_cond_signal(&player->ordered);
    pthread_mutex_unlock(&player->lock);
}

void rs_player_destroy(rs_player **player)
{
    rs_player *doomed = *player;
    if (!doomed)
        return;
    begin_orders(doomed)->closing = true;
    send_orders(doomed);
    pthread_join(doomed->thread, NULL);
    release(doomed);
    *player = NULL;
}

void rs_player_update(rs_player *player, const rs_transport *transport)
{
    if (!player)
        return;
    rs_time clock = transport->clock ? transport->clock : rs_clock_now();
    rs_orders *orders = begin_orders(player);
    orders->transport = *transport;
    orders->transport.clock = clock;
    send_orders(player);
}

void rs_player_set_mix(rs_player *player, const rs_mix *mix)
{
    if (!player)
        return;
    begin_orders(player)->mix = *mix;
    send_orders(player);
}

void rs_player_set_filter(rs_player *player, const char *filter)
{
    if (!player)
        return;
    snprintf(begin_orders(player)->filter, RS_FILTER_SIZE, "%s", filter);
    send_orders(player);
}

/* Sends the orders, and waits until the performer has let go of what they replace. */
static void send_choice(rs_player *player)
{
    rs_orders *orders = &player->orders;
    orders->choice_number++;
    orders->legend_stream = RS_NONE;
    send_orders(player);

    pthread_mutex_lock(&player->lock);
    while (player->choice_number != orders->choice_number && !player->failed)
        pthread_cond_wait(&player->reported, &player->lock);
    pthread_mutex_unlock(&player->lock);
}

void rs_player_choose(rs_player *player, rs_sound_choice choice)
{
    if (!player)
        return;
    begin_orders(player)->choice = choice;
    send_choice(player);
}

void rs_player_follow(rs_player *player, rs_source *source, const rs_rank_set *ranks)
{
    if (!player)
        return;
    rs_orders *orders = begin_orders(player);
    orders->source = source;
    orders->ranks = ranks;
    orders->transport = (rs_transport){0};
    send_choice(player);
    for (rs_timed_cue stale; rs_player_take_cue(player, &stale);)
        continue;
}

void rs_player_renew(rs_player *player, rs_source *source, bool growing)
{
    if (!player)
        return;
    rs_orders *orders = begin_orders(player);
    orders->source = source;
    orders->growing = growing;
    orders->renewal_number++;
    send_orders(player);
}

bool rs_player_renewing(rs_player *player)
{
    if (!player)
        return false;
    pthread_mutex_lock(&player->lock);
    bool renewing = player->renewal_number != player->orders.renewal_number;
    pthread_mutex_unlock(&player->lock);
    return renewing;
}

void rs_player_set_output(rs_player *player, const rs_sound_output *output)
{
    if (!player)
        return;
    rs_orders *orders = begin_orders(player);
    orders->output = *output;
    orders->output_number++;
    send_orders(player);
}

void rs_player_demonstrate(rs_player *player, uint32_t stream)
{
    if (!player)
        return;
    rs_orders *orders = begin_orders(player);
    orders->legend_stream = stream;
    orders->legend_number++;
    send_orders(player);
}

rs_player_status rs_player_status_of(rs_player *player)
{
    if (!player)
        return (rs_player_status){0};
    rs_time now = rs_clock_now();
    pthread_mutex_lock(&player->lock);
    const rs_orders *orders = &player->orders;
    rs_journal_entry present = rs_journal_at(&player->journal, now);
    bool demonstrating = orders->legend_stream != RS_NONE && !player->failed &&
                         (player->legend_made != orders->legend_number || now < player->legend_end);
    rs_player_status status = {
        .busy = player->busy || demonstrating,
        .heard = present.sounded.heard,
        .voiced = present.voiced,
        .demonstrating = demonstrating,
        .stream = orders->legend_stream,
        .legend_s = present.legend == orders->legend_number ? present.legend_s : 0,
        .output = player->output,
        .trouble = player->trouble,
    };
    pthread_mutex_unlock(&player->lock);
    memcpy(status.levels, present.sounded.levels, sizeof status.levels);
    return status;
}

bool rs_player_take_cue(rs_player *player, rs_timed_cue *cue)
{
    if (!player)
        return false;
    pthread_mutex_lock(&player->lock);
    bool taken = rs_journal_take_cue(&player->journal, cue);
    pthread_mutex_unlock(&player->lock);
    return taken;
}

const rs_error *rs_player_error(rs_player *player)
{
    return player && player->failed ? &player->error : NULL;
}
