package proof

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"pgregory.net/rapid"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/strictzone"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

// damage makes a set that may be invalid, by itself or in its zone, in a way that
// the planner does not mend.
func (d dice) damage(set zt.Set) zt.Set {
	return zt.With(set, func(s *zt.Set) {
		switch d.roll(13) {
		case 0:
			s.Name = new(d.name())
		case 1:
			s.Name = new(pick(d, "", "www.example.net.", "a..example.com.", strings.Repeat("x", 64)+".example.com.", "@"))
		case 2:
			s.Type = pick(d, pick(d, allTypes...), "CNAME", "BOGUS")
			if s.AliasTarget == nil && s.Type != "BOGUS" {
				s.ResourceRecords = d.values(*s.Name, s.Type)
			}
		case 3:
			s.SetIdentifier = pick(d, nil, new("green"), new(strings.Repeat("i", 129)))
		case 4:
			routings[d.roll(len(routings))](s, d.roll(2))
		case 5:
			*s = zt.Set{Name: s.Name, Type: s.Type, TTL: s.TTL, ResourceRecords: s.ResourceRecords, AliasTarget: s.AliasTarget, SetIdentifier: new("green")}
			routings[d.roll(len(routings))](s, d.roll(2))
		case 6:
			if s.AliasTarget == nil {
				s.TTL = pick(d, nil, new(int64(7)), new(int64(-1)), new(int64(1<<31)))
			}
		case 7:
			s.ResourceRecords = zt.Records(pick(d, "", `"unclosed`, `"a" b`)) // invalid for every type
			s.ResourceRecords = append(s.ResourceRecords, zt.Records("")...)
		case 8:
			s.TTL, s.ResourceRecords, s.AliasTarget = nil, nil, zt.Alias("x", s.Type, d.name()).AliasTarget
		case 9:
			if s.AliasTarget != nil {
				s.AliasTarget.HostedZoneId = new(pick(d, zt.ID, zt.BalancerZone))
			}
		case 10:
			s.HealthCheckId = pick(d, nil, new(zt.HealthCheck), new(strings.Repeat("h", 65)))
		case 11:
			if s.Weight != nil {
				s.Weight = new(pick[int64](d, -1, 255, 256))
			}
		case 12:
			if s.Type == "CNAME" && s.AliasTarget == nil {
				s.ResourceRecords = zt.Records(pick(d, []string{*s.Name}, []string{"one.example.net.", "two.example.net."})...)
			} else if s.AliasTarget == nil && s.Type != "TXT" && s.Type != "SPF" {
				s.ResourceRecords = zt.Records(pick(d, "192.0.2.256", "10 a b", "1 2 3 zz zz", "70000 mx.example.net.", "::1"))
			}
		}
	})
}

// damaged returns a valid zone with some sets damaged, added or dropped. No key
// repeats, and the apex NS and SOA are left out.
func (d dice) damaged(zone []zt.Set) []zt.Set {
	sets := slices.Clone(zone[:len(zone)-2])
	for n := pick(d, 1, 1, 2); n > 0 && len(sets) > 0; n-- {
		i := d.roll(len(sets))
		bad := d.damage(sets[i])
		if !d.oneIn(3) {
			sets = slices.Delete(sets, i, i+1)
		}
		if !slices.ContainsFunc(append(sets, zt.Apex()...), func(s zt.Set) bool { return keyText(&s) == keyText(&bad) }) && !d.oneIn(10) {
			sets = append(sets, bad)
		}
	}
	return sets
}

// canHold reports whether the sets can be created in any order.
func canHold(sets []zt.Set) error {
	z := strictzone.New(zt.Name, zt.ID)
	err := z.Seed(zt.Apex()...)
	for left, before := slices.Clone(sets), 0; len(left) != before; {
		before, err = len(left), nil
		left = slices.DeleteFunc(left, func(s zt.Set) bool {
			refusal := z.Apply(create(s))
			err = errors.Join(err, refusal)
			return refusal == nil
		})
	}
	return err
}

