-- tables
select n.nspname, c.relname, pg_table_is_visible(c.oid),
  case when c.relispartition then 'partition' when c.relkind = 'v' then 'view' when c.relkind = 'm' then 'materialized view'
    when c.relkind = 'f' then 'foreign table' else 'table' end,
  d.description,
  case when c.relkind in ('v', 'f') then null when c.reltuples >= 0 then c.reltuples::int8 else nullif(pg_stat_get_live_tuples(c.oid), 0) end
from pg_class c join pg_namespace n on n.oid = c.relnamespace
left join pg_description d on d.objoid = c.oid and d.classoid = 'pg_class'::regclass and d.objsubid = 0
where c.relkind in ('r', 'p', 'v', 'm', 'f') and n.nspname !~ '^(pg_|information_schema$)' and c.relname in ({})

-- columns
select n.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod), not a.attnotnull, pg_get_expr(f.adbin, f.adrelid),
  case when a.attgenerated <> '' then 'computed'
    when a.attidentity <> '' or pg_get_expr(f.adbin, f.adrelid) like 'nextval(%' then 'identity' else 'no' end,
  case when t.typtype = 'e' or t.typelem >= 16384 then
    (select json_agg(enumlabel order by enumsortorder) from pg_enum where enumtypid in (t.oid, t.typelem)) end,
  d.description
from pg_class c join pg_namespace n on n.oid = c.relnamespace
join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
join pg_type t on t.oid = a.atttypid
left join pg_attrdef f on f.adrelid = c.oid and f.adnum = a.attnum
left join pg_description d on d.objoid = c.oid and d.classoid = 'pg_class'::regclass and d.objsubid = a.attnum
where c.relkind in ('r', 'p', 'v', 'm', 'f') and n.nspname !~ '^(pg_|information_schema$)' and c.relname in ({})
order by a.attnum

-- keys
select n.nspname, c.relname, k.conname,
  (select attname from pg_attribute where attrelid = k.conrelid and attnum = part.own),
  (select case when pg_table_is_visible(r.oid) then r.relname::text else rn.nspname || '.' || r.relname end
    from pg_class r join pg_namespace rn on rn.oid = r.relnamespace where r.oid = k.confrelid),
  (select attname from pg_attribute where attrelid = k.confrelid and attnum = part.other),
  case when not k.convalidated then case when to_jsonb(k) ->> 'conenforced' = 'false' then 'NOT ENFORCED' else 'NOT VALID' end
    when exists (select from pg_trigger where tgconstraint = k.oid and tgenabled = 'D') then 'NOT ENFORCED' end
from pg_constraint k join pg_class c on c.oid = k.conrelid join pg_namespace n on n.oid = c.relnamespace,
  unnest(k.conkey, k.confkey) with ordinality part(own, other, place)
where (k.contype = 'p' or k.contype = 'f' and k.conparentid = 0) and n.nspname !~ '^pg_' and c.relname in ({})
order by k.conname, part.place

-- indexes
select n.nspname, c.relname, i.relname, x.indisunique,
  regexp_replace(pg_get_indexdef(x.indexrelid, 0, true), '^.*? USING (btree )?(\w* ?\(.*)$', '\2'), case when not x.indisvalid then 'INVALID' end
from pg_index x join pg_class i on i.oid = x.indexrelid join pg_class c on c.oid = x.indrelid
join pg_namespace n on n.oid = c.relnamespace
where not (x.indisprimary and x.indisvalid) and n.nspname !~ '^pg_' and c.relname in ({})
order by i.relname

-- checks
select n.nspname, c.relname,
  coalesce(pg_get_expr(k.conbin, k.conrelid, true), (select quote_ident(attname) || ' IS NOT NULL' from pg_attribute where attrelid = c.oid and attnum = k.conkey[1]))
    || case when k.convalidated then '' when to_jsonb(k) ->> 'conenforced' = 'false' then ' NOT ENFORCED' else ' NOT VALID' end
from pg_constraint k join pg_class c on c.oid = k.conrelid join pg_namespace n on n.oid = c.relnamespace
where (k.contype = 'c' or k.contype = 'n' and not k.convalidated) and c.relname in ({})
order by k.conname

-- view text
select case when not pg_table_is_visible(c.oid) then n.nspname end, pg_get_viewdef(c.oid, true)
from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.relkind in ('v', 'm') and c.relname in ({})

-- table triggers
select case when not pg_table_is_visible(c.oid) then n.nspname end,
  pg_get_triggerdef(t.oid, true) || case when t.tgenabled = 'D' then ' -- disabled' else '' end
from pg_trigger t join pg_class c on c.oid = t.tgrelid join pg_namespace n on n.oid = c.relnamespace
where not t.tgisinternal and c.relname in ({})
order by t.tgname

-- trigger code
select c.relname, t.tgname, p.prosrc from pg_trigger t join pg_class c on c.oid = t.tgrelid join pg_proc p on p.oid = t.tgfoid
where not t.tgisinternal and c.relname in ({})
order by 1, 2

