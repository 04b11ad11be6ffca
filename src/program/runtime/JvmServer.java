package duipai;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarFile;

/**
 * The warm JVM: runs case after case of a Java or Kotlin program, each with its classes loaded anew.
 *
 * <p>Run as {@code JvmServer FOLDER MAIN-CLASS} or {@code JvmServer ARCHIVE}. It speaks the fork
 * server's part of protocol.h, so duipai prepares the streams and the folder, and watches the time.
 *
 * <p>Starting a thread costs more than a small case does, so the thread that takes the orders also
 * calls the program's {@code main}. When the program exits, a new thread takes its place.
 */
public final class JvmServer {
    // From protocol.h. A test in protocol.rs fails if they differ.
    private static final String SERVER_VARIABLE = "DUIPAI_SERVER";
    private static final int READY_BYTE = 33;
    private static final int QUIT_EXIT_CODE = 70;
    private static final int FORK_REPORT_WORDS = 4;

    /** That of a new JVM's {@code System.out}, which loses what is left in it at the end. */
    private static final int OUTPUT_BUFFER_BYTES = 128;

    // The threads that `exit` has stopped stay, and hold on to their classes. The server asks to be
    // replaced once they are this many, or hold this part of the heap. These are not critical.
    private static final int MAX_STOPPED_THREADS = 1000;
    private static final int STOPPED_PART_OF_HEAP = 8;
    private static final long MILLISECONDS_TO_STOP = 200;

    /** A shorter case cannot touch much memory, and measuring would slow it. Not critical. */
    private static final long BRIEF_MICROSECONDS = 5000;

    /** What the program gets for those of {@link FileDescriptor}. It may close them. */
    public static FileDescriptor in, out, err;

    private static final PrintStream SERVERS_ERR = System.err;
    private static final Locale LOCALE = Locale.getDefault();
    private static final ThreadGroup THREADS = Thread.currentThread().getThreadGroup();
    private static final Set<Thread> STOPPED = ConcurrentHashMap.newKeySet();

    private static ProgramClasses classes;
    private static String mainClass;
    private static DataInputStream orders;
    private static OutputStream replies;
    private static long earlierKibibytes;

    /** Running out of memory or stack may have left one of the JVM's own classes half set up. */
    private static volatile boolean isInDoubt;

    // The current case.
    private static long startedNanoseconds;
    private static Closeable[] streams;
    /** The thread that has called {@code main}, or null once the case has ended. */
    private static Thread mainThread;

    private JvmServer() {}

    public static void main(String[] args) throws Exception {
        Path root = Paths.get(args[0]);
        if (args.length == 1) {
            try (JarFile archive = new JarFile(args[0])) {
                mainClass = archive.getManifest().getMainAttributes().getValue("Main-Class");
            }
            root = FileSystems.newFileSystem(root, (ClassLoader) null).getPath("/");
        } else {
            mainClass = args[1];
        }
        classes = new ProgramClasses(root);

        FileDescriptor channel = new FileDescriptor();
        Field number = FileDescriptor.class.getDeclaredField("fd");
        number.setAccessible(true);
        number.setInt(channel, Integer.parseInt(System.getenv(SERVER_VARIABLE)));
        orders = new DataInputStream(new FileInputStream(channel));
        replies = new FileOutputStream(channel);
        growthOfMemory();
        replies.write(READY_BYTE);
        serve();
    }

    /** What the program calls for {@code System.exit}. Like that, it runs no {@code finally}. */
    public static void exit(int code) {
        if (tryToEndCase(null)) {
            Runnable takeOver =
                    () -> {
                        report(code);
                        serve();
                    };
            Thread next = new Thread(THREADS, takeOver, "main");
            next.setDaemon(false);
            next.start();
        }
        stopForGood();
    }

    private static void serve() {
        while (true) {
            Throwable uncaught = callMain(startCase());
            waitForOtherThreads();
            if (!tryToEndCase(Thread.currentThread())) stopForGood();
            if (uncaught instanceof VirtualMachineError) isInDoubt = true;
            report(uncaught == null ? 0 : 1);
        }
    }

    /** False if the case has ended already, or is not that of this main thread. Null stands for any. */
    private static synchronized boolean tryToEndCase(Thread ofThread) {
        if (mainThread == null || (ofThread != null && ofThread != mainThread)) return false;
        mainThread = null;
        return true;
    }

    private static void stopForGood() {
        while (true) {
            LockSupport.park();
            Thread.interrupted();
        }
    }

    static void quit(String reason) {
        SERVERS_ERR.println("\n" + reason);
        Runtime.getRuntime().halt(QUIT_EXIT_CODE);
    }

    private static ByteBuffer words(int count) {
        return ByteBuffer.allocate(count * Long.BYTES).order(ByteOrder.nativeOrder());
    }

    private static String[] receiveArguments() throws IOException {
        ByteBuffer size = words(1);
        orders.readFully(size.array());
        byte[] text = new byte[(int) size.getLong()];
        orders.readFully(text);
        String[] parts = new String(text, StandardCharsets.UTF_8).split("\0", -1);
        return Arrays.copyOf(parts, parts.length - 1);
    }

