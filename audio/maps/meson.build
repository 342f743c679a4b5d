audio_maps = files('amount.c', 'notes.c', 'phrase.c', 'reader.c', 'store.c', 'vocabulary.c', 'watcher.c')
