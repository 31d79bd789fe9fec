class Count {
    //@ ensures \result == (\num_of int k; 0 <= k && k < a.length; a[k] == key);
    static int count(int[] a, int key) {
        int n = 0;
        //@ loop_invariant 0 <= n && n <= i && i <= a.length;
        //@ loop_invariant n == (\num_of int k; 0 <= k && k < i; a[k] == key);
        //@ decreases a.length - i;
        for (int i = 0; i < a.length; i++) {
            if (a[i] == key) n++;
        }
        return n;
    }
}
