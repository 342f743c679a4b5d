/* The finding about a run that ends with ranks blocked. */
#include "reduce/findings/words.h"
#include "reduce/hang/blockage.h"
#include "reduce/hang/circle.h"
#include "reduce/hang/whereabouts.h"
#include "trace/mpi/functions.h"

enum { NAMED_CALLS = 3, SHOWN_PART = 20 };

/* " at ring.c:12", or nothing. */
static const char *state_place(rs_diagnosis *diagnosis, uint32_t number)
{
    if (number == RS_NONE)
        return "";
    rs_code_place place = rs_index_place(diagnosis->job->index, number);
    if (place.first_line == 0 && *place.function)
        return RS_WORDS(diagnosis, " from `%s`", place.function);
    return *place.file ? RS_WORDS(diagnosis, " at %s", rs_label_place(place.file, place.first_line).text) : "";
}

/* " on `rows`"; nothing on the world. */
static const char *state_communicator(rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    const rs_index *index = diagnosis->job->index;
    uint32_t number = rs_index_find_communicator(index, call->communicator);
    rs_communicator_facts facts = rs_index_communicator(index, number);
    if (number == RS_NONE || (number == 0 && facts.size == rs_index_summary(index)->rank_count))
        return "";
    return RS_WORDS(diagnosis, " on %s", rs_words_name(diagnosis, facts.name));
}

/* "rank 0 waits in `MPI_Recv` at ring.c:12 for rank 1" */
static const char *state_call(rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    const char *verb = call->awaited == 0 ? "is" : rs_call_polls(diagnosis->job->index, call) ? "polls" : "waits";
    bool listed = call->waits_for.count == call->awaited && call->awaited > 0;
    return RS_WORDS(diagnosis, "rank %u %s %s%s%s%s%s", rs_call_rank(diagnosis->job->index, call), verb,
                    rs_words_place(diagnosis, call->region), state_communicator(diagnosis, call),
                    state_place(diagnosis, call->place), listed ? " for " : "",
                    listed ? rs_words_ranks(diagnosis, call->waits_for, false) : "");
}

/* The calls at those places, or without any the first ones. `ending` follows the number of those that do not fit. */
static const char *state_calls(rs_diagnosis *diagnosis, const rs_blockage *found, const size_t *places, size_t count,
                               const char *ending)
{
    const char *text = "";
    for (size_t named = 0; named < count; named++) {
        if (named == NAMED_CALLS && count > NAMED_CALLS + 1)
            return RS_WORDS(diagnosis, "%s, and %s more%s", text, rs_label_count(count - named).text, ending);
        text = RS_WORDS(diagnosis, "%s%s%s", text, named ? ", " : "",
                        state_call(diagnosis, &found->calls[places ? places[named] : named]));
    }
    return text;
}

/* Each cycle is followed once round, for as many as fit. */
static const char *state_circles(rs_diagnosis *diagnosis, const rs_standstill *standstill, const rs_blockage *found)
{
    const char *text = "";
    size_t named = 0;
    uint32_t told = 0;
    while (told < found->cycles && named <= NAMED_CALLS) {
        rs_circle circle = rs_circle_find(standstill, diagnosis->job->index, told + 1);
        named += circle.count;
        if (told == 0 || named <= NAMED_CALLS + 1)
            text = RS_WORDS(diagnosis, "%s%s%s", text, told++ ? ". In another circle " : "",
                            state_calls(diagnosis, found, circle.items, circle.count, " close the circle"));
        RS_ARRAY_RELEASE(circle);
    }
    uint32_t more = found->cycles - told;
    if (more == 0)
        return text;
    return RS_WORDS(diagnosis, "%s. Other ranks form %s more circle%s", text, rs_label_count(more).text,
                    rs_plural(more));
}

static bool is_in_call(const rs_diagnosis *diagnosis, const rs_blockage *found, uint32_t rank)
{
    for (const rs_unfinished_call *call = found->calls; call < found->calls + found->count; call++)
        if (rs_call_rank(diagnosis->job->index, call) == rank)
            return true;
    return false;
}

/* " Rank 2 is outside MPI, and its last call was `MPI_Wait` at ring.c:12.", for the first ranks at fault. */
static const char *state_last_calls(rs_diagnosis *diagnosis, const rs_blockage *found)
{
    rs_index *index = diagnosis->job->index;
    const char *text = "";
    for (size_t culprit = 0; culprit < RS_MIN(found->culprit_count, NAMED_CALLS); culprit++) {
        uint32_t rank = found->culprits[culprit];
        rs_last_call last = rs_last_call_find(index, index->ranks[rank].first_location);
        if (last.region == RS_NONE || is_in_call(diagnosis, found, rank))
            continue;
        uint32_t region = rs_absence_of(index, index->ranks[rank].first_location).region;
        text = RS_WORDS(diagnosis, "%s Rank %u is outside MPI%s%s, and its last call was %s%s.", text, rank,
                        region >= RS_FIRST_NAMED_REGION ? ", " : "",
                        region >= RS_FIRST_NAMED_REGION ? rs_words_place(diagnosis, region) : "",
                        rs_words_region(diagnosis, last.region), state_place(diagnosis, last.place));
    }
    return text;
}

