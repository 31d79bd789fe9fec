theorem t1: O(a) within 5 working days // error: write `business days`
theorem t2: O(a) within 30 calendar days // error: leave out `calendar`
theorem t3: O(a) in 5 days // error: write `within`
theorem t4: O(a) before 2027-03-01 // error: write `by`
theorem t5: O(a) separately within 5 days // error: follows a deadline
theorem t6: O(a) by 31 March 2027 // error: as in 2027-03-31
theorem t7: O(pay($100)) // error: as a plain number
theorem t8: [every month]O(a) // error: `from` and the first date
theorem t9: count(a in last month) > 3 // error: `in previous month`
theorem t10: count(a in the last 30 days) > 3 // error: expected `last`
theorem t11: sum(pay in last 30 days) > 3 // error: as in sum(x for pay(?x)
