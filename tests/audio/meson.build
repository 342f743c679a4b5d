halo_path = meson.project_build_root() / 'tests/halo_otf2'
suites += {'audio': [
  files('bench.c', 'halo.c', 'test_follower.c', 'test_metric.c', 'test_player.c', 'test_sound.c', 'test_sound_map.c',
    'test_tempo.c'),
  [audio_dep, support_dep, dependency('libebur128'), dependency('sndfile'),
    declare_dependency(compile_args: '-DRS_HALO_OTF2="@0@"'.format(halo_path))]]}
