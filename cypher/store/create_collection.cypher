// The one node that says whose collection this is, in which format and from which embedder.
MERGE (g:Graphmine {workspace: $workspace})
ON CREATE SET
  g.name = 'graphmine', g.format = $format, g.synthetic = $synthetic, g.revision = randomUUID(),
  g.embedder = $extractor.name, g.embedder_checksum = $extractor.checksum,
  g.embedder_choice = $extractor.choice, g.embedder_fell_back = $extractor.fell_back,
  g.dimensions = $extractor.dimensions, g.next_utterance = 0, g.next_speaker = 1
