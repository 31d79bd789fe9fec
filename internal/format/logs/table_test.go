package logs

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func tableExamples() []example {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("action\tid\tamount\r\npay\tÅ\t1\r\nnotify\t\t\r\n")
	const swallowing = "action\tid\tamount\tnote\npay\tA\t19.9\t\"urgent\nnotify\t\t\t27\"\n"
	return []example{
		{text: "Date, Action, ID, Amount, Traffic\n2027-01-05, PAY, A, 19.9,\n,,,,\n,notify & café,,,7\n", want: "2 2027-01-05 " + paid + "\n4 notify café traffic=7"},
		{text: "sep=;\naction;busy\n;TRUE\n\"pay(\"\"A\"\", 19.9)\";no\n", want: "3 busy=true (no action)\n4 " + paid + " busy=false"},
		{text: "action;id;amount\npay;A;19,9\npay;A\u00a0B;0,125\npay;1,200;19.9", want: "2 " + paid + "\n3 pay(\"A B\", 0.125)\n4 pay(\"1,200\", 19.9)"},
		{text: "action\rnotify\r\n\rcafé", want: "2 notify\n4 café"},
		{text: utf16, want: "2 pay(\"Å\", 1)\n3 notify"},
		{text: "action\ncaf\xe9", format: Format{Encoding: "windows-1252"}, want: "2 café"},
		{text: "op,x,y\ngreet,,Bob\npay,A,19.9", format: Format{Action: "op", Args: []string{"x", "y"}}, want: "2 greet(bob)\n3 " + paid},
		{text: "Ledger; for 2027\n\nActivity\n# of today, at noon\naction,id,Amount (EUR)\npay,A,19.9\nnotify\naction,id,Amount (EUR)\nTotal,,19.9\n```", want: "6 " + paid + "\n7 notify"},
		{text: "action;id;amount;\"a, b, c, d, e\";f, g, h, i\npay;A;19.9;x;y", want: "2 " + paid},
		{text: "time,traffic,Opted Out\n0,20\n1,120,yes", want: "2 1970-01-01 traffic=20 (no action)\n3 …01Z traffic=120 opted_out=true (no action)"},
		{text: "action,id,amount,note\npay,A,19.9,\"two\nlines, \"\"quoted\"\"\"\nnotify,,,a 27\" screen\ncafé", want: "2 " + paid + "\n4 notify\n5 café"},
		{text: "time,traffic,n\ns,MB,-\n0,20", want: "line 2 of the log …taken for units…\n3 1970-01-01 traffic=20 (no action)"},
		{text: swallowing, format: Format{NoQuotes: true}, want: "2 " + paid + "\n3 notify"},
		{text: "case:concept:name,concept:name,time:timestamp,case:amount,amount\nN1,Send Fine,2027-01-05,7,\nN2,send-fine,2027-01-05,7,8", want: "2 2027-01-05 send_fine(\"N1\", 7)\n3 2027-01-05 send_fine(\"N2\", 8)"},
		{text: "action,Order,weight\nship,o1,2", want: `2 ship("o1", 2)`},
		{text: "action,Order,o,weight\nship,o1,,2", want: "log:2:1: …lacks its `o`…"},
		{text: "action,phase\nnotify,start\ncafé,Complete\nnotify,", format: Format{Only: map[string]string{"phase": "complete"}}, want: "3 café\n4 notify"},
		{
			text:   "Vorgang,Nr,Betrag,who\nZahlung (bar),A,19.9\nQ&A\ngreet,,,Robert",
			format: Format{Map: map[string]string{"Vorgang": "action", "Nr": "id", "betrag": "amount", "Zahlung (bar)": "pay", "Q&A": "notify", "Robert": "bob"}},
			want:   "2 " + paid + "\n3 notify\n4 greet(bob)",
		},

		{text: "date,time,action\n2027-01-04,08:15,notify\n2027-01-04 00:00:00,1:05 PM,café", want: "2 2027-01-04T08:15:00Z notify\n3 2027-01-04T13:05:00Z café"},
		{text: "date,time,action\n2020-01-01,1799139600,notify", want: "2 2027-01-05T09:00:00Z notify"},
		{text: "day;at;action\n4.1.2027;08.15;notify", format: Format{Time: "day,at", Dates: DayFirst}, want: "2 2027-01-04T08:15:00Z notify"},
		{text: "date,action\n01/02/2027,notify\n02/02/2027,notify\n13/02/2027,café", want: "2 2027-02-01 notify\n3 2027-02-02 notify\n4 2027-02-13 café"},
		{text: "date,action\n01/02/2027,notify\n01/13/2027,café", want: "2 2027-01-02 notify\n3 2027-01-13 café"},
		{text: "time,action\n1,notify\n46391,notify\n20270105,notify", want: "2 …\n3 1970-01-01T12:53:11Z notify\n4 1970-08-23T14:35:05Z notify"},

		{text: swallowing, want: "log:2:12: a quote here takes in line 3, which looks like a row of its own; close it, or give --no-quotes"},
		{text: "action,id\nnotify,\"open\n", want: "log:2:8: this row is not valid CSV…"},
		{text: "date;time;action\n2027-01-04;08.15;notify", want: "log:2:12: `08.15` is ambiguous beside a date; give --time date,time …"},
		{text: "time,action\n08:15,notify", want: "log:2:1: `08:15` has no date…"},
		{text: "date,action\n13/02/2027,notify\n02/14/2027,notify", want: "2 2027-02-13 notify\nlog:3:1: `02/14/2027` is not in the order dmy…"},
		{text: "date,action\n01/02/2027,notify\n13/02/2027,café", stream: true, want: "log:2:1: the date `01/02/2027` is ambiguous…"},
		{text: "date,action,n\n01/02/2027,count,many\n13/02/2027,count,1", want: "log:2:18: …is not a number"},
		{text: "action,n\ncount,1,200", want: "log:2:1: the header has 2 cells, but this row has 3; put a cell that holds `,` in quotes"},
		{text: "action,n,N\ncount,1,2", want: "2 count(1)"},
		{text: "action,n,n\ncount,1,2", want: "log:2:9: `n` is given twice"},
		{text: "Title\nwhen,what\n1,notify", want: "log:2:1: the header has no column `action`, `event` or `done`; say with --action which column holds the action"},
		{text: "action\nnotify", format: Format{Time: "when"}, want: "log:1:1: the header has no column `when`"},
		{text: "action\ncaf\xe9", want: "log:2:1: this is not UTF-8 text; name its encoding, as in --encoding windows-1252"},
	}
}

