package duipai;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The classes of a user's program, changed so that {@link JvmServer} can run them many times.
 *
 * <p>A class names all that it uses in its constant pool; see chapter 4 of the JVM specification. So
 * the pool shows whether the program could leave something behind in the JVM, and is all that has to
 * be changed to send {@code System.exit} to the server.
 */
final class ProgramClasses {
    /** The members that {@link JvmServer} has its own versions of. */
    private static final Pattern REDIRECTED =
            Pattern.compile("java/lang/System\\.exit|java/io/FileDescriptor\\.(in|out|err)");

    /** The members whose effects the server cannot undo, or that could reach any other. */
    private static final Pattern REFUSED =
            Pattern.compile(
                    "java/lang/System\\.(setProperty|setProperties|clearProperty|getProperties"
                            + "|setSecurityManager|load|loadLibrary|inheritedChannel)"
                            + "|java/lang/Runtime\\.(exit|halt|addShutdownHook|exec|load|loadLibrary)"
                            + "|java/util/TimeZone\\.setDefault"
                            // The order of these collections is random, but only once in a JVM.
                            + "|java/util/(Set|Map)\\.(of|ofEntries|copyOf)"
                            + "|java/util/stream/Collectors\\.toUnmodifiable(Set|Map)"
                            + "|java/lang/reflect/(Method|Field|Constructor)\\..*"
                            + "|(java/lang/ProcessBuilder|java/util/logging/|sun/|jdk/).*");

    /** Kotlin's library is in the program's archive, and is loaded only once. */
    private static final String KOTLIN_LIBRARY = "kotlin/";

    private static final int HEADER_BYTES = 8;
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int INTERFACE_METHOD = 11;

    /** By tag, the size of an entry of the pool after that tag, and without any text. */
    private static final int[] ENTRY_BYTES = {
        0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
    };

    private final Map<String, byte[]> byName = new HashMap<>();

    ProgramClasses(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Iterator<Path> rest = files.iterator(); rest.hasNext(); ) {
                Path file = rest.next();
                String name = root.relativize(file).toString();
                boolean isLibrary = name.startsWith(KOTLIN_LIBRARY) || name.startsWith("META-INF/");
                if (name.endsWith(".class") && !isLibrary) {
                    name = name.substring(0, name.length() - ".class".length()).replace('/', '.');
                    byName.put(name, redirected(Files.readAllBytes(file)));
                }
            }
        }
    }

    /** To the JVM, the classes of each loader are new ones, with static fields of their own. */
    ClassLoader newLoader() {
        return new ClassLoader(ClassLoader.getSystemClassLoader()) {
            @Override
            protected synchronized Class<?> loadClass(String name, boolean resolve)
                    throws ClassNotFoundException {
                byte[] bytes = byName.get(name);
                if (bytes == null) return getParent().loadClass(name);
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
            }
        };
    }

    private static byte[] redirected(byte[] file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(HEADER_BYTES);
        int[] starts = new int[count];
        int poolEnd = HEADER_BYTES + 2;
        for (int index = 1; index < count; index++) {
            int tag = file[poolEnd];
            starts[index] = poolEnd;
            poolEnd += 1 + ENTRY_BYTES[tag] + (tag == UTF8 ? bytes.getChar(poolEnd + 1) : 0);
            // These two take up two numbers.
            if (tag == LONG || tag == DOUBLE) index++;
        }
        // Two entries are added at the end: the server's name, and the class with that name.
        for (int start : starts) {
            if (start == 0 || file[start] < FIELD || file[start] > INTERFACE_METHOD) continue;
            String owner = nameIn(file, starts, bytes.getChar(start + 1));
            String member = owner + "." + nameIn(file, starts, bytes.getChar(start + 3));
            if (REFUSED.matcher(member).matches()) {
                JvmServer.quit("the program uses " + member.replace('/', '.'));
            } else if (REDIRECTED.matcher(member).matches()) {
                bytes.putChar(start + 1, (char) (count + 1));
            }
        }
        bytes.putChar(HEADER_BYTES, (char) (count + 2));
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(changed);
        out.write(file, 0, poolEnd);
        out.writeByte(UTF8);
        out.writeUTF(JvmServer.class.getName().replace('.', '/'));
        out.writeByte(CLASS);
        out.writeChar(count);
        out.write(file, poolEnd, file.length - poolEnd);
        return changed.toByteArray();
    }

    /** The entry is a class, or a name with a type. Both start with the number of their name. */
    private static String nameIn(byte[] file, int[] starts, int entry) throws IOException {
        int text = starts[ByteBuffer.wrap(file).getChar(starts[entry] + 1)] + 1;
        return new DataInputStream(new ByteArrayInputStream(file, text, file.length)).readUTF();
    }
}
