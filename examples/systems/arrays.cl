// Programs over arrays, after Beckert's tutorial on KeY.
// correct(p) says that p meets its contract, ends, stays within its arrays and
// writes only what is assignable.

procedure max(a: array of Int): Int
  ensures forall i: Int. 0 <= i and i < a.length => a[i] <= result
  ensures a.length > 0 => exists i: Int. 0 <= i and i < a.length and a[i] = result
  assignable nothing
{
  if a.length = 0 { return 0 }
  var best := a[0]
  var i := 1
  while i < a.length
    invariant 1 <= i and i <= a.length
    invariant forall j: Int. 0 <= j and j < i => a[j] <= best
    invariant exists j: Int. 0 <= j and j < i and a[j] = best
    decreases a.length - i
  {
    if a[i] > best { best := a[i] }
    i := i + 1
  }
  return best
}

// The first index from l up to r at which the arrays agree, or else r.
procedure commonEntry(a, b: array of Int, l, r: Int): Int
  requires 0 <= l and l < r and r <= a.length and r <= b.length
  ensures l <= result and result < r and a[result] = b[result] or result = r
  ensures forall j: Int. l <= j and j < result => a[j] != b[j]
  assignable nothing
{
  var k := l
  while k < r
    invariant l <= k and k <= r
    invariant forall i: Int. l <= i and i < k => a[i] != b[i]
    decreases r - k
  {
    if a[k] = b[k] { break }
    k := k + 1
  }
  return k
}

procedure swap(a: array of Int, i, j: Int)
  requires 0 <= i and i < a.length and 0 <= j and j < a.length
  ensures a[i] = old(a[j]) and a[j] = old(a[i])
  ensures forall v: Int. a.count(v) = old(a.count(v))
  assignable a[i], a[j]
{
  var kept := a[i]
  a[i] := a[j]
  a[j] := kept
}

// Moves the entries on which the arrays agree to the front. Its proof knows
// commonEntry and swap by their contracts alone.
procedure rearrange(a, b: array of Int)
  requires a.length = b.length
  ensures forall i, j: Int. 0 <= j and j < i and i < a.length and a[i] = b[i] => a[j] = b[j]
  ensures forall v: Int. a.count(v) = old(a.count(v)) and b.count(v) = old(b.count(v))
  assignable a, b
{
  var m := 0
  var k := 0
  while m < a.length
    invariant 0 <= k and k <= m and m <= a.length
    invariant forall i: Int. 0 <= i and i < k => a[i] = b[i]
    invariant forall i: Int. k <= i and i < m => a[i] != b[i]
    invariant forall v: Int. a.count(v) = old(a.count(v)) and b.count(v) = old(b.count(v))
    decreases a.length - m
  {
    m := commonEntry(a, b, m, a.length)
    if m < a.length {
      swap(a, m, k)
      swap(b, m, k)
      k := k + 1
      m := m + 1
    }
  }
}

procedure insertionSort(a: array of Int)
  ensures sorted: forall p, q: Int. 0 <= p and p < q and q < a.length => a[p] <= a[q]
  ensures permutation: forall v: Int. a.count(v) = old(a.count(v))
  assignable a
{
  var i := 0
  while i < a.length
    invariant 0 <= i and i <= a.length
    invariant forall p, q: Int. 0 <= p and p < q and q < i => a[p] <= a[q]
    invariant forall v: Int. a.count(v) = old(a.count(v))
    decreases a.length - i
  {
    var j := i
    while j > 0 and a[j - 1] > a[j]
      invariant 0 <= j and j <= i
      invariant forall p, q: Int. 0 <= p and p < q and q <= i and q != j => a[p] <= a[q]
      invariant forall v: Int. a.count(v) = old(a.count(v))
      decreases j
    {
      swap(a, j - 1, j)
      j := j - 1
    }
    i := i + 1
  }
}

theorem max_correct: correct(max)
theorem common_entry_correct: correct(commonEntry)
theorem swap_correct: correct(swap)
theorem rearrange_correct: correct(rearrange)
theorem sort_correct: correct(insertionSort)

// Faulty variants. `like` borrows a signature and a contract.

procedure maxOffByOne like max {
  if a.length = 0 { return 0 }
  var best := a[0]
  var i := 1
  while i < a.length - 1 decreases a.length - i {
    if a[i] > best { best := a[i] }
    i := i + 1
  }
  return best
}

// As on Ahrendt's slide: it reads a[0] without a look at the length.
procedure maxOfEmpty like max {
  var best := a[0]
  var i := 1
  while i < a.length decreases a.length - i {
    if a[i] > best { best := a[i] }
    i := i + 1
  }
  return best
}

// It borrows a[0] to hold a value, and puts it back afterwards.
procedure swapThroughFirst like swap {
  var first := a[0]
  if i != 0 and j != 0 { a[0] := a[i] }
  swap(a, i, j)
  if i != 0 and j != 0 { a[0] := first }
}

refute off_by_one: correct(maxOffByOne)
refute empty_array: correct(maxOfEmpty)
refute outside_assignable: correct(swapThroughFirst)

// The same claim as common_entry_correct, one statement at a time.
theorem common_entry_stepped: correct(commonEntry)
proof
  step assumption
  step assignment
  step assignment
  step loop_exit
  case kept {
    step assertion
    step if_split
    case yes repeat step
    case no repeat step
    all smt
  }
  case use repeat step
  all smt
qed
