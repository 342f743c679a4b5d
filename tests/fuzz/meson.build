# The few files of the program that its settings need are named, which spares the fuzzer's build the rest of it.
targets = static_library('targets', 'exercise.c', 'files.c', 'foreign.c', 'index.c', 'libfuzzer.c', 'recordings.c',
  'protocol.c', 'settings.c', 'steps.c', 'targets.c', '../support/scratch.c', '../../app/cli/arguments.c',
  '../../app/cli/look.c', '../../app/cli/preferences.c', '../../app/lessons/lesson.c',
  c_args: '-DRS_TESTS_FOLDER="@0@"'.format(meson.project_source_root() / 'tests'), dependencies: [scenes_dep, audio_dep])
targets_dep = declare_dependency(link_whole: targets, link_args: '-Wl,--wrap=mmap64,--wrap=munmap',
  dependencies: [scenes_dep, audio_dep])

executable('mutate', 'mutate.c', dependencies: targets_dep)
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable('fuzzer', link_args: '-fsanitize=fuzzer', dependencies: targets_dep)
endif
