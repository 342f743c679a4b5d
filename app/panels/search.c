#include "app/panels/search.h"

#include <math.h>

#include "app/panels/actions.h"
#include "app/panels/sections.h"

enum { REMARK_LINES = 3 };

static const float LIST_WIDTH = 380;
static const float LIST_PADDING = 5;

/* The newest list, which is `current` unless it is for an earlier text or filter. May be null. */
static const rs_hits *ask_hits(const rs_desk *desk, bool *current)
{
    *current = false;
    if (!*desk->search.text)
        return NULL;
    rs_query query = {RS_QUERY_HITS, desk->view.bounds, desk->ranks};
    snprintf(query.sought.text, sizeof query.sought.text, "%s", desk->search.text);
    memcpy(query.filter, desk->view.filter, sizeof query.filter);
    const rs_answer *answer = rs_asker_get(desk->asker, "hits", 0, &query);
    *current = answer && rs_query_equal(&answer->query, &query);
    return answer ? answer->result : NULL;
}

bool rs_search_settle(rs_desk *desk)
{
    rs_search *search = &desk->search;
    bool current;
    const rs_hits *hits = ask_hits(desk, &current);
    if (!current)
        return search->settled;
    if (!search->settled) {
        search->settled = search->active = search->chosen < hits->count;
        search->hit = hits->items[search->settled ? search->chosen : 0];
        search->match = (rs_match){0};
        search->open = search->open || *hits->complaint;
    }
    for (const rs_hit *hit = hits->items; hit < hits->items + hits->count; hit++)
        if (rs_sought_equal(&hit->sought, &search->hit.sought))
            search->hit = *hit;
    return true;
}

const char *rs_search_wrap_words(const rs_match *match)
{
    if (!match->wrapped)
        return "";
    if (match->total == 1)
        return "There is no other.";
    return match->ordinal == 1 ? "Past the last, so back at the first." : "Before the first, so on from the last.";
}

static void choose(rs_search *search)
{
    search->open = search->settled = false;
    search->active = true;
}

bool rs_search_press(rs_desk *desk, uint32_t key)
{
    rs_search *search = &desk->search;
    bool current;
    const rs_hits *hits = ask_hits(desk, &current);
    size_t count = hits ? hits->count : 0;
    uint32_t bare = key & ~(uint32_t)(RS_KEY_SHIFT | RS_KEY_CONTROL);
    if (key == RS_KEY_ESCAPE) {
        search->open = false;
    } else if (key == RS_KEY_DOWN || key == RS_KEY_UP) {
        search->chosen = count ? (search->chosen + (key == RS_KEY_DOWN ? 1 : count - 1)) % count : 0;
    } else if (bare != RS_KEY_ENTER && bare != RS_KEY_F3) {
        return false;
    } else if (*search->text && (!current || count > 0)) {
        choose(search);
        rs_quest_kind step = key & RS_KEY_SHIFT ? RS_QUEST_PREVIOUS_MATCH : RS_QUEST_NEXT_MATCH;
        rs_desk_seek(desk, key & RS_KEY_CONTROL ? RS_QUEST_LONGEST_MATCH : step);
    }
    return true;
}

void rs_search_show_field(rs_ui *ui, rs_desk *desk, rs_box field)
{
    rs_search *search = &desk->search;
    const rs_palette *palette = ui->palette;
    rs_toolkit_fill(ui->toolkit, field, RS_UI_RADIUS, palette->background);
    rs_toolkit_outline(ui->toolkit, field, RS_UI_RADIUS, 1, search->open ? palette->accent : palette->rule);
    rs_box inside = rs_box_inset(field, RS_UI_GAP, 0);
    rs_icon_draw(ui, RS_ICON_SEARCH, rs_box_cut_left(&inside, RS_ICON_SIZE),
                 search->active ? palette->accent : palette->faint_text);
    inside.left += RS_UI_GAP;
    if (search->open) {
        if (rs_toolkit_field(ui->toolkit, "search", inside, RS_TYPE_BODY, search->text, sizeof search->text)) {
            search->active = false;
            search->chosen = 0;
        }
        return;
    }
    if (rs_box_width(inside) > 0) {
        rs_pen_write_cut(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), &inside,
                         rs_actions[RS_ACTION_SEARCH].key_name);
        rs_pen_write(ui, (search->active ? rs_pen_plain : rs_pen_faint)(ui, RS_TYPE_BODY), inside,
                     search->active ? search->text : "Search");
    }
    if (rs_ui_touch(ui, "open search", 0, field, RS_CURSOR_TEXT, rs_actions[RS_ACTION_SEARCH].text).clicked)
        rs_action_run(desk, RS_ACTION_SEARCH);
}

static rs_label count_of(const rs_hit *hit)
{
    static const char *const units[] = {
        [RS_SOUGHT_REGIONS] = "visit", [RS_SOUGHT_MARKERS] = "marker", [RS_SOUGHT_NODES] = "rank"};
    rs_label label = {""};
    if (hit->sought.kind != RS_SOUGHT_RANK)
        snprintf(label.text, sizeof label.text, "%.26s %s%s", rs_label_count(hit->matches).text,
                 units[hit->sought.kind], rs_plural(hit->matches));
    else if (hit->matches == 0)
        snprintf(label.text, sizeof label.text, "not shown");
    return label;
}

