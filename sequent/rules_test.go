package sequent_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/clprove/clprove/sequent"
)

// A trial is proofs whose every step follows, and near misses whose step by the
// rule is the first that does not.
type trial struct{ accepted, rejected []string }

var trials = map[sequent.Rule]trial{
	sequent.Truth: {
		[]string{"truth: ⊢ true", "truth: false ⊢", "truth: p ⊢ q ;; true"},
		[]string{"truth: true ⊢", "truth: ⊢ false", "truth: ⊢", "truth: ⊢ p"},
	},
	sequent.AndLeft: {
		[]string{"and-left: p and q ⊢ p", "and-left: p and q ⊢ q", "and-left: p ⊢ p or q", "and-left: #p and q ⊢ #q", "and-left: #p and q ⊢ q"},
		[]string{"and-left: p and q ⊢ r", "and-left: p or q ⊢ p", "and-left: p ⊢ p and q", "and-left: p and q ⊢ #q",
			"and-left: p and q ;; p ⊢", "and-left: ⊢ #p and q ;; p", "and-left: #p and q ;; #!p ⊢"},
	},
	sequent.AndRight: {
		[]string{"and-right: p ;; q ⊢ p and q", "and-right: p or q ⊢ p ;; q", "and-right: #p or q ⊢ #p ;; q"},
		[]string{"and-right: p ⊢ p and q", "and-right: q ⊢ p and q", "and-right: p or q ⊢ #p ;; #q", "and-right: #p ;; #q ⊢ #p and q"},
	},
	sequent.Propagate: {
		[]string{"propagate: p ⊢ p", "propagate: p ;; !p ⊢", "propagate: #p ⊢ #p",
			"given: p ⊢ q \n given: q ⊢ r \n propagate 1 2: p ⊢ r", "given: p ⊢ q \n propagate 1: p ;; r ⊢ q"},
		[]string{"propagate: p ⊢ q", "propagate: ⊢", "propagate: p ⊢ #p", "propagate: ⊢ #p ;; #!p", "propagate 1: ⊢ p",
			"propagate 2: ⊢ p \n given: ⊢ p", "given: p ⊢ q \n propagate 1: q ⊢ p", "given: p ⊢ q ;; r \n propagate 1: p ⊢ q",
			"given: p ⊢ q \n given: q ⊢ r \n propagate 1: p ⊢ r",
			"propagate: p ⊢ p \n propagate 1: ⊢ q"},
	},
	sequent.UnfoldLeft: {
		[]string{"unfold-left: always p ⊢ p and next always p", "unfold-left: p or <a>(mu Z. p or <a>Z) ⊢ mu Z. p or <a>Z",
			"unfold-left: ⟪1 M⟫always M ⊢ ⟪1 M⟫M and next always M"},
		[]string{"unfold-left: ⟪1 M⟫always M ⊢ ⟪1< M⟫M and next always M", "unfold-left: ⟪1 !G⟫G ⊢ ⟪1< !G⟫I",
			// An inner least fixpoint starts afresh in each round of the outer one.
			"unfold-left: ⟪1< I⟫G ⊢ ⟪1 I⟫I",
			"unfold-left: always p ⊢ p and next always q", "unfold-left: always p ⊢ p and next p", "unfold-left: #always p ⊢ #p and next always p"},
	},
	sequent.UnfoldRight: {
		[]string{"unfold-right: p and next always p ⊢ always p", "unfold-right: #mu Z. [a]Z ⊢ #[a](mu Z. [a]Z)",
			"unfold-right: ⟪1 M, 2 M⟫M ⊢ ⟪2< M⟫<any>M"},
		[]string{"unfold-right: M ⊢ ⟪1 M⟫<any>M", "unfold-right: ⟪1 M⟫M ⊢ ⟪2< M⟫<any>M", "unfold-right: ⟪1 M⟫I ⊢ ⟪1< M⟫<any>G",
			"unfold-right: ⟪1 M⟫M ⊢ #<any>M", "unfold-right: #M ⊢ ⟪1< M⟫<any>M",
			"unfold-right: p and next p ⊢ always p", "unfold-right: mu Z. [a]Z ⊢ #[a](mu Z. [a]Z)", "unfold-right: #nu Z. [a]Z ⊢ #[a](nu Z. [a]Z)"},
	},
	sequent.Invariant: {
		[]string{"given: p ⊢ q and [a]p \n invariant 1: p ;; r ⊢ [a*]q @ p ;; [a*]q"},
		[]string{"given: p ;; r ⊢ q and [a]p \n invariant 1: p ;; r ⊢ [a*]q @ p ;; [a*]q",
			"given: p ⊢ q and [a]p \n invariant 1: r ⊢ [a*]q @ p ;; [a*]q",
			"given: p ⊢ q and [a]p \n invariant 1: p ⊢ [b*]q @ p ;; [a*]q",
			"given: p ⊢ q \n invariant 1: p ⊢ [a*]q @ p ;; [a*]q",
			"given: p ⊢ [a]p \n invariant 1: p ⊢ mu Z. [a]Z @ p ;; mu Z. [a]Z",
			"given: p ⊢ [a]p \n invariant 1: p ⊢ nu Z. [a]Z @ 3 ;; nu Z. [a]Z",
			"invariant: p ⊢ [a*]q @ p ;; [a*]q"},
	},
	sequent.Reduce: {
		[]string{"reduce: ⊢ [S; T]B <=> {} [S][T]B @ [S; T]B", "reduce: ⊢ {S} [V]B <=> {S} {V} B @ {S} [V]B",
			"reduce: ⊢ {S} !B <=> !{S} B @ {S} !B", "reduce: ⊢ {S; T} B <=> {S} {T} B @ {S; T} B",
			"reduce: ⊢ [S]B <=> {} ([S]true and !(![S]!true and !{S} B)) @ [S]B"},
		[]string{"reduce: ⊢ [S; T]B <=> {} [T][S]B @ [S; T]B", "reduce: ⊢ {V} [S]B <=> {V} {S} B @ {V} [S]B",
			"reduce: ⊢ [S]!B <=> ![S]B @ [S]!B", "reduce: ⊢ {S} B <=> B @ {S} B", "reduce: ⊢ {S; T} B <=> {T} {S} B @ {S; T} B",
			"reduce: {S} !B <=> !{S} B ⊢ @ {S} !B", "reduce: ⊢ {S} !B <=> !{S} B", "reduce: ⊢ p <=> p @ p", "reduce: ⊢ p @ 3"},
	},
	sequent.Unfounded: {
		[]string{"unfounded: mu Z. Z ⊢ @ mu Z. Z",
			"unfounded: mu Z. p or Z ⊢ p @ mu Z. p or Z ;; p or (mu Z. p or Z)",
			"unfounded: #mu Z. p or Z ⊢ #p @ mu Z. p or Z ;; p or (mu Z. p or Z)",
			"unfounded: mu Z. p and Z ⊢ @ mu Z. p and Z ;; p and (mu Z. p and Z)"},
		[]string{"unfounded: nu Z. Z ⊢ @ nu Z. Z", "unfounded: p ⊢ @ mu Z. Z", "unfounded: p ⊢ @ p",
			"unfounded: mu Z. p or Z ⊢ @ mu Z. p or Z ;; p or (mu Z. p or Z)",
			"unfounded: mu Z. p or Z ⊢ #p @ mu Z. p or Z ;; p or (mu Z. p or Z)",
			"unfounded: mu Z. [a]Z ⊢ @ mu Z. [a]Z ;; [a](mu Z. [a]Z)",
			"unfounded: p and q ⊢ p @ p and q", "unfounded: p ⊢ @ p ;; 3"},
	},
	sequent.Unfocus: {
		[]string{"unfocus: #p ⊢ p", "unfocus: #!p ;; p ⊢"},
		[]string{"unfocus: p ⊢ #p", "unfocus: #p ⊢ q", "unfocus: ⊢ #p ;; !p"},
	},
	sequent.Erase: {
		[]string{"and-left: #p and q ⊢ #p \n erase 1: p and q ⊢ p", endless + "erase 4: mu Z. <a>Z ⊢"},
		[]string{"and-left: #p and q ⊢ #p \n erase 1: p and q ⊢ q", "and-left: #p and q ⊢ #p \n erase 1: p and q ⊢ #p",
			"and-left: #p and q ⊢ #p \n erase 1: p ⊢ p and q",
			"rerank 3: ⟪1< M⟫M ⊢ @ from 1< \n erase 1: M ⊢ \n propagate: ⟪1 M⟫M ⊢",
			// Erased inside the block, the hypothesis would be taken to hold at every rank.
			`modal 6: #<any>(mu Z. p or <any>Z) ⊢
			 erase 1: <any>(mu Z. p or <any>Z) ⊢
			 truth: ⊢ true
			 truth: ⊢ true
			 truth: ⊢ true
			 propagate: #mu Z. p or <any>Z ⊢`},
	},
	sequent.Rerank: {
		[]string{ranked + "rerank 4: M ⊢ @ from 0", ranked + "rerank 4: ⟪2< M, 1 I⟫M ;; p ⊢ @ from 2",
			// A level may change where only an earlier one is owed.
			`rerank 5: ⟪1< M⟫M ⊢ @ from 1<
			 rerank 1: ⟪1< M, 2 M⟫M ⊢ @ from 1 0
			 modal 1: ⟪1< M⟫<any>M ⊢
			 unfold-right: ⟪1 M⟫M ⊢ ⟪1< M⟫<any>M
			 propagate 4 3: ⟪1 M⟫M ⊢`},
		[]string{"rerank 1: ⟪1 M⟫M ⊢ @ from 1", "rerank 1: ⟪1 M⟫M ⊢ @ from 1<", "rerank 1: ⟪1< M⟫M ⊢ @ from 1<", "rerank 1: M ⊢ @ from 1<",
			"rerank 1: ⟪1 M⟫M ⊢ @ from 0", "rerank 1: ⟪1 M⟫M ⊢", "rerank: M ⊢",
			ranked + "rerank 4: I ⊢ @ from 0", ranked + "rerank 4: ⟪1 I⟫M ⊢ @ from 1", ranked + "rerank 4: ⟪2 M⟫M ⊢ @ from 1",
			ranked + "rerank 1: ⟪1 M⟫M ⊢ @ from 1", ranked + "rerank 4: ⊢ ⟪1 M⟫M @ from 0",
			"unfold-right: ⟪1 M⟫M ⊢ ⟪1< M⟫<any>M \n rerank 1: ⟪1 M⟫M ;; true ⊢ @ from 1",
			// An earlier level goes up while a later one goes down.
			"rerank 2: ⟪2< M⟫M ⊢ @ from 0 2< \n propagate: ⟪1 M, 2 M⟫M ⊢",
			"rerank 2: ⟪1 M, 2< M⟫M ⊢ @ from 2< 1 \n propagate: ⟪1 M, 2 M⟫M ⊢",
			// G has models. This cycle would refute it, were the rank of I renewed on the way round.
			`rerank 6: ⟪1< I⟫I ⊢ @ from 1<
			 rerank 1: I ⊢ @ from 0
			 unfold-left: G ⊢ I
			 propagate 3 2: G ⊢
			 modal 4: <any>G ⊢
			 propagate: ⟪1 I⟫I ⊢`,
			"rerank 3: ⟪1 M, 2< M⟫M ⊢ @ from 1 2< \n rerank 1: ⟪1< M⟫M ⊢ @ from 1< 0 \n propagate: ⟪1 M, 2 M⟫M ⊢"},
	},
	sequent.Modal: {
		[]string{"given: p ;; q ⊢ \n modal 1: next p ;; <any>q ⊢", "given: p ⊢ q \n modal 1: next p ⊢ next q",
			"given: p ⊢ q \n modal 1: [ω]p ⊢ [ω]q", "given: p ⊢ \n modal 1: #<any>p ⊢", endless,
			"modal 3: #<ω>(mu Z. <ω>Z) ⊢ \n unfold-right: #mu Z. <ω>Z ⊢ #<ω>(mu Z. <ω>Z) \n propagate 1 2: #mu Z. <ω>Z ⊢"},
		[]string{"given: p ;; q ⊢ \n modal 1: next p ;; next q ⊢", "given: p ;; q ⊢ \n modal 1: <any>p ;; <any>q ⊢",
			"given: p ;; q ⊢ \n modal 1: p ;; <any>q ⊢", "given: p ;; q ⊢ \n modal 1: <any>q ⊢",
			"given: p ⊢ q \n modal 1: [ω]p ⊢ [ω1]q", "given: p ⊢ q \n modal 1: next p ⊢ [ω]q", "given: p ⊢ q \n modal 1: [ω]p ⊢ next q",
			"given: p ⊢ q \n modal 1: permit(α, p) ⊢ permit(α, q)",
			"and-left: #p and q ⊢ #p \n modal 1: #next (p and q) ⊢ #next p",
			"modal 1: <any>p ⊢", "modal 2: ⟪1 M⟫<any>M ⊢ \n propagate: ⟪1 M⟫M ⊢",
			"unfocus: ⟪1< M⟫p ⊢ p \n modal 1: ⟪1 M⟫next p ⊢ next p", "modal: <any>p ⊢",
			// nu Z. [a]Z does not give mu Z. [a]Z: without focus, and with focus that the conclusion lacks.
			"modal 2: next (nu Z. next Z) ⊢ next (mu Z. next Z) \n propagate: nu Z. next Z ⊢ mu Z. next Z",
			"modal 2: [a](nu Z. [a]Z) ⊢ [a](mu Z. [a]Z) \n propagate: done(a) => nu Z. [a]Z ⊢ done(a) => mu Z. [a]Z",
			"modal 2: <any>(nu Z. <any>Z) ⊢ \n propagate: #nu Z. <any>Z ⊢"},
	},
	sequent.Reach: {
		[]string{"given: p ⊢ next p \n reach 1: p ⊢ [ω]p", "given: p ⊢ next p \n reach 1: p ;; q ⊢ [!α]p"},
		[]string{"given: p ⊢ [a]p \n reach 1: p ⊢ [ω]p", "given: p ;; q ⊢ next p \n reach 1: p ;; q ⊢ [ω]p",
			"given: p ⊢ next p \n reach 1: ⊢ [ω]p", "given: p ⊢ next p \n reach 1: p ⊢ <ω>p", "given: p ⊢ next p \n reach 1: p ⊢ permit(α, p)"},
	},
	sequent.Carry: {
		[]string{"carry: k > 0 ⊢ next (k > 0)", "carry: v > k ⊢ [any where (!(old(v) > k))]false", "carry: w = 1 ⊢ next (w = 1)"},
		[]string{"carry: p ⊢ next p", "carry: v > 0 ⊢ next (v > 0)", "carry: t > 0 ⊢ next (t > 0)", "carry: C ⊢ next C",
			"carry: ok ⊢ next ok", "carry: k > 0 ⊢ <any>(k > 0)", "carry: next (k > 0) ⊢ k > 0"},
	},
	sequent.Actions: {
		[]string{"actions: done(a & a) ⊢ done(a)", "actions: done({a, b}) ⊢ done(a)", "actions: done({a}) ;; done(b) ⊢",
			"actions: done({a}) ;; done(a & a) ⊢", "actions: done({}) ;; done({a}) ⊢", "actions: done(g & h) ⊢ done(g)"},
		[]string{"actions: done(a) ⊢ done(a & a)", "actions: done(a) ⊢ done({a})", "actions: done(a) ;; done(b) ⊢",
			"actions: done({a, b}) ;; done(a) ⊢", "actions: done({pay(v)}) ;; done(pay(k)) ⊢", "actions: done(pay(v)) ⊢ done(pay(k))",
			"actions: done({a}) ;; done(g) ⊢", "actions: done({g}) ;; done(a) ⊢", "actions: done({g}) ⊢ done(g)", "actions: done(a) ⊢"},
	},
	sequent.ForallLeft: {
		[]string{"forall-left: forall x: Int. next (v = x) ⊢ next (v = k + 1) @ forall x: Int. next (v = x) ;; k + 1",
			"forall-left: forall x: Real. x > 0 ⊢ w > 0 @ forall x: Real. x > 0 ;; w"},
		[]string{"forall-left: forall x: Int. next (v = x) ⊢ next (v = v) @ forall x: Int. next (v = x) ;; v",
			"forall-left: forall x: Int. next (v = x) ⊢ next (v = t) @ forall x: Int. next (v = x) ;; t",
			"forall-left: forall x: Int. x > 0 ⊢ real > 0 @ forall x: Int. x > 0 ;; real",
			"forall-left: forall x: Int. x > 0 ⊢ 2 > 0 @ forall x: Int. x > 0 ;; 1",
			"forall-left: exists x: Int. x > 0 ⊢ 1 > 0 @ exists x: Int. x > 0 ;; 1",
			"forall-left: ⊢ 1 > 0 @ forall x: Int. x > 0 ;; 1", "forall-left: forall x: Int. x > 0 ⊢ 1 > 0 @ forall x: Int. x > 0 ;; a"},
	},
	sequent.ForallRight: {
		[]string{"given: p ⊢ w > v \n forall-right 1: p ⊢ forall x: Int. x > v @ forall x: Int. x > v ;; w"},
		[]string{"given: w > 0 ⊢ w > v \n forall-right 1: w > 0 ⊢ forall x: Int. x > v @ forall x: Int. x > v ;; w",
			"given: ⊢ w = w \n forall-right 1: ⊢ forall x: Int. x = w @ forall x: Int. x = w ;; w",
			"given: ⊢ k > 0 \n forall-right 1: ⊢ forall x: Int. x > 0 @ forall x: Int. x > 0 ;; k",
			"given: ⊢ w > 0 \n forall-right 1: ⊢ forall x: Real. x > 0 @ forall x: Real. x > 0 ;; w",
			"given: p ⊢ w > 0 \n forall-right 1: ⊢ forall x: Int. x > 0 @ forall x: Int. x > 0 ;; w",
			"given: [(w > 0)? . ω]p ⊢ w > v \n forall-right 1: [(w > 0)? . ω]p ⊢ forall x: Int. x > v @ forall x: Int. x > v ;; w"},
	},
	sequent.Descent: {
		[]string{"given: p ;; forall x: Int. 0 <= w and x < w => x > v ⊢ w > v \n descent 1: p ⊢ forall x: Int. x > v @ forall x: Int. x > v ;; w",
			"given: ⊢ next (w > v) \n descent 1: ⊢ forall x: Int. next (x > v) @ forall x: Int. next (x > v) ;; w"},
		[]string{"given: forall x: Int. x < w => x > v ⊢ w > v \n descent 1: ⊢ forall x: Int. x > v @ forall x: Int. x > v ;; w",
			"given: forall x: Int. 0 <= w and x <= w => x > v ⊢ w > v \n descent 1: ⊢ forall x: Int. x > v @ forall x: Int. x > v ;; w",
			"given: forall x: Int. 0 <= w and w < x => x > v ⊢ w > v \n descent 1: ⊢ forall x: Int. x > v @ forall x: Int. x > v ;; w",
			"given: 0 <= w ⊢ w > v \n descent 1: ⊢ forall x: Int. x > v @ forall x: Int. x > v ;; w",
			// The hypothesis is about this state alone.
			"given: always forall x: Int. 0 <= w and x < w => x > v ⊢ w > v \n descent 1: ⊢ forall x: Int. x > v @ forall x: Int. x > v ;; w",
			"given: forall x: Real. 0 <= real and x < real => x <= 0 ⊢ real <= 0 \n descent 1: ⊢ forall x: Real. x <= 0 @ forall x: Real. x <= 0 ;; real",
			"given: ⊢ w > 0 \n descent 1: ⊢ forall x: Real. x > 0 @ forall x: Real. x > 0 ;; w",
			"given: w > 0 ⊢ w > v \n descent 1: w > 0 ⊢ forall x: Int. x > v @ forall x: Int. x > v ;; w",
			"given: ⊢ w = w \n descent 1: ⊢ forall x: Int. x = w @ forall x: Int. x = w ;; w",
			"given: ⊢ k > 0 \n descent 1: ⊢ forall x: Int. x > 0 @ forall x: Int. x > 0 ;; k",
			"given: ⊢ w > 0 \n descent 1: forall x: Int. x > 0 ⊢ @ forall x: Int. x > 0 ;; w",
			"descent: ⊢ forall x: Int. x > 0 @ forall x: Int. x > 0 ;; w"},
	},
	sequent.Barcan: {
		[]string{"barcan: forall x: Int. [pay(x)]p ⊢ next (forall x: Int. done(pay(x)) => p)"},
		[]string{"barcan: forall x: Int. <any>(v = x) ⊢ <any>(forall x: Int. v = x)", "barcan: next (exists x: Int. v = x) ⊢ exists x: Int. next (v = x)",
			"barcan: forall x: Int. next (v > x) ⊢ next (forall x: Real. v > x)", "barcan: forall x: Int. next (v > x) ⊢ forall x: Real. v > x"},
	},
	sequent.Law: {
		[]string{"law: ⊢ k > 0", "law: ⊢ !done(a) or !done(c)"},
		[]string{"law: k > 0 ⊢", "law: ⊢ k > 1", "law: ⊢ !done(a) or !done(b)", "law: ⊢ #k > 0"},
	},
	sequent.Instance: {
		[]string{"given: ⊢ [ω]C \n instance 1: ⊢ [a*](p or next q) @ ω := a* ;; C := p or next q",
			"given: O(α) ⊢ P(α) \n instance 1: O(a + p? . b) ⊢ P(a + p? . b) @ α := a + p? . b",
			"given: ⊢ B => C \n instance 1: ⊢ C => B @ B := C ;; C := B", "given: ⊢ w > t \n instance 1: ⊢ k > v @ w := k ;; t := v"},
		[]string{"given: ⊢ P(s) \n instance 1: ⊢ P(a + b) @ s := a + b", "given: ⊢ P(s) \n instance 1: ⊢ P(α) @ s := α",
			"given: ⊢ [g]p \n instance 1: ⊢ [a . b]p @ g := a . b", "given: ⊢ [α]p \n instance 1: ⊢ q => p @ α := q?",
			"given: ⊢ [φ]p \n instance 1: ⊢ [a*]p @ φ := a*", "given: ⊢ p \n instance 1: ⊢ q @ p := q",
			"given: ⊢ k > 0 \n instance 1: ⊢ 0 > 0 @ k := 0", "given: ⊢ next (v = w) \n instance 1: ⊢ next (v = v) @ w := v",
			"given: ⊢ t > 0 \n instance 1: ⊢ real > 0 @ t := real", "given: C ⊢ B \n instance 1: p ⊢ B @ B := p",
			"unfocus: #C ⊢ C \n instance 1: #p ⊢ p @ C := p", "given: ⊢ C \n instance 1: ⊢ p"},
	},
	sequent.Multiply: {
		[]string{"given: ⊢ [g & h][α & β]C \n multiply 1: ⊢ [(g . α) & (h . β)]C @ [(g . α) & (h . β)]C",
			"given: ⊢ F((g & h) . (α & β)) \n multiply 1: ⊢ F((g . α) & (h . β)) @ F((g . α) & (h . β))"},
		[]string{"given: ⊢ [g][α & β]C \n multiply 1: ⊢ [(g . α) & (h . β)]C @ [(g . α) & (h . β)]C",
			// A permission tells a late choice from an early one.
			"given: ⊢ P((g & h) . (α & β)) \n multiply 1: ⊢ P((g . α) & (h . β)) @ P((g . α) & (h . β))",
			"given: ⊢ [α]C \n multiply 1: ⊢ [α & α]C @ [α & α]C", "given: ⊢ p \n multiply 1: ⊢ q @ p", "multiply: ⊢ p @ p"},
	},
	sequent.Determinise: {
		[]string{"given: ⊢ \n determinise 1 1 1 1: ⊢ [!(φ . a)][φ]p @ [!(φ . a)][φ]p ;; φ ;; g ;; B ;; φ1 ;; φ2"},
		[]string{"given: ⊢ \n determinise 1 1 1: ⊢ [!φ]p @ [!φ]p ;; φ ;; g ;; B ;; φ1 ;; φ2",
			"given: ⊢ \n determinise 1 1 1 1: ⊢ P(φ . a) @ P(φ . a) ;; φ ;; g ;; B ;; φ1 ;; φ2",
			"given: ⊢ \n determinise 1 1 1 1: ⊢ [φ & a]p @ [φ & a]p ;; φ ;; g ;; B ;; φ1 ;; φ2",
			"given: ⊢ \n determinise 1 1 1 1: ⊢ [!!φ]p @ [!!φ]p ;; φ ;; g ;; B ;; φ1 ;; φ2",
			"given: ⊢ \n determinise 1 1 1 1: ⊢ [!α]p @ [!α]p ;; α ;; g ;; B ;; β ;; γ"},
	},
	sequent.Induction: {
		[]string{sequenceCases + "induction 1 2: ⊢ [s]C @ [s]C ;; s ;; g ;; B ;; s1 ;; s2 @ s := s1",
			"given: ⊢ [g]C \n given: always [s1]p ⊢ [g . s1]C \n induction 1 2: ⊢ [s]C @ [s]C ;; s ;; g ;; B ;; s1 ;; s2 @ s := s1 ;; C := p",
			normCases + "induction 1 2 3 4: ⊢ P(α) @ P(α) ;; α ;; g ;; B ;; β ;; γ @ α := β @ α := γ",
			pairCases("[(g . s1) & u1]C") + " @ s := g . s1 ;; u := u1", pairCases("[s1 & (h . u1 . u1)]C") + " @ s := s1 ;; u := h . u1 . u1",
			starFreeCases + "induction 1 2 3 4 5: ⊢ [φ]p @ [φ]p ;; φ ;; g ;; B ;; φ1 ;; φ2"},
		[]string{normCases + "induction 1 2: ⊢ P(α) @ P(α) ;; α ;; g ;; B ;; β ;; γ @ α := β",
			normCases + "induction 1 2 3 3: ⊢ P(α) @ P(α) ;; α ;; g ;; B ;; β ;; γ @ α := β @ α := γ",
			normCases + "induction 1 2 3 4: ⊢ F(α) @ P(α) ;; α ;; g ;; B ;; β ;; γ @ α := β @ α := γ",
			starFreeCases + "induction 1 2 3 4: ⊢ [φ]p @ [φ]p ;; φ ;; g ;; B ;; φ1 ;; φ2",
			// The hypothesis is not smaller.
			"given: ⊢ [g]C \n given: always [g . s1]C ⊢ [g . s1]C \n induction 1 2: ⊢ [s]C @ [s]C ;; s ;; g ;; B ;; s1 ;; s2 @ s := g . s1",
			"given: ⊢ [g]C \n given: always [s2]C ⊢ [g . s1]C \n induction 1 2: ⊢ [s]C @ [s]C ;; s ;; g ;; B ;; s1 ;; s2 @ s := s2",
			"given: always [s1]C ⊢ [g]C \n given: ⊢ [g . s1]C \n induction 1 2: ⊢ [s]C @ [s]C ;; s ;; g ;; B ;; s1 ;; s2 @ s := s1",
			pairCases("[(g . s1 . s1) & u1]C") + " @ s := g . s1 . s1 ;; u := u1", pairCases("[(g . s1) & (h . u1)]C") + " @ s := g . s1 ;; u := h . u1",
			// The new parameters are too special.
			"given: ⊢ \n induction 1 1 1 1: ⊢ [s & u]C @ [s & u]C ;; s ;; g ;; B ;; s1 ;; s2 ;; u ;; g ;; D ;; u1 ;; u2",
			"given: ⊢ [a]C \n given: ⊢ [a . s1]C \n induction 1 2: ⊢ [s]C @ [s]C ;; s ;; a ;; B ;; s1 ;; s2",
			"given: ⊢ [g]C \n given: ⊢ [g . h]C \n induction 1 2: ⊢ [s]C @ [s]C ;; s ;; g ;; B ;; h ;; s2",
			"given: ⊢ [g][g]C \n given: ⊢ [g . s1][g]C \n induction 1 2: ⊢ [s][g]C @ [s][g]C ;; s ;; g ;; B ;; s1 ;; s2",
			"given: ⊢ P(g) \n given: ⊢ P(g . β) \n given: ⊢ P(β + β) \n given: ⊢ P(B? . β) \n induction 1 2 3 4: ⊢ P(α) @ P(α) ;; α ;; g ;; B ;; β ;; β",
			// Nothing covers *.
			"given: ⊢ \n induction 1 1 1 1 1: ⊢ [ω]p @ [ω]p ;; ω ;; g ;; B ;; ω1 ;; ω2", "induction: ⊢ [ω]p @ [ω]p ;; ω ;; g ;; B ;; ω1 ;; ω2",
			"given: ⊢ [g]C \n given: ⊢ [g . s1]C \n induction 1 2: ⊢ [s]C @ [s]C ;; s"},
	},
}

