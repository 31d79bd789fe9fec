class Stack {
  const items: array<int>
  var size: int

  predicate Valid() reads this { 0 <= size <= items.Length }

  constructor (capacity: int)
    requires capacity >= 0
    ensures Valid() && size == 0 && items.Length == capacity && fresh(items)
  {
    items := new int[capacity];
    size := 0;
  }

  method Push(x: int)
    requires Valid() && size < items.Length
    modifies this, items
    ensures Valid() && size == old(size) + 1 && items[size - 1] == x
    ensures forall k :: 0 <= k < size - 1 ==> items[k] == old(items[k])
  {
    items[size] := x;
    size := size + 1;
  }

  method Pop() returns (x: int)
    requires Valid() && size > 0
    modifies this
    ensures Valid() && size == old(size) - 1 && x == items[size]
  {
    size := size - 1;
    x := items[size];
  }
}

method Use() returns (r: int)
  ensures r == 1
{
  var s := new Stack(2);
  s.Push(1);
  s.Push(2);
  r := s.Pop();
  r := s.Pop();
}
