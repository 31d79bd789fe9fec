// JML as KeY writes it. A method's name says its verdict: bad… is refuted, open… is unknown, and any other is proved.
class Contracts {
    int x, y;
    /*@ nullable @*/ Contracts next;
    //@ ghost int steps;
    //@ ghost \seq log;
    //@ model int total;
    //@ represents total = x + y;
    //@ invariant 0 <= x && x <= 100;
    //@ accessible \inv: x;

    //@ requires x < 100; assignable x; ensures total == \old(total) + 1;
    void step() { x++; }
    void badInvariant() { x++; }
    //@ assignable x;
    void badFrame() { y = 1; }
    //@ assignable x;
    void badFrameOfOther(Contracts other) { other.x = 1; }
    /*@ pure @*/ void badPure() { y = 1; }
    void badCall() { step(); }
    //@ requires x == 0; ensures x == 2 && y == \old(y);
    void twice() { step(); step(); }
    //@ requires other.\inv && other.x < 100; ensures x == \old(x);
    void badAlias(Contracts other) { other.step(); }
    private /*@ helper @*/ void breaks() { x = -1; }
    void restores() { breaks(); x = 0; }
    Contracts badNullResult() { return next; }
    //@ ensures \fresh(\result); assignable \nothing;
    int[] made() { return new int[1]; }
    //@ ensures \fresh(\result);
    int[] badFresh(int[] a) { return a; }
    //@ requires a.length > 3; assignable a[1..2];
    void range(int[] a) { a[2] = 0; }
    //@ requires a.length > 3; assignable a[1..2];
    void badRange(int[] a) { a[3] = 0; }

    //@ requires k > 0; ensures \result == 1; also requires k < 0; ensures \result == -1; assignable \nothing;
    int cases(int k) { if (k > 0) { y = 0; return 1; } return -1; }
    //@ requires k > 0; ensures \result == 1; also requires k >= 0; ensures \result == 0;
    int badOverlap(int k) { return k > 0 ? 1 : 0; }
    //@ requires k != 0; {| requires k > 0; ensures \result == 1; also requires k < 0; ensures \result == 2; |}
    int badNested(int k) { return 1; }
    //@ signals (IllegalStateException e) x == \old(x);
    void badSignals() { x = 0; throw new IllegalStateException(); }
    //@ exceptional_behavior signals_only IllegalStateException;
    void badReturns() {}
    //@ requires a != null; also exceptional_behavior requires a == null; signals_only NullPointerException;
    int badFaultInOtherCase(/*@ nullable @*/ int[] a, /*@ nullable @*/ int[] b) { return a.length - b.length; }

    //@ requires steps < 10; ensures steps == \old(steps) + 1 && log == \seq_concat(\old(log), \seq_singleton(k));
    void logs(int k) { /*@ set steps++; set log = \seq_concat(log, \seq_singleton(k)); @*/ }
    //@ ensures y == 1;
    void jmlIsAComment(boolean c) { y = 1; if (c) /*@ assert y == 1; @*/ y = y; }
    //@ ensures y == 2;
    void badBodyAfterComment(boolean c) { y = 1; if (c) /*@ assert y == 1; @*/ y = 2; }
    void badAssert(int k) { /*@ assert k != 42; @*/ }
    //@ ensures \result > 0;
    int assumed(int k) { /*@ assume k > 0; @*/ return k; }
    //@ ensures \result == k;
    int badParameterIsOld(int k) { k = 0; return k; }
    //@ ensures k + 1 > k && (\exists \bigint n; n > Integer.MAX_VALUE) && (\forall int n; n <= Integer.MAX_VALUE);
    void mathematics(int k) {}

    //@ ensures \result == (\num_of int i; 0 <= i && i < a.length; a[i] > 0);
    static int counts(int[] a) {
        int n = 0;
        //@ maintaining 0 <= n && n <= \index && n == (\num_of int i; 0 <= i && i < \index; a[i] > 0);
        for (int v : a) if (v > 0) n++;
        return n;
    }
    //@ ensures \result == (\sum int i; 0 <= i && i <= 2; i * 2) && \result == (\product int i; 0 < i && i < 4; i);
    static int closedSums() { return 6; }
    //@ requires a.length > 0; ensures \result == (\max int i; 0 <= i && i < a.length; a[i]);
    static int badMax(int[] a) { return a[0]; }
    //@ requires n >= 0; ensures \result == n;
    static int openWeakInvariant(int n) {
        int i = 0, r = 0;
        //@ loop_invariant i <= n; decreases n - i;
        while (i < n) { i++; r++; }
        return r;
    }

    //@ requires 0 <= m && 0 <= n; measured_by m, n;
    static void ends(int m, int n) { if (n > 0) ends(m, n - 1); else if (m > 0) ends(m - 1, 9); }
    //@ ensures false; measured_by n;
    static void badCircular(int n) { badCircular(n); }

    //@ accessible x;
    /*@ pure @*/ int reads() { return x; }

    //@ ensures \dl_unheard(x);
    void openFunction() {}
    //@ callable \nothing;
    void openClause() {}
    //@ ensures (* it is nice *);
    void openInformal() {}
    //@ ensures missing == 0;
    void openName() {}
    void openBlock() { /*@ ensures x == 0; @*/ { x = 1; } }

    interface Shape {
        //@ ensures \result >= 0;
        /*@ pure @*/ int area();
    }
    static class Dot implements Shape { public int area() { return 0; } }
    //@ ensures \result >= 0;
    static int measured(Shape s) { return s.area(); }

    static class Parent {
        //@ ensures \result > 0;
        int badInChild() { return 0; }
    }
    static class Child extends Parent { int badInChild() { return -1; } }

    interface Unknown {
        //@ normal_behavior ensures \result > 5; assignable \nothing;
        int get();
    }
    //@ ensures \result > 5;
    static int byContract(Unknown u) { return u.get(); }
}
