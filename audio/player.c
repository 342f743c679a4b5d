#include "audio/player.h"

#include <errno.h>
#include <pthread.h>

#include "audio/engine.h"
#include "base/clock.h"

enum {
    QUEUE_BLOCKS = 24,         /* 128 ms: how long the thread may go without a core, and how late a pause is heard */
    BLOCKS_TO_DRAIN = 48,      /* of silence, until the last sound has left the card */
    BLOCKS_BEFORE_REST = 96,   /* of silence: scrubbing comes in fits, and a card is slow to wake */
    CLOSING_REFILL_LIMIT = 50, /* a card that takes nothing more must not keep the program from ending */
};

static const rs_time REFILL_INTERVAL = 10 * RS_MILLISECOND;

struct rs_player {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    /* Under the lock. */
    rs_transport transport;
    bool updated;
    bool closing;
    /* The error is the thread's until it sets `failed`. */
    atomic_bool failed;
    rs_error error;
    /* The thread's own. */
    rs_engine engine;
    rs_follower follower;
    size_t silent_blocks;
    size_t closing_refills;
};

static bool resting(const rs_player *player)
{
    return player->silent_blocks >= BLOCKS_BEFORE_REST;
}

/* Waits for news if the player rests. False when it is time to end. */
static bool take_transport(rs_player *player, rs_transport *transport)
{
    pthread_mutex_lock(&player->lock);
    while (resting(player) && !player->updated && !player->closing)
        pthread_cond_wait(&player->wake, &player->lock);
    *transport = player->transport;
    player->updated = false;
    bool closing = player->closing;
    pthread_mutex_unlock(&player->lock);
    transport->muted = transport->muted || closing;
    return !closing || (player->silent_blocks < BLOCKS_TO_DRAIN && player->closing_refills++ < CLOSING_REFILL_LIMIT);
}

/* A playhead outside its window is silent, and may yet run into it before the next update. */
static bool active(const rs_transport *transport, const rs_passage *passage)
{
    return passage->sounding || (transport->playing && !transport->muted);
}

/* Asks for the data at a paused playhead, so that playing starts at once. */
static bool stand_by(rs_player *player, const rs_transport *transport)
{
    rs_passage passage = rs_follower_advance(&player->follower, transport, rs_clock_now());
    if (active(transport, &passage)) {
        player->silent_blocks = 0;
        rs_device_rest(player->engine.device, false);
    }
    rs_excerpt excerpt;
    return transport->muted || rs_feed_read(player->engine.feed, &passage, &excerpt, &player->error);
}

static bool refill(rs_player *player, const rs_transport *transport)
{
    rs_engine *engine = &player->engine;
    size_t room = rs_mixer_reclaim(engine->mixer);
    if (room == QUEUE_BLOCKS)
        rs_synthesiser_silence(engine->synthesiser);
    for (; room > 0; room--) {
        rs_passage passage = rs_follower_advance(&player->follower, transport, rs_mixer_next_heard(engine->mixer));
        if (!rs_engine_queue(engine, &passage, &transport->hall, &player->error))
            return false;
        player->silent_blocks = active(transport, &passage) ? 0 : player->silent_blocks + 1;
    }
    if (resting(player)) {
        rs_mixer_stop(engine->mixer);
        rs_device_rest(engine->device, true);
    } else {
        rs_clock_sleep(REFILL_INTERVAL);
    }
    return rs_device_check(engine->device, &player->error);
}

static void *perform(void *context)
{
    rs_player *player = context;
    rs_transport transport;
    bool working = true;
    while (working && take_transport(player, &transport))
        working = resting(player) ? stand_by(player, &transport) : refill(player, &transport);
    rs_device_use(NULL);
    player->failed = !working;
    return NULL;
}

static void release(rs_player *player)
{
    rs_engine_release(&player->engine);
    pthread_cond_destroy(&player->wake);
    pthread_mutex_destroy(&player->lock);
    free(player);
}

rs_player *rs_player_create(const rs_player_parameters *parameters, rs_error *error)
{
    rs_player *player = RS_NEW(rs_player, 1);
    pthread_mutex_init(&player->lock, NULL);
    pthread_cond_init(&player->wake, NULL);
    player->silent_blocks = BLOCKS_BEFORE_REST;
    rs_engine_parameters engine = {parameters->source, parameters->ranks, parameters->choice, RS_DEVICE_CARD,
                                   QUEUE_BLOCKS};
    if (rs_engine_open(&player->engine, &engine, error)) {
        rs_device_rest(player->engine.device, true);
        errno = pthread_create(&player->thread, NULL, perform, player);
        if (errno == 0)
            return player;
        rs_error_set_errno(error, "cannot start the sound");
    }
    release(player);
    return NULL;
}

void rs_player_destroy(rs_player **player)
{
    rs_player *doomed = *player;
    if (!doomed)
        return;
    pthread_mutex_lock(&doomed->lock);
    doomed->closing = true;
    pthread_cond_signal(&doomed->wake);
    pthread_mutex_unlock(&doomed->lock);
    pthread_join(doomed->thread, NULL);
    release(doomed);
    *player = NULL;
}

void rs_player_update(rs_player *player, const rs_transport *transport)
{
    if (!player)
        return;
    rs_time clock = transport->clock ? transport->clock : rs_clock_now();
    pthread_mutex_lock(&player->lock);
    player->transport = *transport;
    player->transport.clock = clock;
    player->updated = true;
    pthread_cond_signal(&player->wake);
    pthread_mutex_unlock(&player->lock);
}

const rs_error *rs_player_error(rs_player *player)
{
    return player && player->failed ? &player->error : NULL;
}
