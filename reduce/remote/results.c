#include "reduce/search/results.h"

#include "reduce/remote/payloads.h"

void rs_code_sought(rs_codec *codec, rs_sought *sought)
{
    RS_CODE_UP_TO(codec, sought->kind, RS_SOUGHT_RANK);
    sought->number = rs_code_index(
        codec, sought->number, sought->kind == RS_SOUGHT_RANK ? codec->trace->rank_count : codec->trace->region_count);
    RS_CODE_TEXT(codec, sought->text);
}

static void code_found(rs_codec *codec, rs_found *found)
{
    RS_CODE_UP_TO(codec, found->kind, RS_SUBJECT_RANK);
    RS_CODE_LOCATION(codec, found->location);
    RS_CODE_WINDOW(codec, found->time);
    if (found->kind == RS_SUBJECT_CALL) {
        rs_code_span(codec, &found->span);
    } else if (found->kind == RS_SUBJECT_MESSAGE) {
        rs_code_message(codec, &found->message);
    } else if (found->kind == RS_SUBJECT_COLLECTIVE) {
        rs_code_collective(codec, &found->collective);
    } else if (found->kind == RS_SUBJECT_MARKER) {
        RS_CODE(codec, found->marker.number);
        RS_CODE_TEXT(codec, found->marker.name);
    }
}

static void code_hits(rs_codec *codec, rs_hits *hits)
{
    RS_CODE_UP_TO(codec, hits->count, RS_HIT_LIMIT);
    for (rs_hit *hit = hits->items; hit < hits->items + hits->count; hit++) {
        rs_code_sought(codec, &hit->sought);
        RS_CODE(codec, hit->names);
        RS_CODE_TEXT(codec, hit->name);
        RS_CODE(codec, hit->matches);
        RS_CODE_TEXT(codec, hit->term);
    }
    RS_CODE_TEXT(codec, hits->complaint);
}

static void code_match(rs_codec *codec, rs_match *match)
{
    code_found(codec, &match->found);
    RS_CODE(codec, match->ordinal);
    RS_CODE(codec, match->total);
    RS_CODE_FLAG(codec, match->wrapped);
}

static void code_likeness(rs_codec *codec, rs_likeness *likeness)
{
    RS_CODE(codec, likeness->count);
    RS_CODE(codec, likeness->longer);
    RS_CODE_LENGTH(codec, likeness->shortest);
    RS_CODE_LENGTH(codec, likeness->longest);
    RS_CODE_REAL(codec, likeness->mean_seconds);
}

static void code_meeting(rs_codec *codec, rs_meeting *meeting)
{
    code_found(codec, &meeting->found);
    RS_CODE_LOCATION(codec, meeting->first.location);
    RS_CODE_INSTANT(codec, meeting->first.entered);
    RS_CODE_LOCATION(codec, meeting->last.location);
    RS_CODE_INSTANT(codec, meeting->last.entered);
    code_found(codec, &meeting->first_call);
    code_found(codec, &meeting->last_call);
    RS_CODE(codec, meeting->waiters);
    RS_CODE_REAL(codec, meeting->waiting_seconds);
    RS_CODE_LENGTH(codec, meeting->longest_wait);
}

static void code_lists(rs_codec *codec, rs_call_details *call)
{
    RS_CODE_UP_TO(codec, call->caller_count, RS_DETAIL_CALLERS);
    for (size_t index = 0; index < call->caller_count; index++)
        code_found(codec, &call->callers[index]);
    RS_CODE_UP_TO(codec, call->message_count, RS_DETAIL_MESSAGES);
    for (size_t index = 0; index < call->message_count; index++)
        code_found(codec, &call->messages[index]);
    RS_CODE_UP_TO(codec, call->growth_count, RS_DETAIL_COUNTERS);
    for (rs_growth *growth = call->growths; growth < call->growths + call->growth_count; growth++) {
        RS_CODE_TEXT(codec, growth->name);
        RS_CODE_TEXT(codec, growth->unit);
        RS_CODE_FLAG(codec, growth->accumulates);
        RS_CODE_REAL(codec, growth->value);
    }
}

static void code_call(rs_codec *codec, rs_call_details *call)
{
    rs_code_span(codec, &call->chosen);
    rs_code_span(codec, &call->whole);
    RS_CODE_LENGTH(codec, call->exclusive);
    RS_CODE(codec, call->folded);
    RS_CODE_LENGTH(codec, call->waiting);
    RS_CODE_LENGTH(codec, call->caused);
    rs_code_span(codec, &call->wait);
    code_found(codec, &call->culprit);
    RS_CODE(codec, call->place);
    RS_CODE_REGION(codec, call->place_of);
    RS_CODE(codec, call->depth);
    RS_CODE_FLAG(codec, call->accesses);
    RS_CODE_UP_TO(codec, call->access, RS_ACCESS_KINDS - 1);
    RS_CODE(codec, call->target);
    RS_CODE(codec, call->bytes);
    RS_CODE(codec, call->sent);
    RS_CODE(codec, call->received);
    code_lists(codec, call);
}

static void code_details(rs_codec *codec, rs_details *details)
{
    RS_CODE_UP_TO(codec, details->kind, RS_SUBJECT_RANK);
    code_call(codec, &details->call);
    rs_code_message(codec, &details->message.message);
    code_found(codec, &details->message.send);
    code_found(codec, &details->message.receive);
    code_meeting(codec, &details->meeting);
}

static void *result_of(const rs_codec *codec, rs_answer *answer, size_t size)
{
    if (codec->reads)
        answer->result = rs_allocate(1, size);
    return answer->result;
}

void rs_code_result(rs_codec *codec, rs_answer *answer)
{
    rs_query_kind kind = answer->query.kind;
    if (kind == RS_QUERY_HITS)
        code_hits(codec, result_of(codec, answer, sizeof(rs_hits)));
    else if (kind == RS_QUERY_MATCH)
        code_match(codec, result_of(codec, answer, sizeof(rs_match)));
    else if (kind == RS_QUERY_LIKENESS)
        code_likeness(codec, result_of(codec, answer, sizeof(rs_likeness)));
    else if (kind == RS_QUERY_DETAILS)
        code_details(codec, result_of(codec, answer, sizeof(rs_details)));
    else if (kind == RS_QUERY_LONGEST || kind == RS_QUERY_WORST_WAIT || kind == RS_QUERY_NEIGHBOUR)
        code_found(codec, result_of(codec, answer, sizeof(rs_found)));
}
