/* The start screen: open, the demo and the recent traces at the left, and the lessons at the right. */
#include <math.h>
#include <string.h>

#include "app/lobby/pages.h"
#include "app/panels/actions.h"

/* What can be highlighted, in the order of the down arrow. */
enum { OPEN, DEMO, FIRST_RECENT, FIRST_LESSON = FIRST_RECENT + RS_RECENT_LIMIT };

enum { REMARK_LINES = 2, LESSON_COLUMNS = 2 };

static const float WIDEST = 1000;
static const float TALLEST = 660;
static const float SIDE_MARGIN = 40;
static const float BAR_HEIGHT = 40;
static const float HEADER_HEIGHT = 116;
static const float HEADING_HEIGHT = 34;
static const float FOOTER_HEIGHT = 40;
static const float LEAST_CARD_HEIGHT = 50;
static const float MOST_CARD_HEIGHT = 74;
static const float RECENT_HEIGHT = 30;
static const float BETWEEN_COLUMNS = 36;
static const float LEFT_SHARE = 0.43F;
static const float SKETCH_WIDTH = 60;
static const float SKETCH_ROW = 7;
static const float BADGE_SIDE = 36;

static void choose(rs_lobby *lobby, size_t item)
{
    lobby->trouble = (rs_error){0};
    if (item == OPEN) {
        lobby->from_start = true;
        rs_lobby_show_dialog(lobby, RS_PAGE_OPEN, NULL);
    } else if (item == DEMO) {
        rs_lobby_wish_for(lobby, RS_LOBBY_DEMO, NULL);
    } else if (item < FIRST_LESSON) {
        rs_lobby_wish_for(lobby, RS_LOBBY_OPEN, lobby->recent[item - FIRST_RECENT].path);
    } else {
        rs_lobby_wish_for(lobby, RS_LOBBY_LESSON, lobby->lessons.items[item - FIRST_LESSON]->name);
    }
}

/* Returns whether it is highlighted. */
static bool operate(rs_ui *ui, rs_lobby *lobby, size_t item, rs_box box)
{
    rs_touch touch = rs_ui_touch(ui, "item", item, box, RS_CURSOR_HAND, NULL);
    if (touch.hovered && (ui->moved.x != 0 || ui->moved.y != 0))
        lobby->highlighted = item;
    if (touch.clicked)
        choose(lobby, item);
    return lobby->highlighted == item;
}

/* Returns its inside. */
static rs_box show_card(rs_ui *ui, rs_lobby *lobby, size_t item, rs_box box)
{
    box.bottom -= RS_UI_GAP;
    bool lit = operate(ui, lobby, item, box);
    rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->accent, lit ? 0.12F : 0));
    rs_toolkit_outline(ui->toolkit, box, RS_UI_RADIUS, 1, lit ? ui->palette->accent : ui->palette->rule);
    return rs_box_inset(box, RS_UI_MARGIN, 0);
}

static void write_card(rs_ui *ui, rs_box box, const char *title, const char *tag, const char *summary)
{
    box.left += RS_UI_MARGIN;
    box = rs_box_band(box, rs_type_leading(RS_TYPE_STRONG) + rs_type_leading(RS_TYPE_SMALL) + 2);
    rs_box line = rs_box_cut_top(&box, rs_type_leading(RS_TYPE_STRONG));
    rs_pen_write_cut(ui, (rs_pen){RS_TYPE_SMALL, ui->palette->faint_text, .align = 1}, &line, tag);
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_STRONG), line, title);
    box.top += 2;
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), box, summary);
}

static void show_badge(rs_ui *ui, rs_box *inside, rs_icon icon)
{
    rs_box badge = rs_box_band(rs_box_cut_left(inside, BADGE_SIDE), BADGE_SIDE);
    rs_toolkit_fill(ui->toolkit, badge, BADGE_SIDE / 2, ui->palette->accent);
    rs_icon_draw(ui, icon, badge, ui->palette->background);
}

static void show_sketch(rs_ui *ui, const rs_lesson *lesson, rs_box box)
{
    box = rs_box_band(box, (float)lesson->sketch.count * SKETCH_ROW);
    for (size_t row = 0; row < lesson->sketch.count; row++) {
        rs_box line = rs_box_cut_top(&box, SKETCH_ROW);
        line.bottom -= 1;
        float width = rs_box_width(line) / (float)strlen(lesson->sketch.items[row]);
        for (const char *cell = lesson->sketch.items[row]; *cell; cell++)
            rs_toolkit_fill(ui->toolkit, rs_box_cut_left(&line, width), 0,
                            ui->palette->states[*cell == '=' ? RS_STATE_COMPUTING : RS_STATE_WAITING]);
    }
}

static void show_heading(rs_ui *ui, rs_box *column, const char *title, const char *remark)
{
    rs_box line = rs_box_cut_top(column, HEADING_HEIGHT);
    rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_STRONG), &line, title);
    line.left += RS_UI_MARGIN;
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), line, remark);
}

