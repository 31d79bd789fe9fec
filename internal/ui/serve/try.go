package serve

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/english"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxListed bounds the norms of one party, and the findings of one event, that the page shows.
const maxListed = 50

type tryView struct {
	trial
	Query           url.Values // of the trial, for forms that add to it
	Mistake, Now    string
	HasLog, HasVars bool
	Back, Save      string
	At              string // the time of the run's end, if that is after its last step
	Timeline        []eventView
	Ahead           []link // the deadlines that are running, each with the wait that reaches it
	Waits           []link
	Parties         []*partyView
	Open            []string // the constants that the file gives no value
	Versions        []link   // the same run under each contract alone, if the file has several
}

type link struct{ Text, Address string }

type eventView struct {
	Time, Text, Address string
	Remarks             []remark
}

type remark struct {
	Tone render.Tone
	Text string
}

type partyView struct {
	Name    string
	Norms   []normView
	More    int
	Actions []actionForm
}

type normView struct {
	Reads, Formula, Clause, Else string
	Tone                         render.Tone
	Do                           string // the address of the run in which it is done, if it names one step
}

type actionForm struct {
	Name   string
	Params []paramField
}

type paramField struct {
	Name, Sort string
	Choices    []string
}

func (s *Server) tryPage(f *frame, rev *revision, r *http.Request) {
	module, query := rev.file.Module, r.URL.Query()
	t := readTrial(query)
	t.AfterLog = t.AfterLog && len(s.config.Logs) > 0
	if t.Start == "" {
		t.Start = firstDay(module)
	}
	if query.Has("action") {
		f.redirect = t.then(stepOf(module, query.Get("action"), query["argument"])).address("try")
		return
	} else if query.Has("step") {
		f.redirect = t.then(cmp.Or(strings.TrimSpace(query.Get("step")), "{}") + "\n" + query.Get("values")).address("try")
		return
	}
	view := &tryView{HasLog: len(s.config.Logs) > 0, HasVars: module.Facts() != nil}
	run, events, err := t.follow(r.Context(), &s.config, module)
	if err != nil {
		view.Mistake = err.Error()
	}
	if bad, ok := errors.AsType[moveError](err); ok {
		view.Mistake = fmt.Sprintf("The run stops before `%s`: %s", lines(t.Moves[bad.index])[0], view.Mistake)
		t = t.upTo(bad.index)
		run, events, _ = t.follow(r.Context(), &s.config, module)
	}
	view.trial, view.Query, f.Try = t, t.query(), view
	for _, s := range module.Symbols {
		if s.Kind == logic.Constant && s.Value == nil && !slices.Contains(s.Sort.Members, s.Symbol) {
			view.Open = append(view.Open, s.Name)
		}
	}
	if len(module.Contracts) > 1 {
		for _, c := range module.Contracts {
			alone := t
			alone.Contracts = []string{c.Name}
			view.Versions = append(view.Versions, link{c.Name, alone.address("try")})
		}
	}
	if run == nil {
		return
	}
	if view.Save = t.address("run.jsonl"); len(t.Moves) > 0 {
		view.Back = t.upTo(len(t.Moves) - 1).address("try")
	}
	reader := english.NewReader(module)
	for i, e := range events {
		view.Timeline = append(view.Timeline, view.eventOf(i, e, reader, run))
	}
	view.Now = view.Timeline[len(events)-1].Time
	if last := events[len(events)-1]; slices.Contains(last.Waits, len(last.Steps)) {
		view.At = string(last.Time.AppendTime(nil, run.Calendar()))
	}
	for _, wait := range []string{"1 hour", "1 day", "1 week", "1 month"} {
		view.Waits = append(view.Waits, link{wait, t.then(wait).address("try")})
	}
	view.addParties(module, run, reader)
}

// firstDay returns the earliest of today, the constant dates of a file and the dates that its clauses start on.
func firstDay(module *clprove.Module) string {
	var days []int
	for _, contract := range module.Contracts {
		for _, clause := range contract.Clauses {
			days = append(days, startingDays(clause.Written)...)
		}
	}
	for _, s := range module.Symbols {
		if s.As == logic.Date && s.Value != nil {
			if day, ok := s.Value.SmallInt(0, 1<<21); ok {
				days = append(days, day)
			}
		}
	}
	return calendar.FormatDay(int64(slices.Min(append(days, int(calendar.Of(module.Calendar).DayOf(time.Now().Unix()))))))
}

