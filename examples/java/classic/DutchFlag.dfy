method Arrange(a: array<int>)
  modifies a
  requires forall k :: 0 <= k < a.Length ==> 0 <= a[k] <= 2
  ensures forall j, k :: 0 <= j < k < a.Length ==> a[j] <= a[k]
{
  var red, white, blue := 0, 0, a.Length;
  while white < blue
    invariant 0 <= red <= white <= blue <= a.Length
    invariant forall k :: 0 <= k < a.Length ==> 0 <= a[k] <= 2
    invariant forall k :: 0 <= k < red ==> a[k] == 0
    invariant forall k :: red <= k < white ==> a[k] == 1
    invariant forall k :: blue <= k < a.Length ==> a[k] == 2
  {
    if a[white] == 0 {
      a[white], a[red] := a[red], a[white];
      red, white := red + 1, white + 1;
    } else if a[white] == 1 {
      white := white + 1;
    } else {
      blue := blue - 1;
      a[white], a[blue] := a[blue], a[white];
    }
  }
}
