// The recordings that are due to be embedded again.
MATCH (r:Recording {stale: true})
RETURN r.id AS id, r.hash AS hash, r.file AS file, r.given_turns AS given_turns,
  [r.replayed_channels, r.replayed_starts, r.replayed_ends] AS replayed
ORDER BY id
