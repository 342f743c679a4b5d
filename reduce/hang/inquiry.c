#include "reduce/hang/inquiry.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "trace/event.h"
#include "trace/mpi/functions.h"

/* MPI libraries commonly buffer a message up to this size, so that its send completes without a receive. */
enum { BUFFERED_BYTES = 4 * RS_KIB };

typedef struct meeting {
    size_t count;
    uint32_t ranks[2];
    uint32_t regions[2];
} meeting;

typedef struct stray {
    bool known;
    uint32_t sender;
    rs_time time;
    int64_t tag;
    int64_t communicator;
} stray;

/* One call while it is being explained. */
typedef struct subject {
    rs_inquiry *inquiry;
    const rs_unfinished_call *call;
    uint32_t rank;
    uint32_t node;
    size_t unlisted;
    char reason[256];
    char mismatch[256];
    rs_holdup holdup;
    rs_arrears arrears;
} subject;

#define SAY(self, ...) ((void)snprintf((self)->reason, sizeof(self)->reason, __VA_ARGS__))

void rs_inquiry_begin(rs_inquiry *inquiry, rs_index *index)
{
    uint32_t rank_count = rs_index_summary(index)->rank_count;
    *inquiry = (rs_inquiry){.index = index, .inside_mpi = RS_NEW(bool, rank_count), .meetings = RS_MAP_OF(meeting)};
    inquiry->strays = RS_MAP_OF(stray);
    inquiry->rosters = rs_rosters_begin(rank_count, &inquiry->graph);
    for (uint32_t rank = 0; rank < rank_count; rank++)
        rs_wait_graph_add(&inquiry->graph, RS_FOR_ANY);
}

static const char *name_of(const rs_inquiry *inquiry, int64_t region)
{
    return rs_index_region(inquiry->index, (uint32_t)region).name;
}

static uint64_t meeting_key(const rs_need_row *collective)
{
    return rs_hash_mix(rs_hash_mix(rs_hash_mix(0, (uint64_t)collective->communicator), (uint64_t)collective->series),
                       (uint64_t)collective->amount);
}

/* The trace does not say which request a wait was given, or which partners of an epoch have done their part. A loop
 * of probes may ask for several messages. */
static bool any_will_do(const char *function)
{
    return ((rs_mpi_completes_requests(function) || rs_mpi_polls(function)) && !strstr(function, "all")) ||
           rs_mpi_epoch_of(function) != RS_MPI_EPOCH_NONE;
}

void rs_inquiry_meet(rs_inquiry *inquiry, const rs_unfinished_call *call, const rs_need_row *collective)
{
    const char *function = name_of(inquiry, call->region);
    uint32_t rank = inquiry->index->locations[call->location].rank;
    /* Of an untraced call's operations any may be done already, so it is on a cycle only if all lead there. */
    uint32_t node =
        rs_wait_graph_add(&inquiry->graph, call->untraced || any_will_do(function) ? RS_FOR_ANY : RS_FOR_ALL);
    inquiry->inside_mpi[rank] |= call->location == inquiry->index->ranks[rank].first_location;
    if (inquiry->inside_mpi[rank])
        rs_wait_graph_link(&inquiry->graph, rank, node);
    if (!collective || rs_mpi_completes_requests(function))
        return;
    meeting *met = rs_map_insert(&inquiry->meetings, meeting_key(collective));
    if (met->count == 0 || (met->count == 1 && met->regions[0] != call->region)) {
        met->ranks[met->count] = rank;
        met->regions[met->count++] = call->region;
    }
}

/* The sender is RS_NONE for any. */
static uint64_t stray_key(int64_t sender, int64_t receiver)
{
    return (uint64_t)(uint32_t)sender << 32 | (uint32_t)receiver;
}

void rs_inquiry_note_stray(rs_inquiry *inquiry, uint32_t rank, const rs_need_row *need)
{
    if ((need->kind != RS_NEED_RECEIVE && need->kind != RS_NEED_DELIVERY) || need->members > 0)
        return;
    const uint64_t keys[] = {stray_key(rank, need->peer), stray_key(RS_NONE, need->peer)};
    for (size_t key = 0; key < RS_COUNT(keys); key++) {
        stray *latest = rs_map_insert(&inquiry->strays, keys[key]);
        if (!latest->known || need->time >= latest->time)
            *latest = (stray){true, rank, need->time, need->tag, need->communicator};
    }
}

