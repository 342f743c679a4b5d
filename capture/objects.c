#include "capture/objects.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#include "capture/settings.h"
#include "capture/symbols.h"

#define MPI_LIBRARIES "libmpi.so*;libmpi_*;libmpich*;libmpifort*;libmpicxx*;libfmpich*;librankscape-*"
#define MPI_COMPONENTS "mca_*;libmca_*;libopen-pal*;libopen-rte*"

typedef struct search {
    rs_object *object;
    uintptr_t address;
    char name[PATH_MAX];
    bool found;
} search;

static size_t padded(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void read_build(rs_object *object, const ElfW(Phdr) * segment)
{
    const char *at = (const char *)(object->bias + segment->p_vaddr); /* NOLINT(performance-no-int-to-ptr) */
    size_t alignment = RS_MAX(segment->p_align, sizeof(ElfW(Word)));
    for (size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(at + offset);
        size_t content = offset + padded(sizeof *note + note->n_namesz, alignment);
        offset = content + padded(note->n_descsz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_descsz <= sizeof object->build && offset <= segment->p_memsz)
            memcpy(object->build, at + content, object->build_size = note->n_descsz);
    }
}

static int visit(struct dl_phdr_info *info, size_t size, void *context)
{
    search *self = context;
    const ElfW(Phdr) *end = info->dlpi_phdr + info->dlpi_phnum;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < end; segment++)
        self->found |=
            segment->p_type == PT_LOAD && self->address - info->dlpi_addr - segment->p_vaddr < segment->p_memsz;
    if (!self->found)
        return 0;
    self->object->bias = info->dlpi_addr;
    snprintf(self->name, sizeof self->name, "%s", *info->dlpi_name ? info->dlpi_name : "/proc/self/exe");
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_NOTE)
            read_build(self->object, segment);
    return 1;
}

void rs_object_find(rs_object *object, uintptr_t address)
{
    search self = {object, address};
    dl_iterate_phdr(visit, &self);
    if (self.found && !realpath(self.name, object->path))
        memcpy(object->path, self.name, sizeof object->path);
}

/* "libfoo" and "foo" stand for libfoo.so.1 too. */
bool rs_object_is_skipped(const rs_object *object)
{
    const char *name = basename(object->path);
    char stem[NAME_MAX + 1];
    const char *ending = strstr(name, ".so");
    snprintf(stem, sizeof stem, "%.*s", ending ? (int)(ending - name) : NAME_MAX, name);
    char versionless[sizeof stem + sizeof ".so"];
    snprintf(versionless, sizeof versionless, "%s.so", stem);
    const char *forms[] = {object->path, name, versionless, stem, strncmp(stem, "lib", 3) == 0 ? stem + 3 : stem};
    for (size_t form = 0; ending && form < RS_COUNT(forms); form++)
        if (rs_list_matches(rs_wishes.skipped_libraries, forms[form]))
            return true;
    return rs_list_matches(MPI_LIBRARIES, name);
}

rs_owner rs_object_owner(uintptr_t address)
{
    /* Other tools define MPI_Init too, but hardly this name. */
    static rs_function cache;
    rs_object mpi = {0};
    rs_object object = {0};
    rs_object_find(&mpi, (uintptr_t)rs_symbol_next(&cache, "PMPI_Init"));
    rs_object_find(&object, address);
    const char *name = basename(object.path);
    if (rs_list_matches("librankscape-*", name))
        return RS_OWNER_TRACER;
    bool in_library = *object.path && strcmp(object.path, mpi.path) == 0;
    return in_library || rs_list_matches(MPI_COMPONENTS, name) ? RS_OWNER_MPI : RS_OWNER_PROGRAM;
}
