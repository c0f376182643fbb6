// Swap every vector and the embedder at once. The parts' vectors were the old embedder's.
MATCH (g:Graphmine)
SET g.revision = randomUUID(), g.embedder = $extractor.name, g.dimensions = $extractor.dimensions,
  g.embedder_checksum = $extractor.checksum, g.embedder_choice = $extractor.choice,
  g.embedder_fell_back = $extractor.fell_back
WITH g
UNWIND range(0, size($numbers) - 1) AS i
MATCH (u:Utterance {number: $numbers[i]})
SET u.vector = $vectors[i]
REMOVE u.parts