    /** Waits for an order, and returns its arguments. */
    private static String[] startCase() {
        String[] arguments = null;
        try {
            arguments = receiveArguments();
            startedNanoseconds = System.nanoTime();
            openStreams();
        } catch (IOException error) {
            quit("cannot start a case: " + error);
        }
        Locale.setDefault(LOCALE);
        Thread.setDefaultUncaughtExceptionHandler(JvmServer::printUncaught);
        Thread.currentThread().setUncaughtExceptionHandler(null);
        Thread.interrupted();
        synchronized (JvmServer.class) {
            mainThread = Thread.currentThread();
        }
        return arguments;
    }

    /** Prints what a JVM would. */
    private static void printUncaught(Thread thread, Throwable uncaught) {
        if (uncaught instanceof VirtualMachineError) isInDoubt = true;
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        uncaught.printStackTrace();
    }

    private static void openStreams() throws IOException {
        FileInputStream input = new FileInputStream("/proc/self/fd/0");
        FileOutputStream output = new FileOutputStream("/proc/self/fd/1", true);
        FileOutputStream errors = new FileOutputStream("/proc/self/fd/2", true);
        streams = new Closeable[] {input, output, errors};
        in = input.getFD();
        out = output.getFD();
        err = errors.getFD();
        System.setIn(new BufferedInputStream(input));
        System.setOut(new PrintStream(new BufferedOutputStream(output, OUTPUT_BUFFER_BYTES), true));
        System.setErr(new PrintStream(new BufferedOutputStream(errors, OUTPUT_BUFFER_BYTES), true));
    }

    /** Returns what it has thrown, or null. */
    private static Throwable callMain(String[] arguments) {
        Throwable uncaught;
        try {
            Method main = classes.newLoader().loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
            return null;
        } catch (InvocationTargetException wrapped) {
            uncaught = wrapped.getCause();
        } catch (ReflectiveOperationException | RuntimeException | Error thrown) {
            uncaught = thrown;
        }
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, uncaught);
        return uncaught;
    }

    /** A program ends when only daemon threads are left. */
    private static void waitForOtherThreads() {
        for (boolean hasWaited = true; hasWaited; ) {
            hasWaited = false;
            for (Thread thread : threadsOfCase()) {
                if (thread.isDaemon()) continue;
                hasWaited = true;
                try {
                    thread.join();
                } catch (InterruptedException interrupted) {
                    // A thread that has left `main` cannot be interrupted, so this one waits again.
                }
            }
        }
    }

    private static void report(int exitCode) {
        try {
            for (Closeable stream : streams) stream.close();
            // The JVM's CPU time has that of its compiler in it, so the elapsed time stands in.
            long microseconds = (System.nanoTime() - startedNanoseconds) / 1000;
            setAsideStoppedThreads();
            // A wait status has the exit code in its second byte.
            ByteBuffer report = words(FORK_REPORT_WORDS).putLong((exitCode & 255) << 8);
            long kibibytes = microseconds < BRIEF_MICROSECONDS ? 0 : growthOfMemory();
            boolean wantsReplacing = isInDoubt || isFull();
            report.putLong(microseconds).putLong(kibibytes).putLong(wantsReplacing ? 1 : 0);
            replies.write(report.array());
        } catch (IOException error) {
            quit("cannot end a case: " + error);
        }
    }

    /** In KiB, how far the process has grown since the last call. It counts the threads' stacks. */
    private static long growthOfMemory() throws IOException {
        long peak = peakKibibytes();
        // This sets the peak to the present size.
        Files.write(Paths.get("/proc/self/clear_refs"), new byte[] {'5'});
        long growth = Math.max(0, peak - earlierKibibytes);
        earlierKibibytes = peakKibibytes();
        return growth;
    }

    private static long peakKibibytes() throws IOException {
        for (String line : Files.readAllLines(Paths.get("/proc/self/status"))) {
            if (line.startsWith("VmHWM:")) return Long.parseLong(line.replaceAll("\\D", ""));
        }
        throw new IOException("/proc/self/status has no VmHWM");
    }

    /** Without the current one. */
    private static List<Thread> threadsOfCase() {
        Thread[] threads = new Thread[THREADS.activeCount() + 1];
        int count;
        while ((count = THREADS.enumerate(threads)) == threads.length) {
            threads = new Thread[2 * count];
        }
        List<Thread> ofCase = new ArrayList<>(Arrays.asList(threads).subList(0, count));
        ofCase.removeIf(thread -> thread == Thread.currentThread() || STOPPED.contains(thread));
        return ofCase;
    }

    /** Only a thread that waits for ever may stay, as one does that has joined the one that exited. */
    private static void setAsideStoppedThreads() {
        long deadline = System.currentTimeMillis() + MILLISECONDS_TO_STOP;
        List<Thread> threads = threadsOfCase();
        while (!threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING)) {
            if (System.currentTimeMillis() > deadline) quit("the program leaves a thread running");
            Thread.yield();
            threads = threadsOfCase();
        }
        STOPPED.addAll(threads);
    }

    private static boolean isFull() {
        if (STOPPED.size() > MAX_STOPPED_THREADS) return true;
        long allowed = Runtime.getRuntime().maxMemory() / STOPPED_PART_OF_HEAP;
        if (STOPPED.isEmpty() || usedHeap() < 2 * allowed) return false;
        System.gc();
        return usedHeap() > allowed;
    }

    private static long usedHeap() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
