/* The one table of MPI functions. The capture library's wrappers and rs_mpi_function_find are generated from it.
 *
 *     RS_MPI(X, number, name, since, counts, shape, collective, data, parameters...)
 *
 * - `number` stands for the function in recordings. It never changes and is never reused; a new row takes the next.
 * - `since` is 3 for a function of MPI 3.1, and 4 for one that MPI 4.0 added.
 * - `counts` is BOTH if it has a twin with large counts, and else INT. The twin's name ends in _c, and its number is
 *   RS_MPI_LARGE higher.
 * - `shape` says what a call does, and so how it is recorded: see capture/mpi/shapes.h.
 * - `collective` is whom its members need, as the ending of an rs_collective_kind.
 * - `data` says how many bytes a collective sends (capture/mpi/payload.h), or is the ending of an rs_access_kind.
 * - A parameter's name is its role: it fixes its type, below, and a shape finds its arguments by these names.
 *
 * Each function becomes X(number, name, since, SMALL or LARGE, shape, collective, data, parameters...). */
#pragma once

enum { RS_MPI_LARGE = 256, RS_MPI_NUMBER_LIMIT = 2 * RS_MPI_LARGE };

/* clang-format off */
#define RS_MPI_FUNCTIONS(X)                                                                                            \
    RS_MPI(X, 0, Init, 3, INT, OWN, NONE, NONE, argc, argv)                                                            \
    RS_MPI(X, 1, Init_thread, 3, INT, OWN, NONE, NONE, argc, argv, required, provided)                                 \
    RS_MPI(X, 2, Finalize, 3, INT, OWN, SETUP, NONE)                                                                   \
    RS_MPI(X, 3, Abort, 3, INT, VISIT, NONE, NONE, comm, errorcode)                                                    \
    RS_MPI(X, 101, Session_init, 4, INT, OWN, NONE, NONE, info, errhandler, session)                                   \
    RS_MPI(X, 102, Session_finalize, 4, INT, OWN, NONE, NONE, session)                                                 \
                                                                                                                       \
    RS_MPI(X, 4, Send, 3, BOTH, SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm)                           \
    RS_MPI(X, 5, Bsend, 3, BOTH, SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm)                          \
    RS_MPI(X, 6, Ssend, 3, BOTH, SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm)                          \
    RS_MPI(X, 7, Rsend, 3, BOTH, SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm)                          \
    RS_MPI(X, 8, Recv, 3, BOTH, RECEIVE, NONE, NONE, recvbuf, count, datatype, source, recvtag, comm, status)          \
    RS_MPI(X, 9, Sendrecv, 3, BOTH, EXCHANGE, NONE, NONE, sendbuf, count, datatype, dest, tag, recvbuf, recvcount,     \
           recvtype, source, recvtag, comm, status)                                                                    \
    RS_MPI(X, 10, Sendrecv_replace, 3, BOTH, EXCHANGE, NONE, NONE, recvbuf, count, datatype, dest, tag, source,        \
           recvtag, comm, status)                                                                                      \
    RS_MPI(X, 11, Isend, 3, BOTH, START_SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm, request)          \
    RS_MPI(X, 12, Ibsend, 3, BOTH, START_SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm, request)         \
    RS_MPI(X, 13, Issend, 3, BOTH, START_SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm, request)         \
    RS_MPI(X, 14, Irsend, 3, BOTH, START_SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm, request)         \
    RS_MPI(X, 15, Irecv, 3, BOTH, START_RECEIVE, NONE, NONE, recvbuf, count, datatype, source, recvtag, comm,          \
           request)                                                                                                    \
    RS_MPI(X, 16, Send_init, 3, BOTH, PREPARE_SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm, request)    \
    RS_MPI(X, 17, Bsend_init, 3, BOTH, PREPARE_SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm, request)   \
    RS_MPI(X, 18, Ssend_init, 3, BOTH, PREPARE_SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm, request)   \
    RS_MPI(X, 19, Rsend_init, 3, BOTH, PREPARE_SEND, NONE, NONE, sendbuf, count, datatype, dest, tag, comm, request)   \
    RS_MPI(X, 20, Recv_init, 3, BOTH, PREPARE_RECEIVE, NONE, NONE, recvbuf, count, datatype, source, recvtag, comm,    \
           request)                                                                                                    \
    RS_MPI(X, 21, Start, 3, INT, START, NONE, NONE, request)                                                           \
    RS_MPI(X, 22, Startall, 3, INT, START_ALL, NONE, NONE, length, requests)                                           \
    RS_MPI(X, 23, Cancel, 3, INT, CANCEL, NONE, NONE, request)                                                         \
    RS_MPI(X, 24, Request_free, 3, INT, FREE_REQUEST, NONE, NONE, request)                                             \
    RS_MPI(X, 25, Request_get_status, 3, INT, VISIT, NONE, NONE, inspected, flag, status)                              \
    RS_MPI(X, 26, Buffer_detach, 3, BOTH, VISIT, NONE, NONE, recvbuf, detached)                                        \
    RS_MPI(X, 27, Probe, 3, INT, PROBE, NONE, NONE, source, recvtag, comm, status)                                     \
    RS_MPI(X, 28, Iprobe, 3, INT, POLL, NONE, NONE, source, recvtag, comm, flag, status)                               \
    RS_MPI(X, 29, Mprobe, 3, INT, MATCHED_PROBE, NONE, NONE, source, recvtag, comm, message, status)                   \
    RS_MPI(X, 30, Improbe, 3, INT, MATCHED_POLL, NONE, NONE, source, recvtag, comm, flag, message, status)             \
    RS_MPI(X, 31, Mrecv, 3, BOTH, MATCHED_RECEIVE, NONE, NONE, recvbuf, count, datatype, message, status)              \
    RS_MPI(X, 32, Imrecv, 3, BOTH, START_MATCHED_RECEIVE, NONE, NONE, recvbuf, count, datatype, message, request)      \
    RS_MPI(X, 103, Isendrecv, 4, BOTH, START_EXCHANGE, NONE, NONE, sendbuf, count, datatype, dest, tag, recvbuf,       \
           recvcount, recvtype, source, recvtag, comm, request)                                                        \
    RS_MPI(X, 104, Isendrecv_replace, 4, BOTH, START_REPLACE, NONE, NONE, recvbuf, count, datatype, dest, tag,         \
           source, recvtag, comm, request)                                                                             \
    RS_MPI(X, 105, Psend_init, 4, INT, PREPARE_PARTS_TO, NONE, NONE, sendbuf, partitions, partsize, datatype, dest,    \
           tag, comm, info, request)                                                                                   \
    RS_MPI(X, 106, Precv_init, 4, INT, PREPARE_PARTS_FROM, NONE, NONE, recvbuf, partitions, partsize, datatype,        \
           source, recvtag, comm, info, request)                                                                       \
    RS_MPI(X, 107, Pready, 4, INT, READY, NONE, NONE, partition, inspected)                                            \
    RS_MPI(X, 108, Pready_range, 4, INT, READY_RANGE, NONE, NONE, partition, last, inspected)                          \
    RS_MPI(X, 109, Pready_list, 4, INT, READY_LIST, NONE, NONE, length, indices, inspected)                            \
    RS_MPI(X, 110, Parrived, 4, INT, VISIT, NONE, NONE, inspected, partition, flag)                                    \
                                                                                                                       \
    RS_MPI(X, 33, Wait, 3, INT, WAIT, NONE, NONE, request, status)                                                     \
    RS_MPI(X, 34, Waitall, 3, INT, WAIT_ALL, NONE, NONE, length, requests, statuses)                                   \
    RS_MPI(X, 35, Waitany, 3, INT, WAIT_ANY, NONE, NONE, length, requests, which, status)                              \
    RS_MPI(X, 36, Waitsome, 3, INT, COMPLETE_SOME, NONE, NONE, length, requests, outcount, indices, statuses)          \
    RS_MPI(X, 37, Test, 3, INT, TEST, NONE, NONE, request, flag, status)                                               \
    RS_MPI(X, 38, Testall, 3, INT, TEST_ALL, NONE, NONE, length, requests, flag, statuses)                             \
    RS_MPI(X, 39, Testany, 3, INT, TEST_ANY, NONE, NONE, length, requests, which, flag, status)                        \
    RS_MPI(X, 40, Testsome, 3, INT, COMPLETE_SOME, NONE, NONE, length, requests, outcount, indices, statuses)          \
                                                                                                                       \
    RS_MPI_COLLECTIVE(X, 41, 111, Barrier, Ibarrier, INT, COLLECTIVE, BARRIER, NONE, comm)                             \
    RS_MPI_COLLECTIVE(X, 43, 112, Bcast, Ibcast, BOTH, ROOTED, ONE_TO_ALL, FROM_ROOT, recvbuf, count, datatype, root,  \
           comm)                                                                                                       \
    RS_MPI_COLLECTIVE(X, 45, 113, Scatter, Iscatter, BOTH, ROOTED, ONE_TO_ALL, SCATTERED, sendbuf, count, datatype,    \
           recvbuf, recvcount, recvtype, root, comm)                                                                   \
    RS_MPI_COLLECTIVE(X, 47, 114, Scatterv, Iscatterv, BOTH, ROOTED, ONE_TO_ALL, SCATTERED_V, sendbuf, counts,         \
           displs, datatype, recvbuf, recvcount, recvtype, root, comm)                                                 \
    RS_MPI_COLLECTIVE(X, 49, 115, Gather, Igather, BOTH, ROOTED, ALL_TO_ONE, GATHERED, sendbuf, count, datatype,       \
           recvbuf, recvcount, recvtype, root, comm)                                                                   \
    RS_MPI_COLLECTIVE(X, 51, 116, Gatherv, Igatherv, BOTH, ROOTED, ALL_TO_ONE, GATHERED, sendbuf, count, datatype,     \
           recvbuf, recvcounts, recvdispls, recvtype, root, comm)                                                      \
    RS_MPI_COLLECTIVE(X, 53, 117, Reduce, Ireduce, BOTH, ROOTED, ALL_TO_ONE, REDUCED, sendbuf, recvbuf, count,         \
           datatype, op, root, comm)                                                                                   \
    RS_MPI_COLLECTIVE(X, 55, 118, Allreduce, Iallreduce, BOTH, COLLECTIVE, ALL_TO_ALL, WHOLE, sendbuf, recvbuf,        \
           count, datatype, op, comm)                                                                                  \
    RS_MPI_COLLECTIVE(X, 57, 119, Allgather, Iallgather, BOTH, COLLECTIVE, ALL_TO_ALL, SHARED, sendbuf, count,         \
           datatype, recvbuf, recvcount, recvtype, comm)                                                               \
    RS_MPI_COLLECTIVE(X, 59, 120, Allgatherv, Iallgatherv, BOTH, COLLECTIVE, ALL_TO_ALL, SHARED_V, sendbuf, count,     \
           datatype, recvbuf, recvcounts, recvdispls, recvtype, comm)                                                  \
    RS_MPI_COLLECTIVE(X, 61, 121, Alltoall, Ialltoall, BOTH, COLLECTIVE, ALL_TO_ALL, EACH, sendbuf, count, datatype,   \
           recvbuf, recvcount, recvtype, comm)                                                                         \
    RS_MPI_COLLECTIVE(X, 63, 122, Alltoallv, Ialltoallv, BOTH, COLLECTIVE, ALL_TO_ALL, EACH_V, sendbuf, counts,        \
           displs, datatype, recvbuf, recvcounts, recvdispls, recvtype, comm)                                          \
    RS_MPI_COLLECTIVE(X, 65, 123, Alltoallw, Ialltoallw, BOTH, COLLECTIVE, ALL_TO_ALL, EACH_W, sendbuf, counts,        \
           displs, datatypes, recvbuf, recvcounts, recvdispls, recvtypes, comm)                                        \
    RS_MPI_COLLECTIVE(X, 67, 124, Reduce_scatter, Ireduce_scatter, BOTH, COLLECTIVE, ALL_TO_ALL, PARTS_V, sendbuf,     \
           recvbuf, recvcounts, datatype, op, comm)                                                                    \
    RS_MPI_COLLECTIVE(X, 69, 125, Reduce_scatter_block, Ireduce_scatter_block, BOTH, COLLECTIVE, ALL_TO_ALL, PARTS,    \
           sendbuf, recvbuf, recvcount, datatype, op, comm)                                                            \
    RS_MPI_COLLECTIVE(X, 71, 126, Scan, Iscan, BOTH, COLLECTIVE, SCAN, WHOLE, sendbuf, recvbuf, count, datatype, op,   \
           comm)                                                                                                       \
    RS_MPI_COLLECTIVE(X, 73, 127, Exscan, Iexscan, BOTH, COLLECTIVE, SCAN, WHOLE, sendbuf, recvbuf, count, datatype,   \
           op, comm)                                                                                                   \
    RS_MPI_COLLECTIVE(X, 75, 128, Neighbor_allgather, Ineighbor_allgather, BOTH, COLLECTIVE, NEIGHBOURS, WHOLE,        \
           sendbuf, count, datatype, recvbuf, recvcount, recvtype, comm)                                               \
    RS_MPI_COLLECTIVE(X, 77, 129, Neighbor_allgatherv, Ineighbor_allgatherv, BOTH, COLLECTIVE, NEIGHBOURS, WHOLE,      \
           sendbuf, count, datatype, recvbuf, recvcounts, recvdispls, recvtype, comm)                                  \
    RS_MPI_COLLECTIVE(X, 79, 130, Neighbor_alltoall, Ineighbor_alltoall, BOTH, COLLECTIVE, NEIGHBOURS, EACH, sendbuf,  \
           count, datatype, recvbuf, recvcount, recvtype, comm)                                                        \
    RS_MPI_COLLECTIVE(X, 81, 131, Neighbor_alltoallv, Ineighbor_alltoallv, BOTH, COLLECTIVE, NEIGHBOURS, EACH_V,       \
           sendbuf, counts, displs, datatype, recvbuf, recvcounts, recvdispls, recvtype, comm)                         \
    RS_MPI_COLLECTIVE(X, 83, 132, Neighbor_alltoallw, Ineighbor_alltoallw, BOTH, COLLECTIVE, NEIGHBOURS, EACH_W,       \
           sendbuf, counts, offsets, datatypes, recvbuf, recvcounts, recvoffsets, recvtypes, comm)                     \
                                                                                                                       \
    RS_MPI(X, 85, Comm_dup, 3, INT, DERIVE, SETUP, NONE, comm, newcomm)                                                \
    RS_MPI(X, 86, Comm_dup_with_info, 3, INT, DERIVE, SETUP, NONE, comm, info, newcomm)                                \
    RS_MPI(X, 87, Comm_idup, 3, INT, START_DUPLICATE, SETUP, NONE, comm, newcomm, request)                             \
    RS_MPI(X, 88, Comm_split, 3, INT, DERIVE, SETUP, NONE, comm, color, key, newcomm)                                  \
    RS_MPI(X, 89, Comm_split_type, 3, INT, DERIVE, SETUP, NONE, comm, color, key, info, newcomm)                       \
    RS_MPI(X, 90, Comm_create, 3, INT, DERIVE, SETUP, NONE, comm, group, newcomm)                                      \
    RS_MPI(X, 91, Comm_create_group, 3, INT, GATHER_GROUP, SETUP, NONE, comm, group, tag, newcomm)                     \
    RS_MPI(X, 92, Cart_create, 3, INT, DERIVE_GRID, SETUP, NONE, comm, length, dims, periods, reorder, newcomm)        \
    RS_MPI(X, 93, Cart_sub, 3, INT, DERIVE, SETUP, NONE, comm, dims, newcomm)                                          \
    RS_MPI(X, 94, Graph_create, 3, INT, DERIVE, SETUP, NONE, comm, length, degrees, destinations, reorder, newcomm)    \
    RS_MPI(X, 95, Dist_graph_create, 3, INT, DERIVE, SETUP, NONE, comm, length, sources, degrees, destinations,        \
           weights, info, reorder, newcomm)                                                                            \
    RS_MPI(X, 96, Dist_graph_create_adjacent, 3, INT, DERIVE, SETUP, NONE, comm, length, sources, sourceweights,       \
           outdegree, destinations, weights, info, reorder, newcomm)                                                   \
    RS_MPI(X, 97, Intercomm_create, 3, INT, JOIN_GROUPS, SETUP, NONE, comm, root, bridge, dest, tag, newcomm)          \
    RS_MPI(X, 98, Intercomm_merge, 3, INT, DERIVE, SETUP, NONE, comm, key, newcomm)                                    \
    RS_MPI(X, 227, Comm_set_name, 3, INT, NAME_COMMUNICATOR, NONE, NONE, comm, text)                                   \
    RS_MPI(X, 99, Comm_free, 3, INT, FREE_COMMUNICATOR, NONE, NONE, oldcomm)                                           \
    RS_MPI(X, 100, Comm_disconnect, 3, INT, FREE_COMMUNICATOR, NONE, NONE, oldcomm)                                    \
    RS_MPI(X, 133, Comm_idup_with_info, 4, INT, START_DUPLICATE, SETUP, NONE, comm, info, newcomm, request)            \
    RS_MPI(X, 134, Comm_create_from_group, 4, INT, NAME_GROUP, SETUP, NONE, group, text, info, errhandler, newcomm)    \
    RS_MPI(X, 135, Intercomm_create_from_groups, 4, INT, NAME_GROUP, SETUP, NONE, group, root, othergroup, dest,       \
           text, info, errhandler, newcomm)                                                                            \
    RS_MPI(X, 136, Comm_set_info, 3, INT, VISIT, NONE, NONE, comm, info)                                               \
                                                                                                                       \
    RS_MPI(X, 137, Comm_spawn, 3, INT, VISIT, NONE, NONE, text, words, length, info, root, comm, newcomm, indices)     \
    RS_MPI(X, 138, Comm_spawn_multiple, 3, INT, VISIT, NONE, NONE, length, words, argv, degrees, infos, root, comm,    \
           newcomm, indices)                                                                                           \
    RS_MPI(X, 139, Comm_accept, 3, INT, VISIT, NONE, NONE, text, info, root, comm, newcomm)                            \
    RS_MPI(X, 140, Comm_connect, 3, INT, VISIT, NONE, NONE, text, info, root, comm, newcomm)                           \
    RS_MPI(X, 141, Comm_join, 3, INT, VISIT, NONE, NONE, key, newcomm)                                                 \
    RS_MPI(X, 142, Open_port, 3, INT, VISIT, NONE, NONE, info, answer)                                                 \
    RS_MPI(X, 143, Close_port, 3, INT, VISIT, NONE, NONE, text)                                                        \
    RS_MPI(X, 144, Lookup_name, 3, INT, VISIT, NONE, NONE, text, info, answer)                                         \
    RS_MPI(X, 145, Publish_name, 3, INT, VISIT, NONE, NONE, text, info, port)                                          \
    RS_MPI(X, 146, Unpublish_name, 3, INT, VISIT, NONE, NONE, text, info, port)                                        \
                                                                                                                       \
    RS_MPI(X, 147, Win_create, 3, BOTH, MAKE_WINDOW, SETUP, NONE, recvbuf, extent, unit, info, comm, newwin)           \
    RS_MPI(X, 148, Win_allocate, 3, BOTH, MAKE_WINDOW, SETUP, NONE, extent, unit, info, comm, recvbuf, newwin)         \
    RS_MPI(X, 149, Win_allocate_shared, 3, BOTH, MAKE_WINDOW, SETUP, NONE, extent, unit, info, comm, recvbuf, newwin)  \
    RS_MPI(X, 150, Win_create_dynamic, 3, INT, MAKE_WINDOW, SETUP, NONE, info, comm, newwin)                           \
    RS_MPI(X, 151, Win_free, 3, INT, FREE_WINDOW, SETUP, NONE, oldwin)                                                 \
    RS_MPI(X, 152, Win_fence, 3, INT, FENCE, ALL_TO_ALL, NONE, assertion, win)                                         \
    RS_MPI(X, 153, Win_set_info, 3, INT, VISIT, NONE, NONE, win, info)                                                 \
    RS_MPI(X, 154, Win_attach, 3, INT, VISIT, NONE, NONE, win, recvbuf, extent)                                        \
    RS_MPI(X, 155, Win_detach, 3, INT, VISIT, NONE, NONE, win, sendbuf)                                                \
    RS_MPI(X, 156, Win_post, 3, INT, EXPOSE, NONE, NONE, group, assertion, win)                                        \
    RS_MPI(X, 157, Win_start, 3, INT, BEGIN_ACCESS, NONE, NONE, group, assertion, win)                                 \
    RS_MPI(X, 158, Win_complete, 3, INT, END_ACCESS, NONE, NONE, win)                                                  \
    RS_MPI(X, 159, Win_wait, 3, INT, END_EXPOSURE, NONE, NONE, win)                                                    \
    RS_MPI(X, 160, Win_test, 3, INT, POLL_EXPOSURE, NONE, NONE, win, flag)                                             \
    RS_MPI(X, 161, Win_lock, 3, INT, LOCK, NONE, NONE, key, dest, assertion, win)                                      \
    RS_MPI(X, 162, Win_unlock, 3, INT, UNLOCK, NONE, NONE, dest, win)                                                  \
    RS_MPI(X, 163, Win_lock_all, 3, INT, LOCK_ALL, NONE, NONE, assertion, win)                                         \
    RS_MPI(X, 164, Win_unlock_all, 3, INT, UNLOCK_ALL, NONE, NONE, win)                                                \
    RS_MPI(X, 165, Win_flush, 3, INT, FLUSH, NONE, NONE, dest, win)                                                    \
    RS_MPI(X, 166, Win_flush_all, 3, INT, FLUSH_ALL, NONE, NONE, win)                                                  \
    RS_MPI(X, 167, Win_flush_local, 3, INT, FLUSH, NONE, NONE, dest, win)                                              \
    RS_MPI(X, 168, Win_flush_local_all, 3, INT, FLUSH_ALL, NONE, NONE, win)                                            \
    RS_MPI(X, 169, Win_sync, 3, INT, VISIT, NONE, NONE, win)                                                           \
    RS_MPI(X, 170, Put, 3, BOTH, ACCESS, NONE, PUT, sendbuf, count, datatype, dest, displacement, targetcount,         \
           targettype, win)                                                                                            \
    RS_MPI(X, 171, Rput, 3, BOTH, ACCESS, NONE, PUT, sendbuf, count, datatype, dest, displacement, targetcount,        \
           targettype, win, request)                                                                                   \
    RS_MPI(X, 172, Get, 3, BOTH, ACCESS, NONE, GET, recvbuf, count, datatype, dest, displacement, targetcount,         \
           targettype, win)                                                                                            \
    RS_MPI(X, 173, Rget, 3, BOTH, ACCESS, NONE, GET, recvbuf, count, datatype, dest, displacement, targetcount,        \
           targettype, win, request)                                                                                   \
    RS_MPI(X, 174, Accumulate, 3, BOTH, ACCESS, NONE, ACCUMULATE, sendbuf, count, datatype, dest, displacement,        \
           targetcount, targettype, op, win)                                                                           \
    RS_MPI(X, 175, Raccumulate, 3, BOTH, ACCESS, NONE, ACCUMULATE, sendbuf, count, datatype, dest, displacement,       \
           targetcount, targettype, op, win, request)                                                                  \
    RS_MPI(X, 176, Get_accumulate, 3, BOTH, FETCH, NONE, ACCUMULATE, sendbuf, count, datatype, recvbuf, recvcount,     \
           recvtype, dest, displacement, targetcount, targettype, op, win)                                             \
    RS_MPI(X, 177, Rget_accumulate, 3, BOTH, FETCH, NONE, ACCUMULATE, sendbuf, count, datatype, recvbuf, recvcount,    \
           recvtype, dest, displacement, targetcount, targettype, op, win, request)                                    \
    RS_MPI(X, 178, Fetch_and_op, 3, INT, FETCH_ONE, NONE, ACCUMULATE, sendbuf, recvbuf, targettype, dest,              \
           displacement, op, win)                                                                                      \
    RS_MPI(X, 179, Compare_and_swap, 3, INT, ACCESS_ONE, NONE, ACCUMULATE, sendbuf, comparand, recvbuf, targettype,    \
           dest, displacement, win)                                                                                    \
                                                                                                                       \
    RS_MPI(X, 180, File_open, 3, INT, OPEN_FILE, SETUP, NONE, comm, text, key, info, newfile)                          \
    RS_MPI(X, 181, File_close, 3, INT, CLOSE_FILE, SETUP, NONE, oldfile)                                               \
    RS_MPI(X, 182, File_set_size, 3, INT, SET_FILE, SETUP, NONE, file, position)                                       \
    RS_MPI(X, 183, File_preallocate, 3, INT, SET_FILE, SETUP, NONE, file, position)                                    \
    RS_MPI(X, 184, File_set_info, 3, INT, SET_FILE, SETUP, NONE, file, info)                                           \
    RS_MPI(X, 185, File_set_view, 3, INT, SET_FILE, SETUP, NONE, file, position, datatype, recvtype, text, info)       \
    RS_MPI(X, 186, File_set_atomicity, 3, INT, SET_FILE, SETUP, NONE, file, key)                                       \
    RS_MPI(X, 187, File_sync, 3, INT, SET_FILE, SETUP, NONE, file)                                                     \
    RS_MPI(X, 188, File_seek_shared, 3, INT, SET_FILE, SETUP, NONE, file, position, key)                               \
    RS_MPI(X, 189, File_delete, 3, INT, VISIT, NONE, NONE, text, info)                                                 \
    RS_MPI(X, 190, File_get_size, 3, INT, VISIT, NONE, NONE, file, reached)                                            \
    RS_MPI(X, 191, File_seek, 3, INT, VISIT, NONE, NONE, file, position, key)                                          \
    RS_MPI(X, 192, File_get_position_shared, 3, INT, VISIT, NONE, NONE, file, reached)                                 \
    RS_MPI(X, 193, File_read, 3, BOTH, TRANSFER, NONE, READ, file, recvbuf, count, datatype, status)                   \
    RS_MPI(X, 194, File_iread, 3, BOTH, START_TRANSFER, NONE, READ, file, recvbuf, count, datatype, request)           \
    RS_MPI(X, 195, File_read_all, 3, BOTH, TRANSFER_ALL, ALL_TO_ALL, READ, file, recvbuf, count, datatype, status)     \
    RS_MPI(X, 196, File_iread_all, 3, BOTH, START_TRANSFER_ALL, ALL_TO_ALL, READ, file, recvbuf, count, datatype,      \
           request)                                                                                                    \
    RS_MPI(X, 197, File_read_all_begin, 3, BOTH, BEGIN_TRANSFER_ALL, ALL_TO_ALL, READ, file, recvbuf, count, datatype) \
    RS_MPI(X, 198, File_read_all_end, 3, INT, VISIT, NONE, NONE, file, recvbuf, status)                                \
    RS_MPI(X, 199, File_read_at, 3, BOTH, TRANSFER, NONE, READ, file, position, recvbuf, count, datatype, status)      \
    RS_MPI(X, 200, File_iread_at, 3, BOTH, START_TRANSFER, NONE, READ, file, position, recvbuf, count, datatype,       \
           request)                                                                                                    \
    RS_MPI(X, 201, File_read_at_all, 3, BOTH, TRANSFER_ALL, ALL_TO_ALL, READ, file, position, recvbuf, count,          \
           datatype, status)                                                                                           \
    RS_MPI(X, 202, File_iread_at_all, 3, BOTH, START_TRANSFER_ALL, ALL_TO_ALL, READ, file, position, recvbuf, count,   \
           datatype, request)                                                                                          \
    RS_MPI(X, 203, File_read_at_all_begin, 3, BOTH, BEGIN_TRANSFER_ALL, ALL_TO_ALL, READ, file, position, recvbuf,     \
           count, datatype)                                                                                            \
    RS_MPI(X, 204, File_read_at_all_end, 3, INT, VISIT, NONE, NONE, file, recvbuf, status)                             \
    RS_MPI(X, 205, File_read_shared, 3, BOTH, TRANSFER, NONE, READ, file, recvbuf, count, datatype, status)            \
    RS_MPI(X, 206, File_iread_shared, 3, BOTH, START_TRANSFER, NONE, READ, file, recvbuf, count, datatype, request)    \
    RS_MPI(X, 207, File_read_ordered, 3, BOTH, TRANSFER_ALL, SCAN, READ, file, recvbuf, count, datatype, status)       \
    RS_MPI(X, 208, File_read_ordered_begin, 3, BOTH, BEGIN_TRANSFER_ALL, SCAN, READ, file, recvbuf, count, datatype)   \
    RS_MPI(X, 209, File_read_ordered_end, 3, INT, VISIT, NONE, NONE, file, recvbuf, status)                            \
    RS_MPI(X, 210, File_write, 3, BOTH, TRANSFER, NONE, WRITE, file, sendbuf, count, datatype, status)                 \
    RS_MPI(X, 211, File_iwrite, 3, BOTH, START_TRANSFER, NONE, WRITE, file, sendbuf, count, datatype, request)         \
    RS_MPI(X, 212, File_write_all, 3, BOTH, TRANSFER_ALL, ALL_TO_ALL, WRITE, file, sendbuf, count, datatype, status)   \
    RS_MPI(X, 213, File_iwrite_all, 3, BOTH, START_TRANSFER_ALL, ALL_TO_ALL, WRITE, file, sendbuf, count, datatype,    \
           request)                                                                                                    \
    RS_MPI(X, 214, File_write_all_begin, 3, BOTH, BEGIN_TRANSFER_ALL, ALL_TO_ALL, WRITE, file, sendbuf, count,         \
           datatype)                                                                                                   \
    RS_MPI(X, 215, File_write_all_end, 3, INT, VISIT, NONE, NONE, file, sendbuf, status)                               \
    RS_MPI(X, 216, File_write_at, 3, BOTH, TRANSFER, NONE, WRITE, file, position, sendbuf, count, datatype, status)    \
    RS_MPI(X, 217, File_iwrite_at, 3, BOTH, START_TRANSFER, NONE, WRITE, file, position, sendbuf, count, datatype,     \
           request)                                                                                                    \
    RS_MPI(X, 218, File_write_at_all, 3, BOTH, TRANSFER_ALL, ALL_TO_ALL, WRITE, file, position, sendbuf, count,        \
           datatype, status)                                                                                           \
    RS_MPI(X, 219, File_iwrite_at_all, 3, BOTH, START_TRANSFER_ALL, ALL_TO_ALL, WRITE, file, position, sendbuf, count, \
           datatype, request)                                                                                          \
    RS_MPI(X, 220, File_write_at_all_begin, 3, BOTH, BEGIN_TRANSFER_ALL, ALL_TO_ALL, WRITE, file, position, sendbuf,   \
           count, datatype)                                                                                            \
    RS_MPI(X, 221, File_write_at_all_end, 3, INT, VISIT, NONE, NONE, file, sendbuf, status)                            \
    RS_MPI(X, 222, File_write_shared, 3, BOTH, TRANSFER, NONE, WRITE, file, sendbuf, count, datatype, status)          \
    RS_MPI(X, 223, File_iwrite_shared, 3, BOTH, START_TRANSFER, NONE, WRITE, file, sendbuf, count, datatype, request)  \
    RS_MPI(X, 224, File_write_ordered, 3, BOTH, TRANSFER_ALL, SCAN, WRITE, file, sendbuf, count, datatype, status)     \
    RS_MPI(X, 225, File_write_ordered_begin, 3, BOTH, BEGIN_TRANSFER_ALL, SCAN, WRITE, file, sendbuf, count, datatype) \
    RS_MPI(X, 226, File_write_ordered_end, 3, INT, VISIT, NONE, NONE, file, sendbuf, status)

