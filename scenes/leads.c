#include "scenes/leads.h"

#include "scenes/canvas.h"
#include "scenes/describe.h"
#include "scenes/hangs.h"

rs_subject rs_subject_of_pick(const rs_pick *pick)
{
    const rs_message *message = &pick->message;
    switch (pick->kind) {
    case RS_PICK_CALL:
        return (rs_subject){RS_SUBJECT_CALL, pick->location, pick->depth, .time = pick->time, .empty = pick->empty};
    case RS_PICK_ODDITY:
    case RS_PICK_HANG:
        return (rs_subject){RS_SUBJECT_CALL, pick->location, RS_NONE, .time = pick->time};
    case RS_PICK_MESSAGE:
        return (rs_subject){RS_SUBJECT_MESSAGE,  message->sender,       .peer = message->receiver,
                            .tag = message->tag, .time = message->sent, .end = message->received};
    case RS_PICK_COLLECTIVE:
        return (rs_subject){RS_SUBJECT_COLLECTIVE, pick->location, .time = pick->time,
                            .end = pick->collective.last_entered};
    case RS_PICK_MARKER:
        return (rs_subject){RS_SUBJECT_MARKER, pick->location, .number = pick->depth, .time = pick->time};
    default:
        return (rs_subject){RS_SUBJECT_MOMENT, .time = pick->time};
    }
}

rs_pick rs_pick_of_found(const rs_stage_parameters *trace, const rs_found *found, rs_window window)
{
    uint32_t rank = found->location == RS_NONE ? RS_NONE : rs_source_location(trace->source, found->location).rank;
    rs_pick pick = {.rank = rank, .location = found->location, .time = found->time.from, .window = found->time};
    switch (found->kind) {
    case RS_SUBJECT_CALL:
        pick.kind = RS_PICK_CALL;
        pick.depth = found->span.depth;
        pick.empty = found->time.from == found->time.to;
        pick.time = rs_window_edge(found->time, 1, 2);
        return pick;
    case RS_SUBJECT_MESSAGE:
        pick.kind = RS_PICK_MESSAGE;
        pick.message = found->message;
        pick.time = found->message.sent;
        return pick;
    case RS_SUBJECT_COLLECTIVE:
        pick.kind = RS_PICK_COLLECTIVE;
        pick.collective = found->collective;
        pick.time = found->collective.last_entered;
        return pick;
    case RS_SUBJECT_MARKER:
        pick = rs_pick_of_rank(trace->source, rank == RS_NONE ? rs_rank_set_at(trace->ranks, 0) : rank, found->time);
        pick.kind = RS_PICK_MARKER;
        pick.depth = found->marker.number;
        rs_name_clean(pick.title, sizeof pick.title, found->marker.name);
        rs_pick_note(&pick, "Rank", rank == RS_NONE ? "all" : rs_label_exact(rank).text);
        return pick;
    case RS_SUBJECT_RANK:
        return rs_pick_of_rank(trace->source, rank, window);
    default:
        return (rs_pick){0};
    }
}

const void *rs_result_ask(rs_asker *asker, const char *slot, const rs_query *query)
{
    const rs_answer *answer = rs_asker_get(asker, slot, 0, query);
    return answer && rs_query_equal(&answer->query, query) ? answer->result : NULL;
}

const rs_details *rs_details_ask(const rs_stage_parameters *trace, const char *slot, const rs_pick *pick)
{
    return rs_result_ask(trace->asker, slot, &(rs_query){RS_QUERY_DETAILS, .subject = rs_subject_of_pick(pick)});
}

static void add_lead(const rs_stage_parameters *trace, rs_leads *leads, const rs_found *found, const char *text)
{
    if (found->kind != RS_SUBJECT_MOMENT && leads->count < RS_LEADS)
        leads->items[leads->count++] = (rs_lead){rs_pick_of_found(trace, found, found->time), text};
}

/* Of several messages, that which the call waited for. */
static const rs_found *foremost_message(const rs_call_details *call)
{
    for (const rs_found *found = call->messages; found < call->messages + call->message_count; found++) {
        uint32_t peer = found->location == call->whole.location ? found->message.receiver : found->location;
        if (call->culprit.kind != RS_SUBJECT_MOMENT && peer == call->culprit.location)
            return found;
    }
    return call->messages;
}

static void add_leads(const rs_stage_parameters *trace, const rs_details *details, bool onward, rs_leads *leads)
{
    if (details->kind == RS_SUBJECT_CALL) {
        add_lead(trace, leads, &details->call.culprit, "Go to the call that it waited for");
        add_lead(trace, leads, foremost_message(&details->call), "Go to its message");
        add_lead(trace, leads, &details->meeting.found, "Go to its collective");
    } else if (details->kind == RS_SUBJECT_MESSAGE) {
        const rs_found *calls[] = {&details->message.send, &details->message.receive};
        const char *texts[] = {"Go to the sender's call", "Go to the receiver's call"};
        add_lead(trace, leads, calls[onward], texts[onward]);
        add_lead(trace, leads, calls[!onward], texts[!onward]);
    } else if (details->kind == RS_SUBJECT_COLLECTIVE) {
        add_lead(trace, leads, &details->meeting.last_call, "Go to the last to arrive");
        add_lead(trace, leads, &details->meeting.first_call, "Go to the first to arrive");
    }
}

/* A rank that never answered may hang too, or may have ended. */
static bool ask_hang_leads(const rs_stage_parameters *trace, const rs_pick *pick, rs_leads *leads)
{
    const rs_answer *answer = rs_hangs_ask(trace);
    rs_hang hang;
    if (!answer || !rs_hangs_find(trace, answer, pick->rank, pick->rank, &hang))
        return answer || rs_summary_complete(rs_source_summary(trace->source));
    for (; leads->count < RS_MIN(hang.waits_for->count, RS_LEADS); leads->count++) {
        uint32_t rank = hang.waits_for->items[leads->count];
        rs_pick next = rs_pick_of_rank(trace->source, rank, pick->window);
        rs_hang other;
        if (rs_hangs_find(trace, answer, rank, rank, &other))
            next = rs_hang_pick(&other);
        leads->items[leads->count] = (rs_lead){next, "Go to a rank that it waits for"};
    }
    return true;
}

bool rs_leads_ask(const rs_stage_parameters *trace, const char *slot, const rs_pick *pick, bool onward, rs_leads *leads)
{
    leads->count = 0;
    if (pick->kind == RS_PICK_HANG)
        return ask_hang_leads(trace, pick, leads);
    const rs_details *details = rs_details_ask(trace, slot, pick);
    if (details)
        add_leads(trace, details, onward, leads);
    return details != NULL;
}
