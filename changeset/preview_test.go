package changeset_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

var known = changeset.DraftZone{Zone: zone}

func unknown(s zt.Set, f changeset.Field) changeset.Draft { return changeset.Draft{Set: s, Unknown: f} }

type drafts = []changeset.Draft

func TestPreview(t *testing.T) {
	a, t1 := zt.A("a", 1), zt.A("t", 1)
	pair := sets{zt.Failover(a, "mine", "PRIMARY"), zt.Failover(a, "theirs", "SECONDARY")}
	latency := drafts{{Set: zt.Latency(a, "mine", "us-east-1")}, {Set: zt.Alias("b", "A", "later")}}
	for _, c := range []struct {
		why                     string
		zone                    changeset.DraftZone
		current                 sets
		drafts                  drafts
		opts                    []changeset.Option
		want, warnings, refused string
	}{
		{why: "an alias with unknown target, zone and TTL", zone: known, want: "a create",
			drafts: drafts{unknown(zt.Set{Name: a.Name, Type: "A", AliasTarget: &types.AliasTarget{}}, changeset.FieldAliasName|changeset.FieldAliasZone|changeset.FieldTTL)}},
		{why: "an unknown address", zone: known, current: sets{a, t1}, drafts: drafts{{Set: zt.A("a"), UnknownValues: 1}, {Set: t1}}, want: "a may change"},
		{why: "beside a new TTL", zone: known, current: sets{a}, drafts: drafts{unknown(zt.TTL(a, 5), changeset.FieldValues)}, want: "a update"},
		{why: "too few unknown values to match", zone: known, current: sets{zt.A("a", 1, 2, 3)}, drafts: drafts{{Set: a, UnknownValues: 1}}, want: "a update"},
		{why: "a known value is invalid", zone: known, drafts: drafts{{Set: zt.Plain("a", "A", "x"), UnknownValues: 1}}, refused: "a type-a"},
		{why: "an unknown name", zone: known, current: sets{a, zt.Plain("b", "TXT", `"t"`)}, drafts: drafts{unknown(t1, changeset.FieldName)},
			want: "@ keep or create or update, a keep or update or delete, b delete"},
		{why: "an unknown name with a bad weight", zone: known, drafts: drafts{unknown(zt.Weighted(a, "w", 999), changeset.FieldName)}, refused: "weighted-range"},
		{why: "an unknown type may be the target", zone: known, drafts: drafts{unknown(t1, changeset.FieldType), {Set: zt.Alias("a", "A", "t")}}, want: "a create, t keep or create or update"},
		{why: "but not under another name", zone: known, drafts: drafts{unknown(t1, changeset.FieldType), {Set: zt.Alias("a", "A", "u")}}, refused: "a alias-target-exists"},
		{why: "a conflict whatever the values", zone: known, drafts: drafts{unknown(a, changeset.FieldValues), unknown(zt.CNAME("a", "t"), changeset.FieldValues)}, refused: "a cname-exclusive"},
		{why: "weighted TTLs may agree", zone: known, drafts: drafts{unknown(zt.Weighted(a, "x", 1), changeset.FieldTTL), {Set: zt.TTL(zt.Weighted(a, "y", 1), 5)}}, want: "a create, a create"},
		{why: "an unknown policy may fit", zone: known, drafts: drafts{unknown(pair[0], changeset.FieldRouting), {Set: zt.Weighted(a, "y", 1)}}, want: "a create, a create"},
		{why: "a zone that does not exist yet", zone: changeset.DraftZone{UnknownName: true, UnknownID: true},
			drafts: drafts{{Set: t1}, {Set: noZoneID(zt.Alias("a", "A", "t"))}, {Set: zt.Apex()[0]}}, want: "a create, @ keep or create or update, t create"},
		{why: "its name is known", zone: changeset.DraftZone{Zone: zone, UnknownID: true}, drafts: drafts{{Set: zt.CNAME("@", "t")}}, refused: "@ cname-apex"},
		{why: "a bad name with an unknown target", zone: known, drafts: drafts{unknown(zt.Alias("a..b", "A", "t"), changeset.FieldAliasName)}, refused: "name-empty-label"},
		{why: "a multivalue alias, whatever its target", zone: known, refused: "a multivalue-limits", drafts: drafts{
			unknown(zt.With(zt.Alias("a", "A", "t"), func(s *zt.Set) { s.SetIdentifier, s.MultiValueAnswer = new("m"), new(true) }), changeset.FieldAliasName),
		}},
		{why: "one key twice in a new zone", zone: changeset.DraftZone{Zone: zone, UnknownID: true}, drafts: drafts{{Set: a}, {Set: zt.A("a", 2)}}, refused: "a key-twice, a key-twice"},
		{why: "no drafts and no ID", zone: changeset.DraftZone{Zone: zone, UnknownID: true}, current: sets{a}, refused: "safe-empty-desired"},
		{why: "no zone name", drafts: drafts{{Set: a}}, refused: "zone-name"},
		{why: "no drafts", zone: known, current: sets{a}, refused: "safe-empty-desired"},
		{why: "others in the way", zone: known, current: pair, drafts: latency, opts: with(changeset.Own(zt.Key(pair[0]))), refused: "a group-one-policy, b alias-target-exists"},
		{why: "someone's equal set costs nothing", zone: known, current: sets{a}, drafts: drafts{{Set: a}}, opts: with(changeset.Own(), changeset.ExpectOthers(), limit(1)),
			warnings: "a not-owned"},
		{why: "others expected", zone: known, current: pair, drafts: latency, opts: with(changeset.Own(zt.Key(pair[0])), changeset.ExpectOthers()),
			want: "a update, b create", warnings: "a group-one-policy, b alias-target-exists"},
	} {
		t.Run(c.why, func(t *testing.T) {
			preview, err := changeset.NewPreview(c.zone, c.current, c.drafts, c.opts...)
			if got := brief(problemsOf(err)); got != c.refused {
				t.Fatalf("refused with %q, want %q: %v", got, c.refused, err)
			}
			if err != nil {
				return
			}
			var got []string
			for _, o := range preview.Outcomes() {
				got = append(got, short(o.Key.Name.String())+" "+o.Effect.String())
			}
			if strings.Join(got, ", ") != c.want || brief(preview.Warnings()) != c.warnings {
				t.Errorf("got %q, want %q:\n%v", got, c.want, preview)
			}
		})
	}
}

