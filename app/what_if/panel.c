#include "app/what_if/panel.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "app/panels/actions.h"
#include "app/panels/menu.h"
#include "app/panels/sections.h"
#include "app/panels/slider.h"
#include "scenes/portrait.h"

enum { PROFILE_ROWS = 64, COSTLIEST_REGIONS = 8, FAILURE_LINES = 14 };

static const char MACHINE_MENU[] = "what-if machine";
static const char REGION_MENU[] = "what-if region";

static const float GAIN_HEIGHT = 32;
static const float BAR_ROW_HEIGHT = 20;
static const float BAR_HEIGHT = 10;
static const float BAR_NAME_WIDTH = 68;
static const float FIGURE_WIDTH = 64;
static const float PROGRESS_HEIGHT = 2;
static const float LABEL_HEIGHT = 22;
static const float SLIDER_HEIGHT = 16;
static const float TIGHT_HEIGHT = 450;       /* of a panel with no room between its controls */
static const float HEIGHT_WITH_LEGEND = 640; /* from which that is in sight too */
static const float MOST_AIR = 12;
static const float AIR_SHARE = 0.08F;  /* of the room to spare, for each gap */
static const double LEAST_GAIN = 1e-3; /* that is worth a figure */

static const struct {
    const char *name;
    const char *hint;
} DIALS[RS_DIALS] = {
    {"Latency", "Drag: the time that a message takes to cross the network · Double click: the machine's own"},
    {"Bandwidth", "Drag: the speed of the network · Double click: the machine's own"},
    {"Balance", "Drag: move each rank's work toward the mean of all · Double click: as recorded"},
    {"Speed-up of", "Drag: make the region and what it calls faster or slower · Double click: as recorded"},
    {"Noise", "Drag: lengthen each computation by a random share up to this · Double click: none"},
};

/* Those that can be sped up: the costliest, then the selected one. */
typedef struct regions {
    size_t count;
    const char *names[COSTLIEST_REGIONS + 1];
    rs_label remarks[COSTLIEST_REGIONS + 1];
} regions;

static void offer_region(regions *offered, rs_region region, rs_label remark)
{
    for (size_t index = 0; index < offered->count; index++)
        if (strcmp(offered->names[index], region.name) == 0)
            return;
    if (region.activity != RS_ACTIVITY_COMPUTING)
        return;
    offered->names[offered->count] = region.name;
    offered->remarks[offered->count++] = remark;
}

static void offer_costliest(regions *offered, rs_desk *desk)
{
    rs_window window = desk->what_if.study->window;
    rs_query query = {.kind = RS_QUERY_MODULE,
                      .window = window,
                      .ranks = desk->ranks,
                      .limit = PROFILE_ROWS,
                      .module = "profile",
                      .option = "rest=show\n"};
    const rs_answer *profile = window.from < window.to ? rs_asker_get(desk->asker, "what if", 0, &query) : NULL;
    for (size_t row = 0; profile && row < profile->table.row_count && offered->count < COSTLIEST_REGIONS; row++) {
        uint32_t region = rs_source_find_region(desk->source, rs_table_get(&profile->table, row, "region").text);
        double seconds = rs_table_get(&profile->table, row, "exclusive_s").number;
        double share = seconds / (rs_seconds(window.to - window.from) * desk->ranks->count);
        if (region != RS_NONE && share >= LEAST_GAIN)
            offer_region(offered, rs_source_region(desk->source, region), rs_label_share(share));
    }
}

static void offer_selected(regions *offered, const rs_desk *desk)
{
    rs_focus focus = rs_desk_focus(desk);
    if (focus.view.selection.kind != RS_PICK_CALL && focus.view.selection.kind != RS_PICK_ODDITY)
        return;
    const rs_details *details = rs_details_ask(&focus.trace, RS_PORTRAIT_SLOT, &focus.view.selection);
    if (!details || details->kind != RS_SUBJECT_CALL)
        return;
    uint32_t region =
        rs_source_find_region(desk->source, rs_source_region(focus.trace.source, details->call.whole.region).name);
    if (region != RS_NONE)
        offer_region(offered, rs_source_region(desk->source, region), (rs_label){"selected"});
}

