package logs

import (
	"bytes"
	"fmt"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
)

// ParseRun reads a run as it is typed: steps joined by a dot, each `a & pay(20)`, `{a, b}` or `{}`,
// and waits, such as `30 days` or `2027-03-31`.
func (f Format) ParseRun(module *spec.Module, run string) ([]Move, error) {
	var moves []Move
	v := newVocabulary(module, f)
	for rest, more := []byte(run), len(bytes.TrimSpace([]byte(run))) > 0; more; {
		var step []byte
		step, rest, more = cut(rest, '.', ';')
		v.entry = Entry{}
		var move Move
		var err error
		if wait := waitPattern().FindSubmatch(step); wait != nil {
			move, err = parseWait(string(wait[1]), calendar.Of(module.Calendar))
		} else {
			err = v.typedStep(step)
			move.Step = v.entry.Step
		}
		if err != nil {
			return nil, fmt.Errorf("step %d of the run: %w", len(moves)+1, err)
		}
		moves = append(moves, move)
	}
	return moves, nil
}

func (v *vocabulary) typedStep(step []byte) error {
	for _, brackets := range []string{"{}", "()"} {
		if len(step) >= 2 && step[0] == brackets[0] && step[len(step)-1] == brackets[1] {
			step = bytes.TrimSpace(step[1 : len(step)-1])
			if len(step) == 0 {
				return nil
			}
		}
	}
	for more := true; more; {
		var event []byte
		event, step, more = cut(step, '&', ',')
		name, list, err := v.actions.split(event)
		switch {
		case err != nil:
		case name != nil:
			err = v.addAction(name, event, list)
		case string(event) == "other":
			v.entry.Other++
		case len(event) == 0:
			err = fmt.Errorf("an action is missing; write {} for a step in which nothing happens")
		default:
			err = fmt.Errorf("`%s` is not a declared action; %s", short(event), v.actions.suggest(event))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ParseFacts reads values that are typed as `traffic=120`, `consent("Ann")=true`, or `busy` for `busy=true`.
func (f Format) ParseFacts(module *spec.Module, settings []string) ([]monitor.Fact, error) {
	v := newVocabulary(module, f)
	for _, setting := range settings {
		target, text, given := cut([]byte(setting), '=', '=')
		if !given {
			text = []byte("true")
		}
		value, err := writtenField(bytes.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		if value.form == bare {
			value.form = loose // a shell takes the quotes away
		}
		if name, _, _ := v.values.split(target); name == nil {
			return nil, fmt.Errorf("`%s` is not a declared var or const; %s", short(target), v.values.suggest(target))
		} else if err := v.addFact(target, value); err != nil {
			return nil, err
		}
	}
	return v.entry.Facts, nil
}

func (n *names) suggest(text []byte) string {
	name, _, _ := bytes.Cut(text, []byte("("))
	return advice(n.nearest(string(name)))
}
