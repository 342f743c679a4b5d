subdir('maps')
audio_needs = [reduce_dep, dependency('openal', version: '>= 1.19'), dependency('cglm', include_type: 'system')]
audio_library = static_library('audio',
  files('culprits.c', 'device.c', 'engine.c', 'faders.c', 'feed.c', 'follower.c', 'hang.c', 'incidents.c', 'journal.c',
    'legend.c', 'metric.c', 'mixer.c', 'output.c', 'performer.c', 'placer.c', 'player.c', 'readings.c', 'rendering.c',
    'relay.c', 'sound_map.c', 'synthesiser.c', 'tempo.c'),
  files('instruments/bells.c', 'instruments/percussion.c', 'instruments/resonator.c', 'instruments/swell.c',
    'instruments/tone.c'),
  audio_maps,
  c_args: strict + ['-DAL_ALEXT_PROTOTYPES'], dependencies: audio_needs)
audio_dep = declare_dependency(link_with: audio_library, dependencies: audio_needs)
