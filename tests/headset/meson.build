headset_needs = [dependency('epoxy', include_type: 'system'), cc.find_library('m')]

# The loader opens this, so it takes only the loader's headers.
shared_module('test-runtime',
  files('actions.c', 'frames.c', 'input.c', 'instance.c', 'layers.c', 'log.c', 'negotiation.c', 'objects.c', 'paths.c',
    'pose.c', 'profiles.c', 'script.c', 'session.c', 'spaces.c', 'swapchains.c', 'system.c'),
  include_directories: root, gnu_symbol_visibility: 'hidden',
  dependencies: [headset_needs, dependency('dl'), openxr.partial_dependency(compile_args: true, includes: true)])

executable('offender', 'offender.c', dependencies: [headset_needs, dependency('x11'), openxr])
