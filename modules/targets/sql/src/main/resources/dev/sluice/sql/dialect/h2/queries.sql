-- tables
select table_schema, table_name, table_schema = current_schema, case table_type when 'VIEW' then 'view' else 'table' end, remarks,
  case when table_type <> 'VIEW' then row_count_estimate end
from information_schema.tables where upper(table_schema) not in ('INFORMATION_SCHEMA', 'PG_CATALOG') and table_name in ({})

-- columns
select table_schema, table_name, column_name, data_type_sql(table_schema, table_name, 'TABLE', dtd_identifier), is_nullable = 'YES',
  coalesce(generation_expression, column_default),
  case when is_generated = 'ALWAYS' then 'computed' when is_identity = 'YES' then 'identity' else 'no' end, null, remarks
from information_schema.columns where upper(table_schema) not in ('INFORMATION_SCHEMA', 'PG_CATALOG') and table_name in ({})
order by ordinal_position

-- keys
select k.table_schema, k.table_name, k.constraint_name, k.column_name,
  case when u.table_schema = current_schema then u.table_name else u.table_schema || '.' || u.table_name end, u.column_name
from information_schema.key_column_usage k
join information_schema.table_constraints t on t.constraint_schema = k.constraint_schema and t.constraint_name = k.constraint_name
left join information_schema.referential_constraints r on r.constraint_schema = k.constraint_schema and r.constraint_name = k.constraint_name
left join information_schema.key_column_usage u on u.constraint_schema = r.unique_constraint_schema
  and u.constraint_name = r.unique_constraint_name and u.ordinal_position = k.position_in_unique_constraint
where t.constraint_type in ('PRIMARY KEY', 'FOREIGN KEY') and k.table_name in ({})
order by k.constraint_name, k.ordinal_position

-- indexes
select i.table_schema, i.table_name, i.index_name, i.index_type_name = 'UNIQUE INDEX',
  '(' || listagg(c.column_name, ', ') within group (order by c.ordinal_position) || ')'
from information_schema.indexes i join information_schema.index_columns c on c.index_schema = i.index_schema and c.index_name = i.index_name
where i.index_type_name <> 'PRIMARY KEY' and i.table_name in ({})
group by i.table_schema, i.table_name, i.index_name, i.index_type_name

-- checks
select t.table_schema, t.table_name, k.check_clause
from information_schema.check_constraints k
join information_schema.table_constraints t on t.constraint_schema = k.constraint_schema and t.constraint_name = k.constraint_name
where t.table_name in ({})

-- suspects
select table_name, view_definition from information_schema.views where lower(table_name) in ({}) and view_definition is not null
union all
select routine_name, null from information_schema.routines where lower(routine_name) in ({})

-- view text
select nullif(table_schema, current_schema), view_definition from information_schema.views where table_name in ({})

-- table triggers
select nullif(event_object_schema, current_schema), trigger_name || ' ' || action_timing || ' ' || event_manipulation
from information_schema.triggers where event_object_table in ({})
order by trigger_name

-- trigger code
select distinct event_object_table, trigger_name, null from information_schema.triggers where event_object_table in ({}) order by 1, 2

-- function signatures
select routine_name, lower(routine_type), null, data_type from information_schema.routines order by 1

-- catalog version
select current_schema, count(*), sum(ora_hash(part)) from (
  select concat_ws('|', table_schema, table_name, column_name, ordinal_position, data_type, generation_expression) as part
  from information_schema.columns where table_schema <> 'INFORMATION_SCHEMA'
  union all select concat_ws('|', table_schema, table_name, constraint_name, column_name) from information_schema.key_column_usage
  union all select concat_ws('|', table_schema, table_name, view_definition) from information_schema.views
  union all select concat_ws('|', synonym_name, synonym_for) from information_schema.synonyms)

-- derivations
select table_name, view_definition from information_schema.views where upper(table_schema) not in ('INFORMATION_SCHEMA', 'PG_CATALOG')
union all
select synonym_name, 'select * from ' || quote_ident(synonym_for) from information_schema.synonyms

-- shape table
select 'table', nullif(table_schema, current_schema), table_name, concat(nullif(table_schema, current_schema) || '.', table_name),
  case when table_type <> 'BASE TABLE' then 'is not a plain table' end, 'select insert update delete lock', null
from information_schema.tables where table_schema = coalesce(nullif(?, ''), current_schema) and table_name = ?

-- shape columns
select 'column', column_name, '',
  case when is_generated = 'ALWAYS' then 'computed' when is_identity = 'YES' then 'identity' when column_on_update is not null then 'stamped' else 'given' end,
  is_nullable = 'YES', false, not is_visible
from information_schema.columns where table_schema = coalesce(nullif(?, ''), current_schema) and table_name = ? order by ordinal_position

-- shape indexes
select 'key', i.index_name, c.column_name, i.index_type_name = 'PRIMARY KEY'
from information_schema.indexes i join information_schema.index_columns c on c.index_schema = i.index_schema and c.index_name = i.index_name
where i.table_schema = coalesce(nullif(?, ''), current_schema) and i.table_name = ? and c.is_unique order by c.ordinal_position

-- shape triggers
select 'trigger', trigger_name, event_manipulation, null from information_schema.triggers
where event_object_schema = coalesce(nullif(?, ''), current_schema) and event_object_table = ?

-- references
select k.constraint_name, nullif(k.table_schema, current_schema), k.table_name, k.column_name, u.column_name, r.delete_rule, r.update_rule
from information_schema.key_column_usage u
join information_schema.referential_constraints r on u.constraint_schema = r.unique_constraint_schema and u.constraint_name = r.unique_constraint_name
join information_schema.key_column_usage k on k.constraint_schema = r.constraint_schema and k.constraint_name = r.constraint_name
  and u.ordinal_position = k.position_in_unique_constraint
where u.table_schema = coalesce(nullif(?, ''), current_schema) and u.table_name = ? order by k.ordinal_position

-- login
select current_user as "user"

-- health connections once
select count(*) as "used", count(executing_statement) as "active" from information_schema.sessions

-- waits locks
select session_id as "waiter", blocker_id as "blocker" from information_schema.sessions where blocker_id is not null

-- sessions
select session_id as "pid", user_name as "user", session_state as "state", left(executing_statement, 300) as "query"
from information_schema.sessions where session_id in ({})

-- health longTransactions
select session_id as "pid", user_name as "user", left(executing_statement, 300) as "query"
from information_schema.sessions where contains_uncommitted

-- compared definitions
select concat(nullif(table_schema, current_schema) || '.', table_name), 'view', null, view_definition
from information_schema.views where upper(table_schema) not in ('INFORMATION_SCHEMA', 'PG_CATALOG')
union all
select concat(nullif(event_object_schema, current_schema) || '.', event_object_table), 'trigger', trigger_name,
  concat_ws(' ', action_timing, event_manipulation, java_class)
from information_schema.triggers
union all
select null, 'function', specific_name, concat_ws(' ', external_name, routine_definition) from information_schema.routines
