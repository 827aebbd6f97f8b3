-- The fault: HAVING drops a group whose total passes the test although no single shard's part
-- does.

CREATE TABLE tolls (id BIGINT PRIMARY KEY, gate TEXT, fee BIGINT) SHARD BY HASH (id);

INSERT INTO tolls VALUES (1,'east',4), (11,'east',4), (21,'east',4), (31,'east',4),
  (2,'west',30), (12,'west',-28), (3,'dam',1), (4,'dam',1), (5,'dam',1), (22,'hill',11);

SELECT gate, COUNT(*), SUM(fee) FROM tolls GROUP BY gate HAVING COUNT(*) >= 3 ORDER BY gate;
|dam|3|3|
|east|4|16|

SELECT gate, COUNT(*), SUM(fee) FROM tolls GROUP BY gate HAVING COUNT(*) = 1 ORDER BY gate;
|hill|1|11|

SELECT gate, COUNT(*), SUM(fee) FROM tolls GROUP BY gate HAVING SUM(fee) > 10 ORDER BY gate;
|east|4|16|
|hill|1|11|

SELECT gate, COUNT(*), SUM(fee) FROM tolls GROUP BY gate HAVING MIN(fee) > 0 AND AVG(fee) < 5
  ORDER BY gate;
|dam|3|3|
|east|4|16|

SELECT gate FROM tolls GROUP BY gate HAVING MAX(fee) - MIN(fee) > 0 ORDER BY gate;
|west|