-- routines named
select 1 from pg_proc where lower(proname) in ({}) union all select 1 from pg_type where lower(typname) in ({})

-- function signatures
select p.oid::regproc::text, case p.prokind when 'p' then 'procedure' when 'a' then 'aggregate' else 'function' end,
  pg_get_function_arguments(p.oid), pg_get_function_result(p.oid)
from pg_proc p join pg_namespace n on n.oid = p.pronamespace
where n.nspname !~ '^(pg_|information_schema$)'
order by 1, 3

-- catalog version
select current_schemas(true)::text, count(*), sum(hashtext(xmin::text)) from (
  select xmin from pg_class where oid >= 16384 union all select xmin from pg_attribute where attrelid >= 16384 and attnum > 0
  union all select xmin from pg_rewrite where oid >= 16384 union all select xmin from pg_attrdef union all select xmin from pg_inherits
  union all select xmin from pg_namespace union all select xmin from pg_type where oid >= 16384 and typrelid = 0 and typelem = 0) written

-- column ids
with here as materialized (
  select system_identifier || '/' || d.oid || '/' as prefix from pg_control_system(), pg_database d where datname = current_database())
select case when not pg_table_is_visible(c.oid) then n.nspname end, c.relname, a.attname, prefix || c.oid, a.attnum
from here, pg_class c join pg_namespace n on n.oid = c.relnamespace
join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
where c.relkind in ('r', 'p', 'v', 'm', 'f') and (c.relname in ({}) or prefix || c.oid in ({}))

-- derivations
select relname, pg_get_viewdef(oid) from pg_class where relkind in ('v', 'm') and oid >= 16384

-- kin
select p.relname, c.relname from pg_inherits join pg_class p on p.oid = inhparent join pg_class c on c.oid = inhrelid
where c.relkind in ('r', 'p', 'f')

-- shape
with given(oid) as materialized (
  select case when schema = '' then to_regclass(quote_ident(name))::oid else
    (select c.oid from pg_class c where relname = name::name and relnamespace = (select oid from pg_namespace where nspname = schema::name)) end
  from (select ?::text, ?::text) asked(schema, name))
select kind, a, b, c, d, e, f from given, lateral (
  select 1 as part, 0 as place, 'table' as kind,
    case when not pg_table_is_visible(oid) then (select nspname::text from pg_namespace n where n.oid = relnamespace) end as a, relname::text as b,
    (select case when pg_table_is_visible(r.oid) then '' else (select nspname || '.' from pg_namespace n where n.oid = r.relnamespace) end || r.relname
      from pg_class r where r.oid = coalesce(pg_partition_root(c.oid), c.oid)) as c,
    case when relkind not in ('r', 'p') or relpersistence = 't' then 'is not a plain table'
      when relhasrules and exists (select from pg_rewrite where ev_class = c.oid) then 'has rules'
      when relkind = 'r' and relhassubclass then 'has tables that inherit from it' end as d,
    concat_ws(' ', case when has_table_privilege(oid, 'select') and has_schema_privilege(relnamespace, 'usage') then 'select' end,
      case when has_table_privilege(oid, 'insert') then 'insert' end, case when has_table_privilege(oid, 'delete') then 'delete' end,
      case when has_any_column_privilege(oid, 'update') then 'update lock' end, case when relrowsecurity then 'row_security' end,
      case when current_setting('track_counts') = 'off' then 'uncounted' end) as e,
    null as f
  from pg_class c where oid = given.oid
  union all
  select 2, attnum, 'column', attname, '', case when attgenerated <> '' then 'computed' when attidentity <> '' then 'identity' else 'given' end,
    (not attnotnull)::text, exists (select from pg_index where indrelid = attrelid and indisunique and attnum = any (indkey))::text, null
  from pg_attribute where attrelid = given.oid and attnum > 0 and not attisdropped
  union all
  select 3, place, 'key', indexrelid::text, coalesce((select attname from pg_attribute where attrelid = indrelid and attnum = indkey[place]), ''),
    indisprimary::text, null, null, null
  from pg_index, generate_series(0, indnkeyatts - 1) place where indrelid = given.oid and indisunique and indisvalid and indpred is null
  union all
  select 4, 0, 'trigger', tgname,
    concat_ws(' ', case when tgtype & 4 > 0 then 'insert' end, case when tgtype & 8 > 0 then 'delete' end, case when tgtype & 16 > 0 then 'update' end),
    (select prosrc from pg_proc t where oid = tgfoid and not exists (
      select from regexp_matches(t.prosrc, '(\w+)"?\s*\(', 'g') called(name) join pg_proc f on f.proname in (name[1]::name, lower(name[1])::name)
      where f.provolatile = 'v' and f.oid >= 16384 and f.probin is null)), null, null, null
  from pg_trigger where tgrelid = any (given.oid || array(select relid::oid from pg_partition_tree(given.oid))) and not tgisinternal and tgenabled in ('O', 'A')) parts
