hazelcast-client:
  cluster-name: shop
  network:
    cluster-members: ['127.0.0.1:5701']
    auto-detection:
      enabled: false
