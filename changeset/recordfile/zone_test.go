package recordfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset/recordfile"
)

func TestZoneValues(t *testing.T) {
	long := strings.Repeat("x", 255)
	for _, tt := range []struct{ record, want string }{
		{`AAAA 2001:DB8:0::1`, `2001:DB8:0::1`},
		{`AAAA ::ffff:192.0.2.1`, `::ffff:192.0.2.1`},
		{`CNAME @`, `example.com.`},
		{`NS Ns1`, `Ns1.example.com.`},
		{`PTR a\032b\.c.example.net.`, `a\040b\056c.example.net.`},
		{`MX 0 .`, `0 .`},
		{`SRV 1 2 443 sip`, `1 2 443 sip.example.com.`},
		{"SOA ns first\\.last (\n1 ; serial\n2h 15m\n2w 1d)", `ns.example.com. first\056last.example.com. 1 7200 900 1209600 86400`},
		{"TXT (\"one \" ; comment\n\n\"two\"\n\"\")", `"one " "two" ""`},
		{`TXT "a""b"`, `"a" "b"`},
		{`TXT word ; a comment`, `"word"`},
		{`TXT a\;\ b`, `"a;\040b"`},
		{`TXT "a";comment`, `"a"`},
		{`CNAME www.@`, `www.example.com.`},
		{`CNAME a\.@`, `a\056@.example.com.`},
		{`CNAME \@`, `\100.example.com.`},
		{`NAPTR 1 2 s "SIP D2U" "" next`, `1 2 "s" "SIP D2U" "" next.example.com.`},
		{`TXT ""`, `""`},
		{`TXT "a;b\;c (d) “e”"`, `"a;b;c (d) “e”"`},
		{`TXT "caf\195\169 \" \\065 \é"`, `"caf\303\251 \" \\065 é"`},
		{`TXT "` + long + `y"`, `"` + long + `" "y"`},
		{`TXT "` + long + `" ` + long + ` y\;`, `"` + long + `" "` + long + `" "y;"`},
		{`TXT "; AWS routing=x"`, `"; AWS routing=x"`},
		{`SPF "v=spf1 -all"`, `"v=spf1 -all"`},
		{`CAA 0 issue ca.example.net`, `0 issue "ca.example.net"`},
		{`CAA 0 issue ""`, `0 issue ""`},
		{`NAPTR 1 2 "u" "E2U+sip" "!(.*)!\\1\064x!" .`, `1 2 "u" "E2U+sip" "!(.*)!\\1\100x!" .`},
		{"DS 1 RSASHA256 2 ( aB\ncd )", `1 8 2 aBcd`},
		{`TLSA 03 00 01 00 cd`, `3 0 1 00cd`},
		{`SSHFP 4 2 ab cd`, `4 2 abcd`},
		{`HTTPS 1 . alpn="h3,h2" no-default-alpn`, `1 . alpn="h3,h2" no-default-alpn`},
		{`SVCB 1 svc key667="a\010"`, `1 svc.example.com. key667="a\012"`},
	} {
		t.Run(tt.record, func(t *testing.T) {
			rrType := types.RRType(strings.Fields(tt.record)[0])
			wantSets(t, "a.zone", "@ 60 IN "+tt.record, plain("example.com.", rrType, 60, tt.want))
		})
	}
}

