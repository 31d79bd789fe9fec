// The rules of the temporal operators. They hold in every semantics.
//
// Each unfolds its operator once. To prove `always` or `unless` for good, use `invariant`.

taclet next_any(A: Formula) "After every step." {
  find next A
  replacewith [any]A
  sets unfold
}

taclet next_left(A: Formula) "Assume what it comes to." {
  find next A |-
  replacewith [any]A |-
  sets split
}

taclet next_right(A: Formula) "Prove what it comes to." {
  find |- next A
  replacewith |- [any]A
  sets split
}

taclet always_now(A: Formula) "Now, and from the next state on." {
  find always A
  replacewith A and next always A
  sets unfold
}

taclet always_left(A: Formula) "Assume both parts." {
  find always A |-
  replacewith A, next always A |-
  sets split
}

taclet always_right(A: Formula) "Prove each part." {
  find |- always A
  case now: replacewith |- A
  case later: replacewith |- next always A
  sets split
}

taclet eventually_now(A: Formula) "Now, or after each step, of which there is one." {
  find eventually A
  replacewith A or next eventually A and <any>true
  sets unfold
}

taclet eventually_left(A: Formula) "Take each case." {
  find eventually A |-
  case now: replacewith A |-
  case later: replacewith next eventually A, <any>true |-
  sets split
}

taclet eventually_right(A: Formula) "Prove it now or later." {
  find |- eventually A
  case later: replacewith |- A, next eventually A
  case alive: replacewith |- A, <any>true
  sets split
}

taclet until_now(A, B: Formula) "B now, or A now and the same after each step, of which there is one." {
  find A until B
  replacewith B or A and next (A until B) and <any>true
  sets unfold
}

taclet until_left(A, B: Formula) "Take each case." {
  find A until B |-
  case now: replacewith B |-
  case later: replacewith A, next (A until B), <any>true |-
  sets split
}

taclet until_right(A, B: Formula) "Prove it now or later." {
  find |- A until B
  case meanwhile: replacewith |- B, A
  case later: replacewith |- B, next (A until B)
  case alive: replacewith |- B, <any>true
  sets split
}

taclet unless_now(A, B: Formula) "B now, or A now and the same after each step." {
  find A unless B
  replacewith B or A and next (A unless B)
  sets unfold
}

taclet unless_left(A, B: Formula) "Take each case." {
  find A unless B |-
  case now: replacewith B |-
  case later: replacewith A, next (A unless B) |-
  sets split
}

taclet unless_right(A, B: Formula) "Prove it now or later." {
  find |- A unless B
  case meanwhile: replacewith |- B, A
  case later: replacewith |- B, next (A unless B)
  sets split
}

// Laws.

taclet next_true "Nothing is asked of the next state." {
  find next true
  replacewith true
  sets simp
}

taclet always_true "Nothing is asked of any state." {
  find always true
  replacewith true
  sets simp
}

taclet always_always(A: Formula) "Once is enough." {
  find always always A
  replacewith always A
  sets simp
}

taclet eventually_eventually(A: Formula) "Once is enough." {
  find eventually eventually A
  replacewith eventually A
  sets simp
}

taclet always_star(A: Formula) "After any number of steps." {
  find always A
  replacewith [any*]A
}

taclet always_and(A, B: Formula) "Always distributes over a conjunction." {
  find always (A and B)
  replacewith always A and always B
}

taclet always_box(α: Action, A: Formula) "What holds always holds after every action." {
  assumes always A |-
  find |- [α]A
  close
}

taclet until_unless(A, B: Formula) "The strong form gives the weak one." {
  find |- A unless B
  replacewith |- A until B
}

taclet until_eventually(A, B: Formula) "What is awaited comes." {
  find A until B |-
  replacewith eventually B |-
}
