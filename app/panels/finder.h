/* Goes to events for the user. Each quest takes a query, so it waits its turn, and no frame waits for it. Each that
 * ends is an undo step. The zero value is at rest. */
#pragma once

#include "scenes/leads.h"

typedef enum rs_quest_kind {
    /* In the first run. */
    RS_QUEST_NEXT_MATCH,
    RS_QUEST_PREVIOUS_MATCH,
    RS_QUEST_LONGEST_MATCH,
    RS_QUEST_LONGEST, /* visit of a region, in a window */
    /* In the focused run. */
    RS_QUEST_NEXT_EVENT,
    RS_QUEST_PREVIOUS_EVENT,
    RS_QUEST_FOLLOW,
    RS_QUEST_FOLLOW_OTHER,
    RS_QUEST_WORST_WAIT,
    RS_QUEST_COPY, /* the selection's portrait, once that is complete */
} rs_quest_kind;

typedef struct rs_quest {
    rs_quest_kind kind;
    uint32_t region;
    rs_window window; /* but for RS_QUEST_LONGEST, the visible time when its turn came */
} rs_quest;

enum { RS_QUEST_LIMIT = 16, RS_FINDER_NOTICE_SIZE = 160 };

typedef struct rs_finder {
    size_t count;
    rs_quest quests[RS_QUEST_LIMIT];
    rs_subject sent; /* the message that was last reached from its sender, and so leads on to its receiver */
    char notice[RS_FINDER_NOTICE_SIZE];
} rs_finder;

typedef struct rs_search {
    bool open;   /* the field has the keyboard, and the list is shown */
    bool active; /* one of the list was chosen, and its matches are gone through */
    char text[RS_SOUGHT_TEXT_SIZE];
    size_t chosen; /* in the list */
    bool settled;  /* `hit` is the chosen one. It may have been chosen before the list was there */
    rs_hit hit;
    rs_match match; /* that was last gone to */
    rs_subject shown;
} rs_search;

#define RS_NOTHING_SELECTED "Nothing is selected: click something in the scene first"

/* A run, and a copy of the view as its pane has it. */
typedef struct rs_focus {
    size_t pane;
    rs_stage_parameters trace;
    rs_view view;
} rs_focus;

struct rs_desk;

/* The run whose selection counts. Of two, it is that of the last click, unless only the other has a selection. */
rs_focus rs_desk_focus(const struct rs_desk *desk);

/* For the table of actions: `kind` is an rs_quest_kind. Beyond the limit, a quest is dropped. */
void rs_desk_seek(struct rs_desk *desk, double kind);

/* Shows the region's longest visit in the window. */
void rs_desk_find(struct rs_desk *desk, uint32_t region, rs_window window);

/* Call once a frame. */
void rs_desk_advance_finder(struct rs_desk *desk);

/* Selects a thing of the focused run, whose window is set, and moves the view no more than it must. */
void rs_desk_go_to(struct rs_desk *desk, const rs_pick *pick);

/* Where Enter and Shift Enter lead from the selection. False until that is known. */
bool rs_desk_leads(const struct rs_desk *desk, const rs_focus *focus, rs_leads *leads);
