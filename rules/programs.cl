// Symbolic execution. `{u} [S]A` says that, after the update u, the statements S
// fail no assertion and end where A holds. `step` tries the rules of its set in this order.

taclet if_split(u, S, T, R: Statement, A, B: Formula) "Take each branch, with its condition." {
  find |- {u} [if B {S} else {T}; R]A
  case yes: replacewith {u} B |- {u} [S; R]A
  case no: replacewith {u} !B |- {u} [T; R]A
  sets step
}

taclet assignment(u, R: Statement, v: Update, A: Formula) "Move assignments into the update." {
  find |- {u} [v; R]A
  replacewith |- {u; v} [R]A
  sets step
}

taclet assertion(u, R: Statement, A, B: Formula) "Go on, and show what is asserted." {
  find |- {u} [assert B; R]A
  case rest: replacewith |- {u} [R]A
  case assert: replacewith |- {u} B
  sets step
}

taclet assumption(u, R: Statement, A, B: Formula) "Go on with what is assumed, such as a contract." {
  find |- {u} [assume B; R]A
  replacewith {u} B |- {u} [R]A
  sets step
}

taclet loop_invariant(u, S, R: Statement, v: Update, A, B, I, D: Formula)
  "Show that any round keeps the invariant and makes progress, go on with it, and show it initially." {
  find |- {u} [while B invariant I progress D exit false forget {v} do {S}; R]A
  case kept: replacewith {u; v} I, {u; v} B |- {u; v} [S](I and D)
  case use: replacewith {u; v} I, {u; v} !B |- {u; v} [R]A
  case initially: replacewith |- {u} I
  sets step
}

taclet loop_exit(u, S, R: Statement, v: Update, A, B, I, D, E: Formula)
  "As loop_invariant, but go on after a round that ends in `break` or `return`." {
  find |- {u} [while B invariant I progress D exit E forget {v} do {S}; R]A
  case kept: replacewith {u; v} I, {u; v} B |- {u; v} [S; if !E {assert I and D; assume false}; R]A
  case use: replacewith {u; v} I, {u; v} !B |- {u; v} [R]A
  case initially: replacewith |- {u} I
  sets step
}

taclet merge(u, S, R: Statement, A: Formula) "Take all the paths of a statement at once, and show that none fails." {
  find |- {u} [S; R]A
  case rest: replacewith !{u} [S]false |- {u; S} [R]A
  case safe: replacewith |- {u} [S]true
  sets step
}

taclet finish(u: Statement, A: Formula) "Apply the update to what must hold at the end." {
  find |- {u} []A
  replacewith |- {u} A
  sets step
}

// Updates.

taclet update_sequence(u, v: Statement, A: Formula) {
  find {u} {v} A
  replacewith {u; v} A
  sets update
}

taclet update_not(u: Statement, A: Formula) {
  find {u} !A
  replacewith !{u} A
  sets update
}

taclet update_and(u: Statement, A, B: Formula) {
  find {u} (A and B)
  replacewith {u} A and {u} B
  sets update
}

taclet update_or(u: Statement, A, B: Formula) {
  find {u} (A or B)
  replacewith {u} A or {u} B
  sets update
}

taclet update_implies(u: Statement, A, B: Formula) {
  find {u} (A => B)
  replacewith {u} A => {u} B
  sets update
}

// Laws of statements.

taclet run_and(u, S: Statement, A, B: Formula) {
  find {u} [S](A and B)
  replacewith {u} [S]A and {u} [S]B
}

taclet run_sequence(u, S, R: Statement, A: Formula) {
  find {u} [S; R]A
  replacewith {u} [S][R]A
}

// Maps and sets. A field is a map from objects, and a set of locations is a map from objects to sets.

theorem select_store(m: map Int to Int, k, j, v: Int): m.with(k, v)[j] = (if j = k then v else m[j])

taclet in_union(s, t: map Int to Bool, x: Int) "A member of a union is in one of the sets." {
  find x in s.union(t)
  replacewith x in s or x in t
}

taclet in_intersection(s, t: map Int to Bool, x: Int) "A member of an intersection is in both sets." {
  find x in s.intersect(t)
  replacewith x in s and x in t
}

taclet in_difference(s, t: map Int to Bool, x: Int) "A member of a difference is in the first set only." {
  find x in s.minus(t)
  replacewith x in s and !(x in t)
}

taclet location_in_union(s, t: map Int to map Int to Bool, o, f: Int) "A location of a union is in one of the sets." {
  find f in s.union(t)[o]
  replacewith f in s[o] or f in t[o]
}

taclet locations_subset(s, t: map Int to map Int to Bool) "Each location of a subset is in the other set." {
  find s.subset(t)
  replacewith forall o, f: Int. f in s[o] => f in t[o]
}

taclet locations_disjoint(s, t: map Int to map Int to Bool) "No location is in both of two disjoint sets." {
  find s.disjoint(t)
  replacewith forall o, f: Int. !(f in s[o] and f in t[o])
}
