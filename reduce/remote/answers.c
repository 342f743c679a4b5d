#include "reduce/remote/payloads.h"
#include "reduce/remote/planes.h"

void rs_code_span(rs_codec *codec, rs_span *span)
{
    RS_CODE_INSTANT(codec, span->since);
    RS_CODE_INSTANT(codec, span->start);
    RS_CODE_INSTANT(codec, span->end);
    RS_CODE_LOCATION(codec, span->location);
    RS_CODE_REGION(codec, span->region);
    span->depth = rs_code_index(codec, span->depth, RS_DEPTH_LIMIT);
    RS_CODE_UP_TO(codec, span->wait_kind, RS_WAIT_KINDS - 1);
    RS_CODE_RANK(codec, span->waited_for);
    RS_CODE_LENGTH(codec, span->waiting);
    RS_CODE_FLAG(codec, span->muted);
}

void rs_code_message(rs_codec *codec, rs_message *message)
{
    RS_CODE_INSTANT(codec, message->sent);
    RS_CODE_INSTANT(codec, message->received);
    RS_CODE_LOCATION(codec, message->sender);
    RS_CODE_LOCATION(codec, message->receiver);
    RS_CODE(codec, message->bytes);
    RS_CODE_SIGNED(codec, message->tag);
    RS_CODE(codec, message->communicator);
}

void rs_code_collective(rs_codec *codec, rs_collective *collective)
{
    RS_CODE_INSTANT(codec, collective->first_entered);
    RS_CODE_INSTANT(codec, collective->last_entered);
    RS_CODE_LOCATION(codec, collective->first_location);
    RS_CODE_REGION(codec, collective->region);
    RS_CODE(codec, collective->members);
    RS_CODE(codec, collective->sectors);
    RS_CODE_UP_TO(codec, collective->kind, RS_COLLECTIVE_KINDS - 1);
    RS_CODE(codec, collective->root);
    RS_CODE(codec, collective->communicator);
    RS_CODE(codec, collective->bytes);
}

static void code_stray(rs_codec *codec, rs_stray *stray)
{
    RS_CODE_INSTANT(codec, stray->since);
    RS_CODE_RANK(codec, stray->rank);
    RS_CODE_RANK(codec, stray->peer);
    RS_CODE(codec, stray->bytes);
}

static void code_bundle_end(rs_codec *codec, rs_bundle_end *end)
{
    RS_CODE_RANK(codec, end->first);
    RS_CODE_UP_TO(codec, end->count, codec->trace->rank_count);
    RS_CODE_WINDOW(codec, end->time);
    RS_CODE_INSTANT(codec, end->example);
}

static void code_bundle(rs_codec *codec, rs_bundle *bundle)
{
    RS_CODE_WINDOW(codec, bundle->step);
    code_bundle_end(codec, &bundle->senders);
    code_bundle_end(codec, &bundle->receivers);
    RS_CODE_REAL(codec, bundle->messages);
    RS_CODE_REAL(codec, bundle->bytes);
}

static void code_oddity(rs_codec *codec, rs_oddity *oddity)
{
    RS_CODE_WINDOW(codec, oddity->time);
    RS_CODE_LOCATION(codec, oddity->location);
    RS_CODE_REGION(codec, oddity->region);
    RS_CODE_LENGTH(codec, oddity->excess);
    RS_CODE_LENGTH(codec, oddity->typical);
    RS_CODE(codec, oddity->repeats);
}

static void code_marker(rs_codec *codec, rs_marker *marker)
{
    RS_CODE_INSTANT(codec, marker->time);
    RS_CODE_LOCATION(codec, marker->location);
    RS_CODE(codec, marker->others);
    RS_CODE_TEXT(codec, marker->name);
}

static void code_step_message(rs_codec *codec, rs_step_message *message)
{
    rs_code_message(codec, &message->message);
    RS_CODE(codec, message->sent_at);
    RS_CODE(codec, message->received_at);
}

static void code_block(rs_codec *codec, rs_node_block *block)
{
    RS_CODE_RANK(codec, block->rank);
    RS_CODE_UP_TO(codec, block->count, codec->trace->rank_count);
    for (size_t axis = 0; axis < 2; axis++) {
        RS_CODE_UP_TO(codec, block->corner[axis], RS_QUERY_CELL_LIMIT);
        RS_CODE_UP_TO(codec, block->sizes[axis], RS_QUERY_CELL_LIMIT);
    }
}

static void code_link(rs_codec *codec, rs_plan_link *link)
{
    RS_CODE_UP_TO(codec, link->ranks[0], codec->trace->rank_count - 1);
    RS_CODE_UP_TO(codec, link->ranks[1], codec->trace->rank_count - 1);
    RS_CODE_REAL(codec, link->messages);
}

