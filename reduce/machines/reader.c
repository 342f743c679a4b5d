/* Reads and checks a machine file. docs/machines.md describes the format. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "reduce/machines/description.h"
#include "reduce/machines/figure.h"

static const char FOLDER[] = "machines";

enum { MOST_LINKS = 64, MOST_BUSES = 1 << 20 };

static const rs_option TOP_KEYS[] = {{"version"}, {0}};
static const rs_option MACHINE_KEYS[] = {
    {"title"}, {"nominal"},   {"model"},       {"placement"},   {"ranks-per-node"},
    {"seed"},  {"cpu-speed"}, {"collectives"}, {"other-calls"}, {0},
};
static const rs_option NETWORK_KEYS[] = {{"latency"}, {"overhead"}, {"bandwidth"}, {"eager-limit"}, {0}};
static const rs_option CONTENTION_KEYS[] = {{"links"}, {"buses"}, {0}};
static const rs_option ALGORITHM_KEYS[] = {
#define X(constant, name, algorithms) {name},
    RS_OPERATIONS(X)
#undef X
        {0},
};

const char *rs_network_name(size_t network)
{
    return network == RS_WITHIN ? "within" : "between";
}

static bool read_switch(const rs_stanza *section, const char *key, const char *off_and_on, bool *on, rs_error *error)
{
    unsigned index = *on;
    bool read = rs_stanza_word(section, key, off_and_on, &index, error);
    *on = index;
    return read;
}

static bool read_layout(rs_layout *layout, const rs_stanza *section, rs_error *error)
{
    uint64_t ranks = 0;
    if (!rs_stanza_count(section, "ranks-per-node", 1, UINT32_MAX, &ranks, error))
        return false;
    unsigned placement = ranks ? RS_PLACEMENT_BLOCK : RS_PLACEMENT_RECORDED;
    if (!rs_stanza_word(section, "placement", RS_PLACEMENT_WORDS, &placement, error))
        return false;
    layout->placement = placement;
    layout->ranks_a_node = (uint32_t)ranks;
    return rs_stanza_count(section, "seed", 0, UINT32_MAX, &layout->seed, error);
}

static bool read_machine(rs_machine_file *file, const rs_stanza *section, rs_error *error)
{
    unsigned model = file->model;
    if (!rs_stanza_check(section, MACHINE_KEYS, error) ||
        !rs_stanza_word(section, "model", RS_MODEL_WORDS, &model, error))
        return false;
    file->model = model;
    const rs_setting *title = rs_stanza_find(section, "title");
    if (title && *title->prose)
        file->title = title->prose;
    return read_layout(&file->layout, section, error) &&
           rs_stanza_number(section, "cpu-speed", 1e-6, 1e6, &file->speed, error) &&
           read_switch(section, "nominal", "no|yes", &file->nominal, error) &&
           read_switch(section, "collectives", "rooted|synchronise", &file->synchronises, error) &&
           read_switch(section, "other-calls", "recorded|free", &file->frees_calls, error);
}

/* Leaves the figure as it is when the key is absent. */
static bool read_figure(const rs_stanza *section, const char *key, rs_figure_kind kind, double *figure, rs_error *error)
{
    if (!rs_stanza_find(section, key))
        return true;
    const rs_setting *setting = rs_stanza_need(section, key, error);
    return setting && rs_figure_read(setting->value, kind, setting->place, figure, error);
}

static uint64_t whole_bytes(double bytes)
{
    return isinf(bytes) ? UINT64_MAX : (uint64_t)llround(bytes);
}

static bool read_network(rs_network *network, const rs_stanza *section, rs_error *error)
{
    double latency = 0;
    double overhead = 0;
    double bandwidth = 0;
    double eager = 32 * RS_KIB;
    if (!rs_stanza_check(section, NETWORK_KEYS, error) || !rs_stanza_need(section, "latency", error) ||
        !rs_stanza_need(section, "bandwidth", error) ||
        !read_figure(section, "latency", RS_FIGURE_TIME, &latency, error) ||
        !read_figure(section, "overhead", RS_FIGURE_TIME, &overhead, error) ||
        !read_figure(section, "bandwidth", RS_FIGURE_RATE, &bandwidth, error) ||
        !read_figure(section, "eager-limit", RS_FIGURE_SIZE, &eager, error))
        return false;
    network->figures = (rs_simple_figures){llround(latency), llround(overhead), bandwidth, whole_bytes(eager)};
    return true;
}

static bool read_limit(const rs_stanza *section, const char *key, uint64_t most, uint32_t *limit, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, key);
    uint64_t count = *limit;
    if (setting && strcmp(setting->value, "unlimited") == 0)
        count = 0;
    else if (!rs_stanza_count(section, key, 1, most, &count, error))
        return rs_fail(error, "%s. For no limit, write `unlimited`", error->message);
    *limit = (uint32_t)count;
    return true;
}

