// The 40 most frequent contacts, as a picture. A line's number counts the shared recordings.
// Speakers with a role, such as agents or a host, would connect everyone and are left out.
MATCH (a:Speaker)-[contact:SPOKE_WITH]->(b:Speaker)
WHERE coalesce(a.ignored, b.ignored, a.role, b.role) IS NULL
RETURN a, contact, b
ORDER BY contact.recordings DESC, a.number, b.number LIMIT 40
