package changeset_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

const (
	parentApex = "example.com."
	childApex  = "dev.example.com."
	otherApex  = "example.org."
)

var errDenied = errors.New("denied")

func ownServers(apex string) zt.Set {
	return zt.Plain(apex, "NS", "ns."+strings.ReplaceAll(apex, ".", "-")+"x.example.net.")
}

// zoneInput returns a zone that has its own name servers besides the given record sets.
func zoneInput(apex string, current, desired []zt.Set, opts ...changeset.Option) changeset.ZoneInput {
	return changeset.ZoneInput{
		Zone: changeset.Zone{Name: apex, ID: "Z" + fmt.Sprint(len(apex), apex[len(apex)-4:len(apex)-1])}, Options: opts,
		Current: append(slices.Clone(current), ownServers(apex)), Desired: desired,
	}
}

// outlineOf lists the changes by stage, and then each zone's problems by rule.
func outlineOf(plans changeset.ZonePlans) (lines []string) {
	for stage := range plans.StageCount() {
		for _, p := range plans {
			for _, batch := range p.Stage(stage).Batches() {
				for _, c := range batch.Changes {
					lines = append(lines, fmt.Sprintf("%d %s: %s %s", stage, p.Plan.Zone().Name, c.Action, zt.Key(*c.ResourceRecordSet)))
				}
			}
		}
	}
	for _, p := range plans {
		rejected, _ := errors.AsType[changeset.Problems](p.Err)
		lines = slices.Concat(lines, byRule("rejected", rejected), byRule("skipped", p.Plan.Skipped()), byRule("warning", p.Plan.Warnings()))
	}
	return lines
}

func byRule(kind string, problems changeset.Problems) (lines []string) {
	for _, p := range problems {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(kind, " ", p.Rule, " ", p.Key)))
	}
	return lines
}

