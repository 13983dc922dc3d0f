// Loops whose rare calls change the very fields that the other iterations read, or end the loop, or throw.
// flags: -XX:CompileCommand=quiet -XX:CompileOnly=ScanningLoops::scan* -XX:CompileCommand=dontinline,ScanningLoops::rare*
import java.util.Random;

public class ScanningLoops {
    final Random random = new Random(37);
    char[] buffer = new char[0];
    int position, limit, weight = 1, refills;

    boolean rareRefill() {
        buffer = new char[40 + random.nextInt(60)];
        for (int i = 0; i < buffer.length; i++) buffer[i] = (char) random.nextInt(128);
        position = 0;
        limit = buffer.length + (++refills % 700 == 0 ? 1 : 0);
        return refills % 3 != 0;
    }

    int rareEscape(int c) {
        weight += c;
        return c & 1;
    }

    long scanBuffer() {
        long sum = 0;
        while (position < limit || rareRefill()) {
            int c = buffer[position++];
            if (c == '\\') c = rareEscape(c);
            if (c == 0) break;
            sum = c > 'a' ? sum + c * weight : sum ^ c;
        }
        return sum;
    }

    int scanString(String text) {
        int hash = 0, last = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < 3) {
                i += rareEscape(c);
                last = i;
            }
            hash = hash * 31 + c + weight;
        }
        return hash + last;
    }

    public static void main(String[] args) {
        ScanningLoops loops = new ScanningLoops();
        long digest = 0;
        int failures = 0;
        for (int round = 0; round < 6000; round++) {
            try {
                digest = digest * 31 + loops.scanBuffer();
            } catch (ArrayIndexOutOfBoundsException e) {
                failures++;
                digest += loops.position;
            }
            digest += loops.scanString(new String(loops.buffer) + (round % 50 == 49 ? "Ω" : ""));
        }
        System.out.println(digest + " after " + failures + " failures");
    }
}