func TestZones(t *testing.T) {
	a := func(label string, ttl int64, values ...string) set {
		return plain(label+".example.com.", "A", ttl, values...)
	}
	const ip1, ip2 = "192.0.2.1", "192.0.2.2"
	noTTL := a("a", 0, ip1)
	noTTL.TTL = nil
	for _, tt := range []struct {
		why, text string
		want      []set
	}{
		{
			"a set may be scattered and respelled", "Www 60 A 192.0.2.1\nb A 192.0.2.1\n\\119WW.EXAMPLE.COM. in 1m a 192.0.2.2\n",
			[]set{a("Www", 60, ip1, ip2), a("b", 60, ip1)},
		},
		{"an indented line has the last name", "a 0 A 192.0.2.1\n; note\n\n\tA 192.0.2.2\n", []set{a("a", 0, ip1, ip2)}},
		{"a name may look like a type or a TTL", "mx 1 A 192.0.2.1\n300 A 192.0.2.1\n", []set{a("mx", 1, ip1), a("300", 1, ip1)}},
		{"no TTL is invented", "a IN A 192.0.2.1\n", []set{noTTL}},
		{"a TTL on one record serves its set", "a A 192.0.2.1\na 60 A 192.0.2.2\n", []set{a("a", 60, ip1, ip2)}},
		{"$TTL beats the last TTL", "$ttl 1h30m\na 5 A 192.0.2.1\nb A 192.0.2.1\n", []set{a("a", 5, ip1), a("b", 5400, ip1)}},
		{
			"$ORIGIN may be relative or the root", "$ORIGIN sub\na 1 A 192.0.2.1\n$ORIGIN .\nb.example.com A 192.0.2.1\n",
			[]set{a("a.sub", 1, ip1), a("b", 1, ip1)},
		},
		{
			"an escaped dot is not a label's end", `a\.b 1 A 192.0.2.1` + "\na.b A 192.0.2.1\n" + `a\046b A 192.0.2.2`,
			[]set{a(`a\056b`, 1, ip1, ip2), a("a.b", 1, ip1)},
		},
		{
			"wildcards and Unicode stay", "* 1 A 192.0.2.1\n\\042 A 192.0.2.2\nbücher A 192.0.2.1\n",
			[]set{a("*", 1, ip1, ip2), a("bücher", 1, ip1)},
		},
		{"$GENERATE follows $TTL", "$TTL 9\n$GENERATE 1-2 h$ A 192.0.2.$\n", []set{a("h1", 9, ip1), a("h2", 9, ip2)}},
		{
			"$GENERATE has steps, modifiers and escapes", `$GENERATE 1-4/2 ${9,3,x} 7 TXT "$ $$ \$ \010"`,
			[]set{plain("00a.example.com.", "TXT", 7, `"1 $ $ \012"`), plain("00c.example.com.", "TXT", 7, `"3 $ $ \012"`)},
		},
	} {
		t.Run(tt.why, func(t *testing.T) { wantSets(t, "a.zone", tt.text, tt.want...) })
	}
}

