/* The finding about a run that ends with ranks blocked. */
#include <string.h>

#include "reduce/findings/words.h"
#include "reduce/hang/standstill.h"
#include "reduce/hang/whereabouts.h"
#include "trace/mpi/functions.h"

enum { NAMED_CALLS = 3, SHOWN_PART = 20 };

typedef struct blockage {
    const rs_unfinished_call *calls;
    size_t count;
    uint32_t *culprits;
    size_t culprit_count;
    size_t blocked_ranks;
    bool circular;
    bool untraced;
    bool polling; /* a rank on a cycle */
} blockage;

static uint32_t rank_of(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return diagnosis->job->index->locations[call->location].rank;
}

static bool polls(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return rs_mpi_polls(rs_index_region(diagnosis->job->index, call->region).name);
}

/* The ranks on cycles; without any, those that are waited for and wait for nobody; without any, all that are blocked.
 */
static void choose_culprits(rs_diagnosis *diagnosis, const rs_standstill *standstill, blockage *found)
{
    enum { FREE, IN_CALL, WAITING, ON_CYCLE };
    uint32_t rank_count = rs_index_summary(diagnosis->job->index)->rank_count;
    unsigned char *states = RS_NEW(unsigned char, rank_count);
    for (const rs_unfinished_call *call = found->calls; call < found->calls + found->count; call++) {
        unsigned char *state = &states[rank_of(diagnosis, call)];
        unsigned char own = call->awaited > 0 ? WAITING : IN_CALL;
        found->blocked_ranks += *state == FREE;
        found->untraced |= call->untraced;
        found->polling |= call->cycle > 0 && polls(diagnosis, call);
        found->circular |= call->cycle > 0;
        *state = call->cycle > 0 ? ON_CYCLE : RS_MAX(*state, own);
    }
    found->culprits = RS_ARENA_NEW(&diagnosis->arena, uint32_t, rank_count);
    for (uint32_t rank = 0; rank < rank_count; rank++)
        if (found->circular ? states[rank] == ON_CYCLE : standstill->waited_for[rank] && states[rank] < WAITING)
            found->culprits[found->culprit_count++] = rank;
    for (uint32_t rank = 0, none = found->culprit_count == 0; none && rank < rank_count; rank++)
        if (states[rank] != FREE)
            found->culprits[found->culprit_count++] = rank;
    free(states);
}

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

/* "rank 0 waits in `MPI_Recv` at ring.c:12 for rank 1, rank 1 waits in `MPI_Recv` at ring.c:12 for rank 0" */
static const char *state_calls(rs_diagnosis *diagnosis, const blockage *found)
{
    const char *text = "";
    size_t named = 0;
    size_t count = 0;
    for (const rs_unfinished_call *call = found->calls; call < found->calls + found->count; call++)
        count += !found->circular || call->cycle > 0;
    for (const rs_unfinished_call *call = found->calls; call < found->calls + found->count; call++) {
        if (found->circular && call->cycle == 0)
            continue;
        if (named == NAMED_CALLS && count > NAMED_CALLS + 1)
            return RS_WORDS(diagnosis, "%s, and %s more%s", text, rs_label_count(count - named).text,
                            found->circular ? " close the circle" : "");
        const char *verb = call->awaited == 0 ? "is" : polls(diagnosis, call) ? "polls" : "waits";
        text = RS_WORDS(diagnosis, "%s%srank %u %s %s%s%s", text, named++ ? ", " : "", rank_of(diagnosis, call), verb,
                        rs_words_place(diagnosis, call->region), state_communicator(diagnosis, call),
                        state_place(diagnosis, call->place));
        if (call->waits_for.count == call->awaited && call->awaited > 0)
            text = RS_WORDS(diagnosis, "%s for %s", text, rs_words_ranks(diagnosis, call->waits_for, false));
    }
    return text;
}

static bool is_in_call(const rs_diagnosis *diagnosis, const blockage *found, uint32_t rank)
{
    for (const rs_unfinished_call *call = found->calls; call < found->calls + found->count; call++)
        if (rank_of(diagnosis, call) == rank)
            return true;
    return false;
}

