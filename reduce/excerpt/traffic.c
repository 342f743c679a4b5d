/* Tells a location's messages and collectives as the operations that made them. */
#include <string.h>

#include "reduce/excerpt/teller.h"

/* The message that a probe found is looked for among so many receives after it. */
enum { NEARBY_RECEIVES = 256 };

static const char WORLD_NAME[] = "MPI_COMM_WORLD";

typedef struct communicator {
    uint64_t identity;
    uint32_t seated;      /* the ranks so far that take part in its collectives */
    uint32_t last_seated; /* plus one */
} communicator;

void rs_teller_define_world(rs_teller *teller)
{
    const rs_index *index = teller->excerpt->index;
    rs_definitions *definitions = &teller->excerpt->definitions;
    teller->world = RS_NONE;
    for (uint32_t number = 0; number < index->communicator_count; number++) {
        rs_communicator_facts facts = rs_index_communicator(index, number);
        if (facts.size == rs_index_summary(index)->rank_count &&
            (teller->world == RS_NONE || strcmp(facts.name, WORLD_NAME) == 0))
            teller->world = number;
    }
    teller->communicators = RS_MAP_OF(communicator);
    rs_map_insert(&teller->communicators, teller->world);
    rs_definitions_communicator(definitions, (rs_communicator_definition){0, WORLD_NAME});
    rs_definitions_members(definitions, 0, (rs_rank_run){0, teller->ranks->count});
}

static bool is_news(rs_teller *teller, uint64_t identity, uint32_t neighbour)
{
    size_t known = teller->links.count;
    rs_map_insert(&teller->links, rs_hash_mix(rs_hash_mix(0, identity), (uint64_t)teller->rank << 32 | neighbour));
    return teller->links.count > known;
}

static uint64_t define_communicator(const rs_teller *teller, int64_t number)
{
    rs_definitions *definitions = &teller->excerpt->definitions;
    rs_communicator_facts facts =
        rs_index_communicator(teller->excerpt->index, number < 0 ? RS_NONE : (uint32_t)number);
    uint64_t identity = definitions->communicators.count;
    rs_definitions_communicator(definitions, (rs_communicator_definition){identity, facts.name});
    for (uint32_t run = 0; run < facts.run_count; run++) {
        for (uint32_t member = 0; member < facts.runs[run].count; member++) {
            uint32_t rank = rs_rank_set_position(teller->ranks, facts.runs[run].first + member);
            if (rank != RS_NONE)
                rs_definitions_members(definitions, identity, (rs_rank_run){rank, 1});
        }
    }
    return identity;
}

/* The catalogue may not list every member, so each that uses it is enrolled again. */
static communicator *join(rs_teller *teller, int64_t number)
{
    communicator *known = rs_map_find(&teller->communicators, (uint64_t)number);
    if (!known) {
        known = rs_map_insert(&teller->communicators, (uint64_t)number);
        known->identity = define_communicator(teller, number);
    }
    if (known->identity != 0 && is_news(teller, known->identity, RS_NONE))
        rs_definitions_members(&teller->excerpt->definitions, known->identity, (rs_rank_run){teller->rank, 1});
    return known;
}

/* Operations come before the entries and exits of their moment, and placing.c finds their calls. */
static void tell(const rs_teller *teller, rs_time time, rs_event_kind kind, rs_transfer transfer)
{
    rs_import_transfer(teller->excerpt->import, teller->lane, time, RS_AT_CLOSE, kind, transfer);
}

static void tell_completion(const rs_teller *teller, rs_time time, uint64_t request)
{
    if (rs_excerpt_holds(teller->excerpt, time))
        tell(teller, time, RS_EVENT_COMPLETE, (rs_transfer){RS_NONE, .request = request});
}