/* Where the first rank at fault is: in a call, or between calls. */
static uint32_t culprit_region(const rs_diagnosis *diagnosis, const rs_blockage *found)
{
    for (const rs_unfinished_call *call = found->calls; call < found->calls + found->count; call++)
        if (rs_call_rank(diagnosis->job->index, call) == found->culprits[0] && (call->cycle > 0 || found->cycles == 0))
            return call->region;
    rs_index *index = diagnosis->job->index;
    return rs_absence_of(index, index->ranks[found->culprits[0]].first_location).region;
}

/* A wrong tag leaves its receiver out of the next collective too, so the order matters. */
static const char *advise_on_cycle(const rs_blockage *found)
{
    static const struct {
        rs_symptom symptom;
        const char *advice;
    } cases[] = {
        {RS_SYMPTOM_MISSED_SEND,
         "Give the send and the receive the same tag and communicator. If that message is meant for a "
         "later receive, look for the send that is missing before it."},
        {RS_SYMPTOM_DISAGREEMENT, "Make every member call the same collectives in the same order."},
        {RS_SYMPTOM_EPOCH, "Call MPI_Win_post before MPI_Win_start and MPI_Win_complete before MPI_Win_wait, with "
                           "groups that mirror each other."},
        {RS_SYMPTOM_LOCK, "Take locks in the same order on every rank, and hold none across a call that blocks."},
        {RS_SYMPTOM_FINALIZE,
         "A rank has reached MPI_Finalize while another still needs it. Look for a call that it skips, or "
         "a loop that it leaves early."},
        {RS_SYMPTOM_VAIN_POLL, "Then look for the rank that should answer the poll."},
        {RS_SYMPTOM_ABSENT_MEMBER,
         "A member has not joined a collective. See whether a branch lets it skip the call, or whether "
         "it first waits for something that the others do only afterwards."},
        {RS_SYMPTOM_REQUESTS, "Break the cycle: have each rank start its sends and receives before it waits for any."},
        {RS_SYMPTOM_STANDARD_SEND,
         "MPI_Send waits for its receive unless the library buffers the message, so smaller ones "
         "may have passed. Use MPI_Sendrecv or nonblocking calls, or let one rank receive first."},
    };
    if (rs_blockage_crosses_communicators(found))
        return "The ranks are in collectives on different communicators. See whether one has the wrong communicator, "
               "or make all take theirs in the same order.";
    for (size_t index = 0; index < RS_COUNT(cases); index++)
        if (rs_blockage_find(found, cases[index].symptom))
            return cases[index].advice;
    return "Break the cycle: use MPI_Sendrecv or nonblocking calls, or let one rank send first while its partner "
           "receives first.";
}

static const char *state_reason(rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call ? RS_WORDS(diagnosis, " Rank %u cannot go on since %s.", rs_call_rank(diagnosis->job->index, call),
                           call->reason)
                : "";
}

/* What the trace shows of the mistake itself, as a sentence after a space; or nothing. */
static const char *state_clue(rs_diagnosis *diagnosis, const rs_blockage *found)
{
    const rs_unfinished_call *call = rs_blockage_find(found, RS_SYMPTOM_MISSED_SEND);
    if (call)
        return RS_WORDS(diagnosis, " A message does not match: %s.", call->mismatch);
    call = rs_blockage_find(found, RS_SYMPTOM_KNOWN_HOLDER);
    call = call || found->cycles == 0 ? call : rs_blockage_find(found, RS_SYMPTOM_VAIN_POLL);
    if (call || found->cycles == 0)
        return state_reason(diagnosis, call);
    call = rs_blockage_find(found, RS_SYMPTOM_ARREARS);
    if (!call)
        return state_reason(diagnosis, rs_blockage_find(found, RS_SYMPTOM_PARTNER));
    uint64_t own = (uint64_t)call->arrears.own_calls;
    const char *where = state_communicator(diagnosis, call);
    return RS_WORDS(diagnosis, " Rank %u has entered %s collective%s%s, and rank %u has entered %s there.",
                    rs_call_rank(diagnosis->job->index, call), rs_label_count(own).text, rs_plural(own),
                    *where ? where : " on its communicator", call->arrears.absentee,
                    rs_label_count((uint64_t)call->arrears.absentee_calls).text);
}

