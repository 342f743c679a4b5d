#include "app/report/page_tables.h"

#include <inttypes.h>
#include <string.h>

#include "app/report/html.h"

enum { MOST_ROWS = 8, MOST_COLUMNS = 4 };

typedef struct heading {
    const char *column;
    const char *title;
} heading;

/* Rows are ranked by the sum of their times, and have a bar for it. */
static const struct listing {
    const char *title;
    const char *meaning;
    const char *module;
    const char *option;
    uint32_t rows_asked; /* the module's own order may be another */
    const char *bar;
    const char *if_empty;
    heading headings[MOST_COLUMNS];
} listings[] = {
    {"Who caused the waiting",
     "Each wait is charged to the code that it began in, also when it was passed on through other ranks.",
     "causes",
     "",
     MOST_ROWS,
     "hot",
     "Nobody waits.",
     {{"rank", "Rank"}, {"region", "Region"}, {"caused_s", "Caused"}}},
    {"The critical path",
     "The chain of work that sets the runtime. Only time that is saved here shortens the run.",
     "critical-path",
     "",
     MOST_ROWS,
     "calm",
     "Nothing happens in this part of the run.",
     {{"rank", "Rank"}, {"region", "Region"}, {"time_s", "On the path"}}},
    {"Where ranks wait",
     "The calls in which ranks stood still until the other side was ready, summed over the ranks.",
     "waits",
     "by=region\n",
     UINT32_MAX,
     "hot",
     "Nobody waits.",
     {{"region", "Call"},
      {"late_sender_s", "Late sender"},
      {"late_receiver_s", "Late receiver"},
      {"collective_s", "Collective"}}},
    {"Profile",
     "The regions with the most time of their own, without what they call, summed over the ranks.",
     "profile",
     "",
     MOST_ROWS,
     "calm",
     "No calls in this part of the run.",
     {{"region", "Region"}, {"calls", "Calls"}, {"exclusive_s", "Own time"}}},
};

typedef struct ranked_row {
    size_t row;
    double seconds;
} ranked_row;

typedef RS_ARRAY(ranked_row) ranking;

static size_t count_headings(const struct listing *listing)
{
    size_t count = 0;
    while (count < MOST_COLUMNS && listing->headings[count].column)
        count++;
    return count;
}

static rs_column_type type_of(const rs_table *table, const char *name)
{
    const rs_column *column = table->columns.items;
    while (strcmp(column->name, name) != 0)
        column++;
    return column->type;
}

static int longest_first(const void *one, const void *other)
{
    const ranked_row *first = one;
    const ranked_row *second = other;
    return first->seconds != second->seconds ? RS_COMPARE(second->seconds, first->seconds)
                                             : RS_COMPARE(first->row, second->row);
}

static ranking rank_rows(const struct listing *listing, const rs_table *table)
{
    ranking rows = {0};
    for (size_t row = 0; row < table->row_count; row++) {
        double seconds = 0;
        for (size_t index = 0; index < count_headings(listing); index++)
            if (type_of(table, listing->headings[index].column) == RS_COLUMN_TIME)
                seconds += rs_table_get(table, row, listing->headings[index].column).number;
        if (seconds > 0)
            RS_ARRAY_PUSH(rows, (ranked_row){row, seconds});
    }
    RS_ARRAY_SORT(rows, longest_first);
    return rows;
}

static void write_cell(FILE *page, rs_column_type type, rs_value value)
{
    if (type == RS_COLUMN_TEXT)
        rs_html_element(page, "td class=name", value.text);
    else if (type == RS_COLUMN_TIME)
        rs_html_element(page, "td", value.number > 0 ? rs_label_seconds(value.number).text : "–");
    else if (type == RS_COLUMN_COUNT)
        rs_html_element(page, "td", rs_label_count((uint64_t)value.integer).text);
    else
        fprintf(page, "<td class=rank>%" PRId64 "</td>", value.integer);
}

static void write_rows(FILE *page, const struct listing *listing, const rs_table *table, const ranking *rows)
{
    const heading *headings = listing->headings;
    size_t count = count_headings(listing);
    fputs("<table><thead><tr>", page);
    for (size_t index = 0; index < count; index++) {
        rs_column_type type = type_of(table, headings[index].column);
        const char *opening = type == RS_COLUMN_ID ? "th class=rank" : "th";
        rs_html_element(page, type == RS_COLUMN_TEXT ? "th class=name" : opening, headings[index].title);
    }
    fputs("<th class=share></th></tr></thead><tbody>\n", page);
    for (const ranked_row *ranked = rows->items; ranked < rows->items + RS_MIN(rows->count, MOST_ROWS); ranked++) {
        fputs("<tr>", page);
        for (size_t index = 0; index < count; index++)
            write_cell(page, type_of(table, headings[index].column),
                       rs_table_get(table, ranked->row, headings[index].column));
        fputs("<td class=share>", page);
        rs_html_bar(page, listing->bar, ranked->seconds / rows->items[0].seconds);
        fputs("</td></tr>\n", page);
    }
    fputs("</tbody></table>\n", page);
}

bool rs_page_write_tables(FILE *page, const rs_study *study, rs_error *error)
{
    fputs("<div class=listings>\n", page);
    for (const struct listing *listing = listings; listing < listings + RS_COUNT(listings); listing++) {
        rs_answer *answer = rs_report_ask(study, listing->module, listing->option, listing->rows_asked, error);
        if (!answer)
            return false;
        ranking rows = rank_rows(listing, &answer->table);
        fputs("<section>", page);
        rs_html_element(page, "h2", listing->title);
        rs_html_element(page, "p class=faint", listing->meaning);
        if (rows.count > 0)
            write_rows(page, listing, &answer->table, &rows);
        else
            rs_html_element(page, "p", listing->if_empty);
        fputs("</section>\n", page);
        RS_ARRAY_RELEASE(rows);
        rs_answer_destroy(&answer);
    }
    fputs("</div>\n", page);
    return true;
}
