/* What --help prints. */
#pragma once

#include "app/commands/command.h"

#define RS_PURPOSE "Rankscape records an MPI program, and lets you see and hear who made whom wait."

/* How the program that indexes with MPI is started. */
#define RS_JOINT_PROGRAM "mpiexec -n 16 rankscape-mpi"

void rs_help_command(const char *program, const rs_command *command);

/* The module whose options these are, or null. */
const struct rs_module *rs_help_owner(const rs_option *options);
