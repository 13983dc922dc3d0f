// Times library operations that have an intrinsic or a routine, on short inputs of mixed lengths and on long ones.
// Usage: Intrinsics [REGEX [SECONDS]]. Prints the nanoseconds of one operation, at best, for each case that matches.
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.*;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class Intrinsics {
    static final int INPUTS = 1024, LONG = 4096;
    static final Random random = new Random(25);
    static final Map<String, Supplier<IntToLongFunction>> cases = new LinkedHashMap<>();
    static long sink;

    /** Strings of 1 to 24 chars, or of 4,096 (of which there are only two, so that they stay in the cache). */
    static String[] strings(boolean isLong, char first) {
        String[] all = new String[INPUTS];
        for (int i = 0; i < INPUTS; i++) {
            char[] chars = new char[isLong ? LONG : random.nextInt(1, 25)];
            for (int j = 0; j < chars.length; j++) chars[j] = (char) (first + random.nextInt(26));
            all[i] = isLong && i > 1 ? all[i & 1] : new String(chars);
        }
        return all;
    }

    static <T> T[] map(String[] strings, Function<String, T> function, IntFunction<T[]> array) {
        Map<String, T> made = new IdentityHashMap<>();
        return Arrays.stream(strings).map(s -> made.computeIfAbsent(s, function)).toArray(array);
    }

    record Inputs(String[] s, String[] same, byte[][] bytes, char[][] chars, int[][] ints, Object[][] objects) {
        Inputs(String[] s) {
            this(s, map(s, t -> new String(t.toCharArray()), String[]::new), map(s, t -> t.getBytes(UTF_8), byte[][]::new), map(s, String::toCharArray, char[][]::new),
                map(s, t -> t.chars().toArray(), int[][]::new), map(s, t -> t.split(""), Object[][]::new));
        }
    }

    static void sized(String name, char first, Function<Inputs, IntToLongFunction> operation) {
        cases.put(name + "/short", () -> operation.apply(new Inputs(strings(false, first))));
        cases.put(name + "/long", () -> operation.apply(new Inputs(strings(true, first))));
    }

    static void checksum(Checksum sum) {
        sized(sum.getClass().getSimpleName(), 'a', in -> i -> { sum.update(in.bytes[i]); return sum.getValue(); });
    }

    static void digest(MessageDigest digest) {
        sized(digest.getAlgorithm(), 'a', in -> i -> digest.digest(in.bytes[i])[0]);
    }

    static void cipher(String mode) throws Exception {
        Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
        SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");
        byte[] iv = new byte[16], plain = new byte[LONG], secret = new byte[LONG + 16];
        cases.put("AES/" + mode, () -> i -> {
            try {
                iv[0]++;
                cipher.init(Cipher.ENCRYPT_MODE, key, mode.equals("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv));
                return cipher.doFinal(plain, 0, LONG, secret);
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    static void big(String name, int bits, BinaryOperator<BigInteger> operation) {
        BigInteger a = new BigInteger(bits, random).setBit(bits), b = new BigInteger(bits, random).setBit(0);
        cases.put("BigInteger." + name + "/" + bits, () -> i -> operation.apply(a, b).intValue());
    }

    static void real(String name, DoubleUnaryOperator function) {
        cases.put(name, () -> i -> Double.doubleToRawLongBits(function.applyAsDouble(i * 0.0137 + 0.1)));
    }

    static void define() throws Exception {
        int[] scratch = new int[LONG], numbers = random.ints(INPUTS).map(n -> n >> random.nextInt(32)).toArray();
        byte[] buffer = new byte[LONG];
        StringBuilder builder = new StringBuilder();
        sized("arraycopy(byte)", 'a', in -> i -> { System.arraycopy(in.bytes[i], 0, buffer, 0, in.bytes[i].length); return 0; });
        sized("arraycopy(int)", 'a', in -> i -> { System.arraycopy(in.ints[i], 0, scratch, 0, in.ints[i].length); return 0; });
        sized("clone(int)", 'a', in -> i -> in.ints[i].clone()[0]);
        sized("copyOf(String)", 'a', in -> i -> Arrays.copyOf(in.objects[i], in.objects[i].length + 1).length);
        sized("fill(int)", 'a', in -> i -> { Arrays.fill(in.ints[i], i); return 0; });
        sized("hashCode(byte)", 'a', in -> i -> Arrays.hashCode(in.bytes[i]));
        sized("hashCode(int)", 'a', in -> i -> Arrays.hashCode(in.ints[i]));
        sized("mismatch(byte)", 'a', in -> { byte[][] other = map(in.s, String::getBytes, byte[][]::new); return i -> Arrays.mismatch(in.bytes[i], other[i]); });
        sized("equals", 'a', in -> i -> in.s[i].equals(in.same[i]) ? 1 : 0);
        sized("compareTo", 'a', in -> i -> in.s[i].compareTo(in.same[i]));
        sized("indexOf(char)", 'a', in -> i -> in.s[i].indexOf('!'));
        sized("indexOf(char)/UTF-16", '\u0430', in -> i -> in.s[i].indexOf('!'));
        sized("indexOf(String)", 'a', in -> i -> in.s[i].indexOf("needle"));
        sized("toCharArray", 'a', in -> i -> in.s[i].toCharArray()[0]);
        sized("new String(char[])", 'a', in -> i -> new String(in.chars[i]).charAt(0));
        sized("new String(UTF-8)", 'a', in -> i -> new String(in.bytes[i], UTF_8).charAt(0));
        sized("substring.hashCode", 'a', in -> i -> in.s[i].substring(1).hashCode());
        sized("split", 'a', in -> i -> in.s[i].split("e").length);
        sized("toUpperCase", 'a', in -> i -> in.s[i].toUpperCase(Locale.ROOT).charAt(0));
        sized("append", 'a', in -> i -> { builder.setLength(0); return builder.append(in.s[i]).append(", ").append(numbers[i]).length(); });
        sized("concatenation", 'a', in -> i -> (in.s[i] + "=" + numbers[i] + ";").charAt(1));
        sized("new StringBuilder", 'a', in -> i -> new StringBuilder().append(in.s[i]).append('=').append(numbers[i]).toString().charAt(1));
        cases.put("Integer.toString", () -> i -> Integer.toString(numbers[i]).charAt(0));
        String[] prices = Arrays.stream(numbers).mapToObj(n -> Double.toString(n % 1_000_000 / 100.0)).toArray(String[]::new);
        cases.put("Double.toString", () -> i -> Double.toString(numbers[i] % 1_000_000 / 100.0).length());
        cases.put("parseDouble", () -> i -> (long) Double.parseDouble(prices[i]));
        cases.put("format", () -> i -> String.format("%-8s %05d %.2f", prices[i], i, numbers[i] / 7.0).length());
        sized("Base64", 'a', in -> i -> Base64.getDecoder().decode(Base64.getEncoder().encode(in.bytes[i])).length);
        for (String mode : List.of("CBC", "CTR", "GCM")) cipher(mode);
        real("sin", Math::sin);
        real("exp", Math::exp);
        real("log", Math::log);
        real("pow", x -> Math.pow(x, 1.7));
        real("floor", Math::floor);
        real("remainder", x -> x * 100 % 0.7);
        cases.put("Long.compress", () -> i -> Long.compress(i * 0x9E3779B97F4A7C15L, numbers[i]));
        cases.put("float16", () -> i -> Float.floatToFloat16(Float.float16ToFloat((short) numbers[i]) * 0.3f));
        ByteBuffer heap = ByteBuffer.allocate(LONG), direct = ByteBuffer.allocateDirect(LONG);
        MemorySegment segment = Arena.ofAuto().allocate(LONG, 8);
        AtomicIntegerArray atomics = new AtomicIntegerArray(INPUTS);
        cases.put("ByteBuffer/heap", () -> i -> heap.putInt(i, i).getLong(i + 8));
        cases.put("ByteBuffer/direct", () -> i -> direct.putInt(i, i).getLong(i + 8));
        cases.put("MemorySegment", () -> i -> { segment.setAtIndex(ValueLayout.JAVA_INT, i, i); return segment.get(ValueLayout.JAVA_BYTE, i); });
        cases.put("AtomicIntegerArray", () -> i -> atomics.incrementAndGet(i) + atomics.get(0));
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) checksum(sum);
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) digest(MessageDigest.getInstance(name));
        for (int length : new int[] {16, 80, 1000, 200_000}) {
            int[] ints = random.ints(length + INPUTS).toArray();
            double[] reals = random.doubles(length + INPUTS).toArray();
            cases.put("sort(int)/" + length, () -> i -> { int[] a = Arrays.copyOfRange(ints, i, i + length); Arrays.sort(a); return a[0]; });
            cases.put("sort(double)/" + length, () -> i -> { double[] a = Arrays.copyOfRange(reals, i, i + length); Arrays.sort(a); return (long) a[0]; });
        }
        for (int bits : new int[] {128, 2048, 65536}) {
            big("add", bits, BigInteger::add);
            big("multiply", bits, BigInteger::multiply);
            big("multiply(int)", bits, (a, b) -> a.multiply(BigInteger.TEN));
            big("divide", bits, (a, b) -> a.shiftLeft(bits + 1).divide(b));
        }
        big("modPow", 2048, (a, b) -> a.modPow(b, b));
    }

    public static void main(String[] args) throws Exception {
        define();
        long nanos = (long) (1e9 * (args.length > 1 ? Double.parseDouble(args[1]) : 1));
        cases.forEach((name, maker) -> {
            if (args.length > 0 && !name.matches(args[0])) return;
            IntToLongFunction operation = maker.get();
            int count = name.matches(".*(/\\d{5,}|modPow.*)") ? 2 : INPUTS;
            long best = Long.MAX_VALUE;
            for (long end = System.nanoTime() + nanos, start; (start = System.nanoTime()) < end; best = Math.min(best, System.nanoTime() - start))
                repeat(operation, count);
            System.out.printf("%-32s %12.1f%n", name, (double) best / count);
        });
    }

    static void repeat(IntToLongFunction operation, int count) {
        for (int i = 0; i < count; i++) sink += operation.applyAsLong(i);
    }
}
