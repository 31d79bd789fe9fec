// Java's own rules. A method's name says its verdict: bad… is refuted, open… is unknown, and any other is proved.
class Semantics {
    static int calls;
    int field;
    static final int WIDTH = 1 << 4, MASK = WIDTH - 1;

    //@ ensures \result == -3;
    static int truncates() { return -7 / 2; }
    //@ requires a < 0 && b > 0; ensures -b < \result && \result <= 0;
    static int remainder(int a, int b) { return a % b; }
    //@ requires b != 0;
    static int badQuotient(int a, int b) { return a / b; }
    static int badDivisor(int a, int b) { return a % b; }
    static int badSum(int a, int b) { return a + b; }
    //@ ensures \result == Long.MIN_VALUE / Integer.MIN_VALUE;
    static long least() { return -9223372036854775808L / -2147483648; }
    static int badNegation(int a) { return -a; }
    static int badAbs(int a) { return Math.abs(a); }
    //@ ensures \result == a + b;
    static long widened(int a, int b) { return (long) a + b; }
    static long badWidened(int a, int b) { return a * b; }
    //@ ensures \result == -56;
    static byte narrowed() { return (byte) 200; }
    //@ ensures \result == 65535;
    static int unsigned() { return (char) -1; }
    static byte badIncrement(byte b) { b++; return b; }
    //@ ensures \result == 'b';
    static char letter() { char c = 'a'; c += 1; return c; }
    //@ ensures \result == 2;
    static int distanceIsMasked() { return 1 << 33; }
    //@ requires a < 0; ensures \result == 1;
    static int sign(int a) { return a >>> 31; }
    //@ ensures \result == -4;
    static int shiftsDown() { return -7 >> 1; }
    //@ ensures 0 <= \result && \result < WIDTH;
    static int masked(int a) { return a & MASK; }
    //@ ensures \result == -a - 1;
    static int complement(int a) { return a ^ -1; }
    //@ ensures \result == (a | b);
    static int badBits(int a, int b) { return a ^ b; }
    //@ ensures \result == -1 && Integer.MIN_VALUE == -2147483648 && 017 == 15 && 0b11 == 3;
    static int hexadecimal() { return 0xFFFF_FFFF; }

    //@ ensures \result == 12;
    static int leftToRight() { int i = 1; return i++ * 10 + i; }
    //@ ensures \result == 1;
    static int postfixIsLost() { int i = 1; i = i++; return i; }
    //@ ensures \result == 6;
    static int compoundReadsFirst() { int i = 1; i += i = 5; return i; }
    //@ ensures \result == 10;
    static int indexFirst() { int[] a = {0, 0}; int i = 0; a[i] = i = 1; return a[0] * 10 + a[1]; }
    private static int tick() { calls = 7; return 1; }
    //@ ensures \result == 1;
    static int readBeforeCall() { calls = 0; return calls + tick(); }
    //@ ensures calls == \old(calls);
    static boolean shortCircuit() { return false && tick() > 0; }
    //@ ensures calls == \old(calls);
    static boolean badStrict() { return false & tick() > 0; }

    //@ ensures \result == (k == 1 ? 3 : k == 2 ? 2 : k == 3 ? 8 : 12);
    static int fallsThrough(int k) {
        int sum = 0;
        switch (k) {
            case 1: sum += 1;
            case 2: sum += 2; break;
            default: sum += 4;
            case 3: sum += 8;
        }
        return sum;
    }
    //@ ensures \result == (k == 1 || k == 2 ? 1 : 0);
    static int arrows(int k) { int r; switch (k) { case 1, 2 -> r = 1; default -> r = 0; } return r; }
    //@ ensures \result == 1;
    static int labelled() { int r = 0; out: { r = 1; if (r > 0) break out; r = 2; } return r; }
    //@ requires 0 <= n; ensures \result == n;
    static int continues(int n) {
        int r = 0;
        //@ loop_invariant 0 <= i && i <= n && r == i;
        outer: for (int i = 0; i < n; i++) {
            r++;
            while (true) continue outer;
        }
        return r;
    }
    //@ ensures \result == 1;
    static int doRunsOnce() { int i = 0; /*@ loop_invariant i == 0; @*/ do i++; while (i < 1); return i; }
    static void badForever() { while (true) {} }
    //@ diverges true;
    static void mayNotEnd(int n) { while (n != 0) {} }

