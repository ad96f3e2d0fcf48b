package changeset_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// samplePlan has every part that a saved plan can.
func samplePlan(t *testing.T) *changeset.Plan {
	current := append(zt.Apex(), zt.Weighted(zt.A("www", 1), "a", 1), zt.Weighted(zt.A("www", 2), "b\t", 2),
		zt.CNAME("shop", "www"), zt.A("pool", 1, 2), zt.Alias("dangling", "A", "gone"))
	desired := sets{
		zt.TTL(zt.Apex()[0], 300), zt.Plain("@", "SOA", "a. b. 1 2 3 4 5"), zt.A("www", 1), zt.Alias("shop", "A", "www"),
		zt.TTL(zt.A("pool", 3, 2), 5), zt.Plain("*", "TXT", "<é>"), zt.Plain("bad", "MX", "mail"),
	}
	return mustPlan(t, current, desired, limit(9), changeset.Comment("release 7"), changeset.SkipInvalid())
}

func TestText(t *testing.T) {
	want, err := os.ReadFile("testdata/plan.txt")
	if got := samplePlan(t).String(); err != nil || got != string(want) {
		t.Errorf("%v, got:\n%s", err, got)
	}
}

// The saved file is never regenerated: every later release must read it whole.
func TestSavedFormat1(t *testing.T) {
	saved, err := os.ReadFile("testdata/plan-format-1.json")
	var loaded changeset.Plan
	if err := errors.Join(err, json.Unmarshal(saved, &loaded)); err != nil {
		t.Fatal(err)
	}
	again, err := json.MarshalIndent(&loaded, "", " ")
	if err != nil || !bytes.Equal(again, bytes.TrimSpace(saved)) {
		t.Errorf("%v, saved again as:\n%s", err, again)
	}
	if plan := samplePlan(t); !reflect.DeepEqual(loaded.Batches(), plan.Batches()) || loaded.Zone().ID != zt.ID || *loaded.Batches()[1].Comment != "release 7" {
		t.Errorf("loaded:\n%v", &loaded)
	}

	for _, c := range []struct{ old, next, want string }{
		{`"format": 1`, `"format": 2, "more": 1`, "has format 2"},
		{`"format": 1,`, ``, "not a saved plan"},
		{`"TTL"`, `"TLL"`, "unknown field"},
		{`"elements": 9`, `"elements": 0`, "limits"},
		{`"warnings": [`, `"warnings": [null,`, "missing"},
		{`"reason": "edited"`, `"reason": ""`, "unknown reason"},
		{`"batch": 0`, `"batch": 7`, "out of order"},
		{`"batch": 0`, `"batch": -1`, "out of order"},
		{`"Name": "pool.`, `"Name": "other.`, "it changes other."},
		{`"Name": "pool.`, `"Name": "..`, "empty label"},
		{`"steps": [`, `"steps": [{"reason": "added"},`, "a set is missing"},
	} {
		err := json.Unmarshal(bytes.Replace(saved, []byte(c.old), []byte(c.next), 1), new(changeset.Plan))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.next, err, c.want)
		}
	}
}

func TestBatchesJSON(t *testing.T) {
	plan := samplePlan(t)
	data, err := plan.BatchesJSON()
	var back []types.ChangeBatch
	if err := errors.Join(err, json.Unmarshal(data, &back)); err != nil || !reflect.DeepEqual(back, plan.Batches()) || bytes.Contains(data, []byte("null")) {
		t.Errorf("%v: %s", err, data)
	}
	var none *changeset.Plan
	if data, _ := none.BatchesJSON(); string(data) != "[]" || none.String() != "No changes.\n" || none.Batches() != nil {
		t.Errorf("a nil plan gives %s", data)
	}
}

func TestInverse(t *testing.T) {
	newer := zt.With(zt.A("new", 1), func(s *zt.Set) { s.SetIdentifier = new("by a newer policy") })
	for why, plan := range map[string]*changeset.Plan{
		"which did not exist": samplePlan(t),
		"cannot be removed":   mustPlan(t, nil, zt.Apex(), changeset.Allow(changeset.ApexChange)),
		"routing policy":      mustPlan(t, sets{newer}, sets{zt.A("a", 1)}),
		"in one batch":        mustPlan(t, sets{zt.A("a", 1, 2, 3)}, sets{zt.A("a", 1)}, changeset.PreferUpsert(), limit(4)),
	} {
		if inverse, err := plan.Inverse(); inverse != nil || err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want %q", err, why)
		}
	}

	current := sets{zt.A("a", 1, 2, 3), zt.A("b", 1, 2, 3)}
	plan := mustPlan(t, current, sets{zt.A("a", 1), zt.A("b", 1)}, changeset.PreferUpsert(), limit(8))
	inverse, err := plan.Inverse()
	if got := outline(plan) + ", then " + outline(inverse); err != nil || got != "~a ~b, then ~b | ~a" {
		t.Errorf("undoing UPSERTs that shrank their sets: %s, %v", got, err)
	}
}

func TestSelectAndThen(t *testing.T) {
	plan := mustPlan(t, nil, zt.Hosts("h%d", 3, 1), limit(1))
	head := plan.Select(func(batch int) bool { return batch != 1 })
	undo, err := head.Inverse()
	if got := outline(head.Then(undo).Then(nil)); err != nil || got != "+h0 | +h2 | -h2 | -h0" || undo.Steps()[0].Reason != changeset.Removed {
		t.Errorf("got %s, %v", got, err)
	}
}