// leansOnWildcard reports whether an alias needs a wildcard. There the judge accepts
// all that is unsettled, and the planner only what DNS would answer without a loop.
func leansOnWildcard(sets []zt.Set) bool {
	return slices.ContainsFunc(sets, func(s zt.Set) bool {
		return dangles(s, sets) && slices.ContainsFunc(sets, func(w zt.Set) bool {
			under, ok := strings.CutPrefix(*w.Name, `\052`)
			return ok && w.Type == s.Type && strings.HasSuffix(*s.AliasTarget.DNSName, under)
		})
	})
}

func TestRefusesExactlyWhatCannotBeHeld(t *testing.T) {
	var refused, accepted int
	rapid.Check(t, func(t *rapid.T) {
		d := dice{t}
		desired := d.damaged(d.zone(nil))
		plan, err := changeset.Diff(zone, zt.Apex(), desired)
		if held := canHold(desired); (err == nil) != (held == nil) && (err == nil || !leansOnWildcard(desired)) {
			t.Fatalf("Diff: %v\nthe judge: %v\n%s", err, held, zt.Show(desired...))
		}
		if err != nil {
			refused++
			return
		}
		accepted++
		d.apply(d.judge(zt.Apex()), plan, nil)
	})
	t.Logf("%d refused, %d accepted", refused, accepted)
	if !t.Failed() && refused+accepted >= 500 && min(refused, accepted) < (refused+accepted)/5 {
		t.Error("the damage is too one-sided to prove much")
	}
}

func TestUnownedAndSkippedSetsNeverChange(t *testing.T) {
	var partial int
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		desired := tr.target
		if !tr.oneIn(4) {
			desired = tr.damaged(tr.target)
		}
		foreign := map[normalize.Key]bool{}
		var own []normalize.Key
		for _, key := range normalize.Keys(tr.current) {
			if foreign[key] = tr.oneIn(6); !foreign[key] {
				own = append(own, key)
			}
		}
		tied := []string{tr.name(), tr.name()}
		opts := append(slices.Clip(tr.opts), changeset.SkipInvalid(), changeset.Allow(changeset.EmptyDesired), changeset.Tie(tied...),
			pick(tr.dice, changeset.Own(own...), changeset.Manage(func(k normalize.Key) bool { return !foreign[k] })))
		keepAll := tr.oneIn(5)
		if keepAll {
			opts = append(opts, changeset.NoRemovals())
		}
		if tr.oneIn(4) {
			tr.zone.Guardrails = []types.ChangeGuardrailName{"ALIAS_TARGET_CHECK"}
			tr.judge.Guardrails = tr.zone.Guardrails
		}
		plan, err := changeset.Diff(tr.zone, tr.current, desired, opts...)
		t.Logf("desired:\n%s", zt.Show(desired...))
		if err != nil {
			t.Fatalf("a record blocks the rest: %v", err)
		}

		skipped := map[string]bool{}
		for _, p := range plan.Skipped() {
			skipped[p.Key.Name.String()] = true
		}
		if len(skipped) > 0 && plan.Len() > 0 {
			partial++
		}
		for _, step := range plan.Steps() {
			name := step.Key.Name.String()
			if skipped[name] || foreign[step.Key] || keepAll && step.After == nil ||
				slices.Contains(tied, name) && (skipped[tied[0]] || skipped[tied[1]]) {
				t.Fatalf("%s changes\n%v", step.Key, plan)
			}
		}
		tr.apply(tr.judge, plan, nil)
		was, is := meanings(tr.current), meanings(tr.judge.Sets())
		for _, s := range tr.current {
			if (foreign[zt.Key(s)] || skipped[*s.Name]) && is[keyText(&s)] != was[keyText(&s)] {
				t.Fatalf("%s has changed\n%v", keyText(&s), plan)
			}
		}
		for _, s := range desired {
			if key, err := normalize.KeyOf(s); err == nil && !skipped[key.Name.String()] && is[keyText(&s)] != meanings([]zt.Set{s})[keyText(&s)] {
				t.Fatalf("%s is neither planned nor skipped\n%v", key, plan)
			}
		}
	})
	t.Logf("%d plans were partial", partial)
}
