version: 1
name: orders
source:
  url: postgres://cdc@db:5432/shop
  password: 's3cret: ${x} #''\'
  tables:
  - orders
  - public\.item.*
  snapshot: false
kafka:
  servers:
  - kafka:9092
  format: avro
  schema-registry: http://registry:8081
  partitions: 6
  properties:
    linger.ms: '20'
    sasl.jaas.config: 'required password="s3cret: ${x} #''\";'
