# An order service's latency from its first request.
# An iteration is one POST over loopback; the client is in the same VM.
runs: 5
iterations: 20000
cache: [cold, trained]
vms:
  HotSpot:
  kiln:
benchmarks:
  orders:
    source: ../apps/SpringOrders.java
    method: placeNextOrder
    checksum: sequence
    classpath:
      - /usr/share/java/spring3-context.jar
      - /usr/share/java/spring3-aop.jar
      - /usr/share/java/spring3-beans.jar
      - /usr/share/java/spring3-core.jar
      - /usr/share/java/spring3-expression.jar
      - /usr/share/java/commons-logging.jar
      - /usr/share/java/jackson-databind.jar
      - /usr/share/java/jackson-core.jar
      - /usr/share/java/jackson-annotations.jar
