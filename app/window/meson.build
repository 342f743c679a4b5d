app_needs += [audio_dep, dependency('glfw3', include_type: 'system')]
app_sources += files('afterglow.c', 'display.c', 'dossier.c', 'following.c', 'keeper.c', 'keyboard.c', 'loader.c',
  'moments.c', 'pilot.c', 'porter.c', 'reception.c', 'reopening.c', 'screenshot.c', 'settings.c', 'sighting.c',
  'sound.c', 'title.c', 'viewer.c', 'watch.c', 'window.c')
