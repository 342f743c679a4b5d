app_sources += files('browser.c', 'dialog.c', 'lobby.c', 'ridges.c', 'start.c')
