#include "app/panels/flow_form.h"

#include <ctype.h>
#include <string.h>

#include "app/panels/button.h"
#include "app/panels/flow_editor.h"
#include "app/panels/menu.h"
#include "app/panels/sections.h"
#include "reduce/flow/operator.h"

enum { MOST_MISTAKE_LINES = 12, MOST_HELP_LINES = 3, MOST_VALUE_LINES = 4 };

static const float LABEL_HEIGHT = 20;
static const float FIELD_HEIGHT = 26;

static bool is_shown(const rs_desk *desk)
{
    const rs_board *board = &desk->view.board;
    return desk->editor->open && !desk->habits.side_hidden && !desk->habits.mixing &&
           rs_board_place(board, &rs_chart_pipeline) < board->count;
}

bool rs_flow_form_advance(rs_desk *desk)
{
    rs_flow_editor *editor = desk->editor;
    rs_board *board = &desk->view.board;
    if (rs_board_place(board, &rs_chart_pipeline) < board->count) {
        rs_option_value node = rs_board_option(board, &rs_chart_pipeline, "node");
        bool chosen = *node.text && strcmp(node.text, editor->node.text) != 0;
        editor->open = editor->open || (chosen && desk->dock.pointed == &rs_chart_pipeline);
        editor->node = node;
        rs_flow_editor_follow(editor, board);
    }
    if (!is_shown(desk))
        editor->typing = RS_FLOW_TYPING_NOTHING;
    return is_shown(desk);
}

void rs_flow_form_show_button(rs_ui *ui, rs_desk *desk, const rs_scene *chart, rs_box *row)
{
    bool shown = is_shown(desk);
    rs_button button = {"edit", .text = "Edit", .look = shown ? RS_BUTTON_ON : RS_BUTTON_RAISED,
                        .tip = "Open, edit and save the pipeline", .small = true};
    if (chart != &rs_chart_pipeline || !rs_button_right(ui, row, &button))
        return;
    desk->editor->open = !shown;
    desk->habits.side_hidden = desk->habits.mixing = false;
}

bool rs_flow_form_typing(const rs_desk *desk)
{
    return desk->editor->typing != RS_FLOW_TYPING_NOTHING;
}

static void enter(rs_desk *desk)
{
    bool saves = desk->editor->typing == RS_FLOW_TYPING_SAVE;
    if (rs_flow_editor_enter(desk->editor, &desk->view.board) && saves)
        desk->notice = "The pipeline is saved, and `rankscape reduce TRACE FILE` runs it";
}

bool rs_flow_form_press(rs_desk *desk, uint32_t key)
{
    rs_flow_editor *editor = desk->editor;
    rs_board *board = &desk->view.board;
    bool steps = key == RS_KEY_TAB || key == RS_KEY_DOWN || key == RS_KEY_UP;
    if (key == RS_KEY_ESCAPE) {
        rs_flow_editor_begin(editor, board, RS_FLOW_TYPING_NOTHING, 0);
    } else if (key == RS_KEY_ENTER) {
        enter(desk);
    } else if (steps && editor->typing == RS_FLOW_TYPING_FIELD) {
        rs_flow_editor_move(editor, board,
                            (editor->field + (key == RS_KEY_UP ? editor->fields.count - 1 : 1)) % editor->fields.count);
    } else {
        return false;
    }
    return true;
}

static void write_sentence(rs_ui *ui, rs_color color, rs_box *column, unsigned most_lines, const char *text)
{
    char *sentence = rs_text_new("%s", text);
    /* It may begin with a file's name. */
    if (sentence[strspn(sentence, "abcdefghijklmnopqrstuvwxyz")] == ' ')
        *sentence = (char)toupper((unsigned char)*sentence);
    column->top += RS_UI_GAP / 2;
    rs_pen_wrap(ui, (rs_pen){.type = RS_TYPE_SMALL, .color = color}, column, most_lines, sentence);
    free(sentence);
}

/* The text field, and below it the mistake or else the help. */
static void show_typed(rs_ui *ui, rs_flow_editor *editor, rs_box *column, const char *help)
{
    /* The toolkit keeps a field's text for as long as its name stays. */
    static const char *const names[] = {"typed", "typed anew"};
    bool wrong = editor->mistake.kind != RS_ERROR_NONE;
    rs_box box = rs_box_cut_top(column, FIELD_HEIGHT);
    rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, ui->palette->background);
    rs_toolkit_outline(ui->toolkit, box, RS_UI_RADIUS, 1, wrong ? ui->palette->caution : ui->palette->accent);
    if (rs_toolkit_field(ui->toolkit, names[editor->turn % RS_COUNT(names)], rs_box_inset(box, RS_UI_GAP, 0),
                         RS_TYPE_BODY, editor->typed, sizeof editor->typed))
        rs_flow_editor_retype(editor);
    if (editor->mistake.kind != RS_ERROR_NONE)
        write_sentence(ui, ui->palette->caution, column, MOST_MISTAKE_LINES, editor->mistake.message);
    else
        write_sentence(ui, ui->palette->faint_text, column, MOST_HELP_LINES, help);
    ui->hint = editor->typing == RS_FLOW_TYPING_FIELD
                   ? "Enter: apply · Esc: cancel · Tab: next · Left empty, it is removed"
                   : "Enter: go ahead · Esc: cancel";
}

