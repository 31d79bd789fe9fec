// What clprove knows of Java's own classes. Those of other packages are kept here too.
// A pure method is a term, also in code. If it has a case, that says which exception it throws where its precondition fails.
// A helper is read in place. A class with KIND in it is repeated for each type of element.
package java.lang;

class Object {
    public /*@ pure @*/ boolean equals(/*@ nullable @*/ Object other) { return this == other; }
}

// Only here can a string be read like an array.
final class String {
    public /*@ pure @*/ int length() { return this.length; }
    public /*@ pure @*/ boolean isEmpty() { return this.length == 0; }

    //@ requires 0 <= index && index < this.length; signals_only StringIndexOutOfBoundsException;
    public /*@ pure @*/ char charAt(int index) { return this[index]; }

    /*@ public pure model boolean equals(nullable Object other) {
          return other instanceof String && ((String) other).length == this.length
              && (\forall int i; 0 <= i && i < this.length; ((String) other)[i] == this[i]);
        } @*/
}

class Throwable {
    public void printStackTrace() {}
    //@ normal_behavior assignable \nothing;
    public native /*@ nullable @*/ String getMessage();
}

class Error extends Throwable {}
class AssertionError extends Error {}
class Exception extends Throwable {}
class IOException extends Exception {}
class RuntimeException extends Exception {}
class ArithmeticException extends RuntimeException {}
class ArrayStoreException extends RuntimeException {}
class ClassCastException extends RuntimeException {}
class IllegalArgumentException extends RuntimeException {}
class IllegalStateException extends RuntimeException {}
class IndexOutOfBoundsException extends RuntimeException {}
class ArrayIndexOutOfBoundsException extends IndexOutOfBoundsException {}
class StringIndexOutOfBoundsException extends IndexOutOfBoundsException {}
class NegativeArraySizeException extends RuntimeException {}
class NoSuchElementException extends RuntimeException {}
class NullPointerException extends RuntimeException {}
class UnsupportedOperationException extends RuntimeException {}

abstract class Byte { static final byte MIN_VALUE = -128, MAX_VALUE = 127; }
abstract class Short { static final short MIN_VALUE = -32768, MAX_VALUE = 32767; }
abstract class Character { static final char MIN_VALUE = 0, MAX_VALUE = 65535; }
abstract class Long { static final long MIN_VALUE = 0x8000000000000000L, MAX_VALUE = 0x7fffffffffffffffL; }

abstract class Integer {
    static final int MIN_VALUE = 0x80000000, MAX_VALUE = 0x7fffffff;
    static /*@ pure @*/ int min(int a, int b) { return a < b ? a : b; }
    static /*@ pure @*/ int max(int a, int b) { return a < b ? b : a; }
    static /*@ pure @*/ int compare(int a, int b) { return a < b ? -1 : a == b ? 0 : 1; }
    static /*@ pure @*/ int signum(int a) { return compare(a, 0); }
}

abstract class Math {
    static /*@ pure @*/ long abs(long a) { return a < 0 ? -a : a; }
    static /*@ pure @*/ long min(long a, long b) { return a < b ? a : b; }
    static /*@ pure @*/ long max(long a, long b) { return a < b ? b : a; }
    static /*@ pure @*/ int abs(int a) { return a < 0 ? -a : a; }
    static /*@ pure @*/ int min(int a, int b) { return a < b ? a : b; }
    static /*@ pure @*/ int max(int a, int b) { return a < b ? b : a; }

    //@ requires b != 0; signals_only ArithmeticException;
    static /*@ pure @*/ int floorDiv(int a, int b) { return a % b != 0 && a < 0 != b < 0 ? a / b - 1 : a / b; }

    //@ requires b != 0; signals_only ArithmeticException;
    static /*@ pure @*/ int floorMod(int a, int b) { return a - floorDiv(a, b) * b; }
}

abstract class System {
    /*@ normal_behavior
      @   requires from != null && to != null && (\typeof(from) == \typeof(to) || \typeof(to) == \type(KIND[]));
      @   requires 0 <= start && 0 <= at && 0 <= count && start + count <= from.length && at + count <= to.length;
      @   assignable to[at .. at + count - 1];
      @   ensures (\forall int i; at <= i && i < at + count; to[i] == \old(from[i - at + start]));
      @*/
    static void arraycopy(/*@ nullable @*/ KIND[] from, int start, /*@ nullable @*/ KIND[] to, int at, int count) {
        boolean up = at <= start;
        /*@ loop_invariant 0 <= n && n <= count;
          @ loop_invariant (\forall int i; to[i] == ((up ? at <= i && i < at + n : at + count - n <= i && i < at + count) ? \old(from[i - at + start]) : \old(to[i])));
          @*/
        for (int n = 0; n < count; n++) {
            int k = up ? n : count - 1 - n;
            to[at + k] = from[start + k];
        }
    }
}

abstract class Arrays {
    //@ requires a != null;
    static /*@ helper @*/ void fill(/*@ nullable @*/ KIND[] a, /*@ nullable @*/ KIND x) {
        //@ loop_invariant 0 <= n && (\forall int i; 0 <= i && i < n; a[i] == x);
        for (int n = 0; n < a.length; n++) a[n] = x;
    }

    /*@ static pure model boolean equals(nullable KIND[] a, nullable KIND[] b) {
          return a == b || a != null && b != null && a.length == b.length && (\forall int i; 0 <= i && i < a.length; SAME);
        } @*/
}
