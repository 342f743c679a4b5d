#include "scenes/describe.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

#include "scenes/blame.h"
#include "scenes/canvas.h"
#include "scenes/hangs.h"
#include "scenes/ticks.h"

/* Null while the slot still holds the answer to an earlier question. */
static const rs_answer *exact_answer(const rs_stage_parameters *trace, rs_pick_role role, const rs_query *query)
{
    const rs_answer *answer = rs_asker_get(trace->asker, "pick", role, query);
    return answer && rs_query_equal(&answer->query, query) ? answer : NULL;
}

static const rs_answer *ask_point(const rs_stage_parameters *trace, const rs_pick *pick, rs_pick_role role)
{
    rs_query query = {.kind = RS_QUERY_POINT, .window = {pick->time, pick->time + 1}, .location = pick->location};
    return exact_answer(trace, role, &query);
}

static const rs_span *span_at_depth(const rs_answer *answer, uint32_t depth)
{
    for (size_t index = 0; answer && index < answer->spans.count; index++)
        if (answer->spans.items[index].depth == depth)
            return &answer->spans.items[index];
    return NULL;
}

bool rs_pick_extent(const rs_stage_parameters *trace, const rs_pick *pick, rs_pick_role role, rs_window *extent)
{
    if (pick->kind == RS_PICK_MESSAGE) {
        const rs_message *message = &pick->message;
        *extent = (rs_window){RS_MIN(message->sent, message->received), RS_MAX(message->sent, message->received)};
        return true;
    }
    if (pick->kind != RS_PICK_CALL || pick->empty) {
        *extent = pick->window;
        return pick->kind != RS_PICK_NOTHING;
    }
    const rs_span *span = span_at_depth(ask_point(trace, pick, role), pick->depth);
    if (span)
        *extent = (rs_window){span->start, span->end};
    return span != NULL;
}

uint32_t rs_pick_region(const rs_stage_parameters *trace, const rs_pick *pick, rs_pick_role role)
{
    if (pick->kind == RS_PICK_ODDITY)
        return pick->oddity.region;
    const rs_span *span = pick->kind == RS_PICK_CALL ? span_at_depth(ask_point(trace, pick, role), pick->depth) : NULL;
    return span ? span->region : RS_NONE;
}

