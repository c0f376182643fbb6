// Move a run to a state, making it if it is new.
MERGE (run:Run {number: $number})
ON CREATE SET run.name = 'Run ' + $number, run.started_at = datetime()
SET run.state = $state, run += $facts,
  run.finished_at = CASE $state WHEN 'whole' THEN datetime() END
