/** What a change log is told: its settings, and the YAML that holds them. */
@NullMarked
package io.jetcdc.changelog.internal.definition;

import org.jspecify.annotations.NullMarked;
