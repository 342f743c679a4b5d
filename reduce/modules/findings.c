#include <math.h>

#include "reduce/findings/diagnosis.h"

static void describe(const rs_reduction *job, rs_table *table)
{
    static const rs_column columns[] = {
        {"kind", RS_COLUMN_TEXT},      {"ranks", RS_COLUMN_RANKS},         {"region", RS_COLUMN_TEXT},
        {"from_s", RS_COLUMN_INSTANT}, {"to_s", RS_COLUMN_INSTANT},        {"cost_s", RS_COLUMN_TIME},
        {"share", RS_COLUMN_SHARE},    {"title", RS_COLUMN_TEXT},          {"text", RS_COLUMN_TEXT},
        {"advice", RS_COLUMN_TEXT},    {"show_from_s", RS_COLUMN_INSTANT}, {"show_to_s", RS_COLUMN_INSTANT},
        {"gain_s", RS_COLUMN_TIME},    {"gain", RS_COLUMN_SHARE},          {"prediction", RS_COLUMN_TEXT},
    };
    rs_table_add_columns(table, columns, RS_COUNT(columns));
}

static bool run(const rs_reduction *job, rs_table *table, rs_error *error)
{
    rs_diagnosis diagnosis;
    bool done = rs_diagnose(&diagnosis, job, error);
    for (size_t index = 0; done && index < diagnosis.findings.count; index++) {
        const rs_finding *finding = &diagnosis.findings.items[index];
        const char *region = finding->region == RS_NONE ? "" : rs_index_region(job->index, finding->region).name;
        rs_table_add_row(table, (rs_value[]){
                                    {.text = rs_finding_kind_name(finding->kind)},
                                    {.ranks = &finding->ranks},
                                    {.text = region},
                                    rs_time_value(finding->time.from),
                                    rs_time_value(finding->time.to),
                                    {.number = round(finding->cost) / RS_SECOND},
                                    {.number = finding->cost / diagnosis.rank_time},
                                    {.text = finding->title},
                                    {.text = finding->text},
                                    {.text = finding->advice},
                                    rs_time_value(finding->show.from),
                                    rs_time_value(finding->show.to),
                                    {.number = finding->gain / RS_SECOND},
                                    {.number = finding->gain / (double)(job->window.to - job->window.from)},
                                    {.text = finding->prediction},
                                });
    }
    rs_diagnosis_release(&diagnosis);
    return done;
}

const rs_module rs_module_findings = {
    .name = "findings",
    .help = "what `report` finds wrong, the costliest first",
    .filters = RS_FILTER_RANKS,
    .if_empty = "nothing costs enough to be a finding.",
    .misses = RS_LACKS_FOR_WAITS,
    .describe = describe,
    .run = run,
};