/* " Rank 2 is outside MPI, and its last call was `MPI_Wait` at ring.c:12.", for the first ranks at fault. */
static const char *state_last_calls(rs_diagnosis *diagnosis, const blockage *found)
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
static uint32_t culprit_region(const rs_diagnosis *diagnosis, const blockage *found)
{
    for (const rs_unfinished_call *call = found->calls; call < found->calls + found->count; call++)
        if (rank_of(diagnosis, call) == found->culprits[0] && (call->cycle > 0 || !found->circular))
            return call->region;
    rs_index *index = diagnosis->job->index;
    return rs_absence_of(index, index->ranks[found->culprits[0]].first_location).region;
}

typedef bool call_test(const rs_diagnosis *diagnosis, const rs_unfinished_call *call);

/* The first that passes, of those on cycles if there are any; or null. */
static const rs_unfinished_call *find_call(const rs_diagnosis *diagnosis, const blockage *found, call_test *test)
{
    for (const rs_unfinished_call *call = found->calls; call < found->calls + found->count; call++)
        if ((call->cycle > 0 || !found->circular) && test(diagnosis, call))
            return call;
    return NULL;
}

static bool misses_a_send(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->mismatch != NULL;
}

static bool finalizes(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return strcmp(rs_index_region(diagnosis->job->index, call->region).name, "MPI_Finalize") == 0;
}

static bool disagrees(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->holdup == RS_HOLDUP_DISAGREEMENT;
}

static bool lacks_a_member(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->holdup == RS_HOLDUP_ABSENCE;
}

static bool waits_for_an_epoch(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->holdup == RS_HOLDUP_EPOCH;
}

static bool waits_for_a_lock(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->holdup == RS_HOLDUP_LOCK || call->holdup == RS_HOLDUP_HOLDER;
}

static bool knows_no_holder(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->holdup == RS_HOLDUP_LOCK;
}

static bool knows_a_holder(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->holdup == RS_HOLDUP_HOLDER;
}

static bool polls_for_nobody(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->awaited == 0 && polls(diagnosis, call);
}

static bool polls_in_vain(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->awaited > 0 && call->holdup == RS_HOLDUP_OTHER && polls(diagnosis, call);
}

static bool knows_arrears(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->arrears.own_calls > 0;
}

static bool waits_for_requests(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return rs_mpi_completes_requests(rs_index_region(diagnosis->job->index, call->region).name);
}

static bool waits_for_a_partner(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call->awaited > 0 && call->holdup == RS_HOLDUP_OTHER && !call->untraced;
}

static bool relies_on_buffering(const rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return strcmp(rs_index_region(diagnosis->job->index, call->region).name, "MPI_Send") == 0;
}

/* A wrong tag leaves its receiver out of the next collective too, so the order matters. */
static const char *advise_on_cycle(const rs_diagnosis *diagnosis, const blockage *found)
{
    static const struct {
        call_test *test;
        const char *advice;
    } cases[] = {
        {misses_a_send, "Give the send and the receive the same tag and communicator. If that message is meant for a "
                        "later receive, look for the send that is missing before it."},
        {disagrees, "Make every member call the same collectives in the same order."},
        {waits_for_an_epoch, "Call MPI_Win_post before MPI_Win_start and MPI_Win_complete before MPI_Win_wait, with "
                             "groups that mirror each other."},
        {waits_for_a_lock, "Take locks in the same order on every rank, and hold none across a call that blocks."},
        {finalizes, "A rank has reached MPI_Finalize while another still needs it. Look for a call that it skips, or "
                    "a loop that it leaves early."},
        {polls_in_vain, "Then look for the rank that should answer the poll."},
        {lacks_a_member, "A member has not joined a collective. See whether a branch lets it skip the call, or whether "
                         "it first waits for something that the others do only afterwards."},
        {waits_for_requests, "Break the cycle: have each rank start its sends and receives before it waits for any."},
        {relies_on_buffering, "MPI_Send waits for its receive unless the library buffers the message, so smaller ones "
                              "may have passed. Use MPI_Sendrecv or nonblocking calls, or let one rank receive first."},
    };
    for (size_t index = 0; index < RS_COUNT(cases); index++)
        if (find_call(diagnosis, found, cases[index].test))
            return cases[index].advice;
    return "Break the cycle: use MPI_Sendrecv or nonblocking calls, or let one rank send first while its partner "
           "receives first.";
}

