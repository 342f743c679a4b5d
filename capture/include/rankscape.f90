! Names the parts of your program in a Rankscape recording, as rankscape.h does. Compile this file with your program.
!
!     use rankscape
!     call rankscape_begin('solve')
!     call rankscape_count('residual', residual)
!     call rankscape_end('solve')
!
! There is no library to link, but for -ldl with a glibc before 2.34. Unless the program runs under `rankscape record`,
! a call only tests a flag. Blanks at the end of a name are dropped.
module rankscape
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: rankscape_begin, rankscape_end, rankscape_mark, rankscape_count

    interface rankscape_count
        module procedure count_double, count_single, count_integer, count_long
    end interface

    interface
        function dlsym(handle, name) bind(c, name='dlsym')
            import :: c_ptr, c_char, c_funptr
            type(c_ptr), value :: handle
            character(kind=c_char), intent(in) :: name(*)
            type(c_funptr) :: dlsym
        end function
    end interface

    abstract interface
        subroutine event_routine(kind, name, length, amount) bind(c)
            import :: c_int, c_char, c_size_t, c_double
            integer(c_int), value :: kind
            character(kind=c_char), intent(in) :: name(*)
            integer(c_size_t), value :: length
            real(c_double), value :: amount
        end subroutine
    end interface

    integer(c_int), parameter :: begin_kind = 1, end_kind = 2, mark_kind = 3, count_kind = 4
    logical, volatile, save :: absent = .false.
    type(c_funptr), volatile, save :: known = c_null_funptr

contains

    recursive subroutine send(kind, name, amount)
        integer(c_int), intent(in) :: kind
        character(*), intent(in) :: name
        real(c_double), intent(in) :: amount
        procedure(event_routine), pointer :: event
        type(c_funptr) :: found
        if (absent) return
        found = known
        if (.not. c_associated(found)) then
            found = dlsym(c_null_ptr, 'rankscape_event_v1' // c_null_char)
            known = found
            absent = .not. c_associated(found)
            if (absent) return
        end if
        call c_f_procpointer(found, event)
        call event(kind, name, int(len_trim(name), c_size_t), amount)
    end subroutine

    recursive subroutine rankscape_begin(name)
        character(*), intent(in) :: name
        call send(begin_kind, name, 0.0_c_double)
    end subroutine

    recursive subroutine rankscape_end(name)
        character(*), intent(in) :: name
        call send(end_kind, name, 0.0_c_double)
    end subroutine

    recursive subroutine rankscape_mark(name)
        character(*), intent(in) :: name
        call send(mark_kind, name, 0.0_c_double)
    end subroutine

    recursive subroutine count_double(name, amount)
        character(*), intent(in) :: name
        real(c_double), intent(in) :: amount
        call send(count_kind, name, amount)
    end subroutine

    recursive subroutine count_single(name, amount)
        character(*), intent(in) :: name
        real(c_float), intent(in) :: amount
        call send(count_kind, name, real(amount, c_double))
    end subroutine

    recursive subroutine count_integer(name, amount)
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: amount
        call send(count_kind, name, real(amount, c_double))
    end subroutine

    recursive subroutine count_long(name, amount)
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: amount
        call send(count_kind, name, real(amount, c_double))
    end subroutine

end module
