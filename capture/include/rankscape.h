/* Names the parts of your program in a Rankscape recording. For C and C++.
 *
 *     rankscape_begin("solve");
 *     ...
 *     rankscape_count("residual", residual);
 *     rankscape_end("solve");
 *
 * There is no library to link, but for -ldl with a glibc before 2.34. Unless the program runs under `rankscape record`,
 * a call only tests a pointer. With RANKSCAPE_OFF defined it is compiled away. Any thread may call at any time, and
 * the names are copied. */
#ifndef RANKSCAPE_H
#define RANKSCAPE_H

#include <stddef.h>

#ifndef RANKSCAPE_OFF
#include <dlfcn.h>
#include <string.h>
#endif

/* Names that end in an underscore are not for programs. */
#define RANKSCAPE_FUNCTION_ static __inline__ __attribute__((no_instrument_function))
enum { RANKSCAPE_BEGIN_ = 1, RANKSCAPE_END_ = 2, RANKSCAPE_MARK_ = 3, RANKSCAPE_COUNT_ = 4 };

#ifdef RANKSCAPE_OFF
#define rankscape_event_(kind, name, value) ((void)(name), (void)(value))
#else
RANKSCAPE_FUNCTION_ void rankscape_event_(int kind, const char *name, double value)
{
    static char absent;
    static void *known;
    void (*event)(int, const char *, size_t, double);
    void *found = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (__builtin_expect(found == &absent, 1))
        return;
    if (!found) {
        /* The null handle is RTLD_DEFAULT, which has a name only with _GNU_SOURCE. */
        found = dlsym(NULL, "rankscape_event_v1");
        __atomic_store_n(&known, found ? found : &absent, __ATOMIC_RELAXED);
    }
    if (!found) {
        dlerror();
        return;
    }
    memcpy(&event, &found, sizeof event);
    event(kind, name, (size_t)-1, value);
}
#endif

/* A region lasts until the thread ends one of the same name. Regions may nest. */
RANKSCAPE_FUNCTION_ void rankscape_begin(const char *name)
{
    rankscape_event_(RANKSCAPE_BEGIN_, name, 0);
}

RANKSCAPE_FUNCTION_ void rankscape_end(const char *name)
{
    rankscape_event_(RANKSCAPE_END_, name, 0);
}

/* Names this instant, in up to 95 bytes. */
RANKSCAPE_FUNCTION_ void rankscape_mark(const char *name)
{
    rankscape_event_(RANKSCAPE_MARK_, name, 0);
}

/* A counter has this value until the thread gives it another. */
RANKSCAPE_FUNCTION_ void rankscape_count(const char *name, double value)
{
    rankscape_event_(RANKSCAPE_COUNT_, name, value);
}

#endif
