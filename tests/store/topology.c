/* Grids are laid out, turned into messages, and must be found again. */
#include <criterion/criterion.h>
#include <string.h>

#include "reduce/topology/process_grid.h"
#include "tests/support/script.h"

typedef struct layout {
    rs_grid_shape shape;
    bool diagonals;
    bool shuffled;
    bool stray; /* every rank reports once to rank 0 */
} layout;

enum { ROUNDS_A_STRAY = 8 };

static void transfer(script *run, uint32_t sender, uint32_t receiver)
{
    rs_time now = (rs_time)run->steps.count;
    script_event(run, sender, now, sending(receiver, 0, RS_BLOCKING));
    script_event(run, receiver, now, receiving(sender, 0, RS_BLOCKING));
}

/* The digits of `direction` in base 3 are steps of -1, 0 and 1. RS_NONE if the layout has no such neighbour. */
static uint32_t neighbour(const layout *plan, uint32_t cell, uint32_t direction)
{
    rs_grid_point point = rs_grid_point_of(&plan->shape, cell);
    uint32_t found = 0;
    uint32_t moves = 0;
    for (uint32_t dimension = 0; dimension < plan->shape.dimensions; dimension++, direction /= 3) {
        uint32_t size = plan->shape.sizes[dimension];
        uint32_t moved = point.at[dimension] + size + direction % 3 - 1;
        if (moved / size != 1 && !(plan->shape.periodic & 1U << dimension))
            return RS_NONE;
        moves += direction % 3 != 1;
        found = found * size + moved % size;
    }
    return direction == 0 && (moves == 1 || (moves > 1 && plan->diagonals)) ? found : RS_NONE;
}

static rs_process_grid conclude(script *run)
{
    rs_index *index = script_index(run);
    rs_process_grid grid = rs_process_grid_find(index, (rs_window){0, rs_index_summary(index)->duration + 1}, NULL);
    rs_index_destroy(&index);
    script_release(run);
    return grid;
}

static rs_process_grid infer(const layout *plan)
{
    uint32_t count = rs_grid_cell_count(&plan->shape);
    uint32_t *ranks = RS_NEW(uint32_t, count);
    for (uint32_t cell = 0; cell < count; cell++) {
        uint32_t other = plan->shuffled ? (uint32_t)(rs_hash_mix(1, cell) % (cell + 1)) : cell;
        ranks[cell] = ranks[other];
        ranks[other] = cell;
    }
    script run = script_begin(count);
    for (uint32_t cell = 0; cell < count; cell++) {
        for (uint32_t step = 0; step < 27 * (plan->stray ? ROUNDS_A_STRAY : 1); step++)
            if (neighbour(plan, cell, step % 27) != RS_NONE)
                transfer(&run, ranks[cell], ranks[neighbour(plan, cell, step % 27)]);
        if (plan->stray && cell > 0)
            transfer(&run, cell, 0);
    }
    free(ranks);
    return conclude(&run);
}

/* Equal for shapes that differ only in the order of their dimensions. */
static uint64_t unordered(const rs_grid_shape *shape)
{
    uint64_t sum = 0;
    for (uint32_t dimension = 0; dimension < shape->dimensions; dimension++)
        sum += rs_hash_mix(0, 2 * shape->sizes[dimension] + (shape->periodic >> dimension & 1));
    return sum;
}

Test(topology, grids_are_found_again)
{
    static const layout plans[] = {
        {{1, 0, {2}}},
        {{1, 0, {3}}},
        {{1, 1, {3}}},
        {{1, 1, {4}}},
        {{1, 0, {16}}, .stray = true},
        {{2, 0, {2, 2}}},
        {{2, 3, {3, 3}}},
        {{2, 3, {4, 4}}},
        {{2, 2, {2, 12}}},
        {{2, 0, {12, 2}}},
        {{2, 0, {3, 3}}, .diagonals = true},
        {{2, 1, {5, 7}}, .diagonals = true, .stray = true},
        {{3, 0, {2, 2, 2}}},
        {{3, 7, {3, 4, 5}}},
        {{3, 5, {6, 2, 4}}, .diagonals = true},
        {{3, 0, {16, 12, 10}}},
        {{1, 1, {30}}, .shuffled = true},
        {{2, 0, {5, 9}}, .shuffled = true, .stray = true},
        {{2, 3, {4, 8}}, .shuffled = true},
        {{3, 7, {4, 4, 4}}, .shuffled = true},
        {{3, 2, {2, 3, 7}}, .shuffled = true},
    };
    for (size_t number = 0; number < RS_COUNT(plans); number++) {
        const layout *plan = &plans[number];
        rs_process_grid grid = infer(plan);
        cr_expect_eq(unordered(&grid.shape), unordered(&plan->shape), "layout %zu", number);
        cr_expect(plan->shuffled || memcmp(&grid.shape, &plan->shape, sizeof grid.shape) == 0, "layout %zu", number);
        cr_expect(plan->stray ? grid.explained > 0.9 && grid.explained < 1 : grid.explained == 1, "layout %zu", number);
        rs_process_grid_release(&grid);
    }
}

Test(topology, a_size_of_two_is_not_called_periodic)
{
    rs_process_grid grid = infer(&(layout){{2, 3, {2, 5}}});
    cr_expect_arr_eq(&grid.shape, (&(rs_grid_shape){2, 2, {2, 5}}), sizeof grid.shape);
    rs_process_grid_release(&grid);
}

typedef enum irregularity { MASTER, EVERYONE, TREE, SCATTERED, IRREGULARITIES } irregularity;

static bool talks(irregularity kind, uint32_t sender, uint32_t receiver)
{
    const bool answers[IRREGULARITIES] = {
        [MASTER] = sender == 0 || receiver == 0,
        [EVERYONE] = true,
        [TREE] = sender > 0 && receiver == (sender - 1) / 3,
        [SCATTERED] = rs_hash_mix(sender, rs_hash_mix(0, receiver)) % 16 == 0,
    };
    return sender != receiver && answers[kind];
}

Test(topology, irregular_patterns_get_no_grid)
{
    static const uint32_t counts[] = {4, 8, 9, 27, 64};
    for (size_t trial = 0; trial < RS_COUNT(counts) * IRREGULARITIES; trial++) {
        uint32_t count = counts[trial / IRREGULARITIES];
        script run = script_begin(count);
        script_event(&run, 0, 0, (rs_event){.kind = RS_EVENT_OTHER});
        for (uint32_t pair = 0; pair < count * count; pair++)
            if (talks((irregularity)(trial % IRREGULARITIES), pair / count, pair % count))
                transfer(&run, pair / count, pair % count);
        rs_process_grid grid = conclude(&run);
        cr_expect_eq(grid.shape.dimensions, 0, "pattern %zu on %u ranks", trial % IRREGULARITIES, count);
        rs_process_grid_release(&grid);
    }
}
