#include "app/panels/smoothing.h"

#include <math.h>

/* Of a Gaussian, in columns. */
static const float DEVIATION = 2;
enum { REACH = 6 };

rs_cell rs_smoothed_cell(const rs_cell *cells, uint32_t count, uint32_t column)
{
    uint32_t first = column - RS_MIN(column, (uint32_t)REACH);
    uint32_t end = RS_MIN(column + REACH + 1, count);
    float weights[2 * REACH + 1];
    float total = 0;
    for (uint32_t other = first; other < end; other++) {
        float distance = ((float)other - (float)column) / DEVIATION;
        total += weights[other - first] = expf(-distance * distance / 2);
    }
    rs_cell mean = {.culprit = RS_NONE};
    for (uint32_t other = first; other < end; other++) {
        float share = weights[other - first] / total;
        mean.computing += share * cells[other].computing;
        mean.mpi += share * cells[other].mpi;
        mean.waiting += share * cells[other].waiting;
        mean.unrecorded += share * cells[other].unrecorded;
        mean.tone += share * cells[other].computing * cells[other].tone;
    }
    mean.tone = mean.computing > 0 ? mean.tone / mean.computing : 0;
    return mean;
}
