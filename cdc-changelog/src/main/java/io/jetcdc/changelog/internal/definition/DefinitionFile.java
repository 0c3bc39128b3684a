package io.jetcdc.changelog.internal.definition;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.NonPrintableStyle;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A definition as YAML: the file that a user writes, and the text that a cluster keeps. */
public final class DefinitionFile {
    public static final int MAX_BYTES = 1 << 20;
    private static final Pattern VARIABLE =
            Pattern.compile("\\$\\$\\{|\\$\\{(?!(?:secret|sealed):\\w)(?:(\\w+)(?::-([^}]*))?})?");

    private DefinitionFile() {}

    /** Reads a user's file, or throws {@link IllegalArgumentException} with the line at fault. */
    public static ChangeLogDefinition read(Path file, Function<String, @Nullable String> environment) {
        return new YamlReader(file.toString(), text -> expand(text, environment))
                .read(withPlainSpaces(textOf(file)), true);
    }

    /** Reads what {@link #write} wrote, in which nothing stands for a variable. */
    public static ChangeLogDefinition parse(String yaml) {
        return new YamlReader("The stored change log", UnaryOperator.identity()).read(yaml, true);
    }

    /** Reads a request's body, which may lack required keys. Its sender must not get at our environment variables. */
    public static ChangeLogDefinition parseRequest(String yaml) {
        return new YamlReader("The request", UnaryOperator.identity()).read(withPlainSpaces(yaml), false);
    }

    public static String write(ChangeLogDefinition definition) {
        Map<String, Object> root = new LinkedHashMap<>();
        Map<String, Map<String, Object>> sections = new LinkedHashMap<>();
        definition.values().forEach((setting, value) -> {
            Map<String, Object> parent = setting.section().isEmpty()
                    ? root
                    : sections.computeIfAbsent(setting.section(), name -> new LinkedHashMap<>());
            parent.put(setting.leaf(), value);
        });
        root.putAll(sections);
        // The longest part comes last.
        Optional.ofNullable(root.remove(Setting.VIEWS.key)).ifPresent(views -> root.put(Setting.VIEWS.key, views));
        return new Dump(DumpSettings.builder()
                        .setDefaultFlowStyle(FlowStyle.BLOCK)
                        .setNonPrintableStyle(NonPrintableStyle.ESCAPE)
                        .setSplitLines(false)
                        .setSchema(new CoreSchema())
                        .build())
                .dumpToString(root);
    }

    private static String textOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IllegalArgumentException(file + " is larger than 1 MiB, the limit for a change log's file");
            }
            try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
                StringWriter text = new StringWriter();
                reader.transferTo(text);
                return text.toString();
            }
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("There is no file " + file, e);
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(file + " is not UTF-8: save it in that encoding", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot read " + file + ": " + e, e);
        }
    }

    /** The parser takes no tab or no-break space after a key, and no tab at the end of a line. */
    private static String withPlainSpaces(String yaml) {
        return yaml.replaceAll("(?m)^( *[\\w.-]+:)\\h+", "$1 ").replaceAll("(?m)(?<![ \\t])[ \\t]++$", "");
    }

    /** Runs on single values after parsing, so that a variable's content is never taken for YAML. */
    private static String expand(String text, Function<String, @Nullable String> environment) {
        return VARIABLE.matcher(text).replaceAll(match -> {
            String name = match.group(1);
            if (match.group().equals("$${")) {
                return "\\${";
            } else if (name == null) {
                throw new IllegalArgumentException(
                        "Write ${NAME} or ${NAME:-default} for a variable, ${secret:NAME} for a member's secret, and $${ for ${");
            }
            String value = environment.apply(name);
            if (match.group(2) != null && (value == null || value.isEmpty())) {
                value = match.group(2);
            }
            if (value == null) {
                throw new IllegalArgumentException("The environment variable " + name + " is not set");
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
