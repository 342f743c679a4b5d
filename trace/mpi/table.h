/* The one table of MPI functions. The capture library's wrappers and rs_mpi_function_find are generated from it.
 *
 *     X(number, name, shape, collective, parameters...)
 *
 * - `number` stands for the function in recordings. It never changes and is never reused; a new row takes the next.
 * - `shape` says what a call does, and so how it is recorded: see capture/shapes.h.
 * - `collective` is whom its members need, as the ending of an rs_collective_kind.
 * - A parameter's name is its role: it fixes its type, below, and a shape finds its arguments by these names. */
#pragma once

/* clang-format off */
#define RS_MPI_FUNCTIONS(X)                                                                                            \
    X(0, Init, INIT, NONE, argc, argv)                                                                                 \
    X(1, Init_thread, INIT, NONE, argc, argv, required, provided)                                                      \
    X(2, Finalize, FINALIZE, SETUP)                                                                                    \
    X(3, Abort, VISIT, NONE, comm, errorcode)                                                                          \
                                                                                                                       \
    X(4, Send, SEND, NONE, sendbuf, count, datatype, dest, tag, comm)                                                  \
    X(5, Bsend, SEND, NONE, sendbuf, count, datatype, dest, tag, comm)                                                 \
    X(6, Ssend, SEND, NONE, sendbuf, count, datatype, dest, tag, comm)                                                 \
    X(7, Rsend, SEND, NONE, sendbuf, count, datatype, dest, tag, comm)                                                 \
    X(8, Recv, RECEIVE, NONE, recvbuf, count, datatype, source, recvtag, comm, status)                                 \
    X(9, Sendrecv, EXCHANGE, NONE, sendbuf, count, datatype, dest, tag, recvbuf, recvcount, recvtype, source, recvtag, \
      comm, status)                                                                                                    \
    X(10, Sendrecv_replace, EXCHANGE, NONE, recvbuf, count, datatype, dest, tag, source, recvtag, comm, status)        \
    X(11, Isend, START_SEND, NONE, sendbuf, count, datatype, dest, tag, comm, request)                                 \
    X(12, Ibsend, START_SEND, NONE, sendbuf, count, datatype, dest, tag, comm, request)                                \
    X(13, Issend, START_SEND, NONE, sendbuf, count, datatype, dest, tag, comm, request)                                \
    X(14, Irsend, START_SEND, NONE, sendbuf, count, datatype, dest, tag, comm, request)                                \
    X(15, Irecv, START_RECEIVE, NONE, recvbuf, count, datatype, source, recvtag, comm, request)                        \
    X(16, Send_init, PREPARE_SEND, NONE, sendbuf, count, datatype, dest, tag, comm, request)                           \
    X(17, Bsend_init, PREPARE_SEND, NONE, sendbuf, count, datatype, dest, tag, comm, request)                          \
    X(18, Ssend_init, PREPARE_SEND, NONE, sendbuf, count, datatype, dest, tag, comm, request)                          \
    X(19, Rsend_init, PREPARE_SEND, NONE, sendbuf, count, datatype, dest, tag, comm, request)                          \
    X(20, Recv_init, PREPARE_RECEIVE, NONE, recvbuf, count, datatype, source, recvtag, comm, request)                  \
    X(21, Start, START, NONE, request)                                                                                 \
    X(22, Startall, START_ALL, NONE, length, requests)                                                                 \
    X(23, Cancel, CANCEL, NONE, request)                                                                               \
    X(24, Request_free, FREE_REQUEST, NONE, request)                                                                   \
    X(25, Request_get_status, VISIT, NONE, inspected, flag, status)                                                    \
    X(26, Buffer_detach, VISIT, NONE, recvbuf, size)                                                                   \
    X(27, Probe, PROBE, NONE, source, recvtag, comm, status)                                                           \
    X(28, Iprobe, POLL, NONE, source, recvtag, comm, flag, status)                                                     \
    X(29, Mprobe, MATCHED_PROBE, NONE, source, recvtag, comm, message, status)                                         \
    X(30, Improbe, MATCHED_POLL, NONE, source, recvtag, comm, flag, message, status)                                   \
    X(31, Mrecv, MATCHED_RECEIVE, NONE, recvbuf, count, datatype, message, status)                                     \
    X(32, Imrecv, START_MATCHED_RECEIVE, NONE, recvbuf, count, datatype, message, request)                             \
                                                                                                                       \
    X(33, Wait, WAIT, NONE, request, status)                                                                           \
    X(34, Waitall, WAIT_ALL, NONE, length, requests, statuses)                                                         \
    X(35, Waitany, WAIT_ANY, NONE, length, requests, which, status)                                                    \
    X(36, Waitsome, COMPLETE_SOME, NONE, length, requests, outcount, indices, statuses)                                \
    X(37, Test, TEST, NONE, request, flag, status)                                                                     \
    X(38, Testall, TEST_ALL, NONE, length, requests, flag, statuses)                                                   \
    X(39, Testany, TEST_ANY, NONE, length, requests, which, flag, status)                                              \
    X(40, Testsome, COMPLETE_SOME, NONE, length, requests, outcount, indices, statuses)                                \
                                                                                                                       \
    RS_MPI_COLLECTIVE(X, 41, Barrier, 42, Ibarrier, COLLECTIVE, BARRIER, comm)                                         \
    RS_MPI_COLLECTIVE(X, 43, Bcast, 44, Ibcast, ROOTED, ONE_TO_ALL, recvbuf, count, datatype, root, comm)              \
    RS_MPI_COLLECTIVE(X, 45, Scatter, 46, Iscatter, ROOTED, ONE_TO_ALL,                                                \
                      sendbuf, count, datatype, recvbuf, recvcount, recvtype, root, comm)                              \
    RS_MPI_COLLECTIVE(X, 47, Scatterv, 48, Iscatterv, ROOTED, ONE_TO_ALL,                                              \
                      sendbuf, counts, displs, datatype, recvbuf, recvcount, recvtype, root, comm)                     \
    RS_MPI_COLLECTIVE(X, 49, Gather, 50, Igather, ROOTED, ALL_TO_ONE,                                                  \
                      sendbuf, count, datatype, recvbuf, recvcount, recvtype, root, comm)                              \
    RS_MPI_COLLECTIVE(X, 51, Gatherv, 52, Igatherv, ROOTED, ALL_TO_ONE,                                                \
                      sendbuf, count, datatype, recvbuf, recvcounts, recvdispls, recvtype, root, comm)                 \
    RS_MPI_COLLECTIVE(X, 53, Reduce, 54, Ireduce, ROOTED, ALL_TO_ONE,                                                  \
                      sendbuf, recvbuf, count, datatype, op, root, comm)                                               \
    RS_MPI_COLLECTIVE(X, 55, Allreduce, 56, Iallreduce, COLLECTIVE, ALL_TO_ALL,                                        \
                      sendbuf, recvbuf, count, datatype, op, comm)                                                     \
    RS_MPI_COLLECTIVE(X, 57, Allgather, 58, Iallgather, COLLECTIVE, ALL_TO_ALL,                                        \
                      sendbuf, count, datatype, recvbuf, recvcount, recvtype, comm)                                    \
    RS_MPI_COLLECTIVE(X, 59, Allgatherv, 60, Iallgatherv, COLLECTIVE, ALL_TO_ALL,                                      \
                      sendbuf, count, datatype, recvbuf, recvcounts, recvdispls, recvtype, comm)                       \
    RS_MPI_COLLECTIVE(X, 61, Alltoall, 62, Ialltoall, COLLECTIVE, ALL_TO_ALL,                                          \
                      sendbuf, count, datatype, recvbuf, recvcount, recvtype, comm)                                    \
    RS_MPI_COLLECTIVE(X, 63, Alltoallv, 64, Ialltoallv, COLLECTIVE, ALL_TO_ALL,                                        \
                      sendbuf, counts, displs, datatype, recvbuf, recvcounts, recvdispls, recvtype, comm)              \
    RS_MPI_COLLECTIVE(X, 65, Alltoallw, 66, Ialltoallw, COLLECTIVE, ALL_TO_ALL,                                        \
                      sendbuf, counts, displs, datatypes, recvbuf, recvcounts, recvdispls, recvtypes, comm)            \
    RS_MPI_COLLECTIVE(X, 67, Reduce_scatter, 68, Ireduce_scatter, COLLECTIVE, ALL_TO_ALL,                              \
                      sendbuf, recvbuf, recvcounts, datatype, op, comm)                                                \
    RS_MPI_COLLECTIVE(X, 69, Reduce_scatter_block, 70, Ireduce_scatter_block, COLLECTIVE, ALL_TO_ALL,                  \
                      sendbuf, recvbuf, recvcount, datatype, op, comm)                                                 \
    RS_MPI_COLLECTIVE(X, 71, Scan, 72, Iscan, COLLECTIVE, SCAN, sendbuf, recvbuf, count, datatype, op, comm)           \
    RS_MPI_COLLECTIVE(X, 73, Exscan, 74, Iexscan, COLLECTIVE, SCAN, sendbuf, recvbuf, count, datatype, op, comm)       \
    RS_MPI_COLLECTIVE(X, 75, Neighbor_allgather, 76, Ineighbor_allgather, VISIT, NONE,                                 \
                      sendbuf, count, datatype, recvbuf, recvcount, recvtype, comm)                                    \
    RS_MPI_COLLECTIVE(X, 77, Neighbor_allgatherv, 78, Ineighbor_allgatherv, VISIT, NONE,                               \
                      sendbuf, count, datatype, recvbuf, recvcounts, recvdispls, recvtype, comm)                       \
    RS_MPI_COLLECTIVE(X, 79, Neighbor_alltoall, 80, Ineighbor_alltoall, VISIT, NONE,                                   \
                      sendbuf, count, datatype, recvbuf, recvcount, recvtype, comm)                                    \
    RS_MPI_COLLECTIVE(X, 81, Neighbor_alltoallv, 82, Ineighbor_alltoallv, VISIT, NONE,                                 \
                      sendbuf, counts, displs, datatype, recvbuf, recvcounts, recvdispls, recvtype, comm)              \
    RS_MPI_COLLECTIVE(X, 83, Neighbor_alltoallw, 84, Ineighbor_alltoallw, VISIT, NONE,                                 \
                      sendbuf, counts, offsets, datatypes, recvbuf, recvcounts, recvoffsets, recvtypes, comm)          \
                                                                                                                       \
    X(85, Comm_dup, DERIVE, SETUP, comm, newcomm)                                                                      \
    X(86, Comm_dup_with_info, DERIVE, SETUP, comm, info, newcomm)                                                      \
    X(87, Comm_idup, START_DUPLICATE, SETUP, comm, newcomm, request)                                                   \
    X(88, Comm_split, DERIVE, SETUP, comm, color, key, newcomm)                                                        \
    X(89, Comm_split_type, DERIVE, SETUP, comm, color, key, info, newcomm)                                             \
    X(90, Comm_create, DERIVE, SETUP, comm, group, newcomm)                                                            \
    X(91, Comm_create_group, GATHER_GROUP, SETUP, comm, group, tag, newcomm)                                           \
    X(92, Cart_create, DERIVE_GRID, SETUP, comm, length, dims, periods, reorder, newcomm)                              \
    X(93, Cart_sub, DERIVE, SETUP, comm, dims, newcomm)                                                                \
    X(94, Graph_create, DERIVE, SETUP, comm, length, degrees, destinations, reorder, newcomm)                          \
    X(95, Dist_graph_create, DERIVE, SETUP, comm, length, sources, degrees, destinations, weights, info, reorder,      \
      newcomm)                                                                                                         \
    X(96, Dist_graph_create_adjacent, DERIVE, SETUP, comm, length, sources, sourceweights, outdegree, destinations,    \
      weights, info, reorder, newcomm)                                                                                 \
    X(97, Intercomm_create, JOIN_GROUPS, SETUP, comm, root, bridge, dest, tag, newcomm)                                \
    X(98, Intercomm_merge, DERIVE, SETUP, comm, key, newcomm)                                                          \
    X(99, Comm_free, FREE_COMMUNICATOR, NONE, oldcomm)                                                                 \
    X(100, Comm_disconnect, FREE_COMMUNICATOR, NONE, oldcomm)

