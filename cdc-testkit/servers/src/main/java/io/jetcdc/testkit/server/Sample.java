package io.jetcdc.testkit.server;

import java.nio.file.Files;

/** The public sample databases, read through {@link SharedFiles}. Each loads into a database of any name. */
public enum Sample {
    SAKILA("sakila-mv-schema.sql", "sakila-mv-data.sql"),
    PAGILA("pagila-schema.sql", "pagila-data.sql"),
    NORTHWIND("northwind.sql", "northwind.sql");

    private final String schemaFile;
    private final String dataFile;

    Sample(String schemaFile, String dataFile) {
        this.schemaFile = schemaFile;
        this.dataFile = dataFile;
    }

    public void load(TestDatabase database) {
        loadSchema(database);
        loadData(database);
    }

    /** Creates the empty tables. Northwind's get their primary keys but no foreign keys. */
    public void loadSchema(TestDatabase database) {
        String script = read(schemaFile);
        database.runScript(
                switch (this) {
                    case SAKILA ->
                        script.replaceAll("(?m)^(DROP SCHEMA|CREATE SCHEMA|USE) .*$", "")
                                .replace("sakila.", "");
                    case PAGILA -> script;
                    case NORTHWIND ->
                        script.substring(0, firstInsert(script))
                                + script.substring(firstConstraint(script))
                                        .replaceAll("ALTER TABLE[^;]*FOREIGN KEY[^;]*;", "");
                });
    }

    public void loadData(TestDatabase database) {
        String script = read(dataFile);
        database.runScript(
                switch (this) {
                    case SAKILA -> script.replace("USE sakila;", "");
                    case PAGILA -> script;
                    case NORTHWIND ->
                        "BEGIN;" + script.substring(firstInsert(script), firstConstraint(script)) + "COMMIT;";
                });
    }

    private static int firstInsert(String script) {
        return script.indexOf("\nINSERT INTO");
    }

    private static int firstConstraint(String script) {
        return script.indexOf("\nALTER TABLE", script.lastIndexOf("\nINSERT INTO"));
    }

    private static String read(String file) {
        return Unchecked.get(() -> Files.readString(SharedFiles.get("samples/" + file)));
    }
}
