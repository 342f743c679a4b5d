#include "reduce/patterns/loops.h"

#include <inttypes.h>
#include <string.h>

enum {
    LEAST_LOOP_PARTS = 50, /* a loop takes at least one part in so many of the work */
    CALLS_TEXT_BYTES = 80,
    PAIRS_TRIED = 12,
};

/* A finer marker is preferred if it is regular for this share of the time of the best. */
static const double FINER_SHARE = 0.75;
/* A rank whose loops cover this share of what another's cover is as good a witness. */
static const double GOOD_COVER = 0.8;
static const double LEAST_PAIR_COVER = 0.5;

static rs_window span_of(const rs_repeat *repeat)
{
    return (rs_window){repeat->from, repeat->marks.to};
}

static int compare_regularity(const void *left, const void *right)
{
    const rs_repeat *one = left;
    const rs_repeat *other = right;
    if (one->regular != other->regular)
        return RS_COMPARE(other->regular, one->regular);
    if (one->marks.from != other->marks.from)
        return RS_COMPARE(one->marks.from, other->marks.from);
    return one->region != other->region ? RS_COMPARE(one->region, other->region)
                                        : RS_COMPARE(other->previous, one->previous);
}

static int compare_starts(const void *left, const void *right)
{
    const rs_repeat *one = left;
    const rs_repeat *other = right;
    return one->from != other->from ? RS_COMPARE(one->from, other->from) : compare_regularity(one, other);
}

/* Neighbouring loops may share a marker, and so overlap by an iteration. */
static bool clash(const rs_repeat *one, const rs_repeat *other)
{
    rs_time shared = rs_window_overlap(span_of(one), other->from, other->marks.to);
    rs_time shorter = RS_MIN(one->marks.to - one->from, other->marks.to - other->from);
    return shared > shorter / 3;
}

static bool is_free(const rs_repeat *repeat, const rs_repeats *chosen)
{
    for (size_t index = 0; index < chosen->count; index++)
        if (clash(repeat, &chosen->items[index]))
            return false;
    return repeat->segments > 1;
}

static bool is_finer(const rs_repeat *one, const rs_repeat *other)
{
    /* An odd segment may be a marker too many, and so counts against it. */
    int order = RS_COMPARE(one->segments + 2 * other->bridged, other->segments + 2 * one->bridged);
    return order ? order > 0 : one->from < other->from;
}

/* Of the repeats that are about as regular as the one at `best` and in its place, the one with the most segments. */
static const rs_repeat *finest(const rs_repeats *repeats, size_t best, const rs_repeats *chosen)
{
    const rs_repeat *first = &repeats->items[best];
    const rs_repeat *found = first;
    for (const rs_repeat *other = first;
         other < repeats->items + repeats->count && (double)other->regular >= FINER_SHARE * (double)first->regular;
         other++)
        if (is_finer(other, found) && clash(other, first) && is_free(other, chosen))
            found = other;
    return found;
}

static char *append_call(char *text, const char *name, uint64_t times)
{
    char *longer = times > 1 ? rs_text_new("%s%s%" PRIu64 " %s", text, *text ? ", " : "", times, name)
                             : rs_text_new("%s%s%s", text, *text ? ", " : "", name);
    free(text);
    return longer;
}

/* Names the calls that most iterations make, in their order. */
static char *describe_calls(const rs_index *index, const rs_iterations *read)
{
    struct {
        uint32_t region;
        uint64_t times;
    } *calls = rs_allocate(read->regions.count, sizeof *calls);
    const rs_loop_region *sums;
    uint64_t region;
    for (size_t cursor = 0; (sums = rs_map_next(&read->regions, &cursor, &region));) {
        calls[sums->order].region = (uint32_t)region;
        calls[sums->order].times = (sums->calls + read->counted / 2) / read->counted;
    }
    char *text = rs_text_new("%s", "");
    for (size_t order = 0; order < read->regions.count; order++) {
        if (calls[order].times == 0)
            continue;
        const char *name = rs_index_region(index, calls[order].region).name;
        bool fits = !*text || strlen(text) + strlen(name) <= CALLS_TEXT_BYTES;
        text = fits ? append_call(text, name, calls[order].times) : append_call(text, "...", 1);
        if (!fits)
            break;
    }
    free(calls);
    return text;
}

/* Where the loop of that number may lie. */
static rs_window room_for(const rs_loops *loops, size_t loop)
{
    return (rs_window){loop > 0 ? loops->found.items[loop - 1].time.to : loops->window.from, loops->window.to};
}

