// Replayed sound that was set aside: menu prompts, hold music, adverts.
MATCH (r:Recording)
WHERE r.replayed_starts IS NOT NULL
UNWIND range(0, size(r.replayed_starts) - 1) AS i
RETURN r.id AS recording, r.replayed_channels[i] AS channel, r.replayed_starts[i] AS start,
  r.replayed_ends[i] AS end
ORDER BY recording, start, channel
