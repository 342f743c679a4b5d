#include "app/panels/chart_options.h"

#include <string.h>

#include "app/panels/button.h"
#include "app/panels/lettering.h"
#include "app/panels/menu.h"
#include "app/panels/metric_menu.h"

static bool lists_words(const rs_option *option)
{
    return strchr(option->value, '|') != NULL;
}

static const char *metric_of(const rs_desk *desk)
{
    const rs_binding *bound = desk->view.bound[RS_CHANNEL_COLOR];
    return bound ? bound->name : RS_USUAL_CHART_METRIC;
}

void rs_chart_options_show_button(rs_ui *ui, rs_desk *desk, const rs_scene *chart, rs_box *row)
{
    char words[RS_OPTIONS_SIZE];
    snprintf(words, sizeof words, "%.100s", chart->channels ? metric_of(desk) : "");
    for (const rs_option *option = chart->options; option && option->name; option++) {
        size_t length = strlen(words);
        if (lists_words(option))
            snprintf(words + length, sizeof words - length, "%s%.40s", length ? ", " : "",
                     rs_board_option(&desk->view.board, chart, option->name).text);
    }
    if (!*words)
        return;
    rs_button button = {"options",        .icon = RS_ICON_DOWN, .text = words, .look = RS_BUTTON_RAISED,
                        .tip = "Options", .small = true};
    float title = rs_pen_measure(ui, rs_pen_plain(ui, RS_TYPE_STRONG), chart->title) + RS_UI_GAP;
    if (title + rs_button_width(ui, &button) > rs_box_width(*row))
        button.text = NULL;
    rs_box anchor = *row;
    bool clicked = rs_button_right(ui, row, &button);
    anchor.left = row->right;
    if (clicked)
        rs_menu_toggle(ui, chart->name, 0, anchor);
}

void rs_chart_options_show_menu(rs_ui *ui, rs_desk *desk, const rs_scene *chart)
{
    if (desk->chooser.open && desk->chooser.chart == chart)
        rs_metric_menu_show(ui, desk, desk->chooser.button, ui->window.right - RS_UI_GAP);
    if (!rs_menu_is_open(ui, chart->name, 0))
        return;
    rs_board *board = &desk->view.board;
    rs_arena texts = {0};
    RS_ARRAY(rs_menu_item) items = {0};
    RS_ARRAY(const char *) names = {0};
    for (const rs_option *option = chart->options; option->name; option++) {
        if (!lists_words(option))
            continue;
        RS_ARRAY_PUSH(items, (rs_menu_item){option->help, .heading = true});
        for (const char *rest = option->value; *rest; rest += *rest == '|') {
            const char *word = rs_arena_format(&texts, "%.*s", (int)strcspn(rest, "|"), rest);
            RS_ARRAY_PUSH(items, (rs_menu_item){word, .checked = rs_board_is(board, chart, option->name, word)});
            rest += strlen(word);
        }
        while (names.count < items.count)
            RS_ARRAY_PUSH(names, option->name);
    }
    if (chart->channels) {
        RS_ARRAY_PUSH(items, (rs_menu_item){"what the colours show", .heading = true});
        RS_ARRAY_PUSH(items, (rs_menu_item){"Choose the metric…", metric_of(desk)});
    }
    size_t chosen = rs_menu_show(ui, items.items, items.count);
    if (chosen < names.count) {
        rs_board_set(board, chart, names.items[chosen], items.items[chosen].text);
        rs_board_set(board, chart, "scroll", "");
    } else if (chosen < items.count) {
        rs_chooser_open(&desk->chooser, RS_CHANNEL_COLOR);
        desk->chooser.chart = chart;
        desk->chooser.button = ui->menu.anchor;
    }
    RS_ARRAY_RELEASE(names);
    RS_ARRAY_RELEASE(items);
    rs_arena_release(&texts);
}
