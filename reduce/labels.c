#include "reduce/labels.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static rs_rank_label amount_label(rs_column_type type, double number)
{
    rs_rank_label label;
    uint64_t size = (uint64_t)fmin(round(fabs(number)), (double)INT64_MAX);
    snprintf(label.text, sizeof label.text, "%s%s%s", number < 0 ? "-" : "",
             (type == RS_COLUMN_COUNT ? rs_label_count(size) : rs_label_bytes(size)).text,
             type == RS_COLUMN_BANDWIDTH ? "/s" : "");
    return label;
}

rs_rank_label rs_label_number(rs_column_type type, double number)
{
    rs_rank_label label;
    switch (type) {
    case RS_COLUMN_ID:
        snprintf(label.text, sizeof label.text, "%.0f", number);
        return label;
    case RS_COLUMN_TRUTH:
        return number != 0 ? (rs_rank_label){"yes"} : (rs_rank_label){"no"};
    case RS_COLUMN_SHARE:
        snprintf(label.text, sizeof label.text, "%.1f%%", 100 * number);
        return label;
    case RS_COLUMN_INSTANT:
        /* Instants are told apart by their last digits, so they keep them all. */
        snprintf(label.text, sizeof label.text, "%.9f s", number);
        return label;
    case RS_COLUMN_TIME:
        snprintf(label.text, sizeof label.text, "%s", rs_label_seconds(number).text);
        return label;
    case RS_COLUMN_NUMBER:
    case RS_COLUMN_RATE:
        snprintf(label.text, sizeof label.text, "%.6g%s", number, type == RS_COLUMN_RATE ? "/s" : "");
        return label;
    default:
        return amount_label(type, number);
    }
}

rs_rank_label rs_label_value(rs_column_type type, rs_value value)
{
    static const rs_rank_label none = {"-"};
    if (type == RS_COLUMN_RANKS)
        return value.ranks->count > 0 ? rs_label_ranks(value.ranks) : none;
    double number = rs_value_number(type, value);
    return isfinite(number) ? rs_label_number(type, number) : none;
}

char *rs_column_heading(const rs_column *column)
{
    const char *suffix = strrchr(column->name, '_');
    bool has_unit =
        suffix && suffix > column->name && strcmp(suffix, "_s") == 0 && strcmp(rs_column_unit(column->type), "s") == 0;
    return rs_text_new("%.*s", (int)(strlen(column->name) - (has_unit ? strlen(suffix) : 0)), column->name);
}

/* A spreadsheet runs a cell that begins like a formula, and unquotes one that begins with a quote. */
static void put_text(FILE *stream, const char *text)
{
    fputs(*text && strchr("=+-@\"", *text) ? "'" : "", stream);
    rs_text_print(stream, text);
}

static void put_exact(FILE *stream, rs_column_type type, rs_value value)
{
    if (type == RS_COLUMN_TEXT)
        put_text(stream, value.text);
    else if (type == RS_COLUMN_RANKS)
        for (size_t index = 0; index < value.ranks->count; index++)
            fprintf(stream, "%s%u", index ? " " : "", value.ranks->items[index]);
    else if (rs_column_is_whole(type) && !rs_value_is_missing(type, value))
        fprintf(stream, "%" PRId64, value.integer);
    else if (isfinite(rs_value_number(type, value)))
        fputs(rs_label_exact(value.number).text, stream);
}

char *rs_table_tabbed(const rs_table *table, const uint32_t *order)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return rs_text_new("%s", "");
    for (size_t line = 0; line <= table->row_count; line++) {
        for (size_t index = 0; index < table->columns.count; index++) {
            const rs_column *column = &table->columns.items[index];
            if (line == 0)
                put_text(stream, column->name);
            else
                put_exact(stream, column->type, rs_table_row(table, order[line - 1])[index]);
            fputc(index + 1 < table->columns.count ? '\t' : '\n', stream);
        }
    }
    fclose(stream);
    return text;
}
