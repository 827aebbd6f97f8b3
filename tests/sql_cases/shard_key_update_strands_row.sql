-- The fault: An UPDATE of the shard key leaves the row on its old shard, where a query by the new
-- key cannot find it.

CREATE TABLE bikes (id BIGINT PRIMARY KEY, bay BIGINT, plate TEXT) SHARD BY HASH (bay);

CREATE UNIQUE GLOBAL INDEX bikes_plate ON bikes (plate);

INSERT INTO bikes VALUES (1,2,'p1'), (2,9,'p2'), (3,10,'p3'), (4,15,'p4'), (5,20,'p5'),
  (6,27,'p6'), (7,30,'p7'), (8,44,'p8');

UPDATE bikes SET bay = 25 WHERE bay = 2;

SELECT id, bay FROM bikes WHERE bay = 25 ORDER BY id;
|1|25|

SELECT id, bay FROM bikes WHERE bay = 2 ORDER BY id;

SELECT id, bay FROM bikes WHERE id = 1 ORDER BY id;
|1|25|

SELECT id, bay FROM bikes WHERE plate = 'p1' ORDER BY id;
|1|25|

UPDATE bikes SET bay = bay + 10;

SELECT id, bay FROM bikes ORDER BY id;
|1|35|
|2|19|
|3|20|
|4|25|
|5|30|
|6|37|
|7|40|
|8|54|

UPDATE bikes SET bay = 1, plate = 'p3' WHERE id = 8;
! duplicate

SELECT id, bay FROM bikes WHERE plate = 'p8';
|8|54|

SELECT COUNT(*) FROM bikes WHERE bay < 10;
|0|

DELETE FROM bikes WHERE bay = 35;

SELECT id, bay, plate FROM bikes ORDER BY id;
|2|19|p2|
|3|20|p3|
|4|25|p4|
|5|30|p5|
|6|37|p6|
|7|40|p7|
|8|54|p8|
