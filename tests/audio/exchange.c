#include "tests/audio/exchange.h"

#include "tests/support/script.h"

#define MS RS_MILLISECOND

halo exchange_open(bool hangs)
{
    script run = script_begin(4);
    for (uint32_t rank = 0; rank < 4; rank++)
        script_enter(&run, rank, 0, "work");
    CALL(&run, 0, "MPI_Recv", 400 * MS, 700 * MS, receiving(3, 1, RS_BLOCKING));
    rs_event send = sending(0, 1, RS_BLOCKING);
    send.bytes = 8;
    CALL(&run, 3, "MPI_Send", 600 * MS, 601 * MS, send);
    if (hangs) {
        script_enter(&run, 3, 800 * MS, "MPI_Recv");
        script_event(&run, 3, 800 * MS,
                     (rs_event){.kind = RS_EVENT_POST, .peer = 1, .communicator = WORLD, .request = RS_BLOCKING});
    } else {
        CALL(&run, 0, "MPI_Send", 800 * MS, 801 * MS, sending(2, 5, RS_BLOCKING));
    }
    for (uint32_t rank = 0; rank < (hangs ? 3 : 4); rank++)
        script_leave(&run, rank, RS_SECOND, "work");
    script_open(&run, NULL);
    halo opened = {run.source, run.ranks, {0, RS_SECOND}};
    run.source = NULL;
    script_release(&run);
    return opened;
}
