#include "base/duration.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

rs_time rs_time_unit(const char *name)
{
    static const struct {
        const char *name;
        rs_time length;
    } units[] = {{"s", RS_SECOND}, {"ms", RS_MILLISECOND}, {"us", RS_MICROSECOND}, {"µs", RS_MICROSECOND}, {"ns", 1}};
    for (size_t index = 0; index < RS_COUNT(units); index++)
        if (strcmp(units[index].name, name) == 0)
            return units[index].length;
    return 0;
}

bool rs_duration_parse(const char *text, rs_time limit, rs_time *length)
{
    char *name;
    long double number = strtold(text, &name);
    if (name == text || number < 0 || !isfinite(number))
        return false;
    name += *name == ' ';
    rs_time unit = *name ? rs_time_unit(name) : RS_SECOND;
    *length = llroundl(fminl(number * unit, limit));
    return unit != 0;
}
