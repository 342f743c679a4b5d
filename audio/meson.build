audio_needs = [reduce_dep, dependency('openal', version: '>= 1.19'), dependency('cglm', include_type: 'system')]
audio_sources = files('culprits.c', 'device.c', 'engine.c', 'faders.c', 'feed.c', 'follower.c', 'hang.c', 'incidents.c',
  'journal.c', 'legend.c', 'metric.c', 'mixer.c', 'output.c', 'performer.c', 'placer.c', 'player.c', 'readings.c',
  'relay.c', 'rendering.c', 'sound_map.c', 'synthesiser.c', 'tempo.c',
  'instruments/bells.c', 'instruments/ensemble.c', 'instruments/percussion.c', 'instruments/resonator.c',
  'instruments/swell.c', 'instruments/tone.c', 'instruments/voice.c',
  'maps/amount.c', 'maps/casting.c', 'maps/gauging.c', 'maps/headroom.c', 'maps/measures.c', 'maps/notes.c',
  'maps/phrase.c', 'maps/reader.c', 'maps/store.c', 'maps/supply.c', 'maps/vocabulary.c', 'maps/watcher.c')
audio_library = static_library('audio', audio_sources, c_args: strict + ['-DAL_ALEXT_PROTOTYPES'],
  dependencies: audio_needs)
audio_dep = declare_dependency(link_with: audio_library, dependencies: audio_needs)
