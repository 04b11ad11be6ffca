// Recurses deeply on a thread of its own, uses the descriptors, and exits from there.
import java.io.*;

public class Main {
    static int depth(int left) {
        return left == 0 ? 0 : depth(left - 1) + 1;
    }

    static void solve() {
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out));
        try {
            Reader reader = new InputStreamReader(new FileInputStream(FileDescriptor.in));
            StreamTokenizer in = new StreamTokenizer(reader);
            in.nextToken();
            long sum = depth(200000) - 200000;
            while (in.nextToken() != StreamTokenizer.TT_EOF) sum += (long) in.nval;
            out.println(sum);
            out.flush();
            System.exit(0);
        } catch (Throwable thrown) {
            out.println("an exit is no exception");
        } finally {
            out.println("and it runs no more code");
            out.flush();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread thread = new Thread(null, Main::solve, "solve", 1 << 26);
        thread.start();
        thread.join();
    }
}
