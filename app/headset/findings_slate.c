/* The slate at the left: what the scene shows, and the findings. */
#include "app/headset/stay.h"
#include "reduce/terms.h"

enum { MOST_NOTES = 3, LISTED = 4, PROSE_LINES = 12 };

/* In points. */
static const float TITLE_HEIGHT = 28;
static const float ROW_HEIGHT = 26;
static const float GAP = 8;

/* What a scene writes in a corner of the screen has no place in the room. */
static void write_notes(rs_slate *slate, const rs_graph *scene)
{
    rs_canvas *canvas = &slate->canvas;
    const char *notes = "";
    for (const rs_node *node = scene->nodes.items; node < scene->nodes.items + scene->nodes.count; node++)
        for (size_t index = 0; node->layer == RS_LAYER_SCREEN && index < node->texts.count; index++)
            if (node->texts.items[index].anchor.z == 0)
                notes = rs_arena_format(&canvas->texts, "%s%s%s", notes, *notes ? " · " : "",
                                        node->texts.items[index].text);
    /* They come and go, and what is below must not move under the beam. */
    rs_box rest = slate->rest;
    rs_slate_paragraph(slate, notes, RS_TEXT_SMALL, canvas->palette->faint_text, MOST_NOTES);
    slate->rest = rest;
    rs_slate_row(slate, MOST_NOTES * 15);
}

static void write_term(rs_slate *slate, const char *name, const char *text)
{
    if (text && *text)
        rs_slate_paragraph(slate, rs_arena_format(&slate->canvas.texts, "%s %s", name, text), RS_TEXT_SMALL,
                           slate->canvas.palette->accent, 1);
}

/* The window has chips for these, which the wearer cannot see. */
static void write_terms(rs_slate *slate, const rs_view *view)
{
    char *order = rs_order_sorts(&view->order) ? rs_order_key_text(&view->order) : NULL;
    write_term(slate, "Filter:", rs_terms_on_a_line(view->filter).text);
    write_term(slate, "Highlighted:", rs_terms_on_a_line(view->highlight).text);
    write_term(slate, "Sorted by", order);
    free(order);
}

static void write_prose(rs_slate *slate, const char *text, rs_color color)
{
    char *plain = rs_finding_plain(text);
    rs_slate_row(slate, GAP / 2);
    rs_slate_paragraph(slate, plain, RS_TEXT_BODY, color, PROSE_LINES);
    free(plain);
}

static void list_finding(rs_slate *slate, rs_desk *desk, size_t row)
{
    rs_canvas *canvas = &slate->canvas;
    const rs_palette *palette = canvas->palette;
    rs_finding_row finding = rs_finding_row_at(desk->diagnosis.findings, row);
    rs_box box = rs_slate_row(slate, ROW_HEIGHT);
    if (rs_slate_button(slate, box, "", false))
        rs_desk_show_finding(desk, row);
    box = rs_box_inset(box, 2 * canvas->scale, 2 * canvas->scale);
    if (row == desk->diagnosis.unfolded)
        rs_canvas_box(canvas, (rs_box){box.left, box.top, box.left + 3 * canvas->scale, box.bottom}, palette->accent);
    box = rs_box_inset(box, GAP * canvas->scale, 0);
    if (*rs_finding_cost(&finding).text)
        rs_slate_write(slate, rs_box_cut_right(&box, 80 * canvas->scale),
                       rs_arena_format(&canvas->texts, "%s lost", rs_label_percent(finding.share).text), 1,
                       RS_TEXT_BODY, palette->caused[0]);
    rs_slate_write(slate, box, rs_finding_heading(&finding).text, 0, RS_TEXT_STRONG, palette->text);
}

static void write_findings(rs_slate *slate, rs_desk *desk, size_t first)
{
    const rs_palette *palette = slate->canvas.palette;
    size_t count = desk->diagnosis.findings->row_count;
    size_t chosen = desk->diagnosis.unfolded < count ? desk->diagnosis.unfolded : 0;
    for (size_t row = first; row < RS_MIN(first + LISTED, count); row++)
        list_finding(slate, desk, row);
    rs_finding_row finding = rs_finding_row_at(desk->diagnosis.findings, chosen);
    write_prose(slate, finding.text, palette->text);
    write_prose(slate, finding.advice, rs_color_mix(palette->accent, palette->text, 0.25F));
    write_prose(slate, finding.prediction, palette->text);
}

static void write_diagnosis(rs_slate *slate, rs_desk *desk, size_t *first)
{
    const rs_palette *palette = slate->canvas.palette;
    const rs_finding_list *diagnosis = &desk->diagnosis;
    const rs_error *failure = rs_asker_error(diagnosis->asker);
    size_t count = diagnosis->findings ? diagnosis->findings->row_count : 0;
    rs_box title = rs_slate_row(slate, TITLE_HEIGHT);
    if (count > LISTED && rs_slate_button(slate, rs_box_cut_right(&title, rs_box_width(title) / 4), "More", false))
        *first += LISTED;
    *first = *first < count ? *first : 0;
    rs_slate_write(slate, title, diagnosis->findings ? diagnosis->verdict.title.text : "Findings", 0, RS_TEXT_TITLE,
                   palette->text);
    if (!diagnosis->findings)
        write_prose(slate, failure ? failure->message : "Working out who made whom wait…", palette->faint_text);
    else if (diagnosis->findings->row_count == 0)
        write_prose(slate, diagnosis->verdict.text, palette->text);
    else
        write_findings(slate, desk, *first);
}

void rs_findings_slate_fill(rs_slate *slate, rs_desk *desk, rs_visit *visit, const rs_graph *scene)
{
    rs_slate_begin(slate, desk->ruler, desk->view.theme);
    const rs_palette *palette = slate->canvas.palette;
    rs_box title = rs_slate_row(slate, TITLE_HEIGHT);
    rs_slate_write(slate, rs_box_cut_left(&title, rs_box_width(title) / 2), desk->view.scene->title, 0, RS_TEXT_TITLE,
                   palette->text);
    rs_slate_write(slate, title, desk->name, 1, RS_TEXT_BODY, palette->faint_text);
    rs_slate_paragraph(slate, desk->view.scene->question, RS_TEXT_BODY, palette->text, 2);
    rs_slate_paragraph(slate, desk->caveat.text, RS_TEXT_SMALL, palette->caution, 2);
    write_terms(slate, &desk->view);
    write_notes(slate, scene);
    rs_narration narration = rs_desk_narration(desk);
    if (narration.title) {
        rs_slate_paragraph(slate, narration.title, RS_TEXT_TITLE, palette->text, 2);
        write_prose(slate, narration.text, palette->text);
    } else {
        write_diagnosis(slate, desk, &visit->first_listed);
    }
    rs_slate_end(slate);
}