/* Two rows: a collective, and its nonblocking twin. */
#define RS_MPI_COLLECTIVE(X, number, name, twin_number, twin, shape, collective, ...)                                  \
    X(number, name, shape, collective, __VA_ARGS__)                                                                    \
    X(twin_number, twin, START_##shape, collective, __VA_ARGS__, request)

/* The type of each parameter. X(type, names...) */
#define RS_MPI_PARAMETERS(X)                                                                                           \
    X(int, count, recvcount, length, dest, source, root, tag, recvtag)                                                 \
    X(int, required, errorcode, color, key, reorder, outdegree)                                                        \
    X(int *, argc, provided, flag, which, outcount, indices, size)                                                     \
    X(const int *, counts, recvcounts, displs, recvdispls)                                                             \
    X(const int *, dims, periods, degrees, sources, destinations, weights, sourceweights)                              \
    X(char ***, argv)                                                                                                  \
    X(const void *, sendbuf)                                                                                           \
    X(void *, recvbuf)                                                                                                 \
    X(const MPI_Aint *, offsets, recvoffsets)                                                                          \
    X(MPI_Comm, comm, bridge)                                                                                          \
    X(MPI_Comm *, newcomm, oldcomm)                                                                                    \
    X(MPI_Datatype, datatype, recvtype)                                                                                \
    X(const MPI_Datatype *, datatypes, recvtypes)                                                                      \
    X(MPI_Group, group)                                                                                                \
    X(MPI_Info, info)                                                                                                  \
    X(MPI_Message *, message)                                                                                          \
    X(MPI_Op, op)                                                                                                      \
    X(MPI_Request, inspected)                                                                                          \
    X(MPI_Request *, request, requests)                                                                                \
    X(MPI_Status *, status, statuses)
/* clang-format on */

typedef enum rs_mpi_number {
#define X(number, name, ...) RS_MPI_NUMBER_##name = (number),
    RS_MPI_FUNCTIONS(X)
#undef X
} rs_mpi_number;
