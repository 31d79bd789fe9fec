class Euclid {
    //@ requires a > 0 && b > 0;
    //@ measured_by a + b;
    static /*@ pure @*/ int gcd(int a, int b) {
        return a == b ? a : a < b ? gcd(a, b - a) : gcd(a - b, b);
    }

    //@ requires a > 0 && b > 0;
    //@ ensures \result == gcd(a, b);
    static int euclid(int a, int b) {
        int x = a, y = b;
        //@ loop_invariant x > 0 && y > 0 && gcd(x, y) == gcd(a, b);
        //@ decreases x + y;
        while (x != y) {
            if (x < y) y -= x;
            else x -= y;
        }
        return x;
    }
}
