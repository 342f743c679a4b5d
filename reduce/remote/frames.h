/* What the two ends say to each other. The server begins with its greeting, a line of text. Frames follow: a header,
 * and a payload that is compressed with zstd if that makes it shorter. The client numbers its requests, and may make
 * many at once. The frames of a reply bear that number, and the last is an ANSWER or a FAILURE. */
#pragma once

#include "reduce/remote/codec.h"

/* Raise it with any change to a frame, a query, an answer or a module's columns. */
enum { RS_PROTOCOL = 2 };

/* Then come the protocol's number, a blank, the program's version and a newline. */
#define RS_GREETING "rankscape serves protocol "

typedef enum rs_frame_kind {
    /* From the client. */
    RS_FRAME_OPEN,   /* rs_opening -> rs_catalogue */
    RS_FRAME_VERIFY, /* -> a flag: the index was rebuilt */
    RS_FRAME_ASK,    /* rs_asking -> the answer */
    RS_FRAME_STREAM, /* rs_asking -> ROWS, and an empty answer */
    RS_FRAME_RANKS,  /* a set of ranks to keep, in the slot that is its number */
    RS_FRAME_MORE,   /* one part of the rows has been used */
    RS_FRAME_CANCEL,
    /* From the server. */
    RS_FRAME_ANSWER,
    RS_FRAME_FAILURE,  /* rs_error */
    RS_FRAME_PROGRESS, /* rs_headway */
    RS_FRAME_ROWS,     /* rs_table */
    /* The server sends it back at once. */
    RS_FRAME_PING,
} rs_frame_kind;

enum {
    RS_FRAME_HEADER_BYTES = 16,
    RS_LARGEST_REQUEST = 32 * RS_MIB,
    RS_LARGEST_REPLY = 1024 * RS_MIB,
    RS_RANK_SLOTS = 16,
    RS_PARTS_AHEAD = 32, /* of rows, that the client has not used yet */
};

typedef struct rs_frame {
    rs_frame_kind kind;
    uint32_t number;
    uint32_t size; /* of the payload, once it is unpacked */
    rs_bytes payload;
} rs_frame;

/* Appends a frame with what the writer holds, and releases that. False, with no frame, if it is over `largest`. */
bool rs_frame_put(rs_bytes *to, rs_frame_kind kind, uint32_t number, rs_codec *writer, size_t largest);

typedef enum rs_framing { RS_FRAME_PARTIAL, RS_FRAME_WHOLE, RS_FRAME_BROKEN } rs_framing;

/* Moves the first frame out of the bytes that have arrived, once all of it is there. */
rs_framing rs_frame_take(rs_bytes *from, size_t largest, rs_frame *frame);

/* Takes over the payload. A reader of one that does not unpack has failed. Memory grows with what really unpacks. */
rs_codec rs_frame_read(rs_frame *frame, const rs_summary *trace);

/* Appends what can be read at once. False at the end of the input. */
bool rs_bytes_receive(rs_bytes *bytes, int descriptor);

/* Removes the first ones. */
void rs_bytes_drop(rs_bytes *bytes, size_t count);
