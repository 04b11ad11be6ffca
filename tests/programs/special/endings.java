// The sum decides how it ends.
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int sum = 0;
        for (int count = in.nextInt(); count > 0; count--) sum += in.nextInt();
        if (sum == 11) throw new IllegalStateException();
        if (sum == 13) System.exit(3);
        if (sum == 15) System.out.println(new long[1 << 28].length);
        while (sum == 17) {}
        if (sum == 19) {
            Thread daemon = new Thread(() -> { while (true) Thread.yield(); });
            daemon.setDaemon(true);
            daemon.start();
        }
        System.out.println(sum);
    }
}
