base_needs = [dependency('threads'), cc.find_library('m')]
base_library = static_library('base',
  files('assets.c', 'clock.c', 'duration.c', 'error.c', 'file.c', 'map.c', 'memory.c', 'option.c', 'parallel.c', 'progress.c',
    'text.c'),
  embedded_assets,
  c_args: strict, include_directories: root, dependencies: base_needs)
base_dep = declare_dependency(link_with: base_library, include_directories: root, dependencies: base_needs)