static void list_lessons(rs_lobby *lobby)
{
    for (rs_label name; *(name = rs_settings_built_in(RS_LESSON_FOLDER, lobby->lessons.count)).text;) {
        rs_lesson *lesson = rs_lesson_open(name.text, &lobby->trouble);
        if (!lesson)
            return;
        RS_ARRAY_PUSH(lobby->lessons, lesson);
    }
}

static size_t lesson_rows(const rs_lobby *lobby)
{
    return RS_MAX((lobby->lessons.count + LESSON_COLUMNS - 1) / LESSON_COLUMNS, 1);
}

/* The cards run down one column and then the next. The heading has the summary of the one that is highlighted. */
static void show_lessons(rs_ui *ui, rs_lobby *lobby, rs_box room, float card_height)
{
    bool lit = lobby->highlighted >= FIRST_LESSON;
    show_heading(ui, &room, "Lessons",
                 lit ? lobby->lessons.items[lobby->highlighted - FIRST_LESSON]->summary
                     : "See a flaw, hear it, and fix it");
    room.right += RS_UI_GAP;
    float width = rs_box_width(room) / LESSON_COLUMNS;
    rs_box column = {0};
    for (size_t index = 0; index < lobby->lessons.count; index++) {
        const rs_lesson *lesson = lobby->lessons.items[index];
        column = index % lesson_rows(lobby) ? column : rs_box_cut_left(&room, width);
        rs_box card = rs_box_cut_top(&column, card_height);
        card.right -= RS_UI_GAP;
        rs_box inside = show_card(ui, lobby, FIRST_LESSON + index, card);
        show_sketch(ui, lesson, rs_box_cut_left(&inside, SKETCH_WIDTH));
        inside.left += RS_UI_MARGIN;
        rs_pen pen = rs_pen_plain(ui, RS_TYPE_STRONG);
        inside = rs_box_band(inside, rs_pen_height(ui, pen, rs_box_width(inside), REMARK_LINES, lesson->title));
        rs_pen_wrap(ui, pen, &inside, REMARK_LINES, lesson->title);
    }
}

static void show_recent(rs_ui *ui, rs_lobby *lobby, size_t index, rs_box row)
{
    const rs_recent *recent = &lobby->recent[index];
    rs_box end = {row.right - RECENT_HEIGHT, row.top, row.right, row.bottom};
    if (lobby->highlighted == FIRST_RECENT + index) {
        rs_toolkit_fill(ui->toolkit, row, RS_UI_RADIUS, rs_ui_tint(ui, ui->palette->accent, 0.17F));
        rs_button forget = {"forget", index, RS_ICON_CROSS, .tip = "Take it off the list", "Delete", .small = true};
        if (rs_button_left(ui, &(rs_box){end.left + 2, end.top, end.right, end.bottom}, &forget))
            rs_lobby_wish_for(lobby, RS_LOBBY_FORGET, recent->path);
    }
    operate(ui, lobby, FIRST_RECENT + index, row);
    row.right = end.left;
    rs_pen faint = rs_pen_faint(ui, RS_TYPE_SMALL);
    rs_icon_draw(ui, RS_ICON_TRACE, rs_box_cut_left(&row, BADGE_SIDE),
                 recent->missing ? faint.color : ui->palette->accent);
    rs_pen_write_cut(ui, (recent->missing ? rs_pen_faint : rs_pen_plain)(ui, RS_TYPE_BODY), &row, recent->name);
    row.left += RS_UI_MARGIN;
    rs_lobby_write_path(ui, faint, row, recent->missing ? "not found" : recent->folder);
}

/* Returns how many recent traces fit. */
static size_t show_runs(rs_ui *ui, rs_lobby *lobby, rs_box column, float card_height)
{
    show_heading(ui, &column, "Start", "");
    rs_box inside = show_card(ui, lobby, OPEN, rs_box_cut_top(&column, card_height));
    show_badge(ui, &inside, RS_ICON_FOLDER);
    write_card(ui, inside, "Open a trace…", rs_actions[RS_ACTION_OPEN].key_name, "Or drop one here. Two are compared.");
    inside = show_card(ui, lobby, DEMO, rs_box_cut_top(&column, card_height));
    show_badge(ui, &inside, RS_ICON_PLAY);
    write_card(ui, inside, "Try the demo", "", "A real run, in 3D with sound. Needs no MPI.");

    show_heading(ui, &column, "Recent", "");
    if (lobby->recent_count == 0)
        rs_pen_wrap(ui, rs_pen_faint(ui, RS_TYPE_SMALL), &column, REMARK_LINES,
                    "The traces that you open are listed here.");
    size_t count = 0;
    for (; count < lobby->recent_count && rs_box_height(column) >= RECENT_HEIGHT; count++)
        show_recent(ui, lobby, count, rs_box_cut_top(&column, RECENT_HEIGHT));
    return count;
}

