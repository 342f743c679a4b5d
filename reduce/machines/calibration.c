#include "reduce/machines/calibration.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* From this size on, a message's time tells of the bandwidth rather than of the latency. */
static const uint64_t LEAST_BULK_BYTES = 64 * RS_KIB;

/* Each steps over what it finds, and the blanks behind. */
static bool take_word(const char **text, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0 || (*text)[length] != ' ')
        return false;
    *text += length + 1;
    return true;
}

static bool take_number(const char **text, uint64_t *number)
{
    enum { MOST_DIGITS = 12 };
    size_t digits = strspn(*text, "0123456789");
    *number = strtoull(*text, NULL, 10);
    *text += digits + strspn(*text + digits, " \r\n");
    return digits > 0 && digits <= MOST_DIGITS;
}

static bool take_name(const char **text, size_t *network)
{
    *network = take_word(text, rs_network_name(RS_WITHIN)) ? RS_WITHIN : RS_BETWEEN;
    return *network == RS_WITHIN || take_word(text, rs_network_name(RS_BETWEEN));
}

static bool take_network(rs_calibration *calibration, const char *text)
{
    size_t index;
    uint64_t members;
    if (!take_name(&text, &index) || !take_number(&text, &members) || members < 2 || members > UINT32_MAX)
        return false;
    calibration->members[index] = (uint32_t)members;
    return take_number(&text, &calibration->networks[index].figures.eager_bytes);
}

static bool take_times(rs_timing_table *table, const char *text, size_t count)
{
    rs_timing_row row = {0};
    if (!take_number(&text, &row.bytes) ||
        (table->rows.count > 0 && row.bytes <= table->rows.items[table->rows.count - 1].bytes))
        return false;
    for (size_t index = 0; index < count; index++) {
        uint64_t nanoseconds;
        if (!take_number(&text, &nanoseconds))
            return false;
        row.nanoseconds[index] = (double)nanoseconds;
    }
    RS_ARRAY_PUSH(table->rows, row);
    return !*text;
}

static bool take_row(rs_calibration *calibration, const char *text)
{
    size_t index;
    if (!take_name(&text, &index))
        return false;
    rs_network *network = &calibration->networks[index];
    if (take_word(&text, "messages"))
        return take_times(&network->messages, text, RS_TIMINGS);
    for (unsigned operation = 0; operation < RS_OPERATION_COUNT; operation++)
        if (take_word(&text, rs_operation_name(operation)))
            return take_times(&network->collectives[operation], text, 1);
    return false;
}

static bool take_line(rs_calibration *calibration, const char *line)
{
    uint64_t number;
    if (take_word(&line, "network"))
        return take_network(calibration, line);
    if (take_word(&line, "row"))
        return take_row(calibration, line);
    bool ends = take_word(&line, "end");
    if (!(ends || take_word(&line, "running")) || !take_number(&line, &number))
        return false;
    if (ends)
        calibration->rank_count = (uint32_t)number;
    else if (number < 100)
        calibration->idle_percent = RS_MAX(calibration->idle_percent, 100 - (unsigned)number);
    return true;
}

void rs_calibration_take(rs_calibration *calibration, const char *line)
{
    if (!take_line(calibration, line))
        calibration->garbled = true;
}

/* In the simple model the shortest message takes two overheads and the latency. */
static bool fit(rs_network *network)
{
    const rs_timing_table *table = &network->messages;
    if (table->rows.count == 0)
        return false;
    const double *shortest = table->rows.items[0].nanoseconds;
    double overhead = RS_MIN(shortest[RS_TIMING_SEND], shortest[RS_TIMING_ONE_WAY] / 2);
    double bytes = 0;
    double nanoseconds = 0;
    for (const rs_timing_row *row = table->rows.items; row < table->rows.items + table->rows.count; row++) {
        if (row->bytes >= LEAST_BULK_BYTES) {
            bytes += (double)row->bytes;
            nanoseconds += RS_MAX(row->nanoseconds[RS_TIMING_ONE_WAY] - shortest[RS_TIMING_ONE_WAY], 1);
        }
    }
    if (nanoseconds == 0)
        return false;
    network->figures.overhead = (rs_time)overhead;
    network->figures.latency = (rs_time)shortest[RS_TIMING_ONE_WAY] - 2 * network->figures.overhead;
    network->figures.bytes_a_second = bytes / nanoseconds * (double)RS_SECOND;
    return true;
}

