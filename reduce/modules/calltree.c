#include <math.h>
#include <string.h>

#include "base/map.h"
#include "reduce/calls.h"
#include "reduce/feed.h"
#include "reduce/grouping.h"

/* Every row spells its whole path, so a table without a limit would grow with the square of the depth. */
enum { DEEPEST_LEVEL = 256, RANKS_A_ROUND = 256 };

/* A call path. It comes after its parent in the tree's array. A root stands for a rank, or for all, and has no row. */
typedef struct node {
    rs_time_sum inclusive;
    rs_time_sum exclusive;
    rs_time_sum waiting;
    uint64_t calls;
    uint32_t parent; /* RS_NONE for a root */
    uint32_t region; /* a root's rank */
    uint32_t level;  /* 0 for a root */
} node;

typedef struct tree {
    RS_ARRAY(node) nodes;
    rs_map places; /* by parent and region, counted from 1 */
} tree;

static const rs_option options[] = {{"by", 0, "path|rank", "one tree of all ranks, or one for each"}, {0}};

static rs_plan plan(const char *option)
{
    return (rs_plan){RS_NEEDS(LOCATIONS), rs_grouping_of(option) == RS_BY_RANK ? RANKS_A_ROUND : 0};
}

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"path", RS_COLUMN_TEXT},      {"depth", RS_COLUMN_COUNT},      {"region", RS_COLUMN_TEXT},
        {"calls", RS_COLUMN_COUNT},    {"inclusive_s", RS_COLUMN_TIME}, {"exclusive_s", RS_COLUMN_TIME},
        {"waiting_s", RS_COLUMN_TIME},
    };
    rs_grouping_describe(rs_grouping_of(job->option), table);
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static uint32_t child_of(tree *self, uint32_t parent, uint32_t region)
{
    self->places.value_size = sizeof(uint32_t);
    uint32_t *place = rs_map_insert(&self->places, (uint64_t)parent << 32 | region);
    if (*place == 0) {
        uint32_t level = parent == RS_NONE ? 0 : self->nodes.items[parent].level + 1;
        RS_ARRAY_PUSH(self->nodes, (node){.parent = parent, .region = region, .level = level});
        *place = (uint32_t)self->nodes.count;
    }
    return *place - 1;
}

/* One location's way through the tree. Each open call is marked with its node. */
typedef struct walk {
    tree *tree;
    const rs_reduction *job;
    uint32_t root;
    rs_calls calls;
} walk;

static bool is_kept(const walk *self, const rs_visit_row *visit)
{
    return rs_filter_keeps_visit(self->job->filter, (uint32_t)visit->region, visit->interval.length);
}

static void enter_until(walk *self, rs_time time)
{
    for (rs_open_call *call; (call = rs_calls_enter(&self->calls, time));) {
        const rs_visit_row *visit = &call->visit;
        uint32_t caller = call == self->calls.stack ? self->root : call[-1].mark;
        const node *above = &self->tree->nodes.items[caller];
        bool calls_itself =
            above->level > 0 && above->region == visit->region && call[-1].visit.region == visit->region;
        bool too_deep = above->level == DEEPEST_LEVEL && !calls_itself;
        call->mark = calls_itself || too_deep ? caller : child_of(self->tree, caller, (uint32_t)visit->region);
        if (too_deep || !rs_reduction_holds(self->job, &visit->interval) || !is_kept(self, visit))
            continue;
        node *path = &self->tree->nodes.items[call->mark];
        path->calls += 1 + (uint64_t)visit->folded;
        if (!calls_itself)
            path->inclusive +=
                rs_window_overlap(self->job->window, visit->interval.start, rs_interval_end(&visit->interval));
    }
}

static void add_part(walk *self, const rs_interval_row *part, int64_t region, bool is_wait)
{
    rs_window window = self->job->window;
    rs_time start = RS_MAX(part->start, window.from);
    enter_until(self, start);
    const rs_open_call *call = rs_calls_find(&self->calls, start, (uint32_t)region);
    if (!call || !is_kept(self, &call->visit))
        return;
    node *path = &self->tree->nodes.items[call->mark];
    *(is_wait ? &path->waiting : &path->exclusive) += rs_window_overlap(window, start, rs_interval_end(part));
}

static void consume(void *state, const rs_reduction *job, const rs_batch *batch, rs_table *table)
{
    uint32_t rank = rs_grouping_key(rs_grouping_of(job->option), batch->rank, RS_REGION_UNNAMED);
    walk self = {state, job, child_of(state, RS_NONE, rank)};
    rs_calls_open(&self.calls, job->index, batch->location, job->window.from);
    rs_cursor states;
    rs_cursor waits;
    rs_cursor_open(&states, rs_track_of(job->index, batch->location, RS_TRACK_STATES), job->window.from);
    rs_cursor_open(&waits, rs_track_of(job->index, batch->location, RS_TRACK_WAITS), job->window.from);
    const rs_wait_row *wait = rs_cursor_row(&waits);
    for (const rs_state_row *stretch = rs_cursor_row(&states); stretch && stretch->interval.start < job->window.to;
         stretch = rs_cursor_next(&states)) {
        if (rs_progress_cancelled(job->progress))
            break;
        add_part(&self, &stretch->interval, stretch->region, false);
        rs_time end = RS_MIN(rs_interval_end(&stretch->interval), job->window.to);
        for (; wait && wait->interval.start < end; wait = rs_cursor_next(&waits))
            add_part(&self, &wait->interval, wait->region, true);
    }
    if (!rs_progress_cancelled(job->progress))
        enter_until(&self, job->window.to);
    rs_calls_release(&self.calls);
}