static void write_hit(rs_ui *ui, const rs_desk *desk, const rs_hit *hit, rs_box row, const char *figures)
{
    static const char *const kinds[] = {[RS_SOUGHT_REGIONS] = "regions",
                                        [RS_SOUGHT_MARKERS] = "names of markers",
                                        [RS_SOUGHT_NODES] = "nodes",
                                        [RS_SOUGHT_RANK] = "ranks"};
    const rs_sought *sought = &hit->sought;
    rs_pen_write_cut(ui, rs_pen_figures(rs_pen_faint(ui, RS_TYPE_SMALL)), &row, figures);
    row.right -= RS_UI_GAP;
    if (sought->kind == RS_SOUGHT_REGIONS && sought->number != RS_NONE) {
        rs_region region = rs_source_region(desk->source, sought->number);
        rs_color color = rs_dyes_color(&desk->view.dyes, desk->view.theme, region);
        rs_ui_swatch(ui, &row, color, color);
    }
    char name[2 * RS_HIT_NAME_SIZE];
    if (hit->names > 1)
        snprintf(name, sizeof name, "All %s %s that match", rs_label_count(hit->names).text, kinds[sought->kind]);
    else
        snprintf(name, sizeof name, "%s%s", sought->kind == RS_SOUGHT_NODES ? "Node " : "", hit->name);
    rs_pen_write(ui, (hit->matches > 0 ? rs_pen_plain : rs_pen_faint)(ui, RS_TYPE_BODY), row, name);
}

/* A term ends with its newline. Null unless it is a whole line of the terms. */
static char *find_term(char *terms, const char *term)
{
    for (char *found = terms; *term && (found = strstr(found, term)); found++)
        if (found == terms || found[-1] == '\n')
            return found;
    return NULL;
}

static void toggle_filter(rs_desk *desk, const char *term)
{
    char *filter = desk->view.filter;
    char *found = find_term(filter, term);
    if (found)
        memmove(found, found + strlen(term), strlen(found + strlen(term)) + 1);
    else if (strlen(filter) + strlen(term) < RS_FILTER_SIZE)
        memcpy(filter + strlen(filter), term, strlen(term) + 1);
    else
        desk->notice = "The filter has no room for another term";
}

static rs_button_look look_of(bool usable, bool on)
{
    return !usable ? RS_BUTTON_DISABLED : on ? RS_BUTTON_ON : RS_BUTTON_RAISED;
}

/* True if one of them was clicked. */
static bool show_buttons(rs_ui *ui, rs_desk *desk, const rs_hit *hit, rs_box row)
{
    size_t quests = desk->finder.count;
    rs_button step = {.icon = RS_ICON_LEFT, .look = look_of(hit->matches > 0, false), .small = true};
    rs_action_button(ui, desk, RS_ACTION_PREVIOUS_MATCH, step, rs_button_left, &row);
    step.icon = RS_ICON_RIGHT;
    rs_action_button(ui, desk, RS_ACTION_NEXT_MATCH, step, rs_button_left, &row);
    rs_button longest = {"longest", .text = "Longest", .look = step.look, .small = true,
                         .tip = "Go to the longest of the visits"};
    if (hit->sought.kind == RS_SOUGHT_REGIONS && rs_button_left(ui, &row, &longest))
        rs_desk_seek(desk, RS_QUEST_LONGEST_MATCH);

    rs_view *view = &desk->view;
    bool usable = *hit->term && hit->matches > 0;
    bool lit = *hit->term && strcmp(view->highlight, hit->term) == 0;
    bool kept = find_term(view->filter, hit->term);
    const char *excuse = *hit->term ? NULL : "No filter can name these";
    rs_button filter = {"filter", .text = "Filter", .look = look_of(usable || kept, kept), .small = true,
                        .tip = excuse ? excuse : "Leave out everything else"};
    rs_button highlight = {"highlight", .text = "Highlight", .look = look_of(usable || lit, lit), .small = true,
                           .tip = excuse ? excuse : "Dim everything else"};
    bool filters = rs_button_right(ui, &row, &filter);
    bool highlights = rs_button_right(ui, &row, &highlight);
    if (filters)
        toggle_filter(desk, hit->term);
    if (highlights)
        snprintf(view->highlight, sizeof view->highlight, "%s", lit ? "" : hit->term);
    return filters || highlights || desk->finder.count > quests;
}

