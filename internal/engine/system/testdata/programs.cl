procedure search(a: array of Int, x: Int): Int
  requires forall i, j: Int. 0 <= i and i <= j and j < a.length => a[i] <= a[j]
  ensures result >= 0 => result < a.length and a[result] = x
  ensures result < 0 => forall i: Int. 0 <= i and i < a.length => a[i] != x
{
  var low := 0
  var high := a.length
  while low < high
    invariant 0 <= low and high <= a.length
    invariant forall i: Int. 0 <= i and i < a.length and (i < low or high <= i) => a[i] != x
    decreases high - low
  {
    var middle := (low + high) div 2
    if a[middle] = x { return middle } else if a[middle] < x { low := middle + 1 } else { high := middle }
  }
  return -1
}

procedure searchPastTheEnd like search {
  var i := 0
  while i <= a.length decreases a.length - i {
    if a[i] = x { return i }
    i := i + 1
  }
  return -1
}

procedure clear(a: array of Int, from: Int)
  requires 0 <= from
  ensures forall i: Int. 0 <= i and i < a.length => a[i] = (if i < from then old(a[i]) else 0)
{
  var i := from
  while i < a.length
    invariant from <= i
    invariant forall j: Int. 0 <= j and j < a.length => a[j] = (if from <= j and j < i then 0 else old(a[j]))
    decreases a.length - i
  {
    a[i] := 0
    i := i + 1
  }
}

procedure keepsHead(a, b: array of Int)
  requires a.length > 0
  ensures a[0] = old(a[0]) and forall i: Int. b[i] = old(b[i])
{
  clear(a, 1)
}

procedure losesHead like keepsHead { clear(a, 0) }
procedure callsBadly(a: array of Int, n: Int) ensures true { clear(a, n) }
procedure overreaches(a: array of Int) assignable a[1] { clear(a, 1) }

procedure wrong(x: Int): Int ensures result > x { return x }
procedure reliesOnWrong(x: Int): Int ensures result > x { return wrong(x) }

procedure half(x: Int): Int { return x div 2 }
procedure quarter(x: Int): Int
  ensures 4 * result <= x and x < 4 * result + 4
{
  var h := half(x)
  return half(h)
}

procedure ratio(x, y: Real): Real ensures true { return x / y }
procedure guardedRatio(x, y: Real): Bool ensures true { return y != 0 and x / y > 1 }

sort Key
procedure enrol(s: set of Key, score: map Key to Int, k: Key)
  ensures k in s and s.size = old(s.size) + (if old(k in s) then 0 else 1)
  ensures forall j: Key. j != k => score[j] = old(score[j])
  assignable s, score[k]
{
  s.add(k)
  score[k] := 0
}

procedure alwaysGrows(s: set of Key, k: Key) ensures s.size > old(s.size) { s.add(k) }

procedure overwrites(a: array of Int)
  requires a.length > 1
  ensures forall v: Int. a.count(v) = old(a.count(v))
{
  a[0] := a[1]
}

procedure oracle(n: Int): Int ensures result >= n
procedure trusts(n: Int): Int ensures result >= n { return oracle(n) }
procedure hopes(n: Int): Int ensures result = n { return oracle(n) }

theorem search: correct(search)
theorem clear: correct(clear)
theorem keeps_head: correct(keepsHead)
theorem quarter: correct(quarter)
theorem guarded_ratio: correct(guardedRatio)
theorem enrol: correct(enrol)
theorem trusts: correct(trusts)
refute past_the_end: correct(searchPastTheEnd)
refute loses_head: correct(losesHead)
refute calls_badly: correct(callsBadly)
refute overreaches: correct(overreaches)
refute relies_on_wrong: correct(reliesOnWrong)
refute ratio: correct(ratio)
refute always_grows: correct(alwaysGrows)
refute overwrites: correct(overwrites)
refute hopes: correct(hopes)

// A procedure without a contract writes within the `assignable` of its callers.
procedure zero(a: array of Int, i: Int) { a[i] := 0 }
procedure zeroAgain(b: array of Int, i: Int) {
  var n := 2
  while n > 0 decreases n { zero(b, i); n := n - 1 }
}
procedure zeroesHead(a: array of Int)
  requires a.length > 1
  ensures a[1] = old(a[1])
  assignable a[0]
{
  zeroAgain(a, 0)
}
procedure zeroesNext(a: array of Int) requires a.length > 1 assignable a[0] { zeroAgain(a, 1) }

theorem zeroes_head: correct(zeroesHead)
refute zeroes_next: correct(zeroesNext)

procedure takeOut(s: set of Int, n: Int) requires n in s ensures 0 <= s.size and s.size < old(s.size) { s.remove(n) }
theorem take_out: correct(takeOut)

// Recursion.

procedure triangle(n: Int): Int
  requires n >= 0
  ensures 2 * result = n * (n + 1)
  decreases n
{
  if n = 0 { return 0 }
  var smaller := triangle(n - 1)
  return smaller + n
}

procedure triangleOff like triangle {
  if n = 0 { return 0 }
  var own := n
  if n = 3 { own := 4 }
  var smaller := triangleOff(n - 1)
  return smaller + own
}

procedure bisect(a: array of Int, low, high, key: Int): Int
  requires 0 <= low and low <= high and high <= a.length
  requires forall i, j: Int. 0 <= i and i < j and j < a.length => a[i] <= a[j]
  ensures result = -1 => forall i: Int. low <= i and i < high => a[i] != key
  ensures result != -1 => low <= result and result < high and a[result] = key
  assignable nothing
  decreases high - low
{
  if low = high { return -1 }
  var middle := (low + high) div 2
  if a[middle] < key { return bisect(a, middle + 1, high, key) }
  if a[middle] > key { return bisect(a, low, middle, key) }
  return middle
}

procedure bisectPast like bisect {
  if low = high { return -1 }
  var middle := (low + high) div 2
  if a[middle] < key and middle + 2 <= high { return bisectPast(a, middle + 2, high, key) }
  if a[middle] < key { return -1 }
  if a[middle] > key { return bisectPast(a, low, middle, key) }
  return middle
}

procedure clearFrom(a: array of Int, k: Int)
  requires 0 <= k and k <= a.length
  ensures forall i: Int. 0 <= i and i < a.length => a[i] = (if i < k then old(a[i]) else 0)
  decreases a.length - k
{
  if k < a.length {
    clearFrom(a, k + 1)
    a[k] := 0
  }
}

theorem sums_up: correct(triangle)
refute sums_off: correct(triangleOff)
theorem bisects: correct(bisect)
refute bisects_past: correct(bisectPast)
theorem clears: correct(clearFrom)

// A break ends only its own loop, in whichever round it comes; a return ends both.
procedure rounds(n: Int): Int
  ensures result != 8
{
  var sum := 0
  var i := 0
  while i < 4 {
    var j := 0
    while j < 4 {
      if j = n { break }
      if i = 3 and j = 1 { return sum + 1 }
      sum := sum + 1
      j := j + 1
    }
    i := i + 1
  }
  return 0
}

refute jumps_in_later_rounds: correct(rounds)
