#include "app/panels/renewal.h"

#include "app/panels/disposal.h"
#include "app/panels/panels.h"
#include "app/panels/renumbering.h"
#include "app/panels/search.h"
#include "app/panels/sections.h"
#include "scenes/blame.h"
#include "scenes/hangs.h"

/* A view that keeps moving never has just the answers that it asks for, but by then it has some to stand in. */
static const rs_time LONGEST_REHEARSAL = 3 * RS_SECOND;

/* Findings read the whole run, and are there to be read. */
static const rs_time FINDINGS_STAY = 4 * RS_SECOND;
enum { FINDINGS_REST_FACTOR = 6, MOST_OVERVIEW_COLUMNS = 2048 };

struct rs_renewal {
    rs_study *study;
    rs_desk *desk;
    rs_disposal *disposal;
    RS_ARRAY(rs_source *) earlier; /* that the findings or the sound may still read */

    rs_sequel sequel;   /* without a source unless one is pending */
    rs_desk understudy; /* without an asker unless it rehearses. It owns that, its stages and its digests */
    rs_time rehearsed_since;
    bool rehearsed; /* in this frame */

    /* The desk keeps its ranks from source to source, and so the lineups that made them. */
    const rs_rank_set *first_ranks; /* of its present lineups */
    rs_lineups *makers;
    const rs_source *makers_source;

    rs_finding_list findings; /* that will replace the desk's; without an asker unless they are under way */
    rs_time findings_began;
    rs_time findings_due;
};

rs_renewal *rs_renewal_create(rs_study *study, rs_desk *desk)
{
    rs_renewal *self = RS_NEW(rs_renewal, 1);
    self->study = study;
    self->desk = desk;
    self->disposal = rs_disposal_create();
    self->first_ranks = desk->ranks;
    return self;
}

static void dismiss_stages(rs_renewal *self, rs_desk *desk)
{
    for (size_t pane = 0; pane < RS_PANES; pane++)
        rs_stage_destroy(&desk->panes[pane].stage);
    rs_disposal_add(self->disposal, (rs_refuse){desk->asker});
    desk->asker = NULL;
    RS_ARRAY_RELEASE(desk->digests.overview_pixels);
}

static void dismiss_findings(rs_renewal *self, rs_finding_list *findings)
{
    rs_disposal_add(self->disposal, (rs_refuse){findings->asker});
    *findings = (rs_finding_list){0};
}

void rs_renewal_stop(rs_renewal *renewal)
{
    dismiss_stages(renewal, &renewal->understudy);
    dismiss_findings(renewal, &renewal->findings);
    rs_disposal_destroy(&renewal->disposal);
}

void rs_renewal_destroy(rs_renewal **renewal)
{
    rs_renewal *self = *renewal;
    if (!self)
        return;
    rs_lineups_destroy(&self->makers);
    rs_source_destroy(&self->sequel.source);
    for (size_t index = 0; index < self->earlier.count; index++)
        rs_source_destroy(&self->earlier.items[index]);
    RS_ARRAY_RELEASE(self->earlier);
    free(self);
    *renewal = NULL;
}

void rs_renewal_offer(rs_renewal *renewal, rs_sequel sequel)
{
    renewal->sequel = sequel;
}

void rs_renewal_hide_hangs(const rs_desk *desk)
{
    if (desk->growing)
        rs_hangs_hide(desk->asker);
}

static void carry_selection(const rs_renewal *self, rs_pick *pick)
{
    rs_renumber_pick((rs_renumbering){self->study->source, self->sequel.source}, pick);
    if (pick->kind == RS_PICK_HANG && self->sequel.phase == RS_LIVE_GROWING)
        *pick = (rs_pick){0};
}

/* All of the change that owns nothing. */
static void carry_values(const rs_renewal *self, rs_desk *desk, rs_time clock)
{
    const rs_sequel *sequel = &self->sequel;
    desk->source = desk->asking.source = sequel->source;
    desk->caveat = sequel->caveat;
    desk->growing = sequel->phase == RS_LIVE_GROWING;
    rs_live_extend(&desk->live, &desk->view, sequel->phase, sequel->bounds,
                   !rs_summary_complete(rs_source_summary(sequel->source)), clock);
    desk->examined = desk->view.window;
    carry_selection(self, &desk->view.selection);
    for (size_t pane = 0; pane < RS_PANES; pane++)
        carry_selection(self, &desk->panes[pane].hover);
    for (size_t stop = 0; stop < desk->round.stops.count; stop++)
        carry_selection(self, &desk->round.stops.items[stop].pick);
    if (desk->search.settled || desk->search.active)
        rs_renumber_sought((rs_renumbering){self->study->source, sequel->source}, &desk->search.hit.sought);
}

