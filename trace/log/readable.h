/* The name that a programmer knows a symbol by. The capture library matches patterns against it, and a recording
 * stores it, so both have this one definition. */
#pragma once

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The C++ runtime is loaded only for a program that has such names, and so has the runtime too. */
static inline char *rs_symbol_demangled(const char *symbol)
{
    typedef char *demangler(const char *symbol, char *buffer, size_t *size, int *status);
    void *runtime = strncmp(symbol, "_Z", 2) == 0 ? dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NODELETE) : NULL;
    if (!runtime)
        return NULL;
    demangler *demangle = (demangler *)dlsym(runtime, "__cxa_demangle");
    int status;
    char *name = demangle ? demangle(symbol, NULL, NULL, &status) : NULL;
    dlclose(runtime);
    return name;
}

/* A Fortran module's procedure becomes "module::procedure". What a compiler adds after a dot is dropped. */
static inline void rs_symbol_readable(char *name, size_t size, const char *symbol)
{
    snprintf(name, size, "%.*s", (int)strcspn(symbol, ".@"), symbol);
    size_t length = strlen(name);
    char *demangled = rs_symbol_demangled(name);
    const char *module_end = strncmp(symbol, "__", 2) == 0 ? strstr(symbol + 2, "_MOD_") : NULL;
    if (demangled)
        snprintf(name, size, "%s", demangled);
    else if (module_end)
        snprintf(name, size, "%.*s::%.*s", (int)(module_end - symbol - 2), symbol + 2,
                 (int)strcspn(module_end + strlen("_MOD_"), ".@"), module_end + strlen("_MOD_"));
    else if (strcmp(name, "MAIN__") == 0)
        snprintf(name, size, "MAIN");
    else if (length > 1 && name[length - 1] == '_' && name[length - 2] != '_' && name[0] != '_')
        name[length - 1] = '\0';
    free(demangled);
}
