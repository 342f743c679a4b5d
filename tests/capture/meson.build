executable('print_events', 'print_events.c', dependencies: trace_dep)

if have_mpi
  guest = {'include_directories': root, 'override_options': unsanitized}
  scenario_sources = files('callbacks.c', 'collectives.c', 'deadlocks.c', 'endings.c', 'messages.c', 'mpi_4.c',
    'payloads.c', 'scenarios.c', 'spans.c', 'storage.c')
  scenario_needs = [mpi_dep, dependency('threads')]
  executable('scenarios', scenario_sources, dependencies: scenario_needs, kwargs: guest)
  if 'openmpi' in mpis
    executable('scenarios-openmpi', scenario_sources, dependencies: [mpis['openmpi']['dependency'], dependency('threads')],
      c_args: '-Wno-stringop-overread', kwargs: guest)
  endif
  shared_module('scenarios', scenario_sources, dependencies: scenario_needs, kwargs: guest)
  shared_library('other_tool', 'other_tool.c', dependencies: mpi_dep, kwargs: guest)
  executable('staged_loops', 'staged_loops.c', dependencies: scenario_needs, kwargs: guest)
  executable('staged_waits', 'staged_waits.c', dependencies: scenario_needs, kwargs: guest)
  executable('late_loader', 'late_loader.c', dependencies: cc.find_library('dl', required: false), kwargs: guest)
  executable('call_loops', '../tools/call_loops.c', dependencies: mpi_dep, kwargs: guest)
  executable('routine_loop', '../tools/routine_loop.c', c_args: '-finstrument-functions', dependencies: mpi_dep, kwargs: guest)
  executable('known_pattern', '../tools/known_pattern.c', dependencies: mpi_dep, kwargs: guest)
  shared_module('prompt_ranks', '../tools/prompt_ranks.c', dependencies: mpi_dep.partial_dependency(compile_args: true, includes: true),
    override_options: unsanitized)
  executable('workloads', '../tools/workloads.c', dependencies: mpi_dep, kwargs: guest)
  # The tests compile these in several ways. They stand here so that the linter knows their flags.
  static_library('compiled_by_tests', 'annotated.c', 'gaps.c', 'hybrid.c', 'jumps.c', 'layered.c', 'mistakes.c',
    'nosy_reader.c', 'teams.c', viewer ? 'routines.cpp' : [],
    c_args: '-Wno-unknown-pragmas', cpp_args: '-DMPICH_SKIP_MPICXX', dependencies: mpi_dep, build_by_default: false, kwargs: guest)
  foreign_mpi = shared_library('foreign_mpi', 'foreign_mpi.c', kwargs: guest)
  executable('foreign_program', 'foreign_program.c', link_with: foreign_mpi, kwargs: guest)
endif
