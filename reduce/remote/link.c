#include "reduce/remote/link.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/map.h"

/* Silence is counted in pings, and not by the clock, which runs on while this process is stopped. */
enum { PING_MS = 1000, SILENT_PINGS = 20, MOST_QUEUED_FRAMES = 4 * RS_PARTS_AHEAD };

static const rs_time CANCEL_POLL = 5 * RS_MILLISECOND;

typedef struct reply {
    RS_ARRAY(rs_frame) frames;
    bool ended;
} reply;

struct rs_link {
    const rs_login *login;
    void (*lost)(void *context);
    void *context;
    rs_shell shell;
    pthread_t thread;
    int alarm; /* wakes the thread */

    pthread_mutex_t lock;
    pthread_cond_t news;
    rs_bytes outgoing;
    rs_map replies; /* by the request's number */
    uint32_t requests;
    bool stopping;
    rs_error loss;
    rs_time round_trip;
    uint64_t moved;

    /* The thread's own. */
    rs_bytes incoming;
    uint32_t pings;
    uint32_t silent_pings;
    rs_time pinged_at;
};

void rs_link_send(rs_link *link, rs_frame_kind kind, uint32_t number, rs_codec *writer)
{
    pthread_mutex_lock(&link->lock);
    /* A server refuses one that is too large, which ends the connection. */
    rs_frame_put(&link->outgoing, kind, number, writer, UINT32_MAX);
    if (link->loss.kind != RS_ERROR_NONE)
        link->outgoing.count = 0;
    pthread_mutex_unlock(&link->lock);
    eventfd_write(link->alarm, 1);
}

uint32_t rs_link_request(rs_link *link, rs_frame_kind kind, rs_codec *writer)
{
    pthread_mutex_lock(&link->lock);
    uint32_t request = ++link->requests;
    rs_map_insert(&link->replies, request);
    pthread_mutex_unlock(&link->lock);
    rs_link_send(link, kind, request, writer);
    return request;
}

bool rs_link_await(rs_link *link, uint32_t request, const rs_progress *progress, rs_frame *frame, rs_error *error)
{
    pthread_mutex_lock(&link->lock);
    reply *awaited;
    while ((awaited = rs_map_find(&link->replies, request))->frames.count == 0 && link->loss.kind == RS_ERROR_NONE &&
           !rs_progress_cancelled(progress)) {
        rs_time until = rs_clock_now() + CANCEL_POLL;
        pthread_cond_clockwait(&link->news, &link->lock, CLOCK_MONOTONIC,
                               &(struct timespec){until / RS_SECOND, until % RS_SECOND});
    }
    bool arrived = awaited->frames.count > 0;
    if (arrived) {
        *frame = awaited->frames.items[0];
        memmove(awaited->frames.items, awaited->frames.items + 1, --awaited->frames.count * sizeof *frame);
    } else if (link->loss.kind != RS_ERROR_NONE) {
        *error = link->loss;
    } else {
        rs_error_set(error, RS_ERROR_CANCELLED, "cancelled");
    }
    pthread_mutex_unlock(&link->lock);
    return arrived;
}

void rs_link_forget(rs_link *link, uint32_t request)
{
    pthread_mutex_lock(&link->lock);
    reply forgotten = *(reply *)rs_map_find(&link->replies, request);
    rs_map_remove(&link->replies, request);
    pthread_mutex_unlock(&link->lock);
    for (size_t index = 0; index < forgotten.frames.count; index++)
        RS_ARRAY_RELEASE(forgotten.frames.items[index].payload);
    RS_ARRAY_RELEASE(forgotten.frames);
    if (!forgotten.ended)
        rs_link_send(link, RS_FRAME_CANCEL, request, &(rs_codec){0});
}

/* Called with the lock held. */
static void deliver(rs_link *link, rs_frame frame)
{
    rs_time since_ping = rs_clock_now() - link->pinged_at;
    if (frame.kind == RS_FRAME_PING && frame.number == link->pings)
        link->round_trip = link->round_trip ? RS_MIN(link->round_trip, since_ping) : since_ping;
    reply *awaited = frame.kind == RS_FRAME_PING ? NULL : rs_map_find(&link->replies, frame.number);
    if (!awaited || (frame.kind == RS_FRAME_PROGRESS && awaited->frames.count > 0)) {
        RS_ARRAY_RELEASE(frame.payload);
        return;
    }
    awaited->ended |= frame.kind == RS_FRAME_ANSWER || frame.kind == RS_FRAME_FAILURE;
    RS_ARRAY_PUSH(awaited->frames, frame);
    pthread_cond_broadcast(&link->news);
}

static bool is_flooded(const rs_link *link, uint32_t request)
{
    const reply *awaited = rs_map_find(&link->replies, request);
    return awaited && awaited->frames.count > MOST_QUEUED_FRAMES;
}

/* These return why the connection is over, or null. */

