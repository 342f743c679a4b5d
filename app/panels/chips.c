#include "app/panels/chips.h"

#include <string.h>

enum { LABEL_BYTES = 28 };

enum {
    REORDERING = RS_CHIP_ORDER | RS_CHIP_PINS,
};

typedef RS_ARRAY(rs_chip) chip_list;

/* Takes over the text, which may be any bytes. */
static rs_chip chip_of(unsigned clears, const char *tip, char *text)
{
    rs_chip chip = {clears, .tip = tip};
    const char *end = text;
    while (*end && end - text < LABEL_BYTES)
        rs_text_next(&end);
    snprintf(chip.label.text, sizeof chip.label.text, "%.*s%s", (int)(end - text), text, *end ? "…" : "");
    free(text);
    return chip;
}

rs_chip rs_chip_of_term(const char *filter, const char *term)
{
    rs_chip chip = chip_of(RS_CHIP_TERM, "Remove this filter", rs_text_new("%.*s", (int)strcspn(term, "\n"), term));
    chip.term = (size_t)(term - filter);
    return chip;
}

static rs_button button_of(const rs_chip *chip)
{
    return (rs_button){"chip",        chip->clears * RS_FILTER_SIZE + chip->term,
                       RS_ICON_CROSS, chip->label.text,
                       RS_BUTTON_ON,  chip->tip,
                       .small = true};
}

float rs_chip_width(rs_ui *ui, const rs_chip *chip)
{
    rs_button button = button_of(chip);
    return rs_button_width(ui, &button) + RS_BETWEEN_BUTTONS;
}

/* Release with free(). */
static char *hidden_text(const rs_view *view)
{
    int count = __builtin_popcount(view->hidden) + __builtin_popcount(view->hidden_overlays);
    if (count > 1)
        return rs_text_new("%d %s hidden", count, view->hidden_overlays ? "kinds" : "states");
    return rs_text_new("%s hidden", view->hidden ? rs_state_name((rs_state)__builtin_ctz(view->hidden))
                                                 : rs_overlay_name((rs_overlay)__builtin_ctz(view->hidden_overlays)));
}

static void list_narrowings(chip_list *chips, const rs_desk *desk)
{
    const rs_view *view = &desk->view;
    uint32_t all = rs_source_summary(desk->source)->rank_count;
    if (desk->lining.listed < all && !view->widened)
        RS_ARRAY_PUSH(*chips, chip_of(RS_CHIP_LISTED, "Show all ranks",
                                      rs_text_new("%s of %s ranks", rs_label_count(desk->lining.listed).text,
                                                  rs_label_count(all).text)));
    for (const char *term = view->filter; *term; term = rs_terms_next(term))
        RS_ARRAY_PUSH(*chips, rs_chip_of_term(view->filter, term));
    if (view->hidden || view->hidden_overlays)
        RS_ARRAY_PUSH(*chips, chip_of(RS_CHIP_HIDDEN, "Show all that the legend has switched off", hidden_text(view)));
    if (*view->highlight)
        RS_ARRAY_PUSH(*chips, chip_of(RS_CHIP_HIGHLIGHT, "End the highlight", rs_text_new("Highlight")));
}

static void list_reorderings(chip_list *chips, const rs_order *order)
{
    if (rs_order_sorts(order))
        RS_ARRAY_PUSH(*chips,
                      chip_of(RS_CHIP_ORDER, "Sort by number again",
                              rs_text_new("By %s%s", rs_order_key_name(order), order->reversed ? ", reversed" : "")));
    if (order->pin_count > 0)
        RS_ARRAY_PUSH(*chips, chip_of(RS_CHIP_PINS, "Unpin all ranks", rs_text_new("%u pinned", order->pin_count)));
}

static void add_term(rs_ui *ui, const char *name, const char *term)
{
    char value[RS_DESCRIPTION_TEXT_SIZE];
    snprintf(value, sizeof value, "%.*s", (int)strcspn(term, "\n"), term);
    rs_ui_add_fact(ui, name, value);
}

