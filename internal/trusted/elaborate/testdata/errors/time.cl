calendar { zone "Europe/Oslo" }
calendar { roll forward } // error: there is already a calendar
action a, pay(x: Real), invoice(due: Date)
const due: Date = 2027-01-10
var n: Int
var r: Real
const c1: Date = 2027-02-30 // error: there is no day 2027-02-30
const c2: Time = 2027-02-03T25:00 // error: there is no time of day 25:00
const c3: Real = 2027-02-03 // error: declare a Date
const c4: Real = 31/12/2027 // error: as in 2027-12-31
const c5: Date = 5 // error: write one such as 2027-03-31
theorem t1: O(a) by 12/31/2027 // error: as in 2027-12-31
theorem t2: now < 2027-3-31 // error: as in 2027-03-31
theorem t3: now < 2027 - 03 - 31 // error: as in 2027-03-31
theorem t4: 31/12/27 > today // error: as in 2027-12-31
theorem arithmetic: 2027 - 3 - 31 = 1993 and 12/4/30 < 1
theorem t5: due + 3 > today // error: a date moves by whole days
theorem t6: due + 4 hours > now // error: midnight_of(due) + 4 hours
theorem t7: now + 1 month > r // error: months vary in length
theorem t8: due < 5 // error: expected a value of sort Date
theorem t9: [invoice(now)]true // error: write day_of
theorem u1: O(a) within 1.5 months // error: months are counted whole
theorem u2: O(a) within 1 month while (n > 0) // error: months and years cannot pause
theorem u3: O(a) within 1 day while (done(a)) // error: a condition on one state
theorem u4: O(a) within 2 steps separately // error: goes with a deadline in time
theorem u5: [at 3 days]O(a) // error: write `after 3 days`
theorem u6: [every 0 days from due]O(a) // error: takes a fixed number
theorem u7: [every hour from due]O(a) // error: takes a fixed number
theorem u8: [every day from 2027-02-01 to 2027-01-01]O(a) // error: before the first date
theorem u9: let x = (O(a)) in x // error: can hold no modality
theorem v1: count(a . a in last 3 days) > 1 // error: about single steps
theorem v2: count(a in last n days) > 1 // error: cannot depend on a var
theorem v3: sum(x for invoice(?x)) > 1 // error: this is a value of sort Date
theorem v4(g: Step): count(g) > 1 // error: parameter for an action
theorem v5: 2 ^ n > 1 // error: an exponent is a whole number
theorem v6: min(1) > 1 // error: write min(x, y)
theorem v7: max(due, 1) > 1 // error: expected a value of sort Date
satisfy v8: conflict_free(k) // error: takes a formula
theorem v9: violated(k.one) => true // error: count(violated(k.one)) > 0
theorem w1: sum(pay(_)) > 0 // error: write sum(x for pay(?x))
theorem w2: count(a|a|a|a|a|a|a|a|a|a|a|a|a|a|a|a|a) > 0 // error: limit of 16 alternatives
contract other_one { clause c: always F(a) }
contract k {
  clause one: always [violated(two)]O(a)
  clause two: always [met(thre)]O(a) // error: did you mean `k.three`
  clause three: O(violated(one)) // error: nobody does it
  clause four: [violated(other_one.c)]O(a) // error: a clause of another contract
}
theorem until_a_date: F(a) until 2027-03-01 // error: compare it with `today`
