class DutchFlag {
    //@ requires (\forall int k; 0 <= k && k < a.length; 0 <= a[k] && a[k] <= 2);
    //@ ensures (\forall int j, k; 0 <= j && j < k && k < a.length; a[j] <= a[k]);
    //@ assignable a[*];
    static void arrange(int[] a) {
        int red = 0, white = 0, blue = a.length;
        //@ loop_invariant 0 <= red && red <= white && white <= blue && blue <= a.length;
        //@ loop_invariant (\forall int k; 0 <= k && k < a.length; 0 <= a[k] && a[k] <= 2);
        //@ loop_invariant (\forall int k; 0 <= k && k < red; a[k] == 0);
        //@ loop_invariant (\forall int k; red <= k && k < white; a[k] == 1);
        //@ loop_invariant (\forall int k; blue <= k && k < a.length; a[k] == 2);
        //@ decreases blue - white;
        while (white < blue) {
            int colour = a[white];
            if (colour == 0) {
                a[white++] = a[red];
                a[red++] = colour;
            } else if (colour == 1) {
                white++;
            } else {
                a[white] = a[--blue];
                a[blue] = colour;
            }
        }
    }
}
