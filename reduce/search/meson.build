search_sources = files('details.c', 'extremes.c', 'hits.c', 'lookup.c', 'matches.c', 'meeting.c', 'needle.c',
  'neighbours.c', 'snippet.c', 'trawl.c')
