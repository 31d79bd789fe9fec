function Occurrences(a: array<int>, key: int, end: int): int
  requires 0 <= end <= a.Length
  reads a
{
  if end == 0 then 0 else Occurrences(a, key, end - 1) + (if a[end - 1] == key then 1 else 0)
}

method Count(a: array<int>, key: int) returns (n: int)
  ensures n == Occurrences(a, key, a.Length)
{
  n := 0;
  var i := 0;
  while i < a.Length
    invariant 0 <= n <= i <= a.Length
    invariant n == Occurrences(a, key, i)
  {
    if a[i] == key { n := n + 1; }
    i := i + 1;
  }
}
