package io.jetcdc.internal.request;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Makes proxies of JDBC objects, whose interfaces have too many methods to forward by hand. */
final class Forwarder {
    private Forwarder() {}

    /** A call on the object behind a proxy. */
    interface Call {
        @Nullable
        Object proceed() throws Throwable;
    }

    interface Interceptor {
        @Nullable
        Object intercept(Object proxy, Method method, @Nullable Object[] arguments, Call call) throws Throwable;
    }

    @SuppressWarnings("ReferenceEquality") // A proxy equals itself alone.
    static <T> T proxy(Class<T> type, Object target, Interceptor interceptor) {
        InvocationHandler handler = (proxy, method, given) -> {
            @Nullable Object[] arguments = given == null ? new Object[0] : given;
            if (method.getName().equals("equals")) {
                return proxy == arguments[0];
            }
            return interceptor.intercept(proxy, method, arguments, () -> {
                try {
                    return method.invoke(target, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getTargetException();
                }
            });
        };
        return type.cast(Proxy.newProxyInstance(Forwarder.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
