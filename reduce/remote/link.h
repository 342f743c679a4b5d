/* The client's end of one connection. A thread of its own moves the bytes, so that no caller waits for another, and
 * notices when the other end falls silent. Any thread may use it. */
#pragma once

#include "reduce/remote/frames.h"
#include "reduce/remote/shell.h"

typedef struct rs_link rs_link;

/* `lost` is called on the link's thread when the connection ends by itself. The login must outlive the link. */
rs_link *rs_link_create(const rs_login *login, void (*lost)(void *context), void *context, const rs_progress *progress,
                        rs_error *error);
void rs_link_destroy(rs_link **link);

/* Each releases the writer. Frames leave in the order of these calls. */
void rs_link_send(rs_link *link, rs_frame_kind kind, uint32_t number, rs_codec *writer);
uint32_t rs_link_request(rs_link *link, rs_frame_kind kind, rs_codec *writer);

/* The next frame of the reply. It fails at once if `progress` is cancelled, or as RS_ERROR_DISCONNECTED. */
bool rs_link_await(rs_link *link, uint32_t request, const rs_progress *progress, rs_frame *frame, rs_error *error);

/* Call it for every request. It cancels one whose reply has not ended. */
void rs_link_forget(rs_link *link, uint32_t request);

typedef struct rs_link_state {
    const rs_error *loss; /* null while it is connected; it lasts as long as the link */
    rs_time round_trip;   /* the shortest so far */
    uint64_t moved;       /* bytes, in both directions */
} rs_link_state;

rs_link_state rs_link_state_of(rs_link *link);
