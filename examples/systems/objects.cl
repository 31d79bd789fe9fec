// Procedures over objects: aliasing, new objects, nested arrays, ghost state and exceptions.

class Account {
  var balance: Int
  ghost var deposited: Int
}

class Overdrawn {
  var missing: Int
}

procedure open(first: Int): Account
  requires first >= 0
  ensures fresh(result) and result.balance = first and result.deposited = first
  assignable nothing
{
  var a := new Account
  a.balance := first
  a.deposited := first
  return a
}

procedure withdraw(a: Account, sum: Int)
  requires a != null and sum >= 0
  ensures a.balance = old(a.balance) - sum and a.balance >= 0
  signals Overdrawn: a.balance = old(a.balance) and thrown.missing = sum - a.balance and sum > a.balance
  assignable a.balance
{
  if sum > a.balance {
    var e := new Overdrawn
    e.missing := sum - a.balance
    throw e
  }
  a.balance := a.balance - sum
}

// The two accounts may be one, and no money is lost either way.
procedure transfer(payer, payee: Account, sum: Int): Bool
  requires payer != null and payee != null and sum >= 0
  ensures payer.balance + payee.balance = old(payer.balance + payee.balance)
  ensures result <=> sum <= old(payer.balance)
  assignable payer.balance, payee.balance
{
  try {
    withdraw(payer, sum)
  } catch e: Overdrawn {
    return false
  }
  payee.balance := payee.balance + sum
  return true
}

// This one forgets that they may be one.
procedure careless(payer, payee: Account, sum: Int)
  requires payer != null and payee != null
  ensures payer.balance + payee.balance = old(payer.balance + payee.balance)
{
  var left := payer.balance - sum
  payee.balance := payee.balance + sum
  payer.balance := left
}

procedure identity(n: Int): Int[][]
  requires n >= 0
  ensures fresh(result) and result.length = n
  ensures forall i, j: Int. 0 <= i and i < n and 0 <= j and j < n => result[i][j] = (if i = j then 1 else 0)
  assignable nothing
{
  var m := new Int[][n]
  for k := 0 to n - 1
    invariant forall i, j: Int. 0 <= i and i < k and 0 <= j and j < n => m[i][j] = (if i = j then 1 else 0)
    assignable m
  {
    var row := new Int[n]
    row[k] := 1
    m[k] := row
  }
  return m
}

procedure clear_debts(a: Int[], low, high: Int)
  requires a != null and 0 <= low and high < a.length
  ensures forall i: Int. low <= i and i <= high => a[i] >= 0
  assignable a[low to high]
{
  for k := low to high
    invariant forall i: Int. low <= i and i < k => a[i] >= 0
  {
    if a[k] >= 0 { continue }
    a[k] := 0
  }
}

procedure is_even(n: Int): Bool
  requires n >= 0
  ensures result <=> n mod 2 = 0
  decreases n
{
  if n = 0 { return true }
  return is_odd(n - 1)
}

procedure is_odd(n: Int): Bool
  requires n >= 0
  ensures result <=> n mod 2 = 1
  decreases n
{
  if n = 0 { return false }
  return is_even(n - 1)
}

theorem opens: correct(open)
theorem transfers: correct(transfer)
refute aliased: correct(careless)
theorem builds: correct(identity)
theorem clears: correct(clear_debts)
theorem parity: correct(is_even)
