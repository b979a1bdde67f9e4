-- tables
select table_schema, table_name, table_schema <=> database(), if(table_type = 'VIEW', 'view', 'table'),
  if(table_type = 'VIEW', null, table_comment), table_rows
from information_schema.tables
where (table_schema = database() or database() is null and table_schema not in ('mysql', 'sys', 'information_schema', 'performance_schema'))
  and table_type <> 'SEQUENCE' and table_name in ({})

-- columns
select table_schema, table_name, column_name, cast(column_type as char), is_nullable = 'YES',
  cast(coalesce(nullif(generation_expression, ''), nullif(column_default, 'NULL')) as char),
  case when generation_expression <> '' then 'computed' when extra like '%auto_increment%' then 'identity' else 'no' end,
  null, cast(column_comment as char)
from information_schema.columns
where table_schema = coalesce(database(), table_schema) and table_name in ({})
order by ordinal_position

-- keys
select table_schema, table_name, constraint_name, column_name,
  if(referenced_table_schema = database(), referenced_table_name, concat(referenced_table_schema, '.', referenced_table_name)),
  referenced_column_name
from information_schema.key_column_usage
where table_schema = coalesce(database(), table_schema) and table_name in ({})
  and (constraint_name = 'PRIMARY' or referenced_table_name is not null)
order by constraint_name, ordinal_position

-- indexes
select table_schema, table_name, index_name, min(non_unique) = 0,
  concat('(', group_concat(coalesce(column_name, 'expression') order by seq_in_index separator ', '), ')'), if(max(comment) = 'disabled', 'DISABLED', null)
from information_schema.statistics
where table_schema = coalesce(database(), table_schema) and table_name in ({}) and index_name <> 'PRIMARY'
group by table_schema, table_name, index_name

-- checks
select k.constraint_schema, t.table_name, concat(cast(k.check_clause as char), if(t.enforced = 'NO', ' NOT ENFORCED', ''))
from information_schema.check_constraints k join information_schema.table_constraints t using (constraint_schema, constraint_name)
where k.constraint_schema = coalesce(database(), k.constraint_schema) and t.constraint_type = 'CHECK' and t.table_name in ({})

-- checks on MariaDB
select constraint_schema, table_name, check_clause from information_schema.check_constraints
where constraint_schema = coalesce(database(), constraint_schema) and table_name in ({})

-- views
select table_name, cast(view_definition as char) from information_schema.views
where lower(table_name) in ({}) and table_schema not in ('mysql', 'sys')
  and (table_schema = database() or lower(table_schema) in ({}))

-- functions
select routine_name, sql_data_access in ('NO SQL', 'READS SQL DATA') or is_deterministic = 'YES' and sql_data_access = 'CONTAINS SQL'
from information_schema.routines where routine_type = 'FUNCTION' and routine_schema <> 'sys' and lower(routine_name) in ({})

-- view text
select if(table_schema <=> database(), null, table_schema), cast(view_definition as char) from information_schema.views where table_name in ({})

-- table triggers
select if(event_object_schema <=> database(), null, event_object_schema),
  concat(trigger_name, ' ', action_timing, ' ', event_manipulation, ' FOR EACH ROW ', cast(action_statement as char))
from information_schema.triggers where event_object_table in ({})
order by trigger_name

-- trigger code
select event_object_table, trigger_name, cast(action_statement as char) from information_schema.triggers
where event_object_schema = coalesce(database(), event_object_schema) and event_object_table in ({})
order by 1, 2

-- routines named
select 1 from information_schema.routines where lower(routine_name) in ({})

-- function signatures
select r.routine_name, lower(r.routine_type),
  (select group_concat(concat(p.parameter_name, ' ', cast(p.dtd_identifier as char)) order by p.ordinal_position separator ', ')
    from information_schema.parameters p
    where p.specific_schema = r.routine_schema and p.specific_name = r.specific_name and p.routine_type = r.routine_type and p.ordinal_position > 0),
  cast(r.dtd_identifier as char)
from information_schema.routines r where r.routine_schema = database()
order by 1

-- catalog version
select (select concat(count(*), ' ', sum(crc32(table_name))) from information_schema.tables
    where table_schema = database() or database() is null),
  (select sum(crc32(concat_ws('|', table_schema, table_name, ordinal_position, column_name, column_key,
      crc32(column_type), crc32(generation_expression)))) from information_schema.columns
    where table_schema = coalesce(database(), table_schema) and table_name in ({})),
  (select sum(crc32(concat(table_name, '|', crc32(view_definition)))) from information_schema.views where table_schema not in ('mysql', 'sys'))

-- derivations
select table_name, cast(view_definition as char) from information_schema.views where table_schema not in ('mysql', 'sys')

-- without-transactions
select concat(table_name, ' (', t.engine, ')') from information_schema.tables t join information_schema.engines e on e.engine = t.engine
where table_schema = database() and lower(table_name) in ({}) and e.transactions <> 'YES'

