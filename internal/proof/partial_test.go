package proof

import (
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

// planSkipping returns a plan under SkipInvalid, and the names that it skips.
func (tr *trial) planSkipping(target []zt.Set, more ...changeset.Option) (*changeset.Plan, map[string]bool) {
	asked := tr.ask(target)
	tr.Logf("guardrails %v, asked:\n%v", tr.zone.Guardrails, asked)
	plan, err := asked.plan(tr.zone, tr.current, slices.Concat(tr.opts, more, []changeset.Option{changeset.SkipInvalid()})...)
	if err != nil {
		tr.Fatalf("a record blocks the rest: %v", err)
	}
	skipped := map[string]bool{}
	for _, p := range plan.Skipped() {
		skipped[p.Key.Name.String()] = true
	}
	if len(skipped) > 0 && plan.Len() > 0 {
		tr.count("partial")
	}
	return plan, skipped
}

func TestUnownedAndSkippedSetsNeverChange(t *testing.T) {
	eachWay(t, shares{"partial": 40}, func(tr *trial) {
		target := tr.target
		if !tr.oneIn(4) {
			target = tr.damaged(tr.target)
		}
		foreign := map[normalize.Key]bool{}
		var own []normalize.Key
		for _, key := range normalize.Keys(tr.current) {
			foreign[key] = tr.oneIn(6)
			if !foreign[key] {
				own = append(own, key)
			}
		}
		tied := []string{tr.name(), tr.name()}
		opts := []changeset.Option{
			changeset.Tie(tied...), pick(tr.dice, changeset.Own(own...), changeset.Manage(func(k normalize.Key) bool { return !foreign[k] })),
		}
		keepsAll := tr.oneIn(5)
		if keepsAll {
			opts = append(opts, changeset.NoRemovals())
		}
		if tr.oneIn(3) {
			tr.zone.Guardrails = tr.someOf(certainGuardrails)
		}
		tr.Logf("tied %v, keeping all %v, owning %v", tied, keepsAll, own)
		plan, skipped := tr.planSkipping(target, opts...)

		after := tr.apply(tr.current, plan, nil)
		for _, step := range plan.Steps() {
			name := step.Key.Name.String()
			tiedToSkipped := slices.Contains(tied, name) && (skipped[tied[0]] || skipped[tied[1]])
			if skipped[name] || foreign[step.Key] || keepsAll && step.After == nil || tiedToSkipped {
				tr.Fatalf("%s changes", step.Key)
			}
		}
		is := meanings(after)
		for _, s := range tr.current {
			if (foreign[zt.Key(s)] || skipped[*s.Name]) && is[keyText(&s)] != meaning(s) {
				tr.Fatalf("%s has changed", keyText(&s))
			}
		}
		for _, s := range target {
			if key, err := normalize.KeyOf(s); err == nil && !skipped[key.Name.String()] && is[keyText(&s)] != meaning(s) {
				tr.Fatalf("%s is neither written nor skipped", key)
			}
		}
		removed, _, _ := differences(tr.current, target)
		for _, s := range removed {
			// Diff's options narrow what it removes, whereas Patch is asked by name.
			spared := tr.way == byDiff && (keepsAll || foreign[zt.Key(s)])
			if !spared && !skipped[*s.Name] && is[keyText(&s)] != "" {
				tr.Fatalf("%s is neither removed nor skipped", keyText(&s))
			}
		}
	})
}

// A protection makes a valid change fail, so both ends of the whole plan are known.
func TestSkippingTakesNoLastingAnswer(t *testing.T) {
	eachWay(t, shares{"partial": 60}, func(tr *trial) {
		removed, _, written := differences(tr.current, tr.target)
		changed := shuffled(tr.dice, slices.Concat(removed, written))
		for _, s := range changed[:min(len(changed), 2)] {
			tr.zone.Protections = append(tr.zone.Protections, types.ResourceRecordSetProtection{RecordName: s.Name, RecordType: s.Type})
		}
		plan, _ := tr.planSkipping(tr.target)
		tr.apply(tr.current, plan, lasting(tr.current, tr.target))
	})
}
