#include "scenes/board.h"

#include <string.h>

#include "scenes/scene.h"

const rs_option rs_board_common_options[] = {
    {"as", 0, "chart|table", "the picture, or its figures"},
    {"sort", 0, "COLUMN", "the table's order: rising, or with a minus before the name falling"},
    {"scroll", 0, "N", "how many lines are scrolled away"},
    {"run", 0, "first|second", "which of two runs in the window"},
    {0},
};

uint32_t rs_board_place(const rs_board *board, const rs_scene *chart)
{
    uint32_t place = 0;
    while (place < board->count && board->open[place] != chart)
        place++;
    return place;
}

void rs_board_open(rs_board *board, const rs_scene *chart)
{
    if (rs_board_place(board, chart) < board->count)
        return;
    if (board->count == RS_BOARD_OPEN_LIMIT)
        rs_board_close(board, board->open[0]);
    board->open[board->count++] = chart;
}

void rs_board_close(rs_board *board, const rs_scene *chart)
{
    uint32_t place = rs_board_place(board, chart);
    if (place == board->count)
        return;
    rs_board_move(board, place, board->count - 1);
    board->open[--board->count] = NULL;
}

void rs_board_move(rs_board *board, uint32_t from, uint32_t to)
{
    const rs_scene *moved = board->open[from];
    for (; from < to; from++)
        board->open[from] = board->open[from + 1];
    for (; from > to; from--)
        board->open[from] = board->open[from - 1];
    board->open[to] = moved;
}

static size_t number_of(const rs_scene *chart)
{
    size_t number = 0;
    while (rs_charts[number] != chart)
        number++;
    return number;
}

/* Offers the names that it passes over. */
static const rs_option *find(const rs_scene *chart, rs_suggestion *name)
{
    const rs_option *const lists[] = {chart->options, rs_board_common_options};
    for (size_t list = 0; list < RS_COUNT(lists); list++) {
        for (const rs_option *option = lists[list]; option && option->name; option++) {
            if (strcmp(option->name, name->typed) == 0)
                return option;
            rs_suggestion_offer(name, option->name);
        }
    }
    return NULL;
}

static rs_option_value default_of(const rs_scene *chart, const char *name)
{
    const rs_option *option = find(chart, &(rs_suggestion){.typed = name});
    rs_option_value value = {""};
    if (option && strchr(option->value, '|'))
        memcpy(value.text, option->value, strcspn(option->value, "|"));
    return value;
}

const char *rs_board_options(const rs_board *board, const rs_scene *chart)
{
    return board->options[number_of(chart)];
}

rs_option_value rs_board_option(const rs_board *board, const rs_scene *chart, const char *name)
{
    rs_option_value value = rs_option_text(rs_board_options(board, chart), name);
    return *value.text ? value : default_of(chart, name);
}

bool rs_board_is(const rs_board *board, const rs_scene *chart, const char *name, const char *word)
{
    return strcmp(rs_board_option(board, chart, name).text, word) == 0;
}

bool rs_board_set(rs_board *board, const rs_scene *chart, const char *name, const char *value)
{
    bool usual = strcmp(value, default_of(chart, name).text) == 0;
    return rs_options_put(board->options[number_of(chart)], name, usual ? "" : value);
}

bool rs_board_read(rs_board *board, const rs_scene *chart, const char *setting, rs_error *error)
{
    const char *value = strchr(setting, '=');
    if (!value)
        return rs_fail_usage(error, "a chart's option is NAME=VALUE, such as as=table, not '%s'", setting);
    rs_option_value name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)(value++ - setting), setting);
    rs_suggestion suggestion = {.typed = name.text};
    const rs_option *option = find(chart, &suggestion);
    if (!option && suggestion.best)
        return rs_fail_usage(error, "the chart %s has no option '%s'. Did you mean '%s'?", chart->name, name.text,
                             suggestion.best);
    if (!option)
        return rs_fail_usage(error, "the chart %s has no option '%s'", chart->name, name.text);
    char checked[RS_OPTIONS_SIZE] = "";
    return rs_options_set(checked, option, chart->name, name.text, value, error) &&
           (rs_board_set(board, chart, name.text, value) ||
            rs_fail_usage(error, "the options of the chart %s are too long", chart->name));
}

void rs_board_reset(rs_board *board)
{
    for (const rs_scene *const *chart = rs_charts; *chart; chart++) {
        rs_board_set(board, *chart, "scroll", "");
        for (const char *const *zoom = (*chart)->zooms; zoom && *zoom; zoom++)
            rs_board_set(board, *chart, *zoom, "");
    }
}

bool rs_board_equal(const rs_board *one, const rs_board *other)
{
    for (size_t number = 0; number < RS_CHART_LIMIT; number++)
        if (strcmp(one->options[number], other->options[number]) != 0)
            return false;
    for (uint32_t place = 0; place < one->count; place++)
        if (one->open[place] != other->open[place])
            return false;
    bool same_edits = one->draft.edited ? one->draft.text == other->draft.text : !other->draft.edited;
    return one->count == other->count && same_edits;
}
