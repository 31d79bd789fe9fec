package render

import (
	"encoding/json"
	"strconv"

	"github.com/clprove/clprove/internal/engine/evidence"
	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/logic"
)

// A Model is the JSON form of a countermodel or of evidence.
type Model struct {
	Initial   int                   `json:"initial"`
	Constants map[string]ModelValue `json:"constants"`
	Before    map[string]ModelValue `json:"before,omitempty"` // what old(…) reads in the initial state
	Sorts     map[string][]string   `json:"sorts,omitempty"`  // values that the sorts have besides those named elsewhere
	States    []ModelState          `json:"states"`
	Run       []int                 `json:"run,omitempty"`  // of evidence: the states that it first passes, after the initial one
	Loop      int                   `json:"loop,omitempty"` // how many at the end of Run repeat for ever
}

// A ModelState is a state with the step into it.
type ModelState struct {
	ID    int                   `json:"id"`
	Name  string                `json:"name"`
	Done  []string              `json:"done"`
	Facts map[string]ModelValue `json:"facts"`
	Next  []int                 `json:"next"`
	Holds []string              `json:"holds,omitempty"`
	Fails []string              `json:"fails,omitempty"`
}

// A ModelValue is a Boolean in JSON, or else a string: an exact number such as "3/2", a member or a text.
type ModelValue struct{ value *logic.Expr }

// MarshalJSON writes the value.
func (v ModelValue) MarshalJSON() ([]byte, error) {
	switch v.value.Op() {
	case logic.OpTrue, logic.OpFalse:
		return strconv.AppendBool(nil, v.value == logic.True), nil
	case logic.OpNumber, logic.OpText:
		return json.Marshal(v.value.Head().Text)
	}
	return json.Marshal(v.value.Symbol().Name)
}

// modelJSON returns the JSON form of a story, or nil for none.
func modelJSON(story *evidence.Story) *Model {
	if story == nil {
		return nil
	}
	t := newTeller(Style{}, story)
	structure, into := story.Structure()
	m := &Model{
		Constants: t.jsonValues(structure.Constants), Before: t.jsonValues(t.before()), Loop: story.Loop,
		Sorts: map[string][]string{},
	}
	for _, v := range structure.Domain {
		if v.Op() == logic.OpText {
			m.Sorts[v.Sort().Name] = append(m.Sorts[v.Sort().Name], v.Head().Text)
		}
	}
	reached := make([]int, len(story.Graph.Transitions))
	m.States = make([]ModelState, len(structure.States))
	for id, state := range structure.States {
		s := ModelState{
			ID: id, Name: t.Graph.Name(t.target(into[id][0])), Done: []string{},
			Facts: t.jsonValues(state.Values), Next: append([]int{}, state.Next...),
		}
		for _, action := range state.Done {
			s.Done = append(s.Done, t.bare(action))
		}
		if state.Other {
			s.Done = append(s.Done, otherAction)
		}
		delete(s.Facts, "ok")
		if story.ReadsOk {
			s.Facts["ok"] = ModelValue{logic.True}
			if state.Step().Violation {
				s.Facts["ok"] = ModelValue{logic.False}
			}
		}
		for _, finding := range t.findings(into[id]) {
			if finding.Holds {
				s.Holds = append(s.Holds, t.subject(finding))
			} else {
				s.Fails = append(s.Fails, t.subject(finding))
			}
		}
		for _, transition := range into[id] {
			if transition != evidence.Start {
				reached[transition] = id
			}
		}
		m.States[id] = s
	}
	for _, transition := range story.Run {
		m.Run = append(m.Run, reached[transition])
	}
	return m
}

func (t *teller) jsonValues(values model.Valuation) map[string]ModelValue {
	object := make(map[string]ModelValue, len(values))
	for _, a := range values {
		object[t.bare(a.Target)] = ModelValue{a.Value}
	}
	return object
}

// bare prints an action or a variable, without the quotes that an odd name needs in a formula.
func (t *teller) bare(e *logic.Expr) string {
	if e.Op() == logic.OpRef && len(e.Args()) == 0 {
		return e.Symbol().Name
	}
	return t.print(e)
}
