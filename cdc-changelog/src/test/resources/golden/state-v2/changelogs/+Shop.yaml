# Jet CDC change log, format 2, revision 7, paused
version: 1
name: Shop
source:
  url: postgres://cdc@db:5432/shop
  password: ${sealed:1.630dcd2966c4336691125448.mVy0AQRQSD9g-GH5jRY_3WFPNUmsemiOOmk24Vy8omYHrQ}
  tables:
  - orders
map:
  name: orders
