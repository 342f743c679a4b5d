#include "app/cli/tables.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "app/cli/json.h"
#include "base/text.h"
#include "reduce/labels.h"
#include "trace/export/quoting.h"

/* Longer names push their own row's other cells along, and leave the other rows in line. */
/* One long name must not push all other rows apart, unless they are few. */
enum { WIDEST_COLUMN = 48, FEW_ROWS = 24 };

const rs_option rs_table_options[] = {
    {"json", 0, NULL, "print one JSON document"},
    {"csv", 0, NULL, "print comma-separated values"},
    {"sddf", 0, NULL, "print Pablo's self-describing data format, in ASCII"},
    {0},
};

typedef struct rs_table_style {
    const char *option;
    void (*begin)(rs_table_printer *printer, const rs_table *table);
    void (*row)(const rs_table_printer *printer, const rs_table *table, const rs_value *values);
    const char *ending;
} style;

static const char *json_type(rs_column_type type)
{
    if (!rs_column_is_number(type))
        return type == RS_COLUMN_TEXT ? "text" : "list";
    return rs_column_is_whole(type) ? "integer" : "number";
}

/* SDDF's int has 32 bits, which counts and sizes outgrow. */
static const char *sddf_type(rs_column_type type)
{
    if (type == RS_COLUMN_TEXT)
        return "char";
    return type == RS_COLUMN_ID || type == RS_COLUMN_RANKS || type == RS_COLUMN_TRUTH ? "int" : "double";
}

/* How a format writes what is not a plain number. */
typedef struct notation {
    void (*text)(const char *text);
    const char *missing;      /* a number that has no value */
    const char *list_opening; /* a format, which gets the count */
    const char *list_separator;
    const char *list_closing;
} notation;

static void print_exact(rs_column_type type, rs_value value, const notation *manner)
{
    if (type == RS_COLUMN_TEXT) {
        manner->text(value.text);
    } else if (type == RS_COLUMN_RANKS) {
        printf(manner->list_opening, value.ranks->count);
        for (size_t index = 0; index < value.ranks->count; index++)
            printf("%s%u", index ? manner->list_separator : "", value.ranks->items[index]);
        fputs(manner->list_closing, stdout);
    } else if (!isfinite(rs_value_number(type, value))) {
        fputs(manner->missing, stdout);
    } else if (!rs_column_is_whole(type)) {
        fputs(rs_label_exact(value.number).text, stdout);
    } else {
        printf("%" PRId64, value.integer);
    }
}

static void begin_json(rs_table_printer *printer, const rs_table *table)
{
    fputs("{\"module\": ", stdout);
    rs_json_text(table->name);
    fputs(",\n \"columns\": [", stdout);
    for (size_t index = 0; index < table->columns.count; index++) {
        const rs_column *column = &table->columns.items[index];
        printf("%s\n  {\"name\": ", index ? "," : "");
        rs_json_text(column->name);
        printf(", \"type\": \"%s\", \"unit\": \"%s\"}", json_type(column->type), rs_column_unit(column->type));
    }
    fputs("],\n \"rows\": [", stdout);
}

static void json_row(const rs_table_printer *printer, const rs_table *table, const rs_value *values)
{
    fputs(printer->rows ? ",\n  {" : "\n  {", stdout);
    for (size_t index = 0; index < table->columns.count; index++) {
        fputs(index ? ", " : "", stdout);
        rs_json_text(table->columns.items[index].name);
        fputs(": ", stdout);
        print_exact(table->columns.items[index].type, values[index], &(notation){rs_json_text, "null", "[", ", ", "]"});
    }
    putchar('}');
}

/* A spreadsheet runs a cell that begins like a formula, unless an apostrophe stands first. */
static void csv_text(const char *text)
{
    bool quoted = strpbrk(text, ",\";") != NULL;
    fputs(quoted ? "\"" : "", stdout);
    fputs(*text && strchr("=+-@", *text) ? "'" : "", stdout);
    char *safe = rs_text_safe(text);
    for (const char *next = safe; *next; next++) {
        if (*next == '"')
            putchar('"');
        putchar(*next);
    }
    free(safe);
    fputs(quoted ? "\"" : "", stdout);
}

static void begin_csv(rs_table_printer *printer, const rs_table *table)
{
    for (size_t index = 0; index < table->columns.count; index++) {
        fputs(index ? "," : "", stdout);
        csv_text(table->columns.items[index].name);
    }
    putchar('\n');
}

static void csv_row(const rs_table_printer *printer, const rs_table *table, const rs_value *values)
{
    for (size_t index = 0; index < table->columns.count; index++) {
        fputs(index ? "," : "", stdout);
        print_exact(table->columns.items[index].type, values[index], &(notation){csv_text, "", "", " ", ""});
    }
    putchar('\n');
}

static void sddf_text(const char *text)
{
    rs_quote_sddf_array(stdout, text);
}

