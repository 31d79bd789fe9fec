package monitor

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/logic"
)

func TestArithmeticIsExactAtTheEdgesOfInt64(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []int64{1, 2, 3, 10, 100, 1e9, 1e18, 1 << 31, 1 << 32, 1<<62 - 1, 1 << 62, math.MaxInt64}
	number := func() Value {
		return Fraction(parts[random.IntN(len(parts))]*int64(random.IntN(3)-1)-int64(random.IntN(2)), parts[random.IntN(len(parts))])
	}
	for range 5000 {
		v, w := number(), number()
		x, y := v.Rat(), w.Rat()
		printed, _ := new(big.Rat).SetString(v.Plain(logic.Real))
		if v.plus(w) != Number(new(big.Rat).Add(x, y)) || v.times(w) != Number(new(big.Rat).Mul(x, y)) ||
			v.negated() != Number(new(big.Rat).Neg(x)) || v.Compare(w) != x.Cmp(y) || Number(printed) != v {
			t.Fatalf("wrong for %v and %v", x, y)
		}
		if floor := new(big.Int).Div(x.Num(), x.Denom()); v.floor() != Number(new(big.Rat).SetInt(floor)) {
			t.Fatalf("%v is not the floor of %v", v.floor().Rat(), x)
		}
	}
}

func TestATableIsAMultimap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var held []*link
	var all table[link]
	for round := range 30_000 {
		if growing := round/5000%2 == 0; len(held) == 0 || r.IntN(8) > 0 == growing {
			l := &link{key: r.Uint64() >> 52 * 0x10001} // so that many collide, and some are equal
			all.put(all.find(l.key, func(*link) bool { return false }), l.key, l)
			held = append(held, l)
		} else {
			i := r.IntN(len(held))
			all.remove(held[i].key, held[i])
			held[i], held = held[len(held)-1], held[:len(held)-1]
		}
		if len(held) == 0 {
			continue
		}
		l := held[r.IntN(len(held))]
		if all.count != len(held) || all.get(l.key) == nil || all.find(l.key, func(k *link) bool { return k == l }).item != l {
			t.Fatalf("an item is lost in round %d", round)
		}
	}
}

type counter int

func (c *counter) wake() { *c++ }

func TestThresholdsWakeExactlyThoseThatArePassed(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	x, all, waiting := &index{}, &thresholds{key: 7}, map[*reader]int64{}
	for now := range int64(6000) {
		w, at := &reader{owner: new(counter)}, now+1+[]int64{3000, r.Int64N(5000)}[r.IntN(2)]
		all.await(x, Integer(at))
		if x.sleep(w, 0); r.IntN(4) > 0 {
			x.subscribe(w, nil)
		} else {
			waiting[w] = at
		}
		all.pass(x, Integer(now), true)
		for w, at := range waiting {
			if w.awake != (at == now) {
				t.Fatalf("at %d, the reader of %d is awake: %v", now, at, w.awake)
			} else if w.awake {
				delete(waiting, w)
			}
		}
	}
	if all.size() > 2*len(waiting)+1100 {
		t.Errorf("%d values are kept for %d readers", all.size(), len(waiting))
	}
}

func TestPartsOfASecondOfBusinessHours(t *testing.T) {
	dates, err := calendar.New(calendar.Spec{Opens: 9 * 3600, Closes: 17 * 3600})
	if err != nil {
		t.Fatal(err)
	}
	for _, second := range []int64{-1, 9*3600 - 1, 9 * 3600, 17*3600 - 1, 17 * 3600} {
		for _, f := range []logic.CalendarFunction{logic.DayOf, logic.Opening, logic.OpenFor} {
			at := Fraction(4*second+1, 4)
			if want, err := dates.Compute(f, at.Rat()); err != nil || dated(dates, f, []Value{at}) != Number(want) {
				t.Errorf("function %d at %v is not %v: %v", f, at.Rat(), want, err)
			}
		}
	}
}
