method Sort(a: array<int>)
  modifies a
  ensures forall j, k :: 0 <= j < k < a.Length ==> a[j] <= a[k]
{
  var n := 0;
  while n < a.Length
    invariant 0 <= n <= a.Length
    invariant forall j, k :: 0 <= j < k < n ==> a[j] <= a[k]
  {
    var m := n;
    while m > 0 && a[m - 1] > a[m]
      invariant 0 <= m <= n
      invariant forall j, k :: 0 <= j < k <= n && k != m ==> a[j] <= a[k]
    {
      a[m - 1], a[m] := a[m], a[m - 1];
      m := m - 1;
    }
    n := n + 1;
  }
}
