#include "app/lessons/panel.h"

#include "app/panels/button.h"
#include "app/panels/sections.h"
#include "reduce/remote/address.h"

enum { TITLE_LINES = 3, TEXT_LINES = 60 };

static const float PROGRESS_HEIGHT = 4;
static const float FOOTER_HEIGHT = 52;
static const float CURTAIN_WIDTH = 380;
static const float LISTENING_SIGN = 56;

static void write_prose(rs_ui *ui, rs_pen pen, rs_box *column, const char *text)
{
    if (!*text)
        return;
    char *plain = rs_finding_plain(text);
    rs_pen_wrap(ui, pen, column, TEXT_LINES, plain);
    column->top += RS_UI_GAP;
    free(plain);
}

/* A heading and a text on a tinted ground. */
static void write_card(rs_ui *ui, rs_box *column, rs_color color, const char *heading, const char *text)
{
    rs_pen strong = {RS_TYPE_STRONG, rs_color_mix(color, ui->palette->text, 0.25F)};
    rs_pen plain = rs_pen_plain(ui, RS_TYPE_BODY);
    char *words = rs_finding_plain(text);
    float width = rs_box_width(*column) - 2 * RS_UI_GAP;
    float height = rs_pen_height(ui, strong, width, TEXT_LINES, heading) +
                   (*words ? rs_pen_height(ui, plain, width, TEXT_LINES, words) : 0);
    rs_box card = rs_box_cut_top(column, height + 2 * RS_UI_GAP);
    rs_toolkit_fill(ui->toolkit, card, RS_UI_RADIUS, rs_ui_tint(ui, color, 0.14F));
    card = rs_box_inset(card, RS_UI_GAP, RS_UI_GAP);
    rs_pen_wrap(ui, strong, &card, TEXT_LINES, heading);
    rs_pen_wrap(ui, plain, &card, TEXT_LINES, words);
    column->top += RS_UI_GAP;
    free(words);
}

static void show_heading(rs_ui *ui, rs_sitting *self, rs_box *box)
{
    const rs_lesson *lesson = self->work->lesson;
    rs_box row = rs_box_cut_top(box, RS_SECTION_HEADING);
    rs_button leave = {"leave the lesson", .icon = RS_ICON_CROSS, .tip = "Leave the lesson, and keep the run open",
                       .small = true};
    self->leaves |= rs_button_right(ui, &row, &leave);
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_STRONG), row, lesson->title);
    rs_box steps = rs_box_cut_top(box, PROGRESS_HEIGHT);
    steps.right += PROGRESS_HEIGHT;
    for (size_t page = 0; page < lesson->pages.count; page++) {
        rs_box step = rs_box_cut_left(&steps, rs_box_width(steps) / (float)(lesson->pages.count - page));
        step.right -= PROGRESS_HEIGHT;
        rs_toolkit_fill(ui->toolkit, step, PROGRESS_HEIGHT / 2,
                        page <= self->page ? ui->palette->accent : ui->palette->rule);
    }
    box->top += RS_UI_MARGIN;
}

static rs_phrase phrase_of(const rs_desk *desk, int64_t given)
{
    rs_sought_answer sought = rs_sitting_page(&desk->sitting)->answer;
    rs_phrase phrase;
    if (sought == RS_ANSWER_FLAW)
        snprintf(phrase.text, sizeof phrase.text, "%s", rs_diagnosis_choices[given].text);
    else if (sought == RS_ANSWER_MOMENT)
        snprintf(phrase.text, sizeof phrase.text, "%s", rs_label_time(given).text);
    else
        snprintf(phrase.text, sizeof phrase.text, "rank %u", (unsigned)given);
    return phrase;
}

