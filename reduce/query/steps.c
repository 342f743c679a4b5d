/* Cuts a grid of ranks by logical steps, and its messages, out of the book of steps. */
#include "reduce/query/sieve.h"
#include "reduce/query/step_book.h"

typedef struct cutting {
    const rs_local_query *job;
    const rs_step_book *book;
    rs_step_grid *grid;
} cutting;

typedef void list_visitor(const cutting *self, uint32_t offset, const rs_step_list *list);

/* Those of each location of each rank that is asked about, if it has any. */
static void visit_lists(const cutting *self, list_visitor *visit)
{
    for (uint32_t offset = 0; offset < self->job->query->count; offset++) {
        rs_rank rank = rs_local_rank(self->job, offset);
        const rs_step_list *lists = &self->book->steps[rank.first_location];
        for (const rs_step_list *list = lists; list < lists + rank.location_count; list++)
            if (list->count > 0)
                visit(self, offset, list);
    }
}

/* How many steps come before both that time and that number. */
static size_t steps_before(const rs_step_list *list, rs_time time, uint32_t number)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (list->items[middle].time < time && list->items[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void widen_to_window(const cutting *self, uint32_t offset, const rs_step_list *list)
{
    rs_step_grid *grid = self->grid;
    rs_window window = self->job->query->window;
    size_t begin = steps_before(list, window.from, UINT32_MAX);
    size_t end = steps_before(list, window.to + 1, UINT32_MAX);
    if (begin >= end)
        return;
    uint32_t end_step = RS_MAX(grid->first + grid->count, list->items[end - 1].number + 1);
    grid->first = RS_MIN(grid->count ? grid->first : UINT32_MAX, list->items[begin].number);
    grid->count = end_step - grid->first;
}

/* Columns count from step 1, so panning changes no cell. */
static void lay_out_columns(rs_step_grid *grid, uint32_t most)
{
    uint32_t first = RS_MAX(grid->first, 1);
    uint32_t end = (uint32_t)RS_MIN((uint64_t)first + grid->count, INT32_MAX);
    first = RS_MIN(first, end - 1);
    grid->steps_a_column = (end - first - 1) / most;
    do {
        grid->steps_a_column++;
        grid->first = first - (first - 1) % grid->steps_a_column;
        grid->count = end - grid->first;
        grid->columns = (grid->count - 1) / grid->steps_a_column + 1;
    } while (grid->columns > RS_MAX(most, 2));
}

static rs_step_mark clipped(rs_step_mark step, rs_window window)
{
    step.lateness = RS_MIN(step.lateness, RS_MAX(step.time - window.from, 0));
    step.added = RS_MIN(step.added, step.lateness);
    return step;
}

static void fill_cells(const cutting *self, uint32_t offset, const rs_step_list *list)
{
    const rs_step_grid *grid = self->grid;
    size_t row = offset / rs_query_ranks_a_row(self->job->query);
    if (row >= self->job->query->rows)
        return;
    rs_sieve sieve = rs_sieve_of(self->job->shown, self->job->index, list->items->location);
    const rs_step_mark *end = list->items + steps_before(list, INT64_MAX, grid->first + grid->count);
    for (const rs_step_mark *step = list->items + steps_before(list, INT64_MAX, grid->first); step < end; step++) {
        rs_step_cell *cell = &grid->cells[row * grid->columns + (step->number - grid->first) / grid->steps_a_column];
        rs_step_mark mark = clipped(*step, self->job->query->window);
        if (!cell->latest.number || mark.lateness > cell->latest.lateness)
            cell->latest = mark;
        if (!cell->adding.number || mark.added > cell->adding.added)
            cell->adding = mark;
        /* A receive may complete at the very end of its call. */
        cell->passes = cell->passes || rs_sieve_keeps_moment(&sieve, step->time - (step->kind == RS_STEP_RECEIVE));
    }
    rs_sieve_release(&sieve);
}

/* The step that a send or a receive belongs to, or 0. A step has the time of the last of them in its call. */
static uint32_t step_at(const cutting *self, uint32_t location, rs_time time, rs_step_kind kind)
{
    if (location >= self->book->location_count || time < self->book->swept.from)
        return 0;
    const rs_step_list *list = &self->book->steps[location];
    for (size_t index = steps_before(list, time, UINT32_MAX); index < list->count; index++)
        if (list->items[index].kind == kind)
            return list->items[index].number;
    return 0;
}

static bool is_in_grid(const cutting *self, uint32_t location, uint32_t step)
{
    const rs_query *query = self->job->query;
    uint32_t position = rs_rank_set_position(query->ranks, self->job->index->locations[location].rank);
    return position - query->first < query->count && step - self->grid->first < self->grid->count;
}

/* One with both ends in the grid is listed by its sender. */
static void list_message(const cutting *self, rs_message message, rs_track_kind end)
{
    rs_step_message found = {message, step_at(self, message.sender, message.sent, RS_STEP_SEND),
                             step_at(self, message.receiver, message.received, RS_STEP_RECEIVE)};
    if (!found.sent_at || !found.received_at)
        return;
    bool sent_within = is_in_grid(self, message.sender, found.sent_at);
    if (end == RS_TRACK_SENT ? !sent_within : sent_within || !is_in_grid(self, message.receiver, found.received_at))
        return;
    rs_answer *answer = self->job->answer;
    answer->truncated = answer->step_messages.count == answer->query.limit;
    if (!answer->truncated)
        RS_ARRAY_PUSH(answer->step_messages, found);
}

static void list_track(const cutting *self, uint32_t location, rs_track_kind kind, rs_time first, rs_time last)
{
    rs_cursor cursor;
    rs_cursor_open(&cursor, rs_track_of(self->job->index, location, kind), first);
    for (const rs_message_row *row = rs_cursor_row(&cursor); row && row->time <= last && !self->job->answer->truncated;
         row = rs_cursor_next(&cursor)) {
        if (rs_local_shows_message(self->job, kind, location, row))
            list_message(self, rs_local_message(kind, location, row), kind);
    }
}

static void list_messages(const cutting *self, uint32_t offset, const rs_step_list *list)
{
    size_t begin = steps_before(list, INT64_MAX, self->grid->first);
    size_t end = steps_before(list, INT64_MAX, self->grid->first + self->grid->count);
    if (begin >= end)
        return;
    rs_time first = begin > 0 ? list->items[begin - 1].time : self->book->swept.from;
    list_track(self, list->items->location, RS_TRACK_SENT, first, list->items[end - 1].time);
    list_track(self, list->items->location, RS_TRACK_RECEIVED, first, list->items[end - 1].time);
}

bool rs_answer_steps(const rs_local_query *job, rs_error *error)
{
    const rs_query *query = job->query;
    rs_answer *answer = job->answer;
    const rs_step_book *book = rs_step_book_borrow(job, error);
    if (!book)
        return false;
    cutting self = {job, book, &answer->steps};
    answer->steps = (rs_step_grid){
        .swept = book->swept,
        .partial = book->swept.to < RS_MIN(query->window.to, rs_index_summary(job->index)->duration),
        .beat = book->beat,
        .first = query->step_count ? query->first_step : 0,
        .count = query->step_count,
    };
    if (query->step_count == 0)
        visit_lists(&self, widen_to_window);
    if (answer->steps.count > 0) {
        lay_out_columns(&answer->steps, query->columns);
        answer->steps.cells = RS_NEW(rs_step_cell, (size_t)query->rows * answer->steps.columns);
        visit_lists(&self, fill_cells);
    }
    if (query->limit > 0)
        visit_lists(&self, list_messages);
    if (answer->truncated)
        RS_ARRAY_RELEASE(answer->step_messages);
    rs_step_book_give_back(job);
    return true;
}
