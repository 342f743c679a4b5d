#include "scenes/tour/selection.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *const KIND_NAMES[] = {
    [RS_PICK_RANK] = "rank",
    [RS_PICK_CALL] = "call",
    [RS_PICK_MESSAGE] = "message",
    [RS_PICK_BUNDLE] = "bundle",
    [RS_PICK_ODDITY] = "abnormal",
    [RS_PICK_HANG] = "unfinished",
    [RS_PICK_COLLECTIVE] = "collective",
};

/* A figure of a pick, which `picked` holds as NAME:NUMBER. */
typedef struct figure {
    const char *name;
    rs_pick_kind kind; /* that has it; RS_PICK_NOTHING if all do */
    enum { NUMBER, TAG, TIME, SIZE, AMOUNT, FLAG } type;
    size_t offset;
} figure;

static const figure FIGURES[] = {
    {"location", RS_PICK_NOTHING, NUMBER, offsetof(rs_pick, location)},
    {"depth", RS_PICK_NOTHING, NUMBER, offsetof(rs_pick, depth)},
    {"time", RS_PICK_NOTHING, TIME, offsetof(rs_pick, time)},
    {"from", RS_PICK_NOTHING, TIME, offsetof(rs_pick, window.from)},
    {"to", RS_PICK_NOTHING, TIME, offsetof(rs_pick, window.to)},
    {"sent", RS_PICK_MESSAGE, TIME, offsetof(rs_pick, message.sent)},
    {"received", RS_PICK_MESSAGE, TIME, offsetof(rs_pick, message.received)},
    {"sender", RS_PICK_MESSAGE, NUMBER, offsetof(rs_pick, message.sender)},
    {"receiver", RS_PICK_MESSAGE, NUMBER, offsetof(rs_pick, message.receiver)},
    {"bytes", RS_PICK_MESSAGE, SIZE, offsetof(rs_pick, message.bytes)},
    {"tag", RS_PICK_MESSAGE, TAG, offsetof(rs_pick, message.tag)},
    {"step-from", RS_PICK_BUNDLE, TIME, offsetof(rs_pick, bundle.step.from)},
    {"step-to", RS_PICK_BUNDLE, TIME, offsetof(rs_pick, bundle.step.to)},
    {"sender", RS_PICK_BUNDLE, NUMBER, offsetof(rs_pick, bundle.senders.first)},
    {"senders", RS_PICK_BUNDLE, NUMBER, offsetof(rs_pick, bundle.senders.count)},
    {"sent", RS_PICK_BUNDLE, TIME, offsetof(rs_pick, bundle.senders.example)},
    {"sent-from", RS_PICK_BUNDLE, TIME, offsetof(rs_pick, bundle.senders.time.from)},
    {"sent-to", RS_PICK_BUNDLE, TIME, offsetof(rs_pick, bundle.senders.time.to)},
    {"receiver", RS_PICK_BUNDLE, NUMBER, offsetof(rs_pick, bundle.receivers.first)},
    {"receivers", RS_PICK_BUNDLE, NUMBER, offsetof(rs_pick, bundle.receivers.count)},
    {"received", RS_PICK_BUNDLE, TIME, offsetof(rs_pick, bundle.receivers.example)},
    {"received-from", RS_PICK_BUNDLE, TIME, offsetof(rs_pick, bundle.receivers.time.from)},
    {"received-to", RS_PICK_BUNDLE, TIME, offsetof(rs_pick, bundle.receivers.time.to)},
    {"messages", RS_PICK_BUNDLE, AMOUNT, offsetof(rs_pick, bundle.messages)},
    {"bytes", RS_PICK_BUNDLE, AMOUNT, offsetof(rs_pick, bundle.bytes)},
    {"estimated", RS_PICK_BUNDLE, FLAG, offsetof(rs_pick, estimated)},
    {"start", RS_PICK_ODDITY, TIME, offsetof(rs_pick, oddity.time.from)},
    {"end", RS_PICK_ODDITY, TIME, offsetof(rs_pick, oddity.time.to)},
    {"region", RS_PICK_ODDITY, NUMBER, offsetof(rs_pick, oddity.region)},
    {"excess", RS_PICK_ODDITY, TIME, offsetof(rs_pick, oddity.excess)},
    {"typical", RS_PICK_ODDITY, TIME, offsetof(rs_pick, oddity.typical)},
    {"repeats", RS_PICK_ODDITY, NUMBER, offsetof(rs_pick, oddity.repeats)},
    {"first-entered", RS_PICK_COLLECTIVE, TIME, offsetof(rs_pick, collective.first_entered)},
    {"last-entered", RS_PICK_COLLECTIVE, TIME, offsetof(rs_pick, collective.last_entered)},
    {"first", RS_PICK_COLLECTIVE, NUMBER, offsetof(rs_pick, collective.first_location)},
    {"region", RS_PICK_COLLECTIVE, NUMBER, offsetof(rs_pick, collective.region)},
    {"members", RS_PICK_COLLECTIVE, NUMBER, offsetof(rs_pick, collective.members)},
    {"sectors", RS_PICK_COLLECTIVE, SIZE, offsetof(rs_pick, collective.sectors)},
    {"kind", RS_PICK_COLLECTIVE, NUMBER, offsetof(rs_pick, collective.kind)},
    {"root", RS_PICK_COLLECTIVE, NUMBER, offsetof(rs_pick, collective.root)},
    {"communicator", RS_PICK_COLLECTIVE, NUMBER, offsetof(rs_pick, collective.communicator)},
    {"bytes", RS_PICK_COLLECTIVE, SIZE, offsetof(rs_pick, collective.bytes)},
};

