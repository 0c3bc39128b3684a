/** What a map sink, the waits, refresh, recovery and the verifier must do on a database with one log. */
@NullMarked
package io.jetcdc.testkit.contract.cache;

import org.jspecify.annotations.NullMarked;
