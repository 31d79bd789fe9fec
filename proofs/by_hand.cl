// Proofs by hand. None of them uses `auto`; `clprove tree` prints each as a tree.

action mail, burn, pay, refund
fact paid, shipped

// The near form of Ross's paradox. Unlike +, the bar offers no choice, so a
// duty to mail the letter is a duty to take a step that mails or burns it.
theorem ross_near: O(mail) => O(mail | burn)
proof
  intro duty
  split duty as open, enforced
  split goal
  case offered {
    modal open
    prop
  }
  case enforced {
    modal goal
    prop
  }
qed

// Free choice: a permitted choice permits each branch.
theorem free_choice(α, β: Action): P(α + β) => P(α)
proof
  intro both
  apply permitted_choice_left
  close
qed

// A sequence is permitted exactly if it is not forbidden.
theorem duality(α: Sequence): P(α) <=> !F(α)
proof
  induction α
  case step {
    rewrite permitted_step
    rewrite forbidden_step
    rewrite not_box
    simp
  }
  case sequence {
    rewrite permitted_sequence
    rewrite forbidden_sequence
    rewrite ih
    rewrite not_box
    rewrite not_implies
    simp
  }
qed

// What is permitted is not forbidden. This cites the theorem above.
theorem consistent(α: Sequence): !(P(α) and F(α))
proof
  rewrite duality
  prop
qed

// Goods are never shipped unpaid, if they are not at the start and each step keeps it so.
theorem never_unpaid:
  !shipped, always (paid => next paid), always (!paid => next !shipped) |- always (shipped => paid)
proof
  intro rules
  split rules as others, waits
  split others as start, stays
  invariant shipped => paid
  case initially prop
  case suffices close
  case preserved {
    cases paid
    case yes {
      cut next paid
      case show apply stays then close
      case use modal then prop
    }
    case no {
      cut next !shipped
      case show apply waits then close
      case use modal then prop
    }
  }
qed

// The induction axiom of dynamic logic, for every action.
theorem star_induction(α: Action, A: Formula): A and always (A => [α]A) => [α*]A
proof
  intro premises
  split premises as start, kept
  invariant A
  case preserved apply kept
  all close
qed

// A rule of one's own: under a duty with a reparation, a breach puts the reparation in force.
taclet breach(g: Step, A, B: Formula) "After a breach, the reparation is in force." {
  assumes O(g) else A |-
  find |- [!g]B
  replacewith |- [!g](A => B)
}
proof
  intro premise, duty
  split duty as main, reparation
  modal goal
  prop
qed

theorem refunded: O(pay) else O(refund) => [!pay]P(refund)
proof
  intro contract
  apply breach
  modal
  intro owed
  apply obliged_permitted
  close
qed
