class Stack {
    private /*@ spec_public @*/ int[] items;
    private /*@ spec_public @*/ int size;
    //@ invariant 0 <= size && size <= items.length;

    //@ requires capacity >= 0;
    //@ ensures size == 0 && items.length == capacity && \fresh(items);
    Stack(int capacity) {
        items = new int[capacity];
    }

    //@ requires size < items.length;
    //@ ensures size == \old(size) + 1 && items[size - 1] == x;
    //@ ensures (\forall int k; 0 <= k && k < size - 1; items[k] == \old(items[k]));
    //@ assignable size, items[*];
    void push(int x) {
        items[size++] = x;
    }

    //@ requires size > 0;
    //@ ensures size == \old(size) - 1 && \result == items[size];
    //@ assignable size;
    int pop() {
        return items[--size];
    }

    //@ ensures \result == 1;
    static int use() {
        Stack s = new Stack(2);
        s.push(1);
        s.push(2);
        s.pop();
        return s.pop();
    }
}