static void add_loop(rs_loops *loops, rs_index *index, const rs_repeat *repeat)
{
    rs_iterations read;
    rs_iterations_open(&read, index, loops->location, repeat, room_for(loops, loops->found.count));
    rs_window whole = {INT64_MAX, INT64_MIN};
    for (rs_window time; rs_iterations_next(&read, &time);)
        whole = rs_window_hull(whole, time);
    if (read.count > 1 && whole.to - whole.from >= (loops->work.to - loops->work.from) / LEAST_LOOP_PARTS)
        RS_ARRAY_PUSH(loops->found, (rs_loop){whole, read.count, *repeat, describe_calls(index, &read)});
    rs_iterations_release(&read);
}

static double cover_of(const rs_loops *loops)
{
    rs_time covered = 0;
    for (size_t index = 0; index < loops->found.count; index++)
        covered += loops->found.items[index].time.to - loops->found.items[index].time.from;
    return (double)covered / (double)RS_MAX(loops->work.to - loops->work.from, 1);
}

static bool is_better(const rs_loops *one, const rs_loops *other)
{
    if (cover_of(other) < GOOD_COVER * cover_of(one))
        return true;
    return cover_of(one) >= GOOD_COVER * cover_of(other) && one->found.count < other->found.count;
}

/* Keeps the better of the two in `best`, and releases the other. */
static void keep_better(rs_loops *best, rs_loops *other)
{
    if (is_better(other, best)) {
        rs_loops_release(best);
        *best = *other;
    } else {
        rs_loops_release(other);
    }
}

static bool is_plain(const rs_loops *loops)
{
    return loops->found.count == 1 && cover_of(loops) >= GOOD_COVER;
}

/* Any call that comes twice may mark a loop of two iterations, so that is believed only of most of a run. */
static void try_pairs(rs_loops *loops, rs_index *index, const rs_repeats *repeats)
{
    size_t tried = 0;
    for (size_t number = 0; number < repeats->count && tried < PAIRS_TRIED && !is_plain(loops); number++) {
        if (repeats->items[number].segments > 1)
            continue;
        tried++;
        rs_loops pair = {loops->work, loops->window, loops->location};
        add_loop(&pair, index, &repeats->items[number]);
        if (cover_of(&pair) >= LEAST_PAIR_COVER)
            keep_better(loops, &pair);
        else
            rs_loops_release(&pair);
    }
}

static rs_loops find_on(rs_index *index, uint32_t location, rs_window work, rs_window window)
{
    rs_loops loops = {work, window, location};
    rs_repeats repeats = {0};
    rs_repeats_find(index, location, window, RS_MAX((work.to - work.from) / LEAST_LOOP_PARTS / 2, 1), &repeats);
    RS_ARRAY_SORT(repeats, compare_regularity);
    rs_repeats chosen = {0};
    for (size_t best = 0; best < repeats.count; best++)
        if (is_free(&repeats.items[best], &chosen))
            RS_ARRAY_PUSH(chosen, *finest(&repeats, best, &chosen));
    RS_ARRAY_SORT(chosen, compare_starts);
    for (size_t number = 0; number < chosen.count; number++)
        add_loop(&loops, index, &chosen.items[number]);
    try_pairs(&loops, index, &repeats);
    RS_ARRAY_RELEASE(chosen);
    RS_ARRAY_RELEASE(repeats);
    return loops;
}

static rs_window work_of(const rs_reduction *job)
{
    const rs_summary *summary = rs_index_summary(job->index);
    rs_window work = {RS_MAX(job->window.from, summary->init), job->window.to};
    if (summary->finalize >= 0)
        work.to = RS_MIN(work.to, summary->finalize);
    return work.from < work.to ? work : job->window;
}

rs_loops rs_loops_find(const rs_reduction *job)
{
    /* The middle comes first: the first rank is often a master, and the ends lie on a grid's edge. */
    static const double places[] = {0.5, 0.3, 0.85, 0.6, 0};
    rs_loops best = {work_of(job), job->window};
    for (size_t place = 0; place < RS_COUNT(places) && job->ranks->count > 0 && !is_plain(&best); place++) {
        uint32_t rank = rs_rank_set_at(job->ranks, (uint32_t)(places[place] * job->ranks->count));
        rs_loops loops = find_on(job->index, job->index->ranks[rank].first_location, best.work, best.window);
        keep_better(&best, &loops);
    }
    return best;
}

void rs_loops_release(rs_loops *loops)
{
    for (size_t index = 0; index < loops->found.count; index++)
        free(loops->found.items[index].calls);
    RS_ARRAY_RELEASE(loops->found);
}

void rs_loops_iterate(const rs_loops *loops, rs_index *index, size_t loop, rs_iterations *iterations)
{
    rs_iterations_open(iterations, index, loops->location, &loops->found.items[loop].repeat, room_for(loops, loop));
}
