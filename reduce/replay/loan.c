#include "reduce/replay/loan.h"

#include "reduce/replay/script.h"

const rs_script *rs_script_borrow(const rs_reduction *job, rs_script **own, rs_error *error)
{
    rs_script_loan *loan = job->loan;
    *own = NULL;
    if (loan && loan->window.from == job->window.from && loan->window.to == job->window.to &&
        rs_rank_set_rising(loan->ranks) == job->ranks) {
        pthread_mutex_lock(&loan->lock);
        if (!loan->script)
            loan->script = rs_script_create(job, error);
        const rs_script *script = loan->script;
        pthread_mutex_unlock(&loan->lock);
        /* A damaged index is replaced while queries run. */
        if (!script || script->index == job->index)
            return script;
    }
    *own = rs_script_create(job, error);
    return *own;
}
