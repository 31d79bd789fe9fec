package calendar

// A Quantity is a function of a whole number that seldom changes its value.
// The calendar's functions are these and arithmetic, so a solver can be told them by tables.
type Quantity uint8

// The quantities, each with what its argument is.
const (
	Ahead           Quantity = iota // a day: how many seconds earlier it begins than in UTC
	Delay                           // a workday's count: the seconds from its midnight to its business hours
	Drift                           // a workday's count: the business seconds that changes of the clocks have added before it
	HolidaysToDay                   // a day: how many holidays came before it on days of the working week
	HolidaysToCount                 // a workday's count: likewise
	MonthNumber                     // a day: its [MonthOf]
	MonthFirst                      // a month: its [MonthStart]
	MonthsLength                    // a day: how many days [AddMonths] adds to it for some n
	workdaysLength                  // only a key for what is remembered
)

// Monthly reports whether the quantity goes on changing for ever.
func (q Quantity) Monthly() bool { return q >= MonthNumber }

// Argument returns what stands for a day as an argument of the quantity.
func (c *Calendar) Argument(q Quantity, day int64) int64 {
	switch q {
	case Delay, Drift, HolidaysToCount:
		return c.Workdays(day)
	case MonthFirst:
		return MonthOf(day)
	}
	return day
}

// A Step gives a quantity's value from an argument on, up to that of the next step.
type Step struct{ From, Value int64 }

// A Table lists a quantity. Its first step also holds for all earlier
// arguments, and its last for all later ones. But that of a monthly quantity
// holds only from [TableStart] to before [TableEnd].
type Table struct {
	Steps       []Step
	Least, Most int64 // of the values
}

// The days of the 400 years that end with [LastYear]. The lengths of months repeat after so many.
var TableStart, TableEnd = Date(LastYear-399, 1, 1), Date(LastYear+1, 1, 1)

type memoKey struct {
	Quantity
	n int64
}

// Table returns the table of a quantity. Only MonthsLength reads n. The caller must not change it.
func (c *Calendar) Table(q Quantity, n int64) *Table {
	return c.remember(memoKey{q, n}, func(t *Table) {
		for _, day := range c.turningDays(q) {
			at := c.Argument(q, day)
			for x := at - 1; x <= at+1; x++ {
				if len(t.Steps) == 0 || x > t.Steps[len(t.Steps)-1].From {
					t.add(x, c.quantity(q, n, x))
				}
			}
		}
	})
}

func (t *Table) add(x, value int64) {
	if len(t.Steps) == 0 {
		t.Least, t.Most = value, value
	} else if t.Steps[len(t.Steps)-1].Value == value {
		return
	}
	t.Steps, t.Least, t.Most = append(t.Steps, Step{x, value}), min(t.Least, value), max(t.Most, value)
}

func (c *Calendar) remember(key memoKey, fill func(*Table)) *Table {
	t, known := c.tables.Load(key)
	if !known {
		fresh := new(Table)
		fill(fresh)
		t, _ = c.tables.LoadOrStore(key, fresh)
	}
	return t.(*Table)
}

// turningDays returns in order some days, at whose arguments or just after which all changes of the quantity lie.
func (c *Calendar) turningDays(q Quantity) (days []int64) {
	switch {
	case q.Monthly():
		for month := MonthOf(TableStart); month <= MonthOf(TableEnd); month++ {
			days = append(days, MonthStart(month)-2, MonthStart(month))
		}
		return days
	case q == HolidaysToDay || q == HolidaysToCount:
		days = c.holidays
	default:
		days = c.daysOfChange()
	}
	if len(days) == 0 {
		return []int64{0}
	}
	return days
}

func (c *Calendar) quantity(q Quantity, n, x int64) int64 {
	switch q {
	case Ahead:
		return x*Day - c.Midnight(x)
	case Delay:
		return c.Instant(c.Workday(x), c.opens) - c.Midnight(c.Workday(x))
	case Drift:
		return c.openBefore(x) - x*c.BusinessDay()
	case HolidaysToDay:
		return int64(below(c.holidays, x))
	case HolidaysToCount:
		return int64(below(c.counts, x+1))
	case MonthNumber:
		return MonthOf(x)
	case MonthFirst:
		return MonthStart(x)
	}
	return AddMonths(x, n) - x
}

// BusinessDay returns the seconds of a workday's business hours, if the clocks are not set in them.
func (c *Calendar) BusinessDay() int64 { return c.closes - c.opens }

// Week returns those of the days 0 to 6 that are in the working week. The caller must not change them.
func (c *Calendar) Week() []int64 { return c.working }

// WorkdaysLength returns the least and the most days from a workday to the one n workdays later.
// It takes time in proportion to n, and to the time between the first holiday and the last.
func (c *Calendar) WorkdaysLength(n int64) (least, most int64) {
	t := c.remember(memoKey{workdaysLength, n}, func(t *Table) {
		holidays, margin := c.turningDays(HolidaysToDay), max(n, -n)+8
		t.Least, t.Most = Limit, -Limit
		for count, last := c.Workdays(holidays[0])-margin, c.Workdays(holidays[len(holidays)-1])+margin; count <= last; count++ {
			length := c.Workday(count+n) - c.Workday(count)
			t.Least, t.Most = min(t.Least, length), max(t.Most, length)
		}
	})
	return t.Least, t.Most
}
