#include "capture/symbols.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct object {
    unsigned skip;
    char name[PATH_MAX];
} object;

/* Only copies the name: dlopen must not be called under the loader's lock. */
static int name_object(struct dl_phdr_info *info, size_t size, void *context)
{
    object *wanted = context;
    if (wanted->skip-- > 0)
        return 0;
    snprintf(wanted->name, sizeof wanted->name, "%s", info->dlpi_name);
    return 1;
}

static bool is_ours(const void *address)
{
    static const char here;
    Dl_info ours;
    Dl_info theirs;
    return dladdr(&here, &ours) && dladdr(address, &theirs) && ours.dli_fbase == theirs.dli_fbase;
}

/* Python, for one, loads MPI with RTLD_LOCAL, where RTLD_NEXT does not look. Object 0 is the program itself. */
static void *find_in_private_objects(const char *name)
{
    for (unsigned index = 1;; index++) {
        object wanted = {.skip = index};
        if (!dl_iterate_phdr(name_object, &wanted))
            return NULL;
        void *library = dlopen(wanted.name, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        void *address = dlsym(library, name);
        dlclose(library);
        if (address && !is_ours(address))
            return address;
    }
}

static void *find(void *scope, const char *name)
{
    int program_errno = errno;
    void *address = dlsym(scope, name);
    if (!address) {
        address = find_in_private_objects(name);
        dlerror(); /* the program is not to find our failures there */
    }
    errno = program_errno;
    return address;
}

rs_function rs_symbol_find(const char *name)
{
    return (rs_function)find(RTLD_NEXT, name);
}

void *rs_symbol_object(const char *name)
{
    return find(RTLD_DEFAULT, name);
}
