/* Icons, drawn as lines and shapes so that they are sharp at any scale and need no font. */
#pragma once

#include "app/panels/ui.h"

typedef enum rs_icon {
    RS_ICON_NONE,
    RS_ICON_TO_START,
    RS_ICON_PLAY_BACKWARD,
    RS_ICON_PLAY,
    RS_ICON_PAUSE,
    RS_ICON_TO_END,
    RS_ICON_LOOP,
    RS_ICON_MINUS,
    RS_ICON_PLUS,
    RS_ICON_SOUND,
    RS_ICON_SILENCE,
    RS_ICON_SEARCH,
    RS_ICON_HELP,
    RS_ICON_THEME,
    RS_ICON_UNDO,
    RS_ICON_REDO,
    RS_ICON_WHOLE,
    RS_ICON_FULL_SCREEN,
    RS_ICON_FROM_TOP,
    RS_ICON_FROM_FRONT,
    RS_ICON_FROM_SIDE,
    RS_ICON_PATH,
    RS_ICON_RULER,
    RS_ICON_BOX_ZOOM,
    RS_ICON_MAP,
    RS_ICON_SPLIT,
    RS_ICON_SIDE,
    RS_ICON_BOOKMARK,
    RS_ICON_CROSS,
    RS_ICON_CHECK,
    RS_ICON_DOWN,
    RS_ICON_LEFT,
    RS_ICON_RIGHT,
    RS_ICON_CHARTS,
    RS_ICON_FILTER,
    RS_ICON_SORT,
    RS_ICON_SLIDERS,
    RS_ICON_TABLE,
    RS_ICON_COPY,
    RS_ICON_CAUTION,
    RS_ICON_FOLDER,
    RS_ICON_FILE,
    RS_ICON_TRACE,
    RS_ICON_LOGO,
    RS_ICONS,
} rs_icon;

#define RS_ICON_SIZE 16.0F

/* In the middle of the box. */
void rs_icon_draw(rs_ui *ui, rs_icon icon, rs_box box, rs_color color);
