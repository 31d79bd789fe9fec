class SelectionSort {
    //@ ensures (\forall int j, k; 0 <= j && j < k && k < a.length; a[j] <= a[k]);
    //@ assignable a[*];
    static void sort(int[] a) {
        //@ loop_invariant 0 <= n && n <= a.length;
        //@ loop_invariant (\forall int j, k; 0 <= j && j < n && j < k && k < a.length; a[j] <= a[k]);
        //@ decreases a.length - n;
        for (int n = 0; n < a.length; n++) {
            int least = n;
            //@ loop_invariant n <= least && least < m && m <= a.length;
            //@ loop_invariant (\forall int k; n <= k && k < m; a[least] <= a[k]);
            //@ decreases a.length - m;
            for (int m = n + 1; m < a.length; m++) {
                if (a[m] < a[least]) least = m;
            }
            int first = a[n];
            a[n] = a[least];
            a[least] = first;
        }
    }
}
