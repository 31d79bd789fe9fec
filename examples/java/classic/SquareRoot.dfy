method Root(n: int) returns (r: int)
  requires 0 <= n <= 1000000000
  ensures r * r <= n < (r + 1) * (r + 1)
{
  r := 0;
  var square := 1;
  while square <= n
    invariant 0 <= r && r * r <= n && square == (r + 1) * (r + 1)
    decreases n - r
  {
    r := r + 1;
    square := square + 2 * r + 1;
  }
}
