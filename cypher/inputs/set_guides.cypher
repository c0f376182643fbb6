// Change what guides the hearing of recordings. Rows are [id, properties].
UNWIND $rows AS row
MATCH (r:Recording {id: row[0]})
WITH r, row, [r.given_turns, r.replayed_channels, r.replayed_starts, r.replayed_ends] AS before
SET r += row[1]
WITH r, before, [r.given_turns, r.replayed_channels, r.replayed_starts, r.replayed_ends] AS after
WHERE any(i IN range(0, 3) WHERE coalesce(before[i], '') <> coalesce(after[i], ''))
SET r.stale = true
