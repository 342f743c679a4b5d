#include "app/panels/paints.h"

#include <math.h>
#include <string.h>

#include "app/panels/button.h"
#include "app/panels/lettering.h"
#include "app/panels/menu.h"

static const char NAME[] = "paints";
static const float CELL = 26;
static const float RING = 4; /* around a swatch */
static const float LABEL_WIDTH = 168;
static const float HEADING_HEIGHT = 36;

void rs_paints_show_button(rs_ui *ui, rs_box *row)
{
    rs_box anchor = *row;
    rs_button button = {NAME, .text = "Colours", .look = RS_BUTTON_RAISED,
                        .tip = "Choose the colours of states and functions"};
    bool clicked = rs_button_right(ui, row, &button);
    anchor.left = row->right;
    row->right -= RS_UI_GAP;
    if (clicked)
        rs_menu_toggle(ui, NAME, 0, anchor);
}

/* Returns the paint that the row has afterwards. `usual` is the colour of paint 0. */
static unsigned show_row(rs_ui *ui, rs_theme theme, size_t number, unsigned present, rs_color usual, rs_box row)
{
    unsigned chosen = present;
    for (unsigned paint = 0; paint < RS_PAINTS; paint++) {
        rs_box cell = rs_box_cut_left(&row, CELL);
        row.left += paint == 0 ? RS_UI_GAP : 0;
        rs_touch touch = rs_ui_touch(ui, "paint", number * RS_PAINTS + paint, cell, RS_CURSOR_HAND, NULL);
        if (touch.hovered)
            snprintf(ui->tip.title, sizeof ui->tip.title, "%s", rs_paint_name(paint));
        if (touch.clicked)
            chosen = paint;
        rs_toolkit_fill(ui->toolkit, rs_box_inset(cell, RING, RING), RING,
                        paint ? rs_paint_color(paint, theme) : usual);
        if (paint == present || touch.hovered)
            rs_toolkit_outline(ui->toolkit, rs_box_inset(cell, 1, 1), RS_UI_RADIUS, paint == present ? 2 : 1,
                               paint == present ? ui->palette->outline : ui->palette->faint_text);
    }
    return chosen;
}

static void show_state(rs_ui *ui, rs_theme *theme, rs_state state, rs_box row)
{
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), rs_box_cut_left(&row, LABEL_WIDTH), rs_state_name(state));
    rs_color usual = rs_palette_of(rs_theme_base(*theme))->states[state];
    *theme = rs_theme_painted(*theme, state, show_row(ui, *theme, state, rs_theme_paint(*theme, state), usual, row));
}

/* The terms that get a row. */
typedef struct offers {
    size_t count;
    char terms[RS_DYE_LIMIT + 2][RS_FILTER_SIZE];
} offers;

static void offer(offers *list, const char *term)
{
    for (size_t index = 0; index < list->count; index++)
        if (strcmp(list->terms[index], term) == 0)
            return;
    snprintf(list->terms[list->count++], RS_FILTER_SIZE, "%s", term);
}

static void offer_name(offers *list, const char *key, const char *name)
{
    char term[RS_FILTER_SIZE] = "";
    if (!*name || !rs_terms_add_name(term, key, name))
        return;
    term[strcspn(term, "\n")] = '\0';
    /* The start of a long name stands for it. */
    if (strlen(term) >= RS_DYE_TERM_SIZE) {
        size_t end = RS_DYE_TERM_SIZE - sizeof "*";
        while (term[end - 1] == '\\')
            end--;
        memcpy(term + end, "*", sizeof "*");
    }
    offer(list, term);
}

/* Those of the selected call come first, so that a choice does not move their rows. False if there is none. */
static bool list_offers(offers *list, rs_desk *desk)
{
    rs_focus focus = rs_desk_focus(desk);
    uint32_t number = rs_stage_region(desk->panes[focus.pane].stage, &focus.view.selection);
    list->count = 0;
    if (number != RS_NONE) {
        rs_region region = rs_source_region(focus.trace.source, number);
        offer_name(list, "region", region.name);
        offer_name(list, "group", region.group);
    }
    for (uint32_t index = 0; index < desk->view.dyes.count; index++)
        offer(list, desk->view.dyes.items[index].term);
    return number != RS_NONE;
}

static void show_dye(rs_ui *ui, rs_desk *desk, const char *term, size_t number, rs_box row)
{
    rs_view *view = &desk->view;
    rs_box label = rs_box_cut_left(&row, LABEL_WIDTH);
    label.right -= RS_UI_GAP;
    if (rs_dye_is_of_group(term))
        rs_pen_write_cut(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), &label, "group");
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), label, rs_dye_names(term));
    unsigned present = rs_dyes_get(&view->dyes, term);
    unsigned chosen = show_row(ui, view->theme, RS_STATES + number, present, ui->palette->rule, row);
    if (chosen != present && !rs_dyes_set(&view->dyes, term, chosen, &(rs_error){0}))
        desk->notice = "No more functions can have colours of their own. Give one its default first";
}

static void show_heading(rs_ui *ui, rs_view *view, rs_box heading)
{
    bool usual = view->theme == rs_theme_base(view->theme) && view->dyes.count == 0;
    rs_button reset = {"reset", .text = "Reset", .tip = "Give everything its usual colour again", .small = true,
                       .look = usual ? RS_BUTTON_DISABLED : RS_BUTTON_RAISED};
    if (rs_button_right(ui, &heading, &reset)) {
        view->theme = rs_theme_base(view->theme);
        view->dyes = (rs_dyes){0};
    }
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_STRONG), heading, "Colours");
}

void rs_paints_show(rs_ui *ui, rs_desk *desk)
{
    if (!rs_menu_is_open(ui, NAME, 0))
        return;
    offers list;
    bool selected = list_offers(&list, desk);
    rs_box anchor = ui->menu.anchor;
    float width = LABEL_WIDTH + RS_PAINTS * CELL + RS_UI_GAP + 2 * RS_UI_MARGIN;
    float height = HEADING_HEIGHT + (float)(RS_STATES + list.count + !selected) * CELL + RS_UI_GAP + RS_UI_MARGIN;
    float top = fmaxf(anchor.top - height, 0);
    rs_box plate = {anchor.right - width, top, anchor.right, top + height};
    rs_toolkit_begin_area(ui->toolkit, NAME, plate, RS_AREA_FLOATING);
    rs_ui_plate(ui, plate);
    rs_box column = rs_box_inset(plate, RS_UI_MARGIN, 0);
    show_heading(ui, &desk->view, rs_box_cut_top(&column, HEADING_HEIGHT));
    for (rs_state state = 0; state < RS_STATES; state++)
        show_state(ui, &desk->view.theme, state, rs_box_cut_top(&column, CELL));
    column.top += RS_UI_GAP / 2;
    rs_ui_rule_above(ui, column);
    column.top += RS_UI_GAP / 2;
    for (size_t index = 0; index < list.count; index++)
        show_dye(ui, desk, list.terms[index], index, rs_box_cut_top(&column, CELL));
    if (!selected)
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), rs_box_cut_top(&column, CELL),
                     "Select a call, and its function and group can get colours here.");
    rs_toolkit_end_area(ui->toolkit);
    bool beside =
        !rs_box_holds(plate, ui->pointer.x, ui->pointer.y) && !rs_box_holds(anchor, ui->pointer.x, ui->pointer.y);
    ui->menu.shown = !(beside && ui->controls.buttons[0]);
}
