! One program for each of MPI's Fortran bindings, chosen by BINDING: 1 is mpif.h, 2 the module mpi, and 3 mpi_f08.
module ring
#if BINDING == 2
    use mpi
#elif BINDING == 3
    use mpi_f08
#endif
    implicit none
#if BINDING == 1
    include 'mpif.h'
#endif
contains
    subroutine pass_on(rank, word)
        integer, intent(in) :: rank
        integer, intent(inout) :: word(2)
        integer :: failure, got(2)
#if BINDING == 3
        type(MPI_Request) :: request
#else
        integer :: request
#endif
        call MPI_Irecv(got, 2, MPI_INTEGER, 1 - rank, 8, MPI_COMM_WORLD, request, failure) ! receives
        call MPI_Send(word, 2, MPI_INTEGER, 1 - rank, 8, MPI_COMM_WORLD, failure) ! sends
        call MPI_Wait(request, MPI_STATUS_IGNORE, failure)
        word = got + 1
    end subroutine
end module

program bindings
    use ring
    use rankscape
    implicit none
    integer :: rank, failure, round, word(2)
    call MPI_Init(failure)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, failure)
    word = rank
    call rankscape_begin('rounds   ')
    do round = 1, 20
        call pass_on(rank, word)
    end do
    call rankscape_count('word', word(1))
    call rankscape_end('rounds')
    call rankscape_mark('passed')
    call MPI_Allreduce(MPI_IN_PLACE, word, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, failure)
    if (rank == 0) print '(i0)', word(1)
    call MPI_Finalize(failure)
end program
