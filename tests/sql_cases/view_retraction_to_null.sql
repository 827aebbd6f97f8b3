-- The fault: After a group's last non-NULL value is deleted, the maintained SUM reads 0 instead
-- of NULL.

CREATE TABLE gusts (id BIGINT PRIMARY KEY, mast TEXT, knots BIGINT) SHARD BY HASH (id);

CREATE MATERIALIZED VIEW mast_stats AS SELECT mast, COUNT(*) AS n, COUNT(knots) AS nv,
  SUM(knots) AS total, MIN(knots) AS lo, MAX(knots) AS hi FROM gusts GROUP BY mast;

CREATE MATERIALIZED VIEW mast_mean AS SELECT mast, AVG(knots) AS mean FROM gusts GROUP BY mast;

INSERT INTO gusts VALUES (1,'a',14), (2,'a',NULL), (3,'a',9), (4,'b',30), (5,'b',30),
  (6,'b',0), (7,'b',12), (8,'b',-4), (9,'c',NULL), (10,'c',NULL);

SELECT mast, n, nv, total, lo, hi FROM mast_stats ORDER BY mast;
|a|3|2|23|9|14|
|b|5|5|68|-4|30|
|c|2|0|NULL|NULL|NULL|

DELETE FROM gusts WHERE id IN (1, 3);

SELECT mast, n, nv, total, lo, hi FROM mast_stats ORDER BY mast;
|a|1|0|NULL|NULL|NULL|
|b|5|5|68|-4|30|
|c|2|0|NULL|NULL|NULL|

SELECT mean FROM mast_mean WHERE mast = 'a';
|NULL|

DELETE FROM gusts WHERE id = 4;

SELECT mast, n, nv, total, lo, hi FROM mast_stats ORDER BY mast;
|a|1|0|NULL|NULL|NULL|
|b|4|4|38|-4|30|
|c|2|0|NULL|NULL|NULL|

DELETE FROM gusts WHERE id IN (5, 8);

SELECT mast, n, nv, total, lo, hi FROM mast_stats ORDER BY mast;
|a|1|0|NULL|NULL|NULL|
|b|2|2|12|0|12|
|c|2|0|NULL|NULL|NULL|

UPDATE gusts SET knots = -7 WHERE id = 7;

UPDATE gusts SET knots = 6 WHERE id = 9;

SELECT mast, n, nv, total, lo, hi FROM mast_stats ORDER BY mast;
|a|1|0|NULL|NULL|NULL|
|b|2|2|-7|-7|0|
|c|2|1|6|6|6|

UPDATE gusts SET knots = NULL WHERE mast = 'b';

SELECT mast, n, nv, total, lo, hi FROM mast_stats ORDER BY mast;
|a|1|0|NULL|NULL|NULL|
|b|2|0|NULL|NULL|NULL|
|c|2|1|6|6|6|

SELECT mean FROM mast_mean WHERE mast = 'b';
|NULL|
