/* The MPI programs of the recording tests. `scenarios NAME` runs one, and fails if MPI gives it a wrong answer. */
#pragma once

#include <mpi.h>

typedef struct scenario {
    const char *name;
    void (*run)(int rank);
} scenario;

/* Each ends with a zero entry. */
extern const scenario callback_scenarios[];
extern const scenario collective_scenarios[];
extern const scenario deadlock_scenarios[];
extern const scenario ending_scenarios[];
extern const scenario message_scenarios[];
extern const scenario mpi_4_scenarios[];
extern const scenario span_scenarios[];
extern const scenario storage_scenarios[];
extern const scenario payload_scenarios[];

#define WORLD MPI_COMM_WORLD
#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)

void check(int holds, const char *text, const char *file, int line);

/* A message is as many bytes long as its tag says, so the tests can tell if a send meets the wrong receive. */
enum { ROOM = 256 };
extern const char outgoing[ROOM];

void nap(int microseconds);

/* In place of all that the others do, from before MPI begins. */
int use_sessions(void);

void send_tag(int dest, int tag, MPI_Comm comm);
void receive_tag(int source, int tag, MPI_Comm comm);
