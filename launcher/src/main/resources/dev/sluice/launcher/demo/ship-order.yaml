name: ship-order
description: Mark one placed order as shipped, and check that it took.
inputs:
  - {name: order, type: number, default: 2000}
steps:
  - id: find
    tool: db_query_readonly
    arguments:
      connection: shop
      sql: select status from orders where id = ?
      params: [{$ref: /inputs/order}]
    assert: {left: {$ref: /steps/find/rowCount}, op: eq, right: 1}
    message: There is no such order
  - id: ship
    when: {left: {$ref: /steps/find/rows/0/0}, op: eq, right: placed}
    tool: db_execute
    arguments:
      connection: shop
      sql: update orders set status = 'shipped' where id = ?
      params: [{$ref: /inputs/order}]
      expectedRows: 1
  - id: check
    tool: db_query_readonly
    arguments:
      connection: shop
      sql: select status from orders where id = ?
      params: [{$ref: /inputs/order}]
    assert: {left: {$ref: /steps/check/rows/0/0}, op: ne, right: placed}
result:
  order: {$ref: /inputs/order}
  was: {$ref: /steps/find/rows/0/0}
  now: {$ref: /steps/check/rows/0/0}
