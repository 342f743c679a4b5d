#include "app/cli/json.h"

#include <math.h>

#include "base/text.h"
#include "trace/export/quoting.h"

void rs_json_text(const char *text)
{
    rs_quote_json(stdout, text);
}

void rs_json_number(double number)
{
    fputs(isfinite(number) ? rs_label_exact(number).text : "null", stdout);
}
