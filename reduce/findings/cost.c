#include "reduce/findings/cost.h"

/* A cost so much smaller than one charge does not widen the span. */
enum { TRIFLE_DIVISOR = 1000 };

void rs_cost_add(rs_cost *sum, const rs_cost *more)
{
    if (more->total <= 0)
        return;
    if (sum->total * TRIFLE_DIVISOR < more->worst_cost)
        sum->span = more->span;
    else if (more->total * TRIFLE_DIVISOR >= sum->worst_cost)
        sum->span = rs_window_hull(sum->span, more->span);
    sum->total += more->total;
    sum->propagated += more->propagated;
    for (size_t kind = 0; kind < RS_WAIT_KINDS; kind++)
        sum->by_kind[kind] += more->by_kind[kind];
    if (more->worst_cost > sum->worst_cost) {
        sum->worst = more->worst;
        sum->worst_cost = more->worst_cost;
    }
}

static rs_cost scaled(rs_cost cost, double factor)
{
    cost.total *= factor;
    cost.propagated *= factor;
    for (size_t kind = 0; kind < RS_WAIT_KINDS; kind++)
        cost.by_kind[kind] *= factor;
    return cost;
}

void rs_cost_move(rs_cost *to, rs_cost *from, double share)
{
    rs_cost moved = scaled(*from, share);
    rs_cost_add(to, &moved);
    *from = scaled(*from, 1 - share);
}

rs_wait_kind rs_cost_main_kind(const rs_cost *cost)
{
    rs_wait_kind most = RS_WAIT_LATE_SENDER;
    for (rs_wait_kind kind = most; kind < RS_WAIT_KINDS; kind++)
        most = cost->by_kind[kind] > cost->by_kind[most] ? kind : most;
    return most;
}
