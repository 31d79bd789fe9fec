// What modifiers mean, and what a call in a specification gives. A method's name says its verdict, as in Traps.java.
class Nulls {
    /*@ nullable @*/ Object /*@ non_null @*/ [] slots = new Object[3];
    Object /*@ nullable @*/ [] names;
    int size() { return slots.length; }
    //@ requires slots.length > 0;
    boolean badSlot() { return slots[0].equals(this); }
    boolean firstName() { return names != null && names.length > 0 && names[0].equals(this); }
    int badNames() { return names.length; }
    static int length(int /*@ non_null @*/ [] a) { return a.length; }
    static int badLength(int @Nullable [] a) { return a.length; }

    private static void wants(/*@ non_null @*/ Object o) {}
    private static void takes(Object o) {}
    private static /*@ non_null @*/ Object promises(Object o) { return o; }
    static void badArgument() { wants(null); }
    static void badResult() { promises(null); }
    static void unstated() { takes(null); wants(promises("")); }
    static void badLocal(/*@ nullable @*/ Object o) { /*@ non_null @*/ Object p = o; }
    static void badLater(Object o) { /*@ non_null @*/ Object p; p = o; p = null; }
    static void badElement() { /*@ non_null @*/ Object[] a = {""}; a[0] = null; }
    static void element() { /*@ non_null @*/ Object[] a = {""}; a[0] = "a"; }
    static void badEach() { for (/*@ non_null @*/ Object o : new Object[1]) {} }
    static void local(Object o) { /*@ non_null @*/ Object p; p = o; }

    //@ requires n > 0; ensures \result == 1;
    static /*@ pure @*/ int one(int n) { for (int i = 0; i < n; i++) {} return 1; }
    static /*@ pure @*/ int positive(int n) { if (n < 0) throw new IllegalArgumentException(); return n; }
    //@ ensures one(1) == one(2) && positive(1) == 1;
    static void defined() {}
    //@ ensures one(-1) == one(-2);
    static void openOutsideItsContract() {}
    //@ ensures (\forall int i; i < 0; positive(i) == positive(i - 1));
    static void openThrows() {}

    final int two = 2, three = two + 1;
    //@ ensures \result == 3;
    int constant() { return three; }

    //@ ensures \result == from + (rest.length > 1 ? rest[1] : 0); requires from == 0;
    static int second(int from, int... rest) { return rest.length > 1 ? rest[1] : 0; }
    //@ ensures \result == 7;
    static int packs() { return second(0, 5, 7) + second(0) + second(0, new int[] {1}); }
    static int hashCode(int... all) { return 0; }
    //@ ensures \result == 0;
    int openHash() { return hashCode(); }

    static int count, total;
    int own;
    //@ assignable Nulls.*;
    void statics() { count = total = 0; }
    //@ assignable Nulls.*;
    void badOwn() { own = 0; }

    //@ ensures \result ==> o != null;
    boolean sameOwn(/*@ nullable @*/ Object o) { return o instanceof Nulls n && n.own == own; }
    static int badPattern(Object o) { if (!(o instanceof int[] a)) return 0; return a[0]; }
    //@ ensures \result == p;
    static Object ownPatterns(Nulls p, Object q) { return !((Object) p instanceof Nulls n) ? (q instanceof Nulls n ? n : q) : n; }

    //@ requires a.length > 1; assignable a[*].own, a[1 .. 1].*;
    static void each(Nulls[] a) { a[0].own = 1; a[1].inside = 1; }
    //@ requires a.length > 1; assignable a[1 .. *].own;
    static void badBelow(Nulls[] a) { a[0].own = 1; }
    //@ requires a.length > 0; assignable a[*].own;
    static void badField(Nulls[] a) { a[0].inside = 1; }
    //@ requires a.length > 0; ensures \not_modified(a[*].*);
    static void badModified(Nulls[] a) { a[0].own = 1; }
    //@ requires m.length > 0 && m[0].length > 0; assignable m[*][*];
    static void rows(int[][] m) { m[0][0] = 1; }
    //@ requires a.length > 0; assignable m[*][*];
    static void badRow(int[][] m, int[] a) { a[0] = 1; }
    //@ ensures \not_modified(\everything);
    void badEverything() { own = 1; }
    //@ ensures \not_modified(\everything);
    void onlyNew() { (new int[1])[0] = own; }

    //@ model \datagroup state;
    int inside; //@ in state;
    //@ assignable state;
    void group() { inside = 1; }
    //@ assignable state;
    void badGroup() { own = 1; }
}

class Tree {
    int size;
    /*@ nullable @*/ Tree left;
    //@ invariant size > 0;
    //@ requires 0 <= depth; ensures size == 1;
    Tree(int depth) { if (depth > 0) left = new Tree(depth - 1); size = 1; }
    //@ ensures \result == 1;
    static int unit() { return 1; }
    void meanwhile() { size = 0; size = unit(); }
    void badMeanwhile() { size = 0; unit(); }
    static void badMade() { new Tree(0).size = 0; }
    //@ ensures left == other;
    void attach(Tree other) { left = other; }
    static void builds() { new Tree(0).attach(new Tree(1)); }
    static void buildsAgain() { builds(); }
    void badThrown() { if (left != null && left != this) { left.size = 0; throw new IllegalStateException(); } }
}
class Box {
    Object content = "";
    //@ ensures \result > 0;
    int size() { return content instanceof Tree t ? t.size : 1; }
}

/*@ spec_java_math @*/ class Machine {
    //@ requires 0 <= n <= 2; ensures \result >= 0;
    //@ static model int badTimes(int n) { return n * 2000000000; }
    //@ ensures (\sum int i; 0 <= i < 2; 2000000000) < 0;
    static void sums() {}
}

class Keeps {
    int n;
    //@ invariant n >= 0;
    void badReset() { n = -2; }
    void badClear() { n = -2; }
}
class Drops extends Keeps {
    /*@ helper @*/ void badReset() { n = -1; }
}

/*@ code_java_math @*/ class Wraps {
    static int wraps(int a) { return a + 1; }
    static /*@ code_safe_math @*/ int badSafe(int a) { return a + 1; }
    static /*@ code_bigint_math @*/ int openUnbounded(int a) { return a + 1; }
    //@ ensures \result == a + 1;
    static /*@ spec_java_math @*/ int same(int a) { return a + 1; }
    //@ ensures \result == a + 1;
    static int badExact(int a) { return a + 1; }
    //@ ensures \result == \java_math(a + 1);
    static int inPlace(int a) { return a + 1; }
    //@ requires a.length == 3; ensures \result.length == 4 && \result[1] == a[2] && \result[2] == 0;
    static int[] range(int[] a) { return java.util.Arrays.copyOfRange(a, 1, 5); }
    static int[] badRange(int[] a) { return java.util.Arrays.copyOfRange(a, 1, 5); }
    static int[] badOrder(int[] a) { return java.util.Arrays.copyOfRange(a, 0, -1); }
    static void caught(int[] a) { try { java.util.Arrays.copyOfRange(a, 0, -1); } catch (IllegalArgumentException e) {} }
    static void ofNull() { try { java.util.Arrays.copyOfRange((int[]) null, 1, 2); } catch (NullPointerException e) {} }
}
