class InsertionSort {
    //@ ensures (\forall int j, k; 0 <= j && j < k && k < a.length; a[j] <= a[k]);
    //@ assignable a[*];
    static void sort(int[] a) {
        //@ loop_invariant 0 <= n && n <= a.length;
        //@ loop_invariant (\forall int j, k; 0 <= j && j < k && k < n; a[j] <= a[k]);
        //@ decreases a.length - n;
        for (int n = 0; n < a.length; n++) {
            //@ loop_invariant 0 <= m && m <= n;
            //@ loop_invariant (\forall int j, k; 0 <= j && j < k && k <= n && k != m; a[j] <= a[k]);
            //@ decreases m;
            for (int m = n; m > 0 && a[m - 1] > a[m]; m--) {
                int moved = a[m];
                a[m] = a[m - 1];
                a[m - 1] = moved;
            }
        }
    }
}
