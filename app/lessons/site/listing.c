#include "app/lessons/site/listing.h"

#include <string.h>

#include "app/report/html.h"
#include "base/memory.h"

/* Comparing takes a number for each pair of lines. */
enum { MOST_COMPARED_PAIRS = 4 * 1000 * 1000, TAB_WIDTH = 4 };

typedef RS_ARRAY(const char *) line_list;

static const char *shown_line(const unsigned char *bytes, size_t length, rs_arena *texts)
{
    char *line = RS_ARENA_NEW(texts, char, (TAB_WIDTH * length) + 1);
    size_t column = 0;
    for (size_t index = 0; index < length; index++) {
        size_t width = bytes[index] == '\t' ? TAB_WIDTH - column % TAB_WIDTH : bytes[index] != '\r';
        memset(line + column, bytes[index] == '\t' ? ' ' : bytes[index], width);
        column += width;
    }
    return line;
}

static line_list lines_of(const rs_mapping *source, rs_arena *texts)
{
    line_list lines = {0};
    for (size_t start = 0; source && start < source->size;) {
        const unsigned char *end = memchr(source->bytes + start, '\n', source->size - start);
        size_t length = end ? (size_t)(end - source->bytes) - start : source->size - start;
        RS_ARRAY_PUSH(lines, shown_line(source->bytes + start, length, texts));
        start += length + 1;
    }
    return lines;
}

/* For each pair of places, how many lines the two rests have in common at most. */
static uint32_t *count_common(const line_list *before, const line_list *after)
{
    size_t stride = after->count + 1;
    uint32_t *common = RS_NEW(uint32_t, (before->count + 1) * stride);
    for (size_t then = before->count; then-- > 0;)
        for (size_t now = after->count; now-- > 0;) {
            uint32_t *here = &common[then * stride + now];
            bool same = strcmp(before->items[then], after->items[now]) == 0;
            *here = same ? here[stride + 1] + 1 : RS_MAX(here[stride], here[1]);
        }
    return common;
}

static void write_changes(FILE *page, const line_list *before, const line_list *after)
{
    uint32_t *common = count_common(before, after);
    size_t stride = after->count + 1;
    for (size_t then = 0, now = 0; then < before->count || now < after->count;) {
        const uint32_t *here = &common[then * stride + now];
        if (then < before->count && now < after->count && strcmp(before->items[then], after->items[now]) == 0) {
            rs_html_element(page, "span", after->items[now++]);
            then++;
        } else if (now == after->count || (then < before->count && here[stride] >= here[1])) {
            rs_html_element(page, "del", before->items[then++]);
        } else {
            rs_html_element(page, "ins", after->items[now++]);
        }
    }
    free(common);
}

/* A link to a file beside the page would open it, where the page comes from a disk. */
void rs_listing_write(FILE *page, const char *name, const rs_mapping *source, const rs_mapping *original)
{
    fputs("<figure class=listing><figcaption>", page);
    rs_html_element(page, "code", name);
    fputs("<a download=\"", page);
    rs_html_text(page, name);
    fputs("\" href=\"", page);
    rs_html_data(page, "application/octet-stream", source->bytes, source->size);
    fputs("\">Download</a></figcaption><pre tabindex=0><code>", page);
    rs_arena texts = {0};
    line_list before = lines_of(original, &texts);
    line_list after = lines_of(source, &texts);
    if (original && before.count <= MOST_COMPARED_PAIRS / (after.count + 1))
        write_changes(page, &before, &after);
    else
        for (size_t index = 0; index < after.count; index++)
            rs_html_element(page, "span", after.items[index]);
    fputs("</code></pre></figure>\n", page);
    RS_ARRAY_RELEASE(before);
    RS_ARRAY_RELEASE(after);
    rs_arena_release(&texts);
}
