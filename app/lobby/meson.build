app_sources += files('browser.c', 'dialog.c', 'lessons.c', 'lobby.c', 'ridges.c', 'start.c')