static uint64_t pairing_of(const rs_teller *teller, const rs_message_row *row, bool sent)
{
    const int64_t facts[] = {sent ? teller->location : row->peer,
                             sent ? row->peer : teller->location,
                             sent ? row->time : row->time - row->flight,
                             row->flight,
                             row->tag,
                             row->bytes,
                             row->communicator};
    uint64_t hash = 0;
    for (size_t index = 0; index < RS_COUNT(facts); index++)
        hash = rs_hash_mix(hash, (uint64_t)facts[index]);
    return hash | 1;
}

static bool passes_filter(const rs_teller *teller, const rs_message_row *row, bool sent)
{
    return (sent ? rs_filter_keeps_message : rs_filter_keeps_received)(teller->filter, teller->location, row);
}

static bool keeps_other_end(const rs_teller *teller, const rs_message_row *row, bool sent)
{
    return rs_teller_rank_of(teller, row->peer) != RS_NONE &&
           rs_excerpt_holds(teller->excerpt, sent ? row->time + row->flight : row->time - row->flight);
}

static rs_transfer transfer_of(rs_teller *teller, const rs_message_row *row, bool sent)
{
    return (rs_transfer){rs_teller_rank_of(teller, row->peer), (int32_t)row->tag, row->bytes,
                         join(teller, row->communicator)->identity, .pairing = pairing_of(teller, row, sent)};
}

static void tell_send(rs_teller *teller, const rs_message_row *row)
{
    rs_transfer transfer = transfer_of(teller, row, true);
    transfer.request = row->pending > 0 ? ++teller->excerpt->requests : 0;
    tell(teller, row->time, RS_EVENT_SEND, transfer);
    if (transfer.request)
        tell_completion(teller, row->time + row->pending, transfer.request);
}

static void tell_receive(rs_teller *teller, const rs_message_row *row)
{
    rs_transfer transfer = transfer_of(teller, row, false);
    rs_time posted = RS_MAX(row->time - row->pending, teller->excerpt->window.from);
    if (posted < row->time) {
        transfer.request = ++teller->excerpt->requests;
        tell(teller, posted, RS_EVENT_POST, transfer);
    }
    tell(teller, row->time, RS_EVENT_RECEIVE, transfer);
}

static void open_track(rs_cursor *cursor, const rs_teller *teller, rs_track_kind kind, rs_time time)
{
    rs_cursor_open(cursor, rs_track_of(teller->excerpt->index, teller->location, kind), time);
}

static void tell_messages(rs_teller *teller, bool sent)
{
    rs_excerpt *excerpt = teller->excerpt;
    rs_cursor cursor;
    open_track(&cursor, teller, sent ? RS_TRACK_SENT : RS_TRACK_RECEIVED, excerpt->window.from);
    for (const rs_message_row *row = rs_cursor_row(&cursor); row && rs_excerpt_holds(excerpt, row->time);
         row = rs_cursor_next(&cursor)) {
        if (!passes_filter(teller, row, sent))
            continue;
        if (keeps_other_end(teller, row, sent))
            (sent ? tell_send : tell_receive)(teller, row);
        else
            excerpt->severed_messages++;
    }
}

static unsigned habits_of(const rs_teller *teller, int64_t region)
{
    return teller->regions[region] ? teller->excerpt->habits.items[teller->regions[region]] : 0;
}

static void tell_probe(rs_teller *teller, const rs_wait_row *wait)
{
    rs_time end = rs_interval_end(&wait->interval);
    rs_cursor cursor;
    open_track(&cursor, teller, RS_TRACK_RECEIVED, end);
    const rs_message_row *row = rs_cursor_row(&cursor);
    for (unsigned left = NEARBY_RECEIVES; row && (row->peer != wait->waited_for || row->time - row->flight < end);
         left--)
        row = left > 0 ? rs_cursor_next(&cursor) : NULL;
    if (row && rs_excerpt_holds(teller->excerpt, row->time) && keeps_other_end(teller, row, false) &&
        passes_filter(teller, row, false))
        tell(teller, RS_MAX(wait->interval.start, teller->excerpt->window.from), RS_EVENT_PROBE,
             transfer_of(teller, row, false));
}

