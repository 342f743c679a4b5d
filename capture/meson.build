# Where the libraries and examples are installed, under the prefix.
private_folder = get_option('libdir') / 'rankscape'
# What runs under the user's MPI is loaded into programs that have no sanitizer's runtime.
unsanitized = ['b_sanitize=none']

install_headers('include/rankscape.h', 'include/rankscape.f90')

# The first compiler wrapper of each binary interface counts. The examples are built with the first of all.
fs = import('fs')
named = get_option('mpicc') not in ['', 'none']
wrappers = named ? get_option('mpicc').split(',') : ['mpicc.mpich', 'mpicc', 'mpicc.openmpi']
if get_option('mpicc') == 'none'
  wrappers = []
endif
mpis = {}
foreach wrapper : wrappers
  mpicc = find_program(wrapper, required: named)
  if not mpicc.found()
    continue
  endif
  compile_args = []
  link_args = []
  foreach word : run_command(mpicc, '-show', check: false).stdout().replace('"', '').split()
    if word.startswith('-I')
      compile_args += ['-isystem', word.substring(2)]
    elif word.startswith('-L') or word.startswith('-l') or word.startswith('-Wl,')
      link_args += word
    endif
  endforeach
  flavour = ''
  foreach candidate, mark : {'mpich': 'MPICH_NUMVERSION', 'openmpi': 'OPEN_MPI'}
    if cc.has_header_symbol('mpi.h', mark, args: compile_args)
      flavour = candidate
    endif
  endforeach
  if flavour == '' and named
    error(mpicc.full_path() + ' is no compiler wrapper of MPICH, of an MPI derived from it, or of Open MPI')
  elif flavour == '' or flavour in mpis
    continue
  endif
  # GCC takes MPI_STATUSES_IGNORE for an array that is too short, and clang-tidy does not know that warning.
  mpis += {flavour: {'compile_args': compile_args, 'dependency': declare_dependency(link_args: link_args,
    compile_args: compile_args + ['-Wno-stringop-overflow', '-Wno-unknown-warning-option'])}}
  if mpis.keys().length() == 1
    mpi_dep = mpis[flavour]['dependency']
    mpiexec_path = fs.parent(mpicc.full_path()) / fs.name(mpicc.full_path()).replace('mpicc', 'mpiexec')
  endif
endforeach
have_mpi = mpis.keys().length() > 0
summary('Recording', have_mpi ? mpis.keys() : 'no', list_sep: ', ')
if not have_mpi
  subdir_done()
endif

guest_needs = [dependency('threads'), cc.find_library('dl', required: false)]
# A call passes through many small functions, and is a fifth cheaper once they are inlined across files.
whole = cc.has_multi_link_arguments('-flto=auto') ? ['-flto=auto', '-O3'] : []
preloaded = {
  'include_directories': root,
  'gnu_symbol_visibility': 'hidden',
  'override_options': unsanitized,
  'install': true,
  'install_dir': private_folder,
}
capture_library = shared_library('rankscape-capture',
  files('annotations.c', 'callbacks.c', 'calls.c', 'clock.c', 'counters.c', 'exports.c', 'file.c', 'host.c',
    'lifetime.c', 'local.c', 'muster.c', 'names.c', 'objects.c', 'openmp.c', 'patterns.c', 'plugins.c', 'process.c',
    'routines.c', 'settings.c', 'sites.c', 'skips.c', 'spool.c', 'stream.c', 'symbols.c', 'thread.c', 'totals.c',
    'visits.c'),
  c_args: strict + quick + whole, link_args: whole + cc.get_supported_link_arguments('-static-libgcc'),
  dependencies: guest_needs,
  kwargs: preloaded)
foreach flavour, mpi : mpis
  shared_library('rankscape-' + flavour,
    files('mpi/clocks.c', 'mpi/collectives.c', 'mpi/communicators.c', 'mpi/completion.c', 'mpi/epochs.c', 'mpi/flavour.c',
      'mpi/handles.c', 'mpi/library.c', 'mpi/members.c', 'mpi/messages.c', 'mpi/pending.c', 'mpi/recorders.c', 'mpi/topology.c'),
    c_args: strict + quick + whole + mpi['compile_args'], link_args: whole, dependencies: guest_needs, kwargs: preloaded)
  executable('rankscape-calibrate-' + flavour, 'calibration/benchmark.c', 'calibration/trials.c', c_args: strict,
    dependencies: mpi['dependency'], kwargs: preloaded)
endforeach
shared_library('rankscape-local', files('local_exports.c', 'symbols.c'), c_args: strict, link_with: capture_library,
  dependencies: guest_needs, kwargs: preloaded)
shared_library('rankscape-yield', files('symbols.c', 'yield.c'), c_args: strict, dependencies: guest_needs,
  kwargs: preloaded)
executable('rankscape-drain', 'drain.c', c_args: strict, kwargs: preloaded)

papi = dependency('papi', required: false)
summary('Counters (PAPI)', papi.found(), bool_yn: true)
if papi.found()
  shared_library('rankscape-papi', 'papi.c', c_args: strict, dependencies: guest_needs + papi, kwargs: preloaded)
endif
