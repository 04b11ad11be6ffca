// Reads and writes files, on a thread that outlives `main`.
import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) {
        new Thread(Main::solve).start();
    }

    static void solve() {
        try (Scanner in = new Scanner(new File("sum.in"));
                PrintWriter out = new PrintWriter("sum.out")) {
            long sum = 0;
            for (int count = in.nextInt(); count > 0; count--) sum += in.nextLong();
            out.println(sum);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
