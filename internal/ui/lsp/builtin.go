package lsp

import "strings"

// A builtIn is a word for time, history or arithmetic that needs no declaration.
type builtIn struct{ name, usage, doc string }

const periods = " The PERIOD is nothing, `in last 30 days`, `in this month`, `in previous month` or `since h`."

func builtIns() []builtIn {
	all := []builtIn{
		{"now", "now", "The present instant, a Time."},
		{"today", "today", "The present day in the calendar's zone, a Date."},
		{"day_of", "day_of(time)", "The Date of an instant."},
		{"midnight_of", "midnight_of(date)", "The first instant of a day."},
		{"count", "count(g PERIOD)", "Says how often g has occurred." + periods},
		{"sum", "sum(x for pay(?x) PERIOD)", "The total over the occurrences of a step." + periods},
		{"min", "min(x, y), min(x for pay(?x) PERIOD)", "The least of some numbers or dates, or over the occurrences of a step."},
		{"max", "max(x, y), max(x for pay(?x) PERIOD)", "The greatest of some numbers or dates, or over the occurrences of a step."},
		{"violated", "[violated(clause)]A", "Happens when a clause of this contract is violated."},
		{"met", "[met(clause)]A", "Happens when a duty of a clause of this contract is met."},
		{"abs", "abs(x)", "A number without its sign."},
		{"floor", "floor(x)", "The greatest Int that is at most x."},
		{"ceil", "ceil(x)", "The least Int that is at least x."},
		{"round", "round(x, digits)", "Rounds to so many digits after the point, and halves away from zero."},
		{"conflict_free", "theorem name: conflict_free(contract)", "Claims that no run leads to a conflict."},
	}
	for _, unit := range []string{"week", "month", "quarter", "year"} {
		all = append(all,
			builtIn{"start_of_" + unit, "start_of_" + unit + "(date)", "The first day of the date's " + unit + "."},
			builtIn{"end_of_" + unit, "end_of_" + unit + "(date)", "The last day of the date's " + unit + "."})
	}
	return all
}

// describeBuiltIn explains the word at an offset, or returns "".
func (l *loaded) describeBuiltIn(offset int) string {
	word := l.wordAt(offset).Excerpt()
	for _, form := range builtIns() {
		if form.name == word {
			return form.usage + "\n  " + strings.ReplaceAll(form.doc, ". ", ".\n  ")
		}
	}
	return ""
}
