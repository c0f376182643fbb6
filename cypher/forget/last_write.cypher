// The last transaction that wrote anything.
SHOW DATABASE neo4j YIELD lastCommittedTxn AS transaction
