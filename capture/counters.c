#include "capture/counters.h"

#include <pthread.h>

#include "capture/plugins.h"
#include "capture/settings.h"

enum { NAME_BYTES = 256 };

struct rs_counters {
    int set;
    size_t count;
    rs_name *names[RS_MOST_COUNTERS];
};

static pthread_once_t once = PTHREAD_ONCE_INIT;
static const rs_counter_library *library;

static void load(void)
{
    library = rs_plugin_load("papi", RS_COUNTER_LIBRARY_SYMBOL);
    if (!library)
        rs_leave_note("papi",
                      "no counter was read, since PAPI is missing here or was when Rankscape was built. Install it "
                      "(libpapi-dev on Debian) and build Rankscape again");
}

static void add_all(rs_thread *thread, struct rs_counters *counters)
{
    const char *list = rs_wishes.counters;
    for (char text[NAME_BYTES]; rs_list_next(&list, text, sizeof text);) {
        rs_name *name = rs_name_of_text(thread, RS_LOG_COUNTER_NAME, text, sizeof text);
        const char *refusal = counters->count < RS_MOST_COUNTERS ? NULL : "there are too many";
        if (name && !refusal && !(refusal = library->add(counters->set, text)))
            counters->names[counters->count++] = name;
        if (refusal)
            rs_leave_note(
                text,
                "the counter %s was skipped: %s. papi_avail and papi_native_avail list those that this machine has",
                text, refusal);
    }
}

void rs_counters_start(rs_thread *thread)
{
    if (!*rs_wishes.counters)
        return;
    int program_errno = errno;
    pthread_once(&once, load);
    struct rs_counters *counters = library ? rs_thread_allocate(thread, sizeof *counters) : NULL;
    bool opened = counters && library->open(&counters->set);
    if (opened)
        add_all(thread, counters);
    if (opened && counters->count > 0 && library->start(counters->set)) {
        thread->counters = counters;
        for (size_t index = 0; index < counters->count; index++)
            rs_name_bind(thread, counters->names[index]);
    } else {
        if (counters && (!opened || counters->count > 0))
            rs_leave_note("papi",
                          "PAPI cannot count here. See /proc/sys/kernel/perf_event_paranoid, and papi_component_avail");
        if (opened)
            library->close(counters->set);
        free(counters);
    }
    errno = program_errno;
}

void rs_counters_sample(rs_thread *thread)
{
    const struct rs_counters *counters = thread->counters;
    long long values[RS_MOST_COUNTERS];
    int program_errno = errno;
    bool read = library->read(counters->set, values);
    errno = program_errno;
    for (size_t index = 0; read && index < counters->count; index++)
        RS_PEN_NUMBERS(rs_thread_pen(thread), RS_LOG_SAMPLE, counters->names[index]->number, (uint64_t)values[index]);
}

void rs_counters_release(rs_thread *thread)
{
    if (thread->counters)
        library->close(thread->counters->set);
    free(thread->counters);
}

void rs_counter_set(rs_thread *thread, rs_name *name, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    rs_name_bind(thread, name);
    RS_PEN_NUMBERS(rs_thread_pen(thread), RS_LOG_SAMPLE, name->number, __builtin_bswap64(bits));
}
