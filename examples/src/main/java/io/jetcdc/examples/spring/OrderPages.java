package io.jetcdc.examples.spring;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.map.IMap;
import io.jetcdc.cache.CacheStatus;
import io.jetcdc.cache.CdcCache;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Serves orders from the cache. */
@Service
public class OrderPages {
    private final CdcCache cache;
    private final IMap<Long, HazelcastJsonValue> pages;

    OrderPages(CdcCache cache, HazelcastInstance hazelcast) {
        this.cache = cache;
        this.pages = hazelcast.getMap("order_pages");
    }

    /** Returns an order with its lines, as JSON. */
    public Optional<String> find(long id) {
        return Optional.ofNullable(pages.get(id)).map(HazelcastJsonValue::getValue);
    }

    /** For a readiness probe: until this holds, an order may be missing or old. */
    public boolean isReady() {
        return cache.status().state() == CacheStatus.State.LIVE;
    }
}
