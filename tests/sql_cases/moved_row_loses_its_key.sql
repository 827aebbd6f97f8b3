-- The fault: A row that changes shard keeps its key without a check, although another row of the
-- same statement has taken that key meanwhile.

CREATE TABLE pegs (id BIGINT PRIMARY KEY, board BIGINT) SHARD BY HASH (board);

INSERT INTO pegs VALUES (-5,1), (5,1);

UPDATE pegs SET id = ABS(id), board = 2;
! duplicate primary key

UPDATE pegs SET id = -ABS(id), board = 2;
! duplicate primary key

UPDATE pegs SET id = -id, board = id;

SELECT id, board FROM pegs ORDER BY id;
|-5|5|
|5|-5|
