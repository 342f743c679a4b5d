#include "scenes/portrait.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

#include "scenes/canvas.h"
#include "scenes/describe.h"
#include "scenes/ticks.h"

typedef struct painter {
    rs_portrait *portrait;
    const rs_stage_parameters *trace;
    const rs_source *source;
    const rs_view *view;
} painter;

RS_PRINTF(4) static void add_lead(const painter *self, const rs_found *lead, const char *name, const char *format, ...)
{
    char value[2 * RS_PORTRAIT_TEXT_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(value, sizeof value, format, values);
    va_end(values);
    rs_portrait_line *line = &self->portrait->lines[RS_MIN(self->portrait->count, RS_PORTRAIT_LINES - 1)];
    self->portrait->count = RS_MIN(self->portrait->count + 1, RS_PORTRAIT_LINES);
    rs_name_clean(line->name, sizeof line->name, name);
    rs_name_clean(line->value, sizeof line->value, value);
    line->lead = lead && lead->kind != RS_SUBJECT_MOMENT ? lead : NULL;
}

#define ADD_LINE(self, name, ...) add_lead(self, NULL, name, __VA_ARGS__)

/* An empty text would make a heading. */
static void add_text(const painter *self, const char *name, const char *text)
{
    if (*text)
        ADD_LINE(self, name, "%s", text);
}

static void add_heading(const painter *self, const char *name)
{
    ADD_LINE(self, name, "%s", "");
}

static void add_instant(const painter *self, const char *name, rs_time time)
{
    add_text(self, name, rs_label_instant(time, time, 1).text);
}

static void add_length(const painter *self, const char *name, rs_time length)
{
    add_text(self, name, rs_label_time(length).text);
}

static uint32_t rank_of(const painter *self, uint32_t location)
{
    return rs_source_location(self->source, location).rank;
}

static const char *name_of_call(const painter *self, const rs_found *call)
{
    return call->kind == RS_SUBJECT_CALL ? rs_region_title(self->source, call->span.region) : "no call";
}

static void add_whereabouts(const painter *self, uint32_t number)
{
    rs_location location = rs_source_location(self->source, number);
    ADD_LINE(self, "Rank", "%u", location.rank);
    add_text(self, "Thread", location.name);
    add_text(self, "Node", location.node);
}

static void add_communicator(const painter *self, uint32_t number)
{
    rs_communicator_facts communicator = rs_source_communicator(self->source, number);
    if (*communicator.name)
        ADD_LINE(self, "Communicator", "%s, of %s rank%s", communicator.name, rs_label_count(communicator.size).text,
                 rs_plural(communicator.size));
}

static void add_size(const painter *self, const char *name, uint64_t bytes)
{
    if (bytes < RS_KIB)
        add_text(self, name, rs_label_bytes(bytes).text);
    else
        ADD_LINE(self, name, "%s (%s B)", rs_label_bytes(bytes).text, rs_label_count(bytes).text);
}

static void add_meeting(const painter *self, const rs_meeting *meeting, const rs_found *lead)
{
    const rs_collective *collective = &meeting->found.collective;
    add_lead(self, lead, "Kind", "%s", rs_collective_kind_name(collective->kind));
    add_communicator(self, collective->communicator);
    if (collective->root != RS_NONE)
        ADD_LINE(self, "Root", "rank %u", collective->root);
    if (collective->bytes > 0)
        add_size(self, "All send", collective->bytes);
    add_text(self, "Members", rs_label_count(collective->members).text);
    add_lead(self, &meeting->first_call, "First to arrive", "rank %u, at %s", rank_of(self, meeting->first.location),
             rs_label_instant(collective->first_entered, collective->first_entered, 1).text);
    add_lead(self, &meeting->last_call, "Last to arrive", "rank %u, %s later", rank_of(self, meeting->last.location),
             rs_label_time(collective->last_entered - collective->first_entered).text);
    if (meeting->waiters == 0) {
        add_text(self, "Waiting cost", "none");
        return;
    }
    ADD_LINE(self, "Waiting cost", "%s on %s rank%s", rs_label_seconds(meeting->waiting_seconds).text,
             rs_label_count(meeting->waiters).text, rs_plural(meeting->waiters));
    add_length(self, "Longest wait", meeting->longest_wait);
}

static void add_end(const painter *self, const char *heading, const char *time_name, uint32_t location,
                    const rs_found *call, rs_time time)
{
    add_heading(self, heading);
    if (call->kind == RS_SUBJECT_CALL)
        add_lead(self, call, "Call", "%s, %s", name_of_call(self, call),
                 rs_label_time(call->time.to - call->time.from).text);
    add_whereabouts(self, location);
    add_instant(self, time_name, time);
}

static void add_message(const painter *self, const rs_message_details *details)
{
    const rs_message *message = &details->message;
    rs_time flight = message->received - message->sent;
    uint32_t lacks = rs_source_summary(self->source)->facts.lacks;
    if (!(lacks & RS_LACKS_SIZES))
        add_size(self, "Size", message->bytes);
    if (!(lacks & RS_LACKS_TAGS))
        ADD_LINE(self, "Tag", "%" PRId32, message->tag);
    add_communicator(self, message->communicator);
    ADD_LINE(self, "In flight", "%s%s", rs_label_time(flight).text, flight < 0 ? ": the clocks disagree" : "");
    if (flight > 0 && !(lacks & RS_LACKS_SIZES))
        ADD_LINE(self, "Rate", "%s/s",
                 rs_label_bytes((uint64_t)fmin((double)message->bytes / rs_seconds(flight), (double)INT64_MAX)).text);
    add_end(self, "Sender", "Sent", message->sender, &details->send, message->sent);
    add_end(self, "Receiver", "Received", message->receiver, &details->receive, message->received);
}

static void add_waiting(const painter *self, const rs_call_details *call)
{
    rs_time length = call->whole.end - call->whole.start;
    if (call->waiting > 0)
        ADD_LINE(self, "Waiting", "%s (%s)", rs_label_time(call->waiting).text,
                 rs_label_share((double)call->waiting / (double)length).text);
    if (call->wait.waiting > 0)
        add_lead(self, &call->culprit, "Waits for", "rank %u, which %s in %s", call->wait.waited_for,
                 rs_wait_reason(call->wait.wait_kind), name_of_call(self, &call->culprit));
    if (call->caused > 0)
        ADD_LINE(self, "Others wait", "%s for it, in all", rs_label_time(call->caused).text);
}

static void add_times(const painter *self, const rs_call_details *call)
{
    const rs_span *whole = &call->whole;
    const rs_span *chosen = &call->chosen;
    if (chosen->start != whole->start || chosen->end != whole->end)
        ADD_LINE(self, "Selected", "%s of %s in the call", rs_label_time(chosen->end - chosen->start).text,
                 chosen->waiting > 0 ? "waiting" : "work");
    add_length(self, whole->depth == RS_NONE ? "Length" : "Inclusive", whole->end - whole->start);
    if (whole->depth != RS_NONE)
        add_length(self, "Exclusive", call->exclusive);
    add_waiting(self, call);
    if (call->folded > 0)
        ADD_LINE(self, "Calls", "%s, folded into one", rs_label_count(call->folded + 1).text);
    add_instant(self, "Start", whole->start);
    add_instant(self, "End", whole->end);
}

static void add_messages(const painter *self, const rs_call_details *call)
{
    if (call->sent + call->received == 0)
        return;
    add_heading(self, "Messages");
    for (uint32_t index = 0; index < call->message_count; index++) {
        const rs_message *message = &call->messages[index].message;
        bool received = index < call->received;
        char name[sizeof "From rank 4294967295"];
        snprintf(name, sizeof name, "%s rank %u", received ? "From" : "To",
                 rank_of(self, received ? message->sender : message->receiver));
        add_lead(self, &call->messages[index], name,
                 rs_source_summary(self->source)->facts.lacks & RS_LACKS_TAGS ? "%s" : "%s, tag %" PRId32,
                 rs_label_size(self->source, message->bytes).text, message->tag);
    }
    if (call->sent + call->received > call->message_count)
        ADD_LINE(self, "In all", "%s sent, %s received", rs_label_count(call->sent).text,
                 rs_label_count(call->received).text);
}

static void add_likeness(const painter *self, const rs_span *visit)
{
    rs_found found = {RS_SUBJECT_CALL, visit->location, {visit->start, visit->end}, .span = *visit};
    rs_pick pick = rs_pick_of_found(self->trace, &found, found.time);
    rs_query query = {RS_QUERY_LIKENESS, rs_window_hull(self->view->bounds, (rs_window){pick.time, pick.time + 1}),
                      self->trace->ranks, .subject = rs_subject_of_pick(&pick)};
    const rs_likeness *like = rs_result_ask(self->trace->asker, "likeness", &query);
    self->portrait->complete = like != NULL;
    if (like && like->count == 0)
        return;
    add_heading(self, "Among its like");
    if (like && like->count == 1) {
        add_text(self, "Visits", "this one alone");
        return;
    }
    if (!like) {
        add_text(self, "By length", "…");
        add_text(self, "Mean", "…");
        add_text(self, "Range", "…");
        return;
    }
    ADD_LINE(self, "By length", "number %s of %s", rs_label_count(like->longer + 1).text,
             rs_label_count(like->count).text);
    double ratio = like->mean_seconds > 0 ? rs_seconds(visit->end - visit->start) / like->mean_seconds : 1;
    ADD_LINE(self, "Mean", "%s; this is %.*f×", rs_label_seconds(like->mean_seconds).text, ratio < 10 ? 2 : 0, ratio);
    ADD_LINE(self, "Range", "%s to %s", rs_label_time(like->shortest).text, rs_label_time(like->longest).text);
}

static void add_growths(const painter *self, const rs_call_details *call)
{
    if (call->growth_count > 0)
        add_heading(self, "Counters");
    for (const rs_growth *growth = call->growths; growth < call->growths + call->growth_count; growth++) {
        const char *unit = strcmp(growth->unit, "#") == 0 ? "" : growth->unit;
        if (!growth->accumulates)
            ADD_LINE(self, growth->name, "%.6g%s%s on average", growth->value, *unit ? " " : "", unit);
        else if (growth->value >= 1000 && growth->value < (double)INT64_MAX)
            ADD_LINE(self, growth->name, "+%s%s%s", rs_label_count((uint64_t)round(growth->value)).text,
                     *unit ? " " : "", unit);
        else
            ADD_LINE(self, growth->name, "%+.4g%s%s", growth->value, *unit ? " " : "", unit);
    }
}

static void add_origin(const painter *self, const rs_call_details *call)
{
    if (call->caller_count > 0)
        add_heading(self, "Call path");
    for (const rs_found *caller = call->callers; caller < call->callers + call->caller_count; caller++)
        add_lead(self, caller, rs_label_time(caller->time.to - caller->time.from).text, "in %s",
                 name_of_call(self, caller));
    if (call->depth > call->caller_count)
        ADD_LINE(self, "", "and %u more", call->depth - call->caller_count);
    if (call->place == RS_NONE)
        return;
    rs_code_place place = rs_source_place(self->source, call->place);
    self->portrait->place = place.first_line > 0 ? call->place : RS_NONE;
    add_heading(self, "Source");
    if (call->place_of != call->whole.region)
        add_text(self, "Of the caller", rs_region_title(self->source, call->place_of));
    add_text(self, "Called from", place.function);
    add_text(self, "File", place.file);
    if (place.last_line > place.first_line)
        ADD_LINE(self, "Lines", "%u to %u", place.first_line, place.last_line);
    else if (place.first_line > 0)
        ADD_LINE(self, "Line", "%u", place.first_line);
}

static void add_call(const painter *self, const rs_details *details)
{
    const rs_call_details *call = &details->call;
    rs_portrait *portrait = self->portrait;
    rs_span_look look = rs_span_look_of(self->source, &call->chosen);
    char *title = rs_text_new("%s%s", look.state == RS_STATE_WAITING ? "Waiting in " : "", look.name);
    rs_name_clean(portrait->title, sizeof portrait->title, title);
    free(title);
    portrait->color = rs_span_color(self->source, self->view, &call->chosen);
    add_whereabouts(self, call->whole.location);
    if (call->whole.region >= RS_FIRST_NAMED_REGION)
        add_text(self, "Group", rs_source_region(self->source, call->whole.region).group);
    add_times(self, call);
    if (call->accesses)
        ADD_LINE(self, "Data", "%s of %s", rs_access_kind_name(call->access), rs_label_bytes(call->bytes).text);
    if (call->accesses && call->target != RS_NONE)
        ADD_LINE(self, "Target", "rank %u", call->target);
}

static void add_surroundings(const painter *self, const rs_details *details, bool ended)
{
    const rs_call_details *call = &details->call;
    add_messages(self, call);
    if (details->meeting.found.kind == RS_SUBJECT_COLLECTIVE) {
        add_heading(self, "Collective");
        add_meeting(self, &details->meeting, &details->meeting.found);
    }
    if (ended && call->whole.depth != RS_NONE)
        add_likeness(self, &call->whole);
    add_growths(self, call);
    add_origin(self, call);
}

void rs_portrait_make(rs_portrait *portrait, const rs_stage_parameters *trace, const rs_view *view, const rs_pick *pick)
{
    const painter self = {portrait, trace, trace->source, view};
    const rs_details *details = rs_details_ask(trace, RS_PORTRAIT_SLOT, pick);
    rs_description brief = rs_pick_describe(trace, view, pick, RS_PICK_SELECTED);
    portrait->count = 0;
    portrait->color = brief.color;
    portrait->place = RS_NONE;
    portrait->complete = details != NULL;
    snprintf(portrait->title, sizeof portrait->title, "%s", brief.title);

    rs_subject_kind kind = details ? details->kind : RS_SUBJECT_MOMENT;
    bool told = true;
    if (kind == RS_SUBJECT_CALL && pick->kind == RS_PICK_CALL)
        add_call(&self, details);
    else if (kind == RS_SUBJECT_MESSAGE)
        add_message(&self, &details->message);
    else if (kind == RS_SUBJECT_COLLECTIVE)
        add_meeting(&self, &details->meeting, NULL);
    else
        told = false;
    for (size_t index = 0; !told && index < brief.fact_count; index++)
        add_text(&self, brief.facts[index].name, brief.facts[index].value);
    for (const rs_note *note = pick->notes; told && note < pick->notes + RS_PICK_NOTES && *note->name; note++)
        add_text(&self, note->name, note->value);
    if (kind == RS_SUBJECT_CALL)
        add_surroundings(&self, details, pick->kind != RS_PICK_HANG);
}

char *rs_portrait_text(const rs_portrait *portrait)
{
    size_t size = sizeof portrait->title + portrait->count * (sizeof *portrait->lines + sizeof ": \n");
    char *text = RS_NEW(char, size + 1);
    char *end = text + sprintf(text, "%s\n", portrait->title);
    for (const rs_portrait_line *line = portrait->lines; line < portrait->lines + portrait->count; line++)
        end += *line->value ? sprintf(end, "%s%s%s\n", line->name, *line->name ? ": " : "", line->value)
                            : sprintf(end, "\n%s\n", line->name);
    return text;
}