static void show_heading(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_what_if *self = &desk->what_if;
    rs_box heading = rs_section_heading(ui, column, "What if");
    rs_action_button(ui, desk, RS_ACTION_WHAT_IF, (rs_button){.icon = RS_ICON_CROSS, .tip = "Close", .small = true},
                     rs_button_right, &heading);
    rs_button reset = {"reset", .text = "Reset", .tip = "Back to the run as it was recorded", .small = true,
                       .look = rs_supposition_changes_nothing(&self->supposed) ? RS_BUTTON_DISABLED : RS_BUTTON_RAISED};
    if (rs_button_right(ui, &heading, &reset))
        self->supposed = (rs_supposition){.region = self->supposed.region};

    static const char *const doings[] = {[RS_FORECASTER_IDLE] = "",
                                         [RS_FORECASTER_READING] = "reading the run",
                                         [RS_FORECASTER_REPLAYING] = "replaying",
                                         [RS_FORECASTER_OPENING] = "drawing it",
                                         [RS_FORECASTER_SAVING] = "saving"};
    heading = rs_box_inset(heading, RS_UI_GAP, 0);
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), heading, doings[self->task]);
    if (self->task != RS_FORECASTER_IDLE && self->share > 0)
        rs_ui_meter(ui, rs_box_cut_bottom(&heading, PROGRESS_HEIGHT), self->share, ui->palette->accent);
}

static rs_label label_gain(rs_prediction prediction)
{
    double ratio = (double)prediction.predicted / (double)RS_MAX(prediction.measured, 1);
    if (prediction.measured == 0)
        return (rs_label){"–"};
    if (fabs(ratio - 1) < LEAST_GAIN)
        return (rs_label){"No change"};
    rs_label gain;
    if (ratio >= 2)
        snprintf(gain.text, sizeof gain.text, "%.*f× as long", ratio < 100, ratio);
    else
        snprintf(gain.text, sizeof gain.text, "%.16s %s", rs_label_share(fabs(ratio - 1)).text,
                 ratio < 1 ? "shorter" : "longer");
    return gain;
}

static void show_bar(rs_ui *ui, rs_box row, const char *name, rs_time time, rs_time longest, rs_color color)
{
    rs_pen_write(ui, rs_pen_faint(ui, RS_TYPE_SMALL), rs_box_cut_left(&row, BAR_NAME_WIDTH), name);
    rs_pen_write(ui, rs_pen_figures(rs_pen_plain(ui, RS_TYPE_SMALL)), rs_box_cut_right(&row, FIGURE_WIDTH),
                 time > 0 ? rs_label_time(time).text : "–");
    rs_ui_meter(ui, rs_box_band(row, BAR_HEIGHT), (double)time / (double)RS_MAX(longest, 1), color);
}

static void show_prediction(rs_ui *ui, const rs_what_if *self, rs_box *column)
{
    rs_prediction prediction = self->prediction;
    rs_time measured = self->study->window.to - self->study->window.from;
    rs_time longest = RS_MAX(measured, prediction.predicted);
    bool current = rs_what_if_is_current(self);
    rs_pen gain = current ? rs_pen_plain(ui, RS_TYPE_FIGURE) : rs_pen_faint(ui, RS_TYPE_FIGURE);
    rs_pen_write(ui, gain, rs_box_cut_top(column, GAIN_HEIGHT), label_gain(prediction).text);
    show_bar(ui, rs_box_cut_top(column, BAR_ROW_HEIGHT), "Measured", measured, longest,
             rs_ui_tint(ui, ui->palette->faint_text, 0.7F));
    show_bar(ui, rs_box_cut_top(column, BAR_ROW_HEIGHT), "Predicted", prediction.predicted, longest,
             rs_ui_tint(ui, ui->palette->accent, current ? 1 : 0.5F));
}

static void show_failure(rs_ui *ui, rs_error failure, rs_box *column)
{
    failure.message[0] = (char)toupper((unsigned char)failure.message[0]);
    rs_pen_wrap(ui, (rs_pen){RS_TYPE_SMALL, ui->palette->caution}, column, FAILURE_LINES, failure.message);
}

static const char *remark_on(const rs_machine_file *machine)
{
    if (machine && rs_machine_facts_of(machine).nominal)
        return "A prediction. This machine is nominal: its figures are round, and not measured.";
    return "A prediction from replaying the trace. Only a real run can confirm it.";
}

/* A failure takes at least the room of a prediction, so that the controls seldom move. */
static void show_answer(rs_ui *ui, const rs_what_if *self, float air, rs_box *column)
{
    float least_bottom = column->top + GAIN_HEIGHT + 2 * BAR_ROW_HEIGHT + air / 2 + 2 * rs_type_leading(RS_TYPE_SMALL);
    bool failed = self->failure.kind != RS_ERROR_NONE;
    if (failed && self->prediction.measured == 0) {
        rs_pen_write(ui, (rs_pen){RS_TYPE_STRONG, ui->palette->caution}, rs_box_cut_top(column, LABEL_HEIGHT),
                     "No prediction");
    } else {
        show_prediction(ui, self, column);
        column->top += air / 2;
        rs_section_remark(ui, column, remark_on(self->supposed.machine.file));
    }
    if (failed)
        show_failure(ui, self->failure, column);
    column->top = fmaxf(column->top, least_bottom) + RS_UI_GAP + air / 2;
}