/* Of a probe, the index keeps only its waiting. */
static void tell_probes(rs_teller *teller)
{
    rs_cursor cursor;
    open_track(&cursor, teller, RS_TRACK_WAITS, teller->excerpt->window.from);
    for (const rs_wait_row *wait = rs_cursor_row(&cursor); wait && wait->interval.start < teller->excerpt->window.to;
         wait = rs_cursor_next(&cursor))
        if (habits_of(teller, wait->region) & RS_CALL_PROBES)
            tell_probe(teller, wait);
}

/* Likewise of a rank's neighbours, but those that it never waited for change no result. */
static void tell_neighbour(rs_teller *teller, const rs_collective_row *row, rs_time time, uint64_t identity)
{
    rs_cursor cursor;
    open_track(&cursor, teller, RS_TRACK_WAITS, row->time - row->lead + row->pending + row->waiting - 1);
    const rs_wait_row *wait = rs_cursor_row(&cursor);
    bool found = wait && rs_weight_bucket(wait->interval.weight) == RS_WAIT_COLLECTIVE;
    uint32_t neighbour = found ? rs_teller_rank_of(teller, wait->waited_for) : RS_NONE;
    if (neighbour != RS_NONE && is_news(teller, identity, neighbour))
        tell(teller, time, RS_EVENT_NEIGHBOUR, (rs_transfer){neighbour, .communicator = identity});
}

static void tell_collective(rs_teller *teller, const rs_collective_row *row)
{
    rs_excerpt *excerpt = teller->excerpt;
    communicator *among = join(teller, row->communicator);
    if (among->last_seated != teller->rank + 1) {
        among->last_seated = teller->rank + 1;
        rs_import_member(excerpt->import, among->identity, teller->lane, among->seated++);
    }
    rs_time entered = row->time - row->lead;
    rs_time time = RS_MAX(entered, excerpt->window.from);
    bool is_over = entered < time && entered + row->pending + row->spent <= time;
    bool is_rank = row->root >= 0 && row->root < rs_index_summary(excerpt->index)->rank_count;
    rs_transfer transfer = {is_rank ? rs_rank_set_position(teller->ranks, (uint32_t)row->root) : RS_NONE, -1,
                            row->bytes, among->identity};
    bool nonblocking = row->pending > 0 || (habits_of(teller, row->region) & RS_CALL_RETURNS_AT_ONCE);
    if (nonblocking)
        transfer.request = ++excerpt->requests;
    else if (is_over || row->region == RS_REGION_UNNAMED)
        transfer.request = RS_OUTSIDE_CALLS;
    rs_import_collective(excerpt->import, teller->lane, time, RS_AT_CLOSE, (rs_collective_kind)row->kind, transfer);
    if (nonblocking && !is_over && row->pending + row->spent > 0)
        tell_completion(teller, RS_MAX(entered + row->pending, time), transfer.request);
    if (row->kind == RS_COLLECTIVE_NEIGHBOURS && row->waiting > 0)
        tell_neighbour(teller, row, time, transfer.communicator);
}

static void tell_collectives(rs_teller *teller, rs_track_kind kind)
{
    rs_cursor cursor;
    open_track(&cursor, teller, kind, teller->excerpt->window.from);
    for (const rs_collective_row *row = rs_cursor_row(&cursor); row && rs_excerpt_holds(teller->excerpt, row->time);
         row = rs_cursor_next(&cursor))
        if ((uint64_t)row->communicator != RS_FINALIZE_COMMUNICATOR && rs_filter_keeps_collective(teller->filter, row))
            tell_collective(teller, row);
}

void rs_teller_tell_traffic(rs_teller *teller)
{
    tell_messages(teller, false);
    tell_messages(teller, true);
    if (teller->has_probes)
        tell_probes(teller);
    tell_collectives(teller, RS_TRACK_COLLECTIVES);
    tell_collectives(teller, RS_TRACK_SETUPS);
}