static void await_rank(subject *self, int64_t rank)
{
    RS_ARRAY_PUSH(self->inquiry->peers, (uint32_t)rank);
    rs_wait_graph_link(&self->inquiry->graph, self->node, (uint32_t)rank);
}

static void await_crowd(subject *self, rs_crowd crowd, bool holds_self)
{
    rs_inquiry *inquiry = self->inquiry;
    size_t listed = 0;
    for (size_t place = 0; place < crowd.count && listed < inquiry->longest_list; place++) {
        if (crowd.ranks[place] != self->rank) {
            RS_ARRAY_PUSH(inquiry->peers, crowd.ranks[place]);
            listed++;
        }
    }
    self->unlisted = RS_MAX(self->unlisted + listed + holds_self, crowd.count + crowd.unnamed) - listed - holds_self;
    if (crowd.node != RS_NONE)
        rs_wait_graph_link(&inquiry->graph, self->node, crowd.node);
}

static rs_label label_tag(int64_t tag)
{
    rs_label label = {"any tag"};
    if (tag >= 0)
        snprintf(label.text, sizeof label.text, "tag %" PRId64, tag);
    return label;
}

/* While recording is off, a send may have been received unseen. */
static void look_for_mismatch(subject *self, const rs_need_row *need)
{
    const stray *sent = rs_map_find(&self->inquiry->strays, stray_key(need->peer, self->rank));
    if (!sent || self->call->untraced || (uint64_t)need->communicator == RS_UNKNOWN_COMMUNICATOR)
        return;
    bool elsewhere = sent->communicator != need->communicator;
    if (elsewhere || (need->tag >= 0 && need->tag != sent->tag))
        snprintf(self->mismatch, sizeof self->mismatch,
                 "rank %u sent %s to rank %u, which was never received; rank %u awaits %s%s", sent->sender,
                 label_tag(sent->tag).text, self->rank, self->rank, label_tag(need->tag).text,
                 elsewhere ? " on another communicator" : "");
}

static void await_message(subject *self, const rs_need_row *need)
{
    look_for_mismatch(self, need);
    if (need->peer != RS_NONE) {
        await_rank(self, need->peer);
        SAY(self, "no message with %s is on its way from rank %" PRId64, label_tag(need->tag).text, need->peer);
        return;
    }
    await_crowd(self, rs_rosters_senders(&self->inquiry->rosters, need->communicator), true);
    if ((uint64_t)need->communicator == RS_UNKNOWN_COMMUNICATOR)
        SAY(self, "a request is open, and the trace does not say for which rank");
    else
        SAY(self, "no message with %s is on its way; one from any rank would do", label_tag(need->tag).text);
}

static void await_epoch(subject *self, const rs_need_row *need, rs_mpi_epoch epoch)
{
    self->holdup = RS_HOLDUP_EPOCH;
    if (need->peer == RS_NONE)
        await_crowd(self, rs_rosters_senders(&self->inquiry->rosters, need->communicator), true);
    else
        await_rank(self, need->peer);
    if (epoch == RS_MPI_EPOCH_ACCESS)
        SAY(self, "a target has not called MPI_Win_post, or stays out of MPI");
    else
        SAY(self, "an origin has not called MPI_Win_complete");
}

static void await_lock(subject *self, const rs_need_row *need)
{
    rs_inquiry *inquiry = self->inquiry;
    rs_holders holders = rs_held_locks_against(&inquiry->locks, self->rank, need);
    bool target_is_out = need->peer < inquiry->rosters.rank_count && !inquiry->inside_mpi[need->peer];
    rs_label window = {"the window"};
    if (need->peer != RS_NONE)
        snprintf(window.text, sizeof window.text, "rank %" PRId64 "'s window", need->peer);
    self->holdup = holders.count > 0 ? RS_HOLDUP_HOLDER : RS_HOLDUP_LOCK;
    if (holders.count == 0) {
        await_crowd(self, rs_rosters_senders(&inquiry->rosters, need->communicator), true);
        SAY(self, "no holder of a lock on %s is known%s", window.text,
            target_is_out ? ", but that rank stays out of MPI" : "");
        return;
    }
    for (size_t index = 0; index < holders.count; index++)
        await_rank(self, holders.ranks[index]);
    /* The rank may have the lock, and the others only have asked for it. */
    if (need->tag == RS_LOCK_RELEASED && target_is_out)
        await_rank(self, need->peer);
    SAY(self, "rank%s %s hold%s a lock on %s", rs_plural(holders.count),
        rs_label_ranks(&(rs_rank_list){holders.count, holders.ranks}).text, holders.count == 1 ? "s" : "", window.text);
}

