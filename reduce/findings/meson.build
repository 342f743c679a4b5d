finding_sources = files('cost.c', 'damage.c', 'diagnosis.c', 'drift.c', 'evidence.c', 'gains.c', 'handover.c', 'hang.c',
  'imbalance.c', 'incidents.c', 'load.c', 'moving.c', 'noise.c', 'polling.c', 'remedies.c', 'rounds.c', 'stalled.c', 'survey.c',
  'threads.c', 'traffic.c', 'trail.c', 'turns.c', 'weights.c', 'words.c')
