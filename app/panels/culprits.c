/* The ranks that others waited for most in the visible window, and when. */
#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "app/panels/sections.h"
#include "app/report/framing.h"
#include "scenes/blame.h"

enum { MOST_CULPRITS = 3, MOST_GROUPS = 1024, STRETCHES = 40 };

static const double WORTH_LISTING = 0.1; /* of the worst rank's part */
static const float LINE_HEIGHT = 22;
static const float COURSE_HEIGHT = 18;

typedef struct culprit {
    uint32_t rank;
    double caused; /* the mean number of locations waiting for it */
} culprit;

typedef struct blame {
    rs_window window;
    double caused; /* by all ranks */
    size_t count;
    culprit culprits[MOST_CULPRITS]; /* worst first */
} blame;

static void consider(blame *found, culprit candidate)
{
    size_t place = found->count;
    for (; place > 0 && found->culprits[place - 1].caused < candidate.caused; place--)
        if (place < MOST_CULPRITS)
            found->culprits[place] = found->culprits[place - 1];
    if (place < MOST_CULPRITS)
        found->culprits[place] = candidate;
    found->count = RS_MIN(found->count + 1, MOST_CULPRITS);
}

/* Where a row of the grid is a group of ranks, only the group's worst can be listed. */
static blame blame_of(const rs_answer *grid)
{
    blame found = {.window = grid->query.window};
    for (const rs_cell *cell = grid->cells; cell < grid->cells + grid->query.rows; cell++) {
        found.caused += cell->caused;
        if (cell->culprit != RS_NONE && cell->caused_peak > 0)
            consider(&found, (culprit){cell->culprit, cell->caused_peak});
    }
    while (found.count > 1 && found.culprits[found.count - 1].caused < WORTH_LISTING * found.culprits[0].caused)
        found.count--;
    return found;
}

static rs_label waiting_label(rs_window window, double caused)
{
    return rs_label_seconds(caused * rs_seconds(window.to - window.from));
}

/* The rank's part of the waiting over time, or null while that is being asked. */
static const rs_answer *ask_course(rs_desk *desk, uint32_t place, uint32_t rank, rs_window window)
{
    rs_positions position = {rs_rank_set_position(desk->ranks, rank), 1};
    rs_query query =
        rs_grid_query(desk->ranks, position, window, 1, (uint32_t)RS_MIN(STRETCHES, window.to - window.from));
    memcpy(query.filter, desk->view.filter, sizeof query.filter);
    const rs_answer *answer = rs_asker_get(desk->asker, "culprit's course", place, &query);
    return answer && answer->query.first == query.first ? answer : NULL;
}

static uint32_t worst_stretch(const rs_answer *course)
{
    uint32_t worst = 0;
    for (uint32_t stretch = 1; stretch < course->query.columns; stretch++)
        if (course->cells[stretch].caused > course->cells[worst].caused)
            worst = stretch;
    return worst;
}

static void draw_course(rs_ui *ui, const rs_answer *course, float highest, rs_box box)
{
    float width = rs_box_width(box) / (float)course->query.columns;
    for (uint32_t stretch = 0; stretch < course->query.columns; stretch++) {
        rs_box bar = rs_box_cut_left(&box, width);
        float height = rs_box_height(bar) * course->cells[stretch].caused / highest;
        bool visible = height >= 1;
        rs_toolkit_fill(ui->toolkit, rs_box_cut_bottom(&bar, visible ? height : 1), 0,
                        visible ? ui->palette->caused[0] : ui->palette->rule);
    }
}

/* The worst stretch, with its neighbours as long as they are half as bad: a burst is shown whole. Trouble that lasts
 * for most of the window is shown by a sample. */
static rs_window worst_episode(const rs_answer *course)
{
    uint32_t stretches = course->query.columns;
    assert(stretches > 0);
    uint32_t worst = worst_stretch(course);
    float bad = course->cells[worst].caused / 2;
    uint32_t first = worst;
    uint32_t end = worst + 1;
    while (first > 0 && course->cells[first - 1].caused > bad)
        first--;
    while (end < stretches && course->cells[end].caused > bad)
        end++;
    if (end - first > stretches / 2) {
        first = worst;
        end = worst + 1;
    }
    return (rs_window){rs_window_edge(course->query.window, first, stretches),
                       rs_window_edge(course->query.window, end, stretches)};
}

