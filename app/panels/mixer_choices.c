/* The mixer's choice of a map and of an output. */
#include <string.h>

#include "app/panels/button.h"
#include "app/panels/mixer.h"
#include "app/panels/sections.h"

enum { MISTAKE_LINES = 7, SOLOIST_LINES = 2 };

static const float LINE_HEIGHT = 25;

/* One of a row of choices, which goes on in a new line where it is full. */
static bool show_choice(rs_ui *ui, rs_box *column, rs_box *line, rs_button button, bool chosen)
{
    button.small = true;
    button.look = chosen ? RS_BUTTON_ON : RS_BUTTON_RAISED;
    if (rs_button_width(ui, &button) > rs_box_width(*line))
        *line = rs_box_cut_top(column, LINE_HEIGHT);
    return rs_button_left(ui, line, &button);
}

bool rs_mixer_panel_press(rs_desk *desk, uint32_t key)
{
    rs_console *console = &desk->console;
    if (key == RS_KEY_ENTER)
        console->typing = *console->path && !rs_console_choose_map(console, console->path);
    else if (key == RS_KEY_ESCAPE)
        console->typing = false;
    else
        return false;
    return true;
}

static void show_path(rs_ui *ui, rs_console *console, rs_box frame)
{
    rs_toolkit_fill(ui->toolkit, frame, RS_UI_RADIUS, ui->palette->background);
    rs_toolkit_outline(ui->toolkit, frame, RS_UI_RADIUS, 1, ui->palette->accent);
    rs_box field = rs_box_inset(frame, RS_UI_GAP, 0);
    rs_toolkit_field(ui->toolkit, "map", field, RS_TYPE_BODY, console->path, sizeof console->path);
    if (!*console->path)
        rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_BODY), rs_box_inset(field, RS_UI_GAP / 2, 0), "The path of a map");
    ui->hint = "Enter: play that map · Esc: keep this one";
    if (ui->controls.buttons[0] && !rs_box_holds(frame, ui->pointer.x, ui->pointer.y))
        console->typing = false;
}

static void show_soloists(rs_ui *ui, const rs_rank_set *soloists, rs_box *column)
{
    if (soloists->count == 0)
        return;
    char *text = rs_text_new("The voices are %s. Select or show others to hear them.",
                             rs_label_members(soloists, 0, soloists->count).text);
    rs_pen_wrap(ui, rs_pen_plain(ui, RS_TYPE_SMALL), column, SOLOIST_LINES, text);
    free(text);
}

void rs_section_sound_map(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_console *console = &desk->console;
    rs_box heading = rs_section_heading(ui, column, "Map");
    heading.left += RS_UI_GAP;
    if (console->watcher) {
        const char *path = console->setup.choice.map->name;
        const char *slash = strrchr(path, '/');
        rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), heading, slash ? slash + 1 : path);
    }
    rs_box line = {0};
    const char *name;
    for (size_t index = 0; (name = rs_sound_map_shipped(index)); index++) {
        bool chosen = !console->watcher && strcmp(name, console->setup.choice.map->name) == 0;
        if (show_choice(ui, column, &line, (rs_button){"map", index, .text = name}, chosen))
            rs_console_choose_map(console, name);
    }
    rs_button file = {"file", .text = "File…", .tip = "Play a map of your own, which is read again when it changes"};
    if (show_choice(ui, column, &line, file, console->watcher || console->typing))
        console->typing = true;
    column->top += RS_UI_GAP / 2;
    if (console->typing) {
        show_path(ui, console, rs_box_cut_top(column, RS_UI_CONTROL));
        column->top += RS_UI_GAP / 2;
    }
    if (console->map_trouble.kind == RS_ERROR_NONE)
        rs_section_remark(ui, column, console->setup.choice.map->title);
    else
        rs_pen_wrap(ui, (rs_pen){.type = RS_TYPE_SMALL, .color = ui->palette->caution}, column, MISTAKE_LINES,
                    console->map_trouble.message);
    show_soloists(ui, &console->soloists, column);
}

static void show_hearings(rs_ui *ui, rs_console *console, rs_box *column)
{
    static const rs_button buttons[] = {
        {"hearing", RS_HEARING_HEADPHONES, .text = "Headphones", .tip = "Sources lie all around the head"},
        {"hearing", RS_HEARING_SPEAKERS, .text = "Speakers", .tip = "Sources lie between left and right"},
        {"hearing", RS_HEARING_MONO, .text = "Mono", .tip = "Both ears hear the same"},
    };
    rs_hearing wanted = console->setup.output.hearing;
    rs_hearing given = console->status.output.hearing;
    rs_box line = {0};
    for (const rs_button *button = buttons; button < buttons + RS_COUNT(buttons); button++) {
        if (show_choice(ui, column, &line, *button, button->number == (wanted == RS_HEARING_USUAL ? given : wanted))) {
            console->setup.output.hearing = (rs_hearing)button->number;
            rs_console_connect(console);
        }
    }
    if (wanted == RS_HEARING_HEADPHONES && given == RS_HEARING_SPEAKERS)
        rs_section_remark(ui, column, "This device plays as for speakers.");
}

/* Row 0 is the system's default. */
static void show_cards(rs_ui *ui, rs_console *console, rs_box *column)
{
    rs_sound_output *output = &console->setup.output;
    for (size_t row = 0; row <= console->cards.count; row++) {
        const char *card = row ? console->cards.names[row - 1] : "";
        rs_box line = rs_box_cut_top(column, LINE_HEIGHT);
        rs_touch touch = rs_ui_touch(ui, "card", row, line, RS_CURSOR_HAND, "Click: play on this device");
        bool chosen = strcmp(card, output->card) == 0;
        if (chosen || touch.hovered)
            rs_toolkit_fill(ui->toolkit, line, RS_UI_RADIUS,
                            chosen ? rs_ui_tint(ui, ui->palette->accent, 0.17F)
                                   : rs_ui_tint(ui, ui->palette->text, 0.06F));
        rs_pen_write(ui, rs_pen_plain(ui, RS_TYPE_SMALL), rs_box_inset(line, RS_UI_GAP, 0),
                     row ? card : "The system's default");
        if (touch.clicked) {
            snprintf(output->card, sizeof output->card, "%s", card);
            console->lists_cards = false;
            rs_console_connect(console);
        }
    }
}

void rs_section_sound_output(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_console *console = &desk->console;
    rs_box heading = rs_section_heading(ui, column, "Output");
    rs_button change = {"devices", .text = "Device…", .look = console->lists_cards ? RS_BUTTON_ON : RS_BUTTON_RAISED,
                        .tip = "Choose the sound card", .small = true};
    if (rs_button_right(ui, &heading, &change)) {
        console->lists_cards = !console->lists_cards;
        if (console->lists_cards)
            console->cards = rs_cards_list();
    }
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), rs_box_inset(heading, RS_UI_GAP, 0), console->status.output.card);
    if (console->lists_cards)
        show_cards(ui, console, column);
    else
        show_hearings(ui, console, column);
}
