#include "audio/feed.h"

#include <math.h>

#include "audio/culprits.h"
#include "audio/hang.h"
#include "reduce/query/asker.h"

enum { GRID_ROWS = RS_SUSPECT_GROUPS, WIDEST_COLUMN_BITS = 50 };

/* A grid costs at least a page of each rank, so a file is made from few long ones. Playing starts sooner with short. */
enum { LIVE_COLUMNS = 256, FILE_COLUMNS = 1024 };

/* The outliers are the worst of the whole trace, as a habit shows only there. */
enum { OUTLIER_LIMIT = 1024, OUTLIER_COLUMNS = 1 << 20 };

/* A column lasts from half of this to all of it, which bounds how far a cue is from its event. */
static const double COLUMN_S = 0.01;

/* Seconds of playing from the playhead, the most urgent first. No grid is short enough to fit between two of them. */
static const double NEEDED_S[] = {0, RS_TREND_REACH_S, -RS_TREND_REACH_S, 3 * RS_TREND_REACH_S};

_Static_assert(RS_COUNT(NEEDED_S) < RS_EXCERPT_GRID_LIMIT, "a slot must be spare");

typedef struct slot {
    rs_window window;
    uint64_t last_needed; /* in readings; 0 if never */
} slot;

struct rs_feed {
    rs_asker *asker;
    rs_query query; /* but for the window */
    rs_rank_set all_ranks;
    rs_excerpt whole_run;
    rs_query marker_query;
    rs_query outlier_query;
    rs_query hang_query;
    const rs_source *source;
    uint64_t hang_serial; /* of the answer that `hang` was read from */
    rs_cue hang;
    bool growing;
    slot slots[RS_EXCERPT_GRID_LIMIT];
    uint64_t readings;
};

rs_feed *rs_feed_create(rs_source *source, const rs_rank_set *ranks, bool blocking)
{
    rs_feed *feed = RS_NEW(rs_feed, 1);
    feed->asker = rs_asker_create(&(rs_asker_parameters){.source = source, .blocking = blocking});
    feed->query = (rs_query){
        .kind = RS_QUERY_GRID,
        .ranks = ranks,
        .count = ranks->count,
        .rows = rs_query_rows(ranks->count, GRID_ROWS),
        .columns = blocking ? FILE_COLUMNS : LIVE_COLUMNS,
    };
    feed->marker_query = (rs_query){.kind = RS_QUERY_MARKERS, .ranks = ranks, .columns = feed->query.columns};
    feed->outlier_query = (rs_query){
        .kind = RS_QUERY_ABNORMAL,
        .window = {0, rs_source_summary(source)->duration + 1},
        .ranks = ranks,
        .count = ranks->count,
        .rows = 1,
        .columns = OUTLIER_COLUMNS,
        .limit = OUTLIER_LIMIT,
        .folds_habits = true,
    };
    feed->hang_query = rs_hang_query(source, ranks);
    feed->all_ranks = rs_rank_set_all(rs_source_summary(source)->rank_count);
    feed->source = source;
    feed->hang_serial = UINT64_MAX;
    return feed;
}

void rs_feed_destroy(rs_feed **feed)
{
    if (!*feed)
        return;
    rs_asker_destroy(&(*feed)->asker);
    free(*feed);
    *feed = NULL;
}

void rs_feed_set_filter(rs_feed *feed, const char *filter)
{
    snprintf(feed->query.filter, sizeof feed->query.filter, "%s", filter);
    snprintf(feed->outlier_query.filter, sizeof feed->outlier_query.filter, "%s", filter);
}

const char *rs_feed_filter(const rs_feed *feed)
{
    return feed->query.filter;
}

void rs_feed_set_growing(rs_feed *feed, bool growing)
{
    feed->growing = growing;
}

bool rs_feed_settled(const rs_feed *feed)
{
    return rs_asker_settled(feed->asker);
}

/* Powers of two, so that the same grids serve both directions and nearby speeds. */
static rs_time grid_length(const rs_feed *feed, double speed)
{
    int bits = ilogb(fabs(speed) * COLUMN_S * (double)RS_SECOND);
    return (rs_time)feed->query.columns << RS_CLAMP(bits, 0, WIDEST_COLUMN_BITS);
}

