// What is known of final fields. A method's name says its verdict, as in Traps.java.

// The compiler does not know TWO, so code can read a field that is set to it while that is still 0.
class Late { static final int TWO = Math.max(1, 2); }
abstract class Early {
    int seen = peek();
    abstract /*@ helper @*/ int peek();
}
class Peeks extends Early {
    final int late = Late.TWO;
    /*@ helper @*/ int peek() { return late; }
    //@ ensures \result == 2;
    static int badEarly() { return new Peeks().seen; }
    //@ ensures \result == 2;
    int later() { return late; }
}

class Tables {
    private static final int[] DAYS = {31, 28, 31}, WRITTEN = {1}, SHARED = {1}, STEPPED = {1}, HIDDEN = {1};
    //@ requires 0 <= m < 3; ensures 28 <= \result <= 31;
    static /*@ helper @*/ int days(int m) { return DAYS[m]; }
    static int badIndex() { return DAYS[DAYS.length]; }
    //@ ensures \result == 0;
    static int longest() { /*@ loop_invariant true; @*/ for (int d : DAYS) if (d > 31) return d; return 0; }
    static int[] changes() { WRITTEN[0] = 2; if (STEPPED[0] > 0) --(Tables.STEPPED[0]); return SHARED; }
    static int openHides() { return switch (0) { default -> HIDDEN[0] = 2; }; }
    //@ ensures \result;
    static boolean badChanged() { return WRITTEN[0] == 1 || SHARED[0] == 1 || STEPPED[0] == 1 || HIDDEN[0] == 1; }
}
