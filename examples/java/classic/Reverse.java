class Reverse {
    //@ ensures (\forall int k; 0 <= k && k < a.length; a[k] == \old(a[a.length - 1 - k]));
    //@ assignable a[*];
    static void reverse(int[] a) {
        int i = 0, j = a.length - 1;
        //@ loop_invariant 0 <= i && i <= j + 2 && j == a.length - 1 - i;
        //@ loop_invariant (\forall int k; 0 <= k && k < a.length && (k < i || j < k); a[k] == \old(a[a.length - 1 - k]));
        //@ loop_invariant (\forall int k; i <= k && k <= j; a[k] == \old(a[k]));
        //@ decreases j - i;
        while (i < j) {
            int first = a[i];
            a[i++] = a[j];
            a[j--] = first;
        }
    }
}