// endless proves that no path is both finite and without an end.
const endless = `modal 5: #<a>(mu Z. <a>Z) ⊢
	unfold-right: #mu Z. <a>Z ⊢ #<a>(mu Z. <a>Z)
	and-left: #done(a) and (mu Z. <a>Z) ⊢ #mu Z. <a>Z
	propagate 2 1: #mu Z. <a>Z ⊢
	propagate 3 4: #done(a) and (mu Z. <a>Z) ⊢
`

// ranked proves the same with a rank for focus.
const ranked = `rerank 4: ⟪1< M⟫M ⊢ @ from 1<
	modal 1: ⟪1< M⟫<any>M ⊢
	unfold-right: ⟪1 M⟫M ⊢ ⟪1< M⟫<any>M
	propagate 3 2: ⟪1 M⟫M ⊢
`

const sequenceCases = "given: ⊢ [g]C \n given: always [s1]C ⊢ [g . s1]C \n"

// pairCases is an induction on two sequences, whose last case has a hypothesis.
func pairCases(hypothesis string) string {
	return `given: ⊢ [g & h]C
		given: ⊢ [g & (h . u1)]C
		given: ⊢ [(g . s1) & h]C
		given: always ` + hypothesis + ` ⊢ [(g . s1) & (h . u1)]C
		induction 1 2 3 4: ⊢ [s & u]C @ [s & u]C ;; s ;; g ;; B ;; s1 ;; s2 ;; u ;; h ;; D ;; u1 ;; u2`
}

