package logs

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestOrder(t *testing.T) {
	const newestFirst = "time,action,id,amount\n2,pay,A,2\n2,pay,A,1\n1,notify"
	late := Log{Lateness: time.Hour}
	check(t, []example{
		{text: "time,action,n\n5,count,1\n7,count,2\n5,count,3\n6,count,4", want: "2 …count(1)\n4 …count(3)\n5 …count(4)\n3 …count(2)"},
		{text: `{"busy": true}` + "\n" + `{"time": 2, "done": []}` + "\n" + `{"done": [], "time": 1.5}`, want: "1 busy=true (no action)\n3 …01.5Z\n2 …02Z"},
		{text: newestFirst, want: "doubt: log has its newest row first, and line 3…\n4 …\n2 …\n3 …"},
		{text: newestFirst, format: Format{Order: ByTime}, want: "4 …\n2 …\n3 …"},
		{text: newestFirst, stream: true, format: Format{Order: ByTime}, want: "4 …\n2 …\n3 …"},
		{text: "<log>", log: Log{Follow: true}, want: "--follow reads JSON Lines or CSV…"},
		{text: newestFirst, format: Format{Order: NewestFirst}, want: "4 …\n3 …\n2 …"},
		{text: "time,action,id,amount\n2,pay,A,5\n2,pay,B,5\n1,notify", want: "4 …\n2 …\n3 …"},
		{text: newestFirst, format: Format{Order: AsWritten}, want: "2 …\n3 …\nlog:4:1: the time goes backwards, from 2 to 1…"},
		{text: newestFirst, stream: true, want: "2 …\n3 …\nlog:4:1: the time goes backwards, from 2 to 1…--lateness…"},
		{text: "time,action\n7200,notify\n3600,notify\n10800,notify\n7200,notify\n7199,notify", stream: true, log: late, want: "3 …\n2 …\n5 …\ndoubt: line 6 of the log came later than --lateness allows…\n4 …"},
		{
			text: "time,action\n3,notify\n1,notify\n2,notify", log: Log{Inputs: []Input{{"b", strings.NewReader(`{"time": 2, "action": "café"}` + "\n" + `{"time": 4, "action": 1}`)}}},
			want: "3 …01Z notify\n4 …02Z notify\n1 …02Z café\nb:2:…an action must be a string…",
		},
	})
}

// TestEveryWayOfOrdering compares sorting in memory and on disk, merging, and a window, with a stable sort.
func TestEveryWayOfOrdering(t *testing.T) {
	module, random := testModule(t), rand.New(rand.NewPCG(1, 2))
	const header, rows, lateness = "time,action,id,amount,busy,expiry\n", 3000, 40
	type row struct {
		time int
		text string
	}
	var all []row
	for i := range rows {
		at := 3600*(i/3+random.IntN(lateness)) + 1e9
		all = append(all, row{at, fmt.Sprintf("%d.5,pay & other,é%d,%d/%s,%v,2027-01-%02d\n", at, i, i+1, []string{"7", "1", "99999999999999999999999"}[i%3], i%2 == 0, 1+i%28)})
	}
	join := func(rows []row) string {
		var text strings.Builder
		for _, r := range rows {
			text.WriteString(r.text)
		}
		return header + text.String()
	}
	read := func(e example) string {
		return regexp.MustCompile(`(?m)^\d+ `).ReplaceAllString(e.transcript(t, module), "")
	}
	want := read(example{text: join(slices.SortedStableFunc(slices.Values(all), func(a, b row) int { return a.time - b.time })), stream: true})
	if strings.Count(want, "pay(") != rows {
		t.Fatalf("got %.500s", want)
	}
	reversed := slices.Clone(all)
	slices.Reverse(reversed)
	defer func(size int) { runSize = size }(runSize)
	for _, runSize = range []int{runSize, 5000} {
		for name, e := range map[string]example{
			"sorted":   {text: join(all)},
			"reversed": {text: join(reversed), format: Format{Order: NewestFirst}},
			"merged":   {text: join(all[:rows/2]), log: Log{Inputs: []Input{{"b", strings.NewReader(join(all[rows/2:]))}}}},
			"late":     {text: join(all), stream: true, log: Log{Lateness: lateness * time.Hour}},
		} {
			if got := read(e); got != want {
				t.Errorf("%s, in runs of %d bytes: got %.300s", name, runSize, got)
			}
		}
	}
}

func TestResuming(t *testing.T) {
	const header, first, more = "time,action\n", "2,café\n1,notify\n", "3,notify\n"
	var from Log
	for entry := range (Log{Inputs: []Input{{Reader: strings.NewReader(header + first)}}, Module: testModule(t)}).Entries(t.Context()) {
		from.From = entry.Position()
	}
	check(t, []example{
		{text: header + first, log: from, want: ""},
		{text: header + first + more, log: from, want: "4 …03Z notify"},
		{text: header + more, log: from, stream: true, want: "2 …03Z notify"},
		{text: header, log: from, want: ""},
		{text: header + first + "1.5,notify\n", log: from, want: "log:4:1: the log up to here is not what had been read…"},
		{text: header + "\n1,notify\n", log: from, want: "the log ends before the last of the 2 entries…"},
		{text: header + first + "1.5,notify\n" + more, log: Log{From: from.From, Lateness: time.Hour}, stream: true, want: "doubt: what came later than --lateness allows is left out…\n5 …03Z notify"},
	})
}

func TestFollowingWaitsForAWholeLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.csv")
	out, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	out.WriteString("action,n\ncount,1\ncount,2")
	in, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	module := testModule(t)
	var got []string
	for entry, err := range (Log{Inputs: []Input{{"log", in}}, Module: module, Follow: true}).Entries(t.Context()) {
		if err != nil {
			got = append(got, strings.SplitN(err.Error(), ";", 2)[0])
		} else if got = append(got, tell(newVocabulary(module, Format{}), entry)); len(got) == 1 {
			out.WriteString("50\ncount,9")
		} else {
			out.Truncate(0)
		}
	}
	if want := []string{"2 count(1)", "3 count(250)", "log:4:1: the file was cut short or replaced"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAQuietStreamLetsGoOfWhatIsHeld(t *testing.T) {
	input, output := io.Pipe()
	go io.WriteString(output, "time,action\n1,notify\n")
	entries := 0
	for _, err := range (Log{Inputs: []Input{{Reader: input}}, Module: testModule(t), Lateness: time.Millisecond}).Entries(t.Context()) {
		if entries++; err != nil {
			t.Fatal(err)
		}
		output.Close()
	}
	if entries != 1 {
		t.Errorf("there are %d entries", entries)
	}
}
