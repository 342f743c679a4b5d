/* A list that drops from a button, worked with the mouse or with the arrows and Enter. One is open at a time. */
#pragma once

#include "app/panels/ui.h"

typedef struct rs_menu_item {
    const char *text;   /* any bytes */
    const char *remark; /* faint, at the right; may be null */
    bool checked;
    bool heading; /* it cannot be chosen */
} rs_menu_item;

/* `name` is a constant which, with the number, tells the menu from all others. It opens below `anchor`. */
void rs_menu_toggle(rs_ui *ui, const char *name, size_t number, rs_box anchor);
bool rs_menu_is_open(const rs_ui *ui, const char *name, size_t number);

/* Call outside any area, in every pass in which the menu is open: else it closes. Gives the item that was chosen,
 * which closes it too, or else `count`. */
size_t rs_menu_show(rs_ui *ui, const rs_menu_item *items, size_t count);

/* Around a pass's panels. The first is true if an open menu takes the key. Any other key closes it. */
bool rs_menu_begin_pass(rs_ui *ui, uint32_t key);
void rs_menu_end_pass(rs_ui *ui);