#define RS_MPI(X, number, name, since, counts, ...) RS_MPI_##counts(X, number, name, since, __VA_ARGS__)
#define RS_MPI_INT(X, number, name, since, ...) X(number, name, since, SMALL, __VA_ARGS__)
#define RS_MPI_BOTH(X, number, name, since, ...)                                                                       \
    X(number, name, since, SMALL, __VA_ARGS__) X((number) + RS_MPI_LARGE, name##_c, 4, LARGE, __VA_ARGS__)

/* Three rows: a collective, its nonblocking form with the next number, and its persistent form. */
#define RS_MPI_COLLECTIVE(X, number, persistent_number, name, nonblocking, counts, shape, ...)                         \
    RS_MPI(X, number, name, 3, counts, shape, __VA_ARGS__)                                                             \
    RS_MPI(X, (number) + 1, nonblocking, 3, counts, START_##shape, __VA_ARGS__, request)                               \
    RS_MPI(X, persistent_number, name##_init, 4, counts, PREPARE_##shape, __VA_ARGS__, info, request)

/* The type of each parameter. X(type, type with large counts, names...) */
#define RS_MPI_PARAMETERS(X)                                                                                           \
    X(int, int, length, dest, source, root, tag, recvtag, partitions, partition, last)                                 \
    X(int, int, required, errorcode, color, key, reorder, outdegree, assertion)                                        \
    X(int, MPI_Count, count, recvcount, targetcount)                                                                   \
    X(int, MPI_Aint, unit)                                                                                             \
    X(int *, int *, argc, provided, flag, which, outcount, indices)                                                    \
    X(int *, MPI_Count *, detached)                                                                                    \
    X(const int *, const MPI_Count *, counts, recvcounts)                                                              \
    X(const int *, const MPI_Aint *, displs, recvdispls)                                                               \
    X(const int *, const int *, dims, periods, degrees, sources, destinations, weights, sourceweights)                 \
    X(char *, char *, answer)                                                                                          \
    X(char **, char **, words)                                                                                         \
    X(char ***, char ***, argv)                                                                                        \
    X(const char *, const char *, text, port)                                                                          \
    X(const void *, const void *, sendbuf, comparand)                                                                  \
    X(void *, void *, recvbuf)                                                                                         \
    X(MPI_Aint, MPI_Aint, extent, displacement)                                                                        \
    X(const MPI_Aint *, const MPI_Aint *, offsets, recvoffsets)                                                        \
    X(MPI_Comm, MPI_Comm, comm, bridge)                                                                                \
    X(MPI_Comm *, MPI_Comm *, newcomm, oldcomm)                                                                        \
    X(MPI_Count, MPI_Count, partsize)                                                                                  \
    X(MPI_Datatype, MPI_Datatype, datatype, recvtype, targettype)                                                      \
    X(const MPI_Datatype *, const MPI_Datatype *, datatypes, recvtypes)                                                \
    X(MPI_Errhandler, MPI_Errhandler, errhandler)                                                                      \
    X(MPI_File, MPI_File, file)                                                                                        \
    X(MPI_File *, MPI_File *, newfile, oldfile)                                                                        \
    X(MPI_Group, MPI_Group, group, othergroup)                                                                         \
    X(MPI_Info, MPI_Info, info)                                                                                        \
    X(const MPI_Info *, const MPI_Info *, infos)                                                                       \
    X(MPI_Message *, MPI_Message *, message)                                                                           \
    X(MPI_Offset, MPI_Offset, position)                                                                                \
    X(MPI_Offset *, MPI_Offset *, reached)                                                                             \
    X(MPI_Op, MPI_Op, op)                                                                                              \
    X(MPI_Request, MPI_Request, inspected)                                                                             \
    X(MPI_Request *, MPI_Request *, request, requests)                                                                 \
    X(MPI_Session *, MPI_Session *, session)                                                                           \
    X(MPI_Status *, MPI_Status *, status, statuses)                                                                    \
    X(MPI_Win, MPI_Win, win)                                                                                           \
    X(MPI_Win *, MPI_Win *, newwin, oldwin)
/* clang-format on */

typedef enum rs_mpi_number {
#define X(number, name, ...) RS_MPI_NUMBER_##name = (number),
    RS_MPI_FUNCTIONS(X)
#undef X
} rs_mpi_number;
