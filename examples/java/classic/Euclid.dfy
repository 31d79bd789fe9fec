function Gcd(a: int, b: int): int
  requires a > 0 && b > 0
  decreases a + b
{
  if a == b then a else if a < b then Gcd(a, b - a) else Gcd(a - b, b)
}

method Euclid(a: int, b: int) returns (x: int)
  requires a > 0 && b > 0
  ensures x == Gcd(a, b)
{
  x := a;
  var y := b;
  while x != y
    invariant x > 0 && y > 0 && Gcd(x, y) == Gcd(a, b)
    decreases x + y
  {
    if x < y { y := y - x; } else { x := x - y; }
  }
}