static const char *state_reason(rs_diagnosis *diagnosis, const rs_unfinished_call *call)
{
    return call ? RS_WORDS(diagnosis, " Rank %u cannot go on since %s.", rank_of(diagnosis, call), call->reason) : "";
}

/* What the trace shows of the mistake itself, as a sentence after a space; or nothing. */
static const char *state_clue(rs_diagnosis *diagnosis, const blockage *found)
{
    const rs_unfinished_call *call = find_call(diagnosis, found, misses_a_send);
    if (call)
        return RS_WORDS(diagnosis, " A message does not match: %s.", call->mismatch);
    call = find_call(diagnosis, found, knows_a_holder);
    call = call || !found->circular ? call : find_call(diagnosis, found, polls_in_vain);
    if (call || !found->circular)
        return state_reason(diagnosis, call);
    call = find_call(diagnosis, found, knows_arrears);
    if (!call)
        return state_reason(diagnosis, find_call(diagnosis, found, waits_for_a_partner));
    uint64_t own = (uint64_t)call->arrears.own_calls;
    return RS_WORDS(diagnosis, " Rank %u has entered %s collective%s on its communicator, and rank %u has entered %s.",
                    rank_of(diagnosis, call), rs_label_count(own).text, rs_plural(own), call->arrears.absentee,
                    rs_label_count((uint64_t)call->arrears.absentee_calls).text);
}

/* A sentence after a space, or nothing. */
static const char *state_blame(rs_diagnosis *diagnosis, const rs_standstill *standstill, const blockage *found)
{
    if (find_call(diagnosis, found, knows_no_holder))
        return " The trace does not say who holds a lock: it may also be a rank that is blocked itself.";
    const rs_unfinished_call *poll = find_call(diagnosis, found, polls_for_nobody);
    if (poll)
        return RS_WORDS(diagnosis, " Rank %u polls, and the trace does not say for whom.", rank_of(diagnosis, poll));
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
    blockage found = {standstill->calls.items, standstill->calls.count};
    choose_culprits(diagnosis, standstill, &found);
    /* A file that is cut short ends inside a call too. */
    if (!found.circular && rs_lacks_events(diagnosis))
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
    const char *calls = state_calls(diagnosis, &found);
    const char *blocked =
        RS_WORDS(diagnosis, "%s rank%s", rs_label_count(found.blocked_ranks).text, rs_plural(found.blocked_ranks));
    if (found.circular) {
        finding.title = found.untraced || found.polling ? "Possible deadlock" : "Deadlock";
        finding.text = RS_WORDS(diagnosis,
                                found.polling ? "The run has not finished, with %s waiting or polling. If no poll ever "
                                                "succeeds, the waiting goes round: %s."
                                              : "The run never finishes, with %s blocked. The waiting goes round: %s.",
                                blocked, calls);
        finding.advice = RS_WORDS(diagnosis, "%s%s The `hang` table of `rankscape reduce` lists all calls.",
                                  found.polling ? "First see whether the ranks still make progress. " : "",
                                  advise_on_cycle(diagnosis, &found));
    } else {
        finding.title = "Unfinished run";
        finding.text = RS_WORDS(diagnosis, "The run ends unfinished, with %s in MPI: %s.%s%s", blocked, calls,
                                state_blame(diagnosis, standstill, &found), state_last_calls(diagnosis, &found));
        finding.advice = "If the run was not simply stopped, see whether the ranks at fault crashed, loop or skip a "
                         "call. The `hang` table of `rankscape reduce` says what each was doing.";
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
