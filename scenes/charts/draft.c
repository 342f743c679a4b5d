#include "scenes/charts/draft.h"

#include <string.h>

#include "base/assets.h"

static const char FIRST_PIPELINE[] = "blame";

rs_option_value rs_draft_name(const rs_board *board)
{
    rs_option_value name = rs_board_option(board, &rs_chart_pipeline, "file");
    if (!*name.text)
        memcpy(name.text, FIRST_PIPELINE, sizeof FIRST_PIPELINE);
    return name;
}

static const rs_asset *shipped(const rs_board *board)
{
    char *name = rs_text_new("%s/%s.ini", RS_FLOW_FOLDER, rs_draft_name(board).text);
    const rs_asset *asset = rs_asset_find(name);
    free(name);
    return asset;
}

bool rs_draft_is_shipped(const rs_board *board)
{
    return shipped(board) != NULL;
}

rs_draft rs_draft_of(const rs_board *board)
{
    if (board->draft.name && strcmp(board->draft.name, rs_draft_name(board).text) == 0)
        return board->draft;
    const rs_asset *asset = shipped(board);
    return asset ? (rs_draft){asset->name, asset->bytes} : (rs_draft){0};
}

bool rs_draft_open(rs_board *board, const char *name, rs_arena *arena, rs_error *error)
{
    rs_flow *flow = rs_flow_open(name, error);
    bool opened = flow && (rs_board_set(board, &rs_chart_pipeline, "file", name) ||
                           rs_fail(error, "the path %s is too long for a chart. Use a shorter one", name));
    if (opened)
        board->draft =
            (rs_draft){rs_arena_format(arena, "%s", name), rs_arena_format(arena, "%s", flow->settings.text)};
    rs_flow_destroy(&flow);
    return opened;
}

bool rs_draft_prepare(rs_board *board, rs_arena *arena, rs_error *error)
{
    if (rs_board_place(board, &rs_chart_pipeline) == board->count)
        return true;
    if (!rs_draft_open(board, rs_draft_name(board).text, arena, error))
        return false;
    rs_flow *flow = rs_flow_parse((rs_flow_text){board->draft.name, board->draft.text}, error);
    bool sound = flow && rs_flow_output(flow, rs_board_option(board, &rs_chart_pipeline, "node").text, error);
    rs_flow_destroy(&flow);
    return sound;
}

void rs_draft_flow_follow(rs_draft_flow *parsed, const rs_board *board)
{
    rs_draft draft = rs_draft_of(board);
    rs_error ignored;
    if (draft.text != parsed->draft.text || draft.name != parsed->draft.name) {
        rs_flow_destroy(&parsed->flow);
        parsed->flow = draft.text ? rs_flow_parse((rs_flow_text){draft.name, draft.text}, &ignored) : NULL;
    }
    parsed->draft = draft;
    parsed->node = NULL;
    if (parsed->flow)
        parsed->node = rs_flow_output(parsed->flow, rs_board_option(board, &rs_chart_pipeline, "node").text, &ignored);
    if (parsed->flow && !parsed->node)
        parsed->node = rs_flow_output(parsed->flow, "", &ignored);
}

void rs_draft_flow_release(rs_draft_flow *parsed)
{
    rs_flow_destroy(&parsed->flow);
    *parsed = (rs_draft_flow){0};
}

void rs_draft_choose_node(rs_board *board, const char *name)
{
    rs_board_set(board, &rs_chart_pipeline, "sort", "");
    rs_board_set(board, &rs_chart_pipeline, "scroll", "");
    rs_board_set(board, &rs_chart_pipeline, "node", name);
}
