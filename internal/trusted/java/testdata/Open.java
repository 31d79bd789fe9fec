// JML as OpenJML writes it. A method's name says its verdict: bad… is refuted, open… is unknown, and any other is proved.
public class Open {
    static class Account {
        private /*@ spec_public @*/ int balance; //@ in worth;
        //@ public model int worth;
        //@ private represents worth = balance;
        //@ public invariant 0 <= balance <= 1000;
        //@ public initially balance == 0;

        //@ requires 0 <= amount <= 1000 - balance;
        //@ assigns worth;
        //@ ensures worth == \old(worth) + amount;
        public void deposit(int amount) { balance += amount; }

        //@ requires other != this && 0 <= amount <= balance && amount + other.balance <= 1000;
        //@ old int sum = balance + other.balance;
        //@ ensures balance + other.balance == sum;
        public void transfer(Account other, int amount) { balance -= amount; other.deposit(amount); }

        //@ ensures \result ==> balance >= 0;
        public /*@ pure @*/ boolean isEmpty() { return balance == 0; }

        //@ ensures \result <==> !isEmpty();
        public boolean hasMoney() { return !isEmpty(); }
    }

    static class Branch {
        Account[] accounts = {};
        //@ requires accounts.length > 0; ensures \result >= 0;
        int first() { return accounts[0].balance; }
    }
    static class Bank {
        Branch main = new Branch();
        //@ requires main.accounts.length > 0; ensures \result >= 0;
        int first() { return main.first(); }
    }

    static class Link {
        int weight = 1;
        /*@ nullable @*/ Link next;
        //@ invariant weight > 0;
        //@ ensures \result > 0; diverges true;
        int last() { return next == null ? weight : next.last(); }
        void grow() { next = new Link(); }
        void badNext() { if (next != null && next != this) next.weight = 0; }
    }

    static class Counter {
        int count;
        //@ constraint count >= \old(count);
        void up() { if (count < 9) count++; }
        void badDown() { if (count > 0) count--; }
    }

    static int[] table = {1, 2, 3};
    //@ static invariant table.length == 3;
    static int last() { return table[2]; }
    static void badTable() { table = new int[2]; }

    //@ requires \forall int i, j; 0 <= i < j < a.length; a[i] <= a[j];
    //@ ensures \result == -1 ==> \forall int i; 0 <= i < a.length; a[i] != key;
    //@ ensures \result != -1 ==> 0 <= \result < a.length && a[\result] == key;
    public static int search(int[] a, int key) {
        int low = 0, high = a.length - 1;
        //@ maintaining 0 <= low <= high + 1 <= a.length;
        //@ maintaining \forall int i; 0 <= i < low; a[i] < key;
        //@ maintaining \forall int i; high < i < a.length; key < a[i];
        //@ loop_writes low, high;
        //@ decreasing high - low;
        while (low <= high) {
            int mid = (int) (((long) low + high) >>> 1);
            if (a[mid] == key) return mid;
            if (a[mid] < key) low = mid + 1; else high = mid - 1;
        }
        return -1;
    }

    // The loop has no frame and no measure, and the method no `assignable`.
    //@ ensures \result.length == a.length && \forall int i; 0 <= i < a.length; \result[i] == \old(a[i]);
    public static int[] copy(int[] a) {
        int[] b = new int[a.length];
        //@ loop_invariant 0 <= i == true && i == \count && \forall int k; 0 <= k < i; b[k] == a[k];
        for (int i = 0; i < a.length; i++) b[i] = a[i];
        return b;
    }

    /*@ requires n >= 0; ensures \result >= 1;
      @ public model function static pure \bigint factorial(int n) { return n == 0 ? 1 : n * factorial(n - 1); } @*/

    //@ requires 0 <= n; ensures factorial(n) > 0;
    static void usesItsContract(int n) {}

    //@ requires 0 <= n; ensures \result == n * (n + 1) / 2;
    //@ model static \bigint triangle(int n) { return n == 0 ? 0 : n + triangle(n - 1); }

    //@ requires 0 <= n <= 1000; ensures \result == triangle(n);
    static int addUp(int n) {
        int sum = 0;
        //@ loop_invariant 0 <= i <= n && sum == triangle(i) && 0 <= sum <= 1000 * i;
        for (int i = 0; i < n; i++) sum += i + 1;
        return sum;
    }
    //@ requires 0 <= n <= 1000; ensures \result == triangle(n);
    static int badAddUp(int n) { return n; }

    //@ requires n >= 0; ensures 0 <= \result < 10;
    static /*@ pure @*/ int leading(int n) {
        //@ loop_invariant n >= 0;
        while (n >= 10) n /= 10;
        return n;
    }
    //@ requires n >= 0; ensures \result == leading(n) + 1 && \result <= 10;
    static int usesALoop(int n) { return leading(n) + 1; }
    //@ requires n >= 0; ensures \result == leading(n);
    static int badUsesALoop(int n) { return n % 10; }

    //@ ensures \result == Math.max(a, b) && \result >= Math.min(a, b);
    static int larger(int a, int b) { return a > b ? a : b; }

    //@ ensures a == Integer.MAX_VALUE ==> \result == Integer.MIN_VALUE;
    static /*@ code_java_math @*/ int wraps(int a) { return a + 1; }
}
