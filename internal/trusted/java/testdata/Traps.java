// False claims that a careless translation would prove, and true ones that it would refute.
// A method's name says its verdict: bad… is refuted, open… is unknown, and any other is proved.
class Traps {
    int x;
    int[] data = new int[2];
    static int shared;

    //@ ensures x == \old(x);
    void badGhostHidesField() { /*@ ghost int x = 0; @*/ x = 1; }
    //@ old int x = 0; ensures this.x == \old(this.x);
    void badOldHidesField() { x = 1; }
    //@ ensures x == 0;
    void badLocalEnds() { { int x = 1; } x = 2; }
    /*@ pure @*/ int scoped() { { int x = 1; } return x; }
    //@ ensures scoped() == 1;
    void badPureScope() {}

    //@ ensures \result == 0;
    int badLoopForgets(int n) { int r = 0; for (int i = 0; i < n && i < 5; i++) r = 1; return r; }
    //@ requires a.length > 0 && b.length > 0 && a != b; ensures b[0] == \old(b[0]);
    static void badLoopChangesItsArray(int[] a, int[] b) { int[] c = a; for (int i = 0; i < 2; i++) { c[0] = 1; c = b; } }
    //@ requires a.length > 0; ensures a[0] == \old(a[0]);
    static void badOnceOld(int[] a) { int[] c = a; for (int i = 0; i < 2; i++) { c[0] = 1; c = new int[1]; } }
    //@ assignable \everything;
    static void wide(int[] a) { if (a.length > 0) a[0] = 1; }
    static void callsWide(int[] a) { for (int i = 0; i < 2; i++) wide(a); }

    //@ normal_behavior requires true;
    static void swallows() { try { thrower(); } catch (IllegalStateException e) {} }
    //@ signals_only IllegalStateException;
    static void thrower() { throw new IllegalStateException(); }
    //@ normal_behavior ensures \result == 1;
    static int afterSwallowing() { swallows(); swallows(); return 1; }
    //@ normal_behavior requires true;
    static void badPropagates() { thrower(); }
    //@ normal_behavior ensures \result == 3;
    static int catchesInALoop() {
        int n = 0;
        //@ loop_invariant n == i && i <= 3;
        for (int i = 0; i < 3; i++) try { thrower(); n++; } catch (RuntimeException e) { n++; }
        return n;
    }
    //@ ensures \result == 1;
    static int breakRunsFinally() { int r = 0; /*@ loop_invariant r == 0; @*/ while (true) { try { break; } finally { r++; } } return r; }
    //@ ensures \result == 1;
    static int cancelledReturn() { try { return 1; } finally { out: try { return 2; } finally { break out; } } }
    //@ normal_behavior ensures shared == 1;
    static void valueBeforeNull() { Traps t = null; try { t.x = shared = 1; } catch (NullPointerException e) {} }
    //@ normal_behavior ensures shared == \old(shared);
    static void nullBeforeValue() { Traps t = null; try { t.x += shared = 1; } catch (NullPointerException e) {} }

    //@ ensures \result == (a.length > 0 && a[0] > 0);
    static boolean guarded(int[] a) { return a.length > 0 && a[0] > 0; }
    static boolean badUnguarded(int[] a) { return a.length >= 0 && a[0] > 0; }
    static int badConditional(int[] a, boolean c) { return c ? 0 : a[0]; }

    /*@ pure @*/ static int badLiar(int n) { return badLiar(n) + 1; }
    //@ ensures badLiar(0) == badLiar(0) + 1;
    static void openUsesTheLiar() {}
    //@ model int loop;
    //@ represents loop = loop + 1;
    //@ ensures loop == 0;
    void openInconsistentModel() {}

    //@ ensures \result == 0;
    static int changes() { shared = 1; /*@ loop_invariant true; @*/ while (false) {} return 0; }
    //@ ensures changes() == 0;
    static void openImpure() {}
    void openSetsAField() { /*@ set x = 1; @*/ }
    //@ ensrues x == 1;
    void openMisspelt() {}
    //@ ensures x == ;
    void openIncomplete() {}
    //@ ensures x + true;
    void openIllTyped() {}
    void openInTheBody() { /*@ asert x == 1; @*/ x = 1; }

    //@ ghost int small;
    void badGhostOverflows() { /*@ set small = small + 1; @*/ }
    //@ ensures (\forall Traps t; t == this);
    void badAllObjects() { new Traps(); }
    //@ old int[] before = data.clone(); requires data.length == 2; ensures data[0] == before[1] && before.length == 2;
    void readsAClone() { data[0] = data[1]; data[1] = 0; }

    //@ ensures \result == \old(x);
    /*@ pure @*/ int slowly() { for (int i = 0; i < 2; i++) {} return x; }
    //@ ensures slowly() == \old(x);
    void badOldOfTheCallee() { x = 1; }

    //@ diverges true;
    static /*@ pure @*/ int climbs(int n) { return n <= 0 || n >= 5 ? n : climbs(n - -4); }
    //@ ensures climbs(1) == climbs(2);
    static void openMayNotEnd() {}

    //@ requires n >= 0; ensures badSecond(n) < 0;
    static /*@ pure @*/ int badFirst(int n) { return n == 0 ? 0 : badFirst(n - 1); }
    //@ requires n >= 0; ensures \result < 0 && badFirst(n) == 0;
    static /*@ pure @*/ int badSecond(int n) { return n == 0 ? 0 : badSecond(n - 1); }

    static /*@ pure code_java_math @*/ int size(int n) { return Math.abs(n); }
    //@ ensures size(n) >= 0;
    static void badWrapsInTheLibrary(int n) {}

    static class Upper {
        private /*@ ensures \result == 1; @*/ int own() { return 1; }
        //@ ensures \result == 1;
        int callsItsOwn() { return own(); }
    }
    static class Lower extends Upper { int own() { return 2; } }

    static class Outside { int v; /*@ invariant v > 0; @*/ Outside() { v = 1; } }
    static void badBreaksAnArgument(Outside o) { o.v = 0; }
    //@ ensures \result > 0;
    static int knowsAnArgument(Outside o) { return o.v; }
}
