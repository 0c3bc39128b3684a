package io.jetcdc.changelog.internal.definition;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Reads one definition. Every scalar is taken as the text that was typed and only its key gives it a type, so quotes
 * change nothing and a password such as 0123 keeps its zero. The parser's own messages quote the file, which may hold a
 * password, so they are never passed on whole.
 */
final class YamlReader {
    private static final int MAX_DEPTH = 10;

    /** Enough for the deepest document. */
    private static final int MAX_DEPTH_OF_VIEWS = 140;

    /** Aliases can repeat a section, which the size of the file does not show. */
    private static final int MAX_KEYS = 10_000;

    private final String origin;
    private final UnaryOperator<String> expand;
    private final Set<String> seen = new HashSet<>();
    private ChangeLogDefinition definition = ChangeLogDefinition.EMPTY;
    private int line;

    YamlReader(String origin, UnaryOperator<String> expand) {
        this.origin = origin;
        this.expand = expand;
    }

    ChangeLogDefinition read(String yaml, boolean whole) {
        try {
            LoadSettings settings =
                    LoadSettings.builder().setBufferSize(yaml.length() + 1).build();
            checkEvents(new Parse(settings).parseString(yaml));
            for (Node root : new Compose(settings).composeAllFromString(yaml)) {
                readDocument(root);
            }
            line = 0;
            return whole ? definition.complete() : definition;
        } catch (MarkedYamlEngineException e) {
            at(e.getProblemMark());
            throw failure("This is not YAML: " + e.getProblem().replaceFirst("(?s)(alias|handle) .*", "$1")
                    + ". Indent with spaces, and put a value with special characters in single quotes");
        } catch (ReaderException e) {
            line = (int) yaml.codePoints()
                            .limit(e.getPosition())
                            .filter(c -> c == '\n')
                            .count()
                    + 1;
            throw failure("YAML does not allow the character U+%04X".formatted(e.getCodePoint()));
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw failure(String.valueOf(e.getMessage()));
        }
    }

    private void checkEvents(Iterable<Event> events) {
        int depth = 0;
        int limit = MAX_DEPTH;
        for (Event event : events) {
            at(event.getStartMark());
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            if (depth == 1 && event instanceof ScalarEvent key) {
                limit = key.getValue().equals(Setting.VIEWS.key) ? MAX_DEPTH_OF_VIEWS : MAX_DEPTH;
            }
            requireShallow(depth, limit);
            if (event instanceof ScalarEvent scalar
                    && scalar.getTag()
                            .filter(tag -> !tag.startsWith(Tag.PREFIX))
                            .isPresent()) {
                throw new IllegalArgumentException("A value that starts with '!' needs quotes");
            }
        }
    }

    private void readDocument(Node root) {
        at(root.getStartMark());
        if (isEmpty(root)) {
            return;
        }
        if (!seen.isEmpty()) {
            throw new IllegalArgumentException("A second document starts here, but a file holds one change log");
        }
        readSection("", root);
    }

    private void readSection(String prefix, Node section) {
        if (!(section instanceof MappingNode mapping)) {
            throw new IllegalArgumentException("Lines of 'key: value' belong here, not " + describe(section));
        }
        for (NodeTuple entry : mapping.getValue()) {
            String key = keyOf(prefix, entry);
            Setting setting = Setting.find(key);
            if (setting != null) {
                readValue(setting, entry.getValueNode());
            } else if (Setting.isSection(key)) {
                readSection(key + ".", entry.getValueNode());
            } else {
                throw Setting.unknown(key);
            }
        }
    }

    private void readValue(Setting setting, Node value) {
        if (value instanceof SequenceNode sequence && setting.kind == Setting.Kind.LIST) {
            List<String> texts = new ArrayList<>();
            for (Node element : sequence.getValue()) {
                at(element.getStartMark());
                texts.add(textOf(setting, element));
                definition.with(setting, texts.get(texts.size() - 1));
            }
            definition = definition.with(setting, texts);
        } else if (value instanceof MappingNode mapping && setting.kind == Setting.Kind.PAIRS) {
            for (NodeTuple pair : mapping.getValue()) {
                String key = keyOf(setting.key + ".", pair).substring(setting.key.length() + 1);
                definition = definition.withPair(setting, key, textOf(setting, pair.getValueNode()));
            }
        } else if (setting.kind == Setting.Kind.TREE) {
            Object tree = isEmpty(value) ? Map.of() : readTree(setting.key, value, 1);
            at(value.getStartMark());
            definition = definition.put(setting, tree);
        } else if (setting.kind != Setting.Kind.PAIRS || !isEmpty(value)) {
            definition = definition.with(setting, textOf(setting, value));
        }
    }

    private Object readTree(String path, Node node, int depth) {
        requireShallow(depth, MAX_DEPTH_OF_VIEWS);
        if (seen.size() > MAX_KEYS) {
            throw new IllegalArgumentException("The file has more than " + MAX_KEYS + " keys");
        } else if (node instanceof MappingNode mapping) {
            Map<String, Object> section = new LinkedHashMap<>();
            for (NodeTuple entry : mapping.getValue()) {
                String key = keyOf(path + ".", entry);
                section.put(key.substring(path.length() + 1), readTree(key, entry.getValueNode(), depth + 1));
            }
            return section;
        }
        return node instanceof SequenceNode list
                ? list.getValue().stream().map(element -> textAt(path, element)).toList()
                : textAt(path, node);
    }

    private String textAt(String path, Node value) {
        if (value instanceof ScalarNode scalar && !isEmpty(scalar)) {
            return expand.apply(scalar.getValue());
        }
        throw new IllegalArgumentException(path + " takes text, not " + describe(value));
    }

    private static void requireShallow(int depth, int limit) {
        if (depth > limit) {
            throw new IllegalArgumentException("The file is nested deeper than " + limit + " levels");
        }
    }

    private String keyOf(String prefix, NodeTuple entry) {
        at(entry.getKeyNode().getStartMark());
        if (!(entry.getKeyNode() instanceof ScalarNode name)) {
            throw new IllegalArgumentException("A key is text. Put a value that starts with '{' in quotes");
        }
        String key = prefix + name.getValue();
        if (!seen.add(key)) {
            throw new IllegalArgumentException("The key '" + key + "' is given twice");
        }
        return key;
    }

    private String textOf(Setting setting, Node value) {
        if (value instanceof ScalarNode scalar && !isEmpty(scalar)) {
            return expand.apply(scalar.getValue());
        }
        throw ChangeLogDefinition.wrongType(setting, describe(value));
    }

    private static boolean isEmpty(Node node) {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && scalar.getValue().matches("|~|null");
    }

    private static String describe(Node node) {
        if (node instanceof ScalarNode) {
            return isEmpty(node) ? "an empty value" : "text";
        }
        return node instanceof SequenceNode ? "a list" : "keys of its own. Put a value that starts with '{' in quotes";
    }

    private void at(Optional<Mark> mark) {
        mark.ifPresent(place -> line = place.getLine() + 1);
    }

    private IllegalArgumentException failure(String problem) {
        return new IllegalArgumentException(origin + (line == 0 ? "" : ", line " + line) + ": " + problem);
    }
}
