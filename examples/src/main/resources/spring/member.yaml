hazelcast:
  cluster-name: shop
  jet:
    enabled: true
  properties:
    hazelcast.phone.home.enabled: false
    hazelcast.socket.bind.any: false
  network:
    port:
      port: 5701
    interfaces:
      enabled: true
      interfaces: [127.0.0.1]
    join:
      auto-detection:
        enabled: false
      multicast:
        enabled: false
