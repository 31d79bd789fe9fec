class SquareRoot {
    //@ requires 0 <= n && n <= 1000000000;
    //@ ensures \result * \result <= n && n < (\result + 1) * (\result + 1);
    static int root(int n) {
        int r = 0, square = 1;
        //@ loop_invariant 0 <= r && r * r <= n && square == (r + 1) * (r + 1);
        //@ decreases n - r;
        while (square <= n) {
            r++;
            square += 2 * r + 1;
        }
        return r;
    }
}
