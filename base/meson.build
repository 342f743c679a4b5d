# A cluster that only records need not have inih.
inih = dependency('inih', required: viewer)
base_needs = [dependency('threads'), cc.find_library('m'), inih]
base_library = static_library('base',
  files('assets.c', 'clock.c', 'duration.c', 'error.c', 'file.c', 'map.c', 'memory.c', 'option.c', 'parallel.c',
    'progress.c', 'settings.c', 'settings_values.c', 'text.c', 'user_file.c'),
  embedded_assets,
  c_args: strict + ['-DRS_HAVE_INIH=@0@'.format(inih.found().to_int())],
  include_directories: root, dependencies: base_needs)
base_dep = declare_dependency(link_with: base_library, include_directories: root, dependencies: base_needs)
