package elaborate

import (
	"slices"

	"github.com/clprove/clprove/syntax"
)

// extended returns a system with the members of its base. Each of its own
// replaces those of the same name, and its transitions on an event replace all
// that their machine had on that event.
func extended(base, d *syntax.SystemDecl) *syntax.SystemDecl {
	whole := *d
	whole.Signals = replaced(base.Signals, d.Signals, func(s syntax.Ident) string { return s.Text })
	whole.Fair = replaced(base.Fair, d.Fair, func(f syntax.Fairness) string { return f.Event.Text })
	whole.Defines = replaced(base.Defines, d.Defines, func(d *syntax.DefineDecl) string { return d.Name.Text })
	whole.Links = replaced(base.Links, d.Links, func(l *syntax.Link) string { return l.Name.Text })
	whole.Together = slices.Concat(base.Together, d.Together)
	whole.Machines = slices.Clone(base.Machines)
	for _, m := range d.Machines {
		i := slices.IndexFunc(base.Machines, func(old *syntax.Machine) bool { return old.Name.Text == m.Name.Text })
		if i < 0 {
			whole.Machines = append(whole.Machines, m)
			continue
		}
		both := *whole.Machines[i]
		if (m.Keyword == syntax.Automaton) != (both.Keyword == syntax.Automaton) ||
			m.Each.Text != "" && m.Each.Text != both.Each.Text || m.Within.Text != "" && m.Within.Text != both.Within.Text {
			fail(m.Name.Span, "`%s` is of another kind in `%s`; start it as it starts at %s",
				m.Name.Text, base.Name.Text, both.Name.Span.Location())
		}
		both.States = replaced(both.States, m.States, func(s syntax.ControlState) string { return s.Name.Text })
		both.Vars = replaced(both.Vars, m.Vars, func(v *syntax.Variable) string { return v.Name.Text })
		both.Initially = slices.Concat(both.Initially, m.Initially)
		both.Invariants = replaced(both.Invariants, m.Invariants, func(a syntax.Assertion) string { return a.Name.Text })
		both.Measures = slices.Concat(m.Measures, both.Measures)
		both.Triples = replaced(both.Triples, m.Triples, func(t *syntax.Triple) string { return t.Name.Text })
		both.Procedures = replaced(both.Procedures, m.Procedures, func(p *syntax.ProcedureDecl) string { return p.Name.Text })
		both.Transitions = replaced(byEvent(both.Transitions), byEvent(m.Transitions), func(t *syntax.Transition) string { return eventName(t.Event) })
		both.Observable = slices.Concat(slices.DeleteFunc(slices.Clone(both.Observable), func(name syntax.Ident) bool {
			return slices.ContainsFunc(m.Vars, func(v *syntax.Variable) bool { return v.Name.Text == name.Text })
		}), m.Observable)
		both.Promotions = replaced(both.Promotions, m.Promotions, func(p *syntax.Promotion) string { return p.Name.Text })
		both.Protocols = replaced(both.Protocols, m.Protocols, func(p *syntax.Machine) string { return p.Name.Text })
		whole.Machines[i] = &both
	}
	return &whole
}

// replaced puts the new members where the first old one of their name stood, or else last.
func replaced[T any](old, fresh []T, name func(T) string) (all []T) {
	fresh, taken := slices.Clone(fresh), map[string]bool{}
	for _, member := range old {
		fresh = slices.DeleteFunc(fresh, func(other T) bool {
			same := name(other) == name(member) && name(member) != ""
			if same {
				all, taken[name(member)] = append(all, other), true
			}
			return same
		})
		if !taken[name(member)] {
			all = append(all, member)
		}
	}
	return append(all, fresh...)
}