RS_PRINTF(3) static void add_fact(rs_description *description, const char *name, const char *format, ...)
{
    char value[2 * RS_DESCRIPTION_TEXT_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(value, sizeof value, format, values);
    va_end(values);
    rs_fact *fact = &description->facts[description->fact_count++];
    snprintf(fact->name, sizeof fact->name, "%s", name);
    rs_name_clean(fact->value, sizeof fact->value, value);
}

static void add_instant(rs_description *description, const char *name, rs_time time)
{
    add_fact(description, name, "%s", rs_label_instant(time, time, 1).text);
}

static void add_location(rs_description *description, const char *name, const rs_source *source, uint32_t number)
{
    rs_location location = rs_source_location(source, number);
    if (rs_source_rank(source, location.rank).location_count > 1)
        add_fact(description, name, "%u, %s", location.rank, location.name);
    else
        add_fact(description, name, "%u", location.rank);
}

static void add_node(rs_description *description, const rs_source *source, uint32_t location)
{
    const char *node = rs_source_location(source, location).node;
    if (*node)
        add_fact(description, "Node", "%s", node);
}

static void add_waiting(rs_description *description, const rs_view *view, const rs_span *span)
{
    if (span->waiting <= 0)
        return;
    if (span->depth != RS_NONE)
        add_fact(description, "Waiting", "%s", rs_label_time(span->waiting).text);
    if (span->waited_for != RS_NONE && !view->discreet)
        add_fact(description, "Waits for", "rank %u, which %s", span->waited_for, rs_wait_reason(span->wait_kind));
}

/* For a state the innermost visit, and for a visit the one that it lies in. */
static const rs_span *enclosing_visit(const rs_answer *answer, const rs_span *span)
{
    const rs_span *visit = NULL;
    for (size_t index = 0; index < answer->spans.count; index++)
        if (answer->spans.items[index].depth < span->depth)
            visit = &answer->spans.items[index];
    return visit;
}

static void add_context(rs_description *description, const rs_source *source, const rs_answer *answer,
                        const rs_span *span)
{
    const rs_span *visit = enclosing_visit(answer, span);
    if (visit && span->depth == RS_NONE) {
        if (visit->start != span->start || visit->end != span->end)
            add_fact(description, "Whole call", "%s", rs_label_time(visit->end - visit->start).text);
        visit = enclosing_visit(answer, visit);
    }
    if (visit)
        add_fact(description, "Called from", "%s", rs_source_region(source, visit->region).name);
}

static void describe_call(const rs_stage_parameters *trace, const rs_view *view, const rs_pick *pick, rs_pick_role role,
                          rs_description *description)
{
    const rs_answer *answer = ask_point(trace, pick, role);
    const rs_span *span = span_at_depth(answer, pick->depth);
    add_location(description, "Rank", trace->source, pick->location);
    add_node(description, trace->source, pick->location);
    if (!span) {
        rs_name_clean(description->title, sizeof description->title, answer ? "No call here" : "…");
        add_instant(description, "Time", pick->time);
        return;
    }
    rs_span_look look = rs_span_look_of(trace->source, span);
    bool before_call = rs_leads_to_call(rs_source_region(trace->source, span->region).group);
    char title[2 * RS_DESCRIPTION_TEXT_SIZE];
    snprintf(title, sizeof title, "%s%s",
             look.state == RS_STATE_WAITING ? "Waiting in "
             : before_call                  ? "Computing before the call in "
                                            : "",
             look.name);
    rs_name_clean(description->title, sizeof description->title, title);
    description->color = rs_span_color(trace->source, view, span);
    add_fact(description, "Length", "%s", rs_label_time(span->end - span->start).text);
    add_instant(description, "Start", span->start);
    add_instant(description, "End", span->end);
    add_waiting(description, view, span);
    add_context(description, trace->source, answer, span);
}

static void describe_rank(const rs_stage_parameters *trace, const rs_view *view, const rs_pick *pick, rs_pick_role role,
                          rs_description *description)
{
    rs_window window = rs_view_own_time(view, pick->window);
    snprintf(description->title, sizeof description->title, "Rank %u", pick->rank);
    add_node(description, trace->source, rs_source_rank(trace->source, pick->rank).first_location);
    if (window.from == window.to)
        return;
    add_fact(description, "From", "%s", rs_label_within(window.from, window).text);
    add_fact(description, "To", "%s", rs_label_within(window.to, window).text);
    rs_positions position = {rs_rank_set_position(trace->ranks, pick->rank), 1};
    rs_query query = rs_grid_query(trace->ranks, position, window, 1, 1);
    const rs_answer *answer = exact_answer(trace, role, &query);
    if (!answer)
        return;

    const rs_cell *cell = answer->cells;
    const float shares[RS_STATES] = {cell->computing, cell->mpi, cell->waiting, cell->unrecorded};
    double seconds = rs_seconds(window.to - window.from);
    description->color = rs_palette_cell(rs_palette_of(view->theme), 0, cell);
    for (rs_state state = 0; state < RS_STATES; state++)
        if (shares[state] > 0)
            add_fact(description, rs_state_name(state), "%s (%s)", rs_label_seconds(shares[state] * seconds).text,
                     rs_label_share(shares[state]).text);
    add_fact(description, "Waiting caused", "%s", rs_label_seconds(cell->caused * seconds).text);
    add_fact(description, "Found by", RS_BLAME_METHOD);
    add_fact(description, "Kept waiting", "%.2f ranks on average", (double)cell->caused);
    add_fact(description, "Messages sent", "%s", rs_label_count((uint64_t)llroundf(cell->messages)).text);
}

static void describe_message(const rs_source *source, const rs_message *message, rs_description *description)
{
    uint32_t lacks = rs_source_summary(source)->facts.lacks;
    snprintf(description->title, sizeof description->title, "Message of %s",
             rs_label_size(source, message->bytes).text);
    add_location(description, "From rank", source, message->sender);
    add_location(description, "To rank", source, message->receiver);
    if (!(lacks & RS_LACKS_TAGS))
        add_fact(description, "Tag", "%" PRId32, message->tag);
    if (!(lacks & RS_LACKS_SIZES))
        add_fact(description, "Bytes", "%s", rs_label_count(message->bytes).text);
    add_instant(description, "Sent", message->sent);
    add_instant(description, "Received", message->received);
    add_fact(description, "In flight", "%s", rs_label_time(message->received - message->sent).text);
}

static void add_bundle_end(rs_description *description, const char *ranks_name, const char *time_name,
                           const rs_rank_set *ranks, rs_bundle_end end)
{
    uint32_t first = rs_rank_set_at(ranks, end.first);
    if (end.count == 1)
        add_fact(description, ranks_name, "rank %u", first);
    else
        add_fact(description, ranks_name, "%s", rs_label_members(ranks, end.first, end.count).text);
    add_fact(description, time_name, "%s to %s", rs_label_within(end.time.from, end.time).text,
             rs_label_within(end.time.to, end.time).text);
}

/* A trace may claim any sizes. */
static uint64_t whole(double number)
{
    return (uint64_t)RS_CLAMP(round(number), 0, (double)INT64_MAX);
}

static void describe_bundle(const rs_rank_set *ranks, const rs_pick *pick, rs_description *description)
{
    const rs_bundle *bundle = &pick->bundle;
    const char *about = pick->estimated ? "about " : "";
    uint64_t messages = whole(fmax(bundle->messages, 1));
    snprintf(description->title, sizeof description->title, "Bundle of %s%s message%s", about,
             rs_label_count(messages).text, rs_plural(messages));
    add_bundle_end(description, "From", "Sent", ranks, bundle->senders);
    add_bundle_end(description, "To", "Received", ranks, bundle->receivers);
    if (bundle->bytes > 0) {
        add_fact(description, "Volume", "%s%s", about, rs_label_bytes(whole(bundle->bytes)).text);
        add_fact(description, "Mean size", "%s", rs_label_bytes(whole(bundle->bytes / bundle->messages)).text);
    }
    if (pick->estimated)
        add_fact(description, "Figures", "estimated from a sample");
}

static void describe_oddity(const rs_source *source, const rs_oddity *oddity, rs_description *description)
{
    char title[2 * RS_DESCRIPTION_TEXT_SIZE];
    snprintf(title, sizeof title, "Abnormal: %s", rs_region_title(source, oddity->region));
    rs_name_clean(description->title, sizeof description->title, title);
    rs_time length = oddity->time.to - oddity->time.from;
    rs_time waiting = length - oddity->typical - oddity->excess;
    add_location(description, "Rank", source, oddity->location);
    add_node(description, source, oddity->location);
    add_fact(description, "Length", "%s", rs_label_time(length).text);
    if (waiting > 0)
        add_fact(description, "Of it waiting", "%s", rs_label_time(waiting).text);
    add_fact(description, "Typical", "about %s", rs_label_time(oddity->typical).text);
    add_fact(description, "Excess", "%s", rs_label_time(oddity->excess).text);
    add_instant(description, "Start", oddity->time.from);
    if (oddity->repeats > 0)
        add_fact(description, "Repeats", "%s more like it on this rank", rs_label_count(oddity->repeats).text);
}

static void describe_hang(const rs_stage_parameters *trace, const rs_pick *pick, rs_description *description)
{
    const rs_answer *answer = rs_hangs_ask(trace);
    rs_hang hang;
    if (!answer || !rs_hangs_find(trace, answer, pick->rank, pick->rank, &hang))
        return;
    char title[2 * RS_DESCRIPTION_TEXT_SIZE];
    snprintf(title, sizeof title, "%s: %s", hang.outside ? "Outside MPI" : "Unfinished", hang.function);
    rs_name_clean(description->title, sizeof description->title, title);
    add_location(description, "Rank", trace->source, hang.location);
    add_node(description, trace->source, hang.location);
    if (*hang.place.text)
        add_fact(description, hang.outside ? "Last MPI call" : "Called at", "%s", hang.place.text);
    add_instant(description, hang.outside ? "Last event" : "Start", hang.time.from);
    if (hang.waits_for->count > 0)
        add_fact(description, "Waits for", "rank%s %s", rs_plural(hang.waits_for->count),
                 rs_label_ranks(hang.waits_for).text);
    add_fact(description, hang.outside ? "It is" : "Because", "%s", hang.reason);
    if (hang.cycle > 0)
        add_fact(description, "Deadlock", "on cycle %u", hang.cycle);
}

static void describe_collective(const rs_source *source, const rs_collective *collective, rs_description *description)
{
    char title[2 * RS_DESCRIPTION_TEXT_SIZE];
    bool named = collective->region >= RS_FIRST_NAMED_REGION;
    snprintf(title, sizeof title, "Collective%s%s", named ? ": " : "",
             named ? rs_region_title(source, collective->region) : "");
    rs_name_clean(description->title, sizeof description->title, title);
    const char *communicator = rs_source_communicator(source, collective->communicator).name;
    if (*communicator)
        add_fact(description, "Communicator", "%s", communicator);
    if (collective->root != RS_NONE)
        add_fact(description, "Root", "rank %u", collective->root);
    add_instant(description, "First enters", collective->first_entered);
    add_fact(description, "Last enters", "%s later",
             rs_label_time(collective->last_entered - collective->first_entered).text);
}

static void describe_marker(const rs_pick *pick, rs_description *description)
{
    snprintf(description->title, sizeof description->title, "Marker: %s", pick->title);
    add_instant(description, "Time", pick->time);
}

static void describe_figure(const rs_pick *pick, rs_description *description)
{
    snprintf(description->title, sizeof description->title, "%s", pick->title);
    description->color = pick->color;
}

static rs_color color_of_kind(const rs_palette *palette, rs_pick_kind kind)
{
    if (kind == RS_PICK_MESSAGE || kind == RS_PICK_BUNDLE || kind == RS_PICK_COLLECTIVE)
        return palette->message;
    if (kind == RS_PICK_MARKER)
        return palette->path;
    if (kind == RS_PICK_HANG)
        return palette->states[RS_STATE_WAITING];
    return kind == RS_PICK_ODDITY ? palette->abnormal : palette->muted;
}

void rs_pick_note(rs_pick *pick, const char *name, const char *value)
{
    rs_note *note = pick->notes;
    while (note < pick->notes + RS_PICK_NOTES - 1 && *note->name)
        note++;
    rs_name_clean(note->name, sizeof note->name, name);
    rs_name_clean(note->value, sizeof note->value, value);
}

rs_description rs_pick_describe(const rs_stage_parameters *trace, const rs_view *view, const rs_pick *pick,
                                rs_pick_role role)
{
    const rs_palette *palette = rs_palette_of(view->theme);
    rs_description description = {.color = color_of_kind(palette, pick->kind)};
    if (pick->kind == RS_PICK_CALL)
        describe_call(trace, view, pick, role, &description);
    else if (pick->kind == RS_PICK_RANK)
        describe_rank(trace, view, pick, role, &description);
    else if (pick->kind == RS_PICK_MESSAGE)
        describe_message(trace->source, &pick->message, &description);
    else if (pick->kind == RS_PICK_BUNDLE)
        describe_bundle(trace->ranks, pick, &description);
    else if (pick->kind == RS_PICK_ODDITY)
        describe_oddity(trace->source, &pick->oddity, &description);
    else if (pick->kind == RS_PICK_HANG)
        describe_hang(trace, pick, &description);
    else if (pick->kind == RS_PICK_COLLECTIVE)
        describe_collective(trace->source, &pick->collective, &description);
    else if (pick->kind == RS_PICK_MARKER)
        describe_marker(pick, &description);
    else if (pick->kind == RS_PICK_FIGURE)
        describe_figure(pick, &description);
    for (const rs_note *note = pick->notes; note < pick->notes + RS_PICK_NOTES && *note->name; note++)
        add_fact(&description, note->name, "%s", note->value);
    return description;
}
