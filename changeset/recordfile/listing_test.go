package recordfile_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile"
)

// fill gives every exported field under v a value, each a different one.
func fill(t *testing.T, v reflect.Value, n *int64) {
	*n++
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), n)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0), n)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(t, value, n)
			}
		}
	case reflect.String:
		v.SetString(fmt.Sprint("text", *n))
	case reflect.Int32, reflect.Int64:
		v.SetInt(*n)
	case reflect.Bool:
		v.SetBool(true)
	default:
		t.Fatalf("the SDK has a field of a new kind: %v", v.Type())
	}
}

// This fails when the SDK gains a field that fields.go or a writer lacks.
func TestCoversEveryFieldOfTheSDK(t *testing.T) {
	sets := make([]set, 2) // the second marshals as nulls and empty strings
	fill(t, reflect.ValueOf(&sets[0]).Elem(), new(int64))
	data, err := json.Marshal(sets)
	if err != nil {
		t.Fatal(err)
	}
	wantSets(t, "a.json", string(data), sets...)
	wantSets(t, "a.yaml", string(data), sets...)

	full := sets[0]
	full.Name, full.Type, full.AliasTarget.DNSName = new("a.example.com."), "NEW", new("b.example.net.")
	for _, format := range []recordfile.Format{recordfile.YAML, recordfile.JSON} {
		wantSets(t, "stdin", written(t, format, full), full)
	}
}

// JSON is also YAML, so each of these runs through both readers.
var listingNames = []string{"a.json", "a.yaml"}

func TestListings(t *testing.T) {
	for _, tt := range []struct {
		why, text string
		want      []set
	}{
		{"an explicit empty list", `[]`, nil},
		{"an explicit empty listing", `{"ResourceRecordSets": []}`, nil},
		{
			"a last page from an SDK",
			`{"ResponseMetadata": {"a": [1, {"b": "]}\""}, null]}, "IsTruncated": false, "MaxItems": "300",
			  "NextRecordName": null, "NextRecordType": "", "ResourceRecordSets": [{"TTL": 0}]}`,
			[]set{{TTL: new(int64(0))}},
		},
		{
			"keys in any case, and text as written",
			`{"resourcerecordsets": [{"NAME": " WWW.Example.com", "type": "a", "ttl": 300.0, "resourceRecords": [{"value": "x"}, "y"]}]}`,
			[]set{plain(" WWW.Example.com", "a", 300, "x", "y")},
		},
		{
			"quoted numbers and booleans",
			`[{"TTL": "60", "Weight": " 0", "MultiValueAnswer": "False", "AliasTarget": {"EvaluateTargetHealth": "true"}}]`,
			[]set{{TTL: new(int64(60)), Weight: new(int64(0)), MultiValueAnswer: new(false), AliasTarget: &types.AliasTarget{EvaluateTargetHealth: true}}},
		},
		{"a number keeps its text", `[{"SetIdentifier": 1.10}]`, []set{{SetIdentifier: new("1.10")}}},
		{"the planner judges what is new", `[{"Type": "NEW", "Region": "moon-1"}]`, []set{{Type: "NEW", Region: "moon-1"}}},
		{"escapes", `[{"N\u0061me": "\\052.caf\u00e9", "SetIdentifier": ""}]`, []set{{Name: new(`\052.café`), SetIdentifier: new("")}}},
	} {
		t.Run(tt.why, func(t *testing.T) {
			for _, name := range listingNames {
				wantSets(t, name, tt.text, tt.want...)
			}
		})
	}
}

