openapi: 3.1.0
info:
  title: Jet CDC change logs
  version: '1'
  description: >-
    Any member answers for its whole cluster. A body is JSON or YAML in UTF-8, of at most 1 MiB.
    A member works on 8 changing and 16 reading requests at a time.
security:
  - token: []
paths:
  /api/changelogs:
    get:
      operationId: list
      summary: Gives the status of every change log
      responses:
        '200':
          description: The statuses, by name
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Status'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: add
      summary: Checks and starts a change log, and waits for it to read
      description: Needs name, source.url, source.tables, a password if the database has logins, and kafka or map.
      requestBody: {$ref: '#/components/requestBodies/Definition'}
      responses:
        '201': {$ref: '#/components/responses/Applied'}
        '200': {$ref: '#/components/responses/Applied', description: It was there with the same definition}
        default: {$ref: '#/components/responses/Error'}
  /api/checks:
    post:
      operationId: check
      summary: Runs the checks of a definition, and changes nothing
      requestBody: {$ref: '#/components/requestBodies/Definition'}
      responses:
        '200':
          description: What was found
          content: {application/json: {schema: {$ref: '#/components/schemas/Checks'}}}
        default: {$ref: '#/components/responses/Error'}
  /api/changelogs/{name}:
    parameters: [{$ref: '#/components/parameters/name'}]
    get:
      operationId: info
      summary: Gives one status
      responses:
        '200': {$ref: '#/components/responses/Status'}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: replace
      summary: Replaces the definition; one without a password keeps the old
      requestBody: {$ref: '#/components/requestBodies/Definition'}
      responses:
        '200': {$ref: '#/components/responses/Applied'}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: update
      summary: Changes the keys that the body has
      requestBody: {$ref: '#/components/requestBodies/Definition'}
      responses:
        '200': {$ref: '#/components/responses/Applied'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: remove
      summary: Ends a change log, and drops its slot and its position
      parameters:
        - {name: detach, in: query, description: Drop nothing, schema: {type: boolean, default: false}}
      responses:
        '200': {$ref: '#/components/responses/Warnings'}
        default: {$ref: '#/components/responses/Error'}
  /api/changelogs/{name}/definition:
    parameters: [{$ref: '#/components/parameters/name'}]
    get:
      operationId: export
      summary: Gives the definition, with its passwords sealed
      responses:
        '200':
          description: The definition
          content: {application/yaml: {schema: {$ref: '#/components/schemas/Definition'}}}
        default: {$ref: '#/components/responses/Error'}
  /api/changelogs/{name}/history:
    parameters: [{$ref: '#/components/parameters/name'}]
    get:
      operationId: history
      summary: Gives lag and rate every 2 s, for up to the last hour that this member has run
      parameters:
        - {name: after, in: query, description: Only samples after this time, schema: {type: integer, format: int64}}
      responses:
        '200':
          description: The samples, oldest first
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Sample'}}}}
        default: {$ref: '#/components/responses/Error'}
  /api/changelogs/{name}/pause:
    parameters: [{$ref: '#/components/parameters/name'}]
    post:
      operationId: pause
      summary: Commits what was read and stops reading
      responses:
        '200': {$ref: '#/components/responses/Status'}
        default: {$ref: '#/components/responses/Error'}
  /api/changelogs/{name}/resume:
    parameters: [{$ref: '#/components/parameters/name'}]
    post:
      operationId: resume
      summary: Goes on after a pause or a failure; 409 if it fails again
      responses:
        '200': {$ref: '#/components/responses/Status'}
        default: {$ref: '#/components/responses/Error'}
  /api/changelogs/{name}/refresh:
    parameters: [{$ref: '#/components/parameters/name'}]
    post:
      operationId: refresh
      summary: Reads tables again, and waits for that
      parameters:
        - name: table
          in: query
          required: true
          description: Names, or regular expressions for schema.table
          schema: {type: array, items: {type: string}}
        - $ref: '#/components/parameters/timeout'
      responses:
        '200': {$ref: '#/components/responses/Refresh'}
        '202': {$ref: '#/components/responses/Refresh', description: The time is up and the refresh goes on}
        default: {$ref: '#/components/responses/Error'}
  /api/changelogs/{name}/verify:
    parameters: [{$ref: '#/components/parameters/name'}]
    post:
      operationId: verify
      summary: Compares the destination with the database
      parameters:
        - {name: repair, in: query, description: Mend the differences first, schema: {type: boolean, default: false}}
        - $ref: '#/components/parameters/timeout'
      responses:
        '200':
          description: The differences
          content: {application/json: {schema: {$ref: '#/components/schemas/Verification'}}}
        default: {$ref: '#/components/responses/Error'}
  /api/changelogs/{name}/remove-forgotten:
    parameters: [{$ref: '#/components/parameters/name'}]
    post:
      operationId: removeForgotten
      summary: Drops the slot of a change log that the cluster does not know
      description: Needs source.url and source.password; with kafka, the position there is deleted too.
      requestBody: {$ref: '#/components/requestBodies/Definition'}
      responses:
        '200': {$ref: '#/components/responses/Warnings'}
        default: {$ref: '#/components/responses/Error'}
  /health:
    get:
      operationId: health
      summary: Tells whether every change log runs or is paused
      security: []
      responses:
        '200': {description: All are healthy}
        '503': {description: 'One has failed, has stopped or has not heard its database for 15 s, or the cluster is silent'}
  /health/live:
    get:
      operationId: liveness
      summary: Tells whether the member runs
      security: []
      responses:
        '200': {description: It runs}
        '503': {description: It is shutting down}
  /metrics:
    get:
      operationId: metrics
      summary: Gives the metrics in Prometheus's text format
      security: []
      responses:
        '200':
          description: The metrics
          content: {text/plain: {schema: {type: string}}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    name: {name: name, in: path, required: true, schema: {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]{0,49}$'}}
    timeout:
      name: timeout
      in: query
      description: The seconds to wait
      schema: {type: integer, minimum: 1, maximum: 86400, default: 3600}
  requestBodies:
    Definition:
      required: true
      content:
        application/json: {schema: {$ref: '#/components/schemas/Definition'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Definition'}}
  responses:
    Status:
      description: The status
      content: {application/json: {schema: {$ref: '#/components/schemas/Status'}}}
    Applied:
      description: The definition is in force
      content:
        application/json:
          schema:
            type: object
            properties:
              changed: {type: boolean}
              tables: {$ref: '#/components/schemas/Texts', description: The tables that it matched}
              warnings: {$ref: '#/components/schemas/Texts'}
              status: {$ref: '#/components/schemas/Status'}
    Warnings:
      description: Done
      content: {application/json: {schema: {type: object, properties: {warnings: {$ref: '#/components/schemas/Texts'}}}}}
    Refresh:
      description: The tables have been read
      content: {application/json: {schema: {type: object, properties: {done: {type: boolean}}}}}
    Error:
      description: >-
        400 for a bad request, 401 without the token, 404 for an unknown change log, 409 if the checks or the change log's
        state refuse it, 413 for a body over the limit, 429 for too many requests, 503 while the cluster regroups, and 504
        when the timeout is up.
      content:
        application/json:
          schema: {type: object, properties: {problem: {type: string}, remedy: {type: [string, 'null']}}}
  schemas:
    Texts: {type: array, items: {type: string}}
    Names: {type: [string, array], items: {type: string}, description: A list or one text with commas}
    Definition:
      type: object
      description: The keys of a change log's YAML file, which the manual lists in full. No variables are expanded.
      properties:
        name: {type: string}
        checkpoint-interval-ms: {type: integer, minimum: 10, maximum: 300000, default: 1000}
        source:
          type: object
          properties:
            url: {type: string, examples: ['postgres://cdc@db:5432/shop']}
            password: {type: string, description: 'The password, or ${secret:NAME}'}
            tables: {$ref: '#/components/schemas/Names'}
            columns: {$ref: '#/components/schemas/Names'}
            snapshot: {type: boolean}
            refresh-on-lost-position: {type: boolean}
            refresh-on-schema-change: {type: boolean}
            skip-unready-tables: {type: boolean}
        kafka:
          type: object
          properties:
            servers: {$ref: '#/components/schemas/Names'}
            format: {type: string}
            schema-registry: {type: string}
            topic: {type: string}
            partitions: {type: integer}
            replication-factor: {type: integer}
            tombstones: {type: boolean}
            topic-config: {type: object, additionalProperties: {type: string}}
            properties: {type: object, additionalProperties: {type: string}}
        map:
          type: object
          properties:
            name: {type: string}
            cluster: {type: string}
            allow-expiry: {type: boolean}
    Status:
      type: object
      description: Counts start at 0 when the job restarts. Figures are null while the change log has no job.
      properties:
        name: {type: string}
        state: {enum: [starting, running, paused, failed, stopped]}
        phase: {enum: [snapshot, streaming, refresh, blocked, reconnecting, null]}
        snapshotRows: {type: [integer, 'null'], description: The sum of the tables' rowsRead}
        snapshotRowsEstimated: {type: [integer, 'null']}
        records: {type: [integer, 'null'], description: Rows and changes read}
        recordsPerSecond: {type: number}
        lagMillis: {type: [integer, 'null'], description: How long ago the oldest unread change may have been committed}
        lagBytes: {type: [integer, 'null']}
        sinceHeardMillis: {type: [integer, 'null'], description: The time since the database last sent anything}
        position: {type: [string, 'null'], description: Where it would go on after a restart}
        healthy: {type: boolean}
        source: {type: string}
        tables: {$ref: '#/components/schemas/Texts', description: The names and patterns of its definition}
        captured: {type: array, items: {$ref: '#/components/schemas/Table'}}
        destination: {type: string}
        problem: {type: [string, 'null'], description: Why it failed or what it waits for}
        remedy: {type: [string, 'null']}
    Table:
      type: object
      properties:
        table: {type: string}
        state: {enum: [snapshot, streaming, refresh, waiting]}
        records: {type: integer}
        rowsRead: {type: integer, description: In its latest snapshot or refresh}
        rowsEstimated: {type: integer}
        secondsLeft: {type: [integer, 'null']}
    Sample:
      type: object
      properties:
        time: {type: integer, format: int64, description: Milliseconds since 1970}
        lagMillis: {type: [integer, 'null']}
        recordsPerSecond: {type: number}
    Checks:
      type: object
      properties:
        ready: {type: boolean}
        tables: {$ref: '#/components/schemas/Texts'}
        findings:
          type: array
          items: {type: object, properties: {fatal: {type: boolean}, problem: {type: string}, remedy: {type: string}}}
    Keys:
      type: object
      properties:
        count: {type: integer}
        keys: {$ref: '#/components/schemas/Texts', description: The first 100}
    Verification:
      type: object
      properties:
        equal: {type: boolean}
        complete: {type: boolean, description: False if there may be more differences}
        missing: {$ref: '#/components/schemas/Keys'}
        stale: {$ref: '#/components/schemas/Keys'}
        extra: {$ref: '#/components/schemas/Keys'}
