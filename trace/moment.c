#include "trace/moment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/duration.h"

bool rs_moment_read(rs_moment *moment, const char *text)
{
    if (strcmp(text, "init") == 0 || strcmp(text, "finalize") == 0) {
        *moment = (rs_moment){.kind = text[0] == 'i' ? RS_MOMENT_INIT : RS_MOMENT_FINALIZE};
        return true;
    }
    char *unit;
    long double number = strtold(text, &unit);
    bool has_number = unit != text && number >= 0 && isfinite(number);
    unit += *unit == ' ';
    if (has_number && strcmp(unit, "%") == 0 && number <= 100) {
        *moment = (rs_moment){RS_MOMENT_SHARE, number / 100};
        return true;
    }
    rs_time length;
    if (!rs_duration_parse(text, RS_TIME_LIMIT, &length))
        return false;
    *moment = (rs_moment){RS_MOMENT_TIME, length};
    return true;
}

bool rs_moment_parse(rs_moment *moment, const char *option, const char *text, rs_error *error)
{
    return rs_moment_read(moment, text) ||
           rs_fail_usage(error, "--%s takes %s, not '%s'", option, RS_MOMENT_FORMS, text);
}

bool rs_moment_resolve(const rs_moment *moment, const rs_summary *summary, rs_time *time)
{
    if (moment->kind == RS_MOMENT_INIT || moment->kind == RS_MOMENT_FINALIZE)
        *time = moment->kind == RS_MOMENT_INIT ? summary->init : summary->finalize;
    else
        *time = llroundl(moment->amount * (moment->kind == RS_MOMENT_SHARE ? summary->duration : 1));
    return *time >= 0;
}
