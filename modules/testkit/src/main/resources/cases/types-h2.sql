create table every(id int generated always as identity primary key, twice int generated always as (c1 * 2),
  c1 int, c2 bigint, c3 numeric(30, 10), c4 real, c5 double precision, c6 varchar, c7 clob, c8 varbinary, c9 blob, c10 date, c11 time(9),
  c12 timestamp(9), c13 timestamp with time zone, c14 interval day to second, c15 json, c16 int array, c17 uuid, c18 enum('sad', 'glad'),
  c19 boolean, c20 decfloat);
insert into every overriding system value values
  (1, default, 7, 9007199254740993, 1.5, 0.1, 1e-300, 'Zoë''s \ ? {x};', 'long', x'00ff', x'01', date '2026-03-01', time '01:02:03.000000004',
    timestamp '2026-03-08 02:30:00', timestamp with time zone '2026-07-01 12:00:00+02', interval '1 02:03:04' day to second, json '{"a":1}',
    array[1, null], 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'glad', true, 1e40);
insert into every(id, c5) overriding system value values (2, 'NaN');
