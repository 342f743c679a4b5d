#include "app/panels/lettering.h"

#include <math.h>

enum { ELLIPSIS = 0x2026, LONGEST_LINE_CHARACTERS = 1024 };

/* A text that was measured for its box must fit it, whatever the rounding. */
static const float SLACK_POINTS = 0.05F;

/* The start of a text. */
typedef struct stretch {
    const char *end;
    float width;
} stretch;

rs_pen rs_pen_plain(const rs_ui *ui, rs_type type)
{
    return (rs_pen){.type = type, .color = ui->palette->text};
}

rs_pen rs_pen_faint(const rs_ui *ui, rs_type type)
{
    return (rs_pen){.type = type, .color = ui->palette->faint_text};
}

rs_pen rs_pen_figures(rs_pen pen)
{
    pen.align = 1;
    pen.tabular = true;
    return pen;
}

static uint16_t next_glyph(rs_ui *ui, rs_pen pen, const char **text)
{
    return rs_fonts_choose(&ui->fonts, ui->toolkit, pen.type, rs_text_next(text));
}

static float advance_of(const rs_ui *ui, rs_pen pen, uint16_t glyph)
{
    bool digit = glyph >= '0' && glyph <= '9';
    return rs_toolkit_advance(ui->toolkit, pen.type, pen.tabular && digit ? '0' : glyph);
}

/* The longest start that fits. If that is not all, and `at_blank`, it ends with a word where it can. */
static stretch fit(rs_ui *ui, rs_pen pen, const char *text, float width, bool at_blank)
{
    stretch fitting = {text, 0};
    stretch words = fitting;
    for (unsigned count = 0; *fitting.end; count++) {
        if (rs_text_breaks_at(text, fitting.end))
            words = fitting;
        stretch longer = fitting;
        longer.width += advance_of(ui, pen, next_glyph(ui, pen, &longer.end));
        if (longer.width > width + SLACK_POINTS || count == LONGEST_LINE_CHARACTERS)
            return at_blank && words.width > width / 3 ? words : fitting;
        fitting = longer;
    }
    return fitting;
}

static void draw(rs_ui *ui, rs_pen pen, rs_box box, const char *text, stretch shown, bool elided)
{
    float width = shown.width + (elided ? advance_of(ui, pen, ELLIPSIS) : 0);
    float left = box.left + (rs_box_width(box) - width) * pen.align;
    rs_point at = {roundf(left * ui->scale) / ui->scale, rs_box_middle(box).y, 0};
    while (text < shown.end) {
        uint16_t glyph = next_glyph(ui, pen, &text);
        float advance = advance_of(ui, pen, glyph);
        float centring = (advance - rs_toolkit_advance(ui->toolkit, pen.type, glyph)) / 2;
        rs_toolkit_glyph(ui->toolkit, pen.type, (rs_point){at.x + centring, at.y, 0}, glyph, pen.color);
        at.x += advance;
    }
    if (elided)
        rs_toolkit_glyph(ui->toolkit, pen.type, at, ELLIPSIS, pen.color);
}

float rs_pen_measure(rs_ui *ui, rs_pen pen, const char *text)
{
    return fit(ui, pen, text, ui->window.right, false).width;
}

void rs_pen_write(rs_ui *ui, rs_pen pen, rs_box box, const char *text)
{
    stretch shown = fit(ui, pen, text, rs_box_width(box), false);
    float room = rs_box_width(box) - advance_of(ui, pen, ELLIPSIS);
    if (!*shown.end)
        draw(ui, pen, box, text, shown, false);
    else if (room >= 0)
        draw(ui, pen, box, text, fit(ui, pen, text, room, false), true);
}

void rs_pen_write_cut(rs_ui *ui, rs_pen pen, rs_box *box, const char *text)
{
    float width = fminf(rs_pen_measure(ui, pen, text), rs_box_width(*box));
    rs_pen_write(ui, pen, pen.align > 0 ? rs_box_cut_right(box, width) : rs_box_cut_left(box, width), text);
}

static const char *after_blanks(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

float rs_pen_height(rs_ui *ui, rs_pen pen, float width, unsigned most_lines, const char *text)
{
    unsigned lines = 0;
    for (; *text && lines < most_lines; lines++)
        text = after_blanks(fit(ui, pen, text, width, true).end);
    return (float)lines * rs_type_leading(pen.type);
}

void rs_pen_wrap(rs_ui *ui, rs_pen pen, rs_box *box, unsigned most_lines, const char *text)
{
    for (unsigned line = 1; *text && line <= most_lines; line++) {
        rs_box strip = rs_box_cut_top(box, rs_type_leading(pen.type));
        stretch shown = fit(ui, pen, text, rs_box_width(strip), true);
        if (line == most_lines)
            rs_pen_write(ui, pen, strip, text);
        else
            draw(ui, pen, strip, text, shown, false);
        text = after_blanks(shown.end);
    }
}

rs_label rs_label_rank(uint32_t rank)
{
    rs_label label;
    snprintf(label.text, sizeof label.text, "Rank %u", rank);
    return label;
}
