-- The fault: A shard-key condition in one OR branch prunes shards that the other branch needs.

CREATE TABLE parcels (id BIGINT PRIMARY KEY, depot BIGINT, size BIGINT) SHARD BY HASH (depot);

INSERT INTO parcels VALUES (1,11,1), (2,12,1), (3,13,2), (4,14,1), (5,15,2), (6,16,3),
  (7,17,1), (8,18,2), (9,13,3), (10,19,1), (11,11,2), (12,20,3);

SELECT id FROM parcels WHERE size = 1 OR size = 2 AND depot = 13 ORDER BY id;
|1|
|2|
|3|
|4|
|7|
|10|

SELECT id FROM parcels WHERE depot = 11 OR size = 3 ORDER BY id;
|1|
|6|
|9|
|11|
|12|

SELECT id FROM parcels WHERE (depot = 11 OR depot = 13) AND (size = 2 OR id = 1) ORDER BY id;
|1|
|3|
|11|

SELECT id FROM parcels WHERE depot IN (11, 11, 13) OR depot = 13 ORDER BY id;
|1|
|3|
|9|
|11|

SELECT id FROM parcels WHERE depot IN (11, 12, 13) AND depot IN (13, 14) ORDER BY id;
|3|
|9|

SELECT id FROM parcels WHERE depot = 11 OR id = 6 ORDER BY id;
|1|
|6|
|11|

SELECT id FROM parcels WHERE depot = id + 10 ORDER BY id;
|1|
|2|
|3|
|4|
|5|
|6|
|7|
|8|

DELETE FROM parcels WHERE size = 3 OR size = 2 AND depot = 15;

SELECT id FROM parcels ORDER BY id;
|1|
|2|
|3|
|4|
|7|
|8|
|10|
|11|
