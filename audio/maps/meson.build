audio_maps = files('amount.c', 'casting.c', 'gauging.c', 'headroom.c',
  'measures.c', 'notes.c', 'phrase.c', 'reader.c', 'store.c',
  'supply.c', 'vocabulary.c', 'watcher.c', '../instruments/ensemble.c', '../instruments/voice.c')
