-- The fault: Shards and the merger order text differently, so a streaming GROUP BY emits the same
-- group twice.

CREATE TABLE labels (id BIGINT PRIMARY KEY, word TEXT) SHARD BY HASH (id);

INSERT INTO labels VALUES (1,'pera'), (2,'Pera'), (3,'uva'), (4,'Uva'), (5,'pera'),
  (6,'água'), (7,'pera '), (8,'Uva'), (9,''), (10,'_x'), (11,'água'), (12,'10'), (13,'9'),
  (14,'uva'), (15,'Pera'), (16,'pera');

SELECT word, COUNT(*) FROM labels GROUP BY word ORDER BY word;
||1|
|10|1|
|9|1|
|Pera|2|
|Uva|2|
|_x|1|
|pera|3|
|pera |1|
|uva|2|
|água|2|

SELECT DISTINCT word FROM labels ORDER BY word DESC LIMIT 5;
|água|
|uva|
|pera |
|pera|
|_x|

SELECT MIN(word), MAX(word), COUNT(DISTINCT word) FROM labels;
||água|10|

CREATE GLOBAL INDEX labels_word ON labels (word);

SELECT id, word FROM labels WHERE word > 'pera' ORDER BY word, id;
|7|pera |
|3|uva|
|14|uva|
|6|água|
|11|água|

SELECT id FROM labels WHERE word = 'pera' ORDER BY id;
|1|
|5|
|16|
