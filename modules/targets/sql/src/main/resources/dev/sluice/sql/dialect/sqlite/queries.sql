-- tables
select 'main', name, 1, type, null, null from sqlite_schema
where type in ('table', 'view') and name not glob 'sqlite_*' and name collate nocase in ({})

-- columns
select 'main', t.name, c.name, c.type, not (c."notnull" or c.pk), c.dflt_value,
  case when c.hidden > 1 then 'computed'
    when c.pk and lower(c.type) = 'integer' and not exists (select 1 from pragma_index_list(t.name) where origin = 'pk') then 'identity'
    else 'no' end,
  null, null
from sqlite_schema t, pragma_table_xinfo(t.name) c
where t.type in ('table', 'view') and t.name collate nocase in ({}) and c.hidden <> 1
order by c.cid

-- keys
select 'main', t.name, -1, c.name, null, null, c.pk
from sqlite_schema t, pragma_table_info(t.name) c where t.type = 'table' and t.rootpage and t.name collate nocase in ({}) and c.pk
union all
select 'main', t.name, k.id, k."from", k."table", coalesce(k."to", (select name from pragma_table_info(k."table") where pk = k.seq + 1)), k.seq
from sqlite_schema t, pragma_foreign_key_list(t.name) k where t.type = 'table' and t.name collate nocase in ({})
order by 3 desc, 7

-- indexes
select 'main', t.name, i.name, i."unique",
  coalesce(substr(s.sql, instr(s.sql, '(')), (select '(' || group_concat(name, ', ') || ')' from pragma_index_info(i.name)))
from sqlite_schema t, pragma_index_list(t.name) i left join sqlite_schema s on s.name = i.name
where t.type = 'table' and t.name collate nocase in ({}) and i.origin <> 'pk'
order by i.name

-- definitions
select 'main', name, sql from sqlite_schema where type = 'table' and name collate nocase in ({}) and sql like '%check%'

-- view text
select null, sql from sqlite_schema where type = 'view' and name in ({})

-- table triggers
select null, sql from sqlite_schema where type = 'trigger' and tbl_name collate nocase in ({}) order by name

-- trigger code
select tbl_name, name, sql from sqlite_schema where type = 'trigger' and tbl_name collate nocase in ({}) order by 1, 2

-- catalog version
select schema_version, (select group_concat(sql, ';') from sqlite_schema) from pragma_schema_version

-- derivations
select name, sql from sqlite_schema where type = 'view' or type = 'table' and not rootpage
union all
select s.name, 'select * from "' || replace(v.name, '"', '""') || '"' from sqlite_schema v, sqlite_schema s
where v.type = 'table' and not v.rootpage and s.type = 'table' and substr(s.name, 1, length(v.name) + 1) = v.name || '_'

-- shape
with given as (select name, type, rootpage, sql from sqlite_schema where ? collate nocase in ('', 'main') and name = ? collate nocase and type in ('table', 'view'))
select 'table', null, name, name,
  case when not rootpage then 'is not a plain table' when sql like '%on%conflict%replace%' then 'has a constraint with ON CONFLICT REPLACE' end,
  'select insert update delete lock', null, 0
from given
union all
select 'column', c.name, '', iif(c.hidden > 1, 'computed', 'given'), not (c."notnull" or c.pk),
  c.pk or exists (select 1 from pragma_index_list(t.name) i, pragma_index_info(i.name) p where i."unique" and p.name = c.name), c.hidden > 0, c.cid
from given t, pragma_table_xinfo(t.name) c
union all
select 'key', '', c.name, 1, null, null, null, c.pk from given t, pragma_table_info(t.name) c where c.pk
union all
select 'key', i.name, coalesce(p.name, ''), 0, null, null, null, p.seqno
from given t, pragma_index_list(t.name) i, pragma_index_info(i.name) p where i."unique" and not i.partial and i.origin <> 'pk'
union all
select 'trigger', s.name, substr(s.sql, 1, coalesce(nullif(instr(lower(replace(replace(replace(s.sql, char(10), ' '), char(13), ' '), char(9), ' ')), ' on '), 0), length(s.sql))),
  s.sql, null, null, null, 0
from given t, sqlite_schema s where s.type = 'trigger' and s.tbl_name = t.name collate nocase
order by 8

-- references
select k.id, null, t.name, k."from", coalesce(k."to", (select name from pragma_table_info(k."table") where pk = k.seq + 1)), k.on_delete, k.on_update
from sqlite_schema t, pragma_foreign_key_list(t.name) k where ? collate nocase in ('', 'main') and t.type = 'table' and k."table" = ? collate nocase
order by k.seq

-- changed rows
select sluice_changed_rows(), total_changes()

-- health storage once
select page_count * page_size as bytes, freelist_count * page_size as freeBytes, journal_mode as journalMode
from pragma_page_count, pragma_page_size, pragma_freelist_count, pragma_journal_mode

-- compared definitions
select tbl_name, type, case when type = 'trigger' then name end, sql from sqlite_schema where type in ('view', 'trigger')
union all
select t.name, 'foreign key action', null, k."from" || ' ON UPDATE ' || k.on_update || ' ON DELETE ' || k.on_delete
from sqlite_schema t, pragma_foreign_key_list(t.name) k where t.type = 'table' and (k.on_update <> 'NO ACTION' or k.on_delete <> 'NO ACTION')
