suites += {'audio': [
  files('../../app/listening/transport.c', '../scenes/fixture.c', 'bench.c', 'exchange.c', 'test_follower.c',
    'test_map_sounds.c', 'test_metric.c', 'test_player.c', 'test_relay.c', 'test_sound.c', 'test_sound_map.c',
    'test_space.c', 'test_streams.c', 'test_tempo.c'),
  [audio_dep, scenes_dep, support_dep, dependency('libebur128'), dependency('sndfile')]]}
