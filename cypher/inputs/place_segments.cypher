// Give voices that came as segment vectors their turns. Rows are [utterance, recording, properties].
UNWIND $rows AS row
MATCH (u:Utterance {id: row[0]})
MERGE (r:Recording {id: row[1]})
ON CREATE SET r.name = r.id
MERGE (u)-[:IN]->(r)
SET u += row[2]