bool rs_calibration_finish(rs_calibration *calibration)
{
    for (size_t index = 0; index < RS_NETWORKS; index++)
        if (calibration->members[index] && !fit(&calibration->networks[index]))
            return false;
    return !calibration->garbled && (calibration->members[RS_WITHIN] || calibration->members[RS_BETWEEN]);
}

static rs_label label_size(uint64_t bytes)
{
    rs_label label;
    if (bytes > 0 && bytes % RS_MIB == 0)
        snprintf(label.text, sizeof label.text, "%" PRIu64 " MiB", bytes / RS_MIB);
    else if (bytes > 0 && bytes % RS_KIB == 0)
        snprintf(label.text, sizeof label.text, "%" PRIu64 " KiB", bytes / RS_KIB);
    else
        snprintf(label.text, sizeof label.text, "%" PRIu64 " B", bytes);
    return label;
}

static rs_label label_time(double nanoseconds)
{
    rs_label label;
    rs_time time = llround(nanoseconds);
    snprintf(label.text, sizeof label.text, "%" PRId64 ".%03" PRId64 " us", time / RS_MICROSECOND,
             time % RS_MICROSECOND);
    return label;
}

static void print_rows(FILE *stream, const rs_timing_table *table, size_t count)
{
    for (const rs_timing_row *row = table->rows.items; row < table->rows.items + table->rows.count; row++) {
        fprintf(stream, "%-8s =", label_size(row->bytes).text);
        for (size_t index = 0; index < count; index++)
            fprintf(stream, " %12s%s", label_time(row->nanoseconds[index]).text, index + 1 < count ? "," : "\n");
    }
}

static void print_network(FILE *stream, const rs_network *network, const char *name, uint32_t members)
{
    const rs_simple_figures *figures = &network->figures;
    fprintf(stream, "\n[%s]\nlatency = %s\noverhead = %s\nbandwidth = %.0f kB/s\neager-limit = %s\n", name,
            label_time((double)figures->latency).text, label_time((double)figures->overhead).text,
            ceil(figures->bytes_a_second / 1e3), label_size(figures->eager_bytes).text);
    fprintf(stream, "\n[%s messages]\n; %21s %13s %13s %13s\n", name, "one way", "send", "exchange", "overlapped");
    print_rows(stream, &network->messages, RS_TIMINGS);
    for (unsigned operation = 0; operation < RS_OPERATION_COUNT; operation++) {
        if (network->collectives[operation].rows.count == 0)
            continue;
        fprintf(stream, "\n[%s %s]\nmembers = %u\n", name, rs_operation_name(operation), members);
        print_rows(stream, &network->collectives[operation], 1);
    }
}

void rs_calibration_print(const rs_calibration *calibration, const char *title, const char *launch, FILE *stream)
{
    fputs("; Measured by `rankscape calibrate -- ", stream);
    rs_text_print(stream, launch);
    fprintf(stream, "`.\nversion = %d\n\n[machine]\n", RS_MACHINE_VERSION);
    if (title) {
        fputs("title = ", stream);
        rs_text_print(stream, title);
        fputs("\n", stream);
    }
    fputs("model = measured\nplacement = recorded\n", stream);
    for (size_t index = 0; index < RS_NETWORKS; index++)
        if (calibration->members[index])
            print_network(stream, &calibration->networks[index], rs_network_name(index), calibration->members[index]);
    fputs("\n; These two are assumed, not measured.\n[contention]\nlinks = 1\nbuses = unlimited\n", stream);
}

void rs_calibration_release(rs_calibration *calibration)
{
    for (size_t index = 0; index < RS_NETWORKS; index++)
        rs_network_release(&calibration->networks[index]);
    *calibration = (rs_calibration){0};
}
