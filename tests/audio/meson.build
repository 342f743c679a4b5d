suites += {'audio': [
  files('exchange.c', 'test_map_sounds.c') +
  files('bench.c', 'test_follower.c', 'test_metric.c', 'test_player.c', 'test_sound.c', 'test_sound_map.c',
    'test_streams.c', 'test_tempo.c'),
  [audio_dep, support_dep, dependency('libebur128'), dependency('sndfile')]]}