static void show_hit(rs_ui *ui, rs_desk *desk, const rs_hits *hits, size_t index, rs_box row)
{
    rs_search *search = &desk->search;
    rs_touch touch = rs_ui_touch(ui, "hit", index, row, RS_CURSOR_HAND, NULL);
    if (index == search->chosen || touch.hovered)
        rs_toolkit_fill(ui->toolkit, row, RS_UI_RADIUS,
                        index == search->chosen ? rs_ui_tint(ui, ui->palette->accent, 0.17F)
                                                : rs_ui_tint(ui, ui->palette->text, 0.06F));
    write_hit(ui, desk, &hits->items[index], rs_box_inset(row, RS_UI_GAP, 0), count_of(&hits->items[index]).text);
    if (touch.clicked) {
        search->chosen = index;
        choose(search);
        rs_desk_seek(desk, RS_QUEST_NEXT_MATCH);
    }
}

static void write_remark(char *text, size_t size, const rs_search *search, const rs_hits *hits, bool current)
{
    if (!*search->text)
        snprintf(text, size,
                 "Type a rank, or a part of the name of a region, a marker or a node. A regular expression "
                 "does too, such as ^MPI_I?(send|recv)");
    else if (hits && hits->count > 0)
        snprintf(text, size, "Enter: next · Shift Enter: previous · Ctrl Enter: longest");
    else if (hits && *hits->complaint)
        snprintf(text, size, "No name holds that, and it is no regular expression. %s.", hits->complaint);
    else
        snprintf(text, size, current ? "No region, marker, rank or node matches." : "Searching…");
}

void rs_search_show_matches(rs_ui *ui, rs_desk *desk, rs_box field)
{
    rs_search *search = &desk->search;
    bool current;
    const rs_hits *hits = ask_hits(desk, &current);
    size_t count = hits ? hits->count : 0;
    char remark[2 * RS_COMPLAINT_SIZE];
    write_remark(remark, sizeof remark, search, hits, current);
    rs_pen pen = {RS_TYPE_SMALL, hits && *hits->complaint ? ui->palette->caution : ui->palette->faint_text};
    float lines = rs_pen_height(ui, pen, LIST_WIDTH - 2 * (LIST_PADDING + RS_UI_GAP), REMARK_LINES, remark);
    float left = fminf(field.left, ui->window.right - RS_UI_GAP - LIST_WIDTH);
    float top = field.bottom + LIST_PADDING;
    float rows = (float)count * RS_UI_CONTROL + (count ? RS_UI_CONTROL + LIST_PADDING : 0);
    rs_box list = {left, top, left + LIST_WIDTH, top + rows + lines + 4 * LIST_PADDING};
    bool within = rs_box_holds(list, ui->pointer.x, ui->pointer.y) || rs_box_holds(field, ui->pointer.x, ui->pointer.y);
    if (ui->controls.buttons[0] && !within)
        search->open = false;

    rs_toolkit_begin_area(ui->toolkit, "matches", list, RS_AREA_FLOATING);
    rs_ui_plate(ui, list);
    list = rs_box_inset(list, LIST_PADDING, LIST_PADDING);
    if (current && search->chosen >= count)
        search->chosen = 0;
    for (size_t index = 0; index < count; index++)
        show_hit(ui, desk, hits, index, rs_box_cut_top(&list, RS_UI_CONTROL));
    list.top += count ? LIST_PADDING : 0;
    list = rs_box_inset(list, RS_UI_GAP, 0);
    if (search->chosen < count &&
        show_buttons(ui, desk, &hits->items[search->chosen], rs_box_cut_top(&list, RS_UI_CONTROL)))
        choose(search);
    list.top += LIST_PADDING;
    rs_pen_wrap(ui, pen, &list, REMARK_LINES, remark);
    rs_toolkit_end_area(ui->toolkit);
}

void rs_section_search(rs_ui *ui, rs_desk *desk, rs_box *column)
{
    rs_search *search = &desk->search;
    if (!search->active || !search->settled)
        return;
    rs_box heading = rs_section_heading(ui, column, "Search");
    rs_button end = {"end search", .text = "Clear", .look = RS_BUTTON_RAISED, .tip = "End the search"};
    if (rs_button_right(ui, &heading, &end))
        search->active = false;
    const rs_match *match = &search->match;
    rs_subject selected = rs_subject_of_pick(&desk->view.selection);
    bool there = match->total > 0 && match->total == search->hit.matches && rs_subject_equal(&selected, &search->shown);
    char place[3 * sizeof(rs_label)];
    snprintf(place, sizeof place, "%s of %s", rs_label_count(match->ordinal).text, rs_label_count(match->total).text);
    heading.right -= RS_UI_GAP;
    rs_pen_write(ui, rs_pen_figures(rs_pen_plain(ui, RS_TYPE_SMALL)), heading,
                 there ? place : count_of(&search->hit).text);
    write_hit(ui, desk, &search->hit, rs_box_cut_top(column, rs_type_leading(RS_TYPE_BODY)), "");
    column->top += LIST_PADDING;
    show_buttons(ui, desk, &search->hit, rs_box_cut_top(column, RS_UI_CONTROL));
    if (there)
        rs_pen_wrap(ui, (rs_pen){RS_TYPE_SMALL, ui->palette->caution}, column, 1, rs_search_wrap_words(match));
}