func TestZoneRejections(t *testing.T) {
	const ok = "ok 60 A 192.0.2.1\n"
	wantRejections(t, "a.zone", []rejection{
		{ok + "a TXT v=spf1 mx -all\n", 2, `may mean "v=spf1 mx -all" or "v=spf1" "mx" "-all"; write`},
		{ok + "a TXT v=DMARC1; p=reject\n", 2, `may mean "v=DMARC1; p=reject" or "v=DMARC1" and a comment`},
		{ok + "a TXT v=DMARC1;\n", 2, `may mean "v=DMARC1;" or`},
		{ok + "a SPF \"v=spf1\" -all\n", 2, `may mean "v=spf1 -all" or "v=spf1" "-all"; write`},
		{ok + `a TXT "say \"hi\"" more`, 2, `may mean "say \"hi\" more" or "say \"hi\"" "more"; write`},
		{ok + `a TXT "\"a\"" b\"`, 2, `may mean "\"a\" b\"" or "\"a\"" "b\""; write`},
		{ok + "a TXT 'v=spf1 -all'\n", 2, "not in quotes"},
		{ok + "a TXT \"a\"b\n", 2, "text outside its quotes"},
		{ok + "a CAA 0 issue ca.example.net; account=1\n", 2, `may mean "ca.example.net; account=1"`},
		{ok + "IN MX 10 mx.example.net.\n", 2, "IN may be the record's name or its class"},
		{ok + "@ 600 IN A WebsiteBuilder Site\n", 2, "not an IPv4 address"},
		{ok + "@ 60 AZURE ALIAS A /subscriptions/1\n", 2, "alias record"},
		{ok + "@ DNSKEY 257 3 13 abcd\n", 2, "DNSSEC"},
		{ok + "; Transfer failed.\n", 2, "records may be missing"},
		{";  Database file example.com.dns for example.com zone.\nmy\\040pc A 192.0.2.1\n", 2, `\040 is decimal in a zone file, but may be octal`},
		{ok + "a CNAME " + strings.Repeat("x.", 124) + "x\n", 2, "too long"},
		{"$ORIGIN a..b.\n" + ok, 1, "has an empty label"},
		{ok + "a CH TXT x\n", 2, "has only IN"},
		{ok + "a HINFO x y\n", 2, `"HINFO" is not one that Route 53 has`},
		{ok + "a IN CNMAE x\n", 2, `"CNMAE" is not a TTL, a class or a record type`},
		{ok + " www A 192.0.2.1\n", 2, "remove the space before it"},
		{" A 192.0.2.1\n", 1, "there is none"},
		{ok + "www 60", 2, "has no type"},
		{ok + "www 60 TXT ; none\n" + ok, 2, "has no data"},
		{ok + "@ SOA a b 1 2\n", 2, "4 of its 7 fields"},
		{ok + "@ DS 1 8 2\n", 2, "3 of its 4 fields"},
		{ok + "@ SOA a b (\n1 2 ; cut", 2, "never closed"},
		{ok + "a TXT x)\n", 2, "has no ("},
		{ok + "a TXT \"x\nb TXT y\"\n", 2, "quote is not closed"},
		{ok + "a TXT x \\\ny\n", 2, "ends with a backslash"},
		{ok + "a TXT “v=spf1 -all”\n", 2, "U+201C"},
		{ok + "\ufeffa A 192.0.2.1\n", 2, "U+FEFF"},
		{ok + "a A 192.0.2.256\n", 2, "the A record's value '192.0.2.256' is not an IPv4 address"},
		{ok + "a A 192.0.2.1 192.0.2.2\n", 2, "too many fields"},
		{ok + `a A \# 4 c0000201`, 2, "generic"},
		{ok + `a TXT "\351"`, 2, `\351 is not three decimal digits`},
		{ok + `a\1 A 192.0.2.1`, 2, `\1 is not three decimal digits`},
		{ok + `\052.example.com. A 192.0.2.1`, 2, "write * or 4"},
		{ok + "a..b A 192.0.2.1\n", 2, "has an empty label"},
		{ok + "a CNAME \"b\"\n", 2, "in quotes"},
		{ok + "#old 60 A 192.0.2.1\n", 2, "start with a semicolon"},
		{ok + "a 1y A 192.0.2.1\n", 2, `"1y" is not a TTL`},
		{"$TTL 18446744073709551617\n", 1, "is not a TTL"},
		{"$ZONE example.com.\n", 1, "is not one of $ORIGIN"},
		{"$INCLUDE other.zone\n", 1, "AllowInclude"},
		{ok + `w 60 IN A 192.0.2.1 ; AWS routing="WEIGHTED" weight=1 identifier="one"`, 2, "routing policy"},
		{ok + "w 60 AWS ALIAS A ok $self false\n", 2, "alias record"},
		{ok + "@ 60 IN ALIAS ok\n", 2, "alias record"},
		{ok + ";w 300 IN R53_ALIAS ok atype=A\n", 2, "alias record"},
		{"$GENERATE 2-1 h$ A 192.0.2.$\n", 1, "not a $GENERATE range"},
		{"$GENERATE 1-2/0 h$ A 192.0.2.$\n", 1, "not a $GENERATE range"},
		{"$GENERATE 1-2 h${0,2,n} A 192.0.2.$\n", 1, "is not ${offset,width,base}"},
		{"$GENERATE 1-2 h${-2} A 192.0.2.$\n", 1, "is not ${offset,width,base}"},
		{"$GENERATE 1-2 h$ TXT x\n$GENERATE 1-65535 i$ TXT x\n", 2, "more than 65536 records"},
	})
}

func TestTheSOAsMinimumIsTheLastResort(t *testing.T) {
	const soa = " SOA ns. admin. 1 2 3 4 500\n"
	for text, want := range map[string]int64{
		"@" + soa + "b 7 TXT x\na TXT x\n":                          500,
		"a TXT x\n@ 60" + soa:                                       500,
		"@ 60" + soa + "a TXT x\n":                                  60,
		"$TTL 9\n@" + soa + "a TXT x\n":                             9,
		"@" + soa + "$TTL 9\na TXT x\n":                             9,
		"; Database file z.dns for z zone.\n@ 60" + soa + "a TXT x": 500,
	} {
		got := lines(load(t, "a.zone", text).Sets)
		if !slices.Contains(got, fmt.Sprintf(`a.example.com. %d TXT "x"`, want)) {
			t.Errorf("%q: want TTL %d, got %q", text, want, got)
		}
	}
}

