package recordfile_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset/recordfile"
)

func TestAmbiguousNames(t *testing.T) {
	for _, tt := range []struct {
		text string // with no TTLs
		name string // the one in doubt
		set  string // the first set, with % for that name
	}{
		{"www.example.com TXT x", "www.example.com", `% - TXT "x"`},
		{"Example.COM TXT x", "Example.COM", `% - TXT "x"`},
		{"$ORIGIN sub.example.com\n@ TXT x", "sub.example.com", `% - TXT "x"`},
		{"@ MX 0 mx.example.net", "mx.example.net", "example.com. - MX 0 %"},
		{"@ MX 0 mx.example.net\n* TXT x\nnet NS ns.example.org.", "mx.example.net", "example.com. - MX 0 %"},
		{"@ SRV 0 0 1 sip.example.com\nsip TXT x", "sip.example.com", "example.com. - SRV 0 0 1 %"},
		{"@ NS NS.Example.CO.ZA", "NS.Example.CO.ZA", "example.com. - NS %"},
		{"@ PTR app.herokuapp.com", "app.herokuapp.com", "example.com. - PTR %"},
		{"@ HTTPS 1 пример.рф alpn=h2", "пример.рф", "example.com. - HTTPS 1 % alpn=h2"},
		{`@ NAPTR 1 2 "s" "a b" "" sip.example.net`, "sip.example.net", `example.com. - NAPTR 1 2 "s" "a b" "" %`},
		{
			"{Origin: example.com, ResourceRecordSets: [{Name: www, Type: CNAME, ResourceRecords: [web.dev]}, {Name: web.dev}]}",
			"web.dev", "www.example.com. - CNAME %",
		},
	} {
		t.Run(tt.text, func(t *testing.T) {
			file := "a.zone"
			if tt.text[0] == '{' {
				file = "a.yaml"
			}
			absolute, relative := tt.name+".", tt.name+".example.com."
			_, err := read(file, tt.text)
			wantOnlyError(t, err, file, 1, "may mean "+absolute+" or "+relative)
			if !errors.Is(err, recordfile.ErrAmbiguousName) {
				t.Errorf("%v is not ErrAmbiguousName", err)
			}
			for reading, name := range map[recordfile.Reading]string{recordfile.Absolute: absolute, recordfile.Relative: relative} {
				got := lines(load(t, file, tt.text, recordfile.Undotted(reading)).Sets)[0]
				if want := strings.Replace(tt.set, "%", name, 1); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		})
	}
}

func TestOrdinaryRelativeNamesAreNeverInDoubt(t *testing.T) {
	const text = `$ORIGIN example.com
www CNAME WEB.dev
web.dev TXT x
@ MX 10 app
example.net._report._dmarc TXT x
notexample.com TXT x
$ORIGIN .
a.example.com CNAME b.example.net
`
	want := []string{
		"www.example.com. - CNAME WEB.dev.example.com.",
		`web.dev.example.com. - TXT "x"`,
		"example.com. - MX 10 app.example.com.",
		`example.net._report._dmarc.example.com. - TXT "x"`,
		`notexample.com.example.com. - TXT "x"`,
		"a.example.com. - CNAME b.example.net.",
	}
	for _, reading := range []recordfile.Reading{0, recordfile.Relative, recordfile.Absolute} {
		if got := lines(load(t, "a.zone", text, recordfile.Undotted(reading)).Sets); !slices.Equal(got, want) {
			t.Errorf("reading %d: got %q", reading, got)
		}
	}
}

func TestAbsoluteCoversPrivateDomains(t *testing.T) {
	const text = "www CNAME db.internal\n"
	wantLines(t, "a.zone", text, "www.example.com. - CNAME db.internal.example.com.")
	got := lines(load(t, "a.zone", text, recordfile.Undotted(recordfile.Absolute)).Sets)
	if got[0] != "www.example.com. - CNAME db.internal." {
		t.Errorf("got %q", got)
	}
}

func TestOnlyDotsAreErrAmbiguousName(t *testing.T) {
	_, err := read("a.zone", "a TXT two words\nb A bad\n")
	if err == nil || errors.Is(err, recordfile.ErrAmbiguousName) {
		t.Errorf("got %v", err)
	}
	_, err = recordfile.Read(strings.NewReader("[]"), "a.json", recordfile.Undotted(9))
	wantError(t, err, "a.json", 0, "neither Relative nor Absolute")
}
