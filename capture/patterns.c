#include "capture/patterns.h"

#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/settings.h"
#include "trace/log/readable.h"

enum { NAME_BYTES = 4096 };

/* The functions of one file, by address. */
typedef struct table {
    struct table *next;
    uint64_t bias;
    ElfW(Sym) * symbols;
    size_t count;
    char *texts;
    size_t text_size;
} table;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static table *tables;

/* With a zero after it. It is read and not mapped, since a file that is rebuilt meanwhile would raise SIGBUS. */
static void *read_part(int descriptor, uint64_t offset, uint64_t size)
{
    struct stat status;
    char *bytes = fstat(descriptor, &status) == 0 && size <= (uint64_t)status.st_size ? calloc(1, size + 1) : NULL;
    if (bytes && pread(descriptor, bytes, size, (off_t)offset) == (ssize_t)size)
        return bytes;
    free(bytes);
    return NULL;
}

static int by_address(const void *one, const void *other)
{
    return RS_COMPARE(((const ElfW(Sym) *)one)->st_value, ((const ElfW(Sym) *)other)->st_value);
}

static void read_symbols(table *self, int descriptor, const ElfW(Shdr) * sections, size_t section_count)
{
    const ElfW(Shdr) *chosen = NULL;
    for (const ElfW(Shdr) *section = sections; section < sections + section_count; section++)
        if (section->sh_link < section_count &&
            (section->sh_type == SHT_SYMTAB || (section->sh_type == SHT_DYNSYM && !chosen)))
            chosen = section;
    if (!chosen)
        return;
    self->symbols = read_part(descriptor, chosen->sh_offset, chosen->sh_size);
    self->text_size = sections[chosen->sh_link].sh_size;
    self->texts = read_part(descriptor, sections[chosen->sh_link].sh_offset, self->text_size);
    for (size_t index = 0; self->symbols && self->texts && index < chosen->sh_size / sizeof(ElfW(Sym)); index++)
        if (ELF64_ST_TYPE(self->symbols[index].st_info) == STT_FUNC && self->symbols[index].st_name < self->text_size)
            self->symbols[self->count++] = self->symbols[index];
    if (self->count > 0)
        qsort(self->symbols, self->count, sizeof(ElfW(Sym)), by_address);
}

static void load(table *self, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    ElfW(Ehdr) *header = read_part(descriptor, 0, sizeof *header);
    ElfW(Shdr) *sections = header ? read_part(descriptor, header->e_shoff, header->e_shnum * sizeof *sections) : NULL;
    if (sections)
        read_symbols(self, descriptor, sections, header->e_shnum);
    free(sections);
    free(header);
    close(descriptor);
}

/* Empty if it has none. */
static const char *symbol_at(const rs_object *object, uint64_t offset)
{
    pthread_mutex_lock(&lock);
    table *found = tables;
    while (found && found->bias != object->bias)
        found = found->next;
    if (!found && (found = calloc(1, sizeof *found))) {
        *found = (table){tables, object->bias};
        load(found, object->path);
        tables = found;
    }
    pthread_mutex_unlock(&lock);
    if (!found || found->count == 0)
        return "";
    const ElfW(Sym) *symbol =
        bsearch(&(ElfW(Sym)){.st_value = offset}, found->symbols, found->count, sizeof *symbol, by_address);
    return symbol ? found->texts + symbol->st_name : "";
}

/* A C++ name matches with its parameters and without. */
static bool matches(const char *list, const char *name)
{
    char bare[NAME_BYTES];
    const char *parameters = strrchr(name, '(');
    snprintf(bare, sizeof bare, "%.*s", parameters ? (int)(parameters - name) : NAME_BYTES - 1, name);
    return rs_list_matches(list, name) || rs_list_matches(list, bare);
}

bool rs_patterns_keep(const rs_object *object, uint64_t offset)
{
    if (!*rs_wishes.include && !*rs_wishes.exclude)
        return true;
    char name[NAME_BYTES];
    rs_symbol_readable(name, sizeof name, symbol_at(object, offset));
    return (!*rs_wishes.include || matches(rs_wishes.include, name)) && !matches(rs_wishes.exclude, name);
}
