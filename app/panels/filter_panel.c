#include "app/panels/filter_panel.h"

#include <math.h>

#include "app/panels/actions.h"
#include "app/panels/chips.h"
#include "app/panels/lettering.h"
#include "app/panels/metric_menu.h"

enum { MOST_ROWS = 10, STATUS_LINES = 3, TERM_ROWS = 2, ROWS_A_NOTCH = 3 };

static const float WIDTH = 540;
static const float TOPICS_WIDTH = 136;
static const float BODY_HEIGHT = 390;
static const float PADDING = 10;
static const float TOPIC_HEIGHT = 22;
static const float ROW_HEIGHT = 24;
static const float TERM_HEIGHT = 26;
static const float TICK_SIZE = 14;
static const float DOT_SIZE = 6;
static const float BAR_WIDTH = 3;
static const float SHORTEST_BAR = 16;
static const float HIGHLIGHT_TINT = 0.17F;

void rs_filter_panel_toggle(rs_desk *desk, double unused)
{
    desk->helping = false;
    if (desk->filter_form.open)
        desk->filter_form.open = false;
    else
        rs_filter_form_open(&desk->filter_form, desk->filter_form.topic, &desk->view);
}

static void move_highlight(rs_filter_form *form, bool down)
{
    size_t count = form->rows.count;
    if (count == 0)
        return;
    size_t row = form->highlighted < count ? form->highlighted + (down ? 1 : count - 1) : down ? 0 : count - 1;
    form->highlighted = row %= count;
    form->first_shown = RS_CLAMP(form->first_shown, row - RS_MIN(row, MOST_ROWS - 1), row);
}

bool rs_filter_panel_press(rs_desk *desk, uint32_t key)
{
    rs_filter_form *form = &desk->filter_form;
    rs_action_name action = key & RS_KEY_CONTROL ? rs_action_of(key) : RS_ACTIONS;
    bool on_row = form->highlighted < form->rows.count;
    if (key == RS_KEY_ESCAPE || (key == RS_KEY_ENTER && !on_row && !*form->text))
        form->open = false;
    else if (key == RS_KEY_ENTER && on_row)
        rs_filter_form_take(form, form->highlighted, desk->view.filter);
    else if (key == RS_KEY_DOWN || key == RS_KEY_UP)
        move_highlight(form, key == RS_KEY_DOWN);
    else if ((key & ~(uint32_t)RS_KEY_SHIFT) == RS_KEY_TAB)
        rs_filter_form_open(form, (form->topic + (key == RS_KEY_TAB ? 1 : RS_FILTER_TOPICS - 1)) % RS_FILTER_TOPICS,
                            &desk->view);
    else if ((key == RS_KEY_LEFT || key == RS_KEY_RIGHT) && !*form->text)
        form->sense = key == RS_KEY_RIGHT;
    else if (action == RS_ACTION_FILTER || action == RS_ACTION_UNDO || action == RS_ACTION_REDO)
        rs_action_run(desk, action);
    else
        return false;
    return true;
}

static void show_topic(rs_ui *ui, rs_desk *desk, size_t topic, rs_box box)
{
    bool chosen = topic == desk->filter_form.topic;
    rs_touch touch = rs_ui_touch(ui, "topic", topic, box, RS_CURSOR_HAND, "Click or Tab: filter by this");
    if (chosen || touch.hovered)
        rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS,
                        rs_ui_tint(ui, chosen ? ui->palette->accent : ui->palette->text,
                                   chosen ? HIGHLIGHT_TINT : HIGHLIGHT_TINT / 2));
    box = rs_box_inset(box, RS_UI_GAP, 0);
    if (rs_terms_keys(desk->view.filter) & 1U << rs_filter_topics[topic].key)
        rs_toolkit_fill(ui->toolkit, rs_box_band(rs_box_cut_right(&box, DOT_SIZE), DOT_SIZE), DOT_SIZE / 2,
                        ui->palette->accent);
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), box, rs_filter_topics[topic].title);
    if (touch.clicked)
        rs_filter_form_open(&desk->filter_form, topic, &desk->view);
}

static void show_topics(rs_ui *ui, rs_desk *desk, rs_box column)
{
    for (size_t topic = 0; topic < RS_FILTER_TOPICS; topic++) {
        const char *heading = rs_filter_topics[topic].heading;
        column.top += heading && topic > 0 ? RS_UI_GAP / 2 : 0;
        if (heading)
            rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), rs_box_cut_top(&column, TOPIC_HEIGHT), heading);
        show_topic(ui, desk, topic, rs_box_cut_top(&column, TOPIC_HEIGHT));
    }
}

