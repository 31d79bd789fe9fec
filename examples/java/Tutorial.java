// The programs of Beckert's tutorial on KeY. The two fields may hold the same array.
public class Tutorial {
    int[] left, right;

    //@ model \seq lefts, rights;
    //@ represents lefts = \dl_array2seq(left);
    //@ represents rights = \dl_array2seq(right);

    Tutorial(int[] left, int[] right) {
        this.left = left;
        this.right = right;
    }

    /*@ normal_behavior
      @   ensures (\forall int i; 0 <= i && i < a.length; a[i] <= \result);
      @   ensures a.length > 0 ==> (\exists int i; 0 <= i && i < a.length; a[i] == \result);
      @*/
    static /*@ pure @*/ int max(int[] a) {
        if (a.length == 0) return 0;
        int best = a[0];
        //@ loop_invariant 1 <= i && i <= a.length;
        //@ loop_invariant (\forall int j; 0 <= j && j < i; a[j] <= best);
        //@ loop_invariant (\exists int j; 0 <= j && j < i; a[j] == best);
        //@ decreases a.length - i;
        for (int i = 1; i < a.length; i++) {
            if (a[i] > best) best = a[i];
        }
        return best;
    }

    // The first index in a range at which the arrays agree, or else the end of the range.
    /*@ normal_behavior
      @   requires 0 <= from && from < to && to <= left.length && to <= right.length;
      @   ensures \result == to || from <= \result && \result < to && left[\result] == right[\result];
      @   ensures (\forall int i; from <= i && i < \result; left[i] != right[i]);
      @*/
    /*@ pure @*/ int commonEntry(int from, int to) {
        int at = from;
        //@ loop_invariant from <= at && at <= to;
        //@ loop_invariant (\forall int i; from <= i && i < at; left[i] != right[i]);
        //@ decreases to - at;
        while (at < to) {
            if (left[at] == right[at]) break;
            at++;
        }
        return at;
    }

    /*@ normal_behavior
      @   requires 0 <= i && i < a.length && 0 <= j && j < a.length;
      @   assignable a[i], a[j];
      @   ensures a[i] == \old(a[j]) && a[j] == \old(a[i]);
      @   ensures \dl_seqPerm(\dl_array2seq(a), \old(\dl_array2seq(a)));
      @*/
    static void swap(int[] a, int i, int j) {
        int kept = a[i];
        a[i] = a[j];
        a[j] = kept;
    }

    // Moves the entries on which the arrays agree to the front.
    /*@ normal_behavior
      @   requires left.length == right.length;
      @   assignable left[*], right[*];
      @   ensures (\forall int i, j; 0 <= j && j < i && i < left.length; left[i] == right[i] ==> left[j] == right[j]);
      @   ensures \dl_seqPerm(lefts, \old(lefts)) && \dl_seqPerm(rights, \old(rights));
      @*/
    void rearrange() {
        int done = 0, next = 0;
        //@ loop_invariant 0 <= done && done <= next && next <= left.length;
        //@ loop_invariant (\forall int i; 0 <= i && i < done; left[i] == right[i]);
        //@ loop_invariant (\forall int i; done <= i && i < next; left[i] != right[i]);
        //@ loop_invariant \dl_seqPerm(lefts, \old(lefts)) && \dl_seqPerm(rights, \old(rights));
        //@ decreases left.length - next;
        while (next < left.length) {
            next = commonEntry(next, left.length);
            if (next < left.length) {
                swap(left, next, done);
                if (left != right) swap(right, next, done);
                done++;
                next++;
            }
        }
    }
}
