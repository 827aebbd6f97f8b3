-- The fault: View maintenance never matches a NULL group key, so an update adds a second NULL
-- group and keeps the stale one.

CREATE TABLE jobs (id BIGINT PRIMARY KEY, crew TEXT, shift BIGINT, hours BIGINT) SHARD BY HASH (id);

INSERT INTO jobs VALUES (1,NULL,1,4), (2,NULL,1,6), (3,NULL,NULL,2), (4,'',0,3),
  (5,'ox',NULL,5), (6,'ox',0,7), (7,'ox',NULL,1), (8,NULL,NULL,8);

CREATE MATERIALIZED VIEW crew_hours AS SELECT crew, shift, COUNT(*) AS n, SUM(hours) AS total
  FROM jobs GROUP BY crew, shift;

SELECT crew, shift, n, total FROM crew_hours ORDER BY crew, shift;
|NULL|NULL|2|10|
|NULL|1|2|10|
||0|1|3|
|ox|NULL|2|6|
|ox|0|1|7|

UPDATE jobs SET hours = hours + 100 WHERE crew IS NULL;

SELECT crew, shift, n, total FROM crew_hours ORDER BY crew, shift;
|NULL|NULL|2|210|
|NULL|1|2|210|
||0|1|3|
|ox|NULL|2|6|
|ox|0|1|7|

INSERT INTO jobs VALUES (9,NULL,NULL,9), (10,'ox',NULL,10);

UPDATE jobs SET crew = NULL WHERE id = 5;

UPDATE jobs SET crew = 'ox', shift = 0 WHERE id = 1;

SELECT crew, shift, n, total FROM crew_hours ORDER BY crew, shift;
|NULL|NULL|4|224|
|NULL|1|1|106|
||0|1|3|
|ox|NULL|2|11|
|ox|0|2|111|

DELETE FROM jobs WHERE crew IS NULL;

SELECT crew, shift, n, total FROM crew_hours ORDER BY crew, shift;
||0|1|3|
|ox|NULL|2|11|
|ox|0|2|111|