func TestResolve(t *testing.T) {
	current := sets{zt.A("a", 1), zt.A("b", 1)}
	preview, err := changeset.NewPreview(known, current, drafts{unknown(current[0], changeset.FieldValues), {Set: current[1]}})
	if err != nil {
		t.Fatal(err)
	}
	accept := with(changeset.Allow(changeset.ChangedValues))
	for _, r := range []row{
		{why: "to nothing", desired: sets{current[0], zt.A("B", 1, 1)}},
		{why: "to an update", desired: sets{zt.A("a", 2), current[1]}, plan: "-a +a"},
		{why: "an unknown to empty", desired: sets{zt.Plain("a", "A", ""), current[1]}, refused: "a value-empty"},
		{why: "a known address changes", desired: sets{current[0], zt.A("b", 2)}, refused: "b preview-value-changed",
			mentions: "desired[1] b.example.com. A: values: '192.0.2.1' in the preview, but '192.0.2.2' now"},
		{why: "accepted", desired: sets{current[0], zt.A("b", 2)}, opts: accept, plan: "-b +b", warnings: "b preview-value-changed"},
		{why: "a new name, accepted", desired: sets{current[0], zt.A("c", 1)}, opts: accept, plan: "-b +c", warnings: "c preview-value-changed"},
		{why: "a known address to empty", desired: sets{current[0], zt.Plain("b", "A", "")}, opts: accept, refused: "b preview-value-changed, b value-empty", mentions: "but '' now"},
		{why: "the zone was edited", current: sets{zt.A("a", 1), zt.A("b", 7), zt.A("c", 1)}, desired: current, opts: accept, refused: "b preview-unforeseen, c preview-unforeseen"},
		{why: "another zone", zone: changeset.Zone{Name: zt.Name, ID: "ZOTHER"}, desired: current, refused: "preview-unforeseen"},
		{why: "fewer sets", desired: current[:1], refused: "preview-unforeseen"},
	} {
		if r.zone.Name == "" {
			r.zone = zone
		}
		if r.current == nil {
			r.current = current
		}
		plan, err := preview.Resolve(r.zone, r.current, r.desired, r.opts...)
		got := [...]string{outline(plan), brief(plan.Warnings()), brief(problemsOf(err))}
		if want := [...]string{r.plan, r.warnings, r.refused}; got != want || !strings.Contains(fmt.Sprint(err), r.mentions) {
			t.Errorf("%s: got %q, want %q: %v", r.why, got, want, err)
		}
	}
}