static void show_senses(rs_ui *ui, rs_filter_form *form, rs_box row)
{
    for (size_t sense = 0; sense < RS_FILTER_SENSES; sense++) {
        rs_button button = {"sense", sense, .text = rs_filter_sense_title(&rs_filter_topics[form->topic], sense),
                            .look = sense == form->sense ? RS_BUTTON_ON : RS_BUTTON_QUIET, .small = true};
        if (rs_button_left(ui, &row, &button))
            form->sense = sense;
    }
}

static void draw_tick(rs_ui *ui, rs_box box, bool ticked, bool round)
{
    float radius = round ? TICK_SIZE / 2 : RS_UI_RADIUS / 2;
    if (ticked) {
        rs_toolkit_fill(ui->toolkit, box, radius, ui->palette->accent);
        rs_icon_draw(ui, RS_ICON_CHECK, box, ui->palette->background);
    } else {
        rs_toolkit_outline(ui->toolkit, box, radius, 1, ui->palette->faint_text);
    }
}

/* True if it was clicked. */
static bool show_row(rs_ui *ui, rs_desk *desk, size_t row, rs_box box)
{
    rs_filter_form *form = &desk->filter_form;
    const rs_filter_offer *offer = &form->rows.items[row];
    rs_touch touch = rs_ui_touch(ui, "offer", row, box, RS_CURSOR_HAND,
                                 "Click or Enter: switch on or off · Wheel: scroll · Esc: close");
    if (touch.hovered && (ui->moved.x != 0 || ui->moved.y != 0))
        form->highlighted = row;
    if (row == form->highlighted)
        rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->accent, HIGHLIGHT_TINT));
    box = rs_box_inset(box, RS_UI_GAP, 0);
    draw_tick(ui, rs_box_band(rs_box_cut_left(&box, TICK_SIZE), TICK_SIZE),
              rs_filter_form_holds(form, row, desk->view.filter), rs_filter_topics[form->topic].bounds);
    if (offer->remark)
        rs_pen_write_cut(ui, (rs_pen){RS_TYPE_SMALL, ui->palette->faint_text, .align = 1}, &box, offer->remark);
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), rs_box_inset(box, RS_UI_GAP, 0), offer->title);
    return touch.clicked;
}

static void scroll_rows(rs_ui *ui, rs_filter_form *form, rs_box *list)
{
    float count = (float)form->rows.count;
    if (count <= MOST_ROWS)
        return;
    float notches = rs_box_holds(*list, ui->pointer.x, ui->pointer.y) ? ui->controls.notches : 0;
    float first = (float)form->first_shown - copysignf(ceilf(fabsf(notches) * ROWS_A_NOTCH), notches);
    rs_box track = rs_box_cut_right(list, RS_UI_GAP);
    float length = fmaxf(rs_box_height(track) * MOST_ROWS / count, SHORTEST_BAR);
    float travel = rs_box_height(track) - length;
    if (rs_toolkit_touch(ui->toolkit, "scroll", 0, track).held)
        first = roundf((ui->pointer.y - track.top - length / 2) / travel * (count - MOST_ROWS));
    form->first_shown = (size_t)RS_CLAMP(first, 0, count - MOST_ROWS);
    float top = track.top + travel * (float)form->first_shown / (count - MOST_ROWS);
    rs_toolkit_fill(ui->toolkit, (rs_box){track.right - BAR_WIDTH, top, track.right, top + length}, BAR_WIDTH / 2,
                    ui->palette->faint_text);
}

static void show_rows(rs_ui *ui, rs_desk *desk, rs_box list)
{
    rs_filter_form *form = &desk->filter_form;
    scroll_rows(ui, form, &list);
    size_t clicked = SIZE_MAX;
    for (size_t row = form->first_shown; row < RS_MIN(form->first_shown + MOST_ROWS, form->rows.count); row++)
        if (show_row(ui, desk, row, rs_box_cut_top(&list, ROW_HEIGHT)))
            clicked = row;
    if (clicked < form->rows.count)
        rs_filter_form_take(form, clicked, desk->view.filter);
    else if (form->rows.count == 0 && rs_term_key_takes_names(rs_filter_topics[form->topic].key))
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_BODY), rs_box_inset(rs_box_cut_top(&list, ROW_HEIGHT), RS_UI_GAP, 0),
                     *form->text ? "No name is like that" : "This trace names none");
}

