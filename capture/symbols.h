/* Finds the functions that a preloaded library stands in front of. */
#pragma once

#define RS_EXPORT __attribute__((visibility("default")))

/* Cast it to its real type to call it. */
typedef void (*rs_function)(void);

/* The definition that the program would use without us, also in a library that it loaded privately, or null. */
rs_function rs_symbol_find(const char *name);

/* A variable, of which the program itself may hold the copy that counts; or null. */
void *rs_symbol_object(const char *name);

/* As rs_symbol_find, remembered in *cache. Any thread may call it. */
static inline rs_function rs_symbol_next(rs_function *cache, const char *name)
{
    rs_function function = __atomic_load_n(cache, __ATOMIC_RELAXED);
    if (__builtin_expect(!function, 0)) {
        function = rs_symbol_find(name);
        __atomic_store_n(cache, function, __ATOMIC_RELAXED);
    }
    return function;
}