static void show_choices(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    for (size_t index = 0; index < RS_DIAGNOSIS_CHOICES; index++) {
        rs_box row = rs_box_cut_top(column, RS_UI_CONTROL);
        column->top += RS_BETWEEN_BUTTONS;
        rs_touch touch =
            rs_ui_touch(ui, "choice", index, row, RS_CURSOR_HAND, "Click, or press its number: answer this");
        rs_toolkit_fill(
            ui->toolkit, row, RS_UI_RADIUS,
            rs_ui_tint(ui, touch.hovered ? ui->palette->accent : ui->palette->text, touch.hovered ? 0.2F : 0.07F));
        rs_pen_write(ui, (rs_pen){RS_TYPE_STRONG, ui->palette->accent, 0.5F}, rs_box_cut_left(&row, RS_UI_CONTROL),
                     rs_label_count(index + 1).text);
        const rs_attempts *attempts = &desk->sitting.attempts[desk->sitting.page];
        bool missed = attempts->misses > 0 && attempts->last == (int64_t)index;
        rs_pen_write(ui, missed ? (rs_pen){RS_TYPE_BODY, ui->palette->caution} : rs_pen_plain(ui, RS_TYPE_BODY), row,
                     rs_diagnosis_choices[index].text);
        if (touch.clicked)
            rs_sitting_answer(desk, (int64_t)index);
    }
    column->top += RS_UI_GAP;
}

static void show_outcome(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    const rs_sitting *self = &desk->sitting;
    const rs_lesson_page *page = rs_sitting_page(self);
    const rs_attempts *attempts = &self->attempts[self->page];
    const rs_answer_key *key = &self->work->key;
    char heading[sizeof(rs_phrase) + 32];
    if (attempts->solved) {
        snprintf(heading, sizeof heading, "%s: %s", attempts->told ? "The answer" : "Right",
                 (attempts->told ? rs_answer_key_phrase(key, page->answer) : phrase_of(desk, attempts->last)).text);
        write_card(ui, column, ui->palette->accent, heading, page->explanation);
        if (key->flaw.kind && page->is_last_question) {
            write_prose(ui, rs_pen_faint(ui, RS_TYPE_CAPTION), column, "What the report says");
            write_prose(ui, rs_pen_faint(ui, RS_TYPE_SMALL), column, key->flaw.text);
        }
    } else if (attempts->misses > 0) {
        snprintf(heading, sizeof heading, page->answer == RS_ANSWER_FLAW ? "That is not it" : "Not %s%s",
                 page->answer == RS_ANSWER_MOMENT ? "at " : "", phrase_of(desk, attempts->last).text);
        write_card(ui, column, ui->palette->caution, heading,
                   page->hints.count ? page->hints.items[RS_MIN(attempts->misses, page->hints.count) - 1]
                                     : "Look again, and try another.");
    }
}

static void show_question(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    const rs_sitting *self = &desk->sitting;
    bool chooses = rs_sitting_asks(self) && rs_sitting_page(self)->answer == RS_ANSWER_FLAW;
    if (chooses)
        show_choices(ui, desk, column);
    if (!rs_sitting_is_blind(self))
        show_outcome(ui, desk, column);
    if (!rs_sitting_asks(self) || self->attempts[self->page].misses == 0)
        return;
    rs_box row = rs_box_cut_top(column, RS_UI_CONTROL);
    if (rs_button_left(ui, &row, &(rs_button){"tell", .text = "Show the answer", .look = RS_BUTTON_RAISED}))
        rs_sitting_tell(desk);
}

static void show_fix(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    const rs_course_work *work = desk->sitting.work;
    write_card(ui, column, ui->palette->accent, "The gain", rs_lesson_gain(work->study, &work->fixed).text);
    rs_box row = rs_box_cut_top(column, RS_UI_CONTROL);
    for (rs_hearing_turn turn = RS_HEARING_BEFORE; turn <= RS_HEARING_AFTER; turn++) {
        rs_button hear = {"hear a run",
                          turn,
                          RS_ICON_PLAY,
                          turn == RS_HEARING_BEFORE ? "Before" : "After",
                          desk->sitting.hearing == turn ? RS_BUTTON_ON : RS_BUTTON_RAISED,
                          "Hear this run, at the same speed as the other"};
        if (rs_button_left(ui, &row, &hear) && desk->second.study == &work->fixed)
            rs_sitting_hear(desk, turn, false);
        row.left += RS_UI_GAP;
    }
    column->top += RS_UI_GAP;
}

