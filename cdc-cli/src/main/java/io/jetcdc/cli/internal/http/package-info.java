/** The API, the page, health and metrics of a member. */
@NullMarked
package io.jetcdc.cli.internal.http;

import org.jspecify.annotations.NullMarked;
