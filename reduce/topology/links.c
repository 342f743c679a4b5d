#include "reduce/topology/links.h"

#include "trace/store/track.h"

enum {
    SAMPLED_PAGES = 1 << 16,
    FEWEST_PAGES_A_LOCATION = 2,
    MOST_PAGES_A_LOCATION = 256,
    /* A cell has up to 26 neighbours. */
    PEERS_A_SENDER = 64,
};

typedef struct arrow {
    uint32_t sender;
    rs_link link;
} arrow;

typedef struct sampler {
    rs_index *index;
    rs_window window;
    const rs_filter *filter;
    double *sent;            /* by the present sender, to each rank */
    RS_ARRAY(rs_link) peers; /* those to which that is not zero */
    RS_ARRAY(arrow) arrows;
    double messages;
} sampler;

static void sample_page(sampler *self, const rs_page *page, uint32_t sender, double weight)
{
    for (size_t row = 0; row < page->count; row++) {
        const rs_message_row *message = rs_page_row(page, row);
        uint32_t receiver = self->index->locations[message->peer].rank;
        if (message->time < self->window.from || message->time >= self->window.to || receiver == sender ||
            !rs_filter_keeps_message(self->filter, self->index->ranks[sender].first_location, message))
            continue;
        if (self->sent[receiver] == 0)
            RS_ARRAY_PUSH(self->peers, (rs_link){receiver});
        self->sent[receiver] += weight;
        self->messages += weight;
    }
}

/* The pages read lie in the middles of equal parts, away from the run's start and end. */
static void sample_location(sampler *self, uint32_t location, uint32_t sender)
{
    rs_track track = rs_track_of(self->index, location, RS_TRACK_SENT);
    uint64_t first = rs_track_seek(&track, self->window.from, 0);
    uint64_t pages = rs_track_seek(&track, self->window.to, first) + 1 - first;
    uint64_t share = SAMPLED_PAGES / rs_index_summary(self->index)->rank_count;
    uint64_t wanted = RS_MIN(pages, RS_CLAMP(share, FEWEST_PAGES_A_LOCATION, MOST_PAGES_A_LOCATION));
    rs_page page;
    for (uint64_t part = 0; part < wanted; part++) {
        rs_track_read(&track, first + (2 * part + 1) * pages / (2 * wanted), RS_ALL_COLUMNS, &page);
        sample_page(self, &page, sender, (double)pages / (double)wanted);
    }
}

static int compare_busiest(const void *left, const void *right)
{
    const rs_link *one = left;
    const rs_link *other = right;
    int by_messages = RS_COMPARE(other->messages, one->messages);
    return by_messages != 0 ? by_messages : RS_COMPARE(one->peer, other->peer);
}

static void sample_rank(sampler *self, uint32_t rank)
{
    rs_rank own = self->index->ranks[rank];
    self->peers.count = 0;
    for (uint32_t location = 0; location < own.location_count; location++)
        sample_location(self, own.first_location + location, rank);
    for (size_t place = 0; place < self->peers.count; place++) {
        rs_link *link = &self->peers.items[place];
        link->messages = (float)self->sent[link->peer];
        self->sent[link->peer] = 0;
    }
    if (self->peers.count > PEERS_A_SENDER)
        RS_ARRAY_SORT(self->peers, compare_busiest);
    for (size_t place = 0; place < RS_MIN(self->peers.count, PEERS_A_SENDER); place++)
        RS_ARRAY_PUSH(self->arrows, (arrow){rank, self->peers.items[place]});
}

static rs_links create_links(uint32_t rank_count, size_t room, double messages)
{
    return (rs_links){rank_count, RS_NEW(size_t, rank_count + 1), RS_NEW(rs_link, room), messages};
}

/* Joins the two directions of each link. */
static void join_twins(rs_links *links)
{
    size_t *places = RS_NEW(size_t, links->rank_count); /* of each peer's latest link, counted from 1 */
    size_t kept = 0;
    for (uint32_t rank = 0; rank < links->rank_count; rank++) {
        size_t item = links->first[rank];
        links->first[rank] = kept;
        for (; item < links->first[rank + 1]; item++) {
            rs_link link = links->items[item];
            if (places[link.peer] > links->first[rank]) {
                links->items[places[link.peer] - 1].messages += link.messages;
            } else {
                links->items[kept++] = link;
                places[link.peer] = kept;
            }
        }
    }
    links->first[links->rank_count] = kept;
    free(places);
}

rs_links rs_links_sample(rs_index *index, rs_window window, const rs_filter *filter)
{
    uint32_t rank_count = rs_index_summary(index)->rank_count;
    sampler self = {index, window, filter, RS_NEW(double, rank_count)};
    for (uint32_t rank = 0; rank < rank_count; rank++)
        sample_rank(&self, rank);

    rs_links links = create_links(rank_count, 2 * self.arrows.count, self.messages);
    for (size_t place = 0; place < self.arrows.count; place++) {
        links.first[self.arrows.items[place].sender]++;
        links.first[self.arrows.items[place].link.peer]++;
    }
    for (uint32_t rank = 0; rank < rank_count; rank++)
        links.first[rank + 1] += links.first[rank];
    for (size_t place = self.arrows.count; place-- > 0;) {
        arrow sent = self.arrows.items[place];
        links.items[--links.first[sent.sender]] = sent.link;
        links.items[--links.first[sent.link.peer]] = (rs_link){sent.sender, sent.link.messages};
    }
    join_twins(&links);
    RS_ARRAY_RELEASE(self.arrows);
    RS_ARRAY_RELEASE(self.peers);
    free(self.sent);
    return links;
}

rs_links rs_links_above(const rs_links *links, float share)
{
    float *busiest = RS_NEW(float, links->rank_count);
    size_t count = links->first[links->rank_count];
    for (size_t item = 0; item < count; item++)
        busiest[links->items[item].peer] = RS_MAX(busiest[links->items[item].peer], links->items[item].messages);
    rs_links strong = create_links(links->rank_count, count, links->messages);
    size_t kept = 0;
    for (uint32_t rank = 0; rank < links->rank_count; rank++) {
        for (size_t item = links->first[rank]; item < links->first[rank + 1]; item++)
            if (links->items[item].messages >= share * RS_MIN(busiest[rank], busiest[links->items[item].peer]))
                strong.items[kept++] = links->items[item];
        strong.first[rank + 1] = kept;
    }
    free(busiest);
    return strong;
}

void rs_links_release(rs_links *links)
{
    free(links->first);
    free(links->items);
    *links = (rs_links){0};
}
