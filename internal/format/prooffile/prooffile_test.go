package prooffile

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

const source = `
sort Invoice
const price: Real
fact p
action a, pay(i: Invoice, x: Real)
theorem general(α: Action): O(α) => P(α)
theorem false_one: (nu Z. [a]Z) => (mu Z. [a]Z)
refute true_one: p => p
`

// The samples use every form of line. The proof need not be right to be read.
const (
	sampleProof = `claim general
goal "p \u21d2 p" "cl2007" "with.cl"
source "fact p\n"
script 0123abcd
met "auto" "|- \"quoted\""
vacuous "why"
s1 parameter general α
e1 ref s1
e2 true
s2 operator standard offer
e3 apply s2 e1 e2
e4 text Invoice "IN V\"7"
e5 bound 0 Real
s3 action pay
e6 ref s3 e4 e5
e7 contains e6
e8 forall Real e7
e9 recur 0
e10 next e9
e11 nu e10
s4 new witness w Real
e12 ref s4
s5 new parameter β Action sequences
e13 ref s5
s6 semantics cl2007
e14 obliged s6 e13
r1 <1 e11
e15 not !e2
1 modal *e3 e8 |- e11 from 2
2 instance |- from 1 1 with e12 e14 where s1 e13 s4 e12 where
3 lemma |- e2 cites general
4 propagate e2 !e3 *!e8 e11 r1 e11 |- !e11 from 1 2 3 1 2
5 propagate e8 4[1-5] |- from 3 4[2-5] with !e3 e15
`
	sampleModel = `claim true_one
s1 parameter general α
e1 number -3
s2 new action fresh Action Int
e2 ref s2 e1
e3 text Invoice "x"
s3 value price
e4 ref s3
e5 number 3/2
s4 value p
e6 ref s4
e7 true
model where s1 e2 domain e3 constants e4 e5 before e6 e7
state 0 next 0 1
state 1 done e2 e2 other values e6 e7
`
)

func whole(entry string) string { return header + "\n\n" + entry + endLine(entry) + "\n" }

