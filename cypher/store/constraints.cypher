// The keys of the stored graph. Each constraint is also the index that finds a node.
CREATE CONSTRAINT graphmine_collection IF NOT EXISTS FOR (n:Graphmine) REQUIRE n.workspace IS UNIQUE;
CREATE CONSTRAINT graphmine_run IF NOT EXISTS FOR (n:Run) REQUIRE n.number IS UNIQUE;
CREATE CONSTRAINT graphmine_recording IF NOT EXISTS FOR (n:Recording) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphmine_recording_hash IF NOT EXISTS FOR (n:Recording) REQUIRE n.hash IS UNIQUE;
CREATE CONSTRAINT graphmine_utterance IF NOT EXISTS FOR (n:Utterance) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphmine_utterance_number IF NOT EXISTS FOR (n:Utterance) REQUIRE n.number IS UNIQUE;
CREATE CONSTRAINT graphmine_speaker IF NOT EXISTS FOR (n:Speaker) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphmine_community IF NOT EXISTS FOR (n:Community) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphmine_decision IF NOT EXISTS FOR (n:Decision) REQUIRE n.number IS UNIQUE;
CREATE CONSTRAINT graphmine_retired_speaker IF NOT EXISTS FOR (n:RetiredSpeaker) REQUIRE n.id IS UNIQUE;
