#include "scenes/terrain/rhythm.h"

#include <math.h>

enum { FEWEST_PERIODS = 5 };

static const double LEAST_CORRELATION = 0.25;

/* The sum of each column, less their mean. */
static double *swing_of(const float *values, uint32_t rows, uint32_t columns)
{
    double *swing = RS_NEW(double, columns);
    double mean = 0;
    for (const float *row = values; row < values + (size_t)rows * columns; row += columns)
        for (uint32_t column = 0; column < columns; column++)
            swing[column] += isnan(row[column]) ? 0 : row[column];
    for (uint32_t column = 0; column < columns; column++)
        mean += swing[column] / columns;
    for (uint32_t column = 0; column < columns; column++)
        swing[column] -= mean;
    return swing;
}

static double covariance(const double *swing, uint32_t columns, uint32_t lag)
{
    double sum = 0;
    for (uint32_t column = lag; column < columns; column++)
        sum += swing[column] * swing[column - lag];
    return sum;
}

/* From the first peak of the autocorrelation. */
uint32_t rs_rhythm_period(const float *values, uint32_t rows, uint32_t columns)
{
    double *swing = swing_of(values, rows, columns);
    double best = LEAST_CORRELATION * covariance(swing, columns, 0);
    uint32_t period = 0;
    bool has_dipped = false;
    for (uint32_t lag = 1; lag * FEWEST_PERIODS < columns; lag++) {
        double value = covariance(swing, columns, lag);
        if (value < 0 && period)
            break;
        has_dipped |= value < 0;
        if (has_dipped && value > best) {
            best = value;
            period = lag;
        }
    }
    free(swing);
    return RS_MAX(period, 1);
}

void rs_rhythm_blur(float *line, uint32_t count, uint32_t width, double *sums)
{
    width = RS_MIN(width, count);
    if (width < 2)
        return;
    sums[0] = 0;
    for (uint32_t index = 0; index < count; index++)
        sums[index + 1] = sums[index] + line[index];
    double share = 1.0 / width;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t first = RS_MIN(index - RS_MIN(index, width / 2), count - width);
        line[index] = (float)((sums[first + width] - sums[first]) * share);
    }
}
