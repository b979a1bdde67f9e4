create table customers(id integer primary key, name text not null, email text not null unique, country text not null);
create table products(id integer primary key, name text not null, price_cents integer not null check (price_cents > 0));
create table orders(
  id integer primary key,
  customer_id integer not null references customers(id),
  placed_at text not null,
  status text not null check (status in ('placed', 'shipped', 'delivered', 'refunded')),
  total_cents integer not null default 0);
create table order_items(
  order_id integer not null references orders(id),
  product_id integer not null references products(id),
  quantity integer not null,
  primary key (order_id, product_id));
create index orders_by_customer on orders(customer_id);

with recursive n(i) as (select 1 union all select i + 1 from n where i < 200)
insert into customers
select i, printf('Customer %03d', i), printf('customer%03d@example.com', i),
  '["US","DE","US","JP","BR","US","DE","FR","IN","GB","CA"]' ->> (i * 7 % 11)
from n;

insert into products
select key + 1, value, 450 + key * key * 135 + key * 310
from json_each('["Filter papers","Mug","Espresso beans","Milk jug","Tamper","Dripper","Scale","Kettle","Hand grinder","Moka pot"]');

with recursive n(i) as (select 1 union all select i + 1 from n where i < 2000)
insert into orders(id, customer_id, placed_at, status)
select i, 1 + (i * i * 31 + i * 17) % 199,
  strftime('%Y-%m-%dT%H:%M:%S', '2026-01-01', (i * 5200 - i * i / 2 + i * 7919 % 40000) || ' seconds'),
  case when i % 37 = 0 then 'refunded' when i > 1960 then 'placed' when i > 1880 then 'shipped' else 'delivered' end
from n;

insert into order_items
select o.id, p.id, 1 + (o.id + p.id) % 3
from orders o join products p on p.id = 1 + o.id % 10 or (o.id * p.id * 13 + o.id / 3) % 11 = 4;

update orders set total_cents =
  (select sum(quantity * price_cents) from order_items join products p on p.id = product_id where order_id = orders.id);
