package io.jetcdc.internal.model.mapping;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Loaded a second time, as a job's jar would be. */
public class JobBean {
    @JsonProperty("first_name")
    public String given;
}
