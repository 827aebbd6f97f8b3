-- The fault: A view answers for a unit of time that its own groups do not add up to.

CREATE TABLE sales (id BIGINT PRIMARY KEY, sold TIMESTAMP, amount BIGINT);

CREATE MATERIALIZED VIEW weekly AS
  SELECT DATE_TRUNC('week', sold) AS week, SUM(amount) AS amount FROM sales GROUP BY 1;

INSERT INTO sales VALUES (1,'2025-12-31 23:00:00',1), (2,'2026-01-01 01:00:00',2),
  (3,'2026-01-01 02:00:00',4), (4,NULL,8);

SELECT YEAR(sold), SUM(amount) FROM sales WHERE YEAR(sold) > 0 GROUP BY 1 ORDER BY 1;
|2025|1|
|2026|6|

CREATE MATERIALIZED VIEW daily AS
  SELECT DATE(sold) AS day, SUM(amount) AS amount FROM sales GROUP BY 1;

SELECT DATE_TRUNC('month', sold), SUM(amount) FROM sales WHERE DAY(sold) > 0 GROUP BY 1 ORDER BY 1;
|2025-12-01 00:00:00|1|
|2026-01-01 00:00:00|6|

SELECT HOUR(sold), SUM(amount) FROM sales WHERE MONTH(sold) = 1 GROUP BY 1 ORDER BY 1;
|1|2|
|2|4|

SELECT SUM(amount) FROM sales WHERE YEAR(sold) IS NULL;
|8|
