#include "reduce/query/query.h"

#include <string.h>

bool rs_query_equal(const rs_query *one, const rs_query *other)
{
    return one->kind == other->kind && one->window.from == other->window.from && one->window.to == other->window.to &&
           one->ranks == other->ranks && one->first == other->first && one->count == other->count &&
           one->location == other->location && one->rows == other->rows && one->columns == other->columns &&
           one->limit == other->limit && one->shortest == other->shortest && strcmp(one->module, other->module) == 0 &&
           strcmp(one->option, other->option) == 0;
}

void rs_answer_destroy(rs_answer **answer)
{
    rs_answer *doomed = *answer;
    if (!doomed)
        return;
    free(doomed->cells);
    RS_ARRAY_RELEASE(doomed->spans);
    RS_ARRAY_RELEASE(doomed->messages);
    rs_table_release(&doomed->table);
    free(doomed);
    *answer = NULL;
}