func TestTables(t *testing.T) { check(t, tableExamples()) }

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	io.WriteString(w, text)
	w.Close()
	return packed.String()
}

func TestGzip(t *testing.T) {
	packed := gzipped("date,action\n2027-01-05,notify\n2027-01-04,café\n2027-01-06,notify\n")
	check(t, []example{
		{text: packed, name: "log.csv.gz", want: "3 2027-01-04 café\n2 2027-01-05 notify\n4 2027-01-06 notify"},
		{text: gzipped(`{"action": "notify"}`), stream: true, want: "1 notify"},
		{text: packed[:len(packed)-4], want: "log:5:1: the file is damaged or cut off…"},
	})
}

// workbookOf returns an .xlsx file with these sheets. Style 1 is a date, 2 a time of day, and 3 an amount.
func workbookOf(settings string, sheets ...string) string {
	var file bytes.Buffer
	archive, names, parts := zip.NewWriter(&file), "", ""
	add := func(name, text string) {
		w, _ := archive.Create("xl/" + name)
		io.WriteString(w, text)
	}
	for i, rows := range sheets {
		names += fmt.Sprintf(`<sheet name="S%d" r:id="%[1]d"/>`, i+1)
		parts += fmt.Sprintf(`<Relationship Id="%d" Target="/xl/s%[1]d.xml"/>`, i+1)
		add(fmt.Sprintf("s%d.xml", i+1), "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
	}
	add("workbook.xml", `<workbook xmlns:r="r"><workbookPr `+settings+`/><sheets>`+names+`</sheets></workbook>`)
	add("_rels/workbook.xml.rels", `<Relationships>`+parts+`<Relationship Id="y" Type="a/styles" Target="y.xml"/><Relationship Id="s" Type="a/sharedStrings" Target="t.xml"/></Relationships>`)
	add("y.xml", `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="hh:mm"/><numFmt numFmtId="165" formatCode="[Red]0.00 &quot;days&quot;"/></numFmts>
		<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`)
	add("t.xml", `<sst><si><t>action</t></si><si><r><t>p</t></r><r><t>ay</t></r><rPh><t>x</t></rPh></si><si><t/></si></sst>`)
	archive.Close()
	return file.String()
}

func TestWorkbooks(t *testing.T) {
	texts := func(all ...string) (cells string) {
		for _, text := range all {
			cells += `<c t="inlineStr"><is><t>` + text + `</t></is></c>`
		}
		return cells
	}
	header := `<row r="2">` + texts("date", "time") + `<c t="s"><v>0</v></c>` + texts("id", "amount", "", "busy") + `</row>`
	row := func(amount string) string {
		return `<row r="4" ><c r="A4" s="1"><v>46391</v></c><c s="2"><v>0.34375</v></c><c t="s"><v>1</v></c><c><v>7</v></c>` + amount + `<c r="G4" t="b"><v>1</v></c></row>`
	}
	sheet, notes := header+row(`<c s="3"><f>1+1</f><v>19.899999999999995</v></c>`), "<row>"+texts("Read me")+"</row>"
	const want = `4 2027-01-04T08:15:00Z pay("7", 19.9) busy=true`
	check(t, []example{
		{text: workbookOf("", notes, sheet, notes), want: want},
		{text: gzipped(workbookOf("", sheet)), want: want},
		{text: workbookOf(`date1904="1"`, sheet), want: "4 2031-01-05T08:15:00Z …"},
		{text: workbookOf("", sheet, sheet), want: "doubt: only the sheet `S1` is read, but `S2` looks like a log too; choose one with --sheet\n" + want},
		{text: workbookOf("", header, sheet), format: Format{Sheet: "s2"}, want: want},
		{text: workbookOf("", sheet), format: Format{Sheet: "x"}, want: "log:1:1: there is no sheet `x`; the sheets are S1"},
		{text: workbookOf("", header+row(`<c t="e"><v>#DIV/0!</v></c>`)), want: "log:4:…`#DIV/0!` is not a single value"},
		{text: workbookOf("", header+row(`<c><f>1+1</f></c>`)), want: "log:4:…never computed…"},
		{text: workbookOf("", sheet)[:300], want: "log:1:1: the file is damaged or cut off…"},
	})
}

func xesExamples() []example {
	const log = `<?xml version="1.0" encoding="UTF-8" ?>
<log><global scope="event"><float key="amount" value="0"/></global>
<trace><string key="concept:name" value="N&amp;1"/>
 <event><string key="concept:name" value="Send Fine"/><date key="time:timestamp" value="2027-01-05T01:00:00.000+01:00"/>
  <string key="Action" value="created"><float key="amount" value="99"/></string></event>
 <!-- <event/> --><float value='35.0' key='amount'/>
</trace>
<trace><string key="concept:name" value="N2"/><float key="amount" value="1"/>
 <event><float key="amount" value="1.250"></float><boolean key="busy" value="true"/>
  <string key="concept:name" value="send_fine"/><date key="time:timestamp" value="2027-01-04T00:00:00Z"/></event>
</trace></log>`
	const want = "9 2027-01-04 send_fine(\"N2\", 1.25) busy=true\n4 2027-01-05 send_fine(\"N&1\", 35)"
	event := func(name string) string { return `<event><string key="concept:name" value="` + name + `"/></event>` }
	return []example{
		{text: log, want: want},
		{text: log, stream: true, want: want},
		{text: `<?xml version="1.0" encoding="ISO-8859-1"?><log>` + event("caf\xe9") + `</log>`, want: "1 café"},
		{text: strings.TrimSuffix(log, "</log>"), want: "log:11:1: the file is damaged or cut off…"},
		{text: "<html></html>", want: "log:1:1: this XML is not XES…"},
		{text: "<log>" + event("&big;") + "</log>", want: "log:1:1: this is not valid XML…"},
		{text: "<log><trace><event>" + event("notify") + "</event></trace></log>", want: "log:1:1: this <event> is not where XES has them…"},
	}
}

func TestXES(t *testing.T) { check(t, xesExamples()) }
