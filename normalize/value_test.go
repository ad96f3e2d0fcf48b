package normalize_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

var k255 = strings.Repeat("k", 255)

// An empty mended means that the value is sent as it is.
var spelledValues = []struct {
	typ                   types.RRType
	in, mended, canonical string
}{
	{"A", " 192.0.2.1\n", "192.0.2.1", "192.0.2.1"},
	{"AAAA", "2001:0DB8:0::01", "", "2001:db8::1"},
	{"CNAME", "Host.Example.net", "", "host.example.net."},
	{"NS", `\156s.example.net.`, "", "ns.example.net."},
	{"PTR", "Bücher.example", "xn--bcher-kva.example.", "xn--bcher-kva.example."},
	{"MX", "010 \tMail.example", "010 Mail.example", "10 mail.example."},
	{"MX", "0 .", "", "0 ."},
	{"SRV", "0 5 5060 sip.example", "", "0 5 5060 sip.example."},
	{"SOA", "NS.example hostmaster.example. 4294967295 2 3 4 5", "", "ns.example. hostmaster.example. 4294967295 2 3 4 5"},
	{"TXT", `"a""b"`, "", `"a" "b"`},
	{"TXT", "\"a\"\n  \"b\"", `"a" "b"`, `"a" "b"`},
	{"TXT", `""`, "", `""`},
	{"TXT", `"a\;b \"\\ \101"`, "", `"a;b \"\\ A"`},
	{"TXT", `v=1\; p=é`, `"v=1\; p=\303\251"`, `"v=1; p=\303\251"`},
	{"TXT", "\"a\tb\\\n\"", `"a\011b\012"`, `"a\011b\012"`},
	{"TXT", `"` + k255 + `"`, "", `"` + k255 + `"`},
	{"TXT", `"` + k255[1:] + `\101\102"`, `"` + k255[1:] + `\101" "\102"`, `"` + k255[1:] + `A" "B"`},
	{"SPF", k255 + "x", `"` + k255 + `" "x"`, `"` + k255 + `" "x"`},
	{"CAA", `0 ISSUE "ca.example\; id=A b"`, "", `0 issue "ca.example; id=A b"`},
	{"CAA", `0 issue "` + k255 + `x"`, "", `0 issue "` + k255 + `x"`},
	{"NAPTR", `100 10 "u" "E2U+sip" "!^(.*)$!\\1 x!" .`, "", `100 10 "u" "E2U+sip" "!^(.*)$!\\1 x!" .`},
	{"NAPTR", `1 1 "a" "" "" N.example`, "", `1 1 "a" "" "" n.example.`},
	{"DS", "123 4 5 ABCD EF01", "123 4 5 ABCDEF01", "123 4 5 abcdef01"},
	{"TLSA", "03 1 1 AB", "", "3 1 1 ab"},
	{"SSHFP", "1 2 aB", "", "1 2 ab"},
	{"SVCB", "0 Svc.example", "", "0 svc.example."},
	{"HTTPS", `1 . port=0443 no-default-alpn alpn=h3,h2 ipv6hint="2001:DB8:0::1,::2"`, "", `1 . alpn="h3,h2" ipv6hint="2001:db8::1,::2" no-default-alpn port="443"`},
	{"HTTPS", `1 . ipv6hint="0\::1" port=\0644`, "", `1 . ipv6hint="::1" port="44"`},
	{"HTTPS", `1 . key7="é x" port=x`, `1 . key7="\303\251 x" port=x`, `1 . key7="\303\251 x" port="x"`},
}

func TestValues(t *testing.T) {
	covered := map[types.RRType]bool{}
	for _, c := range spelledValues {
		covered[c.typ] = true
		if got, err := normalize.Value(c.typ, c.in); got != c.canonical || err != nil {
			t.Errorf("%s %q: canonical is %q, %v; want %q", c.typ, c.in, got, err, c.canonical)
		}
		s, errs := normalize.Mend(zt.Plain("x", c.typ, c.in))
		if got, want := *s.ResourceRecords[0].Value, cmp.Or(c.mended, c.in); got != want || errs != nil {
			t.Errorf("%s %q: mended is %q, %v; want %q", c.typ, c.in, got, errs, want)
		}
	}
	for _, typ := range types.RRType("").Values() {
		if !covered[typ] {
			t.Errorf("the SDK's type %s has no case", typ)
		}
	}
}

