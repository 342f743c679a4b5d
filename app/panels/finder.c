#include <stdarg.h>

#include "app/panels/search.h"
#include "scenes/describe.h"
#include "scenes/portrait.h"
#include "scenes/reveal.h"

static void add_quest(rs_finder *finder, rs_quest quest)
{
    if (finder->count < RS_QUEST_LIMIT)
        finder->quests[finder->count++] = quest;
}

void rs_desk_seek(rs_desk *desk, double kind)
{
    add_quest(&desk->finder, (rs_quest){(rs_quest_kind)kind});
    desk->picked = true;
}

void rs_desk_find(rs_desk *desk, uint32_t region, rs_window window)
{
    add_quest(&desk->finder, (rs_quest){RS_QUEST_LONGEST, region, window});
    desk->picked = false;
}

static rs_focus focus_on(const rs_desk *desk, size_t pane)
{
    rs_stage_parameters first = {.source = desk->source, .ranks = desk->ranks, .asker = desk->asker};
    rs_view view = rs_desk_pane_view(desk, pane);
    view.scene = desk->view.scene; /* also while an enlarged chart hides it */
    return (rs_focus){pane, pane == RS_PANE_SECOND ? desk->second.pair.second : first, view};
}

rs_focus rs_desk_focus(const rs_desk *desk)
{
    bool in_first = desk->view.selection.kind != RS_PICK_NOTHING;
    bool in_second = desk->view.pairing.selection.kind != RS_PICK_NOTHING;
    bool second = desk->second.study && (in_first == in_second ? desk->second.picked : in_second);
    return focus_on(desk, second ? RS_PANE_SECOND : RS_PANE_MAIN);
}

bool rs_desk_leads(const rs_desk *desk, const rs_focus *focus, rs_leads *leads)
{
    const rs_pick *selection = &focus->view.selection;
    rs_subject subject = rs_subject_of_pick(selection);
    return rs_leads_ask(&focus->trace, RS_PORTRAIT_SLOT, selection, rs_subject_equal(&subject, &desk->finder.sent),
                        leads);
}

RS_PRINTF(2) static void say(rs_desk *desk, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(desk->finder.notice, sizeof desk->finder.notice, format, values);
    va_end(values);
    desk->notice = desk->finder.notice;
}

static void show(rs_desk *desk, rs_focus *focus, const rs_pick *pick, const rs_tract *beside)
{
    rs_view *view = &focus->view;
    rs_tract tract = rs_tract_of_pick(&focus->trace, pick);
    if (pick->kind == RS_PICK_MESSAGE)
        desk->finder.sent = view->selection.location == pick->location ? rs_subject_of_pick(pick) : (rs_subject){0};
    view->selection = *pick;
    rs_view_reveal(view, tract, beside);
    if (pick->kind != RS_PICK_RANK) {
        view->playback.playing = false;
        rs_view_seek(view, pick->window.from);
    }
    if (tract.positions.count == 0)
        say(desk, "Rank %u is not among the ranks that are shown", pick->rank);
    else if (pick->window.to < view->bounds.from || pick->window.from > view->bounds.to)
        say(desk, "That lies outside the part of the run that is shown; --from and --to choose it");
    rs_desk_take_view(desk, focus->pane, view);
    desk->second.picked = focus->pane == RS_PANE_SECOND;
    rs_desk_stand_back(desk);
}

void rs_desk_go_to(rs_desk *desk, const rs_pick *pick)
{
    rs_focus focus = rs_desk_focus(desk);
    rs_pick before = focus.view.selection;
    bool known = before.kind != RS_PICK_RANK && rs_pick_extent(&focus.trace, &before, RS_PICK_SELECTED, &before.window);
    rs_tract beside = known ? rs_tract_of_pick(&focus.trace, &before) : (rs_tract){0};
    show(desk, &focus, pick, known ? &beside : NULL);
}

static rs_pick pick_of(const rs_focus *focus, const rs_found *found)
{
    return rs_pick_of_found(&focus->trace, found, focus->view.window);
}

static const void *ask(const rs_focus *focus, rs_query *query)
{
    query->ranks = focus->trace.ranks;
    memcpy(query->filter, focus->view.filter, sizeof query->filter);
    return rs_result_ask(focus->trace.asker, "finder", query);
}

