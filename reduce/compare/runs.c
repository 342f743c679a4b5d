/* Measures the runs of a comparison. */
#include <math.h>
#include <stdio.h>

#include "reduce/compare/comparison.h"

rs_query rs_comparison_query(const rs_query *scope, rs_compared_part part)
{
    static const char *const modules[RS_COMPARED_PARTS] = {"efficiency", "profile", "waits", "threads"};
    static const char *const options[RS_COMPARED_PARTS] = {RS_WITHOUT_REPLAY, "rest=show\n", "", ""};
    rs_query query = *scope;
    query.kind = RS_QUERY_MODULE;
    query.limit = UINT32_MAX;
    snprintf(query.module, sizeof query.module, "%s", modules[part]);
    snprintf(query.option, sizeof query.option, "%s", options[part]);
    return query;
}

static void take_threads(rs_compared_run *run, const rs_table *teams)
{
    run->threads = run->ranks;
    run->openmp = NAN;
    if (teams->row_count == 0)
        return;
    run->threads = (uint64_t)rs_table_get(teams, 0, "threads").integer;
    run->openmp = rs_table_get(teams, 0, "efficiency").number;
    run->idle = rs_table_get(teams, 0, "idle_s").number - rs_table_get(teams, 0, "during_mpi_s").number;
}

void rs_comparison_take(rs_comparison *comparison, const char *name, const rs_summary *summary,
                        const rs_answer *const answers[RS_COMPARED_PARTS])
{
    static const char *const columns[RS_WAIT_KINDS] = {"late_sender_s", "late_receiver_s", "collective_s"};
    const rs_table *waits = &answers[RS_PART_WAITS]->table;
    rs_compared_run run = {.name = name,
                           .window = answers[RS_PART_WAITS]->query.window,
                           /* The filter may have left out some of the scope's ranks. */
                           .ranks = (uint32_t)waits->row_count,
                           .simulated = summary->facts.simulated,
                           .complete = rs_summary_complete(summary)};
    take_threads(&run, &answers[RS_PART_THREADS]->table);
    rs_table_gather(&run.efficiency, &answers[RS_PART_EFFICIENCY]->table, NULL);
    rs_table_gather(&run.profile, &answers[RS_PART_PROFILE]->table, NULL);
    for (size_t row = 0; row < waits->row_count; row++)
        for (rs_wait_kind kind = 0; kind < RS_WAIT_KINDS; kind++)
            run.waiting[kind] += rs_table_get(waits, row, columns[kind]).number;
    comparison->hides_threads |= summary->facts.unseen_threads > 0;
    RS_ARRAY_PUSH(comparison->runs, run);
}

bool rs_comparison_add(rs_comparison *comparison, const char *name, rs_source *source, const rs_query *scope,
                       rs_error *error)
{
    rs_answer *answers[RS_COMPARED_PARTS] = {0};
    bool measured = true;
    for (rs_compared_part part = 0; measured && part < RS_COMPARED_PARTS; part++) {
        rs_query query = rs_comparison_query(scope, part);
        answers[part] = rs_source_ask(source, &query, NULL, error);
        measured = answers[part] != NULL;
    }
    if (measured)
        rs_comparison_take(comparison, name, rs_source_summary(source), (const rs_answer *const *)answers);
    for (rs_compared_part part = 0; part < RS_COMPARED_PARTS; part++)
        rs_answer_destroy(&answers[part]);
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
