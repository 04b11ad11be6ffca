// The largest sum of a run.
import java.util.Scanner;

public class Run {
    static long best, endingHere;

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int n = in.nextInt(); n > 0; n--) {
            endingHere = Math.max(endingHere + in.nextLong(), 0);
            best = Math.max(best, endingHere);
        }
        System.out.println(best);
    }
}