order by part, place

-- references
with given(oid) as materialized (
  select case when schema = '' then to_regclass(quote_ident(name))::oid else
    (select c.oid from pg_class c where relname = name::name and relnamespace = (select oid from pg_namespace where nspname = schema::name)) end
  from (select ?::text, ?::text) asked(schema, name))
select k.oid, case when not pg_table_is_visible(c.oid) then (select nspname from pg_namespace where oid = c.relnamespace) end, c.relname,
  (select attname from pg_attribute where attrelid = conrelid and attnum = conkey[place]),
  (select attname from pg_attribute where attrelid = confrelid and attnum = confkey[place]),
  case confdeltype when 'c' then 'cascade' when 'n' then 'set' when 'd' then 'set' end,
  case confupdtype when 'c' then 'cascade' when 'n' then 'set' when 'd' then 'set' end
from pg_constraint k join pg_class c on c.oid = conrelid, generate_subscripts(conkey, 1) place
where k.oid = any (array(select objid from given, pg_depend where refclassid = 'pg_class'::regclass and refobjid = given.oid and classid = 'pg_constraint'::regclass))
  and contype = 'f' and confrelid = (select oid from given) and not (conparentid <> 0 and c.relispartition)
order by k.oid, place

-- changed rows
select (select case when pg_table_is_visible(r.oid) then '' else (select nspname || '.' from pg_namespace n where n.oid = r.relnamespace) end || r.relname
    from pg_class r where r.oid = coalesce(pg_partition_root(c.oid), c.oid)),
  pg_stat_get_xact_tuples_inserted(oid), pg_stat_get_xact_tuples_updated(oid), pg_stat_get_xact_tuples_deleted(oid), relispartition
from pg_class c
where relkind = 'r' and relpersistence <> 't' and (oid >= 16384 or oid = 'pg_largeobject'::regclass)
  and pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid) + pg_stat_get_xact_tuples_deleted(oid) > 0

-- uncounted changes
select count(*) from pg_locks join pg_class c on c.oid = relation
where pid = pg_backend_pid() and relpersistence <> 't'
  and (relkind = 'r' and mode = 'AccessExclusiveLock' or relkind = 'f' and mode = 'RowExclusiveLock')

-- login
select current_user as "user", current_database() as "database", (select ssl from pg_stat_ssl where pid = pg_backend_pid()) as "tls"

-- compared definitions
with own as (
  select c.*, case when pg_table_is_visible(c.oid) then '' else n.nspname || '.' end || c.relname as label
  from pg_class c join pg_namespace n on n.oid = c.relnamespace where n.nspname !~ '^(pg_|information_schema$)')
select label, 'view', null, concat_ws(' ', 'WITH (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid, true)) from own where relkind in ('v', 'm')
union all
select label, 'trigger', tgname::text,
  pg_get_triggerdef(t.oid, true) || case tgenabled when 'D' then ' DISABLED' when 'R' then ' REPLICA' when 'A' then ' ALWAYS' else '' end
from pg_trigger t join own on own.oid = tgrelid where not tgisinternal
union all
select label, 'rule', rulename, pg_get_ruledef(r.oid, true) from pg_rewrite r join own on own.oid = ev_class where rulename <> '_RETURN'
union all
select label, 'foreign key action', null, pg_get_constraintdef(k.oid, true) from pg_constraint k join own on own.oid = conrelid
where contype = 'f' and conparentid = 0 and (confdeltype <> 'a' or confupdtype <> 'a' or condeferrable)
union all
select label, 'partitioning', null, concat_ws(' ', pg_get_expr(relpartbound, oid), pg_get_partkeydef(oid)) from own
where relkind = 'p' or relispartition and relkind in ('r', 'f')
union all
select label, 'row security', null, case when relforcerowsecurity then 'forced' else 'enabled' end from own where relrowsecurity
union all
select label, 'policy', policyname, concat_ws(' ', permissive, 'FOR', cmd, 'TO', roles, 'USING ' || qual, 'WITH CHECK ' || with_check)
from pg_policies join own on relname = tablename and relnamespace = quote_ident(schemaname)::regnamespace
union all
select null, 'function', p.oid::regprocedure::text, pg_get_functiondef(p.oid) from pg_proc p join pg_namespace n on n.oid = pronamespace
where n.nspname !~ '^(pg_|information_schema$)' and prokind <> 'a'
  and not exists (select from pg_depend where classid = 'pg_proc'::regclass and objid = p.oid and deptype in ('e', 'i'))
union all
select null, 'domain', t.oid::regtype::text, concat_ws(' ', format_type(typbasetype, typtypmod), case when typnotnull then 'NOT NULL' end, 'DEFAULT ' || typdefault,
  (select string_agg(pg_get_constraintdef(oid, true), ' ' order by conname) from pg_constraint where contypid = t.oid and contype = 'c'))
from pg_type t where typtype = 'd' and t.oid >= 16384
union all
select null, 'extension', extname, extversion from pg_extension