static void show_task(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    const rs_lesson *lesson = desk->sitting.work->lesson;
    if (lesson->sources.count == 0)
        return;
    rs_arena texts = {0};
    const char *command = rs_arena_format(&texts, "rankscape learn %s --copy %s", rs_shell_word(lesson->handle, &texts),
                                          rs_shell_word(lesson->name, &texts));
    write_card(ui, column, ui->palette->text, "In a terminal", command);
    write_prose(ui, rs_pen_faint(ui, RS_TYPE_SMALL), column,
                lesson->machine ? "Change the program in that folder, and type “make check” there. This flaw needs "
                                  "simulation, so your run is replayed on a cluster's network."
                                : "Change the program in that folder, and type “make check” there.");
    rs_box row = rs_box_cut_top(column, RS_UI_CONTROL);
    if (rs_button_left(ui, &row, &(rs_button){"copy", .text = "Copy the command", .look = RS_BUTTON_RAISED}))
        rs_desk_copy(desk, rs_text_new("%s", command), "The command is on the clipboard");
    rs_arena_release(&texts);
}

static void go_on(rs_desk *desk)
{
    int64_t picked;
    if (!rs_sitting_asks(&desk->sitting))
        rs_sitting_turn(&desk->sitting, 1);
    else if (rs_sitting_picked(desk, &picked))
        rs_sitting_answer(desk, picked);
}

static void show_footer(rs_ui *ui, rs_desk *desk, rs_box box)
{
    static const char *const prompts[] = {"Click a rank", "Click a rank", "Click a moment", "Choose one"};
    rs_sitting *self = &desk->sitting;
    rs_toolkit_begin_area(ui->toolkit, "lesson's footer", box, RS_AREA_FIXED);
    rs_ui_rule_above(ui, box);
    rs_box row = rs_box_inset(box, RS_UI_MARGIN, 0);
    bool asks = rs_sitting_asks(self);
    int64_t picked = 0;
    bool ready = !asks || rs_sitting_picked(desk, &picked);
    char answer[sizeof(rs_phrase) + 16];
    snprintf(answer, sizeof answer, "Answer: %s", asks && ready ? phrase_of(desk, picked).text : "");
    const char *onward = self->page + 1 < self->work->lesson->pages.count ? "Next" : "Finish";
    rs_button next = {"go on",
                      .text = !asks   ? onward
                              : ready ? answer
                                      : prompts[rs_sitting_page(self)->answer],
                      .look = ready ? RS_BUTTON_MAIN : RS_BUTTON_DISABLED,
                      .tip = asks ? "Answer. PgDn skips the question" : "Go on", .key = "Enter"};
    if (rs_button_right(ui, &row, &next))
        go_on(desk);
    rs_button back = {"go back", .text = "Back", .look = self->page ? RS_BUTTON_QUIET : RS_BUTTON_DISABLED,
                      .tip = "The step before", .key = "PgUp"};
    if (rs_button_left(ui, &row, &back))
        rs_sitting_turn(self, -1);
    rs_ui_rule_beside(ui, box);
    rs_toolkit_end_area(ui->toolkit);
}

