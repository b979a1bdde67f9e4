create type mood as enum ('sad', 'glad');
create type pair as (a int, b text);
create table every(id int generated always as identity primary key, twice int generated always as (id * 2) stored,
  c1 bool, c2 int8, c3 numeric, c4 float4, c5 float8, c6 text, c7 char(5), c8 bytea, c9 date, c10 time, c11 timetz, c12 timestamp,
  c13 timestamptz, c14 interval, c15 json, c16 jsonb, c17 int[], c18 uuid, c19 mood, c20 bit(4), c21 inet, c22 money, c23 point,
  c24 int4range, c25 pair, c26 xml, c27 tsvector);
insert into every overriding system value values
  (1, default, true, 9007199254740993, 1.500, 0.1, 1e-300, E'Zoë''s \\ ? {x};\n', 'a', '\x00ff', '0044-03-15 BC', '24:00', '01:02:03+05:30',
    '2026-03-08 02:30:00.000001', 'infinity', '1 mon -2 days', '{"a": 1,  "a": 2}', 'null', '[0:1]={1,NULL}',
    'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'glad', '0101', '10.0.0.1/8', 12.34, '(0.1,2)', '[1,5)', '(1,"x y")', '<a/>', 'a:1 b');
insert into every(id, c3, c5) overriding system value values (2, 'NaN', '-0');
