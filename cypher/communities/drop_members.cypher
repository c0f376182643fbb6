// Take speakers out of their communities.
UNWIND $rows AS number
MATCH (:Speaker {id: 'S' + number})-[old:MEMBER_OF]->(:Community)
DELETE old
