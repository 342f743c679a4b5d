#include "app/mpi/ending.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* A launcher kills the rest as soon as one has ended, and the one that tidies up must get there first. */
enum { GRACE_MILLISECONDS = 200 };

/* A handler has no other way to it. */
static rs_crew *_Atomic guarded;

static void end(int number)
{
    static const char message[] = "rankscape: the job was stopped before the index was whole, so none is left. "
                                  "Start it again, with more time or memory if it ran out of either.\n";
    const rs_crew *crew = guarded;
    /* Only one can remove the file, and that one speaks. */
    if (crew && crew->has_unfinished && unlink(crew->unfinished) == 0)
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    poll(NULL, 0, GRACE_MILLISECONDS);
    signal(number, SIG_DFL);
    raise(number);
}

void rs_ending_guard(rs_crew *crew)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU};
    guarded = crew;
    for (size_t index = 0; index < RS_COUNT(numbers); index++) {
        struct sigaction before;
        if (sigaction(numbers[index], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[index], &(struct sigaction){.sa_handler = crew ? end : SIG_DFL}, NULL);
    }
}