static bool has_figure(const rs_pick *pick, const figure *which)
{
    return which->kind == RS_PICK_NOTHING || which->kind == pick->kind;
}

/* A long double holds every 64-bit number. */
static long double figure_of(const rs_pick *pick, const figure *which)
{
    const void *place = (const char *)pick + which->offset;
    switch (which->type) {
    case NUMBER:
        return *(const uint32_t *)place;
    case TAG:
        return *(const int32_t *)place;
    case TIME:
        return *(const rs_time *)place;
    case SIZE:
        return *(const uint64_t *)place;
    case AMOUNT:
        return *(const double *)place;
    default:
        return *(const bool *)place;
    }
}

static void set_figure(rs_pick *pick, const figure *which, long double value)
{
    void *place = (char *)pick + which->offset;
    if (which->type == NUMBER)
        *(uint32_t *)place = (uint32_t)RS_CLAMP(value, 0, UINT32_MAX);
    else if (which->type == TAG)
        *(int32_t *)place = (int32_t)RS_CLAMP(value, INT32_MIN, INT32_MAX);
    else if (which->type == TIME)
        *(rs_time *)place = (rs_time)RS_CLAMP(value, -RS_TIME_LIMIT, RS_TIME_LIMIT);
    else if (which->type == SIZE)
        *(uint64_t *)place = (uint64_t)RS_CLAMP(value, 0, UINT64_MAX);
    else if (which->type == AMOUNT)
        *(double *)place = (double)RS_CLAMP(value, 0, UINT64_MAX);
    else
        *(bool *)place = value != 0;
}

/* Tells traces apart. A bundle's ends are positions, so for it the choice of ranks counts too. */
static rs_label signature(const rs_tour_ground *ground, rs_pick_kind kind)
{
    const rs_summary *summary = rs_source_summary(ground->source);
    rs_label label;
    snprintf(label.text, sizeof label.text, "%" PRIx64 "-%" PRIx64 "-%" PRIx32, summary->events,
             (uint64_t)summary->duration, kind == RS_PICK_BUNDLE ? ground->ranks->count : summary->rank_count);
    return label;
}

static bool holds_end(const rs_rank_set *ranks, rs_bundle_end end)
{
    return end.count > 0 && end.first < ranks->count && end.count <= ranks->count - end.first;
}

static bool holds_collective(const rs_source *source, const rs_collective *collective)
{
    const rs_summary *summary = rs_source_summary(source);
    return collective->first_location < summary->location_count && collective->region < summary->region_count &&
           collective->kind <= RS_COLLECTIVE_NEIGHBOURS &&
           collective->communicator < rs_source_communicator_count(source) &&
           (collective->root == RS_NONE || collective->root < summary->rank_count);
}

static bool exists(const rs_pick *pick, const rs_tour_ground *ground)
{
    const rs_summary *summary = rs_source_summary(ground->source);
    if (RS_MAX(pick->location, RS_MAX(pick->message.sender, pick->message.receiver)) >= summary->location_count)
        return false;
    if (pick->kind == RS_PICK_BUNDLE)
        return holds_end(ground->ranks, pick->bundle.senders) && holds_end(ground->ranks, pick->bundle.receivers);
    if (pick->kind == RS_PICK_COLLECTIVE)
        return holds_collective(ground->source, &pick->collective);
    if (pick->kind == RS_PICK_ODDITY && pick->oddity.region >= summary->region_count)
        return pick->oddity.region == RS_REGION_UNNAMED;
    return pick->kind != RS_PICK_RANK || pick->window.from < pick->window.to;
}

