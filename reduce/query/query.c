#include "reduce/query/query.h"

#include <string.h>

enum { PLENTY_OF_ROWS = 160 };

bool rs_query_equal(const rs_query *one, const rs_query *other)
{
    return one->kind == other->kind && one->window.from == other->window.from && one->window.to == other->window.to &&
           one->ranks == other->ranks && one->first == other->first && one->count == other->count &&
           one->location == other->location && one->omits == other->omits && one->rows == other->rows &&
           one->ranks_a_row == other->ranks_a_row && one->columns == other->columns && one->limit == other->limit &&
           one->first_step == other->first_step && one->step_count == other->step_count &&
           one->shortest == other->shortest && one->exact == other->exact && one->folds_habits == other->folds_habits &&
           strcmp(one->module, other->module) == 0 && strcmp(one->option, other->option) == 0 &&
           strcmp(one->filter, other->filter) == 0 && strcmp(one->highlight, other->highlight) == 0 &&
           rs_flow_text_equal(one->pipeline, other->pipeline) && strcmp(one->output, other->output) == 0 &&
           rs_metric_equal(&one->metric, &other->metric) && one->placing == other->placing &&
           one->bounds.from == other->bounds.from && one->bounds.to == other->bounds.to &&
           rs_subject_equal(&one->subject, &other->subject) && rs_sought_equal(&one->sought, &other->sought) &&
           strcmp(one->dyes, other->dyes) == 0 && one->dye_tag == other->dye_tag && one->backward == other->backward &&
           one->place == other->place;
}

void rs_query_align_rows(rs_query *query, uint32_t wanted)
{
    uint32_t width = 1;
    while ((uint64_t)width * RS_MAX(wanted, 1) < query->count)
        width *= 2;
    /* The index sums ranks in powers of four, so a row of two such bands costs double. */
    bool is_power_of_four = rs_bit_width(width) % 2 == 1;
    if (width > 2 && !is_power_of_four && query->count / (2 * width) >= PLENTY_OF_ROWS)
        width *= 2;
    uint32_t end = (query->first + query->count + width - 1) / width * width;
    query->first -= query->first % width;
    query->count = RS_MIN(end, query->ranks->count) - query->first;
    query->rows = (end - query->first) / width;
    query->ranks_a_row = width;
}

void rs_answer_destroy(rs_answer **answer)
{
    rs_answer *doomed = *answer;
    if (!doomed)
        return;
    free(doomed->cells);
    free(doomed->highlights);
    RS_ARRAY_RELEASE(doomed->dyed);
    free(doomed->values);
    free(doomed->result);
    RS_ARRAY_RELEASE(doomed->spans);
    RS_ARRAY_RELEASE(doomed->messages);
    RS_ARRAY_RELEASE(doomed->strays);
    RS_ARRAY_RELEASE(doomed->bundles);
    RS_ARRAY_RELEASE(doomed->stubs);
    RS_ARRAY_RELEASE(doomed->oddities);
    rs_floor_plan_release(&doomed->plan);
    RS_ARRAY_RELEASE(doomed->collectives);
    RS_ARRAY_RELEASE(doomed->markers);
    free(doomed->steps.cells);
    RS_ARRAY_RELEASE(doomed->step_messages);
    rs_table_release(&doomed->table);
    rs_rank_set_release(&doomed->chosen);
    free(doomed);
    *answer = NULL;
}