/* A name of any length that opens a menu. It takes what it needs of the row's left. */
static void show_choice(rs_ui *ui, const char *menu, rs_box row, const char *text, const char *hint)
{
    rs_pen pen = rs_pen_plain(ui, RS_TYPE_SMALL);
    rs_box box = rs_box_band(row, LABEL_HEIGHT - 2);
    box.right = fminf(box.right, box.left + ceilf(rs_pen_measure(ui, pen, text)) + RS_ICON_SIZE + 2 * RS_UI_GAP);
    rs_touch touch = rs_ui_touch(ui, menu, 0, box, RS_CURSOR_HAND, hint);
    if (touch.clicked)
        rs_menu_toggle(ui, menu, 0, box);
    rs_toolkit_fill(ui->toolkit, box, RS_UI_RADIUS, rs_color_faded(ui->palette->text, touch.hovered ? 0.16F : 0.08F));
    rs_icon_draw(ui, RS_ICON_DOWN, rs_box_cut_right(&box, RS_ICON_SIZE + RS_UI_GAP / 2), ui->palette->faint_text);
    box.left += RS_UI_GAP;
    rs_pen_write(ui, pen, box, text);
}

static const char *name_of(rs_named_machine machine)
{
    return machine.file ? basename(machine.name) : "as recorded";
}

static void show_machine(rs_ui *ui, const rs_what_if *self, rs_box row)
{
    rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_BODY), &row, "Machine");
    row.left += RS_UI_GAP;
    show_choice(ui, MACHINE_MENU, row, name_of(self->supposed.machine), "Click: choose the machine to run on");
}

static const char *name_dial(const rs_desk *desk, rs_dial dial)
{
    const char *name = desk->what_if.supposed.region;
    uint32_t region = dial == RS_DIAL_SPEEDUP && name ? rs_source_find_region(desk->source, name) : RS_NONE;
    bool before_call = region != RS_NONE && region >= RS_FIRST_NAMED_REGION &&
                       rs_leads_to_call(rs_source_region(desk->source, region).group);
    return before_call ? "Speed-up before" : DIALS[dial].name;
}

static void show_dial(rs_ui *ui, rs_desk *desk, rs_dial dial, rs_box *column)
{
    rs_supposition *supposed = &desk->what_if.supposed;
    rs_dial_range range = rs_dial_range_of(supposed, dial);
    bool usable = range.least < range.most;
    rs_box line = rs_box_cut_top(column, LABEL_HEIGHT);
    rs_box track = rs_box_cut_top(column, SLIDER_HEIGHT);
    rs_slider slider = {"dial", dial, (float)range.least, (float)range.most, .hint = DIALS[dial].hint};
    if (usable)
        supposed->notches[dial] = (int)rs_slider_show(ui, track, &slider, (float)supposed->notches[dial]);
    else
        rs_slider_show_idle(ui, track, dial <= RS_DIAL_BANDWIDTH ? "Choose a machine first" : NULL);

    rs_pen figure = supposed->notches[dial] ? rs_pen_plain(ui, RS_TYPE_CAPTION) : rs_pen_faint(ui, RS_TYPE_SMALL);
    rs_pen_write_cut(ui, rs_pen_figures(figure), &line, rs_dial_label(supposed, dial).text);
    rs_pen_write_cut(ui, usable ? rs_pen_plain(ui, RS_TYPE_BODY) : rs_pen_faint(ui, RS_TYPE_BODY), &line,
                     name_dial(desk, dial));
    if (dial == RS_DIAL_SPEEDUP)
        show_choice(ui, REGION_MENU, rs_box_inset(line, RS_UI_GAP, 0), usable ? supposed->region : "a region",
                    "Click: choose among the costliest regions, or the selected one");
}

static void show_buttons(rs_ui *ui, rs_desk *desk, rs_box row)
{
    rs_what_if *self = &desk->what_if;
    bool current = rs_what_if_is_current(self);
    rs_button copy = {"copy", .text = "Copy as command", .look = RS_BUTTON_RAISED,
                      .tip = "The `rankscape replay` line that predicts this"};
    if (rs_button_left(ui, &row, &copy))
        rs_desk_copy(desk, rs_supposition_command(&self->supposed, self->study, self->setup.arguments),
                     "The command that predicts this is on the clipboard");
    rs_button save = {"save", .text = "Save", .look = current ? RS_BUTTON_RAISED : RS_BUTTON_DISABLED,
                      .tip = "Write the prediction as a recording", .small = true};
    if (rs_button_left(ui, &row, &save))
        rs_forecaster_save(self->forecaster, &self->supposed);
    if (!rs_what_if_is_large(self))
        return;
    bool shown = self->run.source && rs_supposition_equal(&self->run_supposed, &self->supposed);
    bool possible =
        current && !shown && self->task == RS_FORECASTER_IDLE && !rs_supposition_changes_nothing(&self->supposed);
    rs_button show = {"show", .text = "Show", .look = possible ? RS_BUTTON_ON : RS_BUTTON_DISABLED,
                      .tip = "Put the predicted run beside the recorded one. At this size that takes a while",
                      .small = true};
    if (rs_button_right(ui, &row, &show))
        rs_forecaster_open(self->forecaster);
}

