-- The fault: A unique index that omits the shard key is enforced only inside each shard, so
-- duplicates are accepted.

CREATE TABLE badges (id BIGINT PRIMARY KEY, site BIGINT, code TEXT) SHARD BY HASH (site);

CREATE UNIQUE INDEX badges_code ON badges (code);

INSERT INTO badges VALUES (1,1,'aa'), (2,5,'bb'), (3,12,'cc'), (4,18,NULL), (5,22,'dd'),
  (6,29,NULL), (7,31,'ee'), (8,40,'ff');

INSERT INTO badges VALUES (9,35,'aa');
! duplicate

INSERT INTO badges VALUES (1,35,'gg');
! duplicate

INSERT INTO badges VALUES (10,2,'hh'), (11,25,'ii'), (12,33,'hh');
! duplicate

UPDATE badges SET code = 'cc' WHERE id = 8;
! duplicate

UPDATE badges SET code = 'jj' WHERE code IS NULL;
! duplicate

SELECT id, site, code FROM badges ORDER BY id;
|1|1|aa|
|2|5|bb|
|3|12|cc|
|4|18|NULL|
|5|22|dd|
|6|29|NULL|
|7|31|ee|
|8|40|ff|

INSERT INTO badges VALUES (10,33,'hh'), (11,3,'ii'), (12,3,'gg'), (13,3,NULL), (14,3,'jj');

DELETE FROM badges WHERE id = 1;

INSERT INTO badges VALUES (15,35,'aa');

SELECT id, site FROM badges WHERE code = 'aa';
|15|35|

SELECT COUNT(*), COUNT(DISTINCT code) FROM badges;
|13|10|

CREATE TABLE tokens (id BIGINT PRIMARY KEY, serial_no BIGINT) SHARD BY HASH (id);

INSERT INTO tokens VALUES (1,50), (2,51), (3,52), (4,53), (5,54), (6,55), (7,56), (8,50);

CREATE UNIQUE GLOBAL INDEX tokens_serial ON tokens (serial_no);
! duplicate

SELECT id FROM tokens WHERE serial_no = 50 ORDER BY id;
|1|
|8|
