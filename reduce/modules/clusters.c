#include <math.h>

#include "base/text.h"
#include "reduce/patterns/behaviour.h"
#include "reduce/patterns/loops.h"

/* The gap that parts two clusters, as a share of a rank's time. The second part allows for the jitter of single
 * iterations, and falls with the root of their number. */
static const double LEAST_GAP = 0.03;
static const double JITTER_GAP = 0.07;

enum { NAMED_TRAITS = 3 };

/* What a cluster does more of says more than what it does less of in return, and so is named first. */
static const float LESS_WEIGHT = 0.75F;

typedef struct clustering {
    const rs_reduction *job;
    rs_behaviour behaviour;
    float least_gap;
    rs_groups groups;
    uint8_t *group_of; /* for each chosen rank */
} clustering;

static const rs_option options[] = {{"by", 0, "cluster|rank", "one row a cluster, or one a rank"}, {0}};

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column of_ranks[] = {
        {"rank", RS_COLUMN_ID}, {"cluster", RS_COLUMN_ID}, {"distance", RS_COLUMN_SHARE}};
    static const rs_column of_clusters[] = {
        {"cluster", RS_COLUMN_ID},        {"size", RS_COLUMN_COUNT},  {"ranks", RS_COLUMN_RANKS},
        {"representative", RS_COLUMN_ID}, {"traits", RS_COLUMN_TEXT},
    };
    if (rs_option_is(job->option, "by", "rank"))
        rs_table_add_columns(table, of_ranks, RS_COUNT(of_ranks));
    else
        rs_table_add_columns(table, of_clusters, RS_COUNT(of_clusters));
}

static const char *feature_name(const clustering *self, size_t feature)
{
    static const char *const names[] = {
        [RS_FEATURE_WAITING] = "waiting", [RS_FEATURE_MESSAGES] = "messages", [RS_FEATURE_BYTES] = "sent"};
    if (feature < RS_FEATURE_FIRST_REGION)
        return names[feature];
    return rs_index_region(self->job->index, self->behaviour.regions[feature - RS_FEATURE_FIRST_REGION]).name;
}

static rs_label feature_amount(const clustering *self, const rs_point *point, size_t feature)
{
    double amount = RS_MIN(point->features[feature] * self->behaviour.units[feature] + 0.5, (double)RS_TIME_LIMIT);
    if (feature == RS_FEATURE_MESSAGES)
        return rs_label_count((uint64_t)amount);
    return feature == RS_FEATURE_BYTES ? rs_label_bytes((uint64_t)amount) : rs_label_time((rs_time)amount);
}

/* The largest cluster is told by where its time goes, and each other by how it differs from that one. */
static char *describe_traits(const clustering *self, uint32_t number)
{
    const rs_point *usual = &self->groups.items[0].centre;
    const rs_point *centre = &self->groups.items[number].centre;
    rs_point weights = *centre;
    for (size_t feature = 0; number > 0 && feature < RS_FEATURE_LIMIT; feature++) {
        float more = centre->features[feature] - usual->features[feature];
        weights.features[feature] = more > 0 ? more : -more * LESS_WEIGHT;
    }
    if (number == 0)
        weights.features[RS_FEATURE_MESSAGES] = weights.features[RS_FEATURE_BYTES] = 0;

    char *text = rs_text_new("%s", "");
    for (int named = 0; named < NAMED_TRAITS; named++) {
        size_t top = RS_FEATURE_LIMIT - 1;
        for (size_t feature = top; feature-- > 0;)
            top = weights.features[feature] > weights.features[top] ? feature : top;
        if (weights.features[top] <= (named > 0 ? self->least_gap : 0))
            break;
        weights.features[top] = 0;
        char *longer = rs_text_new("%s%s%s %s%s%s", text, named > 0 ? "; " : "", feature_name(self, top),
                                   feature_amount(self, centre, top).text, number > 0 ? ", against " : "",
                                   number > 0 ? feature_amount(self, usual, top).text : "");
        free(text);
        text = longer;
    }
    return text;
}

static void add_cluster(const clustering *self, uint32_t number, rs_table *table)
{
    const rs_rank_set *ranks = self->job->ranks;
    RS_ARRAY(uint32_t) members = {0};
    for (uint32_t position = 0; position < ranks->count; position++)
        if (self->group_of[position] == number)
            RS_ARRAY_PUSH(members, rs_rank_set_at(ranks, position));
    char *traits = describe_traits(self, number);
    rs_table_add_row(table, (rs_value[]){
                                {.integer = number},
                                {.integer = (int64_t)members.count},
                                {.ranks = &(rs_rank_list){members.count, members.items}},
                                {.integer = rs_rank_set_at(ranks, self->groups.items[number].representative)},
                                {.text = *traits ? traits : "no events"},
                            });
    free(traits);
    RS_ARRAY_RELEASE(members);
}

static void add_rank(const clustering *self, uint32_t position, rs_table *table)
{
    const rs_group *group = &self->groups.items[self->group_of[position]];
    rs_table_add_row(table, (rs_value[]){
                                {.integer = rs_rank_set_at(self->job->ranks, position)},
                                {.integer = self->group_of[position]},
                                {.number = rs_point_distance(&self->behaviour.points[position], &group->centre)},
                            });
}

static float least_gap_of(const rs_loops *loops)
{
    uint64_t iterations = 0;
    for (size_t loop = 0; loop < loops->found.count; loop++)
        iterations += loops->found.items[loop].iterations;
    return (float)(LEAST_GAP + JITTER_GAP / sqrt((double)RS_MAX(iterations, 1)));
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    uint32_t count = job->ranks->count;
    rs_loops loops = rs_loops_find(job);
    clustering self = {job, .least_gap = least_gap_of(&loops), .group_of = RS_NEW(uint8_t, count)};
    /* The time in MPI_Init tells only when a rank was launched, and can be most of a short run. */
    rs_reduction work = *job;
    work.window = loops.work;
    rs_loops_release(&loops);
    bool done = rs_behaviour_measure(&work, &self.behaviour, error);
    if (done && count > 0) {
        self.groups = rs_groups_find(self.behaviour.points, count, self.least_gap, self.group_of);
        bool by_rank = rs_option_is(job->option, "by", "rank");
        for (uint32_t row = 0; row < (by_rank ? count : self.groups.count); row++)
            (by_rank ? add_rank : add_cluster)(&self, row, table);
    }
    free(self.behaviour.points);
    free(self.group_of);
    return done;
}

const rs_module rs_module_clusters = {
    .name = "clusters",
    .help = "groups of ranks that behave alike, and what sets each apart",
    .options = options,
    .describe = describe,
    .run = run,
};