static void await_receive(subject *self, const rs_need_row *need)
{
    await_rank(self, need->peer);
    SAY(self, "rank %" PRId64 " %s for %s with %s", need->peer,
        need->kind == RS_NEED_RECEIVE ? "shows no receive" : "never completed its receive",
        rs_label_bytes((uint64_t)need->amount).text, label_tag(need->tag).text);
}

static void await_agreement(subject *self, const rs_need_row *need)
{
    const meeting *met = rs_map_find(&self->inquiry->meetings, meeting_key(need));
    if (!met || met->count < RS_COUNT(met->ranks)) {
        self->holdup = RS_HOLDUP_INSIDE;
        SAY(self, "every member has entered");
        return;
    }
    size_t other = met->regions[0] == self->call->region;
    self->holdup = RS_HOLDUP_DISAGREEMENT;
    await_rank(self, met->ranks[other]);
    SAY(self, "rank %u called %s instead", met->ranks[other], name_of(self->inquiry, met->regions[other]));
}

/* The absentee is RS_NONE if the trace names none. Not every tracer logs the calls that set up. */
static void note_absence(subject *self, const rs_need_row *need, uint32_t absentee)
{
    rs_rosters *rosters = &self->inquiry->rosters;
    self->holdup = RS_HOLDUP_ABSENCE;
    if (absentee != RS_NONE && need->series == RS_CALLS_TRANSFER && !self->call->untraced)
        self->arrears = (rs_arrears){rs_rosters_calls(rosters, need, self->rank), absentee,
                                     rs_rosters_calls(rosters, need, absentee)};
}

static void await_collective(subject *self, const rs_need_row *need)
{
    rs_rosters *rosters = &self->inquiry->rosters;
    if (need->peer < rosters->rank_count && !rs_rosters_entered(rosters, need, (uint32_t)need->peer)) {
        await_rank(self, need->peer);
        note_absence(self, need, (uint32_t)need->peer);
        SAY(self, "the root, rank %" PRId64 ", has not entered", need->peer);
        return;
    }
    rs_crowd absent = rs_rosters_absent(rosters, need);
    size_t count = absent.count + absent.unnamed;
    if (count == 0) {
        await_agreement(self, need);
        return;
    }
    await_crowd(self, absent, false);
    note_absence(self, need, absent.count > 0 ? absent.ranks[0] : RS_NONE);
    uint64_t members = need->members ? (uint64_t)need->members : rosters->rank_count;
    SAY(self, "%s of %s members %s not entered%s", rs_label_count(count).text, rs_label_count(members).text,
        count == 1 ? "has" : "have", absent.unnamed ? "; the trace does not name every member" : "");
}

typedef enum likelihood { NOT_A_NEED, FAR_FETCHED, POSSIBLE, LIKELY } likelihood;

/* A call is explained by the likeliest of its needs alone. */
static likelihood judge(const subject *self, const rs_need_row *need)
{
    rs_inquiry *inquiry = self->inquiry;
    switch (need->kind) {
    case RS_NEED_MESSAGE:
        return LIKELY;
    case RS_NEED_COLLECTIVE:
        return rs_rosters_complete(&inquiry->rosters, need) ? FAR_FETCHED : LIKELY;
    case RS_NEED_RECEIVE:
        return need->amount > BUFFERED_BYTES || strstr(name_of(inquiry, need->region), "ssend") ? LIKELY : POSSIBLE;
    case RS_NEED_PROGRESS:
        return inquiry->inside_mpi[need->peer] ? NOT_A_NEED : FAR_FETCHED;
    default:
        return NOT_A_NEED;
    }
}

static void choose_needs(const subject *self)
{
    rs_inquiry *inquiry = self->inquiry;
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, rs_track_of(inquiry->index, self->call->location, RS_TRACK_NEEDS), 0);
    inquiry->needs.count = 0;
    likelihood best = FAR_FETCHED;
    for (const rs_need_row *need = rs_cursor_row(&cursor); need; need = rs_cursor_next(&cursor)) {
        likelihood own = judge(self, need);
        if (own > best) {
            best = own;
            inquiry->needs.count = 0;
        }
        if (own == best)
            RS_ARRAY_PUSH(inquiry->needs, *need);
    }
}