static void show_path(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_flow_editor *editor = desk->editor;
    bool saves = editor->typing == RS_FLOW_TYPING_SAVE;
    show_typed(ui, editor, column, "a path, from the folder in which the viewer was started");
    rs_box row = rs_box_cut_top(column, RS_UI_CONTROL + RS_UI_GAP);
    const char *verb = editor->replaces ? "Replace" : saves ? "Save" : "Open";
    if (rs_button_right(ui, &row, &(rs_button){"enter", .text = verb, .look = RS_BUTTON_MAIN, .small = true}))
        enter(desk);
    if (rs_button_right(ui, &row, &(rs_button){"cancel", .text = "Cancel", .look = RS_BUTTON_RAISED}))
        rs_flow_editor_begin(editor, &desk->view.board, RS_FLOW_TYPING_NOTHING, 0);
}

static bool show_menu_button(rs_ui *ui, rs_box *row, const char *name, const char *text, const char *tip)
{
    rs_box anchor = *row;
    bool clicked =
        rs_button_right(ui, row, &(rs_button){name, 0, RS_ICON_DOWN, text, .look = RS_BUTTON_RAISED, .tip = tip});
    anchor.left = row->right;
    if (clicked)
        rs_menu_toggle(ui, name, 0, anchor);
    return clicked;
}

static void show_head(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_flow_editor *editor = desk->editor;
    rs_board *board = &desk->view.board;
    rs_box row = rs_section_heading(ui, column, "Pipeline");
    if (rs_button_right(ui, &row, &(rs_button){"close", .icon = RS_ICON_CROSS, .tip = "Close", .small = true}))
        editor->open = false;
    if (editor->parsed.flow &&
        rs_button_right(ui, &row, &(rs_button){"save", .text = "Save", .look = RS_BUTTON_RAISED}))
        rs_flow_editor_begin(editor, board, RS_FLOW_TYPING_SAVE, 0);
    if (show_menu_button(ui, &row, "pipelines", "Open", "A shipped pipeline, or a file"))
        rs_flow_editor_begin(editor, board, RS_FLOW_TYPING_NOTHING, 0);

    row = rs_box_cut_top(column, LABEL_HEIGHT);
    if (editor->parsed.draft.edited)
        rs_pen_write_cut(ui, (rs_pen){RS_TYPE_SMALL, ui->palette->caution, .align = 1}, &row, "not saved");
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_BODY), row, rs_draft_name(board).text);
    if (editor->typing == RS_FLOW_TYPING_OPEN || editor->typing == RS_FLOW_TYPING_SAVE)
        show_path(ui, desk, column);
    else if (editor->typing == RS_FLOW_TYPING_NOTHING && editor->mistake.kind != RS_ERROR_NONE)
        write_sentence(ui, ui->palette->caution, column, MOST_MISTAKE_LINES, editor->mistake.message);
}

/* True if it was clicked. */
static bool show_field(rs_ui *ui, rs_flow_editor *editor, size_t number, rs_box *column)
{
    const rs_flow_field *field = &editor->fields.items[number];
    const char *help = field->option ? field->option->help : field->key ? "the column's formula" : "NAME = FORMULA";
    column->top += RS_UI_GAP / 2;
    rs_box label = rs_box_cut_top(column, LABEL_HEIGHT);
    rs_pen_write_cut(ui, field->setting ? rs_pen_plain(ui, RS_TYPE_SMALL) : rs_pen_faint(ui, RS_TYPE_SMALL), &label,
                     field->key ? field->key : "a new column");
    label.left += RS_UI_GAP;
    if (field->option && strchr(field->option->value, '|'))
        rs_pen_write(ui, (rs_pen){RS_TYPE_SMALL, ui->palette->faint_text, .align = 1}, label, field->option->value);
    if (editor->typing == RS_FLOW_TYPING_FIELD && editor->field == number) {
        show_typed(ui, editor, column, help);
        return false;
    }
    rs_pen pen = field->setting ? rs_pen_plain(ui, RS_TYPE_BODY) : rs_pen_faint(ui, RS_TYPE_SMALL);
    const char *text = field->setting ? field->value : help;
    unsigned lines = field->setting ? MOST_VALUE_LINES : 1;
    float height = rs_pen_height(ui, pen, rs_box_width(*column) - 2 * RS_UI_GAP, lines, text);
    rs_box box = rs_box_cut_top(column, RS_MAX(height + RS_UI_GAP, FIELD_HEIGHT));
    rs_touch touch = rs_ui_touch(ui, "field", number, box, RS_CURSOR_TEXT, "Click: change this option");
    if (field->setting)
        rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, ui->palette->background);
    rs_toolkit_outline(ui->toolkit, box, RS_UI_RADIUS, 1, touch.hovered ? ui->palette->faint_text : ui->palette->rule);
    box = rs_box_band(rs_box_inset(box, RS_UI_GAP, 0), height);
    rs_pen_wrap(ui, pen, &box, lines, text);
    return touch.clicked;
}

