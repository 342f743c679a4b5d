#include "trace/formats/chrome/collectives.h"

#include "trace/mpi/functions.h"

/* From a kernel's name, PyTorch's word for the operation, or ours for its kind. */
static rs_collective_kind kind_named(const char *name)
{
    static const struct {
        const char *word;
        rs_collective_kind kind;
    } words[] = {
        {"barrier", RS_COLLECTIVE_BARRIER},           {"allreduce", RS_COLLECTIVE_ALL_TO_ALL},
        {"all_reduce", RS_COLLECTIVE_ALL_TO_ALL},     {"allgather", RS_COLLECTIVE_ALL_TO_ALL},
        {"all_gather", RS_COLLECTIVE_ALL_TO_ALL},     {"reducescatter", RS_COLLECTIVE_ALL_TO_ALL},
        {"reduce_scatter", RS_COLLECTIVE_ALL_TO_ALL}, {"alltoall", RS_COLLECTIVE_ALL_TO_ALL},
        {"all_to_all", RS_COLLECTIVE_ALL_TO_ALL},     {"broadcast", RS_COLLECTIVE_ONE_TO_ALL},
        {"reduce", RS_COLLECTIVE_ALL_TO_ONE},         {"setup", RS_COLLECTIVE_SETUP},
    };
    for (rs_collective_kind kind = 0; (int)kind < RS_COLLECTIVE_KINDS; kind++)
        if (rs_collective_kind_name(kind) && strcmp(name, rs_collective_kind_name(kind)) == 0)
            return kind;
    for (size_t index = 0; index < RS_COUNT(words); index++)
        if (strcasestr(name, words[index].word))
            return words[index].kind;
    return RS_COLLECTIVE_NONE;
}

static int64_t bytes_of(const rs_chrome_event *event)
{
    static const struct {
        const char *type;
        int64_t size;
    } types[] = {{"Float8", 1}, {"BFloat16", 2}, {"Half", 2}, {"Short", 2}, {"Float", 4},
                 {"Int", 4},    {"Double", 8},   {"Long", 8}, {"", 1}};
    int64_t number = 0;
    if (rs_scan_integer(&(const char *){rs_chrome_get(event, RS_CHROME_BYTES)}, &number))
        return number;
    rs_scan_integer(&(const char *){rs_chrome_get(event, RS_CHROME_ELEMENTS)}, &number);
    size_t index = 0;
    while (strncmp(rs_chrome_get(event, RS_CHROME_ELEMENT_TYPE), types[index].type, strlen(types[index].type)) != 0)
        index++;
    return __builtin_mul_overflow(number, types[index].size, &number) ? 0 : number;
}

void rs_chrome_take_collective(rs_import *import, const rs_chrome_event *event, uint32_t lane, rs_time time,
                               uint32_t region)
{
    const rs_region_definition *defined = &import->definitions->regions.items[region];
    const char *stated = rs_chrome_get(event, RS_CHROME_COLLECTIVE);
    if (defined->activity != RS_ACTIVITY_MPI || (!*stated && !rs_is_nccl_kernel(defined->name)))
        return;
    rs_collective_kind kind = kind_named(*stated ? stated : defined->name);
    if (kind == RS_COLLECTIVE_NONE)
        return;
    const char *group = rs_chrome_get(event, RS_CHROME_GROUP);
    const char *members = rs_chrome_get(event, RS_CHROME_MEMBERS);
    const char *root = rs_chrome_get(event, RS_CHROME_ROOT);
    uint32_t *lacks = &import->definitions->facts.lacks;
    /* Without its group, it meets the kernels of its name on all ranks. */
    uint64_t communicator = *group || *members ? rs_hash_text(rs_hash_text(0, group), members) : region;
    *lacks |= *group || *members ? 0U : RS_LACKS_MEMBERS;
    *lacks |= !*root && (kind == RS_COLLECTIVE_ONE_TO_ALL || kind == RS_COLLECTIVE_ALL_TO_ONE) ? RS_LACKS_ROOTS : 0U;
    const rs_mpi_function *function = import->functions.items[region];
    rs_import_collective(import, lane, time, RS_AT_OPENING, kind,
                         (rs_transfer){!*root                           ? RS_NONE
                                       : strcmp(root, "this rank") == 0 ? lane
                                                                        : RS_OTHER_RANK,
                                       -1, bytes_of(event), communicator >> 1,
                                       function && rs_mpi_returns_at_once(function) ? ~(uint64_t)import->serial : 0});
}
