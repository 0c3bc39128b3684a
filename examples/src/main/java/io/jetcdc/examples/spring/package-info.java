/** A Spring Boot application with a cache, as a member of the cluster or as a client. */
@NullMarked
package io.jetcdc.examples.spring;

import org.jspecify.annotations.NullMarked;