static void code_plan(rs_codec *codec, rs_floor_plan *plan)
{
    RS_CODE_UP_TO(codec, plan->placing, RS_PLACINGS - 1);
    RS_CODE_FLAG(codec, plan->declared);
    RS_CODE_UP_TO(codec, plan->shape.dimensions, RS_GRID_DIMENSIONS);
    RS_CODE(codec, plan->shape.periodic);
    uint64_t cell_count = 1;
    for (size_t axis = 0; axis < RS_GRID_DIMENSIONS; axis++) {
        RS_CODE_UP_TO(codec, plan->shape.sizes[axis], UINT32_MAX / RS_MAX(cell_count, 1));
        cell_count *= axis < plan->shape.dimensions ? plan->shape.sizes[axis] : 1;
    }
    plan->rank_count = codec->trace->rank_count;
    if (!rs_codec_require(codec, cell_count > 0))
        return;
    if (codec->reads)
        plan->cells = RS_NEW(uint32_t, plan->rank_count);
    for (uint32_t rank = 0; rank < plan->rank_count; rank++)
        plan->cells[rank] = rs_code_index(codec, plan->cells[rank], (uint32_t)cell_count);
    RS_CODE_ARRAY(codec, plan->nodes, code_block);
    RS_CODE_ARRAY(codec, plan->links, code_link);
    RS_CODE(codec, plan->all_links);
}

static void code_scale(rs_codec *codec, rs_metric_scale *scale)
{
    RS_CODE_TEXT(codec, scale->title);
    RS_CODE_TEXT(codec, scale->unit);
    RS_CODE_REAL(codec, scale->low);
    RS_CODE_REAL(codec, scale->high);
    RS_CODE_UP_TO(codec, scale->type, RS_COLUMN_BANDWIDTH);
    RS_CODE_FLAG(codec, scale->adds_ranks);
    RS_CODE_FLAG(codec, scale->adds_time);
}

static void *code_items(rs_codec *codec, void *items, size_t count, size_t size)
{
    if (codec->reads)
        items = rs_allocate(count, size);
    rs_code_planes(codec, items, count, size);
    return items;
}

static rs_cell *code_cells(rs_codec *codec, rs_cell *cells, size_t count)
{
    cells = code_items(codec, cells, count, sizeof *cells);
    for (size_t index = 0; codec->reads && index < count; index++)
        rs_codec_require(codec, cells[index].culprit < codec->trace->rank_count || cells[index].culprit == RS_NONE);
    return cells;
}

static void code_grid(rs_codec *codec, rs_answer *answer)
{
    const rs_query *query = &answer->query;
    size_t count = (size_t)query->rows * query->columns;
    if (query->kind == RS_QUERY_METRIC) {
        answer->values = code_items(codec, answer->values, count, sizeof *answer->values);
        code_scale(codec, &answer->scale);
    }
    bool has_cells = rs_code_up_to(codec, answer->cells != NULL, 1);
    if (rs_codec_require(codec, has_cells || query->kind == RS_QUERY_METRIC) && has_cells)
        answer->cells = code_cells(codec, answer->cells, count);
    if (rs_code_up_to(codec, answer->highlights != NULL, 1))
        answer->highlights = code_cells(codec, answer->highlights, count);
    size_t asked = 0;
    for (const char *term = query->dyes; *term; term = rs_terms_next(term))
        asked++;
    answer->dyed.count = count * rs_code_up_to(codec, answer->dyed.count / RS_MAX(count, 1), asked);
    if (answer->dyed.count > 0)
        answer->dyed.items = code_items(codec, answer->dyed.items, answer->dyed.count, sizeof(rs_dyed));
}

void rs_code_answer(rs_codec *codec, rs_answer *answer)
{
    rs_query_kind kind = answer->query.kind;
    if (kind == RS_QUERY_GRID || kind == RS_QUERY_LANES || kind == RS_QUERY_METRIC)
        code_grid(codec, answer);
    else if (kind == RS_QUERY_MODULE || kind == RS_QUERY_PIPELINE)
        rs_code_table(codec, &answer->table, &answer->query);
    else if (kind == RS_QUERY_STEPS)
        rs_code_steps(codec, &answer->steps, &answer->query);
    else if (kind == RS_QUERY_PLAN)
        code_plan(codec, &answer->plan);
    else if (kind == RS_QUERY_RANKS)
        rs_code_ranks(codec, &answer->chosen);
    else
        rs_code_result(codec, answer);
    RS_CODE_ARRAY(codec, answer->spans, rs_code_span);
    RS_CODE_ARRAY(codec, answer->messages, rs_code_message);
    RS_CODE_ARRAY(codec, answer->strays, code_stray);
    RS_CODE_ARRAY(codec, answer->bundles, code_bundle);
    RS_CODE_ARRAY(codec, answer->stubs, code_bundle);
    RS_CODE_ARRAY(codec, answer->oddities, code_oddity);
    RS_CODE_ARRAY(codec, answer->collectives, rs_code_collective);
    RS_CODE_ARRAY(codec, answer->markers, code_marker);
    RS_CODE_ARRAY(codec, answer->step_messages, code_step_message);
    RS_CODE_LENGTH(codec, answer->iteration);
    RS_CODE_FLAG(codec, answer->truncated);
    RS_CODE(codec, answer->total);
    RS_CODE(codec, answer->sent);
    RS_CODE_FLAG(codec, answer->estimated);
}
