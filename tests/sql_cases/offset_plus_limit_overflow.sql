-- The fault: The per-shard limit is computed as OFFSET + LIMIT, which overflows to a negative
-- number.

CREATE TABLE laps (id BIGINT PRIMARY KEY, secs BIGINT) SHARD BY HASH (id);

INSERT INTO laps VALUES (1,71), (2,64), (3,90), (4,64), (5,58), (6,83), (7,71), (8,99), (9,60),
  (10,77), (11,64), (12,85);

SELECT id, secs FROM laps ORDER BY secs, id LIMIT 4 OFFSET 3;
|4|64|
|11|64|
|1|71|
|7|71|

SELECT id, secs FROM laps ORDER BY secs, id LIMIT 5 OFFSET 10;
|3|90|
|8|99|

SELECT id, secs FROM laps ORDER BY secs, id LIMIT 3 OFFSET 12;

SELECT id, secs FROM laps ORDER BY secs, id LIMIT 0 OFFSET 2;

SELECT id, secs FROM laps ORDER BY secs, id LIMIT 9223372036854775807 OFFSET 9;
|12|85|
|3|90|
|8|99|

SELECT id, secs FROM laps ORDER BY secs, id LIMIT 2 OFFSET 9223372036854775807;

SELECT id, secs FROM laps ORDER BY secs, id LIMIT 9223372036854775807 OFFSET 9223372036854775807;

SELECT id, secs FROM laps ORDER BY secs, id LIMIT 2147483647 OFFSET 10;
|3|90|
|8|99|

SELECT id, secs FROM laps ORDER BY secs, id LIMIT 2 OFFSET 4294967297;

SELECT id FROM laps ORDER BY secs DESC, id LIMIT 3 OFFSET 4;
|10|
|1|
|7|

SELECT id FROM laps WHERE id = 5 ORDER BY id LIMIT 1 OFFSET 1;
