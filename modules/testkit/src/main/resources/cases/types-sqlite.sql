create table every(id integer primary key, twice as (id * 2), c1 integer, c2 real, c3 text, c4 blob, c5, c6 numeric);
insert into every values (1, -9223372036854775808, 0.1 + 0.2, 'Zoë''s \ ?;' || char(0) || 'x', x'00ff', '007', 1e300), (2, null, 9e999, '', x'', 2.0, 'text');
