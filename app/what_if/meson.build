app_sources += files('forecaster.c', 'panel.c', 'supposition.c', 'what_if.c')
