/* The payloads of requests, and of the replies that are no answer. */
#include "reduce/remote/frames.h"
#include "reduce/remote/payloads.h"

enum { NICEST = 39 };

void rs_code_opening(rs_codec *codec, rs_opening *opening)
{
    RS_CODE_FLAG(codec, opening->by_thread);
    RS_CODE_FLAG(codec, opening->may_build);
}

static void code_pipeline(rs_codec *codec, rs_flow_text *pipeline, rs_arena *texts)
{
    if (!rs_code_up_to(codec, pipeline->text != NULL, 1))
        return;
    pipeline->file = rs_code_text(codec, pipeline->file, texts);
    pipeline->text = rs_code_text(codec, pipeline->text, texts);
    pipeline->confined = true;
}

static void code_subject(rs_codec *codec, rs_subject *subject)
{
    RS_CODE_UP_TO(codec, subject->kind, RS_SUBJECT_RANK);
    RS_CODE_LOCATION(codec, subject->location);
    RS_CODE(codec, subject->depth);
    RS_CODE_LOCATION(codec, subject->peer);
    RS_CODE(codec, subject->number);
    RS_CODE_SIGNED(codec, subject->tag);
    RS_CODE_INSTANT(codec, subject->time);
    RS_CODE_INSTANT(codec, subject->end);
    RS_CODE_FLAG(codec, subject->empty);
}

static void code_extent(rs_codec *codec, rs_query *query)
{
    RS_CODE_WINDOW(codec, query->window);
    RS_CODE_WINDOW(codec, query->bounds);
    RS_CODE_UP_TO(codec, query->first, RS_RANK_LIMIT);
    RS_CODE_UP_TO(codec, query->count, RS_RANK_LIMIT);
    RS_CODE_LOCATION(codec, query->location);
    RS_CODE_UP_TO(codec, query->rows, RS_QUERY_CELL_LIMIT);
    RS_CODE_UP_TO(codec, query->ranks_a_row, RS_QUERY_CELL_LIMIT);
    RS_CODE_UP_TO(codec, query->columns, RS_QUERY_CELL_LIMIT);
    RS_CODE(codec, query->limit);
    RS_CODE_LENGTH(codec, query->shortest);
    RS_CODE(codec, query->first_step);
    RS_CODE(codec, query->step_count);
}

static void code_query(rs_codec *codec, rs_query *query, rs_arena *texts)
{
    RS_CODE_UP_TO(codec, query->kind, RS_QUERY_DETAILS);
    code_extent(codec, query);
    RS_CODE_UP_TO(codec, query->omits, RS_OMIT_CAUSED | RS_OMIT_TRAFFIC | RS_OMIT_NUANCES);
    RS_CODE_FLAG(codec, query->folds_habits);
    RS_CODE_FLAG(codec, query->exact);
    RS_CODE_FLAG(codec, query->backward);
    RS_CODE_TEXT(codec, query->module);
    RS_CODE_TEXT(codec, query->option);
    RS_CODE_TEXT(codec, query->filter);
    RS_CODE_TEXT(codec, query->highlight);
    RS_CODE_TEXT(codec, query->dyes);
    RS_CODE_TEXT(codec, query->output);
    code_pipeline(codec, &query->pipeline, texts);
    RS_CODE_UP_TO(codec, query->metric.kind, RS_METRIC_PIPELINE);
    RS_CODE_TEXT(codec, query->metric.name);
    code_pipeline(codec, &query->metric.pipeline, texts);
    RS_CODE_UP_TO(codec, query->placing, RS_PLACINGS - 1);
    code_subject(codec, &query->subject);
    rs_code_sought(codec, &query->sought);
    rs_codec_require(codec, query->kind != RS_QUERY_PIPELINE || query->pipeline.text);
    rs_codec_require(codec, query->metric.kind != RS_METRIC_PIPELINE || query->metric.pipeline.text);
}

void rs_code_asking(rs_codec *codec, rs_asking *asking)
{
    code_query(codec, &asking->query, &asking->texts);
    RS_CODE_FLAG(codec, asking->has_ranks);
    RS_CODE_UP_TO(codec, asking->rank_count, codec->trace->rank_count);
    asking->slot = rs_code_index(codec, asking->slot, RS_RANK_SLOTS);
    RS_CODE_FLAG(codec, asking->may_round);
    RS_CODE_UP_TO(codec, asking->niceness, NICEST);
}

static void read_members(rs_codec *codec, rs_rank_set *ranks, bool arranged)
{
    uint32_t *members = RS_NEW(uint32_t, ranks->count);
    bool *seen = RS_NEW(bool, codec->trace->rank_count);
    int64_t last = -1;
    for (uint32_t position = 0; position < ranks->count; position++) {
        int64_t step = rs_code_signed(codec, 0);
        bool within = step >= (arranged ? -last : 1) && step < codec->trace->rank_count - last;
        if (!rs_codec_require(codec, within && !seen[last + step]))
            break;
        last += step;
        seen[last] = true;
        members[position] = (uint32_t)last;
    }
    free(seen);
    *ranks =
        arranged && !codec->failed ? rs_rank_set_arrange(members, ranks->count) : (rs_rank_set){ranks->count, members};
}

void rs_code_ranks(rs_codec *codec, rs_rank_set *ranks)
{
    enum { ALL, RISING, ARRANGED };
    uint32_t count = (uint32_t)rs_code_up_to(codec, ranks->count, codec->trace->rank_count);
    uint64_t form = rs_code_up_to(codec, ranks->ranking ? ARRANGED : ranks->members ? RISING : ALL, ARRANGED);
    if (codec->reads)
        ranks->count = count;
    if (codec->reads && form != ALL)
        read_members(codec, ranks, form == ARRANGED);
    for (uint32_t position = 0; !codec->reads && ranks->members && position < count; position++)
        rs_code_signed(codec,
                       (int64_t)ranks->members[position] - (position ? (int64_t)ranks->members[position - 1] : -1));
}

void rs_code_error(rs_codec *codec, rs_error *error)
{
    RS_CODE_UP_TO(codec, error->kind, RS_ERROR_UNCONFIRMED);
    RS_CODE_TEXT(codec, error->message);
    rs_codec_require(codec, error->kind != RS_ERROR_NONE && *error->message);
}

void rs_code_headway(rs_codec *codec, rs_headway *headway)
{
    RS_CODE_TEXT(codec, headway->stage);
    RS_CODE_REAL(codec, headway->share);
    rs_codec_require(codec, headway->share >= 0 && headway->share <= 1);
}
