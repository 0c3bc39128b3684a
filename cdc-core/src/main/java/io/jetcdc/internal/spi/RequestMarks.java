package io.jetcdc.internal.spi;

import io.jetcdc.internal.request.TagTable;
import io.jetcdc.internal.request.Tagger;

/** Where a log reader finds the tags that {@code RequestContext} writes. */
public final class RequestMarks {
    public static final String MYSQL_DATABASE = TagTable.DATABASE;
    public static final String MYSQL_TABLE = TagTable.TABLE;
    public static final String POSTGRES_PREFIX = Tagger.MESSAGE_PREFIX;

    private RequestMarks() {}
}