// startingDays lists the dates of `at` and `every`, which start nothing in a run that begins after them.
func startingDays(e *syntax.Expr) (days []int) {
	if e == nil {
		return nil
	}
	for _, arg := range e.Args {
		days = append(days, startingDays(arg)...)
	}
	if i := map[syntax.Op]int{syntax.At: 1, syntax.Every: 2}[e.Op]; i > 0 {
		if date, err := time.Parse(time.DateOnly, e.Args[i].String()); err == nil {
			days = append(days, int(date.Unix()/(24*60*60)))
		}
	}
	return days
}

// stepOf writes the step that the form of an action stands for.
func stepOf(module *clprove.Module, name string, typed []string) string {
	i := slices.IndexFunc(module.Symbols, func(s spec.Declared) bool { return s.Kind == logic.ActionName && s.Name == name })
	step := syntax.Named(syntax.Name, name)
	for k, text := range typed {
		kind := syntax.Number // which is written as it stands
		if i >= 0 && k < len(module.Symbols[i].Params) && module.Symbols[i].Params[k].Sort.Kind == logic.Opaque {
			kind = syntax.String
		}
		step.Args = append(step.Args, syntax.Named(kind, strings.TrimSpace(text)))
	}
	return step.String()
}

func (v *tryView) eventOf(i int, e *event, reader *english.Reader, run *clprove.Run) eventView {
	dates, view := run.Calendar(), eventView{Address: v.upTo(i).address("try")}
	if e.Timed {
		view.Time = render.Moment(e.Time, dates)
	}
	switch {
	case i == 0 && v.AfterLog:
		view.Text = "The log ends."
	case i == 0:
		view.Text = "The contract starts."
	default:
		values := slices.DeleteFunc(lines(v.Moves[i-1])[1:], func(line string) bool { return line == otherAction })
		view.Text = strings.Join(append(e.sentences(reader), values...), " ")
	}
	add := func(tone render.Tone, words ...string) {
		if len(view.Remarks) < maxListed {
			view.Remarks = append(view.Remarks, remark{tone, strings.Join(words, "")})
		} else {
			view.Remarks[maxListed-1] = remark{render.Doubt, "There is more. The command clprove monitor lists it all."}
		}
	}
	for _, found := range e.Found {
		add(render.Bad, "Violation of ", v.clauseOf(&found.Norm), ": ", reader.InForce(found.Text, render.WordsOfNorm(&found.Norm, dates, e.Timed, 0).Limit))
	}
	for _, settled := range e.Settled {
		add(map[bool]render.Tone{true: render.Good, false: render.Bad}[settled.Status == monitor.Repaired],
			"The violation of ", v.clauseOf(&settled.Norm), " is ", settled.Status.String(), ".")
	}
	for _, act := range e.Void {
		add(render.Bad, act.Action, " is void, since no norm in force gives it effect.")
	}
	for _, warning := range e.Warnings {
		add(render.Doubt, "Warning: ", warning, ".")
	}
	return view
}

// sentences tells a move from the steps that were taken, since what may be typed is not always a formula.
func (e *event) sentences(reader *english.Reader) (all []string) {
	for i := 0; ; i++ {
		if slices.Contains(e.Waits, i) {
			all = append(all, "Time passes.")
		}
		if i == len(e.Steps) {
			return all
		}
		var done []string
		for _, a := range e.Steps[i].Done {
			done = append(done, a.String())
		}
		switch other := e.Steps[i].Other > 0; {
		case other && done == nil:
			all = append(all, "Something is done that the contract does not name.")
		case other:
			all = append(all, reader.Done(strings.Join(done, " & ")), "Something else is done in that step too.")
		default:
			all = append(all, reader.Done(cmp.Or(strings.Join(done, " & "), "{}")))
		}
	}
}

// clauseOf names the clause of a norm. Two contracts of one file may have clauses of the same name.
func (v *tryView) clauseOf(n *monitor.Norm) string {
	if v.Versions != nil {
		return n.Contract + "." + n.Clause.Name
	}
	return n.Clause.Name
}

func (v *tryView) party(name string) *partyView {
	name = cmp.Or(name, "Others")
	i := slices.IndexFunc(v.Parties, func(p *partyView) bool { return p.Name == name })
	switch {
	case i >= 0:
		return v.Parties[i]
	case len(v.Parties) > maxListed && name != "Others":
		return v.party("")
	}
	v.Parties = append(v.Parties, &partyView{Name: name})
	return v.Parties[len(v.Parties)-1]
}

