/** What the Debezium sources must do on every database. */
@NullMarked
package io.jetcdc.testkit.contract.debezium;

import org.jspecify.annotations.NullMarked;