static void show_curtain(rs_ui *ui, rs_desk *desk, rs_box box, const char *name, bool speaks)
{
    rs_toolkit_begin_area(ui->toolkit, name, box, RS_AREA_FLOATING);
    rs_toolkit_fill(ui->toolkit, box, 0, ui->palette->background);
    rs_box words = rs_box_around(rs_box_middle(box), CURTAIN_WIDTH, 5 * LISTENING_SIGN);
    bool silent = desk->habits.muted || rs_console_trouble(&desk->console);
    if (speaks) {
        rs_pen_write(ui, (rs_pen){RS_TYPE_FIGURE, ui->palette->text, 0.5F}, rs_box_cut_top(&words, LISTENING_SIGN),
                     "Listen");
        const rs_view *view = &desk->view;
        rs_ui_meter(ui, rs_box_band(rs_box_cut_top(&words, LISTENING_SIGN / 2), PROGRESS_HEIGHT),
                    (double)(view->playback.playhead - view->bounds.from) /
                        (double)(view->bounds.to - view->bounds.from),
                    ui->palette->accent);
        rs_pen_wrap(ui, (rs_pen){RS_TYPE_BODY, silent ? ui->palette->caution : ui->palette->faint_text, 0.5F}, &words,
                    TITLE_LINES,
                    silent ? "There is no sound. Press V to look instead."
                           : "The picture comes with the answer, or with V.");
        words.top += RS_UI_MARGIN;
        words.bottom = box.bottom;
        show_outcome(ui, desk, &words);
    }
    rs_toolkit_end_area(ui->toolkit);
}

bool rs_lesson_press(rs_desk *desk, uint32_t key)
{
    rs_sitting *self = &desk->sitting;
    if (!self->work || desk->helping)
        return false;
    bool chooses = rs_sitting_asks(self) && rs_sitting_page(self)->answer == RS_ANSWER_FLAW;
    if (key == RS_KEY_ENTER)
        go_on(desk);
    else if (key == RS_KEY_PAGE_UP || key == RS_KEY_PAGE_DOWN)
        rs_sitting_turn(self, key == RS_KEY_PAGE_UP ? -1 : 1);
    else if (chooses && key >= '1' && key < '1' + RS_DIAGNOSIS_CHOICES)
        rs_sitting_answer(desk, key - '1');
    else if (key == 'v' && rs_sitting_is_blind(self))
        self->attempts[self->page].peeked = true;
    else
        return false;
    return true;
}

void rs_panel_lesson(rs_ui *ui, rs_desk *desk, const rs_window_layout *layout)
{
    rs_sitting *self = &desk->sitting;
    const rs_lesson_page *page = rs_sitting_page(self);
    if (rs_sitting_is_blind(self)) {
        show_curtain(ui, desk, layout->overview, "curtain over the overview", false);
        show_curtain(ui, desk, layout->room, "curtain", true);
    }
    rs_box box = layout->side;
    if (rs_box_width(box) <= 0)
        return;
    rs_box footer = rs_box_cut_bottom(&box, FOOTER_HEIGHT);
    rs_box column = rs_box_inset(box, RS_UI_MARGIN, 0);
    column.top = rs_toolkit_begin_area(ui->toolkit, self->page % 2 ? "odd page" : "even page", box, RS_AREA_SCROLLING);
    column.bottom = INFINITY;
    show_heading(ui, self, &column);
    write_prose(ui, rs_pen_plain(ui, RS_TYPE_TITLE), &column, page->title);
    write_prose(ui, rs_pen_plain(ui, RS_TYPE_BODY), &column, page->caption);
    if (page->kind == RS_LESSON_QUESTION)
        show_question(ui, desk, &column);
    else if (page->kind == RS_LESSON_FIX)
        show_fix(ui, desk, &column);
    else if (page->kind == RS_LESSON_TASK)
        show_task(ui, desk, &column);
    column.top += RS_UI_GAP / 2;
    write_prose(ui, rs_pen_faint(ui, RS_TYPE_SMALL), &column, desk->caveat.text);
    if (column.top > box.bottom + 1)
        rs_section_fade_bottom(ui, box);
    rs_ui_rule_beside(ui, box);
    rs_toolkit_extend_area(ui->toolkit, column.top);
    rs_toolkit_end_area(ui->toolkit);
    show_footer(ui, desk, footer);
}