func TestDiffZones(t *testing.T) {
	type sets = []zt.Set
	www, app, db := zt.A("www", 1), zt.A("app.dev", 2), zt.A("db.dev", 3)
	delegation := zt.TTL(ownServers(childApex), 3600)
	validation := zt.CNAME("_"+strings.Repeat("a", 32)+".dev", "_"+strings.Repeat("b", 32)+".xyz.acm-validations.aws.")
	invalid := zt.Plain("db.dev", "A", "no address")
	for why, c := range map[string]struct {
		zones []changeset.ZoneInput
		want  []string
	}{
		"a child has its record sets before it is delegated to": {
			[]changeset.ZoneInput{zoneInput(parentApex, sets{www, app}, sets{www, delegation}), zoneInput(childApex, nil, sets{app, db})},
			[]string{
				"0 dev.example.com.: CREATE app.dev.example.com. A", "0 dev.example.com.: CREATE db.dev.example.com. A",
				"1 example.com.: DELETE app.dev.example.com. A", "1 example.com.: CREATE dev.example.com. NS",
			},
		},
		"a record set that is not moved is a warning": {
			[]changeset.ZoneInput{zoneInput(parentApex, sets{www, db}, sets{www, delegation}), zoneInput(childApex, sets{app}, sets{app})},
			[]string{"0 example.com.: DELETE db.dev.example.com. A", "0 example.com.: CREATE dev.example.com. NS", "warning answer-not-moved db.dev.example.com. A"},
		},
		"a child that is folded back keeps its record sets in that run": {
			[]changeset.ZoneInput{zoneInput(parentApex, sets{www, delegation}, sets{www, app}), zoneInput(childApex, sets{app}, nil)},
			[]string{"0 example.com.: DELETE dev.example.com. NS", "0 example.com.: CREATE app.dev.example.com. A", "skipped delegation-cached app.dev.example.com. A"},
		},
		"and loses them in the next": {
			[]changeset.ZoneInput{zoneInput(parentApex, sets{www, app}, sets{www, app}), zoneInput(childApex, sets{app}, nil)},
			[]string{"0 dev.example.com.: DELETE app.dev.example.com. A"},
		},
		"a child that is not planned still shows what is left behind": {
			[]changeset.ZoneInput{
				zoneInput(parentApex, sets{www, delegation}, sets{www, app}),
				{Zone: changeset.Zone{Name: childApex}, Current: sets{ownServers(childApex), app, db}, ReadOnly: true},
			},
			[]string{"0 example.com.: DELETE dev.example.com. NS", "0 example.com.: CREATE app.dev.example.com. A", "warning answer-not-moved db.dev.example.com. A"},
		},
		"a child that is in use is not emptied, whatever its parent hides": {
			[]changeset.ZoneInput{zoneInput(parentApex, sets{delegation, app}, sets{delegation, app}), zoneInput(childApex, sets{app}, nil)},
			[]string{"rejected safe-empty-desired"},
		},
		"a child that skips a name is not delegated to": {
			[]changeset.ZoneInput{
				zoneInput(parentApex, sets{www, db}, sets{www, delegation}), zoneInput(childApex, nil, sets{app, invalid}, changeset.SkipInvalid()),
			},
			[]string{
				"0 dev.example.com.: CREATE app.dev.example.com. A",
				"skipped skip-dependency db.dev.example.com. A", "skipped skip-dependency dev.example.com. NS", "skipped type-a db.dev.example.com. A",
			},
		},
		"a delegation to other servers is a warning": {
			[]changeset.ZoneInput{zoneInput(parentApex, sets{www}, sets{www, zt.Plain("dev", "NS", "typo.example.net.")}), zoneInput(childApex, sets{app}, sets{app})},
			[]string{"0 example.com.: CREATE dev.example.com. NS", "warning delegation-mismatch dev.example.com. NS"},
		},
		"a CNAME moves after its new target comes and before its old one goes": {
			[]changeset.ZoneInput{
				zoneInput(parentApex, sets{zt.CNAME("www", "old.example.org.")}, sets{zt.CNAME("www", "new.example.org.")}),
				zoneInput(otherApex, sets{zt.A("old.example.org.", 1)}, sets{zt.A("new.example.org.", 1)}),
			},
			[]string{
				"0 example.org.: CREATE new.example.org. A",
				"1 example.com.: DELETE www.example.com. CNAME", "1 example.com.: CREATE www.example.com. CNAME",
				"2 example.org.: DELETE old.example.org. A",
			},
		},
		"removing another zone's mail server is a warning": {
			[]changeset.ZoneInput{
				zoneInput(parentApex, sets{www, zt.A("mx", 1)}, sets{www}),
				zoneInput(otherApex, sets{zt.Plain(otherApex, "MX", "1 mx.example.com.")}, sets{zt.Plain(otherApex, "MX", "1 mx.example.com.")}),
			},
			[]string{"0 example.com.: DELETE mx.example.com. A", "warning answer-no-host example.org. MX"},
		},
		"nothing relies on a zone that could not be read": {
			[]changeset.ZoneInput{
				{Zone: changeset.Zone{Name: parentApex}, Err: errDenied},
				zoneInput(childApex, sets{app, db}, sets{db, zt.A("new.dev", 1)}),
				zoneInput(otherApex, nil, sets{zt.CNAME("www.example.org.", "www")}),
			},
			[]string{
				"0 dev.example.com.: CREATE new.dev.example.com. A",
				"skipped skip-dependency app.dev.example.com. A", "skipped skip-dependency www.example.org. CNAME",
			},
		},
		"a certificate's validation that moves is no warning": {
			[]changeset.ZoneInput{zoneInput(parentApex, sets{www, validation}, sets{www, delegation}), zoneInput(childApex, sets{validation}, sets{validation})},
			[]string{"0 example.com.: DELETE " + zt.Key(validation).String(), "0 example.com.: CREATE dev.example.com. NS"},
		},
		"ties can leave no safe order": {
			[]changeset.ZoneInput{
				zoneInput(parentApex, sets{zt.CNAME("www", "old.example.org.")}, sets{zt.CNAME("www", "new.example.org.")}),
				zoneInput(otherApex, sets{zt.A("old.example.org.", 1)}, sets{zt.A("new.example.org.", 1)}, changeset.Tie("old", "new")),
			},
			[]string{"rejected zone-order www.example.com. CNAME", "rejected zone-order new.example.org. A", "rejected zone-order old.example.org. A"},
		},
	} {
		if diff := cmp.Diff(c.want, outlineOf(changeset.DiffZones(c.zones))); diff != "" {
			t.Errorf("%s:\n%s", why, diff)
		}
	}
}

