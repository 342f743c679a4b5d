app_sources += files('recital.c', 'sound_file.c', 'transport.c')
app_needs += [audio_dep, dependency('sndfile')]
