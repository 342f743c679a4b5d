/* Tells how much of an archive's file is whole, from the framing of its records alone. */
#include <ctype.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "trace/formats/otf2/archive.h"

/* A chunk is a header and then records: a type, a length and that many bytes. */
enum {
    END_OF_BUFFER = 1,
    END_OF_FILE = 2,
    CHUNK_HEADER = 3,
    TIMESTAMP = 5,
    ATTRIBUTE_LIST = 6,
    LONG_LENGTH = 0xFF, /* the length follows, in eight bytes */
    CHUNK_HEADER_BYTES = 18,
};

rs_otf2_file_state rs_otf2_check_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return RS_OTF2_MISSING;
    unsigned char tail[4] = {0};
    struct stat status;
    bool read = fstat(descriptor, &status) == 0 && status.st_size >= CHUNK_HEADER_BYTES + 2 &&
                rs_file_read_at(descriptor, tail, sizeof tail, (uint64_t)status.st_size - sizeof tail);
    close(descriptor);
    /* Tools that take the file for text add a line end. */
    size_t end = sizeof tail;
    while (end > 2 && isspace(tail[end - 1]))
        end--;
    return read && tail[end - 2] == END_OF_FILE && tail[end - 1] == END_OF_BUFFER ? RS_OTF2_WHOLE : RS_OTF2_CUT;
}

/* The size of the record, or 0 if none is whole here. */
static size_t record_size(const unsigned char *record, size_t room)
{
    if (room < 2 || record[0] < TIMESTAMP)
        return 0;
    size_t header = record[0] == TIMESTAMP ? 1 : 2;
    uint64_t length = record[0] == TIMESTAMP ? sizeof(OTF2_TimeStamp) : record[1];
    if (length == LONG_LENGTH && room >= header + sizeof length) {
        memcpy(&length, record + header, sizeof length);
        header += sizeof length;
    }
    return length <= room - header ? header + length : 0;
}

uint64_t rs_otf2_count_whole_events(const char *path, uint64_t chunk_size)
{
    rs_mapping file;
    rs_error ignored;
    if (chunk_size < CHUNK_HEADER_BYTES || !rs_mapping_open(&file, path, &ignored))
        return 0;
    uint64_t events = 0;
    for (size_t chunk = 0; chunk + CHUNK_HEADER_BYTES < file.size && file.bytes[chunk] == CHUNK_HEADER;
         chunk += RS_MIN(chunk_size, file.size)) {
        size_t end = chunk + RS_MIN(chunk_size, file.size - chunk);
        size_t offset = chunk + CHUNK_HEADER_BYTES;
        for (size_t size; (size = record_size(file.bytes + offset, end - offset)); offset += size)
            events += file.bytes[offset] > ATTRIBUTE_LIST;
    }
    rs_mapping_release(&file);
    return events;
}
