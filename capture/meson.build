# Where the libraries and examples are installed, under the prefix.
private_folder = get_option('libdir') / 'rankscape'
# What runs under the user's MPI is loaded into programs that have no sanitizer's runtime.
unsanitized = ['b_sanitize=none']

have_mpi = false
if get_option('mpicc') == ''
  mpicc = find_program('mpicc.mpich', 'mpicc', required: false)
elif get_option('mpicc') != 'none'
  mpicc = find_program(get_option('mpicc'))
endif

if get_option('mpicc') != 'none' and mpicc.found()
  mpi_compile_args = []
  mpi_link_args = []
  foreach word : run_command(mpicc, '-show', check: false).stdout().replace('"', '').split()
    if word.startswith('-I')
      mpi_compile_args += ['-isystem', word.substring(2)]
    elif word.startswith('-L') or word.startswith('-l') or word.startswith('-Wl,')
      mpi_link_args += word
    endif
  endforeach
  have_mpi = cc.has_header_symbol('mpi.h', 'MPICH_NUMVERSION', args: mpi_compile_args)
  if not have_mpi and get_option('mpicc') != ''
    error(mpicc.full_path() + ' is no compiler wrapper of MPICH or of an MPI derived from it, which recording needs')
  endif
endif
summary('Recording', have_mpi, bool_yn: true)
if not have_mpi
  subdir_done()
endif

fs = import('fs')
mpiexec_path = fs.parent(mpicc.full_path()) / fs.name(mpicc.full_path()).replace('mpicc', 'mpiexec')
# GCC takes MPI_STATUSES_IGNORE for an array that is too short, and clang-tidy does not know that warning.
mpi_dep = declare_dependency(link_args: mpi_link_args,
  compile_args: mpi_compile_args + ['-Wno-stringop-overflow', '-Wno-unknown-warning-option'])

preloaded = {
  'c_args': strict + mpi_compile_args,
  'include_directories': root,
  'dependencies': [dependency('threads'), cc.find_library('dl', required: false)],
  'gnu_symbol_visibility': 'hidden',
  'override_options': unsanitized,
  'install': true,
  'install_dir': private_folder,
}
shared_library('rankscape-capture',
  files('clock.c', 'collectives.c', 'communicators.c', 'completion.c', 'handles.c', 'host.c', 'library.c', 'members.c',
    'messages.c', 'pending.c', 'process.c', 'stream.c', 'symbols.c', 'wrappers.c'),
  kwargs: preloaded)
shared_library('rankscape-yield', files('symbols.c', 'yield.c'), kwargs: preloaded)