static void take_stages(rs_desk *desk, rs_asker *asker, const rs_pane *panes, const rs_digests *digests)
{
    desk->asker = asker;
    desk->digests = *digests;
    for (size_t pane = 0; pane < RS_PANES; pane++)
        desk->panes[pane].stage = panes[pane].stage;
}

static void rehearse(rs_renewal *self, rs_time clock)
{
    rs_desk *understudy = &self->understudy;
    rs_asker *asker = understudy->asker;
    rs_digests digests = understudy->digests;
    rs_pane panes[RS_PANES];
    memcpy(panes, understudy->panes, sizeof panes);

    *understudy = *self->desk;
    carry_values(self, understudy, clock);
    take_stages(understudy, asker, panes, &digests);
    if (!asker) {
        rs_desk_open_stages(understudy);
        self->rehearsed_since = clock;
    }
    rs_asker_begin_frame(understudy->asker);
    rs_renewal_hide_hangs(understudy);
    understudy->round.steps = 0;
    rs_desk_advance_round(understudy);
    self->rehearsed = true;
}

rs_desk *rs_renewal_understudy(rs_renewal *renewal)
{
    return renewal->rehearsed ? &renewal->understudy : NULL;
}

/* The strip draws any answer of its slot, so this need only be near its own question. */
static void ask_for_overview(const rs_ui *ui, rs_desk *desk)
{
    rs_window bounds = desk->view.bounds;
    rs_time width = (rs_time)(rs_box_width(ui->window) - 2 * RS_UI_MARGIN);
    uint32_t columns = (uint32_t)RS_CLAMP(RS_MIN(bounds.to - bounds.from, width), 1, MOST_OVERVIEW_COLUMNS);
    rs_query query = rs_grid_query(desk->ranks, (rs_positions){0, desk->ranks->count}, bounds, 1, columns);
    memcpy(query.filter, desk->view.filter, sizeof query.filter);
    rs_asker_get(desk->asker, "overview", 0, &query);
}

void rs_renewal_rehearse_panels(rs_renewal *renewal, rs_ui *ui)
{
    if (!renewal || !renewal->rehearsed)
        return;
    rs_desk *desk = &renewal->understudy;
    ask_for_overview(ui, desk);
    if (desk->search.open || desk->search.active)
        rs_search_settle(desk);
    if (desk->habits.side_hidden || desk->habits.mixing)
        return;
    void (*const sections[])(rs_ui *, rs_desk *, rs_box *) = {
        rs_section_selection, rs_section_efficiency, rs_section_culprits, rs_section_abnormal, rs_section_profile};
    rs_box wings = ui->window;
    wings.left += 2 * rs_box_width(ui->window);
    wings.right += 2 * rs_box_width(ui->window);
    rs_toolkit_begin_area(ui->toolkit, "rehearsal", wings, RS_AREA_PASSIVE);
    for (size_t index = 0; index < RS_COUNT(sections); index++)
        sections[index](ui, desk, &wings);
    rs_toolkit_end_area(ui->toolkit);
}

static void carry_history(const rs_renewal *self, rs_history *history)
{
    for (size_t step = 0; step < history->steps.count; step++) {
        rs_view *view = &history->steps.items[step];
        view->bounds = self->sequel.bounds;
        rs_view_show_window(view, view->window);
        carry_selection(self, &view->selection);
    }
}

static void carry_bookmarks(rs_desk *desk)
{
    rs_shelf *shelf = &desk->bookmarks.shelf;
    shelf->ground.source = desk->asking.source;
    shelf->ground.first.window = shelf->ground.first.bounds = desk->view.bounds;
    shelf->stamp++;
    rs_shelf_refresh(shelf);
}

/* Their names are the source's own texts. */
static void copy_offers(rs_filter_offers *offers, rs_arena *texts)
{
    for (size_t index = 0; index < offers->count; index++) {
        rs_filter_offer *offer = &offers->items[index];
        offer->value = rs_arena_format(texts, "%s", offer->value);
        offer->title = rs_arena_format(texts, "%s", offer->title);
    }
}

static void carry_filter_form(rs_filter_form *form, const rs_source *source)
{
    if (form->open) {
        copy_offers(&form->offers, &form->offer_texts);
        copy_offers(&form->rows, &form->row_texts);
    }
    form->source = source;
}

static void carry_lineups(rs_renewal *self)
{
    rs_desk *desk = self->desk;
    if (desk->ranks == self->first_ranks) {
        rs_disposal_add(self->disposal, (rs_refuse){.lineups = desk->lining.lineups});
    } else {
        rs_disposal_add(self->disposal, (rs_refuse){.lineups = self->makers});
        self->makers = desk->lining.lineups;
        self->makers_source = self->study->source;
    }
    self->first_ranks = desk->ranks;
    rs_lineups_parameters lineups = {self->sequel.source, &self->study->listed, desk->ranks, desk->asking.wake};
    desk->lining.lineups = rs_lineups_create(&lineups, &desk->view);
}

