create table item(id int primary key, name varchar(80), updated_at timestamp, deleted boolean default false, "delete" int, doc json);
insert into item(id, name, doc) values (1, 'bolt', json '{"k": 1}'), (2, 'nut', json '{"z": 2}'), (3, 'drop cloth', json '{}');
create sequence ticket;
create alias roll for 'java.lang.Math.random';
