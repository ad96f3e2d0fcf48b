package changeset_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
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
	for file, format := range map[string]changeset.Format{"plan.txt": changeset.PlainText, "plan.md": changeset.Markdown} {
		want, err := os.ReadFile("testdata/" + file)
		if got := samplePlan(t).Render(format, nil); err != nil || got != string(want) {
			t.Errorf("%s: %v, got:\n%s", file, err, got)
		}
	}
}

func TestWhatTakesAnswersAwayComesFirst(t *testing.T) {
	spf := func(host string) zt.Set {
		return zt.Plain("@", "TXT", `"v=spf1 include:`+host+`.example.net ip4:192.0.2.0/24 -all"`)
	}
	current := sets{zt.A("a", 1), zt.A("b", 1, 2), zt.A("c", 1), spf("old"), zt.Plain("z", "NS", "ns.example.net.")}
	plan := mustPlan(t, current, sets{zt.A("aa", 1), zt.A("b", 1), zt.A("c", 2), spf("new")})
	const want = `Zone example.com. (Z0000000EXAMPLE, public)

Taken away: 2 A, 1 NS
- z.example.com. NS  TTL 60: ns.example.net.
- a.example.com. A  TTL 60: 192.0.2.1
~ b.example.com. A  - 192.0.2.2

Updates: 1 A, 1 TXT
~ example.com. TXT
    - "v=spf1 include:old.example.net ip4:192.0.2.0/24 -all"
    + "v=spf1 include:new.example.net ip4:192.0.2.0/24 -all"
~ c.example.com. A  - 192.0.2.1; + 192.0.2.2

Additions: 1 A
+ aa.example.com. A  TTL 60: 192.0.2.1

1 to create, 3 to update, 2 to delete, in 1 batch.
5 values removed.
Resolvers may keep old answers for up to 60 seconds, the TTL of a.example.com. A.
`
	if got := plan.String(); got != want {
		t.Errorf("got:\n%s", got)
	}
	coloured := plan.Render(changeset.ColouredText, nil)
	if !strings.Contains(coloured, "\x1b[31m- z.example.com.") || regexp.MustCompile("\x1b\\[[0-9]+m").ReplaceAllString(coloured, "") != want {
		t.Errorf("in colour:\n%q", coloured)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const id = "\u009b2J\u202e\n```\n# <b>"
	plan := mustPlan(t, nil, sets{zt.Weighted(zt.Plain("a", "TXT", "````` @all"), id, 1)})
	batches, _ := plan.BatchesJSON()
	saved, _ := json.Marshal(plan)
	markdown := plan.Render(changeset.Markdown, nil)
	for _, text := range []string{plan.String(), markdown, string(batches), string(saved)} {
		if strings.ContainsAny(text, "\u009b\u202e") || strings.Contains(text, "\n#") {
			t.Errorf("unescaped: %q", text)
		}
	}
	var back []types.ChangeBatch
	if err := json.Unmarshal(batches, &back); err != nil || *back[0].Changes[0].ResourceRecordSet.SetIdentifier != id {
		t.Errorf("the escapes change the meaning: %v, %s", err, batches)
	}
	if !strings.Contains(markdown, "\n``````diff\n+ a.") {
		t.Errorf("the fence is too short:\n%s", markdown)
	}
}

func TestEnumsPrintAsWords(t *testing.T) {
	type words struct {
		A changeset.Allowance
		R changeset.Reason
	}
	in := words{changeset.MassRemoval | changeset.Adoption, changeset.PolicyChanged}
	data, err := json.Marshal(in)
	var out words
	if err := errors.Join(err, json.Unmarshal(data, &out)); err != nil || out != in || string(data) != `{"A":"mass removal, adoption","R":"policy changed"}` {
		t.Errorf("%s, %v", data, err)
	}
	if got := fmt.Sprint(changeset.Allowance(0), changeset.Reason(0)); got != "none Reason(0)" {
		t.Error(got)
	}
	for _, bad := range []string{`{"A":"all"}`, `{"R":"whim"}`} {
		if json.Unmarshal([]byte(bad), &out) == nil {
			t.Errorf("%s is accepted", bad)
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
