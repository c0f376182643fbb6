// The fingerprints of some recordings, and the replayed sound known in them.
UNWIND $ids AS id
MATCH (r:Recording {id: id})
RETURN id, r.channels AS channels, r.fingerprint AS fingerprint,
  [r.replayed_channels, r.replayed_starts, r.replayed_ends] AS replayed
