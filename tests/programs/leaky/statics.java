// Changes static fields and the JVM's own settings, and closes its streams.
import java.io.*;
import java.util.*;

public class Main {
    static long sum;

    static class Inner {
        static final List<Long> NUMBERS = new ArrayList<>();
    }

    public static void main(String[] args) {
        if (Locale.getDefault().equals(Locale.KOREA)) sum = 1000;
        Locale.setDefault(Locale.KOREA);
        Scanner in = new Scanner(System.in);
        for (int count = in.nextInt(); count > 0; count--) Inner.NUMBERS.add(in.nextLong());
        Inner.NUMBERS.forEach(number -> sum += number);
        System.out.println(sum);
        // A new JVM loses a last byte that is not flushed.
        System.out.write('x');
        in.close();
        System.setOut(new PrintStream(new ByteArrayOutputStream()));
    }
}
