// Life cycles, after van Rein, "On Practical Verification of Processes".
// A company does not want staff whose partners work for a competitor.

sort Person, Company
action birth(p: Person), marry(p, q: Person)
action establish(c: Company), hire(p: Person, c: Company)

system paper {
  lifecycle Person {
    var partner: Person
    var employer: Company
    state Single, Married, Working, OverWorked

    start -> Single: birth(this)
    Single -> Married: marry(this, ?q) | marry(?q, this) when q != this { partner := q }
    Working -> OverWorked: marry(this, ?q) | marry(?q, this) when q != this { partner := q }
    Single -> Working: hire(this, ?c) { employer := c }
    Married -> OverWorked: hire(this, ?c) { employer := c }
  }

  lifecycle Company {
    state Hiring

    start -> Hiring: establish(this)
    Hiring -> Hiring: hire(?p, this) when p@Single
    Hiring -> Hiring: hire(?p, this) when p.partner@Married
    Hiring -> Hiring: hire(?p, this) when p.partner.employer = this
  }

  define wed(p: Person) := p@Married or p@OverWorked
  define no_leak := forall p, q: Person.
    wed(p) and p.partner = q => p@Married or q@Married or p.employer = q.employer
}

theorem born_single: paper |= always forall p: Person. p† => [birth(p)]p@Single
theorem can_be_born: paper |= always forall p: Person. p† => <birth(p)>p@Single
theorem unique: paper |= always forall p, q: Person. [birth(p)][birth(q)]p != q
theorem can_live: paper |= always forall p: Person. <any*>alive(p)

// The paper's Example 1. It holds because there is always somebody yet to be born.
theorem can_marry: paper |= always forall p: Person. alive(p) => <any*>(p@Married or p@OverWorked)
refute must_marry: paper |= always forall p: Person. alive(p) => eventually (p@Married or p@OverWorked)

// Two people are hired by different companies, and then marry.
refute leak: paper |= always no_leak

// The repair: two people who both work may marry only if they are colleagues.
system repaired extends paper {
  lifecycle Person {
    Single -> Married: marry(this, ?q) | marry(?q, this) when q != this { partner := q }
    Working -> OverWorked: marry(this, ?q) | marry(?q, this)
      when q != this and (q@Working => q.employer = employer) { partner := q }
  }
}

theorem sealed: repaired |= always no_leak

// Steps of several events. Two people may be hired at once, and each company sees only the state before.
system busy extends repaired {
  together birth & birth, hire & hire
}

theorem twins_differ: busy |= always forall p, q: Person. [birth(p) & birth(q)](p != q and p@Single and q@Single)
theorem twins_can_be_born: busy |= always forall p, q: Person. p† and q† and p != q => <birth(p) & birth(q)>true
refute hired_at_once: busy |= always no_leak
