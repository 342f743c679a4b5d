app_needs += [audio_dep, dependency('glfw3', include_type: 'system')]
app_sources += files('afterglow.c', 'pilot.c')
app_sources += files('following.c', 'reopening.c', 'sighting.c', 'watch.c')
app_sources += files('dossier.c', 'keeper.c', 'keyboard.c', 'porter.c', 'reception.c', 'screenshot.c')
app_sources += files('display.c', 'loader.c', 'moments.c', 'settings.c', 'sound.c', 'title.c', 'viewer.c', 'window.c')