/* In full, since a label may be cut short or stand for several things. */
static void explain(rs_ui *ui, const rs_desk *desk, const rs_chip *chip)
{
    const rs_view *view = &desk->view;
    chip_list parts = {0};
    list_narrowings(&parts, desk);
    list_reorderings(&parts, &view->order);
    for (const rs_chip *part = parts.items; part < parts.items + parts.count; part++) {
        const char *term = view->filter + part->term;
        if (part->clears == RS_CHIP_TERM &&
            (chip->clears == RS_CHIP_TERM ? chip->term == part->term : chip->clears & RS_CHIP_FILTER))
            add_term(ui, "Filter", term);
        else if (part->clears & chip->clears & RS_CHIP_HIGHLIGHT)
            add_term(ui, "Highlight", rs_terms_on_a_line(view->highlight).text);
        else if (part->clears & chip->clears && part->clears != chip->clears)
            rs_ui_add_fact(ui, part->clears & REORDERING ? "Order" : "Shown", part->label.text);
    }
    RS_ARRAY_RELEASE(parts);
}

static void clear(rs_view *view, const rs_chip *chip)
{
    if (chip->clears & RS_CHIP_TERM)
        rs_terms_replace(view->filter, chip->term, "", &(rs_error){0});
    if (chip->clears & RS_CHIP_FILTER)
        *view->filter = '\0';
    if (chip->clears & RS_CHIP_HIGHLIGHT)
        *view->highlight = '\0';
    if (chip->clears & RS_CHIP_LISTED)
        view->widened = true;
    if (chip->clears & RS_CHIP_HIDDEN)
        view->hidden = view->hidden_overlays = 0;
    if (chip->clears & RS_CHIP_ORDER)
        rs_order_sort_by(&view->order, RS_ORDER_RANK, NULL, (rs_window){0});
    if (chip->clears & RS_CHIP_PINS)
        view->order.pin_count = 0;
}

bool rs_chip_show(rs_ui *ui, rs_desk *desk, const rs_chip *chip, bool (*place)(rs_ui *, rs_box *, const rs_button *),
                  rs_box *row)
{
    rs_button button = button_of(chip);
    bool had_tip = *ui->tip.title;
    bool clicked = place(ui, row, &button);
    if (!had_tip && *ui->tip.title)
        explain(ui, desk, chip);
    if (clicked)
        clear(&desk->view, chip);
    return clicked;
}

static float width_of(rs_ui *ui, const chip_list *chips)
{
    float width = 0;
    for (size_t index = 0; index < chips->count; index++)
        width += rs_chip_width(ui, &chips->items[index]);
    return width;
}

/* One that stands for them all. */
static void merge_narrowings(chip_list *chips)
{
    rs_chip merged =
        chip_of(0, "Remove every filter", rs_text_new("%zu filter%s", chips->count, rs_plural(chips->count)));
    for (size_t index = 0; index < chips->count; index++)
        merged.clears |= chips->items[index].clears == RS_CHIP_TERM ? RS_CHIP_FILTER : chips->items[index].clears;
    chips->items[0] = merged;
    chips->count = 1;
}

static void show_list(rs_ui *ui, rs_desk *desk, const chip_list *chips, rs_box *row)
{
    for (size_t index = chips->count; index-- > 0;)
        rs_chip_show(ui, desk, &chips->items[index], rs_button_right, row);
}

void rs_chips_show(rs_ui *ui, rs_desk *desk, rs_box *row, float room)
{
    chip_list narrowings = {0};
    chip_list reorderings = {0};
    list_narrowings(&narrowings, desk);
    list_reorderings(&reorderings, &desk->view.order);
    if (reorderings.count > 0 && width_of(ui, &narrowings) + width_of(ui, &reorderings) > room) {
        reorderings.items[0] = chip_of(REORDERING, "Sort by number again, and unpin all ranks", rs_text_new("Order"));
        reorderings.count = 1;
    }
    if (narrowings.count > 0 && width_of(ui, &narrowings) + width_of(ui, &reorderings) > room)
        merge_narrowings(&narrowings);
    /* The scene shows an order well enough, but a filter must be seen. */
    if (width_of(ui, &narrowings) + width_of(ui, &reorderings) > room)
        reorderings.count = 0;
    show_list(ui, desk, &narrowings, row);
    show_list(ui, desk, &reorderings, row);
    RS_ARRAY_RELEASE(narrowings);
    RS_ARRAY_RELEASE(reorderings);
}
