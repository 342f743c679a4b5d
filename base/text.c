#include "base/text.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const struct time_unit {
    const char *name;
    rs_time length;
    int decimals; /* down to a nanosecond */
} time_units[] = {{"s", RS_SECOND, 9}, {"ms", RS_MILLISECOND, 6}, {"µs", RS_MICROSECOND, 3}, {"ns", 1, 0}};

static const struct time_unit *unit_for(double nanoseconds)
{
    size_t index = 0;
    while (index + 1 < RS_COUNT(time_units) && fabs(nanoseconds) < (double)time_units[index].length)
        index++;
    return &time_units[index];
}

/* The value to about `figures` figures, without trailing zeros. */
static rs_label rounded(double value, int figures, const char *unit)
{
    int whole_digits = fabs(value) < 1 ? 1 : (int)log10(fabs(value)) + 1;
    int decimals = RS_CLAMP(figures - whole_digits, 0, figures);
    char number[32];
    snprintf(number, sizeof number, "%.*f", decimals, value);
    size_t length = strlen(number);
    while (strchr(number, '.') && (number[length - 1] == '0' || number[length - 1] == '.'))
        number[--length] = '\0';
    rs_label label;
    snprintf(label.text, sizeof label.text, "%s %s", number, unit);
    return label;
}

rs_label rs_label_seconds(double seconds)
{
    if (seconds == 0)
        return (rs_label){"0 s"};
    double nanoseconds = seconds * (double)RS_SECOND;
    const struct time_unit *unit = unit_for(round(nanoseconds));
    return rounded(nanoseconds / (double)unit->length, 4, unit->name);
}

rs_label rs_label_time(rs_time time)
{
    return rs_label_seconds(rs_seconds(time));
}

rs_label rs_label_instant(rs_time time, rs_time scale, rs_time step)
{
    const struct time_unit *unit = unit_for((double)scale);
    int decimals = 0;
    rs_time digit = unit->length;
    for (; decimals < unit->decimals && digit > step; decimals++)
        digit /= 10;
    rs_time digits = (imaxabs(time) + digit / 2) / digit;
    rs_time per_unit = unit->length / digit;
    rs_label label;
    /* A precision of zero prints no digit for the value zero, which drops the fraction. */
    snprintf(label.text, sizeof label.text, "%s%" PRId64 "%s%.*" PRId64 " %s", time < 0 && digits ? "-" : "",
             digits / per_unit, decimals ? "." : "", decimals, digits % per_unit, unit->name);
    return label;
}

/* Most numbers are whole nanoseconds. These get the digits that "%g" would give, many times as quickly. */
static bool label_nanoseconds(double seconds, rs_label *label)
{
    enum { DECIMALS = 9 };
    if (!(seconds >= 1e-4 && seconds < 1e6))
        return false;
    rs_time time = llround(seconds * (double)RS_SECOND);
    if (rs_seconds(time) != seconds)
        return false;
    int length = snprintf(label->text, sizeof label->text, "%" PRId64 ".%0*" PRId64, time / RS_SECOND, DECIMALS,
                          time % RS_SECOND);
    while (label->text[length - 1] == '0')
        length--;
    label->text[length - (label->text[length - 1] == '.')] = '\0';
    return true;
}

rs_label rs_label_exact(double number)
{
    rs_label label;
    if (label_nanoseconds(number, &label))
        return label;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(label.text, sizeof label.text, "%.*g", digits, number);
        if (strtod(label.text, NULL) == number)
            break;
    }
    return label;
}

rs_label rs_label_count(uint64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    rs_label label = {0};
    char *next = label.text;
    for (int index = 0; index < length; index++) {
        if (index > 0 && (length - index) % 3 == 0)
            *next++ = ',';
        *next++ = digits[index];
    }
    return label;
}

rs_label rs_label_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= (double)RS_KIB && unit + 1 < RS_COUNT(units); unit++)
        value /= (double)RS_KIB;
    return rounded(value, 3, units[unit]);
}

bool rs_text_read_size(const char *text, uint64_t *bytes)
{
    static const char prefixes[] = "KMGT";
    char *unit;
    double number = strtod(text, &unit);
    if (unit == text)
        return false;
    unit += *unit == ' ';
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix)
        number *= pow(RS_KIB, (double)(prefix - prefixes + 1));
    else if (!*unit && number < RS_MIB)
        number *= RS_MIB;
    unit += prefix != NULL;
    bool known = !*unit || strcasecmp(unit, "B") == 0 || (prefix && strcasecmp(unit, "iB") == 0);
    if (!known || !(number >= 0 && number < (double)INT64_MAX))
        return false;
    *bytes = (uint64_t)number;
    return true;
}

const char *rs_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

uint32_t rs_text_next(const char **text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)*text;
    if (bytes[0] == 0)
        return 0;
    (*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return RS_REPLACEMENT_CHARACTER;
    unsigned length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t character = bytes[0] & (0x7FU >> length);
    for (unsigned index = 1; index < length; index++) {
        if ((bytes[index] & 0xC0) != 0x80)
            return RS_REPLACEMENT_CHARACTER;
        character = character << 6 | (bytes[index] & 0x3FU);
    }
    bool surrogate = character >= 0xD800 && character <= 0xDFFF;
    if (character < smallest[length] || character > 0x10FFFF || surrogate)
        return RS_REPLACEMENT_CHARACTER;
    *text += length - 1;
    return character;
}

bool rs_text_is_unsafe(uint32_t character)
{
    bool reorders = (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    return character < 0x20 || (character >= 0x7F && character < 0xA0) || reorders ||
           character == RS_REPLACEMENT_CHARACTER;
}

char *rs_text_safe(const char *text)
{
    static const char replacement[] = "\uFFFD";
    char *safe = RS_NEW(char, strlen(replacement) * strlen(text) + 1);
    for (char *next = safe; *text;) {
        const char *start = text;
        bool unsafe = rs_text_is_unsafe(rs_text_next(&text));
        next = unsafe ? stpcpy(next, replacement) : mempcpy(next, start, (size_t)(text - start));
    }
    return safe;
}

void rs_text_print(FILE *stream, const char *text)
{
    char *safe = rs_text_safe(text);
    fputs(safe, stream);
    free(safe);
}

size_t rs_text_length(const char *text)
{
    size_t length = 0;
    while (rs_text_next(&text))
        length++;
    return length;
}

enum { LONGEST_WORD = 64 };

/* Insertions, deletions and substitutions. */
static size_t edit_distance(const char *typed, const char *known)
{
    size_t length = strlen(known);
    size_t row[LONGEST_WORD + 1];
    for (size_t column = 0; column <= length; column++)
        row[column] = column;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= length; column++) {
            size_t substituted = diagonal + (*typed != known[column - 1]);
            size_t gapped = RS_MIN(row[column], row[column - 1]) + 1;
            diagonal = row[column];
            row[column] = RS_MIN(substituted, gapped);
        }
    }
    return row[length];
}

void rs_suggestion_offer(rs_suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(candidate);
    if (length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(suggestion->typed, candidate);
    if (distance <= (length + 2) / 3 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

bool rs_text_breaks_at(const char *text, const char *place)
{
    static const char *const units[] = {"s", "ms", "µs", "ns", "B", "KiB", "MiB", "GiB"};
    if (*place != ' ' || place == text || place[-1] < '0' || place[-1] > '9')
        return *place == ' ';
    size_t length = strcspn(place + 1, " ,.:;)");
    for (size_t index = 0; index < RS_COUNT(units); index++)
        if (strlen(units[index]) == length && strncmp(place + 1, units[index], length) == 0)
            return false;
    return true;
}
