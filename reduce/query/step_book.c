#include "reduce/query/step_book.h"

#include <pthread.h>

#include "base/map.h"
#include "reduce/query/step_file.h"
#include "reduce/sweep/steps.h"

/* A trace is numbered whole if its sends, receives and collective calls take about a second to sweep, and fit in half
 * of the memory budget although each may be a step in a list that is half empty. */
enum { MOST_COMMUNICATIONS = 3 << 20, BYTES_A_COMMUNICATION = 4 * sizeof(rs_step_mark), SAMPLES_AN_EDGE = 256 };

/* A part is swept whenever the view moves to it, so it is smaller, unless each location would then have too few. */
enum { COMMUNICATIONS_A_PART = 1 << 19, FEWEST_A_LOCATION = 128 };

static const rs_track_kind COMMUNICATIONS[] = {RS_TRACK_SENT, RS_TRACK_RECEIVED, RS_TRACK_COLLECTIVES};

typedef RS_ARRAY(rs_time) instants;

struct rs_step_shelf {
    pthread_mutex_t lock;
    instants edges; /* a part runs from one to the next but one; empty until the first query */
    rs_step_book book;
};

rs_step_shelf *rs_step_shelf_create(void)
{
    rs_step_shelf *shelf = RS_NEW(rs_step_shelf, 1);
    pthread_mutex_init(&shelf->lock, NULL);
    return shelf;
}

static void release_book(rs_step_book *book)
{
    for (uint32_t location = 0; book->steps && location < book->location_count; location++)
        RS_ARRAY_RELEASE(book->steps[location]);
    free(book->steps);
    *book = (rs_step_book){0};
}

void rs_step_shelf_destroy(rs_step_shelf **shelf)
{
    if (!*shelf)
        return;
    release_book(&(*shelf)->book);
    RS_ARRAY_RELEASE((*shelf)->edges);
    pthread_mutex_destroy(&(*shelf)->lock);
    free(*shelf);
    *shelf = NULL;
}

/* The tracks of all locations' communications, numbered in a row. */
static size_t track_count(const rs_index *index)
{
    return rs_index_summary(index)->location_count * RS_COUNT(COMMUNICATIONS);
}

static rs_track track_at(rs_index *index, size_t number)
{
    return rs_track_of(index, (uint32_t)(number / RS_COUNT(COMMUNICATIONS)),
                       COMMUNICATIONS[number % RS_COUNT(COMMUNICATIONS)]);
}

static int compare_times(const void *one, const void *other)
{
    return RS_COMPARE(*(const rs_time *)one, *(const rs_time *)other);
}

/* The times of one communication from every `stride`, in order. Which one varies, or tracks of equal lengths would all
 * give the same. */
static instants sample_times(rs_index *index, uint64_t stride)
{
    instants times = {0};
    uint64_t before = 0;
    uint64_t next = 0;
    for (size_t number = 0; number < track_count(index); number++) {
        rs_track track = track_at(index, number);
        for (; next < before + track.rows; next = times.count * stride + rs_hash_mix(0, times.count) % stride) {
            rs_cursor cursor;
            rs_cursor_open_at(&cursor, track, next - before);
            const rs_time *time = rs_cursor_row(&cursor);
            RS_ARRAY_PUSH(times, time ? *time : 0);
        }
        before += track.rows;
    }
    RS_ARRAY_SORT(times, compare_times);
    return times;
}

/* A part that begins with a collective finds its members at the same step. */
static rs_time clean_cut(rs_index *index, rs_time from, rs_time latest)
{
    rs_cursor cursor;
    rs_cursor_open(&cursor, rs_track_of(index, 0, RS_TRACK_COLLECTIVES), from);
    const rs_time *time = rs_cursor_row(&cursor);
    return time && *time < latest ? *time : from;
}

static void cut_into_parts(const rs_local_query *job, instants *edges)
{
    uint64_t total = 0;
    for (size_t number = 0; number < track_count(job->index); number++)
        total += track_at(job->index, number).rows;
    uint64_t most = RS_MIN(job->memory / BYTES_A_COMMUNICATION, MOST_COMMUNICATIONS);
    RS_ARRAY_PUSH(*edges, 0);
    if (total > most) {
        uint64_t fewest = (uint64_t)FEWEST_A_LOCATION * rs_index_summary(job->index)->location_count;
        uint64_t in_part = RS_MIN(most, RS_MAX(fewest, COMMUNICATIONS_A_PART));
        instants times = sample_times(job->index, RS_MAX(in_part / 2 / SAMPLES_AN_EDGE, 1));
        for (size_t sample = SAMPLES_AN_EDGE; sample < times.count; sample += SAMPLES_AN_EDGE) {
            rs_time latest = times.items[RS_MIN(sample + SAMPLES_AN_EDGE / 2, times.count - 1)];
            RS_ARRAY_PUSH(*edges, clean_cut(job->index, times.items[sample], latest));
        }
        RS_ARRAY_RELEASE(times);
    }
    RS_ARRAY_PUSH(*edges, rs_index_summary(job->index)->duration);
}

