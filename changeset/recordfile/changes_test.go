package recordfile_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

var changeFields = cmp.Options{sdkFields, cmpopts.IgnoreUnexported(types.Change{})}

func change(action string) string {
	return `{"Action": "` + action + `", "ResourceRecordSet": {"Name": "a.example.com", "Type": "A", "TTL": 60, "ResourceRecords": ["192.0.2.1"]}}`
}

func TestLoadChanges(t *testing.T) {
	a := plain("a.example.com", "A", 60, "192.0.2.1")
	both := `"Changes": [` + "\n" + change("delete") + ",\n" + change("CREATE") + "]"
	for _, tt := range []struct{ why, text, comment, zoneID string }{
		{"a batch", `{"Comment": "why", ` + both + `}`, "why", ""},
		{"a request", `{"HostedZoneId": "/hostedzone/Z1", "ChangeBatch": {` + both + `, "Comment": "why"}}`, "why", "Z1"},
		{
			"a list of batches",
			`[{"Comment": "one", "Changes": [` + "\n" + change("DELETE") + `]}, {"Comment": "one", "Changes": []}, {"Comment": "two", "Changes": [` + "\n" + change("CREATE") + "]}]",
			"one; two", "",
		},
	} {
		for _, name := range listingNames {
			want := &recordfile.Batch{
				Changes:   []types.Change{{Action: "DELETE", ResourceRecordSet: &a}, {Action: "CREATE", ResourceRecordSet: &a}},
				Positions: []recordfile.Position{{File: name, Line: 2}, {File: name, Line: 3}},
				Comment:   tt.comment,
				ZoneID:    tt.zoneID,
			}
			got, err := recordfile.LoadChanges(strings.NewReader(tt.text), name)
			if diff := cmp.Diff(want, got, changeFields); diff != "" {
				t.Errorf("%s, %s: %v\n%s", tt.why, name, err, diff)
			}
		}
	}
}

func TestLoadChangesReadsAPlansBatches(t *testing.T) {
	current := zt.Mixed(3000)
	for _, desired := range [][]set{current, zt.Desired(current, 1, false)} {
		plan, err := changeset.Diff(testZone, current, desired, changeset.Comment("why"))
		if err != nil {
			t.Fatal(err)
		}
		data, err := plan.BatchesJSON()
		if err != nil {
			t.Fatal(err)
		}
		got, err := recordfile.LoadChanges(strings.NewReader(string(data)), "stdin")
		if err != nil {
			t.Fatal(err)
		}
		var want []types.Change
		for _, b := range plan.Batches() {
			want = append(want, b.Changes...)
		}
		if !reflect.DeepEqual(want, got.Changes) {
			t.Errorf("%d batches: got %d changes, which are not the plan's %d", plan.Len(), len(got.Changes), len(want))
		}
	}
}

func TestLoadChangesRejections(t *testing.T) {
	twice := func(first, second string) string {
		return `[{"Changes": [` + change(first) + "]},\n" + `{"Changes": [` + change(second) + "]}]"
	}
	for _, r := range []rejection{
		{"", 0, "holds no records"},
		{"www 60 IN A 192.0.2.1\n", 0, "expected JSON or YAML: a change batch"},
		{`{"ResourceRecordSets": [], "IsTruncated": false}`, 1, "expected a change batch"},
		{"[" + change("CREATE") + "]", 1, `found a list of objects with the field "Action"`},
		{`{"Comment": "why"}`, 1, "Changes is missing"},
		{`{"ChangeBatch": {"Changes": null}}`, 1, "Changes is missing"},
		{`{"ChangeBatch": {"Changes": []}, "Changes": []}`, 1, "both inside and outside"},
		{`{"Changes": [], "Coment": "why"}`, 1, `did you mean "Comment"?`},
		{`{"Changes": [` + change("UPDATE") + `]}`, 1, `Changes[0].Action: "UPDATE" is not CREATE, DELETE or UPSERT`},
		{"Changes:\n- ResourceRecordSet: {}\n", 2, "has no Action"},
		{"Changes:\n- Action: DELETE\n", 2, "has no ResourceRecordSet"},
		{"Changes:\n- Action: DELETE\n  ResourceRecordSet:\n    Wieght: 1\n", 4, `did you mean "Weight"?`},
		{`{"Changes": [` + change("CREATE"), 1, "cut short"},
		{twice("CREATE", "DELETE"), 2, "a.example.com. A is also changed by an earlier batch, on line 1"},
		{twice("UPSERT", "UPSERT"), 2, "earlier batch"},
		{twice("DELETE", "DELETE"), 2, "earlier batch"},
	} {
		_, err := recordfile.LoadChanges(strings.NewReader(r.text), "stdin")
		wantOnlyError(t, err, "stdin", r.line, r.cause)
	}
}
