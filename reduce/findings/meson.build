finding_sources = files('damage.c', 'diagnosis.c', 'drift.c', 'evidence.c', 'rounds.c', 'gains.c', 'handover.c', 'hang.c',
  'imbalance.c', 'incidents.c', 'load.c', 'moving.c', 'noise.c', 'remedies.c', 'stalled.c', 'survey.c',
  'threads.c', 'traffic.c', 'trail.c', 'turns.c', 'words.c')
