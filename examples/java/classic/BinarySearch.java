class BinarySearch {
    //@ requires (\forall int j, k; 0 <= j && j < k && k < a.length; a[j] <= a[k]);
    //@ ensures \result >= 0 ==> \result < a.length && a[\result] == key;
    //@ ensures \result < 0 ==> (\forall int k; 0 <= k && k < a.length; a[k] != key);
    static int find(int[] a, int key) {
        int low = 0, high = a.length;
        //@ loop_invariant 0 <= low && low <= high && high <= a.length;
        //@ loop_invariant (\forall int k; 0 <= k && k < a.length && (k < low || high <= k); a[k] != key);
        //@ decreases high - low;
        while (low < high) {
            int middle = low + (high - low) / 2;
            if (a[middle] < key) low = middle + 1;
            else if (key < a[middle]) high = middle;
            else return middle;
        }
        return -1;
    }
}
