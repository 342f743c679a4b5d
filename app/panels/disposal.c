#include "app/panels/disposal.h"

#include <pthread.h>

struct rs_disposal {
    pthread_t thread;
    bool threaded;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    RS_ARRAY(rs_refuse) queue;
    size_t next;
    bool closing;
};

static void destroy(rs_refuse refuse)
{
    rs_asker_destroy(&refuse.asker);
    rs_lineups_destroy(&refuse.lineups);
    rs_source_destroy(&refuse.source);
}

static void *work(void *context)
{
    rs_disposal *self = context;
    pthread_mutex_lock(&self->lock);
    while (self->next < self->queue.count || !self->closing) {
        if (self->next == self->queue.count) {
            self->next = self->queue.count = 0;
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        rs_refuse oldest = self->queue.items[self->next++];
        pthread_mutex_unlock(&self->lock);
        destroy(oldest);
        pthread_mutex_lock(&self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

rs_disposal *rs_disposal_create(void)
{
    rs_disposal *self = RS_NEW(rs_disposal, 1);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    self->threaded = pthread_create(&self->thread, NULL, work, self) == 0;
    return self;
}

void rs_disposal_destroy(rs_disposal **disposal)
{
    rs_disposal *self = *disposal;
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    if (self->threaded)
        pthread_join(self->thread, NULL);
    RS_ARRAY_RELEASE(self->queue);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free(self);
    *disposal = NULL;
}

void rs_disposal_add(rs_disposal *disposal, rs_refuse refuse)
{
    if (!disposal->threaded) {
        destroy(refuse);
        return;
    }
    pthread_mutex_lock(&disposal->lock);
    RS_ARRAY_PUSH(disposal->queue, refuse);
    pthread_cond_signal(&disposal->changed);
    pthread_mutex_unlock(&disposal->lock);
}
