/* Measures the runs of a comparison. */
#include <stdio.h>

#include "reduce/compare/comparison.h"

static bool gather(rs_source *source, rs_query query, const char *module, const char *option, rs_table *table,
                   rs_error *error)
{
    query.kind = RS_QUERY_MODULE;
    snprintf(query.module, sizeof query.module, "%s", module);
    snprintf(query.option, sizeof query.option, "%s", option);
    return rs_source_stream(source, &query, rs_table_gather, table, error);
}

bool rs_comparison_add(rs_comparison *comparison, const char *name, rs_source *source, const rs_query *scope,
                       rs_error *error)
{
    static const char *const columns[RS_WAIT_KINDS] = {"late_sender_s", "late_receiver_s", "collective_s"};
    rs_compared_run run = {.name = name,
                           .window = scope->window,
                           .simulated = rs_source_summary(source)->facts.simulated,
                           .complete = rs_summary_complete(rs_source_summary(source))};
    rs_table waits = {0};
    bool measured = gather(source, *scope, "efficiency", "", &run.efficiency, error) &&
                    gather(source, *scope, "profile", "rest=show\n", &run.profile, error) &&
                    gather(source, *scope, "waits", "", &waits, error);
    /* The filter may have left out some of the scope's ranks. */
    run.ranks = (uint32_t)waits.row_count;
    for (size_t row = 0; row < waits.row_count; row++)
        for (rs_wait_kind kind = 0; kind < RS_WAIT_KINDS; kind++)
            run.waiting[kind] += rs_table_get(&waits, row, columns[kind]).number;
    rs_table_release(&waits);
    RS_ARRAY_PUSH(comparison->runs, run);
    return measured;
}

void rs_comparison_release(rs_comparison *comparison)
{
    for (size_t run = 0; run < comparison->runs.count; run++) {
        rs_table_release(&comparison->runs.items[run].efficiency);
        rs_table_release(&comparison->runs.items[run].profile);
    }
    for (size_t table = 0; table < RS_COMPARED_TABLES; table++)
        rs_table_release(&comparison->tables[table]);
    RS_ARRAY_RELEASE(comparison->runs);
    rs_arena_release(&comparison->headings);
}
