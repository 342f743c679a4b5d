/* A grid of logical steps: one field after another, each as it differs from that of the cell above. */
#include "reduce/remote/payloads.h"

typedef enum field { NUMBER, KIND, LOCATION, TIME, LATENESS, ADDED, FIELDS } field;

static void code_field(rs_codec *codec, field chosen, rs_step_mark *mark, const rs_step_mark *above)
{
    if (chosen == NUMBER) {
        mark->number = above->number + (uint32_t)rs_code_signed(codec, (int32_t)(mark->number - above->number));
    } else if (chosen == KIND) {
        RS_CODE_UP_TO(codec, mark->kind, RS_STEP_COLLECTIVE);
    } else if (chosen == LOCATION) {
        mark->location = above->location + (uint32_t)rs_code_signed(codec, (int32_t)(mark->location - above->location));
        rs_codec_require(codec, mark->location < codec->trace->location_count);
    } else if (chosen == TIME) {
        codec->last_instant = above->time;
        RS_CODE_INSTANT(codec, mark->time);
    } else if (chosen == LATENESS) {
        RS_CODE_LENGTH(codec, mark->lateness);
    } else {
        RS_CODE_LENGTH(codec, mark->added);
    }
}

static bool is_same_mark(const rs_step_mark *one, const rs_step_mark *other)
{
    return one->number == other->number && one->kind == other->kind && one->location == other->location &&
           one->time == other->time && one->lateness == other->lateness && one->added == other->added;
}

static void code_cells(rs_codec *codec, rs_step_cell *cells, size_t count, size_t columns)
{
    bool *has_one_mark = RS_NEW(bool, count);
    for (size_t index = 0; index < count; index++) {
        RS_CODE_FLAG(codec, cells[index].passes);
        has_one_mark[index] = rs_code_up_to(codec, is_same_mark(&cells[index].latest, &cells[index].adding), 1);
    }
    for (field chosen = 0; chosen < FIELDS; chosen++)
        for (size_t index = 0; index < count && !codec->failed; index++)
            code_field(codec, chosen, &cells[index].latest,
                       index < columns ? &(rs_step_mark){0} : &cells[index - columns].latest);
    for (field chosen = 0; chosen < FIELDS; chosen++)
        for (size_t index = 0; index < count && !codec->failed; index++)
            if (!has_one_mark[index])
                code_field(codec, chosen, &cells[index].adding, &cells[index].latest);
    for (size_t index = 0; index < count; index++)
        cells[index].adding = has_one_mark[index] ? cells[index].latest : cells[index].adding;
    free(has_one_mark);
}

void rs_code_steps(rs_codec *codec, rs_step_grid *steps, const rs_query *query)
{
    RS_CODE_WINDOW(codec, steps->swept);
    RS_CODE_FLAG(codec, steps->partial);
    RS_CODE_LENGTH(codec, steps->beat);
    RS_CODE(codec, steps->first);
    RS_CODE(codec, steps->count);
    RS_CODE(codec, steps->steps_a_column);
    /* Columns count from step 1, so steps that are asked for in one may straddle two. */
    RS_CODE_UP_TO(codec, steps->columns, RS_MAX(query->columns, 2));
    if (steps->count == 0 || !rs_codec_require(codec, (uint64_t)steps->steps_a_column * steps->columns >= steps->count))
        return;
    size_t count = (size_t)query->rows * steps->columns;
    if (codec->reads)
        steps->cells = RS_NEW(rs_step_cell, count);
    code_cells(codec, steps->cells, count, steps->columns);
}
