// Delete contacts. Rows are [first speaker, second speaker].
UNWIND $rows AS row
MATCH (:Speaker {id: 'S' + row[0]})-[c:SPOKE_WITH]->(:Speaker {id: 'S' + row[1]})
DELETE c
