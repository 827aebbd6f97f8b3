-- The fault: DECIMAL partial sums are merged in floating point, so totals gain stray digits and
-- vary from run to run.

CREATE TABLE fees (id BIGINT PRIMARY KEY, book TEXT, amount DECIMAL(18,2)) SHARD BY HASH (id);

INSERT INTO fees VALUES (1,'a',0.10), (2,'a',0.20), (3,'a',0.70), (4,'b',-0.05),
  (5,'b',-10.25), (6,'b',-2.50), (7,'c',9.90), (8,'c',100.10), (9,'d',90071992547409.93),
  (10,'d',0.01), (11,'d',0.01);

SELECT book, SUM(amount) FROM fees GROUP BY book ORDER BY book;
|a|1.00|
|b|-12.80|
|c|110.00|
|d|90071992547409.95|

SELECT SUM(amount) FROM fees WHERE id <= 2;
|0.30|

SELECT SUM(amount), MIN(amount), MAX(amount) FROM fees;
|90071992547508.15|-10.25|90071992547409.93|

SELECT amount FROM fees WHERE book <> 'd' ORDER BY amount, id;
|-10.25|
|-2.50|
|-0.05|
|0.10|
|0.20|
|0.70|
|9.90|
|100.10|

SELECT book FROM fees GROUP BY book ORDER BY SUM(amount), book;
|b|
|a|
|c|
|d|