static void show_machine_menu(rs_ui *ui, rs_what_if *self)
{
    rs_supposition *supposed = &self->supposed;
    rs_menu_item items[RS_WHAT_IF_MACHINES + 1] = {
        {name_of((rs_named_machine){0}), "Each call takes what it did, apart from waiting", !supposed->machine.file}};
    for (size_t index = 0; index < self->machine_count; index++) {
        rs_named_machine machine = self->machines[index];
        items[index + 1] = (rs_menu_item){name_of(machine), rs_machine_facts_of(machine.file).title,
                                          machine.file == supposed->machine.file};
    }
    size_t chosen = rs_menu_show(ui, items, self->machine_count + 1);
    if (chosen > self->machine_count)
        return;
    supposed->machine = chosen > 0 ? self->machines[chosen - 1] : (rs_named_machine){0};
    supposed->notches[RS_DIAL_LATENCY] = supposed->notches[RS_DIAL_BANDWIDTH] = 0;
}

static void show_region_menu(rs_ui *ui, rs_supposition *supposed, const regions *offered)
{
    rs_menu_item items[RS_COUNT(offered->names) + 1];
    for (size_t index = 0; index < offered->count; index++)
        items[index] = (rs_menu_item){offered->names[index], offered->remarks[index].text,
                                      supposed->region && strcmp(offered->names[index], supposed->region) == 0};
    items[offered->count] = (rs_menu_item){"For another, first click one of its calls", .heading = true};
    size_t chosen = rs_menu_show(ui, items, offered->count + 1);
    if (chosen < offered->count)
        supposed->region = offered->names[chosen];
}

static void show_controls(rs_ui *ui, rs_desk *desk, float air, rs_box *column)
{
    rs_what_if *self = &desk->what_if;
    show_heading(ui, desk, column);
    rs_box corner = {column->right - RS_ICON_SIZE, column->top, column->right, column->top + LABEL_HEIGHT};
    if (*desk->caveat.text)
        rs_section_write_caveat(ui, corner, desk->caveat.text);
    show_answer(ui, self, air, column);
    rs_ui_rule_above(ui, rs_box_inset(*column, -RS_UI_MARGIN, 0));
    column->top += RS_UI_GAP / 2 + air / 2;
    show_machine(ui, self, rs_box_cut_top(column, RS_UI_CONTROL));
    for (rs_dial dial = 0; dial < RS_DIALS; dial++) {
        column->top += 2 + air;
        show_dial(ui, desk, dial, column);
    }
    column->top += RS_UI_GAP + air;
    show_buttons(ui, desk, rs_box_cut_top(column, RS_UI_CONTROL));
    column->top += RS_UI_GAP + air / 2;
}

void rs_panel_what_if(rs_ui *ui, rs_desk *desk, rs_box box)
{
    rs_what_if *self = &desk->what_if;
    regions offered = {0};
    offer_costliest(&offered, desk);
    if (!self->supposed.region)
        self->supposed.region = offered.names[0];
    offer_selected(&offered, desk);

    float air = floorf(RS_CLAMP((rs_box_height(box) - TIGHT_HEIGHT) * AIR_SHARE, 0, MOST_AIR));
    if (rs_box_height(box) >= HEIGHT_WITH_LEGEND)
        rs_panel_legend(ui, desk, &box);
    rs_box column = rs_box_inset(box, RS_UI_MARGIN, 0);
    column.top = rs_toolkit_begin_area(ui->toolkit, "what if", box, RS_AREA_SCROLLING);
    show_controls(ui, desk, air, &column);
    if (*desk->caveat.text && !desk->second.study && air > 0)
        rs_section_caveat(ui, desk, &column);
    if (rs_desk_focus(desk).view.selection.kind != RS_PICK_NOTHING)
        rs_section_selection(ui, desk, &column);
    if (column.top > box.bottom + 1)
        rs_section_fade_bottom(ui, box);
    rs_ui_rule_beside(ui, box);
    rs_toolkit_extend_area(ui->toolkit, column.top);
    rs_toolkit_end_area(ui->toolkit);
    if (rs_menu_is_open(ui, MACHINE_MENU, 0))
        show_machine_menu(ui, self);
    if (rs_menu_is_open(ui, REGION_MENU, 0))
        show_region_menu(ui, &self->supposed, &offered);
}