func TestListingRejections(t *testing.T) {
	for _, name := range listingNames {
		wantRejections(t, name, []rejection{
			{"[{\"TTL\": 1,\n\"TTL\": 2}]", 2, "[0]: the field TTL is given twice"},
			{`[{"Name": null, "name": "a"}]`, 1, "Name is given twice"},
			{`{"ResourceRecordSets": [{}], "resourceRecordSets": []}`, 1, "ResourceRecordSets is given twice"},
			{"{\"ResourceRecordSets\": [],\n\"IsTruncated\": true}", 2, "IsTruncated: the list is truncated"},
			{`{"ResourceRecordSets": [], "NextToken": "abc"}`, 1, "NextToken: the list is truncated"},
			{`{"IsTruncated": false, "NextRecordName": "a.", "ResourceRecordSets": []}`, 1, "NextRecordName: the list is truncated"},
			{`{}`, 1, "missing or null"},
			{`{"ResourceRecordSets": null}`, 1, "missing or null"},
			{`null`, 1, "found null"},
			{`12`, 1, "found a single value"},
			{"[{},\nnull]", 2, "[1]: expected an object, found null"},
			{`[[{}]]`, 1, "[0]: expected an object, found a list"},
			{`[{"ResourceRecords": [null]}]`, 1, "[0].ResourceRecords[0]: expected an object, found null"},
			{`[{"ResourceRecords": "192.0.2.1"}]`, 1, "expected a list"},
			{`[{"Name": ["a", "b"]}]`, 1, "Name: expected a single value"},
			{`{"ResourceRecordSet": []}`, 1, `under ResourceRecordSets; found an object with the field "ResourceRecordSet"`},
			{"[{\"Type\": \"A\"},\n{\"Wieght\": 1}]", 2, `[1]: unknown field "Wieght"; did you mean "Weight"?`},
			{`[{"Type": "A", "set_identifier": "a"}]`, 1, `did you mean "SetIdentifier"?`},
			{`[{"Type": "A", "AliasTarget": {"ZoneId": "Z"}}]`, 1, `did you mean "HostedZoneId"?`},
			{`[{"Type": "A", "GeoLocation": {"\u001bx": 1}}]`, 1, `"\x1bx"; the fields here are ContinentCode, CountryCode, SubdivisionCode`},
			{`[{"TTL": 1.5}]`, 1, `TTL: "1.5" is not a whole number`},
			{`[{"TTL": "3.000"}]`, 1, "not a whole number"},
			{`[{"Weight": ""}]`, 1, "not a whole number"},
			{`[{"TTL": 99999999999999999999}]`, 1, "out of range"},
			{`[{"GeoProximityLocation": {"Bias": 4294967297}}]`, 1, "out of range"},
			{`[{"MultiValueAnswer": "maybe"}]`, 1, "neither true nor false"},
			{`[{"MultiValueAnswer": []}]`, 1, "expected a boolean"},
		})
	}
}

func TestJSONRejections(t *testing.T) {
	wantRejections(t, "a.json", []rejection{
		{"[]\n[{}]", 2, "more data follows"},
		{"[\n{},\n]", 3, "remove the comma"},
		{"[\n// old\n]", 2, "comments are not allowed"},
		{"[\n{\"TTL\": NaN}\n]", 2, `invalid JSON at "NaN}"`},
		{"[\n{\"Name\": \"a", 2, "cut short"},
		{`[{"Name": "\ud800"}]`, 1, "surrogate"},
		{`[{"GeoLocation": {"CountryCode": false}}]`, 1, "found a boolean"},
		{strings.Repeat("[", 20000), 1, "max depth"},
	})
}

func TestJSONCutAnywhereIsRejectd(t *testing.T) {
	text := strings.TrimSpace(samples["a.json"])
	for n := range len(text) {
		if _, err := read("stdin", text[:n]); err == nil {
			t.Errorf("read %q", text[:n])
		}
	}
}

func TestYAMLScalarsKeepTheirText(t *testing.T) {
	for _, text := range []string{"NO", "1.10", "010", "0x1F", "1e3", "true", "2024-01-02", "1:2:3:4:5:6:7:8"} {
		wantSets(t, "a.yaml", "---\n- SetIdentifier: "+text+"\n---\n", set{SetIdentifier: &text})
	}
}

func TestYAMLAnchorsAndMerges(t *testing.T) {
	wantSets(t, "a.yaml", `
- &a {Name: a, Type: A, TTL: &ttl 60, ResourceRecords: &values [x]}
- &b {name: b, <<: *a}
- {<<: [{TTL: 5}, *b], Type: TXT}
- {Name: d, Type: A, TTL: *ttl, ResourceRecords: *values}
`, plain("a", "A", 60, "x"), plain("b", "A", 60, "x"), plain("b", "TXT", 5, "x"), plain("d", "A", 60, "x"))
}

