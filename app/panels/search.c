#include "app/panels/search.h"

#include <math.h>
#include <string.h>

#include "app/panels/actions.h"
#include "app/panels/lettering.h"

static const float LIST_WIDTH = 380;
static const float LIST_PADDING = 5;

/* Better fits first. */
typedef enum fit { FIT_WHOLE, FIT_START, FIT_WITHIN, FITS } fit;

static fit fit_of(const char *name, const char *text)
{
    const char *found = strcasestr(name, text);
    if (!found)
        return FITS;
    if (found > name)
        return FIT_WITHIN;
    return name[strlen(text)] ? FIT_START : FIT_WHOLE;
}

static void match_rank(rs_desk *desk)
{
    static const char word[] = "rank ";
    rs_search *search = &desk->search;
    const char *digits = search->text + (strncasecmp(search->text, word, strlen(word)) == 0 ? strlen(word) : 0);
    char *end;
    unsigned long rank = strtoul(digits, &end, 10);
    bool exists = end > digits && !*end && rank < rs_source_summary(desk->source)->rank_count;
    if (exists && rs_rank_set_position(desk->ranks, (uint32_t)rank) != RS_NONE)
        search->matches[search->match_count++] = (rs_match){(uint32_t)rank, RS_NONE};
}

static void match(rs_desk *desk)
{
    rs_search *search = &desk->search;
    search->match_count = 0;
    search->chosen = 0;
    if (!search->text[0])
        return;
    match_rank(desk);
    uint32_t regions = rs_source_summary(desk->source)->region_count;
    for (fit wanted = 0; wanted < FITS; wanted++)
        for (uint32_t region = RS_FIRST_NAMED_REGION; region < regions && search->match_count < RS_SEARCH_MATCHES;
             region++)
            if (rs_source_region(desk->source, region).visited &&
                fit_of(rs_source_region(desk->source, region).name, search->text) == wanted)
                search->matches[search->match_count++] = (rs_match){RS_NONE, region};
}

static void go_to(rs_desk *desk, rs_match chosen)
{
    desk->search.open = false;
    if (chosen.rank != RS_NONE)
        rs_desk_show_rank(desk, chosen.rank);
    else
        rs_desk_find(desk, chosen.region, desk->view.bounds);
}

bool rs_search_press(rs_desk *desk, uint32_t key)
{
    rs_search *search = &desk->search;
    size_t count = search->match_count;
    if (key == RS_KEY_ESCAPE)
        search->open = false;
    else if (key == RS_KEY_ENTER && count)
        go_to(desk, search->matches[search->chosen]);
    else if ((key == RS_KEY_DOWN || key == RS_KEY_UP) && count)
        search->chosen = (search->chosen + (key == RS_KEY_DOWN ? 1 : count - 1)) % count;
    else
        return false;
    return true;
}

void rs_search_show_field(rs_ui *ui, rs_desk *desk, rs_box field)
{
    rs_search *search = &desk->search;
    const rs_palette *palette = ui->palette;
    rs_toolkit_fill(ui->toolkit, field, RS_UI_RADIUS, palette->background);
    rs_toolkit_outline(ui->toolkit, field, RS_UI_RADIUS, 1, search->open ? palette->accent : palette->rule);
    rs_box inside = rs_box_inset(field, RS_UI_GAP, 0);
    rs_icon_draw(ui, RS_ICON_SEARCH, rs_box_cut_left(&inside, RS_ICON_SIZE), palette->faint_text);
    inside.left += RS_UI_GAP;
    if (search->open) {
        if (rs_toolkit_field(ui->toolkit, "search", inside, RS_TYPE_BODY, search->text, sizeof search->text))
            match(desk);
        return;
    }
    if (rs_box_width(inside) > 0) {
        rs_pen_write_cut(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), &inside,
                         rs_actions[RS_ACTION_SEARCH].key_name);
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_BODY), inside, "Search");
    }
    if (rs_ui_touch(ui, "open search", 0, field, RS_CURSOR_TEXT, rs_actions[RS_ACTION_SEARCH].text).clicked)
        rs_action_run(desk, RS_ACTION_SEARCH);
}

static void show_match(rs_ui *ui, rs_desk *desk, size_t index, rs_box row)
{
    rs_match shown = desk->search.matches[index];
    rs_touch touch = rs_ui_touch(ui, "match", index, row, RS_CURSOR_HAND, NULL);
    if (touch.hovered && (ui->moved.x != 0 || ui->moved.y != 0))
        desk->search.chosen = index;
    bool chosen = index == desk->search.chosen;
    if (chosen)
        rs_toolkit_fill(ui->toolkit, row, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->accent, 0.17F));
    row = rs_box_inset(row, RS_UI_GAP, 0);
    if (chosen) {
        rs_pen_write_cut(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), &row,
                         shown.rank == RS_NONE ? "Go to the longest call" : "Go to the rank");
        row.right -= RS_UI_GAP;
    }
    if (shown.rank == RS_NONE) {
        rs_region region = rs_source_region(desk->source, shown.region);
        rs_color color = rs_palette_state(ui->palette, 0, rs_state_of(region.activity), region.tone);
        rs_ui_swatch(ui, &row, color, color);
        rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), row, region.name);
    } else {
        rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), row, rs_label_rank(shown.rank).text);
    }
    if (touch.clicked)
        go_to(desk, shown);
}

void rs_search_show_matches(rs_ui *ui, rs_desk *desk, rs_box field)
{
    rs_search *search = &desk->search;
    float left = fminf(field.left, ui->window.right - RS_UI_GAP - LIST_WIDTH);
    float top = field.bottom + LIST_PADDING;
    float height = (float)RS_MAX(search->match_count, 1) * RS_UI_CONTROL + 2 * LIST_PADDING;
    rs_box list = {left, top, left + LIST_WIDTH, top + height};
    bool within = rs_box_holds(list, ui->pointer.x, ui->pointer.y) || rs_box_holds(field, ui->pointer.x, ui->pointer.y);
    if (ui->controls.buttons[0] && !within)
        search->open = false;

    rs_toolkit_begin_area(ui->toolkit, "matches", list, RS_AREA_FLOATING);
    rs_ui_plate(ui, list);
    list = rs_box_inset(list, LIST_PADDING, LIST_PADDING);
    if (search->match_count == 0)
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_BODY), rs_box_inset(list, RS_UI_GAP, 0),
                     search->text[0] ? "No region or rank matches" : "Type a part of a region's name, or a rank");
    for (size_t index = 0; index < search->match_count; index++)
        show_match(ui, desk, index, rs_box_cut_top(&list, RS_UI_CONTROL));
    rs_toolkit_end_area(ui->toolkit);
}
