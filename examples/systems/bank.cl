// A bank with any number of accounts neither makes nor loses money.

sort Account
action open_account(a: Account), close_account(a: Account)
action deposit(a: Account, amount: Int), withdraw(a: Account, amount: Int)
action transfer(payer, payee: Account, amount: Int)

system bank {
  var vault: Int = 0
  on deposit(_, ?n) { vault := vault + n }
  on withdraw(_, ?n) { vault := vault - n }

  lifecycle Account {
    var balance: Int = 0
    state active

    start -> active: open_account(this)
    active -> active: deposit(this, ?n) when n > 0 { balance := balance + n }
    active -> active: withdraw(this, ?n) when 0 < n and n <= balance { balance := balance - n }
    active -> active: transfer(this, ?to, ?n) when to != this and 0 < n and n <= balance { balance := balance - n }
    active -> active: transfer(?from, this, ?n) when from != this { balance := balance + n }
    active -> end: close_account(this) when balance = 0

    invariant balance >= 0
  }

  define money := sum a: Account. a.balance
  invariant money = vault
}

theorem conserved: bank |= always money = vault
theorem transfers_keep_the_total: bank |= always [transfer(_, _, _)]money = old(money)
theorem covered: bank |= always forall a: Account. a.balance <= vault

// Paying oneself credits the account and does not debit it.
system careless extends bank {
  lifecycle Account {
    active -> active: transfer(this, ?to, ?n) when to != this and 0 < n and n <= balance { balance := balance - n }
    active -> active: transfer(_, this, ?n) when n > 0 { balance := balance + n }
  }
}

refute money_from_nothing: careless |= always money = vault