static void begin_sddf(rs_table_printer *printer, const rs_table *table)
{
    fputs("SDDFA\n#1:\n", stdout);
    rs_quote_sddf(stdout, table->name);
    fputs(" {\n", stdout);
    for (size_t index = 0; index < table->columns.count; index++) {
        const rs_column *column = &table->columns.items[index];
        if (*rs_column_unit(column->type))
            printf("  // \"unit\" \"%s\"\n", rs_column_unit(column->type));
        printf("  %s ", sddf_type(column->type));
        rs_quote_sddf(stdout, column->name);
        printf("%s;\n", rs_column_is_number(column->type) ? "" : "[]");
    }
    fputs("};;\n", stdout);
}

static void sddf_row(const rs_table_printer *printer, const rs_table *table, const rs_value *values)
{
    rs_quote_sddf(stdout, table->name);
    fputs(" { ", stdout);
    for (size_t index = 0; index < table->columns.count; index++) {
        fputs(index ? ", " : "", stdout);
        rs_column_type type = table->columns.items[index].type;
        /* An int has no nan. */
        const char *missing = strcmp(sddf_type(type), "int") == 0 ? "-1" : "nan";
        print_exact(type, values[index], &(notation){sddf_text, missing, "[%zu] { ", ", ", " }"});
    }
    fputs(" };;\n", stdout);
}

static void print_cell(const rs_table_printer *printer, const rs_table *table, size_t index, const char *text)
{
    size_t length = rs_text_length(text);
    int padding = length < printer->widths.items[index] ? (int)(printer->widths.items[index] - length) : 0;
    bool left = table->columns.items[index].type == RS_COLUMN_TEXT;
    printf("%*s", left ? 0 : padding, "");
    rs_text_print(stdout, text);
    if (index + 1 == table->columns.count)
        putchar('\n');
    else
        printf("%*s  ", left ? padding : 0, "");
}

static void begin_text(rs_table_printer *printer, const rs_table *table)
{
    for (size_t index = 0; index < table->columns.count; index++) {
        const rs_column *column = &table->columns.items[index];
        char *heading = rs_column_heading(column);
        /* Beside `gain`, `gain_s` cannot do without its ending. */
        for (const rs_column *other = table->columns.items; other < table->columns.items + table->columns.count;
             other++)
            if (other != column && strcmp(other->name, heading) == 0) {
                free(heading);
                heading = rs_text_new("%s", column->name);
                break;
            }
        size_t width = rs_text_length(heading);
        for (size_t row = 0; row < table->row_count; row++) {
            rs_value value = rs_table_row(table, row)[index];
            size_t length = column->type == RS_COLUMN_TEXT ? rs_text_length(value.text)
                                                           : rs_text_length(rs_label_value(column->type, value).text);
            width = RS_MAX(width, length);
        }
        RS_ARRAY_PUSH(printer->widths, RS_MIN(width, table->row_count <= FEW_ROWS ? 2 * WIDEST_COLUMN : WIDEST_COLUMN));
        print_cell(printer, table, index, heading);
        free(heading);
    }
}

static void text_row(const rs_table_printer *printer, const rs_table *table, const rs_value *values)
{
    for (size_t index = 0; index < table->columns.count; index++) {
        const rs_column *column = &table->columns.items[index];
        if (column->type == RS_COLUMN_TEXT)
            print_cell(printer, table, index, values[index].text);
        else
            print_cell(printer, table, index, rs_label_value(column->type, values[index]).text);
    }
}

static const style for_people = {NULL, begin_text, text_row, ""};
static const style for_programs[] = {
    {"json", begin_json, json_row, "]}\n"},
    {"csv", begin_csv, csv_row, ""},
    {"sddf", begin_sddf, sddf_row, ""},
};

bool rs_table_printer_init(rs_table_printer *printer, const rs_arguments *arguments, rs_error *error)
{
    *printer = (rs_table_printer){0};
    for (const style *other = for_programs; other < for_programs + RS_COUNT(for_programs); other++) {
        if (!rs_arguments_has(arguments, other->option))
            continue;
        if (printer->style)
            return rs_fail_usage(error, "choose one of --%s and --%s", printer->style->option, other->option);
        printer->style = other;
    }
    return true;
}

bool rs_table_print_rows(void *context, const rs_table *rows, rs_error *error)
{
    rs_table_printer *printer = context;
    const style *chosen = printer->style ? printer->style : &for_people;
    if (!printer->begun)
        chosen->begin(printer, rows);
    printer->begun = true;
    for (size_t row = 0; row < rows->row_count; row++, printer->rows++)
        chosen->row(printer, rows, rs_table_row(rows, row));
    return !ferror(stdout) || rs_fail_errno(error, "cannot write to standard output");
}

void rs_table_printer_release(rs_table_printer *printer)
{
    if (printer->begun && printer->style)
        fputs(printer->style->ending, stdout);
    RS_ARRAY_RELEASE(printer->widths);
}