func TestSkippedRemovalLeavesNoWarningOfItsLoss(t *testing.T) {
	host, mx, pointer := zt.A("host", 1), zt.Plain("m", "MX", "1 "+zt.Full("host")), zt.CNAME("www."+otherApex, zt.Full("host"))
	failed := zoneInput(otherApex, []zt.Set{pointer}, nil)
	failed.Err = errDenied
	plans := changeset.DiffZones([]changeset.ZoneInput{zoneInput(parentApex, []zt.Set{host, mx}, []zt.Set{mx}), failed})
	if diff := cmp.Diff([]string{"skipped skip-dependency host.example.com. A"}, outlineOf(plans)); diff != "" {
		t.Error(diff)
	}
}

func TestMovesAreNoMassRemoval(t *testing.T) {
	hosts, kept := zt.Hosts("h%d.dev", 40, 1), []zt.Set{zt.A("www", 1), ownServers(childApex)}
	for moved, wantRejection := range map[int]bool{40: false, 38: false, 10: true} {
		plans := changeset.DiffZones([]changeset.ZoneInput{zoneInput(parentApex, append(hosts, kept[0]), kept), zoneInput(childApex, nil, hosts[:moved])})
		if rejected := plans[0].Err != nil; rejected != wantRejection {
			t.Errorf("with %d of 40 record sets moved, the error is %v", moved, plans[0].Err)
		}
	}
}

func TestWaitIsTheTTLOfTheOldDelegation(t *testing.T) {
	app := []zt.Set{zt.A("app.dev", 1)}
	plans := changeset.DiffZones([]changeset.ZoneInput{zoneInput(parentApex, []zt.Set{zt.TTL(ownServers(childApex), 3600)}, app), zoneInput(childApex, app, nil)})
	data, err := json.Marshal(plans)
	var loaded changeset.ZonePlans
	if err := errors.Join(err, json.Unmarshal(data, &loaded)); err != nil {
		t.Fatal(err)
	}
	if plans[1].Wait != time.Hour || loaded[1].Wait != time.Hour {
		t.Errorf("the wait is %v, and %v once saved", plans[1].Wait, loaded[1].Wait)
	}
}

func TestSavedZonePlansThatAreRejected(t *testing.T) {
	plan, err := changeset.Diff(changeset.Zone{Name: parentApex}, nil, []zt.Set{zt.A("www", 1)})
	one, _ := json.Marshal(plan)
	if err != nil {
		t.Fatal(err)
	}
	for saved, want := range map[string]string{
		`{"zonesFormat":2,"zones":[]}`:                          "format 2",
		`{"zonesFormat":1}`:                                     `no "zones"`,
		`{"zonesFormat":1,"zones":[],"unchanged":[{}]}`:         "unchanged[0] needs",
		`{"zonesFormat":1,"zones":[{}]}`:                        "no plan",
		`{"zonesFormat":1,"zones":[],"extra":1}`:                "extra",
		`{"zonesFormat":1,"zones":[{"stages":[0,1],"plan":P}]}`: "one stage for each",
		`{"zonesFormat":1,"zones":[{"stages":[-1],"plan":P}]}`:  "one stage for each",
		`[]`: "not a saved plan",
	} {
		err := json.Unmarshal([]byte(strings.Replace(saved, ":P", ":"+string(one), 1)), new(changeset.ZonePlans))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, and should mention %q", saved, err, want)
		}
	}
}

func TestStageOfABatchWithNoStageIsZero(t *testing.T) {
	p := changeset.ZonePlan{Stages: []int{1, 3}}
	for batch, want := range map[int]int{-1: 0, 0: 1, 1: 3, 2: 0} {
		if got := p.StageOf(batch); got != want {
			t.Errorf("batch %d is in stage %d, want %d", batch, got, want)
		}
	}
}