/* A search goes on from the selection while that is in sight, or is its own last match. Else it starts at the edge. */
static rs_subject search_origin(const rs_desk *desk, rs_window visible, bool backward)
{
    const rs_pick *selection = &desk->view.selection;
    rs_subject subject = rs_subject_of_pick(selection);
    bool by_rank = desk->search.hit.sought.kind == RS_SOUGHT_NODES || desk->search.hit.sought.kind == RS_SOUGHT_RANK;
    if (selection->kind == RS_PICK_RANK && by_rank)
        return (rs_subject){RS_SUBJECT_RANK, rs_source_rank(desk->source, selection->rank).first_location};
    bool goes_on = desk->search.match.total > 0 && rs_subject_equal(&subject, &desk->search.shown);
    bool in_sight = selection->time >= visible.from && selection->time <= visible.to;
    if (subject.kind != RS_SUBJECT_MOMENT && (goes_on || in_sight))
        return subject;
    return (rs_subject){RS_SUBJECT_MOMENT, .time = backward ? visible.to : visible.from};
}

/* False while the search's list is still to come. Without a search, `quest` is given up, with a word. */
static bool has_search(rs_desk *desk, bool *ended)
{
    bool known = !desk->search.active || rs_search_settle(desk);
    *ended = known && !desk->search.active;
    if (*ended && *desk->search.text)
        say(desk, "Nothing matches “%s”", desk->search.text);
    else if (*ended)
        say(desk, "Search for something first: press /");
    return known && !*ended;
}

/* Each of these is true once its quest has ended. */

static bool seek_match(rs_desk *desk, rs_focus *focus, const rs_quest *quest)
{
    bool ended;
    if (!has_search(desk, &ended))
        return ended;
    rs_search *search = &desk->search;
    bool backward = quest->kind == RS_QUEST_PREVIOUS_MATCH;
    rs_query query = {RS_QUERY_MATCH, desk->view.bounds, .sought = search->hit.sought,
                      .subject = search_origin(desk, quest->window, backward), .backward = backward};
    const rs_match *match = ask(focus, &query);
    if (!match)
        return false;
    search->match = *match;
    if (match->total == 0) {
        say(desk, "No match on these ranks%s", *desk->view.filter ? " passes the filter" : " in this part of the run");
        return true;
    }
    rs_pick pick = pick_of(focus, &match->found);
    search->shown = rs_subject_of_pick(&pick);
    say(desk, "Match %s of %s%s%s", rs_label_count(match->ordinal).text, rs_label_count(match->total).text,
        match->wrapped ? ". " : "", rs_search_wrap_words(match));
    show(desk, focus, &pick, NULL);
    return true;
}

static bool seek_longest(rs_desk *desk, rs_focus *focus, const rs_quest *quest)
{
    rs_query query = {RS_QUERY_LONGEST, quest->window, .sought = {RS_SOUGHT_REGIONS, quest->region}};
    bool ended;
    if (quest->kind == RS_QUEST_LONGEST_MATCH) {
        if (!has_search(desk, &ended))
            return ended;
        query.window = desk->view.bounds;
        query.sought = desk->search.hit.sought;
    }
    const rs_found *found = ask(focus, &query);
    if (!found)
        return false;
    if (found->kind == RS_SUBJECT_MOMENT) {
        say(desk, "These ranks make no such call in this part of the run");
        return true;
    }
    rs_pick pick = pick_of(focus, found);
    pick.window = (rs_window){RS_MAX(pick.window.from, query.window.from), RS_MIN(pick.window.to, query.window.to)};
    pick.time = rs_window_edge(pick.window, 1, 2);
    bool leads = desk->picked;
    rs_desk_show(desk, &pick);
    desk->picked = leads;
    if (!rs_view_expanded(&desk->view, pick.rank))
        rs_view_toggle_expanded(&desk->view, pick.rank);
    return true;
}

