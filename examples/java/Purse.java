public class Purse {
    static final int MOST = 32767;

    private /*@ spec_public @*/ int balance;
    //@ public invariant 0 <= balance && balance <= MOST;

    /*@ requires amount >= 0;
      @ assignable balance;
      @ ensures \result <==> \old(balance) + amount <= MOST;
      @ ensures balance == \old(balance) + (\result ? amount : 0);
      @*/
    public boolean credit(int amount) {
        if (amount > MOST - balance) return false;
        balance += amount;
        return true;
    }

    /*@ normal_behavior
      @   requires 0 <= amount && amount <= balance;
      @   assignable balance;
      @   ensures balance == \old(balance) - amount;
      @ also exceptional_behavior
      @   requires amount < 0 || amount > balance;
      @   assignable \nothing;
      @   signals_only IllegalArgumentException;
      @*/
    public void debit(int amount) {
        if (amount < 0 || amount > balance) throw new IllegalArgumentException("cannot pay " + amount);
        balance -= amount;
    }
}
