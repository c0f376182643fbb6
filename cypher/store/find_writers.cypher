// The open transactions by which runs claim a workspace's collection.
SHOW TRANSACTIONS YIELD transactionId, metaData, status
WHERE metaData.graphmine_writer = $workspace AND NOT status STARTS WITH 'Terminated'
RETURN transactionId