/* A sentence after a space, or nothing. */
static const char *state_blame(rs_diagnosis *diagnosis, const rs_standstill *standstill, const rs_blockage *found)
{
    if (rs_blockage_find(found, RS_SYMPTOM_UNKNOWN_HOLDER))
        return " The trace does not say who holds a lock: it may also be a rank that is blocked itself.";
    const rs_unfinished_call *poll = rs_blockage_find(found, RS_SYMPTOM_BLIND_POLL);
    if (poll)
        return RS_WORDS(diagnosis, " Rank %u polls, and the trace does not say for whom.",
                        rs_call_rank(diagnosis->job->index, poll));
    if (!standstill->waited_for[found->culprits[0]])
        return "";
    return RS_WORDS(diagnosis, " It all hangs on %s.",
                    rs_words_ranks(diagnosis, (rs_rank_list){found->culprit_count, found->culprits}, false));
}

/* The time in polls that never succeed is that of the hang. */
static void drop_findings_of_polls(rs_diagnosis *diagnosis)
{
    size_t kept = 0;
    for (size_t index = 0; index < diagnosis->findings.count; index++) {
        rs_finding finding = diagnosis->findings.items[index];
        if (finding.region == RS_NONE || !rs_mpi_polls(rs_index_region(diagnosis->job->index, finding.region).name))
            diagnosis->findings.items[kept++] = finding;
    }
    diagnosis->findings.count = kept;
}

static void add_hang(rs_diagnosis *diagnosis, const rs_standstill *standstill)
{
    rs_blockage found = rs_blockage_of(standstill, diagnosis->job->index, &diagnosis->arena);
    /* A file that is cut short ends inside a call too. */
    if (found.cycles == 0 && rs_lacks_events(diagnosis))
        return;
    rs_window window = diagnosis->job->window;
    rs_time first = window.to;
    for (size_t index = 0; index < found.count; index++)
        first = RS_CLAMP(found.calls[index].since, window.from, first);
    rs_finding finding = {
        .kind = RS_FINDING_HANG,
        .ranks = {found.culprit_count, found.culprits},
        .region = culprit_region(diagnosis, &found),
        .time = {first, window.to},
        .show = {RS_MAX(first - (window.to - window.from) / SHOWN_PART - 1, window.from), window.to},
        .cost = diagnosis->rank_time,
    };
    const char *blocked =
        RS_WORDS(diagnosis, "%s rank%s", rs_label_count(found.blocked_ranks).text, rs_plural(found.blocked_ranks));
    if (found.cycles > 0) {
        finding.title = found.untraced || found.polling ? "Possible deadlock" : "Deadlock";
        finding.text = RS_WORDS(diagnosis,
                                found.polling ? "The run has not finished, with %s waiting or polling. If no poll ever "
                                                "succeeds, the waiting goes round: %s."
                                              : "The run never finishes, with %s blocked. The waiting goes round: %s.",
                                blocked, state_circles(diagnosis, standstill, &found));
        finding.advice =
            RS_WORDS(diagnosis, "%s%s The `hang` table of `rankscape reduce` lists all calls.",
                     found.polling ? "First see whether the ranks still make progress. " : "", advise_on_cycle(&found));
    } else {
        finding.title = "Unfinished run";
        finding.text = RS_WORDS(diagnosis, "The run ends unfinished, with %s in MPI: %s.%s%s", blocked,
                                state_calls(diagnosis, &found, NULL, found.count, ""),
                                state_blame(diagnosis, standstill, &found), state_last_calls(diagnosis, &found));
        finding.advice = RS_WORDS(
            diagnosis,
            "If the run was not simply stopped, see whether %s. The `hang` table of `rankscape reduce` says what "
            "each was doing.",
            rs_blockage_find(&found, RS_SYMPTOM_ALL_MEMBERS)
                ? "the members of the collective, who have all entered it, agree on its root and sizes"
                : "the ranks at fault crashed, loop or skip a call");
    }
    finding.text = RS_WORDS(diagnosis, "%s%s", finding.text, state_clue(diagnosis, &found));
    if (found.polling)
        finding.text =
            RS_WORDS(diagnosis, "%s A rank that polls may yet work between its polls, or give up.", finding.text);
    if (found.untraced)
        finding.text =
            RS_WORDS(diagnosis, "%s Tracing was off by then, so a rank may be named that had done its part already.",
                     finding.text);
    if (found.polling)
        drop_findings_of_polls(diagnosis);
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

bool rs_find_hang(rs_diagnosis *diagnosis, rs_error *error)
{
    rs_index *index = diagnosis->job->index;
    if (diagnosis->job->window.to < rs_index_summary(index)->covered.to)
        return true;
    rs_standstill standstill = rs_standstill_find(index);
    if (standstill.calls.count > 0)
        add_hang(diagnosis, &standstill);
    rs_standstill_release(&standstill);
    return true;
}
