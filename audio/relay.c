#include "audio/relay.h"

#include "base/clock.h"

/* By then the playhead has run out of the older. */
static const rs_time LONGEST_WAIT = RS_SECOND;

void rs_relay_begin(rs_relay *relay, rs_feed *feed, rs_supply *supply)
{
    *relay = (rs_relay){feed, supply, rs_clock_now() + LONGEST_WAIT};
}

static void exchange(rs_relay *relay, rs_feed **feed, rs_supply **supply)
{
    rs_feed *older_feed = *feed;
    rs_supply *older_supply = *supply;
    *feed = relay->feed;
    *supply = relay->supply;
    relay->feed = older_feed;
    relay->supply = older_supply;
}

static void *retire(void *context)
{
    rs_relay *relay = context;
    rs_supply_destroy(&relay->supply);
    rs_feed_destroy(&relay->feed);
    relay->retired = true;
    return NULL;
}

/* A failure is met again, and told, once it is in use. */
static bool is_ready(rs_relay *relay, const rs_passage *passage, const rs_feed *older)
{
    rs_excerpt excerpt;
    rs_error ignored;
    rs_feed_set_filter(relay->feed, rs_feed_filter(older));
    return !rs_feed_read(relay->feed, passage, &excerpt, &ignored) ||
           !rs_supply_read(relay->supply, &excerpt, &ignored) ||
           (rs_feed_settled(relay->feed) && rs_supply_settled(relay->supply)) ||
           (excerpt.count > 0 && rs_clock_now() > relay->deadline);
}

void rs_relay_advance(rs_relay *relay, const rs_passage *passage, rs_feed **feed, rs_supply **supply)
{
    if (relay->retiring && relay->retired)
        rs_relay_finish(relay, feed, supply);
    if (relay->retiring || !relay->feed || !is_ready(relay, passage, *feed))
        return;
    exchange(relay, feed, supply);
    relay->retiring = pthread_create(&relay->thread, NULL, retire, relay) == 0;
    if (!relay->retiring)
        retire(relay);
}

void rs_relay_finish(rs_relay *relay, rs_feed **feed, rs_supply **supply)
{
    if (relay->retiring) {
        pthread_join(relay->thread, NULL);
    } else if (relay->feed) {
        exchange(relay, feed, supply);
        retire(relay);
    }
    *relay = (rs_relay){0};
}
