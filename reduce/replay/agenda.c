#include "reduce/replay/agenda.h"

static bool precedes(rs_turn first, rs_turn second)
{
    return first.time != second.time ? first.time < second.time : first.rank < second.rank;
}

/* The agenda is a binary heap. */
static void rise(rs_turn *heap, size_t hole, rs_turn turn)
{
    for (; hole > 0 && precedes(turn, heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = turn;
}

void rs_agenda_add(rs_agenda *agenda, rs_turn turn)
{
    RS_ARRAY_PUSH(*agenda, turn);
    rise(agenda->items, agenda->count - 1, turn);
}

bool rs_agenda_take(rs_agenda *agenda, uint32_t *rank)
{
    if (agenda->count == 0)
        return false;
    rs_turn *heap = agenda->items;
    *rank = heap[0].rank;
    size_t count = --agenda->count;
    /* The last turn mostly belongs near the bottom, so the hole sinks all the way and the turn rises from there. */
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        __builtin_prefetch(heap + RS_MIN(4 * child + 3, count));
        __builtin_prefetch(heap + RS_MIN(4 * child + 7, count));
        child += child + 1 < count && precedes(heap[child + 1], heap[child]);
        heap[hole] = heap[child];
        hole = child;
    }
    rise(heap, hole, heap[count]);
    return true;
}