static void need(rs_feed *feed, double time, rs_time length)
{
    rs_time start = (rs_time)floor(time / (double)length) * length;
    slot *chosen = feed->slots;
    for (slot *candidate = feed->slots; candidate < feed->slots + RS_COUNT(feed->slots); candidate++) {
        if (candidate->window.from == start && candidate->window.to == start + length) {
            chosen = candidate;
            break;
        }
        if (candidate->last_needed < chosen->last_needed)
            chosen = candidate;
    }
    *chosen = (slot){.window = {start, start + length}, .last_needed = feed->readings};
}

/* A grid of another speed stands in, behind those of the right one. */
static void insert(rs_excerpt *excerpt, const rs_answer *grid, rs_time length)
{
    size_t index = excerpt->count++;
    if (grid->query.window.to - grid->query.window.from == length)
        for (; index > 0; index--)
            excerpt->grids[index] = excerpt->grids[index - 1];
    excerpt->grids[index] = grid;
}

static void read_other_ranks(rs_feed *feed, rs_time length, rs_excerpt *excerpt)
{
    rs_query query = feed->query;
    query.ranks = &feed->all_ranks;
    query.count = feed->all_ranks.count;
    query.rows = rs_query_rows(query.count, GRID_ROWS);
    feed->whole_run = (rs_excerpt){0};
    for (uint32_t index = 0; index < RS_COUNT(feed->slots) && feed->slots[index].last_needed; index++) {
        query.window = feed->slots[index].window;
        const rs_answer *grid = rs_asker_get(feed->asker, "sound's culprits", index, &query);
        if (grid)
            insert(&feed->whole_run, grid, length);
    }
    excerpt->whole_run = &feed->whole_run;
}

static void read_whole_run(rs_feed *feed, rs_excerpt *excerpt)
{
    excerpt->oddities = rs_asker_get(feed->asker, "sound's outliers", 0, &feed->outlier_query);
    if (feed->growing)
        return;
    const rs_answer *blocked = rs_asker_get(feed->asker, "sound's hang", 0, &feed->hang_query);
    if (blocked && blocked->serial != feed->hang_serial) {
        feed->hang_serial = blocked->serial;
        feed->hang = rs_hang_cue(feed->source, blocked);
    }
    excerpt->hang = feed->hang;
}

bool rs_feed_read(rs_feed *feed, const rs_passage *passage, rs_excerpt *excerpt, rs_error *error)
{
    rs_time length = grid_length(feed, passage->speed);
    feed->readings++;
    for (size_t index = 0; index < RS_COUNT(NEEDED_S); index++) {
        double time = passage->to + NEEDED_S[index] * passage->speed * (double)RS_SECOND;
        if (passage->looping)
            time = rs_loop_wrap(passage->window, time);
        need(feed, RS_CLAMP(time, (double)passage->window.from, (double)passage->window.to), length);
    }

    *excerpt = (rs_excerpt){
        .source = feed->source,
        .ranks = feed->query.ranks,
        .growing = feed->growing,
    };
    rs_asker_begin_frame(feed->asker);
    for (uint32_t index = 0; index < RS_COUNT(feed->slots) && feed->slots[index].last_needed; index++) {
        feed->query.window = feed->marker_query.window = feed->slots[index].window;
        const rs_answer *grid = rs_asker_get(feed->asker, "sound", index, &feed->query);
        if (grid)
            insert(excerpt, grid, length);
        const rs_answer *markers = rs_asker_get(feed->asker, "sound's markers", index, &feed->marker_query);
        if (markers)
            excerpt->marker_lists[excerpt->marker_list_count++] = markers;
    }
    if (feed->query.count < feed->all_ranks.count)
        read_other_ranks(feed, length, excerpt);
    read_whole_run(feed, excerpt);
    const rs_error *failure = rs_asker_error(feed->asker);
    if (failure)
        *error = *failure;
    return !failure;
}
