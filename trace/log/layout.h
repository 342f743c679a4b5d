/* The bytes of a recording, as docs/log-format.md specifies them. They are an ABI: add, and never change.
 *
 * The capture library includes this header, so it needs no library and allocates nothing. */
#pragma once

#include <assert.h>
#include <string.h>

#include "trace/model.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the structs below are written as they lie in memory");

enum { RS_LOG_VERSION = 1 };

#define RS_LOG_MAGIC "\x89RKS\r\n\x1a\n"

/* The names in a live recording's folder. */
#define RS_LOG_MARKER_NAME "recording"
#define RS_LOG_STREAM_NAME "rank-%u.%u" /* rank and thread */
#define RS_LOG_NOTE_NAME "note"         /* a symbolic link whose text is a message from the capture library */

enum { RS_LOG_NOTE_BYTES = 1000 };

/* How `record` instructs the capture library. */
#define RS_LOG_FOLDER_VARIABLE "RANKSCAPE_RECORDING"
#define RS_LOG_CLOCK_VARIABLE "RANKSCAPE_CLOCK"

typedef enum rs_log_form { RS_LOG_PACKED = 1, RS_LOG_MARKER = 2, RS_LOG_LIVE_STREAM = 3 } rs_log_form;

/* Begins every file. */
typedef struct rs_log_signature {
    char magic[8];
    uint32_t version;
    uint32_t form;
} rs_log_signature;

#define RS_LOG_SIGNATURE(form) ((rs_log_signature){RS_LOG_MAGIC, RS_LOG_VERSION, form})

/* Sections */

typedef enum rs_log_section_kind {
    RS_LOG_DEFINITIONS = 1, /* records from RS_LOG_RUN on */
    RS_LOG_EVENTS = 2,      /* a chunk of one stream's records */
    RS_LOG_DIRECTORY = 3,   /* rs_log_entry */
    RS_LOG_END = 4,         /* the offset of the first directory section */
} rs_log_section_kind;

enum { RS_LOG_COMPRESSED = 1, RS_LOG_LAST = 2 };

enum { RS_LOG_SECTION_LIMIT = 1 << 22, RS_LOG_CHUNK_BYTES = 1 << 18 };

/* The stored bytes follow. */
typedef struct rs_log_section {
    uint8_t kind;
    uint8_t flags;
    uint16_t sequence; /* of a chunk in its stream, wrapping around, so that a missing one shows */
    uint32_t stream;
    uint32_t stored_size;
    uint32_t plain_size;
    uint64_t checksum;
} rs_log_section;

typedef struct rs_log_entry {
    uint64_t offset;
    uint32_t kind;
    uint32_t stream;
} rs_log_entry;

static inline uint64_t rs_log_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t offset = 0; offset < size; offset += sizeof hash) {
        uint64_t word = 0;
        if (size - offset >= sizeof word)
            memcpy(&word, (const char *)bytes + offset, sizeof word);
        else
            memcpy(&word, (const char *)bytes + offset, size - offset);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash = hash << 29 | hash >> 35;
    }
    return hash;
}

static inline uint64_t rs_log_checksum(const rs_log_section *section, const void *stored)
{
    return rs_log_hash(rs_log_hash(1, section, offsetof(rs_log_section, checksum)), stored, section->stored_size);
}

/* Records */

typedef enum rs_log_record_kind {
    RS_LOG_ENTER = 1,
    RS_LOG_LEAVE = 2,
    RS_LOG_SEND = 3,
    RS_LOG_POST = 4,
    RS_LOG_RECEIVE = 5,
    RS_LOG_PROBE = 6,
    RS_LOG_EXPECT = 7, /* what a blocking receive or probe waits for */
    RS_LOG_COLLECTIVE = 8,
    RS_LOG_COMPLETE = 9,
    RS_LOG_CANCEL = 10,
    RS_LOG_FAILED = 11, /* takes back the blocking send or collective that the call began with */
    RS_LOG_FLUSH = 12,
    RS_LOG_OFF = 13,
    RS_LOG_ON = 14,
    RS_LOG_MOMENT = 15,
    RS_LOG_MEMBER = 16, /* of a new communicator */
    RS_LOG_GRID = 17,   /* the rank's cell in a Cartesian communicator */
    RS_LOG_USER_MARKER = 18,

    RS_LOG_FIRST_UNTIMED = 128, /* the kinds below begin with a time step, known or not */
    RS_LOG_PROBLEM = 128,
    RS_LOG_RUN = 129,
    RS_LOG_REGION = 130,
    RS_LOG_CLOCK = 131,
    RS_LOG_STREAM = 132,
} rs_log_record_kind;

enum { RS_LOG_HAS_REQUEST = 1 };                                    /* flags of a transfer or collective */
enum { RS_LOG_MAIN = 1, RS_LOG_GAVE_UP = 2, RS_LOG_FINALIZED = 4 }; /* flags of a stream */
enum { RS_LOG_RATE_SHIFT = 32 };                                    /* a clock's rate is in 2^-32 nanoseconds a tick */

static_assert(RS_COLLECTIVE_BARRIER == 1 && RS_COLLECTIVE_ALL_TO_ALL == 2 && RS_COLLECTIVE_ONE_TO_ALL == 3 &&
                  RS_COLLECTIVE_ALL_TO_ONE == 4 && RS_COLLECTIVE_SCAN == 5 && RS_COLLECTIVE_SETUP == 6,
              "records hold these numbers");
static_assert(RS_ACTIVITY_COMPUTING == 0 && RS_ACTIVITY_MPI == 1 && RS_ACTIVITY_TRACER == 2 && RS_ACTIVITY_GAP == 3,
              "records hold these numbers");

/* What the fields of an event record are relative to. Every chunk begins with zeros, and so decodes alone. */
typedef struct rs_log_context {
    uint64_t ticks;
    uint64_t communicator;
    uint64_t request;
} rs_log_context;

/* A live stream's file: this header, the open chunk at RS_LOG_OPEN_CHUNK_OFFSET, then the sealed chunks as sections. */

enum { RS_LOG_OPEN_CHUNK_OFFSET = 4096, RS_LOG_SEALED_SHIFT = 32, RS_LOG_CORE_WORDS = 64, RS_LOG_NODE_BYTES = 72 };

/* Three clocks at one moment. */
typedef struct rs_log_sample {
    uint64_t ticks;
    uint64_t monotonic_ns;
    uint64_t realtime_ns;
} rs_log_sample;

typedef struct rs_log_live_header {
    rs_log_signature signature;
    uint64_t committed; /* the sealed chunks, shifted by RS_LOG_SEALED_SHIFT, and the bytes in the open one */
    uint32_t chunk_capacity;
    uint32_t flags;
    uint32_t rank;
    uint32_t rank_count;
    uint32_t thread;
    uint32_t core_quota; /* the cores' worth of time that the rank's cgroup may use, rounded up; 0 for no limit */
    uint64_t machine;    /* equal for the streams of one running kernel */
    uint64_t domain;     /* equal for streams whose ticks compare */
    rs_log_sample first;
    rs_log_sample recent[2]; /* written in turn, so that a kill cannot tear the latest */
    uint64_t latest;         /* 0 or 1 */
    char node[RS_LOG_NODE_BYTES];
    uint64_t cores[RS_LOG_CORE_WORDS]; /* the affinity mask */
} rs_log_live_header;

static_assert(sizeof(rs_log_signature) == 16 && sizeof(rs_log_section) == 24 && sizeof(rs_log_entry) == 16 &&
                  sizeof(rs_log_live_header) == 728,
              "the layout is fixed");
