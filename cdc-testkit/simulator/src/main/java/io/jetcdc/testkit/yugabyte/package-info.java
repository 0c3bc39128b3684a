/**
 * A simulation of a YugabyteDB cluster's CDC protocol. It shares no code and no schema file with the source: every
 * field is read and written here by its number.
 */
@NullMarked
package io.jetcdc.testkit.yugabyte;

import org.jspecify.annotations.NullMarked;
