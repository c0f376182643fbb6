// The strongest contacts within the largest community, as a picture.
MATCH (community:Community)
WITH community ORDER BY community.speakers DESC, community.number LIMIT 1
MATCH (community)<-[:MEMBER_OF]-(a)-[contact:SPOKE_WITH]->(b)-[:MEMBER_OF]->(community)
RETURN a, contact, b
ORDER BY contact.recordings DESC LIMIT 100
