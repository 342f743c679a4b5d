project('rankscape', 'c', version: '0.1.0', meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'cpp_std=c++17', 'buildtype=debugoptimized', 'warning_level=2'])

cc = meson.get_compiler('c')
root = include_directories('.')
viewer = get_option('viewer')

add_project_arguments('-D_GNU_SOURCE', '-Wno-unused-parameter', '-Wno-missing-field-initializers', language: 'c')
# For the source. Tests keep the default warnings.
strict = ['-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla',
  '-Wno-format-nonliteral']

# For the folders that touch every event. A string instruction takes dozens of cycles to start, which is more than
# clearing or copying one of their small records does.
quick = cc.get_supported_arguments('-mstringop-strategy=vector_loop', '-fno-tree-loop-distribute-patterns')

subdir('assets')
subdir('base')
subdir('trace')
subdir('capture')
subdir('examples')
subdir('reduce')
if viewer
  subdir('scenes')
  subdir('render3d')
  subdir('audio')
endif
subdir('app')

# Here, so that it is build/rankscape.
rankscape = executable('rankscape', 'app/main.c', c_args: strict, dependencies: app_dep, install: true)
# The first hands over to the one for another MPI, if that one's launcher starts it.
mpi_program = 'rankscape-mpi'
foreach flavour, mpi : mpis
  executable(mpi_program == '' ? 'rankscape-mpi-' + flavour : mpi_program,
    files('app/mpi/ending.c', 'app/mpi/launcher.c', 'app/mpi/logbook.c', 'app/mpi/main.c', 'app/mpi/world.c'),
    c_args: strict + '-DRS_FLAVOUR="@0@"'.format(flavour), dependencies: [app_dep, mpi['dependency']], install: true)
  mpi_program = ''
endforeach

subdir('packaging')

criterion = dependency('criterion', required: get_option('tests'))
if criterion.found()
  subdir('tests')
endif