static bool read_contention(rs_machine_file *file, const rs_stanza *section, rs_error *error)
{
    return rs_stanza_check(section, CONTENTION_KEYS, error) &&
           read_limit(section, "links", MOST_LINKS, &file->links, error) &&
           read_limit(section, "buses", MOST_BUSES, &file->buses, error);
}

static bool read_algorithm(rs_algorithm *chosen, rs_operation operation, const rs_setting *setting, rs_error *error)
{
    rs_choice choice = {.nearest.typed = setting->value};
    for (*chosen = 0; *chosen < RS_ALGORITHM_COUNT; ++*chosen)
        if (rs_operation_allows(operation, *chosen) && rs_choice_offer(&choice, rs_algorithm_name(*chosen)))
            return true;
    return rs_fail_choice(error, setting->place, &choice, "%s has no algorithm '%s'", setting->key, setting->value);
}

static bool read_algorithms(rs_machine_file *file, const rs_stanza *section, rs_error *error)
{
    if (!rs_stanza_check(section, ALGORITHM_KEYS, error))
        return false;
    for (unsigned operation = 0; operation < RS_OPERATION_COUNT; operation++) {
        const rs_setting *setting = rs_stanza_find(section, rs_operation_name(operation));
        if (setting && !read_algorithm(&file->algorithms[operation], operation, setting, error))
            return false;
    }
    return true;
}

static bool read_times(const rs_setting *setting, size_t count, double *times, rs_error *error)
{
    const char *text = setting->value;
    size_t found = 0;
    for (; found < count && *text; found++) {
        if (!rs_figure_take(&text, RS_FIGURE_TIME, setting->place, &times[found], error))
            return false;
        text += strspn(text, ", \t");
    }
    if (found == count && !*text)
        return true;
    return rs_fail_at(error, setting->place, "this row needs %s",
                      count == 1
                          ? "one time, like `8 B = 2 us`"
                          : "four times (one way, send, exchange, overlapped), like `8 B = 2 us, 1 us, 3 us, 2 us`");
}

static bool read_row(rs_timing_table *table, const rs_setting *setting, size_t time_count, rs_error *error)
{
    double bytes;
    rs_timing_row row = {0};
    if (!rs_figure_read(setting->key, RS_FIGURE_SIZE, setting->place, &bytes, error) ||
        !read_times(setting, time_count, row.nanoseconds, error))
        return false;
    row.bytes = whole_bytes(bytes);
    if (isinf(bytes))
        return rs_fail_at(error, setting->place, "a row needs a size, like `8 B`");
    if (table->rows.count > 0 && row.bytes <= table->rows.items[table->rows.count - 1].bytes)
        return rs_fail_at(error, setting->place,
                          "'%s' is not above the size before it. List each size once, the "
                          "smallest first",
                          setting->key);
    RS_ARRAY_PUSH(table->rows, row);
    return true;
}

static bool read_table(rs_timing_table *table, const rs_stanza *section, bool collective, rs_error *error)
{
    const rs_setting *members = collective ? rs_stanza_need(section, "members", error) : NULL;
    uint64_t count = 0;
    if (collective && !(members && rs_stanza_count(section, "members", 2, UINT32_MAX, &count, error)))
        return false;
    table->members = (uint32_t)count;
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        if (setting != members && !read_row(table, setting, collective ? 1 : RS_TIMINGS, error))
            return false;
    }
    return table->rows.count > 0 ||
           rs_fail_at(error, section->place, "[%s] has no rows. Add some, or remove the heading", section->name);
}

static bool offer_table(rs_choice *choice, size_t network, const char *subject)
{
    rs_label name;
    snprintf(name.text, sizeof name.text, "%s %s", rs_network_name(network), subject);
    return rs_choice_offer(choice, name.text);
}

static bool read_section(rs_machine_file *file, const rs_stanza *section, rs_error *error)
{
    rs_choice choice = {.nearest.typed = section->name};
    if (rs_choice_offer(&choice, "machine"))
        return read_machine(file, section, error);
    for (size_t network = 0; network < RS_NETWORKS; network++)
        if (rs_choice_offer(&choice, rs_network_name(network)))
            return read_network(&file->described[network], section, error);
    if (rs_choice_offer(&choice, "contention"))
        return read_contention(file, section, error);
    if (rs_choice_offer(&choice, "algorithms"))
        return read_algorithms(file, section, error);
    for (size_t index = 0; index < RS_NETWORKS; index++) {
        rs_network *network = &file->described[index];
        if (offer_table(&choice, index, "messages"))
            return read_table(&network->messages, section, false, error);
        for (unsigned operation = 0; operation < RS_OPERATION_COUNT; operation++)
            if (offer_table(&choice, index, rs_operation_name(operation)))
                return read_table(&network->collectives[operation], section, true, error);
    }
    return rs_fail_choice(error, section->place, &choice, "a machine file has no section [%s]", section->name);
}

