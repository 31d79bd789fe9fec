package concrete

import (
	"encoding/json"
	"fmt"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A Fault is something that a body did and must not do.
type Fault struct {
	Kind spec.CheckKind
	Span syntax.Span
	// Annotation says that only what was written to help a proof is false: a loop's invariant or frame, or a measure.
	Annotation bool
	// Unseen says that a write which is not allowed would leave the value as it is.
	Unseen bool

	about []*logic.Expr // the terms whose variables explain it
}

func (f *Fault) Error() string {
	text := faults[f.Kind]
	if f.Annotation {
		text = annotations[f.Kind]
	}
	return fmt.Sprintf("%s: %s", f.Span.Location(), fmt.Sprintf(text, Excerpt(f.Span)))
}

// MarshalJSON gives the kind of the check, and its place.
func (f *Fault) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]string{"check": f.Kind.String(), "at": f.Span.Location()})
}

var faults = map[spec.CheckKind]string{
	spec.InBounds:      "`%s` goes outside an array",
	spec.NonZero:       "`%s` divides by zero",
	spec.MayWrite:      "`%s` writes what is not assignable",
	spec.Precondition:  "`%s` makes a call whose `requires` is false",
	spec.Postcondition: "`%s` is false at the end",
	spec.Asserted:      "`%s` fails",
	spec.OneTransition: "`%s` is enabled together with an earlier transition that does something else",
	spec.NonNull:       "`%s` meets null",
	spec.NoOverflow:    "`%s` overflows",
	spec.RightClass:    "`%s` meets an object of the wrong class",
	spec.Initialiser:   "`%s` may run a static initialiser while an invariant of another class is false",
	spec.NoException:   "`%s` throws what the contract does not allow",
	spec.Decreases:     "`%s` never ends, since it comes back to the same state",
}

var annotations = map[spec.CheckKind]string{
	spec.MayWrite:       "`%s` writes what the loop around it does not list as assignable",
	spec.InvariantFirst: "the loop invariant `%s` is false when the loop is reached",
	spec.InvariantKept:  "the loop invariant `%s` is false after a round",
	spec.Decreases:      "the measure `%s` is negative, or does not fall",
}

func must(holds bool, kind spec.CheckKind, at syntax.Span, about ...*logic.Expr) {
	if !holds {
		bailout.With(&Fault{Kind: kind, Span: at, about: about})
	}
}

// audit checks an annotation. One that has no value is let pass.
func (w *World) audit(condition *logic.Expr, kind spec.CheckKind, at syntax.Span, about ...*logic.Expr) {
	if value, _ := w.reader.Value(w.ctx, condition); value == logic.False {
		bailout.With(&Fault{Kind: kind, Span: at, Annotation: true, about: about})
	}
}