    //@ ensures \result == 2;
    static int finallyOverrides() { try { return 1; } finally { return 2; } }
    //@ ensures \result == 1 && calls == 2;
    static int finallyComesLater() { calls = 1; try { return calls; } finally { calls = 2; } }
    //@ normal_behavior ensures \result == (b == 0 ? -1 : 6 / b);
    static int caught(int b) { try { return 6 / b; } catch (ArithmeticException e) { return -1; } }
    private static int first(int[] a) { return a[0]; }
    //@ normal_behavior ensures a.length == 0 ==> \result == -1;
    static int caughtFromCallee(int[] a) { try { return first(a); } catch (IndexOutOfBoundsException e) { return -1; } }
    static int badOtherException(int[] a) { try { return a[0]; } catch (ArithmeticException e) { return -1; } }
    //@ normal_behavior ensures \result == 11;
    static int nested() {
        int r = 0;
        try {
            try { throw new IllegalStateException("no " + r); } catch (IllegalArgumentException e) { r = 5; } finally { r += 1; }
        } catch (RuntimeException e) { r += 10; }
        return r;
    }
    //@ normal_behavior requires true;
    static void badThrow(int k) { if (k == 3) throw new RuntimeException(); }
    //@ exceptional_behavior signals_only NullPointerException;
    static int expected() { int[] a = null; return a.length; }

    static void badStore(Object[] a) { if (a.length > 0) a[0] = new Object(); }
    static void storeOwn(Object[] a) { if (a.length > 1) a[0] = a[1]; }
    static String badCast(Object o) { return (String) o; }
    static int[] badSize(int n) { return new int[n]; }
    static int badNull(/*@ nullable @*/ Semantics s) { return s.field; }
    //@ requires a.length > 0 && b.length > 0; ensures a[0] == 1;
    static void badAlias(int[] a, int[] b) { a[0] = 1; b[0] = 2; }
    //@ requires 1 < n && 0 < m; ensures \result[1][0] == 0 && \result[1].length == m;
    static int[][] rowsAreApart(int n, int m) { int[][] g = new int[n][m]; g[0][0] = 1; return g; }
    //@ requires a.length > 0; ensures \result != a && \result[0] == a[0]; assignable \nothing;
    static int[] cloned(int[] a) { return a.clone(); }
    //@ requires a.length > 2; ensures a[2] == \old(a[1]);
    static void moved(int[] a) { System.arraycopy(a, 0, a, 1, 2); }
    //@ ensures (\forall int i; 0 <= i < a.length; a[i] == 7);
    static void filled(int[] a) { java.util.Arrays.fill(a, 7); }
    static void printed(int[] a) { for (int i = 0; i < a.length; i++) System.out.println("at " + i + ": " + a[i]); }
    static void badPrinted(int[] a) { for (int i = 0; i <= a.length; i++) System.out.println("at " + i + ": " + a[i]); }

    //@ ensures \result;
    static boolean literals() { String s = "ab"; return s == "a" + "b" && s != "ba" && s.length() == 2 && s.charAt(1) == 'b' && !s.equals("ac"); }
    static char badCharAt(String s) { return s.charAt(0); }

    private static int which(long x) { return 1; }
    private static int which(int x) { return 2; }
    private static int which(Object x) { return 3; }
    private static int which(String x) { return 4; }
    //@ ensures \result == 2143;
    static int overloads(Object o) { return which('c') * 1000 + which(1L) * 100 + which("") * 10 + which(o); }

    static class Base {
        int seen, late = 5;
        private Base() { seen = kind(); }
        int kind() { return 1; }
    }
    static class Derived extends Base {
        int own = 7, copy = own + late;
        private Derived() { this(1); own++; }
        private Derived(int extra) { own += extra; }
        int kind() { return own; }
    }
    //@ ensures \result.seen == 0 && \result.own == 9 && \result.copy == 12;
    static Derived initialisers() { return new Derived(); }
    //@ ensures \result == 1;
    static int badDispatch(Base b) { return b.kind(); }

    static double openFloat(double x) { return x; }
    static int openLiteral() { return (int) 1.5; }
    static void openLambda() { Object r = () -> 1; }
    static <T> void openGeneric(T x) {}
    synchronized void openThreads() {}
    static int openLibrary(java.util.List<String> list) { return list.size(); }
}
