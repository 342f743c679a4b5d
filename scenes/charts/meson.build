chart_sources = files('axes.c', 'charts.c', 'host.c', 'listing.c', 'plot.c')

chart_sources += files('differences.c', 'functions.c')
