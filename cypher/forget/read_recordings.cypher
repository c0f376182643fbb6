// Recordings by id or hash, with those of their properties that hold text.
MATCH (r:Recording)
WHERE r.id IN $ids OR r.hash IN $hashes
RETURN r.id AS id, r.hash AS hash, COUNT { (r)<-[:IN]-() } AS utterances,
  [key IN keys(r) WHERE r[key] IS :: STRING | [key, r[key]]] AS texts
ORDER BY id
