search_sources = files('details.c', 'snippet.c', 'extremes.c', 'meeting.c', 'hits.c', 'lookup.c', 'matches.c',
  'needle.c', 'neighbours.c', 'trawl.c')