func loadModule(t testing.TB) *spec.Module {
	module, err := elaborate.LoadText("t.cl", source)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func decode(text string, names *Names) (*Entry, *Evidence, error) {
	entries, err := Parse("t.clproof", text)
	if err != nil || len(entries) == 0 {
		return nil, nil, err
	}
	evidence, err := entries[0].Decode(names)
	return entries[0], evidence, err
}

func TestRoundTrip(t *testing.T) {
	names := NewNames(loadModule(t))
	for _, sample := range []string{sampleProof, sampleModel} {
		entry, evidence, err := decode(whole(sample), names)
		if err != nil || entry.Intact() != nil {
			t.Fatal(err)
		}
		if notes, _ := entry.Notes(); !reflect.DeepEqual(notes, evidence.Notes) {
			t.Errorf("the notes alone are %v", notes)
		}
		for position := range evidence.Cites {
			evidence.Proof.Lines[position].Lemma = &sequent.Theorem{}
		}
		again, err := Encode(entry.Name, evidence, names)
		if got := string(Format([]*Entry{again})); err != nil || got != whole(sample) {
			t.Errorf("%v; it is written again as\n%s", err, got)
		}
	}
}

func TestErrorsNameTheirStep(t *testing.T) {
	names := NewNames(loadModule(t))
	for _, c := range []struct{ old, new, want string }{
		{header, "clproof 1", `t.clproof:1:1: the format has version "1"`},
		{header, "hello", "t.clproof:1:1: this is not a file of saved proofs"},
		{"action pay", "action spend", `t.clproof:16:1: a formula of step 1: there is no action named "spend"`},
		{"e14 obliged s6 e13", "e14 obliged s6 e12", "a formula of step 2: operand 1 of obliged cannot be of sort Real"},
		{"e10 next e9", "e10 next e10", "e10 is not defined above"},
		{"2 instance", "2 magic", `step 2: there is no rule named "magic"`},
		{"2 instance", "3 instance", "step 2: the line does not start with the number of this step"},
		{"cites general", "cites nothing", `step 3: there is no theorem named "nothing"`},
		{"from 2", "from 99999999999999999999", "step 1: expected the end of the line"},
		{"4[1-5]", "5[1-5]", "step 5: 5[1-5] is not a part of a step above"},
		{"4[1-5]", "4[1-7]", "step 5: 4[1-7] is not a part of a step above"},
		{"4[2-5]", "4[0-5]", "step 5: 4[0-5] is not a part of a step above"},
		{"4[2-5]", "4[3-2]", "step 5: 4[3-2] is not a part of a step above"},
		{"4[2-5]", "4[2-5", "step 5: expected the end of the line"},
		{"1 2\n5 propagate e8 4[1-5] |- from 3 4[2-5]", strings.Repeat("1 ", 300) + "2\n5 propagate |- from 4[1-257]", "limit of 256 words"},
		{"lemma |- e2", "lemma |- e14", "step 3: it holds something that is not a closed Cμ formula"},
		{"lemma |- e2", "lemma |- !e1", "step 3: operand 1 of not cannot be of sort Action"},
		{"witness w Real", "witness w Action", "a witness cannot be of sort Action"},
	} {
		if _, _, err := decode(strings.Replace(whole(sampleProof), c.old, c.new, 1), names); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestLongListsAreAbridgedAndReadBack(t *testing.T) {
	names := NewNames(loadModule(t))
	random := rand.New(rand.NewPCG(1, 2))
	formulas := sequent.Plain(logic.Ok)
	for i := range 400 {
		formulas = append(formulas, sequent.Formula{Expr: logic.Not(logic.Next(formulas[i].Expr)), Focused: i%7 == 0})
	}
	var proof sequent.Proof
	words := 0
	for range 200 {
		part := func() []sequent.Formula {
			first := random.IntN(len(formulas))
			return formulas[first : first+1+random.IntN(len(formulas)-first)]
		}
		step := sequent.Step{Rule: sequent.Propagate, Sequent: sequent.Sequent{Left: slices.Concat(part(), part()), Right: part()}}
		for i := range 1 + random.IntN(600) {
			step.Premises = append(step.Premises, i+random.IntN(50)/49)
		}
		proof, words = append(proof, step), words+len(step.Left)+len(step.Right)+len(step.Premises)
	}
	packed, err := sequent.Pack(proof)
	if err != nil {
		t.Fatal(err)
	}
	entry, err := Encode("general", &Evidence{Proof: packed}, names)
	if err != nil || len(entry.text) > 2*words {
		t.Fatalf("%v; %d words take %d bytes", err, words, len(entry.text))
	}
	evidence, err := entry.Decode(names)
	if err != nil {
		t.Fatal(err)
	}
	for i, step := range Unpack(evidence.Proof) {
		if want := proof[i]; !slices.Equal(step.Left, want.Left) || !slices.Equal(step.Right, want.Right) || !slices.Equal(step.Premises, want.Premises) {
			t.Fatalf("step %d reads back as another", i+1)
		}
	}
}

// FuzzDecode demands that no text crashes the reader, the kernel or the evaluator, or bears out a false claim.
func FuzzDecode(f *testing.F) {
	module := loadModule(f)
	names := NewNames(module)
	f.Add(whole(sampleProof))
	f.Add(whole(sampleModel))
	f.Add(whole("claim t\ns1 value p\ne1 ref s1\ne2 next e1\ne3 and e1 e2\n1 and-left e3 |- e1\n2 propagate e3 |- e1 from 1\n"))
	f.Add(whole("claim t\ns1 value p\ne1 ref s1\ne2 true\nmodel\nstate 0 values e1 e2 next 0\n"))
	f.Fuzz(func(t *testing.T, text string) {
		_, evidence, _ := decode(text, names)
		var err error
		switch {
		case evidence == nil:
			return
		case evidence.Run != "":
			return
		case evidence.Model != nil:
			_, err = model.Refutes(t.Context(), evidence.Model, module.Claims[2].Formula, nil, nil)
		default:
			_, err = sequent.Kernel{}.CheckPacked(t.Context(), module.Claims[1].Formula, evidence.Proof)
		}
		if err == nil {
			t.Error("a false claim is borne out")
		}
	})
}