const normCases = `given: ⊢ P(g)
	given: always P(β) ⊢ P(g . β)
	given: always P(β) ;; always P(γ) ⊢ P(β + γ)
	given: always P(β) ⊢ P(B? . β)
`

const starFreeCases = "given: ⊢ [g]p \n given: ⊢ [g . φ1]p \n given: ⊢ [φ1 + φ2]p \n given: ⊢ [B? . φ1]p \n given: ⊢ [B?]p \n"

func TestRules(t *testing.T) {
	for rule, trial := range trials {
		t.Run(rule.String(), func(t *testing.T) {
			n := newNotation(t)
			if len(trial.accepted) == 0 || len(trial.rejected) < len(trial.accepted) {
				t.Error("a rule needs accepted steps, and as many near misses")
			}
			for _, text := range trial.accepted {
				if _, err := n.steps(n.proof(text)); err != nil {
					t.Errorf("%s\n%v", text, err)
				}
			}
			for _, text := range trial.rejected {
				_, err := n.steps(n.proof(text))
				var failed *sequent.StepError
				if !errors.As(err, &failed) || failed.Rule != rule || !strings.Contains(err.Error(), rule.String()) {
					t.Errorf("%s\nwant a refusal of %s, got %v", text, rule, err)
				}
			}
		})
	}
}