func TestEveryKnownFieldIsCheckedForDrift(t *testing.T) {
	alias, plain := zt.Weighted(zt.Alias("a", "A", zt.Balancer), "w", 1), zt.A("a", 1)
	elsewhere := zt.Alias("a", "A", "x.xx-new-1.elb.amazonaws.com.")
	for field, pair := range map[changeset.Field][2]zt.Set{
		changeset.FieldName:        {plain, zt.A("b", 1)},
		changeset.FieldType:        {zt.Plain("a", "TXT", "t"), zt.Plain("a", "SPF", "t")},
		changeset.FieldSetID:       {alias, zt.Weighted(alias, "x", 1)},
		changeset.FieldRouting:     {alias, zt.Weighted(alias, "w", 2)},
		changeset.FieldTTL:         {plain, zt.TTL(plain, 5)},
		changeset.FieldValues:      {plain, zt.A("a", 1, 2)},
		changeset.FieldAliasName:   {alias, zt.Weighted(zt.Alias("a", "A", "x"+zt.Balancer), "w", 1)},
		changeset.FieldAliasZone:   {inZone(elsewhere, "ZOLD"), inZone(elsewhere, "ZNEW")},
		changeset.FieldAliasHealth: {alias, zt.With(alias, func(s *zt.Set) { s.AliasTarget.EvaluateTargetHealth = true })},
		changeset.FieldHealthCheck: {alias, zt.With(alias, func(s *zt.Set) { s.HealthCheckId = new("h") })},
	} {
		for _, mask := range []changeset.Field{0, field} {
			preview, err := changeset.NewPreview(known, nil, drafts{unknown(pair[0], mask)})
			if err != nil {
				t.Fatal(err)
			}
			_, err = preview.Resolve(zone, nil, pair[1:])
			if ps := problemsOf(err); mask == 0 && (len(ps) != 1 || ps[0].Drift.Field != field) || mask != 0 && err != nil {
				t.Errorf("%v changes, with %q unknown: %v", field, mask, err)
			}
		}
	}
}

func TestPreviewRemembersItsOptions(t *testing.T) {
	current, desired := sets{zt.A("a", 1), zt.Plain("a", "TXT", `"theirs"`)}, sets{noTTL(zt.A("a", 2))}
	preview, err := changeset.NewPreview(known, current, drafts{{Set: desired[0]}}, changeset.Own(zt.Key(current[0])), changeset.DefaultTTL(5))
	if err != nil {
		t.Fatal(err)
	}
	if plan, err := preview.Resolve(zone, current, desired); err != nil || outline(plan) != "-a +a" {
		t.Errorf("got %v, %v", plan, err)
	}
}

func TestPreviewIsNotSaved(t *testing.T) {
	preview, _ := changeset.NewPreview(known, nil, drafts{{Set: zt.A("a", 1)}})
	for _, value := range []json.Marshaler{preview, *preview} {
		if data, err := json.Marshal(value); err == nil {
			t.Errorf("%T gives %s", value, data)
		}
	}
}

func TestDriftIsNotShared(t *testing.T) {
	preview, _ := changeset.NewPreview(known, nil, drafts{{Set: zt.A("a", 1)}})
	plan, err := preview.Resolve(zone, nil, sets{zt.A("a", 2)}, changeset.Allow(changeset.ChangedValues))
	if err != nil {
		t.Fatal(err)
	}
	plan.Warnings()[0].Drift.Was = "changed"
	if was := plan.Warnings()[0].Drift.Was; was != "192.0.2.1" {
		t.Errorf("the plan now says %q", was)
	}
}
