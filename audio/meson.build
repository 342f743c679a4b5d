subdir('maps')
audio_needs = [reduce_dep, dependency('openal', version: '>= 1.19')]
audio_library = static_library('audio',
  files('device.c', 'engine.c', 'feed.c', 'follower.c', 'legend.c', 'metric.c', 'mixer.c', 'player.c', 'rendering.c', 'sound_map.c',
    'synthesiser.c', 'tempo.c', 'instruments/percussion.c', 'instruments/swell.c', 'instruments/tone.c'),
  audio_maps,
  files('culprits.c', 'faders.c', 'hang.c', 'incidents.c', 'instruments/bells.c', 'instruments/resonator.c'),
  c_args: strict + ['-DAL_ALEXT_PROTOTYPES'], dependencies: audio_needs)
audio_dep = declare_dependency(link_with: audio_library, dependencies: audio_needs)
