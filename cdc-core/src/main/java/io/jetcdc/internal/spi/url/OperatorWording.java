package io.jetcdc.internal.spi.url;

import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewords a message for someone who has a URL, options and YAML instead of a builder. The library words its remedies
 * once, for Java, and this is the one list of what each setter is called elsewhere.
 */
public final class OperatorWording {
    private static final Pattern WRAPPER =
            Pattern.compile("(?:Execution on a member failed|Exception in \\w*Tasklet\\{.*?}"
                    + "|com\\.hazelcast\\.jet\\.JetException|io\\.jetcdc\\.CdcException): ");
    private static final String TABLES = "--table (source.tables)";
    private static final String COLUMNS = "--columns (source.columns)";
    private static final String JAVA_STRINGS = "\\((?:\"(?:[^\"\\\\]|\\\\.)*+\"(?:, )?)++\\)";

    private static final Map<String, String> URL_PARAMETERS = Map.ofEntries(
            Map.entry("setReplicationSlotName", "slot.name"),
            Map.entry("setPublicationName", "publication.name"),
            Map.entry("setFailoverSlot", "slot.failover"),
            Map.entry("setDatabaseClientId", "database.server.id"),
            Map.entry("setConnectionTimeout", "connect_timeout"),
            Map.entry("setSslMode", "sslmode"),
            Map.entry("setSslKeystoreFile", "database.ssl.keystore"),
            Map.entry("setSslTruststoreFile", "database.ssl.truststore"),
            Map.entry("setSslRootCertificateFile", "sslrootcert"),
            Map.entry("setSslCertificateFile", "sslcert"),
            Map.entry("setSslKeyFile", "sslkey"),
            Map.entry("setSslVerifyHost", "sslverifyhost"),
            Map.entry("setStreamId", "stream"),
            Map.entry("setTabletServerAddresses", "tservers"),
            Map.entry("setPartialUpdates", "partial"),
            Map.entry("setLegacyStreams", "legacy"),
            Map.entry("setNoSavepoints", "nosavepoints"),
            Map.entry("setUnpartitionedTables", "unpartitioned"));

    private record Rule(Pattern java, String replacement) {}

    private static final List<Rule> RULES = rules();

    private OperatorWording() {}

    /** Returns a message without Jet's wrappers, Java's names and passwords. */
    public static String of(String message) {
        String text = unwrapped(message);
        for (Rule rule : RULES) {
            text = rule.java.matcher(text).replaceAll(rule.replacement);
        }
        return text;
    }

    /** Returns a message without Jet's wrappers and passwords, for someone who does write Java. */
    public static String unwrapped(String message) {
        return Secrets.hide(WRAPPER.matcher(message).replaceAll(""));
    }

    private static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        add(rules, "(?:;|,)? or use setEngine\\(Engine\\.DEBEZIUM\\)|; or use setReconnectBehavior to wait for it", "");
        add(
                rules,
                "The direct engine does not support the custom properties",
                "A source URL cannot have the parameters");
        add(
                rules,
                "call setTableExcludeList" + JAVA_STRINGS + ", or take them out of the include list",
                "leave them out of " + TABLES);
        add(rules, "name the tables in setTableExcludeList", "leave the tables out of " + TABLES);
        add(rules, " or a filter before the sink", "");
        add(rules, "with setTableExcludeList(?:" + JAVA_STRINGS + ")?", "of " + TABLES);
        add(rules, "with setColumnExcludeList(?:" + JAVA_STRINGS + ")?", "of " + COLUMNS);
        add(rules, "give setColumnExcludeList a pattern for each", "leave them out of " + COLUMNS);
        add(rules, "setTableIncludeList", TABLES);
        add(rules, "a regular expression for the whole of", "a name, or a regular expression for the whole of");
        add(rules, "setDatabaseName", "the database in the URL");
        add(rules, "setDatabaseAddress", "the host in the URL");
        add(
                rules,
                "make the sink with CdcSinks\\.builder\\(\\.\\.\\.\\)\\.setAllowExpiry\\(true\\)",
                "set map.allow-expiry: true");
        add(
                rules,
                "start a new job with StartMode\\.SNAPSHOT_THEN_STREAM, after emptying any target but a CdcSinks map; or use"
                        + " setRefreshOnLostPosition\\(true\\) to have every table read again",
                "have every table read again, with 'changelog update NAME --set source.refresh-on-lost-position=true'"
                        + " or Change on the page");
        add(rules, "submit the job again, with StartMode\\.RESUME_OR_SNAPSHOT", "resume the change log");
        add(rules, "submit the job again with a processing guarantee", "add the change log anew");
        add(rules, "StartMode\\.STREAM_ONLY", "--no-snapshot (source.snapshot: false)");
        add(rules, "YugabyteCdcSources\\.yugabyte from jet-cdc-yugabyte, or ", "");
        for (Flag flag : Flag.values()) {
            add(rules, flag.setter + "\\((true|false)\\)", flag.yamlKey + ": $1");
            add(rules, flag.setter, flag.yamlKey);
        }
        URL_PARAMETERS.forEach((setter, key) -> {
            String parameter = Matcher.quoteReplacement("the URL's parameter " + key);
            add(rules, "(?:call )?" + setter + "\\(\"?([^\"()]*)\"?\\)", parameter + "=$1");
            add(rules, setter, parameter);
        });
        return List.copyOf(rules);
    }

    private static void add(List<Rule> rules, String java, String replacement) {
        rules.add(new Rule(Pattern.compile(java), replacement));
    }
}
