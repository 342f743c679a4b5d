scenes_needs = [reduce_dep, dependency('cglm', include_type: 'system')]
scenes_library = static_library('scenes',
  files('palette.c', 'view.c'),
  c_args: strict, dependencies: scenes_needs)
scenes_dep = declare_dependency(link_with: scenes_library, dependencies: scenes_needs)
