method Find(a: array<int>, key: int) returns (r: int)
  requires forall j, k :: 0 <= j < k < a.Length ==> a[j] <= a[k]
  ensures r >= 0 ==> r < a.Length && a[r] == key
  ensures r < 0 ==> forall k :: 0 <= k < a.Length ==> a[k] != key
{
  var low, high := 0, a.Length;
  while low < high
    invariant 0 <= low <= high <= a.Length
    invariant forall k :: 0 <= k < a.Length && (k < low || high <= k) ==> a[k] != key
  {
    var middle := low + (high - low) / 2;
    if a[middle] < key { low := middle + 1; }
    else if key < a[middle] { high := middle; }
    else { return middle; }
  }
  return -1;
}
