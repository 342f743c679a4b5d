halo_otf2 = executable('halo_otf2', 'tools/halo_otf2.c', dependencies: dependency('otf2'),
  override_options: unsanitized)
sensors_otf2 = executable('sensors_otf2', 'tools/sensors_otf2.c', dependencies: dependency('otf2'),
  override_options: unsanitized)
executable('records_otf2', 'tools/records_otf2.c', dependencies: dependency('otf2'), override_options: unsanitized)

support_library = static_library('support', 'support/halo.c', 'support/scratch.c', 'support/script.c',
  c_args: ['-DRS_HALO_OTF2="@0@"'.format(halo_otf2.full_path()),
    '-DRS_SENSORS_OTF2="@0@"'.format(sensors_otf2.full_path())],
  dependencies: [criterion, reduce_dep])
support_dep = declare_dependency(link_with: support_library, dependencies: reduce_dep)

# Each folder adds its suites to `suites`, as name: [sources, dependencies].
suites = {}
foreach folder : ['base', 'log', 'store', 'reduce', 'flow', 'replay', 'machines', 'capture']
  subdir(folder)
endforeach
if viewer
  foreach folder : ['scenes', 'render3d', 'audio', 'window', 'fuzz']
    subdir(folder)
  endforeach
  if openxr.found()
    subdir('headset')
  endif
endif

foreach name, suite : suites
  program = executable('test-' + name, suite[0], dependencies: [criterion, suite[1]],
    c_args: '-DRS_TESTS_FOLDER="@0@"'.format(meson.current_source_dir()))
  test(name, program, depends: [halo_otf2, sensors_otf2], timeout: 300)
endforeach