func TestWarningsOfMixedTTLsAreCapped(t *testing.T) {
	warnings := load(t, "a.zone", "$GENERATE 1-60 h$ 9 TXT x\n$GENERATE 1-60 h$ 5 TXT y\n").Warnings
	if len(warnings) != 51 {
		t.Fatalf("got %d warnings", len(warnings))
	}
	wantError(t, warnings[50], "a.zone", 1, "10 more record sets")
}

func TestOrigin(t *testing.T) {
	const text = "1 60 PTR host.example.com.\n"
	_, err := recordfile.Read(strings.NewReader(text), "z")
	wantError(t, err, "z", 1, "there is no origin")

	_, err = recordfile.Read(strings.NewReader(text), "z", recordfile.Origin("a..b"))
	wantError(t, err, "z", 0, "not a domain name")

	for _, own := range []string{"$ORIGIN example.com\nwww 60 TXT x\n", "example.com 60 SOA a. b. 1 2 3 4 5\n"} {
		sets, err := recordfile.Read(strings.NewReader(own), "z")
		if err != nil || !strings.HasSuffix(*sets[0].Name, "example.com.") {
			t.Errorf("%q names its own zone: got %q, %v", own, lines(sets), err)
		}
	}

	const listed = `0\05726.2.0.192.in-addr.arpa.`
	sets, err := recordfile.Read(strings.NewReader(text), "z", recordfile.Origin(listed))
	if err != nil || *sets[0].Name != "1."+listed {
		t.Errorf("an origin as Route 53 lists it: got %v, %v", sets, err)
	}
}

func TestZoneSetsShareNoTTL(t *testing.T) {
	sets, err := read("a.zone", "a 60 TXT x\nb TXT x\nc TXT x\n")
	if err != nil || sets[0].TTL == sets[1].TTL || sets[1].TTL == sets[2].TTL {
		t.Errorf("editing one TTL would change another: %v, %v", sets, err)
	}
}

func TestInclude(t *testing.T) {
	dir := t.TempDir()
	path := func(name string) string { return filepath.Join(dir, name) }
	for name, text := range map[string]string{
		"main":     "$ORIGIN example.com.\na 60 TXT 1\n$INCLUDE \"sub/part\" lab\n TXT 2\nb TXT 3\n",
		"sub/part": "\ufeffc TXT 4\r\n$INCLUDE leaf\r\n",
		"sub/leaf": "$ORIGIN example.net.\nd TXT 5\n",
		"loop":     "$INCLUDE loop\n",
		"wide":     strings.Repeat("$INCLUDE sub/leaf\n", 1001),
		"missing":  "\n$INCLUDE none\n",
		"outer":    "$INCLUDE sub/bad\n",
		"sub/bad":  "\n\nx. A\n",
		"hollow":   "x. TXT 1\n$INCLUDE sub/void\n",
		"sub/void": "; nothing\n",
	} {
		if err := os.MkdirAll(filepath.Dir(path(name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	main, err := os.Open(path("main"))
	if err != nil {
		t.Fatal(err)
	}
	defer main.Close()
	got, err := recordfile.Load(main, path("main"), recordfile.AllowInclude())
	if err != nil {
		t.Fatal(err)
	}
	want := []set{
		plain("a.example.com.", "TXT", 60, `"1"`, `"2"`), plain("c.lab.example.com.", "TXT", 60, `"4"`),
		plain("d.example.net.", "TXT", 60, `"5"`), plain("b.example.com.", "TXT", 60, `"3"`),
	}
	if diff := cmp.Diff(want, got.Sets, sdkFields); diff != "" {
		t.Error(diff)
	}
	places := []recordfile.Position{
		{File: path("main"), Line: 2}, {File: path("sub/part"), Line: 1}, {File: path("sub/leaf"), Line: 2}, {File: path("main"), Line: 5},
	}
	if diff := cmp.Diff(places, got.Positions); diff != "" {
		t.Error(diff)
	}

	for _, tt := range []struct {
		read, file string
		line       int
		cause      string
	}{
		{"loop", "loop", 1, "include itself"},
		{"wide", "wide", 1001, "more than 1000 files"},
		{"missing", "missing", 2, path("none")},
		{"outer", "sub/bad", 3, "no data"},
		{"hollow", "sub/void", 0, "no records"},
	} {
		_, err := recordfile.ReadFile(path(tt.read), recordfile.AllowInclude())
		wantError(t, err, path(tt.file), tt.line, tt.cause)
	}
}
