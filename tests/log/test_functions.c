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
Test(functions, numbers_never_change)
{
    enum { FIRST_RELEASE_FUNCTIONS = 101, FUNCTIONS_OF_MPI_4 = 227, LARGE_TWINS = 256, NUMBERS_OF_MPI_4 = 512 };
    uint64_t hash = 0;
    uint64_t whole = 0;
    for (uint32_t number = 0; number < NUMBERS_OF_MPI_4; number++) {
        const rs_mpi_function *function = rs_mpi_function_at(number);
        cr_assert(function ? rs_mpi_function_find(function->name) == function : number >= FIRST_RELEASE_FUNCTIONS);
        if (number < FIRST_RELEASE_FUNCTIONS)
            hash = rs_hash_text(hash, function->name);
        if (function && number % LARGE_TWINS < FUNCTIONS_OF_MPI_4)
            whole = rs_hash_text(rs_hash_mix(whole, number), function->name);
    }
    cr_expect_eq(hash, UINT64_C(5761156291869012124));
    cr_expect_eq(whole, UINT64_C(8614973172684417180));
}
