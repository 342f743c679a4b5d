#include "reduce/query/dataset.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "reduce/flow/run.h"

/* The data of all entries may take this part of the budget, and a running pipeline takes its own. */
enum { MOST_ENTRIES = 8, DATA_SHARE = 2 };

typedef struct entry {
    rs_dataset dataset; /* first, so that a dataset is its entry */
    const rs_flow_node *node;
    rs_window bounds;
    char filter[RS_FILTER_SIZE];
    size_t most_data;
    size_t borrowers;
    struct entry *older;
} entry;

struct rs_dataset_cache {
    pthread_mutex_t lock;
    entry *newest;
};

static void destroy_entry(entry *doomed)
{
    rs_flow_destroy(&doomed->dataset.flow);
    RS_ARRAY_RELEASE(doomed->dataset.data);
    free(doomed);
}

/* Drops the entries that nobody holds, from where there are too many or their data are. */
static void trim(rs_dataset_cache *cache, size_t most_entries, size_t most_data)
{
    size_t entries = 0;
    size_t data = 0;
    for (entry **link = &cache->newest; *link;) {
        entry *next = *link;
        data += next->dataset.data.count;
        if ((++entries > most_entries || data > most_data) && next->borrowers == 0) {
            *link = next->older;
            destroy_entry(next);
        } else {
            link = &next->older;
        }
    }
}

rs_dataset_cache *rs_dataset_cache_create(void)
{
    rs_dataset_cache *cache = RS_NEW(rs_dataset_cache, 1);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void rs_dataset_cache_destroy(rs_dataset_cache **cache)
{
    if (!*cache)
        return;
    trim(*cache, 0, 0);
    pthread_mutex_destroy(&(*cache)->lock);
    free(*cache);
    *cache = NULL;
}

static bool add_data(void *context, const rs_table *rows, rs_error *error)
{
    entry *self = context;
    rs_dataset *dataset = &self->dataset;
    rs_datum_columns columns = rs_datum_columns_of(rows);
    dataset->has_ranks = columns.rank != RS_NO_COLUMN;
    dataset->has_times = columns.time != RS_NO_COLUMN;
    for (size_t row = 0; row < rows->row_count; row++) {
        rs_datum datum;
        if (!rs_datum_read(&datum, rows, row, &columns))
            continue;
        RS_ARRAY_PUSH(dataset->data, datum);
        dataset->longest = RS_MAX(dataset->longest, datum.time.to - datum.time.from);
        dataset->least = fmin(dataset->least, datum.value);
        dataset->most = fmax(dataset->most, datum.value);
    }
    return dataset->data.count <= self->most_data ||
           rs_fail_at(error, self->node->section->place,
                      "[%s] has more than the %s rows that fit in memory. Bin and group them first, or raise --memory",
                      self->node->section->name, rs_label_count(self->most_data).text);
}

static int compare_data(const void *first, const void *second)
{
    const rs_datum *one = first;
    const rs_datum *other = second;
    return one->rank != other->rank ? RS_COMPARE(one->rank, other->rank) : RS_COMPARE(one->time.from, other->time.from);
}

static bool fill(entry *self, const rs_local_query *job, rs_error *error)
{
    const rs_metric *metric = &job->query->metric;
    rs_dataset *dataset = &self->dataset;
    dataset->flow = rs_flow_parse(metric->pipeline, error);
    self->node = dataset->flow ? rs_flow_output(dataset->flow, metric->name, error) : NULL;
    if (!self->node)
        return false;
    dataset->style = rs_node_metric(self->node);
    if (!dataset->style)
        return rs_fail_at(error, self->node->section->place, "[%s] is no [metric]", self->node->section->name);
    const rs_summary *summary = rs_index_summary(job->index);
    rs_rank_set all = rs_rank_set_all(summary->rank_count);
    rs_reduction run;
    if (!rs_local_reduction(&run, job, add_data, self, error))
        return false;
    run.ranks = &all;
    run.window = self->bounds.from < self->bounds.to ? self->bounds : (rs_window){0, summary->duration};
    bool filled = rs_flow_run(dataset->flow, self->node, &run, job->memory, error);
    rs_local_reduction_release(&run);
    RS_ARRAY_SORT(dataset->data, compare_data);
    return filled;
}

static bool answers(const entry *self, const rs_query *query)
{
    return self->bounds.from == query->bounds.from && self->bounds.to == query->bounds.to &&
           strcmp(self->node->heading.name, query->metric.name) == 0 && strcmp(self->filter, query->filter) == 0 &&
           rs_flow_text_equal(rs_flow_text_of(self->dataset.flow), query->metric.pipeline);
}

/* Borrows the entry that answers the query, and makes it the newest. Without one it takes `fresh`, which may be null.
 */
static entry *borrow(rs_dataset_cache *cache, const rs_query *query, entry *fresh)
{
    pthread_mutex_lock(&cache->lock);
    entry **link = &cache->newest;
    while (*link && !answers(*link, query))
        link = &(*link)->older;
    entry *found = *link ? *link : fresh;
    if (*link)
        *link = found->older;
    if (found) {
        trim(cache, MOST_ENTRIES - 1, found->most_data - found->dataset.data.count);
        found->borrowers++;
        found->older = cache->newest;
        cache->newest = found;
    }
    pthread_mutex_unlock(&cache->lock);
    return found;
}

/* The pipeline runs without the lock, so that it holds up no other metric and can be cancelled. */
const rs_dataset *rs_dataset_borrow(const rs_local_query *job, rs_error *error)
{
    const rs_query *query = job->query;
    entry *found = borrow(job->datasets, query, NULL);
    if (found)
        return &found->dataset;
    entry *fresh = RS_NEW(entry, 1);
    *fresh = (entry){.dataset = {.least = NAN, .most = NAN},
                     .bounds = query->bounds,
                     .most_data = job->memory / DATA_SHARE / sizeof(rs_datum)};
    memcpy(fresh->filter, query->filter, sizeof fresh->filter);
    found = fill(fresh, job, error) ? borrow(job->datasets, query, fresh) : NULL;
    if (found != fresh)
        destroy_entry(fresh);
    return found ? &found->dataset : NULL;
}

void rs_dataset_give_back(const rs_local_query *job, const rs_dataset *dataset)
{
    pthread_mutex_lock(&job->datasets->lock);
    ((entry *)dataset)->borrowers--;
    pthread_mutex_unlock(&job->datasets->lock);
}
