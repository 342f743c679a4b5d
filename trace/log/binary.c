#include "trace/log/binary.h"

#if RS_HAVE_LIBDW

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <sys/stat.h>

#include "trace/log/readable.h"

enum { NAME_BYTES = 4096 };

struct rs_binary {
    Dwfl *session;
    Dwfl_Module *module;
};

rs_binary *rs_binary_open(const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                             .find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    rs_binary *binary = RS_NEW(rs_binary, 1);
    binary->session = dwfl_begin(&callbacks);
    binary->module = binary->session ? dwfl_report_elf(binary->session, path, path, -1, 0, true) : NULL;
    if (!binary->module || dwfl_report_end(binary->session, NULL, NULL) != 0)
        rs_binary_destroy(&binary);
    return binary;
}

void rs_binary_destroy(rs_binary **binary)
{
    if (*binary)
        dwfl_end((*binary)->session);
    free(*binary);
    *binary = NULL;
}

bool rs_binary_has_build(const rs_binary *binary, const unsigned char *build, size_t size)
{
    const unsigned char *own;
    GElf_Addr address;
    return binary && (size == 0 || (dwfl_module_build_id(binary->module, &own, &address) == (int)size &&
                                    memcmp(own, build, size) == 0));
}

/* Clang leaves out the table that leads from an address to its unit. */
static Dwarf_Die *unit_at(const rs_binary *binary, uint64_t address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(binary->module, address, bias);
    if (unit && dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(binary->module, unit, bias));)
        if (dwarf_haspc(unit, address - *bias) > 0)
            break;
    return unit;
}

static const char *symbol_of(Dwarf_Die *function)
{
    Dwarf_Attribute attribute;
    const char *linked = dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    return linked ? linked : dwarf_formstring(dwarf_attr_integrate(function, DW_AT_name, &attribute));
}

/* Null unless the address is in inlined code. */
static const char *inlined_symbol(Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Die *scopes = NULL;
    int count = dwarf_getscopes(unit, address, &scopes);
    const char *symbol = NULL;
    for (int index = 0; index < count && !symbol; index++)
        if (dwarf_tag(&scopes[index]) == DW_TAG_inlined_subroutine)
            symbol = symbol_of(&scopes[index]);
    free(scopes);
    return symbol;
}

static void find_line(Dwarf_Die *unit, Dwarf_Addr address, rs_arena *texts, rs_code_place *place)
{
    Dwarf_Line *line = dwarf_getsrc_die(unit, address);
    const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
    int number = 0;
    if (!file || dwarf_lineno(line, &number) != 0 || number <= 0)
        return;
    Dwarf_Attribute attribute;
    const char *folder = *file == '/' ? NULL : dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    place->file = rs_arena_format(texts, "%s%s%s", folder ? folder : "", folder ? "/" : "", file);
    place->first_line = (uint32_t)number;
}

rs_code_place rs_binary_find(rs_binary *binary, uint64_t address, bool inlined, rs_arena *texts)
{
    rs_code_place place = {0};
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_at(binary, address, &bias);
    if (unit)
        find_line(unit, address - bias, texts, &place);
    const char *symbol = unit && inlined ? inlined_symbol(unit, address - bias) : NULL;
    if (!symbol) {
        /* In a stripped file the nearest symbol is another function's. */
        GElf_Off offset;
        GElf_Sym nearest;
        symbol = dwfl_module_addrinfo(binary->module, address, &offset, &nearest, NULL, NULL, NULL);
        symbol = symbol && offset < nearest.st_size ? symbol : NULL;
    }
    if (symbol) {
        char name[NAME_BYTES];
        rs_symbol_readable(name, sizeof name, symbol);
        place.function = rs_arena_format(texts, "%s", name);
    }
    return place;
}

#else

rs_binary *rs_binary_open(const char *path)
{
    return NULL;
}

void rs_binary_destroy(rs_binary **binary)
{
}

bool rs_binary_has_build(const rs_binary *binary, const unsigned char *build, size_t size)
{
    return false;
}

rs_code_place rs_binary_find(rs_binary *binary, uint64_t address, bool inlined, rs_arena *texts)
{
    return (rs_code_place){0};
}

#endif
