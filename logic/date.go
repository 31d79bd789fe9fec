package logic

// Date and Time say how a number is read and shown: a Date is an Int that
// counts days, and a Time is a Real of seconds. No core term has these sorts.
var (
	Date = &Sort{Name: "Date"}
	Time = &Sort{Name: "Time"}
)

// NewParam returns a parameter of a sort as it is written, which may be Date or Time.
func NewParam(name string, written *Sort) Param {
	switch {
	case written == Date || written != nil && written.Kind == References:
		return Param{Name: name, Sort: Int, As: written}
	case written == Time:
		return Param{Name: name, Sort: Real, As: Time}
	}
	return Param{Name: name, Sort: written}
}

// Written returns the sort with which the parameter is declared.
func (p Param) Written() *Sort {
	if p.As != nil {
		return p.As
	}
	return p.Sort
}

// Written returns the sort with which the symbol is declared.
func (s *Symbol) Written() *Sort { return Param{Sort: s.Sort, As: s.As}.Written() }

// Symbol returns a new symbol for the values of the parameter.
func (p Param) Symbol(kind SymbolKind) *Symbol {
	return &Symbol{Name: p.Name, Kind: kind, Sort: p.Sort, As: p.As}
}

// As returns Date or Time if the form of a term shows that it is one, and else nil.
// It asks bound, if that is not nil, about the variable of a binder outside the term.
func As(term *Expr, bound func(index int) *Sort) *Sort {
	left := 100 // parts to look at, so that a long sum is not walked once for each of its parts, nor a shared one on every path
	var as func(e *Expr) *Sort
	as = func(e *Expr) *Sort {
		var first, second *Sort
		left--
		switch op := e.Op(); {
		case left < 0 || e.sort == Bool || e.Symbol() != nil && e.Symbol().As != Date && e.Symbol().As != Time:
		case op == OpRef || op == OpOld:
			return e.Symbol().As
		case op == OpBound && bound != nil:
			return bound(e.head.Index)
		case op == OpDate:
			return Date
		case op == OpForm:
			return NewParam("", e.head.Sort).As
		case op == OpAdd || op == OpSub:
			if first = as(e.args[0]); first != nil && as(e.args[1]) != nil {
				return nil
			}
		case op == OpIte:
			first, second = as(e.args[1]), as(e.args[2])
		}
		if first == nil {
			first = second
		}
		if first == Date && e.sort == Real {
			return nil
		}
		return first
	}
	return as(term)
}

// Variable returns a new witness for the variable of a Forall, an Exists or a
// Pick. It is a date or a time if the body uses it as one.
func (e *Expr) Variable() *Symbol {
	x := &Symbol{Name: e.hint, Kind: Witness, Sort: e.head.Sort}
	if !x.Sort.Numeric() {
		return x
	}
	seen := map[placed]bool{}
	var walk func(e *Expr, depth int)
	walk = func(e *Expr, depth int) {
		if x.As != nil || e.loose <= depth || seen[placed{e, depth}] {
			return
		}
		seen[placed{e, depth}] = true
		if e.Op().Binds() {
			depth++
		}
		for i, arg := range e.args {
			if arg.Op() != OpBound || arg.head.Index != depth {
				walk(arg, depth)
			} else if as := e.operandAs(i); as != nil && NewParam("", as).Sort == x.Sort {
				x.As = as
			}
		}
	}
	walk(e.args[0], 0)
	return x
}

// operandAs returns Date or Time if operand i of e stands where one does.
func (e *Expr) operandAs(i int) *Sort {
	switch op := e.Op(); {
	case op == OpDate, op == OpPeriod && Unit(e.head.Index) == UpToDay:
		return Date
	case op == OpRef || op == OpOld:
		return e.Symbol().Params[i].As
	case op == OpEqual || op == OpLess || OpNotEqual <= op && op <= OpAtLeast:
		return As(e.args[1-i], nil)
	}
	return nil
}

// A CalendarUnit divides the days among its instances. A week starts on Monday.
type CalendarUnit string

// The units of a calendar.
const (
	Day     CalendarUnit = "day"
	Week    CalendarUnit = "week"
	Month   CalendarUnit = "month"
	Quarter CalendarUnit = "quarter"
	Year    CalendarUnit = "year"
)

var monthsIn = map[CalendarUnit]int64{Quarter: 3, Year: 12}

// firstMonday is the last Monday before 1970.
const firstMonday = -3

// Number returns the number of the instance of a unit in which a day lies. The next has the next number.
func (c *Calendar) Number(unit CalendarUnit, day *Expr) *Expr {
	switch unit {
	case Day:
		return day
	case Week:
		return New(OpDiv, plus(day, -firstMonday), Integer(7))
	case Month:
		return c.Apply(MonthOf, day)
	}
	return New(OpDiv, c.Apply(MonthOf, day), Integer(monthsIn[unit]))
}

// FirstDay returns the first day of the instance of a unit that has a [Calendar.Number].
func (c *Calendar) FirstDay(unit CalendarUnit, number *Expr) *Expr {
	switch unit {
	case Day:
		return number
	case Week:
		return plus(New(OpMul, number, Integer(7)), firstMonday)
	case Month:
		return c.Apply(MonthStart, number)
	}
	return c.Apply(MonthStart, New(OpMul, number, Integer(monthsIn[unit])))
}

// Today is the day of `now`.
func (c *Calendar) Today() *Expr { return c.Apply(DayOf, Ref(Now)) }
