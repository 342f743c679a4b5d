/* The messages in flight in a window. */
#include "reduce/query/traffic.h"

/* A message that is sent before the window and received after it has no end inside. Those are found among this many
 * of a location's sends before the window, and of its receives after it. */
enum { NEARBY_MESSAGES = 32 };

/* Listing searches every track, at two or three scattered pages each. */
enum { MOST_LISTED_TRACKS = 4096 };

static void add_message(const rs_local_query *job, const rs_message_row *row, uint32_t location, rs_track_kind kind)
{
    rs_message message = rs_local_message(kind, location, row);
    rs_window window = job->query->window;
    bool in_flight =
        RS_MIN(message.sent, message.received) < window.to && RS_MAX(message.sent, message.received) >= window.from;
    if (in_flight)
        RS_ARRAY_PUSH(job->answer->messages, message);
}

/* Takes the ends that it meets in the window from `ends_left`, and is false if there are more. */
static bool list_track(const rs_local_query *job, uint32_t location, rs_track_kind kind, uint64_t *ends_left)
{
    rs_window window = job->query->window;
    bool sent = kind == RS_TRACK_SENT;
    rs_cursor cursor;
    rs_cursor_open(&cursor, rs_track_of(job->index, location, kind), window.from);
    uint64_t first = rs_cursor_number(&cursor);
    if (sent && first > 0)
        rs_cursor_open_at(&cursor, cursor.track, first - RS_MIN(first, NEARBY_MESSAGES));
    unsigned later_left = sent ? 0 : NEARBY_MESSAGES;
    for (const rs_message_row *row = rs_cursor_row(&cursor); row; row = rs_cursor_next(&cursor)) {
        if (row->time >= window.to && later_left-- == 0)
            break;
        if (!rs_local_shows_message(job, kind, location, row))
            continue;
        if (row->time >= window.from && row->time < window.to && (*ends_left)-- == 0)
            return false;
        rs_time sent_at = row->time - row->flight;
        bool sender_lists_it = !sent && sent_at >= window.from && sent_at < window.to &&
                               rs_query_asks_about(job->query, rs_traffic_position(job, row->peer));
        if (!sender_lists_it)
            add_message(job, row, location, kind);
    }
    return true;
}

static int compare_messages(const void *left, const void *right)
{
    const rs_message *one = left;
    const rs_message *other = right;
    const int64_t keys[][2] = {
        {one->sent, other->sent},         {one->sender, other->sender}, {one->received, other->received},
        {one->receiver, other->receiver}, {one->tag, other->tag},
    };
    for (size_t key = 0; key < RS_COUNT(keys); key++)
        if (keys[key][0] != keys[key][1])
            return RS_COMPARE(keys[key][0], keys[key][1]);
    return 0;
}

/* A message sent before the window may have been found from both its ends. */
static void drop_repeats(rs_answer *answer)
{
    RS_ARRAY_SORT(answer->messages, compare_messages);
    size_t kept = 0;
    for (size_t index = 0; index < answer->messages.count; index++) {
        const rs_message *message = &answer->messages.items[index];
        bool repeat = kept > 0 && message->sent < answer->query.window.from &&
                      compare_messages(message, &answer->messages.items[kept - 1]) == 0;
        if (!repeat)
            answer->messages.items[kept++] = *message;
    }
    answer->messages.count = kept;
}

/* False if it gave up. A message has two ends, and is found at most twice. */
static bool list_messages(const rs_traffic *traffic)
{
    const rs_local_query *job = traffic->job;
    if (!traffic->sifted && traffic->sends.all.count + traffic->receives.all.count > MOST_LISTED_TRACKS)
        return false;
    uint64_t most = 2 * (uint64_t)job->query->limit;
    uint64_t ends_left = most;
    const rs_mailboxes *const both[] = {&traffic->sends, &traffic->receives};
    for (size_t side = 0; side < RS_COUNT(both); side++)
        for (size_t index = 0; index < both[side]->all.count; index++)
            if (!list_track(job, both[side]->all.items[index].location, both[side]->kind, &ends_left) ||
                job->answer->messages.count > most || rs_progress_cancelled(job->progress))
                return false;
    return true;
}

static void add_mailbox(rs_mailboxes *mailboxes, const rs_index *index, uint32_t location, uint32_t position)
{
    uint64_t rows = index->locations[location].tracks[mailboxes->kind].rows;
    if (rows > 0)
        RS_ARRAY_PUSH(mailboxes->all, (rs_mailbox){location, position, rows});
}

/* It reads only the catalogue. */
static rs_traffic traffic_of(const rs_local_query *job)
{
    rs_traffic traffic = {
        job, {RS_TRACK_SENT}, {RS_TRACK_RECEIVED}, rs_local_sifts(job, job->shown, RS_FILTER_MESSAGES)};
    for (uint32_t offset = 0; offset < job->query->count; offset++) {
        rs_rank rank = rs_local_rank(job, offset);
        for (uint32_t thread = 0; thread < rank.location_count; thread++) {
            add_mailbox(&traffic.sends, job->index, rank.first_location + thread, job->query->first + offset);
            add_mailbox(&traffic.receives, job->index, rank.first_location + thread, job->query->first + offset);
        }
    }
    return traffic;
}

static uint64_t count_sent(const rs_local_query *job)
{
    uint64_t count = 0;
    for (size_t index = 0; index < job->answer->messages.count; index++) {
        const rs_message *message = &job->answer->messages.items[index];
        count += message->sent >= job->query->window.from && message->sent < job->query->window.to &&
                 rs_query_asks_about(job->query, rs_traffic_position(job, message->sender));
    }
    return count;
}

bool rs_answer_messages(const rs_local_query *job, rs_error *error)
{
    rs_answer *answer = job->answer;
    rs_traffic traffic = traffic_of(job);
    bool complete = list_messages(&traffic);
    drop_repeats(answer);
    uint64_t listed = answer->messages.count;
    answer->truncated = !complete || listed > job->query->limit;
    answer->sent = count_sent(job);
    if (answer->truncated) {
        RS_ARRAY_RELEASE(answer->messages);
        if (job->query->kind == RS_QUERY_CHORDS)
            rs_traffic_bundle_by_distance(&traffic);
        else
            rs_traffic_bundle(&traffic);
    }
    answer->total = RS_MAX(answer->total, listed);
    RS_ARRAY_RELEASE(traffic.sends.all);
    RS_ARRAY_RELEASE(traffic.receives.all);
    return !rs_progress_cancelled(job->progress) || rs_fail_cancelled(error);
}
