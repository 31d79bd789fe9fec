package calendar

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove/logic"
)

// places are zones, each with a year in which its clocks do something hard.
var places = map[string]int{
	"UTC": 1969, "Europe/Oslo": 2027, "America/Santiago": 2027, "Australia/Lord_Howe": 2027, "Pacific/Apia": 2011,
	"America/St_Johns": 2006, "America/Havana": 2040, "Asia/Kathmandu": 1985, "Africa/Casablanca": 2028, "America/New_York": 2096,
}

func build(t testing.TB, zone string, spec Spec) *Calendar {
	t.Helper()
	var err error
	if spec.Zone, err = LoadZone(zone); err != nil {
		t.Fatal(err)
	}
	c, err := New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func randomSpec(r *rand.Rand, year int) (spec Spec) {
	for _, day := range r.Perm(7)[:1+r.IntN(7)] {
		spec.Workdays = append(spec.Workdays, time.Weekday(day))
	}
	hours := [][2]int64{{0, 48}, {18, 34}, {4, 6}, {0, 5}, {5, 47}}[r.IntN(5)]
	spec.Opens, spec.Closes = hours[0]*1800, hours[1]*1800
	for range r.IntN(3) * 20 {
		spec.Holidays = append(spec.Holidays, Date(year, 1, r.IntN(400)))
	}
	return spec
}

func TestAgreesWithAWalkAlongTheClock(t *testing.T) {
	const step = 900
	for zone, year := range places {
		for seed := range uint64(6) {
			spec := randomSpec(rand.New(rand.NewPCG(seed, uint64(year))), year)
			c := build(t, zone, spec)
			day := Date(year, 1, 1)
			start := time.Date(year, 1, 1, 0, 0, 0, 0, c.Zone()).Unix()
			count, open, reading := c.Workdays(day), c.Opening(start), day*Day
			works := func(day int64) bool {
				return slices.Contains(spec.Workdays, civil(day).Weekday()) && !slices.Contains(spec.Holidays, day)
			}
			expect := func(name string, arg, got, want int64) {
				if got != want {
					t.Fatalf("%s, %+v: %s(%d) = %d, want %d", zone, spec, name, arg, got, want)
				}
			}
			for now := start; now < start+400*Day; now += step {
				for _, at := range []int64{now - 1, now} {
					_, offset := time.Unix(at, 0).In(c.Zone()).Zone()
					reading = max(reading, at+int64(offset))
				}
				if today := floor(reading, Day); today > day {
					if works(day) {
						expect("Workday", count, c.Workday(count), day)
						count++
					}
					day = today
					expect("Midnight", day, c.Midnight(day), now)
					expect("Workdays", day, c.Workdays(day), count)
				}
				expect("DayOf", now, c.DayOf(now), day)
				expect("Opening", now, c.Opening(now), open)
				if clock := reading - day*Day; works(day) && spec.Opens <= clock && clock < spec.Closes {
					expect("OpenFor", open+1, c.OpenFor(open+1), now+1)
					open += step
					expect("OpenFor", open, c.OpenFor(open), now+step)
				}
			}
		}
	}
}

func TestMonthsEndWhereTheyMust(t *testing.T) {
	for _, test := range []struct {
		from int64
		n    int64
		want string
	}{
		{Date(2027, 1, 31), 1, "2027-02-28"}, {Date(2028, 1, 30), 1, "2028-02-29"}, {Date(2028, 2, 29), 12, "2029-02-28"},
		{Date(2027, 3, 31), -1, "2027-02-28"}, {Date(1969, 12, 31), -13, "1968-11-30"}, {Date(2027, 2, 28), 1, "2027-03-28"},
	} {
		if got := FormatDay(AddMonths(test.from, test.n)); got != test.want {
			t.Errorf("%s + %d months = %s, want %s", FormatDay(test.from), test.n, got, test.want)
		}
	}
}

func TestCountriesKeepTheirHolidays(t *testing.T) {
	for code, day := range map[string]int64{
		"NO": Date(2027, 5, 17), "US": Date(2027, 12, 31), "GB": Date(2027, 12, 28), "DE-BY": Date(2027, 1, 6), "NZ": Date(2027, 6, 25),
	} {
		if build(t, "UTC", Spec{Countries: []string{code}}).IsWorkday(day) || !UTC.IsWorkday(day) {
			t.Errorf("%s is no holiday in %s", FormatDay(day), code)
		}
	}
	for code := range byCountry() {
		if n := build(t, "UTC", Spec{Countries: []string{code}}).Workdays(Date(2028, 1, 1)); n >= UTC.Workdays(Date(2028, 1, 1)) {
			t.Errorf("%s has no holidays", code)
		}
	}
	for code, hint := range map[string]string{"AU": "AU-NSW", "no": "one of NO", "Norway": "NL, NO, NZ"} {
		if _, err := New(Spec{Countries: []string{code}}); err == nil || !strings.Contains(err.Error(), hint) {
			t.Errorf("%s: got %v, want a hint of %s", code, err, hint)
		}
	}
}

func TestComputeKeepsPartsOfASecond(t *testing.T) {
	c := build(t, "Europe/Oslo", Spec{Opens: 9 * 3600, Closes: 17 * 3600})
	for clock, open := range map[int64]bool{9*3600 - 1: false, 9 * 3600: true, 17*3600 - 1: true, 17 * 3600: false} {
		at := big.NewRat(2*c.Instant(Date(2027, 1, 4), clock)+1, 2)
		seconds, _ := c.Compute(logic.Opening, at)
		if back, _ := c.Compute(logic.OpenFor, seconds); (back.Cmp(at) == 0) != open || seconds.IsInt() == open {
			t.Errorf("%s: Opening is %s, which is reached at %s", c.FormatInstant(at), seconds, c.FormatInstant(back))
		}
	}
	if _, err := c.Compute(logic.Midnight, big.NewRat(Limit+1, 1)); err != ErrRange {
		t.Errorf("got %v beyond the limit", err)
	}
}

func TestInstantsAreWrittenInTheZone(t *testing.T) {
	c := build(t, "Europe/Oslo", Spec{})
	for utc, want := range map[string]string{
		"2027-06-30T22:00:00Z": "2027-07-01 00:00", "2027-01-04T08:00:01.5Z": "2027-01-04 09:00:01.5",
		"2027-10-31T00:30:00Z": "2027-10-31 02:30+02:00", "2027-10-31T01:30:00Z": "2027-10-31 02:30+01:00",
		"2027-10-31T02:00:00Z": "2027-10-31 03:00", "2027-03-28T01:00:00Z": "2027-03-28 03:00",
	} {
		at, _ := time.Parse(time.RFC3339, utc)
		if got := c.FormatInstant(big.NewRat(at.UnixMilli(), 1000)); got != want {
			t.Errorf("%s is written %s, want %s", utc, got, want)
		}
	}
}

func BenchmarkBusinessHours(b *testing.B) {
	c := build(b, "Europe/Oslo", Spec{Opens: 9 * 3600, Closes: 17 * 3600, Countries: []string{"NO"}})
	for now := Date(2027, 1, 1) * Day; b.Loop(); now++ {
		c.OpenFor(c.Opening(now) + 1000*3600)
	}
}
