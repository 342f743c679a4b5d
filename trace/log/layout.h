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
#define RS_LOG_TOTALS_NAME "totals-%u.%u"
#define RS_LOG_NAMES_NAME "names-%u"
/* These are symbolic links, which get their name and their text in one step. */
#define RS_LOG_NOTE_PREFIX "note"          /* its text is a message from the capture library */
#define RS_LOG_JOINED_PREFIX "joined-"     /* one for each rank that records */
#define RS_LOG_DOMAIN_PREFIX "domain-"     /* one for each clock domain */
#define RS_LOG_VERDICT_NAME "clocks"       /* whether the ranks compare their clocks */
#define RS_LOG_DRAINING_PREFIX "draining-" /* one for each spool that is not yet copied whole */
/* In a spool, it asks for the last copy. */
#define RS_LOG_FINISH_NAME "finish"

enum { RS_LOG_NOTE_BYTES = 1000 };

/* How `record` instructs the capture library. Times are in nanoseconds, and an empty value is the default. */
#define RS_LOG_FOLDER_VARIABLE "RANKSCAPE_RECORDING"
#define RS_LOG_CLOCK_VARIABLE "RANKSCAPE_CLOCK"
#define RS_LOG_SPOOL_VARIABLE "RANKSCAPE_SPOOL"
#define RS_LOG_PROFILE_VARIABLE "RANKSCAPE_PROFILE"
#define RS_LOG_START_VARIABLE "RANKSCAPE_START_AFTER"
#define RS_LOG_DURATION_VARIABLE "RANKSCAPE_DURATION"
#define RS_LOG_SIZE_VARIABLE "RANKSCAPE_MAX_SIZE"
#define RS_LOG_RATE_VARIABLE "RANKSCAPE_ROUTINE_LIMIT"
/* Lists. */
#define RS_LOG_COUNTERS_VARIABLE "RANKSCAPE_COUNTERS"
#define RS_LOG_INCLUDE_VARIABLE "RANKSCAPE_INCLUDE"
#define RS_LOG_EXCLUDE_VARIABLE "RANKSCAPE_EXCLUDE"
#define RS_LOG_SKIP_VARIABLE "RANKSCAPE_SKIP_LIBRARIES"
#define RS_LOG_LIST_SEPARATOR ";"

enum { RS_LOG_USUAL_ROUTINE_LIMIT = 10000 };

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
    RS_LOG_EXPECT = 7, /* what a blocking receive, a probe or a call on a window waits for */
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
    RS_LOG_OPEN = 19,  /* enters the region of a name */
    RS_LOG_CLOSE = 20, /* leaves the innermost of those */
    RS_LOG_SAMPLE = 21,
    RS_LOG_ACCESS = 22,
    RS_LOG_POLLS = 23, /* the failed poll before it was repeated */
    RS_LOG_SKIPPED = 24,
    RS_LOG_NEIGHBOUR = 25,
    RS_LOG_DROPPED = 26, /* a routine is only counted from here on */
    RS_LOG_SPIN = 27,    /* the thread has long been polling in vain, and counts as being in that call */
    RS_LOG_LOCK = 28,    /* it has taken a lock on a window, or given one up */
    RS_LOG_READING = 48, /* of a counter that a COUNTER record defines */

    RS_LOG_FIRST_UNTIMED = 128, /* the kinds below begin with a time step, known or not */
    RS_LOG_PROBLEM = 128,
    RS_LOG_RUN = 129,
    RS_LOG_REGION = 130,
    RS_LOG_CLOCK = 131,
    RS_LOG_STREAM = 132,
    RS_LOG_NAME = 133,   /* what a key stands for */
    RS_LOG_SOURCE = 134, /* the same in a live recording, before its address is looked up */
    RS_LOG_BIND = 135,   /* gives a key its stream's next number */
    RS_LOG_TOTAL = 136,
    RS_LOG_COUNTER = 160,
} rs_log_record_kind;

enum { RS_LOG_HAS_REQUEST = 1 }; /* flags of a transfer or collective */
/* Flags of a stream. */
enum {
    RS_LOG_MAIN = 1,
    RS_LOG_GAVE_UP = 2,
    RS_LOG_FINALIZED = 4,
    RS_LOG_TOTALS_ONLY = 8,
    RS_LOG_UNSEEN_THREADS = 16,
    RS_LOG_OUTGREW = 32,  /* its share of the most size */
    RS_LOG_LITERAL = 256, /* its polls are not to be folded */
};
enum { RS_LOG_RATE_SHIFT = 32 }; /* a clock's rate is in 2^-32 nanoseconds a tick */

static_assert(RS_COLLECTIVE_BARRIER == 1 && RS_COLLECTIVE_ALL_TO_ALL == 2 && RS_COLLECTIVE_ONE_TO_ALL == 3 &&
                  RS_COLLECTIVE_ALL_TO_ONE == 4 && RS_COLLECTIVE_SCAN == 5 && RS_COLLECTIVE_SETUP == 6 &&
                  RS_COLLECTIVE_NEIGHBOURS == 7 && RS_ACCESS_READ == 4 && RS_SKIP_SETUPS == 3 && RS_LOCK_EXCLUSIVE == 2,
              "records hold these numbers");
