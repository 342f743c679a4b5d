app_sources += files('guide.c', 'projector.c', 'shelf.c', 'shelf_file.c', 'touring.c')
