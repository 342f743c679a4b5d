#include "scenes/tour/analysis.h"

#include <string.h>

#include "base/user_file.h"
#include "scenes/tour/notation.h"
#include "scenes/tour/selection.h"

static const char NOTHING[] = "none";

static bool read_terms(char terms[RS_FILTER_SIZE], const rs_stanza *section, const char *key, rs_arena *texts,
                       rs_error *error)
{
    if (rs_stanza_find(section, key))
        *terms = '\0';
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        if (strcmp(setting->key, key) == 0 && strcmp(setting->value, NOTHING) != 0 &&
            !rs_terms_add(terms, rs_value_unescaped(texts, setting->value), error))
            return rs_error_locate(error, setting->place);
    }
    return true;
}

static bool read_order(rs_order *order, const rs_stanza *section, const rs_tour_ground *ground, rs_arena *texts,
                       rs_error *error)
{
    const rs_setting *key = rs_stanza_find(section, "sort");
    const rs_setting *pins = rs_stanza_find(section, "pin");
    if (key && !rs_order_read_key(order, rs_value_unescaped(texts, key->value), ground->bindings, error))
        return rs_error_locate(error, key->place);
    if (order->metric && rs_ground_lacks(ground, order->metric))
        rs_order_sort_by(order, RS_ORDER_RANK, NULL, (rs_window){0});
    if (order->window.from >= ground->first.bounds.to)
        order->window = (rs_window){0};
    if (pins)
        order->pin_count = 0;
    return !pins || strcmp(pins->value, NOTHING) == 0 || rs_order_read_pins(order, pins->value, error) ||
           rs_error_locate(error, pins->place);
}

static bool read_ruler(rs_view *view, const rs_stanza *section, const rs_tour_ground *ground, rs_arena *texts,
                       rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, "measure");
    if (!setting)
        return true;
    const char *text = setting->value;
    size_t length = strcspn(text, ",");
    rs_window ends;
    if (!text[length] || !rs_ground_time(ground, rs_arena_text(texts, text, length), &ends.from) ||
        !rs_ground_time(ground, text + length + 1, &ends.to))
        return rs_fail_at(error, setting->place, "'measure' takes two times, such as 1.5s,1.52s, not '%s'", text);
    if (ends.from < ends.to && ends.from >= view->bounds.from && ends.to <= view->bounds.to)
        view->measured = ends;
    return true;
}

static bool read_board(rs_board *board, const rs_stanza *section, rs_arena *texts, rs_error *error)
{
    const rs_scene *chart = NULL;
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        if (strcmp(setting->key, "chart") == 0) {
            chart = rs_chart_named(setting->value, setting->place, error);
            if (!chart)
                return false;
            rs_board_open(board, chart);
        } else if (strcmp(setting->key, "set") == 0) {
            if (!chart)
                return rs_fail_at(error, setting->place, "'set' is for a chart. Put `chart = NAME` before it");
            if (!rs_board_read(board, chart, rs_value_unescaped(texts, setting->value), error))
                return rs_error_locate(error, setting->place);
        }
    }
    return true;
}

bool rs_analysis_read(rs_view *view, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error)
{
    rs_arena texts = {0};
    bool read = read_terms(view->filter, section, "filter", &texts, error) &&
                read_terms(view->highlight, section, "highlight", &texts, error) &&
                read_order(&view->order, section, ground, &texts, error) &&
                read_ruler(view, section, ground, &texts, error) && read_board(&view->board, section, &texts, error);
    rs_arena_release(&texts);
    return read;
}

static void spell_lines(rs_spelling *spelling, const char *key, const char *lines)
{
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        RS_ARRAY_PUSH(spelling->words, (rs_spelt){key, rs_arena_text(&spelling->texts, lines, length), true});
        lines += length + (lines[length] != '\0');
    }
}

static void spell_order(rs_spelling *spelling, const rs_order *order, const rs_order *first)
{
    char *key = rs_order_key_text(order);
    char *pins = rs_order_pins_text(order);
    if (rs_order_sorts(order) || rs_order_sorts(first))
        spell_lines(spelling, "sort", key);
    spell_lines(spelling, "pin", *pins || first->pin_count == 0 ? pins : NOTHING);
    free(pins);
    free(key);
}

void rs_analysis_spell(rs_spelling *spelling, const rs_view *view, const rs_view *first)
{
    spell_lines(spelling, "filter", *view->filter || !*first->filter ? view->filter : NOTHING);
    spell_lines(spelling, "highlight", *view->highlight || !*first->highlight ? view->highlight : NOTHING);
    spell_order(spelling, &view->order, &first->order);
    if (view->measured.from < view->measured.to)
        rs_spelling_add(spelling, "measure", "%s,%s", rs_label_moment(view->measured.from).text,
                        rs_label_moment(view->measured.to).text);
    for (uint32_t place = 0; place < view->board.count; place++) {
        rs_spelling_add(spelling, "chart", "%s", view->board.open[place]->name);
        spell_lines(spelling, "set", rs_board_options(&view->board, view->board.open[place]));
    }
}