static_assert(RS_COUNTER_INCREMENT == 1 && RS_COUNTER_LEVEL == 2 && RS_TIMING_SINCE_LAST == 1 &&
                  RS_TIMING_UNTIL_NEXT == 2,
              "records hold these numbers");
static_assert(RS_ACTIVITY_COMPUTING == 0 && RS_ACTIVITY_MPI == 1 && RS_ACTIVITY_TRACER == 2 && RS_ACTIVITY_GAP == 3,
              "records hold these numbers");

/* What a name is of. Those before RS_LOG_REGION_NAME stand at an address, and the others are texts. */
typedef enum rs_log_name_kind {
    RS_LOG_SITE_NAME,
    RS_LOG_ROUTINE_NAME,
    RS_LOG_PARALLEL_NAME,
    RS_LOG_BARRIER_NAME,
    RS_LOG_IMPLICIT_BARRIER_NAME,
    RS_LOG_TASKWAIT_NAME,
    RS_LOG_TASK_NAME,
    RS_LOG_REGION_NAME = 16,
    RS_LOG_LOCAL_CALL_NAME,
    RS_LOG_LEVEL_NAME,        /* a counter that the program sets */
    RS_LOG_COUNTER_NAME,      /* one that only grows */
    RS_LOG_COMMUNICATOR_NAME, /* its key is the communicator's number, and no event binds it */
} rs_log_name_kind;

/* A key is a hash with this as its highest bit. In totals, a small one is an MPI function's number plus one. */
#define RS_LOG_KEY_BIT (UINT64_C(1) << 62)
#define RS_LOG_NO_HOST 0
#define RS_LOG_GAP_HOST UINT64_MAX

/* An entry of a live stream's file of totals. Times are ticks. */
typedef struct rs_log_total {
    uint64_t key;  /* 0 for an entry that is not in use */
    uint64_t host; /* the key of the innermost visit that was traced meanwhile */
    uint64_t calls;
    uint64_t inclusive;
    uint64_t exclusive;
    uint64_t shortest;
    uint64_t longest;
    uint64_t first;
    uint64_t last;
} rs_log_total;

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

/* One moment on this clock and on that of rank 0. */
typedef struct rs_log_comparison {
    uint64_t ticks; /* 0 if it was not measured */
    uint64_t reference_ticks;
    uint64_t round_trip; /* in ticks */
} rs_log_comparison;

/* Failed polls that repeat the last call of the open chunk, and have no record yet. */
typedef struct rs_log_polls {
    uint64_t committed; /* they count only while the header's field has this value */
    uint64_t count;
    uint64_t step; /* the ticks from that record to the end of the last */
} rs_log_polls;

/* A send, receive or collective that an untraced call may be blocked on. */
typedef struct rs_log_awaited {
    uint64_t communicator;
    uint64_t bytes;
    uint32_t peer; /* or the root; all ones for none or any */
    int32_t tag;   /* of a collective, its class */
    uint32_t position;
    uint32_t members;
    uint32_t kind;        /* SEND, POST, EXPECT or COLLECTIVE */
    uint32_t nonblocking; /* 1 or 0 */
} rs_log_awaited;

enum { RS_LOG_MOST_AWAITED = 32 };

/* The MPI call that a thread is in while it does not trace. Each overwrites the last, so only a hang or a death shows
 * one. */
typedef struct rs_log_untraced {
    uint64_t committed; /* it counts only while the header's field has this value */
    uint64_t ticks;
    uint32_t function; /* its number plus one; 0 between calls */
    uint32_t count;
    rs_log_awaited awaited[RS_LOG_MOST_AWAITED];
} rs_log_untraced;

/* A thread's latest calls, if they are all polls that have failed. */
typedef struct rs_log_spin {
    uint32_t function; /* the number plus one of the latest; 0 if there is no spin */
    uint32_t count;
    uint32_t polls;                              /* counted up to RS_LOG_POLLS_OF_A_LONG_SPIN */
    uint32_t untraced;                           /* 1 or 0 */
    uint64_t ticks;                              /* of the latest */
    uint64_t long_from;                          /* the ticks from which it has lasted long */
    rs_log_awaited awaited[RS_LOG_MOST_AWAITED]; /* what its probes and tests of windows ask for */
} rs_log_spin;

enum { RS_LOG_POLLS_OF_A_LONG_SPIN = 4, RS_LOG_MICROSECONDS_OF_A_LONG_SPIN = 250 * 1000 };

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
    rs_log_comparison comparisons[2];  /* in MPI_Init and in MPI_Finalize, by the first rank of each clock domain */
    rs_log_polls polls;
    uint64_t counted; /* changes with the stream's totals */
    uint64_t event_cost_ps;
    rs_log_untraced untraced;
    rs_log_spin spin;
} rs_log_live_header;

static_assert(sizeof(rs_log_signature) == 16 && sizeof(rs_log_section) == 24 && sizeof(rs_log_entry) == 16 &&
                  sizeof(rs_log_live_header) == 3432 && sizeof(rs_log_awaited) == 40 && sizeof(rs_log_total) == 72,
              "the layout is fixed");
