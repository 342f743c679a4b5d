#include "reduce/machines/figure.h"

#include <math.h>
#include <string.h>

static const struct {
    rs_figure_kind kind;
    const char *name;
    double size;
} UNITS[] = {
    {RS_FIGURE_TIME, "ns", 1},           {RS_FIGURE_TIME, "us", 1e3},       {RS_FIGURE_TIME, "µs", 1e3},
    {RS_FIGURE_TIME, "ms", 1e6},         {RS_FIGURE_TIME, "s", 1e9},        {RS_FIGURE_SIZE, "B", 1},
    {RS_FIGURE_SIZE, "kB", 1e3},         {RS_FIGURE_SIZE, "MB", 1e6},       {RS_FIGURE_SIZE, "GB", 1e9},
    {RS_FIGURE_SIZE, "KiB", 0x1p10},     {RS_FIGURE_SIZE, "MiB", 0x1p20},   {RS_FIGURE_SIZE, "GiB", 0x1p30},
    {RS_FIGURE_RATE, "B/s", 1},          {RS_FIGURE_RATE, "kB/s", 1e3},     {RS_FIGURE_RATE, "MB/s", 1e6},
    {RS_FIGURE_RATE, "GB/s", 1e9},       {RS_FIGURE_RATE, "TB/s", 1e12},    {RS_FIGURE_RATE, "KiB/s", 0x1p10},
    {RS_FIGURE_RATE, "MiB/s", 0x1p20},   {RS_FIGURE_RATE, "GiB/s", 0x1p30}, {RS_FIGURE_RATE, "Mbit/s", 1e6 / 8},
    {RS_FIGURE_RATE, "Gbit/s", 1e9 / 8},
};

static const struct {
    const char *name;
    const char *example;
    double lowest;
    double highest;
    const char *range;
} KINDS[] = {
    [RS_FIGURE_TIME] = {"time", "1.5 us", 0, 3600e9, "from 0 to 3600 s"},
    [RS_FIGURE_SIZE] = {"size", "32 KiB", 0, 0x1p50, "from 0 to 1048576 GiB"},
    [RS_FIGURE_RATE] = {"bandwidth", "12.5 GB/s", 1, 1e18, "from 1 B/s to 1000000 TB/s, or `unlimited`"},
};

static const char BLANKS[] = " \t";
static const char UNLIMITED[] = "unlimited";

static bool find_unit(const char *name, rs_figure_kind kind, rs_file_line place, double *size, rs_error *error)
{
    /* Keyboards give the Greek letter as often as the micro sign. */
    rs_choice choice = {.nearest.typed = strcmp(name, "\u03bcs") == 0 ? "us" : name};
    for (size_t index = 0; index < RS_COUNT(UNITS); index++) {
        if (UNITS[index].kind == kind && rs_choice_offer(&choice, UNITS[index].name)) {
            *size = UNITS[index].size;
            return true;
        }
    }
    /* The nearest spelling would mislead: Gb/s is an eighth of GB/s. */
    return rs_fail_at(error, place, "'%s' is no unit of %s. Choose from: %s", name, KINDS[kind].name, choice.offered);
}

bool rs_figure_take(const char **text, rs_figure_kind kind, rs_file_line place, double *figure, rs_error *error)
{
    const char *start = *text;
    if (kind != RS_FIGURE_TIME && strcmp(start, UNLIMITED) == 0) {
        *text += strlen(UNLIMITED);
        *figure = INFINITY;
        return true;
    }
    char *end;
    double number = rs_settings_decimal(start, &end);
    if (end == start || !isfinite(number))
        return rs_fail_at(error, place, "'%s' is no %s. Write one like %s", start, KINDS[kind].name,
                          KINDS[kind].example);
    if (*end == ',' && end[1] >= '0' && end[1] <= '9')
        return rs_fail_at(error, place, "'%s' has a comma in its number. Write a decimal point, and no commas", start);
    end += strspn(end, BLANKS);
    size_t length = strcspn(end, ", \t");
    rs_label unit;
    snprintf(unit.text, sizeof unit.text, "%.*s", (int)RS_MIN(length, sizeof unit.text), end);
    double size = 1;
    if (length == 0 && number != 0)
        return rs_fail_at(error, place, "'%s' has no unit. Write a %s like %s", start, KINDS[kind].name,
                          KINDS[kind].example);
    if (length > 0 && !find_unit(unit.text, kind, place, &size, error))
        return false;
    *figure = number * size;
    if (*figure < KINDS[kind].lowest || *figure > KINDS[kind].highest)
        return rs_fail_at(error, place, "a %s must be %s, not '%s'", KINDS[kind].name, KINDS[kind].range, start);
    *text = end + length + strspn(end + length, BLANKS);
    return true;
}

bool rs_figure_read(const char *text, rs_figure_kind kind, rs_file_line place, double *figure, rs_error *error)
{
    if (!rs_figure_take(&text, kind, place, figure, error))
        return false;
    return !*text ||
           rs_fail_at(error, place, "'%s' follows the %s. Remove it, or put `;` before it", text, KINDS[kind].name);
}