static bool is_described(const rs_network *network)
{
    return network->figures.bytes_a_second > 0;
}

static bool check_single(const rs_machine_file *file, const rs_stanza *section, rs_error *error)
{
    for (const rs_stanza *other = file->settings.sections.items + 1; other < section; other++)
        if (strcmp(other->name, section->name) == 0)
            return rs_fail_at(error, section->place, "[%s] is given already on line %u. Join the two", section->name,
                              other->place.line);
    return true;
}

static bool check_networks(rs_machine_file *file, rs_error *error)
{
    for (size_t index = 1; index < file->settings.sections.count; index++) {
        const rs_stanza *section = &file->settings.sections.items[index];
        for (size_t network = 0; network < RS_NETWORKS; network++) {
            const char *name = rs_network_name(network);
            if (strncmp(section->name, name, strlen(name)) == 0 && !is_described(&file->described[network]))
                return rs_fail_at(error, section->place, "[%s] needs a section [%s] with a latency and a bandwidth",
                                  section->name, name);
        }
    }
    for (size_t network = 0; network < RS_NETWORKS; network++)
        file->networks[network] = &file->described[is_described(&file->described[network]) ? network : !network];
    return is_described(file->networks[RS_WITHIN]) ||
           rs_fail_at(error, (rs_file_line){file->settings.file},
                      "it describes no network. Add a section [between] or [within] with a latency and a bandwidth");
}

bool rs_machine_file_serves(const rs_machine_file *file, rs_model model, rs_error *error)
{
    for (size_t index = 0; model == RS_MODEL_MEASURED && index < RS_NETWORKS; index++) {
        const rs_network *network = file->networks[index];
        if (network->messages.rows.count == 0)
            return rs_fail_at(error, (rs_file_line){file->settings.file},
                              "the model `measured` needs a table [%s messages], which this machine lacks. Make a file "
                              "with `rankscape calibrate`, or use the model `simple` or `contention`",
                              rs_network_name((size_t)(network - file->described)));
    }
    return true;
}

static bool read_file(rs_machine_file *file, rs_error *error)
{
    const rs_settings *settings = &file->settings;
    if (!rs_settings_version(settings, "machine file", RS_MACHINE_VERSION, NULL, error) ||
        !rs_stanza_check(&settings->sections.items[0], TOP_KEYS, error))
        return false;
    const char *slash = strrchr(settings->file, '/');
    file->title = slash ? slash + 1 : settings->file;
    for (size_t index = 1; index < settings->sections.count; index++) {
        const rs_stanza *section = &settings->sections.items[index];
        if (!check_single(file, section, error) || !read_section(file, section, error))
            return false;
    }
    return check_networks(file, error) && rs_machine_file_serves(file, file->model, error);
}

/* A bare word that names no file was meant to be a built-in machine. */
static bool check_name(const char *name, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    for (size_t index = 0; *rs_settings_built_in(FOLDER, index).text; index++)
        if (rs_choice_offer(&choice, rs_settings_built_in(FOLDER, index).text))
            return true;
    return strpbrk(name, "/.") || access(name, F_OK) == 0 ||
           rs_fail_choice(error, (rs_file_line){name}, &choice, "there is no such file, nor such a built-in machine");
}

rs_machine_file *rs_machine_file_open(const char *name, rs_error *error)
{
    rs_machine_file *file = RS_NEW(rs_machine_file, 1);
    *file = (rs_machine_file){.speed = 1, .layout.seed = 1, .links = 1};
    if (!check_name(name, error) || !rs_settings_open(&file->settings, FOLDER, name, error) || !read_file(file, error))
        rs_machine_file_destroy(&file);
    return file;
}

void rs_network_release(rs_network *network)
{
    RS_ARRAY_RELEASE(network->messages.rows);
    for (size_t operation = 0; operation < RS_OPERATION_COUNT; operation++)
        RS_ARRAY_RELEASE(network->collectives[operation].rows);
}

void rs_machine_file_destroy(rs_machine_file **file)
{
    if (!*file)
        return;
    for (size_t network = 0; network < RS_NETWORKS; network++)
        rs_network_release(&(*file)->described[network]);
    rs_settings_release(&(*file)->settings);
    free(*file);
    *file = NULL;
}
