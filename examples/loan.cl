// A loan with a running balance, which the contract keeps from the payments and the interest.

party bank, borrower

const principal: Real
const instalment: Real
const monthly_rate: Real
assume sensible: principal > 0 and instalment > 0 and monthly_rate >= 0

action statement, release, call_in by bank
action repay(amount: Real) by borrower

var debt: Real = principal
  on repay(?x) := debt - x
  on statement := debt + round(debt * monthly_rate, 2)

contract loan {
  clause instalments "After a statement, an instalment or the rest is paid within 10 days, or the bank may call in the loan":
    always [statement](debt > 0 =>
      O(repay(?x) where (x >= instalment or x >= old(debt))) within 10 days else P(call_in) for 30 days
      ends on any where (debt <= 0))
  clause amounts "A payment is positive, and no more than the debt":
    always F(repay(?x) where (x <= 0 or x > old(debt)))
  clause security "Once the debt is paid, the bank releases the security within 7 days":
    always [repay(_) where (debt <= 0)]O(release) within 7 days
}

theorem starts_in_debt: loan => debt > 0
theorem payment_counts: debt = 500 => [{repay(200)}]debt = 300
theorem both_payments_count: debt = 500 => [{repay(200), repay(200)}]debt = 100
theorem otherwise_unchanged: [!(repay(_) | statement)]debt = old(debt)
theorem only_interest_raises_it: loan.amounts => [!statement](ok => debt <= old(debt))
