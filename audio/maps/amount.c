#include "audio/maps/amount.h"

#include <math.h>
#include <string.h>

#include "audio/maps/notes.h"

typedef struct unit {
    const char *name;
    double factor;
} unit;

static const unit MEASURE_UNITS[] = {
    {"%", 0.01},     {"s", 1},        {"ms", 1e-3},    {"us", 1e-6}, {"µs", 1e-6}, {"ns", 1e-9}, {"B", 1},
    {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"k", 1e3},   {"M", 1e6},   {"G", 1e9},   {0},
};
static const unit FREQUENCY_UNITS[] = {{"Hz", 1}, {"kHz", 1e3}, {0}};
static const unit TIME_UNITS[] = {{"s", 1}, {"ms", 1e-3}, {0}};
static const unit SHARE_UNITS[] = {{"%", 0.01}, {"dB", NAN}, {0}};

/* Within these no difference or ratio of two amounts overflows. */
static const double LEAST_AMOUNT = 1e-30;
static const double GREATEST_AMOUNT = 1e30;

static bool read_number(const char *text, const unit *units, rs_file_line place, double *amount, rs_error *error)
{
    char *end;
    *amount = rs_settings_decimal(text, &end);
    if (end == text || !(*amount == 0 || (fabs(*amount) >= LEAST_AMOUNT && fabs(*amount) <= GREATEST_AMOUNT)))
        return rs_fail_at(error, place, "'%s' is not a number%s", text,
                          units == FREQUENCY_UNITS ? " or a note, such as 440 Hz, A4 or F#3" : "");
    if (*end == ',')
        return rs_fail_at(error, place, "'%s' is not a number. Write a decimal point, and no commas", text);
    rs_choice choice = {.nearest.typed = end + strspn(end, " \t")};
    if (!*end)
        return true;
    for (; units->name; units++) {
        if (rs_choice_offer(&choice, units->name)) {
            *amount = isnan(units->factor) ? pow(10, *amount / 20) : *amount * units->factor;
            return true;
        }
    }
    return rs_fail_at(error, place, "'%s' has no unit that fits here. Choose from: %s", text, choice.offered);
}

bool rs_amount_read(const char *text, rs_file_line place, double *amount, rs_error *error)
{
    return read_number(text, MEASURE_UNITS, place, amount, error);
}

bool rs_amount_read_for(const rs_parameter_word *parameter, const char *text, rs_file_line place, double *amount,
                        rs_error *error)
{
    bool is_frequency = strcmp(parameter->unit, "Hz") == 0;
    const unit *other_units = *parameter->unit ? TIME_UNITS : SHARE_UNITS;
    if (!(is_frequency && rs_note_read(text, amount)) &&
        !read_number(text, is_frequency ? FREQUENCY_UNITS : other_units, place, amount, error))
        return false;
    return (*amount >= parameter->lowest && *amount <= parameter->highest) ||
           rs_fail_at(error, place, "'%s' goes from %g to %g%s%s, and '%s' is outside that", parameter->name,
                      parameter->lowest, parameter->highest, *parameter->unit ? " " : "", parameter->unit, text);
}