static void merge(void *state, const void *later)
{
    tree *self = state;
    const tree *other = later;
    uint32_t *places = RS_NEW(uint32_t, other->nodes.count);
    for (size_t index = 0; index < other->nodes.count; index++) {
        const node *more = &other->nodes.items[index];
        places[index] = child_of(self, more->parent == RS_NONE ? RS_NONE : places[more->parent], more->region);
        node *sums = &self->nodes.items[places[index]];
        sums->calls += more->calls;
        sums->inclusive += more->inclusive;
        sums->exclusive += more->exclusive;
        sums->waiting += more->waiting;
    }
    free(places);
}

/* A node's place among the rows. */
typedef struct branch {
    rs_time_sum weight; /* its inclusive time, or that of its callees if that is more, as under a filter */
    uint32_t node;
    uint32_t region;
    bool shown; /* it has calls, or a path through it has */
    uint32_t first_child;
    uint32_t next_sibling;
} branch;

static int compare_lightest_first(const void *left, const void *right)
{
    const branch *one = left;
    const branch *other = right;
    return one->weight != other->weight ? RS_COMPARE(one->weight, other->weight)
                                        : RS_COMPARE(other->region, one->region);
}

/* Adds each node's waiting to its callers', and links the nodes to be shown, the heaviest sibling first. */
static branch *arrange(tree *self)
{
    size_t count = self->nodes.count;
    branch *branches = RS_NEW(branch, count);
    for (size_t index = count; index-- > 0;) {
        const node *path = &self->nodes.items[index];
        branch *own = &branches[index];
        *own = (branch){RS_MAX(own->weight, path->inclusive),
                        (uint32_t)index,
                        path->region,
                        own->shown || path->calls,
                        RS_NONE,
                        RS_NONE};
        if (path->parent == RS_NONE)
            continue;
        self->nodes.items[path->parent].waiting += path->waiting;
        branches[path->parent].weight += own->weight;
        branches[path->parent].shown |= own->shown;
    }
    branch *sorted = memcpy(RS_NEW(branch, count), branches, count * sizeof *branches);
    qsort(sorted, count, sizeof *sorted, compare_lightest_first);
    for (const branch *next = sorted; next < sorted + count; next++) {
        uint32_t parent = self->nodes.items[next->node].parent;
        if (parent == RS_NONE || !next->shown)
            continue;
        branches[next->node].next_sibling = branches[parent].first_child;
        branches[parent].first_child = next->node;
    }
    free(sorted);
    return branches;
}

/* The next in reading order, or RS_NONE at the end of the root's tree. */
static uint32_t following(const tree *self, const branch *branches, uint32_t index)
{
    if (branches[index].first_child != RS_NONE)
        return branches[index].first_child;
    while (index != RS_NONE && branches[index].next_sibling == RS_NONE)
        index = self->nodes.items[index].parent;
    return index == RS_NONE ? RS_NONE : branches[index].next_sibling;
}

static void add_rows(const tree *self, const branch *branches, uint32_t root, const rs_reduction *job, rs_table *table)
{
    char *spelt[DEEPEST_LEVEL + 1] = {0};
    for (uint32_t index = root; (index = following(self, branches, index)) != RS_NONE;) {
        const node *path = &self->nodes.items[index];
        const char *name = rs_index_region(job->index, path->region).name;
        free(spelt[path->level]);
        spelt[path->level] =
            path->level > 1 ? rs_text_new("%s/%s", spelt[path->level - 1], name) : rs_text_new("%s", name);
        rs_value unknown = {.number = NAN};
        rs_value row[] = {
            {0},
            {.text = spelt[path->level]},
            {.integer = path->level - 1},
            {.text = name},
            {.integer = (int64_t)path->calls},
            path->calls ? rs_time_value(path->inclusive) : unknown,
            path->calls ? rs_time_value(path->exclusive) : unknown,
            rs_time_value(path->waiting),
        };
        rs_grouping_add_row(rs_grouping_of(job->option), job->index, self->nodes.items[root].region, row, table);
    }
    for (size_t level = 0; level < RS_COUNT(spelt); level++)
        free(spelt[level]);
}

static void finish(void *state, const rs_reduction *job, rs_table *table)
{
    tree *self = state;
    branch *branches = arrange(self);
    for (uint32_t index = 0; index < self->nodes.count; index++)
        if (self->nodes.items[index].parent == RS_NONE)
            add_rows(self, branches, index, job, table);
    free(branches);
}

static void release(void *state)
{
    tree *self = state;
    RS_ARRAY_RELEASE(self->nodes);
    rs_map_release(&self->places);
}

const rs_module rs_module_calltree = {
    .name = "calltree",
    .help = "calls, time and waiting for each call path, as a tree",
    .options = options,
    .plan = plan,
    .state_size = sizeof(tree),
    .describe = describe,
    .consume = consume,
    .merge = merge,
    .finish = finish,
    .release = release,
};
