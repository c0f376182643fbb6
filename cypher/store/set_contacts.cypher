// Make or update contacts. Rows hold the columns of read_contacts.
UNWIND $rows AS row
MATCH (a:Speaker {id: 'S' + row[0]}), (b:Speaker {id: 'S' + row[1]})
MERGE (a)-[c:SPOKE_WITH]->(b)
SET c.recordings = row[2], c.seconds = row[3], c.confidence = row[6],
  c.first_at = CASE WHEN row[4] IS NOT NULL THEN datetime({epochMillis: toInteger(row[4])}) END,
  c.last_at = CASE WHEN row[5] IS NOT NULL THEN datetime({epochMillis: toInteger(row[5])}) END