static const char *effect_of(rs_term_key key)
{
    unsigned subject = rs_term_key_guide(key)->subject;
    if (subject & RS_FILTER_RANKS)
        return "The other ranks leave every scene, chart and sound.";
    return subject & RS_FILTER_VISITS ? "The other calls are dimmed, and left out of the figures."
                                      : "The others are neither drawn nor counted.";
}

static void show_form(rs_ui *ui, rs_desk *desk, rs_box column)
{
    static const char *const fields[] = {"filter", "next filter"};
    rs_filter_form *form = &desk->filter_form;
    const rs_filter_topic *topic = &rs_filter_topics[form->topic];
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_STRONG), rs_box_cut_top(&column, TOPIC_HEIGHT), topic->question);
    show_senses(ui, form, rs_box_cut_top(&column, RS_UI_CONTROL + RS_UI_GAP / 2));
    /* A field keeps its own text, so it takes another to show that this was cleared. */
    if (rs_menu_field(ui, fields[form->clearings % RS_COUNT(fields)], rs_box_cut_top(&column, RS_UI_CONTROL),
                      topic->prompt, form->text, sizeof form->text))
        rs_filter_form_list(form);
    column.top += RS_UI_GAP;
    show_rows(ui, desk, rs_box_cut_top(&column, MOST_ROWS * ROW_HEIGHT));
    const char *trouble = form->failure.kind != RS_ERROR_NONE ? form->failure.message : desk->notice;
    rs_pen pen = {.type = RS_TYPE_SMALL, .color = trouble ? ui->palette->caution : ui->palette->faint_text};
    const char *status = trouble ? trouble : effect_of(topic->key);
    column = rs_box_cut_bottom(&column, rs_pen_height(ui, pen, rs_box_width(column), STATUS_LINES, status));
    rs_pen_wrap(ui, pen, &column, STATUS_LINES, status);
}

/* As many as fit. Taking one away makes room for the next. */
static void show_terms(rs_ui *ui, rs_desk *desk, rs_box box)
{
    char *filter = desk->view.filter;
    rs_box side = rs_box_cut_right(&box, rs_button_width(ui, &(rs_button){.text = "Clear all", .small = true}));
    box.right -= RS_UI_GAP;
    rs_box row = rs_box_cut_top(&side, TERM_HEIGHT);
    if (*filter && rs_button_right(ui, &row, &(rs_button){"clear", .text = "Clear all", .small = true}))
        *filter = '\0';
    row = rs_box_cut_top(&box, TERM_HEIGHT);
    if (!*filter)
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_BODY), row, "No filter. Tick or type what should stay.");
    for (const char *term = filter; *term; term = rs_terms_next(term)) {
        rs_chip chip = rs_chip_of_term(filter, term);
        if (rs_chip_width(ui, &chip) > rs_box_width(row)) {
            if (rs_box_height(box) < TERM_HEIGHT) {
                rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), side, "and more");
                return;
            }
            row = rs_box_cut_top(&box, TERM_HEIGHT);
        }
        if (rs_chip_show(ui, desk, &chip, rs_button_left, &row))
            return;
    }
}

void rs_filter_panel_show(rs_ui *ui, rs_desk *desk, rs_box button)
{
    float right = ui->window.right - RS_UI_GAP;
    float height = BODY_HEIGHT + TERM_ROWS * TERM_HEIGHT + 4 * PADDING;
    rs_box box = {fmaxf(right - WIDTH, 0), button.bottom, right, button.bottom + height};
    rs_filter_form *form = &desk->filter_form;
    bool pressed = ui->controls.buttons[0];
    form->held = pressed && (form->held || rs_box_holds(box, ui->pointer.x, ui->pointer.y) || ui->pointer.y < box.top);
    if ((pressed && !form->held) || desk->search.open || desk->helping || ui->menu.name)
        form->open = false;
    rs_toolkit_begin_area(ui->toolkit, "filter panel", box, RS_AREA_FLOATING);
    rs_ui_plate(ui, box);
    rs_box body = rs_box_inset(rs_box_cut_top(&box, BODY_HEIGHT + 2 * PADDING), PADDING, PADDING);
    show_topics(ui, desk, rs_box_cut_left(&body, TOPICS_WIDTH));
    body.left += PADDING;
    rs_ui_rule_beside(ui, body);
    body.left += RS_UI_MARGIN;
    show_form(ui, desk, body);
    rs_ui_rule_above(ui, box);
    show_terms(ui, desk, rs_box_inset(box, PADDING, PADDING));
    rs_toolkit_end_area(ui->toolkit);
}
