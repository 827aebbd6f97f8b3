-- The fault: NOT answered by complementing a bitmap also returns the rows where the column is
-- NULL.

CREATE TABLE jars (id BIGINT PRIMARY KEY, hue TEXT, sealed BOOLEAN) SHARD BY HASH (id);

CREATE BITMAP INDEX jars_hue ON jars (hue);

CREATE BITMAP INDEX jars_sealed ON jars (sealed);

INSERT INTO jars VALUES (1,'red',TRUE), (2,'red',FALSE), (3,'red',NULL), (4,'teal',TRUE),
  (5,'teal',FALSE), (6,'gold',NULL), (7,NULL,TRUE), (8,NULL,FALSE), (9,NULL,NULL),
  (10,'gold',TRUE);

SELECT id FROM jars WHERE NOT sealed ORDER BY id;
|2|
|5|
|8|

SELECT id FROM jars WHERE NOT (hue = 'red') ORDER BY id;
|4|
|5|
|6|
|10|

SELECT id FROM jars WHERE hue <> 'red' OR sealed ORDER BY id;
|1|
|4|
|5|
|6|
|7|
|10|

SELECT id FROM jars WHERE NOT (hue = 'red' AND sealed) ORDER BY id;
|2|
|4|
|5|
|6|
|8|
|10|

SELECT id FROM jars WHERE hue NOT IN ('red', 'teal') ORDER BY id;
|6|
|10|

SELECT id FROM jars WHERE hue IS NULL ORDER BY id;
|7|
|8|
|9|

DELETE FROM jars WHERE id = 5;

UPDATE jars SET hue = NULL WHERE id = 10;

UPDATE jars SET hue = 'teal' WHERE id = 9;

SELECT id FROM jars WHERE hue <> 'red' ORDER BY id;
|4|
|6|
|9|

SELECT COUNT(*) FROM jars WHERE NOT (hue = 'red');
|3|

SELECT id FROM jars WHERE hue IS NULL ORDER BY id;
|7|
|8|
|10|