static void show_node(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_flow_editor *editor = desk->editor;
    const rs_flow_node *node = editor->parsed.node;
    column->top += RS_UI_GAP;
    rs_ui_rule_above(ui, *column);
    rs_box row = rs_box_cut_top(column, RS_SECTION_HEADING);
    column->top -= RS_UI_GAP;
    show_menu_button(ui, &row, "nodes", "Nodes", "Choose another node");
    rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_STRONG), row, node->section->name);
    write_sentence(ui, ui->palette->faint_text, column, MOST_HELP_LINES, node->operation->help);
    size_t clicked = SIZE_MAX;
    for (size_t field = 0; field < editor->fields.count; field++)
        clicked = show_field(ui, editor, field, column) ? field : clicked;
    if (clicked != SIZE_MAX)
        rs_flow_editor_move(editor, &desk->view.board, clicked);
}

static void show_pipelines(rs_ui *ui, rs_desk *desk)
{
    rs_flow_editor *editor = desk->editor;
    rs_board *board = &desk->view.board;
    rs_arena texts = {0};
    RS_ARRAY(rs_menu_item) items = {0};
    for (rs_label name; *(name = rs_settings_built_in(RS_FLOW_FOLDER, items.count)).text;) {
        rs_flow *flow = rs_flow_open(name.text, &(rs_error){0});
        RS_ARRAY_PUSH(items, (rs_menu_item){rs_arena_format(&texts, "%s", name.text),
                                            rs_arena_format(&texts, "%s", flow ? flow->title : ""),
                                            strcmp(name.text, rs_draft_name(board).text) == 0});
        rs_flow_destroy(&flow);
    }
    RS_ARRAY_PUSH(items, (rs_menu_item){"A file…"});
    size_t chosen = rs_menu_show(ui, items.items, items.count);
    if (chosen + 1 == items.count)
        rs_flow_editor_begin(editor, board, RS_FLOW_TYPING_OPEN, 0);
    else if (chosen < items.count && rs_draft_open(board, items.items[chosen].text, editor->texts, &editor->mistake))
        rs_draft_choose_node(board, "");
    RS_ARRAY_RELEASE(items);
    rs_arena_release(&texts);
}

static void show_nodes(rs_ui *ui, rs_desk *desk)
{
    const rs_draft_flow *parsed = &desk->editor->parsed;
    size_t count = parsed->flow->nodes.count;
    rs_menu_item *items = RS_NEW(rs_menu_item, count);
    for (size_t index = 0; index < count; index++) {
        const rs_flow_node *node = &parsed->flow->nodes.items[index];
        items[index] = (rs_menu_item){node->heading.name, node->operation->name, node == parsed->node};
    }
    size_t chosen = rs_menu_show(ui, items, count);
    if (chosen < count)
        rs_draft_choose_node(&desk->view.board, items[chosen].text);
    free(items);
}

void rs_panel_flow_form(rs_ui *ui, rs_desk *desk, rs_box box)
{
    rs_flow_editor *editor = desk->editor;
    bool pressed_beside = ui->controls.buttons[0] && !editor->held && !rs_box_holds(box, ui->pointer.x, ui->pointer.y);
    editor->held = ui->controls.buttons[0];
    if (rs_flow_form_typing(desk) && pressed_beside)
        rs_flow_editor_begin(editor, &desk->view.board, RS_FLOW_TYPING_NOTHING, 0);
    rs_box column = rs_box_inset(box, RS_UI_MARGIN, 0);
    column.top = rs_toolkit_begin_area(ui->toolkit, "pipeline form", box, RS_AREA_SCROLLING);
    show_head(ui, desk, &column);
    if (editor->parsed.node)
        show_node(ui, desk, &column);
    rs_ui_rule_beside(ui, box);
    rs_toolkit_extend_area(ui->toolkit, column.top + RS_UI_GAP);
    rs_toolkit_end_area(ui->toolkit);
    if (rs_menu_is_open(ui, "pipelines", 0))
        show_pipelines(ui, desk);
    if (rs_menu_is_open(ui, "nodes", 0) && editor->parsed.flow)
        show_nodes(ui, desk);
}
