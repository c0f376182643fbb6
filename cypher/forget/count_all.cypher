// How much the database holds.
RETURN COUNT { () } AS nodes, COUNT { ()-->() } AS edges
