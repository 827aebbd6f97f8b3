-- The fault: A literal of another numeric type is hashed unconverted, so the query goes to the
-- wrong shard.

CREATE TABLE lockers (id BIGINT PRIMARY KEY, note TEXT) SHARD BY HASH (id);

INSERT INTO lockers VALUES (0,'z'), (1,'a'), (2,'b'), (3,'c'), (4,'d'), (5,'e'), (6,'f'),
  (7,'g'), (-3,'n'), (40,'t');

SELECT id FROM lockers WHERE id = 3.0 ORDER BY id;
|3|

SELECT id FROM lockers WHERE id = 4e1 ORDER BY id;
|40|

SELECT id FROM lockers WHERE id = -3.00 ORDER BY id;
|-3|

SELECT id FROM lockers WHERE id = 2.5 ORDER BY id;

SELECT id FROM lockers WHERE id IN (1.0, 4.5, 7) ORDER BY id;
|1|
|7|

SELECT id FROM lockers WHERE id > 2.5 AND id < 5.5 ORDER BY id;
|3|
|4|
|5|

SELECT id FROM lockers WHERE id = 2 + 4 ORDER BY id;
|6|

SELECT id FROM lockers WHERE 5.0 = id ORDER BY id;
|5|

SELECT id FROM lockers WHERE id = 1e30 ORDER BY id;

UPDATE lockers SET note = 'hit' WHERE id = 6.0;

DELETE FROM lockers WHERE id = 1.5;

SELECT id, note FROM lockers ORDER BY id;
|-3|n|
|0|z|
|1|a|
|2|b|
|3|c|
|4|d|
|5|e|
|6|hit|
|7|g|
|40|t|

CREATE TABLE tariffs (id BIGINT PRIMARY KEY, rate DECIMAL(8,2)) SHARD BY HASH (rate);

INSERT INTO tariffs VALUES (1,3), (2,3.0), (3,3.00), (4,2.5), (5,2.50), (6,0), (7,-1.25), (8,12.75);

SELECT id FROM tariffs WHERE rate = 3 ORDER BY id;
|1|
|2|
|3|

SELECT id FROM tariffs WHERE rate = 2.500 ORDER BY id;
|4|
|5|

SELECT id FROM tariffs WHERE rate = 2.501 ORDER BY id;

SELECT id FROM tariffs WHERE rate IN (0.0, -1.250) ORDER BY id;
|6|
|7|
