// Take a decision back. Its node stays, as a record.
MATCH (d:Decision {number: $number})
SET d.undone_at = datetime()
