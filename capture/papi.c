/* librankscape-papi.so, which is loaded only for `record --counters`. */
#include <papi.h>
#include <pthread.h>

#include "capture/counters.h"

static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool ready;

static unsigned long thread_number(void)
{
    return (unsigned long)pthread_self();
}

static void prepare(void)
{
    ready = PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT && PAPI_thread_init(thread_number) == PAPI_OK;
}

static bool open_set(int *set)
{
    pthread_once(&once, prepare);
    *set = PAPI_NULL;
    return ready && PAPI_create_eventset(set) == PAPI_OK;
}

static const char *add(int set, const char *name)
{
    int result = PAPI_add_named_event(set, name);
    const char *reason = result == PAPI_OK ? NULL : PAPI_strerror(result);
    return result == PAPI_OK || reason ? reason : "PAPI refuses it";
}

static bool start(int set)
{
    return PAPI_start(set) == PAPI_OK;
}

static bool read_set(int set, long long *values)
{
    return PAPI_read(set, values) == PAPI_OK;
}

static void close_set(int set)
{
    PAPI_stop(set, (long long[RS_MOST_COUNTERS]){0});
    PAPI_cleanup_eventset(set);
    PAPI_destroy_eventset(&set);
}

RS_EXPORT extern const rs_counter_library rankscape_counters;

const rs_counter_library rankscape_counters = {open_set, add, start, read_set, close_set};