func TestThenJoinsThePlansOfOneZone(t *testing.T) {
	a, b, c := zt.A("a", 1), zt.A("b", 1), zt.A("c.example.org.", 1)
	first := changeset.DiffZones([]changeset.ZoneInput{zoneInput(parentApex, nil, []zt.Set{a})})
	second := changeset.DiffZones([]changeset.ZoneInput{zoneInput(otherApex, nil, []zt.Set{c}), zoneInput(parentApex, []zt.Set{a}, []zt.Set{a, b})})
	joined := first.Then(second)
	want := []string{"0 example.com.: CREATE a.example.com. A", "1 example.com.: CREATE b.example.com. A", "1 example.org.: CREATE c.example.org. A"}
	if diff := cmp.Diff(want, outlineOf(joined)); diff != "" || len(joined) != 2 {
		t.Errorf("%d zones:\n%s", len(joined), diff)
	}
}

func TestAuditZones(t *testing.T) {
	type sets = []zt.Set
	public := func(apex string, current ...zt.Set) changeset.ZoneInput { return zoneInput(apex, current, nil) }
	private := func(apex string, current ...zt.Set) changeset.ZoneInput {
		z := public(apex, current...)
		z.Zone.Private = true
		return z
	}
	type zones = []changeset.ZoneInput
	delegation, elsewhere := ownServers(childApex), zt.Plain("dev", "NS", "ns.example.net.")
	toApp := zt.CNAME("www.example.org.", "app.dev")
	for why, c := range map[string]struct {
		zones zones
		want  []string
	}{
		"a delegation that agrees":           {zones{public(parentApex, delegation), public(childApex)}, nil},
		"a delegation to another account":    {zones{public(parentApex, elsewhere), public(otherApex, toApp)}, nil},
		"a delegation to other servers":      {zones{public(parentApex, elsewhere), public(childApex)}, []string{"0 delegation-mismatch dev.example.com. NS"}},
		"a child with no delegation":         {zones{public(parentApex), public(childApex)}, []string{"1 delegation-missing dev.example.com. NS"}},
		"a private child":                    {zones{public(parentApex), private(childApex)}, nil},
		"a grandchild under another account": {zones{public(parentApex, elsewhere), public("a." + childApex)}, nil},
		"a file with no name servers":        {zones{public(parentApex, elsewhere), {Zone: changeset.Zone{Name: childApex}, Current: sets{zt.A("a.dev", 1)}}}, nil},
		"a second zone of the child's name": {
			zones{public(parentApex, delegation), public(childApex), {Zone: changeset.Zone{Name: childApex}, Current: sets{elsewhere}}},
			[]string{"2 delegation-missing dev.example.com. NS"},
		},
		"a CNAME to nothing in a child": {
			zones{public(parentApex, delegation), public(childApex), public(otherApex, toApp)}, []string{"2 answer-no-host www.example.org. CNAME"},
		},
		"a CNAME to a child's wildcard": {zones{public(parentApex, delegation), public(childApex, zt.A("*.dev", 1)), public(otherApex, toApp)}, nil},
		"a mail server with no address": {
			zones{public(parentApex, zt.Plain("mx", "TXT", `"x"`)), public(otherApex, zt.Plain(otherApex, "MX", "1 mx.example.com."))},
			[]string{"1 answer-no-host example.org. MX"},
		},
		"a public CNAME to a private name": {
			zones{public(parentApex), private(parentApex, zt.A("app.dev", 1)), public(otherApex, toApp)}, []string{"2 answer-no-host www.example.org. CNAME"},
		},
		"a CNAME into a zone that could not be read": {
			zones{{Zone: changeset.Zone{Name: parentApex}, Err: errDenied}, public(otherApex, zt.CNAME("www.example.org.", "www")), public(childApex)}, nil,
		},
		"a private CNAME to a private name": {zones{public(parentApex), private(parentApex, zt.A("app.dev", 1)), private(otherApex, toApp)}, nil},
	} {
		var got []string
		for i, audit := range changeset.AuditZones(c.zones) {
			if !errors.Is(audit.Err, c.zones[i].Err) {
				t.Fatal(audit.Err)
			}
			got = append(got, byRule(fmt.Sprint(i), audit.Findings)...)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", why, diff)
		}
	}
}
