#include "capture/plugins.h"

#include <dlfcn.h>
#include <stdio.h>

#include "capture/host.h"
#include "capture/settings.h"

/* Each is told by a symbol that its mpi.h names, and so that every library of its binary interface exports. */
static const struct {
    const char *name;
    const char *title;
    const char *mark;
} flavours[] = {
    {"mpich", "MPICH", "MPIR_Dup_fn"},
    {"openmpi", "Open MPI", "ompi_mpi_comm_world"},
};

const void *rs_plugin_load(const char *name, const char *symbol)
{
    char file[NAME_MAX];
    char path[PATH_MAX];
    snprintf(file, sizeof file, "librankscape-%s.so", name);
    void *library = dlopen(rs_host_companion(file, path, sizeof path), RTLD_NOW | RTLD_LOCAL);
    const void *exported = library ? dlsym(library, symbol) : NULL;
    dlerror(); /* the program is not to find our failures there */
    return exported;
}

const rs_flavour *rs_plugin_flavour(void)
{
    for (size_t index = 0; index < RS_COUNT(flavours); index++) {
        if (!rs_symbol_object(flavours[index].mark))
            continue;
        const char *title = flavours[index].title;
        const rs_flavour *flavour = rs_plugin_load(flavours[index].name, RS_FLAVOUR_SYMBOL);
        if (!flavour)
            rs_leave_note("mpi",
                          "the program uses %s, and this Rankscape was built without it. Build Rankscape again with "
                          "-Dmpicc set to that MPI's compiler wrapper",
                          title);
        else if (!flavour->bind((rs_symbol_finder){rs_symbol_find, rs_symbol_object}))
            rs_leave_note("mpi",
                          "the program uses %s, in a version that lacks functions of MPI 3.1, which recording needs. "
                          "Use a later one",
                          title);
        else
            return flavour;
        return NULL;
    }
    rs_leave_note("mpi", "the program's MPI library has the binary interface of neither MPICH nor Open MPI. Build the "
                         "program with one of them");
    return NULL;
}
