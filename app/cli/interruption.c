#include "app/cli/interruption.h"

#include <pthread.h>
#include <stdio.h>

void rs_interruption_hold(rs_interruption *interruption)
{
    static const int numbers[] = {SIGINT, SIGTERM};
    *interruption = (rs_interruption){0};
    sigemptyset(&interruption->held);
    for (size_t index = 0; index < RS_COUNT(numbers); index++) {
        struct sigaction action;
        if (sigaction(numbers[index], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&interruption->held, numbers[index]);
    }
    pthread_sigmask(SIG_BLOCK, &interruption->held, &interruption->mask_before);
}

bool rs_interruption_sleep(rs_interruption *interruption, rs_time duration)
{
    if (interruption->caught)
        return false;
    struct timespec timeout = {duration / RS_SECOND, duration % RS_SECOND};
    int number = sigtimedwait(&interruption->held, NULL, &timeout);
    interruption->caught = RS_MAX(number, 0);
    return !interruption->caught;
}

void rs_interruption_release(rs_interruption *interruption)
{
    if (interruption->caught) {
        fflush(stdout);
        raise(interruption->caught);
    }
    pthread_sigmask(SIG_SETMASK, &interruption->mask_before, NULL);
    *interruption = (rs_interruption){0};
}
