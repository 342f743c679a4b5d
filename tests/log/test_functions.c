#include <criterion/criterion.h>
#include <string.h>

#include "base/map.h"
#include "trace/mpi/functions.h"

Test(functions, names_lead_to_meanings)
{
    cr_expect_eq(rs_mpi_function_find("MPI_Init_thread")->role, RS_MPI_INIT);
    cr_expect_eq(rs_mpi_function_find("MPI_Finalize")->role, RS_MPI_FINALIZE);
    cr_expect_eq(rs_mpi_function_find("MPI_Send")->collective, RS_COLLECTIVE_NONE);
    cr_expect_eq(rs_mpi_function_find("MPI_Igatherv")->collective, RS_COLLECTIVE_ALL_TO_ONE);
    cr_expect_eq(rs_mpi_function_find("MPI_Comm_split")->collective, RS_COLLECTIVE_SETUP);
    cr_expect_null(rs_mpi_function_find("MPI_Sen"));
}

/* Live recordings hold these numbers, so rows may be added and never renumbered. */
Test(functions, numbers_have_no_gap_and_never_change)
{
    enum { FIRST_RELEASE_FUNCTIONS = 101 };
    uint64_t hash = 0;
    for (uint32_t number = 0; rs_mpi_function_at(number); number++) {
        const rs_mpi_function *function = rs_mpi_function_at(number);
        cr_assert(function->name && rs_mpi_function_find(function->name) == function);
        if (number < FIRST_RELEASE_FUNCTIONS)
            hash = rs_hash_text(hash, function->name);
    }
    cr_expect_eq(hash, UINT64_C(5761156291869012124));
}
