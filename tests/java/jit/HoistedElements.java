// An element has a narrow type only where its array is known to have one. A load that leaves the loop must not take
// that type along to where the array may be of any class.
// flags: -Xbatch -XX:-TieredCompilation -XX:CompileThresholdScaling=0.05
public class HoistedElements {
    static int hoisted(Object[] array, int rounds) {
        if (array.length < 2) {
            return -1;
        }
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            if (i % 3 != 0 && array instanceof String[] strings) {
                sum += strings[1].length();
            }
        }
        return array[1] instanceof String ? sum : -sum - 2;
    }

    static int promoted(Object[] array, int rounds) {
        if (array.length < 2) {
            return -1;
        }
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            if (i % 3 != 0 && array instanceof String[] strings) {
                sum += strings[1].length();
                strings[1] = "xyz";
            }
            sum += array[1] instanceof String ? 100 : 1;
        }
        return sum;
    }

    public static void main(String[] args) {
        long hoistedSum = 0;
        long promotedSum = 0;
        for (int i = 0; i < 4000; i++) {
            Object[] array = i % 16 == 0 ? new Long[] {1L, -1L} : new String[] {"a", "bc"};
            hoistedSum += hoisted(array, 200);
            promotedSum += promoted(array, 200);
        }
        System.out.println(hoistedSum + " " + promotedSum);
    }
}
