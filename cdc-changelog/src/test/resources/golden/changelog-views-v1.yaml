version: 1
name: views
checkpoint-interval-ms: 100
source:
  url: postgres://cdc@db:5432/shop
  tables:
  - customers
  - orders
  - lines
map:
  name: view_rows
views:
  revenue:
    aggregate: lines
    group-by:
    - order_id
    fields:
      n: count(*)
      total: sum(price)
  order_pages:
    document: public.orders
    children:
      lines:
        table: lines
        by: order_id
        columns: price
    lookups:
      customer:
        table: customers
        by: customer_id
        columns: name
