// The statements that make the constraints.
SHOW CONSTRAINTS YIELD createStatement AS statement
