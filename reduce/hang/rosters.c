#include "reduce/hang/rosters.h"

#include "trace/event.h"

typedef struct attendee {
    uint32_t rank;
    int64_t calls[RS_CALLS_NONE];
} attendee;

/* The members in order of their calls in one series. Node n waits for the first n + 1 of them, through node n - 1. */
typedef struct queue {
    size_t count;
    int64_t *calls;
    uint32_t *ranks;
    RS_ARRAY(uint32_t) nodes;
} queue;

typedef struct roster {
    RS_ARRAY(attendee) attendees; /* by rank */
    bool listed;                  /* each member said that it is one */
    queue queues[RS_CALLS_NONE];
    RS_ARRAY(uint32_t) senders;
    uint32_t senders_node;
} roster;

typedef struct standing {
    int64_t calls;
    uint32_t rank;
} standing;

rs_rosters rs_rosters_begin(uint32_t rank_count, rs_wait_graph *graph)
{
    return (rs_rosters){rank_count, graph, RS_MAP_OF(roster)};
}

void rs_rosters_note(rs_rosters *rosters, uint32_t rank, const rs_need_row *attendance)
{
    roster *list = rs_map_insert(&rosters->by_communicator, (uint64_t)attendance->communicator);
    if (list->attendees.count == 0 || list->attendees.items[list->attendees.count - 1].rank != rank)
        RS_ARRAY_PUSH(list->attendees, (attendee){rank});
    if (attendance->series == RS_CALLS_NONE)
        list->listed = true;
    else
        list->attendees.items[list->attendees.count - 1].calls[attendance->series] = attendance->amount;
}

static int compare_standings(const void *left, const void *right)
{
    const standing *one = left;
    const standing *other = right;
    return one->calls != other->calls ? RS_COMPARE(one->calls, other->calls) : RS_COMPARE(one->rank, other->rank);
}

/* `everyone` is the number of ranks if all are members, and otherwise 0. */
static void form_queue(roster *list, int64_t series, uint32_t everyone)
{
    size_t count = everyone ? everyone : list->attendees.count;
    standing *order = RS_NEW(standing, count);
    for (uint32_t rank = 0; rank < everyone; rank++)
        order[rank].rank = rank;
    for (size_t index = 0; index < list->attendees.count; index++) {
        const attendee *member = &list->attendees.items[index];
        order[everyone ? member->rank : index] = (standing){member->calls[series], member->rank};
    }
    qsort(order, count, sizeof *order, compare_standings);
    queue *line = &list->queues[series];
    *line = (queue){count, RS_NEW(int64_t, count), RS_NEW(uint32_t, count)};
    for (size_t place = 0; place < count; place++) {
        line->calls[place] = order[place].calls;
        line->ranks[place] = order[place].rank;
    }
    free(order);
}

static size_t count_behind(const queue *line, int64_t calls_before)
{
    size_t low = 0;
    for (size_t high = line->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (line->calls[middle] <= calls_before)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static queue *queue_of(rs_rosters *rosters, const rs_need_row *collective)
{
    roster *list = rs_map_insert(&rosters->by_communicator, (uint64_t)collective->communicator);
    queue *line = &list->queues[collective->series];
    bool everyone =
        collective->members == rosters->rank_count || (uint64_t)collective->communicator == RS_FINALIZE_COMMUNICATOR;
    if (!line->ranks)
        form_queue(list, collective->series, everyone ? rosters->rank_count : 0);
    return line;
}

static int compare_attendees(const void *one, const void *other)
{
    return RS_COMPARE(((const attendee *)one)->rank, ((const attendee *)other)->rank);
}

int64_t rs_rosters_calls(rs_rosters *rosters, const rs_need_row *collective, uint32_t rank)
{
    const roster *list = rs_map_insert(&rosters->by_communicator, (uint64_t)collective->communicator);
    if (list->attendees.count == 0)
        return 0;
    const attendee *found =
        bsearch(&(attendee){rank}, list->attendees.items, list->attendees.count, sizeof *found, compare_attendees);
    return found ? found->calls[collective->series] : 0;
}

bool rs_rosters_entered(rs_rosters *rosters, const rs_need_row *collective, uint32_t rank)
{
    return rs_rosters_calls(rosters, collective, rank) > collective->amount;
}

bool rs_rosters_complete(rs_rosters *rosters, const rs_need_row *collective)
{
    const queue *line = queue_of(rosters, collective);
    return count_behind(line, collective->amount) == 0 && (int64_t)line->count >= collective->members;
}

rs_crowd rs_rosters_absent(rs_rosters *rosters, const rs_need_row *collective)
{
    queue *line = queue_of(rosters, collective);
    size_t count = count_behind(line, collective->amount);
    for (size_t place = line->nodes.count; place < count; place++) {
        uint32_t node = rs_wait_graph_add(rosters->graph, RS_FOR_ALL);
        rs_wait_graph_link(rosters->graph, node, line->ranks[place]);
        if (place > 0)
            rs_wait_graph_link(rosters->graph, node, line->nodes.items[place - 1]);
        RS_ARRAY_PUSH(line->nodes, node);
    }
    size_t unnamed = (size_t)RS_MAX(collective->members - (int64_t)line->count, 0);
    return (rs_crowd){line->ranks, count, unnamed, count > 0 ? line->nodes.items[count - 1] : RS_NONE};
}

rs_crowd rs_rosters_senders(rs_rosters *rosters, int64_t communicator)
{
    roster *list = rs_map_find(&rosters->by_communicator, (uint64_t)communicator);
    if (!list || !list->listed)
        list = rs_map_insert(&rosters->by_communicator, RS_UNKNOWN_COMMUNICATOR);
    if (list->senders.count == 0) {
        list->senders_node = rs_wait_graph_add(rosters->graph, RS_FOR_ANY);
        for (uint32_t place = 0; place < (list->listed ? list->attendees.count : rosters->rank_count); place++) {
            uint32_t rank = list->listed ? list->attendees.items[place].rank : place;
            RS_ARRAY_PUSH(list->senders, rank);
            rs_wait_graph_link(rosters->graph, list->senders_node, rank);
        }
    }
    return (rs_crowd){list->senders.items, list->senders.count, 0, list->senders_node};
}

void rs_rosters_release(rs_rosters *rosters)
{
    size_t cursor = 0;
    for (roster *list; (list = rs_map_next(&rosters->by_communicator, &cursor, NULL));) {
        for (queue *line = list->queues; line < list->queues + RS_COUNT(list->queues); line++) {
            free(line->calls);
            free(line->ranks);
            RS_ARRAY_RELEASE(line->nodes);
        }
        RS_ARRAY_RELEASE(list->attendees);
        RS_ARRAY_RELEASE(list->senders);
    }
    rs_map_release(&rosters->by_communicator);
}
