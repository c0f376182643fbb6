// The speakers who have a name or a role or are ignored, and the decisions behind that.
MATCH (s:Speaker)
WHERE s.name <> s.id OR coalesce(s.ignored, s.name_decision, s.role_decision, s.ignored_decision) IS NOT NULL
RETURN s.number AS speaker, nullIf(s.name, s.id) AS name, s.ignored AS ignored,
  s.name_decision AS name_decision, s.role_decision AS role_decision,
  s.ignored_decision AS ignored_decision
