// The tombstones. One with no turns stands for a whole recording, or a vector.
MATCH (f:Forgotten)
RETURN f.hash AS hash, f.channel AS channel, f.starts AS starts, f.ends AS ends
