/* The messages in flight in a window. */
#include "reduce/query/local.h"

/* A message that is sent before the window and received after it has no end inside. Those are found among this many
 * of a location's sends before the window, and of its receives after it. */
enum { NEARBY_MESSAGES = 32 };

static bool is_asked_about(const rs_local_query *job, int64_t location)
{
    uint32_t position = rs_rank_set_position(job->query->ranks, job->index->locations[location].rank);
    return position != RS_NONE && position - job->query->first < job->query->count;
}

static void add_message(const rs_local_query *job, const rs_message_row *row, uint32_t location, bool sent)
{
    rs_message message = {
        .sent = sent ? row->time : row->time - row->flight,
        .received = sent ? row->time + row->flight : row->time,
        .sender = sent ? location : (uint32_t)row->peer,
        .receiver = sent ? (uint32_t)row->peer : location,
        .bytes = (uint64_t)row->bytes,
        .tag = (int32_t)row->tag,
    };
    rs_window window = job->query->window;
    bool in_flight =
        RS_MIN(message.sent, message.received) < window.to && RS_MAX(message.sent, message.received) >= window.from;
    if (in_flight)
        RS_ARRAY_PUSH(job->answer->messages, message);
}

static void add_track(const rs_local_query *job, uint32_t location, rs_track_kind kind)
{
    rs_window window = job->query->window;
    bool sent = kind == RS_TRACK_SENT;
    rs_track track = rs_track_of(job->index, location, kind);
    uint64_t first = rs_track_count_before(&track, window.from);
    uint64_t end = rs_track_count_before(&track, window.to) + (sent ? 0 : NEARBY_MESSAGES);
    first -= sent ? RS_MIN(first, NEARBY_MESSAGES) : 0;
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, track, first);
    for (const rs_message_row *row = rs_cursor_row(&cursor); row && first < end;
         row = rs_cursor_next(&cursor), first++) {
        rs_time sent_at = row->time - row->flight;
        bool sender_lists_it = !sent && sent_at >= window.from && sent_at < window.to && is_asked_about(job, row->peer);
        if (!sender_lists_it)
            add_message(job, row, location, sent);
    }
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

static uint64_t count_ends(const rs_local_query *job, rs_track_kind kind)
{
    uint64_t count = 0;
    for (uint32_t offset = 0; offset < job->query->count && !rs_progress_cancelled(job->progress); offset++) {
        rs_rank rank = rs_local_rank(job, offset);
        for (uint32_t location = 0; location < rank.location_count; location++) {
            rs_track track = rs_track_of(job->index, rank.first_location + location, kind);
            count += rs_track_count_before(&track, job->query->window.to) -
                     rs_track_count_before(&track, job->query->window.from);
        }
    }
    return count;
}

bool rs_answer_messages(const rs_local_query *job, rs_error *error)
{
    rs_answer *answer = job->answer;
    uint64_t sent = count_ends(job, RS_TRACK_SENT);
    uint64_t received = count_ends(job, RS_TRACK_RECEIVED);
    answer->total = RS_MAX(sent, received);
    for (uint32_t offset = 0; answer->total <= job->query->limit && offset < job->query->count; offset++) {
        rs_rank rank = rs_local_rank(job, offset);
        for (uint32_t location = 0; location < rank.location_count; location++) {
            add_track(job, rank.first_location + location, RS_TRACK_SENT);
            add_track(job, rank.first_location + location, RS_TRACK_RECEIVED);
        }
        answer->total = RS_MAX(answer->total, answer->messages.count / 2);
    }
    drop_repeats(answer);
    answer->total = RS_MAX(answer->total, answer->messages.count);
    answer->truncated = answer->total > job->query->limit;
    if (answer->truncated)
        RS_ARRAY_RELEASE(answer->messages);
    return !rs_progress_cancelled(job->progress) || rs_fail_cancelled(error);
}
