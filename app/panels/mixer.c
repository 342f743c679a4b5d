#include "app/panels/mixer.h"

#include "app/panels/actions.h"
#include "app/panels/sections.h"
#include "app/panels/slider.h"

enum { TROUBLE_LINES = 5 };

static const float SOFTEST_DB = -30;
static const float LINE_HEIGHT = 24;
static const float SLIDER_HEIGHT = 16;
static const float METER_HEIGHT = 5;
static const float FIGURE_WIDTH = 46;

void rs_desk_toggle_mixer(rs_desk *desk, double unused)
{
    desk->habits.mixing = !desk->habits.mixing;
    desk->console.typing = desk->console.lists_cards = desk->helping = false;
}

static void show_volume(rs_ui *ui, rs_box line, rs_slider slider, float *volume_db)
{
    rs_box figure = rs_box_cut_right(&line, FIGURE_WIDTH);
    slider.hint = "Drag: louder or softer · Double click: as it was designed";
    slider.least = SOFTEST_DB;
    slider.most = RS_MIX_LOUDEST_DB;
    *volume_db = rs_slider_show(ui, line, &slider, *volume_db);
    int whole = (int)*volume_db;
    rs_label label;
    snprintf(label.text, sizeof label.text, "%s%d dB", whole < 0 ? "−" : whole > 0 ? "+" : "", abs(whole));
    rs_pen_write(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), figure, label.text);
}

static void show_master(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_box heading = rs_section_heading(ui, column, "Sound");
    rs_action_button(ui, desk, RS_ACTION_MIXER, (rs_button){.icon = RS_ICON_CROSS, .tip = "Close", .small = true},
                     rs_button_right, &heading);
    bool explains = desk->console.status.demonstrating;
    rs_button legend = {
        .text = explains ? "Stop" : "Legend", .look = explains ? RS_BUTTON_ON : RS_BUTTON_RAISED, .small = true};
    rs_action_button(ui, desk, RS_ACTION_LEGEND, legend, rs_button_right, &heading);

    rs_box line = rs_box_cut_top(column, RS_UI_CONTROL);
    bool muted = desk->habits.muted;
    rs_button mute = {.icon = muted ? RS_ICON_SILENCE : RS_ICON_SOUND,
                      .look = muted ? RS_BUTTON_ON : RS_BUTTON_RAISED,
                      .small = true};
    rs_action_button(ui, desk, RS_ACTION_MUTE, mute, rs_button_left, &line);
    line.left += RS_UI_GAP / 2;
    show_volume(ui, line, (rs_slider){"master", .dimmed = muted}, &desk->console.setup.mix.master_db);
}

static void show_trouble(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    const char *trouble = rs_console_trouble(&desk->console);
    if (!trouble)
        return;
    rs_box line = rs_box_cut_top(column, RS_UI_CONTROL);
    if (rs_button_right(ui, &line, &(rs_button){"retry", .text = "Try again", .look = RS_BUTTON_RAISED}))
        rs_console_connect(&desk->console);
    rs_pen_write(ui, (rs_pen){.type = RS_TYPE_STRONG, .color = ui->palette->caution}, line, "No sound");
    rs_pen_wrap(ui, (rs_pen){.type = RS_TYPE_SMALL, .color = ui->palette->caution}, column, TROUBLE_LINES, trouble);
}

static bool show_switch(rs_ui *ui, rs_box *line, rs_button button, bool on)
{
    button.name = button.tip;
    button.small = true;
    button.look = on ? RS_BUTTON_ON : RS_BUTTON_RAISED;
    return rs_button_right(ui, line, &button);
}

static void show_switches(rs_ui *ui, rs_desk *desk, uint32_t stream, rs_box *line)
{
    rs_console *console = &desk->console;
    rs_fader *fader = &console->setup.mix.streams[stream];
    if (show_switch(ui, line, (rs_button){.number = stream, .text = "Solo", .tip = "Hear it alone"}, fader->solo))
        *fader = (rs_fader){fader->volume_db, .solo = !fader->solo};
    if (show_switch(ui, line, (rs_button){.number = stream, .text = "Mute", .tip = "Leave it out"}, fader->muted))
        *fader = (rs_fader){fader->volume_db, .muted = !fader->muted};
    bool explains = console->status.demonstrating && console->status.stream == stream;
    if (show_switch(ui, line, (rs_button){.number = stream, .icon = RS_ICON_HELP, .tip = "Play its legend"}, explains))
        rs_desk_demonstrate(desk, explains ? RS_NONE : stream, false);
}

static void show_stream(rs_ui *ui, rs_desk *desk, uint32_t stream, rs_box *column)
{
    rs_console *console = &desk->console;
    const rs_stream *shown = &console->setup.choice.map->streams[stream];
    bool audible = rs_console_audible(console, stream);
    rs_box line = rs_box_cut_top(column, LINE_HEIGHT);
    show_switches(ui, desk, stream, &line);
    rs_pen_write(ui, audible ? rs_pen_plain(ui, RS_TYPE_BODY) : rs_pen_faint(ui, RS_TYPE_BODY), line, shown->name);
    if (rs_toolkit_touch(ui->toolkit, "stream name", stream, line).hovered)
        snprintf(ui->tip.title, sizeof ui->tip.title, "%s", shown->caption);

    show_volume(ui, rs_box_cut_top(column, SLIDER_HEIGHT), (rs_slider){"volume", stream, .dimmed = !audible},
                &console->setup.mix.streams[stream].volume_db);
    rs_box meter = rs_box_cut_top(column, METER_HEIGHT);
    meter.right -= FIGURE_WIDTH;
    rs_ui_meter(ui, rs_box_inset(meter, RS_SLIDER_END, 0), console->meters[stream], ui->palette->abnormal);
    column->top += RS_UI_GAP;
}

void rs_panel_mixer(rs_ui *ui, rs_desk *desk, rs_box box)
{
    rs_box column = rs_box_inset(box, RS_UI_MARGIN, 0);
    column.top = rs_toolkit_begin_area(ui->toolkit, "mixer", box, RS_AREA_SCROLLING);
    show_master(ui, desk, &column);
    show_trouble(ui, desk, &column);
    column.top += RS_UI_GAP;
    rs_section_sound_map(ui, desk, &column);
    column.top += RS_UI_GAP;
    for (uint32_t stream = 0; stream < desk->console.setup.choice.map->stream_count; stream++)
        show_stream(ui, desk, stream, &column);
    column.top += RS_UI_GAP / 2;
    rs_section_sound_output(ui, desk, &column);
    rs_ui_rule_beside(ui, box);
    rs_toolkit_extend_area(ui->toolkit, column.top + RS_UI_GAP);
    rs_toolkit_end_area(ui->toolkit);
}
