#include "app/listening/caption.h"

#include <math.h>
#include <stdarg.h>

#include "app/cli/json.h"
#include "base/text.h"

enum { TENTHS_A_MINUTE = 600, TRACE_TIME_WIDTH = 9 };

void rs_captions_add(rs_captions *captions, rs_caption caption, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(caption.text, sizeof caption.text, format, arguments);
    va_end(arguments);
    RS_ARRAY_PUSH(*captions, caption);
}

static void print_times(const rs_caption *caption)
{
    long tenths = lround(10 * caption->at_s);
    rs_label time = caption->time == RS_CAPTION_NO_TIME ? (rs_label){""} : rs_label_time(caption->time);
    int padding = RS_MAX(TRACE_TIME_WIDTH - (int)rs_text_length(time.text), 0);
    printf("%ld:%04.1f  %*s%s  ", tenths / TENTHS_A_MINUTE, (double)(tenths % TENTHS_A_MINUTE) / 10, padding, "",
           time.text);
}

void rs_caption_print(const rs_caption *caption, bool timed)
{
    if (timed)
        print_times(caption);
    rs_text_print(stdout, caption->text);
    putchar('\n');
}

static void print_object(const rs_caption *caption)
{
    printf("\n  {\"kind\": \"%s\", \"at_s\": %.3f, \"trace_s\": ", caption->kind, caption->at_s);
    rs_json_number(caption->time == RS_CAPTION_NO_TIME ? NAN : rs_seconds(caption->time));
    fputs(", \"ranks\": [", stdout);
    for (size_t index = 0; index < caption->rank_count; index++)
        printf("%s%u", index ? ", " : "", caption->ranks[index]);
    fputs("], \"text\": ", stdout);
    rs_json_text(caption->text);
    putchar('}');
}

void rs_captions_print_json(const rs_captions *captions, const char *map, double seconds)
{
    fputs("{\n \"map\": ", stdout);
    rs_json_text(map);
    printf(",\n \"duration_s\": %.3f,\n \"captions\": [", seconds);
    for (size_t index = 0; index < captions->count; index++) {
        fputs(index ? "," : "", stdout);
        print_object(&captions->items[index]);
    }
    fputs("]\n}\n", stdout);
}
