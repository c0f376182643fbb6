// Every decision, oldest first.
MATCH (d:Decision)
RETURN d.number AS number, d.kind AS kind, d.sides AS sides, d.person AS person, d.role AS role,
  d.former AS former, d.ids AS ids,
  d.made_at.epochMillis AS made_at, d.undone_at IS NOT NULL AS undone
ORDER BY number