-- shape table
select table_schema, table_name, table_schema <=> database(),
  case when table_type = 'VIEW' then 'is not a plain table'
    when (select transactions from information_schema.engines e where e.engine = t.engine) <> 'YES' then 'has no transactions' end,
  @@max_allowed_packet
from information_schema.tables t where table_schema = coalesce(nullif(?, ''), database()) and table_name = ?

-- shape columns
select 'column', column_name, cast(data_type as char),
  case when generation_expression <> '' then 'computed' when extra like '%auto_increment%' then 'identity'
    when extra like '%on update%' then 'stamped' else 'given' end,
  is_nullable = 'YES', false, extra like '%invisible%'
from information_schema.columns where table_schema = coalesce(nullif(?, ''), database()) and table_name = ? order by ordinal_position

-- shape indexes
select if(non_unique = 0, 'key', 'index'), index_name, coalesce(column_name, ''), index_name = 'PRIMARY'
from information_schema.statistics where table_schema = coalesce(nullif(?, ''), database()) and table_name = ? order by index_name, seq_in_index

-- shape triggers
select 'trigger', trigger_name, cast(event_manipulation as char),
  case when not exists (select 1 from information_schema.routines where routine_type = 'FUNCTION' and routine_schema = trigger_schema
    and locate(cast(lower(routine_name) as binary), cast(lower(cast(action_statement as char)) as binary))) then cast(action_statement as char) end
from information_schema.triggers where event_object_schema = coalesce(nullif(?, ''), database()) and event_object_table = ?

-- references
select r.constraint_name, nullif(r.constraint_schema, coalesce(database(), '')), r.table_name, k.column_name, k.referenced_column_name,
  cast(r.delete_rule as char), cast(r.update_rule as char)
from information_schema.referential_constraints r join information_schema.key_column_usage k using (constraint_schema, constraint_name, table_name)
where k.referenced_table_schema = coalesce(nullif(?, ''), database()) and k.referenced_table_name = ?
order by k.ordinal_position

-- grants
show grants

-- counts cascades
show variables where variable_name = 'innodb_native_foreign_keys' and value = 'OFF'

-- changed rows
show session status where variable_name in ('Handler_write', 'Handler_update', 'Handler_delete', 'Created_tmp_tables')

-- zone
select if(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone)

-- clock changes
with recursive counted(n) as (select 0 union all select n + 1 from counted where n < 90),
spans(since) as (select cast((a.n * 91 + b.n) * 524288 as signed) from counted a, counted b),
halved(since, seconds) as (
  select since, 524288 from spans
  where timestampdiff(second, from_unixtime(since), from_unixtime(since + 524288)) <> 524288
  union all
  select since + if(timestampdiff(second, from_unixtime(since), from_unixtime(since + seconds div 2)) = seconds div 2, seconds div 2, 0),
    seconds div 2
  from halved where seconds > 1)
select at_second, timestampdiff(second, '1970-01-01', from_unixtime(at_second)) - at_second
from (select since + 1 as at_second from halved where seconds = 1 union all select 1) changes

-- login
select current_user() as `user`, database() as `database`

-- compared definitions
select table_name, 'view', null, nullif(replace(cast(view_definition as char), concat('`', database(), '`.'), ''), '')
from information_schema.views where table_schema = database()
union all
select event_object_table, 'trigger', trigger_name, concat(action_timing, ' ', event_manipulation, ' FOR EACH ROW ', cast(action_statement as char))
from information_schema.triggers where trigger_schema = database()
union all
select null, kind, null, null
from (select 'trigger' as kind, 'TRIGGER' as needs union all select 'function', 'EXECUTE' union all select 'procedure', 'EXECUTE') listed
where not exists (select 1 from information_schema.user_privileges where privilege_type = needs and replace(grantee, '''', '') = current_user())
  and not exists (select 1 from information_schema.schema_privileges
    where privilege_type = needs and replace(grantee, '''', '') = current_user() and database() like table_schema)
union all
select table_name, 'foreign key action', null, concat('REFERENCES ', referenced_table_name, ' ON UPDATE ', cast(update_rule as char), ' ON DELETE ', cast(delete_rule as char))
from information_schema.referential_constraints
where constraint_schema = database() and (update_rule not in ('RESTRICT', 'NO ACTION') or delete_rule not in ('RESTRICT', 'NO ACTION'))
union all
select table_name, 'partitioning', partition_name, concat_ws(' ', cast(partition_method as char), cast(partition_expression as char), cast(partition_description as char))
from information_schema.partitions where table_schema = database() and partition_name is not null
union all
select null, lower(r.routine_type), r.routine_name,
  concat('(', coalesce((select group_concat(concat_ws(' ', p.parameter_mode, p.parameter_name, cast(p.dtd_identifier as char)) order by p.ordinal_position separator ', ')
    from information_schema.parameters p
    where p.specific_schema = r.routine_schema and p.specific_name = r.specific_name and p.routine_type = r.routine_type and p.ordinal_position > 0), ''), ') ',
    coalesce(concat('RETURNS ', cast(r.dtd_identifier as char), ' '), ''), cast(r.routine_definition as char))
from information_schema.routines r where r.routine_schema = database()
