#include "app/panels/sort_menu.h"

#include <string.h>

#include "app/panels/actions.h"
#include "app/panels/layout.h"
#include "app/panels/menu.h"
#include "app/panels/metric_menu.h"

static const char NAME[] = "sort";
static const float CORNER_OPACITY = 0.1F;

/* The items that follow the built-in metrics. */
enum { OTHER_METRIC, OPTIONS_HEADING, REVERSE, MEASURE_AGAIN, PIN, UNPIN_ALL, LAST_ITEMS };

/* The items begin with a heading, and the keys before the metrics follow it in their order. */
enum { FIRST_KEY = 1, FIRST_METRIC = FIRST_KEY + RS_ORDER_METRIC + 1 };

typedef RS_ARRAY(rs_menu_item) item_list;

void rs_sort_menu_open(rs_desk *desk, double unused)
{
    desk->lining.wants_menu = true;
}

static uint32_t selected_rank(const rs_view *view)
{
    return view->selection.kind == RS_PICK_NOTHING ? RS_NONE : view->selection.rank;
}

void rs_desk_pin_selection(rs_desk *desk, double unused)
{
    if (selected_rank(&desk->view) == RS_NONE)
        desk->notice = "No rank is selected: click something of one first";
    else
        rs_order_toggle_pin(&desk->view.order, selected_rank(&desk->view));
}

void rs_sort_menu_show_corner(rs_ui *ui, rs_desk *desk, size_t pane, rs_box box)
{
    rs_box pixels = rs_stage_corner(desk->panes[pane].stage);
    if (rs_box_width(pixels) <= 0)
        return;
    rs_box corner = {box.left + pixels.left / ui->scale, box.top + pixels.top / ui->scale,
                     box.left + pixels.right / ui->scale, box.top + pixels.bottom / ui->scale};
    rs_touch touch =
        rs_ui_touch(ui, "corner", 0, corner, RS_CURSOR_HAND, "Click or Ctrl T: sort the ranks, or pin some on top");
    if (touch.hovered)
        rs_toolkit_fill(ui->toolkit, corner, RS_UI_RADIUS, rs_color_faded(ui->palette->text, CORNER_OPACITY));
    if (touch.clicked)
        rs_menu_toggle(ui, NAME, 0, corner);
}

static item_list list_items(const rs_view *view)
{
    const rs_order *order = &view->order;
    const char *metric = order->key == RS_ORDER_METRIC ? order->metric->name : NULL;
    item_list items = {0};
    RS_ARRAY_PUSH(items, (rs_menu_item){"Sort the ranks by", .heading = true});
    RS_ARRAY_PUSH(items, (rs_menu_item){"Number", NULL, order->key == RS_ORDER_RANK});
    RS_ARRAY_PUSH(items, (rs_menu_item){"Node", NULL, order->key == RS_ORDER_NODE});
    RS_ARRAY_PUSH(items, (rs_menu_item){"Cluster", "ranks that behave alike", order->key == RS_ORDER_CLUSTER});
    RS_ARRAY_PUSH(items, (rs_menu_item){"or by a metric of the visible time, the largest first", .heading = true});
    for (size_t index = 0; rs_metric_built_in(index); index++) {
        bool chosen = metric && strcmp(metric, rs_metric_built_in(index)) == 0;
        RS_ARRAY_PUSH(items, (rs_menu_item){rs_metric_built_in_title(index), NULL, chosen});
        metric = chosen ? NULL : metric;
    }
    bool pinned = rs_order_pins(order, selected_rank(view));
    const rs_menu_item last[LAST_ITEMS] = {
        [OTHER_METRIC] = {"Another metric…", metric ? metric : "a counter or a pipeline", metric != NULL},
        [OPTIONS_HEADING] = {"Arrange", .heading = true},
        [REVERSE] = {"Reverse", NULL, order->reversed},
        [MEASURE_AGAIN] = {"Sort again for the visible time"},
        [PIN] = {pinned ? "Unpin the selected rank" : "Pin the selected rank on top",
                 rs_actions[RS_ACTION_PIN].key_name},
        [UNPIN_ALL] = {"Unpin all"},
    };
    for (size_t index = 0; index < LAST_ITEMS; index++)
        RS_ARRAY_PUSH(items, last[index]);
    return items;
}

static void take_last(rs_ui *ui, rs_desk *desk, size_t item)
{
    rs_order *order = &desk->view.order;
    if (item == OTHER_METRIC) {
        rs_chooser_open(&desk->chooser, RS_CHANNEL_COUNT);
        desk->chooser.button = ui->menu.anchor;
    } else if (item == REVERSE) {
        order->reversed = !order->reversed;
    } else if (item == MEASURE_AGAIN && order->key < RS_ORDER_CLUSTER) {
        desk->notice = "This order does not depend on the time: choose a metric or the clusters";
    } else if (item == MEASURE_AGAIN) {
        bool reversed = order->reversed;
        rs_view_sort(&desk->view, order->key, order->metric);
        order->reversed = reversed;
    } else if (item == PIN) {
        rs_action_run(desk, RS_ACTION_PIN);
    } else {
        order->pin_count = 0;
    }
}

static void take_key(rs_desk *desk, size_t item)
{
    rs_view *view = &desk->view;
    if (item < FIRST_METRIC)
        rs_view_sort(view, (rs_order_key)(item - FIRST_KEY), NULL);
    else
        rs_view_sort(
            view, RS_ORDER_METRIC,
            rs_binding_create(rs_metric_built_in(item - FIRST_METRIC), desk->chooser.trace.bindings, &(rs_error){0}));
}

void rs_sort_menu_show(rs_ui *ui, rs_desk *desk, rs_box anchor)
{
    if (desk->lining.wants_menu)
        rs_menu_toggle(ui, NAME, 0, anchor);
    desk->lining.wants_menu = false;
    if (rs_chooser_sorts(&desk->chooser))
        rs_metric_menu_show(ui, desk, desk->chooser.button, ui->window.right - RS_UI_GAP);
    if (!rs_menu_is_open(ui, NAME, 0))
        return;
    item_list items = list_items(&desk->view);
    size_t chosen = rs_menu_show(ui, items.items, items.count);
    size_t first_last = items.count - LAST_ITEMS;
    if (chosen < first_last)
        take_key(desk, chosen);
    else if (chosen < items.count)
        take_last(ui, desk, chosen - first_last);
    RS_ARRAY_RELEASE(items);
}