void rs_selection_refine(rs_pick *selection, const char *text, const rs_tour_ground *ground)
{
    rs_pick pick = {.rank = selection->rank, .time = selection->time};
    char word[2 * sizeof(rs_label)];
    for (rs_pick_kind kind = RS_PICK_RANK; kind < RS_COUNT(KIND_NAMES); kind++) {
        int length = snprintf(word, sizeof word, "%s trace:%s ", KIND_NAMES[kind], signature(ground, kind).text);
        pick.kind = strncmp(text, word, (size_t)length) == 0 ? kind : pick.kind;
    }
    for (const figure *which = FIGURES; which < FIGURES + RS_COUNT(FIGURES); which++) {
        snprintf(word, sizeof word, " %s:", which->name);
        const char *found = has_figure(&pick, which) ? strstr(text, word) : NULL;
        long double value = found ? strtold(found + strlen(word), NULL) : NAN;
        if (isfinite(value))
            set_figure(&pick, which, value);
    }
    pick.oddity.location = pick.kind == RS_PICK_ODDITY ? pick.location : 0;
    if (pick.kind != RS_PICK_NOTHING && exists(&pick, ground))
        *selection = pick;
}

rs_label rs_label_moment(rs_time time)
{
    static const struct {
        const char *name;
        rs_time length;
        int decimals;
    } units[] = {{"s", RS_SECOND, 9}, {"ms", RS_MILLISECOND, 6}, {"us", RS_MICROSECOND, 3}, {"ns", 1, 0}};
    time = RS_MAX(time, 0);
    size_t unit = 0;
    while (time > 0 && time < units[unit].length)
        unit++;
    rs_label label;
    int length = snprintf(label.text, sizeof label.text, "%" PRId64 ".%0*" PRId64, time / units[unit].length,
                          units[unit].decimals, time % units[unit].length);
    while (label.text[length - 1] == '0')
        length--;
    length -= label.text[length - 1] == '.';
    snprintf(label.text + length, sizeof label.text - (size_t)length, "%s", units[unit].name);
    return label;
}

bool rs_selection_read(rs_view *view, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, "select");
    if (!setting)
        return true;
    const char *text = setting->value;
    const char *rest = text + strspn(text, "0123456789");
    bool has_rank = rest != text;
    rest += strspn(rest, " ");
    rs_pick pick = {RS_PICK_RANK, .time = rs_window_edge(view->window, 1, 2), .window = view->window};
    if (*rest == '@')
        pick = (rs_pick){RS_PICK_CALL, .depth = RS_NONE};
    if (!has_rank || (*rest && (*rest != '@' || !rs_ground_time(ground, rest + 1, &pick.time))))
        return rs_fail_at(error, setting->place, "'select' takes a rank, or a rank and a time such as 3@1.5s, not '%s'",
                          text);
    unsigned long rank = strtoul(text, NULL, 10);
    if (!ground->source || rank >= RS_NONE || rs_rank_set_position(ground->ranks, (uint32_t)rank) == RS_NONE ||
        pick.time < view->bounds.from || pick.time > view->bounds.to)
        return true;
    pick.rank = (uint32_t)rank;
    pick.location = rs_source_rank(ground->source, pick.rank).first_location;
    view->selection = pick;
    const rs_setting *figures = rs_stanza_find(section, "picked");
    if (figures)
        rs_selection_refine(&view->selection, figures->value, ground);
    return true;
}

void rs_selection_spell(rs_spelling *spelling, const rs_view *view, const rs_tour_ground *ground)
{
    const rs_pick *pick = &view->selection;
    if (pick->kind == RS_PICK_NOTHING || pick->kind == RS_PICK_FIGURE ||
        rs_rank_set_position(ground->ranks, pick->rank) == RS_NONE)
        return;
    bool on_main_thread = pick->location == rs_source_rank(ground->source, pick->rank).first_location;
    bool fills_window = pick->window.from == view->window.from && pick->window.to == view->window.to &&
                        pick->time == rs_window_edge(view->window, 1, 2);
    if (pick->kind == RS_PICK_RANK && pick->depth == 0 && on_main_thread && fills_window) {
        rs_spelling_add(spelling, "select", "%u", pick->rank);
        return;
    }
    rs_time time = RS_CLAMP(pick->time, view->bounds.from, view->bounds.to);
    rs_spelling_add(spelling, "select", "%u@%s", pick->rank, rs_label_moment(time).text);
    if (pick->kind >= RS_COUNT(KIND_NAMES) || (pick->kind == RS_PICK_CALL && pick->depth == RS_NONE && on_main_thread))
        return;
    const char *figures = "";
    for (const figure *which = FIGURES; which < FIGURES + RS_COUNT(FIGURES); which++)
        if (has_figure(pick, which))
            figures = rs_arena_format(&spelling->texts, "%s %s:%.20Lg", figures, which->name, figure_of(pick, which));
    rs_spelling_add(spelling, "picked", "%s trace:%s%s", KIND_NAMES[pick->kind], signature(ground, pick->kind).text,
                    figures);
}