static const char *receive(rs_link *link)
{
    size_t before = link->incoming.count;
    bool open = rs_bytes_receive(&link->incoming, link->shell.socket);
    link->silent_pings = link->incoming.count > before ? 0 : link->silent_pings;
    pthread_mutex_lock(&link->lock);
    link->moved += link->incoming.count - before;
    rs_frame frame;
    rs_framing framing;
    do {
        framing = rs_frame_take(&link->incoming, RS_LARGEST_REPLY, &frame);
        if (framing == RS_FRAME_WHOLE)
            deliver(link, frame);
    } while (framing == RS_FRAME_WHOLE && !is_flooded(link, frame.number));
    pthread_mutex_unlock(&link->lock);
    if (framing != RS_FRAME_PARTIAL)
        return "it sent something that is no answer, as when a login script prints in the background";
    return open ? NULL : "";
}

static const char *ping(rs_link *link)
{
    if (rs_clock_now() - link->pinged_at < PING_MS * RS_MILLISECOND)
        return NULL;
    link->pinged_at = rs_clock_now();
    rs_link_send(link, RS_FRAME_PING, ++link->pings, &(rs_codec){0});
    return ++link->silent_pings > SILENT_PINGS ? "it no longer answers" : NULL;
}

/* Returns the events to wait for, or none if the link is to stop. A failure to send shows when receiving. */
static short transmit(rs_link *link)
{
    pthread_mutex_lock(&link->lock);
    ssize_t sent =
        link->outgoing.count ? send(link->shell.socket, link->outgoing.items, link->outgoing.count, MSG_NOSIGNAL) : 0;
    link->moved += (size_t)RS_MAX(sent, 0);
    rs_bytes_drop(&link->outgoing, sent >= 0                           ? (size_t)sent
                                   : errno == EAGAIN || errno == EINTR ? 0
                                                                       : link->outgoing.count);
    short events = (short)(link->stopping ? 0 : link->outgoing.count ? POLLIN | POLLOUT : POLLIN);
    pthread_mutex_unlock(&link->lock);
    return events;
}

static void announce_loss(rs_link *link, const char *reason, int status)
{
    pthread_mutex_lock(&link->lock);
    reason = *reason ? reason : link->shell.last_remark;
    if (*reason)
        rs_error_set(&link->loss, RS_ERROR_DISCONNECTED, "the connection to %s is lost: %s", link->login->address.host,
                     reason);
    else
        rs_error_set(&link->loss, RS_ERROR_DISCONNECTED,
                     "the connection to %s is lost (status %d). If the server was killed for its memory, give a "
                     "smaller --memory",
                     link->login->address.host, status);
    pthread_cond_broadcast(&link->news);
    pthread_mutex_unlock(&link->lock);
    link->lost(link->context);
}

static void *carry(void *argument)
{
    rs_link *link = argument;
    const char *reason = NULL;
    for (short events; !reason && !(reason = ping(link)) && (events = transmit(link));) {
        struct pollfd watched[] = {{link->shell.socket, events}, {link->shell.remarks, POLLIN}, {link->alarm, POLLIN}};
        poll(watched, RS_COUNT(watched), PING_MS);
        eventfd_read(link->alarm, &(eventfd_t){0});
        if (watched[1].revents)
            rs_shell_pass_remarks(&link->shell);
        reason = receive(link);
    }
    int status = rs_shell_stop(&link->shell);
    if (reason)
        announce_loss(link, reason, status);
    return NULL;
}

static void release(rs_link *link)
{
    close(link->alarm);
    RS_ARRAY_RELEASE(link->outgoing);
    RS_ARRAY_RELEASE(link->incoming);
    rs_map_release(&link->replies);
    pthread_cond_destroy(&link->news);
    pthread_mutex_destroy(&link->lock);
    free(link);
}

rs_link *rs_link_create(const rs_login *login, void (*lost)(void *context), void *context, const rs_progress *progress,
                        rs_error *error)
{
    rs_shell shell;
    if (!rs_shell_start(&shell, login, progress, error))
        return NULL;
    rs_link *link = RS_NEW(rs_link, 1);
    *link = (rs_link){
        login, lost, context, shell, .alarm = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), .replies = RS_MAP_OF(reply)};
    pthread_mutex_init(&link->lock, NULL);
    pthread_cond_init(&link->news, NULL);
    if (link->alarm >= 0 && (errno = pthread_create(&link->thread, NULL, carry, link)) == 0)
        return link;
    rs_error_set_errno(error, "cannot attend to the connection to %s", login->address.host);
    rs_shell_stop(&link->shell);
    release(link);
    return NULL;
}

void rs_link_destroy(rs_link **link)
{
    rs_link *doomed = *link;
    if (!doomed)
        return;
    pthread_mutex_lock(&doomed->lock);
    doomed->stopping = true;
    pthread_mutex_unlock(&doomed->lock);
    eventfd_write(doomed->alarm, 1);
    pthread_join(doomed->thread, NULL);
    release(doomed);
    *link = NULL;
}

rs_link_state rs_link_state_of(rs_link *link)
{
    pthread_mutex_lock(&link->lock);
    rs_link_state state = {link->loss.kind == RS_ERROR_NONE ? NULL : &link->loss, link->round_trip, link->moved};
    pthread_mutex_unlock(&link->lock);
    return state;
}
