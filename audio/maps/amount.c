#include "audio/maps/amount.h"

#include <math.h>
#include <string.h>

#include "audio/maps/notes.h"

typedef struct unit {
    const char *name;
    double factor;
    unsigned fits; /* rs_units */
} unit;

enum { MULTIPLES = RS_UNITS_COUNT | RS_UNITS_BYTES };

static const unit MEASURE_UNITS[] = {
    {"%", 0.01, RS_UNITS_SHARE},     {"s", 1, RS_UNITS_TIME},
    {"ms", 1e-3, RS_UNITS_TIME},     {"us", 1e-6, RS_UNITS_TIME},
    {"µs", 1e-6, RS_UNITS_TIME},     {"ns", 1e-9, RS_UNITS_TIME},
    {"B", 1, RS_UNITS_BYTES},        {"KiB", 0x1p10, RS_UNITS_BYTES},
    {"MiB", 0x1p20, RS_UNITS_BYTES}, {"GiB", 0x1p30, RS_UNITS_BYTES},
    {"k", 1e3, MULTIPLES},           {"M", 1e6, MULTIPLES},
    {"G", 1e9, MULTIPLES},           {0},
};
static const unit FREQUENCY_UNITS[] = {{"Hz", 1, RS_UNITS_ANY}, {"kHz", 1e3, RS_UNITS_ANY}, {0}};
static const unit TIME_UNITS[] = {{"s", 1, RS_UNITS_ANY}, {"ms", 1e-3, RS_UNITS_ANY}, {0}};
static const unit SHARE_UNITS[] = {{"%", 0.01, RS_UNITS_ANY}, {"dB", NAN, RS_UNITS_ANY}, {0}};

/* Within these no difference or ratio of two amounts overflows. */
static const double LEAST_AMOUNT = 1e-30;
static const double GREATEST_AMOUNT = 1e30;

static bool read_number(const char *text, const unit *units, unsigned *fitting, rs_file_line place, double *amount,
                        rs_error *error)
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
        if (units->fits & *fitting && rs_choice_offer(&choice, units->name)) {
            *fitting &= units->fits;
            *amount = isnan(units->factor) ? pow(10, *amount / 20) : *amount * units->factor;
            return true;
        }
    }
    return rs_fail_at(error, place, "'%s' has no unit that fits here. Choose from: %s", text, choice.offered);
}

bool rs_amount_read(const char *text, unsigned *units, rs_file_line place, double *amount, rs_error *error)
{
    return read_number(text, MEASURE_UNITS, units, place, amount, error);
}

bool rs_amount_read_for(const rs_parameter_word *parameter, const char *text, rs_file_line place, double *amount,
                        rs_error *error)
{
    bool is_frequency = strcmp(parameter->unit, "Hz") == 0;
    const unit *other_units = *parameter->unit ? TIME_UNITS : SHARE_UNITS;
    if (!(is_frequency && rs_note_read(text, amount)) &&
        !read_number(text, is_frequency ? FREQUENCY_UNITS : other_units, &(unsigned){RS_UNITS_ANY}, place, amount,
                     error))
        return false;
    return (*amount >= parameter->lowest && *amount <= parameter->highest) ||
           rs_fail_at(error, place, "'%s' goes from %g to %g%s%s, and '%s' is outside that", parameter->name,
                      parameter->lowest, parameter->highest, *parameter->unit ? " " : "", parameter->unit, text);
}
