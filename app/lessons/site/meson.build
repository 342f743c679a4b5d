app_sources += files('chapter.c', 'figures.c', 'listing.c', 'pages.c', 'question.c', 'steps.c', 'targets.c')
