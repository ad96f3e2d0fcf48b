package normalize_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

func mustName(t *testing.T, s string) normalize.Name {
	t.Helper()
	n, err := normalize.ParseName(s)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

var longest = strings.Repeat(strings.Repeat("a", 63)+".", 3) + strings.Repeat("b", 61)

var spelledNames = []struct{ in, listed, unicode string }{
	{"www.example.com.", "www.example.com.", "www.example.com."},
	{" WWW.Example.COM\n", "www.example.com.", "www.example.com."},
	{"*.example.com", `\052.example.com.`, "*.example.com."},
	{`\052.example.com`, `\052.example.com.`, "*.example.com."},
	{`\101\055b.example`, "a-b.example.", "a-b.example."},
	{`0/25.a\056b.@.\000\377.example`, `0\05725.a\056b.\100.\000\377.example.`, `0\05725.a\056b.\100.\000\377.example.`},
	{"_sip.BÜCHER.example", "_sip.xn--bcher-kva.example.", "_sip.bücher.example."},
	{"bu\u0308cher.example", "xn--bcher-kva.example.", "bücher.example."},
	{"XN--BCHER-KVA.example", "xn--bcher-kva.example.", "bücher.example."},
	{"*.straße.example", `\052.xn--strae-oqa.example.`, "*.straße.example."},
	{"例え。ｊｐ", "xn--r8jz45g.jp.", "例え.jp."},
	{"xn--0.example", "xn--0.example.", "xn--0.example."},
	{longest, longest + ".", longest + "."},
	{strings.Repeat(`\057`, 63), strings.Repeat(`\057`, 63) + ".", strings.Repeat(`\057`, 63) + "."},
}

func TestParseName(t *testing.T) {
	for _, c := range spelledNames {
		if n := mustName(t, c.in); n.String() != c.listed || n.Unicode() != c.unicode {
			t.Errorf("%q gives %q and %q, want %q and %q", c.in, n, n.Unicode(), c.listed, c.unicode)
		}
	}
}

func TestParseNameRefuses(t *testing.T) {
	for in, want := range map[string]string{
		"": "is empty", " . ": "is empty", "a..b": "empty label", ".a": "empty label", "a..": "empty label",
		strings.Repeat("a", 64): "over 63", longest + "b": "over 253", strings.Repeat("ü", 2000): "too long",
		`a\`: "broken escape", `a\.b`: "broken escape", `a\08`: "broken escape", `a\400`: "broken escape",
		"a b": `\040`, "a\x00b": `\000`, "a\xffb": "UTF-8", `ü\052`: "mixes", "a\ufffdb": "international",
	} {
		_, err := normalize.ParseName(in)
		if e, ok := errors.AsType[*normalize.Error](err); !ok || e.Rule == "" || !strings.Contains(e.Error(), want) {
			t.Errorf("%q: got %v, want %q", in, err, want)
		}
	}
}

func TestQualify(t *testing.T) {
	zone := mustName(t, "example.com")
	for in, want := range map[string]string{
		"@": "example.com.", "": "example.com.", "www": "www.example.com.", "*": `\052.example.com.`,
		"WWW.example.com": "www.example.com.", "www.example.net.": "www.example.net.", "myexample.com": "myexample.com.example.com.",
		"a..b": "", longest: "",
	} {
		if got, err := normalize.Qualify(in, zone); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", in, got, err, want)
		}
	}
}

func TestNameRelations(t *testing.T) {
	zone := mustName(t, "example.com")
	for in, want := range map[string]bool{"example.com": true, "a.b.example.com": true, "myexample.com": false, `a\056example.com`: false, "com": false} {
		if got := mustName(t, in).In(zone); got != want {
			t.Errorf("%q in the zone: %v", in, got)
		}
	}
	for in, want := range map[string]bool{"*.a": true, "*": true, "*x.a": false, "a.*.b": false} {
		if got := mustName(t, in).IsWildcard(); got != want {
			t.Errorf("%q is a wildcard: %v", in, got)
		}
	}
	if root := zone.Parent().Parent(); zone.Parent().Bare() != "com" || root != (normalize.Name{}) || !zone.In(root) {
		t.Errorf("the parents of %v are %v and %v", zone, zone.Parent(), root)
	}
}

func TestKeys(t *testing.T) {
	keys := normalize.Keys([]zt.Set{
		zt.Weighted(zt.A("Bücher"), "b\x1b", 1), {}, zt.Plain("bücher", "aaaa"), zt.Weighted(zt.A("bücher"), "a", 1), zt.A("*"),
	})
	slices.SortFunc(keys, normalize.Key.Compare)
	const name = "xn--bcher-kva.example.com. (bücher.example.com.)"
	if got, want := fmt.Sprint(keys), `[*.example.com. A `+name+` A 'a' `+name+` A 'b\x1b' `+name+` AAAA]`; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	var back []normalize.Key
	data, err := json.Marshal(keys)
	if err := errors.Join(err, json.Unmarshal(data, &back)); err != nil || !slices.Equal(back, keys) {
		t.Errorf("%s reads back as %v, %v", data, back, err)
	}
}

func TestAliasZoneID(t *testing.T) {
	for target, want := range map[string]string{
		"DualStack.web-1.us-west-2.elb.amazonaws.com.": "Z1H1FL5HABSF5",
		"net-1.elb.eu-west-2.amazonaws.com":            "ZD4D7Y8KGAS4G",
		"d111.cloudfront.net":                          "Z2FDTNDATAQYW2",
		"s3-website-eu-west-1.amazonaws.com":           "Z1BKCTXD74EZPE",
		"bucket.s3-website-eu-west-1.amazonaws.com":    "Z1BKCTXD74EZPE",
		"web-1.xx-new-1.elb.amazonaws.com":             "",
		"notcloudfront.net":                            "",
		"":                                             "",
	} {
		if got, ok := normalize.AliasZoneID(target); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, want %q", target, got, want)
		}
	}
}

func FuzzName(f *testing.F) {
	for _, c := range spelledNames {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, s string) {
		n, err := normalize.ParseName(s)
		if err != nil {
			return
		}
		if mustName(t, n.String()) != n || mustName(t, n.Unicode()) != n || !normalize.Equal(zt.Set{Name: &s}, zt.Set{Name: new(n.String())}) {
			t.Errorf("%q gives %q and %q, which are not all one name", s, n, n.Unicode())
		}
	})
}

func TestASCII(t *testing.T) {
	for written, want := range map[string]string{
		`\052.Example.com`:         "*.example.com.",
		"bücher.example":           "xn--bcher-kva.example.",
		`1.0\05725.2.in-addr.arpa`: "1.0/25.2.in-addr.arpa.",
		`a\056b\040\134\351.x`:     `a\056b\040\134\351.x.`,
	} {
		name, err := normalize.ParseName(written)
		back, _ := normalize.ParseName(name.ASCII())
		if err != nil || name.ASCII() != want || back != name {
			t.Errorf("%s: got %q, %v; want %q", written, name.ASCII(), err, want)
		}
	}
}

func TestParseCopiesOnlyWhatNeedsMending(t *testing.T) {
	for _, c := range []struct {
		set    zt.Set
		copied bool
	}{
		{zt.A("WWW", 1, 2), false},
		{zt.Plain("a", "CNAME", "Host.example.net"), false},
		{zt.Weighted(zt.Alias("a", "A", zt.Balancer), "w", 0), false},
		{zt.A("a", 1, 1), true},
		{zt.Plain("a", "txt", "bare"), true},
		{zt.TTL(zt.Alias("a", "A", zt.Balancer), 5), true},
	} {
		given := zt.Show(c.set)
		p := normalize.Parse(&c.set)
		if copied := p.Set != &c.set; copied != c.copied || p.Key != zt.Key(c.set) || zt.Show(c.set) != given || *p.Mended().Name != p.Key.Name.String() {
			t.Errorf("%s: copied %t, with the key %s", given, copied, p.Key)
		}
	}
}
