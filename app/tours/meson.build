app_sources += files('guide.c', 'touring.c')
