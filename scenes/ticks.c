#include "scenes/ticks.h"

#include <math.h>

double rs_round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    double digit = least / power * (1 - 1e-9);
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

uint32_t rs_rank_step(double least, uint32_t rank_count)
{
    least = RS_CLAMP(least, 1, (double)(UINT32_MAX / 4));
    return (uint32_t)lround(rank_count % 8 == 0 ? exp2(ceil(log2(least))) : rs_round_step(least));
}

rs_time_ticks rs_time_ticks_of(rs_window window, double most)
{
    rs_time step = llround(rs_round_step(fmax((double)(window.to - window.from) / fmax(most, 1), 1)));
    rs_time first = window.from / step * step;
    return (rs_time_ticks){.first = first < window.from ? first + step : first, .step = step, .scale = window.to};
}

rs_label rs_time_ticks_label(const rs_time_ticks *ticks, rs_time time)
{
    return rs_label_instant(time, ticks->scale, ticks->step);
}

rs_label rs_label_within(rs_time time, rs_window window)
{
    return rs_label_instant(time, window.to, RS_MAX((window.to - window.from) / 1000, 1));
}

rs_label rs_label_share(double share)
{
    double percent = 100 * share;
    int decimals = percent <= 0 || (percent >= 9.95 && percent < 99.5) || percent >= 99.95 ? 0 : percent >= 0.1 ? 1 : 2;
    rs_label label;
    if (percent > 0 && percent < 0.01)
        snprintf(label.text, sizeof label.text, "under 0.01%%");
    else
        snprintf(label.text, sizeof label.text, "%.*f%%", decimals, percent);
    return label;
}
