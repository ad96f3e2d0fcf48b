package tfplan_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/r53plan/r53plan/changeset/tfplan"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func withChanges(changes ...string) string {
	return `{"format_version":"1.2","resource_changes":[` + strings.Join(changes, ",") + `]}`
}

func recordChange(actions, after string) string {
	return `{"address":"aws_route53_record.a","mode":"managed","type":"aws_route53_record","name":"a","change":{"actions":[` + actions + `],"after":` + after + `}}`
}

func TestReadSaysWhatIsWrong(t *testing.T) {
	for _, c := range []struct{ why, input, want string }{
		{"empty", " \r\n", `empty; run "terraform plan -out=plan.bin"`},
		{"binary plan", "PK\x03\x04\x14\x00\xff", `binary plan; run "terraform show -json"`},
		{"state file", `{"version":4,"serial":2,"lineage":"4242","resources":[]}`, "a state, not a plan; run"},
		{"state as shown", `{"format_version":"1.0","values":{"root_module":{}}}`, "a state, not a plan; run"},
		{"log", `{"@level":"info","@message":"4242"}` + "\n" + `{"@level":"info"}` + "\n", `log of "terraform plan -json"`},
		{"plan as text", "Terraform will perform 4242", "not one whole JSON document: see line 1"},
		{"cut short", "{\n" + `"format_version":"1.2","variables":{"key":"4242`, "see line 2"},
		{"UTF-16 with no mark", "{\x00}\x00", "not UTF-8"},
		{"Latin-1", "{\"a\":\"caf\xe9\"}", "not UTF-8"},
		{"other JSON", `{"ResourceRecordSets":[]}`, "not a Terraform plan"},
		{"an array", `[4242]`, "not a Terraform plan"},
		{"null", `null`, "not a Terraform plan"},
		{"too deep", strings.Repeat("[", 100_000), "not one whole JSON document"},
		{"newer format", `{"format_version":"2.0","resource_changes":[]}`, "format_version 2.0"},
		{"errored", `{"format_version":"1.2","resource_changes":[],"errored":true}`, "ended in an error"},
		{"no address", withChanges(`{}`), "no address"},
		{"new action", withChanges(recordChange(`"merge"`, `{}`)), "aws_route53_record.a: its action"},
		{"a zone's new action", withChanges(`{"address":"aws_route53_zone.a","type":"aws_route53_zone","change":{"actions":["merge"]}}`), "aws_route53_zone.a: its action"},
		{"no values", withChanges(recordChange(`"create"`, `null`)), "aws_route53_record.a: in its values after, zone_id is missing"},
		{"no values before", withChanges(recordChange(`"update"`, `{"zone_id":"Z","type":"A"}`)), "in its values before"},
		{"wrong type", withChanges(recordChange(`"create"`, `{"ttl":4242.5}`)), `aws_route53_record.a: in its values after, "ttl" has the wrong type`},
	} {
		t.Run(c.why, func(t *testing.T) {
			_, err := tfplan.Read(strings.NewReader(c.input))
			wantError(t, err, c.want)
			if strings.Contains(err.Error(), "4242") {
				t.Errorf("the error quotes the input: %v", err)
			}
		})
	}
}

func TestReadRejectsALargeFileUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "plan.json"))
	must(t, err)
	defer file.Close()
	must(t, file.Truncate(512<<20+1))
	_, err = tfplan.Read(file)
	wantError(t, err, "limit of 512 MiB")
	if offset, _ := file.Seek(0, 1); offset != 0 {
		t.Errorf("%d bytes were read", offset)
	}
}

func TestReadTakesAByteOrderMark(t *testing.T) {
	resources := []resource{destroyed("old", www), created(`new["ü"]`, www)}
	for _, e := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		data, err := e.NewEncoder().Bytes(append(planJSON(t, resources), "\r\n"...))
		must(t, err)
		report, err := read(t, data).Check([]tfplan.Listing{{Zone: testZone, Sets: setsBefore(resources)}})
		must(t, err)
		if got := summarize(report); got != `loss: new["ü"] old` {
			t.Errorf("%v: %s", e, got)
		}
	}
}

func TestOtherResources(t *testing.T) {
	other := func(mode, kind string) string {
		return `{"address":"x.y","mode":"` + mode + `","type":"` + kind + `","name":"y","change":{"actions":["update"],"after":{"ttl":"long","records":7}}}`
	}
	for input, want := range map[string]string{
		`{"format_version":"1.2","planned_values":{}}`:                       "to change: 0. No risk found.\n",
		`{"format_version":"1.2","planned_values":{},"complete":false}`:      "left resources out of this plan",
		withChanges(other("managed", "cloudflare_record")):                   "to change: 0. No risk found.\n",
		withChanges(other("data", "aws_route53_record")):                     "to change: 0. No risk found.\n",
		withChanges(other("managed", "aws_route53_records_exclusive")):       "1 not judged",
		withChanges(other("managed", "aws_route53_traffic_policy_instance")): "1 not judged",
		withChanges(recordChange(`"create"`, `{"zone_id":"Z","type":"A"}`)):  "unmanaged records were not seen:\n    Z\n",
	} {
		report, err := read(t, []byte(input)).Check([]tfplan.Listing{{Zone: testZone, Sets: zt.Apex()}})
		must(t, err)
		if !strings.Contains(report.String(), want) {
			t.Errorf("%s gave %q, want %q", input, report, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, c := range verdictCases {
		f.Add(planJSON(f, c.resources))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		plan, err := tfplan.Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		report, err := plan.Check([]tfplan.Listing{{Zone: testZone, Sets: append(zt.Apex(), www, origin, wildcard)}})
		if err == nil && strings.ContainsRune(everything(report), '\x1b') {
			t.Errorf("%q", everything(report))
		}
	})
}
