package recordfile_test

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"

	"github.com/r53plan/r53plan/changeset/recordfile"
)

// samples are one set in each format.
var samples = map[string]string{
	"a.json": `{"ResourceRecordSets": [
  {"Name": "www.example.com.", "Type": "TXT", "TTL": 300, "ResourceRecords": [{"Value": "\"café\""}]}
]}
`,
	"a.yaml": `# the site
ResourceRecordSets:
- Name: www.example.com.
  Type: TXT
  TTL: 300
  ResourceRecords:
  - Value: '"café"'
`,
	"b.YML":  "# flow\n[{Name: www.example.com., Type: TXT, TTL: 300, ResourceRecords: ['\"café\"']}]\n",
	"a.zone": "; note: the site\n$TTL 300\nwww TXT \"café\"\n",
}

func TestHowAFileIsSavedOrNamedDoesNotMatter(t *testing.T) {
	encode := func(order textunicode.Endianness, s string) string {
		out, err := textunicode.UTF16(order, textunicode.UseBOM).NewEncoder().String(s)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	for name, text := range samples {
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		for how, saved := range map[string]string{
			"clean":            text,
			"BOM":              "\ufeff" + text,
			"CRLF":             crlf,
			"CR":               strings.ReplaceAll(text, "\n", "\r"),
			"no final newline": strings.TrimSpace(text),
			"blank lines":      "\n \n" + text + "\n\n",
			"UTF-16LE":         encode(textunicode.LittleEndian, crlf),
			"UTF-16BE":         encode(textunicode.BigEndian, text),
		} {
			t.Run(name+"/"+how, func(t *testing.T) {
				for _, name := range []string{name, "/dev/fd/63", "db.example.com", "zone.txt"} {
					wantSets(t, name, saved, plain("www.example.com.", "TXT", 300, `"café"`))
				}
			})
		}
	}
}

func TestRejectsEmptyAndDamagedText(t *testing.T) {
	for _, name := range []string{"a.json", "a.yaml", "a.zone"} {
		wantRejections(t, name, []rejection{
			{"", 0, "holds no records"},
			{"\ufeff \r\n", 0, "holds no records"},
			{"[\n\"caf\xe9\"]", 2, "byte 5 of the line is invalid UTF-8"},
			{"\ufeff[\n\n\"\xe9\"]", 3, "invalid UTF-8"},
			{"\xff\xfe[\x00\x00\xd8]\x00", 1, "damaged character"},
			{"\n```\n[]\n```\n", 2, "Markdown code fence"},
			{"[\x00]\x00", 1, "UTF-16 with no byte-order mark"},
		})
	}
	wantRejections(t, "stdin", []rejection{
		{"# nothing\n", 0, "holds no records"},
		{"---\n# nothing\n", 0, "holds no records"},
		{"; nothing\n", 0, "holds no records"},
		{"$ORIGIN example.com.\n$TTL 60\n", 0, "holds no records"},
	})
}

func TestAnotherKindOfFileGetsOneError(t *testing.T) {
	const listing, zone = "expected a list of record sets", "expected a zone file"
	for _, r := range []rejection{
		{`{"Comment": "x", "Changes": []}`, 1, listing},
		{"- Action: CREATE\n  ResourceRecordSet: {}\n", 1, `found a list of objects with the field "Action"`},
		{"www:\n  type: A\nmail:\n  type: A\n", 1, listing},
		{"- ResourceRecordSets: []\n", 1, listing},
		{`{"Name": "example.com.", "Type": "A"}`, 1, `found an object with the field "Name"`},
		{"# dns\nresource \"aws_route53_record\" \"www\" {\n}\n", 1, zone},
		{"RESOURCERECORDSETS\texample.com.\t300\tA\nRESOURCERECORDS\t192.0.2.1\n", 1, zone},
	} {
		_, err := read("stdin", r.text)
		wantOnlyError(t, err, "stdin", r.line, r.cause)
	}
}

func TestAFileForAnotherZoneGetsOneError(t *testing.T) {
	const soa = " 60 SOA ns. admin. 1 2 3 4 5\n"
	const rest = "a 60 A 192.0.2.1\nb 60 A bad\nc 60 MX 1 mx.example.net\n"
	for _, r := range []rejection{
		{"$ORIGIN example.org.\n" + rest, 1, "example.org."},
		{"$TTL 60\n$ORIGIN example.org\n" + rest, 2, "example.org."},
		{"$ORIGIN com.\n" + rest, 1, "com."},
		{"example.org." + soa + rest, 1, "example.org."},
		{rest + "corp.local" + soa, 4, "corp.local."},
		{"$ORIGIN sub.example.com\n@" + soa + rest, 2, "sub.example.com."},
		{"ResourceRecordSets: [{Name: a, TTL: x}]\nOrigin: sub.example.com\n", 2, "sub.example.com."},
		{"[{\"Name\": \"a.example.org.\"},\n{\"Name\": \"example.org.\", \"Type\": \"SOA\"}]", 2, "example.org."},
	} {
		_, err := read("stdin", r.text)
		wantOnlyError(t, err, "stdin", r.line, "the file is for another zone: "+r.cause+", not example.com.")
	}
	for _, text := range []string{
		"$ORIGIN com.\nexample" + soa,
		"$ORIGIN .\nexample.com" + soa,
		"$ORIGIN com.\na.example A 192.0.2.1\n",
		"$ORIGIN sub.example.com.\na A 192.0.2.1\n",
	} {
		if _, err := read("stdin", text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestReportsAllFaults(t *testing.T) {
	const listing = `[
{"Name": "a", "Wieght": [1,
  2], "TTL": "x"},
{"Name": {"b": [
  1]}, "ResourceRecords": ["ok", null]},
7,
{"Name": "fine"}, {"Name": "c", "name": "d"}]`
	const zone = `a 60 MX 10 mx.example.net
b A 192.0.2.256
c TXT "open
  TXT "a line that is only under a fault"
d TXT two words
e CNMAE x
$TTL soon
f A 192.0.2.1 )
ok A 192.0.2.1
ok RRSIG A 13 3 60 1 2 3 example.com. abcd
ok NSEC a.example.com. A
$GENERATE 1-9 g$ A 192.0.2.x
`
	for _, tt := range []struct {
		name, text string
		lines      []int
	}{
		{"a.json", listing, []int{2, 3, 4, 5, 6, 7}},
		{"a.yaml", listing, []int{2, 3, 4, 5, 6, 7}},
		{"a.zone", zone, []int{1, 2, 3, 5, 6, 7, 8, 10, 12}},
	} {
		_, err := read(tt.name, tt.text)
		var lines []int
		for _, e := range faults(t, err) {
			lines = append(lines, e.Line)
		}
		if !slices.Equal(lines, tt.lines) {
			t.Errorf("%s: want faults on lines %v, got\n%v", tt.name, tt.lines, err)
		}
	}
}

func TestFaultsAreCapped(t *testing.T) {
	for name, text := range map[string]string{
		"a.json":    "[" + strings.Repeat(`{"TTL": "x"},`, 99) + "{}]",
		"a.yaml":    strings.Repeat("- TTL: x\n", 99),
		"a.zone":    strings.Repeat("a A x\n", 99),
		"dots.zone": strings.Repeat("a NS ns.example.net\n", 99),
	} {
		_, err := read(name, text)
		all := faults(t, err)
		if len(all) != 51 {
			t.Fatalf("%s: got %d faults", name, len(all))
		}
		wantError(t, all[50], name, 0, "more errors than these 50")
	}
}

func TestPositions(t *testing.T) {
	for name, text := range map[string]string{
		"a.json": "[\r{\"Name\":\r\"a\"},\r\r{}]",
		"a.yaml": "# sets\n- &a\n  Name: a\n\n- *a\n",
		"a.zone": "; sets\r\na TXT (\r\n x )\r\n\r\nb TXT y\r\na TXT z\r\n",
	} {
		want := []recordfile.Position{{File: name, Line: 2}, {File: name, Line: 5}}
		if got := load(t, name, text).Positions; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestReadFailures(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing.json")
	_, err := recordfile.ReadFile(missing)
	if !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), missing) != 1 {
		t.Errorf("missing file: got %v", err)
	}

	broken := io.MultiReader(strings.NewReader(samples["a.zone"]), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := recordfile.Read(broken, "pipe"); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("broken pipe: got %v", err)
	}

	_, err = recordfile.Read(nil, "a\x1b[2J", nil)
	wantError(t, err, "a\x1b[2J", 0, `a\x1b[2J: the reader is nil`)
}

func FuzzRead(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Add("- &a {Name: a, TTL: 1}\n- <<: [*a]\n")
	f.Add("$GENERATE 1-3 h${1,2,x} 1h IN TXT ( \"\\065$\" b )\n@ HTTPS 1 . alpn=\"h2\"\n CAA 0 issue \"a\"\n")
	f.Add("Origin: example.com\nResourceRecordSets: [{Name: a, Type: SRV, ResourceRecords: [1 2 3 a]}]\n")
	f.Add(`[{"Changes": [{"Action": "CREATE", "ResourceRecordSet": {"Name": "a"}}]}, {"Changes": []}]`)
	f.Add("$ORIGIN example.com\n@ SOA a b.net 1 2h 3 4 5\nx.@ [AGE:1] NAPTR 1 2 u \"a b\" \"\" c\n DS 1 8 2 ab cd\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.json", "a.yaml", "stdin"} {
			sets, err := read(name, text)
			if err != nil && sets != nil {
				t.Errorf("%s: got %d sets and %q", name, len(sets), err)
			}
			_, changesErr := recordfile.LoadChanges(strings.NewReader(text), name)
			for _, e := range slices.Concat(faults(t, err), faults(t, changesErr)) {
				if strings.ContainsFunc(e.Error(), unicode.IsControl) {
					t.Errorf("%s: got %q", name, e)
				}
			}
		}
	})
}