static bool seek_neighbour(rs_desk *desk, rs_focus *focus, const rs_quest *quest)
{
    const rs_pick *selection = &focus->view.selection;
    bool backward = quest->kind == RS_QUEST_PREVIOUS_EVENT;
    if (selection->kind == RS_PICK_NOTHING || selection->kind == RS_PICK_FIGURE) {
        say(desk, "Select a call, a message or a rank first, to step through its events");
        return true;
    }
    rs_query query = {RS_QUERY_NEIGHBOUR, focus->view.bounds, .subject = rs_subject_of_pick(selection),
                      .backward = backward};
    if (query.subject.kind == RS_SUBJECT_MOMENT)
        query.subject =
            (rs_subject){RS_SUBJECT_RANK, rs_source_rank(focus->trace.source, selection->rank).first_location,
                         .time = backward ? quest->window.to - 1 : quest->window.from};
    const rs_found *found = ask(focus, &query);
    if (!found)
        return false;
    rs_pick pick = pick_of(focus, found);
    if (pick.kind == RS_PICK_NOTHING)
        say(desk, "Rank %u has no %s event like it%s", selection->rank, backward ? "earlier" : "later",
            *focus->view.filter ? " that passes the filter" : "");
    else
        rs_desk_go_to(desk, &pick);
    return true;
}

static bool seek_lead(rs_desk *desk, rs_focus *focus, const rs_quest *quest)
{
    rs_leads leads;
    if (!rs_desk_leads(desk, focus, &leads))
        return false;
    if (leads.count == 0)
        say(desk, "Nothing to follow: select a wait, a message, a collective, or a call that has one");
    else
        rs_desk_go_to(desk, &leads.items[quest->kind == RS_QUEST_FOLLOW ? 0 : leads.count - 1].pick);
    return true;
}

static bool seek_worst_wait(rs_desk *desk, rs_focus *focus, const rs_quest *quest)
{
    const rs_found *found = ask(focus, &(rs_query){RS_QUERY_WORST_WAIT, quest->window});
    if (!found)
        return false;
    if (found->kind == RS_SUBJECT_MOMENT) {
        say(desk, "No rank waits in the visible time%s", *focus->view.filter ? ", under the filter" : "");
        return true;
    }
    rs_pick pick = pick_of(focus, found);
    say(desk, "The worst wait: rank %u waits %s for rank %u. Enter follows it", pick.rank,
        rs_label_time(found->span.waiting).text, found->span.waited_for);
    show(desk, focus, &pick, NULL);
    return true;
}

static bool copy_portrait(rs_desk *desk, rs_focus *focus, const rs_quest *quest)
{
    if (focus->view.selection.kind == RS_PICK_NOTHING) {
        desk->notice = RS_NOTHING_SELECTED;
        return true;
    }
    rs_portrait portrait;
    rs_portrait_make(&portrait, &focus->trace, &focus->view, &focus->view.selection);
    if (portrait.complete)
        rs_desk_copy(desk, rs_portrait_text(&portrait), "The selection is copied as text");
    return portrait.complete;
}

void rs_desk_advance_finder(rs_desk *desk)
{
    static bool (*const seekers[])(rs_desk *, rs_focus *, const rs_quest *) = {
        [RS_QUEST_NEXT_MATCH] = seek_match,      [RS_QUEST_PREVIOUS_MATCH] = seek_match,
        [RS_QUEST_LONGEST_MATCH] = seek_longest, [RS_QUEST_LONGEST] = seek_longest,
        [RS_QUEST_NEXT_EVENT] = seek_neighbour,  [RS_QUEST_PREVIOUS_EVENT] = seek_neighbour,
        [RS_QUEST_FOLLOW] = seek_lead,           [RS_QUEST_FOLLOW_OTHER] = seek_lead,
        [RS_QUEST_WORST_WAIT] = seek_worst_wait, [RS_QUEST_COPY] = copy_portrait,
    };
    rs_finder *finder = &desk->finder;
    rs_quest *quest = finder->quests;
    if (desk->search.active)
        rs_search_settle(desk);
    if (finder->count == 0)
        return;
    rs_focus focus = quest->kind <= RS_QUEST_LONGEST ? focus_on(desk, RS_PANE_MAIN) : rs_desk_focus(desk);
    if (quest->window.from == quest->window.to)
        quest->window = focus.view.window;
    desk->notice = NULL;
    if (!seekers[quest->kind](desk, &focus, quest) && !rs_asker_error(focus.trace.asker))
        return;
    memmove(quest, quest + 1, --finder->count * sizeof *quest);
    /* The next is an undo step of its own, and so needs a frame of its own. */
    if (finder->count > 0 && desk->asking.wake)
        desk->asking.wake(desk->asking.context);
}
