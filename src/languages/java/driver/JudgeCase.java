import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedList;
import java.util.List;

/** Reads the JSON values of a case as the types that a solution declares. */
final class JudgeCase {
    private static final int MALFORMED_CASE = 65;

    private final String text;
    private int at;
    String expected = "";

    JudgeCase() throws IOException {
        String read = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
        text = read.replace("\r\n", "\n").replace('\r', '\n');
        take("\uFEFF");
    }

    Error refuse(int line, String found) {
        System.err.println("line " + line + " of the case: expected " + expected + ", found " + found);
        System.exit(MALFORMED_CASE);
        return new AssertionError();
    }

    private Error malformedAt(int place) {
        if (place >= text.length()) {
            return refuse((int) text.stripTrailing().lines().count() + 1, "the end of the case");
        }
        String found = text.substring(place, Math.min(text.length(), place + 40)).lines().findFirst().orElse("");
        return refuse((int) text.substring(0, place + 1).lines().count(), "`" + found + "`");
    }

    private int skipBlanks() {
        while (at < text.length() && text.charAt(at) <= ' ') at++;
        return at;
    }

    private boolean take(String token) {
        boolean found = text.startsWith(token, skipBlanks());
        if (found) at += token.length();
        return found;
    }

    void need(String token) {
        if (!take(token)) throw malformedAt(at);
    }

    /** Reads a value that must end its line. */
    Object line(Type type, String what) throws ReflectiveOperationException {
        expected = what;
        Object value = read(type);
        for (; at < text.length() && text.charAt(at) != '\n'; at++) {
            if (text.charAt(at) > ' ') throw malformedAt(at);
        }
        return value;
    }

    void end() {
        expected = "no more arguments";
        if (skipBlanks() < text.length()) throw malformedAt(at);
    }

    static Class<?> erased(Type type) {
        if (type instanceof ParameterizedType) return erased(((ParameterizedType) type).getRawType());
        if (type instanceof GenericArrayType) return Array.newInstance(erased(elementOf(type)), 0).getClass();
        return type instanceof Class ? (Class<?>) type : Object.class;
    }

    /** The type of the elements of an array or a list, and null for any other type. */
    static Type elementOf(Type type) {
        if (type instanceof ParameterizedType) return ((ParameterizedType) type).getActualTypeArguments()[0];
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        return erased(type).getComponentType();
    }

    static Field field(Class<?> node, String name) throws NoSuchFieldException {
        Field field = node.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    Object read(Type type) throws ReflectiveOperationException {
        int start = skipBlanks();
        try {
            if (type == int.class || type == Integer.class) return Math.toIntExact(readLong());
            if (type == long.class || type == Long.class) return readLong();
            if (type == double.class || type == Double.class) return Double.valueOf(text.substring(start, wordEnd()));
            if (type == String.class) return readString();
            if (type == char.class || type == Character.class) {
                String letters = readString();
                if (letters.length() != 1) throw malformedAt(start);
                return letters.charAt(0);
            }
        } catch (NumberFormatException | ArithmeticException | IndexOutOfBoundsException unreadable) {
            throw malformedAt(start);
        }
        if (type == boolean.class || type == Boolean.class) {
            if (take("true")) return true;
            need("false");
            return false;
        }
        Class<?> raw = erased(type);
        if (raw.isArray()) {
            List<Object> values = readList(elementOf(type), false);
            Object array = Array.newInstance(raw.getComponentType(), values.size());
            for (int index = 0; index < values.size(); index++) Array.set(array, index, values.get(index));
            return array;
        }
        if (Collection.class.isAssignableFrom(raw)) {
            List<Object> values = readList(elementOf(type), false);
            return raw.isInstance(values) ? values : new LinkedList<>(values);
        }
        if (raw.getSimpleName().equals("ListNode")) return link(readNodes(raw, false), start, field(raw, "next"));
        if (raw.getSimpleName().equals("TreeNode")) {
            return link(readNodes(raw, true), start, field(raw, "left"), field(raw, "right"));
        }
        throw new IllegalArgumentException("a case cannot hold a " + type.getTypeName());
    }

    private int wordEnd() {
        for (; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c <= ' ' || c == ',' || c == ']') break;
        }
        return at;
    }

    private long readLong() {
        return Long.parseLong(text, at, wordEnd(), 10);
    }

    private String readString() {
        need("\"");
        int start = at - 1;
        StringBuilder value = new StringBuilder();
        for (char c; (c = text.charAt(at++)) != '"'; value.append(c)) {
            if (c == '\n') throw malformedAt(start);
            if (c != '\\') continue;
            char letter = text.charAt(at++);
            c = letter == 'u'
                    ? (char) Integer.parseInt(text, at, at += 4, 16)
                    : "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(letter));
        }
        return value.toString();
    }

    private List<Object> readList(Type element, boolean withNulls) throws ReflectiveOperationException {
        List<Object> values = new ArrayList<>();
        need("[");
        while (!take("]")) {
            if (!values.isEmpty()) need(",");
            values.add(withNulls && take("null") ? null : read(element));
        }
        return values;
    }

    private List<Object> readNodes(Class<?> node, boolean withNulls) throws ReflectiveOperationException {
        Constructor<?> make = node.getDeclaredConstructor(int.class);
        make.setAccessible(true);
        List<Object> nodes = readList(int.class, withNulls);
        for (int index = 0; index < nodes.size(); index++) {
            if (nodes.get(index) != null) nodes.set(index, make.newInstance(nodes.get(index)));
        }
        return nodes;
    }

    /** Joins nodes that are in level order. A list is a tree whose nodes have one child. */
    private Object link(List<Object> nodes, int start, Field... children) throws ReflectiveOperationException {
        for (int index = 0, unplaced = 1; index < nodes.size(); index++) {
            if (nodes.get(index) == null) continue;
            if (index >= unplaced) throw malformedAt(start);
            for (Field child : children) {
                if (unplaced < nodes.size()) child.set(nodes.get(index), nodes.get(unplaced));
                unplaced++;
            }
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }
}
