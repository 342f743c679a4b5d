#include <criterion/criterion.h>
#include <math.h>

#include "app/panels/smoothing.h"

enum { COLUMNS = 200 };

Test(smoothing, a_fine_rhythm_leaves_its_mean_and_a_coarse_one_stays)
{
    static const struct {
        double period; /* in columns */
        double least_depth;
        double most_depth;
    } rhythms[] = {{2.07, 0, 0.01}, {4.15, 0, 0.02}, {40, 0.9, 1}};
    for (size_t index = 0; index < RS_COUNT(rhythms); index++) {
        rs_cell cells[COLUMNS];
        for (uint32_t column = 0; column < COLUMNS; column++)
            cells[column] = (rs_cell){.waiting = (float)(1 + sin(2 * M_PI * column / rhythms[index].period)) / 2};
        double depth = 0;
        for (uint32_t column = 10; column < COLUMNS - 10; column++)
            depth = fmax(depth, fabsf(2 * rs_smoothed_cell(cells, COLUMNS, column).waiting - 1));
        cr_expect(depth >= rhythms[index].least_depth && depth <= rhythms[index].most_depth, "%g", depth);
    }
}

Test(smoothing, the_ends_do_not_sag)
{
    const rs_cell cells[] = {{.computing = 1}, {.computing = 1}, {.computing = 1}};
    for (uint32_t column = 0; column < RS_COUNT(cells); column++)
        cr_expect_float_eq(rs_smoothed_cell(cells, RS_COUNT(cells), column).computing, 1, 1e-6);
}