func TestYAMLRejections(t *testing.T) {
	repeat := func(item string, n int) string { return "[" + strings.Repeat(item+",", n) + "]" }
	merges := "[&m0 {TTL: 1}"
	for i := range 20 {
		merges += fmt.Sprintf(", &m%d {<<: %s}", i+1, repeat(fmt.Sprint("*m", i), 9))
	}
	wantRejections(t, "a.yaml", []rejection{
		{"- Name: a\n---\n- Name: b\n", 2, "a second YAML document"},
		{"- Name: a\n  Type: A\n  Name: b\n", 3, "Name is given twice"},
		{"- Name: a\n-\n", 2, "found null"},
		{"ResourceRecordSets:\n", 1, "missing or null"},
		{"- Name: a\n  Type: 'A", 2, "invalid YAML"},
		{"- Type: A\n  Name: *.example.com\n", 2, "put quotes around"},
		{"- Type: A\n  Name: @\n", 2, "starts with * or @"},
		{"- Name: 'a'\n\tType: A\n", 2, "indented with a tab"},
		{"%TAG ! tag:example.com,2026:\n---\n[]\n", 0, "%TAG is not supported"},
		{"- Name: a\n  Type:\u00a0A\n  TTL: 1\n", 2, "no-break space"},
		{"- Name: !Sub www.${Zone}\n", 1, `the YAML tag "!Sub"`},
		{"- ResourceRecords: !Split [a, b]\n", 1, `the YAML tag "!Split"`},
		{"- <<: {TTL: 1}\n  <<: {TTL: 2}\n", 1, "<< is given twice"},
		{"- <<: {TTL: 1, ttl: 2}\n", 1, "TTL is given twice"},
		{"- <<: a\n", 1, "<< takes an object"},
		{"- &a {<<: *a}\n", 1, "refer to themselves"},
		{merges + "]", 1, "expand too far"},
		{"[&s {Name: " + strings.Repeat("x", 1<<16) + "}, " + repeat("*s", 2000)[1:], 1, "expand too far"},
	})
}

func TestOriginField(t *testing.T) {
	wantLines(t, "a.yaml", `
ResourceRecordSets:
- {Name: "@", Type: MX, ResourceRecords: [10 mail, 20 mx.example.net, "30  @", 40 mx.example.com, 50 db.internal, 0 ., bad]}
- {Name: www, Type: cname, ResourceRecords: [web.v2]}
- {Name: web.v2, Type: A}
- {Name: web.blue, Type: TXT, ResourceRecords: [www]}
- {Name: "*.a", Type: NAPTR, ResourceRecords: ['1 2 "a  b" "" "" sip']}
- {Name: b.Example.com, Type: A, AliasTarget: {DNSName: "@"}}
- {Name: c.example.net., Type: A, AliasTarget: {DNSName: d1.cloudfront.net}}
- {Name: '\100', Type: A, AliasTarget: {DNSName: web.blue}}
- {Name: "", Type: A}
Origin: Example.com
`,
		"example.com. - MX 10 mail.example.com. | 20 mx.example.net | 30  example.com. | 40 mx.example.com | 50 db.internal | 0 . | bad",
		"www.example.com. - cname web.v2.example.com.",
		"web.v2.example.com. - A ",
		"web.blue.example.com. - TXT www",
		`*.a.example.com. - NAPTR 1 2 "a  b" "" "" sip.example.com.`,
		"b.Example.com - A alias example.com.",
		"c.example.net. - A alias d1.cloudfront.net",
		`\100.example.com. - A alias web.blue.example.com.`,
		" - A ",
	)
	wantLines(t, "a.yaml", `[{Name: "@", Type: CNAME, ResourceRecords: [www]}]`, "@ - CNAME www")
	wantRejections(t, "a.yaml", []rejection{{"ResourceRecordSets: []\nOrigin: a..b\n", 2, "Origin: name 'a..b' has an empty label"}})
}
