package io.jetcdc.testkit.server;

import java.util.Locale;

/** The servers that the kit can run. */
enum Product {
    MYSQL("mysqld", "8.4"),
    MARIADB("mariadbd", "11.4"),
    POSTGRES("postgres", "18");

    private final String program;
    private final String version;

    Product(String program, String version) {
        this.program = program;
        this.version = version;
    }

    String program() {
        return program;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The name of a system property, such as {@code jetcdc.mysql.home}. */
    String property(String suffix) {
        return "jetcdc." + id() + "." + suffix;
    }

    String defaultVersion() {
        return System.getProperty(property("version"), version);
    }
}
