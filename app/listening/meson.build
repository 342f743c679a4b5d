app_sources += files('caption.c', 'commentary.c', 'narrator.c', 'output.c', 'programme.c',
  'prompter.c', 'recital.c', 'sound_file.c', 'studio.c', 'transport.c')
app_needs += [audio_dep, dependency('sndfile')]
