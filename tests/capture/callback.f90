! An attribute's callback in Fortran, which reaches MPI through the bindings.
subroutine farewell(comm, key, value, state, error)
  use mpi
  integer :: comm, key, error, rank, number
  integer(kind=mpi_address_kind) :: value, state
  number = 0
  call mpi_comm_rank(mpi_comm_world, rank, error)
  call mpi_sendrecv_replace(number, 1, mpi_integer, 1 - rank, 4, 1 - rank, 4, mpi_comm_world, mpi_status_ignore, error)
end subroutine

program callback
  use mpi
  external :: farewell
  integer :: comm, key, error
  call mpi_init(error)
  call mpi_comm_create_keyval(mpi_comm_null_copy_fn, farewell, key, 0_mpi_address_kind, error)
  call mpi_comm_dup(mpi_comm_world, comm, error)
  call mpi_comm_set_attr(comm, key, 0_mpi_address_kind, error)
  call mpi_comm_free(comm, error)
  call mpi_finalize(error)
end program
