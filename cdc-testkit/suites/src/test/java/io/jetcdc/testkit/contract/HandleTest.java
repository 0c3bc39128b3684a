package io.jetcdc.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.internal.serialization.impl.DefaultSerializationServiceBuilder;
import org.junit.jupiter.api.Test;

class HandleTest {
    @Test
    void copyReachesAnObjectThatOnlyTheOriginalKeeps() {
        Handle<Object> original = Handle.to(new Object());
        SerializationService serialization = new DefaultSerializationServiceBuilder().build();
        Handle<Object> copy = serialization.toObject(serialization.toData(original));

        System.gc();

        assertThat(copy).isNotSameAs(original);
        assertThat(copy.get()).isSameAs(original.get());
    }
}