static void carry_sound(rs_console *console, rs_source *source, bool growing)
{
    console->playing.source = source;
    console->playing.growing = growing;
    rs_map_watcher_set_source(console->watcher, source);
    rs_player_renew(console->player, source, growing);
}

static void take_over(rs_renewal *self, rs_time clock)
{
    rs_desk *desk = self->desk;
    rs_source *source = self->sequel.source;
    if (desk->live.phase != self->sequel.phase)
        desk->notice = self->sequel.phase == RS_LIVE_GROWING ? NULL : rs_live_sentence(self->sequel.phase);
    dismiss_stages(self, desk);
    carry_values(self, desk, clock);
    take_stages(desk, self->understudy.asker, self->understudy.panes, &self->understudy.digests);
    self->understudy = (rs_desk){0};
    carry_history(self, &desk->history);
    carry_bookmarks(desk);
    carry_filter_form(&desk->filter_form, source);
    carry_lineups(self);
    carry_sound(&desk->console, source, desk->growing);
    desk->chooser.trace.source = source;

    RS_ARRAY_PUSH(self->earlier, self->study->source);
    self->study->source = source;
    self->study->window = self->sequel.bounds;
    self->sequel = (rs_sequel){0};
}

static void renew_findings(rs_renewal *self, rs_time clock)
{
    rs_desk *desk = self->desk;
    rs_finding_list *shown = &desk->diagnosis;
    rs_finding_list *next = &self->findings;
    if (next->asker && (next->ranks != desk->ranks || next->growing != desk->growing))
        dismiss_findings(self, next);
    bool doubled = desk->view.bounds.to - shown->window.to > shown->window.to - shown->window.from;
    bool due = clock >= self->findings_due || doubled || !desk->growing || !shown->growing;
    bool concluded = shown->findings || rs_asker_error(shown->asker);
    if (!next->asker && concluded && due && shown->source != desk->source) {
        next->asker = rs_asker_create(&desk->asking);
        self->findings_began = clock;
    }
    if (!next->asker)
        return;
    rs_finding_list_advance(next, desk);
    if (!next->findings && !rs_asker_error(next->asker))
        return;
    next->unfolded = shown->unfolded;
    dismiss_findings(self, shown);
    *shown = *next;
    *next = (rs_finding_list){0};
    self->findings_due = clock + RS_MAX(FINDINGS_STAY, FINDINGS_REST_FACTOR * (clock - self->findings_began));
    /* These may have been overtaken meanwhile, by the last state that there will be. */
    desk->asking.wake(NULL);
}

static void let_go(rs_renewal *self)
{
    const rs_desk *desk = self->desk;
    if (rs_player_renewing(desk->console.player))
        return;
    size_t kept = 0;
    for (size_t index = 0; index < self->earlier.count; index++) {
        rs_source *source = self->earlier.items[index];
        if (source == desk->diagnosis.source || source == self->findings.source || source == self->makers_source)
            self->earlier.items[kept++] = source;
        else
            rs_disposal_add(self->disposal, (rs_refuse){.source = source});
    }
    self->earlier.count = kept;
}

/* Each of these holds views or questions of the present source, and is soon over. A tour is not, and is waited for. */
static bool is_engaged(const rs_desk *desk)
{
    return rs_desk_shows_tour(desk) || rs_projector_running(&desk->showing.projector) || desk->lining.waiting ||
           desk->finder.count > 0 || desk->chooser.tried || desk->bookmarks.editing || desk->dock.copying;
}

bool rs_renewal_advance(rs_renewal *renewal, bool gripped, rs_time clock)
{
    rs_desk *desk = renewal->desk;
    rs_desk *understudy = &renewal->understudy;
    if (understudy->asker && understudy->ranks != desk->ranks)
        dismiss_stages(renewal, understudy);
    bool ready = renewal->rehearsed && understudy->asker &&
                 (rs_asker_settled(understudy->asker) || clock - renewal->rehearsed_since > LONGEST_REHEARSAL);
    bool possible = renewal->sequel.source && !is_engaged(desk);
    bool renews = possible && ready && !gripped && !rs_player_renewing(desk->console.player);
    renewal->rehearsed = false;

    /* Findings that were just begun again must learn their source before it changes. */
    rs_desk_advance_diagnosis(desk);
    if (renews)
        take_over(renewal, clock);
    else if (possible)
        rehearse(renewal, clock);
    renew_findings(renewal, clock);
    let_go(renewal);
    return renews;
}
