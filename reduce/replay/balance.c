#include "reduce/replay/balance.h"

enum { MOST_STRETCHES = 1 << 22 };

static bool is_point(const rs_balance *balance, const rs_step *step)
{
    if (step->code == RS_STEP_RETURN)
        return balance->by_calls || balance->common[step->numbers[0]];
    return step->code == RS_STEP_MEET && !balance->by_calls && !balance->common[step->numbers[5]] &&
           rs_script_members(balance->script, step->numbers[3]) == balance->script->ranks->count;
}

static rs_map count_calls(const rs_script *script, uint32_t actor)
{
    rs_map counts = RS_MAP_OF(uint64_t);
    rs_script_reader reader = rs_script_reader_for(script, actor);
    for (rs_step step = {0}; step.code != RS_STEP_END;) {
        rs_script_skim(script, actor, &reader, &step);
        if (step.code == RS_STEP_RETURN)
            ++*(uint64_t *)rs_map_insert(&counts, step.numbers[0]);
    }
    return counts;
}

static void find_common_calls(rs_balance *balance, const rs_progress *progress)
{
    const rs_script *script = balance->script;
    balance->common = RS_NEW(bool, rs_index_summary(script->index)->region_count);
    rs_map first = count_calls(script, 0);
    for (uint32_t actor = 0; actor < script->actor_count && !rs_progress_cancelled(progress); actor++) {
        if (!script->actors[actor].main)
            continue;
        rs_map own = count_calls(script, actor);
        size_t cursor = 0;
        uint64_t region;
        for (const uint64_t *count; (count = rs_map_next(&first, &cursor, &region));) {
            const uint64_t *made = rs_map_find(&own, region);
            balance->common[region] = (actor == 0 || balance->common[region]) && made && *made == *count;
        }
        rs_map_release(&own);
    }
    rs_map_release(&first);
}

/* Reads to the end of the stretch, and returns whether another follows. */
static bool measure(const rs_balance *balance, uint32_t actor, rs_script_reader *reader, double *work)
{
    *work = 0;
    rs_step step = {0};
    for (uint64_t points = 0; points < balance->stride; points += is_point(balance, &step)) {
        rs_script_skim(balance->script, actor, reader, &step);
        if (step.code == RS_STEP_END)
            return false;
        if (step.code == RS_STEP_WORK && rs_balance_moves(balance, step.numbers[0]))
            *work += (double)step.numbers[1];
    }
    return true;
}

static void find_given_shares(rs_balance *balance, const rs_progress *progress)
{
    const rs_script *script = balance->script;
    double *excesses = RS_NEW(double, balance->means.count + 1);
    while (balance->given.count < balance->means.count)
        RS_ARRAY_PUSH(balance->given, 0);
    for (uint32_t actor = 0; actor < script->actor_count; actor++) {
        rs_script_reader reader = rs_script_reader_for(script, actor);
        bool more = script->actors[actor].main && !rs_progress_cancelled(progress);
        for (size_t stretch = 0; more && stretch < balance->means.count; stretch++) {
            double work;
            more = measure(balance, actor, &reader, &work);
            double excess = RS_MAX(work - balance->means.items[stretch], 0);
            excesses[stretch] += excess;
            balance->given.items[stretch] += balance->relieved[actor] ? excess : 0;
        }
    }
    for (size_t stretch = 0; stretch < balance->given.count; stretch++)
        balance->given.items[stretch] /= excesses[stretch] > 0 ? excesses[stretch] : 1;
    free(excesses);
}

rs_balance rs_balance_of(const rs_script *script, const rs_question *question)
{
    rs_balance balance = {script, question->balance, question->balanced_region, true};
    uint64_t most_calls = 0;
    for (const rs_actor *actor = script->actors; actor < script->actors + script->actor_count; actor++) {
        balance.by_calls &= !actor->main || actor->calls == script->actors->calls;
        most_calls = RS_MAX(most_calls, actor->calls);
    }
    if (!balance.by_calls && balance.share > 0)
        find_common_calls(&balance, question->progress);
    balance.stride = most_calls / MOST_STRETCHES + 1;
    for (uint32_t actor = 0; actor < script->actor_count && balance.share > 0; actor++) {
        rs_script_reader reader = rs_script_reader_for(script, actor);
        bool more = script->actors[actor].main && !rs_progress_cancelled(question->progress);
        for (size_t stretch = 0; more; stretch++) {
            double work;
            more = measure(&balance, actor, &reader, &work);
            if (stretch == balance.means.count)
                RS_ARRAY_PUSH(balance.means, 0);
            balance.means.items[stretch] += work / script->ranks->count;
        }
    }
    balance.relieved = rs_script_actors_among(script, question->relieved);
    if (balance.relieved)
        find_given_shares(&balance, question->progress);
    return balance;
}

void rs_balance_release(rs_balance *balance)
{
    RS_ARRAY_RELEASE(balance->means);
    RS_ARRAY_RELEASE(balance->given);
    free(balance->relieved);
    free(balance->common);
}

void rs_balance_follow(const rs_balance *balance, uint32_t actor, const rs_step *step, rs_script_reader reader,
                       rs_balanced *state)
{
    if (step && (!is_point(balance, step) || ++state->points % balance->stride != 0))
        return;
    size_t stretch = state->points / balance->stride;
    state->factor = 1;
    if (!balance->script->actors[actor].main || stretch >= balance->means.count)
        return;
    double work;
    measure(balance, actor, &reader, &work);
    double mean = balance->means.items[stretch];
    double share = balance->share;
    if (balance->relieved)
        share *= work > mean ? balance->relieved[actor] : balance->given.items[stretch];
    if (work > 0)
        state->factor = 1 + share * (mean / work - 1);
    else
        state->added += (rs_time)(share * mean);
}