static void show_buttons(rs_ui *ui, rs_desk *desk, size_t place, uint32_t rank, const rs_answer *course, rs_box *row)
{
    rs_wish wish = rs_section_wish(ui, row, "culprit", place);
    if (wish == RS_WISH_NOTHING || !course)
        return;
    rs_pick pick = rs_pick_of_rank(desk->source, rank, worst_episode(course));
    rs_desk_show(desk, &pick);
    if (wish == RS_WISH_HEAR)
        rs_desk_hear(desk);
}

static void explain(rs_ui *ui, rs_window window, culprit listed)
{
    snprintf(ui->tip.title, sizeof ui->tip.title, "%s", rs_label_rank(listed.rank).text);
    rs_ui_add_fact(ui, "Waiting caused", waiting_label(window, listed.caused).text);
    rs_ui_add_fact(ui, "Found by", RS_BLAME_METHOD);
}

static void show_culprits(rs_ui *ui, rs_desk *desk, const blame *found, rs_box *column)
{
    const rs_answer *courses[MOST_CULPRITS];
    float highest = FLT_MIN;
    for (uint32_t place = 0; place < found->count; place++) {
        courses[place] = ask_course(desk, place, found->culprits[place].rank, found->window);
        if (courses[place])
            highest = fmaxf(highest, courses[place]->cells[worst_stretch(courses[place])].caused);
    }
    for (size_t place = 0; place < found->count; place++) {
        culprit listed = found->culprits[place];
        char text[3 * sizeof(rs_label)];
        snprintf(text, sizeof text, "%s · %s of it", waiting_label(found->window, listed.caused).text,
                 rs_label_share(listed.caused / found->caused).text);
        column->top += RS_UI_GAP / 2;
        rs_box line = rs_box_cut_top(column, LINE_HEIGHT);
        if (rs_toolkit_touch(ui->toolkit, "culprit's figures", place, line).hovered)
            explain(ui, found->window, listed);
        rs_pen_write_cut(ui, rs_pen_plain(ui, RS_TYPE_BODY), &line, rs_label_rank(listed.rank).text);
        rs_pen_write(ui, (rs_pen){.type = RS_TYPE_SMALL, .color = ui->palette->text, .align = 1}, line, text);

        line = rs_box_cut_top(column, LINE_HEIGHT);
        show_buttons(ui, desk, place, listed.rank, courses[place], &line);
        rs_ui_touch(ui, "course", place, line, RS_CURSOR_ARROW, "The waiting for this rank, over the visible time");
        if (courses[place])
            draw_course(ui, courses[place], highest, rs_box_band(line, COURSE_HEIGHT));
    }
}

void rs_section_culprits(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_box heading = rs_section_heading(ui, column, "Who made others wait");
    uint32_t ranks = desk->ranks->count;
    rs_query query = rs_grid_query(desk->ranks, (rs_positions){0, ranks}, rs_section_time(desk), MOST_GROUPS, 1);
    rs_query_align_rows(&query, MOST_GROUPS);
    const rs_answer *grid = rs_section_ask(ui, desk, "culprits", query, &heading);
    if (!grid) {
        rs_section_remark(ui, column, "Adding up the waiting…");
        return;
    }
    blame found = blame_of(grid);
    if (found.count == 0) {
        const rs_summary *summary = rs_source_summary(desk->source);
        rs_section_remark(ui, column,
                          summary->messages + summary->collectives > 0 ? "Nobody waits for these ranks here."
                                                                       : "The trace does not tell.");
        return;
    }
    char text[4 * sizeof(rs_label)];
    snprintf(text, sizeof text, "%s of waiting, %s of all rank time.", waiting_label(found.window, found.caused).text,
             rs_label_share(found.caused / rs_source_summary(desk->source)->rank_count).text);
    rs_section_remark(ui, column, text);
    show_culprits(ui, desk, &found, column);
}
