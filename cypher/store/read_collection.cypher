// The collection and its last two runs, the newest first. Only the newest can be unfinished.
MATCH (g:Graphmine)
RETURN
  g {.workspace, .format, .revision, .synthetic, .next_utterance, .next_speaker} AS collection,
  g {
    name: g.embedder, checksum: g.embedder_checksum, .dimensions,
    choice: g.embedder_choice, fell_back: g.embedder_fell_back
  } AS extractor,
  COLLECT {
    MATCH (run:Run)
    RETURN run {.number, .state, .next_utterance, .similar, .rerank, .decision}
    ORDER BY run.number DESC LIMIT 2
  } AS runs
