/**
 * The Jet stages that keep views, each with one processor on every member.
 *
 * <p>{@code EpochRouter} cuts the source's records into <em>epochs</em>, which end between transactions. {@code RowStage}
 * remembers the rows, and at the end of an epoch tells what has changed. A {@code StepStage} for each level of joins and
 * aggregates follows, and then {@code PublishStage}. A stage ends an epoch once all processors before it have, so each
 * result belongs to one place in the log. Only the rows are saved: a job that starts derives the rest from them, and
 * corrects the maps where they differ.
 */
@NullMarked
package io.jetcdc.cache.internal.stage;

import org.jspecify.annotations.NullMarked;
