/* The mixer, which takes the place of the side panels while it is open, and the captions of the audible legend. */
#pragma once

#include "app/panels/desk.h"
#include "app/panels/ui.h"

void rs_panel_mixer(rs_ui *ui, rs_desk *desk, rs_box box);

/* Sections of it, as in app/panels/sections.h. */
void rs_section_sound_map(rs_ui *ui, rs_desk *desk, rs_box *column);
void rs_section_sound_output(rs_ui *ui, rs_desk *desk, rs_box *column);

/* Over the bottom of the pane, while the legend plays. */
void rs_panel_legend_caption(rs_ui *ui, rs_desk *desk, rs_box pane);

/* While a map's path is typed. True if the key is used up; otherwise it is for the field. */
bool rs_mixer_panel_press(rs_desk *desk, uint32_t key);

/* As actions. */
void rs_desk_toggle_mixer(rs_desk *desk, double unused);
void rs_desk_toggle_legend(rs_desk *desk, double unused);

/* Pauses the trace and turns the sound on for the legend of a stream, and perhaps of those after it. */
void rs_desk_demonstrate(rs_desk *desk, uint32_t stream, bool goes_on);
