#include "reduce/patterns/suspects.h"

enum { DEFAULT_LIMIT = 100 };

static const rs_option options[] = {{"limit", 0, "N", "at most this many rows; 100 by default"}, {0}};

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"rank", RS_COLUMN_ID},         {"thread", RS_COLUMN_ID},       {"region", RS_COLUMN_TEXT},
        {"start_s", RS_COLUMN_INSTANT}, {"duration_s", RS_COLUMN_TIME}, {"typical_s", RS_COLUMN_TIME},
        {"excess_s", RS_COLUMN_TIME},   {"visits", RS_COLUMN_COUNT},    {"part", RS_COLUMN_TEXT},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

/* Says which part of its visit the stretch is, by the calls around it. Release with free(). */
static char *describe_part(rs_index *index, const rs_suspect *outlier)
{
    const rs_stretch *stretch = &outlier->stretch;
    rs_stretch_place place = rs_stretch_locate(stretch, index, outlier->location);
    bool follows = place.follows_call && stretch->previous != RS_NONE;
    bool precedes = place.precedes_call && stretch->next != RS_NONE;
    const char *previous = follows ? rs_index_region(index, stretch->previous).name : "";
    const char *next = precedes ? rs_index_region(index, stretch->next).name : "";
    if (follows && precedes)
        return rs_text_new("between %s and %s", previous, next);
    return rs_text_new("%s%s%s", follows ? "after " : precedes ? "before " : "", previous, next);
}

static void add_row(rs_index *index, const rs_suspect *outlier, rs_table *table)
{
    uint32_t rank = index->locations[outlier->location].rank;
    char *part = describe_part(index, outlier);
    rs_table_add_row(table, (rs_value[]){
                                {.integer = rank},
                                {.integer = outlier->location - index->ranks[rank].first_location},
                                {.text = rs_index_region(index, outlier->stretch.region).name},
                                {.number = rs_seconds(outlier->stretch.start)},
                                {.number = rs_seconds(outlier->stretch.length)},
                                {.number = rs_seconds(outlier->typical)},
                                {.number = rs_seconds(rs_suspect_excess(outlier))},
                                {.integer = (int64_t)outlier->visits},
                                {.text = part},
                            });
    free(part);
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    rs_suspects outliers = {0};
    bool done = rs_outliers_find(job, rs_option_count(job->option, "limit", DEFAULT_LIMIT), &outliers, error);
    for (size_t index = 0; done && index < outliers.count; index++)
        add_row(job->index, &outliers.items[index], table);
    RS_ARRAY_RELEASE(outliers);
    return done;
}

const rs_module rs_module_outliers = {
    .name = "outliers",
    .help = "single visits that took far longer than their like, waiting aside; the most abnormal first",
    .options = options,
    .if_empty = "no visit stands out.",
    .describe = describe,
    .run = run,
};