func TestValuesRefused(t *testing.T) {
	for _, c := range []struct {
		typ      types.RRType
		in, want string
	}{
		{"A", " ", "empty"}, {"TXT", "", "empty"}, {"TXT", "a\xff", "UTF-8"},
		{"A", "192.0.2.01", "IPv4"}, {"A", "::1", "IPv4"}, {"A", "192.0.2.1 192.0.2.2", "too many"},
		{"AAAA", "192.0.2.1", "IPv6"}, {"AAAA", "fe80::1%eth0", "IPv6"},
		{"CNAME", "a..b", "empty label"}, {"CNAME", `a\9`, "broken escape"},
		{"MX", "mail.example", "priority host"}, {"MX", "65536 a", "0 to 65535"}, {"SRV", "1 2 3", "too few"},
		{"TXT", `say "hi"`, "ambiguous"}, {"TXT", `C:\dir`, "ambiguous"}, {"TXT", `"open`, "never closed"},
		{"TXT", `"a" b`, "outside"}, {"TXT", `"\9"`, "broken escape"}, {"TXT", `"\400"`, "broken escape"},
		{"CAA", "0 issue ca.example", "needs quotes"}, {"CAA", `0 is-sue "x"`, "tag"}, {"CAA", `0 issue "x`, "never closed"}, {"CAA", `0 issue "x"y`, "outside"},
		{"NAPTR", `1 1 "" "" "!a!b!" x.example`, "both"}, {"NAPTR", `1 1 "" "` + k255 + `k" "" .`, "255"},
		{"DS", "1 2 3 xyz", "hexadecimal"}, {"SVCB", "1 . =h2", "key=value"}, {"SVCB", `1 . alpn="h2`, "never closed"}, {"SVCB", `1 . a=b\`, "broken escape"},
	} {
		if _, err := normalize.Value(c.typ, c.in); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %q: got %v, want %q", c.typ, c.in, err, c.want)
		}
	}
	if _, err := normalize.UnquoteTXT(`"open`); err == nil {
		t.Error("UnquoteTXT accepts an unclosed quote")
	}
}

func FuzzValue(f *testing.F) {
	all := types.RRType("").Values()
	for _, c := range spelledValues {
		f.Add(uint8(slices.Index(all, c.typ)), c.in)
	}
	f.Fuzz(func(t *testing.T, index uint8, in string) {
		typ := all[int(index)%len(all)]
		once, err := normalize.Value(typ, in)
		set := zt.Plain("x", typ, in)
		mended, errs := normalize.Mend(set)
		if (err == nil) != (errs == nil) {
			t.Fatalf("%s %q: Value says %v, and Mend %v", typ, in, err, errs)
		}
		if err != nil {
			return
		}
		if twice, err := normalize.Value(typ, once); twice != once {
			t.Errorf("%s %q gives %q, and then %q, %v", typ, in, once, twice, err)
		}
		if again, errs := normalize.Mend(mended); errs != nil || zt.Show(again) != zt.Show(mended) || !normalize.Equal(set, mended) {
			t.Errorf("%s %q is mended to %s, and then to %s, %v", typ, in, zt.Show(mended), zt.Show(again), errs)
		}
		if sent := *mended.ResourceRecords[0].Value; strings.ContainsFunc(sent, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Errorf("%s %q is sent as %q", typ, in, sent)
		}
	})
}

func FuzzTXT(f *testing.F) {
	for _, s := range []string{"", `a "b" \ ;`, "é\x00\xff", k255 + k255 + "x"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value := normalize.QuoteTXT(text)
		if back, err := normalize.UnquoteTXT(value); back != text || err != nil {
			t.Errorf("%q is quoted as %q, and read as %q, %v", text, value, back, err)
		}
		if canonical, _ := normalize.Value("TXT", value); canonical != value {
			t.Errorf("%q is not canonical: %q", value, canonical)
		}
	})
}
