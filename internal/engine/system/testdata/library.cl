sort Book, Reader
action acquire(b: Book), discard(b: Book), join(r: Reader), leave(r: Reader)
action lend(b: Book, r: Reader), bring(b: Book, r: Reader), amnesty

system library {
  lifecycle Book {
    var holder: Reader
    state Shelved, Out
    start -> Shelved: acquire(this)
    Shelved -> Out: lend(this, ?r) { holder := r }
    Out -> Shelved: bring(this, holder)
    Shelved -> end: discard(this)
  }
  lifecycle Reader {
    var loans: set of Book
    var visits: Int = 0
    state Member
    start -> Member: join(this)
    Member -> Member: lend(?b, this) when loans.size < 2 { loans.add(b); visits := visits + 1 }
    Member -> Member: bring(?b, this) { loans.remove(b) }
    Member -> end: leave(this) when forall b: Book. !(b in loans)
    on amnesty { visits := 0 }

    invariant forall b: Book. b in loans <=> b@Out and b.holder = this
  }
}

theorem no_orphans: library |= always forall b: Book. b@Out => alive(b.holder)
theorem at_most_two: library |= always forall r: Reader. r.loans.size <= 2
theorem gone_for_good: library |= always forall b: Book. [discard(b)]always b†
theorem everyone_forgiven: library |= always [amnesty]forall r: Reader. r.visits = 0
theorem may_return: library |= always forall b: Book, r: Reader. b@Out and b.holder = r => P(bring(b, r))
theorem lent_once: library complies always [lend(?b, _)]F(lend(b, _))
refute at_most_one: library |= always forall r: Reader. r.loans.size <= 1
refute always_lendable: library |= always forall b: Book, r: Reader. alive(b) and alive(r) => <lend(b, r)>true
refute prompt_return: library complies always [lend(?b, ?r)]O(bring(b, r))

system lax extends library {
  lifecycle Reader { Member -> end: leave(this) }
}

refute orphans: lax |= always forall b: Book. b@Out => alive(b.holder)