static void show_header(rs_ui *ui, rs_box box)
{
    rs_box words = rs_box_cut_left(&box, LEFT_SHARE * rs_box_width(box));
    box.left += BETWEEN_COLUMNS;
    box.bottom -= RS_UI_GAP;
    rs_ridges_draw(ui, box);
    words.top += RS_UI_GAP;
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_FIGURE), rs_box_cut_top(&words, rs_type_leading(RS_TYPE_FIGURE)),
                 "Rankscape");
    words.top += RS_UI_GAP;
    rs_pen_wrap(ui, rs_pen_faint(ui, RS_TYPE_BODY), &words, REMARK_LINES,
                "See and hear which ranks hold up your MPI program, when, and in what code.");
}

static void show_bar(rs_ui *ui, rs_lobby *lobby, rs_box row)
{
    const rs_action *theme = &rs_actions[RS_ACTION_THEME];
    if (rs_button_right(ui, &row, &(rs_button){"theme", .icon = RS_ICON_THEME, .tip = theme->text, theme->key_name}))
        lobby->theme ^= RS_THEME_LIGHT;
    if (!lobby->shown)
        return;
    char text[RS_DESCRIPTION_TEXT_SIZE / 2];
    snprintf(text, sizeof text, "Back to %s", lobby->shown);
    rs_button back = {"back", .icon = RS_ICON_UNDO, text, RS_BUTTON_ON, "It is as you left it", "Esc"};
    if (rs_button_left(ui, &row, &back))
        rs_lobby_wish_for(lobby, RS_LOBBY_BACK, NULL);
}

static void show_advice(rs_ui *ui, rs_box row)
{
    rs_pen_write_cut(ui, rs_pen_faint(ui, RS_TYPE_SMALL), &row, "To record a run of your own:");
    row.left += RS_UI_GAP;
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_SMALL), row, "rankscape record -o run.rks -- mpiexec -n 4 ./program");
}

static void press(rs_lobby *lobby, uint32_t key, size_t recent_count)
{
    size_t *item = &lobby->highlighted;
    size_t items = FIRST_LESSON + lobby->lessons.count;
    size_t step = key == RS_KEY_UP || key == (RS_KEY_SHIFT | RS_KEY_TAB) ? items - 1 : 1;
    if (key == RS_KEY_UP || key == RS_KEY_DOWN || (key & ~(uint32_t)RS_KEY_SHIFT) == RS_KEY_TAB)
        *item = (*item + step) % items;
    if (*item >= FIRST_RECENT + recent_count && *item < FIRST_LESSON)
        *item = key && step == 1 ? FIRST_LESSON : FIRST_RECENT + recent_count - 1;

    if (key == RS_KEY_LEFT)
        *item = *item >= FIRST_LESSON + lesson_rows(lobby) ? *item - lesson_rows(lobby) : OPEN;
    else if (key == RS_KEY_RIGHT)
        *item = RS_MIN(*item < FIRST_LESSON                 ? FIRST_LESSON
                       : *item + lesson_rows(lobby) < items ? *item + lesson_rows(lobby)
                                                            : *item,
                       items - 1);
    else if (key == RS_KEY_ENTER || rs_action_of(key) == RS_ACTION_OPEN)
        choose(lobby, key == RS_KEY_ENTER ? *item : OPEN);
    else if (key == RS_KEY_DELETE && *item >= FIRST_RECENT && *item < FIRST_LESSON)
        rs_lobby_wish_for(lobby, RS_LOBBY_FORGET, lobby->recent[*item - FIRST_RECENT].path);
    else if (key == RS_KEY_ESCAPE && lobby->shown)
        rs_lobby_wish_for(lobby, RS_LOBBY_BACK, NULL);
    else if (rs_action_of(key) == RS_ACTION_THEME)
        lobby->theme ^= RS_THEME_LIGHT;
}

void rs_start_show(rs_ui *ui, rs_lobby *lobby, uint32_t key)
{
    list_lessons(lobby);
    rs_box room = ui->window;
    show_bar(ui, lobby, rs_box_inset(rs_box_cut_top(&room, BAR_HEIGHT), RS_UI_GAP, 0));
    room.bottom -= RS_UI_MARGIN;
    room = rs_box_around(rs_box_middle(room), fminf(rs_box_width(room) - 2 * SIDE_MARGIN, WIDEST),
                         fminf(rs_box_height(room), TALLEST));
    show_header(ui, rs_box_cut_top(&room, HEADER_HEIGHT));
    float trouble_height = rs_lobby_trouble_height(ui, lobby, rs_box_width(room));
    rs_box footer = rs_box_cut_bottom(&room, fmaxf(trouble_height, FOOTER_HEIGHT));
    if (trouble_height > 0)
        rs_lobby_show_trouble(ui, lobby, rs_box_band(footer, trouble_height));
    else
        show_advice(ui, footer);

    float fitting = floorf((rs_box_height(room) - HEADING_HEIGHT) / (float)lesson_rows(lobby));
    float card_height = RS_CLAMP(fitting, LEAST_CARD_HEIGHT, MOST_CARD_HEIGHT);
    size_t recent_count = show_runs(ui, lobby, rs_box_cut_left(&room, LEFT_SHARE * rs_box_width(room)), card_height);
    room.left += BETWEEN_COLUMNS;
    show_lessons(ui, lobby, room, card_height);
    press(lobby, key, recent_count);
}
