/** The classes that programs compute with. */
public class Model {
    public static class Cell implements Cloneable {
        public int i, j;
        public long l;
        public double d;
        public float f;
        public byte b;
        public short s;
        public char c;
        public boolean z;
        public volatile int v;
        public final int fixed;
        public Cell next;
        public Object any;

        public Cell(int i) {
            this.i = fixed = i;
            next = this;
        }

        public Cell(int i, Cell next) {
            this.i = i;
            fixed = ~i;
            this.next = next;
        }

        public int get() { return i; }
        public void set(int value) { i = value; }
        public Cell plus(int value) { return new Cell(i + value, next); }
        public Cell copy() throws CloneNotSupportedException { return (Cell) clone(); }
        public long mix(long x) { return l += x; }
        public double scale(double x) { return d = x * i; }
        public boolean link(Cell other) { return z = other == next; }
        public synchronized int add(int value) { return j += value; }
        public synchronized int divide(int value) { return i = j++ / value; }
    }

    public static class WideCell extends Cell {
        public long extra;

        public WideCell(int i) {
            super(i);
            extra = i * 3L;
        }

        @Override public int get() { return j++; }
    }

    public record Pair(int first, long second) {}
    public record Wrapper(Cell cell, Object any) {}

    public interface Op {
        int apply(int x) throws Throwable;
    }

    public interface Sized {
        default int size() { return 1; }
    }

    public abstract static class Shape implements Sized {
        public int side = 3;

        public abstract int area(int x) throws Throwable;
        /** Only Late overrides this. */
        public int corners() { return 4; }
        public int hotScale(int x) throws Throwable { return x + side; }
    }

    public static class Square extends Shape {
        @Override public int area(int x) throws Throwable { return x * side; }
    }

    public static final class Cube extends Square {
        @Override public int area(int x) throws Throwable { return super.area(x) + side++; }
        @Override public int size() { return 6; }
    }

    public static class Circle extends Shape implements Op {
        @Override public int area(int x) throws Throwable { return x ^ Harness.counter++; }
        @Override public int apply(int x) { return x - side; }
    }

    public static class Wedge extends Shape {
        @Override public int area(int x) throws Throwable { return 1000 / (x & 7); }
        @Override public int size() { return Harness.cell.i++; }
    }

    /** Loaded when code has been compiled on the assumption that it does not exist. */
    public static class Late extends Square {
        @Override public int area(int x) throws Throwable { return Harness.cell.j += x; }
        @Override public int corners() { return Harness.counter += 5; }
        @Override public int size() { return -7; }
    }

    /** Initialized by the first program that reads it, perhaps from compiled code. */
    public static class Lazy {
        public static final int VALUE = Harness.counter += 77;
    }

    public static class Broken {
        public static int value = 1 / (Harness.counter++ & 0);
    }

    /** Has no stack trace, as exceptions that steer control flow often do not. */
    public static class Signal extends RuntimeException {
        public final int code;

        public Signal(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    public static final class Resource implements AutoCloseable {
        private final Cell cell;

        public Resource(Cell cell) { this.cell = cell; }
        @Override public void close() { cell.j = cell.j * 3 + 1; }
    }

    public enum Colour { RED, GREEN, BLUE }
}
