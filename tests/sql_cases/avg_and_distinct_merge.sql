-- The fault: The partial count and sum of AVG(DISTINCT) are merged wrongly across shards.

CREATE TABLE crates (id BIGINT PRIMARY KEY, dock TEXT, kg DOUBLE, slots BIGINT) SHARD BY HASH (id);

INSERT INTO crates VALUES (1,'n',2.5,3), (2,'n',2.5,3), (3,'n',2.5,5), (4,'s',4.5,5),
  (5,'s',NULL,NULL), (11,'n',10.5,3), (12,'s',4.5,8), (21,'s',7.5,5), (22,'s',2.5,8),
  (31,'w',NULL,NULL);

SELECT AVG(kg), AVG(DISTINCT kg), COUNT(kg), COUNT(DISTINCT kg) FROM crates;
|4.625|6.25|8|4|

SELECT COUNT(DISTINCT slots), SUM(DISTINCT slots), SUM(slots), COUNT(*) FROM crates;
|3|16|40|10|

SELECT dock, AVG(kg), COUNT(DISTINCT slots), SUM(DISTINCT slots) FROM crates GROUP BY dock
  ORDER BY dock;
|n|4.5|2|8|
|s|4.75|2|13|
|w|NULL|0|NULL|

SELECT AVG(kg) FROM crates GROUP BY dock ORDER BY dock;
|4.5|
|4.75|
|NULL|