static void list_peers(const subject *self, rs_unfinished_call *call, rs_arena *memory)
{
    rs_inquiry *inquiry = self->inquiry;
    RS_ARRAY_SORT(inquiry->peers, rs_compare_uint32);
    uint32_t *items = RS_ARENA_NEW(memory, uint32_t, RS_MIN(inquiry->peers.count, inquiry->longest_list));
    size_t count = 0;
    for (size_t index = 0; index < inquiry->peers.count; index++) {
        if (index > 0 && inquiry->peers.items[index] == inquiry->peers.items[index - 1])
            continue;
        if (count < inquiry->longest_list)
            items[count] = inquiry->peers.items[index];
        count++;
    }
    call->waits_for = (rs_rank_list){RS_MIN(count, inquiry->longest_list), items};
    call->awaited = count + self->unlisted;
}

static uint64_t shared_communicator(const rs_inquiry *inquiry)
{
    const rs_need_row *needs = inquiry->needs.items;
    for (size_t index = 1; index < inquiry->needs.count; index++)
        if (needs[index].communicator != needs[0].communicator)
            return RS_UNKNOWN_COMMUNICATOR;
    return inquiry->needs.count > 0 ? (uint64_t)needs[0].communicator : RS_UNKNOWN_COMMUNICATOR;
}

static const char *reason_without_needs(const char *function)
{
    if (strcmp(function, "MPI_Abort") == 0)
        return "aborted the run";
    return "the trace does not show what it waits for";
}

void rs_inquiry_explain(rs_inquiry *inquiry, rs_unfinished_call *call, uint32_t node, rs_arena *memory)
{
    subject self = {inquiry, call, inquiry->index->locations[call->location].rank, node};
    SAY(&self, "%s", reason_without_needs(name_of(inquiry, call->region)));
    rs_mpi_epoch epoch = rs_mpi_epoch_of(name_of(inquiry, call->region));
    choose_needs(&self);
    inquiry->peers.count = 0;
    for (size_t index = 0; index < inquiry->needs.count; index++) {
        const rs_need_row *need = &inquiry->needs.items[index];
        if (need->kind == RS_NEED_MESSAGE && epoch == RS_MPI_EPOCH_LOCK)
            await_lock(&self, need);
        else if (need->kind == RS_NEED_MESSAGE && epoch != RS_MPI_EPOCH_NONE)
            await_epoch(&self, need, epoch);
        else if (need->kind == RS_NEED_MESSAGE)
            await_message(&self, need);
        else if (need->kind == RS_NEED_COLLECTIVE)
            await_collective(&self, need);
        else
            await_receive(&self, need);
    }
    list_peers(&self, call, memory);
    call->holdup = self.holdup;
    call->arrears = self.arrears;
    call->communicator = epoch == RS_MPI_EPOCH_NONE ? shared_communicator(inquiry) : RS_UNKNOWN_COMMUNICATOR;
    call->mismatch = *self.mismatch ? rs_arena_format(memory, "%s", self.mismatch) : NULL;
    call->reason = call->mismatch ? call->mismatch : rs_arena_format(memory, "%s", self.reason);
    if (inquiry->needs.count > 1 && epoch == RS_MPI_EPOCH_NONE)
        call->reason = rs_arena_format(memory, "%zu %s; %s%s", inquiry->needs.count,
                                       strstr(name_of(inquiry, call->region), "probe") ? "messages are asked for"
                                                                                       : "operations are open",
                                       call->mismatch ? "" : "the latest: ", call->reason);
    if (call->untraced)
        call->reason = rs_arena_format(memory, "%s (untraced: earlier calls are not known)", call->reason);
}

void rs_inquiry_release(rs_inquiry *inquiry)
{
    rs_rosters_release(&inquiry->rosters);
    rs_wait_graph_release(&inquiry->graph);
    rs_map_release(&inquiry->meetings);
    rs_map_release(&inquiry->strays);
    RS_ARRAY_RELEASE(inquiry->locks);
    RS_ARRAY_RELEASE(inquiry->needs);
    RS_ARRAY_RELEASE(inquiry->peers);
    free(inquiry->inside_mpi);
    *inquiry = (rs_inquiry){0};
}
