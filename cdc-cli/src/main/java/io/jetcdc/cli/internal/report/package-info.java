/** Statuses and failures as the command and the API word them. */
@NullMarked
package io.jetcdc.cli.internal.report;

import org.jspecify.annotations.NullMarked;