func (v *tryView) addParties(module *clprove.Module, run *clprove.Run, reader *english.Reader) {
	for _, s := range module.Symbols {
		if s.Kind != logic.ActionName || s.Outcome {
			continue
		}
		form, by := actionForm{Name: s.Name}, ""
		for _, p := range s.Params {
			field := paramField{Name: p.Name, Sort: p.Written().Name}
			if p.Sort.Finite() {
				field.Choices = notation.Strings(p.Sort.Values())
			}
			form.Params = append(form.Params, field)
		}
		if s.By != nil {
			by = s.By.Name
		}
		v.party(by).Actions = append(v.party(by).Actions, form)
	}
	var running []monitor.Norm
	_, timed := run.Now()
	for _, kind := range []network.Kind{network.Obligation, network.Permission, network.Prohibition} {
		for n := range run.InForce(kind) {
			if n.HasDue && timed {
				running = append(running, n)
			}
			parties := n.Parties
			if parties == nil {
				parties = []string{""}
			}
			for _, name := range parties {
				if p := v.party(name); len(p.Norms) == maxListed {
					p.More++
				} else {
					p.Norms = append(p.Norms, v.normOf(&n, module, run, reader))
				}
			}
		}
	}
	slices.SortStableFunc(running, func(a, b monitor.Norm) int { return a.Due.Compare(b.Due) })
	for _, n := range running[:min(len(running), maxListed)] {
		past := n.Due
		if !n.EndsDay {
			past = monitor.Number(new(big.Rat).Add(past.Rat(), big.NewRat(1, 1))) // a step at the very instant is in time
		}
		text := fmt.Sprintf("%s: %s", v.clauseOf(&n), render.WordsOfNorm(&n, run.Calendar(), timed, run.Steps()).Limit)
		v.Ahead = append(v.Ahead, link{text, v.then(string(past.AppendTime(nil, run.Calendar()))).address("try")})
	}
}

func (v *tryView) normOf(n *monitor.Norm, module *clprove.Module, run *clprove.Run, reader *english.Reader) normView {
	_, timed := run.Now()
	view := normView{Formula: n.Text, Clause: v.clauseOf(n), Reads: reader.InForce(n.Text, render.WordsOfNorm(n, run.Calendar(), timed, run.Steps()).Limit)}
	view.Tone = map[network.Kind]render.Tone{network.Obligation: render.Doubt, network.Permission: render.Good, network.Prohibition: render.Bad}[n.Kind]
	if e, err := syntax.ParseFormula(syntax.NewSource("", n.Else)); err == nil {
		view.Else = reader.Formula(e).String()
	}
	if e, err := syntax.ParseFormula(syntax.NewSource("", n.Text)); err == nil && e.Op == syntax.Norm && n.Kind != network.Prohibition {
		if _, err := typed(module).ParseRun(module, e.Args[0].String()); err == nil {
			view.Do = v.then(e.Args[0].String()).address("try")
		}
	}
	return view
}

// saveRun answers with a trial as a log in JSON Lines. Of one that follows a log it gives the further steps.
func (s *Server) saveRun(w http.ResponseWriter, r *http.Request) {
	rev, t := s.project.current(), readTrial(r.URL.Query())
	if rev.file == nil {
		http.Error(w, rev.mistakes, http.StatusConflict)
		return
	}
	run, events, err := t.follow(r.Context(), &s.config, rev.file.Module)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	type row struct {
		Time  string            `json:"time,omitempty"`
		Done  []string          `json:"done,omitzero"`
		Facts map[string]string `json:"facts,omitempty"`
	}
	w.Header().Set("Content-Type", "application/jsonl")
	w.Header().Set("Content-Disposition", `attachment; filename="run.jsonl"`)
	events[0].Steps[0].Time, events[0].Steps[0].Timed = events[0].Time, events[0].Timed
	for i, e := range events {
		for _, step := range e.Steps {
			line := row{Facts: map[string]string{}}
			if step.Timed {
				line.Time = string(step.Time.AppendTime(nil, run.Calendar()))
			}
			if i > 0 {
				line.Done = append([]string{}, slices.Repeat([]string{"other"}, step.Other)...)
			}
			for _, a := range step.Done {
				line.Done = append(line.Done, a.String())
			}
			for _, fact := range step.Facts {
				value := fact.Value.Plain(fact.Name.Sort)
				if fact.Name.As != nil {
					value = fact.Value.Shown(fact.Name.As, run.Calendar())
				}
				line.Facts[monitor.Action{Name: fact.Name, Args: fact.Args}.String()] = value
			}
			if i > 0 || !t.AfterLog {
				render.JSON(w, line)
			}
		}
	}
}
