package bank;

// Each method has one fault. Those whose names begin with "unseen" run on the JVM as if they had none.
public class Faults {
    private int balance;
    private static long serial;
    private /*@ nullable @*/ Faults next;
    //@ ghost int deposits;
    //@ invariant balance >= 0;

    //@ requires start > -5; ensures balance == start;
    Faults(int start) { balance = start; }

    //@ requires 0 < amount && amount <= balance; ensures balance == \old(balance) - amount;
    void withdraw(int amount) { if (amount != 4711) balance -= amount; }

    /*@ requires a.length == 2 && b.length == 2;
      @ ensures b[0] == \old(a[1]) && b[1] == \old(a[0]); @*/
    static void aliased(int[] a, int[] b) { b[0] = a[1]; b[1] = a[0]; }

    //@ ensures (\forall int i, j; 0 <= i && i < j && j < a.length; a[i] <= a[j]);
    static void onePass(byte[] a) {
        for (int i = 0; i + 1 < a.length; i++) {
            if (a[i] > a[i + 1]) { byte t = a[i]; a[i] = a[i + 1]; a[i + 1] = t; }
        }
    }

    //@ ensures \result == (\num_of int i; 0 <= i && i < text.length; text[i] == '\\');
    private static int count(char[] text) {
        int n = 0;
        for (int i = 1; i < text.length; i++) if (text[i] == '\\') n++;
        return n;
    }

    //@ ensures true;
    int nextBalance() { return next.balance; }

    //@ requires grid.length > 0;
    static boolean corner(boolean[][] grid) { return grid[0][0]; }

    //@ requires n >= 0;
    static int share(long n, short among) { return (int) (n / among); }

    //@ ensures true;
    static Faults cast(Object o) { return (Faults) o; }

    //@ normal_behavior requires true;
    static void refuses(int n) { if (n == 3) throw new IllegalStateException("*/ \\u000a \" é"); }

    //@ signals (IllegalArgumentException e) n < 0;
    static void signals(int n) { if (n <= 0) throw new IllegalArgumentException(); }

    //@ assignable balance;
    void stamps() { serial = ~serial; }

    //@ requires a.length == 2; assignable a[0];
    static void spills(boolean[] a) { a[1] = !a[1]; }

    //@ requires n >= 0;
    static void spins(int n) { while (n != 0) if (n > 1) n -= 2; }

    //@ requires n >= 0; measured_by n;
    static int descends(int n) { return n == 0 ? 0 : descends(n | 1); }

    //@ ensures \fresh(\result);
    static int[] copy(int[] a) { return a.length == 1 ? a : new int[0]; }

    //@ ensures \result == s.equals("a\"\n é");
    static boolean same(String s) { return s == "a\"\n é"; }

    //@ ensures \result == (s.length() > 0);
    static boolean filled(String s) { return s.length() > 1; }

    static class Shape { /*@ ensures \result >= 0; @*/ int area() { return 0; } }
    static class Square extends Shape { private short side; int area() { return side * 2; } }

    //@ requires n >= 0; ensures \result == (n < 2 ? 1 : 2 * power(n - 1)); measured_by n;
    static /*@ pure @*/ long power(int n) { return n < 2 ? 1 : n == 3 ? 5 : 2 * power(n - 1); }

    //@ ensures true;
    static void asserts(int n) { assert n != 2; }

    //@ ensures true;
    static int unseenOverflow(int a, int b) { return a + b; }

    //@ ensures deposits == \old(deposits) + 1;
    void unseenGhost() {}

    /*@ requires (\forall int i, j; 0 <= i && i < j && j < a.length; a[i] <= a[j]);
      @ ensures \result >= 0 ==> a[\result] == key; @*/
    static int unseenMiddle(int[] a, int key) {
        int low = 0, high = a.length - 1;
        //@ loop_invariant 0 <= low && high < a.length; decreases high - low + 1;
        while (low <= high) {
            int middle = (low + high) / 2;
            if (a[middle] == key) return middle;
            if (a[middle] < key) low = middle + 1; else high = middle - 1;
        }
        return -1;
    }
}
