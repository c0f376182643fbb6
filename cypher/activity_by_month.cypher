// For each month, the recordings and the different people heard in them.
MATCH (r:Recording)<-[:IN]-()-[:SPOKEN_BY]->(s)
WHERE r.started_at IS NOT NULL AND s.ignored IS NULL
RETURN left(toString(r.started_at), 7) AS month, count(DISTINCT r) AS recordings,
  count(DISTINCT s) AS speakers
ORDER BY month
