method Sort(a: array<int>)
  modifies a
  ensures forall j, k :: 0 <= j < k < a.Length ==> a[j] <= a[k]
{
  var n := 0;
  while n < a.Length
    invariant 0 <= n <= a.Length
    invariant forall j, k :: 0 <= j < n && j < k < a.Length ==> a[j] <= a[k]
  {
    var least, m := n, n + 1;
    while m < a.Length
      invariant n <= least < m <= a.Length
      invariant forall k :: n <= k < m ==> a[least] <= a[k]
    {
      if a[m] < a[least] { least := m; }
      m := m + 1;
    }
    a[n], a[least] := a[least], a[n];
    n := n + 1;
  }
}
