package proof

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/dnstest"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

// verdict returns what the strict zone says to reaching target in one batch of any size,
// under some guardrails. It finds the order of the writes by trying them.
func (tr *trial) verdict(target []zt.Set, guardrails []types.ChangeGuardrailName) error {
	removed, replaced, written := differences(tr.current, target)
	changes := zt.Deletes(slices.Concat(removed, replaced)...)
	if len(changes)+len(written) == 0 {
		return nil
	}
	apply := func(start []zt.Set, guardrails []types.ChangeGuardrailName) func([]types.Change) error {
		z := tr.newJudge(start)
		z.MaxElements, z.MaxChars, z.Guardrails = 1000, 32000, guardrails
		return func(changes []types.Change) error { return z.Apply(types.ChangeBatch{Changes: changes}) }
	}

	gone := meanings(slices.Concat(removed, replaced))
	try := apply(slices.DeleteFunc(slices.Clone(tr.current), func(s zt.Set) bool { return gone[keyText(&s)] != "" }), nil)
	for len(written) > 0 {
		var left []zt.Set
		var refusals error
		for _, s := range written {
			if err := try(zt.Creates(s)); err != nil {
				left, refusals = append(left, s), errors.Join(refusals, err)
			} else {
				changes = append(changes, zt.Creates(s)...)
			}
		}
		if len(left) == len(written) {
			return refusals
		}
		written = left
	}
	return apply(tr.current, guardrails)(changes)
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

func isAliasToURL(s zt.Set) bool {
	return s.AliasTarget != nil && strings.Contains(*s.AliasTarget.DNSName, "://")
}

// The planner can refuse what the first two guardrails will. The others depend on queries.
var (
	certainGuardrails = []types.ChangeGuardrailName{"ALIAS_TARGET_CHECK", "NS_OCCLUSION_CHECK"}
	activeGuardrails  = []types.ChangeGuardrailName{"ACTIVE_RECORD_CHECK", "ACTIVE_DELEGATION_CHECK"}
)

func (d dice) someOf(guardrails []types.ChangeGuardrailName) []types.ChangeGuardrailName {
	return shuffled(d, guardrails)[:d.roll(len(guardrails)+1)]
}

// checkRefusal expects the planner to refuse target if and only if the strict zone does,
// and otherwise returns its plan, which is nil if the limits are too small.
func (tr *trial) checkRefusal(target []zt.Set, guardrails []types.ChangeGuardrailName) *changeset.Plan {
	asked := tr.ask(target)
	tr.Logf("private %v, guardrails %v, asked:\n%v", tr.zone.Private, tr.zone.Guardrails, asked)
	// The strict zone lets an alias dangle, unless a guardrail is on.
	plan, err := asked.plan(tr.zone, tr.current, append(tr.opts, changeset.Allow(changeset.DanglingAlias))...)
	problems, verdict := tr.notOfLimits(err), tr.verdict(target, guardrails)
	if verdict == nil && slices.ContainsFunc(target, isAliasToURL) {
		verdict = errors.New("an alias to a URL would be stored, and never answer")
	}
	onlyOfTargets := !slices.ContainsFunc(problems, func(p *changeset.Problem) bool { return p.Rule != rule.AliasTargetExists && p.Rule != rule.AliasLoop })
	switch {
	case verdict != nil && len(problems) == 0:
		tr.Fatalf("the strict zone refuses, and the planner does not: %v\n%v%v", verdict, plan, err)
	case verdict == nil && len(problems) > 0 && (!onlyOfTargets || !leansOnWildcard(target)):
		tr.Fatalf("the planner refuses, and the strict zone does not: %v", problems)
	}
	for _, p := range problems {
		tr.count("refused")
		tr.count(string(p.Rule))
	}
	if plan.Len() > 1 {
		tr.count("in several batches")
	}
	return plan
}

func TestRefusesExactlyWhatTheStrictZoneDoes(t *testing.T) {
	least := shares{"refused": 40, "in several batches": 5}
	for _, r := range []rule.ID{
		rule.HealthCheckSimple, rule.FailoverHealth, rule.PolicyPrivate, rule.TypeCAA, rule.TypeSVCB, rule.TypeTLSA, rule.TypeSSHFP, rule.GeoCodes,
		rule.DSApex, rule.SOABelowApex, rule.GuardAlways, rule.AliasServiceDomain, rule.AliasZoneMatch, rule.AliasShape, rule.Guardrail,
	} {
		least[string(r)] = 0.1
	}
	eachWay(t, least, func(tr *trial) {
		if tr.oneIn(3) {
			tr.current = zt.Apex()
		}
		tr.zone.Private = tr.oneIn(6)
		if tr.oneIn(3) {
			tr.zone.Guardrails = tr.someOf(certainGuardrails)
		}
		target := tr.damaged(tr.target)
		if plan := tr.checkRefusal(target, tr.zone.Guardrails); plan != nil {
			after := slices.Clone(tr.apply(tr.current, plan, nil))
			tr.expectZone(slices.DeleteFunc(after, isApexSet), slices.DeleteFunc(target, isApexSet), "after the plan")
		}
	})
}

// unhidden returns sets without those that a delegation hides, or that are aliases to those.
func unhidden(sets []zt.Set) (kept []zt.Set) {
	z := dnstest.NewZone(zt.Name, sets)
	for _, s := range sets {
		if !z.Hides(s) && !dangles(s, kept) {
			kept = append(kept, s)
		}
	}
	return kept
}

func TestGuardrails(t *testing.T) {
	eachWay(t, shares{"refused": 1, "in several batches": 30, "in several batches, around a delegation": 5}, func(tr *trial) {
		tr.zone.Guardrails = pick(tr.dice, certainGuardrails, certainGuardrails, certainGuardrails[:1], certainGuardrails[1:])
		if !tr.oneIn(3) {
			tr.target = unhidden(tr.target)
		}
		plan := tr.checkRefusal(tr.target, tr.zone.Guardrails)
		if plan == nil {
			return
		}
		tr.checkDeterministic(tr.ask(tr.target))
		tr.expectZone(tr.apply(tr.current, plan, lasting(tr.current, tr.target)), tr.target, "after the plan")
		movesDelegation := slices.ContainsFunc(plan.Steps(), func(s changeset.Step) bool { return s.Key.Type == "NS" && s.Key.Name.String() != zt.Name })
		if movesDelegation && plan.Len() > 1 && slices.Contains(tr.zone.Guardrails, "NS_OCCLUSION_CHECK") {
			tr.count("in several batches, around a delegation")
		}
	})
}

// One group changes at a time, or some removal would nearly always explain a warning.
func TestWarnsOfWhatActiveGuardrailsMayRefuse(t *testing.T) {
	eachWay(t, shares{"warned": 5, "accepted": 30}, func(tr *trial) {
		tr.zone.Guardrails = pick(tr.dice, activeGuardrails, activeGuardrails[:1], activeGuardrails[1:])
		typ := pick[types.RRType](tr.dice, "TXT", "TXT", "TXT", "NS")
		var groups [2][]zt.Set
		for i := range groups {
			for typ != "NS" && len(groups[i]) < 2 && !tr.oneIn(6) || len(groups[i]) == 0 {
				groups[i] = tr.group(zt.Full("guarded"), typ, nil)
			}
		}
		kept := pick(tr.dice, groups[0], groups[1])
		kept = kept[tr.roll(len(kept)+1):]
		tr.current, tr.target = slices.Concat(tr.target, groups[0]), slices.Concat(tr.target, kept)
		plan := tr.plan(tr.ask(tr.target))
		if plan == nil {
			return
		}
		refusal := tr.verdict(tr.target, tr.zone.Guardrails)
		// The planner does not know which region an Availability Zone is in.
		unsure := slices.ContainsFunc(kept, func(s zt.Set) bool { return s.AZAffinity != nil && s.AZAffinity.LocationType == "Region" })
		switch warned := has(plan.Warnings(), rule.Guardrail); {
		case warned && (refusal != nil || unsure):
			tr.count("warned")
		case !warned && refusal == nil:
			tr.count("accepted")
			tr.apply(tr.current, plan, nil)
		default:
			tr.Fatalf("the strict zone says %v to\n%v", refusal, plan)
		}
	})
}

// The strict zone has no owners: it is the fake service around it that refuses these.
func TestLinkedZoneTakesNoChange(t *testing.T) {
	eachWay(t, shares{"refused": 40, "quiet": 20}, func(tr *trial) {
		tr.zone.LinkedService = "servicediscovery.amazonaws.com"
		target := pick(tr.dice, tr.target, tr.current)
		removed, _, written := differences(tr.current, target)
		_, err := tr.ask(target).plan(tr.zone, tr.current, tr.opts...)
		problems, _ := errors.AsType[changeset.Problems](err)
		switch differs := len(removed)+len(written) > 0; {
		case differs && has(problems, rule.LinkedService):
			tr.count("refused")
		case !differs && err == nil:
			tr.count("quiet")
		default:
			tr.Fatalf("got %v", err)
		}
	})
}