static size_t part_count(const instants *edges)
{
    return RS_MAX(edges->count, 3) - 2;
}

static rs_window part_at(const instants *edges, size_t part)
{
    return (rs_window){edges->items[part], edges->items[RS_MIN(part + 2, edges->count - 1)]};
}

static rs_window part_for(const instants *edges, rs_time time)
{
    size_t part = 0;
    while (part + 1 < part_count(edges) && edges->items[part + 1] <= time)
        part++;
    return part_at(edges, part);
}

static bool keep_step(void *context, const rs_step *step, rs_error *error)
{
    rs_step_book *book = context;
    RS_ARRAY_PUSH(book->steps[step->location], (rs_step_mark){step->time, step->lateness, step->added,
                                                              (uint32_t)step->number, step->location, step->kind});
    return true;
}

/* Each gap counts by its length, so calls in quick succession do not hide the computing between them. Gaps that begin
 * before `start` are those of starting up. */
static rs_time beat_of(const rs_step_book *book, rs_time start)
{
    double sum = 0;
    double squares = 0;
    for (const rs_step_list *list = book->steps; list < book->steps + book->location_count; list++) {
        for (size_t index = 1; index < list->count; index++) {
            rs_time before = list->items[index - 1].time;
            double gap = before >= start ? (double)RS_MAX(list->items[index].time - before, 0) : 0;
            sum += gap;
            squares += gap * gap;
        }
    }
    return sum > 0 ? (rs_time)(squares / sum) : 0;
}

/* If it is not stored, the book is left ready to be swept. */
static bool read_book(rs_step_book *book, rs_index *index, rs_window part)
{
    uint32_t count = rs_index_summary(index)->location_count;
    release_book(book);
    *book = (rs_step_book){.swept = part, .location_count = count, .steps = RS_NEW(rs_step_list, count)};
    return rs_step_file_read(index, book);
}

static bool write_book(rs_step_book *book, const rs_local_query *job, rs_window part, rs_error *error)
{
    if (read_book(book, job->index, part))
        return true;
    rs_reduction run = {.index = job->index, .window = part, .threads = job->threads, .progress = job->progress};
    if (!rs_number_steps(&run, keep_step, book, error)) {
        release_book(book);
        return false;
    }
    book->beat = beat_of(book, rs_index_summary(job->index)->init);
    return true;
}

const rs_step_book *rs_step_book_borrow(const rs_local_query *job, rs_error *error)
{
    rs_step_shelf *shelf = job->steps;
    rs_step_book *book = &shelf->book;
    pthread_mutex_lock(&shelf->lock);
    if (shelf->edges.count == 0)
        cut_into_parts(job, &shelf->edges);
    rs_window part = part_for(&shelf->edges, job->query->window.from);
    if ((book->steps && book->swept.from == part.from && book->swept.to == part.to) ||
        write_book(book, job, part, error))
        return book;
    /* They may come from a damaged index. */
    shelf->edges.count = 0;
    pthread_mutex_unlock(&shelf->lock);
    return NULL;
}

void rs_step_book_give_back(const rs_local_query *job)
{
    pthread_mutex_unlock(&job->steps->lock);
}

static bool store_books(const rs_local_query *job, const instants *edges, rs_step_book *book, rs_error *error)
{
    rs_progress_stage(job->progress, "numbering logical steps", 1, part_count(edges));
    rs_step_file *file = rs_step_file_create(job->index, part_count(edges), error);
    bool stored = file != NULL;
    for (size_t part = 0; stored && part < part_count(edges); part++) {
        stored = write_book(book, job, part_at(edges, part), error) && rs_step_file_add(file, book, error);
        rs_progress_advance(job->progress, 1);
    }
    stored = stored && rs_index_sound(job->index, error) && rs_step_file_commit(file, error);
    rs_step_file_destroy(&file);
    return stored;
}

bool rs_step_books_store(const rs_local_query *job, rs_error *error)
{
    instants edges = {0};
    cut_into_parts(job, &edges);
    rs_step_book book = {0};
    size_t whole = 0;
    while (whole < part_count(&edges) && read_book(&book, job->index, part_at(&edges, whole)))
        whole++;
    bool stored = whole == part_count(&edges) || store_books(job, &edges, &book, error);
    release_book(&book);
    RS_ARRAY_RELEASE(edges);
    return stored;
}
