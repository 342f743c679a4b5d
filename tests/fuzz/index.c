/* An index is our own cache, so its checksums are there for accidents and not for forgery. Whatever they let pass must
 * survive every question. With the checksums of its catalogue repaired, it must still be safe to open and verify. */
#include <assert.h>
#include <inttypes.h>

#include "tests/fuzz/exercise.h"
#include "tests/fuzz/files.h"
#include "trace/store/store.h"
#include "trace/store/track.h"
#include "trace/store/verify.h"

#define SAMPLES RS_TESTS_FOLDER "/log/version-1/"

static void seal_header(rs_index_header *header)
{
    header->check = rs_index_check(header, offsetof(rs_index_header, check));
}

static void seal_catalogue(rs_index_header *header, size_t size)
{
    for (rs_section_record *section = header->sections; section < header->sections + RS_SECTIONS; section++)
        if (section->offset <= size && section->size <= size - section->offset)
            section->check = rs_index_check((const char *)header + section->offset, section->size);
    header->file_size = size;
    seal_header(header);
}

static void read_catalogue(const rs_index *index)
{
    const rs_summary *summary = rs_index_summary(index);
    fuzz_touch(index->texts + index->header->path);
    for (uint32_t region = 0; region < summary->region_count; region++) {
        rs_region found = rs_index_region(index, region);
        fuzz_touch(found.name);
        fuzz_touch(found.group);
        if (found.place != RS_NONE) {
            fuzz_touch(rs_index_place(index, found.place).file);
            fuzz_touch(rs_index_place(index, found.place).function);
        }
    }
    for (uint32_t rank = 0; rank < summary->rank_count; rank++) {
        for (uint32_t thread = 0; thread < index->ranks[rank].location_count; thread++) {
            rs_location location = rs_index_location(index, index->ranks[rank].first_location + thread);
            fuzz_touch(location.name);
            fuzz_touch(location.node);
        }
    }
    for (uint32_t number = 0; number < index->communicator_count; number++) {
        rs_communicator_facts communicator = rs_index_communicator(index, number);
        fuzz_touch(communicator.name);
        rs_index_check(communicator.runs, communicator.run_count * sizeof *communicator.runs);
    }
}

static void open_forged(fuzz_input input)
{
    rs_index_header *header = (rs_index_header *)fuzz_copy(input);
    seal_catalogue(header, input.size);
    fuzz_write("forged.index", (fuzz_input){(const unsigned char *)header, input.size});
    free(header);
    rs_index *index = rs_index_open("forged.index", RS_ANY_IDENTITY);
    if (index) {
        read_catalogue(index);
        rs_index_verify(index, NULL, &(rs_error){0});
    }
    rs_index_destroy(&index);
}

typedef struct sample {
    const char *path;
    rs_index_header header;
} sample;

/* The trace that seeds.py made this index of, or null. */
static const sample *sample_of(const rs_index *index)
{
    static sample samples[] = {{SAMPLES "packed.rks"}, {SAMPLES "named.rks"}, {SAMPLES "totals.rks"}};
    for (sample *known = samples; known < samples + RS_COUNT(samples); known++) {
        if (!known->header.identity) {
            rs_index *sound = rs_store_open(known->path, &FUZZ_STORE, false, NULL, &(rs_error){0});
            known->header = *sound->header;
            rs_index_destroy(&sound);
        }
        if (known->header.summary.events == rs_index_summary(index)->events)
            return known;
    }
    return NULL;
}

/* It is put in the place of its trace's index, which is rebuilt once damage shows. */
static void ask_damaged(fuzz_input input)
{
    fuzz_write("damaged.index", input);
    rs_index *index = rs_index_open("damaged.index", RS_ANY_IDENTITY);
    const sample *trace = index ? sample_of(index) : NULL;
    rs_index_destroy(&index);
    assert(trace || !input.thorough);
    if (!trace)
        return;
    rs_index_header *header = (rs_index_header *)fuzz_copy(input);
    header->identity = trace->header.identity;
    seal_header(header);
    char *path = rs_text_new(FUZZ_INDEX_FOLDER "/%016" PRIx64 ".index", header->identity);
    fuzz_write(path, (fuzz_input){(const unsigned char *)header, input.size});
    rs_source *source = rs_source_open(trace->path, &FUZZ_STORE, NULL, &(rs_error){0});
    assert(source);
    fuzz_ask_about(source, input);
    rs_source_destroy(&source);
    free(path);
    free(header);
}

static void decode_as_page(fuzz_input input)
{
    if (input.size < RS_PAGE_SLACK)
        return;
    rs_page page;
    size_t columns = 1 + input.size % RS_PAGE_COLUMNS;
    rs_page_decode(input.bytes, input.size - RS_PAGE_SLACK, page.values, columns, columns, NULL);
}

void fuzz_index(fuzz_input input, const void *subject)
{
    decode_as_page(input);
    if (input.size < sizeof(rs_index_header))
        return;
    open_forged(input);
    ask_damaged(input);
}
